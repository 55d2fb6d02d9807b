package cli

import (
	"cmp"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// mapConcurrently applies work to every item, on all cores. The results keep the items' order,
// and the error is that of the first item to have one, however they were scheduled.
func mapConcurrently[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	results, errs := make([]Out, len(items)), make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error {
			results[i], errs[i] = work(item)
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(errs...)
	}
	return results, nil
}
