// Package util is `vela/util`: patching in memory, conversion, and logging.
package util

import (
	"context"
	_ "embed" // for the schema
	"errors"

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// New returns the provider. Its functions need a step.
func New() providers.Provider {
	return providers.Provider{Name: "util", Path: "vela/util", Schema: schema, Functions: map[string]providers.Function{
		"patch-k8s-object": providers.Func(patchObject),
		"string":           providers.Func(convert),
		"log":              providers.Func(log),
	}}
}

type patchArgs struct {
	Value cue.Value `json:"value"`
	Patch cue.Value `json:"patch"`
}

type patchResult struct {
	Result map[string]any `json:"result,omitempty"`
	Err    string         `json:"err,omitempty"`
}

func patchObject(ctx context.Context, _ providers.Call, args patchArgs) (result patchResult, _ error) {
	patched, err := kube.Patched(ctx, args.Value, args.Patch)
	if errors.Is(err, cuevalue.ErrIncomplete) {
		return result, &providers.ArgumentError{Err: err}
	}
	if result.Result = patched; err != nil {
		result.Err = err.Error()
	}
	return result, nil
}

type convertArgs struct {
	Bytes []byte `json:"bt"`
}

type convertResult struct {
	Text string `json:"str"`
}

func convert(_ context.Context, _ providers.Call, args convertArgs) (convertResult, error) {
	return convertResult{Text: string(args.Bytes)}, nil
}
