// Package clusters is the controller's access to a cluster: requests for objects of any kind, and
// mirrors of them that follow both the API server's watches and our own writes.
package clusters

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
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

// write is not cancelled once it is sent: its caller would not know whether it had landed.
func (c *Client) write(ctx context.Context, verb string, ref Ref, body any, shapes ...func(*rest.Request)) (*Object, error) {
	if verb == http.MethodPost {
		ref.Name = ""
	} else if ref.Name == "" { // it would address the whole collection
		return nil, errNoName
	}
	c, err := c.In(ref.Cluster)
	if err != nil {
		return nil, err
	}
	request, err := c.request(verb, ref)
	if err != nil {
		return nil, err
	}
	text, isText := body.(json.RawMessage)
	if !isText {
		if text, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	// We read no warnings, and the server would parse the body a second time to find them.
	request.Param("fieldValidation", metav1.FieldValidationIgnore)
	request.Param("fieldManager", FieldManager).SetHeader("Content-Type", "application/json").Body(escapeForYAML(text))
	for _, shape := range shapes {
		shape(request)
	}
	data, err := c.do(ctx, request, true)
	if err != nil {
		return nil, err
	}
	return c.parse(data, ref.Kind)
}

// escapeForYAML escapes the characters that JSON allows in a string and YAML refuses or reads as a
// line break. The server reads a server-side apply as YAML.
func escapeForYAML(text []byte) []byte {
	unsafe := func(r rune) bool { return 0x7f <= r && r <= 0x9f || r == 0xfffe || r == 0xffff }
	var escaped []byte
	for i := bytes.IndexFunc(text, unsafe); i >= 0; i = bytes.IndexFunc(text, unsafe) {
		r, size := utf8.DecodeRune(text[i:])
		escaped, text = fmt.Appendf(append(escaped, text[:i]...), `\u%04x`, r), text[i+size:]
	}
	if escaped == nil {
		return text
	}
	return append(escaped, text...)
}

// store is a write whose reply is the object as it is now stored.
func (c *Client) store(ctx context.Context, verb string, ref Ref, body any, shapes ...func(*rest.Request)) (*Object, error) {
	c, err := c.In(ref.Cluster)
	if err != nil {
		return nil, err
	}
	return c.learning(ref, func() (*Object, error) { return c.write(ctx, verb, ref, body, shapes...) })
}

func dryRun(r *rest.Request) { r.Param("dryRun", metav1.DryRunAll) }

func patchOf(kind types.PatchType) func(*rest.Request) {
	return func(r *rest.Request) {
		if r.SetHeader("Content-Type", string(kind)); kind == types.ApplyPatchType {
			r.Param("force", "true")
		}
	}
}

// Create creates the object that ref names. A body is a json.RawMessage, or encodes as JSON.
func (c *Client) Create(ctx context.Context, ref Ref, body any) (*Object, error) {
	return c.store(ctx, http.MethodPost, ref, body)
}

// CheckCreate returns the error, if any, that Create would give once the name were free.
func (c *Client) CheckCreate(ctx context.Context, ref Ref, body any) error {
	_, err := c.write(ctx, http.MethodPost, ref, body, dryRun)
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// Update replaces an object.
func (c *Client) Update(ctx context.Context, ref Ref, body any) (*Object, error) {
	return c.store(ctx, http.MethodPut, ref, body)
}

// UpdateStatus replaces an object's status, provided that the object has not changed since.
func (c *Client) UpdateStatus(ctx context.Context, object *Object, status any) (*Object, error) {
	body := struct {
		metav1.PartialObjectMetadata
		Status any `json:"status"`
	}{metav1.PartialObjectMetadata{TypeMeta: object.TypeMeta, ObjectMeta: metav1.ObjectMeta{
		Name: object.Name, Namespace: object.Namespace, UID: object.UID, ResourceVersion: object.ResourceVersion,
	}}, status}
	return c.store(ctx, http.MethodPut, object.Ref(), body, func(r *rest.Request) { r.SubResource("status") })
}

// Patch patches an object. A server-side apply takes fields from other managers.
func (c *Client) Patch(ctx context.Context, ref Ref, kind types.PatchType, body any) (*Object, error) {
	return c.store(ctx, http.MethodPatch, ref, body, patchOf(kind))
}

// TryPatch returns what Patch would, and changes nothing.
func (c *Client) TryPatch(ctx context.Context, ref Ref, kind types.PatchType, body any) (*Object, error) {
	return c.write(ctx, http.MethodPatch, ref, body, patchOf(kind), dryRun)
}

// MetadataPatch is a change to an object's metadata. A nil value removes its key.
type MetadataPatch struct {
	Labels          map[string]*string `json:"labels,omitempty"`
	Annotations     map[string]*string `json:"annotations,omitempty"`
	Finalizers      *[]string          `json:"finalizers,omitempty"`
	ResourceVersion string             `json:"resourceVersion"`
}

// PatchMetadata changes an object's metadata, provided that the object has not changed since.
func (c *Client) PatchMetadata(ctx context.Context, object *Object, patch MetadataPatch) (*Object, error) {
	patch.ResourceVersion = object.ResourceVersion
	return c.Patch(ctx, object.Ref(), types.MergePatchType, map[string]MetadataPatch{"metadata": patch})
}

// RemoveFinalizers is PatchMetadata for finalizers. It returns nil if the object is now gone.
func (c *Client) RemoveFinalizers(ctx context.Context, object *Object, names ...string) (*Object, error) {
	c, err := c.In(object.Cluster)
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(append([]string{}, object.Finalizers...), func(name string) bool { return slices.Contains(names, name) })
	patched, err := c.PatchMetadata(ctx, object, MetadataPatch{Finalizers: &others})
	if apierrors.IsNotFound(err) || err == nil && object.DeletionTimestamp != nil && len(others) == 0 {
		c.learnGone(object)
		return nil, nil
	}
	return patched, err
}

// Delete deletes an object, provided that it has not changed since, and leaves its dependents to
// the garbage collector. gone is false if finalizers or a grace period keep it for now.
func (c *Client) Delete(ctx context.Context, object *Object) (gone bool, err error) {
	if c, err = c.In(object.Cluster); err != nil {
		return false, err
	}
	options := metav1.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: &object.UID, ResourceVersion: &object.ResourceVersion},
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	}
	reply, err := c.write(ctx, http.MethodDelete, object.Ref(), options)
	if err != nil && !apierrors.IsNotFound(err) {
		return false, err
	}
	// The reply is a Status, or the object in its last state.
	if err == nil && reply.DeletionTimestamp != nil {
		c.learn(reply)
		return false, nil
	}
	c.learnGone(object)
	return true, nil
}
