package dfajt

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// tidy folds what the constant states have made constant, and removes what is no longer needed.
func tidy(f *ir.Func, threaded []*ir.Block) {
	isThreaded := make([]bool, f.NumBlocks())
	for _, b := range threaded {
		isThreaded[b.ID()] = true
	}
	transform.RemoveUnreachable(f)
	order := f.Dominators().Order()
	const mostSweeps = 4
	for sweep, changed := 0, true; changed && sweep < mostSweeps; sweep++ {
		changed = false
		for _, b := range order {
			for v := range b.Instrs() {
				var simpler *ir.Value
				switch {
				case v.Op() == ir.Phi:
					simpler = onlyInput(v)
				case isThreaded[b.ID()] && isComputation(v):
					simpler = analysis.Simplify(v)
				}
				if simpler != nil && simpler != v {
					v.ReplaceUses(simpler)
					v.Remove()
					changed = true
				}
			}
		}
	}
	transform.RemoveDeadCode(f)
}

// onlyInput returns the one value other than itself that a phi merges, or nil.
func onlyInput(phi *ir.Value) *ir.Value {
	var only *ir.Value
	for _, input := range phi.Args() {
		if input != phi && input != only {
			if only != nil {
				return nil
			}
			only = input
		}
	}
	return only
}
