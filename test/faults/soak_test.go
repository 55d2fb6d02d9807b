package faults_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/operate"
)

const (
	lanes = 4
	// minRounds gives each quarter of the soak a sample.
	minRounds = 4
	// The heap may differ by this much with the moment at which it is measured.
	heapSlack = 1 << 20
	// goroutineSlack is for connections and Events in flight.
	goroutineSlack = 8
	// client-go remembers each Event for up to eventMemory, and a lane's Events take about eventBytes a round.
	eventMemory = 12 * time.Minute
	eventBytes  = 12 << 10
)

// churn is one lane's round. Its names and contents are new, so whatever is kept by either shows.
func churn(w *world, round int) {
	value := strconv.Itoa(round)
	w.application("lasting").deliver(components(configMap("lasting", value), secret("lasting-"+value, value)))

	app := w.application("app-" + value)
	app.deliver(components(web, configMap("box-"+value, "1")))
	app.submit(components(configMap("box-"+value, "2")), workflow(apply("box-"+value), tell, gate))
	run := w.workflowRun("run-" + value)
	run.submit("workflowSpec: " + steps(tell, gate))
	app.awaitGate()
	run.awaitGate()
	run.command(operate.Resume(""))
	run.awaitPhase(v1alpha1.RunSucceeded)
	for _, o := range []*owner{app, run} {
		o.delete(metav1.DeletePropagationBackground)
		o.awaitGone()
	}
}

func TestChurnLeavesMemoryAndGoroutinesFlatAndAStopLeavesNone(t *testing.T) {
	c := spawn(t)
	before := c.order(orderMeasure)
	c.order(orderStart)
	if *soak > 0 {
		c.inject(newWeather().spoiling(200)) // the paths of errors must not leak either
	}
	worlds := make([]*world, sized(1, lanes))
	for i := range worlds {
		worlds[i] = newWorld(t)
	}
	var samples []usage
	for began := time.Now(); !t.Failed() && (len(samples) < minRounds || time.Since(began) < *soak); {
		var round sync.WaitGroup
		for _, w := range worlds {
			round.Go(func() { churn(w, len(samples)) })
		}
		round.Wait()
		sample := c.order(orderMeasure)
		sample.Stacks = ""
		samples = append(samples, sample)
	}
	if t.Failed() {
		return
	}
	checkFlat(t, samples, len(worlds))

	// The stop finds a run at a gate, and a step in mid-call.
	worlds[0].application("waiting").submit(components(), workflow(gate))
	worlds[0].application("waiting").awaitGate()
	worlds[0].application("calling").submit(components(), workflow(hang))
	select {
	case <-worlds[0].hanging:
	case <-time.After(*patience):
		t.Fatal("the step makes no call")
	}
	c.order(orderStop)
	c.close()                                                                         // client-go keeps idle connections for the process, and not for a client
	defer worlds[0].application("calling").delete(metav1.DeletePropagationBackground) // or the next controller would call again
	for _, w := range worlds {
		w.outside.CloseClientConnections()
	}
	eventually(t, func() error {
		if after := c.order(orderMeasure); after.Goroutines > before.Goroutines {
			return fmt.Errorf("%d goroutines before the start, and after the stop:\n%s", before.Goroutines, after.Stacks)
		}
		return nil
	})
}

// checkFlat compares the second quarter of the samples, when caches are warm, with the last.
func checkFlat(t *testing.T, samples []usage, lanes int) {
	quarter := len(samples) / 4
	early, late := samples[quarter:2*quarter], samples[len(samples)-quarter:]
	byHeap := func(a, b usage) int { return cmp.Compare(a.Heap, b.Heap) }
	byGoroutines := func(a, b usage) int { return cmp.Compare(a.Goroutines, b.Goroutines) }
	for chunk := range slices.Chunk(samples, max(len(samples)/10, 1)) {
		t.Logf("heap %5d to %5d KiB, goroutines %d to %d", slices.MinFunc(chunk, byHeap).Heap>>10, slices.MaxFunc(chunk, byHeap).Heap>>10,
			slices.MinFunc(chunk, byGoroutines).Goroutines, slices.MaxFunc(chunk, byGoroutines).Goroutines)
	}
	t.Logf("%d rounds in %d lanes: %d runs", len(samples), lanes, 4*lanes*len(samples))

	slack := uint64(heapSlack)
	if *soak < eventMemory { // the early samples have yet to hold a full share of Events
		slack += uint64(eventBytes * lanes * (len(samples) - 3*quarter + 1))
	}
	if was, is := slices.MaxFunc(early, byHeap).Heap, slices.MinFunc(late, byHeap).Heap; is > was+slack {
		t.Errorf("the heap has grown from at most %d KiB to at least %d", was>>10, is>>10)
	}
	if was, is := slices.MinFunc(early, byGoroutines).Goroutines, slices.MinFunc(late, byGoroutines).Goroutines; is > was+goroutineSlack {
		t.Errorf("the goroutines have grown from %d to %d", was, is)
	}
}
