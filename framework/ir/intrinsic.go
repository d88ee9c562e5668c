package ir

import (
	"strconv"
	"strings"
	"sync"
)

// LLVM gives an intrinsic its attributes by its name, and ignores those of its declaration.
// This is the one table of them. It has the intrinsics that are common, and those that
// forbid something; any other is taken as declared.

const (
	wellBehaved = "nounwind;willreturn;nofree;nosync;"
	noMemory    = "memory(none);"
	argMemory   = "memory(argmem: readwrite);"
	hiddenState = "memory(inaccessiblemem: readwrite);"
)

var intrinsicTable = [...]struct {
	attrs     string
	nocapture bool // of all its pointer arguments
	names     string
}{
	{attrs: wellBehaved + noMemory + "speculatable", names: `
		abs smax smin umax umin scmp ucmp ctpop ctlz cttz bswap bitreverse fshl fshr clmul
		sadd.sat ssub.sat uadd.sat usub.sat sshl.sat ushl.sat smul.fix umul.fix smul.fix.sat umul.fix.sat
		sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow usub.with.overflow umul.with.overflow
		ptrmask vscale objectsize threadlocal.address strip.invariant.group
		fabs copysign sqrt fma fmuladd minnum maxnum minimum maximum minimumnum maximumnum canonicalize is.fpclass
		floor ceil trunc rint nearbyint round roundeven lround llround lrint llrint fptosi.sat fptoui.sat
		sin cos tan asin acos atan atan2 sinh cosh tanh sincos pow powi exp exp2 exp10 log log2 log10 ldexp frexp modf
		vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor
		vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin
		vector.reduce.fadd vector.reduce.fmul vector.reduce.fmax vector.reduce.fmin
		vector.extract vector.insert experimental.vector.extract experimental.vector.insert`},
	{attrs: wellBehaved + noMemory, names: `
		expect expect.with.probability donothing ssa.copy sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat
		frameaddress returnaddress addressofreturnaddress`},
	{attrs: wellBehaved + noMemory + "convergent", names: `
		is.constant experimental.convergence.anchor experimental.convergence.entry experimental.convergence.loop
		amdgcn.wwm amdgcn.strict.wwm amdgcn.strict.wqm`},

	// What no program can see still keeps these in their place.
	{attrs: wellBehaved + "memory(inaccessiblemem: write)", names: `assume`},
	{attrs: wellBehaved + hiddenState, names: `
		sideeffect experimental.noalias.scope.decl pseudoprobe experimental.widenable.condition launder.invariant.group
		annotation var.annotation ptr.annotation fake.use allow.runtime.check allow.ubsan.check
		get.rounding set.rounding get.fpenv set.fpenv reset.fpenv get.fpmode set.fpmode reset.fpmode`},
	{attrs: wellBehaved + hiddenState + "noduplicate", names: `codeview.annotation`},
	{attrs: "nounwind;noreturn;cold;nofree;nosync;memory(inaccessiblemem: write)", names: `trap ubsantrap`},

	{attrs: wellBehaved + argMemory, nocapture: true, names: `
		lifetime.start lifetime.end invariant.start invariant.end memcpy memcpy.inline memmove`},
	{attrs: wellBehaved + "memory(argmem: write)", nocapture: true, names: `memset memset.inline masked.compressstore`},
	{attrs: wellBehaved + "memory(argmem: write)", names: `masked.store`},
	{attrs: wellBehaved + "memory(argmem: read)", names: `masked.load`},
	{attrs: wellBehaved + "memory(read)", names: `masked.gather masked.expandload read_register`},
	{attrs: wellBehaved + "memory(write)", names: `masked.scatter`},
	{attrs: wellBehaved, names: `va_start va_end va_copy stacksave stackguard stackprotector readcyclecounter readsteadycounter`},
	{attrs: "nounwind;willreturn;nosync", names: `stackrestore`}, // it frees slots
	{attrs: "nounwind", names: `debugtrap clear_cache read_volatile_register write_register`},

	{attrs: "nounwind;noduplicate", names: `
		localescape loop.decrement loop.decrement.reg set.loop.iterations start.loop.iterations
		test.set.loop.iterations test.start.loop.iterations ppc.stbcx ppc.stdcx ppc.sthcx s390.tbegin s390.tbegin.nofloat s390.tbeginc`},
	{attrs: "nounwind;nomerge", names: `
		callbr.landingpad coro.save coro.async.resume coro.suspend.async
		ppc.darn ppc.darn32 ppc.darnraw ppc.fence ppc.mffsl ppc.readflm`},
	{attrs: "nounwind;noreturn", names: `eh.sjlj.longjmp`},
}

