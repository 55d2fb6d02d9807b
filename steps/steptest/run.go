// Package steptest runs single steps in Go tests, against a cluster and an Application that are
// kept in memory.
package steptest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/outbound"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/standard"
	"github.com/lateen-dev/lateen/steps"
)

// The owner of every run, and the id of every step.
const (
	Name      = "shop"
	Namespace = "prod"
	StepID    = "a1b2c3d4e5"
)

// Run is one step, and all that a run keeps for it between attempts. Change its fields before
// the first attempt, or between two.
type Run struct {
	Step   v1alpha1.SubStep
	Values map[string]engine.Value
	Each   *engine.Item

	// Context holds further fields of `context`, if it is set before the first attempt.
	Context map[string]any

	Cluster *Cluster
	App     *Application
	// Deps and Extra make the providers, at the first attempt. Calls may reach loopback.
	Deps  standard.Deps
	Extra providers.Set

	Memory   *engine.Memory
	Released map[string]bool
	Now      time.Time
	// Checkpoint is called in place of storing the run.
	Checkpoint func(ctx context.Context) error
	// Debug receives each attempt's dump, if it is set before the first.
	Debug func(text string)

	t        testing.TB
	source   string
	attempts int
	runner   func() *steps.Runner
}

// Template returns a Run of a step with the given template. step is YAML for the step's
// properties, inputs and outputs.
func Template(t testing.TB, source, step string) *Run {
	t.Helper()
	r := &Run{
		Step:    v1alpha1.SubStep{Name: "step", Type: "custom"},
		Cluster: &Cluster{}, App: &Application{},
		Memory: engine.NewMemory(engine.Contents{}, engine.Contents{}), Released: map[string]bool{},
		Now:        time.Date(2030, time.January, 2, 3, 4, 5, 0, time.UTC),
		Checkpoint: func(context.Context) error { return nil },
		t:          t, source: source,
	}
	if err := yaml.UnmarshalStrict([]byte(step), &r.Step); err != nil {
		t.Fatal(err)
	}
	r.Deps = standard.Deps{
		Namespace: Namespace, Objects: r.Cluster, Application: r.App, Deployer: r.App,
		Outbound: outbound.New(outbound.Options{AllowLoopback: true}),
	}
	r.runner = sync.OnceValue(r.newRunner)
	return r
}

// Builtin is [Template] for the built-in step of the given type.
func Builtin(t testing.TB, stepType, step string) *Run {
	t.Helper()
	return Template(t, Source(t, stepType), step)
}

// Call is [Template] for one call of the package vela/<pkg>, in the field `call`. If out is not
// empty, it is the step's output "out": an expression, or a path that starts at `$returns`.
func Call(t testing.TB, pkg, operation, params, out string) *Run {
	t.Helper()
	source := fmt.Sprintf("import \"vela/%[1]s\"\ncall: %[1]s.%s", pkg, operation)
	if params != "" {
		source += " & {$params: {\n" + params + "\n}}"
	}
	r := Template(t, source, "")
	if strings.HasPrefix(out, "$returns") {
		out = "call." + out
	}
	if out != "" {
		r.Step.Outputs = append(r.Step.Outputs, v1alpha1.Output{Name: "out", ValueFrom: out})
	}
	return r
}

// Source returns the template of a built-in step.
func Source(t testing.TB, stepType string) string {
	t.Helper()
	all, err := steps.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, definition := range all {
		if definition.Name == stepType {
			return definition.Source
		}
	}
	t.Fatalf("no built-in step is called %s", stepType)
	return ""
}

func (r *Run) newRunner() *steps.Runner {
	set := append(standard.ForSteps(r.Deps), r.Extra...)
	compiler := definitions.NewCompiler(standard.PackagesOf(set))
	options := steps.Options{
		Name: Name, Namespace: Namespace, Context: r.Context, Providers: set,
		Template: func(string) (*definitions.Template, error) { return compiler.Compile(r.source) },
		Now:      func() time.Time { return r.Now },
	}
	if r.Debug != nil {
		options.Debug = func(_ context.Context, _, text string) error { r.Debug(text); return nil }
	}
	return steps.NewRunner(options)
}

// Check is [steps.Runner.Check].
func (r *Run) Check() error { return r.runner().Check(r.Step) }

// Attempt evaluates the step once.
func (r *Run) Attempt(ctx context.Context) engine.Result {
	r.attempts++
	return r.runner().Attempt(ctx, engine.Attempt{
		Subject: engine.Subject{SubStep: r.Step, ID: StepID, Values: r.Values, Each: r.Each},
		Started: r.Now, Number: r.attempts, Memory: r.Memory, Checkpoint: r.Checkpoint,
		Released: func(gate string) bool { return r.Released[gate] },
		Watch:    func(string) {},
	})
}

// Expect makes an attempt, and fails the test unless it has the given outcome and its message
// holds the given text.
func (r *Run) Expect(outcome engine.Outcome, message string) engine.Result {
	r.t.Helper()
	result := r.Attempt(r.t.Context())
	if result.Outcome != outcome || !strings.Contains(result.Message, message) {
		r.t.Fatalf("attempt %d: got outcome %d with %q, want %d with %q", r.attempts, result.Outcome, result.Message, outcome, message)
	}
	return result
}

// Succeed fails the test unless the step passes Check and then succeeds, with the outputs that
// the YAML gives by name.
func (r *Run) Succeed(outputs string) engine.Result {
	r.t.Helper()
	if err := r.Check(); err != nil {
		r.t.Fatalf("check: %v", err)
	}
	result := r.Expect(engine.Succeeded, "")
	got := map[string]any{}
	for name, value := range result.Outputs {
		got[name] = value.JSON
	}
	if len(result.Warnings) > 0 {
		r.t.Logf("warnings: %q", result.Warnings)
	}
	Equal(r.t, got, "{"+outputs+"}")
	return result
}

// Tree reads YAML as a JSON tree.
func Tree(t testing.TB, text string) (tree any) {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = kjson.Unmarshal(data, &tree)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// Equal fails the test unless got, written as JSON, is what the YAML says.
func Equal(t testing.TB, got any, want string) {
	t.Helper()
	tree, err := cuevalue.From(got)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Tree(t, want), tree); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
