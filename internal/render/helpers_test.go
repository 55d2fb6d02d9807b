package render_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/render"
)

var (
	builtin  = sync.OnceValues(definitions.Builtin)
	renderer = render.New(definitions.NewCompiler(nil), nil)
)

// newApp returns the Application "shop" in "prod", which knows the built-in definitions and those
// given as .cue files.
func newApp(t testing.TB, files ...string) (*render.App, *definitions.Catalog) {
	t.Helper()
	defs, err := builtin()
	if err != nil {
		t.Fatal(err)
	}
	catalog := definitions.NewCatalog(oam.SystemNamespace)
	for _, def := range defs {
		catalog.Put(def)
	}
	for i, file := range files {
		def, err := definitions.ParseCUE(fmt.Sprintf("def%d.cue", i), []byte(file))
		if err != nil {
			t.Fatal(err)
		}
		catalog.Put(def.In("prod"))
	}
	return &render.App{
		Name: "shop", Namespace: "prod", Revision: "shop-v3", RevisionNumber: 3, RevisionHash: "abc",
		Definition: func(typ v1beta1.DefinitionType, name string) (*definitions.Definition, error) {
			return catalog.Lookup(typ, "prod", name, false)
		},
	}, catalog
}

// define returns a .cue file.
func define(typ, name, attributes, template string) string {
	return fmt.Sprintf("%q: {type: %q, attributes: {%s}}\ntemplate: {\n%s\n}\n", name, typ, attributes, template)
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = kjson.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

// component reads a component entry, which is named "api" unless it says otherwise.
func component(t testing.TB, text string) v1beta1.Component {
	t.Helper()
	entry := decode[v1beta1.Component](t, text)
	if entry.Name == "" {
		entry.Name = "api"
	}
	return entry
}

func mustRender(t testing.TB, app *render.App, request render.Request) *render.Result {
	t.Helper()
	result, err := renderer.Component(t.Context(), app, request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func live(t testing.TB, output string, trait int, text string) render.Object {
	t.Helper()
	return render.Object{Unstructured: &unstructured.Unstructured{Object: decode[map[string]any](t, text)}, Output: output, Trait: trait}
}

// at returns the value at a path such as spec.ports.0.name, or nil.
func at(tree any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		switch node := tree.(type) {
		case map[string]any:
			tree = node[step]
		case []any:
			tree = nil
			for i, item := range node {
				if fmt.Sprint(i) == step {
					tree = item
				}
			}
		default:
			return nil
		}
	}
	return tree
}

// expect compares a tree with YAML.
func expect(t testing.TB, what string, got any, want string) {
	t.Helper()
	gotText, _ := yaml.Marshal(got)
	wantText, _ := yaml.Marshal(decode[any](t, want))
	if string(gotText) != string(wantText) {
		t.Errorf("%s is\n%swant\n%s", what, gotText, wantText)
	}
}
