// Package providers connects CUE templates to Go. A template declares a call as a struct with
// `#provider` and `#do`; a [Set] finds the calls, runs their functions in order, and fills the
// results in. The packages below this one are the built-in `vela/*` providers.
package providers

import (
	"context"
	"sync"

	"cuelang.org/go/cue"
	corev1 "k8s.io/api/core/v1"

	"github.com/lateen-dev/lateen/providers/internal/flow"
)

// Provider is a CUE package and the Go functions behind its calls.
type Provider struct {
	// Name is what the package's calls give as `#provider`.
	Name string
	// Path is what templates import.
	Path   string
	Schema *Schema
	// Functions is keyed by `#do`.
	Functions map[string]Function
	// Fallback, if set, answers every other `#do`.
	Fallback *Function
}

// Schema is the CUE source of a provider's package. It is analysed on first use, so make one
// and share it between runs.
type Schema struct {
	files map[string]string
	graph func() *flow.Graph
}

// NewSchema wraps the source of a package.
func NewSchema(source string) *Schema { return NewSchemaOf(map[string]string{"schema.cue": source}) }

// NewSchemaOf wraps a package of several files, given by name.
func NewSchemaOf(files map[string]string) *Schema {
	return &Schema{files: files, graph: sync.OnceValue(func() *flow.Graph { return flow.ParsePackage(files) })}
}

// Files returns the package's CUE text by file name. The map must not be changed.
func (s *Schema) Files() map[string]string { return s.files }

// Function is the Go side of a call. Most are made with [Func].
type Function struct {
	// Run returns anything that encodes as JSON, or nil for no result.
	Run func(ctx context.Context, call Call) (any, error)
	// Flat puts arguments and results in the call's own fields, as `vela/op` does, instead of in
	// `$params` and `$returns`.
	Flat bool
	// Results names the fields that a flat function may fill.
	Results []string
	// Condition names the argument that decides whether a function waits. An effect whose result
	// feeds that argument is being polled, and is caused again on the next attempt.
	Condition string
	// Check, if set, refuses a call before its run starts. It has no step, and its arguments may be incomplete.
	Check func(call Call) error
	// Foresee, if set, names the objects that a call will apply to the local cluster, as far as
	// arguments like those of Check can tell. It only saves writes, so it may be wrong.
	Foresee func(call Call) []corev1.ObjectReference

	refusal error
}

// Call is one call of a function.
type Call struct {
	// Step is nil while a component or trait is rendered.
	Step Step
	// Path is where the call stands in its template. It is the same on every attempt.
	Path string
	// Provider and Function are the call's `#provider` and `#do`.
	Provider, Function string
	// Args is `$params`, or for a flat function the call itself.
	Args cue.Value
}

// Nothing is the arguments or the result of a function that has none.
type Nothing struct{}

// Func makes a Function of a typed one. Arguments are decoded into In by their `json` tags, and
// must be complete; a field of type [cue.Value] receives its argument as it is, with attributes.
func Func[In, Out any](run func(ctx context.Context, call Call, in In) (Out, error)) Function {
	return Function{Run: func(ctx context.Context, call Call) (any, error) {
		var in In
		if _, none := any(in).(Nothing); !none {
			if err := call.Decode(&in); err != nil {
				return nil, err
			}
		}
		out, err := run(ctx, call, in)
		if _, none := any(out).(Nothing); none || err != nil {
			return nil, err
		}
		return out, nil
	}}
}

// Checked returns function with a Check of its arguments. It passes those that are not complete yet.
func Checked[In any](function Function, check func(in In) error) Function {
	function.Check = func(call Call) (err error) {
		var in In
		if call.Decode(&in) == nil {
			err = check(in)
		}
		return err
	}
	return function
}

// Refuse makes a Function that is never called. A template that holds a call of it is refused
// with the given reason, before its run starts if the call is there from the beginning.
func Refuse(reason error) Function {
	return Function{refusal: reason}
}

// Refusing returns the provider with every function replaced by [Refuse].
func (p Provider) Refusing(reason error) Provider {
	refusals := make(map[string]Function, len(p.Functions))
	for name := range p.Functions {
		refusals[name] = Refuse(reason)
	}
	p.Functions = refusals
	return p
}
