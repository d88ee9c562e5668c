package ir

import "slices"

// PostDominators is the post-dominator tree of a function as it was when the tree
// was asked for. It knows edges only: a call that throws or never returns is not an
// exit. A block without successors is one, and so is one block of each cycle that
// cannot be left. A block that was unreachable or did not exist then is in no tree.
type PostDominators struct {
	nodes []postDomNode // by block ID
}

type postDomNode struct {
	parent      *Block
	enter, exit int32 // its subtree in a walk of the tree; enter is 0 if it is in none
}

var postDominators = &Analysis[*PostDominators]{CFGOnly: true, Compute: findPostDominators}

// PostDominators returns f's post-dominator tree, which is cached until blocks or edges change.
func (f *Func) PostDominators() *PostDominators { return postDominators.Of(f) }

func (d *PostDominators) node(b *Block) postDomNode {
	if int(b.id) >= len(d.nodes) {
		return postDomNode{}
	}
	return d.nodes[b.id]
}

// Ipdom returns the nearest other block that post-dominates b, or nil if the paths from b never meet.
func (d *PostDominators) Ipdom(b *Block) *Block { return d.node(b).parent }

// PostDominates reports whether every path from b to an exit goes through a. So a block post-dominates itself.
func (d *PostDominators) PostDominates(a, b *Block) bool {
	x, y := d.node(a), d.node(b)
	return a == b || x.enter <= y.enter && y.enter < x.exit
}

// Common returns the nearest block that post-dominates both a and b, or nil.
func (d *PostDominators) Common(a, b *Block) *Block {
	for a != nil && !d.PostDominates(a, b) {
		a = d.Ipdom(a)
	}
	return a
}

func findPostDominators(f *Func) *PostDominators {
	dom := f.Dominators()
	s := domSearches.Get().(*domSearch)
	defer domSearches.Put(s)

	// Vertex 1 is no block: it stands for what follows every exit.
	s.number = zeroed(s.number, int(f.numBlocks))
	s.vertices = append(s.vertices[:0], domVertex{}, domVertex{semi: 1, best: 1})
	for _, b := range dom.order {
		if len(b.succs) == 0 {
			s.walkBack(b, dom)
		}
	}
	for _, b := range slices.Backward(dom.order) {
		if s.number[b.id] == 0 {
			s.walkBack(b, dom)
		}
	}
	s.solve(true)

	vertices := s.vertices
	for w := len(vertices) - 1; w > 1; w-- {
		vertices[w].size++
		vertices[vertices[w].idom].size += vertices[w].size
	}
	d := &PostDominators{nodes: make([]postDomNode, f.numBlocks)}
	top := postDomNode{exit: 1}
	for _, v := range vertices[2:] {
		parent, above := vertices[v.idom].block, &top
		if parent != nil {
			above = &d.nodes[parent.id]
		}
		d.nodes[v.block.id] = postDomNode{parent: parent, enter: above.exit, exit: above.exit + 1}
		above.exit += v.size // it grows as the children are placed
	}
	return d
}

// walkBack numbers the reachable blocks that lead to exit and have no number yet.
func (s *domSearch) walkBack(exit *Block, dom *Dominators) {
	visit := func(b *Block, parent int32) int32 {
		n := int32(len(s.vertices))
		s.vertices = append(s.vertices, domVertex{block: b, parent: parent, semi: n, best: n})
		s.number[b.id] = n
		return n
	}
	for at := visit(exit, 1); at != 1; {
		v := &s.vertices[at]
		if int(v.succsSeen) == len(v.block.preds) {
			at = v.parent
			continue
		}
		from := v.block.preds[v.succsSeen].From
		v.succsSeen++
		if s.number[from.id] == 0 && dom.IsReachable(from) {
			at = visit(from, at)
		}
	}
}
