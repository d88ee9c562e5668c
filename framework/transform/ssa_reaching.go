package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// reaching works out which definition of one variable reaches each place that is
// asked about.
//
// Walking back from those places gives a graph whose roots are the definitions and
// whose other nodes are the starts of the blocks where the variable is live. A node
// needs a phi if paths from two roots or phis first meet there.
type reaching struct {
	original *ir.Value
	nodes    []reachNode
	slots    []reachSlot // by block ID
	touched  []*ir.Block // whose slots are in use
	roots    map[*ir.Value]int32
	links    []reachLink
	order    []int32 // the nodes that a root reaches, in reverse postorder
	unfilled []int32 // nodes whose new phis have no inputs yet
}

// noNode ends a list, and stands for no node. Index 0 of nodes and links is unused.
const noNode = 0

type reachNode struct {
	block   *ir.Block // nil for a root
	value   *ir.Value // a root's definition, or the phi once it is made
	source  int32     // the root or join whose value arrives here
	in, out int32     // the first links into and out of the node
	isJoin  bool
	seen    bool
}

type reachLink struct {
	from, to        int32
	nextIn, nextOut int32
}

// A reachSlot holds the nodes for a block's start and for its definition.
type reachSlot struct{ start, def int32 }

func (r *reaching) reset(original *ir.Value, defs []definition) {
	for _, b := range r.touched {
		r.slots[b.ID()] = reachSlot{}
	}
	if n := original.Func().NumBlocks(); len(r.slots) < n {
		r.slots = append(r.slots, make([]reachSlot, n-len(r.slots))...)
	}
	r.original, r.touched = original, r.touched[:0]
	r.nodes, r.links = append(r.nodes[:0], reachNode{}), append(r.links[:0], reachLink{})
	r.roots = nil
	for _, def := range defs {
		if def.block != nil {
			r.slots[def.block.ID()].def = r.root(def)
			r.touched = append(r.touched, def.block)
		}
	}
}

// root returns the node of a definition. Blocks that define the same value from
// elsewhere share one, so that no phi merges a value with itself.
func (r *reaching) root(def definition) int32 {
	n := int32(len(r.nodes))
	if def.value.Block() != def.block {
		if shared, ok := r.roots[def.value]; ok {
			return shared
		}
		if r.roots == nil {
			r.roots = map[*ir.Value]int32{}
		}
		r.roots[def.value] = n
	}
	r.nodes = append(r.nodes, reachNode{value: def.value, source: n})
	return n
}

func (r *reaching) atStart(b *ir.Block) int32 {
	slot := &r.slots[b.ID()]
	if slot.start == noNode {
		r.touched = append(r.touched, b)
		if b == b.Func().Entry() {
			slot.start = r.root(definition{b, ir.Poison(r.original.Type())})
		} else {
			slot.start = int32(len(r.nodes))
			r.nodes = append(r.nodes, reachNode{block: b})
		}
	}
	return slot.start
}

func (r *reaching) atEnd(b *ir.Block) int32 {
	if def := r.slots[b.ID()].def; def != noNode {
		return def
	}
	return r.atStart(b)
}

func (r *reaching) before(v *ir.Value) int32 {
	b := v.Block()
	if def := r.slots[b.ID()].def; def != noNode {
		if w := r.nodes[def].value; w.Block() == b && w.Precedes(v) {
			return def
		}
	}
	return r.atStart(b)
}

// solve finds the source of every node.
func (r *reaching) solve() {
	for n := int32(1); int(n) < len(r.nodes); n++ { // the list grows
		if b := r.nodes[n].block; b != nil {
			for pred := range b.Preds() {
				from := r.atEnd(pred)
				r.links = append(r.links, reachLink{from, n, r.nodes[n].in, r.nodes[from].out})
				r.nodes[n].in, r.nodes[from].out = int32(len(r.links)-1), int32(len(r.links)-1)
			}
		}
	}
	r.sort()
	// A sweep sees only the edges that go forward. One that goes back may show a
	// further join, whose phi the next sweep carries on.
	for again := true; again; {
		for _, n := range r.order {
			r.nodes[n].source = noNode
		}
		for _, n := range r.order {
			source, agreed := r.arriving(n)
			if node := &r.nodes[n]; node.isJoin || !agreed {
				node.isJoin, source = true, n
			}
			r.nodes[n].source = source
		}
		again = false
		for _, n := range r.order {
			if node := &r.nodes[n]; !node.isJoin {
				_, agreed := r.arriving(n)
				node.isJoin, again = !agreed, again || !agreed
			}
		}
	}
}

// arriving returns the source of the predecessors of n that have one, and whether they agree.
func (r *reaching) arriving(n int32) (source int32, agreed bool) {
	for l := r.nodes[n].in; l != noNode; l = r.links[l].nextIn {
		switch s := r.nodes[r.links[l].from].source; {
		case source == noNode:
			source = s
		case s != noNode && s != source:
			return source, false
		}
	}
	return source, true
}

// sort lists in order the nodes that the roots reach. It uses up the out lists.
func (r *reaching) sort() {
	r.order = r.order[:0]
	var stack []int32
	for root := int32(1); int(root) < len(r.nodes); root++ {
		if r.nodes[root].block != nil {
			continue
		}
		for stack = append(stack, root); len(stack) > 0; {
			n := stack[len(stack)-1]
			if r.nodes[n].out == noNode {
				if stack = stack[:len(stack)-1]; n != root {
					r.order = append(r.order, n)
				}
				continue
			}
			link := r.links[r.nodes[n].out]
			r.nodes[n].out = link.nextOut
			if to := &r.nodes[link.to]; !to.seen {
				to.seen, stack = true, append(stack, link.to)
			}
		}
	}
	slices.Reverse(r.order)
}

// existing returns the value at node n, or poison if there is none without a new phi.
func (r *reaching) existing(n int32) *ir.Value {
	if v := r.nodes[r.nodes[n].source].value; v != nil {
		return v
	}
	return ir.Poison(r.original.Type())
}

// materialize returns the value at node n. A phi that it makes waits for fillPhis.
func (r *reaching) materialize(n int32) *ir.Value {
	source := r.nodes[n].source
	if node := &r.nodes[source]; node.isJoin && node.value == nil {
		node.value = ir.AtEnd(node.block).Phi(r.original.Type()).SetName(r.original.Name())
		r.unfilled = append(r.unfilled, source)
	}
	return r.existing(n)
}

// fillPhis sets the inputs of the new phis, which may take more, and appends them all to phis.
func (r *reaching) fillPhis(phis []*ir.Value) []*ir.Value {
	for i := 0; i < len(r.unfilled); i++ {
		node := r.nodes[r.unfilled[i]]
		for k := range node.block.NumPreds() {
			node.value.SetArg(k, r.materialize(r.atEnd(node.block.Pred(k))))
		}
		phis = append(phis, node.value)
	}
	r.unfilled = r.unfilled[:0]
	return phis
}
