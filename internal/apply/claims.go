package apply

import (
	"context"
	"maps"
	"regexp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// mustKeep reports whether an object is released instead of deleted: by its entry, by a rule, or
// because it holds data and no rule selects it.
func (l *Ledger) mustKeep(ctx context.Context, live *clusters.Object, byEntry bool) (bool, error) {
	retention := l.owner.Policies.Retention(subjectOf(live))
	switch {
	case byEntry || retention.Keep:
		return true, nil
	case retention.Selected:
		return false, nil
	case live.GroupVersionKind() == namespaceKind:
		claims, err := l.Client.List(ctx, clusters.Query{Kind: claimKind, Namespace: live.Name, MetadataOnly: true})
		return slices.ContainsFunc(claims, func(claim *clusters.Object) bool { return claim.DeletionTimestamp == nil }), err
	default:
		return live.GroupVersionKind() == claimKind, nil
	}
}

// removeClaimsOf treats the claims that a StatefulSet made as if its component had rendered them.
func (l *Ledger) removeClaimsOf(ctx context.Context, live *clusters.Object, why occasion) error {
	if len(l.owner.Policies.Collection.Rules) == 0 {
		return nil
	}
	claims, err := l.claimsOf(ctx, live)
	if err != nil {
		return err
	}
	for _, claim := range claims {
		subject := policy.Subject{Kind: claimKind.Kind, Name: claim.Name, Labels: map[string]string{
			oam.LabelComponent: live.Labels[oam.LabelComponent], oam.LabelWorkloadType: live.Labels[oam.LabelWorkloadType],
		}}
		switch retention := l.owner.Policies.Retention(subject); {
		case !retention.Selected || retention.Keep:
		case retention.Lifetime == policy.OnAppDelete && why == onUpdate:
			err = l.holdUntilDeletion(ctx, claim, subject)
		default:
			_, err = l.Client.Delete(ctx, claim)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// claimsOf finds a StatefulSet's claims as its controller does: by its selector, and their names.
func (l *Ledger) claimsOf(ctx context.Context, live *clusters.Object) ([]*clusters.Object, error) {
	var set appsv1.StatefulSet
	if err := live.Decode(&set); err != nil || len(set.Spec.VolumeClaimTemplates) == 0 {
		return nil, err
	}
	claims, err := l.Client.List(ctx, clusters.Query{Kind: claimKind, Namespace: set.Namespace})
	var names []*regexp.Regexp
	for _, template := range set.Spec.VolumeClaimTemplates {
		names = append(names, regexp.MustCompile("^"+regexp.QuoteMeta(template.Name+"-"+set.Name)+`-\d+$`))
	}
	return slices.DeleteFunc(claims, func(claim *clusters.Object) bool {
		for key, value := range set.Spec.Selector.MatchLabels {
			if claim.Labels[key] != value {
				return true
			}
		}
		return !slices.ContainsFunc(names, func(name *regexp.Regexp) bool { return name.MatchString(claim.Name) })
	}), err
}

// holdUntilDeletion moves a claim whose StatefulSet is going into the root tracker.
func (l *Ledger) holdUntilDeletion(ctx context.Context, claim *clusters.Object, subject policy.Subject) error {
	entry := v1beta1.ManagedResource{AppliedResource: ResourceOf(claim.Ref()), Component: subject.Labels[oam.LabelComponent]}
	l.mu.Lock()
	s, err := l.shelfLocked()
	l.draft(v1beta1.TrackerRoot).stage(s.root, change{entry: entry})
	l.mu.Unlock()
	if err != nil {
		return err
	}
	if err := l.commit(ctx, v1beta1.TrackerRoot, func(*book) bool { return false }); err != nil {
		return err
	}
	labels := l.ownerLabels()
	maps.Copy(labels, subject.Labels)
	patch := clusters.MetadataPatch{Labels: map[string]*string{}}
	for key, value := range labels {
		patch.Labels[key] = &value
	}
	_, err = l.Client.PatchMetadata(ctx, claim, patch)
	return err
}
