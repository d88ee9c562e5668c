package inline

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// Costs are on LLVM's scale, so that a threshold means about the same in both.
const (
	instrCost = 5
	callCost  = 25 // beyond its instructions: registers are lost across it

	// Inlining the last call of a local function moves its code, and copies none.
	lastCallBonus = 15_000

	hotFrequency  = 8 // runs for each run of the caller
	coldFrequency = 0.02

	maxRecursiveStack = 1024 // bytes that a recursive caller takes in with one call
)

// An outline is what is known of a callee, whatever the call.
type outline struct {
	callsItself bool
	growsStack  bool
	stack       int64 // bytes
	size        int   // the cost of all its code
}

var outlines = &ir.Analysis[outline]{Compute: func(f *ir.Func) (o outline) {
	target := analysis.TargetOf(f)
	for b := f.Entry(); b != nil; b = b.Next() {
		for v := b.First(); v != nil; v = v.Next() {
			o.size += priceOf(target, v)
			o.callsItself = o.callsItself || v.CalledFunc() == f.Global()
			if v.Op() == ir.Alloca {
				o.noteSlot(v)
			}
		}
	}
	return o
}}

func (o *outline) noteSlot(slot *ir.Value) {
	count, fixed := int64(1), slot.Block() == slot.Func().Entry()
	if fixed && slot.NumArgs() > 0 {
		count, fixed = slot.Arg(0).Int64()
	}
	o.growsStack = o.growsStack || !fixed
	o.stack += count * slot.Func().Layout().SizeOf(slot.ElemType())
}

// stackRisk says why the caller's stack might overflow with the callee's slots in its frame, or "".
func (w *worker) stackRisk(callee *ir.Func) string {
	switch o := outlines.Of(callee); {
	case o.growsStack:
		return "it takes stack of a size that is not fixed"
	case w.recursive && o.stack > maxRecursiveStack:
		return "its frame is large, and the caller is recursive"
	}
	return ""
}

// limitFor returns the highest cost at which to inline a call.
func (w *worker) limitFor(call *ir.Value, callee *ir.Func) int {
	limit, caller, frequency := threshold.Get(w.c), w.caller.Attrs(), w.inliner.Frequency(call)
	switch {
	case caller.Has("flatten"):
		return maxGrowth
	case caller.Has("minsize"):
		limit /= 45
	case caller.Has("optsize"), frequency < coldFrequency, call.HasAttr("cold"):
		limit /= 5
	case frequency >= hotFrequency:
		limit = limit * 7 / 3
	case call.HasAttr("inlinehint"), call.HasAttr("hot"):
		limit = limit * 3 / 2
	}
	if callee.Entry() == callee.Last() && !caller.Has("minsize") { // it joins the caller's block, where all of it can be optimised
		limit = limit * 3 / 2
	}
	if g := callee.Global(); g.IsLocal() && isRemovable(g) && hasOneUse(g) {
		limit += lastCallBonus
	}
	return limit
}

func hasOneUse(g *ir.Global) bool {
	uses := 0
	for use := range g.Uses() {
		if !use.InMetadata() {
			uses++
		}
		if uses > 1 {
			return false
		}
	}
	return true
}

// costOf returns what inlining a call adds to its caller, and the size of the code that it copies.
// It stops counting once the cost is over the limit.
func costOf(call *ir.Value, callee *ir.Func, limit int) (cost, size int) {
	args, anyConstant := make([]*ir.Value, len(callee.Params())), false
	for i := range args {
		args[i] = call.Arg(i)
		anyConstant = anyConstant || args[i].IsConst()
	}
	saved := callCost + instrCost*(1+len(args))
	if !anyConstant {
		size = outlines.Of(callee).size
		return size - saved, size
	}
	residue, target := analysis.ResidueOf(callee, args), analysis.TargetOf(callee)
	for b := range residue.Blocks() {
		for v := b.First(); v != nil; v = v.Next() {
			if residue.Const(v) == nil && (v != b.Terminator() || residue.Jump(b) == nil) {
				size += priceOf(target, v)
			}
		}
		if size-saved > limit {
			break
		}
	}
	return size - saved, size
}

func priceOf(target analysis.Target, v *ir.Value) int {
	switch op := v.Op(); {
	case op == ir.Br || op == ir.Ret:
		return 0
	case op == ir.Switch:
		return instrCost * v.NumArgs()
	case op.IsCall() && v.Intrinsic() == "":
		return instrCost*target.Size(v) + callCost
	}
	return instrCost * target.Size(v)
}
