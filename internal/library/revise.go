package library

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
)

// annotationStandsFor has the name that pins use, on a revision that could not be given it because
// a definition of another kind has the same name.
const annotationStandsFor = "lateen.dev/stands-for"

// record writes the revision that a definition's spec calls for, if it is missing, and adds it to h.
func (l *Library) record(ctx context.Context, h *history) (*entry, error) {
	current, err := h.current()
	if err != nil || current.stored != nil {
		return current.stored, err
	}
	body := revisionOf(h, current)
	if h.heldByAnotherKind(current.name) {
		body.Name += "-" + strings.ToLower(string(h.definition.Type))
		body.Annotations = map[string]string{annotationStandsFor: current.name}
	}
	ref := clusters.Ref{Kind: revisionKind, Namespace: body.Namespace, Name: body.Name}
	created, err := l.options.Client.Create(ctx, ref, body)
	if apierrors.IsAlreadyExists(err) {
		if err := l.Fetch(ctx, ref); err != nil { // The next attempt will know of it.
			return nil, err
		}
	}
	if err != nil {
		return nil, fmt.Errorf("create %s: %w", ref, err)
	}
	l.refresh(created)
	stored := parse(created)
	h.revisions = append(h.revisions, stored)
	return stored, stored.err
}

func revisionOf(h *history, current revision) *v1beta1.DefinitionRevision {
	def := h.definition
	body := &v1beta1.DefinitionRevision{
		ObjectMeta: dependentOf(h.object, current.name, nameLabel(def.Type)),
		Spec:       v1beta1.DefinitionRevisionSpec{Revision: current.number, RevisionHash: def.Hash, DefinitionType: def.Type},
	}
	body.SetGroupVersionKind(revisionKind)
	switch object := def.Object.(type) {
	case *v1beta1.ComponentDefinition:
		body.Spec.ComponentDefinition = object
	case *v1beta1.TraitDefinition:
		body.Spec.TraitDefinition = object
	case *v1beta1.PolicyDefinition:
		body.Spec.PolicyDefinition = object
	case *v1beta1.WorkflowStepDefinition:
		body.Spec.WorkflowStepDefinition = object
	}
	return body
}

// dependentOf is the metadata of an object that goes with owner: it has its labels, and its name
// under nameLabel if that fits in a label.
func dependentOf(owner *clusters.Object, name, nameLabel string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name: name, Namespace: owner.Namespace, Labels: labels.Merge(owner.Labels, nil),
		OwnerReferences: []metav1.OwnerReference{{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID}},
	}
	if len(validation.IsValidLabelValue(owner.Name)) == 0 {
		meta.Labels[nameLabel] = owner.Name
	}
	return meta
}

// prune deletes the oldest revisions beyond the limit, and reports whether it spared any.
func (l *Library) prune(ctx context.Context, h *history, current *entry) (spared bool, err error) {
	others := slices.DeleteFunc(slices.Clone(h.revisions), func(r *entry) bool { return r == current })
	excess := others[:max(0, len(others)-max(0, l.options.RevisionLimit))]
	isPinned := func(_, _ string) bool { return false }
	if len(excess) > 0 && l.options.Pins != nil {
		if isPinned, err = l.options.Pins(ctx); err != nil {
			return false, err
		}
	}
	for _, r := range excess {
		if isPinned(r.definition.Namespace, r.definition.Name) {
			spared = true
			continue
		}
		if r.object.DeletionTimestamp != nil {
			continue
		}
		if _, err := l.options.Client.Delete(ctx, r.object); err != nil {
			return spared, fmt.Errorf("delete %s: %w", r.object.Ref(), err)
		}
		l.refresh(r.object)
	}
	return spared, nil
}
