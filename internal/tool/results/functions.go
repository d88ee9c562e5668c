package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Mover is a function whose count differs between builds of its program.
type Mover struct {
	Program, Function string
	// Counts holds its instructions in each build.
	Counts []float64
	// Share is its largest change, as a part of all the baseline's instructions.
	Share float64
}

// movers returns the functions that changed most between the first build of a program and the others.
func movers(builds []measured, most int) []Mover {
	ran := map[string]bool{}
	for _, p := range builds {
		if p.program == nil || p.functions == nil || otherWork(builds[0], p) || builds[0].executed() == 0 {
			return nil
		}
		for function := range p.functions {
			ran[function] = true
		}
	}
	var found []Mover
	for function := range ran {
		m := Mover{Program: builds[0].name, Function: function}
		for _, p := range builds {
			m.Counts = append(m.Counts, p.functions[function])
			if share := (p.functions[function] - m.Counts[0]) / builds[0].executed(); math.Abs(share) > math.Abs(m.Share) {
				m.Share = share
			}
		}
		least := Visible
		if slices.Contains(m.Counts, 0) {
			least = 5 * leastShare // it may only have been too small to store
		}
		if math.Abs(m.Share) >= least {
			found = append(found, m)
		}
	}
	return largest(found, most)
}

func largest(movers []Mover, most int) []Mover {
	slices.SortFunc(movers, func(a, b Mover) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Share), math.Abs(a.Share)), cmp.Compare(a.Program, b.Program), cmp.Compare(a.Function, b.Function))
	})
	return movers[:min(most, len(movers))]
}

// tabulateFunctions returns the functions that changed their program's count most, if functions were counted.
func tabulateFunctions(programs []string, sets []*Set) Table {
	const most = 15
	var found []Mover
	for _, name := range programs {
		var builds []measured
		for _, s := range sets {
			builds = append(builds, s.find(name))
		}
		found = append(found, movers(builds, most)...)
	}
	t := Table{Metric: ByFunction, Title: "executed instructions in the functions that changed most", Unit: Executed, Exact: true}
	for _, s := range sets {
		t.Columns = append(t.Columns, s.Label)
	}
	for _, m := range largest(found, most) {
		row := ExactRow(m.Program+": "+Shorten(m.Function, 80), m.Counts...)
		row.Note = fmt.Sprintf("%+.2f%% of %s", m.Share*100, m.Program)
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Shorten cuts a name down to the given number of characters.
func Shorten(name string, longest int) string {
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return name
}
