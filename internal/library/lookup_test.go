package library_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/library"
)

const (
	component = v1beta1.ComponentType
	trait     = v1beta1.TraitType
)

func TestLookupFollowsTheCluster(t *testing.T) {
	f := newFixture(t)
	kinds := map[string]v1beta1.DefinitionType{
		"ComponentDefinition": component, "TraitDefinition": trait,
		"PolicyDefinition": v1beta1.PolicyType, "WorkflowStepDefinition": v1beta1.WorkflowStepType,
	}
	for kind := range kinds {
		f.apply(kind, "x", spec(kind))
	}
	f.apply("WorkloadDefinition", "x", `spec: {definitionRef: {name: a}, extension: {template: legacy}}`)
	var changes, deletions atomic.Int32
	r := f.follow(library.Options{
		SystemNamespace: f.namespace,
		OnChange:        func() { changes.Add(1) },
		Observe: func(old, current *clusters.Object) {
			if current == nil && old.Namespace == f.namespace {
				deletions.Add(1)
			}
		},
	})
	for kind, typ := range kinds {
		if got := sourceOf(r.Lookup(typ, "anywhere", "x", false)); got != kind {
			t.Errorf("at the start, %s is %s", kind, got)
		}
	}
	before := changes.Load()
	f.apply("ComponentDefinition", "x", spec("edited"))
	f.awaitSource(r, component, "x", "edited")
	f.delete("ComponentDefinition", "x")
	f.awaitSource(r, component, "x", "legacy")
	f.eventually("told", func() string {
		return map[bool]string{true: "told"}[changes.Load() >= before+2 && deletions.Load() == 1]
	})
	if sent := r.TakeLines(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestLookupLiveIsAheadOfTheWatch(t *testing.T) {
	f := newFixture(t)
	r := f.follow(library.Options{})
	defer r.Freeze()()
	f.apply("TraitDefinition", "plain", spec("plain"))
	f.apply("TraitDefinition", "numbered", spec("numbered"))
	f.apply("TraitDefinition", "named", `spec: {version: 1.2.3, schematic: {cue: {template: named}}}`)
	if _, err := r.Lookup(trait, f.namespace, "plain", false); err == nil {
		t.Fatal("the mirror is not behind")
	}
	for _, c := range []struct {
		name       string
		autoUpdate bool
		want       string
	}{
		{"plain", false, "plain"},
		{"numbered@v1", false, "numbered"},
		{"numbered@v2", false, `unknown trait type "numbered@v2"`},
		{"named@v1.2.3", false, "named"},
		{"named@v1", true, "named"},
		{"named@v1", false, `unknown trait type "named@v1"`},
		{"../../secrets/x", false, `unknown trait type "../../secrets/x"`},
	} {
		if got := sourceOf(r.LookupLive(t.Context(), trait, f.namespace, c.name, c.autoUpdate)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
	if sent := r.TakeLines(); slices.ContainsFunc(sent, func(line string) bool { return !strings.HasPrefix(line, "GET ") }) {
		t.Errorf("sent %q", sent)
	}
	if got := sourceOf(r.LookupLive(t.Context(), trait, f.namespace, "plain", false)); got != "plain" || len(r.Take()) > 0 {
		t.Errorf("asked again, and got %s", got)
	}
}

func TestABrokenDefinitionStopsNoOtherAndHidesItsNamesake(t *testing.T) {
	f := newFixture(t)
	system := fixture{t, "default"}
	system.apply("TraitDefinition", "shadowed", spec("a: 1"))
	f.apply("TraitDefinition", "shadowed", `spec: {extension: {template: 1}}`)
	f.apply("DefinitionRevision", "hollow-v1", `spec: {revision: 1, revisionHash: a, definitionType: Trait}`)
	r := f.maintain(library.Options{SystemNamespace: system.namespace})
	f.apply("TraitDefinition", "sound", spec("a: 1"))
	f.awaitStatus("TraitDefinition", "sound", "sound-v1#1 trait-schema-sound True")
	if got := sourceOf(r.Lookup(trait, f.namespace, "shadowed", false)); !strings.HasPrefix(got, `TraitDefinition "shadowed": spec.extension: `) {
		t.Errorf("got %s", got)
	}
}

func TestPackagesReachTheCompiler(t *testing.T) {
	f := newFixture(t)
	const source = "import \"ext/units\"\nparameter: size: units.#Size"
	compiler := definitions.NewCompiler(nil)
	r := f.maintain(library.Options{Compiler: compiler})
	f.apply("TraitDefinition", "sized", spec(source))
	f.awaitStatus("TraitDefinition", "sized", `sized-v1#1 False line 1: builtin package "ext/units" undefined`)

	f.apply("Package", "units", `spec: {path: ext/units, templates: {a.cue: "package units\n#Size: int"}}`)
	f.apply("Package", "usurper", `spec: {path: ext/units, templates: {a.cue: "not CUE {"}}`)
	f.apply("Package", "very-kube", `spec: {path: vela/kube, templates: {a.cue: ""}}`)
	f.apply("Package", "witness", `spec: {path: ext/witness, templates: {a.cue: ""}}`)
	defer func() {
		f.must(server.Other.DeleteAllOf(t.Context(), f.object("Package", "", ""), client.InNamespace(f.namespace)))
	}()
	f.eventually("units witness", func() string {
		var names []string
		for _, p := range r.Packages() {
			names = append(names, p.Name)
		}
		return strings.Join(names, " ")
	})
	f.awaitStatus("TraitDefinition", "sized", "sized-v1#1 trait-schema-sized True")
}
