package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file runs the cheap arms of a branch always, and picks the results with selects.
//
//	if c { r = x + 1 } else { r = y }    =>    r = c ? x + 1 : y

// A diamond is a CondBr whose two paths meet again at once. In a triangle one arm is missing.
type diamond struct {
	head, join *ir.Block
	arms       [2]*ir.Block // by the head's edges, and nil where that leads to join
}

// diamondFrom returns the diamond that starts at head. Other blocks may lead to its join.
func diamondFrom(head *ir.Block) (diamond, bool) {
	if !endsIn(head, ir.CondBr) {
		return diamond{}, false
	}
	var after [2]*ir.Block
	for i := range after {
		if singlePred(head.Succ(i)) == head {
			after[i] = jumpTarget(head.Succ(i))
		}
	}
	d := diamond{head: head}
	switch {
	case after[0] != nil && after[0] == after[1]:
		d.join, d.arms = after[0], [2]*ir.Block{head.Succ(0), head.Succ(1)}
	case after[0] == head.Succ(1):
		d.join, d.arms[0] = after[0], head.Succ(0)
	case after[1] == head.Succ(0):
		d.join, d.arms[1] = after[1], head.Succ(1)
	}
	return d, d.join != nil
}

// diamondInto returns the diamond whose paths are the only ones into join.
func diamondInto(join *ir.Block) (diamond, bool) {
	if join.NumPreds() != 2 {
		return diamond{}, false
	}
	head := join.Pred(0)
	if endsIn(head, ir.Br) {
		head = singlePred(head)
	}
	if head == nil || head == join {
		return diamond{}, false
	}
	d, ok := diamondFrom(head)
	return d, ok && d.join == join
}

// edge returns the edge into the join on the path that starts with the head's edge i.
func (d diamond) edge(i int) ir.Edge {
	if d.arms[i] != nil {
		return d.arms[i].Out(0)
	}
	return d.head.Out(i)
}

// isRarelyRun reports whether profile weights say that an arm is nearly always skipped.
func (s *simplifier) isRarelyRun(d diamond) bool {
	return d.arms[0] != nil && s.isLikely(d.head.Out(1)) || d.arms[1] != nil && s.isLikely(d.head.Out(0))
}

// collapse runs the arms in the head, which then jumps to the join with selects for its phis.
func (s *simplifier) collapse(d diamond, selectName func(phi *ir.Value) string) {
	br := d.head.Terminator()
	s.touchSuccs(d.head)
	unused := make([]*ir.Value, 0, 4)
	for _, arm := range d.arms {
		if arm == nil {
			continue
		}
		forgetVariables(recordsIn(arm), d.join)
		for v := range arm.Instrs() {
			if v.Op().IsTerminator() {
				break
			}
			transform.Hoist(v, br, false)
			if !v.HasUses() {
				unused = append(unused, v)
			}
		}
	}
	inputs := make([]*ir.Value, 0, 4)
	for phi := range d.join.Phis() {
		inputs = append(inputs, selectForPhi(br, phi, d.edge(0).Input(phi), d.edge(1).Input(phi), selectName(phi)))
	}
	transform.JumpTo(d.head, d.join)
	for phi := range d.join.Phis() {
		d.head.Out(0).SetInput(phi, inputs[0])
		inputs = inputs[1:]
	}
	for _, v := range unused {
		s.dropIfDead(v)
	}
}

// flattenDiamond replaces the phis of b, and the branch that they depend on, with selects.
func (s *simplifier) flattenDiamond(b *ir.Block) bool {
	const maxSelects = 3
	if !b.HasPhis() || s.keepBranches {
		return false
	}
	d, ok := diamondInto(b)
	if !ok || countPhis(b, maxSelects) > maxSelects || !speculateBlocks.Get(s.c) {
		return false
	}
	if d.head.Terminator().Arg(0).Op() == ir.ConstInt {
		return false
	}
	if s.isRarelyRun(d) || isShortCircuit(d) || !s.areArmsCheap(d) {
		return false
	}
	s.collapse(d, (*ir.Value).Name)
	return s.did("flattened-diamond")
}

// isShortCircuit reports whether a diamond yields one more step of a chain of
// conditions, which is better left to become branches that go straight on.
func isShortCircuit(d diamond) bool {
	phi := d.join.First()
	if phi.Type() != ir.I1 {
		return false
	}
	x, y := phi.Arg(0), phi.Arg(1)
	if analysis.NotOperand(x) == nil {
		x, y = y, x
	}
	if analysis.NotOperand(x) != nil && (analysis.NotOperand(y) != nil || y.Op() == ir.ConstInt) {
		return false // the negation can be pulled out of the select
	}
	return slices.ContainsFunc([]*ir.Value{x, y, d.head.Terminator().Arg(0)}, func(v *ir.Value) bool {
		return v.Op().IsBinary() || v.Op() == ir.Select && (v.Arg(1).IsConst() || v.Arg(2).IsConst())
	})
}

