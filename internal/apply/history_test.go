package apply_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/lateen-dev/lateen/api/oam"
)

// episode is a version of an Application, and what goes wrong with it.
type episode struct {
	names, untilDeletion []string
	// failFrom is the first request to fail, as if the controller had died. With lands, it reaches the server.
	failFrom int32
	lands    bool
	restart  bool
}

func episodes() *rapid.Generator[[]episode] {
	names := func(least int) *rapid.Generator[[]string] {
		return rapid.SliceOfNDistinct(rapid.SampledFrom(strings.Fields("a b c d e")), least, 3, rapid.ID)
	}
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) episode {
		return episode{
			names: names(1).Draw(t, "names"), untilDeletion: slices.DeleteFunc(names(0).Draw(t, "rule"), func(name string) bool { return name < "d" }),
			failFrom: 15 - rapid.Int32Range(0, 14).Draw(t, "failFrom"), lands: rapid.Bool().Draw(t, "lands"), restart: rapid.Bool().Draw(t, "restart"),
		}
	}), 10, 10)
}

// play runs an episode as far as it gets, and reports whether it was applied and collected.
func (e episode) play(r *run) (applied, collected bool) {
	var sent atomic.Int32
	r.w.wire.Intercept(func(_ string, send func() (*http.Response, error)) (*http.Response, error) {
		n := sent.Add(1)
		if n < e.failFrom {
			return send()
		}
		if n == e.failFrom && e.lands {
			if response, err := send(); err == nil {
				_ = response.Body.Close()
			}
		}
		return nil, errCut
	})
	defer r.w.wire.Intercept(nil)
	ctx := r.w.t.Context()
	if r.Compact(ctx, func(string) bool { return false }) != nil {
		return false, false
	}
	for _, name := range e.names {
		if r.try(configMap(name, r.owner.Revision)) != nil {
			return false, false
		}
	}
	if r.Flush(ctx) != nil {
		return false, false
	}
	pending, err := r.Collect(ctx)
	return true, pending == "" && err == nil
}

func (w *world) ownedConfigMaps() map[string]types.UID {
	var list corev1.ConfigMapList
	w.must(server.Other.List(w.t.Context(), &list, client.InNamespace(w.namespace), client.HasLabels{oam.LabelAppName}))
	uids := map[string]types.UID{}
	for _, item := range list.Items {
		uids[item.Name] = item.UID
	}
	return uids
}

func TestNoHistoryOfCrashesLosesOrLeaksAnObject(t *testing.T) {
	for seed := range 4 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t)
			r, everRetained := w.app("shop"), map[string]bool{}
			for _, e := range episodes().Example(seed) {
				if e.restart {
					w.restart()
				}
				r = r.next(rule("garbage-collect", "resourceNames: ["+strings.Join(e.untilDeletion, ", ")+"]", "strategy: onAppDelete"))
				for _, name := range e.untilDeletion {
					everRetained[name] = true
				}
				before := w.ownedConfigMaps()
				applied, collected := e.play(r)
				after, tracked := w.ownedConfigMaps(), map[string]bool{}
				for _, tracker := range r.trackers() {
					for _, entry := range tracker.Spec.ManagedResources {
						tracked[entry.Name] = true
					}
				}
				for name, uid := range before {
					if after[name] != uid && (!applied || slices.Contains(e.names, name) || slices.Contains(e.untilDeletion, name)) {
						t.Fatalf("%+v: %s was deleted", e, name)
					}
				}
				for name := range after {
					if !tracked[name] {
						t.Fatalf("%+v: %s is in no tracker", e, name)
					}
					if collected && !slices.Contains(e.names, name) && !everRetained[name] {
						t.Fatalf("%+v: %s was not collected", e, name)
					}
				}
			}
			r.restarted().dismantle(false)
			if left := w.ownedConfigMaps(); len(left) > 0 {
				t.Errorf("%v outlived the Application", slices.Sorted(maps.Keys(left)))
			}
		})
	}
}
