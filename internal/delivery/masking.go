package delivery

import (
	"bytes"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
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
