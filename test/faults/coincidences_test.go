package faults_test

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/operate"
)

// These are coincidences too narrow for a storm to find: a lost reply, a lagging watch and a
// user's move, all at the wrong moment.

func TestCoincidences(t *testing.T) {
	p := start(t)
	for _, coincidence := range []struct {
		name string
		play func(*process, *owner)
	}{
		{"a command follows a status whose reply was lost", commandAfterLostReply},
		{"a revert follows a run that could not start", revertAfterFailedStart},
		{"an edit follows Secrets whose tracker could not be written", editAfterStrayVault},
		{"a deletion follows a tracker whose reply was lost", deleteAfterLostTracker},
		{"a deletion follows a joining whose reply was lost", deleteAfterLostJoining},
		{"an orphan deletion passes unseen", orphanUnseen},
		{"a restore from backup is no orphan deletion", deleteAfterRestore},
		{"half a reply is no fault of the spec", halfAReply},
		{"an outage spends no retries", outageSpendsNoRetries},
		{"a WorkflowRun is terminated before it can start", terminateBeforeStart},
	} {
		t.Run(coincidence.name, func(t *testing.T) {
			defer p.calm()
			coincidence.play(p, newWorld(t).application("shop"))
		})
	}
}

// strike gives a fault to the world's requests of one method whose path holds a text. It returns
// a function that waits for the given number of them.
func (p *process) strike(w *world, method, text string, with fault) (await func(times int32)) {
	var struck atomic.Int32
	p.inject(func(r request) fault {
		if r.namespace != w.namespace || r.method != method || !strings.Contains(r.path, text) {
			return none
		}
		struck.Add(1)
		return with
	})
	return func(times int32) {
		w.Helper()
		eventually(w.T, func() error {
			if struck.Load() < times {
				return errors.New("too few requests " + method + " " + text)
			}
			return nil
		})
	}
}

// cutOff lets one write land with no reply, and then lets nothing through about the world.
func (p *process) cutOff(w *world, method, text string) (await func()) {
	var isCut, landed atomic.Bool
	p.inject(func(r request) fault {
		switch {
		case r.namespace != w.namespace:
		case isCut.Load():
			landed.Store(true)
			return broken
		case r.method == method && strings.Contains(r.path, text):
			isCut.Store(true)
			return timedOut
		}
		return none
	})
	return func() {
		w.Helper()
		eventually(w.T, func() error {
			if !landed.Load() {
				return errors.New("nothing has followed a request " + method + " " + text)
			}
			return nil
		})
	}
}

func commandAfterLostReply(p *process, shop *owner) {
	run := shop.workflowRun("chore")
	for _, o := range []*owner{shop, run} {
		resource := strings.ToLower(o.kind) + "s"
		// The controller must see the owner come, and then nothing until the user has terminated it.
		held := make(chan func(), 1)
		p.inject(func(r request) fault {
			if r.namespace != o.namespace || !strings.HasSuffix(r.path, resource+"/"+o.name+"/status") {
				return none
			}
			if len(held) == 0 {
				held <- p.lagLocked(resource)
			}
			return timedOut
		})
		if o == run {
			o.submit("workflowSpec: " + steps(gate))
		} else {
			o.submit(components(), workflow(gate))
		}
		o.await("a status", func(*v1alpha1.Progress) bool { return true })
		o.command(operate.Terminate)
		p.calm()
		(<-held)()
		o.awaitPhase(v1alpha1.RunTerminated)
	}
}

func revertAfterFailedStart(p *process, shop *owner) {
	waiting := []string{components(), workflow(tell, gate, note)}
	shop.submit(waiting...)
	shop.awaitGate()
	awaitStrikes := p.strike(shop.world, http.MethodPut, "applications/shop/status", broken)
	shop.submit(firstVersion...)
	awaitStrikes(1)
	shop.submit(waiting...)
	p.calm()
	shop.awaitGate()
	shop.command(operate.Resume(""))
	shop.awaitPhase(v1alpha1.RunSucceeded)
}

func editAfterStrayVault(p *process, shop *owner) {
	awaitStrikes := p.strike(shop.world, http.MethodPost, "resourcetrackers", broken)
	shop.submit(components(secret("key", "1")))
	awaitStrikes(1)
	shop.submit(components(secret("key", "2")))
	shop.await("the next run", func(*v1alpha1.Progress) bool { return true })
	p.calm()
	shop.awaitPhase(v1alpha1.RunSucceeded)
	shop.awaitState(cluster, "Secret key 2 of shop\nSecret shop-tracked", "made:", "calls:", "Application", "ResourceTracker", "ConfigMap")
}

