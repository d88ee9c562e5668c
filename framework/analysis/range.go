package analysis

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
)

// A Range is a set of integers of one width, from 1 to 64 bits: those met by
// counting up from a first to a last, wrapping round if need be. So it is neither
// signed nor unsigned. Where a result is not such a set, an operation gives a
// larger one that is. Ranges may be compared with ==.
type Range struct {
	first, last uint64
	bits        uint8
	empty       bool
}

func widthMask(width int) uint64 { return math.MaxUint64 >> (64 - width) }

func signedValue(n uint64, width int) int64 { return int64(n) << (64 - width) >> (64 - width) }

// NewRange returns the integers from first up to and including last. Both are cut
// to the width, so a negative bound is given as uint64(n).
func NewRange(width int, first, last uint64) Range {
	if width < 1 || width > 64 {
		panic("analysis: a range must be from 1 to 64 bits wide") // a constant lets this be inlined
	}
	mask := widthMask(width)
	if (last-first)&mask == mask {
		first, last = 0, mask
	}
	return Range{first: first & mask, last: last & mask, bits: uint8(width)}
}

// FullRange returns all the integers of a width.
func FullRange(width int) Range { return NewRange(width, 0, math.MaxUint64) }

// EmptyRange returns none of the integers of a width.
func EmptyRange(width int) Range { return Range{bits: FullRange(width).bits, empty: true} }

// RangeWhere returns the x for which "x p y" holds for some y in the given range.
// It is exact.
func RangeWhere(p ir.Pred, y Range) Range {
	width, sign := y.Bits(), y.signBit()
	if y.empty {
		return y
	}
	switch p {
	case ir.EQ:
		return y
	case ir.NE:
		if _, ok := y.Single(); ok {
			return y.Inverse()
		}
		return FullRange(width)
	case ir.ULE:
		return NewRange(width, 0, y.UMax())
	case ir.UGE:
		return NewRange(width, y.UMin(), y.mask())
	case ir.SLE:
		return NewRange(width, sign, uint64(y.SMax()))
	case ir.SGE:
		return NewRange(width, uint64(y.SMin()), sign-1)
	case ir.ULT:
		return NewRange(width, y.UMax(), y.mask()).Inverse()
	case ir.UGT:
		return NewRange(width, 0, y.UMin()).Inverse()
	case ir.SLT:
		return NewRange(width, uint64(y.SMax()), sign-1).Inverse()
	case ir.SGT:
		return NewRange(width, sign, uint64(y.SMin())).Inverse()
	}
	panic(fmt.Sprintf("analysis: %s does not compare integers", p))
}

// Bits returns the width of r's members.
func (r Range) Bits() int { return int(r.bits) }

func (r Range) mask() uint64    { return widthMask(r.Bits()) }
func (r Range) signBit() uint64 { return 1 << (r.bits - 1) }

// span is one less than the number of members of a range that has some.
func (r Range) span() uint64 { return (r.last - r.first) & r.mask() }

// IsEmpty reports whether r has no member.
func (r Range) IsEmpty() bool { return r.empty }

// IsFull reports whether r holds every integer of its width.
func (r Range) IsFull() bool { return r.span() == r.mask() }

// Bounds returns the first and the last member, without extending their signs. They mean nothing if r is empty.
func (r Range) Bounds() (first, last uint64) { return r.first, r.last }

// Single returns r's member, and whether it has exactly one.
func (r Range) Single() (uint64, bool) { return r.first, !r.empty && r.first == r.last }

// Contains reports whether n, cut to r's width, is a member.
func (r Range) Contains(n uint64) bool { return !r.empty && (n-r.first)&r.mask() <= r.span() }

// Includes reports whether every member of other is one of r.
func (r Range) Includes(other Range) bool {
	if other.empty || r.IsFull() {
		return true
	}
	return r.Contains(other.first) && other.span() <= (r.last-other.first)&r.mask()
}

// Overlaps reports whether r and other have a member in common.
func (r Range) Overlaps(other Range) bool {
	return !r.empty && !other.empty && (r.Contains(other.first) || other.Contains(r.first))
}

// UMin returns the least member as an unsigned number. All four limits are 0 for an empty range.
func (r Range) UMin() uint64 {
	if r.first > r.last {
		return 0
	}
	return r.first
}

// UMax returns the greatest member as an unsigned number.
func (r Range) UMax() uint64 {
	if r.first > r.last {
		return r.mask()
	}
	return r.last
}

// SMin returns the least member as a signed number.
func (r Range) SMin() int64 {
	if r.Contains(r.signBit()) {
		return signedValue(r.signBit(), r.Bits())
	}
	return signedValue(r.first, r.Bits())
}

