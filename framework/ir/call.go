package ir

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// call is what a call site, or a function's header, says besides its operands.
type call struct {
	convention string // as spelled, or "" for C's
	result, fn Attrs
	args       []Attrs // may be shorter than the arguments
	bundles    []bundle
	edited     bool
}

var plainCall call

type bundle struct {
	tag string // as spelled
	n   int
}

func (c *call) arg(i int) Attrs {
	if i < len(c.args) {
		return c.args[i]
	}
	return Attrs{}
}

// Callee returns what a call calls, and nil if v is not a call.
func (v *Value) Callee() *Value {
	if !v.op.IsCall() {
		return nil
	}
	return v.args[len(v.args)-1].value
}

// CalledFunc returns the function that a call names directly and with its own
// type, and otherwise nil.
func (v *Value) CalledFunc() *Global {
	if callee := v.Callee(); callee != nil && callee.op == GlobalAddress && callee.elem.fits(v.elem) && callee.Global().IsFunc() {
		return callee.Global()
	}
	return nil
}

// Intrinsic returns the name of the intrinsic that v calls, without the types
// that overload it: "llvm.memcpy" for llvm.memcpy.p0.p0.i64. It is "" for any
// other value. The verifier has checked the signature of the common ones.
func (v *Value) Intrinsic() string {
	if v.call != nil {
		if g := v.CalledFunc(); g != nil {
			return g.intrinsic
		}
	}
	return ""
}

// NumCallArgs returns how many of a call's first operands are its arguments.
func (v *Value) NumCallArgs() int {
	n := len(v.args) - 1
	for _, b := range v.call.bundles {
		n -= b.n
	}
	return n
}

// Convention returns the calling convention of a call or a function as it is
// spelled, and "" for the default.
func (v *Value) Convention() string { return v.site().convention }

func (v *Value) site() *call {
	if v.call == nil {
		return &plainCall
	}
	return v.call
}

// Attrs returns the function attributes that a call site or a function's header
// spells out, or the attributes of a parameter.
func (v *Value) Attrs() Attrs {
	if v.op == Param {
		return v.fn.header.arg(int(v.bits))
	}
	return v.site().fn
}

// ResultAttrs returns the attributes of the result of a call site or a function.
func (v *Value) ResultAttrs() Attrs { return v.site().result }

// ArgAttrs returns the attributes of argument i of a call site, or of parameter i of a function.
func (v *Value) ArgAttrs(i int) Attrs { return v.site().arg(i) }

// HasAttr reports whether a call has a function attribute, at the site or on the function that it calls.
func (v *Value) HasAttr(name string) bool {
	if v.Attrs().Has(name) || v.CalleeAttrs().Has(name) {
		return true
	}
	return name == "convergent" && v.Intrinsic() != "" && v.CalledFunc().mayBeConvergent()
}

// ArgHasAttr reports whether argument i of a call has an attribute, at the site or on the function that it calls.
func (v *Value) ArgHasAttr(i int, name string) bool {
	if v.ArgAttrs(i).Has(name) {
		return true
	}
	g := v.CalledFunc()
	if g == nil {
		return false
	}
	if g.facts != nil && g.facts.nocapture && name == "nocapture" {
		return true
	}
	return g.address.ArgAttrs(i).Has(name)
}

// SetAttrs replaces what [Value.Attrs] returns, of a call site, a global or a parameter.
func (v *Value) SetAttrs(attrs Attrs) {
	if v.op == Param {
		v.fn.Header().address.SetArgAttrs(v.Index(), attrs)
	} else if !attrs.Equal(v.site().fn) {
		v.editCall().fn = v.module().accept(attrs, onFunc)
	}
}

// SetResultAttrs replaces the attributes of the result of a call site or a function.
func (v *Value) SetResultAttrs(attrs Attrs) {
	if !attrs.Equal(v.call.result) {
		v.editCall().result = v.module().accept(attrs, onResult)
	}
}

// SetArgAttrs replaces the attributes of argument i of a call site, or of parameter i of a function.
func (v *Value) SetArgAttrs(i int, attrs Attrs) {
	if attrs.Equal(v.call.arg(i)) {
		return
	}
	c := v.editCall()
	args := make([]Attrs, max(len(c.args), i+1))
	copy(args, c.args)
	args[i], c.args = v.module().accept(attrs, onParam), args
}

// module returns that of a local value or a global.
func (v *Value) module() *Module {
	if v.op == GlobalAddress {
		return v.Global().module
	}
	return v.fn.module
}

func (v *Value) editCall() *call {
	if v.op == GlobalAddress {
		return v.Global().editHeader()
	}
	if v.call == nil {
		panic(fmt.Sprintf("ir: %q is neither a call nor a function", v))
	}
	v.edit()
	c := v.fn.arena.calls.one()
	*c = *v.call
	c.edited = true
	v.call = c
	return c
}

// A Bundle is an operand bundle: a tag, and a call's operands from First up to but not including End.
type Bundle struct {
	Tag        string
	First, End int
}

// Bundles visits the operand bundles of a call.
func (v *Value) Bundles() iter.Seq[Bundle] {
	return func(yield func(Bundle) bool) {
		if !v.HasBundles() {
			return
		}
		first := v.NumCallArgs()
		for _, b := range v.call.bundles {
			if !yield(Bundle{strings.Trim(b.tag, `"`), first, first + b.n}) {
				return
			}
			first += b.n
		}
	}
}

// HasBundles reports whether v is a call with operand bundles.
func (v *Value) HasBundles() bool { return len(v.site().bundles) > 0 }

var knownBundles = []string{
	"deopt", "funclet", "gc-transition", "cfguardtarget", "preallocated", "gc-live", "clang.arc.attachedcall",
	"ptrauth", "kcfi", "convergencectrl", "deactivation-symbol",
	// Those of llvm.assume.
	"align", "nonnull", "dereferenceable", "dereferenceable_or_null", "noundef", "separate_storage", "cold", "ignore",
}

// IsOpaqueCall reports whether v is a call with an attribute or a bundle whose
// meaning this package does not know. Never move, copy, merge or delete one.
func (v *Value) IsOpaqueCall() bool {
	if !v.op.IsCall() {
		return false
	}
	for b := range v.Bundles() {
		if !slices.Contains(knownBundles, b.Tag) {
			return true
		}
	}
	if !v.fn.module.dialect.IsFuture() {
		return false
	}
	g := v.CalledFunc()
	return v.call.hasUnknown() || g != nil && g.address.call.hasUnknown()
}

func (c *call) hasUnknown() bool {
	return c.fn.hasUnknown() || c.result.hasUnknown() || slices.ContainsFunc(c.args, Attrs.hasUnknown)
}
