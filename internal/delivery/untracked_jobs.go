package delivery

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/providers"
)

// An owner without a ledger applies its objects on every attempt, which would create a Job again
// once its TTL has removed it. So the step notes each such Job, with its status when it has ended.

// jobNote is kept for as long as the step.
type jobNote struct {
	Spec   string          `json:"spec"`
	Status json.RawMessage `json:"status,omitempty"`
}

func digestOf(value any) string {
	text, _ := json.Marshal(value) // it was decoded from JSON
	return fmt.Sprintf("%.12x", sha256.Sum256(text))
}

func jobNoteKey(step providers.Step, ref clusters.Ref) string {
	return step.ID() + ".job." + digestOf(ref.Key())
}

// isFleeting reports whether an object is a Job that nothing but a note would remember.
func (o Objects) isFleeting(step providers.Step, object *unstructured.Unstructured) bool {
	_, isUntracked := o.writer.(untracked)
	_, hasTTL, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "ttlSecondsAfterFinished")
	return isUntracked && step != nil && hasTTL && object.GroupVersionKind() == batchv1.SchemeGroupVersion.WithKind("Job")
}

func (o Objects) applyOneByOne(ctx context.Context, step providers.Step, objects []*unstructured.Unstructured) (live []*unstructured.Unstructured, err error) {
	live = make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		if live[i], err = o.applyOne(ctx, step, object); err != nil {
			return nil, err
		}
	}
	return live, nil
}

func (o Objects) applyOne(ctx context.Context, step providers.Step, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if o.isFleeting(step, object) {
		return o.applyFleeting(ctx, step, object)
	}
	applied, err := o.applyAll(ctx, step, object)
	if err != nil {
		return nil, err
	}
	return applied[0], nil
}

// applyFleeting applies a Job, unless this step has already.
func (o Objects) applyFleeting(ctx context.Context, step providers.Step, job *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	ref, spec := clusters.RefOf(job), digestOf(job.Object["spec"])
	var note jobNote
	step.EditNote(jobNoteKey(step, ref), func(old string) string {
		_ = json.Unmarshal([]byte(old), &note) // there is none before the first attempt
		return old
	})
	if note.Spec != spec {
		applied, err := o.applyAll(ctx, step, job)
		if err != nil {
			return nil, err
		}
		return applied[0], noteJob(ctx, step, ref, jobNote{Spec: spec})
	}
	found, err := o.cluster.Client.Find(ctx, ref)
	switch {
	case err != nil:
		return nil, forStep(err, step)
	case found == nil && note.Status == nil:
		return nil, providers.Permanent(fmt.Errorf("%s is gone before it was seen to end, and is not run again; give it a ttlSecondsAfterFinished of 120 or more", ref))
	case found == nil:
		ended := job.DeepCopy()
		var status map[string]any
		err := kjson.Unmarshal(note.Status, &status)
		ended.Object["status"] = status
		return ended, err
	}
	if note.Status == nil && apply.JobOutcome(found) != "" {
		if err = found.DecodeStatus(&note.Status); err == nil {
			err = noteJob(ctx, step, ref, note)
		}
	}
	live, decodeErr := found.Unstructured()
	return live, cmp.Or(err, decodeErr)
}

func noteJob(ctx context.Context, step providers.Step, ref clusters.Ref, note jobNote) error {
	text, err := json.Marshal(note)
	if err != nil {
		return err
	}
	step.EditNote(jobNoteKey(step, ref), func(string) string { return string(text) })
	return step.Checkpoint(ctx)
}

// forgetJob lets a step that deletes its Job create it again.
func forgetJob(step providers.Step, ref clusters.Ref) {
	if step != nil {
		step.EditNote(jobNoteKey(step, ref), func(string) string { return "" })
	}
}
