package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// This file deals with computed gotos, and the blocks whose addresses are taken for them.

// isPinned reports whether b must stay a block of its own, because its address is taken.
func (s *simplifier) isPinned(b *ir.Block) bool { return b.Address() != nil && !s.addressesAreSpent }

// mayUseAddresses reports whether any instruction of f could give a meaning to the address of one of its blocks.
func mayUseAddresses(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Op() == ir.IndirectBr || v.Op().IsCall() && v.Callee().Op() == ir.InlineAsm {
			return true
		}
		for _, arg := range v.Args() {
			if op := arg.Op(); op == ir.BlockAddress || op == ir.ConstExpr || op == ir.ConstAggregate {
				return true
			}
		}
	}
	return false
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
