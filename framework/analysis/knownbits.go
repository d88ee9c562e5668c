package analysis

import (
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
)

// KnownBits says which bits of an integer are sure to be 0, and which 1. The zero
// value knows nothing.
type KnownBits struct{ Zero, One uint64 }

// Allows reports whether the integer could be n, which has no bits beyond its width.
func (k KnownBits) Allows(n uint64) bool { return n&k.Zero == 0 && k.One&^n == 0 }

func exactBits(n uint64, width int) KnownBits {
	return KnownBits{Zero: ^n & widthMask(width), One: n & widthMask(width)}
}

func (k KnownBits) known() uint64 { return k.Zero | k.One }

func (k KnownBits) inverted() KnownBits { return KnownBits{Zero: k.One, One: k.Zero} }

func (k KnownBits) cut(width int) KnownBits {
	return KnownBits{k.Zero & widthMask(width), k.One & widthMask(width)}
}

// either returns what holds for a value that is described by k or by other.
func (k KnownBits) either(other KnownBits) KnownBits {
	return KnownBits{k.Zero & other.Zero, k.One & other.One}
}

func (k KnownBits) trailingZeros() int { return bits.TrailingZeros64(^k.Zero) }

// bounds returns a range that holds every value that k allows.
func (k KnownBits) bounds(width int) Range { return NewRange(width, k.One, ^k.Zero) }

// leadingBits returns the high bits that all members of r share.
func leadingBits(r Range) KnownBits {
	same := r.mask() &^ (1<<bits.Len64(r.UMin()^r.UMax()) - 1)
	return KnownBits{Zero: same &^ r.UMin(), One: same & r.UMin()}
}

func (k KnownBits) cast(op ir.Op, from, to int) KnownBits {
	switch op {
	case ir.ZExt:
		k.Zero |= ^widthMask(from)
	case ir.SExt:
		k = KnownBits{uint64(signedValue(k.Zero, from)), uint64(signedValue(k.One, from))}
	}
	return k.cut(to)
}

func (k KnownBits) binary(op ir.Op, y KnownBits, width int) KnownBits {
	switch op {
	case ir.And:
		return KnownBits{Zero: k.Zero | y.Zero, One: k.One & y.One}
	case ir.Or:
		return KnownBits{Zero: k.Zero & y.Zero, One: k.One | y.One}
	case ir.Xor:
		return KnownBits{Zero: k.Zero&y.Zero | k.One&y.One, One: k.Zero&y.One | k.One&y.Zero}
	case ir.Add:
		return k.add(y, 0).cut(width)
	case ir.Sub:
		return k.add(y.inverted(), 1).cut(width)
	case ir.Mul:
		low := uint64(1)<<bits.TrailingZeros64(^(k.known()&y.known())) - 1
		zeros := uint64(1)<<(k.trailingZeros()+y.trailingZeros()) - 1
		return KnownBits{Zero: low&^(k.One*y.One) | zeros, One: low & (k.One * y.One)}.cut(width)
	case ir.URem, ir.SRem:
		// What is taken away is a multiple of the divisor.
		if n := y.trailingZeros(); n > 0 {
			return k.cut(n)
		}
	case ir.Shl, ir.LShr, ir.AShr:
		return k.shift(op, y, width)
	}
	return KnownBits{}
}

// add compares the least sum with the greatest: a carry that is the same in both is known.
func (k KnownBits) add(y KnownBits, carry uint64) KnownBits {
	least, most := k.One+y.One+carry, ^k.Zero+^y.Zero+carry
	carries := (least ^ k.One ^ y.One) | ^(most ^ k.Zero ^ y.Zero)
	known := k.known() & y.known() & carries
	return KnownBits{Zero: known &^ least, One: known & least}
}

func (k KnownBits) shift(op ir.Op, amount KnownBits, width int) KnownBits {
	n := amount.One // the least that it can be
	switch {
	case n >= uint64(width):
		return KnownBits{}
	case amount.known() != widthMask(width) && op == ir.Shl:
		return KnownBits{Zero: 1<<(uint64(k.trailingZeros())+n) - 1}.cut(width)
	case amount.known() != widthMask(width):
		return KnownBits{} // the range has the high bits
	case op == ir.Shl:
		return KnownBits{Zero: k.Zero<<n | (1<<n - 1), One: k.One << n}.cut(width)
	case op == ir.LShr:
		return KnownBits{Zero: k.Zero>>n | ^(widthMask(width) >> n), One: k.One >> n}.cut(width)
	}
	return KnownBits{uint64(signedValue(k.Zero, width) >> n), uint64(signedValue(k.One, width) >> n)}.cut(width)
}
