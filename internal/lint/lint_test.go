package lint_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/internal/lint"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var config *rest.Config

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) error {
		config = s.Config()
		return nil
	})
}

// run returns the findings without and with the API server.
func run(t *testing.T, path, stdin string) (offline, all []lint.Finding) {
	t.Helper()
	documents, faults := manifest.ReadAll([]string{path}, strings.NewReader(stdin))
	result, err := lint.Check(t.Context(), documents, faults, "default")
	if err != nil {
		t.Fatal(err)
	}
	offline = result.Findings()
	if err := result.DryRun(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	return offline, result.Findings()
}

func withHeader(text string) string {
	switch {
	case !strings.HasPrefix(text, "spec:"):
		return text
	case strings.Contains(text, "workflowSpec:"):
		return "apiVersion: core.oam.dev/v1alpha1\nkind: WorkflowRun\nmetadata: {name: run}\n" + text
	default:
		return "apiVersion: core.oam.dev/v1beta1\nkind: Application\nmetadata: {name: shop}\n" + text
	}
}

var marker = regexp.MustCompile(`# (error|warning|unchecked): ([^#]*[^# \n])`)

func TestEachProblemIsFoundAtItsLine(t *testing.T) {
	for _, name := range []string{"mistakes", "sound"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(name+"/"+file.Name, func(t *testing.T) {
				text := withHeader(string(file.Data))
				offline, findings := run(t, manifest.Stdin, text)
				if needsServer := strings.HasPrefix(file.Name, "server/"); needsServer && len(offline) > 0 || !needsServer && len(offline) != len(findings) {
					t.Errorf("offline there are %d findings of %d", len(offline), len(findings))
				}
				for i, line := range strings.Split(text, "\n") {
					for _, want := range marker.FindAllStringSubmatch(line, -1) {
						at := slices.IndexFunc(findings, func(f lint.Finding) bool {
							return f.Line == i+1 && string(f.Level) == want[1] && strings.Contains(f.Message, want[2])
						})
						if at < 0 {
							t.Errorf("line %d lacks %s", i+1, want[0])
						} else {
							findings = slices.Delete(findings, at, at+1)
						}
					}
				}
				for _, extra := range findings {
					t.Errorf("unexpected %s", extra)
				}
			})
		}
	}
}

func TestNoExampleFails(t *testing.T) {
	examples, err := filepath.Glob("../../examples/*.yaml")
	versions, _ := filepath.Glob("../../examples/*/v*.yaml")
	if examples = append(examples, versions...); err != nil || len(examples) == 0 {
		t.Fatalf("found no examples: %v", err)
	}
	for _, example := range examples {
		_, findings := run(t, example, "")
		for _, finding := range findings {
			if finding.Level != lint.Unchecked {
				t.Error(finding)
			}
		}
	}
}

func TestAKindThatIsNotServedIsLookedForOnce(t *testing.T) {
	requestsFor := func(objects int) int64 {
		var text strings.Builder
		for i := range objects {
			fmt.Fprintf(&text, "--- {apiVersion: example.com/v1, kind: Unheard, metadata: {name: n%d}}\n", i)
		}
		documents, faults := manifest.ReadAll([]string{manifest.Stdin}, strings.NewReader(text.String()))
		result, err := lint.Check(t.Context(), documents, faults, "default")
		if err != nil {
			t.Fatal(err)
		}
		var requests atomic.Int64
		counted := rest.CopyConfig(config)
		counted.Wrap(func(next http.RoundTripper) http.RoundTripper { return counter{next, &requests} })
		if err := result.DryRun(t.Context(), counted); err != nil || len(result.Findings()) != objects {
			t.Fatalf("got %v, %v, want a finding for each of %d objects", result.Findings(), err, objects)
		}
		return requests.Load()
	}
	if one, many := requestsFor(1), requestsFor(20); many != one {
		t.Errorf("20 objects take %d requests, and one takes %d", many, one)
	}
}

type counter struct {
	next     http.RoundTripper
	requests *atomic.Int64
}

func (c counter) RoundTrip(request *http.Request) (*http.Response, error) {
	c.requests.Add(1)
	return c.next.RoundTrip(request)
}

func TestColumnsInEachFormOfFile(t *testing.T) {
	const component = `{"name": "wéb", "type": "worker", "properties": {"image": 7}}`
	const app = `{"apiVersion": "core.oam.dev/v1beta1", "kind": "Application", "metadata": {"name": "shop"}, "spec": {"components": [` + "\n  " + component + "]}}"
	for name, test := range map[string]struct{ text, want string }{
		"JSON":                        {app, "[stdin:2:4 stdin:2:52]"},
		"flow YAML":                   {"# not JSON\n" + app, "[stdin:3:4 stdin:3:52]"},
		"List":                        {"kind: List\nitems:\n- " + app, "[stdin:4:4 stdin:4:52]"},
		"second document":             {"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n---\n" + app, "[stdin:4:4 stdin:4:52]"},
		"before a malformed document": {app + "\n---\na: b: c\n", "[stdin:2:4 stdin:2:52 stdin:4:1]"},
	} {
		var got []manifest.Position
		findings, _ := run(t, manifest.Stdin, test.text)
		for _, finding := range findings {
			got = append(got, finding.Position)
		}
		if fmt.Sprint(got) != test.want {
			t.Errorf("%s: got %v, want %s", name, findings, test.want)
		}
	}
}
