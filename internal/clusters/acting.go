package clusters

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/lateen-dev/lateen/internal/identity"
)

// MayRead reports whether the authors in a context may be shown an object from a mirror.
func (c *Client) MayRead(ctx context.Context, ref Ref) bool {
	if ref.Cluster != "" { // its credentials are all or nothing
		return c.members != nil && identity.MayUseSecret(ctx, c.members.namespace, ref.Cluster) == nil
	}
	mapping, err := c.mapping(ref.Kind)
	if err != nil {
		return false
	}
	access := identity.Access{Verb: "get", Resource: mapping.Resource.GroupResource(), Name: ref.Name}
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		access.Namespace = ref.Namespace
	}
	return identity.Check(ctx, access) == nil
}

// FindAs is [Client.Find] for a typed object.
func FindAs[T any](ctx context.Context, client *Client, ref Ref) (*T, error) {
	object, err := client.Find(ctx, ref)
	if object == nil {
		return nil, err
	}
	decoded := new(T)
	return decoded, object.Decode(decoded)
}
