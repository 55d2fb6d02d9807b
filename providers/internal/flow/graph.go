// Package flow reads from a template's syntax which of its fields feed which. The dispatcher
// uses that to skip evaluations that nothing would notice, and to tell a call that is being
// polled from one that must not be repeated.
package flow

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"
)

// Path is a list of labels. List indexes and computed labels are [Any].
type Path []string

// Any is a label that is known only once the template is evaluated.
const Any = "\x00"

// Overlaps reports whether one path may lie within the other.
func (p Path) Overlaps(q Path) bool {
	for i := range min(len(p), len(q)) {
		if p[i] != q[i] && p[i] != Any && q[i] != Any {
			return false
		}
	}
	return true
}

// Contains reports whether q may be p, or lie within it.
func (p Path) Contains(q Path) bool { return len(p) <= len(q) && p.Overlaps(q) }

// With returns a new path, longer by the given labels.
func (p Path) With(labels ...string) Path { return slices.Concat(p, labels) }

// use is how an expression depends on a field that it refers to.
type use int

const (
	copied   use = iota // unified in as it is, field for field
	computed            // an operand
	guard               // decides whether fields exist, or what they are called
	address             // picks an element
)

// edge says that the fields at to depend on the one at from. Both are relative to the struct
// that declares from, which may be instantiated anywhere unless it is the template's root.
type edge struct {
	from Path
	to   []Path
	use  use
	root bool
	// offset orders nested guards.
	offset int
}

// Name is a top-level field of a package.
type Name struct{ Package, Field string }

// Graph is the references of one file.
type Graph struct {
	// Imports lists the imported packages outside CUE's standard library.
	Imports []string

	edges map[string][]edge // by the first label of from
	// origins are the places into which a call, or a package that has calls, is written.
	origins []Path
	// calls are those of them that have a `#do` of their own.
	calls []Path
	// borrowed lists the fields of imported packages that the file uses.
	borrowed []Name
	outline  Outline
	// declared counts the declarations of each top-level field; aliases holds those that are
	// nothing but a reference.
	declared map[string]int
	aliases  map[string]bool
	// ordered is set by a @step attribute, constrained by a declaration of `$returns`, and opaque
	// by syntax whose references are not followed.
	ordered, constrained, opaque bool
	// embeds is set if the file may have top-level fields that it does not declare.
	embeds bool
	// nests is set for a package in which a call may hold another.
	nests bool
}

// ParsePackage returns the graph of an imported package, given its source by file name.
func ParsePackage(files map[string]string) *Graph {
	var imports, rest []ast.Decl
	for name, source := range files {
		file, err := parser.ParseFile(name, source)
		if err != nil {
			return &Graph{opaque: true, ordered: true, embeds: true}
		}
		for _, decl := range file.Decls {
			if _, ok := decl.(*ast.ImportDecl); ok {
				imports = append(imports, decl)
			} else {
				rest = append(rest, decl)
			}
		}
	}
	graph := build(&ast.File{Decls: append(imports, rest...)}, false)
	graph.nests = graph.nestsCalls()
	return graph
}

// nestsCalls reports whether a place that holds a call lies within one that is a call.
func (g *Graph) nestsCalls() bool {
	holders := slices.Clone(g.origins)
	for _, links := range g.edges {
		for _, link := range links {
			if slices.ContainsFunc(g.origins, link.from.Contains) {
				holders = append(holders, link.to...)
			}
		}
	}
	return slices.ContainsFunc(g.calls, func(call Path) bool {
		return slices.ContainsFunc(holders, func(held Path) bool { return len(held) > len(call) && call.Contains(held) })
	})
}

// NewGraph returns the graph of a template.
func NewGraph(file *ast.File) *Graph { return build(file, true) }

// IsStandard reports whether an import path belongs to CUE's standard library.
func IsStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	switch first {
	case "crypto", "encoding", "list", "math", "net", "path", "regexp", "strconv", "strings", "struct", "text", "time", "tool", "uuid":
		return true
	}
	return false
}

// Top returns the top-level field that a path lies in; [Any] for the root.
func (p Path) Top() string {
	if len(p) == 0 {
		return Any
	}
	return p[0]
}
