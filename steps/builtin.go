package steps

import (
	"bytes"
	"embed"

	"github.com/lateen-dev/lateen/api/v1beta1"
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
func Builtin() ([]*definitions.Definition, error) { return definitions.LoadAll(BuiltinDeferred()) }

// BuiltinDeferred is [Builtin] for a caller that needs only some of them.
func BuiltinDeferred() []definitions.Deferred {
	return definitions.Defer(builtinFiles, "builtin", v1beta1.WorkflowStepType, func(name string) ([]byte, error) {
		source, err := builtinFiles.ReadFile(name)
		return bytes.Replace(source, []byte("@include(text)\n"), textPart, 1), err
	})
}
