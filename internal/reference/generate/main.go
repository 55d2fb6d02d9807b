// Command generate writes the reference pages into the folder that it is given.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lateen-dev/lateen/internal/bench"
	"github.com/lateen-dev/lateen/internal/cli"
	"github.com/lateen-dev/lateen/internal/reference"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder to write to")
	}
	shelf, err := bench.NewShelf(nil)
	if err != nil {
		return err
	}
	builtin, err := shelf.All()
	if err != nil {
		return err
	}
	pages, err := reference.Pages(shelf.Tools.Compiler, builtin, cli.Commands())
	for name, text := range pages {
		err = errors.Join(err, os.WriteFile(filepath.Join(args[0], name), []byte(text), 0o644))
	}
	return err
}
