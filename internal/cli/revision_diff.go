package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/revisiondiff"
)

type revisionDiffCommand struct {
	*revisionCommand
	objects bool
}

func newRevisionDiff(s streams) *cobra.Command {
	c := &revisionDiffCommand{revisionCommand: newRevisionCommand(s)}
	cmd := &cobra.Command{
		Use:   "diff APP [FROM [TO]]",
		Short: "Compare two revisions",
		Long: `Compare two revisions: their Applications, and the Workflow, Policies and definitions
frozen in them. TO is the current revision by default, and FROM the one numbered before it.`,
		Args:              expect(cobra.RangeArgs(1, 3)),
		ValidArgsFunction: c.completeRevisions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.run(cmd.Context(), args[0], argument(args, 1), argument(args, 2))
		},
	}
	c.add(cmd)
	cmd.Flags().BoolVar(&c.objects, "objects", false, "compare the objects that they render")
	return cmd
}

func (c *revisionDiffCommand) run(ctx context.Context, app, fromName, toName string) error {
	cluster, h, err := c.load(ctx, app)
	if err != nil {
		return err
	}
	to, err := h.find(toName)
	if err != nil {
		return err
	}
	from := to - 1
	if fromName != "" {
		if from, err = h.find(fromName); err != nil {
			return err
		}
	} else if from < 0 {
		return fmt.Errorf("no revision comes before %s: name the one to compare it with", h.revisions[to].Name)
	}
	return c.compare(ctx, cluster, &h.revisions[from], &h.revisions[to])
}

func (c *revisionDiffCommand) compare(ctx context.Context, cluster *cluster, from, to *v1beta1.ApplicationRevision) error {
	selection := revisiondiff.Frozen
	if c.objects {
		selection = func(revision, _ *v1beta1.ApplicationRevision) ([]client.Object, error) {
			return c.comparableObjects(ctx, cluster, revision)
		}
	}
	patches, err := revisiondiff.Compare(from, to, selection)
	if err != nil {
		return err
	}
	if len(patches) == 0 {
		c.err.Printf("%s and %s do not differ.\n", from.Name, to.Name)
	}
	for _, patch := range patches {
		for _, line := range patch.Lines {
			c.out.DiffLine("", line)
		}
	}
	return nil
}

// comparableObjects renders a revision, less the labels that differ between any two.
func (c *revisionDiffCommand) comparableObjects(ctx context.Context, cluster *cluster, revision *v1beta1.ApplicationRevision) ([]client.Object, error) {
	rendered, err := c.render(ctx, cluster, revision)
	var objects []client.Object
	for _, object := range rendered {
		for _, label := range []string{oam.LabelAppRevision, oam.LabelAppRevisionHash, oam.LabelRenderHash} {
			unstructured.RemoveNestedField(object.Object, "metadata", "labels", label)
		}
		objects = append(objects, object)
	}
	return objects, err
}
