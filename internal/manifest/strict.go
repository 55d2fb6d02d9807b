package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

var errUnknownField = errors.New("unknown field")

// decodeStrictly fills a blank object from a JSON tree, or says where the tree does not fit.
func decodeStrictly(s source, tree map[string]any, blank func() Object) (Object, error) {
	object := blank()
	if fill(object, tree) == nil {
		return object, nil
	}
	at, value, err := narrow(nil, tree, func(part any) error { return fill(blank(), part) })
	var mismatch *json.UnmarshalTypeError
	if errors.As(err, &mismatch) {
		want, got := describe(mismatch.Type), describe(reflect.TypeOf(value))
		if err = fmt.Errorf("must be %s, not %s", want, got); mismatch.Type.Kind() == reflect.String && isScalar(value) {
			err = fmt.Errorf("%w; put it in quotes", err)
		}
	}
	return nil, s.errorf(at, "%v", err)
}

func fill(object Object, tree any) error {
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

// narrow finds the innermost part of value that try refuses, by trying one part at a time.
// The decoder's own errors leave out list indexes, and so cannot name a component or a line.
func narrow(at path, value any, try func(any) error) (path, any, error) {
	switch parts := value.(type) {
	case map[string]any:
		if try(map[string]any{}) != nil {
			break
		}
		for _, key := range slices.Sorted(maps.Keys(parts)) {
			if alone := func(part any) error { return try(map[string]any{key: part}) }; alone(parts[key]) != nil {
				return narrow(at.field(key), parts[key], alone)
			}
		}
	case []any:
		if try([]any{}) != nil {
			break
		}
		alone := func(part any) error { return try([]any{part}) }
		for i, item := range parts {
			if alone(item) != nil {
				return narrow(append(at, segment{index: i, inList: true}), item, alone)
			}
		}
	}
	return at, value, try(value)
}

func stepsOf(object Object) []v1alpha1.Step {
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

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a mapping"
	case reflect.Float64:
		return "a decimal number"
	default:
		return "an integer"
	}
}
