package analysis

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// effectSet is what an instruction may do besides computing its result.
type effectSet uint8

const (
	effectRead      effectSet = 1 << iota
	effectWrite               // also orders memory, as a fence does
	effectThrow               // unwinds
	effectHalt                // loops for ever, traps or exits
	effectElsewhere           // reaches memory other than through arguments
	effectUB                  // of an intrinsic: may have undefined behaviour

	effectMemory = effectRead | effectWrite | effectElsewhere
	effectAll    = effectMemory | effectThrow | effectHalt | effectUB
)

func effectsOf(v *ir.Value) effectSet {
	switch v.Op() {
	case ir.Load:
		if v.Has(ir.Volatile) || v.Ordering() > ir.Unordered {
			return effectRead | effectWrite
		}
		return effectRead
	case ir.Store:
		switch {
		case v.Has(ir.Volatile):
			return effectRead | effectWrite | effectHalt
		case v.Ordering() > ir.Unordered:
			return effectRead | effectWrite
		}
		return effectWrite
	case ir.CmpXchg, ir.AtomicRMW:
		if v.Has(ir.Volatile) {
			return effectRead | effectWrite | effectHalt
		}
		return effectRead | effectWrite
	case ir.Fence, ir.VAArg, ir.CatchPad, ir.CatchRet:
		return effectMemory
	case ir.Call, ir.Invoke, ir.CallBr:
		return callEffects(v)
	case ir.Resume:
		return effectThrow
	case ir.CleanupRet, ir.CatchSwitch:
		if v.UnwindDest() == nil {
			return effectThrow
		}
	}
	return 0
}

func callEffects(v *ir.Value) effectSet {
	name := v.Intrinsic()
	effects, known := intrinsicEffects(name)
	if known && strings.HasPrefix(name, "llvm.mem") && v.NumCallArgs() > 3 && !v.Arg(3).IsZero() {
		return effects | effectRead | effectHalt // volatile
	}
	if !known {
		effects = attrEffects(v.Attrs())
		if g := v.CalledFunc(); g != nil {
			effects &= attrEffects(g.Address().Attrs())
		}
		if v.Callee().Op() == ir.InlineAsm && strings.Contains(v.Callee().Ref(), "sideeffect") {
			effects |= effectWrite
		}
		for i := 0; effects&effectRead == 0 && i < v.NumCallArgs(); i++ {
			if v.ArgHasAttr(i, "byval") {
				effects |= effectRead // to make the copy
			}
		}
	}
	if v.HasBundles() && name != "llvm.assume" {
		for bundle := range v.Bundles() {
			switch bundle.Tag {
			case "ptrauth", "kcfi", "convergencectrl":
			case "deopt", "funclet":
				effects |= effectRead | effectElsewhere
			default:
				effects |= effectMemory
			}
		}
	}
	if v.IsOpaqueCall() {
		return effectAll
	}
	return effects
}

func attrEffects(attrs ir.Attrs) effectSet {
	effects, progresses := effectAll, false
	for name, value := range attrs.All() {
		switch name {
		case "nounwind":
			effects &^= effectThrow
		case "willreturn":
			effects &^= effectHalt
		case "mustprogress":
			progresses = true
		case "readnone":
			effects &^= effectMemory
		case "readonly":
			effects &^= effectWrite
		case "writeonly":
			effects &^= effectRead
		case "argmemonly":
			effects &^= effectElsewhere
		case "memory":
			ruledOut := effectMemory &^ memoryEffects(value)
			effects &^= ruledOut
		}
	}
	// A function that must make progress and writes nothing can only do so by ending.
	if progresses && effects&effectWrite == 0 {
		effects &^= effectHalt
	}
	return effects
}

// memoryEffects returns what the text of a memory attribute allows.
func memoryEffects(text string) effectSet {
	var effects effectSet
	for place, mode := range memoryParts(text) {
		if mode&modeRead != 0 {
			effects |= effectRead
		}
		if mode&modeWrite != 0 {
			effects |= effectWrite
		}
		if mode != 0 && place != "argmem" {
			effects |= effectElsewhere
		}
	}
	return effects
}