// SMax returns the greatest member as a signed number.
func (r Range) SMax() int64 {
	if r.Contains(r.signBit() - 1) {
		return int64(r.signBit() - 1)
	}
	return signedValue(r.last, r.Bits())
}

// Inverse returns exactly the integers that r lacks.
func (r Range) Inverse() Range {
	switch {
	case r.empty:
		return FullRange(r.Bits())
	case r.IsFull():
		return EmptyRange(r.Bits())
	}
	return NewRange(r.Bits(), r.last+1, r.first-1)
}

// Union returns the smallest range that includes r and other.
func (r Range) Union(other Range) Range {
	switch {
	case r.Includes(other):
		return r
	case other.Includes(r):
		return other
	}
	best := FullRange(r.Bits())
	for _, hull := range [...]Range{NewRange(r.Bits(), r.first, other.last), NewRange(r.Bits(), other.first, r.last)} {
		if hull.Includes(r) && hull.Includes(other) {
			best = smallerRange(best, hull)
		}
	}
	return best
}

// Intersect returns the smallest range that holds what r and other have in common.
func (r Range) Intersect(other Range) Range {
	switch {
	case r.Includes(other):
		return other
	case other.Includes(r):
		return r
	case r.Contains(other.first) && other.Contains(r.first):
		return smallerRange(r, other) // they meet at both ends
	case r.Contains(other.first):
		return NewRange(r.Bits(), other.first, r.last)
	case other.Contains(r.first):
		return NewRange(r.Bits(), r.first, other.last)
	}
	return EmptyRange(r.Bits())
}

func smallerRange(a, b Range) Range {
	if a.span() < b.span() || a.span() == b.span() && a.first <= b.first {
		return a
	}
	return b
}

// Compare returns the result of "x p y" if it is the same for every x in r and y in other.
func (r Range) Compare(p ir.Pred, other Range) (result, known bool) {
	mayHold, mayFail := r.Overlaps(RangeWhere(p, other)), r.Overlaps(RangeWhere(p.Inverse(), other))
	return mayHold && !mayFail, mayHold != mayFail
}

// Cast returns the results of a Trunc, ZExt or SExt of r's members to a width.
func (r Range) Cast(op ir.Op, width int) Range {
	switch {
	case r.empty:
		return EmptyRange(width)
	case width == r.Bits():
		return r
	case op == ir.ZExt:
		return NewRange(width, r.UMin(), r.UMax())
	case op == ir.SExt:
		return NewRange(width, uint64(r.SMin()), uint64(r.SMax()))
	case op == ir.Trunc && r.span() < widthMask(width):
		return NewRange(width, r.first, r.last)
	}
	return FullRange(width)
}

// Binary returns the results of "x op y" for x in r and y in other, leaving out
// those that are poison or undefined. Of the flags, it heeds NSW and NUW.
func (r Range) Binary(op ir.Op, flags ir.Flags, other Range) Range {
	if r.empty || other.empty {
		return EmptyRange(r.Bits())
	}
	switch op {
	case ir.Add, ir.Sub, ir.Mul:
		return r.arithmetic(op, flags, other)
	case ir.Shl, ir.LShr, ir.AShr:
		return r.shift(op, flags, other)
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		return r.divide(op, other)
	case ir.And:
		return NewRange(r.Bits(), 0, min(r.UMax(), other.UMax()))
	case ir.Or:
		return NewRange(r.Bits(), max(r.UMin(), other.UMin()), 1<<bits.Len64(r.UMax()|other.UMax())-1)
	case ir.Xor:
		if n, ok := other.Single(); ok && n == r.mask() {
			return NewRange(r.Bits(), ^r.last, ^r.first)
		}
		return NewRange(r.Bits(), 0, 1<<bits.Len64(r.UMax()|other.UMax())-1)
	}
	return FullRange(r.Bits())
}

// NoWrap returns which of NSW and NUW hold for an Add, Sub or Mul of every x in r and y in other.
func (r Range) NoWrap(op ir.Op, other Range) ir.Flags {
	var flags ir.Flags
	if op != ir.Add && op != ir.Sub && op != ir.Mul {
		return 0
	}
	if _, exact := r.saturateUnsigned(op, other); exact {
		flags |= ir.NUW
	}
	if _, exact := r.saturateSigned(op, other); exact {
		flags |= ir.NSW
	}
	return flags
}

func (r Range) arithmetic(op ir.Op, flags ir.Flags, other Range) Range {
	result := FullRange(r.Bits())
	if r.span() < r.mask()-other.span() {
		switch op {
		case ir.Add:
			result = NewRange(r.Bits(), r.first+other.first, r.last+other.last)
		case ir.Sub:
			result = NewRange(r.Bits(), r.first-other.last, r.last-other.first)
		}
	}
	if flags&ir.NUW != 0 || op == ir.Mul {
		if unsigned, exact := r.saturateUnsigned(op, other); exact || flags&ir.NUW != 0 {
			result = result.Intersect(unsigned)
		}
	}
	if flags&ir.NSW != 0 || op == ir.Mul {
		if signed, exact := r.saturateSigned(op, other); exact || flags&ir.NSW != 0 {
			result = result.Intersect(signed)
		}
	}
	return result
}

