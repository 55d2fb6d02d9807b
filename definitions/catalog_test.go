package definitions_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
)

func fromObject[T any](t *testing.T, text string) *definitions.Definition {
	t.Helper()
	def, err := definitions.FromObject(any(decode[T](t, text)).(runtime.Object))
	if err != nil {
		t.Fatal(err)
	}
	return def
}

func named[T any](t *testing.T, namespace, name string) *definitions.Definition {
	t.Helper()
	return fromObject[T](t, fmt.Sprintf("metadata: {namespace: %q, name: %s}", namespace, name))
}

func TestLookup(t *testing.T) {
	catalog := definitions.NewCatalog("system")
	for _, def := range []*definitions.Definition{
		named[v1beta1.ComponentDefinition](t, "system", "web"),
		named[v1beta1.ComponentDefinition](t, "team", "web"),
		named[v1beta1.ComponentDefinition](t, "system", "queue"),
		named[v1beta1.ComponentDefinition](t, "elsewhere", "private"),
		named[v1beta1.ComponentDefinition](t, "", "global"),
		named[v1beta1.WorkloadDefinition](t, "team", "queue"),
		named[v1beta1.WorkloadDefinition](t, "system", "legacy"),
		named[v1beta1.TraitDefinition](t, "team", "route"),
	} {
		catalog.Put(def)
	}
	for _, name := range []string{"web-v1", "web-v2.1.0", "web-v2.9.0", "web-v2.10.1", "web-v20.0.0", "web-v1.5.0"} {
		catalog.Put(fromObject[v1beta1.DefinitionRevision](t,
			"{metadata: {namespace: system, name: "+name+"}, spec: {definitionType: Component, componentDefinition: {metadata: {name: web}}}}"))
	}
	for _, c := range []struct {
		name       string
		autoUpdate bool
		want       string
	}{
		{"web", false, "team/web"},
		{"queue", false, "system/queue"},
		{"global", false, "/global"},
		{"legacy", false, "system/legacy"},
		{"private", false, `unknown component type "private"`},
		{"route", false, `unknown component type "route"`},
		{"qeueu", false, `unknown component type "qeueu"; did you mean "queue"?`},
		{"helmchart", false, "component type \"helmchart\" is not supported yet; render the chart with `helm template` and use k8s-objects"},
		{"web@v1", false, "system/web-v1"},
		{"web@v1", true, "system/web-v1"},
		{"web@v2", true, "system/web-v2.10.1"},
		{"web@v2.1", true, "system/web-v2.1.0"},
		{"web@v2", false, `unknown component type "web@v2"; did you mean "web@v1"?`},
	} {
		def, err := catalog.Lookup(v1beta1.ComponentType, "team", c.name, c.autoUpdate)
		got := fmt.Sprint(err)
		if err == nil {
			got = def.Namespace + "/" + def.Name
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
	if _, err := catalog.Lookup(v1beta1.TraitType, "team", "web@v1", false); err == nil {
		t.Error("a component's revision served as a trait")
	}
}

func TestReplaceForgetsOnlyWhatIsStillThere(t *testing.T) {
	catalog := definitions.NewCatalog("system")
	first, second := named[v1beta1.TraitDefinition](t, "system", "a"), named[v1beta1.TraitDefinition](t, "system", "a")
	catalog.Put(first)
	catalog.Put(second)
	catalog.Replace(first, nil)
	if def, _ := catalog.Lookup(v1beta1.TraitType, "team", "a", false); def != second {
		t.Errorf("got %v", def)
	}
	catalog.Replace(second, nil)
	if _, err := catalog.Lookup(v1beta1.TraitType, "team", "a", false); err == nil {
		t.Error("the definition is still found")
	}
}
