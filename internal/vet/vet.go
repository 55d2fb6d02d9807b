// Package vet finds the mistakes in a definition that CUE lets pass until the definition is run.
package vet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/providers"
	"github.com/lateen-dev/lateen/providers/standard"
)

const paramsField, returnsField = "$params", "$returns"

type checker struct {
	compiler   *definitions.Compiler
	definition *definitions.Definition
	set        providers.Set
	// referred holds the values of the fields that the template refers to by name.
	referred map[ast.Node]bool
	faults   []*definitions.SourceError
}

// call is a field that is made of one operation.
type call struct {
	*field
	operation
	schema   cue.Value
	function providers.Function
}

// Definition returns the faults of a definition, by line. packages are the providers of the
// Packages that compiler knows.
func Definition(compiler *definitions.Compiler, packages providers.Set, definition *definitions.Definition) []*definitions.SourceError {
	c := &checker{compiler: compiler, definition: definition, referred: map[ast.Node]bool{}}
	if c.set = standard.ForRender(standard.Deps{}); definition.Type == v1beta1.WorkflowStepType {
		c.set = standard.ForSteps(standard.Deps{})
	}
	c.set = append(c.set, packages...)
	c.checkSnippets()
	if template, err := compiler.CompileDefinition(definition); err == nil {
		c.checkTemplate(template)
	} else if fault, ok := errors.AsType[*definitions.SourceError](err); ok {
		c.faults = append(c.faults, fault)
	}
	slices.SortStableFunc(c.faults, func(a, b *definitions.SourceError) int { return cmp.Compare(a.Line, b.Line) })
	return c.faults
}

func (c *checker) report(at *field, format string, args ...any) {
	c.faults = append(c.faults, c.definition.Fault(at.pos.Line(), at.String()+": "+fmt.Sprintf(format, args...)))
}

func (c *checker) checkSnippets() {
	status := c.definition.Status
	for _, snippet := range [][2]string{{"details", status.Details}, {"healthPolicy", status.HealthPolicy}, {"customStatus", status.CustomStatus}} {
		if _, err := c.compiler.Compile(snippet[1]); err != nil {
			c.faults = append(c.faults, c.definition.Fault(0, fmt.Sprintf("attributes.status.%s: %v", snippet[0], err)))
		}
	}
}

func (c *checker) checkTemplate(template *definitions.Template) {
	ast.Walk(template.File, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok {
			c.referred[ident.Node] = true
		}
		return true
	}, nil)
	var calls []call
	for _, at := range outlineOf(template.File).inOrder() {
		made, isCall := c.callAt(at)
		if !isCall {
			continue
		}
		c.checkArguments(made)
		// Definitions are not searched for calls, so one there has no place in the order.
		if !slices.ContainsFunc(at.path, func(label string) bool { return strings.Contains(label, "#") }) {
			calls = append(calls, made)
		}
	}
	c.checkOrder(c.set.Prepare(template.File), calls)
}

// callAt checks that a field's operations exist. Where conditions choose between several, it
// cannot tell which arguments go with which.
func (c *checker) callAt(at *field) (made call, isCall bool) {
	for _, op := range at.operations {
		pkg, err := c.compiler.Compile(fmt.Sprintf("import imported %q\nall: imported", op.pkg))
		if err != nil {
			return made, false
		}
		all := pkg.Value.LookupPath(cue.MakePath(cue.Str("all")))
		made = call{field: at, operation: op, schema: all.LookupPath(cue.MakePath(cue.Def(op.name)))}
		if !made.schema.Exists() {
			c.report(at, "%s has no %s%s", op.pkg, op.name, definitions.Suggestion(op.name, labelsOf(all, cue.Definitions(true))))
			return made, false
		}
	}
	provider, _ := made.schema.LookupPath(cue.MakePath(cue.Def("#provider"))).String()
	function, _ := made.schema.LookupPath(cue.MakePath(cue.Def("#do"))).String()
	if function == "" {
		return made, false
	}
	index := slices.IndexFunc(c.set, func(p providers.Provider) bool { return p.Name == provider })
	if index < 0 {
		c.report(at, "a %s cannot call %s", definitions.Noun(c.definition.Type), made.written)
		return made, false
	}
	made.function = c.set[index].Functions[function]
	return made, len(at.operations) == 1
}

