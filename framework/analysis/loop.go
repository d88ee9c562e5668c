package analysis

import (
	"iter"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A Loop is a natural loop: a header, and the blocks that it dominates and that
// lead back to it. Its blocks are those of the time when it was found; what the
// methods say about edges follows the function as it is now.
type Loop struct {
	forest      *LoopForest
	header      *ir.Block
	parent      *Loop
	children    []*Loop
	start, size int32 // its part of forest.blocks
	id, depth   int32
	irreducible bool
}

// ID returns the index of l in [LoopForest.All].
func (l *Loop) ID() int { return int(l.id) }

// Header returns the block through which l is entered.
func (l *Loop) Header() *ir.Block { return l.header }

// Parent returns the loop just around l, or nil.
func (l *Loop) Parent() *Loop { return l.parent }

// Children returns the loops just inside l, in reverse postorder. Do not modify the slice.
func (l *Loop) Children() []*Loop { return l.children }

// Depth returns 1 for an outermost loop, 2 for its children and so on. It is 0 for nil.
func (l *Loop) Depth() int {
	if l == nil {
		return 0
	}
	return int(l.depth)
}

// Blocks returns the blocks of l and of the loops inside it, header first. Each
// comes after all its predecessors but those along cycles. Do not modify the slice.
func (l *Loop) Blocks() []*ir.Block {
	return l.forest.blocks[l.start : l.start+l.size : l.start+l.size]
}

// OwnBlocks visits those of [Loop.Blocks] that are in no inner loop. The others cost nothing,
// so that doing it for each loop of a nest takes time in line with its size, whatever its depth.
func (l *Loop) OwnBlocks() iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for blocks := l.Blocks(); len(blocks) > 0; blocks = blocks[1:] {
			if inner := l.forest.Of(blocks[0]); inner != l {
				blocks = blocks[inner.size-1:]
			} else if !yield(blocks[0]) {
				return
			}
		}
	}
}