type intrinsicFacts struct {
	attrs     Attrs
	nocapture bool
}

var knownIntrinsics = sync.OnceValue(func() map[string]*intrinsicFacts {
	known := make(map[string]*intrinsicFacts, 256)
	for _, row := range intrinsicTable {
		var items []attr
		for word := range strings.SplitSeq(strings.TrimSuffix(row.attrs, ";"), ";") {
			name, value, _ := strings.Cut(strings.TrimSuffix(word, ")"), "(")
			items = append(items, attr{name: name, value: value})
		}
		facts := &intrinsicFacts{newAttrs(items, ""), row.nocapture}
		for name := range strings.FieldsSeq(row.names) {
			known[name] = facts
		}
	}
	return known
})

// noteIntrinsic must be called when the function g gets a name.
func (g *Global) noteIntrinsic() {
	g.intrinsic, g.facts, g.fitsShape = intrinsicName(g.Name()), nil, nil
	if g.intrinsic != "" {
		g.facts = knownIntrinsics()[g.intrinsic[len("llvm."):]]
		g.fitsShape = intrinsicShapes[g.intrinsic]
	}
}

// CalleeAttrs returns the function attributes of [Value.CalledFunc], or none if there is
// none. A common intrinsic has those that LLVM gives it, however it is declared.
func (v *Value) CalleeAttrs() Attrs {
	g := v.CalledFunc()
	if g == nil {
		return Attrs{}
	}
	if g.facts != nil {
		return g.facts.attrs
	}
	return g.address.Attrs()
}

// mayBeConvergent reports whether g is an intrinsic of a GPU that is not known to be harmless.
// About a thousand of them are convergent, which a front end need not say.
func (g *Global) mayBeConvergent() bool {
	name := strings.TrimPrefix(g.intrinsic, "llvm.")
	switch target, _, _ := strings.Cut(name, "."); target {
	case "nvvm", "cuda", "amdgcn", "r600", "spv", "dx":
		return !g.address.Attrs().Has("speculatable")
	}
	return false
}

// Mangled returns t as the name of an overloaded intrinsic spells it: "i32", "p0" or "v4f32".
func (t *Type) Mangled() string {
	switch t.kind {
	case FloatKind:
		switch t {
		case bfloatType:
			return "bf16"
		case ppc128Type:
			return "ppcf128"
		}
		return "f" + strconv.Itoa(t.bits)
	case PointerKind, ArrayKind, VectorKind:
		text := string("pav"[t.kind-PointerKind]) + strconv.FormatUint(t.count, 10)
		if t.scalable {
			text = "nx" + text
		}
		if t.elem != nil {
			text += t.elem.Mangled()
		}
		return text
	case StructKind, FuncKind:
		if t.named {
			return "s_" + t.Name() + "s"
		}
		text, end := "sl_", "s"
		if t.kind == FuncKind {
			text, end = "f_"+t.elem.Mangled(), "f"
		}
		for _, field := range t.fields {
			text += field.Mangled()
		}
		if t.variadic {
			text += "vararg"
		}
		return text + end
	case VoidKind:
		return "isVoid"
	}
	return t.text
}

// intrinsicName cuts the overloading types off the name of an intrinsic.
func intrinsicName(name string) string {
	if !strings.HasPrefix(name, "llvm.") {
		return ""
	}
	for i := len("llvm.") + 1; i < len(name); i++ {
		if name[i] == '.' && isMangledType(name[i+1:]) {
			return name[:i]
		}
	}
	return name
}

func isMangledType(text string) bool {
	for _, prefix := range [...]string{"i", "f", "p", "v", "a", "b", "bf", "nxv", "ppcf"} {
		if rest, ok := strings.CutPrefix(text, prefix); ok && rest != "" && isDigit(rest[0]) {
			return true
		}
	}
	return strings.HasPrefix(text, "sl_") || strings.HasPrefix(text, "s_") || strings.HasPrefix(text, "isVoid")
}
