// Package cue is `vela/cue`: it merges values as a trait's patch would.
package cue

import (
	"context"
	_ "embed" // for the schema

	"cuelang.org/go/cue"

	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/kube"
)

//go:embed schema.cue
var source string

var schema = providers.NewSchema(source)

// New returns the provider.
func New() providers.Provider {
	return providers.Provider{Name: "cue", Path: "vela/cue", Schema: schema, Functions: map[string]providers.Function{
		"strategyUnify": providers.Func(unify),
	}}
}

type unifyArgs struct {
	Value cue.Value `json:"value"`
	Patch cue.Value `json:"patch"`
}

func unify(ctx context.Context, _ providers.Call, args unifyArgs) (map[string]any, error) {
	return kube.Patched(ctx, args.Value, args.Patch)
}
