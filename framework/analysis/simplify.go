package analysis

import (
	"slices"
	"strings"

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
		if name := v.Intrinsic(); name != "" && v.NumCallArgs() > 0 && !v.HasBundles() && !v.Has(ir.MustTail) && !v.IsOpaqueCall() {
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
			return SimplifyBinary(op, args[0], args[1])
		}
		if op.IsCast() {
			return SimplifyCast(op, args[0], v.Type())
		}
	}
	return nil
}

func simplifyPhi(phi *ir.Value) *ir.Value {
	var only *ir.Value
	var undef, poison bool
	for _, input := range phi.Args() {
		switch {
		case input == nil:
			return nil
		case input == phi || input == only:
		case input.IsUndefined():
			undef, poison = undef || !isPoison(input), true
		case only != nil:
			return nil
		default:
			only = input
		}
	}
	switch {
	case only == nil && undef:
		return ir.Undef(phi.Type())
	case only == nil:
		return ir.Poison(phi.Type())
	case only.Block() == phi.Block():
		return nil // the block is unreachable, or the value is from the last time round
	case poison && only.IsInstr() && (only.Block() != phi.Func().Entry() || only.Op().IsTerminator()):
		return nil // it may not be available on the other edges
	case undef && MayBePoison(only), poison && mayTrap(only):
		return nil
	}
	return only
}

// SimplifyCast is [Simplify] for a cast of x to type t that need not exist.
func SimplifyCast(op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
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
	return notOperand(cond)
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
	case base.Type() == v.Type() && !slices.ContainsFunc(indices, func(index *ir.Value) bool { return !index.IsZero() }):
		return base
	case !isShallowConst(base) || !v.Type().IsPointer() || v.ElemType().IsScalable(),
		slices.ContainsFunc(indices, func(index *ir.Value) bool { return index.Op() != ir.ConstInt }):
		return nil
	}
	return ir.ConstGEP(v.Flags(), v.ElemType(), base, indices...)
}

func simplifyExtractValue(aggregate *ir.Value, path []int) *ir.Value {
	const reach = 16
	for n := 0; n < reach && aggregate.Op() == ir.InsertValue; n++ {
		at := aggregate.Indices()
		if slices.Equal(at, path) {
			return aggregate.Arg(1)
		}
		if shared := min(len(at), len(path)); slices.Equal(at[:shared], path[:shared]) {
			return nil
		}
		aggregate = aggregate.Arg(0)
	}
	if name := aggregate.Intrinsic(); strings.HasSuffix(name, ".with.overflow") && isStrictIntrinsic(name) {
		return simplifyChecked(name[len("llvm."):], aggregate, path[0])
	}
	for _, i := range path {
		if aggregate = aggregate.Elem(i); aggregate == nil {
			return nil
		}
	}
	return aggregate
}

// simplifyChecked simplifies the result (field 0) or the overflow bit of a call such as "sadd.with.overflow".
func simplifyChecked(name string, call *ir.Value, field int) *ir.Value {
	op, x, y := checkedOp(name), call.Arg(0), call.Arg(1)
	if field == 0 {
		return SimplifyBinary(op, x, y)
	}
	wanted := ir.NUW
	if name[0] == 's' {
		wanted = ir.NSW
	}
	if trackedWidth(x) != 0 && boundsOf(x, nil).NoWrap(op, boundsOf(y, nil).Range)&wanted != 0 {
		return ir.Zero(call.Type().Field(1))
	}
	return nil
}

func simplifyInsertValue(aggregate, x *ir.Value, path []int) *ir.Value {
	switch {
	case isPoison(x):
		return aggregate
	case x.Op() == ir.ExtractValue && x.Arg(0) == aggregate && slices.Equal(x.Indices(), path):
		return aggregate
	case len(path) == 1 && x.IsConst():
		return replaceConstElem(aggregate, path[0], x)
	}
	// The last step of putting a pair together again, as after a landingpad.
	if aggregate.Op() != ir.InsertValue || aggregate.Type().Len() != 2 || len(path) != 1 || !slices.Equal(aggregate.Indices(), []int{1 - path[0]}) {
		return nil
	}
	other := aggregate.Arg(1)
	if x.Op() == ir.ExtractValue && other.Op() == ir.ExtractValue && x.Arg(0) == other.Arg(0) && x.Arg(0).Type() == aggregate.Type() &&
		slices.Equal(x.Indices(), path) && slices.Equal(other.Indices(), aggregate.Indices()) {
		return x.Arg(0)
	}
	return nil
}

