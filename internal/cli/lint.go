package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/lint"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

type lintCommand struct {
	streams
	input     fileFlags
	output    outputFlag
	namespace string
	offline   bool
}

func newLint(s streams) *cobra.Command {
	c := &lintCommand{streams: s}
	cmd := &cobra.Command{
		Use:   "lint -f FILE [-d DIR]",
		Short: "Find every problem in Applications, WorkflowRuns and definitions",
		Long: `Check definitions, properties, expressions and the step graph, and then have a throw-away
sandbox's API server judge the rendered objects. Your cluster is not used.
Each problem is printed as file:line:column. The exit code is 1 if any is an error.`,
		Example: "  lateen lint -f examples/shop.yaml\n  lateen lint apps -d definitions --offline",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.input.take(cmd, args); err != nil {
				return err
			}
			return c.run(cmd.Context())
		},
	}
	c.input.add(cmd)
	c.output.add(cmd)
	cmd.Flags().StringVarP(&c.namespace, "namespace", "n", metav1.NamespaceDefault, "namespace of what names none")
	cmd.Flags().BoolVar(&c.offline, "offline", false, "skip the API server")
	return cmd
}

func (c *lintCommand) run(ctx context.Context) error {
	collectLessOften()
	documents, faults := manifest.ReadAll(c.input.paths(), c.in)
	if len(documents)+len(faults) == 0 {
		return c.input.holdNo("objects")
	}
	result, err := lint.Check(ctx, documents, faults, c.namespace)
	if err != nil {
		return err
	}
	if !c.offline && len(documents) > 0 {
		err = dryRun(ctx, result)
	}
	// What was found is worth printing even if the dry run broke off.
	return cmp.Or(err, c.print(result.Findings(), len(documents)))
}

func dryRun(ctx context.Context, result *lint.Result) error {
	ctrllog.SetLogger(logr.Discard())
	ctx, cancel := interruptible(ctx, 0)
	defer cancel(nil)
	box, err := sandbox.Start(ctx, sandbox.Options{})
	if err != nil {
		return causeOr(ctx, err)
	}
	return errors.Join(causeOr(ctx, result.DryRun(ctx, box.Config())), box.Stop())
}

// finding is a [lint.Finding] as -o prints it.
type finding struct {
	File    string     `json:"file"`
	Line    int        `json:"line"`
	Column  int        `json:"column"`
	Level   lint.Level `json:"level"`
	Message string     `json:"message"`
}

func (c *lintCommand) print(findings []lint.Finding, documents int) error {
	tones := map[lint.Level]display.Tone{lint.Error: display.Bad, lint.Warning: display.Alert, lint.Unchecked: display.Faint}
	counts, data := map[lint.Level]int{}, []finding{}
	for _, f := range findings {
		counts[f.Level]++
		if data = append(data, finding{f.File, max(f.Line, 1), max(f.Column, 1), f.Level, f.Message}); !c.output.isSet() {
			c.out.Line(tones[f.Level], "%s", strings.ReplaceAll(f.String(), "\n", " "))
		}
	}
	if c.output.isSet() {
		if err := printData(&c.output, c.out, data); err != nil {
			return err
		}
	}
	c.err.Printf("%s: %s, %s, %d unchecked.\n",
		counted(documents, "document"), counted(counts[lint.Error], "error"), counted(counts[lint.Warning], "warning"), counts[lint.Unchecked])
	if counts[lint.Error] > 0 {
		return errSaid
	}
	return nil
}