// intrinsicEffects knows the common intrinsics, whose declarations need not spell their attributes.
func intrinsicEffects(name string) (effectSet, bool) {
	if name == "" {
		return 0, false
	}
	switch name = name[len("llvm."):]; name {
	case "abs", "smax", "smin", "umax", "umin", "scmp", "ucmp", "ctpop", "ctlz", "cttz", "bswap", "bitreverse", "fshl", "fshr",
		"sadd.sat", "ssub.sat", "uadd.sat", "usub.sat", "sshl.sat", "ushl.sat", "ptrmask", "vscale", "objectsize",
		"sadd.with.overflow", "ssub.with.overflow", "smul.with.overflow", "uadd.with.overflow", "usub.with.overflow", "umul.with.overflow",
		"fabs", "copysign", "sqrt", "fma", "fmuladd", "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum",
		"floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "canonicalize", "is.fpclass", "fptosi.sat", "fptoui.sat",
		"sin", "cos", "tan", "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10", "ldexp", "threadlocal.address",
		"asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "frexp", "lround", "llround", "lrint", "llrint",
		"smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat", "vector.reduce.add", "vector.reduce.mul",
		"vector.reduce.and", "vector.reduce.or", "vector.reduce.xor", "vector.reduce.smax", "vector.reduce.smin",
		"vector.reduce.umax", "vector.reduce.umin", "vector.reduce.fadd", "vector.reduce.fmul", "vector.reduce.fmax", "vector.reduce.fmin",
		"strip.invariant.group", "vector.extract", "vector.insert", "experimental.vector.extract", "experimental.vector.insert":
		return 0, true
	case "expect", "expect.with.probability", "is.constant", "donothing", "ssa.copy":
		return effectUB, true
	case "assume", "sideeffect", "experimental.noalias.scope.decl", "pseudoprobe", "experimental.widenable.condition":
		return effectWrite | effectUB, true // nothing that can be seen, but it keeps them in their place
	case "lifetime.start", "lifetime.end", "memcpy", "memcpy.inline", "memmove":
		return effectRead | effectWrite | effectUB, true
	case "memset", "memset.inline":
		return effectWrite | effectUB, true
	case "trap", "ubsantrap":
		return effectWrite | effectHalt | effectUB, true
	}
	return 0, false
}

// MayRead reports whether the instruction v may read memory.
func MayRead(v *ir.Value) bool { return effectsOf(v)&effectRead != 0 }

// MayWrite reports whether the instruction v may write memory. Volatile and
// ordered accesses count as writes, so that nothing is moved across them.
func MayWrite(v *ir.Value) bool { return effectsOf(v)&effectWrite != 0 }

// AccessesOnlyArgs reports whether the call v reaches no memory other than through
// its pointer arguments: not even state that only calls can reach, such as the rounding mode.
func AccessesOnlyArgs(v *ir.Value) bool { return v.Op().IsCall() && effectsOf(v)&effectElsewhere == 0 }

// MayThrow reports whether the instruction v may unwind. For an Invoke, that is to take its unwind edge.
func MayThrow(v *ir.Value) bool { return effectsOf(v)&effectThrow != 0 }

// MayNotReturn reports whether control may fail to pass from the instruction v to
// the next, or to a normal successor: v may unwind, run for ever, or end the
// function or the program. Undefined behaviour does not count.
func MayNotReturn(v *ir.Value) bool {
	return v.Op() == ir.Ret || v.Op() == ir.Unreachable || v.Op() == ir.CatchPad || effectsOf(v)&(effectThrow|effectHalt) != 0
}

// HasSideEffects reports whether the instruction v may write memory, unwind or fail to return.
func HasSideEffects(v *ir.Value) bool { return effectsOf(v)&(effectWrite|effectThrow|effectHalt) != 0 }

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
	return !HasSideEffects(v) && !v.Has(ir.MustTail)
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
			if use.User.Block() != v.Block() && (isToken || strings.HasPrefix(use.User.Intrinsic(), "llvm.lifetime.")) {
				return false
			}
		}
	}
	switch v.Op() {
	case ir.IndirectBr, ir.CallBr:
		return false
	case ir.Call, ir.Invoke:
		return !v.HasAttr("noduplicate") && !v.HasAttr("convergent") && !v.IsOpaqueCall() && v.Intrinsic() != "llvm.localescape"
	}
	return true
}
