package ir

import (
	"fmt"
	"slices"
	"strings"
)

// verifyGlobals checks what a module pass may have broken outside the bodies.
func (m *Module) verifyGlobals() error {
	edited := slices.ContainsFunc(m.globals, func(g *Global) bool { return g.edited })
	subprograms := map[Meta]*Global{}
	for g := range m.Globals() {
		// An alias depends on its target, which may be what has changed.
		if g.edited || edited && g.kind > function {
			if err := g.verify(); err != nil {
				return err
			}
		}
		if dbg := g.address.dbg; edited && g.body != nil && !dbg.IsNil() {
			if other := subprograms[dbg]; other != nil && (other.edited || g.edited) {
				return g.fault("it shares its DISubprogram with @" + other.address.name + ": see Func.CopySubprogram")
			}
			subprograms[dbg] = g
		}
		if associated := g.Meta("associated"); !associated.IsNil() {
			if c := associated.At(0).Const(); c != nil && survivor(c) == nil {
				return g.fault("the global that it is associated with has been removed")
			}
		}
	}
	if m.editedMeta["llvm.module.flags"] {
		return m.verifyFlags()
	}
	return nil
}

func (m *Module) verifyFlags() error {
	const requirement = 3 // the one behaviour that may repeat a name
	seen := map[string]bool{}
	for _, flag := range m.namedMeta["llvm.module.flags"] {
		behaviour, name := flag.At(0).Const(), flag.At(1).Text()
		if flag.Len() != 3 || behaviour == nil || behaviour.op != ConstInt || behaviour.bits-1 > 7 || name == "" {
			return &Error{Msg: fmt.Sprintf("the module flag %s is not a behaviour from 1 to 8, a name and a value", flag)}
		}
		if behaviour.bits == requirement {
			continue
		}
		if seen[name] {
			return &Error{Msg: fmt.Sprintf("the module flag %q is set twice", name)}
		}
		seen[name] = true
	}
	return nil
}

func (g *Global) fault(problem string) error {
	return &Error{Msg: fmt.Sprintf("in @%s: %s", g.address.name, problem)}
}

func (g *Global) verify() error {
	checks := []func(*Global) string{checkLinkage, checkKeywords, checkGlobalMetadata}
	switch g.kind {
	case variable:
		checks = append(checks, checkVariable)
	case function:
		checks = append(checks, checkHeader)
	default:
		checks = append(checks, checkAlias)
	}
	for _, check := range checks {
		if problem := check(g); problem != "" {
			return g.fault(problem)
		}
	}
	problem := ""
	g.constants(func(c **Value) {
		eachGlobal(*c, func(named *Global) {
			if named.intrinsic != "" {
				problem = "an intrinsic has no address"
			}
		})
	})
	if problem != "" {
		return g.fault(problem)
	}
	return nil
}

func checkLinkage(g *Global) string {
	fits := true
	switch g.linkage {
	case "external":
	case "extern_weak":
		fits = !g.defined
	case "common":
		fits = g.kind == variable && g.defined && g.Init().IsZero() && !g.constant && g.comdat == nil
	case "appending":
		fits = g.kind == variable && g.defined && g.address.elem.kind == ArrayKind
	case "available_externally":
		fits = g.defined && g.kind != ifunc
	default:
		fits = g.defined
	}
	switch c := g.comdat; {
	case !fits && !g.defined:
		return fmt.Sprintf("a declaration cannot have %s linkage", g.linkage)
	case !fits:
		return fmt.Sprintf("this definition cannot have %s linkage", g.linkage)
	case c == nil:
		return ""
	case c.removed:
		return fmt.Sprintf("its comdat $%s has been removed", c.name)
	case !g.hasOwnDefinition():
		return "only a definition that the module emits can be in a comdat"
	case strings.Contains(g.module.triple, "-apple-"):
		return "this target has no comdats"
	case g.linkage == "private" && c.name == g.address.name && strings.Contains(g.module.triple, "windows"):
		return "what gives a comdat its name cannot be private on this target"
	}
	return ""
}

func (g *Global) hasOwnDefinition() bool { return g.defined && g.linkage != "available_externally" }

func checkKeywords(g *Global) string {
	restricted, shared := g.Has("hidden") || g.Has("protected"), g.Has("dllimport") || g.Has("dllexport")
	switch {
	case g.IsLocal() && (restricted || shared):
		return fmt.Sprintf("what is %s has no visibility or DLL storage class", g.linkage)
	case g.Has("dllimport") && (g.hasOwnDefinition() || restricted || g.Has("dso_local")):
		return "what is dllimport must be defined elsewhere"
	case g.Has("dllexport") && g.Has("hidden"):
		return "what is dllexport cannot be hidden"
	case g.kind == function && g.Has("thread_local"), g.kind != variable && g.Has("externally_initialized"):
		return "only a variable can be thread_local or externally_initialized"
	}
	return ""
}

func checkGlobalMetadata(g *Global) string {
	if dbg := g.address.dbg; !dbg.IsNil() && g.module.whole {
		n := dbg.fields()
		if g.kind == variable && !n.is("DIGlobalVariableExpression") {
			return "the !dbg of a variable must be a DIGlobalVariableExpression"
		}
		if g.kind == function && (!n.is("DISubprogram") || n.distinct != g.defined) {
			return "the !dbg of a function must be a DISubprogram, which is distinct if the function is defined"
		}
	}
	if prof := g.Meta("prof"); g.kind == function && !prof.IsNil() && (!g.defined || prof.Len() < 2 || prof.At(0).Text() == "branch_weights") {
		return "the !prof of a function is the entry count of a definition"
	}
	return ""
}

