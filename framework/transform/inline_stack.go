package transform

import (
	"strconv"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// makeSlots gives the callee's fixed stack slots, and the copies of its byval arguments, a place in the caller's entry.
func (s *inlineSite) makeSlots(at *ir.Builder) {
	entry := ir.AtStart(s.caller.Entry()).WithLoc(ir.Meta{})
	var byval []*ir.Value
	for _, param := range s.callee.Params() {
		if t := param.Attrs().Type("byval"); t != nil {
			slot := entry.Alloca(t).SetName(derivedName(param.Name(), ".copy"))
			s.copy.values[param.ID()] = slot.SetAlign(max(slot.Align(), int(param.Attrs().Uint64("align"))))
			s.needLifetime(slot)
			s.keepsTail = false
			byval = append(byval, param)
		}
	}
	for v := s.callee.Entry().First(); v != nil; v = v.Next() {
		if !isFixedSlot(v) {
			continue
		}
		s.copy.finish(v, entry.Copy(v))
		if v.HasUses() && !v.Has(ir.SwiftError) && !v.ElemType().IsScalable() && !hasLifetimeMarkers(v) {
			s.needLifetime(s.copy.value(v))
		}
	}
	for _, slot := range s.slots {
		s.markLifetime(at, "start", slot)
	}
	for _, param := range byval {
		copyBytes(at, s.copy.value(param), s.call.Arg(param.Index()), s.call.ArgAttrs(param.Index()).Uint64("align"))
	}
}

// needLifetime lets the code generator share a slot with those of other inlined calls.
func (s *inlineSite) needLifetime(slot *ir.Value) {
	if slotSize(slot) > 0 {
		s.slots = append(s.slots, slot)
	}
}

func hasLifetimeMarkers(address *ir.Value) bool {
	for use := range address.Uses() {
		user := use.User
		if analysis.IsLifetimeMarker(user) || (user.Op() == ir.BitCast || user.Op() == ir.GEP) && hasLifetimeMarkers(user) {
			return true
		}
	}
	return false
}

func slotSize(slot *ir.Value) int64 {
	size := slot.Func().Layout().SizeOf(slot.ElemType())
	if slot.NumArgs() > 0 {
		count, _ := slot.Arg(0).Uint64()
		size *= int64(count)
	}
	return size
}

// bytePointer returns the type that intrinsics take for a pointer like p, and its spelling in their names.
func bytePointer(m *ir.Module, p *ir.Value) (*ir.Type, string) {
	t := ir.PointerType(p.Type().AddrSpace())
	if m.HasTypedPointers() {
		return t, t.Mangled() + "i8"
	}
	return t, t.Mangled()
}

func callIntrinsic(at *ir.Builder, name string, params []*ir.Type, args ...*ir.Value) *ir.Value {
	return at.Call(at.Block().Func().Declare(name, ir.FuncType(ir.Void, params, false)), args...)
}

// A lifetimeMarker names llvm.lifetime.start or llvm.lifetime.end for one address space.
type lifetimeMarker struct {
	what      string
	addrSpace int
}

// A markerFunc is the declaration of a lifetimeMarker.
type markerFunc struct {
	lifetimeMarker
	address   *ir.Value
	takesSize bool
}

func (in *Inliner) markLifetime(at *ir.Builder, what string, slot *ir.Value) {
	marker := in.markerFor(lifetimeMarker{what, slot.Type().AddrSpace()}, slot)
	if marker.takesSize {
		at.Call(marker.address, ir.Int(ir.I64, slotSize(slot)), slot)
	} else {
		at.Call(marker.address, slot)
	}
}

func (in *Inliner) markerFor(wanted lifetimeMarker, slot *ir.Value) markerFunc {
	for _, known := range in.markers {
		if known.lifetimeMarker == wanted && !known.address.Global().IsRemoved() {
			return known
		}
	}
	m := in.caller.Module()
	pointer, mangled := bytePointer(m, slot)
	// From LLVM 22 the markers take no size. A module need not name its release, but its declarations tell.
	marker := markerFunc{lifetimeMarker: wanted, takesSize: m.Release() < 22}
	for _, either := range [...]string{"llvm.lifetime.start.", "llvm.lifetime.end."} {
		if g := m.Global(either + mangled); g != nil {
			marker.takesSize = g.Address().ElemType().Len() == 2
		}
	}
	params := []*ir.Type{pointer}
	if marker.takesSize {
		params = []*ir.Type{ir.I64, pointer}
	}
	marker.address = in.caller.Declare("llvm.lifetime."+wanted.what+"."+mangled, ir.FuncType(ir.Void, params, false))
	in.markers = append(in.markers, marker)
	return marker
}

func copyBytes(at *ir.Builder, slot, from *ir.Value, fromAlign uint64) {
	m := slot.Func().Module()
	toType, toName := bytePointer(m, slot)
	fromType, fromName := bytePointer(m, from)
	size := ir.Int(ir.I64, slot.Func().Layout().StoreSizeOf(slot.ElemType()))
	call := callIntrinsic(at, "llvm.memcpy."+toName+"."+fromName+".i64", []*ir.Type{toType, fromType, ir.I64, ir.I1}, slot, from, size, ir.Bool(false))
	call.SetArgAttrs(0, ir.Attrs{}.With("align", strconv.Itoa(slot.Align())))
	if fromAlign > 1 {
		call.SetArgAttrs(1, ir.Attrs{}.With("align", strconv.FormatUint(fromAlign, 10)))
	}
}

// stackIntrinsic names llvm.stacksave or llvm.stackrestore, which are overloaded from LLVM 18.
func stackIntrinsic(at *ir.Builder, name string) string {
	if at.Block().Func().Module().Release() >= 18 {
		return name + ".p0"
	}
	return name
}

// SaveStack builds a call of llvm.stacksave, as the module's release spells it.
func SaveStack(at *ir.Builder) *ir.Value {
	return at.Intrinsic(stackIntrinsic(at, "llvm.stacksave"), ir.Ptr).SetName("stack")
}

// RestoreStack builds a call that frees the slots made since [SaveStack] returned saved.
func RestoreStack(at *ir.Builder, saved *ir.Value) {
	callIntrinsic(at, stackIntrinsic(at, "llvm.stackrestore"), []*ir.Type{ir.Ptr}, saved)
}
