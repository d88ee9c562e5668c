package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file hoists what all the successors of a branch or switch do alike.
//
//	if c { a(); b() } else { a(); d() }    =>    a(); if c { b() } else { d() }

// A barrier says what the instructions that stay behind do.
type barrier struct{ reads, hasEffect, mayStop bool }

func (w *barrier) add(v *ir.Value) {
	w.reads = w.reads || analysis.MayRead(v)
	w.hasEffect = w.hasEffect || analysis.HasSideEffects(v) || v.Op() == ir.Alloca
	w.mayStop = w.mayStop || analysis.MayNotReturn(v)
}

// letsPass reports whether v may move ahead of those instructions.
func (w *barrier) letsPass(v *ir.Value) bool {
	switch {
	case w.reads && analysis.MayWrite(v):
	case w.hasEffect && (analysis.MayRead(v) || analysis.HasSideEffects(v) || v.Op() == ir.Alloca):
	case w.mayStop && !analysis.IsSpeculatable(v):
	default:
		return true
	}
	return false
}

// hoistCommonCode moves into b the instructions that its successors have in step.
// Without hoist-common-insts it does so only if that leaves nothing of them.
func (s *simplifier) hoistCommonCode(b *ir.Block) bool {
	row := make([]*ir.Value, 0, 4)
	for i := range b.NumSuccs() {
		succ := b.Succ(i)
		if first := succ.In(0); first.From == b && first.Index != i {
			continue // each successor is looked at once
		}
		if succ == b || succ.HasPhis() || s.isPinned(succ) || succ.NumPreds() > 1 && (endsIn(b, ir.CondBr) || succ.OnlyPred() != b) {
			return false
		}
		if !isBare(succ) || !endsIn(succ, ir.Unreachable) || endsIn(b, ir.CondBr) {
			row = append(row, succ.First())
		}
	}
	if len(row) > 2 {
		slices.SortFunc(row, func(v, w *ir.Value) int { return v.Block().ID() - w.Block().ID() })
	}
	if len(row) < 2 || !hoistCommon.Get(s.c) || !hoistCommonInsts.Get(s.c) && !matchWhole(row) {
		return false
	}

	goesOn := func(v *ir.Value) bool { return !endsIn(v.Block(), ir.Unreachable) }
	if !slices.ContainsFunc(row, goesOn) && !s.mergesFailures() {
		return false
	}

	var behind barrier
	changed, skipped := false, 0
	for !slices.ContainsFunc(row, isTerminator) {
		hoistable := canHoist(row, &behind)
		if !hoistable {
			if skipped++; skipped > hoistSkipLimit.Get(s.c) {
				return changed
			}
		} else if skipped == 0 {
			hoistRecords(row, b.Terminator())
		}
		keeper := row[0]
		for i, v := range row {
			row[i] = v.Next()
			switch {
			case !hoistable:
				behind.add(v)
			case i == 0:
				v.MoveBefore(b.Terminator())
			default:
				transform.MergeInstrs(keeper, v)
				v.Replace(keeper)
			}
		}
		if hoistable {
			if behind.mayStop {
				transform.DropUBHints(keeper)
			}
			changed = s.did("hoisted")
		}
	}
	return skipped == 0 && s.hoistTerminators(b, row) || changed
}

func isTerminator(v *ir.Value) bool { return v.Op().IsTerminator() }

func canHoist(row []*ir.Value, behind *barrier) bool {
	first := row[0]
	for _, v := range row[1:] {
		if !pairing(nil).areTwins(first, v) {
			return false
		}
	}
	if first.Op().IsPad() {
		return false
	}
	if isTiedToReturn(first) && (first.Prev() != nil || !matchWhole(row)) { // the return must come along
		return false
	}
	// Equal operands are in none of the successors, so they are available.
	return !slices.ContainsFunc(row, func(v *ir.Value) bool { return !behind.letsPass(v) })
}

// matchWhole reports whether the blocks that start with row all hold the same code.
func matchWhole(row []*ir.Value) bool {
	for _, v := range row[1:] {
		if !sameCode(row[0].Block(), v.Block()) {
			return false
		}
	}
	return true
}

// hoistTerminators gives b the terminator that is all that is left of each successor.
// The phis further on get selects where the two successors of a branch differ.
func (s *simplifier) hoistTerminators(b *ir.Block, row []*ir.Value) bool {
	first, test := row[0], b.Terminator()
	model := first.Block()
	if first.Op() == ir.CallBr || first.Op().IsPad() {
		return false
	}
	for _, v := range row[1:] {
		if !transform.CanMergeInstrs(first, v) || !sameOperands(first, v) || !sameSuccs(model, v.Block()) {
			return false
		}
		for i := range model.NumSuccs() {
			for phi := range model.Succ(i).Phis() {
				x, y := model.Out(i).Input(phi), v.Block().Out(i).Input(phi)
				if x != y && (x != first || y != v) && (test.Op() != ir.CondBr || x == first || y == v) {
					return false
				}
			}
		}
	}

	hoistRecords(row, test)
	var inputs []*ir.Value
	selects := map[[2]*ir.Value]*ir.Value{}
	for i := range model.NumSuccs() {
		for phi := range model.Succ(i).Phis() {
			pair := [2]*ir.Value{model.Out(i).Input(phi), row[1].Block().Out(i).Input(phi)}
			if selects[pair] == nil {
				if selects[pair] = pair[0]; pair[0] != first {
					selects[pair] = selectForPhi(test, phi, pair[0], pair[1], phi.Name())
				}
			}
			if v := selects[pair]; v != pair[0] && v != pair[1] {
				v.SetFlags(v.Flags() & phi.Flags()) // it may serve several phis
			}
			inputs = append(inputs, selects[pair])
		}
	}
	hoisted := ir.Before(test).Copy(first).SetName(first.Name())
	for i := range b.NumSuccs() {
		for phi := range b.Succ(i).Phis() {
			b.Out(i).SetInput(phi, inputs[0])
			inputs = inputs[1:]
		}
	}
	for _, v := range row[1:] {
		transform.MergeInstrs(hoisted, v)
	}
	for _, v := range row {
		if v.HasUses() {
			v.ReplaceUses(hoisted)
		}
		for r := range v.Records() {
			if assigns(r) {
				blank(ir.Before(hoisted).CopyRecord(r))
			}
		}
	}
	s.dropIfDead(test.Arg(0))
	return s.did("hoisted-terminator")
}
