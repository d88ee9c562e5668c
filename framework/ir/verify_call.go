package ir

import (
	"fmt"
	"strings"
)

func checkCall(v *Value) string {
	signature, callee, n := v.elem, v.Callee(), v.NumCallArgs()
	switch {
	case !callee.typ.IsPointer():
		return fmt.Sprintf("a %s cannot be called", callee.typ)
	case n < len(signature.fields) || n > len(signature.fields) && !signature.variadic:
		return fmt.Sprintf("%d arguments do not fit the type %s", n, signature)
	}
	if problem := v.call.result.misfit(v.typ); problem != "" {
		return problem
	}
	for i := range n {
		t := v.args[i].value.typ
		if i < len(signature.fields) && !t.fits(signature.fields[i]) && signature.fields[i] != metadataType {
			return fmt.Sprintf("argument %d is a %s, not a %s", i+1, t, signature.fields[i])
		}
		if problem := v.call.arg(i).misfit(t); problem != "" {
			return problem
		}
	}
	if v.flags&MustTail != 0 && !returnsAtOnce(v) {
		return "a ret of its result must follow a musttail call"
	}
	if callee.op == GlobalAddress && callee.Global().intrinsic != "" {
		return checkIntrinsic(v, callee.Global())
	}
	return ""
}

func returnsAtOnce(call *Value) bool {
	result, next := call, call.next
	if next.op == BitCast && next.Arg(0) == call {
		result, next = next, next.next
	}
	return next.op == Ret && (len(next.args) == 0 || next.Arg(0) == result || next.Arg(0).IsUndefined())
}

func checkIntrinsic(v *Value, g *Global) string {
	if g.fitsShape == nil {
		return ""
	}
	if !g.address.elem.fits(v.elem) || !g.fitsShape(v.elem) {
		return fmt.Sprintf("@%s cannot be called as a %s", g.address.name, v.elem)
	}
	for i, attrs := range g.address.call.args {
		if arg := v.Arg(i); attrs.set != nil && attrs.set.traits&isImmediate != 0 && arg.op != ConstInt && arg.op != ConstFloat {
			return fmt.Sprintf("argument %d of @%s must be a constant", i+1, g.address.name)
		}
	}
	// From LLVM 22, where they lost their size, lifetime markers take nothing else.
	if len(v.elem.fields) == 1 && (g.intrinsic == "llvm.lifetime.start" || g.intrinsic == "llvm.lifetime.end") {
		if slot := v.Arg(0); slot.op != Alloca && slot.op != ConstPoison {
			return "a lifetime marker needs an alloca"
		}
	}
	return ""
}

