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

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/definitions"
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
	// Definition is set for a CUE file, and knows the file's lines.
	Definition *definitions.Definition

	root *yaml.Node
}

// AsDefinition returns the definition that the document is, in CUE or YAML, or nil.
func (d Document) AsDefinition() *definitions.Definition {
	if d.Definition != nil {
		return d.Definition
	}
	definition, _ := definitions.FromObject(d.Object) // It fails only for what is no definition.
	return definition
}

// Read returns the documents of files, folders and Stdin, in order, or the first [*Fault]. A folder
// stands for the .yaml, .yml, .json and .cue files below it, other than hidden ones and test cases.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	documents, faults := ReadAll(paths, stdin)
	if len(faults) > 0 {
		return nil, faults[0]
	}
	return documents, nil
}

// ReadAll is Read that carries on past faults. A document that has unknown or mistyped fields is
// returned without them.
func ReadAll(paths []string, stdin io.Reader) ([]Document, []*Fault) {
	r := reader{scheme: runtime.NewScheme()}
	api.AddToScheme(r.scheme)
	for _, path := range paths {
		if path == Stdin {
			r.note(path, r.read("stdin", stdin))
		} else {
			r.note(path, r.readPath(path))
		}
	}
	return r.documents, r.faults
}

type reader struct {
	scheme    *runtime.Scheme
	documents []Document
	faults    []*Fault
}

// note records an error in a file, if there is one.
func (r *reader) note(file string, err error) {
	if fault, ok := errors.AsType[*Fault](err); ok {
		r.faults = append(r.faults, fault)
	} else if inCUE, ok := errors.AsType[*definitions.SourceError](err); ok {
		r.faults = append(r.faults, &Fault{Position{Origin: Origin{File: file, Line: inCUE.Line}}, inCUE.Cause})
	} else if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		r.note(file, inPath.Err)
	} else if err != nil {
		r.faults = append(r.faults, &Fault{Position{Origin: Origin{File: file}}, err.Error()})
	}
}

func (r *reader) readPath(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return r.readFile(root)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		ignored := path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "cue.mod" || strings.HasSuffix(path, CaseSuffix))
		switch file := filepath.Join(root, path); {
		case err != nil:
			r.note(file, err)
		case ignored && entry.IsDir():
			return fs.SkipDir
		case !ignored && !entry.IsDir() && IsInput(path):
			r.note(file, r.readFile(file))
		}
		return nil
	})
}

// IsInput reports whether a file's name is that of YAML, JSON or CUE.
func IsInput(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".cue"}, extension(path))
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
		return &Fault{Position{Origin: Origin{File: name, Line: 1 + bytes.Count(text, []byte("\n"))}}, err.Error()}
	}
	if len(text) > MaxFileSize {
		return &Fault{Position{Origin: Origin{File: name}}, fmt.Sprintf("larger than the limit of %d MiB", MaxFileSize>>20)}
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if extension(name) == ".cue" {
		return r.addDefinition(name, text)
	}
	// The documents before a malformed one are still worth reading.
	roots, malformed := parse(name, text)
	budget := 2 * MaxFileSize
	for _, root := range roots {
		source := source{file: name, root: root, faults: &r.faults}
		value, err := source.expand(root, nil, &budget)
		if err == nil {
			r.add(source, value)
		} else if r.note(name, err); budget < 0 {
			break
		}
	}
	return malformed
}
