package admission

import (
	"context"
	"maps"
	"net/http"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/internal/identity"
)

// attribute records who has had a hand in an object, whatever its annotation claims.
func (s *Server) attribute(_ context.Context, request admission.Request) admission.Response {
	object, old, err := decode[unstructured.Unstructured](request)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	annotations := object.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	record := s.recordFor(request, object, old)
	if record == annotations[identity.Annotation] {
		return admission.Allowed("")
	}
	if annotations[identity.Annotation] = record; record == "" {
		delete(annotations, identity.Annotation)
	}
	return admission.Patched("", jsonpatch.NewOperation("add", "/metadata/annotations", annotations))
}

// recordFor makes the writer of a new spec its only author. Any lesser change adds its writer to
// the others, since it may steer what they wrote, but must not lend it more rights.
func (s *Server) recordFor(request admission.Request, object, old *unstructured.Unstructured) string {
	subject, requesters := identity.Subject(object.Object), identity.Requesters(request.UserInfo)
	alone := s.Authority.Record(request.Namespace, subject, requesters)
	// The API server calls again if another webhook has changed the object.
	if claimed := object.GetAnnotations()[identity.Annotation]; old == nil || claimed == identity.TakeOver || claimed == alone {
		return alone
	}
	recorded, oldSubject := old.GetAnnotations()[identity.Annotation], identity.Subject(old.Object)
	switch {
	case subject == oldSubject && maps.Equal(steering(object), steering(old)):
		return recorded
	case subject != oldSubject && !outlivesSpec(object, old):
		return alone
	case recorded == "" && object.GetKind() == kindRevision: // the controller wrote it
		return alone
	}
	return s.Authority.Record(request.Namespace, subject, s.Authority.Open(request.Namespace, oldSubject, recorded).With(requesters...))
}

// outlivesSpec reports whether what the old spec said may still run after it is replaced.
func outlivesSpec(object, old *unstructured.Unstructured) bool {
	version := object.GetAnnotations()[oam.AnnotationPublishVersion]
	pinned := object.GetKind() == kindApplication && version != "" && version == old.GetAnnotations()[oam.AnnotationPublishVersion]
	return pinned || object.GetKind() == kindWorkflowRun || object.GetKind() == kindRevision
}

// steering returns the labels and annotations that can bear on what is done. That is nearly all,
// since templates read them and objects inherit them.
func steering(object *unstructured.Unstructured) map[string]string {
	entries := map[string]string{}
	for key, value := range object.GetLabels() {
		if key != oam.LabelPause && key != oam.LabelShard {
			entries["label "+key] = value
		}
	}
	for key, value := range object.GetAnnotations() {
		if key != identity.Annotation && key != corev1.LastAppliedConfigAnnotation {
			entries["annotation "+key] = value
		}
	}
	return entries
}
