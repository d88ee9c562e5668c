package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/suite"
)

// leastSamples is the fewest that give a median a 95% interval.
const leastSamples = 6

// countUntilSure counts every build twice. If a count does not repeat, it goes
// on until there are enough samples. Each round takes in every build, so that a
// drift in the machine favours none.
func (r *run) countUntilSure(ctx context.Context) error {
	if err := r.count(ctx, r.columns, "counting", true); err != nil {
		return err
	}
	if r.meter.Counter() == measure.Interp { // even its clock is the same on every run
		return nil
	}
	if err := r.count(ctx, r.columns, "counting again", true); err != nil {
		return err
	}
	repeats := !slices.ContainsFunc(r.events(), r.varies)
	if repeats && r.meter.Counter() != measure.Perf { // a real processor's cycles are always sampled
		return nil
	}
	for range max(r.Samples, leastSamples) - 2 {
		if err := r.count(ctx, r.columns, "sampling counts that vary", true); err != nil {
			return err
		}
	}
	return nil
}

// count runs each build of columns once more, and checks what it does.
func (r *run) count(ctx context.Context, columns []*column, stage string, cycles bool) error {
	var runs []measure.Run
	for j := range r.programs {
		for _, c := range columns {
			runs = append(runs, measure.Run{Build: c.cells[j].build, Cycles: cycles})
		}
	}
	r.Progress(stage, 0, len(runs))
	outcomes, err := r.meter.Count(ctx, runs, func(done, total int) { r.Progress(stage, done, total) })
	if err != nil {
		return err
	}
	var faults []error
	for j, p := range r.programs {
		var fault error // one message is enough for a program, and a faulty baseline is no guide
		for i, c := range columns {
			outcome := outcomes[j*len(columns)+i]
			c.cells[j].outcomes = append(c.cells[j].outcomes, outcome)
			if fault == nil {
				fault = r.blame(c, j, r.check(&p.Workload, c, j, outcome))
			}
		}
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

func (r *run) check(w *suite.Workload, c *column, j int, outcome *measure.Outcome) error {
	if len(r.columns) == 1 && c == r.columns[0] { // nothing has to agree with it
		return measure.Check(w, outcome, nil)
	}
	base := r.columns[0].cells[j]
	err := measure.Check(w, outcome, base.outcomes[0])
	isBaseline := c.cells[j].build.Digest == base.build.Digest
	if err != nil && isBaseline && outcome.Failure == "" && len(base.outcomes) > 1 {
		return fmt.Errorf("%w\n  it differs from one run to the next; a suite's mask leaves out lines that hold times", err)
	}
	return err
}

// An event is something that the counter counts.
type event struct {
	unit string
	of   func(measure.Cost) int64
}

// events returns those that the counter has given.
func (r *run) events() []event {
	prefix := ""
	if r.meter.Estimates() {
		prefix = results.Estimated
	}
	all := []event{
		{results.Executed, func(c measure.Cost) int64 { return c.Instructions }},
		{prefix + results.Cycles, func(c measure.Cost) int64 { return c.Cycles }},
		{prefix + results.BranchMisses, func(c measure.Cost) int64 { return c.BranchMisses }},
		{prefix + results.CacheMisses, func(c measure.Cost) int64 { return c.CacheMisses }},
	}
	first := r.columns[0].cells[0].outcomes[0].Cost
	return slices.DeleteFunc(all, func(e event) bool { return e.unit != results.Executed && e.of(first) == 0 })
}

// samples returns the event's count from each run of a cell.
func (e event) samples(c cell) []float64 {
	var values []float64
	for _, outcome := range c.outcomes {
		values = append(values, float64(e.of(outcome.Cost)))
	}
	return values
}

// varies reports whether any build of any program failed to repeat its count.
// All are then sampled, as benchstat takes a unit to be either exact or not.
func (r *run) varies(e event) bool {
	for _, c := range r.columns {
		for _, cell := range c.cells {
			if values := e.samples(cell); slices.Min(values) != slices.Max(values) {
				return true
			}
		}
	}
	return false
}
