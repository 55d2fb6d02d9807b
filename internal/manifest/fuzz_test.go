package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/manifest"
)

// Whatever is read can be sent to an API server, and every fault names its file.
func FuzzRead(f *testing.F) {
	f.Add("apiVersion: core.oam.dev/v1beta1\nkind: Application\nmetadata: {name: a}\nspec:\n  components:\n  - {name: a, type: b, properties: {on: yes}, trait: 1}\n")
	f.Add("---\n{apiVersion: v1, kind: List, items: [&a {apiVersion: v1, kind: Pod, metadata: {name: a}}, {<<: *a}]}\n---\n")
	f.Add(`{"apiVersion": "core.oam.dev/v1alpha1", "kind": "WorkflowRun", "metadata": {"name": "a"}, "spec": {"workflowSpec": {"steps": [{"timeout": 1}]}}}`)
	f.Add("a: &a [*a]\nb: .inf\n\tc: 'open")
	f.Add("\xff\xfea\x00")
	f.Fuzz(func(t *testing.T, text string) {
		documents, faults := manifest.ReadAll([]string{manifest.Stdin}, strings.NewReader(text))
		for _, document := range documents {
			if _, err := json.Marshal(document.Object); err != nil || document.Content.GetKind() == "" {
				t.Fatalf("got %v, %v", document.Content, err)
			}
		}
		for _, fault := range faults {
			if !strings.HasPrefix(fault.Error(), "stdin") {
				t.Fatalf("got %v", fault)
			}
		}
	})
}
