package ir

import (
	"slices"
	"sync"
)

// Dominators is the dominator tree of a function as it was when the tree was
// asked for. A block that was unreachable or did not exist then is in no tree.
type Dominators struct {
	nodes    []domNode // by block ID
	order    []*Block
	children []*Block
	version  uint64
}

type domNode struct {
	idom        *Block
	enter, exit int32 // its subtree in a walk of the tree; enter is 0 if unreachable
	depth       int32
	rank        int32 // in order
	kids, end   int32 // its children
}

// Dominators returns f's dominator tree, which is cached until blocks or edges change.
func (f *Func) Dominators() *Dominators {
	if f.dominators == nil || f.dominators.version != f.cfgVersion {
		f.dominators = findDominators(f)
	}
	return f.dominators
}

var outsideTree domNode

func (d *Dominators) node(b *Block) *domNode {
	if int(b.id) >= len(d.nodes) {
		return &outsideTree
	}
	return &d.nodes[b.id]
}

// Order returns the reachable blocks in reverse postorder: each comes after its
// dominators, and after all its predecessors but those along cycles. Do not modify it.
func (d *Dominators) Order() []*Block { return d.order }

// Rank returns the index of a reachable block in [Dominators.Order].
func (d *Dominators) Rank(b *Block) int { return int(d.node(b).rank) }

// IsReachable reports whether a path leads from the entry to b.
func (d *Dominators) IsReachable(b *Block) bool { return d.node(b).enter != 0 }

// Idom returns b's parent in the tree, or nil.
func (d *Dominators) Idom(b *Block) *Block { return d.node(b).idom }

// Children returns the blocks whose Idom is b, in reverse postorder. Do not modify the slice.
func (d *Dominators) Children(b *Block) []*Block {
	n := d.node(b)
	return d.children[n.kids:n.end:n.end]
}

// Depth returns the number of blocks above b in the tree.
func (d *Dominators) Depth(b *Block) int { return int(d.node(b).depth) }

// Dominates reports whether every path from the entry to b goes through a. So a
// block dominates itself, and every block dominates an unreachable one.
func (d *Dominators) Dominates(a, b *Block) bool {
	x, y := d.node(a), d.node(b)
	return y.enter == 0 || x.enter <= y.enter && y.enter < x.exit
}

// EdgeDominates reports whether every path from the entry to b takes the edge e.
func (d *Dominators) EdgeDominates(e Edge, b *Block) bool {
	to := e.To()
	if !d.Dominates(to, b) {
		return false
	}
	for _, other := range to.preds {
		if other != e && !d.Dominates(to, other.From) {
			return !d.IsReachable(b)
		}
	}
	return true
}

// Common returns the deepest block that dominates two reachable blocks.
func (d *Dominators) Common(a, b *Block) *Block {
	if d.Depth(a) > d.Depth(b) {
		a, b = b, a
	}
	for !d.Dominates(a, b) {
		a = d.Idom(a)
	}
	return a
}

// IsAvailable reports whether v may be used just before the instruction at.
func (d *Dominators) IsAvailable(v, at *Value) bool {
	switch {
	case !v.IsInstr():
		return true
	case v.block == nil:
		return false
	case v.op == Invoke || v.op == CallBr:
		return v.op == CallBr && v.block != at.block && d.Dominates(v.block, at.block) ||
			d.EdgeDominates(Edge{v.block, 0}, at.block)
	case v.block == at.block:
		return v.Precedes(at) || !d.IsReachable(at.block)
	}
	return d.Dominates(v.block, at.block)
}

// DominatesUse reports whether v may be the operand of a use. A phi needs it at the end of an edge.
func (d *Dominators) DominatesUse(v *Value, use Use) bool {
	if use.User.op != Phi {
		return d.IsAvailable(v, use.User)
	}
	e := use.User.block.preds[use.Index]
	if v == e.From.last {
		return v.op != Invoke || e.Index == 0 || !d.IsReachable(e.From)
	}
	return d.IsAvailable(v, e.From.last)
}

// domSearch is the scratch space of the Lengauer-Tarjan algorithm, with path
// compression. Its vertices are numbered from 1 in depth-first preorder.
type domSearch struct {
	number   []int32 // by block ID
	vertices []domVertex
	path     []int32
}

type domVertex struct {
	block                              *Block
	parent, semi, idom, ancestor, best int32
	bucket, nextInBucket               int32
	succsSeen, size                    int32
}

var domSearches = sync.Pool{New: func() any { return new(domSearch) }}