func (c *checker) checkArguments(made call) {
	known := labelsOf(made.schema)
	params := lookUp(made.schema, paramsField)
	// A flat call that declares nothing is refused, or takes anything.
	if len(known) == 0 {
		return
	}
	for _, child := range made.children {
		label := child.label()
		// A call is open, and may hold its results, other calls, and fields that it refers to.
		isOwn := slices.Contains(made.function.Results, label) || len(child.inOrder()) > 0 ||
			slices.ContainsFunc(child.values, func(value ast.Expr) bool { return c.referred[value] })
		switch {
		case !isRegular(label) || label == returnsField:
		case slices.Contains(known, label):
			c.checkFields(made, child, lookUp(made.schema, label))
		case made.function.Flat && label == paramsField:
			c.report(child, "%s takes its arguments as plain fields", made.written)
		case isOwn, made.function.Flat && made.function.Results == nil && isOpenEnded(made):
		case slices.Contains(labelsOf(params), label):
			c.report(child, "%s takes this argument inside %s", made.written, paramsField)
		default:
			c.report(child, "%s has no such argument%s", made.written, definitions.Suggestion(label, known))
		}
	}
}

// isOpenEnded reports whether a flat call's results may be any of its fields.
func isOpenEnded(made call) bool { return made.schema.Allows(cue.Str(returnsField)) }

// checkFields goes on for as long as the schema names fields. Where it names none, any is allowed.
func (c *checker) checkFields(made call, at *field, schema cue.Value) {
	known := labelsOf(schema)
	for _, child := range at.children {
		switch label := child.label(); {
		case label == "" && schema.IncompleteKind() == cue.ListKind:
			c.checkFields(made, child, schema.LookupPath(cue.MakePath(cue.AnyIndex)))
		case !isRegular(label) || len(known) == 0:
		case slices.Contains(known, label):
			c.checkFields(made, child, lookUp(schema, label))
		default:
			c.report(child, "%s has no such argument%s", made.written, definitions.Suggestion(label, known))
		}
	}
}

// checkOrder reports each call that is due before one whose result it reads.
func (c *checker) checkOrder(program *providers.Program, calls []call) {
	for i, reader := range calls {
		var missing *field
		for _, later := range calls[i+1:] {
			// Items of a loop or a list cannot be told apart.
			if overlap(reader.path, later.path) && slices.Contains(reader.path, "") {
				continue
			}
			switch reads, guarded := program.Dependence(reader.path, later.results()...); {
			case guarded: // The reader comes into being only after this call, and so after those before it.
				missing = nil
			case reads && missing == nil:
				missing = later.field
			}
		}
		if missing != nil && reader.calls == 1 {
			c.report(reader.field, "reads the result of %s, which is called after it; calls are made in the order written", missing)
		}
	}
}

func (c call) results() (paths [][]string) {
	names := c.function.Results
	if !c.function.Flat {
		names = []string{returnsField}
	}
	for _, name := range names {
		// Of a field that is both argument and result, only the status is sure to be unknown before.
		if !c.function.Flat || !slices.ContainsFunc(c.children, func(child *field) bool { return child.label() == name }) {
			paths = append(paths, append(slices.Clip(c.path), name))
		} else {
			paths = append(paths, append(slices.Clip(c.path), name, "status"))
		}
	}
	return paths
}

func overlap(a, b []string) bool {
	common := min(len(a), len(b))
	return slices.EqualFunc(a[:common], b[:common], func(x, y string) bool { return x == y || x == "" || y == "" })
}

func isRegular(label string) bool { return label != "" && !strings.ContainsAny(label[:1], "_#") }

func lookUp(schema cue.Value, label string) cue.Value {
	return schema.LookupPath(cue.MakePath(cue.Str(label).Optional()))
}

func labelsOf(schema cue.Value, options ...cue.Option) (labels []string) {
	if schema.IncompleteKind() != cue.StructKind {
		return nil
	}
	for fields, _ := schema.Fields(append(options, cue.Optional(true))...); fields.Next(); {
		if selector := fields.Selector(); selector.LabelType() == cue.StringLabel {
			labels = append(labels, selector.Unquoted())
		} else {
			labels = append(labels, selector.String())
		}
	}
	return labels
}
