package definitions

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Deferred is a built-in definition that is parsed when it is first needed. Parsing them all
// would be most of the work of a short command.
type Deferred struct {
	Type v1beta1.DefinitionType
	Name string
	// Load returns the definition as it is installed, in the system namespace.
	Load func() (*Definition, error)
}

// Defer lists the definitions in a folder of .cue files, each of which bears the name of its own.
// read returns the whole source of a file.
func Defer(files fs.FS, folder string, typ v1beta1.DefinitionType, read func(name string) ([]byte, error)) (all []Deferred) {
	names, _ := fs.Glob(files, folder+"/*.cue") // Only a malformed pattern fails.
	for _, name := range names {
		all = append(all, Deferred{Type: typ, Name: strings.TrimSuffix(path.Base(name), ".cue"), Load: sync.OnceValues(func() (*Definition, error) {
			source, err := read(name)
			if err != nil {
				return nil, err
			}
			def, err := ParseCUE(name, source)
			if err != nil {
				return nil, err
			}
			def.Namespace = oam.SystemNamespace
			def.Object.SetNamespace(oam.SystemNamespace)
			def.origin = origin{} // Its lines are those of the installed form.
			return def, nil
		})})
	}
	return all
}

// LoadAll parses each of some definitions.
func LoadAll(deferred []Deferred) (defs []*Definition, err error) {
	defs = make([]*Definition, len(deferred))
	for i, each := range deferred {
		if defs[i], err = each.Load(); err != nil {
			return nil, err
		}
	}
	return defs, nil
}
