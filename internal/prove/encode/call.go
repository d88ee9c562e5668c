package encode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/prove/term"
)

// call runs a call or an invoke, and leaves the runs in which it returns.
func (r *run) call(v *ir.Value) value {
	if isLifetimeMarker(v) {
		r.markLifetime(v)
		return nil
	}
	holders := []*ir.Value{v}
	if g := v.CalledFunc(); g != nil {
		holders = append(holders, g.Address())
	}
	constraintOn := func(attrs func(*ir.Value) ir.Attrs) constraint {
		return attrConstraint(attrs(v), attrs(holders[len(holders)-1]))
	}
	args := make([]value, v.NumCallArgs())
	for i := range args {
		args[i] = r.constrain(r.use(v.Arg(i)), v.Arg(i).Type(), constraintOn(func(holder *ir.Value) ir.Attrs { return holder.ArgAttrs(i) }))
	}
	var x value
	switch {
	case isComputed(v):
		x = r.intrinsic(v, args)
	case transferName(v) != "":
		r.transfer(transferName(v), args)
	default:
		x = r.callUnknown(r.describeCall(v, args, holders))
	}
	if isComputed(v) || transferName(v) != "" {
		for _, promise := range summarize(len(args), v).promises {
			r.promise(promise, v.Intrinsic(), slices.Concat(args...).appendTerms([]*term.Term{r.world})...)
		}
	}
	x = r.applyFastMath(v, x, args)
	x = r.constrain(x, v.Type(), constraintOn((*ir.Value).ResultAttrs))
	return r.constrain(x, v.Type(), metaConstraint(v))
}

// A callSite is a call of which only the attributes are known.
type callSite struct {
	*ir.Value
	name      string // of the callee, or interp.AnyPointer
	signature string
	promises  []string
	args      []argument
	reach     interp.Reach

	// What the callee itself promises. What a site adds is undefined behaviour if it fails, so a pass may drop it.
	declared ir.Attrs
}

func (r *run) describeCall(v *ir.Value, args []value, holders []*ir.Value) *callSite {
	if v.HasAttr("returns_twice") || v.IsOpaqueCall() {
		unsupported("a call that returns twice or has unknown attributes")
	}
	attrs := summarize(len(args), holders...)
	c := &callSite{Value: v, name: interp.AnyPointer, promises: attrs.promises, reach: callReach(v), declared: v.CalleeAttrs()}
	words := append(attrs.conventions, v.ElemType().String(), v.Convention(), (v.Flags() & ir.MustTail).String())
	add := func(x value, t *ir.Type) { c.args = append(c.args, argument{len(c.args), x, t}) }
	for i, x := range args {
		add(x, v.Arg(i).Type())
		words = append(words, v.Arg(i).Type().String())
		if v.Arg(i).Op() == ir.MetadataArg {
			words = append(words, r.spell(v.Arg(i).Metadata()))
		}
	}
	for bundle := range v.Bundles() {
		words = append(words, fmt.Sprint(bundle.Tag, bundle.End-bundle.First))
		for i := bundle.First; i < bundle.End; i++ {
			add(r.use(v.Arg(i)), v.Arg(i).Type())
			words = append(words, v.Arg(i).Type().String())
		}
	}
	if v.Callee().Op() == ir.InlineAsm {
		c.name = v.Callee().Ref()
	} else if callee := r.defined(r.peek(v.Callee()), "a call of poison or undef"); r.isFunction(callee[0]) {
		c.name = r.known[callee[0].block].global.Name()
	} else {
		r.undefinedIf(r.IsZero(callee[0].bits), "a call of null")
		add(callee, ir.Ptr)
	}
	if v.Has(ir.Tail) && r.hasSlots() { // it says that the callee uses no stack slot
		c.promises = append(c.promises, "tail")
		slices.Sort(c.promises)
	}
	c.signature = c.name + " " + strings.Join(words, ",")
	return c
}

func (r *run) isFunction(pointer lane) bool {
	o := r.known[pointer.block]
	return o != nil && o.global != nil && o.global.IsFunc() && pointer.bits == o.base
}

func (r *run) hasSlots() bool {
	return slices.ContainsFunc(r.allRegions, func(region *region) bool { return !region.isParam })
}

// isQuery reports whether a call may be dropped and repeated.
func (c *callSite) isQuery() bool {
	returns := c.HasAttr("nounwind") && c.HasAttr("willreturn") && !c.HasAttr("noreturn")
	return returns && c.reach.Any()&interp.MayWrite == 0 && !c.HasAttr("convergent") && c.Callee().Op() != ir.InlineAsm
}

func mayFree(v *ir.Value) bool {
	return callReach(v).Any()&interp.MayWrite != 0 && (!v.HasAttr("nofree") || !v.HasAttr("nosync") || v.Type().IsPointer())
}

// A loan is what a callee may do to the object that an argument points into.
type loan struct {
	block  *term.Term
	region *region // if it is private
	right  interp.Right
}

func (r *run) loans(c *callSite) (loans []loan) {
	for i := range c.NumCallArgs() {
		right := c.reach.Args & interp.ArgRight(c.Value, i)
		if c.ArgHasAttr(i, "byval") { // the caller makes the copy
			right = interp.MayRead
		}
		for _, l := range c.args[i].value {
			if l.block == nil || right == 0 {
				continue
			}
			region := r.regionAt(l.block)
			if region != nil && !region.private {
				region = nil
			}
			loans = append(loans, loan{l.block, region, right})
		}
	}
	return loans
}

