package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/diff"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/preview"
)

// The exit codes of kubectl diff.
const (
	exitDiffers    = 1
	exitDiffFailed = 2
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
				return exitError{exitDiffFailed, err}
			case differs:
				return exitError{code: exitDiffers}
			default:
				return nil
			}
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return exitError{exitDiffFailed, usageError(cmd, err)} })
	c.add(cmd)
	c.input.add(cmd)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) (differs bool, err error) {
	documents, err := c.input.read(cmd, args, c.in)
	if err != nil {
		return false, err
	}
	connected, err := c.connect()
	if err != nil {
		return false, err
	}
	outcomes, err := c.compare(cmd.Context(), diff.Cluster{Client: connected, Config: connected.config}, deploy.Last(deploy.Batches(documents, connected.namespace)))
	if err != nil {
		return false, err
	}
	changes, err := diff.Present(outcomes)
	if err != nil {
		return false, err
	}
	return c.print(changes)
}

func (c *diffCommand) compare(ctx context.Context, cluster diff.Cluster, batch deploy.Batch) (outcomes []apply.Outcome, err error) {
	set := manifest.Set{}
	set.Add(batch.Support...)
	var namespaces []string
	for _, owner := range batch.Owners {
		if own := owner.Object.GetNamespace(); c.namespace != "" && own != c.namespace {
			return nil, fmt.Errorf("%s: metadata.namespace is %s, but --namespace is %s", owner.Origin, own, c.namespace)
		}
		namespaces = append(namespaces, owner.Object.GetNamespace())
	}
	reviewer, err := cluster.Reviewer(ctx, namespaces, manifest.Objects(batch.Support))
	if err != nil {
		return nil, err
	}
	each, err := mapConcurrently(slices.Concat(batch.Support, batch.Owners), func(document manifest.Document) ([]apply.Outcome, error) {
		return c.compareOne(ctx, cluster, reviewer, set, document)
	})
	return slices.Concat(each...), err
}

func (c *diffCommand) compareOne(ctx context.Context, cluster diff.Cluster, reviewer preflight.Reviewer, set manifest.Set, document manifest.Document) ([]apply.Outcome, error) {
	own, err := cluster.Document(ctx, document)
	if err != nil {
		return nil, err
	}
	app, isApplication := document.Object.(*v1beta1.Application)
	if !isApplication {
		if deploy.IsOwner(document.Object) {
			err = c.tell(set, document, (&preview.Preview{Reviewer: reviewer}).Review(ctx, document.Object).Problems)
		}
		return []apply.Outcome{own}, err
	}
	outcomes, problems, err := cluster.Application(ctx, reviewer, app, own)
	return append([]apply.Outcome{own}, outcomes...), errors.Join(c.tell(set, document, problems), err)
}

func (c *diffCommand) print(changes []diff.Change) (differs bool, err error) {
	counts := map[apply.Action]int{}
	for _, change := range changes {
		counts[change.Action]++
		if change.Action == apply.Refuse {
			err = errors.Join(err, fmt.Errorf("%s: %s", change.Ref, change.Why))
			continue
		}
		c.out.Line(display.Bold, "%s", strings.TrimSuffix(fmt.Sprintf("%s %s: %s", change.Action, change.Ref, change.Why), ": "))
		name := strings.Join(slices.DeleteFunc([]string{change.Ref.Kind.Kind, change.Ref.Namespace, change.Ref.Name}, func(s string) bool { return s == "" }), "/")
		printPatch(c.out, "live/"+name, change.Before, "merged/"+name, change.After)
		differs = differs || change.Action != apply.Keep
	}
	if differs {
		c.err.Printf("%d to create, %d to change, %d to recreate, %d to delete.\n", counts[apply.Create], counts[apply.Change], counts[apply.Recreate], counts[apply.Delete])
	}
	return differs, err
}

// printPatch prints a unified diff, or nothing for equal texts.
func printPatch(p *display.Printer, oldName, before, newName, after string) {
	tones := map[byte]display.Tone{'-': display.Bad, '+': display.Good, '@': display.Busy}
	for line := range strings.Lines(udiff.Unified(oldName, newName, before, after)) {
		p.Line(tones[line[0]], "%s", strings.TrimSuffix(line, "\n"))
	}
}
