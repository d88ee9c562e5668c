package analysis

import (
	"math"

	"github.com/llpass/llpass/framework/ir"
)

// IsSpeculatable reports whether the instruction v may run where it otherwise
// would not: it has no side effect, and no undefined behaviour for any values of
// its operands. It may yield poison. Whoever moves v must see that a load passes no
// store to its address, and must call transform.DropUBHints.
//
// A constant is speculatable too, unless it holds a division, as in LLVM 14 it may.
func IsSpeculatable(v *ir.Value) bool {
	if v.IsConst() {
		return !mayTrap(v)
	}
	return isHarmless(v) && !anyMayTrap(v)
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

func isHarmless(v *ir.Value) bool {
	switch op := v.Op(); op {
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		return isSafeDivision(v)
	case ir.Load:
		return isPlainLoad(v) && IsDereferenceable(v.Func(), v.Arg(0), v.Type(), v.Align())
	case ir.Call:
		if v.HasBundles() || v.Has(ir.MustTail) || v.HasAttr("convergent") || v.CalledFunc() == nil {
			return false
		}
		if v.Intrinsic() == "llvm.threadlocal.address" && MaySuspend(v.Func()) {
			return false // a coroutine may resume on another thread
		}
		if effects, known := intrinsicEffects(v.Intrinsic()); known {
			return effects == 0 && !v.IsOpaqueCall()
		}
		return v.CalledFunc().Address().Attrs().Has("speculatable") && !v.IsOpaqueCall() && !declaresUB(v.CalledFunc().Address())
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
	if IsSpeculatable(v) {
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
		if !w.IsSimple() && MayWrite(w) {
			break // it may free the object, or let another thread do so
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

// IsDereferenceable reports whether a t can be loaded from address, with the given
// alignment, anywhere in f that address is available.
func IsDereferenceable(f *ir.Func, address *ir.Value, t *ir.Type, align int) bool {
	const depth = 4
	return !t.IsScalable() && isDereferenceableAt(f.Layout(), address, 0, f.Layout().StoreSizeOf(t), int64(align), depth)
}

func isDereferenceableAt(layout *ir.DataLayout, address *ir.Value, offset, size, align int64, depth int) bool {
	base, more := StripOffsets(layout, address)
	offset += more
	if base.Op() == ir.Select {
		return depth > 0 && !MayBeUndefined(base.Arg(0)) &&
			isDereferenceableAt(layout, base.Arg(1), offset, size, align, depth-1) &&
			isDereferenceableAt(layout, base.Arg(2), offset, size, align, depth-1)
	}
	known, aligned := knownExtent(layout, base)
	return offset >= 0 && known > 0 && size <= known && offset <= known-size && aligned >= align && offset%align == 0
}

// knownExtent returns how many bytes are sure to be readable at the pointer v, and their alignment.
func knownExtent(layout *ir.DataLayout, v *ir.Value) (size, align int64) {
	switch v.Op() {
	case ir.Alloca:
		count := uint64(1)
		if v.NumArgs() > 0 {
			count, _ = v.Arg(0).Uint64()
		}
		if size = layout.SizeOf(v.ElemType()); count > math.MaxInt32 || size > math.MaxInt32 {
			return 0, 1
		}
		return size * int64(count), int64(v.Align())
	case ir.GlobalAddress:
		if g := v.Global(); g.IsVariable() && g.Linkage() != "extern_weak" {
			return layout.StoreSizeOf(v.ElemType()), int64(v.Align())
		}
	case ir.Param:
		return attrExtent(layout, v.Attrs())
	case ir.Call, ir.Invoke:
		// A speculatable call may be moved, and would lose the attribute.
		if size, align = attrExtent(layout, v.ResultAttrs()); size == 0 && v.CalledFunc() != nil {
			size, align = attrExtent(layout, v.CalledFunc().Address().ResultAttrs())
		}
		if size > 0 && !IsSpeculatable(v) {
			return size, align
		}
	}
	return 0, 1
}

func attrExtent(layout *ir.DataLayout, attrs ir.Attrs) (size, align int64) {
	if attrs.IsEmpty() {
		return 0, 1
	}
	size = int64(attrs.Uint64("dereferenceable"))
	if attrs.Has("nonnull") && attrs.Has("noundef") {
		size = max(size, int64(attrs.Uint64("dereferenceable_or_null")))
	}
	for _, name := range [...]string{"byval", "byref", "sret"} {
		if t := attrs.Type(name); t != nil {
			size = max(size, layout.StoreSizeOf(t))
		}
	}
	return size, max(int64(attrs.Uint64("align")), 1)
}

// StripOffsets looks through bitcasts and through GEPs with small constant indices,
// with or without inbounds. It returns the pointer that they start from, and the
// bytes that they add to it. No offset on the way is negative.
func StripOffsets(layout *ir.DataLayout, address *ir.Value) (base *ir.Value, offset int64) {
	const reach = 16
	for range reach {
		switch address.ExprOp() {
		case ir.BitCast:
			if !address.Arg(0).Type().IsPointer() {
				return address, offset
			}
		case ir.GEP:
			step, ok := constantGEPOffset(layout, address)
			if !ok {
				return address, offset
			}
			offset += step
		default:
			return address, offset
		}
		address = address.Arg(0)
	}
	return address, offset
}

// constantGEPOffset returns the bytes that a GEP, instruction or constant, adds to its
// base. It reports false unless the indices are constant and not negative, so that
// no flag makes poison of a step on the way, and the offset fits in 32 bits.
func constantGEPOffset(layout *ir.DataLayout, gep *ir.Value) (int64, bool) {
	if !gep.Type().IsPointer() || gep.ElemType().IsScalable() {
		return 0, false
	}
	limit := int64(1)<<(min(layout.IndexType(gep.Type()).Bits(), 32)-1) - 1
	t, offset := gep.ElemType(), int64(0)
	for i := 1; i < gep.NumArgs(); i++ {
		index, ok := gep.Arg(i).Int64()
		if !ok || index < 0 || index > limit {
			return 0, false
		}
		if i > 1 && t.Kind() == ir.StructKind {
			offset += layout.OffsetOf(t, int(index))
			t = t.Field(int(index))
		} else {
			if i > 1 {
				t = t.Elem()
			}
			if index != 0 && layout.SizeOf(t) > limit {
				return 0, false
			}
			offset += index * layout.SizeOf(t)
		}
		if offset > limit {
			return 0, false
		}
	}
	return offset, true
}
