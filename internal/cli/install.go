package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/lateen-dev/lateen/internal/install"
)

type installCommand struct {
	clusterFlags
	noController bool
	image        string
	valuesFile   string
	wait         waitFlags
}

func newInstall(s streams) *cobra.Command {
	c := &installCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "install (--image IMAGE | --no-controller)",
		Short: "Install or upgrade the CRDs, the built-in definitions and the controller",
		Long: `Install or upgrade the CRDs, the built-in definitions and the controller, from the manifests of the
Helm chart. A definition that someone else has installed or changed is kept.`,
		Args: expect(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addConnection(cmd)
	c.wait.add(cmd, "wait until the controller is ready")
	cmd.Flags().BoolVar(&c.noController, "no-controller", false, "install no controller and no webhooks; run lateen-controller yourself")
	cmd.Flags().StringVar(&c.image, "image", "", "the controller's image, built from the Dockerfile")
	cmd.Flags().StringVar(&c.valuesFile, "values", "", "file with values of the chart")
	cmd.MarkFlagsMutuallyExclusive("no-controller", "image")
	cmd.MarkFlagsMutuallyExclusive("no-controller", "values")
	return cmd
}

func (c *installCommand) run(ctx context.Context) error {
	manifests, err := c.manifests()
	if err != nil {
		return err
	}
	cluster, err := c.connect()
	if err != nil {
		return err
	}
	var controller *install.Controller
	if !c.noController {
		if controller, err = install.Connect(ctx, cluster.config); err != nil {
			return err
		}
	}
	kept := func(kind, name string) { c.warn("kept the cluster's own %s %s", kind, name) }
	if err := (install.Options{Kept: kept}).Install(ctx, cluster.config); err != nil {
		return err
	}
	c.out.Printf("Installed the CRDs and built-in definitions in %s\n", cluster.config.Host)
	if c.noController {
		return nil
	}
	ctx, cancel := interruptible(ctx, c.wait.timeout)
	defer cancel(nil)
	if err = controller.Apply(ctx, manifests); err == nil && c.wait.enabled {
		err = controller.AwaitReady(ctx)
	}
	if err == nil {
		c.out.Printf("Installed the controller\n")
	}
	return err
}

func (c *installCommand) manifests() ([]*unstructured.Unstructured, error) {
	if c.noController {
		return nil, nil
	}
	values := install.Values{}
	if c.valuesFile != "" {
		text, err := os.ReadFile(c.valuesFile)
		if err == nil {
			err = yaml.UnmarshalStrict(text, &values)
		}
		if err != nil {
			return nil, fmt.Errorf("--values: %w", err)
		}
	}
	if values == nil { // an empty file
		values = install.Values{}
	}
	if c.image != "" {
		values["image"] = c.image
	} else if values["image"] == nil {
		return nil, errors.New("no image is published: build one from the Dockerfile and name it with --image, or use --no-controller")
	}
	return install.Manifests(values)
}
