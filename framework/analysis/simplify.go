package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// Simplify returns a constant or an existing value that may replace the instruction
// v, or nil. The result is available wherever v is, and is never v.
func Simplify(v *ir.Value) *ir.Value {
	if v.Type() == ir.Void || v.Op() == ir.Call && v.Intrinsic() == "" {
		return nil
	}
	if v.Op() == ir.Phi {
		return simplifyPhi(v)
	}
	args := make([]*ir.Value, 0, 8)
	for i := range v.NumArgs() {
		args = append(args, v.Arg(i))
	}
	if w := SimplifyWith(v, args); w != v {
		return w
	}
	return nil
}

// SimplifyWith is [Simplify] for an instruction like v with other operands, of the
// same types. A call's last operand is its callee. For a phi it gives nil.
func SimplifyWith(v *ir.Value, args []*ir.Value) *ir.Value {
	switch op := v.Op(); op {
	case ir.ICmp, ir.FCmp:
		return SimplifyCmp(v.Pred(), args[0], args[1])
	case ir.Select:
		return SimplifySelect(args[0], args[1], args[2])
	case ir.GEP:
		return simplifyGEP(v, args)
	case ir.Load:
		if !v.Has(ir.Volatile) && v.Ordering() <= ir.Unordered && args[0].IsConst() {
			return foldLoad(v.Func().Layout(), v.Type(), args[0])
		}
	case ir.Call:
		if name := v.Intrinsic(); name != "" && v.NumCallArgs() > 0 && !v.HasBundles() && !v.Has(ir.MustTail) && !HasSideEffects(v) {
			return simplifyIntrinsic(name, v.Type(), args[:v.NumCallArgs()])
		}
	case ir.Freeze:
		if args[0].IsUndefined() && v.Type().Kind() != ir.TargetKind {
			return ir.Zero(v.Type())
		}
		if !MayBeUndefined(args[0]) {
			return args[0]
		}
	case ir.FNeg:
		if args[0].IsConst() {
			return foldFNeg(args[0])
		}
		if args[0].Op() == ir.FNeg {
			return args[0].Arg(0)
		}
	case ir.ExtractValue:
		return simplifyExtractValue(args[0], v.Indices())
	case ir.InsertValue:
		return simplifyInsertValue(args[0], args[1], v.Indices())
	case ir.ExtractElement:
		return simplifyExtractElement(args[0], args[1])
	case ir.InsertElement:
		if i, ok := laneIndex(args[0], args[2]); ok && args[1].IsConst() {
			return replaceConstElem(args[0], i, args[1])
		}
	case ir.ShuffleVector:
		return simplifyShuffle(v.Type(), args[0], args[1], args[2])
	default:
		if op.IsBinary() {
			return simplifyBinary(op, args[0], args[1])
		}
		if op.IsCast() {
			return simplifyCast(op, args[0], v.Type())
		}
	}
	return nil
}

func simplifyPhi(phi *ir.Value) *ir.Value {
	var only *ir.Value
	var hasUndefined, hasUndef bool // undef or poison, and undef itself
	for _, input := range phi.Args() {
		switch {
		case input == nil:
			return nil
		case input == phi || input == only:
		case input.IsUndefined():
			hasUndefined, hasUndef = true, hasUndef || input.Op() == ir.ConstUndef
		case only != nil:
			return nil
		default:
			only = input
		}
	}
	switch {
	case only == nil && hasUndef:
		return ir.Undef(phi.Type())
	case only == nil:
		return ir.Poison(phi.Type())
	case only.Block() == phi.Block():
		return nil // the block is unreachable, or the value is from the last time round
	case hasUndefined && !isUsableEverywhere(only):
		return nil // it would have to stand on the other edges too
	case hasUndef && MayBePoison(only):
		return nil // poison is worse than undef
	}
	return only
}

// isUsableEverywhere reports whether v may be an operand in any block but the entry.
func isUsableEverywhere(v *ir.Value) bool {
	if !v.IsInstr() {
		return !mayTrap(v)
	}
	return v.Block() == v.Func().Entry() && !v.Op().IsTerminator()
}

