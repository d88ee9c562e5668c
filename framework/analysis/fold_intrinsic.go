package analysis

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// foldIntrinsic computes a call of "llvm."+name with constant arguments and a result of type t.
func foldIntrinsic(name string, t *ir.Type, args []*ir.Value) *ir.Value {
	return foldLanes(t, func(args []*ir.Value) *ir.Value {
		switch {
		case slices.ContainsFunc(args, isPoison) || args[0].Type().IsVector():
			return nil
		case args[0].Type().IsFloat():
			return foldFloatIntrinsic(name, t.Scalar(), args)
		}
		return foldIntIntrinsic(name, t.Scalar(), args)
	}, slices.Clone(args)...)
}

func foldIntIntrinsic(name string, t *ir.Type, args []*ir.Value) *ir.Value {
	signed, width := name[0] == 's' || name == "abs", args[0].Type().Bits()
	n := make([]*big.Int, len(args))
	for i, arg := range args {
		if n[i] = intConst(arg, signed); n[i] == nil {
			return nil
		}
	}
	x, result := n[0], new(big.Int)
	switch name {
	case "abs":
		result.Abs(x)
	case "smin", "umin":
		result = slices.MinFunc(n, (*big.Int).Cmp)
	case "smax", "umax":
		result = slices.MaxFunc(n, (*big.Int).Cmp)
	case "scmp", "ucmp":
		result.SetInt64(int64(x.Cmp(n[1])))
	case "ctpop":
		result.SetInt64(int64(strings.Count(x.Text(2), "1")))
	case "ctlz":
		result.SetInt64(int64(width - x.BitLen()))
	case "cttz":
		result.SetUint64(uint64(x.SetBit(x, width, 1).TrailingZeroBits()))
	case "bswap":
		bytes := x.FillBytes(make([]byte, (width+7)/8))
		slices.Reverse(bytes)
		result.SetBytes(bytes)
	case "bitreverse":
		for i := range width {
			result.SetBit(result, width-1-i, x.Bit(i))
		}
	case "fshl", "fshr":
		amount := uint(n[2].Mod(n[2], big.NewInt(int64(width))).Uint64())
		if name == "fshl" {
			amount = uint(width) - amount
		}
		result.Lsh(x, uint(width)).Or(result, n[1]).Rsh(result, amount)
	case "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat":
		least, most := intLimits(width, signed)
		if result = computeExactly(checkedOp(name), x, n[1]); result.Cmp(least) < 0 {
			result = least
		} else if result.Cmp(most) > 0 {
			result = most
		}
	case "sadd.with.overflow", "ssub.with.overflow", "smul.with.overflow", "uadd.with.overflow", "usub.with.overflow", "umul.with.overflow":
		result = computeExactly(checkedOp(name), x, n[1])
		return ir.Aggregate(t, ir.BigInt(t.Field(0), result), ir.Bool(!fitsInt(result, width, signed)))
	default:
		return nil
	}
	return ir.BigInt(t, result)
}

// checkedOp returns the operation of an intrinsic such as "sadd.sat" or "umul.with.overflow".
func checkedOp(name string) ir.Op {
	switch name[1:4] {
	case "add":
		return ir.Add
	case "sub":
		return ir.Sub
	}
	return ir.Mul
}

// foldFloatIntrinsic knows only the functions whose results IEEE 754 fixes to the last bit.
func foldFloatIntrinsic(name string, t *ir.Type, args []*ir.Value) *ir.Value {
	x, ok := floatConst(args[0])
	if !ok || t != args[0].Type() {
		return nil
	}
	switch name {
	case "fabs":
		return floatResult(t, math.Abs(x))
	case "sqrt":
		return floatResult(t, math.Sqrt(x))
	case "floor":
		return floatResult(t, math.Floor(x))
	case "ceil":
		return floatResult(t, math.Ceil(x))
	case "trunc":
		return floatResult(t, math.Trunc(x))
	case "round":
		return floatResult(t, math.Round(x))
	case "roundeven":
		return floatResult(t, math.RoundToEven(x))
	case "copysign":
		if sign, ok := floatConst(args[len(args)-1]); ok {
			return floatResult(t, math.Copysign(x, sign))
		}
	}
	return nil
}
