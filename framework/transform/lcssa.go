package transform

import (
	"iter"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// CloseLoop puts l in loop-closed SSA form (LCSSA): code outside l gets the values
// of l only through phis on the edges that leave it. It reports false if one is
// still used outside: no phi can carry a token, or take a stack slot to its lifetime marker.
//
// It changes no edge, so the loops that were found before stay good.
func CloseLoop(l *analysis.Loop) bool { return closeBlocks(l, l.Blocks()) }

func closeBlocks(l *analysis.Loop, blocks []*ir.Block) bool {
	c := closer{loop: l, dom: l.Header().Func().Dominators()}
	closed := true
	for _, b := range blocks {
		for v := range b.Instrs() {
			closed = c.close(v) && closed
		}
	}
	return closed
}

// CloseLoops calls [CloseLoop] for several loops of one function, in an order in
// which closing one opens no other.
func CloseLoops(loops ...*analysis.Loop) {
	if len(loops) == 0 {
		return
	}
	forest := analysis.Loops(loops[0].Header().Func())
	chosen := make([]bool, len(forest.All()))
	for _, l := range loops {
		chosen[l.ID()] = true
	}
	// A new phi lands in a loop around the one that is closed, or in a later one.
	var visit func(siblings []*analysis.Loop)
	visit = func(siblings []*analysis.Loop) {
		for _, l := range siblings {
			visit(l.Children())
			if !chosen[l.ID()] {
				continue
			}
			// Nothing escapes from the inner loops that are closed already.
			var open []*ir.Block
			for blocks := l.Blocks(); len(blocks) > 0; {
				if inner := forest.Of(blocks[0]); inner != l && chosen[inner.ID()] {
					blocks = blocks[len(inner.Blocks()):]
				} else {
					open, blocks = append(open, blocks[0]), blocks[1:]
				}
			}
			closeBlocks(l, open)
		}
	}
	visit(forest.Top())
}

// A closer routes the values of a loop through phis.
//
// Outside the loop, a value can change only at a gate: a block whose immediate
// dominator is in the loop. Every other block has the value of the gate above it.
type closer struct {
	loop *analysis.Loop
	dom  *ir.Dominators

	gates    []*ir.Block             // those below the blocks that have been searched
	searched int                     // of the loop's blocks
	gateOf   map[*ir.Block]*ir.Block // the answers of gate; nil until a value escapes
	phis     map[*ir.Block]*ir.Value // by gate, for the value in hand
	uses     []ir.Use
	open     []*ir.Value // phis whose inputs are yet to be set
}

func (c *closer) close(v *ir.Value) bool {
	c.uses = c.uses[:0]
	for use := range v.Uses() {
		if b := use.Block(); !c.loop.Contains(b) && c.dom.IsReachable(b) {
			c.uses = append(c.uses, use)
		}
	}
	if len(c.uses) == 0 {
		return true
	}
	if v.Type().Kind() == ir.TokenKind || slices.ContainsFunc(c.uses, func(use ir.Use) bool { return markedSlot(use.User) == v }) {
		return false
	}
	if c.gateOf == nil {
		c.gateOf = map[*ir.Block]*ir.Block{}
	}
	c.phis = map[*ir.Block]*ir.Value{}
	for _, use := range c.uses {
		use.Set(c.valueIn(use.Block(), v))
	}
	for len(c.open) > 0 {
		phi := c.open[len(c.open)-1]
		c.open = c.open[:len(c.open)-1]
		for i := range phi.Block().NumPreds() {
			phi.SetArg(i, c.valueIn(phi.Block().Pred(i), v))
		}
	}
	return true
}

// searchNextBlock lists the gates below one more block. Listing them all for
// each loop of a nest would cost its size times its depth.
func (c *closer) searchNextBlock() {
	for _, child := range c.dom.Children(c.loop.Blocks()[c.searched]) {
		if !c.loop.Contains(child) {
			c.gates = append(c.gates, child)
		}
	}
	c.searched++
}

// valueIn returns what stands for v in b, which v dominates.
func (c *closer) valueIn(b *ir.Block, v *ir.Value) *ir.Value {
	switch {
	case c.loop.Contains(b):
		return v
	case !c.dom.IsReachable(b):
		return ir.Poison(v.Type())
	}
	gate := c.gate(b)
	phi := c.phis[gate]
	if phi == nil {
		phi = ir.AtStart(gate).Phi(v.Type()).SetName(derivedName(v.Name(), ".lcssa"))
		c.phis[gate] = phi
		c.open = append(c.open, phi)
	}
	return phi
}

// gate returns the gate that dominates b. It climbs the tree and goes through the
// loop's gates at once, since either may be long where the other is short.
func (c *closer) gate(b *ir.Block) *ir.Block {
	found := c.gateOf[b]
	for next, above := 0, b; found == nil; above = c.dom.Idom(above) {
		switch {
		case c.loop.Contains(c.dom.Idom(above)):
			found = above
		case next == len(c.gates):
			c.searchNextBlock()
		case c.dom.Dominates(c.gates[next], b):
			found = c.gates[next]
		default:
			next++
		}
	}
	c.gateOf[b] = found
	return found
}

// closeRecords makes the records after l describe some of its values by the phis that they
// leave through, or not at all. It is for a rewrite that would put the values out of date there.
func closeRecords(l *analysis.Loop, values iter.Seq[*ir.Value]) {
	if !l.Header().Func().HasRecords() {
		return
	}
	for v := range values {
		for record, at := range v.DescribedBy() {
			if !l.Contains(at.Block()) {
				redescribe(record, v, closingPhi(l, v, at.Block()))
			}
		}
	}
}

// closingPhi returns a phi outside l that passes on v and nothing else, in the block near if it can, or else poison.
func closingPhi(l *analysis.Loop, v *ir.Value, near *ir.Block) *ir.Value {
	var found *ir.Value
	for use := range v.Uses() {
		phi := use.User
		if use.Index != 0 || phi.Op() != ir.Phi || l.Contains(phi.Block()) || !onlyMerges(phi, v) {
			continue
		}
		if found == nil || phi.Block() == near || found.Block() != near && phi.ID() < found.ID() {
			found = phi
		}
	}
	if found == nil {
		return ir.Poison(v.Type())
	}
	return found
}

func onlyMerges(phi, v *ir.Value) bool {
	for _, input := range phi.Args() {
		if input != v {
			return false
		}
	}
	return true
}

// derivedName names something after what it comes from, unless that has no name.
func derivedName(name, suffix string) string {
	if name == "" {
		return ""
	}
	return name + suffix
}
