package results

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/llpass/llpass/internal/sys/text"
)

func (c *Comparison) text() []byte {
	var b bytes.Buffer
	for _, line := range c.Settings() {
		fmt.Fprintln(&b, line)
	}
	for _, t := range c.Tables {
		fmt.Fprintf(&b, "\n%s\n", text.Printable(t.Title))
		t.writeText(&b)
	}
	b.WriteByte('\n')
	for _, line := range c.Summary() {
		fmt.Fprintln(&b, line)
	}
	for _, note := range c.Notes {
		fmt.Fprintf(&b, "note: %s\n", text.Printable(note))
	}
	return append(bytes.TrimRight(b.Bytes(), "\n"), '\n')
}

func (t *Table) writeText(b *bytes.Buffer) {
	grid := t.Grid()
	widths := make([]int, len(grid[0]))
	for _, line := range grid {
		for i, text := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	total := 0
	for _, width := range widths {
		total += width + 3
	}
	for n, line := range grid {
		if n == 1 || n == len(t.Rows)+1 {
			fmt.Fprintf(b, "  %s\n", strings.Repeat("─", total-3))
		}
		text := "  "
		for i, cell := range line {
			if t.IsWords(i) {
				text += fmt.Sprintf("%-*s   ", widths[i], cell)
			} else {
				text += fmt.Sprintf("%*s   ", widths[i], cell)
			}
		}
		fmt.Fprintln(b, strings.TrimRight(text, " "))
	}
}

// Summary returns a sentence for each column but the baseline's.
func (c *Comparison) Summary() []string {
	var lines []string
	for i := 1; len(c.Tables) > 0 && i < len(c.Tables[0].Columns); i++ {
		var parts []string
		for _, t := range c.Tables {
			isDetail := strings.HasSuffix(t.Metric, "-misses")
			if i < len(t.Geomean) && t.Geomean[i] != nil && t.Geomean[i].Change != nil && !isDetail {
				parts = append(parts, t.summary(i))
			}
		}
		columns := c.Tables[0].Columns
		lines = append(lines, text.Printable(fmt.Sprintf("%s vs %s: %s", columns[i], columns[0], cmp.Or(strings.Join(parts, ", "), "nothing to compare"))))
	}
	return lines
}

func (t *Table) summary(column int) string {
	name, _, _ := strings.Cut(t.Title, ",")
	significant, worse := 0, 0
	for _, row := range t.Rows {
		if cell := row.Cells[column]; cell != nil && cell.Change != nil && cell.Change.Significant {
			significant++
			if cell.rose() {
				worse++
			}
		}
	}
	mean := t.Geomean[column]
	switch {
	case significant == 0:
		return name + " ~"
	case t.Unit == Executed && worse > 0 && len(t.Rows) > 1:
		return fmt.Sprintf("%s %s (worse in %d of %d)", name, mean.Brief(), worse, len(t.Rows))
	}
	return name + " " + mean.Brief()
}

// Colour returns a comparison's text with gains in green and losses in red, for a terminal.
func Colour(text []byte) []byte {
	return regexp.MustCompile(` \d+\.\d\d×| [-+]\d+\.\d\d%`).ReplaceAllFunc(text, func(change []byte) []byte {
		colour := 31
		if change[1] == '-' {
			colour = 32
		}
		return fmt.Appendf(nil, "\x1b[%dm%s\x1b[0m", colour, change)
	})
}
