package apply_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/lateen-dev/lateen/api/v1beta1"
	"github.com/lateen-dev/lateen/internal/apply"
)

const webContainer = `image: web, env: [{name: MODE, value: fast}, {name: EMPTY, value: ""}], ports: [{containerPort: 80}],
	resources: {limits: {cpu: 0.5, memory: 1024Mi}, requests: {cpu: 0.1}}, args: [], stdin: false`

// components returns n components of a Deployment and a Service each.
func (r *run) components(n int) [][]*apply.Manifest {
	all := make([][]*apply.Manifest, n)
	for i := range all {
		name := fmt.Sprintf("%s-%d", r.owner.Name, i)
		all[i] = r.manifests(deployment(name, 0, webContainer), object("Service/"+name, "spec: {clusterIP: None, ports: [{port: 80}]}"))
	}
	return all
}

func (r *run) forecast(components [][]*apply.Manifest) {
	for i, manifests := range components {
		r.Forecast(r.describe(i, manifests), manifests)
	}
}

func (r *run) describe(i int, manifests []*apply.Manifest) v1beta1.DeployedComponent {
	component := v1beta1.DeployedComponent{Name: fmt.Sprint(i)}
	for _, manifest := range manifests {
		component.Objects = append(component.Objects, v1beta1.DeployedObject{AppliedResource: apply.ResourceOf(r.Identify(manifest))})
	}
	return component
}

// step does for one component what its step does.
func (r *run) step(i int, manifests []*apply.Manifest) {
	r.NoteComponent(r.describe(i, manifests))
	if _, err := r.Apply(r.w.t.Context(), v1beta1.CreatorWorkflow, manifests); err != nil {
		r.w.t.Error(err)
	}
}

// runAtOnce is the default workflow, and what follows it.
func (r *run) runAtOnce(components [][]*apply.Manifest) {
	r.forecast(components)
	var steps sync.WaitGroup
	for i, manifests := range components {
		steps.Go(func() { r.step(i, manifests) })
	}
	steps.Wait()
	r.w.must(r.Flush(r.w.t.Context()))
	r.collect()
	r.keep()
}

func TestNewApplicationCostsOneTrackerWriteAndOneWriteForEachObject(t *testing.T) {
	w := newWorld(t)
	r := w.app("shop")
	r.runAtOnce(r.components(3))
	w.expectRequests("POST resourcetrackers",
		"PATCH deployments/shop-0", "PATCH deployments/shop-1", "PATCH deployments/shop-2",
		"PATCH services/shop-0", "PATCH services/shop-1", "PATCH services/shop-2")
}

func TestUpdateAndDeletionMakeNoReads(t *testing.T) {
	w := newWorld(t)
	first := w.app("shop").deploy(configMap("kept", "1"), configMap("dropped", "1"))
	w.wire.Take()
	second := first.next().deploy(configMap("kept", "2"))
	w.expectRequests("POST resourcetrackers", "PATCH configmaps/kept", "DELETE configmaps/dropped", "PATCH "+first.tracker(), "DELETE "+first.tracker())
	second.dismantle(false)
	w.expectRequests("DELETE configmaps/kept", "PATCH "+second.tracker(), "DELETE "+second.tracker())
}

func TestUnchangedApplicationCostsNoRequestAfterARestart(t *testing.T) {
	w := newWorld(t)
	others := []string{
		configMap("c", "1"), object("Secret/s", "stringData: {a: b}"), object("Widget/w", "spec: {size: 0, tags: []}"),
		job("j", "once:never-ready", ""), claim("data"), statefulSet("db"), object("Namespace/"+w.namespace+"-b", ""),
	}
	r := w.app("shop")
	r.apply(others...).runAtOnce(r.components(3))

	r = r.restarted()
	r.collect()
	r.keep()
	w.expectRequests()

	// A run that was cut short applies everything again.
	w.restart()
	r = w.open(r.owner, nil)
	r.apply(others...).runAtOnce(r.components(3))
	w.expectRequests()
}

func TestHundredComponentsOneByOneWriteEachTrackerOnce(t *testing.T) {
	for name, test := range map[string]struct {
		policies []string
		trackers int
	}{
		"versioned": {nil, 1},
		"root":      {[]string{rule("garbage-collect", "resourceTypes: [ConfigMap]", "strategy: onAppDelete")}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			first := w.app("shop", test.policies...)
			for _, r := range []*run{first, first.next(test.policies...)} {
				components := make([][]*apply.Manifest, 100)
				for i := range components {
					components[i] = r.manifests(configMap(fmt.Sprint("c", i), strings.Repeat("x", 1000)))
				}
				r.forecast(components)
				for i, manifests := range components {
					r.step(i, manifests)
					w.must(r.Flush(t.Context()))
				}
				requests, size := w.wire.Take(), int64(0)
				for _, request := range requests {
					size += request.Size
				}
				if len(requests) != 100+test.trackers || size > 100*2000 {
					t.Errorf("100 objects of 1.4 kB cost %d requests and %d bytes", len(requests), size)
				}
			}
		})
	}
}
