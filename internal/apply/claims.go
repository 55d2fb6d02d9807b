package apply

import (
	"context"
	"maps"
	"regexp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// mustKeep reports whether an object is released instead of deleted: by its entry, by a policy, for
// what lies in it, or because it holds data and no rule selects it.
func (l *Ledger) mustKeep(ctx context.Context, live *clusters.Object, byEntry bool, why occasion) (bool, error) {
	if shelters, err := l.sheltersKept(live.Ref(), why); shelters || err != nil {
		return shelters, err
	}
	switch retention := l.owner.Policies.Retention(subjectOf(live)); {
	case byEntry || why == onOrphan || retention.Keep || l.owner.Policies.ReadOnly(subjectOf(live)):
		return true, nil
	case retention.Selected:
		return false, nil
	default:
		return l.holdsData(ctx, live)
	}
}

func (a *Applier) holdsData(ctx context.Context, live *clusters.Object) (bool, error) {
	if live.GroupVersionKind() != namespaceKind {
		return live.GroupVersionKind() == claimKind, nil
	}
	claims, err := a.Client.List(ctx, clusters.Query{Cluster: live.Cluster, Kind: claimKind, Namespace: live.Name, MetadataOnly: true})
	return slices.ContainsFunc(claims, func(claim *clusters.Object) bool { return claim.DeletionTimestamp == nil }), err
}

// removeClaimsOf treats the claims that a StatefulSet made as if its component had rendered them.
func (l *Ledger) removeClaimsOf(ctx context.Context, live *clusters.Object, why occasion) error {
	if len(l.owner.Policies.Collection.Rules) == 0 || OwnerOf(live) != l.owner.NamespacedName {
		return nil
	}
	claims, err := l.claimsOf(ctx, live)
	if err != nil || len(claims) == 0 {
		return err
	}
	// The precondition of the StatefulSet's own deletion would come too late for its claims.
	if now, err := l.Client.Get(ctx, live.Ref()); err != nil {
		return err
	} else if now.UID != live.UID || fingerprint(now) != fingerprint(live) {
		return apierrors.NewConflict(resourceOf(live.Ref()), live.Name, errMustRead)
	}
	for _, claim := range claims {
		subject := policy.Subject{Kind: claimKind.Kind, Name: claim.Name, Labels: map[string]string{oam.LabelComponent: live.Labels[oam.LabelComponent]}}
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
	claims, err := l.Client.List(ctx, clusters.Query{Cluster: live.Cluster, Kind: claimKind, Namespace: set.Namespace})
	var names []*regexp.Regexp
	for _, template := range set.Spec.VolumeClaimTemplates {
		names = append(names, regexp.MustCompile("^"+regexp.QuoteMeta(template.Name+"-"+set.Name)+`-\d+$`))
	}
	return slices.DeleteFunc(claims, func(claim *clusters.Object) bool {
		if claim.Labels[oam.LabelRenderHash] != "" { // an Application rendered it, and its entry decides
			return true
		}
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
	if err := l.addToRoot(ctx, entry); err != nil {
		return err
	}
	labels := l.ownerLabels()
	maps.Copy(labels, subject.Labels)
	patch := clusters.MetadataPatch{Labels: map[string]*string{}}
	for key, value := range labels {
		patch.Labels[key] = &value
	}
	_, err := l.Client.PatchMetadata(ctx, claim, patch)
	return err
}
