package transform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// CanInline returns nil if [InlineCall] would keep the program's behaviour, and otherwise
// why not. It pays no heed to noinline and optnone, which are the pass's to respect.
func CanInline(call *ir.Value) error {
	g := call.CalledFunc()
	switch {
	case g == nil || call.Op() == ir.CallBr:
		return errors.New("the call is not direct")
	case g.Func() == nil:
		return errors.New("it has no body here")
	case g.IsReplaceable():
		return errors.New("the linker may replace it")
	case g.Func() == call.Func():
		return errors.New("it is the caller itself")
	case call.Convention() != g.Address().Convention():
		return errors.New("the call has another calling convention")
	case call.Has(ir.MustTail):
		return errors.New("the call is musttail")
	case call.HasBundles() || call.IsOpaqueCall():
		return errors.New("the call has an operand bundle or an unknown attribute")
	}
	callee, caller := g.Func(), call.Func()
	body := inlinedBodies.Of(callee)
	if body.obstacle != nil {
		return body.obstacle
	}
	for i, param := range callee.Params() {
		if call.ArgAttrs(i).Has("byval") && !param.Attrs().Has("byval") {
			return errors.New("only the call says that an argument is byval")
		}
		if param.Attrs().Has("byval") && param.Type().AddrSpace() != 0 {
			return errors.New("a byval argument is in another address space")
		}
	}
	if err := fitHandlers(call, callee, body); err != nil {
		return err
	}
	if g.Has("gc") || caller.Global().Has("gc") {
		return errors.New("one of the two uses a garbage collector")
	}
	if caller.Attrs().Equal(callee.Attrs()) {
		return nil
	}
	return cmp.Or(fitAttrs(caller.Attrs(), callee.Attrs()), fitTarget(caller.Attrs(), callee.Attrs(), body))
}

// An inlinedBody is what inlining needs to know of a callee, whatever the call.
type inlinedBody struct {
	obstacle      error
	hasPads       bool
	hasFunclets   bool
	growsStack    bool // it has allocas whose number or size is not fixed
	passesVectors bool
	exception     *ir.Type // of its landingpads
}

var inlinedBodies = &ir.Analysis[*inlinedBody]{Compute: func(f *ir.Func) *inlinedBody {
	body := &inlinedBody{obstacle: headerObstacle(f)}
	for b := f.Entry(); b != nil && body.obstacle == nil; b = b.Next() {
		for v := b.First(); v != nil && body.obstacle == nil; v = v.Next() {
			body.note(v)
		}
	}
	return body
}}

func headerObstacle(f *ir.Func) error {
	for _, name := range [...]string{"naked", "presplitcoroutine", `"coroutine.presplit"`, "returns_twice", `"interrupt"`} {
		if f.Attrs().Has(name) {
			return fmt.Errorf("it is %s", name)
		}
	}
	switch {
	case slices.ContainsFunc(f.Params(), isPassedInPlace):
		return errors.New("a parameter is inalloca, preallocated or swifterror")
	case takesAddresses(f):
		return errors.New("the address of one of its blocks is taken")
	}
	return nil
}

func (body *inlinedBody) note(v *ir.Value) {
	switch op := v.Op(); {
	case op == ir.Alloca:
		body.growsStack = body.growsStack || !isFixedSlot(v)
	case op == ir.LandingPad:
		body.hasPads, body.exception = true, v.Type()
	case op == ir.Resume:
		body.hasPads, body.exception = true, v.Arg(0).Type()
	case op.IsPad():
		body.hasPads, body.hasFunclets = true, true
	case op == ir.IndirectBr:
		body.obstacle = errors.New("it has an indirectbr")
	case op.IsCall():
		body.obstacle = callObstacle(v)
		body.passesVectors = body.passesVectors || passesVectors(v)
	}
}

func isFixedSlot(v *ir.Value) bool {
	return v.Op() == ir.Alloca && v.Block() == v.Func().Entry() && !v.Has(ir.InAlloca) && (v.NumArgs() == 0 || v.Arg(0).Op() == ir.ConstInt)
}

func callObstacle(v *ir.Value) error {
	switch name := v.Intrinsic(); name {
	case "llvm.va_start", "llvm.localescape", "llvm.icall.branch.funnel", "llvm.experimental.deoptimize", "llvm.experimental.guard",
		"llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.sponentry", "llvm.experimental.convergence.entry",
		"llvm.stackprotector", "llvm.eh.sjlj.setjmp", "llvm.eh.unwind.init", "llvm.eh.dwarf.cfa", "llvm.eh.return":
		return fmt.Errorf("it calls %s, which is about its own frame", name)
	}
	switch {
	case v.Has(ir.MustTail):
		return errors.New("it has a musttail call")
	case v.HasAttr("returns_twice"):
		return errors.New("it calls a function that returns twice")
	case v.HasAttr("noduplicate") || v.IsOpaqueCall():
		return errors.New("it has a call that must not be copied")
	}
	return nil
}

func passesVectors(call *ir.Value) bool {
	mayHoldVector := func(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() }
	found := mayHoldVector(call.Type())
	for _, arg := range call.Args() {
		found = found || mayHoldVector(arg.Type())
	}
	return found && call.Intrinsic() == ""
}

