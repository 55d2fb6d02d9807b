package clusterstest

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/crds"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// Server is an API server that serves Lateen's kinds.
type Server struct {
	Config *rest.Config
	// Other is someone else's client, with the field manager "other".
	Other     client.Client
	transport http.RoundTripper
}

// NewServer installs Lateen's CustomResourceDefinitions, and any others given.
func NewServer(ctx context.Context, config *rest.Config, more ...*unstructured.Unstructured) (*Server, error) {
	transport, transportErr := rest.TransportFor(config)
	other, clientErr := client.New(config, client.Options{})
	kinds, kindsErr := crds.All()
	if err := errors.Join(transportErr, clientErr, kindsErr); err != nil {
		return nil, err
	}
	kinds = append(kinds, more...)
	for _, crd := range kinds {
		if err := other.Create(ctx, crd); err != nil {
			return nil, err
		}
	}
	for _, crd := range kinds {
		if err := awaitKind(ctx, other, crd); err != nil {
			return nil, err
		}
	}
	return &Server{Config: config, Other: client.WithFieldOwner(other, "other"), transport: transport}, nil
}

func awaitKind(ctx context.Context, c client.Client, crd *unstructured.Unstructured) error {
	group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	versions, _, _ := unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion(group + "/" + versions[0])
	list.SetKind(kind + "List")
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		return c.List(ctx, list) == nil, nil
	})
}

// Connect returns a new client, with no mirrors, and the wire that it sends on.
func (s *Server) Connect(t testing.TB) (*clusters.Client, *Wire) {
	t.Helper()
	wire := &Wire{next: s.transport}
	c, err := clusters.NewClient(s.Config, &http.Client{Transport: wire}, s.Other.RESTMapper())
	if err != nil {
		t.Fatal(err)
	}
	return c, wire
}
