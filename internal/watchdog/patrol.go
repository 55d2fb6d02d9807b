package watchdog

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	patrolPeriod = 50 * time.Millisecond
	// Once memory has grown by a quarter of its limit, an evaluation must have used leastToBlame of
	// CPU time for a verdict. By then any other that is at work has used leastToSuspect.
	leastToBlame   = 50 * time.Millisecond
	leastToSuspect = time.Millisecond
)

// memory is what the heap and the stacks take.
type memory struct {
	// inUse includes garbage. live is as of the last collection.
	inUse, live int64
}

func readMemory() memory {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	bytes := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return memory{inUse: bytes(0) + bytes(2), live: bytes(1) + bytes(2)}
}

func (w *Watchdog) patrol() {
	if verdicts := w.inspect(); len(verdicts) > 0 {
		w.options.OnRunaway(verdicts)
	}
}

// inspect returns the verdicts on what has run away, or else arranges the next patrol.
func (w *Watchdog) inspect() (verdicts Verdicts) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := readMemory()
	w.inUse = now.inUse
	// Go does not say who has allocated, so all who have worked while memory grew may have.
	var present []*stretch
	var exceeded bool
	for _, s := range w.innermost() {
		clock, ok := s.thread.cpuTime()
		if !ok {
			continue
		}
		if s.sinceSeen.at(clock) > w.options.MaxTime {
			verdicts = append(verdicts, s.verdict(fmt.Sprintf("it took more than %s of CPU time", w.options.MaxTime), false))
			continue
		}
		if now.inUse-s.inUse < w.options.MaxMemory/4 {
			continue
		}
		worked := s.sinceGrowth.at(clock)
		if worked > leastToSuspect {
			present = append(present, s)
		}
		// The earlier figure includes garbage and the live one does not, so such growth is real.
		if now.live-s.inUse > w.options.MaxMemory {
			exceeded = exceeded || worked > leastToBlame
		} else if now.inUse-s.inUse > w.options.MaxMemory {
			w.collect()
		}
	}
	if several := len(present)+len(verdicts) > 1; exceeded {
		for _, s := range present {
			verdicts = append(verdicts, s.verdict(fmt.Sprintf("it took more than %d MiB of memory", w.options.MaxMemory>>20), several))
		}
	}
	if len(verdicts) == 0 {
		if w.patrolling = len(w.stretches) > 0; w.patrolling {
			time.AfterFunc(patrolPeriod, w.patrol)
		}
	}
	return verdicts
}

// innermost returns the stretch that each thread is working on.
func (w *Watchdog) innermost() map[thread]*stretch {
	latest := map[thread]*stretch{}
	for s := range w.stretches {
		if other := latest[s.thread]; other == nil || other.number < s.number {
			latest[s.thread] = s
		}
	}
	return latest
}

// stopwatch starts when it is first read, so that an evaluation that no patrol sees reads no clock.
type stopwatch struct {
	start   time.Duration
	started bool
}

func (s *stopwatch) at(clock time.Duration) time.Duration {
	if !s.started {
		s.start, s.started = clock, true
	}
	return clock - s.start
}

// collect tells garbage from growth sooner than the collector would by itself.
func (w *Watchdog) collect() {
	if !w.collecting.Swap(true) {
		go func() {
			defer w.collecting.Store(false)
			runtime.GC()
		}()
	}
}
