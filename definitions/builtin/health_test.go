package builtin_test

import (
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/runtime"
)

// condition is an example whose objects have been changed by the cluster.
type condition struct {
	example
	// Live has a merge patch for each kind.
	Live    map[string]runtime.RawExtension `json:"live"`
	Healthy bool                            `json:"healthy"`
	Message string                          `json:"message"`
}

func TestHealth(t *testing.T) {
	for _, c := range load[condition](t, "health.yaml") {
		t.Run(c.About, func(t *testing.T) {
			result, err := c.render(t)
			if err != nil {
				t.Fatal(err)
			}
			for _, object := range result.Objects {
				object.SetGeneration(2)
				change, changed := c.Live[object.GetKind()]
				if !changed {
					continue
				}
				text, err := object.MarshalJSON()
				if err == nil {
					text, err = jsonpatch.MergePatch(text, change.Raw)
				}
				if err == nil {
					err = object.UnmarshalJSON(text)
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			status := renderer.Health(app, c.component(), result.Objects, false)
			if status.Healthy != c.Healthy || status.Message != c.Message {
				t.Errorf("got %t, %q\nwant %t, %q", status.Healthy, status.Message, c.Healthy, c.Message)
			}
		})
	}
}
