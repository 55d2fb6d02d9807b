package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/manifest"
)

var errNotInstalled = errors.New("this cluster does not serve Applications; `lateen install --no-controller` adds them")

// clusterFlags choose a cluster and a namespace as kubectl's do.
type clusterFlags struct {
	streams
	kubeconfig, context, namespace string
	// kind is the --type of commands that take the name of an Application or WorkflowRun.
	kind choice
}

// Values of --type.
const (
	kindApplication = "app"
	kindRun         = "workflow"
)

func (f *clusterFlags) addConnection(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "kubeconfig file (default $KUBECONFIG, then ~/.kube/config)")
	cmd.Flags().StringVar(&f.context, "context", "", "kubeconfig context")
	utilruntime.Must(cmd.RegisterFlagCompletionFunc("context", f.completeContexts))
}

func (f *clusterFlags) add(cmd *cobra.Command) {
	f.addConnection(cmd)
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", "namespace (default the context's)")
	utilruntime.Must(cmd.RegisterFlagCompletionFunc("namespace", f.completeNamespaces))
}

// addForOwner is add, for a command whose argument names an Application or a WorkflowRun.
func (f *clusterFlags) addForOwner(cmd *cobra.Command) {
	f.add(cmd)
	f.kind.add(cmd, "type", "", "look only for an Application or only for a WorkflowRun", kindApplication, kindRun)
	cmd.ValidArgsFunction = firstArgument(f.completeOwners)
}

func (f *clusterFlags) loader() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: f.context}
	overrides.Context.Namespace = f.namespace
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
}

// connect makes no request.
func (f *clusterFlags) connect() (*cluster, error) {
	// The libraries log what they also return as errors, through process-wide loggers.
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())

	loader := f.loader()
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: set KUBECONFIG, or start one with `lateen sandbox`")
	} else if err != nil {
		return nil, err
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, err
	}
	return f.newCluster(config, namespace)
}

// owner connects, and gets the Application of that name or else the WorkflowRun.
func (f *clusterFlags) owner(ctx context.Context, name string) (*cluster, client.Object, error) {
	c, err := f.connect()
	if err != nil {
		return nil, nil, err
	}
	owner, err := c.owner(ctx, name, f.kind.value)
	return c, owner, err
}

// checkNamespaces refuses an Application or WorkflowRun that is not in the namespace of -n.
func (f *clusterFlags) checkNamespaces(documents []manifest.Document) error {
	for _, document := range documents {
		if own := document.Object.GetNamespace(); deploy.IsOwner(document.Object) && f.namespace != "" && own != "" && own != f.namespace {
			return fmt.Errorf("%s: metadata.namespace is %s, but --namespace is %s", document.Origin, own, f.namespace)
		}
	}
	return nil
}

// cluster is a connection, with the namespace that the user works in.
type cluster struct {
	client.WithWatch
	config    *rest.Config
	namespace string
}

// warningHandler prints the API server's warnings.
type warningHandler streams

func (h warningHandler) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	streams(h).warn("%s", text)
}

func (s streams) newCluster(config *rest.Config, namespace string) (*cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandlerWithContext = -1, warningHandler(s)
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	discovered, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return nil, err
	}
	c, err := client.NewWithWatch(config, client.Options{
		HTTPClient: httpClient,
		Scheme:     api.NewScheme(),
		Mapper:     newMapper(discovered),
		FieldOwner: deploy.FieldManager,
	})
	return &cluster{WithWatch: c, config: config, namespace: namespace}, err
}

func (c *cluster) owner(ctx context.Context, name, kind string) (client.Object, error) {
	var sought []string
	for _, candidate := range []struct {
		kind, title string
		object      client.Object
	}{{kindApplication, "Application", &v1beta1.Application{}}, {kindRun, "WorkflowRun", &v1alpha1.WorkflowRun{}}} {
		if kind != "" && kind != candidate.kind {
			continue
		}
		if err := c.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: name}, candidate.object); !apierrors.IsNotFound(err) {
			return candidate.object, err
		}
		sought = append(sought, candidate.title)
	}
	return nil, fmt.Errorf("namespace %s has no %s named %q", c.namespace, strings.Join(sought, " or "), name)
}

func (c *cluster) application(ctx context.Context, name string) (*v1beta1.Application, error) {
	owner, err := c.owner(ctx, name, kindApplication)
	app, _ := owner.(*v1beta1.Application)
	return app, err
}

// owners lists Applications and then WorkflowRuns, in every namespace if that is empty.
func (c *cluster) owners(ctx context.Context, namespace, kind string) ([]client.Object, error) {
	var apps v1beta1.ApplicationList
	var runs v1alpha1.WorkflowRunList
	if kind != kindRun {
		if err := c.List(ctx, &apps, client.InNamespace(namespace)); apierrors.IsNotFound(err) {
			return nil, errNotInstalled
		} else if err != nil {
			return nil, err
		}
	}
	if kind != kindApplication { // a KubeVela cluster need not serve WorkflowRuns
		if err := c.List(ctx, &runs, client.InNamespace(namespace)); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	var owners []client.Object
	for i := range apps.Items {
		owners = append(owners, &apps.Items[i])
	}
	for i := range runs.Items {
		owners = append(owners, &runs.Items[i])
	}
	return owners, nil
}
