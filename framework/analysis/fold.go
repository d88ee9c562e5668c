package analysis

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// Fold returns the constant that may replace the instruction v if its operands
// were args, or nil. It gives nil unless all of args are constant. A call's last
// operand is its callee. Where v would be poison or undefined, any constant may
// replace it, so the result need not be poison.
func Fold(v *ir.Value, args []*ir.Value) *ir.Value {
	if slices.Contains(args, nil) || !allValues(args, (*ir.Value).IsConst) {
		return nil
	}
	if c := SimplifyWith(v, args); c != nil && c.IsConst() {
		return c
	}
	return nil
}

// foldLanes applies fold to scalar constants, or to each lane of vectors, for a result of type t.
func foldLanes(t *ir.Type, fold func(args []*ir.Value) *ir.Value, args ...*ir.Value) *ir.Value {
	const mostLanes = 256
	if !t.IsVector() {
		return fold(slices.Clone(args)) // the copy lets callers keep theirs on the stack
	}
	if t.IsScalable() || t.Len() > mostLanes {
		return nil
	}
	results, lane := make([]*ir.Value, t.Len()), make([]*ir.Value, len(args))
	for i := range results {
		for j, arg := range args {
			lane[j] = arg
			if arg.Type().IsVector() {
				lane[j] = arg.Elem(i)
			}
			if lane[j] == nil {
				return nil
			}
		}
		if results[i] = fold(lane); results[i] == nil {
			return nil
		}
	}
	return ir.Aggregate(t, results...)
}

func isPoison(v *ir.Value) bool { return v.Op() == ir.ConstPoison }

