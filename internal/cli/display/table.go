package display

import (
	"math"
	"strings"
	"unicode/utf8"
)

const gutter = 2

// Cell is a table's cell.
type Cell struct {
	Text string
	Tone Tone
	// Indent goes before Text, and keeps its spaces.
	Indent string
}

// Row is a table's row.
type Row []Cell

// Cells makes a row of texts in one tone.
func Cells(tone Tone, texts ...string) Row {
	row := make(Row, len(texts))
	for i, text := range texts {
		row[i] = Cell{Text: text, Tone: tone}
	}
	return row
}

// Table prints rows in aligned columns.
func (p *Printer) Table(rows []Row) {
	if len(rows) > 0 {
		p.write(strings.Join(p.layOut(rows, math.MaxInt), "\n") + "\n")
	}
}

// layOut aligns rows, and cuts each to a width. A row's last cell widens no column.
// text/tabwriter would count colour codes as text.
func (p *Printer) layOut(rows []Row, width int) []string {
	texts := make([][]string, len(rows))
	widths := map[int]int{}
	for i, row := range rows {
		for column, cell := range row {
			texts[i] = append(texts[i], escape(cell.Indent)+OneLine(cell.Text))
			if column < len(row)-1 {
				widths[column] = max(widths[column], utf8.RuneCountInString(texts[i][column]))
			}
		}
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		var line strings.Builder
		used, start := 0, 0
		for column, cell := range row {
			if text := texts[i][column]; text != "" && start < width {
				text = Shorten(text, width-start)
				line.WriteString(strings.Repeat(" ", start-used) + p.paint(cell.Tone, text))
				used = start + utf8.RuneCountInString(text)
			}
			start += widths[column] + gutter
		}
		lines[i] = line.String()
	}
	return lines
}
