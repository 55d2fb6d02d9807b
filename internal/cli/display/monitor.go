package display

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/operate"
)

const (
	frameInterval = 80 * time.Millisecond
	spinner       = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
)

// Monitor shows runs while they change: redrawn in place on a terminal, and as a line for each
// change otherwise. It is safe for concurrent use.
type Monitor struct {
	printer *Printer
	stop    chan struct{}
	drawing sync.WaitGroup
	// aside lets one caller at a time have the terminal.
	aside sync.Mutex

	mu     sync.Mutex
	views  []*View
	hidden bool
	frame  int
	// drawn counts the lines above the cursor that the next frame replaces.
	drawn int
}

// View is one run on a Monitor.
type View struct {
	monitor *Monitor
	title   string
	note    string
	run     v1alpha1.Progress
	// reported holds the last line printed for each step.
	reported map[string]string
}

// NewMonitor starts a Monitor. Until Close, anything else is to be printed through Aside.
func (p *Printer) NewMonitor() *Monitor {
	m := &Monitor{printer: p, stop: make(chan struct{})}
	if p.IsTerminal() {
		m.drawing.Go(m.animate)
	}
	return m
}

// Add gives a run its place.
func (m *Monitor) Add(title string) *View {
	m.mu.Lock()
	defer m.mu.Unlock()
	view := &View{monitor: m, title: title, reported: map[string]string{}}
	m.views = append(m.views, view)
	return view
}

// Aside clears the terminal of the display while use runs.
func (m *Monitor) Aside(use func()) {
	m.aside.Lock()
	defer m.aside.Unlock()
	if m.printer.IsTerminal() { // elsewhere nothing is redrawn, and a hidden line would be lost
		m.hide(true)
		defer m.hide(false)
	}
	use()
}

// Close removes the display for good.
func (m *Monitor) Close() {
	close(m.stop)
	m.drawing.Wait()
	m.hide(true)
}

func (m *Monitor) hide(hidden bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.hidden = hidden; m.drawn > 0 {
		m.replace(nil)
	}
}

// SetNote says what the run as a whole is waiting for.
func (v *View) SetNote(note string) {
	m := v.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	if note != v.note && note != "" && m.printsLines() {
		m.printer.Printf("%s: %s\n", OneLine(v.title), OneLine(note))
	}
	v.note = note
}

// SetProgress shows a run's steps.
func (v *View) SetProgress(run v1alpha1.Progress) {
	m := v.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	v.run = *run.DeepCopy()
	if !m.printsLines() {
		return
	}
	for step := range operate.Steps(&v.run) {
		line := fmt.Sprintf("%s: step %s %s", v.title, step.Name, PhaseOf(*step))
		if took := stepTime(*step); step.Finished() && took != "" {
			line += " (" + took + ")"
		}
		if step.Message != "" {
			line += ": " + step.Message
		}
		if step.Phase != v1alpha1.StepPending && v.reported[step.ID] != line {
			v.reported[step.ID] = line
			m.printer.Printf("%s\n", OneLine(line))
		}
	}
}

func (m *Monitor) printsLines() bool { return !m.printer.IsTerminal() && !m.hidden }

func (m *Monitor) animate() {
	ticker := time.NewTicker(frameInterval)
	defer ticker.Stop()
	for {
		select {
		case <-m.stop:
			return
		case <-ticker.C:
			m.draw()
		}
	}
}

func (m *Monitor) draw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.hidden {
		return
	}
	m.frame++
	frames := []rune(spinner)
	busy := string(frames[m.frame%len(frames)])

	var rows []Row
	for _, view := range m.views {
		rows = append(rows, Cells(Bold, view.title))
		rows = append(rows, stepRows(&view.run, "  ", busy)...)
		if view.note != "" {
			rows = append(rows, Row{{Indent: "  ", Text: busy + " " + view.note, Tone: Alert}})
		}
	}
	width, height := m.printer.size()
	m.replace(m.printer.layOut(fit(rows, max(height-1, 2)), width))
}

// fit keeps a frame on the screen, since the cursor cannot return above it. Steps that are
// done, or not started, go first.
func fit(rows []Row, height int) []Row {
	total := len(rows)
	if total <= height {
		return rows
	}
	excess := total - (height - 1)
	rows = slices.DeleteFunc(rows, func(row Row) bool {
		idle := excess > 0 && (row[0].Tone == Good || row[0].Tone == Faint)
		if idle {
			excess--
		}
		return idle
	})
	return append(rows[:height-1], Cells(Faint, fmt.Sprintf("… and %d more", total-(height-1))))
}

// replace draws lines over the last frame. Wrapping is off meanwhile, so that wide characters
// cannot upset the count of lines.
func (m *Monitor) replace(lines []string) {
	var frame strings.Builder
	if m.drawn > 0 {
		fmt.Fprintf(&frame, "\x1b[%dA", m.drawn)
	}
	frame.WriteString("\r\x1b[?7l")
	for _, line := range lines {
		frame.WriteString("\x1b[2K" + line + "\n")
	}
	frame.WriteString("\x1b[?7h\x1b[J")
	m.printer.write(frame.String())
	m.drawn = len(lines)
}
