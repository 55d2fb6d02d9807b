package ui

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
	"github.com/lateen-dev/lateen/internal/revisiondiff"
)

// diff compares the revisions `from` and `to`, with their secrets masked. With no `from`, all of `to` is new.
func (s *Server) diff(ctx context.Context, r *http.Request, owner client.Object) (any, error) {
	app, err := application(owner)
	if err != nil {
		return nil, err
	}
	revisions, err := operate.Revisions(ctx, s.options.Client, app)
	if err != nil {
		return nil, err
	}
	find := func(name string) (*v1beta1.ApplicationRevision, error) {
		if i := slices.IndexFunc(revisions, func(revision v1beta1.ApplicationRevision) bool { return revision.Name == name }); i >= 0 {
			return &revisions[i], nil
		}
		return nil, apierrors.NewBadRequest(fmt.Sprintf("%s has no revision %q", app.Name, name))
	}
	nothing := &v1beta1.ApplicationRevision{}
	from, errFrom := nothing, error(nil)
	if name := r.FormValue("from"); name != "" {
		from, errFrom = find(name)
	}
	to, errTo := find(r.FormValue("to"))
	if err := errors.Join(errFrom, errTo); err != nil {
		return nil, err
	}
	return revisiondiff.Compare(from, to, func(revision, other *v1beta1.ApplicationRevision) ([]client.Object, error) {
		if revision == nothing {
			return nil, nil
		}
		objects, err := revisiondiff.Frozen(revision, other)
		for i := 0; i < len(objects) && err == nil; i++ {
			objects[i], err = s.masker.Object(objects[i])
		}
		return objects, err
	})
}
