// Package router is a gateway and an ingress-nginx for tests. It follows the HTTPRoutes and
// Ingresses of one namespace of a sandbox, and sends requests to simulated pods as they say.
//
// It is stricter than a real one: it never retries, and never avoids a backend that cannot answer.
// It needs no Gateway object, and ignores filters, TLS and ingress classes.
package router

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/network"
	"github.com/lateen-dev/lateen/internal/sandbox/queue"
)

// Request is a GET from outside the cluster.
type Request struct {
	Host string
	// Path is "/" by default, and may have a query.
	Path    string
	Headers map[string]string
	// Service, if set, makes it a call from inside to that Service's first port, past all routes.
	Service string
}

// Response is a pod's answer, or the router's own if the request was lost.
type Response struct {
	network.Answer
	// Lost says why no pod answered.
	Lost string
}

// Router is safe for concurrent use.
type Router struct {
	namespace         string
	api               client.WithWatch
	network           *network.Network
	routes, ingresses cache.SharedIndexInformer

	mu sync.Mutex
	// draws counts the requests that each rule has shared out.
	draws map[string]int
}

// Start routes for a namespace until the test ends. Call [InstallCRDs] first.
func Start(t testing.TB, box *sandbox.Sandbox, namespace string) *Router {
	t.Helper()
	scheme := runtime.NewScheme()
	err := errors.Join(networkingv1.AddToScheme(scheme), gatewayv1.Install(scheme))
	api, clientErr := client.NewWithWatch(box.Config(), client.Options{Scheme: scheme})
	if err := errors.Join(err, clientErr); err != nil {
		t.Fatalf("start router: %v", err)
	}
	if err := api.List(t.Context(), &gatewayv1.HTTPRouteList{}, client.InNamespace(namespace)); err != nil {
		t.Fatalf("start router, which needs InstallCRDs: %v", err)
	}
	r := &Router{namespace: namespace, api: api, network: box.Network(), draws: map[string]int{}}
	r.routes = r.follow(&gatewayv1.HTTPRoute{}, &gatewayv1.HTTPRouteList{})
	r.ingresses = r.follow(&networkingv1.Ingress{}, &networkingv1.IngressList{})

	ctx := t.Context()
	statuses, err := queue.New(ctx, r.routes, r.acknowledge)
	if err := errors.Join(err, statuses.Follow(r.network.Services(), "backend", backendsOf)); err != nil {
		t.Fatalf("start router: %v", err)
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	for _, informer := range []cache.SharedIndexInformer{r.routes, r.ingresses} {
		running.Go(func() { informer.RunWithContext(ctx) })
	}
	cache.WaitForCacheSync(ctx.Done(), r.routes.HasSynced, r.ingresses.HasSynced)
	running.Go(func() { statuses.Run(ctx) })
	return r
}

func (r *Router) follow(object client.Object, empty client.ObjectList) cache.SharedIndexInformer {
	return cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list := empty.DeepCopyObject().(client.ObjectList)
			return list, r.api.List(ctx, list, &client.ListOptions{Namespace: r.namespace, Raw: &options})
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return r.api.Watch(ctx, empty, &client.ListOptions{Namespace: r.namespace, Raw: &options})
		},
	}, object, 0, cache.Indexers{})
}

// Do routes one request. An HTTPRoute that matches it comes before any Ingress.
func (r *Router) Do(request Request) Response {
	if request.Service != "" {
		return r.forward(network.Backend{Namespace: r.namespace, Service: request.Service})
	}
	call, err := http.NewRequest(http.MethodGet, "http://"+cmp.Or(request.Host, "router")+cmp.Or(request.Path, "/"), nil)
	if err != nil {
		return lost(http.StatusBadRequest, "%v", err)
	}
	for name, value := range request.Headers {
		call.Header.Set(name, value)
	}
	if response, matched := r.byHTTPRoute(call); matched {
		return response
	}
	if response, matched := r.byIngress(call); matched {
		return response
	}
	return lost(http.StatusNotFound, "no rule matches %s%s", call.Host, call.URL.Path)
}

func (r *Router) forward(backend network.Backend) Response {
	answer, err := r.network.Call(backend)
	status := http.StatusInternalServerError
	switch {
	case err == nil:
		return Response{Answer: answer}
	case errors.Is(err, network.ErrNoEndpoint):
		status = http.StatusServiceUnavailable
	case errors.Is(err, network.ErrNoPod):
		status = http.StatusBadGateway
	}
	return lost(status, "Service %s: %v", backend.Service, err)
}

func lost(status int, format string, args ...any) Response {
	return Response{Answer: network.Answer{Status: status}, Lost: fmt.Sprintf(format, args...)}
}

// draw returns a rule's next number in [0, total). Multiples of the golden ratio spread so evenly
// that a few hundred requests show a weight to within a point, with no luck involved.
func (r *Router) draw(rule string, total int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.draws[rule]++
	_, fraction := math.Modf(float64(r.draws[rule]) * math.Phi)
	return int(fraction * float64(total))
}

// byAge lists an informer's objects in the order in which they win a tie: oldest first, then by name.
func byAge[T metav1.Object](informer cache.SharedInformer) []T {
	var objects []T
	for _, object := range informer.GetStore().List() {
		objects = append(objects, object.(T))
	}
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	})
	return objects
}
