package ui

import (
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/ui/view"
)

// ownerKind is view.Application or view.WorkflowRun.
type ownerKind string

func (k ownerKind) newObject() client.Object {
	if k == view.Application {
		return &v1beta1.Application{}
	}
	return &v1alpha1.WorkflowRun{}
}

func (k ownerKind) newList() client.ObjectList {
	if k == view.Application {
		return &v1beta1.ApplicationList{}
	}
	return &v1alpha1.WorkflowRunList{}
}

// ownerIn returns the owner that a request's path names.
func ownerIn(r *http.Request) (ownerKind, client.ObjectKey, error) {
	kind, key := ownerKind(r.PathValue("kind")), client.ObjectKey{Namespace: r.PathValue("namespace"), Name: r.PathValue("name")}
	if kind != view.Application && kind != view.WorkflowRun ||
		len(validation.IsDNS1123Label(key.Namespace))+len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		return kind, key, apierrors.NewBadRequest(fmt.Sprintf("%q names no Application or WorkflowRun", string(kind)+"/"+key.String()))
	}
	return kind, key, nil
}
