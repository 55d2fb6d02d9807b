package definitions

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/watchdog"
)

// cachedTemplates bounds the compiler's memory. A definition takes up to four entries: its template
// and three status snippets.
const cachedTemplates = 1024

// Compiler compiles templates, each once and in a CUE context of its own, so that one that leaves
// the cache frees its memory. It is safe for concurrent use.
type Compiler struct {
	watchdog *watchdog.Watchdog

	mu       sync.Mutex
	builtin  map[string]Package
	packages *packageSet
	cache    *simplelru.LRU[string, *compilation]
}

// compilation is one source's outcome, worked out by whoever asks first.
type compilation struct {
	result func() (*Template, error)
	// needs holds the import paths that the outcome depends on, found or not. It is nil until
	// they are known. Compiler.mu guards it.
	needs map[string]bool
}

// NewCompiler returns a compiler whose templates can import the standard library and packages.
func NewCompiler(packages []Package) *Compiler {
	cache, _ := simplelru.NewLRU[string, *compilation](cachedTemplates, nil) // Fails only for a size below 1.
	builtin := byPath(packages)
	return &Compiler{builtin: builtin, packages: newPackageSet(builtin), cache: cache}
}

// Uncached returns a compiler with the same packages, whose templates go when it does. It is for
// looking at a definition that may never be used.
func (c *Compiler) Uncached() *Compiler {
	c.mu.Lock()
	defer c.mu.Unlock()
	other := NewCompiler(nil)
	other.builtin, other.packages, other.watchdog = c.builtin, c.packages, c.watchdog
	return other
}

// SetExternal replaces the packages that come from Package resources. They cannot hide those that
// the compiler was made with. Only templates that import a changed package are compiled again.
func (c *Compiler) SetExternal(packages []Package) {
	sources := byPath(packages)
	maps.Copy(sources, c.builtin)

	c.mu.Lock()
	defer c.mu.Unlock()
	changed := c.packages.differences(sources)
	if len(changed) == 0 {
		return
	}
	c.packages = newPackageSet(sources)
	for _, source := range c.cache.Keys() {
		entry, _ := c.cache.Peek(source)
		if entry.needs == nil || slices.ContainsFunc(changed, func(path string) bool { return entry.needs[path] }) {
			c.cache.Remove(source)
		}
	}
}

// Compile returns the template that source describes, in which `parameter` and `context` are
// declared and open. Idioms of older CUE are rewritten. The error is a [*SourceError].
func (c *Compiler) Compile(source string) (*Template, error) {
	return c.compileOnce("", source)
}

// compileOnce is Compile for the template of the named definition, if there is one.
func (c *Compiler) compileOnce(name, source string) (*Template, error) {
	c.mu.Lock()
	entry, ok := c.cache.Get(source)
	if !ok {
		entry = &compilation{}
		packages := c.packages
		entry.result = sync.OnceValues(func() (*Template, error) {
			subject := "a status snippet"
			if name != "" {
				subject = fmt.Sprintf("definition %q", name)
			}
			template, needs, err := c.compileWatched(subject, source, packages)
			c.mu.Lock()
			defer c.mu.Unlock()
			entry.needs = needs
			return template, err
		})
		c.cache.Add(source, entry)
	}
	c.mu.Unlock()
	return entry.result()
}

// CompileDefinition compiles the template of def. If def was read from a .cue file, errors give
// the line in that file.
func (c *Compiler) CompileDefinition(def *Definition) (*Template, error) {
	template, err := c.compileOnce(def.family(), def.Source)
	if placed, ok := errors.AsType[*SourceError](err); ok {
		return nil, def.Fault(placed.Line, placed.Cause)
	}
	return template, err
}

// compile adds to needs every path that source imports, directly or not.
func compile(source string, packages *packageSet, needs map[string]bool) (*Template, error) {
	file, _, err := parse(cuevalue.Filename, source)
	if err != nil {
		return nil, at(token.NoPos, err)
	}
	for _, input := range []string{parameterField, contextField} {
		file.Decls = append(file.Decls, &ast.Field{Label: ast.NewIdent(input), Value: ast.NewIdent("_")})
	}
	modernize(file)
	instance := build.NewContext().NewInstance("", nil)
	if err := instance.AddSyntax(file); err != nil {
		return nil, at(token.NoPos, err)
	}
	if err := packages.link(instance, needs); err != nil {
		return nil, err
	}
	value := cuecontext.New().BuildInstance(instance)
	// Only what stops compilation is in instance.Err. An error in the value may be one that
	// parameters take away.
	if instance.Err != nil {
		return nil, at(token.NoPos, instance.Err)
	}
	return &Template{
		Value:        value,
		File:         file,
		imports:      needs,
		usesPackages: len(instance.Imports) > 0,
		context:      readsOf(file, contextField),
		parameter:    readsOf(file, parameterField),
		schema:       schemaOf(&ast.StructLit{Elts: file.Decls}).field(parameterField),
	}, nil
}
