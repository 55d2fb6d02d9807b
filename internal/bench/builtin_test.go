package bench_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/bench"
	"github.com/lateen-dev/lateen/internal/vet"
)

func newBench(t *testing.T, options bench.Options) *bench.Bench {
	t.Helper()
	b, err := bench.New(context.WithoutCancel(t.Context()), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

// TestBuiltin is `lateen def test --builtin`, and also has the API server check what is rendered.
func TestBuiltin(t *testing.T) {
	b := newBench(t, bench.Options{Builtin: true})
	all, err := b.All()
	if err != nil {
		t.Fatal(err)
	}
	folders := map[v1beta1.DefinitionType]string{
		v1beta1.ComponentType: "definitions/builtin/components", v1beta1.TraitType: "definitions/builtin/traits",
		v1beta1.PolicyType: "definitions/builtin/policies", v1beta1.WorkflowStepType: "steps/builtin",
	}
	server := dryRunClient(t, b)
	for _, definition := range all {
		t.Run(definition.Name, func(t *testing.T) {
			t.Parallel()
			checkSource(t, b, definition)
			suite := b.RunFile(t.Context(), filepath.Join("../..", folders[definition.Type], definition.Name+"_test.yaml"))
			if suite.Err != nil {
				t.Fatalf("every built-in definition needs cases: %v", suite.Err)
			}
			for _, result := range suite.Results {
				for _, failure := range result.Failures {
					t.Errorf("%s\n%s", result.Name, failure)
				}
				checkAccepted(t, server, result)
			}
		})
	}
}

func checkSource(t *testing.T, b *bench.Bench, definition *definitions.Definition) {
	t.Helper()
	if found, err := b.Lookup(definition.Type, definition.Name); found != definition {
		t.Errorf("its file must bear its name, and be in the folder of its type: %v", err)
	}
	for _, fault := range vet.Definition(b.Tools.Compiler, nil, definition) {
		t.Error(fault)
	}
	template, err := b.Tools.Compiler.CompileDefinition(definition)
	if err != nil {
		t.Fatal(err)
	}
	if definition.Description() == "" || definition.Namespace != oam.SystemNamespace || strings.Contains(definition.Source, "@include") {
		t.Error("it must be described, be in the system namespace, and stand alone")
	}
	if definition.Type != v1beta1.WorkflowStepType && template.UsesPackages() {
		t.Error("it must render with CUE alone")
	}
	for name, parameter := range template.OpenAPI().Properties {
		if parameter.Description == "" {
			t.Errorf("parameter %s has no usage", name)
		}
	}
}

func dryRunClient(t *testing.T, b *bench.Bench) client.Client {
	t.Helper()
	config, err := b.Sandbox()
	if err != nil {
		t.Fatal(err)
	}
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	server, err := client.New(config, client.Options{FieldValidation: metav1.FieldValidationStrict, DryRun: new(true)})
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func checkAccepted(t *testing.T, server client.Client, result bench.Result) {
	t.Helper()
	for _, object := range result.Rendered {
		kind := object.GroupVersionKind()
		mapping, err := server.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
		// Such a case renders for an older cluster, or for another project's controller.
		if meta.IsNoMatchError(err) && (strings.Contains(kind.Version, "beta") || strings.HasSuffix(kind.Group, "kruise.io")) {
			continue
		}
		if err == nil && mapping.Scope == meta.RESTScopeRoot {
			object.SetNamespace("")
		}
		if err := server.Create(t.Context(), object); err != nil {
			t.Errorf("%s: %v", result.Name, err)
		}
	}
}
