// Package sandbox runs a Kubernetes cluster inside the calling process.
//
// etcd, kube-apiserver and the workload controllers are the real ones. Only
// the node is simulated: no container runs. The one socket that a sandbox
// opens is the API server's, on loopback.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/internal/sandbox/network"
	"github.com/lateen-dev/lateen/internal/sandbox/node"
)

// DefaultStartDelay is the StartDelay of Options that name none.
const DefaultStartDelay = 200 * time.Millisecond

// Options configure a sandbox. The zero value gives a throw-away one.
type Options struct {
	// Dir is the state folder. Objects, credentials and the port outlive a
	// restart on the same Dir. Empty means a temporary folder that Stop removes.
	Dir string
	// Port is the API server's port on 127.0.0.1. Zero means the port that Dir
	// last used if it is free, and otherwise any.
	Port int
	// StartDelay is how long a simulated pod takes to turn ready, and a Job's
	// pod to finish.
	StartDelay time.Duration
	// Bare leaves out the node and the controllers, so that only the API server does any work.
	Bare bool
	// OnRequest, if set, sees each request before the API server does. It must not block.
	OnRequest func(*http.Request)
}

// Sandbox is a running cluster.
type Sandbox struct {
	config     *rest.Config
	kubeconfig string
	forwards   forwards
	network    *network.Network

	// teardown holds one entry for each part started, in starting order.
	teardown []func() error
	stopOnce sync.Once
	stopErr  error
}

// Start starts a cluster, and returns once pods can be created in the
// namespace "default". ctx bounds the start-up only; Stop ends the cluster.
//
// Kubernetes logs through klog, which is process-wide: Start points it at the
// sandbox's log file.
func Start(ctx context.Context, opts Options) (*Sandbox, error) {
	if opts.StartDelay < 0 {
		return nil, fmt.Errorf("start sandbox: start delay %s is negative", opts.StartDelay)
	}
	s := &Sandbox{}
	if err := s.start(ctx, opts); err != nil {
		return nil, errors.Join(fmt.Errorf("start sandbox: %w", err), s.Stop())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context, opts Options) error {
	dir, err := openStateDir(opts.Dir)
	if err != nil {
		return err
	}
	s.onStop(dir.close)

	log, err := openLog(dir.file(logFile))
	if err != nil {
		return err
	}
	s.onStop(log.close)

	s.kubeconfig = dir.file(kubeconfigFile)
	listener, err := listen(opts.Port, lastPort(s.kubeconfig))
	if err != nil {
		return err
	}
	s.onStop(listener.release)

	creds, err := issueCredentials(dir)
	if err != nil {
		return err
	}
	s.config = creds.adminConfig(listener.Addr())

	store, err := startEtcd(ctx, dir, log)
	if err != nil {
		return fmt.Errorf("etcd: %w", err)
	}
	s.onStop(store.stop)

	kubelet := node.StartKubelet(creds.serving)
	s.onStop(kubelet.Close)

	api, err := startAPIServer(ctx, apiServerOptions(dir, listener, store, kubelet), listener, &s.forwards, opts.OnRequest)
	if err != nil {
		return fmt.Errorf("kube-apiserver: %w", err)
	}
	s.onStop(api.stop)

	if opts.Bare {
		if err := bootstrap(ctx, kubernetes.NewForConfigOrDie(s.config)); err != nil {
			return err
		}
		return writeKubeconfig(s.kubeconfig, s.config)
	}
	loops, err := startControlLoops(ctx, s.config, log, cmp.Or(opts.StartDelay, DefaultStartDelay))
	if err != nil {
		return fmt.Errorf("controllers: %w", err)
	}
	s.onStop(loops.stop)
	s.network = loops.network
	s.onStop(s.network.Close)

	// Last, so that a script may take a new kubeconfig as the sign of readiness.
	return writeKubeconfig(s.kubeconfig, s.config)
}

func (s *Sandbox) onStop(stop func() error) {
	s.teardown = append(s.teardown, stop)
}

// Config returns a new client configuration for the cluster's administrator,
// with no client-side rate limit.
func (s *Sandbox) Config() *rest.Config {
	return rest.CopyConfig(s.config)
}

// Kubeconfig returns the path of a kubeconfig with the credentials of Config.
func (s *Sandbox) Kubeconfig() string {
	return s.kubeconfig
}

// Network returns the way to the cluster's Services and simulated pods, from this process.
// A bare sandbox has none.
func (s *Sandbox) Network() *network.Network {
	return s.network
}

// Stop ends the cluster, cutting off open requests, and removes the state
// folder if it is a temporary one. Later calls return the first one's result.
func (s *Sandbox) Stop() error {
	s.stopOnce.Do(func() {
		for _, stop := range slices.Backward(s.teardown) {
			s.stopErr = errors.Join(s.stopErr, stop())
		}
		s.teardown = nil
	})
	return s.stopErr
}
