package rollout

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
)

// A release is reserved in the root tracker, then gets its cargo, and then its record. They go in
// the opposite order, so that a record always has its cargo and nothing is ever untracked.

// reportEvery is the least time between writes that change only a record's Report.
const reportEvery = time.Second

// release is a stored release, and what this process knows of it besides.
type release struct {
	// record is replaced and never changed. Only its Report may differ from what stored holds.
	record   *Record
	stored   *clusters.Object
	text     []byte
	storedAt time.Time
	cargo    *cargo

	watchedSince time.Time
	analysis     *analysis
	// mask hides the secrets of the step that last asked about the release.
	mask func(string) string
	// marks holds those that this process has made in this round.
	marks         map[string]bool
	autoscalers   map[string]autoscaler
	autoscalersAt time.Time
}

func (k *Keeper) refOf(kind schema.GroupVersionKind, id string) clusters.Ref {
	return clusters.Ref{Kind: kind, Namespace: k.Owner.Namespace, Name: suffixed(k.Owner.Name, "-release-"+id, validation.DNS1123SubdomainMaxLength)}
}

// load takes in a record that is new to this process.
func (k *Keeper) load(ctx context.Context, ledger *apply.Ledger, id string) error {
	stored, err := ledger.Live(ctx, k.refOf(configMapKind, id))
	if err != nil {
		return err
	} else if stored == nil || !ledger.Owns(stored) {
		delete(k.releases, id)
		return nil
	}
	r := k.releases[id]
	if r != nil && r.stored.ResourceVersion == stored.ResourceVersion {
		return nil
	} else if r == nil {
		r = &release{watchedSince: time.Now(), marks: map[string]bool{}}
	}
	var configMap corev1.ConfigMap
	if err := stored.Decode(&configMap); err != nil {
		return err
	}
	record, err := Read(configMap.Data)
	if err != nil {
		return fmt.Errorf("%s: %w", stored.Ref(), err)
	}
	secret, err := ledger.Live(ctx, k.refOf(secretKind, id))
	if err != nil {
		return err
	} else if secret == nil {
		return fmt.Errorf("%s is gone, and the release cannot go on without it; delete the ConfigMap of that name and undo the release by hand", k.refOf(secretKind, id))
	}
	if r.cargo, err = readCargo(secret); err != nil {
		return err
	}
	if r.record, r.stored, r.text = record, stored, []byte(configMap.Data[recordKey]); k.releases == nil {
		k.releases = map[string]*release{}
	}
	k.releases[id] = r
	return nil
}

func (k *Keeper) create(ctx context.Context, ledger *apply.Ledger, record *Record, load *cargo) error {
	ctx = identity.Without(ctx)
	ref, secretRef := k.refOf(configMapKind, record.ID), k.refOf(secretKind, record.ID)
	secret, err := load.secret(secretRef, record.ID)
	if err != nil {
		return err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := ledger.Reserve(ctx, record.ID, append(record.scaffolding(), secretRef, ref)); err != nil {
		return err
	}
	configMap := newObject(ref, map[string]string{LabelRelease: record.ID}, tree{"data": tree{recordKey: string(text)}})
	for _, object := range []*unstructured.Unstructured{secret, configMap} {
		if _, err := ledger.Write(ctx, apply.NewManifest(object)); err != nil {
			return err
		}
	}
	return k.load(ctx, ledger, record.ID)
}

func (k *Keeper) saveCargo(ctx context.Context, ledger *apply.Ledger, r *release, load *cargo) error {
	secret, err := load.secret(k.refOf(secretKind, r.record.ID), r.record.ID)
	if err == nil {
		_, err = ledger.Write(identity.Without(ctx), apply.NewManifest(secret))
	}
	if err == nil {
		r.cargo = load
	}
	return err
}

// save makes next the release's record. A decision is stored at once, and decided is then true. A
// mere report is stored when one has not been for a while, and dueAt is when that will be.
func (k *Keeper) save(ctx context.Context, ledger *apply.Ledger, r *release, next *Record) (decided bool, dueAt time.Time, err error) {
	before := *r.record
	before.Report = next.Report
	unchanged, beforeErr := json.Marshal(&before)
	text, err := json.Marshal(next)
	if err := errors.Join(beforeErr, err); err != nil {
		return false, dueAt, err
	}
	if decided = !bytes.Equal(text, unchanged); !decided {
		if r.record = next; bytes.Equal(text, r.text) {
			return false, dueAt, nil
		} else if time.Since(r.storedAt) < reportEvery {
			return false, r.storedAt.Add(reportEvery), nil
		}
	}
	stored, err := patch(identity.Without(ctx), ledger, r.stored, tree{"data": tree{recordKey: string(text)}})
	if err != nil {
		return false, dueAt, err
	}
	r.record, r.stored, r.text, r.storedAt = next, stored, text, time.Now()
	k.announce(&before, next)
	return decided, dueAt, nil
}

// isCurrent asks the API server whether the record is still as this process knows it. A deposed
// leader could otherwise follow an old record with objects that it has read afresh.
func (r *release) isCurrent(ctx context.Context, ledger *apply.Ledger) (bool, error) {
	live, err := ledger.Client.Find(identity.Without(ctx), r.stored.Ref())
	return live != nil && live.ResourceVersion == r.stored.ResourceVersion, err
}

// patch changes an object, provided that nobody else has since it was read.
func patch(ctx context.Context, ledger *apply.Ledger, live *clusters.Object, change tree) (*clusters.Object, error) {
	metadata, _ := change["metadata"].(tree)
	text, err := json.Marshal(with(change, "metadata", with(metadata, "resourceVersion", live.ResourceVersion)))
	if err != nil {
		return nil, err
	}
	return ledger.Applier.Patch(ctx, live.Ref(), text)
}

// forget removes the last of a release.
func (k *Keeper) forget(ctx context.Context, ledger *apply.Ledger, id string) error {
	ctx = identity.Without(ctx)
	for _, kind := range []schema.GroupVersionKind{configMapKind, secretKind} {
		live, err := ledger.Owned(ctx, k.refOf(kind, id))
		if live != nil {
			err = ledger.Discard(ctx, live)
		}
		if err != nil {
			return err
		}
	}
	delete(k.releases, id)
	if err := ledger.Unreserve(ctx, id); err != nil {
		return err
	}
	k.Wake() // what the release has kept from collection may go now
	return nil
}
