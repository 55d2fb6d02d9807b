package watchdog_test

import (
	"context"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/internal/watchdog"
)

// To the watchdog, an evaluation that a busy machine does not run is one that waits.
func TestWaitingIsNotCharged(t *testing.T) {
	for options, work := range map[*watchdog.Options]func(context.Context){
		{MaxTime: 50 * time.Millisecond}: spin,
		{MaxMemory: 32 * mebibyte}:       hoard,
	} {
		tr := newTrial(t, *options)
		tr.start("waiting", func(ctx context.Context) {
			tr.start("working", work)
			<-ctx.Done()
		})
		tr.expect("working: ")
	}
}

func TestSeveralAtWorkAreSuspectsAndThenRunAlone(t *testing.T) {
	options := watchdog.Options{MaxMemory: 32 * mebibyte}
	first := newTrial(t, options)
	first.start("innocent", func(ctx context.Context) {
		first.start("guilty", hoard)
		spin(ctx)
	})
	suspects := first.expect("guilty, or another at the same time: ", "innocent, or another at the same time: ")

	second := newTrial(t, options)
	second.Remember(suspects)
	second.start("guilty", func(ctx context.Context) {
		second.start("innocent", spin)
		hoard(ctx)
	})
	second.expect("guilty: ")
}
