package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

func newRevision(s streams) *cobra.Command {
	return newParent("revision", "List, show and compare an Application's revisions", newRevisionList(s), newRevisionShow(s), newRevisionDiff(s))
}

// revisionCommand is what the revision commands share.
type revisionCommand struct{ clusterFlags }

func newRevisionCommand(s streams) *revisionCommand {
	return &revisionCommand{clusterFlags{streams: s, kind: choice{value: kindApplication}}}
}

func (c *revisionCommand) load(ctx context.Context, app string) (*cluster, history, error) {
	cluster, err := c.connect()
	if err != nil {
		return nil, history{}, err
	}
	h, err := cluster.history(ctx, app)
	return cluster, h, err
}

// history is an Application with its revisions, by number.
type history struct {
	app       *v1beta1.Application
	revisions []v1beta1.ApplicationRevision
}

func (c *cluster) history(ctx context.Context, name string) (history, error) {
	app, err := c.application(ctx, name)
	if err != nil {
		return history{}, err
	}
	revisions, err := operate.Revisions(ctx, c, app)
	return history{app, revisions}, err
}

func (h history) current() string {
	if h.app.Status.LatestRevision == nil {
		return ""
	}
	return h.app.Status.LatestRevision.Name
}

// find returns the index of the revision that "shop-v2", "v2" or "2" names; "" is the current one.
func (h history) find(name string) (int, error) {
	name = cmp.Or(name, h.current())
	var names []string
	for i, revision := range h.revisions {
		if revision.Name == name || revision.Name == h.app.Name+"-v"+strings.TrimPrefix(name, "v") {
			return i, nil
		}
		names = append(names, revision.Name)
	}
	if len(names) == 0 {
		return 0, fmt.Errorf("%s has no revision yet", h.app.Name)
	}
	return 0, fmt.Errorf("%s has no revision %q, only %s", h.app.Name, name, strings.Join(names, ", "))
}

// argument returns an optional argument.
func argument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func newRevisionList(s streams) *cobra.Command {
	c := newRevisionCommand(s)
	var output outputFlag
	cmd := &cobra.Command{
		Use:               "list APP",
		Aliases:           []string{"ls"},
		Short:             "List an Application's revisions",
		Args:              expect(cobra.ExactArgs(1)),
		ValidArgsFunction: firstArgument(c.completeOwners),
		RunE: func(cmd *cobra.Command, args []string) error {
			cluster, h, err := c.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			rows := []display.Row{display.Cells(display.Faint, "REVISION", "CURRENT", "PUBLISH-VERSION", "WORKFLOW", "AGE")}
			objects := make([]client.Object, len(h.revisions))
			for i := range h.revisions {
				objects[i] = &h.revisions[i]
				rows = append(rows, h.row(&h.revisions[i]))
			}
			if !output.isSet() {
				s.out.Table(rows)
			}
			return output.printObjects(s.out, cluster, false, objects...)
		},
	}
	c.add(cmd)
	output.add(cmd)
	return cmd
}

func (h history) row(revision *v1beta1.ApplicationRevision) display.Row {
	current, run, phase := "-", revision.Status.Workflow, "-"
	if revision.Name == h.current() { // a revision learns of its run only at the end
		current, run = "yes", h.app.Status.Workflow
	}
	if run != nil {
		phase = string(run.Phase)
	}
	return display.Cells(display.Plain, revision.Name, current, cmp.Or(revision.Annotations[oam.AnnotationPublishVersion], "-"), phase, age(revision))
}
