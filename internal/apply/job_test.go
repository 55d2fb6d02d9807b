package apply_test

import (
	"slices"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
)

const (
	pathSucceeded = "status succeeded"
	ttl           = "ttlSecondsAfterFinished: 0"
)

// expectJobEnded checks what a health check would see.
func (r *run) expectJobEnded(outcome batchv1.JobConditionType) {
	r.w.t.Helper()
	live := r.live("Job/j")
	if live == nil {
		r.w.t.Fatal("nothing stands in for the Job")
	}
	var status batchv1.JobStatus
	r.w.must(live.DecodeStatus(&status))
	if len(status.Conditions) != 1 || status.Conditions[0].Type != outcome || (status.Succeeded == 1) != (outcome == batchv1.JobComplete) {
		r.w.t.Errorf("got the status %+v, want %s", status, outcome)
	}
}

// watchJobs passes changes on to the run, as the controller does.
func (r *run) watchJobs() *run {
	r.w.mu.Lock()
	defer r.w.mu.Unlock()
	r.w.onChange = r.Saw
	return r
}

func TestUnchangedJobSurvivesRestartsResyncsAndNewVersions(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(job("j", "once", ""))
	w.await("Job/j", pathSucceeded, "1")
	uid := w.field("Job/j", pathUID)
	r = r.restarted()
	r.keep()
	r.deploy(job("j", "once", "")).next().deploy(job("j", "once", "ttlSecondsAfterFinished: 3600"))
	w.expectNoRequest("DELETE jobs")
	w.expect("Job/j", pathUID, uid)
	w.expect("Job/j", "spec ttlSecondsAfterFinished", "3600")
}

func TestJobRemovedByItsTTLIsNotRunAgain(t *testing.T) {
	for name, policies := range map[string][]string{
		"by default":          nil,
		"under apply-once":    {"{type: apply-once, properties: {enable: true}}"},
		"in the root tracker": {rule("garbage-collect", "resourceTypes: [Job]", "strategy: onAppDelete")},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			r := w.app("shop", policies...).watchJobs().deploy(job("j", "once", ttl))
			w.awaitGone("Job/j")
			w.wire.Take()
			r.keep("Job/j")
			r.expectJobEnded(batchv1.JobComplete)
			w.expectNoRequest("PATCH jobs")

			r = r.restarted()
			r.keep()
			r.expectJobEnded(batchv1.JobComplete)
			w.expectRequests()
			for range 3 {
				r.deploy(job("j", "once", ttl)).expectJobEnded(batchv1.JobComplete)
				r = r.next(policies...)
			}
			w.expectNoRequest("PATCH jobs")
		})
	}
}

func TestJobRemovedWhileNoControllerRanIsNotRunAgain(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(job("j", "once", ttl))
	w.awaitGone("Job/j")
	r.restarted().next().deploy(job("j", "once", ttl)).expectJobEnded(batchv1.JobComplete)
	w.expectNoRequest("PATCH jobs")
}

func TestUpdateFromAStaleCacheDoesNotBringARemovedJobBack(t *testing.T) {
	w := newWorld(t)
	w.freeze()
	r := w.app("shop").deploy(job("j", "once", ttl))
	w.awaitGone("Job/j")
	r.next().deploy(job("j", "once", ttl)).expectJobEnded(batchv1.JobComplete)
	w.expectGone("Job/j")
}

func TestFailedJobStaysFailedUntilANewRun(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").watchJobs().deploy(job("j", "once:1-crash", ttl))
	w.awaitGone("Job/j")
	r.keep("Job/j")
	r = r.restarted()
	r.apply(job("j", "once:1-crash", ttl)).expectJobEnded(batchv1.JobFailed)
	w.expectNoRequest("PATCH jobs")
	r.next().apply(job("j", "once:1-crash", ttl))
	if !slices.Contains(w.wire.TakeLines(), "PATCH jobs/j") {
		t.Error("a new run did not try the Job again")
	}
}

func TestChangedJobIsRecreatedWithNoPolicy(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(job("j", "first", ""))
	for _, manifest := range []string{job("j", "second", ""), job("j", "second", "activeDeadlineSeconds: 600")} {
		uid := w.field("Job/j", pathUID)
		if r = r.next().deploy(manifest); w.field("Job/j", pathUID) == uid {
			t.Errorf("the Job was not recreated for %s", manifest)
		}
	}
	w.expect("Job/j", pathImage, "second")
}

func TestJobIsNotDeletedForASuccessorThatIsInvalidOrExempt(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(job("j", "first", "")).next()
	w.expectRefusal(r.try(job("j", "", "")), "image: Required value")
	r.next(applyOnce("resourceTypes: [Job]", "path: ['*']")).deploy(job("j", "second", ""))
	w.expectNoRequest("DELETE jobs")
	w.expect("Job/j", pathImage, "first")
}

func TestRecreationCutShortIsFinished(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop").deploy(job("j", "first:never-ready", ttl)).next()
	w.cut("PATCH jobs")
	w.expectError(r.try(job("j", "second:never-ready", ttl)), errCut.Error())
	w.expectGone("Job/j")
	r.restarted().deploy(job("j", "second:never-ready", ttl))
	w.expect("Job/j", pathImage, "second:never-ready")
}

func TestStepThatDeletesAJobLetsItRunAgain(t *testing.T) {
	w := newWorld(t)
	manifest := job("j", "once:never-ready", ttl)
	r := w.app("shop").deploy(manifest).next()
	w.must(r.Delete(t.Context(), w.ref("Job/j")))
	r.restarted().deploy(manifest)
	w.expectKept("Job/j")
}
