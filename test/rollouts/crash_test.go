package rollouts_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/rollout"
)

// stragglers is how long a life waits for another release's write.
const stragglers = 100 * time.Millisecond

// killAtEveryWrite runs one controller after another until done is closed. In each life, a release
// gets one write, whose reply never comes. So the controller dies after every write and, since the
// next is never sent, before every write too.
func killAtEveryWrite(version string, done <-chan struct{}) (lives int) {
	for {
		wrote := make(chan struct{})
		life := start(version, func(p *process, w *world) {
			if endsInRepeatedNote(w.writes) {
				return
			}
			select {
			case wrote <- struct{}{}:
				<-p.killed
			case <-p.killed:
			}
		})
		select {
		case <-wrote:
			// Until no release has written for a while.
			for more := true; more; {
				select {
				case <-wrote:
				case <-time.After(stragglers):
					more = false
				}
			}
			life.kill()
			lives++
		case <-done:
			life.kill()
			return lives
		}
	}
}

// endsInRepeatedNote reports whether the last write is a note on the run that an earlier life has
// been killed at, with only such notes since. A run that begins again has new ids and times, so
// it writes them all again before its status, and would never get further.
func endsInRepeatedNote(writes []string) bool {
	first := len(writes)
	for first > 0 && (strings.Contains(writes[first-1], "-context") || strings.Contains(writes[first-1], "applicationrevisions/")) {
		first--
	}
	notes := writes[first:]
	return len(notes) > 1 && slices.Contains(notes[:len(notes)-1], notes[len(notes)-1])
}

func TestReleasesEndTheSameWhenKilledAtEveryWrite(t *testing.T) {
	t.Parallel()
	promoted := func(w *world, s shop) { w.awaitPromotion(s, "shop:2") }
	caught := func(w *world, s shop) {
		s.setting = strings.ReplaceAll(s.setting, "new", "old")
		w.awaitRollback(s, `probe "answers" failed`)
	}
	cases := map[string]struct {
		shop
		image string
		then  func(*world, shop)
	}{
		"by replicas, promoted": {shop{replicas: 2, steps: canary("stages: [{weight: 50}], " + answers)}, "shop:2", promoted},
		"by replicas, aborted":  {shop{replicas: 2, steps: canary("stages: [{weight: 50}], " + answers)}, "shop:2-http-500", caught},
		"by HTTPRoute, approved": {shop{replicas: 1, route: "httpRoute", steps: canary("stages: [{weight: 20, approval: true}, {weight: 60, approval: true}]")}, "shop:2", func(w *world, s shop) {
			w.awaitGate("stage 1 of 2")
			w.resume()
			w.awaitGate("stage 2 of 2")
			w.resume()
			promoted(w, s)
		}},
		"by HTTPRoute, replaced": {shop{replicas: 1, route: "httpRoute", steps: canary("stages: [{weight: 30, pause: 1h}]")}, "shop:9", func(w *world, s shop) {
			w.awaitShare(w.front(s), "shop:9", 30)
			s.steps = "{name: plain, type: deploy}"
			w.deploy(s, "shop:2")
			promoted(w, s)
		}},
		"by Ingress with config, aborted":  {shop{replicas: 1, route: "ingress", setting: "new", steps: canary("stages: [{weight: 20}], " + answers)}, "shop:2-http-500", caught},
		"blue-green with config, promoted": {shop{replicas: 1, setting: "new", steps: blueGreen(answers)}, "shop:2", promoted},
		"StatefulSet, promoted":            {shop{kind: "statefulset", replicas: 2, steps: canary("stages: [{weight: 50}]")}, "shop:2", promoted},
		"StatefulSet, aborted":             {shop{kind: "statefulset", replicas: 2, steps: canary("stages: [{weight: 50}], " + answers)}, "shop:2-http-500", caught},
	}

	// The cases run side by side whatever -parallel says, since they share the controller's lives.
	var installing, releasing sync.WaitGroup
	installer, killing := start("crashing", nil), make(chan struct{})
	for name, c := range cases {
		installing.Add(1)
		releasing.Go(func() {
			isInstalled := sync.OnceFunc(installing.Done)
			defer isInstalled()
			t.Run(name, func(t *testing.T) {
				w, first := newWorld(t, "crashing"), c.shop
				first.setting = strings.ReplaceAll(first.setting, "new", "old")
				w.install(first)
				isInstalled()
				<-killing
				w.quietly(func() { w.writes = nil })
				w.underLoad(w.front(c.shop))
				w.deploy(c.shop, c.image)
				c.then(w, c.shop)
				w.quietly(func() { t.Logf("killed at each of %d writes", len(w.writes)) })
			})
		})
	}
	installing.Wait()
	installer.kill()
	close(killing)
	done := make(chan struct{})
	go func() {
		releasing.Wait()
		close(done)
	}()
	t.Logf("%d lives", killAtEveryWrite("crashing", done))
}

