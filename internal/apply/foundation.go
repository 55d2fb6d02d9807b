package apply

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// missingFoundation returns the Namespace or CustomResourceDefinition whose absence caused err.
// A definition's name is only its group, since the plural is not known.
func missingFoundation(err error, ref clusters.Ref) (missing clusters.Ref, found bool) {
	// A kind that was served once is still in the mapper, and gets a bare 404.
	if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err) {
		return clusters.Ref{Kind: crdKind, Name: ref.Kind.Group}, true
	}
	var status apierrors.APIStatus
	if apierrors.IsNotFound(err) && errors.As(err, &status) {
		if details := status.Status().Details; details != nil && details.Kind == "namespaces" {
			return clusters.Ref{Kind: namespaceKind, Name: details.Name}, true
		}
	}
	return clusters.Ref{}, false
}

// isFoundation reports whether other objects may need one of this kind to exist first.
func isFoundation(ref clusters.Ref) bool {
	return ref.Kind == namespaceKind || ref.Kind.GroupKind() == crdKind.GroupKind()
}

// liesIn reports whether an object would go with a Namespace or CustomResourceDefinition.
func liesIn(object, foundation clusters.Ref) bool {
	if object.Cluster != foundation.Cluster {
		return false
	}
	if foundation.Kind == namespaceKind {
		return object.Namespace == foundation.Name
	}
	_, group, _ := strings.Cut(foundation.Name, ".")
	return isFoundation(foundation) && object.Kind.Group == group
}
