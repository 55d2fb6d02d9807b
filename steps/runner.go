// Package steps evaluates workflow steps written in CUE: it places a step's inputs, makes its
// calls, remembers their effects, and reads its outputs. It also holds the built-in steps.
package steps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/telemetry"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers"
)

// The top-level fields through which a template gets its input.
const (
	parameterField = "parameter"
	contextField   = "context"
)

// Options configures a Runner for one run.
type Options struct {
	// Name and Namespace are those of the run's owner.
	Name, Namespace string
	// Context holds further fields of `context`, as a JSON tree. They may replace `name` and
	// `namespace`, which grants nothing, but not the fields that describe the step.
	Context map[string]any
	// Template returns the template of a step type. It should give the same one throughout a run.
	Template  func(stepType string) (*definitions.Template, error)
	Providers providers.Set
	// Observer, if set, surrounds each call of a provider.
	Observer providers.Observer
	// Debug, if set, receives each attempt's evaluated template, with secrets masked.
	Debug func(ctx context.Context, stepID, cueText string) error
	// Watchdog, if set, watches expressions. Templates are watched by that of their compiler.
	Watchdog *watchdog.Watchdog
	// Now defaults to [time.Now].
	Now func() time.Time
}

// Runner evaluates the steps of one run. It is safe for concurrent use.
type Runner struct {
	options   Options
	storedIDs sync.Map

	mu       sync.Mutex
	programs map[*definitions.Template]*providers.Program
}

var _ engine.Runner = (*Runner)(nil)

// NewRunner returns a Runner.
func NewRunner(options Options) *Runner {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Runner{options: options, programs: map[*definitions.Template]*providers.Program{}}
}

func (r *Runner) load(stepType string) (*definitions.Template, *providers.Program, error) {
	template, err := r.options.Template(stepType)
	if err != nil {
		return nil, nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.programs[template] == nil {
		r.programs[template] = r.options.Providers.Prepare(template.File)
	}
	return template, r.programs[template], nil
}

// context returns a step's `context`.
func (r *Runner) context(step engine.Subject, spanID string) map[string]any {
	fields := map[string]any{"name": r.options.Name, "namespace": r.options.Namespace, "workflowName": "", "publishVersion": ""}
	maps.Copy(fields, r.options.Context)
	fields["stepName"], fields["stepSessionID"], fields["spanID"] = step.Name, step.ID, spanID
	if step.Group != "" {
		fields["stepGroupName"] = step.Group
	}
	if each := step.Each; each != nil {
		fields["each"] = map[string]any{"item": each.Value.JSON, "index": int64(each.Index), "key": each.Key}
	}
	return fields
}

// Attempt implements [engine.Runner].
func (r *Runner) Attempt(ctx context.Context, attempt engine.Attempt) (result engine.Result) {
	step := r.newSession(attempt)
	defer func() {
		if value := recover(); value != nil {
			result = failed(v1alpha1.ReasonRendering, &providers.PanicError{Value: value})
		}
		result = step.report(result)
	}()
	return r.evaluate(ctx, step)
}

func (r *Runner) evaluate(ctx context.Context, step *session) engine.Result {
	subject := step.attempt.Subject
	template, program, err := r.load(subject.Type)
	if err != nil {
		return failed(v1alpha1.ReasonFailedAfterRetries, err)
	}
	context := r.context(subject, telemetry.SpanID(ctx))
	parameter, err := parameterOf(subject, context)
	if err != nil {
		return failed(v1alpha1.ReasonInput, err)
	}
	if template.ReadsContext("stepSessionID") {
		if err := r.storeID(ctx, step); err != nil {
			return engine.Result{Outcome: engine.Errored, Message: err.Error()}
		}
	}
	watched, err := r.watchTemplate(template, subject)
	if err != nil {
		return failed(v1alpha1.ReasonFailedAfterRetries, err)
	}
	defer watched.End()
	filled := context
	if len(subject.Outputs) == 0 && r.options.Debug == nil {
		filled = template.Needed(context)
	}
	value := template.Fill(parameter, filled)
	evaluation := program.Start(value)
	err = evaluation.Run(providers.WithObserver(watched.In(ctx), r.options.Observer), step)
	step.journal.repeat(evaluation.Polled())

	result := step.conclude(err, evaluation.Called())
	if result.Reason == v1alpha1.ReasonFailedAfterRetries {
		if cause := template.CheckParameter(value, parameter); explains(cause, err) {
			result.Message = cause.Error()
		}
	}
	step.readOutputs(&result, evaluation.Fields)
	if r.options.Debug != nil {
		if err := r.options.Debug(ctx, subject.ID, step.dump(evaluation.Value())); err != nil {
			step.Warn(fmt.Sprintf("cannot store the debug data: %v", err))
		}
	}
	return result
}

// storeID makes sure that a step's id, which may go into the name of an object, outlives a crash.
func (r *Runner) storeID(ctx context.Context, step *session) error {
	if _, stored := r.storedIDs.Load(step.ID()); stored {
		return nil
	}
	if err := step.Checkpoint(ctx); err != nil {
		return err
	}
	r.storedIDs.Store(step.ID(), true)
	return nil
}

// explains reports whether a fault in the parameters is the better account of an error.
func explains(fault, err error) bool {
	if errors.Is(fault, definitions.ErrMissingParameter) {
		return errors.Is(err, cuevalue.ErrIncomplete)
	}
	return fault != nil
}

func failed(reason string, err error) engine.Result {
	return engine.Result{Outcome: engine.Failed, Reason: reason, Message: err.Error()}
}
