package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/cache"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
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

	reviews  authorizationclient.SubjectAccessReviewInterface
	verdicts *cache.LRUExpireCache
	asking   singleflight.Group
}

// NewAuthority returns an Authority in which unrecorded stands in for the zero User. It needs
// SetKey before it seals or opens anything.
func NewAuthority(reviews authorizationclient.SubjectAccessReviewInterface, unrecorded User) *Authority {
	return &Authority{unrecorded: unrecorded, reviews: reviews, verdicts: cache.NewLRUExpireCache(cachedVerdicts)}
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
	Verb            string
	Resource        schema.GroupResource
	Namespace, Name string
}

// MayUseSecret is Check for reading a Secret.
func MayUseSecret(ctx context.Context, namespace, name string) error {
	return Check(ctx, Access{Verb: "get", Resource: schema.GroupResource{Resource: "secrets"}, Namespace: namespace, Name: name})
}

// Check returns a Forbidden error unless the context's authors are all allowed an access. The
// controller's own context is allowed everything. Verdicts are up to a minute old.
func Check(ctx context.Context, access Access) error {
	actor := actorOf(ctx)
	if actor == nil {
		return nil
	}
	for _, author := range actor.authors {
		user := actor.authority.resolve(author)
		// Most rights are to all objects of a kind, and then one verdict serves for all.
		anyName := access
		anyName.Name = ""
		allowed, err := actor.authority.allows(ctx, user, anyName)
		if err == nil && !allowed && access.Name != "" {
			allowed, err = actor.authority.allows(ctx, user, access)
		}
		if err != nil {
			return fmt.Errorf("ask what the user %q may do: %w", user.Name, err)
		}
		if !allowed {
			why := fmt.Sprintf("User %q cannot %s it in the namespace %q", user.Name, access.Verb, access.Namespace)
			return apierrors.NewForbidden(access.Resource, access.Name, errors.New(why+actor.hint(author)))
		}
	}
	return nil
}

func (a *Authority) allows(ctx context.Context, user User, access Access) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Name, UID: user.UID, Groups: user.groups(), Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: access.Verb, Group: access.Resource.Group, Resource: access.Resource.Resource, Namespace: access.Namespace, Name: access.Name,
		},
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = values
	}
	question, _ := json.Marshal(review.Spec) // strings always encode
	if allowed, known := a.verdicts.Get(string(question)); known {
		return allowed.(bool), nil
	}
	allowed, err, _ := a.asking.Do(string(question), func() (any, error) {
		// Others may be waiting for this answer, so it does not end with its caller.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(Without(ctx)), reviewTimeout)
		defer cancel()
		answer, err := a.reviews.Create(ctx, review, metav1.CreateOptions{})
		if err != nil {
			return false, err
		}
		lasts := refusedFor
		if answer.Status.Allowed {
			lasts = allowedFor
		}
		a.verdicts.Add(string(question), answer.Status.Allowed, lasts)
		return answer.Status.Allowed, nil
	})
	return allowed.(bool), err
}

// hint says why a refused user matters, where the owner's last author would not guess.
func (a *actor) hint(refused User) string {
	takeOver := fmt.Sprintf("; to act as yourself alone, annotate %s with %s=%s", a.owner, Annotation, TakeOver)
	switch {
	case refused.Name == "":
		return " (that user stands in for an author who was not recorded" + takeOver + ", and likewise its namespace's definitions)"
	case len(a.authors) > 1:
		return " (it has several authors, and may do only what all of them may" + takeOver + ", and use no definition, Workflow or Policy of that user)"
	default:
		return ""
	}
}
