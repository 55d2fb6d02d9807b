package diff

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/secrets"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// Change is an outcome as people see it.
type Change struct {
	Ref    clusters.Ref
	Action apply.Action
	Why    string
	// Before and After are YAML. Each is empty for an object that does not exist, and both for one
	// that is kept or refused.
	Before, After string
}

// Present leaves out the outcomes that change nothing of note, and hides the values of Secrets in the rest.
func Present(outcomes []apply.Outcome) (changes []Change, err error) {
	mask := maskFor(outcomes)
	for _, outcome := range outcomes {
		before, after := essence(outcome.Before), essence(outcome.After)
		if outcome.Action == apply.Leave || outcome.Action == apply.Change && reflect.DeepEqual(before, after) {
			continue
		}
		change := Change{Ref: outcome.Ref, Action: outcome.Action, Why: mask(outcome.Why)}
		if outcome.Action != apply.Keep && outcome.Action != apply.Refuse {
			if change.Before, err = shown(mask, before, after, " (before)"); err != nil {
				return nil, err
			}
			if change.After, err = shown(mask, after, before, " (after)"); err != nil {
				return nil, err
			}
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// essence leaves out what the server sets, and what says only which revision or step applied it.
func essence(object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return nil
	}
	tree := object.DeepCopy().Object
	delete(tree, "status")
	metadata, _ := tree["metadata"].(map[string]any)
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		delete(metadata, field)
	}
	noise := map[string][]string{
		"labels":      {oam.LabelAppRevision, oam.LabelAppRevisionHash, oam.LabelRenderHash, oam.LabelCluster},
		"annotations": {corev1.LastAppliedConfigAnnotation, oam.AnnotationLastApplied, oam.AnnotationLastAppliedTime},
	}
	if object.GetLabels()[oam.LabelComponent] != "" { // it is the Application's, and only handed down
		noise["annotations"] = append(noise["annotations"], oam.AnnotationPublishVersion)
	}
	for section, keys := range noise {
		entries, _ := metadata[section].(map[string]any)
		for _, key := range keys {
			delete(entries, key)
		}
		if len(entries) == 0 {
			delete(metadata, section)
		}
	}
	return tree
}

// eachSecret visits the secret values in a tree: those of each Secret, wherever that is written,
// and those that a trait is given for one.
func eachSecret(tree map[string]any, visit func(path treepath.Path, value any)) {
	treepath.Walk(tree, func(path treepath.Path, value any) {
		if len(path) < 2 {
			return
		}
		holderPath, section := path[:len(path)-2], path[len(path)-2].String()
		holder, _ := holderPath.Get(tree)
		fields, _ := holder.(map[string]any)
		inTrait := len(holderPath) > 1 && holderPath[len(holderPath)-2].String() == "secret"
		if section == "stringData" || section == "data" && (fields["kind"] == "Secret" || inTrait) {
			visit(path, value)
		}
	})
}

// maskFor returns a function that hides every secret among the outcomes in a text. That takes a
// search for each secret, and most texts recur, so it remembers its results.
func maskFor(outcomes []apply.Outcome) func(string) string {
	var masker secrets.Masker
	for _, outcome := range outcomes {
		for _, object := range []*unstructured.Unstructured{outcome.Before, outcome.After} {
			if object != nil {
				texts, _ := secrets.Of(object.Object)
				masker.Add(texts...)
				eachSecret(object.Object, func(_ treepath.Path, value any) { masker.Add(secrets.Texts(value)...) })
			}
		}
	}
	known := map[string]string{}
	return func(text string) string {
		masked, ok := known[text]
		if !ok {
			masked = masker.Mask(text)
			known[text] = masked
		}
		return masked
	}
}

// shown writes a tree without its secrets. One that the other side has differently is marked with side.
func shown(mask func(string) string, tree, other map[string]any, side string) (string, error) {
	if tree == nil {
		return "", nil
	}
	var masked any = tree
	hide := func(path treepath.Path, value any, hidden string) {
		if theirs, has := path.Get(other); has && !reflect.DeepEqual(theirs, value) {
			hidden += side
		}
		masked, _ = path.Set(masked, hidden) // at worst it lies in a value that is hidden already
	}
	treepath.Walk(tree, func(path treepath.Path, value any) {
		if text, isText := value.(string); isText && mask(text) != text {
			hide(path, value, mask(text))
		}
	})
	eachSecret(tree, func(path treepath.Path, value any) { hide(path, value, secrets.Hidden) })
	text, err := yaml.Marshal(masked)
	return string(text), err
}
