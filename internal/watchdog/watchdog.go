// Package watchdog notices CUE evaluations that run away in time or memory.
//
// CUE cannot be cancelled, so only the end of the process stops one. The watchdog names the
// input to blame, and its owner stores that verdict and ends the process. The next process is
// told of the verdict, and refuses the input. For a process that dies first, see [Watchdog.OpenCrashFile].
//
// An evaluation runs on its caller's goroutine, tied to its thread, and is charged that thread's
// CPU time. So waiting, for a lock or for a busy machine, counts for nothing.
package watchdog

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Defaults for Options.
const (
	DefaultMaxTime   = 10 * time.Second
	DefaultMaxMemory = 512 << 20
)

// longestQueue ends a suspect's wait for another, which may be waiting for what this one compiles.
const longestQueue = time.Minute

// Options configures a Watchdog.
type Options struct {
	// MaxTime is the CPU time, and MaxMemory the growth in bytes of the process's live memory,
	// that an evaluation may take between two of its calls.
	MaxTime   time.Duration
	MaxMemory int64
	// OnRunaway is called at most once, on a goroutine of its own, and must see to it that the
	// process ends. By default it prints the verdicts and exits, as suits a command.
	OnRunaway func(Verdicts)
}

// Watchdog watches the evaluations of one process. It has no goroutine while there are none.
// A nil Watchdog watches nothing.
type Watchdog struct {
	options Options
	// known holds the verdicts of earlier processes, by subject.
	known atomic.Pointer[map[string][]Verdict]
	// solitary is held by the one suspect that may run.
	solitary   chan struct{}
	collecting atomic.Bool

	mu        sync.Mutex
	stretches map[*stretch]struct{}
	begun     uint64
	// patrolling stays set once a runaway has been found, so that no patrol follows.
	patrolling bool
	// inUse is the process's memory, garbage included, at the last patrol.
	inUse int64
	// crashes is nil unless a crash file is open.
	crashes *crashFile
}

// New returns a Watchdog.
func New(options Options) *Watchdog {
	options.MaxTime, options.MaxMemory = cmp.Or(options.MaxTime, DefaultMaxTime), cmp.Or(options.MaxMemory, DefaultMaxMemory)
	if options.OnRunaway == nil {
		options.OnRunaway = func(verdicts Verdicts) {
			fmt.Fprintln(os.Stderr, "error:", verdicts)
			os.Exit(1)
		}
	}
	w := &Watchdog{options: options, solitary: make(chan struct{}, 1), stretches: map[*stretch]struct{}{}}
	w.Remember(nil)
	return w
}

// Evaluation is one watched piece of work. All its methods may be called on nil.
type Evaluation struct {
	watchdog *Watchdog
	subject  string
	input    func() any
	// suspect is set if the input was one of several when memory ran out.
	suspect bool
	// crashDigest is the input's digest, if the subject was at work in a crash.
	crashDigest string
	// current is nil while the evaluation is paused, and after its end.
	current atomic.Pointer[stretch]
}

// stretch is a part of an evaluation that has no pause in it. Watchdog.mu guards it.
type stretch struct {
	*Evaluation
	thread   thread
	number   uint64
	solitary bool
	note     slot
	// inUse is the process's memory from before the stretch began.
	inUse int64
	// These run on the thread's clock.
	sinceSeen, sinceGrowth stopwatch
}

// Begin starts to watch the calling goroutine, until that calls End. The error is an [*Error] if
// the input has run away before.
//
// subject names the work for users. input returns all else that bears on it, for encoding as
// JSON. It is rarely called, but from any goroutine and at any time until End.
func (w *Watchdog) Begin(subject string, input func() any) (*Evaluation, error) {
	if w == nil {
		return nil, nil
	}
	e := &Evaluation{watchdog: w, subject: fitted(subject), input: input}
	if verdict, found := w.recall(e); found && !verdict.Suspected {
		return nil, &Error{Cause: verdict.Cause}
	} else if found {
		e.suspect = true
	}
	if w.crashedBefore(e.subject) {
		e.suspect, e.crashDigest = true, e.digest()
	}
	e.current.Store(e.enter())
	return e, nil
}

// fitted returns a subject as a crash file can hold it, since a verdict is found by its subject.
func fitted(subject string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(subject[:min(len(subject), longestSubject)], "\x00", ""), "")
}

// End ends the watch.
func (e *Evaluation) End() {
	if e == nil {
		return
	}
	e.current.Swap(nil).leave()
	if e.crashDigest != "" {
		e.watchdog.acquit(e.subject)
	}
}

func (e *Evaluation) enter() *stretch {
	runtime.LockOSThread()
	w, s := e.watchdog, &stretch{Evaluation: e, thread: currentThread()}
	if e.suspect && !w.holdsSolitary(s.thread) {
		select {
		case w.solitary <- struct{}{}:
			s.solitary = true
		case <-time.After(longestQueue):
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.patrolling {
		w.patrolling, w.inUse = true, readMemory().inUse
		time.AfterFunc(patrolPeriod, w.patrol)
	}
	w.begun++
	s.number, s.inUse = w.begun, w.inUse
	s.note = w.crashes.note(slotAtWork, e.crashDigest, e.subject)
	w.stretches[s] = struct{}{}
	return s
}

// holdsSolitary reports whether a thread is within a suspect already, as when one compiles another.
func (w *Watchdog) holdsSolitary(t thread) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for s := range w.stretches {
		if s.solitary && s.thread == t {
			return true
		}
	}
	return false
}

func (s *stretch) leave() {
	if s == nil {
		return
	}
	w := s.watchdog
	w.mu.Lock()
	delete(w.stretches, s)
	w.crashes.erase(s.note)
	w.mu.Unlock()
	if s.solitary {
		<-w.solitary
	}
	runtime.UnlockOSThread()
}

type evaluationKey struct{}

// In returns a context through which [Pause] and [Rejoin] find the evaluation.
func (e *Evaluation) In(ctx context.Context) context.Context {
	if e == nil {
		return ctx
	}
	return context.WithValue(ctx, evaluationKey{}, e)
}

// Pause frees the thread of the evaluation in ctx until resume is called. The evaluation's own
// goroutine calls it around anything that may wait for long.
func Pause(ctx context.Context) (resume func()) {
	if e, ok := ctx.Value(evaluationKey{}).(*Evaluation); ok {
		if s := e.current.Swap(nil); s != nil {
			s.leave()
			return func() { e.current.Store(e.enter()) }
		}
	}
	return func() {}
}

// Rejoin charges the calling goroutine, which may be any, to the evaluation in ctx until leave
// is called. It is for a provider that evaluates CUE of its own.
func Rejoin(ctx context.Context) (leave func()) {
	if e, ok := ctx.Value(evaluationKey{}).(*Evaluation); ok {
		return e.enter().leave
	}
	return func() {}
}