// roomForTree takes only the first few trees from the arena, which keeps them until f is released.
func (f *Func) roomForTree() ([]domNode, []*Block) {
	const mostKept = 8
	a, n := f.arena, int(f.numBlocks)
	if f.module.whole || a.trees == mostKept {
		return make([]domNode, n), make([]*Block, 2*n)
	}
	a.trees++
	return a.treeNodes.many(n), a.treeBlocks.many(2 * n)
}

func findDominators(f *Func) *Dominators {
	s := domSearches.Get().(*domSearch)
	defer domSearches.Put(s)
	nodes, blocks := f.roomForTree()
	d := &Dominators{nodes: nodes, version: f.cfgVersion}
	d.order, d.children = s.walk(f, blocks[:f.numBlocks:f.numBlocks]), blocks[f.numBlocks:]
	s.solve(false)

	vertices := s.vertices
	for w := len(vertices) - 1; w > 1; w-- {
		v := &vertices[w]
		parent := &vertices[v.idom]
		v.size++
		parent.size += v.size
		d.nodes[v.block.id].idom = parent.block
		d.nodes[parent.block.id].end++
	}
	vertices[1].size++
	next := int32(0)
	for rank, b := range d.order {
		n := &d.nodes[b.id]
		n.rank, n.kids, n.end, next = int32(rank), next, next, next+n.end
		if n.enter = 1; n.idom != nil {
			parent := &d.nodes[n.idom.id]
			n.enter, n.depth = parent.exit, parent.depth+1
			parent.exit += vertices[s.number[b.id]].size
			d.children[parent.end] = b
			parent.end++
		}
		n.exit = n.enter + 1 // grows as the children are placed
	}
	return d
}

// walk numbers the reachable blocks, and returns them in reverse postorder at the end of order.
func (s *domSearch) walk(f *Func, order []*Block) []*Block {
	s.number = zeroed(s.number, int(f.numBlocks))
	s.vertices = append(slices.Grow(s.vertices[:0], int(f.numBlocks)+1), domVertex{}, domVertex{block: f.first, semi: 1, best: 1})
	s.number[f.first.id] = 1
	free := len(order)
	for at := int32(1); at != 0; {
		v := &s.vertices[at]
		left := len(v.block.succs) - int(v.succsSeen)
		if left == 0 {
			free--
			order[free], at = v.block, v.parent
			continue
		}
		v.succsSeen++
		// The last successor goes first, which puts it last in the order.
		if to := v.block.succs[left-1].to; s.number[to.id] == 0 {
			n := int32(len(s.vertices))
			s.vertices = append(s.vertices, domVertex{block: to, parent: at, semi: n, best: n})
			s.number[to.id], at = n, n
		}
	}
	return order[free:]
}

// solve finds each vertex's immediate dominator, with the edges turned round if reversed is set.
func (s *domSearch) solve(reversed bool) {
	vertices := s.vertices
	for w := int32(len(vertices) - 1); w > 1; w-- {
		v := &vertices[w]
		v.semi = v.parent
		if reversed {
			for _, e := range v.block.succs {
				v.semi = min(v.semi, vertices[s.eval(s.number[e.to.id])].semi)
			}
		} else {
			for _, e := range v.block.preds {
				if from := s.number[e.From.id]; from != 0 {
					v.semi = min(v.semi, vertices[s.eval(from)].semi)
				}
			}
		}
		v.nextInBucket, vertices[v.semi].bucket = vertices[v.semi].bucket, w
		v.ancestor = v.parent
		for u := vertices[v.parent].bucket; u != 0; u = vertices[u].nextInBucket {
			if best := s.eval(u); vertices[best].semi < vertices[u].semi {
				vertices[u].idom = best
			} else {
				vertices[u].idom = v.parent
			}
		}
		vertices[v.parent].bucket = 0
	}
	for w := 2; w < len(vertices); w++ {
		if v := &vertices[w]; v.idom != v.semi {
			v.idom = vertices[v.idom].idom
		}
	}
}

// eval returns the vertex with the least semidominator between w and the root of its tree so far.
func (s *domSearch) eval(w int32) int32 {
	vertices, path := s.vertices, s.path[:0]
	for u := w; vertices[vertices[u].ancestor].ancestor != 0; u = vertices[u].ancestor {
		path = append(path, u)
	}
	for i := len(path) - 1; i >= 0; i-- {
		v := &vertices[path[i]]
		up := &vertices[v.ancestor]
		if vertices[up.best].semi < vertices[v.best].semi {
			v.best = up.best
		}
		v.ancestor = up.ancestor
	}
	s.path = path
	return vertices[w].best
}
