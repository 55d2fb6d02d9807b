// Package installtest installs Lateen in a test's sandbox. No container runs there, so it also runs
// the controller as its Deployment would: with its ServiceAccount, its flags and its webhooks.
package installtest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api"
	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/controller"
	"github.com/lateen-dev/lateen/internal/clusters/clusterstest"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/sandbox"
)

// NoController installs as `lateen install --no-controller` does, and returns an administrator's client.
func NoController(ctx context.Context, box *sandbox.Sandbox) (client.Client, error) {
	if err := (install.Options{SingleServer: true}).Install(ctx, box.Config()); err != nil {
		return nil, err
	}
	return client.New(box.Config(), client.Options{Scheme: api.NewScheme()})
}

// Install installs the chart as `lateen install` does.
func Install(ctx context.Context, box *sandbox.Sandbox, values install.Values) error {
	manifests, err := install.Manifests(values)
	if err != nil {
		return err
	}
	if _, err := NoController(ctx, box); err != nil {
		return err
	}
	installed, err := install.Connect(ctx, box.Config())
	if err != nil {
		return err
	}
	return installed.Apply(ctx, manifests)
}

// Helm runs a Helm binary against the sandbox's system namespace, and returns what it prints.
func Helm(ctx context.Context, helm string, box *sandbox.Sandbox, args ...string) (string, error) {
	command := exec.CommandContext(ctx, helm, append(args, "--kubeconfig", box.Kubeconfig(), "--namespace", oam.SystemNamespace)...)
	var complaint strings.Builder
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w: %s", args[0], err, &complaint)
	}
	return string(out), nil
}

// Pod is what a pod of the installed Deployment is given.
type Pod struct {
	// Config has the ServiceAccount's token.
	Config *rest.Config
	// Options are the flags, but for the crash file and the listeners, which are off or on a free port of loopback.
	Options controller.Options

	box   *sandbox.Sandbox
	admin kubernetes.Interface
}

// ReadPod reads the installed Deployment.
func ReadPod(ctx context.Context, box *sandbox.Sandbox) (*Pod, error) {
	admin, err := kubernetes.NewForConfig(box.Config())
	if err != nil {
		return nil, err
	}
	deployment, err := admin.AppsV1().Deployments(oam.SystemNamespace).Get(ctx, install.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	pod, spec := &Pod{Config: rest.AnonymousClientConfig(box.Config()), box: box, admin: admin}, deployment.Spec.Template.Spec
	token, err := admin.CoreV1().ServiceAccounts(oam.SystemNamespace).CreateToken(ctx, spec.ServiceAccountName, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	pod.Config.BearerToken = token.Status.Token
	flags := flag.NewFlagSet("lateen-controller", flag.ContinueOnError)
	pod.Options.AddFlags(flags)
	return pod, flags.Parse(append(spec.Containers[0].Args, "--crash-file=", "--metrics-bind-address=0", "--health-probe-bind-address=0", "--webhook-bind-address=127.0.0.1:0"))
}

// ServeWebhooks starts a replica that never gets a Lease, points the Service at it, and returns
// once the API server gets its answers. It runs until ctx ends.
func (p *Pod) ServeWebhooks(ctx context.Context) error {
	service, err := p.admin.CoreV1().Services(oam.SystemNamespace).Get(ctx, install.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	options := p.Options
	options.Admission.Address = free.Addr().String()
	p.box.Forward(service, int(service.Spec.Ports[0].Port), free.Addr().(*net.TCPAddr).Port)
	if err := free.Close(); err != nil {
		return err
	}
	config, wire := clusterstest.Tap(p.Config)
	wire.Intercept(func(line string, send func() (*http.Response, error)) (*http.Response, error) {
		if strings.Contains(line, " leases") && !strings.HasPrefix(line, http.MethodGet) {
			return nil, errors.New("this replica only stands by")
		}
		return send()
	})
	running, ended := context.WithCancelCause(ctx)
	go func() { ended(fmt.Errorf("the replica has ended: %w", controller.Run(running, config, options))) }()

	const probe = `{"apiVersion": "core.oam.dev/v1beta1", "kind": "Application", "metadata": {"name": "probe"}, "spec": {"components": []}}`
	var refusal error
	err = wait.PollUntilContextTimeout(running, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		var reply []byte
		reply, refusal = p.admin.Discovery().RESTClient().Post().AbsPath("/apis/core.oam.dev/v1beta1/namespaces/default/applications").
			Param("dryRun", metav1.DryRunAll).Body([]byte(probe)).DoRaw(ctx)
		return refusal == nil && strings.Contains(string(reply), "lateen.dev/identity"), nil
	})
	if err != nil {
		return fmt.Errorf("the webhooks do not answer: %w", errors.Join(refusal, context.Cause(running), err))
	}
	return nil
}