// Instrs visits the instructions of [Loop.Blocks], as [ir.Block.Instrs] does.
func (l *Loop) Instrs() iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, b := range l.Blocks() {
			for v := range b.Instrs() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Contains reports whether b is in l or in a loop inside it. It takes constant time.
func (l *Loop) Contains(b *ir.Block) bool { return l.Encloses(l.forest.Of(b)) }

// Encloses reports whether inner is l or lies inside it. It is false for nil.
func (l *Loop) Encloses(inner *Loop) bool {
	return inner != nil && l.start <= inner.start && inner.start < l.start+l.size
}

// IsInvariant reports whether v is defined outside l.
func (l *Loop) IsInvariant(v *ir.Value) bool { return !v.IsInstr() || !l.Contains(v.Block()) }

// HasIrreducible reports whether l holds a cycle that has several entries, and so is no Loop.
func (l *Loop) HasIrreducible() bool { return l.irreducible }

// Latches returns the blocks of l that lead to its header, each once.
func (l *Loop) Latches() []*ir.Block {
	var latches []*ir.Block
	for from := range l.header.Preds() {
		if l.Contains(from) {
			latches = append(latches, from)
		}
	}
	return l.forest.inOrder(latches)
}

// Latch returns the one block of l that leads to its header, or nil if there are several.
func (l *Loop) Latch() *ir.Block { return l.onlyPred(true) }

// Entering returns the one block outside l that leads to its header, or nil if there are several.
func (l *Loop) Entering() *ir.Block { return l.onlyPred(false) }

func (l *Loop) onlyPred(inside bool) *ir.Block {
	var only *ir.Block
	for from := range l.header.Preds() {
		if l.Contains(from) != inside {
			continue
		}
		if only != nil && only != from {
			return nil
		}
		only = from
	}
	return only
}

// Preheader returns [Loop.Entering] if it ends in a plain jump, and otherwise nil.
func (l *Loop) Preheader() *ir.Block {
	if b := l.Entering(); b != nil && b.Terminator().Op() == ir.Br {
		return b
	}
	return nil
}

// Exits returns the edges that leave l, in the order of its blocks.
func (l *Loop) Exits() []ir.Edge {
	var exits []ir.Edge
	for e := range l.exits {
		exits = append(exits, e)
	}
	return exits
}

func (l *Loop) exits(yield func(ir.Edge) bool) {
	for _, b := range l.Blocks() {
		for i := range b.NumSuccs() {
			if !l.Contains(b.Succ(i)) && !yield(b.Out(i)) {
				return
			}
		}
	}
}

// ExitBlocks returns the blocks that [Loop.Exits] lead to, each once, in reverse postorder.
func (l *Loop) ExitBlocks() []*ir.Block {
	var blocks []*ir.Block
	for e := range l.exits {
		blocks = append(blocks, e.To())
	}
	return l.forest.inOrder(blocks)
}

// IsExiting reports whether an edge leaves l from its block b.
func (l *Loop) IsExiting(b *ir.Block) bool {
	for to := range b.Succs() {
		if !l.Contains(to) {
			return true
		}
	}
	return false
}

// String returns the label of l's header.
func (l *Loop) String() string { return l.header.String() }

// A LoopForest holds the loops of a function as it was when they were asked for.
// Unreachable blocks, and blocks made later, are in no loop.
type LoopForest struct {
	dom         *ir.Dominators
	innermost   []*Loop // by block ID
	blocks      []*ir.Block
	top, all    []*Loop
	irreducible bool
}

var loopForests = &ir.Analysis[*LoopForest]{CFGOnly: true, Compute: findLoops}

// Loops returns the loops of f, which are cached until blocks or edges change.
func Loops(f *ir.Func) *LoopForest { return loopForests.Of(f) }

// All returns every loop, each just before those inside it: go through it
// backwards to meet inner loops first. Do not modify the slice.
func (lf *LoopForest) All() []*Loop { return lf.all }

// Top returns the outermost loops, in reverse postorder. Do not modify the slice.
func (lf *LoopForest) Top() []*Loop { return lf.top }

// Of returns the innermost loop that holds b, or nil.
func (lf *LoopForest) Of(b *ir.Block) *Loop {
	if b == nil || b.ID() >= len(lf.innermost) {
		return nil
	}
	return lf.innermost[b.ID()]
}

// IsHeader reports whether b is the header of a loop.
func (lf *LoopForest) IsHeader(b *ir.Block) bool {
	l := lf.Of(b)
	return l != nil && l.header == b
}

// HasIrreducible reports whether the function holds a cycle that has several entries, and so is no [Loop].
func (lf *LoopForest) HasIrreducible() bool { return lf.irreducible }

// inOrder sorts blocks into reverse postorder and drops the repeats.
func (lf *LoopForest) inOrder(blocks []*ir.Block) []*ir.Block {
	slices.SortFunc(blocks, func(a, b *ir.Block) int {
		if d := lf.dom.Rank(a) - lf.dom.Rank(b); d != 0 {
			return d
		}
		return a.ID() - b.ID() // blocks made since have no rank
	})
	return slices.Compact(blocks)
}

var noLoops LoopForest

func findLoops(f *ir.Func) *LoopForest {
	if !MayHaveCycle(f) {
		return &noLoops
	}
	dom := f.Dominators()
	lf := &LoopForest{dom: dom, innermost: make([]*Loop, f.NumBlocks())}
	var search loopSearch
	var sideEntries []ir.Edge
	for rank, b := range slices.Backward(dom.Order()) {
		for i := range b.NumPreds() {
			switch from := b.Pred(i); {
			case !dom.IsReachable(from) || dom.Rank(from) < rank:
			case dom.Dominates(b, from):
				search.work = append(search.work, from)
			default:
				sideEntries = append(sideEntries, b.In(i))
			}
		}
		if len(search.work) > 0 {
			search.collect(lf, b)
		}
	}
	if len(search.outermost) == 0 && len(sideEntries) == 0 {
		return &noLoops
	}
	lf.arrange(len(search.outermost), search.blocks)
	for _, e := range sideEntries {
		lf.irreducible = true
		for l := lf.Of(e.From); l != nil && !l.irreducible; l = l.parent {
			l.irreducible = l.Contains(e.To())
		}
	}
	return lf
}

// MayHaveCycle reports whether f may hold a cycle, be it a [Loop] or not. It is much
// cheaper than [Loops], as it needs no dominators.
func MayHaveCycle(f *ir.Func) bool {
	// No cycle can keep raising the ID.
	for b := f.Entry(); b != nil; b = b.Next() {
		for i := range b.NumSuccs() {
			if b.Succ(i).ID() <= b.ID() {
				return true
			}
		}
	}
	return false
}

// A loopSearch finds loops from the inside out, numbering them as it goes.
type loopSearch struct {
	work      []*ir.Block
	outermost []*Loop // by number: a loop around it, or itself; a union-find forest
	blocks    int     // in all of them
}

// collect makes the loop of header, whose latches are in s.work.
func (s *loopSearch) collect(lf *LoopForest, header *ir.Block) {
	l := &Loop{forest: lf, header: header, size: 1, id: int32(len(s.outermost))}
	s.outermost = append(s.outermost, l)
	lf.innermost[header.ID()] = l
	s.blocks++
	for len(s.work) > 0 {
		b := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		if inner := lf.innermost[b.ID()]; inner == nil {
			lf.innermost[b.ID()] = l
			l.size++
			s.blocks++
		} else if inner = s.root(inner); inner != l {
			inner.parent, s.outermost[inner.id], b = l, l, inner.header
			l.size += inner.size
		} else {
			continue
		}
		for from := range b.Preds() {
			if lf.dom.IsReachable(from) {
				s.work = append(s.work, from)
			}
		}
	}
}

func (s *loopSearch) root(l *Loop) *Loop {
	for s.outermost[l.id] != l {
		s.outermost[l.id] = s.outermost[s.outermost[l.id].id]
		l = s.outermost[l.id]
	}
	return l
}

// arrange lays the blocks out so that each of the n loops has a run of them.
func (lf *LoopForest) arrange(n, blocks int) {
	lf.blocks = make([]*ir.Block, 0, blocks)
	free := make([]int32, n) // by the search's number: where the loop's next block goes
	for _, b := range lf.dom.Order() {
		l := lf.innermost[b.ID()]
		if l == nil {
			continue
		}
		if l.header == b {
			if parent := l.parent; parent != nil {
				l.start, l.depth = free[parent.id], parent.depth+1
				free[parent.id] += l.size
				parent.children = append(parent.children, l)
			} else {
				l.start, l.depth = int32(len(lf.blocks)), 1
				lf.blocks = lf.blocks[:l.start+l.size]
				lf.top = append(lf.top, l)
			}
			free[l.id] = l.start
		}
		lf.blocks[free[l.id]] = b
		free[l.id]++
	}
	lf.all = make([]*Loop, 0, n)
	for _, b := range lf.blocks {
		if l := lf.innermost[b.ID()]; l.header == b {
			l.id = int32(len(lf.all))
			lf.all = append(lf.all, l)
		}
	}
}