func checkVariable(g *Global) string {
	t, init := g.address.elem, g.Init()
	switch name := g.address.name; {
	case init != nil && (!t.IsSized() || t.IsScalable()):
		return fmt.Sprintf("a variable cannot hold a %s", t)
	case init == nil:
	case name == "llvm.global_ctors" || name == "llvm.global_dtors":
		if g.linkage != "appending" || !t.elem.fits(g.module.structorType()) {
			return "it must be an appending array of { i32, ptr, ptr }"
		}
	case name == "llvm.used" || name == "llvm.compiler.used":
		if g.linkage != "appending" || !t.elem.IsPointer() || t.Len() == 0 {
			return "it must be an appending array of pointers, and not empty"
		}
		for i := range t.Len() {
			if named := baseGlobal(init.Elem(i)); named == nil || isNumbered(named.address.name) {
				return fmt.Sprintf("%s is not a global with a name", init.Elem(i))
			}
		}
	}
	return ""
}

// baseGlobal returns the global that a constant pointer points into, or nil.
func baseGlobal(c *Value) *Global {
	for op := c.ExprOp(); c.op == ConstExpr && (op == GEP || op.IsCast()); op = c.ExprOp() {
		c = c.Arg(0)
	}
	return c.Global()
}

func checkAlias(g *Global) string {
	init := g.Init()
	if !init.typ.IsPointer() || g.kind == alias && !init.typ.fits(g.address.typ) || init.op != GlobalAddress && init.op != ConstExpr {
		return fmt.Sprintf("%s cannot be its target", init)
	}
	target := baseGlobal(init)
	for seen := []*Global{g}; target != nil && target.kind == alias; target = baseGlobal(target.Init()) {
		if slices.Contains(seen, target) {
			return "aliases form a cycle"
		}
		if target.linkage == "weak" || target.linkage == "linkonce" {
			return fmt.Sprintf("its target @%s is an alias that the linker may replace", target.address.name)
		}
		seen = append(seen, target)
	}
	switch {
	case target == nil:
	case g.linkage == "available_externally" && target.linkage != g.linkage:
		return fmt.Sprintf("its target @%s must be available_externally too", target.address.name)
	case g.linkage != "available_externally" && !target.hasOwnDefinition():
		return fmt.Sprintf("its target @%s is not defined in the module", target.address.name)
	case g.kind == ifunc && (target.kind != function || !target.address.elem.elem.IsPointer()):
		return "a resolver must be a function that returns a pointer"
	}
	return ""
}

func checkHeader(g *Global) string {
	header, signature := g.address.call, g.address.elem
	switch {
	case g.intrinsic != "" && g.defined:
		return "an intrinsic cannot be defined"
	case g.personality != nil && !g.defined:
		return "a declaration has no personality"
	case header.fn.Has("optnone") && !header.fn.Has("noinline"):
		return "optnone needs noinline"
	case header.fn.Has("jumptable") && !g.Has("unnamed_addr"):
		return "jumptable needs unnamed_addr"
	case header.fn.Has("builtin"):
		return "builtin is for calls"
	case signature.variadic && slices.Contains([]string{"fastcc", "coldcc"}, header.convention):
		return header.convention + " takes no variable arguments"
	}
	return checkAttrs(header, signature.elem, len(signature.fields), func(i int) *Type { return signature.fields[i] })
}

// rivalAttrs are sets of attributes of which one place may have one at most.
var rivalAttrs = [...][]string{
	{"noinline", "alwaysinline"}, {"optnone", "optsize"}, {"optnone", "minsize"}, {"optdebug", "optnone"}, {"optdebug", "optsize"},
	{"optdebug", "minsize"}, {"readnone", "readonly", "writeonly"}, {"readnone", "readonly", "writable"}, {"zeroext", "signext", "noext"},
	{"byval", "byref", "inalloca", "preallocated", "nest", "sret"}, {"byval", "byref", "inalloca", "preallocated", "nest", "inreg"},
	{"sret", "returned"}, {"sanitize_realtime", "sanitize_realtime_blocking"},
}

func (a Attrs) conflict() string {
	if len(a.items()) < 2 {
		return ""
	}
	for _, rivals := range rivalAttrs {
		first := ""
		for _, name := range rivals {
			if a.Has(name) && first != "" {
				return fmt.Sprintf("the attributes %s and %s exclude each other", first, name)
			} else if a.Has(name) {
				first = name
			}
		}
	}
	return ""
}

// checkAttrs checks the attributes of a function or a call against each other, and against its types.
func checkAttrs(c *call, result *Type, params int, param func(int) *Type) string {
	problems := []string{c.fn.conflict(), c.result.conflict(), c.result.misfit(result)}
	returned := 0
	for i := range params {
		attrs := c.arg(i)
		problems = append(problems, attrs.conflict(), attrs.misfit(param(i)))
		if want, have := attrs.pointee(), param(i).elem; want != nil && have != nil && have != want {
			return fmt.Sprintf("with typed pointers, parameter %d must point to %s", i+1, want)
		}
		if attrs.Has("sret") && (i > 1 || result != Void) {
			return "sret is for the first or second parameter of a function without a result"
		}
		if attrs.Has("returned") {
			returned++
			if returned > 1 || !param(i).fits(result) {
				return "returned is for one parameter, of the result's type"
			}
		}
	}
	if i := slices.IndexFunc(problems, func(problem string) bool { return problem != "" }); i >= 0 {
		return problems[i]
	}
	return ""
}
