package counters

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// step returns the constant that a trip adds to the counter: for a pointer, in bytes.
func (k *counter) step() (int64, bool) {
	if k.next.Arg(0) != k.phi {
		return 0, false
	}
	return offsetOf(k.next)
}

// offsetOf returns the small constant that v adds to its first operand.
func offsetOf(v *ir.Value) (int64, bool) {
	const limit = 1 << 20
	if v.Op() != ir.Add && (v.Op() != ir.GEP || v.NumArgs() != 2 || v.ElemType() != ir.I8) {
		return 0, false
	}
	n, ok := v.Arg(1).Int64()
	return n, ok && -limit < n && n < limit
}

// staleUses returns the uses of the old value that follow the step, if each of them can
// have the new one at no cost to the loop.
func (k *counter) staleUses() []ir.Use {
	step, ok := k.step()
	if !ok || k.next.Type().IsInt() && k.next.Type().Bits() > 64 {
		return nil
	}
	dom := k.phi.Func().Dominators()
	var stale []ir.Use
	for use := range k.phi.Uses() {
		if use.User == k.next || !dom.DominatesUse(k.next, use) {
			continue
		}
		if !k.canRenew(use, step) {
			return nil
		}
		stale = append(stale, use)
	}
	return stale
}

func (k *counter) canRenew(use ir.Use, step int64) bool {
	v := use.User
	switch {
	case v.Op() == ir.Phi || v.Op().IsPad():
		return false
	case !k.loop.Contains(v.Block()):
		return true
	case v.Op() == ir.ICmp:
		return k.canShift(use, step)
	case v.Op() == ir.Load, v.Op() == ir.Store && use.Index == 1:
		return true // an address has room for an offset
	}
	_, isOffset := offsetOf(v)
	return isOffset
}

// canShift reports whether a comparison of the counter with a constant stays the same if
// the step is added to both.
func (k *counter) canShift(use ir.Use, step int64) bool {
	compare := use.User
	bound, ok := compare.Arg(1).Uint64()
	if !ok {
		return false
	}
	if compare.Pred().IsEquality() {
		return true
	}
	width := k.phi.Type().Bits()
	all := k.values().Union(analysis.NewRange(width, bound, bound))
	if compare.Pred().IsSigned() {
		return all.NoWrap(ir.Add, analysis.NewRange(width, uint64(step), uint64(step)))&ir.NSW != 0
	}
	op := ir.Add
	if step < 0 {
		op, step = ir.Sub, -step
	}
	return all.NoWrap(op, analysis.NewRange(width, uint64(step), uint64(step)))&ir.NUW != 0
}

// values returns a range that holds the counter on each trip, even if its step wraps.
func (k *counter) values() analysis.Range {
	header, width := k.loop.Header(), k.phi.Type().Bits()
	all := analysis.EmptyRange(width)
	for i, input := range k.phi.Args() {
		e := header.In(i)
		var r analysis.Range
		if input == k.next {
			r = k.valuesAfterTrip(e)
		} else {
			path, _ := analysis.PathTo(e.From).Cross(e)
			r, _ = path.Range(input)
		}
		all = all.Union(r)
	}
	return all
}

// valuesAfterTrip goes by the test of the old value that the back edge has passed.
func (k *counter) valuesAfterTrip(back ir.Edge) analysis.Range {
	width := k.phi.Type().Bits()
	old := analysis.FullRange(width)
	if branch := back.From.Terminator(); branch.Op() == ir.CondBr {
		old, _ = analysis.RangeIf(k.phi, branch.Arg(0), back.Index == 0)
	}
	step, _ := k.step()
	return old.Binary(ir.Add, 0, analysis.NewRange(width, uint64(step), uint64(step)))
}

// renew makes a stale use take the pinned new value.
func (k *counter) renew(use ir.Use, pinned *ir.Value) {
	step, _ := k.step()
	v := use.User
	if v.Op() == ir.ICmp && k.loop.Contains(v.Block()) {
		bound, _ := v.Arg(1).Int64()
		v.SetFlags(0)
		v.SetArg(0, k.next)
		v.SetArg(1, ir.Int(k.next.Type(), bound+step))
		return
	}
	at := ir.Before(v)
	if pinned.Type().IsPointer() {
		use.Set(at.GEP(ir.I8, pinned, ir.Int(v.Func().Layout().IndexType(pinned.Type()), -step)))
	} else {
		use.Set(at.Add(pinned, ir.Int(pinned.Type(), -step)))
	}
}
