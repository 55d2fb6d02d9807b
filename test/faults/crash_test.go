package faults_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1beta1"
)

// Crash points share a controller. From its point on, nothing that the controller sends about a
// trial's namespace gets through, so for that namespace it is dead. Once it is dead for all, it is
// really ended, and another takes over.

// sideBySide is how many trials share a controller.
const sideBySide = 48

// trial is a scenario with a crash at one write, counted from 1; or with none, at 0.
type trial struct {
	scenario
	at int
	// lands says that the write is carried out, so that the crash comes after it.
	lands bool

	writes atomic.Int32
	// fatal is the write at which the controller died.
	fatal atomic.Pointer[request]
	world atomic.Pointer[world]
	// rested is set once the trial needs no more from the first controller.
	rested atomic.Bool
}

func (tr *trial) String() string {
	switch {
	case tr.at == 0:
		return tr.name + "/unbroken"
	case tr.lands:
		return fmt.Sprintf("%s/after write %d", tr.name, tr.at)
	}
	return fmt.Sprintf("%s/before write %d", tr.name, tr.at)
}

func (tr *trial) decide(r request) fault {
	if tr.fatal.Load() != nil {
		return refused
	}
	if !r.isWrite() || int(tr.writes.Add(1)) != tr.at {
		return none
	}
	if tr.fatal.Store(&r); tr.lands {
		return timedOut
	}
	return refused
}

func TestACrashAtAnyWriteChangesNothing(t *testing.T) {
	var unbroken, trials []*trial
	for _, s := range scenarios {
		unbroken = append(unbroken, &trial{scenario: s})
	}
	runTrials(t, unbroken)
	// An odd stride takes both sides of writes.
	stride, point := uint64(sized(11, 1)), *seed
	for _, reference := range unbroken {
		// How many status writes are shared depends on timing, so a run may have more.
		for at := range int(reference.writes.Load()) + sized(0, 2) {
			for _, lands := range []bool{false, true} {
				if point++; point%stride == 0 {
					trials = append(trials, &trial{scenario: reference.scenario, at: at + 1, lands: lands})
				}
			}
		}
	}
	for batch := range slices.Chunk(trials, sideBySide) {
		if !t.Failed() {
			runTrials(t, batch)
		}
	}
	crashes, repeats := map[string]int{}, 0
	for _, tr := range trials {
		if tr.fatal.Load() != nil {
			_, repeated := tr.world.Load().effects()
			crashes[tr.name], crashes["all"], repeats = crashes[tr.name]+1, crashes["all"]+1, repeats+repeated
		}
	}
	t.Logf("crash points: %v; calls sent again with their key: %d", crashes, repeats)
	if crashes["all"] < len(trials)/2 {
		t.Errorf("only %d of %d trials reached their crash point", crashes["all"], len(trials))
	}
}

func runTrials(t *testing.T, trials []*trial) {
	var armed sync.Map // of *trial, by namespace
	first := start(t)
	first.inject(func(r request) fault {
		if tr, found := armed.Load(r.namespace); found {
			return tr.(*trial).decide(r)
		}
		return none
	})
	replaced := make(chan struct{})
	var all sync.WaitGroup
	for _, tr := range trials {
		all.Go(func() {
			defer tr.rested.Store(true)
			t.Run(tr.String(), func(t *testing.T) {
				tr.run(newWorld(t), func(namespace string) { armed.Store(namespace, tr) }, replaced)
			})
		})
	}
	next := func() *process {
		defer close(replaced)
		for _, tr := range trials {
			eventually(t, tr.awaitsSuccessor)
		}
		first.crash()
		return start(t)
	}
	var second *process
	defer func() {
		if all.Wait(); second != nil {
			second.crash()
		}
	}()
	second = next()
}

func (tr *trial) run(w *world, arm func(namespace string), replaced <-chan struct{}) {
	w.Cleanup(func() {
		if fatal := tr.fatal.Load(); w.Failed() && fatal != nil {
			w.Log("the crash was at", fatal)
		}
	})
	tr.world.Store(w)
	shop := w.application("shop")
	if tr.given != nil {
		shop.deliver(tr.given...)
	}
	arm(w.namespace)
	tr.play(shop)
	w.awaitState(cached, tr.want)
	tr.rested.Store(true)

	// The state must also outlast a look by the next controller.
	<-replaced
	var apps v1beta1.ApplicationList
	w.must(cached.List(w.Context(), &apps, client.InNamespace(w.namespace)))
	for _, app := range apps.Items {
		w.application(app.Name).settle()
	}
	w.awaitState(cluster, tr.want)
	allowed := 0
	if tr.fatal.Load() != nil {
		allowed = 1 // the call that was in flight
	}
	if _, repeated := w.effects(); repeated > allowed {
		w.Errorf("%d calls were repeated, want at most %d", repeated, allowed)
	}
}

// awaitsSuccessor returns nil once the controller is dead to the trial, and Kubernetes has erased
// all the traces that it would in a long outage.
func (tr *trial) awaitsSuccessor() error {
	if tr.rested.Load() {
		return nil
	}
	if tr.fatal.Load() == nil {
		return fmt.Errorf("%s has neither crashed nor ended", tr)
	}
	objects, err := tr.world.Load().objects(cached)
	for _, object := range objects {
		job, isJob := object.(*batchv1.Job)
		if isJob && (job.Status.CompletionTime == nil || *job.Spec.TTLSecondsAfterFinished == 0) || slices.Contains(object.GetFinalizers(), metav1.FinalizerOrphanDependents) {
			return errors.New("Kubernetes is still at work on " + titleOf(object))
		}
	}
	if tr.rested.Load() { // its context has ended, and with it the reads
		return nil
	}
	return err
}
