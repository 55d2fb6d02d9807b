package deploy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
)

func TestBatches(t *testing.T) {
	kinds := map[string]string{
		"app": "core.oam.dev/v1beta1, kind: Application", "run": "core.oam.dev/v1alpha1, kind: WorkflowRun",
		"def": "core.oam.dev/v1beta1, kind: TraitDefinition", "map": "v1, kind: ConfigMap", "ns": "v1, kind: Namespace",
	}
	// An input is kind:name[:namespace]. An output is its position, from 0, and its namespace.
	for _, test := range []struct{ reason, input, want string }{
		{"what is run comes last", "app:a map:m ns:n run:r", "2@here 1@here 0@here 3@here"},
		{"a name given again is the next version", "app:a app:b app:a run:a", "0@here 1@here | 2@here | 3@here"},
		{"each version has its own support", "def:d app:a def:d app:a", "0@here 1@here | 2@here 3@here"},
		{"the later of two definitions wins", "def:d def:d app:a", "1@here 2@here"},
		{"definitions go where things run", "def:d def:e:own app:a:one app:a:two", "0@one 0@two 1@own 2@one 3@two"},
		{"definitions alone", "def:d", "0@here"},
	} {
		var text strings.Builder
		for word := range strings.FieldsSeq(test.input) {
			parts := strings.Split(word+":", ":")
			fmt.Fprintf(&text, "--- {apiVersion: %s, metadata: {name: '%s', namespace: '%s'}}\n", kinds[parts[0]], parts[1], parts[2])
		}
		documents, err := manifest.Read([]string{manifest.Stdin}, strings.NewReader(text.String()))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, batch := range deploy.Batches(documents, "here") {
			for _, document := range append(batch.Support, batch.Owners...) {
				got = append(got, fmt.Sprintf("%d@%s", document.Origin.Line-1, document.Content.GetNamespace()))
			}
			got = append(got, "|")
		}
		if got := strings.Join(got[:len(got)-1], " "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.reason, got, test.want)
		}
	}
}
