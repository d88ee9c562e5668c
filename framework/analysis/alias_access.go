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

// mayAccess adds addresses to the effects of v.
func (a Aliasing) mayAccess(v *ir.Value, l Location, mode accessMode) bool {
	switch v.Op() {
	case ir.Load, ir.Store, ir.CmpXchg, ir.AtomicRMW:
		e := effectsOf(v)
		if e.syncs && a.isShared(l) {
			return true
		}
		own, _ := LocationOf(v)
		return e.args&mode != 0 && a.MayAlias(own, l)
	case ir.Call, ir.Invoke, ir.CallBr:
		return a.callMayAccess(v, l, mode)
	case ir.VAArg:
		return a.isShared(l) || a.MayAlias(Location{Pointer: v.Arg(0)}, l)
	case ir.Fence, ir.CatchPad, ir.CatchRet, ir.CleanupPad, ir.CleanupRet:
		return true
	}
	return false
}

func (a Aliasing) callMayAccess(call *ir.Value, l Location, mode accessMode) bool {
	switch name := call.Intrinsic(); {
	case name == "llvm.assume": // its bundles only state facts
		return false
	case name == "llvm.stackrestore", call.HasBundles(), call.IsOpaqueCall(), call.HasAttr("returns_twice"):
		return true
	case isBulkAccess(name):
		return effectsOf(call).args&mode != 0 && a.MayAlias(bulkLocation(call, mode), l)
	case isLocalObject(call) && !a.objectsDiffer(call, l.Pointer):
		return true // an allocator sets what its result holds
	}
	e := effectsOf(call)
	if (e.syncs || e.other&mode != 0 || e.errno&mode != 0 && mayBeErrno(l)) && a.isShared(l) {
		// The call's metadata speaks of its own accesses, and does not bind another thread.
		return e.syncs || !a.metadataSeparates(call, l.Access)
	}
	for i := range call.NumCallArgs() {
		argument := call.Arg(i)
		if argument.Type().Scalar().IsPointer() && argumentMode(call, i, e.args)&mode != 0 &&
			(argument.Type().IsVector() || a.MayAlias(Location{Pointer: argument, Access: call}, l)) {
			return true
		}
	}
	return false
}

// mayBeErrno reports whether l may overlap errno, which is one int, and no member of a struct of the program's.
func mayBeErrno(l Location) bool {
	const widestInt = 4
	if l.Access == nil || l.Access.Op() != ir.Load && l.Access.Op() != ir.Store {
		return true
	}
	tag, typed := readTypeTag(l.Access.Meta("tbaa"))
	return l.Size <= widestInt && (!typed || tag.outer == tag.scalar)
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
