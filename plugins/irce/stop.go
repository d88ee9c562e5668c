package irce

import (
	"github.com/llpass/llpass/framework/ir"
)

// A ticker is a value that an exit compares and that steps by 1 or -1, so that it
// tells the iterations apart and spares the loop a count of its own.
type ticker struct {
	value *ir.Value // nil if there is none
	line
}

func (s *survey) tickerOf(c *counter) ticker {
	stay, _ := s.staying(c.block)
	_, longest := s.facts.Bounds(c.BackEdges)
	test := leavesOf(stay)[0].cond // only the first is sure not to be poison
	if longest == nil || test.Op() != ir.ICmp || !test.Arg(0).Type().IsInt() {
		return ticker{}
	}
	for _, side := range test.Args() {
		start, step, ok := s.ev.Of(side).Affine(s.loop)
		if n, _ := step.Int64(); ok && (n == 1 || n == -1) && longest.BitLen() <= side.Type().Bits() {
			return ticker{side, line{start, []expr{step}}}
		}
	}
	return ticker{}
}

// replaceStop makes the branch of an edge that stays in a loop leave it when the ticker is at
// stop. Without a ticker, the edge must be the back edge, and a new count is used.
func replaceStop(header *ir.Block, stay ir.Edge, ticker, stop *ir.Value) {
	if ticker == nil {
		ticker = addCount(header, stay, stop.Type())
	}
	branch, pred := stay.From.Terminator(), ir.NE
	if stay.Index == 1 {
		pred = ir.EQ
	}
	branch.SetArg(0, ir.Before(branch).Cmp(pred, ticker, stop))
}

// addStop adds to a back edge a way out, which is taken when a new count is at stop. It returns that edge.
func addStop(header *ir.Block, back ir.Edge, to *ir.Block, stop *ir.Value) ir.Edge {
	if back.From.Terminator().Op() != ir.Br {
		back = back.Split("irce.latch").Out(0)
	}
	count, b := addCount(header, back, stop.Type()), ir.AtEnd(back.From)
	b.CondBr(b.Cmp(ir.NE, count, stop), header, to)
	return back.From.Out(1)
}

// addCount gives a loop a phi that counts its iterations from 0.
func addCount(header *ir.Block, back ir.Edge, t *ir.Type) *ir.Value {
	count := ir.AtStart(header).Phi(t).SetName("irce.count")
	for i := range header.NumPreds() {
		count.SetArg(i, ir.Zero(t))
	}
	back.SetInput(count, ir.AtEnd(back.From).Add(count, ir.Int(t, 1)))
	return count
}
