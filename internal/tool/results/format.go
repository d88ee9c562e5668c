package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"
)

// Formats returns the names that [Comparison.Render] takes.
func Formats() []string { return []string{"text", "csv", "json", "markdown"} }

// Render returns the comparison in one of [Formats].
func (c *Comparison) Render(format string) ([]byte, error) {
	switch format {
	case "text":
		return c.text(), nil
	case "csv":
		return c.csv()
	case "json":
		text, err := json.MarshalIndent(c, "", "  ")
		return append(text, '\n'), err
	case "markdown":
		return c.markdown(), nil
	}
	return nil, fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
}

// Delta returns the change as benchstat prints it: "~" if it is not significant.
func (c *Cell) Delta() string {
	switch {
	case c.Change == nil:
		return ""
	case !c.Change.Significant:
		return "~"
	case math.Abs(c.Change.Ratio-1) < 0.00005:
		return "0.00%"
	}
	return fmt.Sprintf("%+.2f%%", (c.Change.Ratio-1)*100)
}

// Brief is like Delta, but gives a doubling or more as a factor.
func (c *Cell) Brief() string {
	if c.Change != nil && c.Change.Significant && c.Change.Ratio >= 2 {
		return fmt.Sprintf("%.2f×", c.Change.Ratio)
	}
	return c.Delta()
}

// spread returns the interval's half-width as benchstat prints it.
func (c *Cell) spread() string {
	if c.Interval == nil {
		return "∞"
	}
	return benchmath.Summary{Center: c.Value, Lo: c.Interval.Low, Hi: c.Interval.High}.PctRangeString()
}

// AllRows returns a copy of the rows, with the geometric mean as the last where there is one to show.
func (t *Table) AllRows() []Row {
	if t.Geomean == nil || len(t.Rows) < 2 {
		return slices.Clone(t.Rows)
	}
	return append(slices.Clip(t.Rows), Row{Name: "geomean", Cells: t.Geomean})
}

// Grid returns the table as text for people: a heading, then the rows.
func (t *Table) Grid() [][]string {
	heading := []string{t.Unit}
	for i, label := range t.Columns {
		heading = append(heading, Printable(label))
		if i > 0 {
			heading = append(heading, "vs base")
		}
	}
	hasNotes := slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Note != "" })
	if hasNotes {
		heading = append(heading, "")
	}
	grid := [][]string{heading}
	for _, row := range t.AllRows() {
		line := []string{Printable(row.Name)}
		for i, cell := range row.Cells {
			value, delta := t.cellText(cell)
			if line = append(line, value); i > 0 {
				line = append(line, delta)
			}
		}
		if hasNotes {
			line = append(line, Printable(row.Note))
		}
		grid = append(grid, line)
	}
	return grid
}

func (t *Table) cellText(cell *Cell) (value, delta string) {
	switch {
	case cell == nil:
		return "", ""
	case t.Exact:
		return Grouped(cell.Value), cell.Brief()
	}
	class, symbol := benchunit.ClassOf(t.Unit), "s"
	if class == benchunit.Binary {
		symbol = "B"
	}
	value, delta = benchunit.Scale(cell.Value, class)+symbol, cell.Brief()
	if cell.Samples > 0 {
		value += fmt.Sprintf(" ± %3s", cell.spread())
		if cell.Change != nil {
			delta += fmt.Sprintf(" (p=%.3f n=%d)", cell.Change.P, cell.Samples)
		}
	}
	return value, delta
}

// IsWords reports whether a column of [Table.Grid] holds names or notes, rather than numbers.
func (t *Table) IsWords(column int) bool { return column == 0 || column == 2*len(t.Columns) }

// Grouped returns the nearest whole number, with commas between thousands.
func Grouped(value float64) string {
	digits := strconv.FormatFloat(value, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Printable quotes a name that would break a line or steer a terminal.
func Printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// Settings returns the configuration as "key: value" lines.
func (c *Comparison) Settings() []string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(c.Config)) {
		lines = append(lines, Printable(key+": "+c.Config[key]))
	}
	return lines
}

func (c *Comparison) markdown() []byte {
	var b bytes.Buffer
	for _, line := range c.Summary() {
		fmt.Fprintf(&b, "%s\n\n", escapeMarkdown(line))
	}
	for _, t := range c.Tables {
		fmt.Fprintf(&b, "**%s**\n\n", escapeMarkdown(Printable(t.Title)))
		for i, line := range t.Grid() {
			for _, text := range line {
				fmt.Fprintf(&b, "| %s ", escapeMarkdown(text))
			}
			b.WriteString("|\n")
			if i == 0 {
				fmt.Fprintf(&b, "|:--|%s\n", strings.Repeat("--:|", len(line)-1))
			}
		}
		b.WriteByte('\n')
	}
	for _, line := range slices.Concat(c.Settings(), c.Notes) {
		fmt.Fprintf(&b, "- %s\n", escapeMarkdown(Printable(line)))
	}
	return b.Bytes()
}

func escapeMarkdown(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|&~#!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// csv writes one line for each cell, with exact numbers.
func (c *Comparison) csv() ([]byte, error) {
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	lines := [][]string{{"table", "unit", "name", "pipeline", "value", "low", "high", "samples", "change", "p"}}
	for _, t := range c.Tables {
		for _, row := range t.AllRows() {
			for i, cell := range row.Cells {
				if cell == nil {
					continue
				}
				var low, high, samples, p string
				if cell.Interval != nil {
					low, high = number(cell.Interval.Low), number(cell.Interval.High)
				}
				if cell.Samples > 0 {
					samples = strconv.Itoa(cell.Samples)
				}
				if cell.Change != nil && cell.Samples > 0 && !t.Exact {
					p = fmt.Sprintf("%.3f", cell.Change.P)
				}
				lines = append(lines, []string{t.Title, t.Unit, noFormula(row.Name), noFormula(t.Columns[i]),
					number(cell.Value), low, high, samples, cell.Delta(), p})
			}
		}
	}
	var b bytes.Buffer
	err := csv.NewWriter(&b).WriteAll(lines)
	return b.Bytes(), err
}

// noFormula keeps a spreadsheet from evaluating a name.
func noFormula(name string) string {
	if strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}
