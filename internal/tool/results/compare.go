package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/llpass/llpass/internal/sys/text"
)

const confidence = 0.95

// The values of [Table.Metric] for tables that attribute a change.
const (
	ByPass     = "by-pass"
	ByFunction = "by-function"
)

// A Comparison sets results beside a baseline, with a table for each metric.
// Its JSON form is the output of `llpass bench -format=json`.
type Comparison struct {
	Format int `json:"format"`
	// Config holds the baseline's settings.
	Config map[string]string `json:"config"`
	// Builds holds the settings of each column.
	Builds []map[string]string `json:"builds"`
	Tables []Table             `json:"tables"`
	Notes  []string            `json:"notes,omitempty"`
}

// A Table compares one metric. The first column is the baseline.
type Table struct {
	Metric string `json:"metric"`
	Title  string `json:"title"`
	Unit   string `json:"unit"`
	// Exact says that no cell is sampled. Estimate says that the figures come from a simulation.
	Exact    bool     `json:"exact"`
	Estimate bool     `json:"estimate,omitempty"`
	Columns  []string `json:"columns"`
	Rows     []Row    `json:"rows"`
	// Geomean is nil in a table that attributes a change.
	Geomean []*Cell `json:"geomean,omitempty"`
}

// A Row has a cell for each column, which is nil where nothing was measured.
type Row struct {
	Name  string  `json:"name"`
	Cells []*Cell `json:"cells"`
	Note  string  `json:"note,omitempty"`
}

// A Cell summarises the samples of one program under one pipeline.
type Cell struct {
	// Value is the exact value, or the median.
	Value   float64 `json:"value"`
	Samples int     `json:"samples,omitempty"`
	Exact   bool    `json:"exact,omitempty"`
	// Interval is the 95% confidence interval, where there are enough samples for one.
	Interval *Interval `json:"interval,omitempty"`
	// Change is nil in the baseline's column, and where there is no ratio to it.
	Change *Change `json:"change,omitempty"`
	// Warnings are benchmath's.
	Warnings []string `json:"warnings,omitempty"`
	// Doubt, unless empty, says why the cell cannot be judged against the baseline.
	Doubt string `json:"doubt,omitempty"`
}

// An Interval bounds a median.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Change relates a cell to the baseline.
type Change struct {
	Ratio float64 `json:"ratio"`
	// P is the p-value of the Mann-Whitney U test, and 0 for exact values.
	P           float64 `json:"p"`
	Significant bool    `json:"significant"`
}

// Compare compares each set with the first.
func Compare(sets []*Set) (*Comparison, error) {
	c := &Comparison{Format: 1, Config: sets[0].Config}
	programs := programsOf(sets)
	for i, s := range sets {
		c.Builds = append(c.Builds, s.Config)
		if i > 0 {
			if err := c.relate(sets[0], s); err != nil {
				return nil, err
			}
		}
	}
	for _, m := range metrics {
		if t := tabulate(m, programs, sets); len(t.Rows) > 0 {
			c.Tables = append(c.Tables, t)
		}
	}
	c.markSlower()
	c.noteVarying(programs, sets)
	c.noteWarnings()
	if t := tabulateFunctions(programs, sets); len(t.Rows) > 0 {
		c.Tables = append(c.Tables, t)
	}
	return c, nil
}

// A measured is a program in its set. Its program is nil if the set lacks it.
type measured struct {
	set *Set
	*program
}

func (s *Set) find(name string) measured { return measured{s, s.byName[name]} }

func (m measured) get(key string) string { return m.set.setting(m.program, key) }

// otherCounter returns an error if the instructions of a and b are not of one kind.
func otherCounter(a, b measured) error {
	counter := a.get(CounterKey)
	if other := b.get(CounterKey); other != counter {
		return fmt.Errorf("in %s, %s was counted by %s and in %s by %s, so they cannot be compared",
			text.Printable(a.set.Label), text.Printable(a.name), text.Printable(cmp.Or(counter, "nothing named")), text.Printable(b.set.Label), text.Printable(cmp.Or(other, "nothing named")))
	}
	countsIR := counter == "interp" || counter == "native"
	if from, to := a.get(ArchKey), b.get(ArchKey); from != to && from != "" && to != "" && !countsIR {
		return fmt.Errorf("%s was measured on %s and %s on %s, so they cannot be compared",
			text.Printable(a.set.Label), text.Printable(from), text.Printable(b.set.Label), text.Printable(to))
	}
	return nil
}

// otherWork reports whether a and b are known to have been given different work.
func otherWork(a, b measured) bool {
	from, to := a.get(workloadKey), b.get(workloadKey)
	return from != to && from != "" && to != ""
}

func tabulate(m metric, programs []string, sets []*Set) Table {
	t := Table{Metric: m.name, Title: m.title, Unit: m.shownUnit(), Exact: true, Estimate: m.kind == simulated}
	for _, name := range programs {
		var row Row
		for i, s := range sets {
			p := s.find(name)
			cell := summarise(m, p)
			if cell == nil {
				continue
			}
			if row.Cells == nil {
				row = Row{Name: name, Cells: make([]*Cell, len(sets))}
			}
			if i > 0 {
				cell.judge(m, p, sets[0].find(name), row.Cells[0])
			}
			row.Cells[i] = cell
			t.Exact = t.Exact && cell.Exact
		}
		if row.Cells != nil {
			t.Rows = append(t.Rows, row)
		}
	}
	for _, s := range sets {
		t.Columns = append(t.Columns, s.Label)
	}
	t.Geomean = t.geomeans()
	return t
}

// shownUnit returns the unit as benchstat shows it, with seconds for nanoseconds.
func (m metric) shownUnit() string {
	_, unit := benchunit.Tidy(1, m.unit)
	return unit
}

