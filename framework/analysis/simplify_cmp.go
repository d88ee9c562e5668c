package analysis

import "github.com/llpass/llpass/framework/ir"

// SimplifyCmp is [Simplify] for a comparison "x p y" that need not exist.
func SimplifyCmp(p ir.Pred, x, y *ir.Value) *ir.Value {
	if isPoison(x) || isPoison(y) {
		return ir.Poison(x.Type().WithScalar(ir.I1))
	}
	if x.IsConst() {
		if y.IsConst() {
			if c := foldCmp(p, x, y); c != nil {
				return c
			}
		}
		p, x, y = p.Swapped(), y, x
	}
	if result, known := proveCmp(p, x, y); known {
		return truthConst(x.Type().WithScalar(ir.I1), result)
	}
	if p >= ir.EQ && y.IsConst() {
		return retestedTruth(p, x, y)
	}
	return nil
}

// retestedTruth simplifies the comparison of a constant with a truth value, or with a
// number chosen by one, as C's "(a < b) != 0" makes.
func retestedTruth(p ir.Pred, x, c *ir.Value) *ir.Value {
	var truth, whenTrue, whenFalse *ir.Value
	switch t := x.Type(); {
	case t.Scalar() == ir.I1:
		truth, whenTrue, whenFalse = x, ir.Int(t, 1), ir.Zero(t)
	case x.Op() == ir.ZExt && x.Arg(0).Type().Scalar() == ir.I1:
		truth, whenTrue, whenFalse = x.Arg(0), ir.Int(t, 1), ir.Zero(t)
	case x.Op() == ir.SExt && x.Arg(0).Type().Scalar() == ir.I1:
		truth, whenTrue, whenFalse = x.Arg(0), ir.Int(t, -1), ir.Zero(t)
	case x.Op() == ir.Select && x.Arg(1).IsConst() && x.Arg(2).IsConst() && !t.IsVector():
		truth, whenTrue, whenFalse = x.Arg(0), x.Arg(1), x.Arg(2)
	default:
		return nil
	}
	if whenTrue, whenFalse = foldCmp(p, whenTrue, c), foldCmp(p, whenFalse, c); whenTrue == nil || whenFalse == nil {
		return nil
	}
	return SimplifySelect(truth, whenTrue, whenFalse)
}

// proveCmp returns the result of "x p y" if it is always the same, or poison.
func proveCmp(p ir.Pred, x, y *ir.Value) (result, known bool) {
	switch {
	case p == ir.FFalse || p == ir.FTrue:
		return p == ir.FTrue, true
	case p < ir.FTrue:
		const same = ir.FOEQ | ir.FUNO // the outcomes of comparing a number with itself
		if x != y {
			return false, false
		}
		always, never := p&same == same, p&same == 0
		return always, always || never
	case x == y || x.Op() == ir.ConstUndef || y.Op() == ir.ConstUndef:
		return orderSatisfies(p, 0), true
	case x.Type().IsPointer():
		return provePointerCmp(p, x, y)
	}
	if result, known = proveByShape(p, x, y); known {
		return result, true
	}
	if result, known = proveByShape(p.Swapped(), y, x); known || trackedWidth(x) == 0 {
		return result, known
	}
	return boundsOf(x, nil).compare(p, boundsOf(y, nil))
}

// proveByShape compares x with a y that it is made from.
func proveByShape(p ir.Pred, x, y *ir.Value) (result, known bool) {
	step := otherOperand(ir.Add, x, y)
	if step == nil {
		if fact, ok := orderByShape(x, y); ok {
			return settleBy(fact, p)
		}
		return false, false
	}
	steps, tracked := RangeOf(step)
	if !tracked {
		return false, false
	}
	for _, signed := range [...]bool{false, true} {
		if fact, ok := orderAfterAdd(x.Flags(), steps, signed); ok {
			if result, known = settleBy(fact, p); known {
				return result, true
			}
		}
	}
	return false, false
}

// orderByShape returns how x compares with y, if x is an operation on y that goes only one way.
func orderByShape(x, y *ir.Value) (ir.Pred, bool) {
	switch x.Op() {
	case ir.And:
		return ir.ULE, x.Arg(0) == y || x.Arg(1) == y
	case ir.Or:
		return ir.UGE, x.Arg(0) == y || x.Arg(1) == y
	case ir.LShr, ir.UDiv:
		return ir.ULE, x.Arg(0) == y
	case ir.Sub:
		return ir.ULE, x.Arg(0) == y && x.Has(ir.NUW)
	case ir.URem:
		if x.Arg(1) == y {
			return ir.ULT, true
		}
		return ir.ULE, x.Arg(0) == y
	case ir.Call:
		if p, ok := extremeOrder(x.Intrinsic()); ok {
			return p, x.Arg(0) == y || x.Arg(1) == y
		}
	}
	return 0, false
}

// orderAfterAdd returns how "y + step" compares with y.
func orderAfterAdd(flags ir.Flags, step Range, signed bool) (ir.Pred, bool) {
	switch {
	case !signed && flags&ir.NUW != 0 && step.UMin() > 0:
		return ir.UGT, true
	case !signed && flags&ir.NUW != 0:
		return ir.UGE, true
	case !signed:
		return ir.NE, !step.Contains(0)
	case flags&ir.NSW == 0:
	case step.SMin() > 0:
		return ir.SGT, true
	case step.SMin() == 0:
		return ir.SGE, true
	case step.SMax() < 0:
		return ir.SLT, true
	}
	return 0, false
}

func provePointerCmp(p ir.Pred, x, y *ir.Value) (result, known bool) {
	if !p.IsEquality() {
		return false, false
	}
	if x.IsZero() && IsNonZero(y) || y.IsZero() && IsNonZero(x) || areDistinctGlobals(x.Global(), y.Global()) {
		return p == ir.NE, true
	}
	f := x.Func()
	if f == nil {
		f = y.Func()
	}
	if f == nil {
		return false, false
	}
	xBase, xOffset := StripOffsets(f.Layout(), x)
	yBase, yOffset := StripOffsets(f.Layout(), y)
	if xBase != yBase || max(xOffset, yOffset)>>(min(f.Layout().IndexType(x.Type()).Bits(), 63)) != 0 {
		return false, false
	}
	return (xOffset == yOffset) == (p == ir.EQ), true
}

// areDistinctGlobals reports whether two globals, either of which may be nil, are sure to have different addresses.
func areDistinctGlobals(a, b *ir.Global) bool {
	ownsAddress := func(g *ir.Global) bool {
		if g == nil || !g.IsDefined() || g.IsReplaceable() || g.Has("unnamed_addr") || g.Has("local_unnamed_addr") {
			return false
		}
		t := g.Address().ElemType()
		for t.IsAggregate() && t.Len() > 0 {
			t = t.Field(0)
		}
		return g.IsFunc() || g.IsVariable() && !t.IsAggregate()
	}
	return a != b && ownsAddress(a) && ownsAddress(b)
}
