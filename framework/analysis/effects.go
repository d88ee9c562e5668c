package analysis

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// effects are what an instruction may do besides computing its result. Every
// question about them, with or without an address, is answered from [effectsOf].
type effects struct {
	footprint

	// It may synchronise with another thread, which may then have read or
	// written all that it can reach, whatever the footprint says.
	syncs bool

	frees  bool
	throws bool
	halts  bool // loops for ever, traps or exits
}

var anyEffects = effects{footprint: anyMemory, syncs: true, frees: true, throws: true, halts: true}

func effectsOf(v *ir.Value) effects {
	switch v.Op() {
	case ir.Load:
		return accessEffects(v, modeRead)
	case ir.Store:
		return accessEffects(v, modeWrite)
	case ir.CmpXchg, ir.AtomicRMW:
		return accessEffects(v, modeAny)
	case ir.VAArg:
		return effects{footprint: anyMemory}
	case ir.Fence:
		return effects{footprint: anyMemory, syncs: true}
	case ir.CatchPad, ir.CatchRet: // they run the exception's constructor and destructor
		return effects{footprint: anyMemory, syncs: true, frees: true}
	case ir.Call, ir.Invoke, ir.CallBr:
		return callEffects(v)
	case ir.Resume:
		return effects{throws: true}
	case ir.CleanupRet, ir.CatchSwitch:
		return effects{throws: v.UnwindDest() == nil}
	}
	return effects{}
}

func accessEffects(v *ir.Value, mode accessMode) effects {
	e := effects{footprint: footprint{args: mode}}
	if v.Ordering() > ir.Unordered {
		e.args, e.syncs = modeAny, true
	}
	if v.Has(ir.Volatile) {
		e.makeVolatile()
	}
	return e
}

// makeVolatile adds that an access may reach a device, or trap.
func (e *effects) makeVolatile() { e.hidden, e.halts = modeAny, true }

func callEffects(v *ir.Value) effects {
	e := anyEffects
	if v.IsOpaqueCall() {
		return e
	}
	e.limitBy(v.Attrs())
	e.limitBy(v.CalleeAttrs())
	switch {
	case !e.syncs:
	case e.args|e.other|e.hidden == 0:
		e.syncs = v.HasAttr("convergent") // it has nothing else to do it with
	case isStringSearch(v, e):
		e.syncs = false
	}
	e.frees = e.frees && e.all()&modeWrite != 0

	name := v.Intrinsic()
	if isBulkAccess(name) && v.NumCallArgs() > 3 && !v.Arg(3).IsZero() {
		e.makeVolatile()
	}
	if v.Callee().Op() == ir.InlineAsm && strings.Contains(v.Callee().Ref(), "sideeffect") {
		e.hidden = modeAny
	}
	for i := 0; name == "" && e.args&modeRead == 0 && i < v.NumCallArgs(); i++ {
		if v.ArgHasAttr(i, "byval") {
			e.args |= modeRead // to make the copy
		}
	}
	if name != "llvm.assume" {
		e.addBundles(v)
	}
	return e
}

// limitBy takes away what function attributes rule out. mustprogress rules out nothing:
// the function may call one that lacks it, and never returns.
func (e *effects) limitBy(attrs ir.Attrs) {
	if attrs.IsEmpty() {
		return
	}
	e.throws = e.throws && !attrs.Has("nounwind")
	e.halts = e.halts && !attrs.Has("willreturn")
	e.syncs = e.syncs && !attrs.Has("nosync")
	e.frees = e.frees && !attrs.Has("nofree")
	e.limit(allowedBy(attrs))
}

func (e *effects) addBundles(call *ir.Value) {
	for bundle := range call.Bundles() {
		switch bundle.Tag {
		case "ptrauth", "kcfi", "convergencectrl":
		case "deopt", "funclet":
			e.args |= modeRead
			e.other |= modeRead
		default:
			e.footprint, e.syncs, e.frees = anyMemory, true, true
		}
	}
}

// isStringSearch reports whether v calls a function of the C library that LLVM has
// recognised as only reading its arguments. Before LLVM 23 it leaves out their nosync.
func isStringSearch(v *ir.Value, e effects) bool {
	g := v.CalledFunc()
	if g == nil || g.IsDefined() || e.footprint != (footprint{args: modeRead}) || v.HasAttr("nobuiltin") {
		return false
	}
	switch g.Name() {
	case "strlen", "strnlen", "wcslen", "strcmp", "strncmp", "memcmp", "bcmp",
		"strchr", "strrchr", "memchr", "memrchr", "strspn", "strcspn", "strpbrk", "strstr":
		return true
	}
	return false
}

// isBulkAccess reports whether an intrinsic is a memset, memcpy or memmove.
func isBulkAccess(name string) bool {
	switch name {
	case "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove", "llvm.memset", "llvm.memset.inline":
		return true
	}
	return false
}

