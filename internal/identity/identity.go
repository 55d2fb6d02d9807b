// Package identity says whom an Application or WorkflowRun acts as: the users who wrote it. It
// seals the record of those users, carries them in a context, and turns them into requests.
package identity

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// User is a user as the API server authenticated it. The zero User stands for whoever wrote
// something unrecorded, and acts as the user that the operator has named for that.
type User struct {
	Name   string              `json:"name,omitempty"`
	UID    string              `json:"uid,omitempty"`
	Groups []string            `json:"groups,omitempty"`
	Extra  map[string][]string `json:"extra,omitempty"`
}

// Authors are all who have had a hand in something. It acts as the first, and may do only what
// every one of them may.
type Authors []User

// With returns the authors, and after them those of others who are new.
func (a Authors) With(others ...User) Authors {
	all := slices.Clone(a)
	for _, other := range others {
		if !slices.ContainsFunc(all, func(known User) bool { return reflect.DeepEqual(known, other) }) {
			all = append(all, other)
		}
	}
	return all
}

// actor is what a context carries.
type actor struct {
	authority *Authority
	authors   Authors
	owner     types.NamespacedName
}

type actorKey struct{}

func actorOf(ctx context.Context) *actor {
	acting, _ := ctx.Value(actorKey{}).(*actor)
	return acting
}

// Act returns a context whose requests are made for an owner, as its authors.
func (a *Authority) Act(ctx context.Context, owner types.NamespacedName, authors Authors) context.Context {
	if len(authors) == 0 {
		authors = Authors{{}}
	}
	return context.WithValue(ctx, actorKey{}, &actor{authority: a, authors: authors, owner: owner})
}

// Without returns a context whose requests are the controller's own.
func Without(ctx context.Context) context.Context {
	if actorOf(ctx) == nil {
		return ctx
	}
	return context.WithValue(ctx, actorKey{}, (*actor)(nil))
}

// OwnerIn returns the owner that a context acts for. acting is false for the controller's own.
func OwnerIn(ctx context.Context) (owner types.NamespacedName, acting bool) {
	if actor := actorOf(ctx); actor != nil {
		return actor.owner, true
	}
	return owner, false
}

// ActsAsAll reports whether a context is held to the rights of each of the authors.
func ActsAsAll(ctx context.Context, authors Authors) bool {
	actor := actorOf(ctx)
	return actor != nil && len(actor.authors.With(authors...)) == len(actor.authors)
}
