package definitions

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"cuelang.org/go/cue/cuecontext"

	"github.com/lateen-dev/lateen/api/oam"
)

//go:embed builtin/*/*.cue
var builtinFiles embed.FS

// Builtin returns the built-in components, traits and policies, as they are installed: in the
// system namespace, and each with the shared parts that it uses written out.
func Builtin() ([]*Definition, error) {
	ctx := cuecontext.New()
	var defs []*Definition
	for _, folder := range []string{"components", "traits", "policies"} {
		names, err := fs.Glob(builtinFiles, "builtin/"+folder+"/*.cue")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			var text strings.Builder
			if err := expand(&text, name, ""); err != nil {
				return nil, err
			}
			def, err := parseCUE(ctx, name, []byte(text.String()))
			if err != nil {
				return nil, err
			}
			def.Namespace = oam.SystemNamespace
			def.Object.SetNamespace(oam.SystemNamespace)
			def.origin = origin{} // Its lines are those of the installed form.
			defs = append(defs, def)
		}
	}
	return defs, nil
}

// expand writes a built-in file, with each line `@include(x)` replaced by builtin/parts/x.cue.
func expand(out *strings.Builder, name, indent string) error {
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
