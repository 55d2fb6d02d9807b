package clusters

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

// Query selects objects of one kind.
type Query struct {
	// Cluster is empty for the local one.
	Cluster string
	Kind    schema.GroupVersionKind
	// Namespace is empty for all of them.
	Namespace string
	// Labels is a label selector.
	Labels string
	// MetadataOnly leaves the objects' content on the server.
	MetadataOnly bool
}

// objectList is a page of a list, in the shape that client-go's reflector expects.
type objectList struct {
	metav1.TypeMeta
	metav1.ListMeta
	Items []runtime.Object
}

func (l *objectList) DeepCopyObject() runtime.Object { return new(*l) }

func (c *Client) collection(query Query, options metav1.ListOptions, partialKind string) (*rest.Request, error) {
	request, err := c.request(http.MethodGet, Ref{Kind: query.Kind, Namespace: query.Namespace})
	if err != nil {
		return nil, err
	}
	if query.MetadataOnly {
		request.SetHeader("Accept", "application/json;as="+partialKind+";g=meta.k8s.io;v=v1")
	}
	options.LabelSelector = query.Labels
	return request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion), nil
}

func (c *Client) listPage(ctx context.Context, query Query, options metav1.ListOptions) (*objectList, error) {
	request, err := c.collection(query, options, "PartialObjectMetadataList")
	if err != nil {
		return nil, err
	}
	data, err := c.do(ctx, request, false)
	if err != nil {
		return nil, err
	}
	var page struct {
		Metadata metav1.ListMeta `json:"metadata"`
		Items    []fields        `json:"items"`
	}
	if err := json.Unmarshal(data, &page); err != nil {
		return nil, err
	}
	list := &objectList{ListMeta: page.Metadata, Items: make([]runtime.Object, len(page.Items))}
	for i, item := range page.Items {
		object, err := item.object(query.Kind)
		if err != nil {
			return nil, err
		}
		object.Cluster, list.Items[i] = c.name, object
	}
	return list, nil
}

// List reads objects from the API server.
func (c *Client) List(ctx context.Context, query Query) ([]*Object, error) {
	c, err := c.In(query.Cluster)
	if err != nil {
		return nil, err
	}
	var objects []*Object
	for options := (metav1.ListOptions{Limit: 500}); ; {
		page, err := c.listPage(ctx, query, options)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			objects = append(objects, item.(*Object))
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return objects, nil
		}
	}
}

func (c *Client) watch(ctx context.Context, query Query, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	request, err := c.collection(query, options, "PartialObjectMetadata")
	if err != nil {
		return nil, err
	}
	stream, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(&eventDecoder{stream: stream, events: json.NewDecoder(stream), kind: query.Kind, cluster: c.name}, reporter), nil
}

// eventDecoder reads a watch into Objects.
type eventDecoder struct {
	stream  io.Closer
	events  *json.Decoder
	kind    schema.GroupVersionKind
	cluster string
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object fields          `json:"object"`
	}
	if err := d.events.Decode(&event); err != nil {
		return "", nil, err
	}
	if event.Type != watch.Error {
		object, err := event.Object.object(d.kind)
		if err == nil {
			object.Cluster = d.cluster
		}
		return event.Type, object, err
	}
	status := &metav1.Status{}
	text, err := json.Marshal(event.Object)
	if err == nil {
		err = json.Unmarshal(text, status)
	}
	return event.Type, status, err
}

func (d *eventDecoder) Close() { _ = d.stream.Close() }