func fitHandlers(call *ir.Value, callee *ir.Func, body *inlinedBody) error {
	if !body.hasPads {
		return nil
	}
	caller := call.Func()
	if own := caller.Global().Personality(); own != nil && withoutCasts(own) != withoutCasts(callee.Global().Personality()) {
		return errors.New("the two have different personality routines")
	}
	if call.Op() == ir.Invoke && (body.hasFunclets || call.UnwindDest().FirstNonPhi().Type() != body.exception) {
		return errors.New("its exception handlers cannot be nested in the caller's")
	}
	return nil
}

func withoutCasts(c *ir.Value) *ir.Value {
	for c.ExprOp() == ir.BitCast {
		c = c.Arg(0)
	}
	return c
}

// fitAttrs checks the attributes that say how a function's code is to be compiled.
func fitAttrs(caller, callee ir.Attrs) error {
	for _, pair := range [...][2]ir.Attrs{{caller, callee}, {callee, caller}} {
		for name, value := range pair[0].All() {
			if !mustAgree(name) {
				continue
			}
			if other, ok := pair[1].Get(name); !ok || other != value {
				return fmt.Errorf("the two differ in %s", name)
			}
		}
	}
	for name := range callee.All() {
		if (name == "null_pointer_is_valid" || strings.HasPrefix(name, `"no-builtin`)) && !caller.Has(name) {
			return fmt.Errorf("it is %s, and the caller is not", name)
		}
	}
	return nil
}

// fitTarget checks that the caller is compiled for a processor that can do all that the callee's can.
func fitTarget(caller, callee ir.Attrs, body *inlinedBody) error {
	cpu, _ := caller.Get(`"target-cpu"`)
	if needed, _ := callee.Get(`"target-cpu"`); needed != cpu {
		return errors.New("the two are compiled for different processors")
	}
	have, _ := caller.Get(`"target-features"`)
	need, _ := callee.Get(`"target-features"`)
	if have == need {
		return nil
	}
	haves, needs := strings.Split(have, ","), strings.Split(need, ",")
	lacks := func(feature string) bool { return feature != "" && !slices.Contains(haves, feature) }
	forbids := func(feature string) bool {
		isMode := strings.Contains(feature, "mode") || strings.Contains(feature, "soft-float")
		return (strings.HasPrefix(feature, "-") || isMode) && !slices.Contains(needs, feature)
	}
	// More features may change the registers in which its calls pass vectors.
	if slices.ContainsFunc(needs, lacks) || slices.ContainsFunc(haves, forbids) || body.passesVectors {
		return errors.New("the two are compiled with different target features")
	}
	return nil
}

func mustAgree(name string) bool {
	switch name {
	case `"use-soft-float"`, `"denormal-fp-math"`, `"denormal-fp-math-f32"`, "denormal_fpenv",
		"strictfp", "safestack", "shadowcallstack", "noprofile", "disable_sanitizer_instrumentation", `"use-sample-profile"`,
		`"sign-return-address"`, `"sign-return-address-key"`, "vscale_range":
		return true
	}
	return strings.HasPrefix(name, "sanitize_") || strings.HasPrefix(name, `"aarch64_`)
}

// absorbAttrs returns the attributes of a caller that has taken in the code of a callee.
func absorbAttrs(caller, callee ir.Attrs) ir.Attrs {
	if caller.Equal(callee) {
		return caller
	}
	for _, name := range [...]string{"noimplicitfloat", "speculative_load_hardening", `"no-jump-tables"`, `"probe-stack"`, `"stack-probe-size"`} {
		if value, ok := callee.Get(name); ok && value != "false" && (!caller.Has(name) || value == "true") {
			caller = caller.With(name, value)
		}
	}
	for name, value := range caller.All() {
		isLicence := value == "true" && (strings.HasSuffix(name, `-fp-math"`) || name == `"less-precise-fpmad"`)
		if isLicence {
			if theirs, _ := callee.Get(name); theirs != "true" {
				caller = caller.Without(name)
			}
		}
	}
	return mergeVectorWidth(mergeProtection(caller, callee), callee)
}

// mergeProtection protects the caller's stack as well as the callee's was, unless the caller is to have no protector at all.
func mergeProtection(caller, callee ir.Attrs) ir.Attrs {
	strongestFirst := []string{"sspreq", "sspstrong", "ssp"}
	have, want := slices.IndexFunc(strongestFirst, caller.Has), slices.IndexFunc(strongestFirst, callee.Has)
	if want >= 0 && want < have {
		return caller.Without(strongestFirst...).With(strongestFirst[want], "")
	}
	return caller
}

func mergeVectorWidth(caller, callee ir.Attrs) ir.Attrs {
	const name = `"min-legal-vector-width"`
	switch {
	case !callee.Has(name): // any width may be needed
		return caller.Without(name)
	case caller.Has(name) && callee.Uint64(name) > caller.Uint64(name):
		return caller.With(name, strconv.FormatUint(callee.Uint64(name), 10))
	}
	return caller
}
