package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/diff"
	"github.com/lateen-dev/lateen/internal/manifest"
)

type diffCommand struct {
	clusterFlags
	input fileFlags
}

func newDiff(s streams) *cobra.Command {
	c := &diffCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "diff -f FILE [-d DIR]",
		Short: "Show what `up` would create, change, recreate and delete",
		Long: `Compare the files, and the objects that their Applications render, with the cluster. Nothing is changed.
The exit code is 0 if there is no difference, 1 if there is, and 2 if that cannot be told or the change would be refused.`,
		Example: "  lateen diff -f examples/shop.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			differs, err := c.run(cmd, args)
			switch {
			case err != nil:
				return diffError{err}
			case differs:
				return errSaid
			default:
				return nil
			}
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return diffError{usageError(cmd, err)} })
	c.add(cmd)
	c.input.add(cmd)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) (differs bool, err error) {
	collectLessOften()
	documents, err := c.input.read(cmd, args, c.in)
	if err != nil {
		return false, err
	}
	connected, err := c.connect()
	if err != nil {
		return false, err
	}
	if err := c.checkNamespaces(documents); err != nil {
		return false, err
	}
	outcomes, err := c.compare(cmd.Context(), connected, deploy.Last(deploy.Batches(documents, connected.namespace)))
	if err != nil {
		return false, err
	}
	changes, err := diff.Present(outcomes)
	if err != nil {
		return false, err
	}
	return c.print(changes)
}

func (c *diffCommand) compare(ctx context.Context, cluster *cluster, batch deploy.Batch) (outcomes []apply.Outcome, err error) {
	results, err := diff.Compare(ctx, cluster, cluster.config, batch)
	documents, errs := manifest.Set{}, []error{err}
	documents.Add(batch.Support...)
	for _, result := range results {
		outcomes, errs = append(outcomes, result.Outcomes...), append(errs, c.tell(documents, result.Document, result.Problems))
	}
	return outcomes, errors.Join(errs...)
}

func (c *diffCommand) print(changes []diff.Change) (differs bool, err error) {
	counts := map[apply.Action]int{}
	var refusals []error
	for _, change := range changes {
		counts[change.Action]++
		if change.Action == apply.Refuse {
			refusals = append(refusals, fmt.Errorf("%s: %s", change.Ref, change.Why))
			continue
		}
		c.out.Line(display.Bold, "%s", strings.TrimSuffix(fmt.Sprintf("%s %s: %s", change.Action, change.Ref, change.Why), ": "))
		name := path.Join(change.Ref.Kind.Kind, change.Ref.Namespace, change.Ref.Name)
		for line := range strings.Lines(udiff.Unified("live/"+name, "merged/"+name, change.Before, change.After)) {
			c.out.DiffLine("", line)
		}
		differs = differs || change.Action != apply.Keep
	}
	if differs {
		c.err.Printf("%d to create, %d to change, %d to recreate, %d to delete.\n", counts[apply.Create], counts[apply.Change], counts[apply.Recreate], counts[apply.Delete])
	}
	return differs, errors.Join(refusals...)
}
