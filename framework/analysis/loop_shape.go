package analysis

import "github.com/llpass/llpass/framework/ir"

// IsCounted reports whether each exit of l compares counters and invariants, or is a failure
// that never returns. Any other loop may be ended by data, and often turns only a few times.
// It goes by the look of the code, to screen loops cheaply; [Evolution.BackEdges] has proofs.
func (l *Loop) IsCounted() bool {
	latch := l.Latch()
	if latch == nil {
		return false
	}
	isCounter := func(v *ir.Value) bool {
		phi := l.steppedFrom(v)
		return l.IsInvariant(v) || phi != nil && l.steppedFrom(phi.Incoming(latch)) == phi
	}
	isAnyCounted := false
	for e := range l.exits {
		if isFailure(e.To()) {
			continue
		}
		branch := e.From.Terminator()
		if branch.Op() != ir.CondBr || branch.Arg(0).Op() != ir.ICmp || !isCounter(branch.Arg(0).Arg(0)) || !isCounter(branch.Arg(0).Arg(1)) {
			return false
		}
		isAnyCounted = true
	}
	return isAnyCounted
}

// isFailure reports whether b is entered by unwinding, or soon ends in unreachable.
func isFailure(b *ir.Block) bool {
	const mostJumps = 3
	for n := 0; n < mostJumps && !b.IsPad() && (b.Terminator().Op() == ir.Br || b.Terminator().Op() == ir.Invoke); n++ {
		b = b.Succ(0)
	}
	return b.IsPad() || b.Terminator().Op() == ir.Unreachable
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
// on: it is innermost and counted, with one exit, no call and no switch. A pass that
// adds branches to such a loop may cost more than it saves.
func (l *Loop) MayVectorize() bool {
	if len(l.Children()) > 0 || len(l.Exits()) != 1 || !l.IsCounted() {
		return false
	}
	for v := range l.Instrs() {
		if v.Op() == ir.Switch || v.Op().IsCall() && v.Intrinsic() == "" {
			return false
		}
	}
	return true
}
