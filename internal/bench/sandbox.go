package bench

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/delivery"
	"github.com/lateen-dev/lateen/internal/install"
	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/telemetry"
)

// realCluster is a sandbox, reached as the controller reaches its cluster.
type realCluster struct {
	config  *rest.Config
	typed   kubernetes.Interface
	applier *apply.Applier
}

func startSandbox(ctx context.Context) (_ *realCluster, stop func() error, err error) {
	box, err := sandbox.Start(ctx, sandbox.Options{})
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	stop = func() error {
		cancel()
		return box.Stop()
	}
	if err := (install.Options{SingleServer: true}).Install(ctx, box.Config()); err != nil {
		return nil, stop, err
	}
	cluster, err := connect(ctx, box.Config())
	return cluster, stop, err
}

func connect(ctx context.Context, config *rest.Config) (*realCluster, error) {
	client, clientErr := clusters.Connect(config)
	typed, typedErr := kubernetes.NewForConfig(config)
	metrics, metricsErr := telemetry.NewMetrics(prometheus.NewRegistry())
	if err := errors.Join(clientErr, typedErr, metricsErr); err != nil {
		return nil, err
	}
	// Cases poll, so nobody needs to hear of changes.
	applier := apply.New(ctx, apply.Options{Client: client, Objects: metrics.Objects, OnChange: func(types.NamespacedName, *clusters.Object) {}})
	return &realCluster{config: config, typed: typed, applier: applier}, nil
}

func (r *realCluster) objects(warn func(string)) delivery.Objects {
	return delivery.Untracked(delivery.Cluster{Applier: r.applier}, nil, warn)
}

func (r *realCluster) newNamespace(ctx context.Context) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "case-"}}
	namespace, err := r.typed.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	return namespace.Name, sandbox.WaitForNamespace(ctx, r.typed, namespace.Name)
}