// intConst returns an integer constant as a signed or an unsigned number, or nil. For undef it chooses 0.
func intConst(c *ir.Value, signed bool) *big.Int {
	if c.Op() == ir.ConstUndef {
		return new(big.Int)
	}
	if c.Op() != ir.ConstInt {
		return nil
	}
	n := c.BigInt()
	if !signed && n.Sign() < 0 {
		n.Add(n, powerOfTwo(c.Type().Bits()))
	}
	return n
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// intLimits returns the least and the greatest integer of a width.
func intLimits(width int, signed bool) (least, most *big.Int) {
	least, end := new(big.Int), powerOfTwo(width)
	if signed {
		end = powerOfTwo(width - 1)
		least.Neg(end)
	}
	return least, end.Sub(end, big.NewInt(1))
}

func fitsInt(n *big.Int, width int, signed bool) bool {
	least, most := intLimits(width, signed)
	return n.Cmp(least) >= 0 && n.Cmp(most) <= 0
}

func foldBinary(op ir.Op, x, y *ir.Value) *ir.Value {
	if c := foldWords(op, x, y); c != nil {
		return c
	}
	return foldLanes(x.Type(), func(args []*ir.Value) *ir.Value {
		switch x, y := args[0], args[1]; {
		case isPoison(x) || isPoison(y):
			return ir.Poison(x.Type())
		case x.Type().IsFloat():
			return foldFloatBinary(op, x, y)
		default:
			return foldIntBinary(op, x, y)
		}
	}, x, y)
}

func foldIntBinary(op ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type()
	a, b := intConst(x, op == ir.SDiv || op == ir.SRem || op == ir.AShr), intConst(y, op == ir.SDiv || op == ir.SRem)
	if a == nil || b == nil {
		return nil
	}
	switch op {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		if b.Sign() == 0 {
			return ir.Poison(t)
		}
	case ir.Shl, ir.LShr, ir.AShr:
		if !b.IsInt64() || b.Int64() >= int64(t.Bits()) {
			return ir.Poison(t)
		}
	}
	return ir.BigInt(t, computeExactly(op, a, b))
}

// isWord reports whether c is an integer constant that needs no big arithmetic.
func isWord(c *ir.Value) bool { return c.Op() == ir.ConstInt && c.Type().Bits() <= 64 }

// foldWords is a short cut for the usual cases of foldBinary. It returns nil for the rest.
func foldWords(op ir.Op, x, y *ir.Value) *ir.Value {
	if !isWord(x) || !isWord(y) {
		return nil
	}
	a, _ := x.Uint64()
	b, _ := y.Uint64()
	switch isShift := b < uint64(x.Type().Bits()); {
	case op == ir.Add:
		a += b
	case op == ir.Sub:
		a -= b
	case op == ir.Mul:
		a *= b
	case op == ir.And:
		a &= b
	case op == ir.Or:
		a |= b
	case op == ir.Xor:
		a ^= b
	case op == ir.Shl && isShift:
		a <<= b
	case op == ir.LShr && isShift:
		a >>= b
	default:
		return nil
	}
	return ir.Int(x.Type(), int64(a))
}

// compareWords returns -1, 0 or 1.
func compareWords(x, y *ir.Value, signed bool) int {
	if signed {
		a, _ := x.Int64()
		b, _ := y.Int64()
		return cmp.Compare(a, b)
	}
	a, _ := x.Uint64()
	b, _ := y.Uint64()
	return cmp.Compare(a, b)
}

// computeExactly leaves its result in a.
func computeExactly(op ir.Op, a, b *big.Int) *big.Int {
	switch op {
	case ir.Add:
		return a.Add(a, b)
	case ir.Sub:
		return a.Sub(a, b)
	case ir.Mul:
		return a.Mul(a, b)
	case ir.UDiv, ir.SDiv:
		return a.Quo(a, b)
	case ir.URem, ir.SRem:
		return a.Rem(a, b)
	case ir.Shl:
		return a.Lsh(a, uint(b.Uint64()))
	case ir.LShr, ir.AShr:
		return a.Rsh(a, uint(b.Uint64()))
	case ir.And:
		return a.And(a, b)
	case ir.Or:
		return a.Or(a, b)
	}
	return a.Xor(a, b)
}

// isPortableFloat reports whether x is the same on every target. NaNs differ in
// their bits, and subnormal numbers may be flushed to zero.
func isPortableFloat(t *ir.Type, x float64) bool {
	switch t {
	case ir.F32:
		return x == 0 || math.Abs(x) >= 0x1p-126
	case ir.F64:
		return x == 0 || math.Abs(x) >= 0x1p-1022
	}
	return false
}

func floatConst(c *ir.Value) (float64, bool) {
	x, ok := c.Float64()
	return x, ok && isPortableFloat(c.Type(), x)
}

func floatResult(t *ir.Type, x float64) *ir.Value {
	if !isPortableFloat(t, x) {
		return nil
	}
	return ir.Float(t, x)
}

// foldFloatBinary works in double precision, which is wide enough that rounding a float twice does no harm.
func foldFloatBinary(op ir.Op, x, y *ir.Value) *ir.Value {
	a, aOK := floatConst(x)
	b, bOK := floatConst(y)
	if !aOK || !bOK {
		return nil
	}
	switch op {
	case ir.FAdd:
		a += b
	case ir.FSub:
		a -= b
	case ir.FMul:
		a *= b
	case ir.FDiv:
		a /= b
	default:
		a = math.Mod(a, b)
	}
	return floatResult(x.Type(), a)
}

func foldFNeg(x *ir.Value) *ir.Value {
	return foldLanes(x.Type(), func(args []*ir.Value) *ir.Value {
		x, t := args[0], args[0].Type()
		switch {
		case x.IsUndefined():
			return x
		case x.Op() != ir.ConstFloat || t.Bits() > 64:
			return nil
		}
		return ir.FloatFromBits(t, new(big.Int).Xor(x.BigInt(), powerOfTwo(t.Bits()-1)))
	}, x)
}

func foldCmp(p ir.Pred, x, y *ir.Value) *ir.Value {
	if isWord(x) && isWord(y) {
		return ir.Bool(orderSatisfies(p, compareWords(x, y, p.IsSigned())))
	}
	return foldLanes(x.Type().WithScalar(ir.I1), func(args []*ir.Value) *ir.Value {
		x, y := args[0], args[1]
		if isPoison(x) || isPoison(y) {
			return ir.Poison(ir.I1)
		}
		if p <= ir.FTrue {
			return foldFloatCmp(p, x, y)
		}
		a, b := intConst(x, p.IsSigned()), intConst(y, p.IsSigned())
		if a == nil || b == nil {
			return nil
		}
		return ir.Bool(orderSatisfies(p, a.Cmp(b)))
	}, x, y)
}

// orderSatisfies reports whether p holds of two integers that compare as order, which is -1, 0 or 1.
func orderSatisfies(p ir.Pred, order int) bool {
	switch p {
	case ir.EQ:
		return order == 0
	case ir.ULT, ir.SLT:
		return order < 0
	case ir.UGT, ir.SGT:
		return order > 0
	}
	return !orderSatisfies(p.Inverse(), order)
}

func foldFloatCmp(p ir.Pred, x, y *ir.Value) *ir.Value {
	a, aOK := floatConst(x)
	b, bOK := floatConst(y)
	outcome := ir.FOEQ
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		outcome = ir.FUNO
	case !aOK || !bOK:
		return nil
	case a < b:
		outcome = ir.FOLT
	case a > b:
		outcome = ir.FOGT
	}
	return ir.Bool(p&outcome != 0)
}

