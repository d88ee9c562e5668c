package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// An unwinding is where an inlined Invoke unwound to, and what in the inlined code must now go there.
type unwinding struct {
	pad    *ir.Block
	inputs []*ir.Value // of its phis

	pads, resumes []*ir.Value
}

// detachUnwinding turns an Invoke into a Call, and remembers its way out.
func detachUnwinding(invoke *ir.Value) *unwinding {
	u := &unwinding{pad: invoke.UnwindDest()}
	for phi := range u.pad.Phis() {
		u.inputs = append(u.inputs, invoke.Block().Out(1).Input(phi))
	}
	invoke.InvokeToCall()
	return u
}

// attach makes the inlined code unwind to the pad.
func (u *unwinding) attach(calls []*ir.Value) {
	for _, call := range slices.Backward(calls) { // so that each split moves little
		if call.Op() == ir.Call && mayUnwind(call) {
			call.CallToInvoke(u.pad)
			u.setInputs(call.Block().Out(1), slices.Collect(u.pad.Phis()))
		}
	}
	for _, inner := range u.pads {
		addClauses(inner, u.pad.FirstNonPhi())
	}
	if len(u.resumes) > 0 {
		u.forwardResumes()
	}
	removeIfOrphaned(u.pad)
}

func mayUnwind(call *ir.Value) bool {
	if callee := call.Callee(); callee.Op() == ir.InlineAsm {
		return callee.AsmMayUnwind()
	}
	return !call.HasAttr("nounwind") && call.Intrinsic() == ""
}

func (u *unwinding) setInputs(e ir.Edge, phis []*ir.Value) {
	for i, input := range u.inputs {
		e.SetInput(phis[i], input)
	}
}

// addClauses makes an inlined landingpad stop for all that the caller's does.
func addClauses(inner, outer *ir.Value) {
	var clauses []*ir.Value
	for _, pad := range [...]*ir.Value{inner, outer} {
		for _, clause := range pad.Args() {
			if !slices.Contains(clauses, clause) {
				clauses = append(clauses, clause)
			}
		}
	}
	inner.Replace(ir.Before(inner).LandingPad(inner.Type(), inner.Has(ir.Cleanup) || outer.Has(ir.Cleanup), clauses...))
}

// forwardResumes sends the exceptions that the callee's handlers throw on to the code after the caller's landingpad.
func (u *unwinding) forwardResumes() {
	landing := u.pad.FirstNonPhi()
	handler := u.pad.SplitBefore(landing.Next(), derivedName(u.pad.Name(), ".body"))
	var phis []*ir.Value
	for _, v := range append(slices.Collect(u.pad.Phis()), landing) {
		phi := ir.AtEnd(handler).Phi(v.Type())
		for i, input := range u.inputs { // an input may come round a loop from the pad itself
			if input == v {
				u.inputs[i] = phi
			}
		}
		v.ReplaceUses(phi)
		phi.SetArg(0, v)
		phis = append(phis, phi)
	}
	for _, resume := range u.resumes {
		b, exception := resume.Block(), resume.Arg(0)
		ir.AtEnd(b).Br(handler)
		u.setInputs(b.Out(0), phis)
		b.Out(0).SetInput(phis[len(phis)-1], exception)
	}
}
