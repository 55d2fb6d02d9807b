// Package builtin_test renders the built-in definitions with the cases in testdata.
package builtin_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
)

var (
	config   *rest.Config
	builtin  []*definitions.Definition
	compiler = definitions.NewCompiler(nil)
	renderer = render.New(compiler, nil)
	app      = &render.App{Name: "shop", Namespace: metav1.NamespaceDefault, Revision: "shop-v1"}
)

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(s *sandbox.Sandbox) (err error) {
		config = s.Config()
		builtin, err = definitions.Builtin()
		catalog := definitions.NewCatalog(oam.SystemNamespace)
		for _, def := range builtin {
			catalog.Put(def)
		}
		app.Definition = func(typ v1beta1.DefinitionType, name string) (*definitions.Definition, error) {
			return catalog.Lookup(typ, app.Namespace, name, false)
		}
		return err
	})
}

// example is a component named "api", which is a worker with the image "a" unless it has a type.
type example struct {
	About      string                `json:"about"`
	Type       string                `json:"type"`
	Properties *runtime.RawExtension `json:"properties"`
	Traits     []v1beta1.Trait       `json:"traits"`
	// Minor is the cluster's version, if it is not the sandbox's.
	Minor int64 `json:"minor"`
	// Want has, for each "Kind/name", the values at some paths. Only the workload may be left out.
	Want     map[string]map[string]any `json:"want"`
	Warnings []string                  `json:"warnings"`
	Error    string                    `json:"error"`
}

func (e example) component() v1beta1.Component {
	component := v1beta1.Component{Name: "api", Type: e.Type, Properties: e.Properties, Traits: e.Traits}
	if e.Type == "" {
		component.Type, component.Properties = "worker", &runtime.RawExtension{Raw: []byte(`{"image": "a"}`)}
	}
	return component
}

func (e example) render(t *testing.T) (*render.Result, error) {
	request := render.Request{Component: e.component(), Revision: "api-v7"}
	if e.Minor != 0 {
		request.ClusterVersion = render.ClusterVersion{Major: "1", Minor: e.Minor}
	}
	return renderer.Component(t.Context(), app, request)
}

func load[T any](t *testing.T, pattern string) (all []T) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(names) == 0 {
		t.Fatalf("no files %s: %v", pattern, err)
	}
	for _, name := range names {
		var cases []T
		text, err := os.ReadFile(name)
		if err == nil {
			err = yaml.UnmarshalStrict(text, &cases)
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		all = append(all, cases...)
	}
	return all
}

func examples(t *testing.T) []example { return load[example](t, "render-*.yaml") }

// at returns the value at a path such as spec.ports.0.name, or nil.
func at(tree any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		items, _ := tree.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(items) {
			tree = items[i]
		} else {
			fields, _ := tree.(map[string]any)
			tree = fields[step]
		}
	}
	return tree
}

func asYAML(t *testing.T, value any) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRendering(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.About, func(t *testing.T) {
			result, err := e.render(t)
			if err != nil || e.Error != "" {
				if fmt.Sprint(err) != e.Error {
					t.Fatalf("got the error %v\nwant %s", err, e.Error)
				}
				return
			}
			if !slices.Equal(result.Warnings, e.Warnings) {
				t.Errorf("got the warnings %q\nwant %q", result.Warnings, e.Warnings)
			}
			missing := maps.Clone(e.Want)
			for _, object := range result.Objects {
				id := object.GetKind() + "/" + object.GetName()
				values, wanted := missing[id]
				if delete(missing, id); !wanted && !object.IsWorkload() {
					t.Errorf("%s is not wanted", id)
				}
				for path, want := range values {
					if got, want := asYAML(t, at(object.Object, path)), asYAML(t, want); got != want {
						t.Errorf("%s: %s is\n%swant\n%s", id, path, got, want)
					}
				}
			}
			for id := range missing {
				t.Errorf("%s is missing", id)
			}
		})
	}
}

func TestTheAPIServerAcceptsWhatIsRendered(t *testing.T) {
	unlimited := rest.CopyConfig(config)
	unlimited.QPS, unlimited.WarningHandlerWithContext = -1, rest.NoWarnings{}
	cluster, err := client.New(unlimited, client.Options{FieldValidation: metav1.FieldValidationStrict, DryRun: new(true)})
	if err != nil {
		t.Fatal(err)
	}
	accepted := map[string]bool{}
	for _, e := range examples(t) {
		if e.Error != "" || e.Minor != 0 {
			continue
		}
		result, err := e.render(t)
		if err != nil {
			t.Fatalf("%s: %v", e.About, err)
		}
		for _, object := range result.Objects {
			if mapping, err := cluster.RESTMapper().RESTMapping(object.GroupVersionKind().GroupKind()); err == nil && mapping.Scope == meta.RESTScopeRoot {
				object.SetNamespace("")
			}
			if err := cluster.Create(t.Context(), object.Unstructured); err != nil {
				t.Errorf("%s: %v", e.About, err)
			}
		}
		accepted[e.component().Type] = true
		for _, trait := range e.Traits {
			accepted[trait.Type] = true
		}
	}
	for _, def := range builtin {
		if def.Type != v1beta1.PolicyType && !accepted[def.Name] {
			t.Errorf("no example uses %s", def.Name)
		}
	}
}

func TestPoliciesDescribeTheirProperties(t *testing.T) {
	described := map[string]bool{}
	for _, policy := range load[v1beta1.AppPolicy](t, "policies.yaml") {
		result, err := renderer.Policy(t.Context(), app, policy)
		if err != nil || len(result.Objects)+len(result.Warnings) > 0 {
			t.Errorf("%s: got %+v, %v", policy.Type, result, err)
		}
		described[policy.Type] = true
	}
	for _, def := range builtin {
		if def.Type == v1beta1.PolicyType && !described[def.Name] {
			t.Errorf("no example uses %s", def.Name)
		}
	}
}

func TestEachIsSelfContainedAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/definitions.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, def := range builtin {
		template, err := compiler.CompileDefinition(def)
		if err != nil {
			t.Fatalf("%s: %v", def.Name, err)
		}
		if template.UsesPackages() || strings.Contains(asYAML(t, def.Object), "@include") {
			t.Errorf("%s needs more than CUE", def.Name)
		}
		if def.Description() == "" || !strings.Contains(string(manual), "`"+def.Name+"`") {
			t.Errorf("%s is not described", def.Name)
		}
	}
}
