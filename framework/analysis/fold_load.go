package analysis

import (
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// foldLoad returns what a load of a t finds at a fixed place in a constant global, or nil.
func foldLoad(layout *ir.DataLayout, t *ir.Type, address *ir.Value) *ir.Value {
	base, offset := StripOffsets(layout, address)
	g := base.Global()
	if g == nil || !g.IsConstant() || !g.IsDefined() || g.IsReplaceable() || g.Init() == nil || t.IsScalable() {
		return nil
	}
	c, size := g.Init(), layout.StoreSizeOf(t)
	if offset+size > layout.StoreSizeOf(c.Type()) {
		return nil
	}
	// Go down to the smallest part that holds all the bytes.
	for {
		switch {
		case offset == 0 && (c.Type() == t || c.Type().IsPointer() && t.IsPointer() && c.Type().AddrSpace() == t.AddrSpace()):
			return c
		case c.IsZero() && t.Kind() != ir.TargetKind:
			return ir.Zero(t)
		}
		part, start := constPartAt(layout, c, offset)
		if part == nil || offset-start+size > layout.StoreSizeOf(part.Type()) {
			return reinterpretConst(layout, c, offset, t)
		}
		c, offset = part, offset-start
	}
}

// constPartAt returns the last element of an array or struct that starts at or before offset.
func constPartAt(layout *ir.DataLayout, c *ir.Value, offset int64) (part *ir.Value, start int64) {
	t, i := c.Type(), 0
	switch {
	case !t.IsAggregate() || t.Len() == 0:
		return nil, 0
	case t.Kind() == ir.ArrayKind:
		i = int(offset / max(layout.SizeOf(t.Elem()), 1))
	default:
		for i+1 < t.Len() && layout.OffsetOf(t, i+1) <= offset {
			i++
		}
	}
	return c.Elem(i), layout.OffsetOf(t, i)
}

// reinterpretConst puts a number together from the bytes of c.
func reinterpretConst(layout *ir.DataLayout, c *ir.Value, offset int64, t *ir.Type) *ir.Value {
	if !isWholeBytes(t) {
		return nil
	}
	bytes := make([]byte, t.Bits()/8)
	for i := range bytes {
		var ok bool
		if bytes[i], ok = constByteAt(layout, c, offset+int64(i)); !ok {
			return nil
		}
	}
	if !layout.IsBigEndian() {
		slices.Reverse(bytes)
	}
	return constFromBits(t, new(big.Int).SetBytes(bytes))
}

func isWholeBytes(t *ir.Type) bool {
	return (t.IsInt() || t.Kind() == ir.ByteKind) && t.Bits()%8 == 0 && t.Bits() <= 128 || t.IsFloat() && t.Bits() <= 64
}

func constByteAt(layout *ir.DataLayout, c *ir.Value, offset int64) (byte, bool) {
	for c.Op() == ir.ConstAggregate {
		part, start := constPartAt(layout, c, offset)
		if part == nil {
			return 0, false
		}
		c, offset = part, offset-start
	}
	size := layout.StoreSizeOf(c.Type())
	switch {
	case offset >= size:
		return 0, false // padding
	case c.IsZero():
		return 0, true
	case c.BigInt() == nil || !isWholeBytes(c.Type()):
		return 0, false
	case layout.IsBigEndian():
		offset = size - 1 - offset
	}
	return constBits(c).FillBytes(make([]byte, size))[size-1-offset], true
}
