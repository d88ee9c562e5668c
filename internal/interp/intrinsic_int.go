package interp

import (
	"math/big"
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
)

func arithmeticNamed(name string) ir.Op {
	for _, op := range [...]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Shl} {
		if op.String() == name {
			return op
		}
	}
	stop(Unsupported, "the operation %s", name)
	return 0
}

// unbounded does an operation on operands of a given width, without wrapping the result.
func unbounded(op ir.Op, isSigned bool, width int, x, y *big.Int) *big.Int {
	if isSigned {
		if x = signed(x, width); op != ir.Shl {
			y = signed(y, width)
		}
	}
	return arithmetic(op, x, y)
}

// overflows reports whether add, sub or mul overflows, on at most 64 bits.
func overflows(op ir.Op, isSigned bool, width int, x, y uint64) bool {
	a, b := x<<(64-width), y<<(64-width)
	switch {
	case op == ir.Add && isSigned:
		return int64((a^(a+b))&(b^(a+b))) < 0
	case op == ir.Add:
		return a+b < a
	case op == ir.Sub && isSigned:
		return int64((a^b)&(a^(a-b))) < 0
	case op == ir.Sub:
		return a < b
	case isSigned:
		return mulOverflows(int64(a), signExtend(y, width))
	}
	high, _ := bits.Mul64(a, y)
	return high != 0
}

func overflowTest(op ir.Op, isSigned bool, width int) *operation {
	o := &operation{widths: []int{width, width}, result: 1, blur: blurNothing}
	o.exact = func(x []*big.Int) *big.Int {
		result := unbounded(op, isSigned, width, x[0], x[1])
		return bigBool(isSigned && !fitsSigned(result, width) || !isSigned && !fitsUnsigned(result, width))
	}
	if width <= 64 {
		o.quick = func(x, y, _ uint64) cell { return boolCell(overflows(op, isSigned, width, x, y)) }
	}
	return o
}

// integerIntrinsic returns the definition of an intrinsic on integers, or nil. With
// strict, abs makes poison of the lowest number, and ctlz and cttz make it of zero.
func integerIntrinsic(name string, width, resultWidth int, strict bool) *operation {
	var o *operation
	switch name {
	case "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat":
		o = saturating(arithmeticNamed(name[1:4]), name[0] == 's', width)
	case "fshl", "fshr":
		o = funnelShift(name == "fshl", width)
	case "scmp", "ucmp":
		o = threeWay(name == "scmp", width, resultWidth)
	case "ctpop", "ctlz", "cttz":
		o = bitCount(name, strict, width)
	case "bswap":
		o = reversal(8, width)
	case "bitreverse":
		o = reversal(1, width)
	case "abs":
		o = absolute(strict, width)
	default:
		return nil
	}
	if max(width, resultWidth) > 64 {
		o.quick = nil
	}
	return o
}

func saturating(op ir.Op, isSigned bool, width int) *operation {
	o := &operation{widths: []int{width, width}, result: width, blur: blurDownward}
	lowest, highest := integerRange(isSigned, width)
	o.exact = func(x []*big.Int) *big.Int {
		if op == ir.Shl && x[1].Cmp(big.NewInt(int64(width))) >= 0 {
			return nil
		}
		switch result := unbounded(op, isSigned, width, x[0], x[1]); {
		case result.Cmp(lowest) < 0:
			return lowest
		case result.Cmp(highest) > 0:
			return highest
		default:
			return result
		}
	}
	o.quick = func(x, y, _ uint64) cell {
		switch {
		case op == ir.Sub && !isSigned:
			return cell{bits: x - min(x, y)}
		case op == ir.Shl || overflows(op, isSigned, width, x, y):
			return o.exactCell(x, y)
		case op == ir.Sub:
			y = -y
		}
		return cell{bits: (x + y) & lowBits(width)}
	}
	return o
}

func funnelShift(left bool, width int) *operation {
	// distance returns how far right the two operands, side by side, are shifted.
	distance := func(amount uint64) uint64 {
		if left {
			return uint64(width) - amount
		}
		return amount
	}
	return &operation{
		widths: []int{width, width, width}, result: width, blur: blurNothing,
		exact: func(x []*big.Int) *big.Int {
			amount := arithmetic(ir.URem, x[2], big.NewInt(int64(width))).Uint64()
			both := new(big.Int).Lsh(x[0], uint(width))
			return both.Or(both, x[1]).Rsh(both, uint(distance(amount)))
		},
		quick: func(x, y, z uint64) cell {
			n := distance(z % uint64(width))
			return cell{bits: (x<<(uint64(width)-n) | y>>n) & lowBits(width)}
		},
	}
}

func threeWay(isSigned bool, width, resultWidth int) *operation {
	return &operation{
		widths: []int{width, width}, result: resultWidth, blur: blurDownward,
		exact: func(x []*big.Int) *big.Int {
			return big.NewInt(int64(unbounded(ir.Sub, isSigned, width, x[0], x[1]).Sign()))
		},
		quick: func(x, y, _ uint64) cell {
			if isSigned {
				x, y = x^1<<(width-1), y^1<<(width-1)
			}
			return cell{bits: (boolCell(x > y).bits - boolCell(x < y).bits) & lowBits(resultWidth)}
		},
	}
}

func bitCount(name string, strict bool, width int) *operation {
	o := &operation{widths: []int{width}, result: width, blur: blurDownward}
	o.exact = func(operands []*big.Int) *big.Int {
		x, count := operands[0], 0
		switch {
		case name == "ctpop":
			for i := range width {
				count += int(x.Bit(i))
			}
		case x.Sign() == 0 && strict:
			return nil
		case name == "ctlz" || x.Sign() == 0:
			count = width - x.BitLen()
		default:
			count = int(x.TrailingZeroBits())
		}
		return big.NewInt(int64(count))
	}
	o.quick = func(x, _, _ uint64) cell {
		switch {
		case name == "ctpop":
			return integer(bits.OnesCount64(x))
		case x == 0 && strict:
			return poison
		case name == "ctlz":
			return integer(width - bits.Len64(x))
		}
		return integer(min(bits.TrailingZeros64(x), width))
	}
	return o
}

// reversal reverses the order of the groups of unit bits.
func reversal(unit, width int) *operation {
	return &operation{
		widths: []int{width}, result: width, blur: blurNothing,
		exact: func(x []*big.Int) *big.Int {
			result := new(big.Int)
			for i := range width {
				result.SetBit(result, max(width-unit-i/unit*unit+i%unit, 0), x[0].Bit(i))
			}
			return result
		},
		quick: func(x, _, _ uint64) cell {
			if unit == 1 {
				return cell{bits: bits.Reverse64(x) >> (64 - width)}
			}
			return cell{bits: bits.ReverseBytes64(x) >> (64 - width)}
		},
	}
}

func absolute(strict bool, width int) *operation {
	return &operation{
		widths: []int{width}, result: width, blur: blurDownward,
		exact: func(x []*big.Int) *big.Int {
			result := new(big.Int).Abs(signed(x[0], width))
			if strict && !fitsSigned(result, width) {
				return nil
			}
			return result
		},
		quick: func(x, _, _ uint64) cell {
			if strict && x == 1<<(width-1) {
				return poison
			}
			n := signExtend(x, width)
			return cell{bits: uint64(max(n, -n)) & lowBits(width)}
		},
	}
}
