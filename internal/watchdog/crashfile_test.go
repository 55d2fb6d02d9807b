package watchdog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lateen-dev/lateen/internal/watchdog"
)

// process stands for one with a crash file. test/limits has real ones die.
type process struct {
	*watchdog.Watchdog
	t        *testing.T
	path     string
	verdicts watchdog.Verdicts
}

func startProcess(t *testing.T, left []byte) *process {
	t.Helper()
	p := &process{Watchdog: watchdog.New(watchdog.Options{}), t: t, path: filepath.Join(t.TempDir(), "crash")}
	p.must(os.WriteFile(p.path, left, 0o600))
	var err error
	p.verdicts, err = p.OpenCrashFile(p.path)
	p.must(err)
	p.Remember(p.verdicts)
	t.Cleanup(func() { p.must(p.CloseCrashFile()) })
	return p
}

func (p *process) must(err error) {
	if p.t.Helper(); err != nil {
		p.t.Fatal(err)
	}
}

// begin returns the evaluation's End, which the end of the test calls too.
func (p *process) begin(subject, input string) (end func()) {
	p.t.Helper()
	evaluation, err := p.Begin(subject, constant(input))
	p.must(err)
	p.t.Cleanup(evaluation.End)
	return evaluation.End
}

// dieIn returns the next process, as if this one died with the subjects at work.
func (p *process) dieIn(subjects ...string) *process {
	p.t.Helper()
	for _, subject := range subjects {
		defer p.begin(subject, "fatal")()
	}
	left, err := os.ReadFile(p.path)
	p.must(err)
	return startProcess(p.t, left)
}

func (p *process) refuses(subject, input string) bool {
	evaluation, err := p.Begin(subject, constant(input))
	evaluation.End()
	return watchdog.IsRefusal(err)
}

func TestASecondCrashConvictsAnInput(t *testing.T) {
	for _, guilty := range []string{"guilty", strings.Repeat("é", 1000), "a\x00b"} {
		second := startProcess(t, nil).dieIn("bystander", guilty)
		second.begin("bystander", "fatal")()
		second.begin(guilty, "harmless")()
		third := second.dieIn("newcomer", guilty)
		if len(second.verdicts) != 0 || len(third.verdicts) != 1 || !third.refuses(guilty, "fatal") || third.refuses(guilty, "harmless") {
			t.Errorf("%.10q: the verdicts are %q, and then %q", guilty, second.verdicts, third.verdicts)
		}
	}
}

func TestCulpritsThatTakeTurnsAreConvicted(t *testing.T) {
	if last := startProcess(t, nil).dieIn("one").dieIn("other").dieIn("one"); !last.refuses("one", "fatal") {
		t.Errorf("the verdicts are %q", last.verdicts)
	}
}

func TestFinishingBetweenCrashesAcquits(t *testing.T) {
	second := startProcess(t, nil).dieIn("unlucky")
	second.begin("unlucky", "fatal")()
	if last := second.dieIn().dieIn("unlucky"); len(last.verdicts) != 0 {
		t.Errorf("the verdicts are %q", last.verdicts)
	}
}

func TestAnOrderlyEndIsNoCrash(t *testing.T) {
	second := startProcess(t, nil).dieIn("slow")
	end := second.begin("slow", "fatal")
	second.must(second.CloseCrashFile())
	end()
	if last := second.dieIn(); len(last.verdicts) != 0 {
		t.Errorf("the verdicts are %q", last.verdicts)
	}
}

func TestACrashFileIsOneProcessesOwn(t *testing.T) {
	p := startProcess(t, nil)
	other := filepath.Join(t.TempDir(), "notes")
	p.must(os.WriteFile(other, []byte("keep this"), 0o600))
	for path, want := range map[string]string{p.path: "other processes", other: "some other file"} {
		if _, err := watchdog.New(watchdog.Options{}).OpenCrashFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
