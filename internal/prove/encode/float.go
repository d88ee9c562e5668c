package encode

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove/term"
)

// isIEEE reports whether the arithmetic of a type is modelled. That of the others is an unknown function.
func isIEEE(t *ir.Type) bool {
	return slices.Contains([]string{"half", "float", "double", "fp128"}, t.String())
}

// flushesDenormals reports whether a function's arithmetic may take tiny numbers for zero.
func flushesDenormals(f *ir.Func) bool {
	for name, mode := range f.Attrs().All() {
		if strings.Contains(name, "denormal") && strings.Trim(strings.ReplaceAll(mode, "ieee", ""), ",| ") != "" {
			return true
		}
	}
	return false
}

// The classes of llvm.is.fpclass, as bits from the lowest up, and as nofpclass names them.
var classNames = [...]string{"snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"}

const (
	nans       = 0b0000000011
	infinities = 0b1000000100
	zeros      = 0b0001100000
)

// isIn returns whether a number is in any of some classes.
func (p *pair) isIn(t *ir.Type, x *term.Term, classes int64) *term.Term {
	if classes == 0 {
		return p.False
	}
	if !isIEEE(t) {
		return p.Apply(fmt.Sprint("class ", classes, t), term.Bool, x)
	}
	fraction := x.Width() - 1 - term.ExponentBits(x.Width())
	exponent, whole := p.Extract(x, fraction, term.ExponentBits(x.Width())), p.IsZero(p.Extract(x, 0, fraction))
	top, bottom := p.Eq(exponent, p.Int(exponent.Width(), -1)), p.IsZero(exponent)
	has := func(class int) *term.Term { return p.Truth(classes>>class&1 != 0) }
	signed := func(negative int) *term.Term { return p.Ite(p.Sign(x), has(negative), has(11-negative)) }
	nan := p.Ite(p.Bit(x, fraction-1), has(1), has(0))
	return p.Ite(top, p.Ite(whole, signed(2), nan), p.Ite(bottom, p.Ite(whole, signed(5), signed(4)), signed(3)))
}

func (p *pair) signBit(x *term.Term) *term.Term { return p.Power(x.Width(), x.Width()-1) }

func (p *pair) negate(x *term.Term) *term.Term { return p.Xor(x, p.signBit(x)) }

func (p *pair) magnitude(x *term.Term) *term.Term { return p.And(x, p.Not(p.signBit(x))) }

// precedes orders numbers that are not NaN, with -0 before 0.
func (p *pair) precedes(x, y *term.Term) *term.Term {
	return p.Ite(p.And(p.Sign(x), p.Sign(y)), p.Less(y, x, false), p.Less(x, y, true))
}

func (r *run) compareFloats(pred ir.Pred, t *ir.Type, x, y *term.Term) *term.Term {
	unordered, bothZero := r.Or(r.isIn(t, x, nans), r.isIn(t, y, nans)), r.And(r.isIn(t, x, zeros), r.isIn(t, y, zeros))
	equal, less := r.Or(r.Eq(x, y), bothZero), r.precedes(x, y)
	if !isIEEE(t) || flushesDenormals(r.f) {
		equal, less = r.Apply(fmt.Sprint("equal ", t), term.Bool, x, y), r.Apply(fmt.Sprint("less ", t), term.Bool, x, y)
	}
	on := func(outcome ir.Pred) *term.Term { return r.Truth(pred&outcome != 0) }
	return r.Ite(unordered, on(ir.FUNO), r.Ite(equal, on(ir.FOEQ), r.Ite(less, on(ir.FOLT), on(ir.FOGT))))
}

// floatOp returns the result of an operation from one type to another.
func (r *run) floatOp(op term.FloatOp, from, to *ir.Type, args ...*term.Term) *term.Term {
	if from.IsFloat() && !isIEEE(from) || to.IsFloat() && !isIEEE(to) || flushesDenormals(r.f) {
		return r.Apply(fmt.Sprint("operation ", op, from, to), to.Bits(), args...)
	}
	return r.Float(op, to.Bits(), args...)
}

// floatInstruction returns one lane of an instruction on or to floating point, and whether it makes poison.
func (r *run) floatInstruction(v *ir.Value, operands []lane) (result, wrong *term.Term) {
	from, to := v.Arg(0).Type().Scalar(), v.Type().Scalar()
	x, y := operands[0].bits, operands[len(operands)-1].bits
	if from.String() == "ppc_fp128" || to.String() == "ppc_fp128" {
		unsupported("arithmetic on ppc_fp128")
	}
	switch op := v.ExprOp(); op {
	case ir.FNeg:
		return r.negate(x), r.False
	case ir.FCmp:
		return r.compareFloats(v.Pred(), from, x, y), r.False
	case ir.FAdd:
		return r.floatOp(term.FAdd, to, to, x, y), r.False
	case ir.FSub:
		return r.floatOp(term.FAdd, to, to, x, r.negate(y)), r.False
	case ir.FMul:
		return r.floatOp(term.FMul, to, to, x, y), r.False
	case ir.FDiv:
		return r.floatOp(term.FDiv, to, to, x, y), r.False
	case ir.FRem:
		return r.Apply(fmt.Sprint("frem ", to), to.Bits(), x, y), r.False
	case ir.FPTrunc, ir.FPExt:
		return r.floatOp(term.Convert, from, to, x), r.False
	case ir.SIToFP:
		return r.floatOp(term.FromSigned, from, to, x), r.False
	case ir.UIToFP:
		return r.floatOp(term.FromUnsigned, from, to, x), r.And(r.Truth(v.Has(ir.NNeg)), r.Sign(x))
	case ir.FPToSI:
		return r.floatOp(term.ToSigned, from, to, x), r.Not(r.fitsInteger(from, x, to.Bits(), true))
	case ir.FPToUI:
		return r.floatOp(term.ToUnsigned, from, to, x), r.Not(r.fitsInteger(from, x, to.Bits(), false))
	}
	unsupported("%s", v.ExprOp())
	return nil, nil
}

