package runstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/cuevalue"
)

const (
	// varsKey holds all variables. Every other key is a note.
	varsKey = "vars"
	// maxSize is what Kubernetes allows the data of a ConfigMap or Secret.
	maxSize = 1 << 20
)

// encode writes the variables as JSON, which the vela CLI reads as CUE.
func encode(contents engine.Contents) (map[string]string, error) {
	vars, err := json.Marshal(contents.Vars)
	if err != nil {
		return nil, err
	}
	data := map[string]string{varsKey: string(vars)}
	maps.Copy(data, contents.Notes)
	size := 0
	for key, value := range data {
		size += len(key) + len(value)
	}
	if size > maxSize {
		return nil, fmt.Errorf("%w: they have %d KiB, and the limit is %d", ErrTooLarge, size>>10, maxSize>>10)
	}
	return data, nil
}

// decode reads the variables as CUE, which KubeVela and the vela CLI write. KubeVela also stores
// outputs that have no value, such as `string`. Those are left out, so that only a step which
// reads one is held up.
func decode(data map[string]string) (engine.Contents, error) {
	contents := engine.Contents{Notes: maps.Clone(data)}
	delete(contents.Notes, varsKey)
	tree, err := concrete(cuecontext.New().CompileString(data[varsKey]))
	if err != nil {
		return contents, fmt.Errorf("%s: %w", varsKey, err)
	}
	contents.Vars, _ = tree.(map[string]any)
	return contents, nil
}

// concrete returns the tree of a value, less the fields that are incomplete.
func concrete(value cue.Value) (any, error) {
	tree, incomplete := cuevalue.Tree(value)
	if !errors.Is(incomplete, cuevalue.ErrIncomplete) {
		return tree, incomplete
	}
	fields, err := value.Fields()
	if err != nil {
		return nil, incomplete
	}
	rest := map[string]any{}
	for fields.Next() {
		if field, err := concrete(fields.Value()); err == nil {
			rest[fields.Selector().Unquoted()] = field
		}
	}
	return rest, nil
}
