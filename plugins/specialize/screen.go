package specialize

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// findLastTests returns, by value ID, one more than the rank of the last block with a branch
// or a select that depends on the value in the same trip, and 0 if there is none.
func findLastTests(f *ir.Func) []int32 {
	dom, last := f.Dominators(), make([]int32, f.NumValues())
	raise := func(v *ir.Value, rank int32) {
		if v.ID() >= 0 {
			last[v.ID()] = max(last[v.ID()], rank)
		}
	}
	for rank, b := range slices.Backward(dom.Order()) {
		for v := b.Terminator(); v != nil; v = v.Prev() {
			op := v.Op()
			if op == ir.CondBr || op == ir.Switch || op == ir.Select {
				raise(v.Arg(0), int32(rank)+1)
			}
			if last[v.ID()] == 0 || op != ir.Phi && !isComputation(v) {
				continue
			}
			for i, arg := range v.Args() {
				if op != ir.Phi || dom.IsReachable(b.Pred(i)) && dom.Rank(b.Pred(i)) < rank {
					raise(arg, last[v.ID()])
				}
			}
		}
	}
	return last
}

func isComputation(v *ir.Value) bool {
	op := v.Op()
	return op.IsBinary() || op.IsCast() || op == ir.ICmp || op == ir.Select
}

// mayKnowMore reports whether an edge into a join may know something that is tested later and
// that the other edges do not. Most do not, and following a path costs far more than this.
func (x *explorer) mayKnowMore(e ir.Edge) bool {
	join := e.To()
	for phi := range join.Phis() {
		if input := e.Input(phi); x.lastTest[phi.ID()] > 0 && (input.IsConst() || isNarrow(input)) {
			return true
		}
	}
	const mostBlocks = 8
	top := x.dom.Idom(join)
	for b, n := e.From, 0; n < mostBlocks; b, n = x.dom.Idom(b), n+1 {
		branch := b.Terminator()
		if (branch.Op() == ir.CondBr || branch.Op() == ir.Switch) && x.isTestedAgain(branch.Arg(0), join, conditionDepth) {
			return true
		}
		if b == top {
			break
		}
	}
	return false
}

// isNarrow reports whether v's operation alone says something about it.
func isNarrow(v *ir.Value) bool {
	switch v.Op() {
	case ir.ZExt, ir.SExt, ir.And, ir.LShr, ir.URem, ir.Select, ir.Phi:
		r, ok := analysis.RangeOf(v)
		return ok && !r.IsFull()
	}
	return v.Op() == ir.GEP || v.Op() == ir.Alloca // it may be known not to be null
}

// conditionDepth is how far back from a condition the screen looks.
const conditionDepth = 5

// isTestedAgain reports whether v, or a value that an outcome of v would bound, is tested from a join on.
func (x *explorer) isTestedAgain(v *ir.Value, join *ir.Block, depth int) bool {
	switch {
	case v.ID() < 0:
		return false
	case int(x.lastTest[v.ID()]) > x.dom.Rank(join):
		return true
	case depth == 0 || !isComputation(v) || v.Type() != ir.I1 && v.NumArgs() > 1 && !v.Arg(1).IsConst():
		return false
	}
	for _, arg := range v.Args() {
		if x.isTestedAgain(arg, join, depth-1) {
			return true
		}
	}
	return false
}