func foldCast(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case isPoison(x):
		return ir.Poison(t)
	case op == ir.AddrSpaceCast || t.Kind() == ir.TargetKind || x.Type().Kind() == ir.TargetKind:
		return nil
	case x.IsZero():
		return ir.Zero(t)
	case x.Op() == ir.ConstUndef && (op == ir.Trunc || op == ir.BitCast || op == ir.IntToPtr):
		return ir.Undef(t)
	case op == ir.BitCast && t.IsPointer() && isShallowConst(x), op == ir.IntToPtr && x.Op() == ir.ConstInt:
		return ir.ConstCast(op, x, t)
	case t.IsVector() != x.Type().IsVector() || t.Len() != x.Type().Len():
		return nil
	}
	return foldLanes(t, func(args []*ir.Value) *ir.Value { return foldScalarCast(op, args[0], t.Scalar()) }, x)
}

// isShallowConst reports whether v is a constant that another expression may be built on.
// Each use spells a constant out in full, so a long chain of them would take quadratic room.
func isShallowConst(v *ir.Value) bool {
	const deepest = 4
	for depth := 0; depth < deepest && v.Op() == ir.ConstExpr; depth++ {
		v = v.Arg(0)
	}
	return v.IsConst() && v.Op() != ir.ConstExpr
}

func foldScalarCast(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case isPoison(x):
		return ir.Poison(t)
	case x.Op() == ir.ConstUndef:
		return ir.Zero(t)
	case isWord(x) && op == ir.SExt:
		n, _ := x.Int64()
		return ir.Int(t, n)
	case isWord(x) && (op == ir.Trunc || op == ir.ZExt) && t.Bits() <= 64:
		n, _ := x.Uint64()
		return ir.Int(t, int64(n))
	case x.BigInt() == nil || op == ir.ByteCast && t.IsPointer():
		return nil
	}
	switch op {
	case ir.Trunc, ir.ZExt, ir.SExt:
		return ir.BigInt(t, intConst(x, op == ir.SExt))
	case ir.UIToFP, ir.SIToFP:
		exact := new(big.Float).SetInt(intConst(x, op == ir.SIToFP))
		if t == ir.F32 {
			rounded, _ := exact.Float32()
			return floatResult(t, float64(rounded))
		}
		rounded, _ := exact.Float64()
		return floatResult(t, rounded)
	case ir.FPExt, ir.FPTrunc:
		if a, ok := floatConst(x); ok {
			return floatResult(t, a)
		}
	case ir.FPToUI, ir.FPToSI:
		if a, ok := floatConst(x); ok && !math.IsInf(a, 0) {
			if n, _ := big.NewFloat(a).Int(nil); fitsInt(n, t.Bits(), op == ir.FPToSI) {
				return ir.BigInt(t, n)
			}
		}
	case ir.BitCast, ir.ByteCast:
		if t.Bits() <= 64 {
			return constFromBits(t, constBits(x))
		}
	}
	return nil
}

// constBits returns the bits of a number.
func constBits(c *ir.Value) *big.Int {
	bits := c.BigInt()
	if bits.Sign() < 0 {
		bits.Add(bits, powerOfTwo(c.Type().Bits()))
	}
	return bits
}

func constFromBits(t *ir.Type, bits *big.Int) *ir.Value {
	if t.IsFloat() {
		return ir.FloatFromBits(t, bits)
	}
	return ir.BigInt(t, bits)
}
