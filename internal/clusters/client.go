// Package clusters is the controller's access to a cluster: requests for objects of any kind, and
// mirrors of them that follow both the API server's watches and our own writes.
package clusters

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/lateen-dev/lateen/internal/identity"
)

// FieldManager is the name under which Lateen owns fields.
const FieldManager = "lateen"

const (
	// maxInFlight takes the place of a rate limit: a slow server slows us down, a fast one does not.
	maxInFlight    = 32
	requestTimeout = time.Minute
)

// Client makes requests to a cluster, and through it to those that have joined. What a write returns goes straight into the mirror of its
// kind, so that nobody reads what preceded it.
type Client struct {
	// name and session are set for a member, and members for the hub.
	name    string
	session *session
	members *Members

	rest     *rest.RESTClient
	mapper   meta.RESTMapper
	inFlight chan struct{}
	// mappings holds a *meta.RESTMapping, and mirrors a *Mirror, per schema.GroupVersionKind.
	mappings, mirrors sync.Map
}

// NewClient returns a Client, whose requests are made as the authors in their context if there are
// any. It makes no request.
func NewClient(config *rest.Config, httpClient *http.Client, mapper meta.RESTMapper) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.ContentType, config.AcceptContentTypes = "application/json", "application/json"
	config.QPS, config.RateLimiter = -1, nil
	config.WarningHandlerWithContext = rest.NoWarnings{}
	restClient, err := rest.UnversionedRESTClientForConfigAndClient(config, identity.Client(httpClient))
	return &Client{rest: restClient, mapper: mapper, inFlight: make(chan struct{}, maxInFlight)}, err
}

func (c *Client) mapping(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	if known, ok := c.mappings.Load(kind); ok {
		return known.(*meta.RESTMapping), nil
	}
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err == nil {
		c.mappings.Store(kind, mapping)
	}
	return mapping, c.session.explain(err)
}

// Namespaced reports whether objects of a kind have a namespace. For a kind that the cluster does
// not serve, meta.IsNoMatchError holds of the error.
func (c *Client) Namespaced(kind schema.GroupVersionKind) (bool, error) {
	mapping, err := c.mapping(kind)
	return err == nil && mapping.Scope.Name() == meta.RESTScopeNameNamespace, err
}

// Served returns kind in the version that the cluster prefers, if it no longer serves this one.
func (c *Client) Served(kind schema.GroupVersionKind) (schema.GroupVersionKind, error) {
	mapping, err := c.mapping(kind)
	if meta.IsNoMatchError(err) {
		mapping, err = c.mapper.RESTMapping(kind.GroupKind())
	}
	if err != nil {
		return kind, err
	}
	return mapping.GroupVersionKind, nil
}

// request addresses ref, or its collection if it has no name.
func (c *Client) request(verb string, ref Ref) (*rest.Request, error) {
	mapping, err := c.mapping(ref.Kind)
	if err != nil {
		return nil, err
	}
	prefix := []string{"apis", ref.Kind.Group, ref.Kind.Version}
	if ref.Kind.Group == "" {
		prefix = []string{"api", ref.Kind.Version}
	}
	request := c.rest.Verb(verb).AbsPath(prefix...).Resource(mapping.Resource.Resource)
	if ref.Namespace != "" && mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		request.Namespace(ref.Namespace)
	}
	if ref.Name != "" {
		request.Name(ref.Name)
	}
	return request, nil
}

func (c *Client) do(ctx context.Context, request *rest.Request, finishOnceSent bool) ([]byte, error) {
	if err := request.Error(); err != nil {
		return nil, err
	}
	select {
	case c.inFlight <- struct{}{}:
		defer func() { <-c.inFlight }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if finishOnceSent {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	ctx, done := c.session.guard(ctx)
	result := request.Do(ctx)
	if err := done(result.Error()); err != nil {
		return nil, markUnanswered(err)
	}
	return result.Raw()
}

var errNoName = errors.New("metadata.name is required")

// GetJSON reads an object from the API server, whole.
func (c *Client) GetJSON(ctx context.Context, ref Ref) ([]byte, error) {
	if ref.Name == "" {
		return nil, errNoName
	}
	c, err := c.In(ref.Cluster)
	if err != nil {
		return nil, err
	}
	request, err := c.request(http.MethodGet, ref)
	if err != nil {
		return nil, err
	}
	return c.do(ctx, request, false)
}

// Get reads an object from the API server.
func (c *Client) Get(ctx context.Context, ref Ref) (*Object, error) {
	c, err := c.In(ref.Cluster)
	if err != nil {
		return nil, err
	}
	mirrored := c.mirrorOf(ref.Kind).peek(ref)
	data, err := c.GetJSON(ctx, ref)
	if apierrors.IsNotFound(err) && mirrored != nil {
		c.learnGone(mirrored)
	}
	if err != nil {
		return nil, err
	}
	object, err := c.parse(data, ref.Kind)
	if err == nil {
		c.learn(object)
	}
	return object, err
}

// Find is Get that returns nil for an object, or a whole kind, that does not exist or is never stored.
func (c *Client) Find(ctx context.Context, ref Ref) (*Object, error) {
	object, err := c.Get(ctx, ref)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) || apierrors.IsMethodNotSupported(err) {
		return nil, nil
	}
	return object, err
}

// Logs returns the log of a pod's container.
func (c *Client) Logs(ctx context.Context, pod Ref, options *corev1.PodLogOptions) ([]byte, error) {
	c, err := c.In(pod.Cluster)
	if err != nil {
		return nil, err
	}
	request, err := c.request(http.MethodGet, pod)
	if err != nil {
		return nil, err
	}
	request.SubResource("log").SetHeader("Accept", "*/*").SpecificallyVersionedParams(options, scheme.ParameterCodec, corev1.SchemeGroupVersion)
	return c.do(ctx, request, false)
}

// Version returns the API server's version.
func (c *Client) Version(ctx context.Context) (info version.Info, err error) {
	if c.session != nil {
		return c.session.version, nil
	}
	data, err := c.do(ctx, c.rest.Get().AbsPath("version"), false)
	if err == nil {
		err = json.Unmarshal(data, &info)
	}
	return info, err
}
