package ir

import "slices"

// A loopNest is the natural loops of a function, as far as it takes to tell whose a loop ID is.
type loopNest struct {
	innermost []*nestLoop // by block ID
	loops     []*nestLoop // inner ones first
	work      []*Block
}

type nestLoop struct {
	header  *Block
	latches []*Block
	parent  *nestLoop
	depth   int
	tangled bool // it may lie in a cycle that has several entries
	id      Meta // what all its latches bear, if they agree

	descent descent // once a pass has ended
	melted  bool    // of an old loop: it may now run iterations of a loop around it

	root *nestLoop // while the loops are found: itself, or one around it
}

func findLoopNest(f *Func) loopNest {
	dom := f.Dominators()
	nest := loopNest{innermost: make([]*nestLoop, f.numBlocks)}
	tangledFrom := len(dom.order) // the least rank that a later block leads to, without closing a loop
	for rank, b := range slices.Backward(dom.order) {
		for _, s := range b.succs {
			if !dom.Dominates(s.to, b) {
				tangledFrom = min(tangledFrom, dom.Rank(s.to))
			}
		}
		var latches []*Block
		for _, e := range b.preds {
			if dom.IsReachable(e.From) && dom.Dominates(b, e.From) {
				latches = append(latches, e.From)
			}
		}
		if len(latches) > 0 {
			nest.add(&nestLoop{header: b, latches: latches, tangled: tangledFrom <= rank, id: sharedLoopID(latches)}, dom)
		}
	}
	for _, l := range slices.Backward(nest.loops) {
		if l.parent != nil {
			l.depth = l.parent.depth + 1
		}
	}
	return nest
}

// add gives l the blocks and loops that lie between its header and its latches.
func (n *loopNest) add(l *nestLoop, dom *Dominators) {
	l.root = l
	n.loops = append(n.loops, l)
	n.innermost[l.header.id] = l
	for n.work = append(n.work, l.latches...); len(n.work) > 0; {
		b := n.work[len(n.work)-1]
		n.work = n.work[:len(n.work)-1]
		if n.innermost[b.id] == nil {
			n.innermost[b.id] = l
		} else {
			inner := n.innermost[b.id].outermost()
			if inner == l {
				continue
			}
			inner.parent, inner.root = l, l
			b = inner.header
		}
		for _, e := range b.preds {
			if dom.IsReachable(e.From) {
				n.work = append(n.work, e.From)
			}
		}
	}
}

func (l *nestLoop) outermost() *nestLoop {
	for l.root != l {
		l.root = l.root.root
		l = l.root
	}
	return l
}

// commonLoop returns the innermost loop that holds both, or nil.
func commonLoop(a, b *nestLoop) *nestLoop {
	for a != b {
		switch {
		case a == nil || b == nil:
			return nil
		case a.depth > b.depth:
			a = a.parent
		default:
			b = b.parent
		}
	}
	return a
}

func sharedLoopID(latches []*Block) Meta {
	id := latches[0].borneLoopID()
	if slices.ContainsFunc(latches, func(latch *Block) bool { return latch.borneLoopID() != id }) {
		return Meta{}
	}
	return id
}

func (b *Block) borneLoopID() Meta {
	if b.last == nil {
		return Meta{}
	}
	return b.last.Meta(loopKind)
}
