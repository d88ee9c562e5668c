package transform

import "github.com/llpass/llpass/framework/ir"

// RemoveUnreachable removes the blocks that no path from the entry leads to, cycles
// included, and returns how many went. The phis of the rest lose their inputs.
func RemoveUnreachable(f *ir.Func) int {
	reached := make([]bool, f.NumBlocks())
	reached[f.Entry().ID()] = true
	for work := append(make([]*ir.Block, 0, 32), f.Entry()); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for succ := range b.Succs() {
			if !reached[succ.ID()] {
				reached[succ.ID()] = true
				work = append(work, succ)
			}
		}
	}
	var dead []*ir.Block
	for b := range f.Blocks() {
		if !reached[b.ID()] {
			dead = append(dead, b)
		}
	}
	for _, b := range dead {
		b.Clear()
	}
	for _, b := range dead {
		b.Remove()
	}
	return len(dead)
}

// MakeUnreachable replaces the instruction v, which is not a phi, and the rest of
// its block with unreachable. Whatever used them gets poison.
func MakeUnreachable(v *ir.Value) {
	b := v.Block()
	for doomed := v; doomed != nil; {
		next := doomed.Next()
		if doomed.HasUses() {
			doomed.ReplaceUses(ir.Poison(doomed.Type()))
		}
		doomed.Remove()
		doomed = next
	}
	ir.AtEnd(b).WithLoc(v.DebugLoc()).Unreachable()
}

// JumpTo replaces b's CondBr, Switch or IndirectBr with a jump to one of its
// successors, and removes the condition if nothing else needs it.
func JumpTo(b, succ *ir.Block) {
	cond := b.Terminator().Arg(0)
	annotation := b.Terminator().Meta("annotation")
	ir.AtEnd(b).Br(succ).SetMeta("annotation", annotation)
	RemoveIfDead(cond)
}

// FoldTerminator gives b a simpler terminator, and reports whether there was one.
// A constant condition or a single target makes a jump. A switch loses the cases
// that go to its default, and becomes a branch if one is left. Blocks that lose
// their last predecessor are left for [RemoveUnreachable].
func FoldTerminator(b *ir.Block) bool {
	switch v := b.Terminator(); v.Op() {
	case ir.CondBr:
		switch {
		case v.Arg(0) == ir.Bool(true) || b.Succ(0) == b.Succ(1):
			JumpTo(b, b.Succ(0))
		case v.Arg(0) == ir.Bool(false):
			JumpTo(b, b.Succ(1))
		default:
			return false
		}
		return true
	case ir.Switch:
		return foldSwitch(b, v)
	case ir.IndirectBr:
		return foldIndirectBr(b, v)
	}
	return false
}

func foldSwitch(b *ir.Block, v *ir.Value) bool {
	if x := v.Arg(0); x.Op() == ir.ConstInt {
		to := b.Succ(0)
		for i := 1; i < v.NumArgs(); i++ {
			if v.Arg(i) == x {
				to = b.Succ(i)
			}
		}
		JumpTo(b, to)
		return true
	}
	changed := dropCasesToDefault(b, v)
	if to := onlyTarget(b); to != nil {
		JumpTo(b, to)
		return true
	}
	if b.NumSuccs() > 2 {
		return changed
	}
	weights, weighted := v.Weights()
	at := ir.AtEnd(b)
	br := at.CondBr(at.Cmp(ir.EQ, v.Arg(0), v.Arg(1)).SetName("cond"), b.Succ(1), b.Succ(0))
	if weighted {
		br.SetWeights(weights[1], weights[0])
	}
	for _, kind := range [...]string{"unpredictable", "make.implicit"} {
		br.SetMeta(kind, v.Meta(kind))
	}
	return true
}

// dropCasesToDefault gives the default the weight of the cases that it drops.
func dropCasesToDefault(b *ir.Block, v *ir.Value) bool {
	var weights []uint64
	changed := false
	for i := b.NumSuccs() - 1; i > 0; i-- {
		if b.Succ(i) != b.Succ(0) {
			continue
		}
		if !changed {
			weights, _ = v.Weights()
			changed = true
		}
		if last := len(weights) - 1; last > 0 {
			weights[0] += weights[i]
			weights[i] = weights[last]
			weights = weights[:last]
		}
		b.Out(i).Remove()
	}
	if len(weights) > 0 {
		v.SetWeights(weights...)
	}
	return changed
}

// onlyTarget returns the one block that a switch can go to, or nil. A default that is unreachable does not count.
func onlyTarget(b *ir.Block) *ir.Block {
	first := 0
	if b.NumSuccs() > 1 && b.Succ(0).FirstNonPhi().Op() == ir.Unreachable {
		first = 1
	}
	for i := first + 1; i < b.NumSuccs(); i++ {
		if b.Succ(i) != b.Succ(first) {
			return nil
		}
	}
	return b.Succ(first)
}

func foldIndirectBr(b *ir.Block, v *ir.Value) bool {
	if v.Arg(0).Op() != ir.BlockAddress {
		return false
	}
	if to := b.Func().BlockAt(v.Arg(0)); to != nil && to.HasPred(b) {
		JumpTo(b, to)
	} else {
		MakeUnreachable(v)
	}
	return true
}
