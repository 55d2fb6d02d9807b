package op

import (
	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/providers"
)

// keepDeclared lets a live object merge into the very field that describes it. The API server
// rewrites some values ("0.5" CPUs become "500m") and lengthens some lists, which would be a
// conflict; at and below path, the template's own value then stays.
func keepDeclared(path ...string) change {
	return func(call providers.Call, result any) (any, error) {
		tree, isTree := result.(map[string]any)
		if !isTree {
			converted, err := cuevalue.From(result)
			if err != nil {
				return nil, err
			}
			tree, _ = converted.(map[string]any)
		}
		parent, declared := tree, call.Args
		for i, label := range path {
			declared = declared.LookupPath(cue.MakePath(cue.Str(label)))
			if live, ok := parent[label]; ok && i == len(path)-1 {
				parent[label] = compatible(live, declared)
			}
			parent, _ = parent[label].(map[string]any)
		}
		return tree, nil
	}
}

// compatible replaces, in place, what conflicts with declared by CUE's "anything".
func compatible(live any, declared cue.Value) any {
	if !declared.Exists() {
		return live
	}
	anything := ast.NewIdent("_")
	switch live := live.(type) {
	case map[string]any:
		if declared.IncompleteKind()&cue.StructKind == 0 {
			return anything
		}
		for key, field := range live {
			live[key] = compatible(field, declared.LookupPath(cue.MakePath(cue.Str(key))))
		}
	case []any:
		if declared.IncompleteKind()&cue.ListKind == 0 {
			return anything
		}
		if length, err := declared.Len().Int64(); err == nil && int(length) != len(live) {
			return anything
		}
		for i, item := range live {
			live[i] = compatible(item, declared.LookupPath(cue.MakePath(cue.Index(i))))
		}
	default:
		if !declared.IsConcrete() {
			break
		}
		if value, err := cuevalue.Scalar(declared); err != nil || value != live || declared.Kind() == cue.BytesKind {
			return anything
		}
	}
	return live
}
