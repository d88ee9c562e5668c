package analysis

import "github.com/llpass/llpass/framework/ir"

// CanWriteBack reports whether a t that was loaded from address may be stored there again
// just before the instruction at, although the program does not store it. That is so if
// it restores every bit, the memory is writable and alive, and no other thread can know it.
//
// The caller sees that a t can be loaded from there, that nothing has written it since, and
// that the load is new or [YieldsContents].
func CanWriteBack(at, address *ir.Value, t *ir.Type) bool {
	if t.IsScalable() || hasPadding(at.Func().Layout(), t) {
		return false
	}
	object := UnderlyingObject(address)
	switch {
	case !isLocalObject(object) || addressEscapes(object):
		return false
	case object.Op() == ir.Alloca:
		return isAliveAt(at, object)
	case object.Op() == ir.Param && !object.Attrs().Has("byval"):
		return object.Attrs().Has("writable") && IsDereferenceableAt(at, address, t, 1)
	}
	return true // a copy made for the call, or what an allocator returned
}

// hasPadding reports whether storing a t writes bits that are no part of its value.
func hasPadding(layout *ir.DataLayout, t *ir.Type) bool {
	return t.IsAggregate() || t.Kind() == ir.TargetKind || layout.BitsOf(t.Scalar())%8 != 0
}

// isAliveAt reports whether the instruction at is sure to lie within the lifetime of a slot
// that does not escape. Outside it, the slot may share its place with another.
func isAliveAt(at, slot *ir.Value) bool {
	starts, ends := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	seen := map[*ir.Value]bool{slot: true}
	for work := []*ir.Value{slot}; len(work) > 0; work = work[1:] {
		for use := range work[0].Uses() {
			switch user := use.User; {
			case IsLifetimeMarker(user):
				base, offset := StripOffsets(at.Func().Layout(), work[0])
				if base != slot || offset != 0 {
					return false // as LLVM allowed before 22, it may mark another slot or a part
				}
				starts[user] = user.Intrinsic() == "llvm.lifetime.start"
				ends[user] = !starts[user]
			case isDerivation(user) && !seen[user]:
				seen[user] = true
				work = append(work, user)
			}
		}
	}
	isStart := func(v *ir.Value) bool { return starts[v] }
	isEnd := func(v *ir.Value) bool { return ends[v] }
	return len(starts) == 0 || !mayPassSince(at, isStart, isEnd, false)
}

// YieldsContents reports whether a load is sure to yield what memory holds. Metadata such as
// !range makes poison of anything else, so only the kinds that are known to be harmless pass.
func YieldsContents(load *ir.Value) bool {
	if !load.Meta("noundef").IsNil() {
		return true // poison would have been undefined behaviour
	}
	for kind := range load.Metas() {
		switch kind {
		case "tbaa", "tbaa.struct", "alias.scope", "noalias", "noalias.addrspace", "llvm.access.group",
			"llvm.mem.parallel_loop_access", "nontemporal", "annotation", "nosanitize":
		default:
			return false
		}
	}
	return true
}
