package specialize

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// copy gives the tail's edges blocks of their own, and folds their instructions. It
// returns the edges that they do not need.
func (t *tail) copy() []cut {
	blocks := make([]*ir.Block, len(t.steps))
	for i, s := range t.steps {
		blocks[i] = s.block
	}
	clone := transform.CloneBlocks(blocks, t.edges[0].From, ".sp")
	for _, e := range t.edges {
		clone.Redirect(e)
	}
	clone.RepairSSA()
	var cuts []cut
	for _, s := range t.steps {
		for _, f := range s.folds {
			v := clone.Value(f.instr)
			if f.constant != nil {
				v.ReplaceUses(f.constant)
			} else {
				v.ReplaceUses(v.Arg(f.operand))
			}
		}
		cuts = append(cuts, cut{clone.Block(s.block), s.impossible})
	}
	return cuts
}

// A cut names edges that are never taken.
type cut struct {
	block *ir.Block
	edges []int // ascending, and not all
}

func (c cut) apply() {
	b := c.block
	if len(c.edges) == 0 {
		return
	}
	if b.Terminator().Op() == ir.CondBr {
		transform.JumpTo(b, b.Succ(1-c.edges[0]))
		return
	}
	for _, i := range slices.Backward(c.edges) {
		if i > 0 {
			b.Out(i).Remove()
		}
	}
	if c.edges[0] == 0 {
		last := b.Out(b.NumSuccs() - 1)
		b.Out(0).Redirect(last.To())
	}
	transform.FoldTerminator(b)
}

// tidy folds what the copies have made constant, and removes what is no longer needed.
func tidy(f *ir.Func) {
	transform.RemoveUnreachable(f)
	for _, b := range f.Dominators().Order() {
		for v := range b.Instrs() {
			if v.Op() != ir.Phi && !isComputation(v) {
				continue
			}
			if simpler := analysis.Simplify(v); simpler != nil {
				v.Replace(simpler)
			}
		}
	}
	for b := range f.Blocks() {
		transform.FoldTerminator(b)
	}
	transform.RemoveUnreachable(f)
	transform.RemoveDeadCode(f)
}
