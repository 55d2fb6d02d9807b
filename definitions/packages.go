package definitions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
)

// Package is a CUE package that templates and other packages can import.
type Package struct {
	// Path is the import path, such as "vela/kube".
	Path   string
	Source string
	// Files has further source by file name, for a package that has several files.
	Files map[string]string
}

func byPath(packages []Package) map[string]Package {
	sources := make(map[string]Package, len(packages))
	for _, p := range packages {
		sources[p.Path] = p
	}
	return sources
}

// packageSet parses packages when they are first imported. A loaded package is only read from then
// on, so templates in different contexts can share it.
type packageSet struct {
	sources map[string]Package

	mu     sync.Mutex
	loaded map[string]*loadedPackage
}

type loadedPackage struct {
	// instance and err are both nil while the package is being loaded.
	instance *build.Instance
	err      error
	needs    map[string]bool
}

func newPackageSet(sources map[string]Package) *packageSet {
	return &packageSet{sources: sources, loaded: map[string]*loadedPackage{}}
}

// differences lists the paths that are new, changed or gone in sources.
func (s *packageSet) differences(sources map[string]Package) (paths []string) {
	for path, now := range sources {
		if was, ok := s.sources[path]; !ok || was.Source != now.Source || !maps.Equal(was.Files, now.Files) {
			paths = append(paths, path)
		}
	}
	for path := range s.sources {
		if _, ok := sources[path]; !ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// link gives instance the packages that it imports, and adds their paths and imports to needs.
func (s *packageSet) link(instance *build.Instance, needs map[string]bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.linkLocked(instance, needs)
}

func (s *packageSet) linkLocked(instance *build.Instance, needs map[string]bool) error {
	for _, file := range instance.Files {
		for spec := range file.ImportSpecs() {
			path, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
			needs[path] = true
			if _, ok := s.sources[path]; !ok {
				if instead, unsupported := packageNotYet(path); unsupported {
					return at(spec.Pos(), fmt.Errorf("package %q is not supported yet; %s", path, instead))
				}
				continue // CUE finds it in the standard library, or reports it.
			}
			imported := s.load(path)
			maps.Copy(needs, imported.needs)
			switch {
			case imported.err != nil:
				return &SourceError{Line: spec.Pos().Line(), Cause: fmt.Sprintf("package %q: %v", path, imported.err)}
			case imported.instance == nil:
				return at(spec.Pos(), fmt.Errorf("package %q imports itself", path))
			}
			instance.Imports = append(instance.Imports, imported.instance)
			noteDeclarations(file, spec, imported.instance)
		}
	}
	return nil
}

// noteDeclarations lets a schema follow `pkg.#Name` into its package. CUE leaves the scope of a
// selector unset, and never reads it.
func noteDeclarations(file *ast.File, spec *ast.ImportSpec, imported *build.Instance) {
	scope := &ast.File{}
	for _, part := range imported.Files {
		scope.Decls = append(scope.Decls, part.Decls...)
	}
	ast.Walk(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			pkg, _ := selector.X.(*ast.Ident)
			if name, ok := selector.Sel.(*ast.Ident); ok && pkg != nil && pkg.Node == spec {
				name.Scope = scope
			}
		}
		return true
	}, nil)
}

func (s *packageSet) load(path string) *loadedPackage {
	p, ok := s.loaded[path]
	if !ok {
		p = &loadedPackage{needs: map[string]bool{}}
		s.loaded[path] = p
		p.instance, p.err = s.build(s.sources[path], p.needs)
	}
	return p
}

func (s *packageSet) build(p Package, needs map[string]bool) (*build.Instance, error) {
	files := map[string]string{}
	maps.Copy(files, p.Files)
	if p.Source != "" {
		files[p.Path] = p.Source
	}
	instance := build.NewContext().NewInstance("", nil)
	instance.ImportPath = p.Path
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _, err := parse(name, files[name])
		if err != nil {
			return nil, located(name, err)
		}
		modernize(file)
		if err := instance.AddSyntax(file); err != nil {
			return nil, located(name, err)
		}
	}
	instance.PkgName = cmp.Or(instance.PkgName, ast.ParseImportPath(p.Path).Qualifier)
	if err := s.linkLocked(instance, needs); err != nil {
		return nil, err
	}
	// The first build resolves names in the syntax tree and records errors in the instance.
	cuecontext.New().BuildInstance(instance)
	if instance.Err != nil {
		return nil, located(instance.Err.Position().Filename(), instance.Err)
	}
	return instance, nil
}
