package results

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"
)

// CounterKey is the key in [Set.Config] that names the counter.
const CounterKey = "counter"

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
	Tables []Table           `json:"tables"`
	Notes  []string          `json:"notes,omitempty"`
}

// A Table compares one metric. The first column is the baseline.
type Table struct {
	Metric  string   `json:"metric"`
	Title   string   `json:"title"`
	Unit    string   `json:"unit"`
	Exact   bool     `json:"exact"`
	Columns []string `json:"columns"`
	Rows    []Row    `json:"rows"`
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
	// Interval is the 95% confidence interval, where there are enough samples for one.
	Interval *Interval `json:"interval,omitempty"`
	// Change is nil in the baseline's column, and where there is no ratio to it.
	Change *Change `json:"change,omitempty"`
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
	base := sets[0]
	c := &Comparison{Format: 1, Config: base.Config}
	programs := slices.Clone(base.programs)
	for _, s := range sets[1:] {
		if a, b := base.Config[CounterKey], s.Config[CounterKey]; a != b {
			return nil, fmt.Errorf("%s was counted by %s and %s by %s, so they cannot be compared", base.Label, a, s.Label, b)
		}
		shared := 0
		for _, program := range s.programs {
			if slices.Contains(base.programs, program) {
				shared++
			} else if !slices.Contains(programs, program) {
				programs = append(programs, program)
			}
		}
		if shared == 0 {
			return nil, fmt.Errorf("%s and %s have no program in common", base.Label, s.Label)
		}
		if shared != len(base.programs) || shared != len(s.programs) {
			c.Notes = append(c.Notes, fmt.Sprintf("%s and %s differ in their programs: ratios cover the %d they share", base.Label, s.Label, shared))
		}
		for _, key := range slices.Sorted(maps.Keys(s.Config)) {
			if base.Config[key] != s.Config[key] {
				c.Notes = append(c.Notes, fmt.Sprintf("%s has %s: %s", s.Label, key, s.Config[key]))
			}
		}
	}
	for _, m := range metrics {
		if t := tabulate(m, programs, sets); len(t.Rows) > 0 {
			c.Tables = append(c.Tables, t)
		}
	}
	return c, nil
}

func tabulate(m metric, programs []string, sets []*Set) Table {
	scale, unit := benchunit.Tidy(1, m.unit)
	t := Table{Metric: m.name, Title: m.title, Unit: unit, Exact: m.exact}
	var assumption benchmath.Assumption = benchmath.AssumeNothing
	if m.exact {
		assumption = benchmath.AssumeExact
	}
	for _, program := range programs {
		row := Row{Name: program, Cells: make([]*Cell, len(sets))}
		var base *benchmath.Sample
		for i, s := range sets {
			values := slices.Clone(s.Samples(program, m.unit))
			if len(values) == 0 {
				continue
			}
			for j := range values {
				values[j] *= scale
			}
			sample := benchmath.NewSample(values, &benchmath.DefaultThresholds)
			summary := assumption.Summary(sample, confidence)
			cell := &Cell{Value: summary.Center, Samples: len(values)}
			if !m.exact && !math.IsInf(summary.Hi-summary.Lo, 0) {
				cell.Interval = &Interval{summary.Lo, summary.Hi}
			}
			if i == 0 {
				base = sample
			} else if base != nil {
				test := assumption.Compare(base, sample)
				cell.Change = change(row.Cells[0].Value, cell.Value, test.P, test.P <= test.Alpha)
			}
			row.Cells[i] = cell
		}
		if slices.ContainsFunc(row.Cells, func(c *Cell) bool { return c != nil }) {
			t.Rows = append(t.Rows, row)
		}
	}
	for i, s := range sets {
		t.Columns = append(t.Columns, s.Label)
		t.Geomean = append(t.Geomean, t.geomean(i))
	}
	return t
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
		cell := &Cell{Value: value, Samples: 1}
		if i > 0 {
			cell.Change = change(values[0], value, 0, true)
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

func (t *Table) geomean(column int) *Cell {
	var values, ratios []float64
	for _, row := range t.Rows {
		if cell := row.Cells[column]; cell != nil {
			values = append(values, cell.Value)
			if cell.Change != nil {
				ratios = append(ratios, cell.Change.Ratio)
			}
		}
	}
	cell := &Cell{Value: Geomean(values)}
	if cell.Value == 0 {
		return nil
	}
	if len(ratios) > 0 {
		cell.Change = &Change{Ratio: Geomean(ratios), Significant: true}
	}
	return cell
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

// MetricNames returns the values that [Table.Metric] takes for measurements.
func MetricNames() []string {
	var names []string
	for _, m := range metrics {
		names = append(names, m.name)
	}
	return slices.Compact(names)
}

// Gate returns an error that lists each program for which one of the named
// metrics rose significantly, by more than limit (0.01 is 1%).
func (c *Comparison) Gate(limit float64, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(c.Tables, func(t Table) bool { return t.Metric == name }) {
			return fmt.Errorf("the results hold no %q to check", name)
		}
	}
	var rises []string
	for _, t := range c.Tables {
		if !slices.Contains(names, t.Metric) {
			continue
		}
		for _, row := range t.Rows {
			for i, cell := range row.Cells {
				switch {
				case cell == nil && row.Cells[0] != nil:
					rises = append(rises, fmt.Sprintf("%s: %s: not measured in %s", row.Name, t.Title, t.Columns[i]))
				case cell != nil && cell.Change != nil && cell.Change.Significant && cell.Change.Ratio > 1+limit+1e-12:
					rises = append(rises, fmt.Sprintf("%s: %s: %s in %s", row.Name, t.Title, cell.Delta(), t.Columns[i]))
				}
			}
		}
	}
	if len(rises) > 0 {
		return fmt.Errorf("worse than the baseline by more than %.4g%%:\n  %s", limit*100, strings.Join(rises, "\n  "))
	}
	return nil
}