func (e effects) reads() bool  { return e.syncs || e.all()&modeRead != 0 }
func (e effects) writes() bool { return e.syncs || e.all()&modeWrite != 0 }

// IsLifetimeMarker reports whether v is a call of llvm.lifetime.start or llvm.lifetime.end.
func IsLifetimeMarker(v *ir.Value) bool {
	name := v.Intrinsic()
	return v.Op() == ir.Call && (name == "llvm.lifetime.start" || name == "llvm.lifetime.end")
}

// MayRead reports whether the instruction v may read memory, or let another thread do so.
func MayRead(v *ir.Value) bool { return effectsOf(v).reads() }

// MayWrite reports whether the instruction v may write memory, or let another thread do
// so, as an ordered access and a call that is not nosync may. A volatile access counts
// as a write too, so that nothing is moved across it.
func MayWrite(v *ir.Value) bool { return effectsOf(v).writes() }

// AccessesOnlyArgs reports whether the call v reaches no memory other than through
// its pointer arguments: not even state that only calls can reach, such as the rounding mode.
func AccessesOnlyArgs(v *ir.Value) bool {
	e := effectsOf(v)
	return v.Op().IsCall() && e.other|e.errno|e.hidden == 0
}

// MayThrow reports whether the instruction v may unwind. For an Invoke, that is to take its unwind edge.
func MayThrow(v *ir.Value) bool { return effectsOf(v).throws }

// MayNotReturn reports whether control may fail to pass from the instruction v to the
// next, or to a normal successor: v may unwind, run for ever, trap as a volatile access
// may, or end the function or the program. Undefined behaviour does not count.
func MayNotReturn(v *ir.Value) bool {
	if callMayHalt(v) {
		return true
	}
	e := effectsOf(v)
	return e.throws || e.halts || v.Op() == ir.Ret || v.Op() == ir.Unreachable || v.Op() == ir.CatchPad
}

// HasSideEffects reports whether the instruction v [MayWrite], unwind or fail to return.
func HasSideEffects(v *ir.Value) bool {
	if callMayHalt(v) {
		return true
	}
	e := effectsOf(v)
	return e.writes() || e.throws || e.halts
}

// callMayHalt is a short cut: it settles most calls without reading all their attributes.
func callMayHalt(v *ir.Value) bool { return v.Op().IsCall() && !v.HasAttr("willreturn") }

// mayFree reports whether the instruction v may free an object, or let another thread do so.
func mayFree(v *ir.Value) bool {
	e := effectsOf(v)
	return e.frees || e.syncs
}

// IsRemovable reports whether the instruction v may be deleted once its result is unused.
func IsRemovable(v *ir.Value) bool {
	switch op := v.Op(); {
	case !v.IsInstr() || op.IsTerminator() || op.IsPad():
		return false
	case op != ir.Call:
		return !HasSideEffects(v)
	}
	switch v.Intrinsic() {
	case "llvm.assume", "llvm.experimental.guard":
		return v.Arg(0) == ir.Bool(true) && (!v.HasBundles() || v.Intrinsic() != "llvm.assume")
	case "llvm.lifetime.start", "llvm.lifetime.end":
		return v.Arg(v.NumCallArgs() - 1).IsUndefined()
	case "llvm.stacksave", "llvm.experimental.widenable.condition", "llvm.launder.invariant.group":
		return true
	}
	if callMayHalt(v) {
		return false
	}
	// A call that only reads can tell no other thread anything, and goes although it is not nosync.
	e := effectsOf(v)
	return e.all()&modeWrite == 0 && !e.throws && !e.halts && !v.Has(ir.MustTail)
}

// MaySuspend reports whether f is a coroutine that is not yet split. It may resume on
// another thread, so even a call that reads no memory may give another result.
func MaySuspend(f *ir.Func) bool {
	return f.Attrs().Has("presplitcoroutine") || f.Attrs().Has(`"coroutine.presplit"`)
}

// CanDuplicate reports whether the instruction v may be copied onto another path,
// so that some executions run the copy in its place.
func CanDuplicate(v *ir.Value) bool {
	// No phi can carry a token, or take a stack slot to its lifetime marker.
	if isToken := v.Type().Kind() == ir.TokenKind; isToken || v.Op() == ir.Alloca {
		for use := range v.Uses() {
			if use.User.Block() != v.Block() && (isToken || IsLifetimeMarker(use.User)) {
				return false
			}
		}
	}
	switch v.Op() {
	case ir.IndirectBr, ir.CallBr:
		return false
	case ir.Call, ir.Invoke:
		return !v.HasAttr("noduplicate") && !v.HasAttr("convergent") && !v.IsOpaqueCall()
	}
	return true
}
