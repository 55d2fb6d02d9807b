// Package op is `vela/op` and `vela/ql`, the older spelling of the other packages: the same
// functions, with arguments and results as plain fields of the call.
package op

import (
	"context"
	_ "embed" // for the schemas
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/http"
	"github.com/lateen-dev/lateen/providers/kube"
)

var (
	//go:embed schema.cue
	opSource string
	//go:embed ql.cue
	qlSource string

	opSchema = providers.NewSchemaOf(map[string]string{"schema.cue": opSource, "unsupported.cue": unsupportedSource()})
	qlSchema = providers.NewSchema(qlSource)
)

// New returns `vela/op`, made of the functions of the given providers.
func New(modern providers.Set) providers.Provider {
	functions := flatten(modern)
	functions["apply"] = reshape(functions["apply"], keepDeclared("value"))
	functions["apply-in-parallel"] = reshape(functions["apply-in-parallel"], keepDeclared("value"))
	functions["do"] = reshape(functions["do"], withResponse)
	for name, instead := range unsupported() {
		functions[name] = providers.Refuse(fmt.Errorf("op.#%s is not supported yet; %s", name, instead))
	}
	return providers.Provider{Name: "op", Path: "vela/op", Schema: opSchema, Functions: functions}
}

// NewQL returns `vela/ql`, made of the functions of the given providers.
func NewQL(modern providers.Set) providers.Provider {
	return providers.Provider{Name: "ql", Path: "vela/ql", Schema: qlSchema, Functions: flatten(modern)}
}

func flatten(modern providers.Set) map[string]providers.Function {
	functions := map[string]providers.Function{}
	for _, provider := range modern {
		for name, function := range provider.Functions {
			function.Flat, function.Results = true, resultsOf(name)
			functions[name] = function
		}
	}
	functions["read"] = reshape(functions["read"], keepDeclared("value", "kind"), keepDeclared("value", "metadata", "namespace"))
	functions["list"] = reshape(functions["list"], asList)
	return functions
}

// resultsOf names the fields that a function fills, or returns nil if it could be any.
func resultsOf(function string) []string {
	switch function {
	case "apply", "apply-in-parallel", "var", "load", "load-comps-in-order", "load-policies":
		return []string{"value"}
	case "read":
		return []string{"value", "err"}
	case "list":
		return []string{"list", "err"}
	case "patch", "patch-k8s-object":
		return []string{"result", "err"}
	case "delete":
		return []string{"err"}
	case "do":
		return []string{"response", "statusCode", "body", "header", "trailer"}
	case "component-apply", "component-render":
		return []string{"output", "outputs"}
	}
	return nil
}

// change adapts a function's result to its flat form.
type change func(call providers.Call, result any) (any, error)

func reshape(function providers.Function, changes ...change) providers.Function {
	run := function.Run
	function.Run = func(ctx context.Context, call providers.Call) (any, error) {
		result, err := run(ctx, call)
		for i := 0; i < len(changes) && err == nil; i++ {
			result, err = changes[i](call, result)
		}
		return result, err
	}
	return function
}

func asList(_ providers.Call, result any) (any, error) {
	listed, _ := result.(kube.ListResult)
	return struct {
		List map[string]any `json:"list,omitempty"`
		Err  string         `json:"err,omitempty"`
	}{listed.Values, listed.Err}, nil
}

func withResponse(_ providers.Call, result any) (any, error) {
	response, _ := result.(http.Response)
	return struct {
		http.Response
		Nested http.Response `json:"response"`
	}{response, response}, nil
}

// unsupported returns the operations that are refused, each with what to do instead.
func unsupported() map[string]string {
	operations := map[string]string{}
	for instead, names := range map[string]string{
		"keep the values in a Secret or ConfigMap, and use #Read or #Apply": "CreateConfig ReadConfig DeleteConfig ListConfig",
		"use #Deploy with topology and override policies":                   "MakePlacementDecisions PatchApplication LoadEnvBindingEnv PrepareEnvBinding ApplyComponentsToEnv ApplyEnvBindApp",
		"apply a Terraform component with #ApplyComponent or #Deploy":       "LoadTerraformComponents GetConnectionStatus PrepareTerraformEnvBinding DeployCloudResource ShareCloudResource",
	} {
		for name := range strings.FieldsSeq(names) {
			operations[name] = instead
		}
	}
	return operations
}

// unsupportedSource declares those operations, so that a template gets as far as the refusal.
func unsupportedSource() string {
	lines := []string{"package op"}
	for _, name := range slices.Sorted(maps.Keys(unsupported())) {
		lines = append(lines, fmt.Sprintf(`#%s: {#provider: "op", #do: %q, ...}`, name, name))
	}
	return strings.Join(lines, "\n")
}
