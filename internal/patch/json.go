package patch

import (
	"encoding/json"
	"errors"
	"fmt"

	"cuelang.org/go/cue"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/internal/cuevalue"
)

// maxPatchedSize is the most that the API server takes in one request.
const maxPatchedSize = 3 << 20

// transform makes the document and patch concrete, and combines them with apply.
func (d *Document) transform(patch cue.Value, apply func(base, patch any) (any, error)) error {
	if !patch.Exists() {
		return errors.New("a jsonPatch needs a list named operations")
	}
	base, err := d.Tree()
	if err != nil {
		return err
	}
	change, err := cuevalue.Tree(patch)
	if err != nil {
		return err
	}
	result, err := apply(base, change)
	d.root = fromTree(result)
	return err
}

func mergeJSON(base, patch any) (any, error) { return mergeTrees(base, patch), nil }

// mergeTrees is RFC 7386. It changes base.
func mergeTrees(base, patch any) any {
	changes, ok := patch.(map[string]any)
	if !ok {
		return patch
	}
	object, ok := base.(map[string]any)
	if !ok {
		object = map[string]any{}
	}
	for key, change := range changes {
		if change == nil {
			delete(object, key)
		} else {
			object[key] = mergeTrees(object[key], change)
		}
	}
	return object
}

func applyOperations(base, operations any) (any, error) {
	data, err := json.Marshal(base)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(operations)
	if err != nil {
		return nil, err
	}
	if data, err = ApplyJSON(data, text); err != nil {
		return nil, err
	}
	var result any
	err = kjson.Unmarshal(data, &result)
	return result, err
}

// ApplyJSON is RFC 6902, by the library that kubectl uses, with a bound on the result.
func ApplyJSON(data, operations []byte) ([]byte, error) {
	decoded, err := jsonpatch.DecodePatch(operations)
	if err != nil {
		return nil, fmt.Errorf("operations: expected a list of objects: %w", err)
	}
	// Each copy can double the document, so a few dozen would fill the memory.
	for start, i := 0, 0; i < len(decoded); i++ {
		if decoded[i].Kind() != "copy" && i < len(decoded)-1 {
			continue
		}
		if data, err = decoded[start : i+1].Apply(data); err != nil {
			return nil, fmt.Errorf("operations: %w", err)
		}
		if start = i + 1; len(data) > maxPatchedSize {
			return nil, fmt.Errorf("operations[%d]: the object has grown beyond %d MiB", i, maxPatchedSize>>20)
		}
	}
	return data, nil
}
