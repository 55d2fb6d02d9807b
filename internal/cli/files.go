package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
)

// fileFlags name a command's input.
type fileFlags struct {
	files, definitions []string
}

func (f *fileFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.files, "file", "f", nil, "YAML or JSON file, a folder of them, or - for standard input; may be repeated")
	cmd.Flags().StringArrayVarP(&f.definitions, "definitions", "d", nil, "folder or file of definitions, in CUE or YAML; may be repeated")
	utilruntime.Must(cmd.MarkFlagFilename("file", "yaml", "yml", "json", "cue"))
}

// take adds a command's arguments to the files of -f.
func (f *fileFlags) take(cmd *cobra.Command, args []string) error {
	if f.files = append(f.files, args...); len(f.files) == 0 {
		return usageError(cmd, errors.New("name at least one file"))
	}
	return nil
}

func (f *fileFlags) paths() []string { return slices.Concat(f.definitions, f.files) }

// read returns the definitions, the files of -f and those of args, in that order.
func (f *fileFlags) read(cmd *cobra.Command, args []string, stdin io.Reader) ([]manifest.Document, error) {
	if err := f.take(cmd, args); err != nil {
		return nil, err
	}
	documents, err := manifest.Read(f.paths(), stdin)
	if err == nil && len(documents) == 0 {
		err = f.holdNo("objects")
	}
	return documents, err
}

func (f *fileFlags) holdNo(what string) error {
	return fmt.Errorf("%s: found no %s", strings.Join(f.files, ", "), what)
}

func hasOwners(batch deploy.Batch) bool { return len(batch.Owners) > 0 }