func (r *run) callUnknown(c *callSite) value {
	loans := r.loans(c)
	var regions []*region
	var blocks []*term.Term
	for _, l := range loans {
		if l.region != nil {
			regions = append(regions, l.region)
		} else {
			blocks = append(blocks, l.block)
		}
	}
	seesShared := c.reach.Other != 0 || blocks != nil
	if c.isQuery() {
		return r.query(c, seesShared, regions)
	}
	e := r.newEvent(c.signature, "the call of "+c.describe())
	e.promises, e.args, e.seesShared, e.regions = c.promises, c.args, seesShared, regions
	if c.reach.Other == 0 {
		e.onlyBlocks = blocks
	}
	r.advance(c.name)
	after := r.Apply("memory", term.Token, r.world)
	if c.reach.Other&interp.MayWrite != 0 {
		r.shared = after
	}
	for _, l := range loans {
		if l.right&interp.MayWrite != 0 && (l.region != nil || r.shared != after) {
			r.write(&write{to: pointer{block: l.block}, from: after})
		}
	}
	if mayFree(c.Value) {
		r.epoch = r.world
	}
	x := r.unknown("result", c.Type(), r.world)
	r.leaveCall(c, x, after)
	for i := range c.NumCallArgs() {
		if c.ArgHasAttr(i, "returned") && c.Arg(i).Type() == c.Type() {
			x = c.args[i].value
		}
	}
	return x
}

func (c *callSite) describe() string {
	if c.Callee().Global() != nil {
		return c.Callee().Ref()
	}
	return "a pointer or assembly"
}

// query returns the result of a call that is a function of what it can read.
func (r *run) query(c *callSite, seesShared bool, regions []*region) value {
	var inputs []*term.Term
	for _, arg := range c.args {
		inputs = arg.value.appendTerms(inputs)
	}
	if seesShared {
		inputs = append(inputs, r.visible(r.shared, false))
	}
	for _, region := range regions {
		inputs = append(inputs, r.slots[region.number].live, r.Given(r.reach, r.slots[region.number].contents))
	}
	if c.reach.Hidden != 0 {
		inputs = append(inputs, r.world)
	}
	if !c.declared.Has("speculatable") {
		conditions := inputs
		if seesShared || regions != nil {
			conditions = append(slices.Clone(inputs), r.epoch)
		}
		r.undefinedIf(r.broken(c.signature, conditions...), "the target adds or moves a call of "+c.describe()+", which is not speculatable")
	}
	for _, promise := range summarize(c.NumCallArgs(), c.Value).promises {
		r.promise(promise, c.signature, inputs...)
	}
	if slices.Contains(c.promises, "tail") && (seesShared || regions != nil) {
		r.promise("tail", c.signature, inputs...)
	}
	x := r.unknown(c.signature, c.Type(), inputs...)
	r.calls = append(r.calls, callSeen{run: r, name: c.name, reach: r.reach, typ: c.Type(), result: x, returns: r.True, throws: r.False})
	return x
}

// leaveCall splits the runs into those in which a call returns, throws, and does neither.
func (r *run) leaveCall(c *callSite, result value, memory *term.Term) {
	mayThrow, mayHalt := !c.declared.Has("nounwind"), !c.declared.Has("willreturn")
	returns := r.Truth(!c.declared.Has("noreturn"))
	if mayThrow || mayHalt {
		returns = r.And(returns, r.Apply("returns", term.Bool, r.world))
	}
	throws := r.Unless(r.Truth(mayThrow), returns)
	if mayHalt {
		throws = r.And(throws, r.Apply("throws", term.Bool, r.world))
	}
	r.calls = append(r.calls, callSeen{r, c.name, r.reach, c.Type(), result, returns, throws, memory})
	if c.Attrs().Has("willreturn") {
		r.undefinedIf(r.Not(r.Or(returns, throws)), "a willreturn call that does not end")
	}
	here := r.reach
	r.reach = r.And(here, throws)
	if c.Attrs().Has("nounwind") {
		r.undefinedIf(r.True, "an exception from a nounwind call")
	} else if r.reach != r.False {
		r.unwind(c.Value)
	}
	r.reach = r.And(here, returns)
	if c.Attrs().Has("noreturn") {
		r.undefinedIf(r.True, "a return from a noreturn call")
		r.reach = r.False
	}
}

// unwind sends the exception of a call to its landingpad, or on to the caller.
func (r *run) unwind(v *ir.Value) {
	exception := value{
		{r.Apply("exception", r.pointerBits, r.world), r.False, r.Apply("exception's block", blockBits, r.world)},
		{bits: r.Apply("selector", 32, r.world), poison: r.False},
	}
	if v.Op() == ir.Invoke {
		pad := v.UnwindDest().FirstNonPhi()
		if pad.Op() != ir.LandingPad || !slices.Equal(scalars(pad.Type()), []*ir.Type{ir.Ptr, ir.I32}) {
			unsupported("unwinding to this %s", pad.Op())
		}
		clauses, caught := r.f.Global().Personality().Ref(), r.False
		for _, clause := range pad.Args() {
			clauses += " " + clause.String()
			caught = r.Or(caught, r.Truth(clause.IsZero() && (clause.Type().IsPointer() || clause.Type().Len() == 0)))
		}
		if pad.NumArgs() > 0 {
			caught = r.Or(caught, r.Apply("catches "+clauses, term.Bool, r.world))
		}
		lands := r.Or(caught, r.Truth(pad.Has(ir.Cleanup)))
		r.exception = slices.Clone(exception)
		r.exception[1].bits = r.Ite(caught, r.Apply("selector "+clauses, 32, r.world), exception[1].bits)
		r.cross(v.Block().Out(1), lands)
		r.exception, r.reach = nil, r.Unless(r.reach, lands)
	}
	r.throw(exception)
}
