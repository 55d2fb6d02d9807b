// Package manifest reads the files that users hand to the CLI: Kubernetes objects in YAML or
// JSON, and definitions in CUE.
package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// MaxFileSize bounds one file, and roughly what its YAML aliases may expand to.
const MaxFileSize = 32 << 20

// Origin is where a document starts. Line is 0 for a CUE file.
type Origin struct {
	File string
	Line int
}

func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return fmt.Sprintf("%s:%d", o.File, o.Line)
}

// Document is one object of a file, without its status and the metadata that a server sets.
type Document struct {
	Origin Origin
	// Content is the object as it was written.
	Content *unstructured.Unstructured
	// Object is Content in its Go type if it is one of Lateen's kinds, and otherwise Content itself.
	Object Object
}

// Read returns the documents of files, folders and Stdin, in order. A folder stands for the
// .yaml, .yml, .json and .cue files below it, other than hidden ones.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	r := reader{scheme: runtime.NewScheme()}
	api.AddToScheme(r.scheme)
	for _, path := range paths {
		var err error
		if path == Stdin {
			err = r.read("stdin", stdin)
		} else {
			err = r.readPath(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.documents, nil
}

type reader struct {
	scheme    *runtime.Scheme
	documents []Document
}

func (r *reader) readPath(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return fmt.Errorf("%s: %w", root, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return r.readFile(root)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		ignored := path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "cue.mod")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case ignored && entry.IsDir():
			return fs.SkipDir
		case ignored || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json", ".cue"}, extension(path)):
			return nil
		default:
			return r.readFile(filepath.Join(root, path))
		}
	})
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func (r *reader) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(r.read(path, file), file.Close())
}

func (r *reader) read(name string, from io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(encoding.UTF8Validator)), MaxFileSize+1))
	if err != nil {
		return fmt.Errorf("%s:%d: %w", name, 1+bytes.Count(text, []byte("\n")), err)
	}
	if len(text) > MaxFileSize {
		return fmt.Errorf("%s: larger than the limit of %d MiB", name, MaxFileSize>>20)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if extension(name) == ".cue" {
		return r.addDefinition(name, text)
	}
	roots, err := parse(name, text)
	if err != nil {
		return err
	}
	budget := 2 * MaxFileSize
	for _, root := range roots {
		source := source{file: name, root: root}
		value, err := source.expand(root, nil, &budget)
		if err != nil {
			return err
		}
		if err := r.add(source, value); err != nil {
			return err
		}
	}
	return nil
}
