package fields

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// maxPairs is the most pairs of ranges that a test compares.
const maxPairs = 4

// A tester collects what must be apart for a loop to run, and builds the test of that.
type tester struct {
	*bounder
	front      *ir.Block // which ends in the branch on the test
	pairs      []pair
	hasOpenEnd bool
}

// A pair is some accesses, and a stretch of fields that they must miss.
type pair struct {
	span
	base       *ir.Value
	start, end int64
}

func newTester(l *analysis.Loop, front *ir.Block) *tester {
	return &tester{bounder: newBounder(l), front: front}
}

// separate adds that the accesses miss the field, and reports whether that can be tested.
func (t *tester) separate(fd *field, accesses []*ir.Value) bool {
	for _, v := range accesses {
		s, ok := t.spanOf(v)
		if !ok {
			return false
		}
		t.hasOpenEnd = t.hasOpenEnd || s.isOpen
		t.add(pair{s, fd.base, fd.offset, fd.offset + fd.size})
	}
	return true
}

// separateIfBounded is separate for accesses that need not be: it adds nothing that would
// make the test much dearer, or likely to fail.
func (t *tester) separateIfBounded(fd *field, accesses []*ir.Value) bool {
	trial := *t
	trial.pairs = slices.Clone(t.pairs)
	trial.hasOpenEnd = false
	if !trial.separate(fd, accesses) || trial.hasOpenEnd || len(trial.pairs) > maxPairs {
		return false
	}
	t.pairs = trial.pairs
	return true
}

// add merges p with a pair from which it differs only by constants, if there is one.
func (t *tester) add(p pair) {
	for i := range t.pairs {
		old := &t.pairs[i]
		lower, startsAlike := p.Start.Sub(old.Start).Int64()
		higher, endsAlike := p.End.Sub(old.End).Int64()
		if old.base != p.base || old.Base != p.Base || !startsAlike || !endsAlike || max(lower, -lower, higher, -higher) > maxStep {
			continue
		}
		// An array may lie among the fields, and one stretch must not reach across it.
		if start, ok := p.Start.Int64(); p.base == p.Base && (!ok || (old.start < start) != (p.start < start)) && old.start != p.start {
			continue
		}
		old.Start = old.Start.Plus(min(lower, 0))
		old.End = old.End.Plus(max(higher, 0))
		old.needs = slices.Concat(old.needs, p.needs)
		old.start = min(old.start, p.start)
		old.end = max(old.end, p.end)
		return
	}
	t.pairs = append(t.pairs, p)
}

// build makes the test, which may take so many instructions.
func (t *tester) build(allowance float64) error {
	if len(t.pairs) > maxPairs {
		return errCostly
	}
	var conditions analysis.Conditions
	for _, p := range t.pairs {
		fields := analysis.Extent{Base: p.base, Start: t.evolution.Const(p.start), End: t.evolution.Const(p.end)}
		conditions.Apart = append(conditions.Apart, [2]analysis.Extent{p.Extent, fields})
		conditions.NonNegative = append(conditions.NonNegative, p.needs...)
	}
	branch := t.front.Terminator()
	expander := transform.NewExpander(branch, t.evolution.At(t.front))
	if !expander.CanTest(conditions) {
		return errUnbounded
	}
	last := branch.Prev()
	branch.SetArg(0, expander.Test(conditions))
	target := analysis.TargetOf(branch.Func())
	for v := branch; v != last; v = v.Prev() {
		allowance -= float64(target.Size(v))
	}
	if allowance < 0 {
		return errCostly
	}
	return nil
}
