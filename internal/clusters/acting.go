package clusters

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/lateen-dev/lateen/internal/identity"
)

// Check returns a Forbidden error unless the authors in a context are allowed an access.
func (c *Client) Check(ctx context.Context, access identity.Access) error {
	return identity.Check(ctx, func(ctx context.Context, review *authorizationv1.SubjectAccessReview) (bool, error) {
		answer, err := c.Create(ctx, Ref{Cluster: access.Cluster, Kind: authorizationv1.SchemeGroupVersion.WithKind("SubjectAccessReview")}, review)
		if err == nil {
			err = answer.DecodeStatus(&review.Status)
		}
		return review.Status.Allowed, err
	}, access)
}

// MayRead reports whether the authors in a context may be shown an object from a mirror.
func (c *Client) MayRead(ctx context.Context, ref Ref) bool {
	cluster, err := c.In(ref.Cluster)
	if err != nil {
		return false
	}
	mapping, err := cluster.mapping(ref.Kind)
	if err != nil {
		return false
	}
	access := identity.Access{Cluster: ref.Cluster, Verb: "get", Resource: mapping.Resource.GroupResource(), Name: ref.Name}
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		access.Namespace = ref.Namespace
	}
	return c.Check(ctx, access) == nil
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