func TestARestartKeepsThePauseAndBreaksTheStreak(t *testing.T) {
	t.Parallel()
	first := start("restarting", nil)
	defer first.kill()
	w := newWorld(t, "restarting")
	s := shop{replicas: 1, route: "httpRoute", steps: canary("stages: [{weight: 50, pause: 1h}], " + answers)}
	w.install(s)
	w.deploy(s, "shop:2")
	before := w.awaitRecord("sampled", func(r *rollout.Record) bool {
		return len(r.Report.Probes) > 0 && r.Report.Probes[0].Verdict == "passed"
	})
	first.kill()
	killedAt := time.Now()
	defer start("restarting", nil).kill()
	after := w.awaitRecord("sampled again", func(r *rollout.Record) bool {
		recent := r.Report.Probes[0].Recent
		return len(recent) == 0 || recent[len(recent)-1].Time.After(killedAt)
	})
	if recent := after.Report.Probes[0].Recent; len(recent) > 0 && recent[0].Time.Before(killedAt) {
		t.Errorf("I8: samples from before the restart still count: %+v", recent)
	}
	if !after.Confirmed.Equal(before.Confirmed) {
		t.Errorf("I14: the pause began at %s, and then at %s", before.Confirmed, after.Confirmed)
	}
}

func TestADeposedLeaderCannotRaiseTheWeight(t *testing.T) {
	t.Parallel()
	// The old leader stalls once it has decided on the weight, and before it has written the route.
	stalled, wake := make(chan struct{}), make(chan struct{})
	var once sync.Once
	old := start("deposed", func(p *process, w *world) {
		if record := w.last.record; record != nil && record.Members[0].Weight > 0 {
			once.Do(func() {
				w.Cleanup(p.wire.Freeze())
				w.writing.Unlock()
				defer w.writing.Lock()
				close(stalled)
				<-wake
			})
		}
	})
	t.Cleanup(old.kill)
	resume := sync.OnceFunc(func() { close(wake) })
	defer resume()
	w := newWorld(t, "deposed")
	s := shop{replicas: 1, route: "httpRoute", steps: canary("stages: [{weight: 50}], " + answers)}
	w.install(s)
	w.deploy(s, "shop:2-http-500")
	<-stalled
	defer start("deposed", nil).kill()
	w.awaitStep(v1alpha1.ReasonRolledBack, "")
	w.awaitPlain(s, "shop:1")

	var generation int64
	var routes gatewayv1.HTTPRouteList
	w.list(&routes)
	generation, conflicts := routes.Items[0].Generation, w.conflicts.Load()
	old.wire.Take()
	resume()
	w.eventually(func() error { return expect(w.conflicts.Load() > conflicts, "a write of the old leader to be refused") })
	w.eventually(func() error { // whatever it does next, it has then done
		return expect(slices.ContainsFunc(old.wire.TakeLines(), func(line string) bool { return strings.HasPrefix(line, "GET configmaps/shop-release-") }), "it to read its record")
	})
	if w.list(&routes); routes.Items[0].Generation != generation {
		t.Errorf("I14: the old leader wrote the route: %+v", routes.Items[0].Spec)
	}
}
