package encode

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// compute returns the value of an instruction that touches no memory, or of a constant expression.
func (r *run) compute(v *ir.Value) value {
	op := v.ExprOp()
	if op == ir.Freeze {
		return r.freeze(r.peek(v.Arg(0)))
	}
	args := make([]value, v.NumArgs())
	for i, arg := range v.Args() {
		if op == ir.Select && i > 0 || op == ir.ShuffleVector {
			args[i] = r.peek(arg)
		} else {
			args[i] = r.use(arg)
		}
	}
	switch op {
	case ir.ExtractValue:
		first, end := locate(v.Arg(0).Type(), v.Indices())
		return args[0][first:end]
	case ir.InsertValue:
		first, end := locate(v.Type(), v.Indices())
		return slices.Concat(args[0][:first], args[1], args[0][end:])
	case ir.ExtractElement, ir.InsertElement:
		return r.element(args)
	case ir.ShuffleVector:
		return r.shuffle(v, slices.Concat(args[0], args[1]))
	case ir.BitCast:
		return r.bitCast(args[0], v.Type())
	}
	x := eachLane(len(scalars(v.Type())), args, func(operands []lane) lane { return r.computeLane(v, operands) })
	if op == ir.Select {
		args = nil
	}
	return r.applyFastMath(v, x, args)
}

// eachLane applies a function to each lane of some operands.
func eachLane(count int, args []value, f func(operands []lane) lane) value {
	result := make(value, count)
	for i := range result {
		operands := make([]lane, len(args))
		for j, arg := range args {
			operands[j] = arg.at(i)
		}
		result[i] = f(operands)
	}
	return result
}

// poisonOf returns whether any of some lanes is poison.
func (p *pair) poisonOf(lanes []lane) *term.Term {
	poison := p.False
	for _, l := range lanes {
		poison = p.Or(poison, l.poison)
	}
	return poison
}

func (r *run) computeLane(v *ir.Value, operands []lane) lane {
	op, x := v.ExprOp(), operands[0]
	from, to := v.Arg(0).Type().Scalar(), v.Type().Scalar()
	var bits *term.Term
	wrong := r.False
	switch {
	case op == ir.Select:
		chosen := r.either(r.reach, x.bits, operands[1], operands[2])
		chosen.poison = r.Or(x.poison, chosen.poison)
		return chosen
	case op == ir.GEP:
		return r.gep(v, operands)
	case op == ir.IntToPtr:
		bits = r.Resize(x.bits, r.pointerBits, false)
		return lane{bits, x.poison, r.owner(bits)}
	case op == ir.PtrToInt || op == ir.PtrToAddr:
		bits = r.Resize(x.bits, to.Bits(), false)
	case op == ir.ICmp:
		bits, wrong = r.compare(v.Pred(), v.Flags(), x, operands[1])
	case from.IsFloat() || to.IsFloat():
		bits, wrong = r.floatInstruction(v, operands)
	case op.IsBinary():
		r.checkDivision(op, x, operands[1])
		bits, wrong = r.arithmetic(op, v.Flags(), x.bits, operands[1].bits)
	case op == ir.Trunc || op == ir.ZExt || op == ir.SExt:
		bits, wrong = r.resize(op, v.Flags(), x.bits, to.Bits())
	default:
		unsupported("%s", op)
	}
	return lane{bits: bits, poison: r.Or(r.poisonOf(operands), wrong)}
}

// element computes extractelement and insertelement.
func (r *run) element(args []value) value {
	vector, index := args[0], args[len(args)-1][0]
	width := max(index.bits.Width(), 16)
	n := r.Resize(index.bits, width, false)
	wrong := r.Or(index.poison, r.Not(r.Less(n, r.Int(width, int64(len(vector))), false)))
	result := value{vector[0]}
	if len(args) == 3 {
		result = slices.Clone(vector)
	}
	for i := range vector {
		isHere := r.Eq(n, r.Int(width, int64(i)))
		if len(args) == 3 {
			result[i] = r.either(r.True, isHere, args[1][0], vector[i])
		} else {
			result[0] = r.either(r.True, isHere, vector[i], result[0])
		}
	}
	for i := range result {
		result[i].poison = r.Or(result[i].poison, wrong)
	}
	return result
}

func (r *run) shuffle(v *ir.Value, lanes value) (result value) {
	unset := ir.Poison(v.Type().Elem())
	if r.f.Module().Release() < 17 {
		unset = ir.Undef(v.Type().Elem())
	}
	for i := range len(scalars(v.Type())) {
		picked := r.constant(unset)
		if n, ok := v.Arg(2).Elem(i).Uint64(); ok {
			picked = lanes[n : n+1]
		}
		result = append(result, r.repick(stillUndef, picked)...)
	}
	return result
}

func (r *run) bitCast(x value, t *ir.Type) value {
	result := r.zero(t)
	if len(result) == len(x) {
		return x
	}
	if r.f.Layout().IsBigEndian() {
		unsupported("a bitcast of a vector on a big-endian target")
	}
	from, to, all := x[0].bits.Width(), result[0].bits.Width(), x[0].bits
	for _, l := range x[1:] {
		all = r.Concat(l.bits, all)
	}
	for i := range result {
		result[i] = lane{bits: r.Extract(all, i*to, to), poison: r.poisonOf(x[i*to/from : ((i+1)*to-1)/from+1])}
	}
	return result
}
