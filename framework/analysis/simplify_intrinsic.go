package analysis

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

func simplifyIntrinsic(name string, t *ir.Type, args []*ir.Value) *ir.Value {
	if isStrictIntrinsic(name) && slices.ContainsFunc(args, isPoison) {
		return ir.Poison(t)
	}
	if p, ok := extremeOrder(name); ok && !allValues(args, (*ir.Value).IsConst) {
		return simplifyExtreme(p, args[0], args[1])
	}
	name, x := name[len("llvm."):], args[0]
	if allValues(args, (*ir.Value).IsConst) {
		if name == "expect" {
			return x
		}
		return foldIntrinsic(name, t, args)
	}
	switch name {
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

// extremeOrder returns how the result of a minimum or a maximum compares with each
// argument. It reports false for the name of any other intrinsic.
func extremeOrder(name string) (ir.Pred, bool) {
	switch name {
	case "llvm.umin":
		return ir.ULE, true
	case "llvm.umax":
		return ir.UGE, true
	case "llvm.smin":
		return ir.SLE, true
	case "llvm.smax":
		return ir.SGE, true
	}
	return 0, false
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

// simplifyChecked simplifies the result (field 0) or the overflow bit of a call such as "sadd.with.overflow".
func simplifyChecked(name string, call *ir.Value, field int) *ir.Value {
	op, x, y := checkedOp(name), call.Arg(0), call.Arg(1)
	if field == 0 {
		return simplifyBinary(op, x, y)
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
