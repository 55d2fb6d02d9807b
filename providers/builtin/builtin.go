// Package builtin is `vela/builtin`: the calls that steer a step and its run.
package builtin

import (
	"cmp"
	"context"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"strings"
	"time"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// New returns the provider. Its functions need a step.
func New() providers.Provider {
	return providers.Provider{Name: "builtin", Path: "vela/builtin", Schema: schema, Functions: map[string]providers.Function{
		"wait":    {Run: wait, Condition: "continue"},
		"suspend": providers.Checked(providers.Func(suspend), suspendArgs.check),
		"fail":    providers.Func(fail),
		"break":   providers.Func(stop),
		"message": providers.Func(message),
		"var":     providers.Func(variable),
	}}
}

// wait reads its own arguments, because one that is not known yet is a reason to wait.
func wait(_ context.Context, call providers.Call) (any, error) {
	if conflict := call.Args.Validate(); conflict != nil && !isPastEnd(conflict) {
		return nil, &providers.ArgumentError{Err: cuevalue.Explain(conflict)}
	}
	met, lacks := call.Args.LookupPath(cue.MakePath(cue.Str("continue"))).Bool()
	if met {
		return nil, nil
	}
	text, _ := call.Args.LookupPath(cue.MakePath(cue.Str("message"))).String()
	return nil, &providers.WaitError{Message: text, Lacks: cuevalue.Explain(lacks)}
}

// isPastEnd reports whether err is about an item that a list does not have. CUE takes that for
// final, but a list that is read again may have grown.
func isPastEnd(err error) bool {
	return strings.Contains(cuevalue.Explain(err).Error(), "index out of range")
}

type messageArgs struct {
	Message string `json:"message"`
}

type suspendArgs struct {
	Duration string `json:"duration"`
	Message  string `json:"message"`
}

// after is zero if there is no duration.
func (a suspendArgs) after() (time.Duration, error) {
	after, err := time.ParseDuration(cmp.Or(a.Duration, "0"))
	if err != nil {
		return 0, fmt.Errorf("duration: %q is not a duration such as 30s or 5m", a.Duration)
	}
	return after, nil
}

func (a suspendArgs) check() error {
	_, err := a.after()
	return err
}

func suspend(_ context.Context, call providers.Call, args suspendArgs) (none providers.Nothing, err error) {
	after, err := args.after()
	if err != nil {
		return none, &providers.ArgumentError{Err: err}
	}
	if args.Duration != "" && after <= 0 || call.Step.Released(call.Path) {
		return none, nil
	}
	return none, &providers.SuspendError{Gate: call.Path, After: after, Message: cmp.Or(args.Message, "Suspended by field "+call.Path)}
}

func fail(_ context.Context, _ providers.Call, args messageArgs) (providers.Nothing, error) {
	return providers.Nothing{}, &providers.FailError{Message: args.Message}
}

func stop(_ context.Context, _ providers.Call, args messageArgs) (providers.Nothing, error) {
	return providers.Nothing{}, &providers.BreakError{Message: args.Message}
}

func message(_ context.Context, call providers.Call, args messageArgs) (providers.Nothing, error) {
	if args.Message != "" {
		call.Step.SetMessage(args.Message)
	}
	return providers.Nothing{}, nil
}

// readVariable is the method of `#DoVar` that reads. The other one writes.
const readVariable = "Get"

type variableArgs struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	// Value is only a constraint on the result when a flat call reads a variable.
	Value cue.Value `json:"value"`
}

type variableResult struct {
	Value any `json:"value"`
}

func variable(_ context.Context, call providers.Call, args variableArgs) (any, error) {
	if args.Method == readVariable {
		value, ok := call.Step.Var(args.Path)
		if !ok {
			return nil, fmt.Errorf("variable %q not found", args.Path)
		}
		return variableResult{Value: value}, nil
	}
	if !args.Value.Exists() {
		return nil, &providers.ArgumentError{Err: errors.New("method Put needs a value")}
	}
	value, err := cuevalue.Tree(args.Value)
	if err != nil {
		return nil, &providers.ArgumentError{Err: err}
	}
	return nil, providers.Permanent(call.Step.PutVar(args.Path, value))
}
