package probe_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lateen-dev/lateen/internal/probe"
)

func start() time.Time { return time.Date(2030, time.January, 2, 3, 4, 5, 0, time.UTC) }

// play takes a sample, when it is due, for each letter: pass, fail, no data, error, or X for a
// permanent error. A dash is an hour in which the engine is down. It returns the first letter of
// the verdict after each, and stores and reloads the tally in between.
func play(t rapid.TB, spec probe.Spec, script string) (verdicts string, tally probe.Tally, now time.Time) {
	outcomes := map[rune]probe.Outcome{'p': probe.Pass, 'f': probe.Fail, 'n': probe.NoData, 'e': probe.Error, 'X': probe.Error}
	now = start()
	tally = probe.NewTally(now)
	for _, letter := range script {
		if letter == '-' {
			now = now.Add(time.Hour)
		} else {
			now = tally.Due(spec, now)
			tally.Add(spec, probe.Sample{Time: now, Outcome: outcomes[letter], Detail: "saw " + string(letter), Permanent: letter == 'X'})
		}
		stored, err := json.Marshal(tally)
		if tally = (probe.Tally{}); err != nil || json.Unmarshal(stored, &tally) != nil {
			t.Fatalf("%s does not reload: %v", stored, err)
		}
		verdicts += string(tally.Verdict(spec, now)[0])
	}
	return verdicts, tally, now
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct{ why, fields, script, verdicts, summary string }{
		{"nothing yet", `name: up`, "", "", `probe "up" has no sample yet`},
		{"a streak passes", ``, "ppp", "uup", "probe passed: saw p"},
		{"anything else breaks it", ``, "ppfppnppepp", "uuuuuuuuuuu", "probe has 2 of 3 passes in a row and 1 of 3 failures: saw p"},
		{"failures need not be in a row, and are final", ``, "fpfpfppp", "uuuuffff", "probe failed 3 of its last 5 samples: saw f"},
		{"a failure leaves the window", `window: 3, failureThreshold: 2`, "fppfppff", "uuuuuuuf", "probe failed 2 of its last 3 samples: saw f"},
		{"the window grows with the threshold", `failureThreshold: 11`, "fffffffffff", "uuuuuuuuuuf", "probe failed 11 of its last 11 samples: saw f"},
		{"passing is not final", `failureThreshold: 1`, "pppf", "uupf", "probe failed 1 of its last 4 samples: saw f"},
		{"0 tries until the deadline", `failureThreshold: 0, deadline: 40s`, "ffffp", "uuuui", "probe is inconclusive after 40s: saw f"},
		{"no data waits", `deadline: 30s`, "nnnn", "uuui", "probe is inconclusive after 30s: no data: saw n"},
		{"or fails", `onNoData: fail`, "nnn", "uuf", "probe failed 3 of its last 3 samples: no data: saw n"},
		{"or passes", `onNoData: pass`, "nnn", "uup", "probe passed: no data: saw n"},
		{"errors decide nothing", `onNoData: pass, deadline: 30s`, "eeee", "uuui", "probe is inconclusive after 30s: error: saw e"},
		{"a permanent error is not waited out", ``, "X", "i", "probe cannot be sampled: saw X"},
		{"the initial delay is not part of the deadline", `initialDelay: 1h, deadline: 30s`, "ppp", "uup", "probe passed: saw p"},
		{"downtime breaks a streak", ``, "pp-ppp-p", "uuuuupuu", "probe has 1 of 3 passes in a row: saw p"},
		{"but keeps failures", ``, "ff-f", "uuuf", "probe failed 3 of its last 3 samples: saw f"},
		{"and neither spends nor renews the deadline", `deadline: 30s`, "-nn-nn", "uuuuui", "probe is inconclusive after 30s: no data: saw n"},
		{"the deadline runs from when it last stood passed", `deadline: 30s`, "pppppnnn", "uupppuui", "probe is inconclusive after 30s: no data: saw n"},
	} {
		spec := specOf(t, test.fields)
		verdicts, tally, now := play(t, spec, test.script)
		if summary := tally.Summary(spec, now); verdicts != test.verdicts || summary != test.summary {
			t.Errorf("%s: got %s and %q, want %s and %q", test.why, verdicts, summary, test.verdicts, test.summary)
		}
	}
}

func TestWaitEndsAtTheNextSampleOrTheDeadline(t *testing.T) {
	spec := specOf(t, `initialDelay: 1m, deadline: 25s`)
	for script, want := range map[string]time.Duration{"": time.Minute, "n": 10 * time.Second, "nnn": 5 * time.Second, "n-": time.Millisecond} {
		if _, tally, now := play(t, spec, script); tally.Wait(spec, now) != want {
			t.Errorf("after %q: got %s, want %s", script, tally.Wait(spec, now), want)
		}
	}
}

func TestOnlyAnUnbrokenStreakPassesAndOnlyFailuresFail(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		successes, failures := rapid.IntRange(1, 4).Draw(t, "successes"), rapid.IntRange(1, 4).Draw(t, "failures")
		spec := probe.Spec{SuccessThreshold: successes, FailureThreshold: &failures, Window: rapid.IntRange(failures, 8).Draw(t, "window")}
		script := rapid.StringOf(rapid.SampledFrom([]rune("ppppfne-"))).Draw(t, "script")
		verdicts, tally, _ := play(t, spec, script)
		failed := false
		for i := range script {
			samples := strings.ReplaceAll(script[:i+1], "-", "")
			failed = failed || strings.Count(samples[max(0, len(samples)-spec.Window):], "f") >= failures
			passed := !failed && strings.HasSuffix(script[:i+1], strings.Repeat("p", successes))
			if failed != (verdicts[i] == 'f') || passed != (verdicts[i] == 'p') {
				t.Fatalf("%s gives %s, which is wrong at %d", script, verdicts, i)
			}
		}
		if len(tally.Recent) > 5 || len(tally.Failures) > failures {
			t.Fatalf("the tally grows: %+v", tally)
		}
	})
}