// saturateUnsigned computes with results held at the limits, and reports whether none had to be.
func (r Range) saturateUnsigned(op ir.Op, other Range) (_ Range, exact bool) {
	exact = true
	apply := func(x, y uint64) uint64 {
		var n, carry uint64
		limit := r.mask()
		switch op {
		case ir.Add:
			n, carry = bits.Add64(x, y, 0)
		case ir.Sub:
			n, carry = bits.Sub64(x, y, 0)
			limit = 0
		default:
			carry, n = bits.Mul64(x, y)
		}
		if carry != 0 || n > r.mask() {
			exact = false
			return limit
		}
		return n
	}
	low, high := other.UMin(), other.UMax()
	if op == ir.Sub {
		low, high = high, low
	}
	result := NewRange(r.Bits(), apply(r.UMin(), low), apply(r.UMax(), high))
	return result, exact
}

func (r Range) saturateSigned(op ir.Op, other Range) (_ Range, exact bool) {
	most := int64(r.signBit() - 1)
	low, high, exact := int64(math.MaxInt64), int64(math.MinInt64), true
	for _, x := range [...]int64{r.SMin(), r.SMax()} {
		for _, y := range [...]int64{other.SMin(), other.SMax()} {
			wide, fits := saturate64(op, x, y)
			n := min(max(wide, -most-1), most)
			low, high, exact = min(low, n), max(high, n), exact && fits && n == wide
		}
	}
	return NewRange(r.Bits(), uint64(low), uint64(high)), exact
}

func saturate64(op ir.Op, x, y int64) (n int64, fits bool) {
	negative := x < 0
	switch op {
	case ir.Add:
		n = x + y
		fits = (x^n)&(y^n) >= 0
	case ir.Sub:
		n = x - y
		fits = (x^y)&(x^n) >= 0
	default:
		n, negative = x*y, x^y < 0
		fits = x == 0 || n/x == y && (x != -1 || y != math.MinInt64)
	}
	switch {
	case fits:
		return n, true
	case negative:
		return math.MinInt64, false
	}
	return math.MaxInt64, false
}

func (r Range) shift(op ir.Op, flags ir.Flags, amount Range) Range {
	width := r.Bits()
	least, most := amount.UMin(), min(amount.UMax(), uint64(width-1))
	switch {
	case least > most:
		return EmptyRange(width)
	case op == ir.LShr:
		return NewRange(width, r.UMin()>>most, r.UMax()>>least)
	case op == ir.AShr:
		return NewRange(width, uint64(min(r.SMin()>>least, r.SMin()>>most)), uint64(max(r.SMax()>>least, r.SMax()>>most)))
	case most == uint64(width-1):
		flags &^= ir.NSW // the factor would be negative
	}
	return r.arithmetic(ir.Mul, flags, NewRange(width, 1<<least, 1<<most))
}

func (r Range) divide(op ir.Op, divisor Range) Range {
	width := r.Bits()
	if divisor.UMax() == 0 {
		return EmptyRange(width)
	}
	switch op {
	case ir.UDiv:
		return NewRange(width, r.UMin()/divisor.UMax(), r.UMax()/max(divisor.UMin(), 1))
	case ir.URem:
		return NewRange(width, 0, min(r.UMax(), divisor.UMax()-1))
	case ir.SRem:
		limit := max(divisor.SMax()-1, -(divisor.SMin() + 1))
		return NewRange(width, uint64(max(min(r.SMin(), 0), -limit)), uint64(min(max(r.SMax(), 0), limit)))
	}
	if divisor.SMin() < 0 {
		return FullRange(width)
	}
	least, most := max(divisor.SMin(), 1), divisor.SMax()
	return NewRange(width, uint64(min(r.SMin()/least, r.SMin()/most)), uint64(max(r.SMax()/least, r.SMax()/most)))
}

// String returns r as "i8 [-3, 7]", "i8 full" or "i8 empty".
func (r Range) String() string {
	switch {
	case r.empty:
		return fmt.Sprintf("i%d empty", r.bits)
	case r.IsFull():
		return fmt.Sprintf("i%d full", r.bits)
	case r.first > r.last:
		return fmt.Sprintf("i%d [%d, %d]", r.bits, signedValue(r.first, r.Bits()), r.last)
	}
	return fmt.Sprintf("i%d [%d, %d]", r.bits, r.first, r.last)
}
