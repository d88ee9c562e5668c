package analysis

import (
	"math/big"

	"github.com/llpass/llpass/framework/ir"
)

// This file orders two integers by how one is made from the other.

// isStepBelow reports whether x <= y because they are equal, or one instruction that only rises or only falls lies between them.
func isStepBelow(x, y *ir.Value, signed bool) bool {
	switch {
	case x == y:
		return true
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

// decideWide settles one compare with a constant by another of the same integer, which is too wide for a [Range].
// Neither changes its result but at its constant or where an order wraps, so those places stand for all.
func decideWide(given, wanted relation) (result, known bool) {
	t := given.x.Type()
	if given.x != wanted.x || given.y.Op() != ir.ConstInt || wanted.y.Op() != ir.ConstInt || t.Bits() <= 64 {
		return false, false
	}
	signedMin := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits()-1))
	mayHold, mayFail := false, false
	for _, place := range [...]*big.Int{given.y.BigInt(), wanted.y.BigInt(), new(big.Int), signedMin} {
		for step := int64(-1); step <= 1; step++ {
			x := ir.BigInt(t, new(big.Int).Add(place, big.NewInt(step)))
			if !SimplifyCmp(given.pred, x, given.y).IsZero() {
				fails := SimplifyCmp(wanted.pred, x, wanted.y).IsZero()
				mayHold, mayFail = mayHold || !fails, mayFail || fails
			}
		}
	}
	return mayHold && !mayFail, mayHold != mayFail
}
