package probe

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Verdict is what a probe's samples amount to.
type Verdict string

// The verdicts. Failed is final. Passed holds only while the streak does, so a caller that goes on
// sampling sees a later failure.
const (
	Undecided    Verdict = "undecided"
	Passed       Verdict = "passed"
	Failed       Verdict = "failed"
	Inconclusive Verdict = "inconclusive"
)

// keptSamples is how many samples a Tally keeps to show.
const keptSamples = 5

// Tally is the history of one probe, small enough to store as JSON after each sample. It reads no
// clock. Copies are independent.
type Tally struct {
	// Began is when the initial delay began.
	Began time.Time `json:"began"`
	// Excused is the time that does not count against the deadline: that in which nothing was
	// sampled, and that until the probe last stood passed.
	Excused time.Duration `json:"excused,omitempty"`
	// Count is the number of samples, and Streak that of the latest that passed in a row.
	Count  int `json:"count,omitempty"`
	Streak int `json:"streak,omitempty"`
	// Failures holds the ordinals of the failed samples within the window.
	Failures []int `json:"failures,omitempty"`
	// Recent holds the latest samples, oldest first.
	Recent []Sample `json:"recent,omitempty"`
}

// NewTally returns the tally of a probe that starts now.
func NewTally(now time.Time) Tally { return Tally{Began: now} }

// Last returns the latest sample, or the zero Sample.
func (t Tally) Last() Sample {
	if len(t.Recent) == 0 {
		return Sample{}
	}
	return t.Recent[len(t.Recent)-1]
}

// Add counts a sample. Once the probe has failed, it does nothing.
func (t *Tally) Add(spec Spec, sample Sample) {
	if t.failed(spec) {
		return
	}
	if t.lapsed(spec, sample.Time) {
		t.Streak = 0
		t.Excused += sample.Time.Sub(t.scheduled(spec))
	}
	t.Count++
	t.Failures = slices.DeleteFunc(slices.Clone(t.Failures), func(ordinal int) bool { return ordinal <= t.Count-spec.window() })
	switch spec.countsAs(sample.Outcome) {
	case Pass:
		t.Streak++
	case Fail:
		t.Streak, t.Failures = 0, append(t.Failures, t.Count)
	default:
		t.Streak = 0
	}
	if t.Streak >= spec.successThreshold() {
		t.Excused = sample.Time.Sub(t.first(spec))
	}
	t.Recent = append(slices.Clone(t.Recent[max(0, len(t.Recent)+1-keptSamples):]), sample)
}

func (s Spec) countsAs(outcome Outcome) Outcome {
	switch {
	case outcome == NoData && s.OnNoData == NoDataPasses:
		return Pass
	case outcome == NoData && s.OnNoData == NoDataFails:
		return Fail
	}
	return outcome
}

// Due returns when the next sample is to be taken, which is now if it is late.
func (t Tally) Due(spec Spec, now time.Time) time.Time {
	if scheduled := t.scheduled(spec); scheduled.After(now) {
		return scheduled
	}
	return now
}

// Wait returns how long a caller may leave the probe alone: until its next sample or its deadline.
// It is never 0, which a [providers.WaitError] takes for no preference.
func (t Tally) Wait(spec Spec, now time.Time) time.Duration {
	wait := t.Due(spec, now).Sub(now)
	if left := t.expiry(spec).Sub(now); left > 0 {
		wait = min(wait, left)
	}
	return max(wait, time.Millisecond)
}

// Verdict judges the samples so far. After a gap in sampling it is Undecided, since neither a
// streak nor a deadline may rest on time that nobody watched.
func (t Tally) Verdict(spec Spec, now time.Time) Verdict {
	switch {
	case t.failed(spec):
		return Failed
	case t.Count == 0 || t.lapsed(spec, now):
		return Undecided
	case t.Streak >= spec.successThreshold():
		return Passed
	case t.Last().Permanent || !now.Before(t.expiry(spec)):
		return Inconclusive
	}
	return Undecided
}

// Summary says in one line where the probe stands and what it last saw.
func (t Tally) Summary(spec Spec, now time.Time) string {
	subject, last := "probe", t.Last()
	if spec.Name != "" {
		subject = fmt.Sprintf("probe %q", spec.Name)
	}
	switch verdict := t.Verdict(spec, now); {
	case t.Count == 0:
		return subject + " has no sample yet"
	case verdict == Passed:
		return fmt.Sprintf("%s passed: %s", subject, last)
	case verdict == Failed:
		return fmt.Sprintf("%s failed %d of its last %d samples: %s", subject, len(t.Failures), min(t.Count, spec.window()), last)
	case last.Permanent:
		return fmt.Sprintf("%s cannot be sampled: %s", subject, last.Detail)
	case verdict == Inconclusive:
		return fmt.Sprintf("%s is inconclusive after %s: %s", subject, spec.deadline(), cmp.Or(t.lastSetback(spec), last.String()))
	}
	standing := fmt.Sprintf("%d of %d passes in a row", t.Streak, spec.successThreshold())
	if len(t.Failures) > 0 && spec.failureThreshold() > 0 {
		standing += fmt.Sprintf(" and %d of %d failures", len(t.Failures), spec.failureThreshold())
	}
	return fmt.Sprintf("%s has %s: %s", subject, standing, last)
}

func (t Tally) lastSetback(spec Spec) string {
	for _, sample := range slices.Backward(t.Recent) {
		if spec.countsAs(sample.Outcome) != Pass {
			return sample.String()
		}
	}
	return ""
}

func (t Tally) failed(spec Spec) bool {
	return spec.failureThreshold() > 0 && len(t.Failures) >= spec.failureThreshold()
}

func (t Tally) first(spec Spec) time.Time { return t.Began.Add(spec.initialDelay()) }

func (t Tally) expiry(spec Spec) time.Time { return t.first(spec).Add(t.Excused).Add(spec.deadline()) }

func (t Tally) scheduled(spec Spec) time.Time {
	if t.Count == 0 {
		return t.first(spec)
	}
	return t.Last().Time.Add(spec.interval())
}

// lapsed reports whether a whole sample has been missed by now, even allowing for a slow one.
func (t Tally) lapsed(spec Spec, now time.Time) bool {
	return now.Sub(t.scheduled(spec)) > spec.interval()+spec.sampleTimeout()
}
