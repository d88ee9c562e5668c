package analysis

import "github.com/llpass/llpass/framework/ir"

// MayWrite reports whether the instruction v may change what l holds. That
// includes ending its lifetime, and letting another thread's writes be seen.
func (a Aliasing) MayWrite(v *ir.Value, l Location) bool {
	return a.mayAccess(v, l, modeWrite) && !isNeverWritten(l)
}

// MayRead reports whether the instruction v may read l, or let another thread
// do so. What a caller reads after v returns or unwinds does not count.
func (a Aliasing) MayRead(v *ir.Value, l Location) bool { return a.mayAccess(v, l, modeRead) }

func (a Aliasing) mayAccess(v *ir.Value, l Location, mode accessMode) bool {
	does := modeAny
	switch v.Op() {
	case ir.Load:
		does = modeRead
	case ir.Store:
		does = modeWrite
	case ir.CmpXchg, ir.AtomicRMW:
	case ir.Call, ir.Invoke, ir.CallBr:
		return a.callMayAccess(v, l, mode)
	case ir.VAArg:
		return a.isShared(l) || a.MayAlias(Location{Pointer: v.Arg(0)}, l)
	case ir.Fence, ir.CatchPad, ir.CatchRet, ir.CleanupPad, ir.CleanupRet:
		return true
	default:
		return false
	}
	if v.Ordering() > ir.Unordered {
		if does = modeAny; a.isShared(l) {
			return true
		}
	}
	if does&mode == 0 {
		return false
	}
	own, _ := LocationOf(v)
	return a.MayAlias(own, l)
}

func (a Aliasing) callMayAccess(call *ir.Value, l Location, mode accessMode) bool {
	switch call.Intrinsic() {
	case "llvm.assume", "llvm.experimental.noalias.scope.decl":
		return false
	case "llvm.stackrestore":
		return true
	case "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove":
		return a.MayAlias(bulkLocation(call, mode), l)
	case "llvm.memset", "llvm.memset.inline":
		return mode == modeWrite && a.MayAlias(bulkLocation(call, mode), l)
	}
	if call.HasBundles() || call.IsOpaqueCall() || call.HasAttr("returns_twice") {
		return true
	}
	if isLocalObject(call) && !a.objectsDiffer(call, l.Pointer) {
		return true // an allocator sets what its result holds
	}
	viaArguments, elsewhere := callModes(call)
	if elsewhere&mode != 0 && a.isShared(l) {
		return !a.metadataSeparates(call, l.Access)
	}
	for i := range call.NumCallArgs() {
		argument := call.Arg(i)
		if argument.Type().Scalar().IsPointer() && argumentMode(call, i, viaArguments)&mode != 0 &&
			(argument.Type().IsVector() || a.MayAlias(Location{Pointer: argument, Access: call}, l)) {
			return true
		}
	}
	return false
}

// bulkLocation returns what a memset, memcpy or memmove writes, or what one of the last two reads.
func bulkLocation(call *ir.Value, mode accessMode) Location {
	l := Location{Pointer: call.Arg(0), Access: call}
	if mode == modeRead {
		l.Pointer = call.Arg(1)
	}
	if size, ok := call.Arg(2).Int64(); ok && size > 0 {
		l.Size = size
	}
	return l
}

// isShared reports whether code that is not handed a pointer to l may reach it.
func (a Aliasing) isShared(l Location) bool {
	var room [maxPointerSources]*ir.Value
	objects := underlyingObjects(l.Pointer, &room)
	for _, object := range objects {
		if a.Escapes(object) {
			return true
		}
	}
	return len(objects) == 0
}

func isNeverWritten(l Location) bool {
	if l.Access != nil && !l.Access.Meta("invariant.load").IsNil() {
		return true
	}
	object := UnderlyingObject(l.Pointer)
	if g := object.Global(); g != nil {
		return g.IsConstant()
	}
	return object.Op() == ir.Param && object.Attrs().Has("noalias") && object.Attrs().Has("readonly")
}

func argumentMode(call *ir.Value, i int, allowed accessMode) accessMode {
	switch {
	case call.ArgHasAttr(i, "byval"):
		return modeRead // the call itself makes the copy
	case call.ArgHasAttr(i, "readnone"):
		return 0
	case call.ArgHasAttr(i, "readonly"):
		return allowed & modeRead
	case call.ArgHasAttr(i, "writeonly"):
		return allowed & modeWrite
	}
	return allowed
}

// callModes returns what a call may do through its pointer arguments, and to other memory that the module can reach.
func callModes(call *ir.Value) (viaArguments, elsewhere accessMode) {
	viaArguments, elsewhere = declaredModes(call.Attrs())
	if g := call.CalledFunc(); g != nil {
		calleeArguments, calleeElsewhere := declaredModes(g.Address().Attrs())
		return viaArguments & calleeArguments, elsewhere & calleeElsewhere
	}
	return viaArguments, elsewhere
}

func declaredModes(attrs ir.Attrs) (viaArguments, elsewhere accessMode) {
	if text, ok := attrs.Get("memory"); ok {
		for place, mode := range memoryParts(text) {
			switch place {
			case "":
				viaArguments, elsewhere = mode, mode
			case "argmem":
				viaArguments = mode
			case "inaccessiblemem":
			default:
				elsewhere |= mode
			}
		}
		return viaArguments, elsewhere
	}
	mode := modeAny
	if attrs.Has("readonly") {
		mode = modeRead
	} else if attrs.Has("writeonly") {
		mode = modeWrite
	}
	switch {
	case attrs.Has("readnone"), attrs.Has("inaccessiblememonly"):
		return 0, 0
	case attrs.Has("argmemonly"), attrs.Has("inaccessiblemem_or_argmemonly"):
		return mode, 0
	}
	return mode, mode
}
