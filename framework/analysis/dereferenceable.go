package analysis

import (
	"math"

	"github.com/llpass/llpass/framework/ir"
)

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
