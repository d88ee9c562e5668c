package term

import "slices"

// Eq returns whether x equals y.
func (b *Builder) Eq(x, y *Term) *Term {
	if x.value != nil || y.value == nil && x.id > y.id {
		x, y = y, x
	}
	switch {
	case x == y:
		return b.True
	case x.width == Bool:
		return b.Ite(x, y, b.Not(y))
	case x.width == Token:
		return b.make(opEq, Bool, x, y)
	case y.value != nil:
		return b.equalsConstant(x, y)
	}
	if distance, ok := b.Distance(x, y); ok {
		return b.Truth(distance == 0)
	}
	return b.make(opEq, Bool, x, y)
}

func (b *Builder) equalsConstant(x, k *Term) *Term {
	switch {
	case x.value != nil:
		return b.False
	case x.op == opAdd && x.args[1].value != nil:
		return b.Eq(x.args[0], b.Sub(k, x.args[1]))
	case x.op == opXor && x.args[1].value != nil:
		return b.Eq(x.args[0], b.Xor(k, x.args[1]))
	case x.op == opConcat && (x.args[0].value != nil || x.args[1].value != nil):
		upper, lower := x.args[0], x.args[1]
		return b.And(b.Eq(upper, b.Extract(k, lower.width, upper.width)), b.Eq(lower, b.Extract(k, 0, lower.width)))
	case x.op == opSExt:
		narrow := b.Extract(k, 0, x.args[0].width)
		return b.And(b.Eq(b.Resize(narrow, k.width, true), k), b.Eq(x.args[0], narrow))
	case b.mayBeConstant(x):
		return b.Map(x, func(x *Term) *Term { return b.Eq(x, k) })
	}
	return b.make(opEq, Bool, x, k)
}

// mayBeConstant reports whether t is a choice with a constant among its cases.
func (b *Builder) mayBeConstant(t *Term) bool {
	return t.op == opIte && slices.ContainsFunc(b.Cases(t), func(c Case) bool { return c.Value.value != nil })
}

// IsZero returns whether x is 0.
func (b *Builder) IsZero(x *Term) *Term { return b.Eq(x, b.Int(x.width, 0)) }

// Ne returns whether x differs from y.
func (b *Builder) Ne(x, y *Term) *Term { return b.Not(b.Eq(x, y)) }

// Less returns whether x < y.
func (b *Builder) Less(x, y *Term, isSigned bool) *Term {
	o, lowest := opUlt, b.Int(x.width, 0)
	if isSigned {
		o, lowest = opSlt, b.Power(x.width, x.width-1)
	}
	one := b.Int(x.width, 1)
	switch {
	case x == y || y == lowest || x == b.Not(lowest):
		return b.False
	case x.value != nil && y.value != nil:
		return b.Truth(b.Xor(x, lowest).value.Cmp(b.Xor(y, lowest).value) < 0)
	case x.width == Bool:
		return b.And(b.Eq(x, lowest), b.Ne(y, lowest))
	case x.value != nil:
		return b.Not(b.Less(y, b.Add(x, one), isSigned))
	case y.value == nil:
	case y == b.Add(lowest, one):
		return b.Eq(x, lowest)
	case b.mayBeConstant(x):
		return b.Map(x, func(x *Term) *Term { return b.Less(x, y, isSigned) })
	case isSigned && y.isZero():
		return b.Sign(x)
	case x.op == opConcat && x.args[0].isZero():
		narrow := x.args[1]
		if y.value.BitLen() > narrow.width {
			return b.Truth(!isSigned || b.Sign(y) == b.False)
		}
		return b.Less(narrow, b.Extract(y, 0, narrow.width), false)
	}
	return b.make(o, Bool, x, y)
}

// AtMost returns whether x <= y.
func (b *Builder) AtMost(x, y *Term, isSigned bool) *Term { return b.Not(b.Less(y, x, isSigned)) }
