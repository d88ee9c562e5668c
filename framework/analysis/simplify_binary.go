package analysis

import (
	"math"

	"github.com/llpass/llpass/framework/ir"
)

// simplifyBinary is [Simplify] for an operation "x op y" that need not exist. The result is right whatever its flags.
func simplifyBinary(op ir.Op, x, y *ir.Value) *ir.Value {
	if isPoison(x) || isPoison(y) {
		return ir.Poison(x.Type())
	}
	if x.IsConst() && y.IsConst() {
		if c := foldBinary(op, x, y); c != nil {
			return c
		}
	}
	if op.IsCommutative() {
		if w := applyIdentity(op, y, x); w != nil {
			return w
		}
	}
	if w := applyIdentity(op, x, y); w != nil {
		return w
	}
	if trackedWidth(x) == 0 || op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Xor {
		return nil
	}
	return simplifyByBounds(op, x, y)
}

// applyIdentity knows the algebra of each operation, for one order of the operands.
func applyIdentity(op ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type()
	if !t.Scalar().IsInt() {
		return applyFloatIdentity(op, x, y)
	}
	if y.Op() == ir.ConstUndef {
		y = ir.Zero(t)
	}
	switch op {
	case ir.Add:
		switch {
		case y.IsZero():
			return x
		case x.Op() == ir.Sub && x.Arg(1) == y:
			return x.Arg(0)
		case NotOperand(x) == y:
			return ir.Int(t, -1)
		}
	case ir.Sub:
		switch {
		case y.IsZero():
			return x
		case x == y:
			return ir.Zero(t)
		case y.Op() == ir.Sub && y.Arg(0) == x:
			return y.Arg(1)
		}
		return otherOperand(ir.Add, x, y)
	case ir.Mul:
		switch {
		case y.IsZero():
			return y
		case isOne(y):
			return x
		case (x.Op() == ir.SDiv || x.Op() == ir.UDiv) && x.Has(ir.Exact) && x.Arg(1) == y:
			return x.Arg(0)
		}
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return applyDivisionIdentity(op, x, y)
	case ir.Shl, ir.LShr, ir.AShr:
		return applyShiftIdentity(op, x, y)
	case ir.And, ir.Or:
		return applyLogicIdentity(op, x, y)
	case ir.Xor:
		switch {
		case y.IsZero():
			return x
		case x == y:
			return ir.Zero(t)
		case NotOperand(x) == y:
			return ir.Int(t, -1)
		}
		return otherOperand(ir.Xor, x, y)
	}
	return nil
}

func isOne(v *ir.Value) bool {
	n, ok := v.Splat().Uint64()
	return ok && n == 1
}

// otherOperand returns z if v is "x op z" or "z op x", and otherwise nil.
func otherOperand(op ir.Op, v, x *ir.Value) *ir.Value {
	switch {
	case v.Op() != op:
	case v.Arg(0) == x:
		return v.Arg(1)
	case v.Arg(1) == x:
		return v.Arg(0)
	}
	return nil
}

func applyFloatIdentity(op ir.Op, x, y *ir.Value) *ir.Value {
	c, ok := y.Splat().Float64()
	switch {
	case !ok:
	case (op == ir.FMul || op == ir.FDiv) && c == 1,
		op == ir.FAdd && c == 0 && math.Signbit(c),
		op == ir.FSub && c == 0 && !math.Signbit(c):
		return x
	}
	return nil
}

func applyDivisionIdentity(op ir.Op, x, y *ir.Value) *ir.Value {
	t, noWrap := x.Type(), ir.NUW
	if op == ir.SDiv || op == ir.SRem {
		noWrap = ir.NSW
	}
	var quotient *ir.Value // of a division that leaves nothing over
	switch {
	case y.IsZero():
		return ir.Poison(t)
	case x.IsZero() || isOne(y):
		quotient = x
	case x == y:
		quotient = ir.Int(t, 1)
	case x.Has(noWrap):
		quotient = otherOperand(ir.Mul, x, y)
	}
	switch {
	case op == ir.UDiv || op == ir.SDiv:
		return quotient
	case quotient != nil || op == ir.SRem && isAllOnes(y):
		return ir.Zero(t)
	case x.Op() == op && x.Arg(1) == y:
		return x
	}
	return nil
}

func applyShiftIdentity(op ir.Op, x, y *ir.Value) *ir.Value {
	if y.IsZero() || x.IsZero() || op == ir.AShr && isAllOnes(x) {
		return x
	}
	if n, ok := y.Splat().Uint64(); ok && n >= uint64(x.Type().Scalar().Bits()) {
		return ir.Poison(x.Type())
	}
	undone := op == ir.Shl && (x.Op() == ir.LShr || x.Op() == ir.AShr) && x.Has(ir.Exact) ||
		op == ir.LShr && x.Op() == ir.Shl && x.Has(ir.NUW) ||
		op == ir.AShr && x.Op() == ir.Shl && x.Has(ir.NSW)
	if undone && x.Arg(1) == y {
		return x.Arg(0)
	}
	return nil
}

func applyLogicIdentity(op ir.Op, x, y *ir.Value) *ir.Value {
	dual, absorbing, neutral := ir.Or, y.IsZero(), isAllOnes(y)
	if op == ir.Or {
		dual, absorbing, neutral = ir.And, neutral, absorbing
	}
	switch {
	case neutral || x == y || otherOperand(op, x, y) != nil:
		return x
	case absorbing || otherOperand(dual, x, y) != nil:
		return y
	case NotOperand(x) == y && op == ir.And:
		return ir.Zero(x.Type())
	case NotOperand(x) == y:
		return ir.Int(x.Type(), -1)
	}
	// y matters only when x is true for an And, or false for an Or.
	matters := op == ir.And
	switch result, known := Implies(x, matters, y); {
	case !known:
		return nil
	case result == matters:
		return x
	default:
		return ir.Bool(result)
	}
}

func simplifyByBounds(op ir.Op, x, y *ir.Value) *ir.Value {
	a, b := boundsOf(x, nil), boundsOf(y, nil)
	width, all := a.Bits(), a.mask()
	if n, ok := unbounded(width).narrow(a.Binary(op, 0, b.Range), a.binary(op, b.KnownBits, width)).Single(); ok {
		return ir.Int(x.Type(), int64(n))
	}
	switch {
	case op == ir.And && a.Zero|b.One == all, op == ir.Or && a.One|b.Zero == all:
		return x
	case op == ir.And && b.Zero|a.One == all, op == ir.Or && b.One|a.Zero == all:
		return y
	case op == ir.URem && a.UMax() < b.UMin(), op == ir.SRem && a.SMin() >= 0 && a.SMax() < b.SMin():
		return x
	}
	return nil
}
