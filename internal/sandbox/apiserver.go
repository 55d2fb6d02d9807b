package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/admission"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/component-base/compatibility"
	aggregator "k8s.io/kube-aggregator/pkg/apiserver"
	"k8s.io/kubernetes/cmd/kube-apiserver/app"
	"k8s.io/kubernetes/cmd/kube-apiserver/app/options"
	"k8s.io/kubernetes/pkg/controlplane/reconcilers"
	"k8s.io/kubernetes/pkg/kubeapiserver/authorizer/modes"
	rbacrest "k8s.io/kubernetes/pkg/registry/rbac/rest"
	schedulingrest "k8s.io/kubernetes/pkg/registry/scheduling/rest"
	"k8s.io/kubernetes/plugin/pkg/admission/nodetaint"

	"github.com/lateen-dev/lateen/internal/sandbox/network"
	"github.com/lateen-dev/lateen/internal/sandbox/node"
)

const (
	tokenIssuer = "https://kubernetes.default.svc.cluster.local"

	// startTimeout is far above the seconds that a start takes on a busy machine.
	startTimeout = 2 * time.Minute
	startPoll    = 20 * time.Millisecond
)

func apiServerOptions(dir *stateDir, listener net.Listener, store *etcd, kubelet *node.Kubelet) *options.ServerRunOptions {
	o := options.NewServerRunOptions()

	components := compatibility.NewComponentGlobalsRegistry()
	utilruntime.Must(components.Register(compatibility.DefaultKubeComponent, newReleaseVersion(), utilfeature.DefaultMutableFeatureGate.DeepCopy()))
	o.GenericServerRunOptions.ComponentGlobalsRegistry = components
	o.GenericServerRunOptions.AdvertiseAddress = loopback()
	o.Etcd.StorageConfig.Transport = store.transport()

	o.SecureServing.Listener = listener
	o.SecureServing.BindAddress = loopback()
	o.SecureServing.ServerCert.CertKey.CertFile = dir.file(servingFile)
	o.SecureServing.ServerCert.CertKey.KeyFile = dir.file(servingFile)

	o.Authentication.Anonymous.Allow = false
	o.Authentication.ClientCert.ClientCA = dir.file(caCertFile)
	o.Authentication.ServiceAccounts.Issuers = []string{tokenIssuer}
	o.Authentication.ServiceAccounts.KeyFiles = []string{dir.file(tokenKeyFile)}
	o.ServiceAccountSigningKeyFile = dir.file(tokenKeyFile)
	o.Authorization.Modes = []string{modes.ModeRBAC}

	o.ServiceClusterIPRanges = network.ServiceRange
	o.AllowPrivileged = true
	// A loopback address is not a valid endpoint of the Service "kubernetes".
	o.EndpointReconcilerType = string(reconcilers.NoneEndpointReconcilerType)
	// No node lifecycle controller runs to lift the not-ready taint.
	o.Admission.GenericAdmission.DisablePlugins = []string{nodetaint.PluginName}

	o.KubeletConfig.Lookup = dialOnly(kubelet.Dial)
	o.KubeletConfig.PreferredAddressTypes = []string{string(corev1.NodeInternalDNS)}
	return o
}

// apiServer is a running kube-apiserver.
type apiServer struct {
	listener *apiListener
	cancel   context.CancelFunc
	done     chan struct{}
	err      error // set before done is closed
}

// startAPIServer returns once the server is ready.
func startAPIServer(ctx context.Context, opts *options.ServerRunOptions, listener *apiListener, services *forwards, onRequest func(*http.Request)) (*apiServer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	server, err := buildAPIServer(ctx, opts, services)
	if err != nil {
		return nil, err
	}
	if handler := server.GenericAPIServer.Handler; onRequest != nil {
		chain := handler.FullHandlerChain
		handler.FullHandlerChain = http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
			onRequest(request)
			chain.ServeHTTP(out, request)
		})
	}
	prepared, err := server.PrepareRun()
	if err != nil {
		return nil, err
	}

	running, cancel := context.WithCancel(context.Background())
	api := &apiServer{listener: listener, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(api.done)
		api.err = prepared.Run(running)
	}()

	// A post-start hook that is interrupted ends the process, so the server is
	// left to become ready even if ctx is cancelled meanwhile.
	if err := api.waitReady(server.GenericAPIServer.LoopbackClientConfig); err != nil {
		return nil, errors.Join(err, api.stop())
	}
	return api, nil
}

func buildAPIServer(ctx context.Context, opts *options.ServerRunOptions, services *forwards) (*aggregator.APIAggregator, error) {
	completedOpts, err := opts.Complete(ctx)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(completedOpts.Validate()...); err != nil {
		return nil, err
	}
	config, err := app.NewConfig(completedOpts)
	if err != nil {
		return nil, err
	}
	// Proxies, webhooks and API services behind a Service all go through this
	// transport. Their simulated addresses may be real on the user's network.
	config.KubeAPIs.ControlPlane.ProxyTransport.Proxy = nil
	config.KubeAPIs.ControlPlane.ProxyTransport.DialContext = services.dial
	extensions := config.ApiExtensions.GenericConfig
	extensions.AdmissionControl = admission.NewChainHandler(settledCRDs{}, extensions.AdmissionControl)
	// See bootstrap.
	config.KubeAPIs.ControlPlane.Generic.DisabledPostStartHooks.Insert(rbacrest.PostStartHookName, schedulingrest.PostStartHookName)
	completed, err := config.Complete()
	if err != nil {
		return nil, err
	}
	return app.CreateServerChain(completed)
}

func (a *apiServer) waitReady(config *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	var notReady error
	err = wait.PollUntilContextTimeout(context.Background(), startPoll, startTimeout, false, func(ctx context.Context) (bool, error) {
		select {
		case <-a.done:
			return false, errors.New("it stopped")
		default:
			notReady = client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
			return notReady == nil, nil
		}
	})
	if err != nil {
		return fmt.Errorf("not ready: %w", errors.Join(err, notReady))
	}
	return nil
}

func (a *apiServer) stop() error {
	a.cancel()
	a.listener.hangUp()
	<-a.done
	return a.err
}
