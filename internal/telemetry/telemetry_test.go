package telemetry_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/lateen-dev/lateen/internal/telemetry"
)

func newLogger(t *testing.T, format string, verbosity int) (logr.Logger, *bytes.Buffer) {
	t.Helper()
	var out bytes.Buffer
	log, err := telemetry.NewLogger(&out, format, verbosity)
	if err != nil {
		t.Fatal(err)
	}
	return log, &out
}

// expectEntries takes, for each line, patterns for some of its fields. An absent field is "".
func expectEntries(t *testing.T, out *bytes.Buffer, want ...map[string]string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(lines) != len(want) {
		t.Fatalf("got %d lines, want %d:\n%s", len(lines), len(want), out)
	}
	for i, line := range lines {
		var entry map[string]string
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		for field, pattern := range want[i] {
			if !regexp.MustCompile("^"+pattern+"$").MatchString(entry[field]) || strings.Count(line, `"`+field+`":`) > 1 {
				t.Errorf("want %s once, as %s, in %s", field, pattern, line)
			}
		}
	}
}

func TestJSONLogsAreOneObjectALine(t *testing.T) {
	log, out := newLogger(t, "json", 2)
	log.Info("two\nlines", "app", "shop")
	log.V(2).Info("detail")
	log.V(3).Info("too fine")
	log.Error(errors.New("cause"), "failed")
	expectEntries(t, out,
		map[string]string{"level": "info", "msg": "two\nlines", "app": "shop", "ts": `\d{4}-\d\d-\d\dT.*`},
		map[string]string{"level": "debug", "msg": "detail"},
		map[string]string{"level": "error", "error": "cause"})
}

func TestTextLogsHaveQuotedMessagesAndFields(t *testing.T) {
	log, out := newLogger(t, "text", 0)
	log.Info("started", "app", "shop")
	log.V(1).Info("too fine")
	if !regexp.MustCompile(`^I\d{4} .*\] "started" app="shop"\n$`).Match(out.Bytes()) {
		t.Errorf("got %q", out)
	}
}

func TestUnknownLogFormatIsRefused(t *testing.T) {
	if _, err := telemetry.NewLogger(&bytes.Buffer{}, "xml", 0); err == nil || !strings.Contains(err.Error(), `"xml": use json or text`) {
		t.Errorf("got %v", err)
	}
}

func TestSpansNestAndPassOnTheirFields(t *testing.T) {
	log, out := newLogger(t, "json", 0)
	ctx, pass := telemetry.StartPass(t.Context(), log, "app", "shop")
	first, step := telemetry.StartSpan(ctx, "first", "step", "a")
	second, _ := telemetry.StartSpan(ctx, "second", "step", "b")
	inner, _ := telemetry.StartSpan(first, "render")
	logr.FromContextOrDiscard(inner).Info("inner")
	logr.FromContextOrDiscard(second).Info("sibling")
	if took := step.End("succeeded", "reason", "done"); took > pass.End("idle") {
		t.Errorf("the step took %s, longer than its pass", took)
	}
	id := telemetry.SpanID(ctx)
	expectEntries(t, out,
		map[string]string{"spanID": id + `\.first\.render`, "app": "shop", "step": "a"},
		map[string]string{"spanID": id + `\.second`, "app": "shop", "step": "b"},
		map[string]string{"msg": `\[Finished\]: ` + id + `\.first\(succeeded\)`, "reason": "done", "duration": `[\d.]+.?s`},
		map[string]string{"spanID": `i-\w{8}`, "step": ""})
}

func TestSpanWithNoParentIsARoot(t *testing.T) {
	first, _ := telemetry.StartSpan(t.Context(), "a")
	second, _ := telemetry.StartSpan(t.Context(), "a")
	if id := telemetry.SpanID(first); !strings.HasPrefix(id, "i-") || id == telemetry.SpanID(second) || telemetry.SpanID(t.Context()) != "" {
		t.Errorf("got the ids %q and %q", id, telemetry.SpanID(second))
	}
}

func TestMetricsAreRegisteredOnce(t *testing.T) {
	registry := prometheus.NewPedanticRegistry()
	metrics, err := telemetry.NewMetrics(registry)
	if err != nil {
		t.Fatal(err)
	}
	metrics.Objects.WithLabelValues("created").Inc()
	metrics.ApplicationPass.WithLabelValues("starting", "running").Observe(1)
	if n, err := testutil.GatherAndCount(registry, "lateen_objects_total", "application_reconcile_time_seconds", "workflowrun_initialized_num"); n != 3 || err != nil {
		t.Errorf("gathered %d series, %v", n, err)
	}
	if _, err := telemetry.NewMetrics(registry); !errors.As(err, &prometheus.AlreadyRegisteredError{}) {
		t.Errorf("got %v on registering them again", err)
	}
}

func TestCensusCountsAtEachScrape(t *testing.T) {
	var phases []string
	census := telemetry.NewCensus("apps", "Applications.", []string{"phase"}, func(add func(...string)) {
		for _, phase := range phases {
			add(phase)
		}
	})
	for given, want := range map[string]string{
		"running failed running": "apps{phase=\"failed\"} 1\napps{phase=\"running\"} 2\n",
		"deleting":               "apps{phase=\"deleting\"} 1\n",
	} {
		phases = strings.Fields(given)
		if err := testutil.CollectAndCompare(census, strings.NewReader("# HELP apps Applications.\n# TYPE apps gauge\n"+want)); err != nil {
			t.Error(err)
		}
	}
}
