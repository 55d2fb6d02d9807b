package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/cuev1alpha1"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/preview"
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
				return printDocuments(&output, s.out, sourcesOf(revision))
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
	renderer, err := preview.New(given)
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

// sourcesOf returns what a user wrote for a revision, in a form that can be applied again.
func sourcesOf(revision *v1beta1.ApplicationRevision) []client.Object {
	snapshot := revision.Spec.Snapshot
	identity := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: name, Namespace: revision.Namespace}
	}
	app := &v1beta1.Application{ObjectMeta: identity(snapshot.Application.Name), Spec: snapshot.Application.Spec}
	app.SetGroupVersionKind(v1beta1.GroupVersion.WithKind("Application"))
	app.Labels, app.Annotations = snapshot.Application.Labels, maps.Clone(snapshot.Application.Annotations)
	// These repeat the whole spec.
	delete(app.Annotations, corev1.LastAppliedConfigAnnotation)
	delete(app.Annotations, oam.AnnotationLastApplied)

	sources := []client.Object{app}
	if workflow := snapshot.Workflow.DeepCopy(); workflow != nil {
		workflow.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Workflow"))
		workflow.ObjectMeta = identity(workflow.Name)
		sources = append(sources, workflow)
	}
	for _, key := range slices.Sorted(maps.Keys(snapshot.Policies)) {
		policy := snapshot.Policies[key]
		policy.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Policy"))
		policy.ObjectMeta = identity(policy.Name)
		sources = append(sources, &policy)
	}
	return sources
}
