package term

import (
	"math/big"
	"slices"
)

// Add returns x + y.
func (b *Builder) Add(x, y *Term) *Term { return b.binary(opAdd, x, y) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Term) *Term { return b.binary(opSub, x, y) }

// Mul returns x * y.
func (b *Builder) Mul(x, y *Term) *Term { return b.binary(opMul, x, y) }

// UDiv returns the unsigned quotient. Division by zero is as in SMT-LIB, here and below.
func (b *Builder) UDiv(x, y *Term) *Term { return b.binary(opUDiv, x, y) }

// SDiv returns the signed quotient, rounded toward zero.
func (b *Builder) SDiv(x, y *Term) *Term { return b.binary(opSDiv, x, y) }

// URem returns the unsigned remainder.
func (b *Builder) URem(x, y *Term) *Term { return b.binary(opURem, x, y) }

// SRem returns the remainder that has the sign of x.
func (b *Builder) SRem(x, y *Term) *Term { return b.binary(opSRem, x, y) }

// Shl returns x << y. A shift may be by any amount, here and below.
func (b *Builder) Shl(x, y *Term) *Term { return b.binary(opShl, x, y) }

// LShr returns x >> y, filling with zeros.
func (b *Builder) LShr(x, y *Term) *Term { return b.binary(opLShr, x, y) }

// AShr returns x >> y, filling with the sign.
func (b *Builder) AShr(x, y *Term) *Term { return b.binary(opAShr, x, y) }

// And returns x & y.
func (b *Builder) And(x, y *Term) *Term {
	if x.width == Bool {
		return b.Ite(x, y, b.False)
	}
	return b.binary(opAnd, x, y)
}

// Or returns x | y.
func (b *Builder) Or(x, y *Term) *Term {
	if x.width == Bool {
		return b.Ite(x, b.True, y)
	}
	return b.binary(opOr, x, y)
}

// Xor returns x ^ y.
func (b *Builder) Xor(x, y *Term) *Term {
	if x.width == Bool {
		return b.Ite(x, b.Not(y), y)
	}
	return b.binary(opXor, x, y)
}

func (o op) commutes() bool { return o == opAdd || o == opMul || o == opAnd || o == opOr || o == opXor }

func (b *Builder) binary(o op, x, y *Term) *Term {
	if o.commutes() && (x.value != nil || y.value == nil && x.id > y.id) {
		x, y = y, x
	}
	switch {
	case x.value != nil && y.value != nil:
		return b.Big(x.width, fold(o, x.value, y.value, x.width))
	case x.width == Bool: // it is simplest to try both values
		at := func(x *Term) *Term { return b.Ite(y, b.binary(o, x, b.True), b.binary(o, x, b.False)) }
		return b.Ite(x, at(b.True), at(b.False))
	case y.value != nil && b.isTable(x):
		return b.Map(x, func(x *Term) *Term { return b.binary(o, x, y) })
	case o == opAdd:
		return b.sum(x, y)
	case o == opSub:
		return b.difference(x, y)
	case x == y && (o == opAnd || o == opOr):
		return x
	case x == y && o == opXor:
		return b.Int(x.width, 0)
	case x.isZero() && (o == opShl || o == opLShr || o == opAShr):
		return x
	case y.value != nil:
		if simple := b.withConstant(o, x, y); simple != nil {
			return simple
		}
	}
	return b.make(o, x.width, x, y)
}

func fold(o op, x, y *big.Int, width int) *big.Int {
	z := new(big.Int)
	amount := uint(width)
	if y.IsUint64() {
		amount = uint(min(y.Uint64(), uint64(width)))
	}
	if o == opSDiv || o == opSRem || o == opAShr {
		x, y = signed(x, width), signed(y, width)
	}
	switch o {
	case opAdd:
		return z.Add(x, y)
	case opSub:
		return z.Sub(x, y)
	case opMul:
		return z.Mul(x, y)
	case opUDiv, opSDiv:
		if y.Sign() == 0 && x.Sign() < 0 {
			return z.SetInt64(1)
		} else if y.Sign() == 0 {
			return z.SetInt64(-1)
		}
		return z.Quo(x, y)
	case opURem, opSRem:
		if y.Sign() == 0 {
			return x
		}
		return z.Rem(x, y)
	case opShl:
		return z.Lsh(x, amount)
	case opLShr, opAShr:
		return z.Rsh(x, amount)
	case opAnd:
		return z.And(x, y)
	case opOr:
		return z.Or(x, y)
	}
	return z.Xor(x, y)
}