// sampleOf returns values in the unit that benchstat shows.
func sampleOf(m metric, values []float64) *benchmath.Sample {
	scale, _ := benchunit.Tidy(1, m.unit)
	scaled := make([]float64, len(values))
	for i, value := range values {
		scaled[i] = value * scale
	}
	return benchmath.NewSample(scaled, &benchmath.DefaultThresholds)
}

// summarise returns nil if p has no samples of the metric.
func summarise(m metric, p measured) *Cell {
	if p.program == nil || len(p.samples[m.unit]) == 0 {
		return nil
	}
	sample := sampleOf(m, p.samples[m.unit])
	cell := &Cell{Samples: len(sample.Values), Exact: m.kind != timed && !p.varies[m.unit]}
	var assumption benchmath.Assumption = benchmath.AssumeNothing
	if cell.Exact {
		assumption = benchmath.AssumeExact
	}
	summary := assumption.Summary(sample, confidence)
	cell.Value = summary.Center
	if !cell.Exact && !math.IsInf(summary.Hi-summary.Lo, 0) {
		cell.Interval = &Interval{summary.Lo, summary.Hi}
	}
	cell.warn(summary.Warnings)
	return cell
}

func (c *Cell) warn(warnings []error) {
	for _, warning := range warnings {
		c.Warnings = append(c.Warnings, warning.Error())
	}
}

// disagrees reports whether the cell should be exact, but its samples differ.
func (c *Cell) disagrees() bool { return c.Exact && len(c.Warnings) > 0 }

// judge relates the cell, which summarises p, to baseCell, which summarises base and may be nil.
func (c *Cell) judge(m metric, p, base measured, baseCell *Cell) {
	switch {
	case base.program == nil: // a new program
		return
	case baseCell == nil:
		c.Doubt = "not measured in the baseline"
		return
	case otherWork(base, p):
		c.Doubt = "its input, arguments or archives differ from the baseline's"
		return
	case base.get(MethodKey) != p.get(MethodKey):
		c.Doubt = otherMethod
	case c.disagrees() || baseCell.disagrees():
		c.Doubt = "samples that should be exact disagree"
	}
	if c.Exact && baseCell.Exact {
		c.Change = change(baseCell.Value, c.Value, 0, true)
		return
	}

	// An exact count would have come out the same, however often it was taken.
	from, to := base.samples[m.unit], p.samples[m.unit]
	if baseCell.Exact {
		from = slices.Repeat([]float64{baseCell.Value}, len(to))
	} else if c.Exact {
		to = slices.Repeat([]float64{c.Value}, len(from))
	}
	test := benchmath.AssumeNothing.Compare(sampleOf(m, from), sampleOf(m, to))
	c.warn(test.Warnings)
	c.Change = change(baseCell.Value, c.Value, test.P, test.P <= test.Alpha)
	switch {
	case c.Doubt != "" || test.P <= test.Alpha:
	case leastP(len(from), len(to)) > test.Alpha:
		c.Doubt = fmt.Sprintf("too few samples: %d and %d cannot show a difference, and 4 of each can", len(from), len(to))
	case c.Value >= 2*baseCell.Value && c.Value > 0:
		c.Doubt = "the samples disagree so much that even a doubled median is not significant"
	}
}

const otherMethod = "one side was counted by an earlier llpass, whose counts under valgrind ran high; measure it again"

// leastP returns the p-value of the U test when n samples all lie below m others.
func leastP(n, m int) float64 {
	p := 2.0
	for i := 1; i <= min(n, m); i++ {
		p *= float64(i) / float64(max(n, m)+i)
	}
	return p
}

func change(from, to, p float64, significant bool) *Change {
	switch from {
	case to:
		return &Change{Ratio: 1, P: p, Significant: significant}
	case 0:
		return nil
	}
	return &Change{Ratio: to / from, P: p, Significant: significant}
}

// ExactRow returns a row of exact values, of which the first is the baseline.
func ExactRow(name string, values ...float64) Row {
	row := Row{Name: name}
	for i, value := range values {
		cell := &Cell{Value: value, Samples: 1, Exact: true}
		if i > 0 {
			cell.Change = change(values[0], value, 0, true)
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

// geomeans returns a cell for each column. The values cover the programs that all
// columns have, and each ratio those that its column and the baseline have.
func (t *Table) geomeans() []*Cell {
	used := make([]bool, len(t.Columns))
	for _, row := range t.Rows {
		for i, cell := range row.Cells {
			used[i] = used[i] || cell != nil
		}
	}
	values, ratios := make([][]float64, len(used)), make([][]float64, len(used))
	for _, row := range t.Rows {
		common := true
		for i, cell := range row.Cells {
			isUnlike := cell != nil && cell.Change == nil && i > 0 && used[0]
			common = common && (cell != nil || !used[i]) && !isUnlike
		}
		for i, cell := range row.Cells {
			if cell != nil && common {
				values[i] = append(values[i], cell.Value)
			}
			if cell != nil && cell.Change != nil {
				ratios[i] = append(ratios[i], cell.Change.Ratio)
			}
		}
	}
	cells := make([]*Cell, len(used))
	for i := range cells {
		cell := &Cell{Value: Geomean(values[i]), Exact: t.Exact}
		if ratio := Geomean(ratios[i]); ratio > 0 {
			cell.Change = &Change{Ratio: ratio, Significant: true}
		}
		if cell.Value > 0 || cell.Change != nil {
			cells[i] = cell
		}
	}
	return cells
}

// Geomean returns the geometric mean, which is 0 if there are no values or one is 0.
func Geomean(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
