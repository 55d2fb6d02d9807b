package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
)

// messageWidth keeps a long message from burying a list; `status` has all of it.
const messageWidth = 100

type lsCommand struct {
	clusterFlags
	output        outputFlag
	allNamespaces bool
}

func newLs(s streams) *cobra.Command {
	c := &lsCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:     "ls",
		Aliases: []string{"list"},
		Short:   "List Applications and WorkflowRuns",
		Args:    expect(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addForOwner(cmd)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	c.output.add(cmd)
	cmd.Flags().BoolVarP(&c.allNamespaces, "all-namespaces", "A", false, "list every namespace")
	return cmd
}

func (c *lsCommand) run(ctx context.Context) error {
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	namespace, firstColumn := cluster.namespace, 1
	if c.allNamespaces {
		namespace, firstColumn = "", 0
	}
	owners, err := cluster.owners(ctx, namespace, c.kind.value)
	switch {
	case err != nil:
		return err
	case c.output.isSet():
		return c.output.printObjects(c.out, cluster, false, owners...)
	case len(owners) == 0:
		c.err.Printf("Nothing found in %s.\n", cmp.Or(namespace, "any namespace"))
		return nil
	}
	rows := []display.Row{display.Cells(display.Faint, "NAMESPACE", "NAME", "KIND", "PHASE", "HEALTHY", "AGE", "MESSAGE")[firstColumn:]}
	for _, owner := range owners {
		rows = append(rows, ownerRow(owner)[firstColumn:])
	}
	c.out.Table(rows)
	return nil
}

func ownerRow(owner client.Object) display.Row {
	summary, healthy := deploy.SummaryOf(owner), "-"
	if _, isApp := owner.(*v1beta1.Application); isApp {
		healthy = fmt.Sprintf("%d/%d", summary.Healthy, summary.Components)
	}
	return display.Row{
		{Text: owner.GetNamespace()},
		{Text: owner.GetName()},
		{Text: summary.Kind},
		{Text: summary.Phase, Tone: toneOf(summary.State)},
		{Text: healthy},
		{Text: age(owner)},
		{Text: display.Shorten(summary.Message, messageWidth)},
	}
}

func age(object client.Object) string {
	return duration.HumanDuration(time.Since(object.GetCreationTimestamp().Time))
}
