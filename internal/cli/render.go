package cli

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preview"
)

// renderGCPercent trades memory for time. CUE makes much garbage, and collecting it at Go's
// default rate takes a third of a large render.
const renderGCPercent = 400

func newRender(s streams) *cobra.Command {
	var input fileFlags
	var output outputFlag
	var namespace string
	cmd := &cobra.Command{
		Use:     "render -f APP [-d DIR]",
		Short:   "Check Applications and print the objects that they render",
		Example: "  lateen render -f examples/shop.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(renderGCPercent)
			}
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
func check(ctx context.Context, s streams, batches []deploy.Batch) ([]*unstructured.Unstructured, error) {
	var given []runtime.Object
	var rendered []*unstructured.Unstructured
	for _, batch := range batches {
		for _, document := range batch.Support {
			given = append(given, document.Object)
		}
		renderer, err := preview.New(given)
		if err != nil {
			return nil, err
		}
		results, err := mapConcurrently(batch.Owners, func(document manifest.Document) (checked, error) {
			return checkOwner(ctx, renderer, document)
		})
		if err != nil {
			return nil, err
		}
		for _, result := range results {
			for _, warning := range result.warnings {
				s.warn("%s: %s", result.place, warning)
			}
			rendered = append(rendered, result.objects...)
		}
	}
	return rendered, nil
}

// checked is what came of checking an Application or WorkflowRun.
type checked struct {
	place    string
	objects  []*unstructured.Unstructured
	warnings []string
}

func checkOwner(ctx context.Context, renderer *preview.Preview, document manifest.Document) (result checked, err error) {
	result.place = document.Origin.File + ": " + deploy.Title(document.Object)
	if app, ok := document.Object.(*v1beta1.Application); ok {
		result.objects, result.warnings, err = renderer.Application(ctx, app)
	} else {
		err = renderer.Check(ctx, document.Object)
	}
	if err != nil {
		return checked{}, fmt.Errorf("%s: %w", result.place, err)
	}
	return result, nil
}
