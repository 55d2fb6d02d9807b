package definitions

import (
	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// The fields through which a template gets its input.
const (
	parameterField = "parameter"
	contextField   = "context"
)

// Template is a compiled template. It is safe for concurrent use, and must not be changed.
type Template struct {
	// Value is the template with nothing filled in.
	Value cue.Value
	// File is its syntax, after the rewriting of old idioms.
	File *ast.File

	compiler     *Compiler
	source       string
	imports      map[string]bool
	usesPackages bool
	context      *reads
	parameter    *reads
	schema       schema
}

// Fill evaluates the template with the given trees. A nil tree counts as empty.
func (t *Template) Fill(parameter, context map[string]any) cue.Value {
	return cuevalue.Fill(t.Value, cue.Path{}, map[string]any{parameterField: parameter, contextField: context})
}

// Imports reports whether the template imports path, directly or through a [Package].
func (t *Template) Imports(path string) bool { return t.imports[path] }

// UsesPackages reports whether the template imports more than CUE's standard library.
func (t *Template) UsesPackages() bool { return t.usesPackages }

// ReadsContext reports whether the template may read the value at path in `context`, or anything
// below it. It can be wrong only by saying yes.
func (t *Template) ReadsContext(path ...string) bool { return t.context.has(path...) }

// ReadsParameter is ReadsContext for `parameter`.
func (t *Template) ReadsParameter(path ...string) bool { return t.parameter.has(path...) }

// Needed returns the part of context that the template may read. Filling in only that gives the
// same result, sooner.
func (t *Template) Needed(context map[string]any) map[string]any { return t.context.prune(context) }
