// Package display prints for people: text, tables, and the progress of runs. Text may come from
// a cluster, so nothing that it is given reaches the terminal as a control character.
package display

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
)

// Tone is the colour of some text on a terminal.
type Tone string

// The tones, as SGR parameters.
const (
	Plain Tone = ""
	Bold  Tone = "1"
	Faint Tone = "2"
	Bad   Tone = "31"
	Good  Tone = "32"
	Alert Tone = "33"
	Busy  Tone = "36"
)

// Printer writes to one stream. It is safe for concurrent use.
type Printer struct {
	out      io.Writer
	terminal *os.File
	colour   bool

	mu  sync.Mutex
	err error
}

// NewPrinter returns a Printer that uses colour if out is a terminal and NO_COLOR is not set.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		p.terminal, p.colour = file, os.Getenv("NO_COLOR") == ""
	}
	return p
}

// IsTerminal reports whether the stream is a terminal that can redraw lines.
func (p *Printer) IsTerminal() bool { return p.terminal != nil }

// Printf prints, with control characters other than newline and tab escaped.
func (p *Printer) Printf(format string, args ...any) {
	p.write(escape(fmt.Sprintf(format, args...)))
}

// Line prints one line in a tone.
func (p *Printer) Line(tone Tone, format string, args ...any) {
	p.write(p.paint(tone, escape(fmt.Sprintf(format, args...))) + "\n")
}

// DiffLine prints a line of a unified diff, after an indent, in the tone of its first character.
func (p *Printer) DiffLine(indent, line string) {
	tone := Plain
	switch {
	case strings.HasPrefix(line, "-"):
		tone = Bad
	case strings.HasPrefix(line, "+"):
		tone = Good
	case strings.HasPrefix(line, "@"):
		tone = Busy
	}
	p.Line(tone, "%s%s", indent, strings.TrimSuffix(line, "\n"))
}

// Encoded prints data whose own encoding has escaped its control characters.
func (p *Printer) Encoded(data []byte) { p.write(string(data)) }

// Err returns the first error that writing met.
func (p *Printer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

func (p *Printer) write(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		_, p.err = io.WriteString(p.out, text)
	}
}

func (p *Printer) paint(tone Tone, text string) string {
	if !p.colour || tone == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(tone) + "m" + text + "\x1b[0m"
}

// size returns the terminal's columns and rows.
func (p *Printer) size() (width, height int) {
	width, height, err := term.GetSize(int(p.terminal.Fd()))
	if err != nil || width == 0 {
		return 80, 24
	}
	return width, height
}

// escape writes control characters as JSON does, so that JSON keeps its meaning.
func escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// OneLine returns text on a single line, with its control characters escaped.
func OneLine(text string) string {
	return escape(strings.Join(strings.Fields(text), " "))
}

// Shorten cuts text to at most limit characters.
func Shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:max(limit-1, 0)]) + "…"
	}
	return text
}
