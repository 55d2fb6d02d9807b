package providers

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"cuelang.org/go/cue"
	"github.com/go-logr/logr"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/watchdog"
	"github.com/lateen-dev/lateen/providers/internal/flow"
)

// MaxCalls bounds the calls of one evaluation, since results can bring forth calls without end.
const MaxCalls = 10_000

// Evaluation is one pass through a template's calls.
//
// Filling a result in evaluates the whole template again. So results are held back until a
// field that may read one is due, which keeps a template of many independent calls linear.
type Evaluation struct {
	program *Program
	value   cue.Value
	// positions holds the order of each struct's fields, by the struct's path.
	positions map[string]map[string]int

	done map[string]bool
	// made and names hold the calls that have returned, in order.
	made  []flow.Call
	names []string
	// attempted counts the calls whose arguments were in order.
	attempted int
	polled    []string

	held []result
	// stale holds the top-level fields that the held results would change. A field is true if
	// that could bring forth a call, or a conflict.
	stale map[string]bool
}

// Start begins an evaluation of value, the template with its parameter and context filled in.
func (p *Program) Start(value cue.Value) *Evaluation {
	return &Evaluation{program: p, value: value, positions: map[string]map[string]int{}, done: map[string]bool{}, stale: map[string]bool{}}
}

// Run makes the calls on behalf of a step. It stops at the first error, which is a [CallError]
// unless the template itself is in conflict.
func (e *Evaluation) Run(ctx context.Context, step Step) error {
	if err := e.program.Conflict(e.value); err != nil {
		return Permanent(err)
	}
	if err := e.dispatch(ctx, step); err != nil {
		return err
	}
	return cuevalue.Explain(e.value.Validate())
}

// Called reports whether any function has run. If none has, every attempt will go the same way.
func (e *Evaluation) Called() bool { return e.attempted > 0 }

// Polled returns the paths of the calls whose results decide the wait at which Run stopped.
func (e *Evaluation) Polled() []string { return e.polled }

// Value returns the template with all results so far.
func (e *Evaluation) Value() cue.Value {
	e.value = fill(e.value, e.held)
	e.held = nil
	clear(e.stale)
	return e.value
}

// Fields is a cheaper Value for a caller that looks only at the given top-level fields.
func (e *Evaluation) Fields(names ...string) cue.Value {
	isStale := func(name string) bool { _, ok := e.stale[name]; return ok }
	if isStale(flow.Any) || slices.ContainsFunc(names, isStale) {
		return e.Value()
	}
	return e.value
}

func (e *Evaluation) dispatch(ctx context.Context, step Step) error {
	for {
		due := e.find()
		for len(due) > 0 && !e.mayChange(due[0].path.Top()) {
			if err := e.call(ctx, step, due[0]); err != nil {
				return &CallError{Path: due[0].name, Err: err}
			}
			due = due[1:]
		}
		if !e.mayChange(flow.Any) {
			return nil
		}
		e.Value()
	}
}

// mayChange reports whether the held results could matter to the given top-level field, or to
// one that comes before it.
func (e *Evaluation) mayChange(upTo string) bool {
	topLevel := e.positions[""]
	limit, bounded := topLevel[upTo]
	for field, matters := range e.stale {
		if position, known := topLevel[field]; matters && (!known || !bounded || position <= limit) {
			return true
		}
	}
	return false
}

func (e *Evaluation) call(ctx context.Context, step Step, at node) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if len(e.done) == MaxCalls {
		return Permanent(fmt.Errorf("the template makes more than %d calls", MaxCalls))
	}
	function, err := e.program.set.function(at.provider, at.function)
	if err != nil {
		return err
	}
	out, err := guarded(ctx, function, Call{Step: step, Path: at.name, Provider: at.provider, Function: at.function, Args: at.args(function)})
	if _, refused := errors.AsType[*ArgumentError](err); !refused {
		e.attempted++
	}
	if _, waits := errors.AsType[*WaitError](err); waits && function.Condition != "" {
		for _, i := range e.program.plan.Feeding(e.made, at.path, at.arg(function, function.Condition)) {
			e.polled = append(e.polled, e.names[i])
		}
	}
	if err != nil {
		return err
	}
	e.done[at.name] = true
	made := flow.Call{Path: at.path}
	if out != nil {
		made.Results = at.results(function)
		e.hold(at, function, out, made.Results)
	}
	e.made, e.names = append(e.made, made), append(e.names, at.name)
	return nil
}

func (e *Evaluation) hold(at node, function Function, out any, results []flow.Path) {
	selectors := at.selectors
	if !function.Flat {
		selectors = append(slices.Clip(selectors), cue.Str(returnsField))
	}
	e.held = append(e.held, result{selectors: selectors, value: out})
	if _, ok := e.stale[at.path.Top()]; !ok {
		e.stale[at.path.Top()] = false
	}
	for _, reader := range e.program.plan.Readers(results) {
		field := reader.Top()
		e.stale[field] = e.stale[field] || field == at.path.Top() || !e.program.plan.IsAlias(field)
	}
}

// guarded keeps a function's panic from ending more than its step.
func guarded(ctx context.Context, function Function, call Call) (out any, err error) {
	defer watchdog.Pause(ctx)()
	defer func() {
		if value := recover(); value != nil {
			logr.FromContextOrDiscard(ctx).Error(nil, "a provider panicked", "call", call.Path, "stack", string(debug.Stack()))
			err = &PanicError{Value: value}
		}
	}()
	return observerOf(ctx)(ctx, call, function.Run)
}
