package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// This file deals with computed gotos, and the blocks whose addresses are taken for them.

// isPinned reports whether b must stay a block of its own, because its address is taken.
func (s *simplifier) isPinned(b *ir.Block) bool {
	return b.Address() != nil && (!s.addressesAreSpent || s.namedAddresses[b.Address()])
}

// findNamedAddresses notes the block addresses that instructions name. It reports
// false if an instruction could give a meaning to the others too.
func (s *simplifier) findNamedAddresses() bool {
	s.namedAddresses = map[*ir.Value]bool{}
	for v := range s.f.Instrs() {
		if v.Op() == ir.IndirectBr || v.Op().IsCall() && v.Callee().Op() == ir.InlineAsm {
			return false
		}
		for _, arg := range v.Args() {
			if arg.Op() == ir.ConstExpr || arg.Op() == ir.ConstAggregate {
				return false
			}
			if arg.Op() == ir.BlockAddress {
				s.namedAddresses[arg] = true
			}
		}
	}
	return true
}

// fillTakenBlock lets an empty block that must stay for its address take the place of its target.
// Phis rule that out, as their copies would run before an IndirectBr wherever it went.
func (s *simplifier) fillTakenBlock(b *ir.Block) bool {
	succ := b.Succ(0)
	if !s.isPinned(b) || !isBare(b) || succ.Address() != nil || succ.HasPhis() || s.isLoopHeader(succ) {
		return false
	}
	for pred := range succ.Preds() {
		if !canRedirect(pred) {
			return false
		}
	}
	forgetVariables(recordsIn(b), succ)
	for r := range b.Terminator().Records() {
		r.Remove()
	}
	for _, e := range edgesInto(succ) {
		if e.From != b {
			e.Redirect(b)
		}
	}
	b.MoveAfter(succ)
	b.MergeSucc()
	return s.did("filled-taken-block")
}

// simplifyIndirectBr drops the targets that an IndirectBr cannot have, and makes a plain branch of it if few are left.
func (s *simplifier) simplifyIndirectBr(b *ir.Block) bool {
	v, changed := b.Terminator(), false
	seen := make(map[*ir.Block]bool, b.NumSuccs())
	for i := b.NumSuccs() - 1; i >= 0; i-- {
		succ := b.Succ(i)
		if succ.Address() == nil || seen[succ] {
			b.Out(i).Remove()
			changed = s.did("indirectbr-target")
		}
		seen[succ] = true
	}
	address := v.Arg(0)
	targets := slices.Collect(b.Succs())
	if address.Op() == ir.Select && address.Arg(1).Op() == ir.BlockAddress && address.Arg(2).Op() == ir.BlockAddress {
		targets = slices.DeleteFunc([]*ir.Block{s.f.BlockAt(address.Arg(1)), s.f.BlockAt(address.Arg(2))},
			func(to *ir.Block) bool { return !seen[to] })
	} else if len(targets) > 1 {
		return changed
	}
	switch at := ir.Before(v); len(targets) {
	case 0:
		at.Unreachable()
	case 1:
		at.Br(targets[0])
	default:
		weights, _ := address.Weights()
		at.CondBr(address.Arg(0), targets[0], targets[1]).SetWeights(weights...)
	}
	s.dropIfDead(address)
	return s.did("indirectbr-to-branch")
}
