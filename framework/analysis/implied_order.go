package analysis

import "github.com/llpass/llpass/framework/ir"

// This file orders two integers by how one is made from the other.

// isStepBelow reports whether x <= y because they are equal, or one instruction that only rises or only falls lies between them.
func isStepBelow(x, y *ir.Value, signed bool) bool {
	switch {
	case x == y:
		return true
	case x.Op() == ir.ConstInt && y.Op() == ir.ConstInt:
		// Ranges deal with the narrower ones.
		if x.Type().Bits() <= 64 {
			return false
		}
		m, n := x.BigInt(), y.BigInt()
		if !signed && (m.Sign() < 0) != (n.Sign() < 0) {
			return n.Sign() < 0
		}
		return m.Cmp(n) <= 0
	case signed:
		up, rises := signedStep(y, x)
		down, falls := signedStep(x, y)
		return rises && up >= 0 || falls && down <= 0 ||
			y.Intrinsic() == "llvm.smax" && hasOperand(y, x) || x.Intrinsic() == "llvm.smin" && hasOperand(x, y)
	}
	rises := y.Op() == ir.Or || y.Op() == ir.Add && y.Has(ir.NUW) || y.Intrinsic() == "llvm.umax"
	falls := x.Op() == ir.And || x.Intrinsic() == "llvm.umin"
	shrinksFirst := x.Op() == ir.LShr || x.Op() == ir.UDiv || x.Op() == ir.Sub && x.Has(ir.NUW)
	return rises && hasOperand(y, x) || falls && hasOperand(x, y) || shrinksFirst && x.Arg(0) == y
}

// signedStep returns the constant that sum adds to base without wrapping.
func signedStep(sum, base *ir.Value) (int64, bool) {
	if sum.Op() != ir.Add || sum.Arg(0) != base || !sum.Has(ir.NSW) {
		return 0, false
	}
	return sum.Arg(1).Int64()
}

func hasOperand(binary, x *ir.Value) bool { return binary.Arg(0) == x || binary.Arg(1) == x }

// otherSignedness returns the signed order for an unsigned one, and the reverse.
func otherSignedness(p ir.Pred) ir.Pred {
	if p.IsSigned() {
		return p - ir.SGT + ir.UGT
	}
	return p - ir.UGT + ir.SGT
}
