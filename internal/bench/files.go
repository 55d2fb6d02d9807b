package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// Find returns the case files that paths stand for: a case file for itself, a definition for the
// one beside it, and a folder for those below it.
func Find(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		found, err := casesAt(filepath.Clean(path))
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("%s: %w", pathErr.Path, pathErr.Err)
		} else if err != nil {
			return nil, err
		}
		for _, file := range found {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func casesAt(root string) (files []string, err error) {
	info, err := os.Stat(root)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir() && strings.HasSuffix(root, manifest.CaseSuffix):
		return []string{root}, nil
	case !info.IsDir():
		return casesAt(strings.TrimSuffix(root, filepath.Ext(root)) + manifest.CaseSuffix)
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && path != "." && strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err == nil && !hidden && strings.HasSuffix(path, manifest.CaseSuffix):
			files = append(files, filepath.Join(root, path))
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: found no file named *%s; `lateen def init` writes one", root, manifest.CaseSuffix)
	}
	return files, err
}

// subjectOf returns the definition that a case file tests, once it is known to compile.
func (b *Bench) subjectOf(file string) (subject *definitions.Definition, err error) {
	stem := strings.TrimSuffix(file, manifest.CaseSuffix)
	if b.options.Builtin {
		index := slices.IndexFunc(b.builtin, func(d definitions.Deferred) bool { return d.Name == filepath.Base(stem) })
		if index < 0 {
			return nil, fmt.Errorf("%s: no built-in definition is named %q", file, filepath.Base(stem))
		}
		if subject, err = b.builtin[index].Load(); err != nil {
			return nil, err
		}
	} else if subject, err = definitionAt(stem); err != nil {
		return nil, err
	} else if subject == nil {
		return nil, fmt.Errorf("%s: there is no %[2]s.cue or %[2]s.yaml beside it", file, filepath.Base(stem))
	}
	_, err = b.Tools.Compiler.CompileDefinition(subject)
	if fault, ok := errors.AsType[*definitions.SourceError](err); ok && fault.File == "" {
		err = fmt.Errorf("%s: the template of %s: %w", file, subject.Name, err)
	}
	return subject, err
}

// definitionAt reads the definition whose file has a stem, or returns nil if there is no such file.
func definitionAt(stem string) (*definitions.Definition, error) {
	for _, file := range []string{stem + ".cue", stem + ".yaml", stem + ".yml", stem + ".json"} {
		if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
			return ReadDefinition(file)
		}
	}
	return nil, nil
}

// ReadDefinition reads a file that holds one definition, and nothing else.
func ReadDefinition(file string) (*definitions.Definition, error) {
	documents, err := manifest.Read([]string{file}, nil)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || documents[0].AsDefinition() == nil {
		return nil, fmt.Errorf("%s: must hold one definition, and nothing else", file)
	}
	return documents[0].AsDefinition(), nil
}

// lookup finds the definitions that a case names: the one under test, one beside it, or one of the shelf.
func (t *trial) lookup(typ v1beta1.DefinitionType, name string) (*definitions.Definition, error) {
	if typ == t.subject.Type && name == t.subject.Name {
		return t.subject, nil
	}
	if !t.bench.options.Builtin && filepath.IsLocal(name) {
		beside, err := definitionAt(filepath.Join(filepath.Dir(t.source.Origin().File), name))
		if err != nil || beside != nil && beside.Type == typ {
			return beside, err
		}
	}
	return t.bench.Lookup(typ, name)
}
