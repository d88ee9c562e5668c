package analysis

import "github.com/llpass/llpass/framework/ir"

// IsCounted reports whether l has one exit, which compares counters and invariants. Any other
// loop may be ended by data at any time, and often turns only a few times. It goes by the
// look of the code, to say cheaply what is profitable; [Evolution.BackEdges] has proofs.
func (l *Loop) IsCounted() bool {
	exits := l.Exits()
	if len(exits) != 1 || l.Latch() == nil {
		return false
	}
	branch := exits[0].From.Terminator()
	if branch.Op() != ir.CondBr || branch.Arg(0).Op() != ir.ICmp {
		return false
	}
	isCounter := func(v *ir.Value) bool {
		phi := l.steppedFrom(v)
		return l.IsInvariant(v) || phi != nil && l.steppedFrom(phi.Incoming(l.Latch())) == phi
	}
	return isCounter(branch.Arg(0).Arg(0)) && isCounter(branch.Arg(0).Arg(1))
}

// steppedFrom returns the phi of l's header that v comes from by casts and by adding invariants, or nil.
func (l *Loop) steppedFrom(v *ir.Value) *ir.Value {
	const mostSteps = 16
	for range mostSteps {
		op := v.Op()
		isSum := op == ir.Add || op == ir.Sub || op == ir.GEP && v.NumArgs() == 2 || op == ir.Or && v.Has(ir.Disjoint)
		switch {
		case op == ir.Phi && v.Block() == l.Header():
			return v
		case op.IsCast(), isSum && l.IsInvariant(v.Arg(1)):
			v = v.Arg(0)
		case isSum && l.IsInvariant(v.Arg(0)):
			v = v.Arg(1)
		default:
			return nil
		}
	}
	return nil
}

// MayVectorize reports whether l has the shape that LLVM's vectoriser and unroller work
// on: it is innermost and counted, calls nothing and has no switch. A pass that adds
// branches to such a loop may cost more than it saves.
func (l *Loop) MayVectorize() bool {
	if len(l.Children()) > 0 || !l.IsCounted() {
		return false
	}
	for v := range l.Instrs() {
		if v.Op() == ir.Switch || v.Op().IsCall() && v.Intrinsic() == "" {
			return false
		}
	}
	return true
}
