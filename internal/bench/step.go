package bench

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/steps"
)

const (
	// A step with no timeout is left waiting after this long.
	virtualPatience = time.Hour
	sandboxPatience = time.Minute
	sandboxPoll     = 100 * time.Millisecond
	maxAttempts     = 10_000
)

// clock is virtual unless the case is in the sandbox. It moves only between attempts.
type clock struct {
	real       bool
	start, now time.Time
}

func newClock(isReal bool) *clock {
	start := time.Date(2030, time.January, 2, 3, 4, 5, 0, time.UTC)
	if isReal {
		start = time.Now()
	}
	return &clock{real: isReal, start: start, now: start}
}

func (c *clock) read() time.Time {
	if c.real {
		return time.Now()
	}
	return c.now
}

func (c *clock) advance(ctx context.Context, to time.Time) {
	if c.now = to; c.real {
		select {
		case <-time.After(time.Until(to)):
		case <-ctx.Done():
		}
	}
}

// stepRun is a workflow of the one step under test. It stands between the engine and the
// step's runner, to make the case's changes before each attempt.
type stepRun struct {
	engine.Runner
	*trial
	clock *clock
	run   *engine.Run
	woken chan struct{}

	// An attempt sets these, and they are read only while the run is idle.
	attempts  atomic.Int64
	outputs   map[string]engine.Value
	firstCall int
	err       error

	warnings []string
}

func (t *trial) step() v1alpha1.SubStep {
	step := v1alpha1.SubStep{Name: stepName, Type: t.subject.Name, Properties: raw(t.Properties), Timeout: t.Timeout, Retry: t.Retry}
	if name, ok := t.Context["stepName"].(string); ok {
		step.Name = name
	}
	for _, name := range slices.Sorted(maps.Keys(t.Outputs)) {
		step.Outputs = append(step.Outputs, v1alpha1.Output{Name: name, ValueFrom: t.Outputs[name]})
	}
	return step
}

func (t *trial) newRunner(now func() time.Time) *steps.Runner {
	owner, deps := appName, t.deps()
	if name, ok := t.Context["name"].(string); ok {
		owner = name
	}
	app := application{trial: t, app: t.newApp(owner, 1), renderer: t.bench.Tools.Renderer(deps)}
	if t.Application != nil {
		app.app.Components = t.Application.Components
	}
	deps.Application, deps.Deployer, deps.Releaser = app, app, app
	planned := plan.Plan{App: &v1beta1.Application{ObjectMeta: metav1.ObjectMeta{Name: owner}}}
	fields := planned.As(v1beta1.Revision{Name: app.app.Revision, Revision: 1}, render.ClusterVersion{}).StepContext()
	maps.Copy(fields, t.Context)
	options := steps.Options{Name: owner, Namespace: t.cluster.namespace, Context: fields, Now: now}
	return t.bench.Tools.Runner(deps, options, func(name string) (*definitions.Definition, error) {
		return t.lookup(v1beta1.WorkflowStepType, name)
	})
}

// runStep is render for a step.
func (t *trial) runStep(ctx context.Context) (outcome, error) {
	step := t.step()
	s := &stepRun{trial: t, clock: newClock(t.Sandbox), woken: make(chan struct{}, 1)}
	runner := t.newRunner(s.clock.read)
	workflow, err := engine.Compile([]v1alpha1.Step{{SubStep: step}}, v1alpha1.Modes{})
	if err == nil {
		err = runner.Check(step)
	}
	if err != nil {
		return outcome{refusal: err.Error()}, nil
	}
	if template, err := t.bench.Tools.Compiler.CompileDefinition(t.subject); err == nil {
		s.warnings = template.UnknownProperties(t.Properties)
	}
	s.Runner = runner
	options := engine.Options{Runner: s, Now: s.clock.read, Wake: s.wake}
	if t.Sandbox {
		options.MaxWait, options.MaxBackoff = sandboxPoll, sandboxPoll
	}
	s.run = workflow.Start(v1alpha1.Progress{}, engine.NewMemory(engine.Contents{}, engine.Contents{}), options)
	defer s.run.Stop()
	return s.drive(ctx)
}

