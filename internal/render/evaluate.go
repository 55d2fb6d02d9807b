package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// evaluation is a template with its input filled in and its calls made.
type evaluation struct {
	template   *definitions.Template
	properties map[string]any
	value      cue.Value
	// subject goes before warnings.
	subject string
}

// evaluate fills in the template of def. extend, which may be nil, adds to the common context.
func (j *job) evaluate(ctx context.Context, def *definitions.Definition, properties map[string]any, subject string,
	extend func(*definitions.Template, map[string]any),
) (*evaluation, error) {
	template, err := j.compiler.CompileDefinition(def)
	if err != nil {
		return nil, fmt.Errorf("definition %q: %w", def.Name, err)
	}
	input, err := j.context(template)
	if err != nil {
		return nil, err
	}
	if extend != nil {
		extend(template, input)
	}
	e := &evaluation{template: template, properties: properties, subject: subject}
	e.value = template.Fill(properties, template.Needed(input))
	j.warn(subject, template.UnknownProperties(properties)...)

	// Wrong input must not lead to a call, and the calls may give `errs` more to say.
	if err := e.check(); err != nil {
		return nil, err
	}
	if template.UsesPackages() {
		if e.value, err = j.call(ctx, template, e.value); err == nil {
			err = e.check()
		}
	}
	if request := field(e.lookup("processing"), "http"); err == nil && def.Type == v1beta1.TraitType && request.Exists() {
		if e.value, err = j.process(ctx, e.value, request); err == nil {
			err = e.check()
		}
	}
	if err != nil {
		return nil, e.explain(err)
	}
	j.warn(subject, e.ignored()...)
	return e, nil
}

// ignored words the template's `$ignored`, which maps properties that had no effect to the reason.
func (e *evaluation) ignored() (warnings []string) {
	var reasons map[string]string
	if ignored := e.lookup("$ignored"); !ignored.Exists() || ignored.Decode(&reasons) != nil {
		return nil
	}
	for _, property := range slices.Sorted(maps.Keys(reasons)) {
		warnings = append(warnings, fmt.Sprintf("property %s is ignored: %s", property, reasons[property]))
	}
	return warnings
}

func (r *Renderer) call(ctx context.Context, template *definitions.Template, value cue.Value) (cue.Value, error) {
	if r.resolve == nil {
		return value, errors.New("the template makes calls, which cannot be run here")
	}
	resolved, err := r.resolve(ctx, value, template.File)
	if err != nil {
		return value, err
	}
	return resolved, nil
}

// check reports a wrong parameter, the template's own `errs`, or a conflict, in that order.
func (e *evaluation) check() error {
	conflict := e.value.Validate()
	if conflict != nil {
		if err := e.template.CheckParameter(e.value, e.properties); err != nil && !errors.Is(err, ErrMissingParameter) {
			return err
		}
	}
	var messages []string
	if errs := e.lookup("errs"); errs.Exists() && errs.Decode(&messages) == nil && len(messages) > 0 {
		return errors.New(cuevalue.Cut(strings.Join(messages, "; "), maxText))
	}
	return cuevalue.Explain(conflict)
}

// explain blames a missing parameter, if there is one, for a result that is incomplete.
func (e *evaluation) explain(err error) error {
	if errors.Is(err, cuevalue.ErrIncomplete) {
		return cmp.Or(e.template.CheckParameter(e.value, e.properties), err)
	}
	return err
}

func (e *evaluation) lookup(name string) cue.Value { return field(e.value, name) }

func field(v cue.Value, name string) cue.Value {
	return v.LookupPath(cue.MakePath(cue.Str(name)))
}

func decodeProperties(raw *runtime.RawExtension) (map[string]any, error) {
	if raw == nil {
		return map[string]any{}, nil
	}
	data, err := raw.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("properties: %w", err)
	}
	var tree any
	if err := kjson.Unmarshal(data, &tree); err != nil {
		return nil, fmt.Errorf("properties: %w", err)
	}
	properties, ok := tree.(map[string]any)
	if !ok && tree != nil {
		return nil, errors.New("properties: expected an object")
	}
	return properties, nil
}
