package watchdog_test

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lateen-dev/lateen/internal/watchdog"
)

const mebibyte = 1 << 20

// trial is a watchdog whose evaluations, unlike CUE's, stop once there is a verdict.
type trial struct {
	*watchdog.Watchdog
	t        *testing.T
	ctx      context.Context
	verdicts atomic.Pointer[watchdog.Verdicts]
	running  sync.WaitGroup
}

func newTrial(t *testing.T, options watchdog.Options) *trial {
	runtime.GC()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	tr := &trial{t: t, ctx: ctx}
	options.OnRunaway = func(verdicts watchdog.Verdicts) {
		tr.verdicts.Store(&verdicts)
		cancel()
	}
	tr.Watchdog = watchdog.New(options)
	return tr
}

func constant(input string) func() any { return func() any { return input } }

func (tr *trial) evaluate(ctx context.Context, subject string, work func(context.Context)) {
	evaluation, err := tr.Begin(subject, constant("input"))
	if err != nil {
		tr.t.Error(err)
	}
	defer evaluation.End()
	work(evaluation.In(ctx))
}

func (tr *trial) start(subject string, work func(context.Context)) {
	tr.running.Go(func() { tr.evaluate(tr.ctx, subject, work) })
}

func (tr *trial) expect(lines ...string) watchdog.Verdicts {
	tr.t.Helper()
	tr.running.Wait()
	verdicts := tr.verdicts.Load()
	if verdicts == nil {
		tr.t.Fatal("there is no verdict")
	}
	got := strings.Split(verdicts.String(), "\n")
	for i := range max(len(got), len(lines)) {
		if len(got) != len(lines) || !strings.HasPrefix(got[i], lines[i]) {
			tr.t.Fatalf("got %q, want %q", got, lines)
		}
	}
	return *verdicts
}

func spin(ctx context.Context) {
	for ctx.Err() == nil {
		continue
	}
}

// hoard takes 64 MiB, and goes on working.
func hoard(ctx context.Context) {
	kept := make([][]byte, 64)
	for i := range kept {
		kept[i] = make([]byte, mebibyte)
	}
	spin(ctx)
	runtime.KeepAlive(kept)
}

func TestAVerdictRefusesItsOwnInputAndNoOther(t *testing.T) {
	tr := newTrial(t, watchdog.Options{MaxTime: 50 * time.Millisecond})
	tr.start("loop", spin)
	next := watchdog.New(watchdog.Options{})
	next.Remember(tr.expect("loop: the evaluation ran away: it took more than 50ms of CPU time"))

	for _, test := range []struct {
		subject, input string
		refused        bool
	}{{"loop", "input", true}, {"loop", "mended", false}, {"other", "input", false}} {
		evaluation, err := next.Begin(test.subject, constant(test.input))
		if evaluation.End(); watchdog.IsRefusal(err) != test.refused {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestTheInnermostEvaluationIsToBlame(t *testing.T) {
	tr := newTrial(t, watchdog.Options{MaxTime: 50 * time.Millisecond})
	tr.start("render", func(ctx context.Context) { tr.evaluate(ctx, "compile", spin) })
	tr.expect("compile:")
}

func TestACallIsNotEvaluation(t *testing.T) {
	tr := newTrial(t, watchdog.Options{MaxTime: 50 * time.Millisecond})
	paused := make(chan struct{})
	tr.start("caller", func(ctx context.Context) {
		defer watchdog.Pause(ctx)()
		close(paused)
		spin(ctx)
	})
	<-paused
	tr.start("resumed", func(ctx context.Context) {
		watchdog.Pause(ctx)()
		spin(ctx)
	})
	tr.expect("resumed:")
}

func TestAProviderCanRejoin(t *testing.T) {
	tr := newTrial(t, watchdog.Options{MaxTime: 50 * time.Millisecond})
	tr.start("step", func(ctx context.Context) {
		defer watchdog.Pause(ctx)()
		tr.running.Go(func() {
			defer watchdog.Rejoin(ctx)()
			spin(ctx)
		})
	})
	tr.expect("step:")
}

func TestGarbageIsNotGrowth(t *testing.T) {
	tr := newTrial(t, watchdog.Options{MaxTime: 300 * time.Millisecond, MaxMemory: 32 * mebibyte})
	ballast := make([]byte, 128*mebibyte) // lets that much garbage gather
	runtime.GC()
	tr.start("churn", func(ctx context.Context) {
		var last atomic.Pointer[[]byte]
		for ctx.Err() == nil {
			last.Store(new(make([]byte, 64)))
		}
	})
	tr.expect("churn: the evaluation ran away: it took more than 300ms of CPU time")
	runtime.KeepAlive(ballast)
}

func TestHoardingIsARunaway(t *testing.T) {
	tr := newTrial(t, watchdog.Options{MaxMemory: 32 * mebibyte})
	tr.start("hoard", hoard)
	tr.expect("hoard: the evaluation ran away: it took more than 32 MiB of memory")
}

func BenchmarkBeginAndEnd(b *testing.B) {
	w, input := watchdog.New(watchdog.Options{}), constant("input")
	if _, err := w.OpenCrashFile(filepath.Join(b.TempDir(), "crash")); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		evaluation, _ := w.Begin(`step "deploy" of default/shop`, input)
		evaluation.End()
	}
	if err := w.CloseCrashFile(); err != nil {
		b.Error(err)
	}
}
