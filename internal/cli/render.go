package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preflight"
	"github.com/lateen-dev/lateen/internal/preview"
	"github.com/lateen-dev/lateen/internal/problem"
)

// renderGCPercent trades memory for time. CUE makes much garbage, and collecting it at Go's
// default rate takes a third of a large render.
const renderGCPercent = 400

func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(renderGCPercent)
	}
}

func newRender(s streams) *cobra.Command {
	var input fileFlags
	var output outputFlag
	var namespace string
	cmd := &cobra.Command{
		Use:     "render -f APP [-d DIR]",
		Short:   "Check Applications and print the objects that they render",
		Example: "  lateen render -f examples/shop.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			collectLessOften()
			documents, err := input.read(cmd, args, s.in)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(documents, isApplication) {
				return input.holdNo("Application")
			}
			objects, err := check(cmd.Context(), s, deploy.Batches(documents, namespace))
			if err != nil {
				return err
			}
			return printDocuments(&output, s.out, objects)
		},
	}
	input.add(cmd)
	output.add(cmd)
	cmd.Flags().StringVarP(&namespace, "namespace", "n", metav1.NamespaceDefault, "namespace of what names none")
	return cmd
}

func isApplication(document manifest.Document) bool {
	_, ok := document.Object.(*v1beta1.Application)
	return ok
}

// check makes the controller's checks on every Application and WorkflowRun, with what its batch
// and the earlier ones supply, and returns the objects that the Applications render.
func check(ctx context.Context, s streams, batches []deploy.Batch) (rendered []*unstructured.Unstructured, err error) {
	previewer, err := preview.New()
	if err != nil {
		return nil, err
	}
	documents := manifest.Set{}
	for _, batch := range batches {
		documents.Add(batch.Support...)
		if err := previewer.Add(manifest.Objects(batch.Support)...); err != nil {
			return nil, err
		}
		reviews, _ := mapConcurrently(batch.Owners, func(owner manifest.Document) (*preflight.Review, error) {
			return previewer.Review(ctx, owner.Object), nil
		})
		var refusals []error
		for i, review := range reviews {
			refusals = append(refusals, s.tell(documents, batch.Owners[i], review.Problems))
			rendered = append(rendered, review.Objects()...)
		}
		if err := errors.Join(refusals...); err != nil {
			return nil, err
		}
	}
	return rendered, nil
}

// tell warns of the problems that the controller lets pass, and returns those that it refuses.
func (s streams) tell(documents manifest.Set, owner manifest.Document, problems problem.List) error {
	var refusals []error
	for _, found := range problems {
		if position := documents.Locate(owner, found.Place); found.Severity == problem.Refusal {
			refusals = append(refusals, fmt.Errorf("%s: %w", position, found))
		} else {
			s.warn("%s: %v", position, found)
		}
	}
	return errors.Join(refusals...)
}
