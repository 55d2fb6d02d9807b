package providers

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"cuelang.org/go/cue"
	kjson "sigs.k8s.io/json"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// Decode reads the call's arguments into target, a pointer. A struct takes only the arguments
// that its `json` tags name, so a flat call may hold anything beside them. Unlike
// [cue.Value.Decode], it never takes an incomplete argument for an empty one.
func (c Call) Decode(target any) error {
	if err := decodeArguments(c.Args, target); err != nil {
		return &ArgumentError{Err: err}
	}
	return nil
}

func decodeArguments(args cue.Value, target any) error {
	fields := reflect.ValueOf(target).Elem()
	if _, raw := target.(*cue.Value); raw || fields.Kind() != reflect.Struct {
		return decodeValue(args, target)
	}
	if !args.Exists() {
		return nil
	}
	args, _ = args.Default()
	if err := args.Err(); err != nil {
		return cuevalue.Explain(err)
	}
	for _, field := range reflect.VisibleFields(fields.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		argument := args.LookupPath(cue.MakePath(cue.Str(name)))
		if !argument.Exists() {
			continue
		}
		if err := decodeValue(argument, fields.FieldByIndex(field.Index).Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}

func decodeValue(value cue.Value, target any) error {
	if raw, ok := target.(*cue.Value); ok {
		*raw = value
		return nil
	}
	tree, err := cuevalue.Tree(value)
	if err != nil {
		return err
	}
	if into := reflect.ValueOf(target).Elem(); tree != nil && reflect.TypeOf(tree).AssignableTo(into.Type()) {
		into.Set(reflect.ValueOf(tree))
		return nil
	}
	data, err := json.Marshal(tree)
	if err == nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(data, target)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", value.Path(), err)
	}
	return nil
}
