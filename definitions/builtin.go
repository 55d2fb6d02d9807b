package definitions

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

//go:embed builtin/*/*.cue
var builtinFiles embed.FS

// Builtin returns the built-in components, traits and policies, as they are installed: in the
// system namespace, and each with the shared parts that it uses written out.
func Builtin() ([]*Definition, error) { return LoadAll(BuiltinDeferred()) }

// BuiltinDeferred is [Builtin] for a caller that needs only some of them.
func BuiltinDeferred() []Deferred {
	read := func(name string) ([]byte, error) {
		var text bytes.Buffer
		err := expand(&text, name, "")
		return text.Bytes(), err
	}
	return slices.Concat(
		Defer(builtinFiles, "builtin/components", v1beta1.ComponentType, read),
		Defer(builtinFiles, "builtin/traits", v1beta1.TraitType, read),
		Defer(builtinFiles, "builtin/policies", v1beta1.PolicyType, read),
	)
}

// expand writes a built-in file, with each line `@include(x)` replaced by builtin/parts/x.cue.
func expand(out *bytes.Buffer, name, indent string) error {
	text, err := builtinFiles.ReadFile(name)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(text)) {
		code := strings.TrimLeft(line, "\t")
		if part, ok := strings.CutPrefix(code, "@include("); ok {
			partName := "builtin/parts/" + strings.TrimSuffix(part, ")\n") + ".cue"
			if err := expand(out, partName, indent+line[:len(line)-len(code)]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			continue
		}
		if line != "\n" {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return nil
}