// withConstant simplifies an operation whose second operand is the constant k, or returns nil.
func (b *Builder) withConstant(o op, x, k *Term) *Term {
	width := x.width
	log := int(k.value.TrailingZeroBits())
	isPower := k.value.BitLen() == log+1
	switch {
	case (o == opMul || o == opShl) && x.op == opAdd && x.args[1].value != nil: // a[i+1] is at a fixed distance from a[i]
		return b.Add(b.binary(o, x.args[0], k), b.binary(o, x.args[1], k))
	case o == opShl || o == opLShr || o == opAShr:
		amount := width
		if k.value.Cmp(big.NewInt(int64(width))) < 0 {
			amount = int(k.value.Int64())
		}
		return b.shift(o, x, amount)
	case k.isZero() && (o == opMul || o == opAnd), k.isOnes() && o == opOr:
		return k
	case k.isZero() && (o == opOr || o == opXor), k.isOnes() && o == opAnd, isPower && log == 0 && o == opSDiv:
		return x
	case isPower && o == opMul:
		return b.shift(opShl, x, log)
	case isPower && o == opUDiv:
		return b.shift(opLShr, x, log)
	case isPower && o == opURem:
		return b.And(x, b.Big(width, ones(log)))
	case o == opAnd && k.value.Cmp(ones(k.value.BitLen())) == 0:
		return b.Resize(b.Extract(x, 0, k.value.BitLen()), width, false)
	case o.commutes() && x.op == o && x.args[1].value != nil:
		return b.binary(o, x.args[0], b.binary(o, x.args[1], k))
	}
	return nil
}

func (b *Builder) shift(o op, x *Term, amount int) *Term {
	kept := x.width - amount
	switch {
	case amount == 0:
		return x
	case o == opAShr:
		amount = min(amount, x.width-1)
		return b.Resize(b.Extract(x, amount, x.width-amount), x.width, true)
	case kept == 0:
		return b.Int(x.width, 0)
	case o == opShl:
		return b.Concat(b.Extract(x, 0, kept), b.Int(amount, 0))
	}
	return b.Resize(b.Extract(x, amount, kept), x.width, false)
}

// offset splits t into a constant and the rest, which is nil if there is none.
func (b *Builder) offset(t *Term) (rest, k *Term) {
	switch {
	case t.value != nil:
		return nil, t
	case t.op == opAdd && t.args[1].value != nil:
		return t.args[0], t.args[1]
	}
	return t, b.Int(t.width, 0)
}

// sum keeps the constant outermost, so that addresses at fixed distances share the rest.
func (b *Builder) sum(x, y *Term) *Term {
	x, j := b.offset(x)
	y, k := b.offset(y)
	rest := x
	switch {
	case y == nil:
	case x == y:
		rest = b.shift(opShl, x, 1)
	case x.op == opSub && x.args[1] == y:
		rest = x.args[0]
	case y.op == opSub && y.args[1] == x:
		rest = y.args[0]
	case x.id < y.id:
		rest = b.make(opAdd, x.width, x, y)
	default:
		rest = b.make(opAdd, x.width, y, x)
	}
	k = b.Add(j, k)
	if k.isZero() {
		return rest
	}
	if inner, j := b.offset(rest); inner == nil || !j.isZero() {
		return b.Add(rest, k)
	}
	return b.make(opAdd, rest.width, rest, k)
}

// difference cancels what both sides add.
func (b *Builder) difference(x, y *Term) *Term {
	width := x.width
	x, j := b.offset(x)
	y, k := b.offset(y)
	k = b.Sub(j, k)
	if y == nil {
		return b.Add(x, k)
	}
	if x == nil {
		return b.make(opSub, width, k, y)
	}
	added, taken := addends(nil, x), addends(nil, y)
	count := len(taken)
	taken = slices.DeleteFunc(taken, func(t *Term) bool {
		i := slices.Index(added, t)
		if i >= 0 {
			added = slices.Delete(added, i, i+1)
		}
		return i >= 0
	})
	if len(taken) == count {
		return b.Add(b.make(opSub, width, x, y), k)
	}
	for _, t := range added {
		k = b.Add(k, t)
	}
	for _, t := range taken {
		k = b.Sub(k, t)
	}
	return k
}

func addends(to []*Term, t *Term) []*Term {
	const most = 8
	to = append(to, t)
	for i := 0; i < len(to) && len(to) < most; {
		if sum := to[i]; sum.op == opAdd {
			to[i] = sum.args[0]
			to = append(to, sum.args[1])
		} else {
			i++
		}
	}
	return to
}

// Distance returns x - y if that is plainly a constant.
func (b *Builder) Distance(x, y *Term) (int64, bool) {
	if x.width == Token {
		return 0, x == y
	}
	x, j := b.offset(x)
	y, k := b.offset(y)
	if x != y {
		return 0, false
	}
	return b.Sub(j, k).Int64()
}
