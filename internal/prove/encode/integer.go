package encode

import (
	"math/big"
	"math/bits"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// arithmetic returns the result of a binary instruction on integers, and whether it makes poison.
func (p *pair) arithmetic(op ir.Op, flags ir.Flags, x, y *term.Term) (result, wrong *term.Term) {
	result, wrong = p.binary(op, x, y), p.False
	if op == ir.Shl || op == ir.LShr || op == ir.AShr {
		wrong = p.tooFar(y)
	}
	if flags&ir.NUW != 0 {
		wrong = p.Or(wrong, p.overflows(op, x, y, false))
	}
	if flags&ir.NSW != 0 {
		wrong = p.Or(wrong, p.overflows(op, x, y, true))
	}
	switch {
	case flags&ir.Disjoint != 0:
		wrong = p.Not(p.IsZero(p.And(x, y)))
	case flags&ir.Exact == 0:
	case op == ir.UDiv:
		wrong = p.Not(p.IsZero(p.URem(x, y)))
	case op == ir.SDiv:
		wrong = p.Not(p.IsZero(p.SRem(x, y)))
	default:
		wrong = p.Or(wrong, p.Ne(p.Shl(result, y), x))
	}
	return result, wrong
}

var binaries = [...]func(b *term.Builder, x, y *term.Term) *term.Term{
	ir.Add: (*term.Builder).Add, ir.Sub: (*term.Builder).Sub, ir.Mul: (*term.Builder).Mul,
	ir.UDiv: (*term.Builder).UDiv, ir.SDiv: (*term.Builder).SDiv, ir.URem: (*term.Builder).URem, ir.SRem: (*term.Builder).SRem,
	ir.Shl: (*term.Builder).Shl, ir.LShr: (*term.Builder).LShr, ir.AShr: (*term.Builder).AShr,
	ir.And: (*term.Builder).And, ir.Or: (*term.Builder).Or, ir.Xor: (*term.Builder).Xor,
}

func (p *pair) binary(op ir.Op, x, y *term.Term) *term.Term { return binaries[op](p.Builder, x, y) }

// tooFar returns whether a shift by an amount moves every bit out.
func (p *pair) tooFar(amount *term.Term) *term.Term {
	return p.Less(p.Int(amount.Width(), int64(amount.Width()-1)), amount, false)
}

// overflows returns whether a sum, difference, product or left shift does not fit.
func (p *pair) overflows(op ir.Op, x, y *term.Term, isSigned bool) *term.Term {
	result := p.binary(op, x, y)
	if op != ir.Sub && op != ir.Shl && (x.Value() != nil || y.Value() == nil && x.ID() > y.ID()) {
		x, y = y, x
	}
	switch {
	case op == ir.Shl && isSigned:
		return p.Ne(p.AShr(result, y), x)
	case op == ir.Shl:
		return p.Ne(p.LShr(result, y), x)
	case y.Value() != nil:
		return p.overflowsWith(op, x, y.Value(), isSigned)
	case op == ir.Mul:
		wide := 2 * x.Width()
		return p.Ne(p.Mul(p.Resize(x, wide, isSigned), p.Resize(y, wide, isSigned)), p.Resize(result, wide, isSigned))
	case isSigned:
		signsDiffer := p.Xor(p.Sign(x), p.Sign(y))
		return p.And(p.Eq(signsDiffer, p.Truth(op == ir.Sub)), p.Xor(p.Sign(x), p.Sign(result)))
	case op == ir.Add:
		return p.Less(result, x, false)
	}
	return p.Less(x, y, false)
}

// overflowsWith is overflows for a constant, with which the operands that fit are a range.
func (p *pair) overflowsWith(op ir.Op, x *term.Term, k *big.Int, isSigned bool) *term.Term {
	width, one := x.Width(), big.NewInt(1)
	size := new(big.Int).Lsh(one, uint(width))
	least := new(big.Int)
	if isSigned {
		least.Neg(least.Rsh(size, 1))
		if k.Bit(width-1) == 1 {
			k = new(big.Int).Sub(k, size)
		}
	}
	most := new(big.Int).Add(least, size)
	most.Sub(most, one)
	low, high := new(big.Int), new(big.Int)
	switch {
	case k.Sign() == 0:
		return p.False
	case op == ir.Add:
		low, high = low.Sub(least, k), high.Sub(most, k)
	case op == ir.Sub:
		low, high = low.Add(least, k), high.Add(most, k)
	case k.Sign() > 0: // rounding toward zero rounds both ends inward
		low, high = low.Quo(least, k), high.Quo(most, k)
	default:
		low, high = low.Quo(most, k), high.Quo(least, k)
	}
	outside := p.False
	if low.Cmp(least) > 0 {
		outside = p.Less(x, p.Big(width, low), isSigned)
	}
	if high.Cmp(most) < 0 {
		outside = p.Or(outside, p.Less(p.Big(width, high), x, isSigned))
	}
	return outside
}

func (r *run) checkDivision(op ir.Op, x, y lane) {
	if op != ir.UDiv && op != ir.SDiv && op != ir.URem && op != ir.SRem {
		return
	}
	r.undefinedIf(r.Or(y.poison, r.IsZero(y.bits)), "a division by zero or poison")
	if width := x.bits.Width(); op == ir.SDiv || op == ir.SRem {
		mayBeLeast := r.Or(x.poison, r.Eq(x.bits, r.Power(width, width-1)))
		r.undefinedIf(r.And(r.Eq(y.bits, r.Int(width, -1)), mayBeLeast), "a division that overflows")
	}
}

func (r *run) compare(pred ir.Pred, flags ir.Flags, x, y lane) (result, wrong *term.Term) {
	wrong = r.False
	if flags&ir.SameSign != 0 {
		wrong = r.Xor(r.Sign(x.bits), r.Sign(y.bits))
	}
	switch pred {
	case ir.EQ:
		if x.block != nil {
			return r.compareAddresses(x, y), wrong
		}
		return r.Eq(x.bits, y.bits), wrong
	case ir.ULT, ir.SLT:
		return r.Less(x.bits, y.bits, pred.IsSigned()), wrong
	case ir.UGT, ir.SGT:
		return r.Less(y.bits, x.bits, pred.IsSigned()), wrong
	}
	result, wrong = r.compare(pred.Inverse(), flags, x, y)
	return r.Not(result), wrong
}

func (p *pair) resize(op ir.Op, flags ir.Flags, x *term.Term, width int) (result, wrong *term.Term) {
	result, wrong = p.Resize(x, width, op == ir.SExt), p.False
	if flags&ir.NNeg != 0 {
		wrong = p.Sign(x)
	}
	if flags&ir.NUW != 0 {
		wrong = p.Or(wrong, p.Ne(p.Resize(result, x.Width(), false), x))
	}
	if flags&ir.NSW != 0 {
		wrong = p.Or(wrong, p.Ne(p.Resize(result, x.Width(), true), x))
	}
	return result, wrong
}

// integerOps are the operations that the names of intrinsics spell.
var integerOps = sync.OnceValue(func() map[string]ir.Op {
	return map[string]ir.Op{"add": ir.Add, "sub": ir.Sub, "mul": ir.Mul, "shl": ir.Shl, "and": ir.And, "or": ir.Or, "xor": ir.Xor}
})

// integerIntrinsic returns one lane of llvm.NAME, which is of some width, and whether it makes poison.
func (p *pair) integerIntrinsic(name string, width int, args []*term.Term) (result, wrong *term.Term) {
	x, isSigned := args[0], name[0] == 's'
	switch name {
	case "smax", "umax":
		return p.Ite(p.Less(x, args[1], isSigned), args[1], x), p.False
	case "smin", "umin":
		return p.Ite(p.Less(x, args[1], isSigned), x, args[1]), p.False
	case "scmp", "ucmp":
		above := p.Resize(p.Less(args[1], x, isSigned), width, false)
		return p.Ite(p.Less(x, args[1], isSigned), p.Int(width, -1), above), p.False
	case "abs":
		return p.Ite(p.Sign(x), p.Sub(p.Int(width, 0), x), x), p.And(args[1], p.Eq(x, p.Power(width, width-1)))
	case "ctpop":
		return p.Resize(p.countOnes(x), width, false), p.False
	case "ctlz", "cttz":
		return p.countZeros(x, name == "ctlz"), p.And(args[1], p.IsZero(x))
	case "bswap":
		return p.reverse(x, 8), p.False
	case "bitreverse":
		return p.reverse(x, 1), p.False
	case "fshl", "fshr":
		both, amount := p.Concat(x, args[1]), p.Resize(p.URem(args[2], p.Int(width, int64(width))), 2*width, false)
		if name == "fshl" {
			return p.Extract(p.Shl(both, amount), width, width), p.False
		}
		return p.Extract(p.LShr(both, amount), 0, width), p.False
	}
	return p.saturate(integerOps()[strings.TrimSuffix(name[1:], ".sat")], x, args[1], isSigned)
}

func (p *pair) saturate(op ir.Op, x, y *term.Term, isSigned bool) (result, wrong *term.Term) {
	width := x.Width()
	limit := p.Int(width, -1)
	if least := p.Power(width, width-1); isSigned {
		limit = p.Ite(p.Sign(x), least, p.Not(least))
	} else if op == ir.Sub {
		limit = p.Int(width, 0)
	}
	result, wrong = p.arithmetic(op, 0, x, y)
	return p.Ite(p.overflows(op, x, y, isSigned), limit, result), wrong
}

// countOnes adds the counts of the two halves, in no more bits than it takes.
func (p *pair) countOnes(x *term.Term) *term.Term {
	if x.Width() == 1 {
		return x
	}
	half, width := x.Width()/2, bits.Len(uint(x.Width()))
	low, high := p.countOnes(p.Extract(x, 0, half)), p.countOnes(p.Extract(x, half, x.Width()-half))
	return p.Add(p.Resize(low, width, false), p.Resize(high, width, false))
}

func (p *pair) countZeros(x *term.Term, leading bool) *term.Term {
	width := x.Width()
	count := p.Int(width, int64(width))
	for zeros := width - 1; zeros >= 0; zeros-- {
		bit := zeros
		if leading {
			bit = width - 1 - zeros
		}
		count = p.Ite(p.Bit(x, bit), p.Int(width, int64(zeros)), count)
	}
	return count
}

// reverse reverses the order of the pieces of x.
func (p *pair) reverse(x *term.Term, piece int) *term.Term {
	result := p.Extract(x, x.Width()-piece, piece)
	for low := x.Width() - 2*piece; low >= 0; low -= piece {
		result = p.Concat(p.Extract(x, low, piece), result)
	}
	return result
}
