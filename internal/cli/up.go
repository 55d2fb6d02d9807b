package cli

import (
	"context"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
)

type upCommand struct {
	clusterFlags
	input          fileFlags
	output         outputFlag
	wait           waitFlags
	publishVersion string
}

func newUp(s streams) *cobra.Command {
	c := &upCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "up -f FILE [-d DIR]",
		Short: "Create or update Applications and WorkflowRuns",
		Long: `Apply the objects in the files: Applications and WorkflowRuns last.
A definition with no namespace goes into theirs.`,
		Example: "  lateen up -f examples/shop.yaml --wait",
		RunE: func(cmd *cobra.Command, args []string) error {
			documents, err := c.input.read(cmd, args, c.in)
			if err != nil {
				return err
			}
			return c.run(cmd.Context(), documents)
		},
	}
	c.add(cmd)
	c.input.add(cmd)
	c.output.add(cmd)
	c.wait.add(cmd, "follow the workflows until they end or wait for a resume")
	cmd.Flags().StringVar(&c.publishVersion, "publish-version", "", "name this version, and pin the Applications to it until the name changes")
	return cmd
}

func (c *upCommand) run(ctx context.Context, documents []manifest.Document) error {
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	if err := c.checkNamespaces(documents); err != nil {
		return err
	}
	c.pin(documents)
	var applied []client.Object
	for _, batch := range deploy.Batches(documents, cluster.namespace) {
		objects, err := c.deploy(ctx, cluster, batch)
		if err != nil {
			return err
		}
		applied = append(applied, objects...)
	}
	return c.output.printObjects(c.out, cluster, true, applied...)
}

func (c *upCommand) pin(documents []manifest.Document) {
	for _, document := range documents {
		if app, ok := document.Object.(*v1beta1.Application); ok && c.publishVersion != "" {
			metav1.SetMetaDataAnnotation(&app.ObjectMeta, oam.AnnotationPublishVersion, c.publishVersion)
			document.Content.SetAnnotations(app.Annotations)
		}
	}
}

func (c *upCommand) deploy(ctx context.Context, cluster *cluster, batch deploy.Batch) ([]client.Object, error) {
	say := c.output.messages(c.streams)
	var support, owners []client.Object
	err := deploy.ApplySupport(ctx, cluster, batch, func(object *unstructured.Unstructured) {
		say.Printf("%s %s applied\n", object.GetKind(), object.GetName())
		support = append(support, object)
	})
	if err != nil {
		return nil, err
	}
	for _, document := range batch.Owners {
		owner, change, err := deploy.ApplyOwner(ctx, cluster, document)
		if err != nil {
			return nil, err
		}
		say.Printf("%s %s\n", deploy.Title(owner), change)
		owners = append(owners, owner)
	}
	err = c.wait.follow(ctx, cluster, say, owners)
	return append(support, owners...), err
}
