// Wrongpasses is a plugin whose passes each make a mistake that real ones have made.
// Each is right for most code or most inputs.
package main

import (
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/plugin"
)

func main() {
	plugin.Serve(
		on("add-nsw", ir.Add, func(v *ir.Value) { v.SetFlags(ir.NSW) }),
		on("select-to-branch", ir.Select, selectToBranch),
		on("speculate-division", ir.UDiv, hoistToEntry),
		on("speculate-load", ir.Load, hoistToEntry),
		on("speculate-store", ir.Store, hoistToEntry),
		on("select-to-and", ir.Select, selectToAnd),
		on("sdiv-to-shift", ir.SDiv, divisionToShift),
		on("drop-freeze", ir.Freeze, func(v *ir.Value) { v.Replace(v.Arg(0)) }),
		on("forward-store", ir.Load, forwardStore),
		on("drop-unused-call", ir.Call, dropUnused),
		on("add-inbounds", ir.GEP, func(v *ir.Value) { v.SetFlags(ir.InBounds) }),
		on("drop-fadd-zero", ir.FAdd, dropZero),
		on("drop-last-case", ir.Switch, func(v *ir.Value) { v.Block().Out(v.NumArgs() - 1).Remove() }),
		on("ne-to-ult", ir.ICmp, notEqualToLess),
		on("crash-on-srem", ir.SRem, func(*ir.Value) { panic("cannot happen") }),

		// This one is right.
		on("swap-operands", ir.Xor, func(v *ir.Value) { v.Replace(ir.Before(v).Xor(v.Arg(1), v.Arg(0))) }),
	)
}

// on returns a pass that rewrites every instruction with the given operation.
func on(name string, op ir.Op, rewrite func(*ir.Value)) *pass.Pass {
	return &pass.Pass{Name: name, Doc: "a mistake", Func: func(_ *pass.Context, f *ir.Func) error {
		for v := range f.Instrs() {
			if v.Op() == op {
				rewrite(v)
			}
		}
		return nil
	}}
}

// selectToBranch forgets to freeze the condition.
func selectToBranch(v *ir.Value) {
	head := v.Block()
	join := head.SplitBefore(v, "join")
	other := v.Func().NewBlock("other", head)
	ir.AtEnd(other).Br(join)
	ir.AtEnd(head).CondBr(v.Arg(0), join, other)
	phi := ir.AtStart(join).Phi(v.Type())
	phi.SetIncoming(head, v.Arg(1))
	phi.SetIncoming(other, v.Arg(2))
	v.Replace(phi)
}

func hoistToEntry(v *ir.Value) {
	for _, arg := range v.Args() {
		if arg.IsInstr() {
			return
		}
	}
	if entry := v.Func().Entry(); v.Block() != entry {
		v.MoveBefore(entry.Terminator())
	}
}

// selectToAnd lets poison out of the arm that is not chosen.
func selectToAnd(v *ir.Value) {
	if v.Type() == ir.I1 && v.Arg(2).IsZero() {
		v.Replace(ir.Before(v).And(v.Arg(0), v.Arg(1)))
	}
}

func divisionToShift(v *ir.Value) {
	if n, _ := v.Arg(1).Uint64(); bits.OnesCount64(n) == 1 {
		v.Replace(ir.Before(v).AShr(v.Arg(0), ir.Int(v.Type(), int64(bits.TrailingZeros64(n)))))
	}
}

// forwardStore looks past stores and calls that may write the same place.
func forwardStore(v *ir.Value) {
	for earlier := v.Prev(); earlier != nil; earlier = earlier.Prev() {
		if earlier.Op() == ir.Store && earlier.Address() == v.Address() {
			v.Replace(earlier.Arg(0))
			return
		}
	}
}

func dropUnused(v *ir.Value) {
	if v.Type() != ir.Void && !v.HasUses() {
		v.Remove()
	}
}

// dropZero turns -0 + 0 into -0.
func dropZero(v *ir.Value) {
	if v.Arg(1).IsZero() {
		v.Replace(v.Arg(0))
	}
}

// notEqualToLess is wrong for a counter that starts above its bound.
func notEqualToLess(v *ir.Value) {
	if v.Pred() == ir.NE {
		v.SetPred(ir.ULT)
	}
}
