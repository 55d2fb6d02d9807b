package identity

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
)

// How long a verdict of the API server is used again. A refusal is soon asked anew, since its
// user is likely to be mending it.
const (
	allowedFor     = time.Minute
	refusedFor     = 2 * time.Second
	cachedVerdicts = 16384
	reviewTimeout  = 30 * time.Second
)

// Authority seals and opens records of authors, and knows what they may do.
type Authority struct {
	unrecorded User
	key        atomic.Pointer[[]byte]

	verdicts *cache.LRUExpireCache
	asking   singleflight.Group
}

// NewAuthority returns an Authority in which unrecorded stands in for the zero User. It needs
// SetKey before it seals or opens anything.
func NewAuthority(unrecorded User) *Authority {
	return &Authority{unrecorded: unrecorded, verdicts: cache.NewLRUExpireCache(cachedVerdicts)}
}

// SetKey sets the key of the seals, which all replicas must share.
func (a *Authority) SetKey(key []byte) { a.key.Store(&key) }

func (a *Authority) resolve(user User) User {
	if user.Name == "" {
		return a.unrecorded
	}
	return user
}

// Access is something that a user may be allowed.
type Access struct {
	// Cluster is empty for the local one.
	Cluster         string
	Verb            string
	Resource        schema.GroupResource
	Namespace, Name string
}

// Reviewer puts a question to the API server of an access's cluster.
type Reviewer func(context.Context, *authorizationv1.SubjectAccessReview) (allowed bool, err error)

// Check returns a Forbidden error unless the context's authors are all allowed an access. The
// controller's own context is allowed everything. Verdicts are up to a minute old.
func Check(ctx context.Context, ask Reviewer, access Access) error {
	actor := actorOf(ctx)
	if actor == nil {
		return nil
	}
	for _, author := range actor.authors {
		user := actor.authority.resolve(author)
		// Most rights are to all objects of a kind, and then one verdict serves for all.
		anyName := access
		anyName.Name = ""
		allowed, err := actor.authority.allows(ctx, ask, user, anyName)
		if err == nil && !allowed && access.Name != "" {
			allowed, err = actor.authority.allows(ctx, ask, user, access)
		}
		if err != nil {
			return fmt.Errorf("ask what the user %q may do: %w", user.Name, err)
		}
		if !allowed {
			return apierrors.NewForbidden(access.Resource, access.Name, fmt.Errorf("the user %q cannot %s it", user.Name, access.Verb))
		}
	}
	return nil
}

func (a *Authority) allows(ctx context.Context, ask Reviewer, user User, access Access) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Name, UID: user.UID, Groups: user.groups(), Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: access.Verb, Group: access.Resource.Group, Resource: access.Resource.Resource, Namespace: access.Namespace, Name: access.Name,
		},
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = values
	}
	question, _ := json.Marshal([]any{access.Cluster, review.Spec}) // strings always encode
	if allowed, known := a.verdicts.Get(string(question)); known {
		return allowed.(bool), nil
	}
	allowed, err, _ := a.asking.Do(string(question), func() (any, error) {
		// Others may be waiting for this answer, so it does not end with its caller.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(Without(ctx)), reviewTimeout)
		defer cancel()
		allowed, err := ask(ctx, review)
		if err != nil {
			return false, err
		}
		lasts := refusedFor
		if allowed {
			lasts = allowedFor
		}
		a.verdicts.Add(string(question), allowed, lasts)
		return allowed, nil
	})
	return allowed.(bool), err
}