// intrinsicShapes checks the signatures of the intrinsics whose operands passes read.
var intrinsicShapes = func() map[string]func(*Type) bool {
	shapes := map[string]func(*Type) bool{}
	add := func(shape func(result *Type, params []*Type) bool, names ...string) {
		for _, name := range names {
			shapes["llvm."+name] = func(t *Type) bool { return !t.variadic && shape(t.elem, t.fields) }
		}
	}
	// ints wants n parameters of the result's type, and then any others.
	ints := func(n, others int) func(*Type, []*Type) bool {
		return func(result *Type, params []*Type) bool {
			if !result.Scalar().IsInt() || len(params) < n || len(params) > n+others {
				return false
			}
			return params[0] == result && params[n/2] == result && params[n-1] == result
		}
	}
	add(ints(1, 0), "ctpop", "bswap", "bitreverse")
	add(ints(1, 1), "abs", "ctlz", "cttz")
	add(ints(2, 0), "smax", "smin", "umax", "umin", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat", "sshl.sat", "ushl.sat", "expect")
	add(ints(3, 0), "fshl", "fshr")
	twoInts := func(params []*Type) bool {
		return len(params) == 2 && params[0] == params[1] && params[0].Scalar().IsInt()
	}
	add(func(result *Type, params []*Type) bool { return twoInts(params) && result.Scalar().IsInt() }, "scmp", "ucmp")
	add(func(result *Type, params []*Type) bool {
		return twoInts(params) && result.kind == StructKind && len(result.fields) == 2 && result.fields[0] == params[0]
	}, "sadd.with.overflow", "ssub.with.overflow", "smul.with.overflow", "uadd.with.overflow", "usub.with.overflow", "umul.with.overflow")
	add(func(result *Type, params []*Type) bool { return result == Void && len(params) == 1 && params[0] == I1 }, "assume")
	add(func(result *Type, params []*Type) bool {
		return result == Void && len(params) > 0 && len(params) <= 2 && params[len(params)-1].IsPointer()
	}, "lifetime.start", "lifetime.end")
	add(func(result *Type, params []*Type) bool {
		return result == Void && len(params) >= 4 && params[0].IsPointer() && params[2].IsInt()
	}, "memcpy", "memmove", "memset")
	return shapes
}()

// checkPad checks an exception pad, or a terminator that leaves one.
func checkPad(v *Value) string {
	b := v.block
	if v.fn.personality == nil {
		return "a function that handles exceptions needs a personality"
	}
	if v.op.IsPad() && (b.FirstNonPhi() != v || b == v.fn.first) {
		return fmt.Sprintf("a %s must come first in a block other than the entry, after any phis", v.op)
	}
	if unwind := v.UnwindDest(); unwind != nil {
		if to := unwind.FirstNonPhi().op; to != CleanupPad && to != CatchSwitch {
			return fmt.Sprintf("a %s must unwind to a cleanuppad or a catchswitch", v.op)
		}
	}
	switch v.op {
	case LandingPad:
		if len(v.args) == 0 && v.flags&Cleanup == 0 {
			return "a landingpad needs a clause, or cleanup"
		}
		for _, clause := range v.Args() {
			if !clause.IsConst() || !clause.typ.IsPointer() && clause.typ.kind != ArrayKind {
				return "a clause must be a constant pointer or array"
			}
		}
	case CatchPad:
		if parent := v.Arg(0); parent.op != CatchSwitch || len(b.preds) > 0 && b.OnlyPred() != parent.block || parent.UnwindDest() == b {
			return "a catchpad must be a handler of the catchswitch that it is within"
		}
	case CatchRet, CleanupRet:
		if pad := v.Arg(0).op; v.op == CatchRet && pad != CatchPad || v.op == CleanupRet && pad != CleanupPad {
			return fmt.Sprintf("a %s cannot return from this", v.op)
		}
	case CleanupPad, CatchSwitch:
		if parent := v.Arg(0).op; parent != ConstZero && parent != CatchPad && parent != CleanupPad {
			return fmt.Sprintf("a %s must be within none, a catchpad or a cleanuppad", v.op)
		}
		if v.op == CatchSwitch {
			return checkHandlers(v)
		}
	}
	return ""
}

func checkHandlers(v *Value) string {
	handlers := v.block.succs
	if v.UnwindDest() != nil {
		handlers = handlers[:len(handlers)-1]
	}
	if len(handlers) == 0 {
		return "a catchswitch needs a handler"
	}
	for _, s := range handlers {
		if s.to.FirstNonPhi().op != CatchPad {
			return fmt.Sprintf("the handler %s does not start with a catchpad", s.to)
		}
	}
	return ""
}

// checkAsm checks the constraints of inline assembly against the type that it is called as.
func checkAsm(v *Value) string {
	text := v.Callee().name
	constraints := text[strings.LastIndexByte(text[:len(text)-1], '"')+1 : len(text)-1]
	results, inputs := 0, 0
	for constraint := range strings.SplitSeq(constraints, ",") {
		switch {
		case constraint == "" || constraint[0] == '~' || constraint[0] == '!':
		case constraint[0] == '=' && !strings.Contains(constraint, "*"):
			results++
		default:
			inputs++
		}
	}
	gives := 1
	if v.typ == Void {
		gives = 0
	} else if v.typ.kind == StructKind {
		gives = len(v.typ.fields)
	}
	if results != gives || inputs != len(v.elem.fields) || v.elem.variadic {
		return fmt.Sprintf("constraints with %d results and %d inputs do not fit the type %s", results, inputs, v.elem)
	}
	return ""
}

// checkNewCall checks what only a call that a pass has built or changed can get wrong.
func checkNewCall(v *Value) string {
	if v.Callee().op == InlineAsm {
		if problem := checkAsm(v); problem != "" {
			return problem
		}
	}
	if !v.call.edited {
		return ""
	}
	return checkAttrs(v.call, v.typ, v.NumCallArgs(), func(i int) *Type { return v.Arg(i).typ })
}
