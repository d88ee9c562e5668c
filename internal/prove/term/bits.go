package term

import "math/big"

// Extract returns some bits of x, from the bit low up.
func (b *Builder) Extract(x *Term, low, width int) *Term {
	end := low + width
	switch {
	case width == x.width:
		return x
	case x.value != nil:
		return b.Big(width, new(big.Int).Rsh(x.value, uint(low)))
	case x.op == opExtract:
		return b.Extract(x.args[0], x.aux+low, width)
	case x.op == opConcat:
		upper, lower := x.args[0], x.args[1]
		if end <= lower.width {
			return b.Extract(lower, low, width)
		} else if low >= lower.width {
			return b.Extract(upper, low-lower.width, width)
		}
		return b.Concat(b.Extract(upper, 0, end-lower.width), b.Extract(lower, low, lower.width-low))
	case x.op == opSExt:
		narrow := x.args[0]
		low = min(low, narrow.width-1)
		return b.Resize(b.Extract(narrow, low, min(width, narrow.width-low)), width, true)
	case x.op == opAdd && end <= lowZeros(x.args[0], 4):
		return b.Extract(x.args[1], low, width)
	case x.op == opAdd && end <= lowZeros(x.args[1], 4):
		return b.Extract(x.args[0], low, width)
	case b.isTable(x):
		return b.Map(x, func(x *Term) *Term { return b.Extract(x, low, width) })
	}
	return b.intern(Term{op: opExtract, width: width, aux: low, args: []*Term{x}})
}

// lowZeros returns how many of the lowest bits of t are plainly zero.
func lowZeros(t *Term, depth int) int {
	switch {
	case t.isZero():
		return t.width
	case t.value != nil:
		return int(t.value.TrailingZeroBits())
	case depth == 0:
		return 0
	case t.op == opConcat:
		return lowZeros(t.args[1], depth-1)
	case t.op == opMul:
		return max(lowZeros(t.args[0], depth-1), lowZeros(t.args[1], depth-1))
	case t.op == opAdd:
		return min(lowZeros(t.args[0], depth-1), lowZeros(t.args[1], depth-1))
	}
	return 0
}

// Bit returns one bit of x.
func (b *Builder) Bit(x *Term, i int) *Term { return b.Extract(x, i, Bool) }

// Sign returns the highest bit of x.
func (b *Builder) Sign(x *Term) *Term { return b.Bit(x, x.width-1) }

// Concat returns the bits of upper above those of lower.
func (b *Builder) Concat(upper, lower *Term) *Term {
	if joined := b.join(upper, lower); joined != nil {
		return joined
	}
	if lower.op == opConcat {
		if joined := b.join(upper, lower.args[0]); joined != nil {
			return b.Concat(joined, lower.args[1])
		}
	}
	return b.make(opConcat, upper.width+lower.width, upper, lower)
}

// join returns two neighbours as one piece, or nil.
func (b *Builder) join(upper, lower *Term) *Term {
	width := upper.width + lower.width
	switch {
	case upper.value != nil && lower.value != nil:
		n := new(big.Int).Lsh(upper.value, uint(lower.width))
		return b.Big(width, n.Or(n, lower.value))
	case upper.op == opExtract && upper.aux >= lower.width && b.Extract(upper.args[0], upper.aux-lower.width, lower.width) == lower:
		return b.Extract(upper.args[0], upper.aux-lower.width, width)
	case upper.value != nil && b.isTable(lower):
		return b.Map(lower, func(lower *Term) *Term { return b.Concat(upper, lower) })
	}
	return nil
}

// Resize truncates or extends x.
func (b *Builder) Resize(x *Term, width int, isSigned bool) *Term {
	switch {
	case width <= x.width:
		return b.Extract(x, 0, width)
	case x.width == Bool:
		one := b.Int(width, 1)
		if isSigned {
			one = b.Int(width, -1)
		}
		return b.Choose(b.True, Case{x, one}, Case{b.Not(x), b.Int(width, 0)})
	case !isSigned || x.op == opConcat && x.args[0].isZero():
		return b.Concat(b.Int(width-x.width, 0), x)
	case x.value != nil:
		return b.Big(width, signed(x.value, x.width))
	case x.op == opSExt:
		return b.Resize(x.args[0], width, true)
	case b.isTable(x):
		return b.Map(x, func(x *Term) *Term { return b.Resize(x, width, true) })
	}
	return b.make(opSExt, width, x)
}
