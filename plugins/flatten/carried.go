package flatten

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// findCarried finds the phis that only the innermost loop changes: each row starts
// with what the last one ended with, through phis of the outer levels or through memory.
func (n *nest) findCarried() {
	n.carried = map[*ir.Value]bool{}
	for phi := range n.inner().Header().Phis() {
		chain := []*ir.Value{phi}
		for i := len(n.levels) - 1; i > 0 && phi != nil && !n.isReloaded(n.levels[i], phi); i-- {
			phi = n.carrier(n.levels[i-1], n.levels[i], phi)
			chain = append(chain, phi)
		}
		for _, link := range chain {
			if phi != nil {
				n.carried[link] = true
			}
		}
	}
}

// ends returns the values that a phi of l's header enters and leaves l with.
func (l *level) ends(phi *ir.Value) (first, last *ir.Value) {
	if l.atTop {
		return phi.Incoming(l.Preheader()), phi
	}
	return phi.Incoming(l.Preheader()), phi.Incoming(l.latch)
}

func throughCopies(v *ir.Value) *ir.Value {
	for v.Op() == ir.Phi && v.NumArgs() == 1 {
		v = v.Arg(0)
	}
	return v
}

// carrier returns the phi of outer that takes a phi of inner from row to row, or nil.
func (n *nest) carrier(outer, inner *level, phi *ir.Value) *ir.Value {
	first, last := inner.ends(phi)
	from := throughCopies(first)
	if inner == n.inner() && (from.Op() == ir.SExt || from.Op() == ir.ZExt) {
		from = from.Arg(0)
	}
	if from.Op() != ir.Phi || from.Block() != outer.Header() {
		return nil
	}
	isLast := func(v *ir.Value) bool { return v == last || inner == n.inner() && n.recomputes(v, phi, from) }
	isUnchanged := func(v *ir.Value) bool { return v == from }

	// arrives reports whether v is as wanted on each of the ways that lead through the given blocks.
	budget := 64
	var arrives func(v *ir.Value, wanted func(*ir.Value) bool, ways map[*ir.Block]bool) bool
	arrives = func(v *ir.Value, wanted func(*ir.Value) bool, ways map[*ir.Block]bool) bool {
		b := v.Block()
		if v.Op() != ir.Phi || !ways[b] || b == outer.Header() || inner.Contains(b) {
			return wanted(v)
		}
		for i, input := range v.Args() {
			if budget--; budget < 0 || ways[b.Pred(i)] && !arrives(input, wanted, ways) {
				return false
			}
		}
		return true
	}
	next := from.Incoming(outer.latch)
	if !arrives(next, isLast, outer.after) || outer.without[outer.latch] && !arrives(next, isUnchanged, outer.without) {
		return nil
	}
	return from
}

// recomputes reports whether a row that starts from v, as this one did from the outer
// phi from, goes on where a recurrence of the innermost loop ended. LLVM's indvars
// leaves such formulas, and narrow copies of the counters that it widens.
func (n *nest) recomputes(v, phi, from *ir.Value) bool {
	inner := n.inner()
	first, last := inner.ends(phi)
	step := phi.Incoming(inner.latch)
	if op := step.Op(); op != ir.Add && op != ir.GEP || step.Arg(0) != phi || n.ev.Of(from).Loops() != nil {
		return false // and if the outer phi is a recurrence, a line does better
	}
	again, bits := n.ev.Of(v), phi.Type().Bits()
	switch op := throughCopies(first).Op(); {
	case op == ir.SExt, op == ir.ZExt && throughCopies(first).Has(ir.NNeg):
		again = n.ev.Signed(v)
	case op == ir.ZExt:
		again = n.ev.Unsigned(v)
	case v.Type().IsPointer():
		if v.Op() != ir.GEP || v.Arg(0) != from { // it must point into the same object
			return false
		}
		bits = n.f.Layout().IndexType(v.Type()).Bits()
	}
	gap := again.Sub(n.ev.Of(last)).At(inner.Loop, inner.count.BackEdges)
	if !gap.Residue(bits).IsZero() && !n.ev.OnEntry(inner.Loop).Simplify(gap).Residue(bits).IsZero() {
		return false
	}
	if v.Op() != ir.Trunc || throughCopies(v.Arg(0)) != last {
		n.restarted = append(n.restarted, step)
	}
	return true
}

// isReloaded reports whether a phi of l starts from a load of what was stored when l last ended.
func (n *nest) isReloaded(l *level, phi *ir.Value) bool {
	first, last := l.ends(phi)
	store := n.storeBehind(first)
	return store != nil && throughCopies(store.Arg(0)) == last && store.Block() == l.exit.To() && store.Block().NumPreds() == 1 &&
		n.levelOf(first.Block()).Loop == l.Parent()
}

// storeBehind returns the store between the loops that a load in front of a row reads back, or nil.
func (n *nest) storeBehind(load *ir.Value) *ir.Value {
	if load.Op() != ir.Load || !load.IsSimple() || n.outer().IsInvariant(load) || !n.inner().IsInvariant(load) || n.followsBody(load.Block()) {
		return nil
	}
	for _, store := range n.stores {
		if store.Address() == load.Address() && store.AccessType() == load.Type() {
			return store
		}
	}
	return nil
}

// checkStores sees that nobody misses the stores at the end of every row but the
// last. LLVM's licm leaves them where a guarded inner loop sums into memory.
func (n *nest) checkStores() error {
	const maxStores = 8
	var others []*ir.Value
	for v := range n.outer().Instrs() {
		if v.Op() == ir.Store && n.inner().IsInvariant(v) {
			n.stores = append(n.stores, v)
		} else if analysis.MayRead(v) {
			others = append(others, v)
		}
	}
	aliases := n.aliases.InLoop(n.outer().Header())
	for _, store := range n.stores {
		place, _ := analysis.LocationOf(store)
		isSeenBy := func(v *ir.Value) bool { return n.storeBehind(v) != store && aliases.MayRead(v, place) }
		overlaps := func(v *ir.Value) bool { return v != store && aliases.MayWrite(v, place) }
		if len(n.stores) > maxStores || !n.followsBody(store.Block()) || !n.isSteady(store.Address()) || !n.runsToEnd() ||
			slices.ContainsFunc(others, isSeenBy) || slices.ContainsFunc(n.stores, overlaps) {
			return obstacle{store, effectOnEveryRow}
		}
	}
	return nil
}

// runsToEnd reports whether the innermost loop, once entered, is left only when its count runs out.
func (n *nest) runsToEnd() bool {
	inner := n.inner()
	for v := range inner.Instrs() {
		if !v.Op().IsTerminator() && analysis.MayNotReturn(v) || v.Op() == ir.Invoke {
			return false
		}
	}
	return len(inner.Children()) == 0 && len(inner.Exits()) == 1
}
