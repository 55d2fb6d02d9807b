package faults_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/operate"
)

// user makes random moves on one Application, and knows what must come of them.
type user struct {
	*owner
	random *rand.Rand
	moves  []string

	// version is the spec's, or 0 while there is no Application. newest is the highest so far.
	version, newest int
	// lives counts the Applications created, and runs the runs asked for.
	lives, runs int
	// resumed is the id of the gate that the user has last opened.
	resumed string
}

func newUser(w *world, random *rand.Rand) *user {
	u := &user{owner: w.application("shop"), random: random}
	w.Cleanup(func() {
		if w.Failed() {
			w.Logf("seed %d, moves: %v", *seed, u.moves)
		}
	})
	return u
}

func (u *user) move() {
	moves := []struct {
		name string
		make func()
	}{
		{"edit", u.edit},
		{"edit", u.edit},
		{"revert", u.revert},
		{"suspend", u.suspend},
		{"resume", u.resume},
		{"resume", u.resume},
		{"terminate", u.terminate},
		{"restart", u.rerun},
		{"delete", u.remove},
	}
	if u.version == 0 {
		moves = moves[:1]
	}
	move := moves[u.random.IntN(len(moves))]
	u.moves = append(u.moves, move.name)
	move.make()
	// This waits for nothing. It is what lets the next move fall at any point of the run.
	time.Sleep(time.Duration(u.random.Int64N(int64(300 * time.Millisecond))))
}

func (u *user) edit() {
	u.newest++
	u.moveTo(u.newest)
}

func (u *user) revert() { u.moveTo(1 + u.random.IntN(u.newest)) }

// moveTo submits a version. Each has an object of its own, and two that all have.
func (u *user) moveTo(version int) {
	if u.version == 0 {
		u.lives++
	}
	u.version, u.runs = version, u.runs+1
	value := strconv.Itoa(version)
	u.submit(components(configMap("keep", value), secret("key", value), configMap("own"+value, value)),
		workflow(apply("keep"), apply("own"+value), tell, gate, apply("key"), note))
}

// try gives a command if there is a run to take it.
func (u *user) try(edit operate.Edit) {
	u.change(func(ctx context.Context, object client.Object) error {
		if run := operate.ProgressOf(object); run == nil || run.Finished {
			return nil
		}
		_, err := operate.Apply(ctx, cluster, object, edit)
		return err
	})
}

func (u *user) suspend() { u.try(operate.Suspend("")) }

func (u *user) awaitRest() *v1alpha1.Progress {
	return u.await("a run that has ended or is suspended", func(run *v1alpha1.Progress) bool { return run.Finished || run.Suspend })
}

// resume takes the run to its end. One resume must be enough for a gate.
func (u *user) resume() {
	for run := u.awaitRest(); !run.Finished; run = u.awaitRest() {
		opened := ""
		u.try(func(run *v1alpha1.Progress) error {
			if opened = ""; isAtGate(run) {
				if opened = engine.Statuses(*run)["gate"].ID; opened == u.resumed {
					u.Fatalf("a resume was lost:\n%s", show(run))
				}
			}
			return operate.Resume("")(run)
		})
		u.resumed = cmp.Or(opened, u.resumed)
	}
}

func (u *user) terminate() {
	if u.awaitRest().Finished {
		return
	}
	held := false
	u.try(func(run *v1alpha1.Progress) error {
		held = isAtGate(run)
		return operate.Terminate(run)
	})
	// Past its gate, a run may reach its end before the command reaches it.
	if run := u.await("the run's end", func(run *v1alpha1.Progress) bool { return run.Finished }); held && run.Phase != v1alpha1.RunTerminated {
		u.Fatalf("a terminate was lost:\n%s", show(run))
	}
}

func (u *user) rerun() {
	u.runs++
	u.await("a run", func(*v1alpha1.Progress) bool { return true })
	u.restart()
}

func (u *user) remove() {
	u.version = 0
	u.delete([]metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground}[u.random.IntN(2)])
	u.awaitGone()
	u.awaitState(cached, "", "made:", "calls:")
}

// finish sees the last spec through, and checks all that the moves have left.
func (u *user) finish() {
	if u.version != 0 {
		if u.resume(); u.awaitRest().Phase == v1alpha1.RunTerminated {
			u.rerun()
			u.resume()
		}
		u.awaitPhase(v1alpha1.RunSucceeded)
		u.settle()
		u.awaitState(cluster, fmt.Sprintf(`
			ResourceTracker of shop [keep key note own%[1]d]
			ConfigMap keep %[1]d of shop
			ConfigMap own%[1]d %[1]d of shop
			ConfigMap note T-1 of shop
			Secret key %[1]d of shop
			Secret shop-tracked`, u.version), "made:", "calls:", "Application", "ConfigMap workflow-shop-context", "Secret workflow-shop-context")
	}
	if made := max(u.made("ConfigMap keep"), u.made("ConfigMap note"), u.made("Secret key")); made > u.lives {
		u.Errorf("an object that every version has was created %d times, for %d Applications", made, u.lives)
	}
	if distinct, _ := u.effects(); distinct > u.runs {
		u.Errorf("%d distinct calls were made, for %d runs", distinct, u.runs)
	}
}
