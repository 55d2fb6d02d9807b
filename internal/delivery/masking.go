package delivery

import (
	"bytes"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/providers"
)

// masked returns a record without the secrets that a step's inputs have put into its properties,
// since a tracker is no Secret. The step may be nil.
func masked(record v1beta1.DeployedComponent, step providers.Step) v1beta1.DeployedComponent {
	if record.Spec == nil || step == nil {
		return record
	}
	record.Spec = record.Spec.DeepCopy()
	maskProperties(record.Spec.Properties, step)
	for _, trait := range record.Spec.Traits {
		maskProperties(trait.Properties, step)
	}
	return record
}

func maskProperties(properties *runtime.RawExtension, step providers.Step) {
	var tree any
	if properties != nil && kjson.Unmarshal(properties.Raw, &tree) == nil {
		properties.Raw, _ = json.Marshal(maskTree(tree, step)) // it was decoded from JSON
	}
}

func maskTree(tree any, step providers.Step) any {
	switch tree := tree.(type) {
	case string:
		return step.Mask(tree)
	case []any:
		for i, item := range tree {
			tree[i] = maskTree(item, step)
		}
	case map[string]any:
		for key, field := range tree {
			tree[key] = maskTree(field, step)
		}
	}
	return tree
}

// isMasked reports whether a record has lost a secret, so that nothing may be rendered from it.
func isMasked(record v1beta1.DeployedComponent) bool {
	text, _ := json.Marshal(record.Spec) // it was decoded from JSON
	return bytes.Contains(text, []byte(secrets.Hidden))
}

// maskStatus hides what a definition's status may quote: the component's Secrets, and its step's.
func maskStatus(status *v1beta1.ComponentStatus, objects []render.Object, step providers.Step) {
	var own secrets.Masker
	for _, object := range objects {
		texts, _ := secrets.Of(object.Object)
		own.Add(texts...)
	}
	mask := func(text string) string {
		if step != nil {
			text = step.Mask(text)
		}
		return own.Mask(text)
	}
	maskAll := func(message *string, details map[string]string) {
		*message = mask(*message)
		for key, detail := range details {
			details[key] = mask(detail)
		}
	}
	maskAll(&status.Message, status.Details)
	for i := range status.Traits {
		maskAll(&status.Traits[i].Message, status.Traits[i].Details)
	}
}

func (o Objects) noteSecrets(step providers.Step, read ...*clusters.Object) {
	for _, object := range read {
		var tree map[string]any
		if step == nil && o.readInRendering != nil && object.Kind == "Secret" && object.Decode(&tree) == nil {
			texts, _ := secrets.Of(tree)
			o.readInRendering.Add(texts...)
		}
	}
}

// maskedError is an error whose text has lost its secrets.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

func (d *Delivery) maskError(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{d.readInRendering.Mask(err.Error()), err}
}
