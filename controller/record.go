package controller

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kubevela/workflow/api/condition"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/identity"
)

const (
	// maxNote is the most bytes that the API server takes in an Event's note.
	maxNote = 1024
	// maxWarnings bounds the Events that one owner's warnings cause until its next run.
	maxWarnings = 20
)

// record is an owner as it was last read or written, with its status of type S.
type record[S any] struct {
	*core
	name      types.NamespacedName
	reference *corev1.ObjectReference
	object    *clusters.Object
	// authorship is as of the last call of act.
	authorship authorship

	// status is what is stored. It is replaced and never changed, so any goroutine may read it.
	status atomic.Pointer[S]
	// digest is that of the status's text, and unconfirmed that of one whose write may or may not have landed.
	digest      [sha256.Size]byte
	unconfirmed *[sha256.Size]byte

	warnedMu sync.Mutex
	warned   map[string]bool
}

func (r *record[S]) open(c *core, object *clusters.Object) {
	r.core, r.name = c, nameOf(nil, object)
	r.reference = &corev1.ObjectReference{APIVersion: object.APIVersion, Kind: object.Kind, Namespace: object.Namespace, Name: object.Name, UID: object.UID}
	r.status.Store(new(S))
}

func (r *record[S]) uid() types.UID { return r.reference.UID }

// refresh takes in the object as it is now. edited reports that someone else has changed its status.
func (r *record[S]) refresh(object *clusters.Object) (edited bool, err error) {
	if r.object != nil && r.object.ResourceVersion == object.ResourceVersion {
		return false, nil
	}
	status := new(S)
	if err := object.DecodeStatus(status); err != nil {
		return false, fmt.Errorf("read the status: %w", err)
	}
	text, err := json.Marshal(status)
	if err != nil {
		return false, err
	}
	digest := sha256.Sum256(text)
	edited = digest != r.digest && (r.unconfirmed == nil || digest != *r.unconfirmed)
	r.object, r.digest, r.unconfirmed = object, digest, nil
	r.status.Store(status)
	return edited, nil
}

// write stores a status, unless it is what is stored. After a conflict the next pass sees what came between.
func (r *record[S]) write(ctx context.Context, status *S) error {
	text, err := json.Marshal(status)
	digest := sha256.Sum256(text)
	if err != nil || digest == r.digest {
		return err
	}
	written, err := r.client.UpdateStatus(identity.Without(ctx), r.object, json.RawMessage(text))
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return r.overtaken(ctx)
	case isTooLarge(err):
		return errStatusTooLarge
	case err != nil:
		r.unconfirmed = &digest
		return fmt.Errorf("write the status: %w", err)
	}
	r.object, r.digest, r.unconfirmed = written, digest, nil
	r.status.Store(status)
	r.deliveries.Cluster.Observe(nil, written) // it is news to an Application that has applied this owner
	return nil
}

// patch changes the owner's metadata.
func (r *record[S]) patch(ctx context.Context, change clusters.MetadataPatch) error {
	patched, err := r.client.PatchMetadata(identity.Without(ctx), r.object, change)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return r.overtaken(ctx)
	} else if err == nil {
		r.object = patched
	}
	return err
}

// errOvertaken ends a pass that someone else's write has made out of date, which is no fault.
var errOvertaken = errors.New("the object has changed")

// overtaken brings the mirror up to date, without waiting for its watch.
func (r *record[S]) overtaken(ctx context.Context) error {
	if _, err := r.client.Find(identity.Without(ctx), r.object.Ref()); err != nil {
		return err
	}
	return errOvertaken
}

func (r *record[S]) event(eventType, reason, message string) {
	message = cuevalue.Cut(message, maxNote)
	// The recorder folds Events that differ only in their note into the first, so the action tells them apart.
	action := fmt.Sprintf("%s-%08x", reason, crc32.ChecksumIEEE([]byte(message)))
	r.events.Eventf(r.reference, nil, eventType, reason, action, "%s", message)
}

// warn shows a message once in a run. Any goroutine may call it.
func (r *record[S]) warn(message string) {
	r.warnedMu.Lock()
	defer r.warnedMu.Unlock()
	if r.warned[message] || len(r.warned) >= maxWarnings {
		return
	}
	if r.warned == nil {
		r.warned = map[string]bool{}
	}
	r.warned[message] = true
	r.Logger.Info("Warning", strings.ToLower(r.reference.Kind), r.name.String(), "warning", message)
	r.event(corev1.EventTypeWarning, "Warning", message)
}

func (r *record[S]) forgetWarnings() {
	r.warnedMu.Lock()
	defer r.warnedMu.Unlock()
	r.warned = nil
}

func holds(conditionType condition.ConditionType, reason condition.ConditionReason) condition.Condition {
	return condition.Condition{Type: conditionType, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: metav1.Now()}
}

func fails(conditionType condition.ConditionType, err error) condition.Condition {
	return condition.ErrorCondition(string(conditionType), err)
}