func (s *simplifier) areArmsCheap(d diamond) bool {
	br := d.head.Terminator()
	budget := twoEntryPhiThreshold.Get(s.c)
	if !br.Meta("unpredictable").IsNil() && speculateUnpredictables.Get(s.c) {
		budget += s.target.MispredictPenalty()
	}
	cost, count := 0, 0
	for _, arm := range d.arms {
		if arm == nil {
			continue
		}
		if s.isPinned(arm) {
			return false
		}
		limit := count + maxSpeculationDepth.Get(s.c)
		for v := arm.First(); v != arm.Terminator(); v = v.Next() {
			if count++; count > limit || !analysis.IsSpeculatableAt(v, br) {
				return false
			}
			if cost += s.speculationCost(v); cost > budget && count > 1 {
				return false
			}
		}
	}
	return cost <= budget || speculateOneExpensive.Get(s.c)
}

func (s *simplifier) speculationCost(v *ir.Value) int {
	// Arithmetic that is done only to see whether it overflows is one test of a flag.
	if user := v.OnlyUser(); v.Op() == ir.Call && user != nil && user.Op() == ir.ExtractValue && user.Type() == ir.I1 {
		return min(s.target.Cost(v), analysis.CostBasic)
	}
	return s.target.Cost(v)
}

// speculateTriangle always runs the one cheap instruction or store that b's branch may skip.
func (s *simplifier) speculateTriangle(b *ir.Block) bool {
	d, ok := diamondFrom(b)
	br := b.Terminator()
	// Floating-point compares are slow, so a select on one costs more than a predicted branch.
	if !ok || d.arms[0] != nil && d.arms[1] != nil || br.Arg(0).Op() == ir.FCmp {
		return false
	}
	side := 0
	if d.arms[0] == nil {
		side = 1
	}
	arm := d.arms[side]
	v, ok := onlyWork(arm)
	if !ok || s.isPinned(arm) || !speculateBlocks.Get(s.c) || s.isRarelyRun(d) {
		return false
	}
	budget := phiFoldingThreshold.Get(s.c)
	var stored *ir.Value // what the address of a store holds already
	switch {
	case v == nil:
	case v.Op() == ir.Store:
		if stored = s.knownContents(v, br); stored == nil {
			return false
		}
	case !analysis.IsSpeculatableAt(v, br) || s.target.Cost(v) > budget:
		return false
	}
	if v != nil && hasSinkableOperand(v, b) {
		return false
	}
	selects := 0
	for phi := range d.join.Phis() {
		x, y := d.edge(0).Input(phi), d.edge(1).Input(phi)
		if x == y {
			continue
		}
		if selects++; selects*analysis.CostBasic > budget || s.cutsEdge(phi, x) || s.cutsEdge(phi, y) {
			return false
		}
	}
	if v != nil && stored == nil && selects == 0 {
		return false
	}
	for hint := range arm.Instrs() {
		if hint != v && !isTerminator(hint) {
			erase(hint)
		}
	}
	if stored != nil {
		s.speculateStore(d, v, stored, side)
	}
	s.collapse(d, func(*ir.Value) string { return "spec.select" })
	return s.did("speculated-triangle")
}

// onlyWork returns the instruction of b, if any, besides its terminator, its
// assumptions and its profiling probes. It reports false if there are more.
func onlyWork(b *ir.Block) (work *ir.Value, ok bool) {
	for v := b.First(); v != b.Terminator(); v = v.Next() {
		if servesAssumption(v) || v.Intrinsic() == "llvm.pseudoprobe" {
			continue
		}
		if work != nil {
			return nil, false
		}
		work = v
	}
	return work, true
}

// cutsEdge reports whether an edge that gives a phi this input is better removed than merged with another.
func (s *simplifier) cutsEdge(phi, input *ir.Value) bool {
	return (input.IsUndefined() || input.IsZero()) && s.isMisused(phi, input)
}

// hasSinkableOperand reports whether b computes something only for v, which the code
// generator can move behind the branch as long as v stays there.
func hasSinkableOperand(v *ir.Value, b *ir.Block) bool {
	for _, arg := range v.Args() {
		if arg.Block() == b && arg.Op() != ir.Phi && arg.OnlyUser() == v && !analysis.HasSideEffects(arg) {
			return true
		}
	}
	return false
}