// simplifyCast is [Simplify] for a cast of x to type t that need not exist.
func simplifyCast(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	if x.Type() == t {
		return x
	}
	if x.IsConst() {
		return foldCast(op, x, t)
	}
	inner := x.Op()
	if !inner.IsCast() || x.Arg(0).Type() != t {
		return nil
	}
	origin, undone := x.Arg(0), false
	switch op {
	case ir.Trunc:
		undone = inner == ir.ZExt || inner == ir.SExt
	case ir.BitCast:
		undone = inner == ir.BitCast
	case ir.ByteCast: // bytes hold any value, but no other type holds all that they can
		undone = inner == ir.ByteCast && x.Type().Scalar().Kind() == ir.ByteKind && x.Func().Layout().BitsOf(t) == x.Func().Layout().BitsOf(x.Type())
	case ir.PtrToInt:
		layout := x.Func().Layout()
		undone = inner == ir.IntToPtr && layout.BitsOf(t) <= layout.BitsOf(x.Type()) && layout.IsIntegral(x.Type().Scalar())
	case ir.ZExt:
		undone = inner == ir.Trunc && (x.Has(ir.NUW) || survivesTrunc(origin, x.Type(), op))
	case ir.SExt:
		undone = inner == ir.Trunc && (x.Has(ir.NSW) || survivesTrunc(origin, x.Type(), op))
	}
	if undone {
		return origin
	}
	return nil
}

// survivesTrunc reports whether v is unchanged when cut to type t and extended again.
func survivesTrunc(v *ir.Value, t *ir.Type, extend ir.Op) bool {
	r, ok := RangeOf(v)
	return ok && FullRange(t.Scalar().Bits()).Cast(extend, r.Bits()).Includes(r)
}

// SimplifySelect is [Simplify] for a select that need not exist.
func SimplifySelect(cond, x, y *ir.Value) *ir.Value {
	switch {
	case x == y || isAllOnes(cond) || isPoison(y):
		return x
	case cond.IsZero() || cond.IsUndefined() || isPoison(x):
		return y
	case y.Op() == ir.ConstUndef && !MayBePoison(x):
		return x
	case x.Op() == ir.ConstUndef && !MayBePoison(y):
		return y
	case cond.IsConst() && x.IsConst() && y.IsConst() && cond.Type().IsVector():
		return foldLanes(x.Type(), func(args []*ir.Value) *ir.Value { return SimplifySelect(args[0], args[1], args[2]) }, cond, x, y)
	case x.Type() == cond.Type():
		if w := simplifyTruthSelect(cond, x, y); w != nil {
			return w
		}
	}
	// Equal pointers may still point into different objects, so this is for integers.
	if cond.Op() == ir.ICmp && cond.Pred().IsEquality() && x.Type().Scalar().IsInt() &&
		(cond.Arg(0) == x && cond.Arg(1) == y || cond.Arg(0) == y && cond.Arg(1) == x) {
		if cond.Pred() == ir.NE {
			return x
		}
		return y
	}
	return nil
}

func simplifyTruthSelect(cond, x, y *ir.Value) *ir.Value {
	whenTrue, trueKnown := truthIf(x, cond, true)
	whenFalse, falseKnown := truthIf(y, cond, false)
	switch {
	case !trueKnown || !falseKnown:
		return nil
	case whenTrue == whenFalse:
		return truthConst(x.Type(), whenTrue)
	case whenTrue:
		return cond
	}
	return NotOperand(cond)
}

// truthIf is [Implies] for a v that may be constant.
func truthIf(v, cond *ir.Value, holds bool) (result, known bool) {
	if v.IsConst() {
		return isAllOnes(v), isAllOnes(v) || v.IsZero()
	}
	return Implies(cond, holds, v)
}

func truthConst(t *ir.Type, holds bool) *ir.Value {
	if holds {
		return ir.Int(t, 1)
	}
	return ir.Zero(t)
}

func simplifyGEP(v *ir.Value, args []*ir.Value) *ir.Value {
	base, indices := args[0], args[1:]
	switch {
	case slices.ContainsFunc(args, isPoison):
		return ir.Poison(v.Type())
	case base.Type() == v.Type() && allValues(indices, (*ir.Value).IsZero):
		return base
	case isShallowConst(base) && allValues(indices, isIntConst) && v.Type().IsPointer() && !v.ElemType().IsScalable():
		return ir.ConstGEP(v.Flags(), v.ElemType(), base, indices...)
	}
	return nil
}

func isIntConst(v *ir.Value) bool { return v.Op() == ir.ConstInt }

// allValues reports whether a test holds for each of the values.
func allValues(values []*ir.Value, test func(*ir.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return !test(v) })
}
