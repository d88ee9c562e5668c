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

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/llpass/llpass/internal/sys/text"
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
	case math.Abs(c.Change.Ratio-1) < Visible:
		return "0.00%"
	}
	return Percent(c.Change.Ratio)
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
		heading = append(heading, text.Printable(label))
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
		line := []string{text.Printable(row.Name)}
		for i, cell := range row.Cells {
			value, delta := t.cellText(cell)
			line = append(line, value)
			if i > 0 {
				line = append(line, delta)
			}
		}
		if hasNotes {
			line = append(line, text.Printable(row.Note))
		}
		grid = append(grid, line)
	}
	return grid
}

func (t *Table) cellText(cell *Cell) (value, delta string) {
	if cell == nil {
		return "", ""
	}
	delta = cell.Brief()
	if isMean := cell.Samples == 0; isMean && cell.Value == 0 {
		return "", delta
	}
	value = Amount(cell.Value, t.Unit)
	if !cell.Exact && cell.Samples > 0 {
		value += fmt.Sprintf(" ± %3s", cell.spread())
	}
	if cell.isTested() {
		delta += fmt.Sprintf(" (p=%.3f n=%d)", cell.Change.P, cell.Samples)
	}
	return value, delta
}

// isTested reports whether the cell's change has a p-value.
func (c *Cell) isTested() bool {
	return c.Change != nil && c.Samples > 0 && (!c.Exact || c.Change.P > 0)
}

// Amount spells a value of a [Table.Unit]: counts in full, and times and memory as benchstat does.
func Amount(value float64, unit string) string {
	switch {
	case strings.HasSuffix(unit, "sec/op"):
		return benchunit.Scale(value, benchunit.Decimal) + "s"
	case unit == PeakMemory:
		return benchunit.Scale(value, benchunit.Binary) + "B"
	}
	return Grouped(value)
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

// unshownKeys are the settings that are too long, or say too little, to head a comparison.
var unshownKeys = []string{BuildKey, ColumnKey, StepsKey, RecipeKey, MethodKey, DateKey, DepthKey, SubjectKey}

// Settings returns the baseline's configuration as "key: value" lines.
func (c *Comparison) Settings() []string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(c.Config)) {
		if !slices.Contains(unshownKeys, key) {
			lines = append(lines, text.Printable(key+": "+c.Config[key]))
		}
	}
	return lines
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
				if cell.isTested() {
					p = fmt.Sprintf("%.3f", cell.Change.P)
				}
				lines = append(lines, []string{asText(t.Title), asText(t.Unit), asText(row.Name), asText(t.Columns[i]),
					number(cell.Value), low, high, samples, cell.Delta(), p})
			}
		}
	}
	var b bytes.Buffer
	err := csv.NewWriter(&b).WriteAll(lines)
	return b.Bytes(), err
}

// asText keeps a spreadsheet from evaluating a name, which some do after skipping white space.
func asText(name string) string {
	name = text.Printable(name)
	visible := strings.TrimLeftFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if strings.IndexAny(visible, "=+-@＝＋－＠") == 0 {
		return "'" + name
	}
	return name
}

// Percent spells a ratio as a change.
func Percent(ratio float64) string { return fmt.Sprintf("%+.2f%%", (ratio-1)*100) }
