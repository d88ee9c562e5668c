package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
)

// visible is the least change that does not print as 0.00%.
const visible = 0.00005

// byPass returns, for each pipeline but the baseline, what leaving out each of its passes costs.
func (r *run) byPass(ctx context.Context) ([]results.Table, error) {
	var tables []results.Table
	for i := min(1, len(r.pipelines)-1); i < len(r.pipelines); i++ {
		whole, err := mapSteps(r.pipelines[i], r.Host.Config.Expand)
		if err != nil {
			return nil, err
		}
		used := whole.Steps
		if r.builds[i][0].Kind == measure.AsExecutable {
			used = slices.Concat(whole.Stages())
		}
		passes := passesIn(nil, used)
		if len(passes) == 0 {
			continue
		}
		var names []string
		var variants []pipeline.Pipeline
		for _, pass := range passes {
			variant, _ := mapSteps(whole, func(steps []pipeline.Step) ([]pipeline.Step, error) { return without(steps, pass), nil })
			names, variants = append(names, r.Pipelines[i]+" without "+pass), append(variants, variant)
		}
		_, outcomes, err := r.count(ctx, names, variants)
		if err != nil {
			return nil, err
		}
		table := results.Table{
			Metric: results.ByPass, Title: "executed instructions when " + r.Pipelines[i] + " leaves out a pass (geomean)",
			Unit: results.Executed, Exact: true, Columns: []string{r.Pipelines[i], "without"},
		}
		for k, pass := range passes {
			row := results.ExactRow(pass, geomean(r.outcomes[i]), geomean(outcomes[k]))
			row.Note = r.mostChanged(r.outcomes[i], outcomes[k])
			table.Rows = append(table.Rows, row)
		}
		slices.SortStableFunc(table.Rows, func(a, b results.Row) int { return cmp.Compare(b.Cells[1].Value, a.Cells[1].Value) })
		tables = append(tables, table)
	}
	return tables, nil
}

func mapSteps(p pipeline.Pipeline, change func([]pipeline.Step) ([]pipeline.Step, error)) (_ pipeline.Pipeline, err error) {
	hasMiddle := p.Middle != nil
	for _, steps := range []*[]pipeline.Step{&p.Steps, &p.Before, &p.Middle, &p.After} {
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

func geomean(outcomes []*measure.Outcome) float64 {
	var counts []float64
	for _, outcome := range outcomes {
		counts = append(counts, float64(outcome.Instructions))
	}
	return results.Geomean(counts)
}

// mostChanged names the program whose count differs most, if there are several.
func (r *run) mostChanged(from, to []*measure.Outcome) string {
	note, most := "", visible
	for j, p := range r.programs {
		ratio := float64(to[j].Instructions) / float64(from[j].Instructions)
		if size := math.Abs(math.Log(ratio)); size > most && len(r.programs) > 1 {
			note, most = fmt.Sprintf("most in %s, %+.2f%%", p.Name, (ratio-1)*100), size
		}
	}
	return note
}

// byFunction returns a table of the functions that changed their program's count most.
func (r *run) byFunction() []results.Table {
	type mover struct {
		row   results.Row
		share float64 // of the program's baseline
	}
	var movers []mover
	for j, p := range r.programs {
		ran := map[string]measure.Cost{}
		for i := range r.pipelines {
			maps.Copy(ran, r.outcomes[i][j].Functions)
		}
		for _, function := range slices.Sorted(maps.Keys(ran)) {
			var counts []float64
			share := 0.0
			for i := range r.pipelines {
				counts = append(counts, float64(r.outcomes[i][j].Functions[function].Instructions))
				if s := (counts[i] - counts[0]) / float64(r.outcomes[0][j].Instructions); math.Abs(s) > math.Abs(share) {
					share = s
				}
			}
			if math.Abs(share) >= visible {
				row := results.ExactRow(p.Name+": "+function, counts...)
				row.Note = fmt.Sprintf("%+.2f%% of %s", share*100, p.Name)
				movers = append(movers, mover{row, math.Abs(share)})
			}
		}
	}
	if len(movers) == 0 {
		return nil
	}
	slices.SortStableFunc(movers, func(a, b mover) int { return cmp.Compare(b.share, a.share) })
	const most = 15
	table := results.Table{
		Metric: results.ByFunction, Title: "executed instructions in the functions that changed most",
		Unit: results.Executed, Exact: true, Columns: r.Pipelines,
	}
	for _, m := range movers[:min(most, len(movers))] {
		table.Rows = append(table.Rows, m.row)
	}
	return []results.Table{table}
}
