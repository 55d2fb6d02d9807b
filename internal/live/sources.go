// Package live gives plans what they name, from a cluster.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/definitions"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
	"github.com/lateen-dev/lateen/internal/library"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/providers"
)

// Sources is the [plan.Sources] of a cluster. What its mirrors lack it asks the API server for,
// since it may have been created a moment before its user.
type Sources struct {
	Client  *clusters.Client
	Mapper  meta.RESTMapper
	Network providers.Network
	Library *library.Library
	// Workflows and Policies may be nil.
	Workflows, Policies *clusters.Mirror
}

// Definition implements [plan.Sources].
func (s *Sources) Definition(ctx context.Context, typ v1beta1.DefinitionType, namespace, name string, autoUpdate bool) (*definitions.Definition, error) {
	return s.Library.LookupLive(ctx, typ, namespace, name, autoUpdate)
}

// Workflow implements [plan.Sources].
func (s *Sources) Workflow(ctx context.Context, namespace, name string) (*v1alpha1.Workflow, error) {
	return find[v1alpha1.Workflow](ctx, s.Client, s.Workflows, clusters.Ref{Kind: v1alpha1.GroupVersion.WithKind("Workflow"), Namespace: namespace, Name: name})
}

// Policy implements [plan.Sources].
func (s *Sources) Policy(ctx context.Context, namespace, name string) (*v1alpha1.Policy, error) {
	return find[v1alpha1.Policy](ctx, s.Client, s.Policies, clusters.Ref{Kind: v1alpha1.GroupVersion.WithKind("Policy"), Namespace: namespace, Name: name})
}

func find[T any](ctx context.Context, client *clusters.Client, mirror *clusters.Mirror, ref clusters.Ref) (*T, error) {
	var object *clusters.Object
	if mirror != nil {
		object = mirror.Get(ref.Namespace, ref.Name)
	}
	if object == nil {
		return clusters.FindAs[T](identity.Without(ctx), client, ref)
	}
	decoded := new(T)
	return decoded, object.Decode(decoded)
}

// Objects implements [plan.Sources].
func (s *Sources) Objects(ctx context.Context, selector plan.Selector) (objects []*unstructured.Unstructured, err error) {
	if selector.URL != "" {
		if objects, err = s.download(ctx, selector.URL); err != nil {
			return nil, plan.Missing("urls: %w", err)
		}
		return objects, nil
	}
	kind := schema.FromAPIVersionAndKind(selector.APIVersion, selector.Kind)
	if selector.Resource != "" {
		if kind, err = s.Mapper.KindFor(schema.GroupVersionResource{Group: selector.Group, Resource: selector.Resource}); err != nil {
			return nil, plan.Missing("resource %q: %w", selector.Resource, err)
		}
	}
	found, err := s.selected(ctx, kind, selector)
	for _, object := range found {
		decoded, decodeErr := object.Unstructured()
		objects, err = append(objects, decoded), cmp.Or(err, decodeErr)
	}
	return objects, err
}

func (s *Sources) selected(ctx context.Context, kind schema.GroupVersionKind, selector plan.Selector) ([]*clusters.Object, error) {
	if selector.Name != "" {
		object, err := s.Client.Find(ctx, clusters.Ref{Cluster: selector.Cluster, Kind: kind, Namespace: selector.Namespace, Name: selector.Name})
		if object == nil {
			return nil, err
		}
		return []*clusters.Object{object}, nil
	}
	matching, err := labels.ValidatedSelectorFromSet(selector.LabelSelector)
	if err != nil {
		return nil, fmt.Errorf("labelSelector: %w", err)
	}
	return s.Client.List(ctx, clusters.Query{Cluster: selector.Cluster, Kind: kind, Namespace: selector.Namespace, Labels: matching.String()})
}

func (s *Sources) download(ctx context.Context, url string) (objects []*unstructured.Unstructured, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: s.Network.Transport(nil), Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, response.Body.Close()) }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	for documents := yaml.NewYAMLToJSONDecoder(response.Body); ; {
		var object *unstructured.Unstructured
		if err := documents.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", request.URL.Redacted(), err)
		}
		if object != nil {
			if err := unstructured.SetNestedField(object.Object, url, "metadata", "annotations", plan.AnnotationURL); err != nil {
				return nil, err
			}
			objects = append(objects, object)
		}
	}
}

// downloadTimeout is short, since a download holds a worker.
const downloadTimeout = 10 * time.Second
