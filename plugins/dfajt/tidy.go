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
				if v.Op() != ir.Phi && (!isThreaded[b.ID()] || !isComputation(v)) {
					continue
				}
				if simpler := analysis.Simplify(v); simpler != nil && simpler != v {
					v.ReplaceUses(simpler)
					v.Remove()
					changed = true
				}
			}
		}
	}
	transform.RemoveDeadCode(f)
}
