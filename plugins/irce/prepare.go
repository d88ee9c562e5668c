package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/match"
	"github.com/llpass/llpass/framework/transform"
)

// needsPreparing reports whether prepare would show a counter of l that is now hidden.
func needsPreparing(l *analysis.Loop) bool {
	if !l.Header().HasPhis() {
		return false
	}
	if l.Entering() == nil {
		return hasSeveralStarts(l) && hasSeveralTests(l)
	}
	phi, _ := haltingCounter(l)
	return phi != nil
}

func prepare(l *analysis.Loop) {
	if l.Entering() == nil {
		transform.EnsurePreheader(l)
	} else if phi, below := haltingCounter(l); phi != nil {
		straighten(l, phi, below)
	}
}

// hasSeveralStarts reports whether a counter of l starts from different values on different ways in.
func hasSeveralStarts(l *analysis.Loop) bool {
	for phi := range l.Header().Phis() {
		var start *ir.Value
		differ, steps := false, false
		for i, input := range phi.Args() {
			if l.Contains(l.Header().Pred(i)) {
				steps = slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.GEP}, input.Op()) && input.Arg(0) == phi
			} else {
				differ, start = differ || start != nil && start != input, input
			}
		}
		if differ && steps {
			return true
		}
	}
	return false
}

// haltingCounter finds the counter of Rust's a..=b, which stands still rather than wrap:
//
//	below = i < b;  next = i + zext(below);  go on if below && next <= b
//
// It returns the phi, and the leaf of the latch that says below.
func haltingCounter(l *analysis.Loop) (*ir.Value, leaf) {
	latch := l.Latch()
	if latch == nil || latch.Terminator().Op() != ir.CondBr || !l.IsExiting(latch) {
		return nil, leaf{}
	}
	for phi := range l.Header().Phis() {
		var below *ir.Value
		if !match.Binary(ir.Add, match.Is(phi), match.Op(ir.ZExt, match.Bind(&below)))(phi.Incoming(latch)) || below.Type() != ir.I1 {
			continue
		}
		steps := leaf{below, true}.split(nil, maxConditionDepth)
		if len(steps) == 1 && slices.Contains(leavesOf(backEdge(l)), steps[0]) {
			return phi, steps[0]
		}
	}
	return nil, leaf{}
}

// straighten makes a halting counter step by 1 on the back edge, where it always does.
func straighten(l *analysis.Loop, phi *ir.Value, below leaf) {
	back := backEdge(l)
	halting := back.Input(phi)
	back.SetInput(phi, ir.After(halting).Add(phi, ir.Int(phi.Type(), 1)).SetFlags(halting.Flags()).SetName(halting.Name()))

	// If i < b, then next <= b goes without saying.
	pred, bound, ok := below.comparing(phi)
	if !ok || pred != ir.ULT && pred != ir.SLT {
		return
	}
	for _, other := range leavesOf(back) {
		if p, b, ok := other.comparing(halting); ok && b == bound && p == pred.Swapped().Inverse() {
			dropLeaves(back, []leaf{other})
			return
		}
	}
}

// comparing reads c as "x pred other".
func (c leaf) comparing(x *ir.Value) (pred ir.Pred, other *ir.Value, ok bool) {
	if c.cond.Op() != ir.ICmp || !match.Cmp(&pred, match.Is(x), match.Bind(&other))(c.cond) {
		return 0, nil, false
	}
	if !c.holds {
		pred = pred.Inverse()
	}
	return pred, other, true
}

// backEdge returns the edge from l's only latch to its header.
func backEdge(l *analysis.Loop) ir.Edge {
	latch := l.Latch()
	for i := 0; ; i++ {
		if latch.Succ(i) == l.Header() {
			return latch.Out(i)
		}
	}
}
