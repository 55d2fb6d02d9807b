package delivery

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/policy"
	"github.com/lateen-dev/lateen/internal/render"
)

// KubeVela's `context.revision` is a hash that cannot be computed again, and templates put it on
// pods and in names. A component keeps that value until it changes, or taking over would restart it.

// withKeptRevision returns a result with KubeVela's value in place of ours, if the component is unchanged.
func (d *Delivery) withKeptRevision(instance policy.Instance, from inputs, result *render.Result) (*render.Result, *v1beta1.KeptRevision) {
	if from.component == "" || from.revision != "" || instance.ExternalRevision != "" {
		return result, nil
	}
	kept, manifests := d.ledger.Predecessor(instance)
	if kept == nil {
		kept = FindRevision(result, from.component, manifests)
	}
	if kept == nil || kept.Ours != from.component {
		return result, nil
	}
	return WithRevision(result, kept), kept
}

var leadingHash = regexp.MustCompile(`^[0-9a-f]{1,16}`)

// FindRevision returns the value that, in place of ours, makes each object of a result one of
// KubeVela's manifests. It returns nil if there is none, or the result does not hold ours.
func FindRevision(result *render.Result, ours string, manifests []json.RawMessage) *v1beta1.KeptRevision {
	if len(manifests) == 0 {
		return nil
	}
	var rendered, stored [][]byte
	for _, object := range newRendering(result).applied {
		rendered = append(rendered, substanceOf(object.Object))
	}
	for _, manifest := range manifests {
		var object map[string]any
		if json.Unmarshal(manifest, &object) == nil {
			stored = append(stored, substanceOf(object))
		}
	}
	first := slices.IndexFunc(rendered, func(text []byte) bool { return bytes.Contains(text, []byte(ours)) })
	if first < 0 {
		return nil
	}
	before, _, _ := bytes.Cut(rendered[first], []byte(ours))
	for _, candidate := range stored {
		rest, found := bytes.CutPrefix(candidate, before)
		if theirs := leadingHash.Find(rest); found && theirs != nil && !slices.ContainsFunc(rendered, func(text []byte) bool {
			text = bytes.ReplaceAll(text, []byte(ours), theirs)
			return !slices.ContainsFunc(stored, func(other []byte) bool { return bytes.Equal(text, other) })
		}) {
			return &v1beta1.KeptRevision{Ours: ours, Theirs: string(theirs)}
		}
	}
	return nil
}

// Substance returns an object less its status, and the metadata that each controller stamps in its own way.
func Substance(object map[string]any) map[string]any {
	substance := map[string]any{}
	for field, value := range object {
		if field != "metadata" && field != "status" {
			substance[field] = value
		}
	}
	substance["name"], _, _ = unstructured.NestedString(object, "metadata", "name")
	return substance
}

func substanceOf(object map[string]any) []byte {
	text, _ := json.Marshal(Substance(object)) // it came from JSON or CUE
	return text
}

// WithRevision returns a copy of a result that has a kept value of `context.revision`.
func WithRevision(result *render.Result, kept *v1beta1.KeptRevision) *render.Result {
	copied := *result
	copied.Objects = slices.Clone(result.Objects)
	for i, object := range copied.Objects {
		text, err := object.MarshalJSON()
		replaced := &unstructured.Unstructured{}
		if err == nil && replaced.UnmarshalJSON(bytes.ReplaceAll(text, []byte(kept.Ours), []byte(kept.Theirs))) == nil {
			copied.Objects[i].Unstructured = replaced
		}
	}
	return &copied
}
