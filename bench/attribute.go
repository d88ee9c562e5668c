package bench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
)

// byPass returns, for each build but the baseline, what leaving out each of its passes costs.
func (r *run) byPass(ctx context.Context) ([]results.Table, error) {
	var tables []results.Table
	for _, whole := range r.columns[min(1, len(r.columns)-1):] {
		passes, lesser, err := r.leaveOutEach(whole)
		if err != nil {
			return nil, err
		}
		if len(passes) == 0 {
			continue
		}
		if err := r.build(ctx, lesser); err != nil {
			return nil, err
		}
		if err := r.count(ctx, lesser, "counting without each pass", false); err != nil {
			return nil, err
		}
		table := results.Table{
			Metric: results.ByPass, Title: "executed instructions when " + whole.Label + " leaves out a pass (geomean)",
			Unit: results.Executed, Exact: true, Columns: []string{whole.Label, "without"},
		}
		for i, pass := range passes {
			row := results.ExactRow(pass, geomean(whole), geomean(lesser[i]))
			row.Note = r.mostChanged(whole, lesser[i])
			table.Rows = append(table.Rows, row)
		}
		slices.SortStableFunc(table.Rows, func(a, b results.Row) int { return cmp.Compare(b.Cells[1].Value, a.Cells[1].Value) })
		tables = append(tables, table)
	}
	return tables, nil
}

// leaveOutEach returns the passes that a column ran, and for each a column that lacks it.
func (r *run) leaveOutEach(c *column) (passes []string, lesser []*column, err error) {
	whole, err := mapSteps(c.Variant.Pipeline, r.Host.Config.Expand)
	if err != nil {
		return nil, nil, err
	}
	for _, cell := range c.cells {
		passes = passesIn(passes, stepsFor(cell.build.Kind, whole))
	}
	for _, pass := range passes {
		p, _ := mapSteps(whole, func(steps []pipeline.Step) ([]pipeline.Step, error) { return without(steps, pass), nil })
		other := &column{Spec: c.Spec}
		other.Label += " without " + pass
		other.Variant.Pipeline = p
		lesser = append(lesser, other)
	}
	return passes, lesser, nil
}

func stepsFor(kind measure.Kind, p pipeline.Pipeline) []pipeline.Step {
	if kind == measure.AsModule {
		return p.Steps
	}
	return p.BuildSteps()
}

func mapSteps(p pipeline.Pipeline, change func([]pipeline.Step) ([]pipeline.Step, error)) (_ pipeline.Pipeline, err error) {
	hasMiddle := p.Middle != nil
	lists := []*[]pipeline.Step{&p.Steps, &p.Before, &p.Middle, &p.After}
	p.Recipe.Files = slices.Clone(p.Recipe.Files)
	for i := range p.Recipe.Files {
		lists = append(lists, &p.Recipe.Files[i].Middle, &p.Recipe.Files[i].After)
	}
	for _, steps := range lists {
		if *steps, err = change(*steps); err != nil {
			break
		}
	}
	if hasMiddle && p.Middle == nil {
		p.Middle = []pipeline.Step{} // or a build would fall back on Steps
	}
	return p, err
}

func passOf(step pipeline.Step) string {
	if step.LLVM != "" {
		return "llvm(" + step.LLVM + ")"
	}
	return step.Pass
}

// passesIn appends the passes of expanded steps that names lacks.
func passesIn(names []string, steps []pipeline.Step) []string {
	for step := range pipeline.Walk(steps) {
		if name := passOf(*step); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func without(steps []pipeline.Step, pass string) []pipeline.Step {
	var kept []pipeline.Step
	for _, step := range steps {
		step.Repeat = without(step.Repeat, pass)
		if name := passOf(step); name != pass && (name != "" || step.Repeat != nil) {
			kept = append(kept, step)
		}
	}
	return kept
}

func geomean(c *column) float64 {
	var counts []float64
	for _, cell := range c.cells {
		counts = append(counts, float64(cell.outcomes[0].Instructions))
	}
	return results.Geomean(counts)
}

// mostChanged names the program whose count differs most, if there are several.
func (r *run) mostChanged(from, to *column) string {
	note, most := "", results.Visible
	for j, p := range r.programs {
		ratio := float64(to.cells[j].outcomes[0].Instructions) / float64(from.cells[j].outcomes[0].Instructions)
		if size := math.Abs(math.Log(ratio)); size > most && len(r.programs) > 1 {
			note, most = fmt.Sprintf("most in %s, %s", p.Name, results.Percent(ratio)), size
		}
	}
	return note
}
