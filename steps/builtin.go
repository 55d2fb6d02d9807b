package steps

import (
	"bytes"
	"embed"
	"io/fs"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/definitions"
)

//go:embed builtin/*.cue
var builtinFiles embed.FS

// textPart reads a text from a parameter or a Secret. An installed definition must stand alone,
// so it is written out in each one that has the line `@include(text)`.
//
//go:embed builtin/parts/text.cue
var textPart []byte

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
		definition, err := definitions.ParseCUE(name, bytes.Replace(source, []byte("@include(text)\n"), textPart, 1))
		if err != nil {
			return nil, err
		}
		all[i] = definition.In(oam.SystemNamespace)
	}
	return all, nil
}
