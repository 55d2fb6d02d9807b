// Package node simulates what a cluster has below its control plane: a
// scheduler, one kubelet, a volume provisioner and a load balancer. It writes
// the statuses that they would, and runs nothing.
package node

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

const (
	// Name is the name of the Node object.
	Name = "sandbox"
	// Address is the IP of the node, and of every load balancer and Ingress.
	// RFC 5737 reserves it for documentation.
	Address = "192.0.2.1"
)

// Options configure the simulation.
type Options struct {
	// StartDelay is how long a pod takes to turn ready, or to finish.
	StartDelay time.Duration
	// Version is the kubelet version that the node reports.
	Version string
}

// Node is the simulation.
type Node struct {
	informers informers.SharedInformerFactory
	loops     []func(context.Context)
}

// New registers the node and its storage class. The caller starts the informers
// of factory, and then calls Run with ctx.
func New(ctx context.Context, config *rest.Config, factory informers.SharedInformerFactory, opts Options) (*Node, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = "kubelet"
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	if err := register(ctx, client, opts.Version); err != nil {
		return nil, fmt.Errorf("register node: %w", err)
	}
	pods, podsErr := simulatePods(ctx, client, factory.Core().V1(), opts.StartDelay)
	storage, storageErr := simulateStorage(ctx, client, factory.Core().V1())
	balancers, balancersErr := simulateLoadBalancers(ctx, client, factory)
	return &Node{informers: factory, loops: slices.Concat(pods, storage, balancers)}, errors.Join(podsErr, storageErr, balancersErr)
}

// Run simulates until ctx ends.
func (n *Node) Run(ctx context.Context) {
	// Until then, an object that is missing from a cache may well exist.
	n.informers.WaitForCacheSync(ctx.Done())
	var running sync.WaitGroup
	for _, loop := range n.loops {
		running.Go(func() { loop(ctx) })
	}
	running.Wait()
}

// register creates the Node, or refreshes the status of an earlier run's.
func register(ctx context.Context, client kubernetes.Interface, version string) error {
	nodes := client.CoreV1().Nodes()
	node, err := nodes.Get(ctx, Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		node, err = nodes.Create(ctx, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: Name, Labels: map[string]string{
				corev1.LabelHostname:   Name,
				corev1.LabelOSStable:   string(corev1.Linux),
				corev1.LabelArchStable: runtime.GOARCH,
			}},
			Spec: corev1.NodeSpec{PodCIDR: PodRange},
		}, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}

	capacity := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("1k"),
		corev1.ResourceMemory: resource.MustParse("4Ti"),
		corev1.ResourcePods:   resource.MustParse("65k"),
	}
	now := metav1.Now()
	node.Status = corev1.NodeStatus{
		Capacity:    capacity,
		Allocatable: capacity,
		Conditions: []corev1.NodeCondition{{
			Type: corev1.NodeReady, Status: corev1.ConditionTrue,
			Reason: "KubeletReady", Message: "the node is simulated",
			LastHeartbeatTime: now, LastTransitionTime: now,
		}},
		Addresses: []corev1.NodeAddress{
			{Type: corev1.NodeInternalIP, Address: Address},
			{Type: corev1.NodeHostName, Address: Name},
			// The API server calls the Kubelet by this name, which no HTTPS_PROXY applies to.
			{Type: corev1.NodeInternalDNS, Address: "localhost"},
		},
		NodeInfo: corev1.NodeSystemInfo{
			KubeletVersion:          version,
			OperatingSystem:         string(corev1.Linux),
			Architecture:            runtime.GOARCH,
			OSImage:                 "Lateen sandbox (simulated)",
			ContainerRuntimeVersion: runtimeScheme + version,
		},
	}
	_, err = nodes.UpdateStatus(ctx, node, metav1.UpdateOptions{})
	return err
}
