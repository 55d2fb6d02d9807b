// Package scaffold writes a new definition, and cases that it passes.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/internal/manifest"
)

//go:embed templates
var templates embed.FS

// Write creates the two files in dir, and returns their paths. typ is the `type` of a definition's
// header. It overwrites nothing.
func Write(dir, name, typ string) (paths []string, err error) {
	if len(validation.IsDNS1123Label(name)) > 0 || name == "template" {
		return nil, fmt.Errorf(`%q cannot name a definition: use up to 63 lower-case letters, digits and '-', and not "template"`, name)
	}
	paths = []string{filepath.Join(dir, name+".cue"), filepath.Join(dir, name+manifest.CaseSuffix)}
	for _, path := range paths {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, cmp.Or(err, fmt.Errorf("%s already exists", path))
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	for i, template := range []string{typ + ".cue", typ + ".yaml"} {
		text, err := templates.ReadFile("templates/" + template)
		if err == nil {
			err = os.WriteFile(paths[i], bytes.ReplaceAll(text, []byte("NAME"), []byte(name)), 0o644)
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}
