package irce

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// What the plans are weighed with. Costs are in machine instructions.
const (
	checkCost    = 2    // a compare and a branch
	setUpCost    = 10   // of a loop that is unrolled or vectorised because its checks have gone
	splitCost    = 8    // of finding where the main loop stops, and of going on from there
	sizePerCheck = 60   // the most that is copied for the sake of one check
	leastGain    = 0.25 // checks in an iteration
)

// A length asks that a loop take its back edge some number of times.
type length struct {
	counter *counter
	atLeast int64

	// If the count is dear to work out, the ticker and the value that ends it tell it too.
	ticker ticker
	end    *ir.Value
}

// gain returns how many comparisons an iteration of a member is spared, on average.
func (p *plan) gain(s *survey) (n float64) {
	for _, t := range p.tests {
		if slices.Contains(s.tests, t) {
			n += s.profit.Share(t.pass.From, s.loop)
		}
	}
	if p.split != nil {
		n += float64(p.split.latchTests - 1)
	}
	return n
}

// whyNoGain returns why a plan for the loop s would not pay however it is guarded, or "".
func (p *planner) whyNoGain(q *plan, s *survey) string {
	const widestGroup = 8 // of accesses that LLVM vectorises with a stride
	// LLVM leaves the checks of such a loop to its scalar remainder, and without them may find vectors not worth their shuffles.
	if stride, ok := s.profit.Vectorises(s.loop); ok && stride > 1 && stride <= widestGroup {
		return "the vectoriser does better with the loop as it is"
	}
	if q.copies() == 0 {
		return ""
	}
	gain := q.gain(s)
	trips, known := s.profit.Trips(s.loop)
	isCheck := func(t *test) bool { return t.role != exit }
	switch {
	case known && s.loop.Parent() == nil && gain*trips < float64(minEliminated.Get(p.c)):
		return fmt.Sprintf("the loop runs only %.1f times", trips)
	case float64(s.size) > gain*sizePerCheck:
		return "the loop is too large for what its checks cost"
	case !known && !slices.ContainsFunc(q.tests, isCheck) && (s.loop.Parent() != nil || len(q.tests) == 0):
		return "it only ends the loop, which may be short"
	case s.loop.Parent() != nil && len(q.tests) > 0 && !slices.ContainsFunc(q.tests, s.isKnownToLast):
		return "nothing says how long the branch goes one way, and the loop is entered often"
	}
	return ""
}

// fillsSmallBuffer reports whether the loop's length is not known, and a check keeps it within a
// small constant. Such a buffer is sized for the worst case, and mostly holds a few elements.
func (s *survey) fillsSmallBuffer(tests []*test) bool {
	const smallBuffer = 256
	if _, known := s.profit.Trips(s.loop); known {
		return false
	}
	return slices.ContainsFunc(tests, func(t *test) bool {
		size, isConst := t.cond.Arg(1).Uint64()
		return t.role == failure && !t.relation.isLevel() && isConst && size > 1 && size <= smallBuffer
	})
}

// keepScalar spares a short loop the set-up of vectors and of unrolling, which its checks had kept LLVM from.
func keepScalar(header *ir.Block) {
	one := ir.MetaConst(ir.Int(ir.I32, 1))
	transform.SetLoopProperties(header, append(transform.LoopProperties(header),
		ir.MetaTuple(ir.MetaString("llvm.loop.isvectorized"), one),
		ir.MetaTuple(ir.MetaString("llvm.loop.unroll.runtime.disable")))...)
}

func (p *plan) guardCost() (cost float64) {
	for _, m := range p.margins {
		if m.atStart().BigInt() == nil {
			cost += checkCost + 1
		}
		if !m.low.IsZero() && len(m.falls) > 0 {
			cost += checkCost
		}
		for _, f := range m.falls {
			if rate, ok := f.rate.Int64(); !ok || rate != 1 {
				cost += 2 * checkCost
			}
		}
	}
	if p.split != nil {
		cost += splitCost
	}
	return cost
}

// demandLength makes the plan keep to the checked loop where that is too short to
// gain. It returns the obstacle if it always is, or if no test can tell.
func (p *plan) demandLength() (obstacle string) {
	obstacle = "the loop is too short to repay a test in front of it"
	p.lengths = nil
	for _, s := range p.members {
		if !p.isInnermost(s) {
			continue
		}
		cost, gain := p.guardCost(), checkCost*p.gain(s)
		for l := s.loop; l != p.root; l = l.Parent() {
			trips, _ := s.profit.Trips(l.Parent())
			cost /= max(trips, 1)
		}
		_, known := s.profit.Trips(s.loop)
		switch isFree := gain >= cost; {
		case isFree && p.split == nil && !p.counted[s], s.erratic && isFree, known && s.counter == nil && s.profit.Repays(s.loop, gain, cost):
			p.lengths = nil
			return ""
		case s.erratic:
			obstacle = "data may end the loop at once, and the test cannot leave the loop around it"
			continue
		case known && !s.profit.Repays(s.loop, gain, cost):
			continue
		}
		if s.counter == nil {
			continue
		}
		wanted, backEdges := s.lengthToRepay(p.root, cost, gain), s.counter.BackEdges
		switch {
		case p.facts.NonNegative(backEdges.Plus(-wanted.atLeast)):
			p.lengths = nil
			return ""
		case !backEdges.Varies(p.root) && !p.facts.NonNegative(backEdges.Neg().Plus(wanted.atLeast-1)):
			p.lengths = append(p.lengths, wanted)
		}
	}
	if len(p.lengths) > 0 {
		return ""
	}
	return obstacle
}

// lengthToRepay returns how long a loop with a count must be.
func (s *survey) lengthToRepay(root *analysis.Loop, cost, gain float64) length {
	cost += float64(len(s.counter.Needs) * checkCost)
	if s.counter.BackEdges.BigInt() == nil && !s.counter.isBound {
		cost += setUpCost
	}
	wanted := length{counter: s.counter, atLeast: int64(cost / max(gain, leastGain))}
	if t := s.tickerOf(s.counter); t.value != nil && hasMaximum(s.counter.BackEdges) && !t.start.Varies(root) {
		stay, _ := s.staying(s.counter.block)
		if _, end, ok := leavesOf(stay)[0].comparing(t.value); ok && root.IsInvariant(end) && hasMaximum(s.ev.Of(end)) {
			wanted.ticker, wanted.end = t, end
		}
	}
	if !slices.Contains(s.latches, s.counter.block) {
		wanted.atLeast++ // the last iteration stops at the test
	}
	return wanted
}

func hasMaximum(e expr) bool {
	kind, parts := e.Parts()
	return kind == analysis.ExprPositive || slices.ContainsFunc(parts, hasMaximum)
}

// hasPragma reports whether somebody has said how l is to be transformed.
func hasPragma(l *analysis.Loop) bool {
	return slices.ContainsFunc(transform.LoopProperties(l.Header()), func(property ir.Meta) bool {
		return property.Len() > 0 && property.At(0).Text() != "llvm.loop.mustprogress"
	})
}