// fitsInteger returns whether the whole part of a number fits an integer of some width.
func (r *run) fitsInteger(t *ir.Type, x *term.Term, width int, isSigned bool) *term.Term {
	if !isIEEE(t) {
		return r.Apply(fmt.Sprint("fits ", t, width, isSigned), term.Bool, x)
	}
	exponentBits := term.ExponentBits(t.Bits())
	bias := 1<<(exponentBits-1) - 1
	power := func(n int) *term.Term { // or infinity, if that is less
		return r.Shl(r.Int(t.Bits(), int64(bias+min(n, bias+1))), r.Int(t.Bits(), int64(t.Bits()-1-exponentBits)))
	}
	size := r.magnitude(x)
	if !isSigned {
		return r.Less(size, r.Ite(r.Sign(x), power(0), power(width)), false)
	}
	isLeast := r.And(r.Truth(width-1 <= bias), r.Eq(r.floatOp(term.Trunc, t, t, x), r.negate(power(width-1))))
	return r.Or(r.Less(size, power(width-1), false), isLeast)
}

// roundings are the intrinsics that are one operation of IEEE 754.
var roundings = sync.OnceValue(func() map[string]term.FloatOp {
	return map[string]term.FloatOp{
		"sqrt": term.Sqrt, "floor": term.Floor, "ceil": term.Ceil, "trunc": term.Trunc, "round": term.Round,
		"roundeven": term.RoundEven, "rint": term.RoundEven, "nearbyint": term.RoundEven, "fma": term.FMA,
	}
})

// floatIntrinsic returns one lane of llvm.NAME, whose first argument is a t.
func (r *run) floatIntrinsic(name string, t *ir.Type, args []*term.Term) *term.Term {
	x, y := args[0], args[min(1, len(args)-1)]
	switch name {
	case "fabs":
		return r.magnitude(x)
	case "copysign":
		return r.Concat(r.Sign(y), r.Extract(x, 0, x.Width()-1))
	case "is.fpclass":
		classes, _ := y.Int64()
		return r.isIn(t, x, classes)
	case "fmuladd":
		twice := r.floatOp(term.FAdd, t, t, r.floatOp(term.FMul, t, t, x, y), args[2])
		return r.Ite(r.choose(rounding, "fused", r.False), r.floatOp(term.FMA, t, t, args...), twice)
	case "minimum", "maximum":
		takesX := r.Ite(r.isIn(t, y, nans), r.False, r.Eq(r.precedes(x, y), r.Truth(name == "minimum")))
		return r.Ite(r.Or(r.isIn(t, x, nans), takesX), x, y)
	case "minnum", "maxnum":
		takesX := r.Eq(r.precedes(x, y), r.Truth(name == "minnum"))
		takesX = r.Ite(r.And(r.isIn(t, x, zeros), r.isIn(t, y, zeros)), r.choose(rounding, "zero", takesX), takesX)
		return r.Ite(r.Or(r.isIn(t, y, nans), r.Unless(takesX, r.isIn(t, x, nans))), x, y)
	}
	return r.floatOp(roundings()[name], t, t, args...)
}

// applyFastMath returns the result of v as its flags leave it, given the operands that they speak of.
func (r *run) applyFastMath(v *ir.Value, x value, args []value) value {
	if v.Flags()&ir.FastMath == 0 {
		return x
	}
	var classes int64
	if v.Has(ir.NNaN) {
		classes |= nans
	}
	if v.Has(ir.NInf) {
		classes |= infinities
	}
	x, types := slices.Clone(x), scalars(v.Type())
	for i, t := range types {
		parts := []*term.Term{x[i].bits}
		for j, arg := range args {
			if from := v.Arg(j).Type().Scalar(); from.IsFloat() {
				x[i].poison = r.Or(x[i].poison, r.isIn(from, arg.at(i).bits, classes))
				parts = append(parts, arg.at(i).bits)
			}
		}
		if !t.IsFloat() {
			continue
		}
		x[i].poison = r.Or(x[i].poison, r.isIn(t, x[i].bits, classes))
		for flag := ir.Flags(1); flag != 0 && v.Op() != ir.Phi && v.Op() != ir.Select; flag <<= 1 {
			if v.Flags()&refine.Rearranging&flag != 0 { // the target may use only the freedom that the source had
				x[i].poison = r.Or(x[i].poison, r.broken(flag.String(), parts[0]))
				r.rearranges = true
			}
		}
		if v.Has(ir.NSZ) {
			x[i].bits = r.looseZero(v, t, parts)
		}
	}
	return x
}

// looseZero lets the function pick the sign of a result that is zero, or that has it from a zero. The operands follow the result.
func (r *run) looseZero(v *ir.Value, t *ir.Type, parts []*term.Term) *term.Term {
	result, isFree := parts[0], r.isIn(t, parts[0], zeros)
	switch {
	case v.Op() == ir.FDiv || v.Intrinsic() == "llvm.copysign":
		isFree = r.Or(isFree, r.isIn(t, parts[2], zeros))
	case v.Op().IsCall() && !isComputed(v): // it may do anything with the sign of a zero
		r.undefinedIf(r.broken("nsz", parts...), "the target adds or moves nsz on a call, which is not modelled")
	}
	return r.Ite(r.And(isFree, r.choose(rounding, "sign", r.False)), r.negate(result), result)
}
