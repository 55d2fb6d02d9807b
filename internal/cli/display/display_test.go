package display

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/v1alpha1"
)

func TestNothingReachesTheTerminalAsAControl(t *testing.T) {
	const hostile = "a\x1b[2J\rb\u009b\u202e\x7f\x9b"
	var out strings.Builder
	p := NewPrinter(&out)
	p.Printf("%s\n", hostile)
	p.Line(Bad, "%s", hostile)
	p.Table([]Row{{{Text: hostile + "\nsecond line"}}})
	const want = `a\u001b[2J\u000db\u009b\u202e\u007f�
a\u001b[2J\u000db\u009b\u202e\u007f�
a\u001b[2J b\u009b\u202e\u007f� second line
`
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestLayOutIgnoresColourAndFitsTheWidth(t *testing.T) {
	p := &Printer{colour: true}
	got := p.layOut([]Row{{{Text: "✓ a", Tone: Good}, {Text: "far too long"}}, Cells(Plain, "wider", "x"), Cells(Plain, "a heading")}, 12)
	if want := "\x1b[32m✓ a\x1b[0m    far …|wider  x|a heading"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFitKeepsWhatIsUnderWay(t *testing.T) {
	rows := []Row{Cells(Bold, "shop"), Cells(Good, "a"), Cells(Good, "b"), Cells(Busy, "c"), Cells(Bad, "d"), Cells(Faint, "e")}
	got := (&Printer{}).layOut(fit(rows, 4), 80)
	if want := "shop|c|d|… and 3 more"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestElapsedIsNoMoreExactThanItsInput(t *testing.T) {
	stored, exact := time.Unix(100, 0), time.Unix(100, 1)
	for _, test := range []struct {
		start time.Time
		took  time.Duration
		want  string
	}{
		{stored, 0, "<1s"},
		{stored, 2500 * time.Millisecond, "2s"},
		{stored, -time.Hour, "<1s"},
		{exact, time.Microsecond, "<1ms"},
		{exact, 42 * time.Millisecond, "42ms"},
		{exact, 2500 * time.Millisecond, "2.5s"},
		{exact, 90500 * time.Millisecond, "1m30s"},
	} {
		if got := Elapsed(test.start, test.start.Add(test.took)); got != test.want {
			t.Errorf("%s from %s: got %s, want %s", test.took, test.start, got, test.want)
		}
	}
}

func TestPlainMonitorPrintsEachChangeOnce(t *testing.T) {
	var out strings.Builder
	monitor := NewPrinter(&out).NewMonitor()
	view, start := monitor.Add("shop"), time.Unix(100, 1)
	step := v1alpha1.StepStatus{ID: "1", Name: "db", FirstExecuteTime: metav1.NewTime(start), LastExecuteTime: metav1.NewTime(start.Add(time.Second))}
	for _, phase := range []v1alpha1.StepPhase{v1alpha1.StepPending, v1alpha1.StepRunning, v1alpha1.StepRunning, v1alpha1.StepSucceeded} {
		step.Phase = phase
		view.SetProgress(v1alpha1.Progress{Steps: []v1alpha1.TopStepStatus{{StepStatus: step}}})
	}
	monitor.Close()
	view.SetNote("too late")
	if want := "shop: step db running\nshop: step db succeeded (1.0s)\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestPlainMonitorLosesNothingDuringAnAside(t *testing.T) {
	var out strings.Builder
	monitor := NewPrinter(&out).NewMonitor()
	defer monitor.Close()
	view := monitor.Add("shop")
	monitor.Aside(func() { view.SetNote("waiting") })
	if want := "shop: waiting\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
