package cli

import (
	"sync"
	"time"

	"github.com/lateen-dev/lateen/internal/calltrace"
	"github.com/lateen-dev/lateen/internal/cli/display"
)

// maxTraceLine keeps a large object or reply from burying the other calls.
const maxTraceLine = 4096

// tracer prints provider calls, above the display of the runs while there is one.
type tracer struct {
	to *display.Printer

	mu      sync.Mutex
	monitor *display.Monitor
}

func (t *tracer) beside(monitor *display.Monitor) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.monitor = monitor
}

func (t *tracer) print(call calltrace.Record) {
	write := func() {
		t.to.Line(display.Busy, "trace %s step %s: %s = %s (%s)", call.Owner, call.Step, call.Path, call.Function, call.Took.Round(time.Microsecond))
		for _, line := range call.Lines() {
			t.to.Line(display.Faint, "  %s", display.Shorten(line, maxTraceLine))
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.monitor == nil {
		write()
	} else {
		t.monitor.Aside(write)
	}
}