func (s *stepRun) wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}

func (s *stepRun) scripted(index int) attempt {
	if index < len(s.Attempts) {
		return s.Attempts[index]
	}
	return attempt{}
}

// Attempt implements [engine.Runner].
func (s *stepRun) Attempt(ctx context.Context, attempt engine.Attempt) engine.Result {
	index := int(s.attempts.Add(1)) - 1
	s.logf("attempt %d, at %s", index+1, s.elapsed())
	if s.err = s.change(ctx, s.scripted(index).changes, s.source.Field("attempts").Item(index)); s.err != nil {
		return engine.Result{Outcome: engine.Failed}
	}
	s.firstCall = len(s.script.calls)
	attempt.ID = sessionID // The engine's is random, and may go into the name of an object.
	result := s.Runner.Attempt(ctx, attempt)
	s.outputs = result.Outputs
	return result
}

// settle advances the run until nothing more happens without time passing.
func (s *stepRun) settle(ctx context.Context) engine.Next {
	for {
		wasIdle, attempts := s.run.Idle(), s.attempts.Load()
		next := s.run.Advance(ctx)
		s.warnings = append(s.warnings, next.Warnings...)
		switch {
		case next.MustStore:
			s.run.Stored()
		case !s.run.Idle():
			<-s.woken
		case wasIdle && attempts == s.attempts.Load():
			return next
		}
	}
}

func (s *stepRun) drive(ctx context.Context) (got outcome, err error) {
	for seen := 0; ctx.Err() == nil; {
		next := s.settle(ctx)
		if s.err != nil {
			return got, s.err
		}
		if got, err = s.outcome(ctx); err != nil {
			return got, err
		}
		made := int(s.attempts.Load())
		if made > seen {
			s.logf("  => %s", strings.TrimSuffix(got.phase+": "+got.message, ": "))
			ofAttempt := got
			ofAttempt.calls = got.calls[s.firstCall:]
			s.check(s.scripted(made-1).Want, s.source.Field("attempts").Item(made-1).Field("want"), ofAttempt)
			seen = made
		}
		switch progress := s.run.Progress(); {
		case made >= maxAttempts:
			return got, s.source.Errorf("the step is still %s after %d attempts", got.phase, made)
		case s.scripted(made).Resume && progress.Suspend:
			edited := progress.DeepCopy()
			if err := operate.Resume("")(edited); err != nil {
				return got, err
			}
			s.run.Merge(progress, *edited)
		case s.scripted(made).Resume:
			return got, s.source.Field("attempts").Item(made).Field("resume").Errorf("the step is %s, not suspending", got.phase)
		case !progress.Finished && !next.WakeAt.IsZero() && !s.isLeftWaiting(got):
			s.clock.advance(ctx, next.WakeAt)
		case made < len(s.Attempts) && len(s.script.faults) == 0:
			return got, s.source.Field("attempts").Item(made).Errorf("was never made: the step is %s after attempt %d: %s", got.phase, made, got.message)
		default:
			return got, nil
		}
	}
	return got, context.Cause(ctx)
}

func (s *stepRun) elapsed() time.Duration { return s.clock.read().Sub(s.clock.start) }

func (s *stepRun) isLeftWaiting(got outcome) bool {
	patience := virtualPatience
	if s.Sandbox {
		patience = sandboxPatience
	}
	return s.Timeout == "" && got.reason == v1alpha1.ReasonWait && got.elapsed >= patience
}

func (s *stepRun) outcome(ctx context.Context) (got outcome, err error) {
	status := s.run.Progress().Steps[0]
	got = outcome{
		phase: string(status.Phase), reason: status.Reason, message: status.Message, elapsed: s.elapsed(),
		outputs: tree{}, calls: s.script.calls, warnings: slices.Concat(s.warnings, s.cluster.warnings),
	}
	for name, value := range s.outputs {
		got.outputs[name] = value.JSON
	}
	got.objects, err = s.cluster.contents(ctx)
	return got, err
}
