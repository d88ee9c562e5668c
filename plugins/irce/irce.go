// Package irce takes range checks out of loops.
//
// A check compares numbers that step evenly, so the iterations that pass it form a
// run whose length can be worked out in front of the loop. Where a failure is rare,
// one test chooses between two versions, and is made outside as many loops as it can be:
//
//	for y := range h {                 if (h-1)*w + w-1 < len {
//		for x := range w {                 the nest without the check
//			check(y*w+x < len)    =>   } else {
//			...                            the nest as it was
//
// Otherwise the iterations are split among up to three loops:
//
//	for i := range n {                 for i < min(n, k)   { as it was }
//		if i >= k {               =>   for i < min(n, len) { without if and check }
//			check(i < len)             for i < n           { as it was }
//
// A check is dropped only from iterations in which it passes, and the others run the
// original code, so a failure comes in the same iteration and after the same effects.
// The tests in front are exact in the face of wrapping, cannot trap, and freeze what
// may be poison. They may err only towards the checked loop.
//
// An index may also hold bounded data (bounded.go), a cursor may stand in for the count
// (cursor.go), and the checks that stay are merged with their neighbours (merge.go).
//
// Checks whose index or bound changes in any other way are left alone, as are loops
// that are too short to repay the test, too large, or not to be copied.
package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	loopSizeCutoff  = pass.Int("loop-size-cutoff", 64, "copy only loops with fewer blocks than this").Tunable()
	maxGrowth       = pass.Int("max-growth", 100, "the percentage by which copies may grow a large function").Tunable()
	minEliminated   = pass.Int("min-eliminated-checks", 10, "the fewest checks that a run of a loop must be expected to save").Tunable()
	skipProfit      = pass.Bool("skip-profitability-checks", false, "transform loops however short they are").Tunable()
	mergeNeighbours = pass.Bool("merge-checks", true, "make one check of several that compare neighbouring indices with one length").Tunable()
)

// Pass is irce.
var Pass = &pass.Pass{
	Name:      "irce",
	Doc:       "take range checks out of loops",
	Options:   []pass.Option{loopSizeCutoff, maxGrowth, minEliminated, skipProfit, mergeNeighbours},
	Func:      run,
	LoopsOnly: true,
}

func run(c *pass.Context, f *ir.Func) error {
	takeOutOfLoops(c, f)
	if mergeNeighbours.Get(c) && maxGrowth.Get(c) > 0 {
		mergeChecks(c, f)
	}
	return nil
}

func takeOutOfLoops(c *pass.Context, f *ir.Func) {
	var candidates []*analysis.Loop
	for _, l := range analysis.Loops(f).All() {
		if hasSeveralTests(l) {
			candidates = append(candidates, l)
		}
	}
	if len(candidates) == 0 {
		return
	}
	p := planPrepared(c, f, candidates)
	p.report()
	if len(p.plans) > 0 {
		apply(f, p.plans)
	}
}

// planPrepared plans the candidates. A few show their counters only after an edit,
// which is kept only in the loops that are then transformed.
func planPrepared(c *pass.Context, f *ir.Func, candidates []*analysis.Loop) *planner {
	var awkward []*analysis.Loop
	for _, l := range analysis.Loops(f).All() {
		if needsPreparing(l) {
			awkward = append(awkward, l)
		}
	}
	if len(awkward) == 0 {
		return newPlanner(c, f, candidates)
	}
	for {
		var p *planner
		kept := f.Try(func() bool {
			for _, l := range awkward {
				prepare(l)
			}
			p = newPlanner(c, f, candidates)
			tried := len(awkward)
			awkward = slices.DeleteFunc(awkward, func(l *analysis.Loop) bool { return !p.covers(l.Header()) })
			return len(awkward) == tried
		})
		if kept {
			return p
		}
	}
}

// apply carries out plans whose loops do not overlap. Each step is taken for all of
// them before the next, so that the function's loops are found only once more.
func apply(f *ir.Func, plans []*plan) {
	for _, p := range plans {
		if p.copies() > 0 {
			p.buildGuard(transform.EnsurePreheader(p.root).Terminator())
		}
	}
	for _, p := range plans {
		if p.split != nil {
			transform.EnsureLatch(p.root)
		}
	}
	forest := analysis.Loops(f)
	var copied []*analysis.Loop
	for _, p := range plans {
		if p.root = forest.Of(p.root.Header()); p.copies() > 0 {
			copied = append(copied, p.root)
		}
	}
	transform.CloseLoops(copied...)

	var jumps []*ir.Value
	for _, p := range plans {
		switch {
		case p.split != nil:
			p.splitLoop()
		case p.copies() > 0:
			p.versionLoop(forest)
		case p.staysScalar:
			keepScalar(p.root.Header())
		}
		jumps = append(jumps, dropTests(p.tests)...)
	}
	for _, p := range plans {
		for _, latches := range p.cold {
			transform.MarkCold(latches...)
		}
	}
	transform.RemoveUnreachable(f)
	for _, jump := range jumps {
		if b := jump.Block(); b != nil && jump.Op() == ir.Br && b.Succ(0).NumPreds() == 1 && b.Succ(0).Address() == nil {
			b.MergeSucc()
		}
	}
}
