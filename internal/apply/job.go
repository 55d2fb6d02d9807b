package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/policy"
)

// A Job is an effect as much as an object: to create it again is to repeat its work. So its entry
// records that it was created, with which spec, and how it ended.

// jobRecordLocked returns the record in the newest tracker that lists the Job.
func (l *Ledger) jobRecordLocked(s shelf, ref clusters.Ref) *v1beta1.JobRecord {
	if ref.Kind != jobKind {
		return nil
	}
	for _, trackerType := range runTrackers {
		if entry, listed := l.draft(trackerType).entry(s.ofType(trackerType), ref.Key()); listed {
			return entry.Job
		}
	}
	for _, b := range slices.Backward(s.history) {
		if entry, listed := b.entry(ref.Key()); listed {
			return entry.Job
		}
	}
	return nil
}

func (l *Ledger) jobRecord(ref clusters.Ref) *v1beta1.JobRecord {
	if ref.Kind != jobKind {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s, _ := l.shelfLocked() // whoever wrote or will write has seen the error
	return l.jobRecordLocked(s, ref)
}

// Saw takes note of how a Job ended, as its TTL may remove it before anyone looks again. It does not block.
func (l *Ledger) Saw(object *clusters.Object) {
	if object.GroupVersionKind() != jobKind {
		return
	}
	if outcome := JobOutcome(object); outcome != "" {
		l.editEntry(object.Ref(), func(entry *v1beta1.ManagedResource) {
			if entry.Job != nil && (entry.Job.UID == object.UID || entry.Job.UID == "") { // an inherited one has none
				entry.Job = &v1beta1.JobRecord{UID: entry.Job.UID, SpecHash: entry.Job.SpecHash, Outcome: outcome}
			}
		})
	}
}

// JobOutcome returns Complete or Failed for a Job that has ended, and otherwise "".
func JobOutcome(job *clusters.Object) string {
	var status batchv1.JobStatus
	if job.DecodeStatus(&status) != nil {
		return ""
	}
	for _, condition := range status.Conditions {
		if condition.Status == corev1.ConditionTrue && (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) {
			return string(condition.Type)
		}
	}
	return ""
}

// jobSpecHash leaves out the fields that steer a Job without making it another.
func jobSpecHash(d *desired) string {
	job, _ := d.decode() // it was encoded by us, or decoded once already
	for _, field := range []string{"suspend", "ttlSecondsAfterFinished"} {
		unstructured.RemoveNestedField(job.Object, "spec", field)
	}
	hash, _ := hashOf(job.Object["spec"])
	return hash
}

func (w *writer) jobSpecChanged() bool {
	record := w.jobRecord(w.desired.ref)
	return record != nil && record.UID == w.live.UID && record.SpecHash != jobSpecHash(w.desired) &&
		!slices.ContainsFunc(w.owner.Policies.LivePaths(w.desired.subject, w.stage), func(path string) bool { return path == "*" || path == "spec" })
}

// isJobOfUnknownSpec is true of a Job that we did not create, whose change only the server can see.
func (w *writer) isJobOfUnknownSpec() bool {
	record := w.jobRecord(w.desired.ref)
	return w.desired.ref.Kind == jobKind && w.stage == policy.OnUpdate && (record == nil || record.UID != w.live.UID)
}

func (w *writer) noteJob(ctx context.Context, live *clusters.Object) error {
	if w.desired.ref.Kind != jobKind {
		return nil
	}
	record := v1beta1.JobRecord{UID: live.UID, SpecHash: jobSpecHash(w.desired), Outcome: JobOutcome(live)}
	return w.storeEntry(ctx, w.desired.ref, func(entry *v1beta1.ManagedResource) {
		if record.Outcome == "" && entry.Job != nil && entry.Job.UID == record.UID {
			record.Outcome = entry.Job.Outcome
		}
		entry.Job = &record
	})
}

// heldTTL is a week. A Job with a shorter TTL has this one until its creation is recorded: were it
// to end and be removed during an outage in between, nothing would show that it had run.
const heldTTL = int64(7 * 24 * 60 * 60)

// hasShortTTL leaves a negative one for the server to refuse, before the Job has run.
func hasShortTTL(job *unstructured.Unstructured) bool {
	ttl, has, _ := unstructured.NestedInt64(job.Object, "spec", "ttlSecondsAfterFinished")
	return has && 0 <= ttl && ttl < heldTTL
}

func holdJob(object *unstructured.Unstructured) {
	if object.GroupVersionKind() == jobKind && hasShortTTL(object) {
		_ = unstructured.SetNestedField(object.Object, heldTTL, "spec", "ttlSecondsAfterFinished") // spec is a map
	}
}

// unholdJob gives a Job that has been recorded the TTL of its manifest. It never returns nil.
func (w *writer) unholdJob(ctx context.Context, live *clusters.Object) (*clusters.Object, error) {
	if w.desired.ref.Kind != jobKind {
		return live, nil
	}
	var job batchv1.Job
	if err := live.Decode(&job); err != nil || job.Spec.TTLSecondsAfterFinished == nil || int64(*job.Spec.TTLSecondsAfterFinished) != heldTTL {
		return live, err
	}
	w.live = live
	object, err := w.manifest()
	if err != nil || !hasShortTTL(object) {
		return live, err
	}
	// With no version, which the Job's controller is busy changing.
	object.SetUID(live.UID)
	updated, err := serverSideApply(ctx, w.Client.Patch, object, w.mended)
	return cmp.Or(updated, live), err
}

// forgetJob drops a record that would pass for that of the Job's successor.
func (w *writer) forgetJob(ctx context.Context) error {
	if record := w.jobRecord(w.desired.ref); record == nil || record.SpecHash != jobSpecHash(w.desired) {
		return nil
	}
	return w.storeEntry(ctx, w.desired.ref, func(entry *v1beta1.ManagedResource) { entry.Job = nil })
}

// jobThatRan returns a stand-in for an absent Job that must not be created again, or nil.
func (w *writer) jobThatRan() (*clusters.Object, error) {
	record := w.jobRecord(w.desired.ref)
	switch {
	case record == nil || record.SpecHash != jobSpecHash(w.desired):
		return nil, nil
	case !w.read:
		return nil, errMustRead
	case record.Outcome == string(batchv1.JobFailed) && !w.HasApplied(w.desired.ref):
		return nil, nil // a new run is the user's way to try again
	}
	return standIn(w.desired, record)
}

// cleanedUpJob returns a stand-in for a Job that has ended and is gone, or nil.
func (l *Ledger) cleanedUpJob(ctx context.Context, ref clusters.Ref) (*clusters.Object, error) {
	record := l.jobRecord(ref)
	if record == nil {
		return nil, nil
	}
	if live, err := l.mirrored(ctx, ref); live != nil || err != nil {
		return nil, err
	}
	if record.Outcome == "" {
		if live, err := l.lookUp(ctx, ref); live != nil || err != nil {
			return nil, err
		}
	}
	d, err := l.trackedManifest(ctx, ref)
	if d == nil {
		return nil, err
	}
	return standIn(d, record)
}

// standIn returns nil for a Job that someone deleted before it ended. One with a TTL that was not
// seen to end, because no controller was running, is taken to have completed.
func standIn(d *desired, record *v1beta1.JobRecord) (*clusters.Object, error) {
	var job batchv1.Job
	if err := json.Unmarshal(d.text, &job); err != nil {
		return nil, err
	}
	if record.Outcome == "" && job.Spec.TTLSecondsAfterFinished == nil {
		return nil, nil
	}
	if job.Spec.Parallelism == nil {
		job.Spec.Parallelism = new(int32(1))
	}
	if job.Spec.Completions == nil {
		job.Spec.Completions = job.Spec.Parallelism
	}
	outcome := batchv1.JobComplete
	if job.Status.Succeeded = *job.Spec.Completions; record.Outcome == string(batchv1.JobFailed) {
		outcome, job.Status.Succeeded, job.Status.Failed = batchv1.JobFailed, 0, 1
		if job.Spec.BackoffLimit != nil {
			job.Status.Failed += *job.Spec.BackoffLimit
		}
	}
	job.UID = record.UID
	job.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue}}
	text, err := json.Marshal(job)
	object, parseErr := clusters.Parse(text, jobKind)
	if parseErr == nil {
		object.Cluster = d.ref.Cluster
	}
	return object, errors.Join(err, parseErr)
}
