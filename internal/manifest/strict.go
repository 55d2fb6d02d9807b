package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/problem"
)

var errUnknownField = errors.New("unknown field")

// decodeStrictly fills a blank object from a JSON tree. It notes each part that does not fit, and
// leaves that out. It returns nil if even the rest does not fit.
func decodeStrictly(s source, tree map[string]any, blank func() Object) Object {
	if object := blank(); fill(object, tree) == nil {
		return object
	}
	rest := noteMisfits(s, nil, tree, func() any { return blank() })
	if object := blank(); rest != nil && fill(object, rest) == nil {
		return object
	}
	return nil
}

// noteMisfits notes each part of the tree at root that does not fit a blank, and returns the rest.
func noteMisfits(s source, root path, tree any, blank func() any) (rest any) {
	return narrow(root, tree, func(part any) error { return fill(blank(), part) }, func(at path, value any, err error) {
		message := err.Error()
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			message = fmt.Sprintf("must be %s, not %s", problem.Describe(mismatch.Type), problem.Describe(reflect.TypeOf(value)))
			if mismatch.Type.Kind() == reflect.String && isScalar(value) {
				message += "; put it in quotes"
			}
		} else if errors.Is(err, errUnknownField) && len(at) > len(root) {
			message += definitions.Suggestion(at[len(at)-1].key, fieldsAt(reflect.TypeOf(blank()), at[len(root):len(at)-1]))
		}
		s.note(s.errorf(at, "%s", message))
	})
}

func fill(object, tree any) error {
	text, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	unknown, err := kjson.UnmarshalStrict(text, object, kjson.DisallowUnknownFields)
	if err != nil {
		return err
	}
	if len(unknown) > 0 || slices.ContainsFunc(stepsOf(object), func(s v1alpha1.Step) bool { return len(s.UnknownFields) > 0 }) {
		return errUnknownField
	}
	return nil
}

// narrow reports the innermost parts of a value that try refuses, by trying one part at a time, and
// returns the value without them. The decoder's own errors leave out list indexes, and so cannot
// name a component or a line.
func narrow(at path, value any, try func(any) error, report func(path, any, error)) (rest any) {
	err := try(value)
	if err == nil {
		return value
	}
	switch parts := value.(type) {
	case map[string]any:
		if try(map[string]any{}) != nil {
			break
		}
		kept := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(parts)) {
			alone := func(part any) error { return try(map[string]any{key: part}) }
			if part := narrow(at.field(key), parts[key], alone, report); part != nil {
				kept[key] = part
			}
		}
		return kept
	case []any:
		if try([]any{}) != nil {
			break
		}
		kept := make([]any, len(parts))
		for i, item := range parts {
			kept[i] = narrow(append(at, segment{index: i, inList: true}), item, func(part any) error { return try([]any{part}) }, report)
		}
		return kept
	}
	report(at, value, err)
	return nil
}

// fieldsAt returns the names of the fields that a Go type has at a path.
func fieldsAt(t reflect.Type, at path) (names []string) {
	switch {
	case t.Kind() == reflect.Pointer:
		return fieldsAt(t.Elem(), at)
	case len(at) > 0 && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map):
		return fieldsAt(t.Elem(), at[1:])
	case t.Kind() != reflect.Struct:
		return nil
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			names = append(names, fieldsAt(field.Type, at)...)
		case len(at) == 0 && name != "" && name != "-":
			names = append(names, name)
		case len(at) > 0 && name == at[0].key:
			return fieldsAt(field.Type, at[1:])
		}
	}
	return names
}

func stepsOf(object any) []v1alpha1.Step {
	switch object := object.(type) {
	case *v1beta1.Application:
		if object.Spec.Workflow != nil {
			return object.Spec.Workflow.Steps
		}
	case *v1alpha1.WorkflowRun:
		if object.Spec.WorkflowSpec != nil {
			return object.Spec.WorkflowSpec.Steps
		}
	case *v1alpha1.Workflow:
		return object.Steps
	}
	return nil
}

func isScalar(value any) bool {
	kind := reflect.TypeOf(value).Kind()
	return kind != reflect.Map && kind != reflect.Slice
}
