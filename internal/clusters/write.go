package clusters

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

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
