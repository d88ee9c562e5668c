package analysis

import (
	"math"

	"github.com/llpass/llpass/framework/ir"
)

// IsDereferenceable reports whether a t can be loaded from address, with the given
// alignment, anywhere in f that address is available. [IsDereferenceableAt] knows more.
func IsDereferenceable(f *ir.Func, address *ir.Value, t *ir.Type, align int) bool {
	return isDereferenceable(f, nil, address, t, align)
}

// IsDereferenceableAt reports whether a t can be loaded from address, with the given
// alignment, just before the instruction at. What an attribute says of a pointer holds
// only until something may have freed its object.
func IsDereferenceableAt(at, address *ir.Value, t *ir.Type, align int) bool {
	return isDereferenceable(at.Func(), at, address, t, align)
}

func isDereferenceable(f *ir.Func, at, address *ir.Value, t *ir.Type, align int) bool {
	const depth = 4
	return !t.IsScalable() && probe{f, at, f.Layout().StoreSizeOf(t), int64(align)}.fits(address, 0, depth)
}

// A probe is a load that may be made before an instruction, or anywhere if that is nil.
type probe struct {
	f           *ir.Func
	at          *ir.Value
	size, align int64
}

func (p probe) fits(address *ir.Value, offset int64, depth int) bool {
	base, more := StripOffsets(p.f.Layout(), address)
	offset += more
	if base.Op() == ir.Select {
		return depth > 0 && !mayBecomeUndefined(base.Arg(0)) && p.fits(base.Arg(1), offset, depth-1) && p.fits(base.Arg(2), offset, depth-1)
	}
	known, aligned := knownExtent(p.f.Layout(), base)
	isInside := offset >= 0 && known > 0 && p.size <= known && offset <= known-p.size
	return isInside && aligned >= p.align && offset%p.align == 0 && p.outlives(base)
}

// outlives reports whether the object at base cannot have been freed.
func (p probe) outlives(base *ir.Value) bool {
	switch base.Op() {
	case ir.GlobalAddress:
		return true
	case ir.Alloca: // only llvm.stackrestore frees one, and none that is part of the frame
		if base.Block() == p.f.Entry() && (base.NumArgs() == 0 || base.Arg(0).IsConst()) {
			return true
		}
	case ir.Param:
		if outlivesCall(base) {
			return true
		}
	}
	return p.at != nil && !mayPassSince(p.at, func(v *ir.Value) bool { return v == base }, mayFree, base.Op() == ir.Param)
}

// outlivesCall reports whether nothing frees a parameter's object while its function runs.
func outlivesCall(param *ir.Value) bool {
	attrs, own := param.Attrs(), anyEffects
	own.limitBy(param.Func().Attrs())
	switch {
	case attrs.Has("byval"), attrs.Has("byref"), attrs.Has("sret"):
		return true
	case attrs.Has("noalias") && (attrs.Has("readonly") || attrs.Has("nofree")):
		return true // to free it through any other pointer would break noalias
	}
	return !own.syncs && (!own.frees || own.all()&modeWrite == 0)
}

// mayPassSince reports whether a path to the instruction at may have passed an obstacle since it
// last passed a start. The function's entry is a start if fromEntry holds, and otherwise an obstacle.
func mayPassSince(at *ir.Value, isStart, isObstacle func(*ir.Value) bool, fromEntry bool) bool {
	budget := 512 // instructions; passes ask while they edit, so nothing can be cached
	var seen map[*ir.Block]bool
	type place struct {
		block *ir.Block
		last  *ir.Value
	}
	for work := []place{{at.Block(), at.Prev()}}; len(work) > 0; work = work[1:] {
		b, v := work[0].block, work[0].last
		for ; v != nil && !isStart(v); v = v.Prev() {
			budget--
			if budget < 0 || isObstacle(v) {
				return true
			}
		}
		if v != nil {
			continue
		}
		if b == b.Func().Entry() && !fromEntry || b.NumPreds() > budget {
			return true
		}
		for pred := range b.Preds() {
			if seen == nil {
				seen = map[*ir.Block]bool{}
			}
			if !seen[pred] {
				seen[pred] = true
				work = append(work, place{pred, pred.Terminator()})
			}
		}
	}
	return false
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