// replaceConstElem returns the small constant c with element i replaced, or nil.
func replaceConstElem(c *ir.Value, i int, x *ir.Value) *ir.Value {
	const mostElems = 64
	t := c.Type()
	if c.Elem(i) == nil || t.Len() > mostElems || t.IsScalable() {
		return nil
	}
	elems := make([]*ir.Value, t.Len())
	for j := range elems {
		elems[j] = c.Elem(j)
	}
	elems[i] = x
	return ir.Aggregate(t, elems...)
}

func laneIndex(vector, index *ir.Value) (int, bool) {
	i, ok := index.Uint64()
	return int(i), ok && i < uint64(vector.Type().Len())
}

func simplifyExtractElement(vector, index *ir.Value) *ir.Value {
	const reach = 16
	i, ok := laneIndex(vector, index)
	if !ok {
		return nil
	}
	for n := 0; n < reach && vector.Op() == ir.InsertElement; n++ {
		at, ok := laneIndex(vector, vector.Arg(2))
		if !ok {
			return nil
		}
		if at == i {
			return vector.Arg(1)
		}
		vector = vector.Arg(0)
	}
	return vector.Elem(i)
}

func simplifyShuffle(t *ir.Type, x, y, mask *ir.Value) *ir.Value {
	if t.IsScalable() {
		return nil
	}
	lanes, identity := make([]*ir.Value, t.Len()), t == x.Type()
	for i := range lanes {
		pick := mask.Elem(i)
		if pick == nil || pick.Op() != ir.ConstInt {
			return nil
		}
		from, _ := pick.Uint64()
		identity = identity && int(from) == i
		if lanes[i] = x.Elem(int(from)); int(from) >= x.Type().Len() {
			lanes[i] = y.Elem(int(from) - x.Type().Len())
		}
	}
	switch {
	case identity:
		return x
	case slices.Contains(lanes, nil):
		return nil
	}
	return ir.Aggregate(t, lanes...)
}

func simplifyIntrinsic(name string, t *ir.Type, args []*ir.Value) *ir.Value {
	if isStrictIntrinsic(name) && slices.ContainsFunc(args, isPoison) {
		return ir.Poison(t)
	}
	if effects, known := intrinsicEffects(name); !known || effects&^effectUB != 0 {
		return nil
	}
	name, x := name[len("llvm."):], args[0]
	if !slices.ContainsFunc(args, func(arg *ir.Value) bool { return !arg.IsConst() }) {
		if name == "expect" {
			return x
		}
		return foldIntrinsic(name, t, args)
	}
	switch name {
	case "umin":
		return simplifyExtreme(ir.ULE, x, args[1])
	case "umax":
		return simplifyExtreme(ir.UGE, x, args[1])
	case "smin":
		return simplifyExtreme(ir.SLE, x, args[1])
	case "smax":
		return simplifyExtreme(ir.SGE, x, args[1])
	case "abs":
		if r, ok := RangeOf(x); ok && r.SMin() >= 0 {
			return x
		}
	case "bswap", "bitreverse":
		if strings.TrimPrefix(x.Intrinsic(), "llvm.") == name {
			return x.Arg(0)
		}
	case "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat":
		if args[1].IsZero() {
			return x
		}
	}
	return nil
}

// simplifyExtreme simplifies "x p y ? x : y".
func simplifyExtreme(p ir.Pred, x, y *ir.Value) *ir.Value {
	if x.Op() == ir.ConstUndef {
		return y // undef may be taken to equal y, but cannot stand for it
	}
	if holds, known := proveCmp(p, x, y); known && holds {
		return x
	}
	if holds, known := proveCmp(p, y, x); known && holds {
		return y
	}
	return nil
}
