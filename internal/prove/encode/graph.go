package encode

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A graph is the loops of a function.
type graph struct {
	top       *loop   // the function itself
	loops     []*loop // in the order of the layout
	headed    []*loop // by block: the loop that it is the header of
	innermost []*loop // by block
	rank      []int   // by block: its place in reverse postorder
	outlives  []bool  // by value: it is used outside its loop
}

type loop struct {
	header *ir.Block
	parent *loop
	number int         // in graph.loops
	blocks []*ir.Block // in reverse postorder: its own but for its header, and the headers of its children
	all    []*ir.Block
}

func (g *graph) isBack(e ir.Edge) bool { return g.rank[e.To().ID()] <= g.rank[e.From.ID()] }

func (l *loop) contains(g *graph, block *ir.Block) bool {
	inner := g.innermost[block.ID()]
	for inner != nil && inner != l {
		inner = inner.parent
	}
	return inner == l
}

// findLoops leaves out the edges that constants rule out, unless the loops only correspond with them.
func (p *pair) findLoops() {
	for _, prune := range []bool{true, false} {
		p.source.graph, p.target.graph = newGraph(p.source.f, prune), newGraph(p.target.f, prune)
		if p.mode.Rounds > 0 || len(p.source.graph.loops) == len(p.target.graph.loops) {
			return
		}
	}
	panic(stop{ErrNoInduction})
}

// successors returns where a block may lead.
func successors(block *ir.Block, prune bool) []*ir.Block {
	all, v := slices.Collect(block.Succs()), block.Terminator()
	if !prune || v.Op() != ir.CondBr && v.Op() != ir.Switch || v.Arg(0).Op() != ir.ConstInt {
		return all
	}
	if v.Op() == ir.CondBr && v.Arg(0).IsZero() {
		return all[1:]
	}
	for i := 1; i < v.NumArgs(); i++ {
		if v.Arg(i) == v.Arg(0) {
			return all[i : i+1]
		}
	}
	return all[:1]
}

func newGraph(f *ir.Func, prune bool) *graph {
	n := f.NumBlocks()
	g := &graph{top: &loop{}, headed: make([]*loop, n), innermost: make([]*loop, n), rank: make([]int, n)}
	var order []*ir.Block
	preds := make([][]*ir.Block, n)
	var visit func(block *ir.Block)
	visit = func(block *ir.Block) {
		g.innermost[block.ID()] = g.top
		for _, to := range slices.Backward(successors(block, prune)) {
			preds[to.ID()] = append(preds[to.ID()], block)
			if g.innermost[to.ID()] == nil {
				visit(to)
			}
		}
		order = append(order, block)
	}
	visit(f.Entry())
	slices.Reverse(order)
	for i, block := range order {
		g.rank[block.ID()] = i
	}
	for _, block := range order {
		outer := g.innermost[block.ID()] // outer loops have been found by now
		outer.blocks = append(outer.blocks, block)
		g.findLoop(block, outer, preds)
	}
	for block := range f.Blocks() {
		if l := g.headed[block.ID()]; l != nil {
			l.number, g.loops = len(g.loops), append(g.loops, l)
		}
	}
	g.findOutliving(f)
	return g
}

// findLoop records the loop that a block is the header of, if there is one.
func (g *graph) findLoop(header *ir.Block, outer *loop, preds [][]*ir.Block) {
	isEarlier := func(block *ir.Block) bool { return g.rank[block.ID()] < g.rank[header.ID()] }
	work := slices.DeleteFunc(slices.Clone(preds[header.ID()]), isEarlier)
	if len(work) == 0 {
		return
	}
	l := &loop{header: header, parent: outer, all: []*ir.Block{header}}
	g.headed[header.ID()], g.innermost[header.ID()] = l, l
	for len(work) > 0 {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		if isEarlier(block) {
			unsupported("a loop with two entries")
		}
		if g.innermost[block.ID()] != l {
			g.innermost[block.ID()], l.all = l, append(l.all, block)
			work = append(work, preds[block.ID()]...)
		}
	}
}

func (g *graph) findOutliving(f *ir.Func) {
	g.outlives = make([]bool, f.NumValues())
	for v := range f.Instrs() {
		l := g.innermost[v.Block().ID()]
		if l == nil || l == g.top {
			continue
		}
		for use := range v.Uses() {
			g.outlives[v.ID()] = g.outlives[v.ID()] || !l.contains(g, use.Block())
		}
	}
}
