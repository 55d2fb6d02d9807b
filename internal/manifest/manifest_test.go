package manifest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/manifest"
)

const (
	header = "apiVersion: core.oam.dev/v1beta1\nkind: Application\nmetadata: {name: shop}\n"
	app    = header + `spec:
  components:
    - name: web
      type: webservice
      properties:
        image: nginx
        port: 80
        motd: |
          two 🙂
          lines
`
	appJSON = `{"apiVersion": "core.oam.dev\/v1beta1", "kind": "Application", "metadata": {"name": "shop"},
	"spec": {"components": [{"name": "web", "type": "webservice",
		"properties": {"image": "nginx", "port": 80, "motd": "two \ud83d\ude42\nlines\n"}}]}}`
)

func read(text string) ([]manifest.Document, error) {
	return manifest.Read([]string{manifest.Stdin}, strings.NewReader(text))
}

func readOne(t *testing.T, text string) manifest.Document {
	t.Helper()
	documents, err := read(text)
	if err != nil || len(documents) != 1 {
		t.Fatalf("got %d documents and error %v, want one", len(documents), err)
	}
	return documents[0]
}

func TestFormsOfOneFile(t *testing.T) {
	want := readOne(t, app)
	if typed, ok := want.Object.(*v1beta1.Application); !ok || typed.Spec.Components[0].Type != "webservice" {
		t.Fatalf("got %#v, want an Application with a webservice", want.Object)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(app)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(app, "\n", "\r\n"),
		"UTF-16":          utf16,
		"empty documents": "# a comment\n---\n---\n" + app + "--- # more\n# nothing\n...\n---\n",
		"JSON":            appJSON,
		"JSON list":       `{"apiVersion": "v1", "kind": "List", "items": [` + appJSON + `]}`,
		"JSON array":      "[" + appJSON + "]",
		"YAML list":       "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(app, "\n", "\n  "),
		"exported": strings.Replace(app, "name: shop", "name: shop, uid: u, resourceVersion: '7', managedFields: [{}]", 1) +
			"status: {fromAnotherVersion: true}\n",
		"anchors": header + `status: {a: &a {image: old, port: 80}, b: &b {port: 81, motd: "two 🙂\nlines\n"}, c: &name web}
spec: {components: [{name: *name, type: webservice, properties: {<<: [*a, *b], image: nginx}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			if got := readOne(t, text); !reflect.DeepEqual(got.Object, want.Object) || !reflect.DeepEqual(got.Content, want.Content) {
				t.Errorf("got %v\nwant %v", got.Content, want.Content)
			}
		})
	}
}

func TestScalarsMeanWhatTheyDoToKubectl(t *testing.T) {
	const text = `{apiVersion: example.com/v1, kind: Thing, metadata: {name: x}, values: [yes, "yes", Off, !!str on, 0644, 0x1f, 1_000,
  1e3, 1.5, 9007199254740993, 2026-01-02, ~, "", 1:30, 1.2.3, !!binary aGk=, {80: http}]}`
	want, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(readOne(t, text).Content.Object); string(got) != string(want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBadInput(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	const steps = app + "  workflow:\n    steps:\n      - {name: first, type: suspend}\n      - name: second\n"
	for _, test := range []struct{ text, want string }{
		{app + "---\na: b\nc: d: e\n", "stdin:16: malformed YAML: mapping values are not allowed in this context"},
		{app + "     traits: []\n" + "# more\n", "stdin:14: malformed YAML: did not find expected '-' indicator"},
		{app + "\tworkflow: {}\n", "stdin:14: malformed YAML: indent with spaces, not tabs"},
		{"```yaml\n" + app + "```\n", "stdin:1: malformed YAML: remove the Markdown fence"},
		{"a: 1\nb:\u00a02\nc: 3\n", "stdin:2: malformed YAML: replace the no-break space (U+00A0) with a plain one"},
		{"a:\u00a01\nb: 2\n", "stdin:1: malformed YAML: replace the no-break space (U+00A0) with a plain one"},
		{"{\n // why\n \"a\": 1\n}\n", "stdin:2: malformed YAML: remove the comment, since JSON has none and YAML's start with #"},
		{"a: 1\nb: *c\nd: 2\n", "stdin:2: malformed YAML: unknown anchor 'c' referenced"},
		{strings.Repeat("\n", 30_000) + "a: b: c", "stdin:30001: malformed YAML: mapping values are not allowed in this context"},
		{
			strings.Replace(app, "name: shop", "name: My_Shop", 1),
			`stdin:3: metadata.name: "My_Shop" must be at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end`,
		},
		{"a: 1\nb: caf\xe9\n", "stdin:2: encoding: invalid UTF-8"},
		{"just words", "stdin:1: not a Kubernetes object: it has no apiVersion and kind"},
		{"kind: Application", "stdin:1: apiVersion: must be given, as in core.oam.dev/v1beta1"},
		{"apiVersion: v1\nkind: Pod", "stdin:1: metadata.name: must be given"},
		{"apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\n  labels: {v: 1}", "stdin:5: metadata.labels.v: must be a string, not an integer; put it in quotes"},
		{strings.Replace(app, "v1beta1", "v1alpha2", 1), "stdin:1: apiVersion: must be core.oam.dev/v1beta1 for kind Application"},
		{strings.Replace(app, "Application", "App", 1), `stdin:2: kind: core.oam.dev has no kind "App"`},
		{app + "    - name: db\n      traits: [{typ: scaler}]\n", `stdin:15: component "db": traits[0].typ: unknown field; did you mean "type"?`},
		{app + "    - type: worker\n      dependsOn: web\n", "stdin:15: spec.components[1].dependsOn: must be a list, not a string"},
		{app + "        port: 81\n", `stdin:14: component "web": properties.port: duplicate field`},
		{app + "        ratio: .nan\n", `stdin:14: component "web": properties.ratio: .nan is not a number that JSON can hold`},
		{app + "        tag: {{ .Tag }}\n", `stdin:14: component "web": properties.tag: a key must be a string; quote the value if it starts with a brace`},
		{steps + "        dependson: [first]\n", `stdin:18: step "second": dependson: unknown field; did you mean "dependsOn"?`},
		{
			steps + "        subSteps:\n          - {name: inner, timeout: 30}\n",
			`stdin:19: step "second": step "inner": timeout: must be a string, not an integer; put it in quotes`,
		},
		{strings.Replace(appJSON, `"type"`, `"kind"`, 1), `stdin:2: component "web": kind: unknown field`},
		{"kind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: p}}\n- apiVersion: v1\n", "stdin:4: kind: must be given, as in Application"},
		{bomb, "stdin:1: the file is too large once its aliases are expanded"},
		{"a: &a [*a]", "stdin:1: nested more than 200 levels deep"},
		{strings.Repeat(" ", manifest.MaxFileSize+1), "stdin: larger than the limit of 32 MiB"},
	} {
		if _, err := read(test.text); err == nil || err.Error() != test.want {
			t.Errorf("got  %v\nwant %s", err, test.want)
		}
	}
}

func TestFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"defs/b.YML":         "# two\n" + app + "---\n" + app,
		"defs/a/trait.cue":   "\ufeffquiet: type: \"trait\"\r\ntemplate: patch: {}\r\n",
		"defs/README.md":     "not: [read",
		"defs/.git/x.yaml":   "not: [read",
		"defs/.#b.yaml":      "not: [read",
		"defs/c/stream.json": appJSON + "\n" + appJSON,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	documents, err := manifest.Read([]string{"defs"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, document := range documents {
		got = append(got, filepath.ToSlash(document.Origin.String())+" "+document.Content.GetKind())
	}
	want := []string{
		"defs/a/trait.cue TraitDefinition", "defs/b.YML:2 Application", "defs/b.YML:16 Application",
		"defs/c/stream.json:1 Application", "defs/c/stream.json:4 Application",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
