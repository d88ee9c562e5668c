package analysis

import (
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/poly"
)

func noFormula() formula { return wrappingFormula(poly.Invalid()) }

// describe works out v's formula from those of its operands.
func (m *addressModel) describe(v *ir.Value) formula {
	switch t := v.Type(); {
	case !t.IsPointer() && !isModelledInt(t):
	case v.Op() == ir.Phi && m.forest.IsHeader(v.Block()):
		return m.describeCounter(v)
	case v.Op() == ir.Phi:
		return m.describeMerge(v)
	case v.ExprOp() == ir.GEP:
		return m.describeGEP(v)
	case v.ExprOp() == ir.BitCast && t.IsPointer() && v.Arg(0).Type().IsPointer():
		return m.formulaAt(v.Arg(0), v.Block())
	case t.IsPointer():
		if same := returnedArgument(v); same != nil {
			return m.formulaAt(same, v.Block())
		}
	case v.Op() == ir.ConstInt:
		signed, _ := v.Int64()
		unsigned, _ := v.Uint64()
		return formula{residue: poly.N(signed), signed: poly.N(signed), unsigned: poly.Const(poly.Unsigned(unsigned))}
	case v.Op().IsBinary():
		return m.describeBinary(v)
	case v.Op() == ir.Trunc, v.Op() == ir.ZExt, v.Op() == ir.SExt:
		return m.describeCast(v)
	case v.Op() == ir.Select, v.Op() == ir.Call:
		return m.describeExtreme(v)
	}
	return noFormula()
}

// operand returns operand i of v as a true integer.
func (m *addressModel) operand(v *ir.Value, i int, signed bool) poly.Poly {
	return m.numberAt(v.Arg(i), v.Block(), signed)
}

func (m *addressModel) operandResidue(v *ir.Value, i int) poly.Poly {
	return m.formulaAt(v.Arg(i), v.Block()).residue
}

func (m *addressModel) describeGEP(v *ir.Value) formula {
	layout, t, width := m.f.Layout(), v.ElemType(), m.bitsOf(v.Type())
	if t.IsScalable() || width > maxFormulaBits {
		return noFormula()
	}
	x := m.formulaAt(v.Arg(0), v.Block())
	for i := 1; i < v.NumArgs(); i++ {
		if i > 1 && t.Kind() == ir.StructKind {
			field, _ := v.Arg(i).Int64()
			offset := layout.OffsetOf(t, int(field))
			x.residue, x.signed, t = x.residue.Plus(offset), x.signed.Plus(offset), t.Field(int(field))
			continue
		}
		if i > 1 {
			t = t.Elem()
		}
		size := poly.IntOf(layout.SizeOf(t))
		if v.Has(ir.NUSW) || v.Arg(i).Type().Bits() < width {
			step := m.operand(v, i, true).Scale(size)
			x.residue, x.signed = x.residue.Add(step), x.signed.Add(step)
		} else {
			x.residue = x.residue.Add(m.operandResidue(v, i).Scale(size))
		}
	}
	if !v.Has(ir.NUSW) {
		x.signed = poly.Invalid()
	}
	return x
}

func (m *addressModel) describeCast(v *ir.Value) formula {
	switch {
	case v.Op() == ir.SExt:
		return signedFormula(m.operand(v, 0, true))
	case v.Op() == ir.ZExt:
		return naturalFormula(m.operand(v, 0, v.Has(ir.NNeg)))
	}
	x := wrappingFormula(m.operandResidue(v, 0))
	if v.Has(ir.NSW) {
		x.signed = m.operand(v, 0, true)
	}
	if v.Has(ir.NUW) {
		x.unsigned = m.operand(v, 0, false)
	}
	return x
}

func (m *addressModel) describeBinary(v *ir.Value) formula {
	nsw, nuw := v.Has(ir.NSW), v.Has(ir.NUW)
	switch {
	case v.Op() == ir.Add:
		return m.arithmetic(v, poly.Poly.Add, nsw, nuw)
	case v.Op() == ir.Sub:
		return m.arithmetic(v, poly.Poly.Sub, nsw, nuw)
	case v.Op() == ir.Mul:
		return m.arithmetic(v, poly.Poly.Mul, nsw, nuw)
	case v.Op() == ir.Or && (v.Has(ir.Disjoint) || m.fillsLowBits(v)):
		return m.arithmetic(v, poly.Poly.Add, true, true)
	}
	if _, constant := v.Arg(1).Uint64(); constant {
		return m.describeWithConstant(v)
	}
	return noFormula()
}

// arithmetic applies op to v's operands, in each reading that cannot wrap.
func (m *addressModel) arithmetic(v *ir.Value, op func(x, y poly.Poly) poly.Poly, nsw, nuw bool) formula {
	x := wrappingFormula(op(m.operandResidue(v, 0), m.operandResidue(v, 1)))
	if nsw {
		x.signed = op(m.operand(v, 0, true), m.operand(v, 1, true))
	}
	if nuw {
		x.unsigned = op(m.operand(v, 0, false), m.operand(v, 1, false))
	}
	return x
}

