package analysis

import (
	"math"

	"github.com/llpass/llpass/framework/ir"
)

// IsSpeculatable reports whether the instruction v may run where it otherwise
// would not: it has no side effect, and no undefined behaviour for any values of
// its operands. It may yield poison. Whoever moves v must see that a load passes no
// write of its address, and must use transform.Hoist.
//
// A constant is speculatable too, unless it holds a division, as in LLVM 14 it may.
func IsSpeculatable(v *ir.Value) bool {
	if v.IsConst() {
		return !mayTrap(v)
	}
	return isHarmless(v, v) && !anyMayTrap(v)
}

// mayTrap reports whether v is a constant that divides by what only the linker knows.
func mayTrap(v *ir.Value) bool {
	if v == nil || v.Op() != ir.ConstExpr && v.Op() != ir.ConstAggregate {
		return false
	}
	switch v.ExprOp() {
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		if !isSafeDivision(v) {
			return true
		}
	}
	return anyMayTrap(v)
}

func anyMayTrap(user *ir.Value) bool {
	for i := range user.NumArgs() {
		if mayTrap(user.Arg(i)) {
			return true
		}
	}
	return false
}

func isHarmless(v, at *ir.Value) bool {
	switch op := v.Op(); op {
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		return isSafeDivision(v)
	case ir.Load:
		return isPlainLoad(v) && IsDereferenceableAt(at, v.Arg(0), v.Type(), v.Align())
	case ir.Call:
		if v.HasBundles() || v.Has(ir.MustTail) || v.HasAttr("convergent") || v.CalledFunc() == nil {
			return false
		}
		if v.Intrinsic() == "llvm.threadlocal.address" && MaySuspend(v.Func()) {
			return false // a coroutine may resume on another thread
		}
		return v.CalleeAttrs().Has("speculatable") && !v.IsOpaqueCall() && !declaresUB(v.CalledFunc().Address())
	case ir.FNeg, ir.Freeze, ir.ICmp, ir.FCmp, ir.Select, ir.GEP,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// IsSpeculatableAt is [IsSpeculatable] for a move to just before the instruction at.
// It also accepts a load from an address that has just been accessed there.
func IsSpeculatableAt(v, at *ir.Value) bool {
	if v.IsConst() {
		return IsSpeculatable(v)
	}
	if isHarmless(v, at) && !anyMayTrap(v) {
		return true
	}
	if v.Op() != ir.Load || !isPlainLoad(v) || v.Type().IsScalable() {
		return false
	}
	const reach = 16
	layout := v.Func().Layout()
	for w, n := at.Prev(), 0; w != nil && n < reach; w, n = w.Prev(), n+1 {
		if w.IsSimple() && w.Address() == v.Arg(0) && w.Align() >= v.Align() &&
			layout.StoreSizeOf(w.AccessType()) >= layout.StoreSizeOf(v.Type()) {
			return true
		}
		if mayFree(w) || IsLifetimeMarker(w) {
			break
		}
	}
	return false
}

// declaresUB reports whether a function's header makes a poison argument or result undefined behaviour.
func declaresUB(callee *ir.Value) bool {
	for i := range callee.ElemType().Len() {
		if forbidsUndefined(callee.ArgAttrs(i)) {
			return true
		}
	}
	return forbidsUndefined(callee.ResultAttrs())
}

func isPlainLoad(v *ir.Value) bool {
	if v.Has(ir.Volatile) || v.Ordering() > ir.Unordered {
		return false
	}
	// A sanitiser would report a load that the source does not make.
	attrs := v.Func().Attrs()
	return !attrs.Has("sanitize_address") && !attrs.Has("sanitize_hwaddress") && !attrs.Has("sanitize_thread")
}

func isSafeDivision(v *ir.Value) bool {
	x, y := v.Arg(0).Splat(), v.Arg(1).Splat()
	if y.Op() != ir.ConstInt || y.IsZero() {
		return false
	}
	if n, ok := y.Int64(); !ok || n != -1 || v.ExprOp() == ir.UDiv || v.ExprOp() == ir.URem {
		return true
	}
	n, ok := x.Int64()
	return ok && n != math.MinInt64>>max(64-x.Type().Bits(), 0)
}