func deleteAfterLostTracker(p *process, shop *owner) {
	defer p.lag("resourcetrackers")()
	awaitCut := p.cutOff(shop.world, http.MethodPost, "resourcetrackers")
	shop.submit(firstVersion...)
	awaitCut()
	shop.delete(metav1.DeletePropagationBackground)
	p.calm()
	shop.awaitState(cluster, "calls: 0", "made:")
}

func deleteAfterLostJoining(p *process, shop *owner) {
	shared := []string{components(configMap("common", "1")), sharing}
	shop.deliver(shared...)
	catchUp := p.lag("configmaps")
	defer catchUp()
	awaitCut := p.cutOff(shop.world, http.MethodPatch, "configmaps/common")
	guest := shop.application("guest")
	guest.submit(shared...)
	awaitCut()
	guest.delete(metav1.DeletePropagationBackground)
	p.calm()
	guest.awaitGone()
	catchUp()
	shop.delete(metav1.DeletePropagationBackground)
	shop.awaitState(cluster, "calls: 0", "made:")
}

// orphanUnseen has the controller make a revision after the garbage collector has cut the others
// loose, and learn of the deletion only when its finalizer has gone.
func orphanUnseen(p *process, shop *owner) {
	shop.deliver(firstVersion...)
	awaitStrikes := p.strike(shop.world, http.MethodPost, "applicationrevisions", broken)
	shop.submit(nextVersion)
	awaitStrikes(1)
	p.inject(func(request) fault { return broken })
	defer p.lag("applications")()
	defer p.lag("applicationrevisions")()
	shop.delete(metav1.DeletePropagationOrphan)
	eventually(shop.T, func() error {
		object, err := shop.read(cluster)
		if err == nil && len(object.GetFinalizers()) > 1 {
			return errors.New("the garbage collector has not finished")
		}
		return err
	})
	p.calm()
	shop.awaitGone()
	shop.awaitState(cluster, "ConfigMap keep 1\nConfigMap old 1", "made:", "calls:", "ConfigMap workflow-", "ApplicationRevision")
}

func deleteAfterRestore(_ *process, shop *owner) {
	shop.deliver(firstVersion...)
	revision := &v1beta1.ApplicationRevision{ObjectMeta: metav1.ObjectMeta{Namespace: shop.namespace, Name: "shop-v1"}}
	restored := `{"metadata":{"ownerReferences":null,"annotations":{"lateen.dev/application-uid":"an-earlier-one"}}}`
	shop.must(cluster.Patch(shop.Context(), revision, client.RawPatch(types.MergePatchType, []byte(restored))))
	shop.delete(metav1.DeletePropagationBackground)
	shop.awaitState(cluster, "calls: 0", "made:")
}

func halfAReply(p *process, shop *owner) {
	shop.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: source}}")
	awaitStrikes := p.strike(shop.world, http.MethodGet, "configmaps/source", cutShort)
	shop.submit(components("{name: copy, type: ref-objects, properties: {objects: [{resource: configmap, name: source}]}}"), workflow(tell))
	awaitStrikes(2)
	p.calm()
	shop.awaitPhase(v1alpha1.RunSucceeded)
}

func outageSpendsNoRetries(p *process, shop *owner) {
	outages := map[string]fault{"a": refused, "b": throttled, "c": timedOut}
	var all, once []string
	for name := range outages {
		all = append(all, configMap(name, "1"))
		once = append(once, fmt.Sprintf("{name: %[1]s, type: apply-component, retry: {limit: 0}, properties: {component: %[1]s}}", name))
	}
	p.inject(func(r request) fault {
		if r.namespace != shop.namespace || !r.isWrite() {
			return none
		}
		defer delete(outages, path.Base(r.path))
		return outages[path.Base(r.path)]
	})
	shop.submit(components(all...), workflow("{name: all, type: step-group, subSteps: ["+strings.Join(once, ", ")+"]}"))
	shop.awaitPhase(v1alpha1.RunSucceeded)
	if p.calm(); len(outages) > 0 {
		shop.Errorf("no request has met %v", outages)
	}
}

func terminateBeforeStart(_ *process, shop *owner) {
	run := shop.workflowRun("chore")
	run.submit("workflowRef: flow")
	run.awaitPhase(v1alpha1.RunInitializing)
	run.command(operate.Terminate)
	shop.apply("{apiVersion: core.oam.dev/v1alpha1, kind: Workflow, metadata: {name: flow}, steps: [" + tell + "]}")
	run.awaitPhase(v1alpha1.RunTerminated)
	if distinct, _ := shop.effects(); distinct > 0 {
		shop.Error("a step of the terminated run has run")
	}
}
