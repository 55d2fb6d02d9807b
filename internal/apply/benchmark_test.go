package apply_test

import (
	"fmt"
	"testing"
)

// The API server runs in this process, so the benchmarks that write measure its work too. For our
// own share, profile them with -focus 'internal/(apply|clusters)'.

func eachSize(b *testing.B, measure func(b *testing.B, w *world, components int)) {
	for _, components := range []int{3, 100} {
		b.Run(fmt.Sprint(components, "-components"), func(b *testing.B) {
			b.ReportAllocs()
			measure(b, newWorld(b), components)
		})
	}
}

// BenchmarkLifeCycle is Forecast, Apply, Flush, Collect, KeepState and Dismantle for a new Application.
func BenchmarkLifeCycle(b *testing.B) {
	eachSize(b, func(b *testing.B, w *world, components int) {
		r := w.app("shop")
		for b.Loop() {
			r = r.next()
			r.runAtOnce(r.components(components))
			r.finish(func() (string, error) { return r.Dismantle(b.Context(), false) })
		}
	})
}

// BenchmarkUnforecastSteps is the worst case: each step adds to the tracker, and so rewrites it.
func BenchmarkUnforecastSteps(b *testing.B) {
	eachSize(b, func(b *testing.B, w *world, components int) {
		r := w.app("shop")
		for b.Loop() {
			r = r.next()
			for i, manifests := range r.components(components) {
				r.step(i, manifests)
			}
			r.collect()
		}
	})
}

// BenchmarkUnchanged measures the passes that make no request.
func BenchmarkUnchanged(b *testing.B) {
	eachSize(b, func(b *testing.B, w *world, n int) {
		r := w.app("shop")
		components := r.components(n)
		r.runAtOnce(components)
		for _, pass := range []struct {
			name string
			do   func()
		}{
			{"Apply", func() { r.step(0, components[0]) }},
			{"Flush", func() { w.must(r.Flush(b.Context())) }},
			{"KeepState", func() { _, _ = r.KeepState(b.Context()) }},
			{"Collect", func() { _, _ = r.Collect(b.Context()) }},
			{"Reopen", func() { _, _ = w.open(r.owner, r.Applied()).KeepState(b.Context()) }},
		} {
			b.Run(pass.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					pass.do()
				}
			})
		}
		w.expectNoRequest("GET")
	})
}
