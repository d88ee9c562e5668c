package simplifycfg

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file leaves one of several blocks that do the same, where that adds no jump:
// arms of one switch, empty landing pads and, for size, blocks that end in unreachable.

func (s *simplifier) mergeIdenticalBlocks() {
	beyondPads := mergeIdentical.Get(s.c)
	forSize := s.mergesFailures()
	candidates := make([]*ir.Block, 0, 16)
	for b := range s.f.Blocks() {
		if b.HasPhis() || isBare(b) || s.isPinned(b) || b.NumPreds() == 0 {
			continue
		}
		emptyPad := b.First().Op() == ir.LandingPad && b.First().Next().Op() == ir.Br
		isWanted := isSwitchArm(b)
		if endsIn(b, ir.Unreachable) {
			isWanted = forSize
		}
		if emptyPad || beyondPads && isWanted {
			candidates = append(candidates, b)
		}
	}
	if len(candidates) < 2 {
		return
	}
	kept := make(map[hash]*ir.Block, len(candidates))
	for _, b := range candidates {
		h := hashOfBlock(b)
		if keeper := kept[h]; keeper == nil {
			kept[h] = b
		} else if canStandFor(keeper, b) {
			replaceBlock(b, keeper)
			s.did("identical-block")
		}
	}
}

// mergesFailures reports whether code that ends in unreachable may be merged. That saves no
// time, and a backtrace can no longer tell two calls of abort apart, so it is only for size.
func (s *simplifier) mergesFailures() bool {
	return mergeFailures.Get(s.c) || s.f.Attrs().Has("optsize") || s.f.Attrs().Has("minsize")
}

func isSwitchArm(b *ir.Block) bool { return endsIn(b.Pred(0), ir.Switch) && b.OnlyPred() != nil }

// hashOfBlock is the same for blocks that are to be merged.
func hashOfBlock(b *ir.Block) hash {
	var h hash
	if !endsIn(b, ir.Unreachable) && !b.IsPad() {
		h.add(uint64(b.Pred(0).ID()))
	}
	addOperand := func(v *ir.Value) {
		if v.Block() != b {
			h.addValue(v)
		}
	}
	for v := b.First(); v != nil; v = v.Next() {
		h.add(uint64(v.Op())<<8 | uint64(v.Pred()))
		for _, arg := range v.Args() {
			addOperand(arg)
		}
	}
	for i := range b.NumSuccs() {
		h.add(uint64(b.Succ(i).ID()))
		for phi := range b.Succ(i).Phis() {
			addOperand(b.Out(i).Input(phi))
		}
	}
	return h
}

// A pairing says which instruction of one block is in step with which of another.
type pairing map[*ir.Value]*ir.Value

// pairUp returns the pairing of two blocks without phis if they hold the same code, and otherwise nil.
func pairUp(x, y *ir.Block) pairing {
	// A first walk, which allocates nothing, turns most away.
	for v, w := x.First(), y.First(); v != nil; v, w = v.Next(), w.Next() {
		if !transform.CanMergeInstrs(v, w) && !areMirrored(v, w) {
			return nil
		}
	}
	if !sameSuccs(x, y) {
		return nil
	}
	pairs := pairing{}
	for v, w := x.First(), y.First(); v != nil; v, w = v.Next(), w.Next() {
		if !pairs.areTwins(v, w) {
			return nil
		}
		pairs[v] = w
	}
	return pairs
}

func (p pairing) matches(v, w *ir.Value) bool {
	if twin, ok := p[v]; ok {
		return twin == w
	}
	return v == w
}

// areTwins reports whether v can stand for w, whose first two operands may be the other way round.
func (p pairing) areTwins(v, w *ir.Value) bool {
	matchFrom := func(first int) bool {
		for i := first; i < v.NumArgs(); i++ {
			if !p.matches(v.Arg(i), w.Arg(i)) {
				return false
			}
		}
		return true
	}
	mergeable := transform.CanMergeInstrs(v, w)
	if mergeable && matchFrom(0) {
		return true
	}
	return (areMirrored(v, w) || mergeable && commutes(v) && commutes(w)) &&
		p.matches(v.Arg(0), w.Arg(1)) && p.matches(v.Arg(1), w.Arg(0)) && matchFrom(2)
}

// areMirrored reports whether two compares are the same if one has its operands swapped.
func areMirrored(v, w *ir.Value) bool {
	return isCompare(v) && v.Op() == w.Op() && v.Pred() == w.Pred().Swapped()
}

func commutes(v *ir.Value) bool {
	switch v.Intrinsic() {
	case "llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax", "llvm.sadd.sat", "llvm.uadd.sat",
		"llvm.sadd.with.overflow", "llvm.uadd.with.overflow", "llvm.smul.with.overflow", "llvm.umul.with.overflow",
		"llvm.minnum", "llvm.maxnum", "llvm.minimum", "llvm.maximum", "llvm.fma", "llvm.fmuladd":
		return v.ArgAttrs(0).Equal(v.ArgAttrs(1))
	}
	return v.Op().IsCommutative()
}

func sameCode(x, y *ir.Block) bool { return pairUp(x, y) != nil }

func sameSuccs(x, y *ir.Block) bool {
	if x.NumSuccs() != y.NumSuccs() {
		return false
	}
	for i := range x.NumSuccs() {
		if x.Succ(i) != y.Succ(i) {
			return false
		}
	}
	return true
}

// canStandFor reports whether the edges into b may lead to keeper instead.
func canStandFor(keeper, b *ir.Block) bool {
	pairs := pairUp(keeper, b)
	if pairs == nil || b.IsPad() && b.First().Op() != ir.LandingPad {
		return false
	}
	for pred := range b.Preds() {
		if !canRedirect(pred) {
			return false
		}
	}
	for i := range b.NumSuccs() {
		for phi := range b.Succ(i).Phis() {
			if !pairs.matches(keeper.Out(i).Input(phi), b.Out(i).Input(phi)) {
				return false
			}
		}
	}
	for v, w := keeper.First(), b.First(); v != nil; v, w = v.Next(), w.Next() {
		if !isUsedLocally(v) || !isUsedLocally(w) {
			return false
		}
	}
	return true
}

func replaceBlock(b, keeper *ir.Block) {
	for v, w := keeper.First(), b.First(); v != nil; v, w = v.Next(), w.Next() {
		transform.MergeInstrs(v, w)
		mergeRecords(v, w)
	}
	for _, e := range edgesInto(b) {
		e.Redirect(keeper)
	}
	b.Remove()
}
