package analysis

import (
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// derive reads v in terms of its operands. Where it cannot, the result is not
// valid, and the caller wraps the modular reading or takes v as opaque.
func (ev *Evolution) derive(v *ir.Value, r reading) poly.Poly {
	if v.IsInstr() && (v.Block() == nil || !ev.dom.IsReachable(v.Block())) {
		return poly.Invalid()
	}
	switch op := v.ExprOp(); {
	case op == ir.Phi:
		return ev.derivePhi(v, r)
	case op == ir.GEP && isExact(v, r):
		return ev.read(v.Arg(0), r).Add(ev.offset(v, r))
	case op == ir.Select:
		return ev.deriveSelect(v, r)
	case op == ir.Call && v.Type().IsPointer() && returnedArgument(v) != nil:
		return ev.read(returnedArgument(v), r)
	case op == ir.Call:
		return ev.deriveIntrinsic(v, r)
	case v.Op() == ir.ExtractValue && r == modular && v.Indices()[0] == 0:
		return ev.deriveChecked(v.Arg(0))
	case op == ir.Freeze && !MayBeUndefined(v.Arg(0)):
		return ev.read(v.Arg(0), r)
	case op.IsCast():
		return ev.deriveCast(v, r)
	case op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Shl || op == ir.Or:
		return ev.deriveArithmetic(v, r)
	case op.IsBinary():
		return ev.deriveBits(v, r)
	}
	return poly.Invalid()
}

// isExact reports whether v's flags make its reading that of true arithmetic on its operands' readings.
func isExact(v *ir.Value, r reading) bool {
	switch op := v.ExprOp(); {
	case op == ir.Or:
		return v.Has(ir.Disjoint) || v.IsInstr() && sharesNoBits(v.Arg(0), v.Arg(1))
	case r == modular:
		return true
	case op == ir.GEP:
		return r == asUnsigned && v.Flags()&(ir.NUSW|ir.InBounds) != 0
	case r == asSigned:
		return v.Has(ir.NSW)
	}
	return v.Has(ir.NUW)
}

// sharesNoBits finds the sums that releases without "or disjoint" spell as or.
func sharesNoBits(x, y *ir.Value) bool {
	n, ok := y.Uint64()
	return ok && n&^KnownBitsOf(x).Zero == 0
}

func (ev *Evolution) deriveArithmetic(v *ir.Value, r reading) poly.Poly {
	if !isExact(v, r) {
		return poly.Invalid()
	}
	x := ev.read(v.Arg(0), r)
	switch v.ExprOp() {
	case ir.Sub:
		return x.Sub(ev.read(v.Arg(1), r))
	case ir.Mul:
		return x.Mul(ev.read(v.Arg(1), r))
	case ir.Shl:
		return x.Mul(shiftFactor(v))
	}
	return x.Add(ev.read(v.Arg(1), r))
}

// shiftFactor returns the power of two that a shift by a constant stands for.
func shiftFactor(v *ir.Value) poly.Poly {
	if n, ok := v.Arg(1).Uint64(); ok && n < uint64(v.Type().Bits()) {
		return poly.Const(poly.Pow2(int(n)))
	}
	return poly.Invalid()
}

// deriveBits reads divisions, right shifts and masks.
func (ev *Evolution) deriveBits(v *ir.Value, r reading) poly.Poly {
	x, y, width := v.Arg(0), v.Arg(1), v.Type().Bits()
	n, isConst := y.Uint64()
	signedN, _ := y.Int64()
	p := poly.Invalid()
	switch op := v.ExprOp(); {
	case !isConst:
	case op == ir.LShr:
		p = ev.table.Floor(ev.read(x, asUnsigned), shiftFactor(v))
	case op == ir.AShr:
		p = ev.table.Floor(ev.read(x, asSigned), shiftFactor(v))
	case op == ir.UDiv && n > 0:
		p = ev.table.Floor(ev.read(x, asUnsigned), ev.read(y, asUnsigned))
	case op == ir.SDiv && signedN > 0 && v.Has(ir.Exact):
		p = ev.table.Floor(ev.read(x, asSigned), poly.N(signedN))
	case (op == ir.SDiv || op == ir.SRem) && signedN > 0:
		dividend, divisor := ev.read(x, asSigned), poly.N(signedN)
		p = ev.truncatedQuotient(dividend, divisor)
		if op == ir.SRem {
			p = dividend.Sub(p.Mul(divisor))
		}
		if r == asSigned {
			return p
		}
	case op == ir.URem && n > 0:
		dividend, divisor := ev.read(x, asUnsigned), ev.read(y, asUnsigned)
		p = dividend.Sub(ev.table.Floor(dividend, divisor).Mul(divisor))
	case op == ir.Xor && signedN == -1:
		p = ev.read(x, modular).Neg().Plus(-1)
	case op == ir.And && n > 0:
		low, high := bits.TrailingZeros64(n), bits.Len64(n)
		if bits.OnesCount64(n) == high-low {
			unit := poly.Const(poly.Pow2(low))
			p = ev.table.Floor(ev.reread(ev.read(x, modular), high, asUnsigned), unit).Mul(unit)
		}
	}
	return ev.reread(p, width, r)
}

// truncatedQuotient divides and rounds toward zero. A quotient of unknown sign
// that no counter changes is left opaque, which is simpler to test and to expand.
func (ev *Evolution) truncatedQuotient(dividend, divisor poly.Poly) poly.Poly {
	t := &ev.table
	if !t.Interval(dividend).IsNonNegative() && len(Expr{ev, dividend}.Loops()) == 0 {
		return poly.Invalid()
	}
	above := t.Positive(dividend)
	return t.Floor(above, divisor).Sub(t.Floor(above.Sub(dividend), divisor))
}

func (ev *Evolution) deriveCast(v *ir.Value, r reading) poly.Poly {
	x, width := v.Arg(0), ev.width(v.Type())
	switch op := v.ExprOp(); {
	case op == ir.ZExt && v.Has(ir.NNeg), op == ir.SExt && r != asUnsigned:
		return ev.read(x, asSigned)
	case op == ir.ZExt:
		return ev.read(x, asUnsigned)
	case op == ir.Trunc && isExact(v, r):
		return ev.read(x, r)
	case op == ir.PtrToInt && ev.width(x.Type()) == width, op == ir.BitCast && v.Type().IsPointer():
		return ev.read(x, r)
	}
	return poly.Invalid()
}

// offset returns the number of bytes that a GEP adds.
func (ev *Evolution) offset(gep *ir.Value, r reading) poly.Poly {
	var sum poly.Poly
	layout, t, width := ev.f.Layout(), gep.ElemType(), ev.width(gep.Type())
	for i := 1; i < gep.NumArgs(); i++ {
		index := gep.Arg(i)
		if t.IsScalable() || i > 1 && t.IsVector() {
			return poly.Invalid()
		}
		if i > 1 && t.Kind() == ir.StructKind {
			field, _ := index.Int64()
			sum, t = sum.Plus(layout.OffsetOf(t, int(field))), t.Field(int(field))
			continue
		}
		if i > 1 {
			t = t.Elem()
		}
		as := asSigned
		if r == modular && index.Type().Bits() >= width {
			as = modular
		}
		sum = sum.Add(ev.read(index, as).Scale(poly.IntOf(layout.SizeOf(t))))
	}
	return sum
}

// deriveSelect reads a select that picks the larger or the smaller of what it compares.
func (ev *Evolution) deriveSelect(v *ir.Value, r reading) poly.Poly {
	test := v.Arg(0)
	if test.Op() != ir.ICmp || test.Pred().IsEquality() || !v.Type().IsInt() {
		return poly.Invalid()
	}
	pred, x, y := test.Pred(), test.Arg(0), test.Arg(1)
	if v.Arg(1) == y && v.Arg(2) == x {
		pred = pred.Inverse()
	} else if v.Arg(1) != x || v.Arg(2) != y {
		return poly.Invalid()
	}
	return ev.extreme(x, y, pred, r)
}

// extreme returns x if it stands in the relation pred to y, and otherwise y.
func (ev *Evolution) extreme(x, y *ir.Value, pred ir.Pred, r reading) poly.Poly {
	as := readingFor(pred.IsSigned())
	if r != modular && r != as {
		return poly.Invalid()
	}
	if isGreater(pred) {
		return ev.table.Max(ev.read(x, as), ev.read(y, as))
	}
	return ev.table.Min(ev.read(x, as), ev.read(y, as))
}

func isGreater(p ir.Pred) bool { return p == ir.SGT || p == ir.SGE || p == ir.UGT || p == ir.UGE }

func (ev *Evolution) deriveIntrinsic(v *ir.Value, r reading) poly.Poly {
	switch v.Intrinsic() {
	case "llvm.smax":
		return ev.extreme(v.Arg(0), v.Arg(1), ir.SGT, r)
	case "llvm.smin":
		return ev.extreme(v.Arg(0), v.Arg(1), ir.SLT, r)
	case "llvm.umax":
		return ev.extreme(v.Arg(0), v.Arg(1), ir.UGT, r)
	case "llvm.umin":
		return ev.extreme(v.Arg(0), v.Arg(1), ir.ULT, r)
	case "llvm.usub.sat":
		if r != asSigned {
			return ev.table.Positive(ev.read(v.Arg(0), asUnsigned).Sub(ev.read(v.Arg(1), asUnsigned)))
		}
	}
	return poly.Invalid()
}

// deriveChecked returns the wrapped result of arithmetic that also reports overflow.
func (ev *Evolution) deriveChecked(call *ir.Value) poly.Poly {
	switch call.Intrinsic() {
	case "llvm.sadd.with.overflow", "llvm.uadd.with.overflow":
		return ev.read(call.Arg(0), modular).Add(ev.read(call.Arg(1), modular))
	case "llvm.ssub.with.overflow", "llvm.usub.with.overflow":
		return ev.read(call.Arg(0), modular).Sub(ev.read(call.Arg(1), modular))
	case "llvm.smul.with.overflow", "llvm.umul.with.overflow":
		return ev.read(call.Arg(0), modular).Mul(ev.read(call.Arg(1), modular))
	}
	return poly.Invalid()
}
