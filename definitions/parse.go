package definitions

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

const (
	templateField = "template"
	// customKeyPrefix is put before the labels and annotations of a header that are not OAM's own.
	customKeyPrefix = "custom.definition.oam.dev/"
)

// header is the struct that bears a definition's name in a .cue file.
type header struct {
	Type        string            `json:"type"`
	Description string            `json:"description"`
	Alias       string            `json:"alias"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Attributes  json.RawMessage   `json:"attributes"`
}

// ParseCUE reads a definition from a .cue file: imports, a header that bears the definition's
// name, and a `template`. The definition has no namespace. The template is not compiled.
func ParseCUE(filename string, src []byte) (*Definition, error) {
	file, text, err := parse(filename, strings.ReplaceAll(string(bytes.TrimPrefix(src, []byte("\ufeff"))), "\r\n", "\n"))
	if err != nil {
		return nil, located(filename, err)
	}
	name, headers, templates, err := split(file)
	if err != nil {
		return nil, located(filename, err)
	}
	cutter := cutter{text: text, file: file}
	source, origin := cutter.template(templates, headers)
	for _, field := range headers {
		cutter.quoteSnippets(field)
	}
	obj, err := resource(cuecontext.New(), name, headers, source)
	if err != nil {
		return nil, located(filename, at(headers[0].Pos(), err))
	}
	def, err := FromObject(obj)
	if err != nil {
		return nil, located(filename, err)
	}
	def.origin = origin
	return def, nil
}

// split sorts the fields of a file into those that make up the header and the template.
func split(file *ast.File) (name string, headers, templates []*ast.Field, err error) {
	for _, decl := range file.Decls[len(file.Preamble()):] {
		if _, isComment := decl.(*ast.CommentGroup); isComment {
			continue
		}
		field, ok := decl.(*ast.Field)
		if !ok {
			return "", nil, nil, at(decl.Pos(), errors.New("expected only a header and a template at the top level"))
		}
		label := labelName(field)
		if _, ok := field.Value.(*ast.StructLit); !ok {
			return "", nil, nil, at(field.Pos(), fmt.Errorf("%q must be a struct", label))
		}
		switch {
		case label == templateField:
			templates = append(templates, field)
		case name == "" || name == label:
			name, headers = label, append(headers, field)
		default:
			return "", nil, nil, at(field.Pos(), fmt.Errorf("a file holds one definition, but %q follows %q", label, name))
		}
	}
	switch {
	case name == "":
		err = errors.New(`no header, such as "my-trait": {type: "trait"}`)
	case len(templates) == 0:
		err = fmt.Errorf("definition %q has no template", name)
	}
	return name, headers, templates, err
}

// resource evaluates a header, and returns the resource that it describes.
func resource(ctx *cue.Context, name string, fields []*ast.Field, source string) (Object, error) {
	file := &ast.File{}
	for _, field := range fields {
		file.Decls = append(file.Decls, field)
	}
	value := ctx.BuildFile(file)
	if err := value.Err(); err != nil {
		return nil, err
	}
	data, err := value.LookupPath(cue.MakePath(cue.Str(name))).MarshalJSON()
	if err != nil {
		return nil, err
	}
	var h header
	if err := json.Unmarshal(data, &h); err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	meta := metav1.ObjectMeta{Name: name, Labels: prefixed(h.Labels), Annotations: prefixed(h.Annotations)}
	meta.Annotations[oam.AnnotationDescription] = h.Description
	if h.Alias != "" {
		meta.Annotations[oam.AnnotationAlias] = h.Alias
	}
	switch h.Type {
	case "component":
		obj := &v1beta1.ComponentDefinition{ObjectMeta: meta}
		return obj, h.decode(&obj.Spec, &obj.Spec.Schematic, source)
	case "workload":
		obj := &v1beta1.WorkloadDefinition{ObjectMeta: meta}
		return obj, h.decode(&obj.Spec, &obj.Spec.Schematic, source)
	case "trait":
		obj := &v1beta1.TraitDefinition{ObjectMeta: meta}
		return obj, h.decode(&obj.Spec, &obj.Spec.Schematic, source)
	case "policy":
		obj := &v1beta1.PolicyDefinition{ObjectMeta: meta}
		return obj, h.decode(&obj.Spec, &obj.Spec.Schematic, source)
	case "workflow-step":
		obj := &v1beta1.WorkflowStepDefinition{ObjectMeta: meta}
		return obj, h.decode(&obj.Spec, &obj.Spec.Schematic, source)
	default:
		return nil, fmt.Errorf("type: expected component, trait, policy, workflow-step or workload, got %q", h.Type)
	}
}

// decode fills spec from the attributes, then puts source in its schematic.
func (h header) decode(spec any, schematic **v1beta1.Schematic, source string) error {
	if len(h.Attributes) > 0 {
		unknown, err := kjson.UnmarshalStrict(h.Attributes, spec)
		if err == nil && len(unknown) > 0 {
			err = unknown[0]
		}
		if err != nil {
			return fmt.Errorf("attributes: %w", err)
		}
	}
	if *schematic == nil {
		*schematic = &v1beta1.Schematic{}
	}
	(*schematic).CUE = &v1beta1.CUE{Template: source}
	return nil
}

func prefixed(pairs map[string]string) map[string]string {
	out := make(map[string]string, len(pairs))
	for key, value := range pairs {
		if !strings.Contains(key, "oam.dev") {
			key = customKeyPrefix + key
		}
		out[key] = value
	}
	return out
}

// SourceError is a fault in the text of a definition.
type SourceError struct {
	// File is empty for a template that came without one; Line then counts within the template.
	File string
	// Line is 0 if the fault has no one place.
	Line  int
	Cause string
}

func (e *SourceError) Error() string {
	switch {
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
	case e.File != "":
		return e.File + ": " + e.Cause
	case e.Line > 0:
		return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
	default:
		return e.Cause
	}
}

// at places err at the position that CUE gives for it, or else at pos.
func at(pos token.Pos, err error) *SourceError {
	if placed, ok := errors.AsType[*SourceError](err); ok {
		return placed
	}
	if cause := cuevalue.Cause(err); cause != nil {
		for _, known := range append([]token.Pos{cause.Position()}, cause.InputPositions()...) {
			if known.Line() > 0 {
				pos = known
				break
			}
		}
	}
	return &SourceError{Line: pos.Line(), Cause: cuevalue.Explain(err).Error()}
}

func located(filename string, err error) error {
	placed := *at(token.NoPos, err)
	placed.File = filename
	return &placed
}

func labelName(field *ast.Field) string {
	name, _, _ := ast.LabelName(field.Label) // Empty for a pattern or a computed label.
	return name
}
