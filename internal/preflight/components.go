package preflight

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lateen-dev/lateen/internal/cuevalue"
	"github.com/lateen-dev/lateen/internal/plan"
	"github.com/lateen-dev/lateen/internal/problem"
	"github.com/lateen-dev/lateen/internal/render"
	"github.com/lateen-dev/lateen/internal/toolchain"
)

// parallelFrom is the number of components from which they are shared among the cores. Below it,
// growing new stacks for the evaluator costs more than it saves.
const parallelFrom = 8

// each calls work with 0 to n-1, on all cores if there is enough of it.
func each(n int, work func(i int)) {
	if n < parallelFrom {
		for i := range n {
			work(i)
		}
		return
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

func (c *check) renderAll(ctx context.Context) {
	each(len(c.Components), func(i int) { c.Components[i].failure = c.render(ctx, &c.Components[i]) })
}

func (c *check) render(ctx context.Context, component *Component) error {
	var result *render.Result
	request, err := c.release.Request(component.Instance)
	if err == nil {
		result, err = c.tools.Offline.Component(ctx, c.release.View, request)
	}
	if err == nil {
		component.Result = result
		component.Exact = component.Exact && !result.ReadsLive
		component.Certain = component.Certain && component.Exact
		return nil
	}
	incomplete := errors.Is(err, render.ErrMissingParameter) || errors.Is(err, cuevalue.ErrIncomplete)
	deferred := toolchain.NeedsConnection(err) || errors.As(err, &plan.MissingError{}) || incomplete && !component.Exact
	if !deferred && !errors.Is(err, render.ErrMissingParameter) && c.release.HasPostDispatch(component.Component) {
		// Such a trait may need the status of the live workload.
		request.SkipPostDispatch = true
		_, earlyErr := c.tools.Offline.Component(ctx, c.release.View, request)
		deferred = earlyErr == nil && incomplete
	}
	if !deferred {
		return err
	}
	component.Deferred, component.Exact, component.Certain = err, false, false
	return nil
}

// inComponent puts what the renderer said of a component in it, or in the trait that it names.
func (c *check) inComponent(component *Component, err error) *problem.Problem {
	site := c.release.ComponentSite(component.Name)
	rest := strings.TrimPrefix(err.Error(), site.Subjects[0].String()+": ")
	for i := range component.Traits {
		if trait := plan.TraitSite(site, component.Traits, i); trait.Owns(rest) {
			site = trait
			break
		}
	}
	found := site.InProperties(err)
	found.Step = component.Step
	return found
}
