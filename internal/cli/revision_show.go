package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/revisiondiff"
)

func newRevisionShow(s streams) *cobra.Command {
	c := newRevisionCommand(s)
	var output outputFlag
	var objects bool
	cmd := &cobra.Command{
		Use:   "show APP [REVISION]",
		Short: "Print a revision, by default the current one",
		Long: `Print the Application of a revision, with the Workflow and Policies that it refers to.
With -o, print the whole ApplicationRevision, definitions included.`,
		Args:              expect(cobra.RangeArgs(1, 2)),
		ValidArgsFunction: c.completeRevisions,
		RunE: func(cmd *cobra.Command, args []string) error {
			cluster, h, err := c.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			i, err := h.find(argument(args, 1))
			if err != nil {
				return err
			}
			switch revision := &h.revisions[i]; {
			case objects:
				rendered, err := c.render(cmd.Context(), cluster, revision)
				if err != nil {
					return err
				}
				return printDocuments(&output, s.out, rendered)
			case output.isSet():
				revision.Spec.Compression = v1beta1.Compression{}
				return output.printObjects(s.out, cluster, true, revision)
			default:
				return printDocuments(&output, s.out, revisiondiff.Sources(revision))
			}
		},
	}
	c.add(cmd)
	output.add(cmd)
	cmd.Flags().BoolVar(&objects, "objects", false, "print the objects that the revision renders")
	return cmd
}

// render renders a revision with the definitions that are frozen in it.
func (c *revisionCommand) render(ctx context.Context, cluster *cluster, revision *v1beta1.ApplicationRevision) ([]*unstructured.Unstructured, error) {
	// Packages are not frozen. If they cannot be read, only a template that imports one fails, and says so.
	var packages cuev1alpha1.PackageList
	_ = cluster.List(ctx, &packages)
	given := make([]runtime.Object, len(packages.Items))
	for i := range packages.Items {
		given[i] = &packages.Items[i]
	}
	renderer, err := preview.New(given...)
	if err != nil {
		return nil, err
	}
	objects, warnings, err := renderer.Revision(ctx, revision)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", revision.Name, err)
	}
	for _, warning := range warnings {
		c.warn("%s: %s", revision.Name, warning)
	}
	return objects, nil
}
