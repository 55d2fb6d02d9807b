package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/internal/bench"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/manifest"
)

const watchPeriod = 200 * time.Millisecond

type defTestCommand struct {
	streams
	options        bench.Options
	paths, given   []string
	pattern, junit string
	verbose, watch bool
}

func newDefTest(s streams) *cobra.Command {
	c := &defTestCommand{streams: s}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the test cases of definitions",
		Long: `Run the cases in each NAME_test.yaml against the definition in NAME.cue or NAME.yaml beside it.
The clock is virtual and the network is scripted, so no case waits or sends anything.`,
		Example: "  lateen def test defs\n  lateen def test defs --run 'ticket/rejected' -v --watch",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if c.options.Run, err = regexp.Compile(c.pattern); err != nil {
				return fmt.Errorf("--run: %w", err)
			}
			c.paths = orHere(args)
			ctx, cancel := interruptible(cmd.Context(), 0)
			defer cancel(nil)
			if c.watch {
				return c.repeat(ctx)
			}
			return c.run(ctx)
		},
	}
	addGivenFlag(cmd, &c.given)
	cmd.Flags().StringVar(&c.pattern, "run", "", "run only the cases whose DEFINITION/CASE matches this regular expression")
	cmd.Flags().BoolVarP(&c.verbose, "verbose", "v", false, "print every case, with its attempts and calls")
	cmd.Flags().BoolVar(&c.watch, "watch", false, "run again whenever a file changes")
	cmd.Flags().BoolVar(&c.options.Update, "update", false, "rewrite each want that is empty or not met to what came out")
	cmd.Flags().StringVar(&c.junit, "junit", "", "write a JUnit report to this file")
	cmd.Flags().BoolVar(&c.options.Builtin, "builtin", false, "test the built-in definitions that the case files are named after")
	// Each save of a half-written definition would overwrite what its cases want.
	cmd.MarkFlagsMutuallyExclusive("watch", "update")
	return cmd
}

// withGoFlags lets `def test` take -run as `go test` does, which pflag would read as three flags.
func withGoFlags(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); name == "-run" && args[0] == "def" {
			args[i] = "-" + arg
		}
	}
	return args
}

func (c *defTestCommand) run(ctx context.Context) (err error) {
	files, err := bench.Find(c.paths)
	if err != nil {
		return err
	}
	if c.options.Given, err = manifest.Read(c.given, c.in); err != nil {
		return err
	}
	b, err := bench.New(ctx, c.options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()
	suites, ran, failed := make([]bench.Suite, len(files)), 0, 0
	for i, file := range files {
		if suites[i] = b.RunFile(ctx, file); ctx.Err() != nil {
			return context.Cause(ctx)
		}
		c.print(suites[i])
		if ran += len(suites[i].Results); suites[i].Failed() {
			failed++
		}
	}
	switch err := c.writeJUnit(suites); {
	case err != nil:
		return fmt.Errorf("--junit: %w", err)
	case failed > 0:
		return fmt.Errorf("%d of %s failed", failed, counted(len(files), "file"))
	case ran == 0:
		return fmt.Errorf("no case matches --run %s", c.pattern)
	default:
		return nil
	}
}

func (c *defTestCommand) writeJUnit(suites []bench.Suite) error {
	if c.junit == "" {
		return nil
	}
	report, err := bench.JUnit(suites)
	if err != nil {
		return err
	}
	return os.WriteFile(c.junit, report, 0o644)
}

func (c *defTestCommand) print(suite bench.Suite) {
	for _, result := range suite.Results {
		switch {
		case len(result.Failures) > 0:
			c.out.Line(display.Bad, "--- FAIL: %s", result.Name)
		case result.Updated && suite.Err == nil:
			c.out.Line(display.Alert, "--- UPDATED: %s", result.Name)
		case c.verbose:
			c.out.Line(display.Good, "--- PASS: %s", result.Name)
		}
		for i := 0; c.verbose && i < len(result.Log); i++ {
			c.out.Line(display.Faint, "    %s", display.Shorten(result.Log[i], maxTraceLine))
		}
		for line := range strings.Lines(strings.Join(result.Failures, "\n")) {
			c.out.DiffLine("    ", line)
		}
	}
	summary := fmt.Sprintf("%s  %s  %s", suite.File, counted(len(suite.Results), "case"), suite.Took.Round(time.Millisecond))
	switch {
	case suite.Err != nil:
		c.out.Printf("%v\n", suite.Err)
		c.out.Line(display.Bad, "FAIL  %s", suite.File)
	case suite.Failed():
		c.out.Line(display.Bad, "FAIL  %s", summary)
	case len(suite.Results) > 0:
		c.out.Line(display.Good, "ok    %s", summary)
	}
}

// repeat runs the tests after each change until it is interrupted. It polls, which also sees a
// file that an editor replaces, and works on any file system.
func (c *defTestCommand) repeat(ctx context.Context) error {
	for tested, first := "", true; ; first = false {
		if state := c.stateOfFiles(); first || state != tested {
			tested = state
			if err := c.run(ctx); err != nil && ctx.Err() == nil {
				c.out.Line(display.Bad, "%v", err)
			}
			c.out.Line(display.Faint, "Watching for changes. Ctrl-C stops.\n")
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(watchPeriod):
		}
	}
}

// stateOfFiles changes whenever a definition or a case does.
func (c *defTestCommand) stateOfFiles() string {
	var state strings.Builder
	for _, root := range slices.Concat(c.paths, c.given) {
		info, err := os.Stat(root)
		isFile := err != nil || !info.IsDir()
		if isFile {
			root = filepath.Dir(root)
		}
		// What cannot be read is left out; the run reports it.
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && path != "." && (isFile || strings.HasPrefix(entry.Name(), ".")) {
				return fs.SkipDir
			}
			if manifest.IsInput(path) {
				if info, err := os.Stat(filepath.Join(root, path)); err == nil {
					fmt.Fprintln(&state, root, path, info.Size(), info.ModTime())
				}
			}
			return nil
		})
	}
	return state.String()
}
