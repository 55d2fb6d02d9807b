package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/diagram"
	"github.com/lateen-dev/lateen/internal/manifest"
	"github.com/lateen-dev/lateen/internal/preview"
)

func newGraph(s streams) *cobra.Command {
	var input fileFlags
	format := choice{value: "mermaid"}
	cmd := &cobra.Command{
		Use:   "graph -f FILE",
		Short: "Draw the workflows of Applications and WorkflowRuns",
		Long: `Draw the workflows in the files as Mermaid or as Graphviz's DOT. An arrow leads to each step
from those that it waits for, and names the outputs that it takes from them. No definition is needed.`,
		Example: "  lateen graph -f examples/shop.yaml\n  lateen graph -f examples/shop.yaml -o dot | dot -Tsvg >shop.svg",
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := input.read(cmd, args, s.in)
			if err != nil {
				return err
			}
			workflows, err := outlines(cmd.Context(), s, deploy.Batches(documents, metav1.NamespaceDefault))
			switch {
			case err != nil:
				return err
			case len(workflows) == 0:
				return input.holdNo("Application, WorkflowRun or Workflow")
			case format.value == "dot":
				s.out.Printf("%s", diagram.DOT(workflows))
			default:
				s.out.Printf("%s", diagram.Mermaid(workflows))
			}
			return nil
		},
	}
	input.add(cmd)
	format.add(cmd, "output", "o", "language of the diagram", "mermaid", "dot")
	return cmd
}

// outlines returns the workflow of each Application and WorkflowRun or, if there is none, each Workflow.
func outlines(ctx context.Context, s streams, batches []deploy.Batch) (workflows []diagram.Workflow, err error) {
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
		drawn := batch.Owners
		if !hasOwners(batches[0]) {
			drawn = batch.Support
		}
		for _, document := range drawn {
			if workflow, problems := previewer.Steps(ctx, document.Object); workflow != nil {
				err = errors.Join(err, s.tell(documents, document, problems))
				workflows = append(workflows, diagram.Workflow{Title: document.Content.GetKind() + " " + document.Object.GetName(), Steps: workflow.Outline()})
			}
		}
	}
	return workflows, err
}
