package apply

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
)

// A tracker is cluster-scoped and no Secret, so the manifests of its Secrets are kept in a vault:
// a Secret of its own, in the Application's namespace.
const (
	vaultType    corev1.SecretType = "lateen.dev/tracked-secrets"
	maxVaultSize                   = corev1.MaxSecretSize
)

var errVaultTooLarge = fmt.Errorf("the Secrets are %w", errTooLarge)

func (l *Ledger) vaultRef(tracker metav1.ObjectMeta) clusters.Ref {
	hash, _ := hashOf([]string{tracker.Name, tracker.Annotations[annotationSequence]}) // strings always encode
	return clusters.Ref{Kind: secretKind, Namespace: l.owner.Namespace, Name: l.owner.Name + "-tracked-" + hash}
}

func vaultKey(entryKey string) string {
	hash, _ := hashOf(entryKey) // a string always encodes
	return hash
}

// openVault returns an empty Secret, with no resource version, if there is none.
func (l *Ledger) openVault(ctx context.Context, tracker metav1.ObjectMeta) (*corev1.Secret, error) {
	ctx = identity.Without(ctx)
	ref := l.vaultRef(tracker)
	vault := &corev1.Secret{Type: vaultType, Data: map[string][]byte{}}
	object, err := l.lookUp(ctx, ref)
	if err != nil {
		return nil, err
	}
	if object != nil {
		return vault, object.Decode(vault)
	}
	vault.SetGroupVersionKind(secretKind)
	vault.Name, vault.Namespace, vault.Labels = ref.Name, ref.Namespace, l.ownerLabels()
	vault.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: v1beta1.GroupVersion.String(), Kind: "Application", Name: l.owner.Name, UID: l.owner.UID,
	}}
	return vault, nil
}

func (l *Ledger) storeSecrets(ctx context.Context, tracker metav1.ObjectMeta, draft *draft) (err error) {
	var vault *corev1.Secret
	for key, c := range draft.changes {
		if c.secret == nil {
			continue
		}
		if vault == nil {
			if vault, err = l.openVault(ctx, tracker); err != nil {
				return err
			}
		}
		vault.Data[vaultKey(key)] = c.secret
	}
	if vault == nil {
		return nil
	}
	size := 0
	for _, text := range vault.Data {
		size += len(text)
	}
	if size > maxVaultSize {
		return errVaultTooLarge
	}
	write := l.Client.Update
	if vault.ResourceVersion == "" {
		write = l.Client.Create
	}
	_, err = write(ctx, l.vaultRef(tracker), vault)
	return err
}

// desiredOf returns the manifest of an entry, or nil if none was kept.
func (l *Ledger) desiredOf(ctx context.Context, b *book, entry v1beta1.ManagedResource) (*desired, error) {
	if entry.Raw != nil {
		return l.storedDesired(entry, entry.Raw.Raw)
	}
	if RefOf(entry.AppliedResource).Kind != secretKind {
		return nil, nil
	}
	vault, err := l.openVault(ctx, b.object.ObjectMeta)
	if err != nil {
		return nil, err
	}
	if text := vault.Data[vaultKey(keyOf(entry.AppliedResource))]; text != nil {
		return l.storedDesired(entry, text)
	}
	return nil, nil
}

func (b *book) listsSecret() bool {
	return slices.ContainsFunc(b.ManagedResources, func(entry v1beta1.ManagedResource) bool { return RefOf(entry.AppliedResource).Kind == secretKind })
}

func (l *Ledger) dropVault(ctx context.Context, b *book) error {
	if !b.listsSecret() {
		return nil
	}
	vault, err := l.lookUp(ctx, l.vaultRef(b.object.ObjectMeta))
	if vault != nil {
		_, err = l.Client.Delete(ctx, vault)
	}
	return err
}

// sweepVaults deletes those that have no tracker. A vault is written first, and its run may have
// got no further. An Application that lists no Secret is not worth a watch on Secrets.
func (l *Ledger) sweepVaults(ctx context.Context, s shelf) error {
	if !slices.ContainsFunc(s.all(), (*book).listsSecret) {
		return nil
	}
	secrets, err := l.watch(clusters.Ref{Kind: secretKind})
	if err != nil {
		return err
	}
	for _, object := range secrets.Owned(l.owner.NamespacedName) {
		var secret corev1.Secret
		isOurs := slices.ContainsFunc(object.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == l.owner.UID })
		inUse := slices.ContainsFunc(s.all(), func(b *book) bool { return l.vaultRef(b.object.ObjectMeta) == object.Ref() })
		if isOurs && !inUse && object.Decode(&secret) == nil && secret.Type == vaultType {
			if _, err := l.Client.Delete(identity.Without(ctx), object); err != nil {
				return err
			}
		}
	}
	return nil
}
