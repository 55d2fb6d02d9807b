package steps

import (
	"embed"
	"io/fs"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/definitions"
)

//go:embed builtin/*.cue
var builtinFiles embed.FS

// Builtin returns the built-in steps, as they are installed in the system namespace. Their
// templates import the packages of providers/standard.
func Builtin() ([]*definitions.Definition, error) {
	names, err := fs.Glob(builtinFiles, "builtin/*.cue")
	if err != nil {
		return nil, err
	}
	all := make([]*definitions.Definition, len(names))
	for i, name := range names {
		source, err := builtinFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		definition, err := definitions.ParseCUE(name, source)
		if err != nil {
			return nil, err
		}
		all[i] = definition.In(oam.SystemNamespace)
	}
	return all, nil
}