// fillsLowBits reports whether an or sets only bits that are clear, as in 2*i | 1.
func (m *addressModel) fillsLowBits(v *ir.Value) bool {
	c, ok := v.Arg(1).Uint64()
	content := m.operandResidue(v, 0).Content()
	return ok && poly.Pow2(bits.Len64(c)).Divides(content)
}

// describeWithConstant handles shifts, divisions and masks whose second operand is constant.
func (m *addressModel) describeWithConstant(v *ir.Value) formula {
	s, width := m.space, v.Type().Bits()
	unsigned, _ := v.Arg(1).Uint64()
	signed, _ := v.Arg(1).Int64()
	c, power := poly.Unsigned(unsigned), poly.Pow2(int(min(unsigned, maxFormulaBits)))
	switch op, shiftFits := v.Op(), unsigned < uint64(width); {
	case op == ir.Shl && shiftFits:
		return m.arithmetic(v, func(x, _ poly.Poly) poly.Poly { return x.Scale(power) }, v.Has(ir.NSW), v.Has(ir.NUW))
	case op == ir.AShr && shiftFits:
		return signedFormula(s.Floor(m.operand(v, 0, true), power))
	case op == ir.LShr && shiftFits:
		return unsignedFormula(s.Floor(m.operand(v, 0, false), power))
	case op == ir.UDiv && unsigned > 0:
		return unsignedFormula(s.Floor(m.operand(v, 0, false), c))
	case op == ir.URem && unsigned > 0:
		return unsignedFormula(s.Wrap(m.operand(v, 0, false), depend.Range{Hi: c.Plus(-1)}))
	case (op == ir.SDiv || op == ir.SRem) && signed > 0:
		x := m.operand(v, 0, true)
		above := s.Positive(x)
		quotient := s.Floor(above, c).Sub(s.Floor(above.Sub(x), c)) // rounded toward zero
		if op == ir.SRem {
			return signedFormula(x.Sub(quotient.Scale(c)))
		}
		return signedFormula(quotient)
	case op == ir.Xor && signed == -1:
		x := m.formulaAt(v.Arg(0), v.Block())
		return formula{residue: x.residue.Neg().Plus(-1), signed: x.signed.Neg().Plus(-1), unsigned: poly.Const(c).Sub(x.unsigned)}
	case op == ir.And && unsigned != 0:
		return m.describeMask(v, unsigned)
	}
	return noFormula()
}

// describeMask handles an and that keeps one run of bits.
func (m *addressModel) describeMask(v *ir.Value, mask uint64) formula {
	low, high := bits.TrailingZeros64(mask), bits.Len64(mask)
	if bits.OnesCount64(mask) != high-low {
		return noFormula()
	}
	s, unit := m.space, poly.Pow2(low)
	if high == v.Type().Bits() {
		return signedFormula(s.Floor(m.operand(v, 0, true), unit).Scale(unit))
	}
	return naturalFormula(s.Floor(s.Wrap(m.operandResidue(v, 0), depend.Unsigned(high)), unit).Scale(unit))
}

// describeExtreme handles a minimum or a maximum, as an intrinsic or as a select.
func (m *addressModel) describeExtreme(v *ir.Value) formula {
	picksFirst, first := extremeOperands(v)
	if first < 0 {
		return noFormula()
	}
	signed := picksFirst.IsSigned()
	x, y := m.operand(v, first, signed), m.operand(v, first+1, signed)
	excess := m.space.Positive(x.Sub(y))
	extreme := x.Sub(excess)
	if picksFirst == ir.SGT || picksFirst == ir.SGE || picksFirst == ir.UGT || picksFirst == ir.UGE {
		extreme = y.Add(excess)
	}
	if signed {
		return signedFormula(extreme)
	}
	return unsignedFormula(extreme)
}

// extremeOperands returns the order under which v is its operand first, and
// otherwise the next. The index is -1 if v is no such choice.
func extremeOperands(v *ir.Value) (picksFirst ir.Pred, first int) {
	switch v.Intrinsic() {
	case "llvm.smax":
		return ir.SGT, 0
	case "llvm.smin":
		return ir.SLT, 0
	case "llvm.umax":
		return ir.UGT, 0
	case "llvm.umin":
		return ir.ULT, 0
	}
	if v.Op() != ir.Select {
		return 0, -1
	}
	if cond := v.Arg(0); cond.Op() == ir.ICmp && !cond.Pred().IsEquality() {
		switch {
		case cond.Arg(0) == v.Arg(1) && cond.Arg(1) == v.Arg(2):
			return cond.Pred(), 1
		case cond.Arg(0) == v.Arg(2) && cond.Arg(1) == v.Arg(1):
			return cond.Pred().Swapped(), 1
		}
	}
	return 0, -1
}
