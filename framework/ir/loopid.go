package ir

import "slices"

// A loop's ID, its !llvm.loop, makes promises such as mustprogress that hold for no other
// loop. So it stays with the loop, and not with the branch that happens to bear it.
//
// Before a pass first changes an edge, the function notes its loops. A block that is split
// off or copied remembers which of them it comes from. When the pass ends, each loop that
// is still one of the old ones gets that one's ID on its back edges, and all other
// branches lose theirs.

const loopKind = "llvm.loop"

// oldLoops are the loops of a function as the pass in hand found them.
type oldLoops struct {
	loopNest
	blocks int32                // a block with a lower ID is old
	ids    map[Meta]bool        // all that a branch bore
	opens  map[*Block]*nestLoop // the blocks at which an iteration starts
}

// noOldLoops stands for the loops of a function in which none has an ID.
var noOldLoops oldLoops

// loopNotes are what a block knows, for one pass, of the loop that it is in.
type loopNotes struct {
	home   *nestLoop // of a new block: the old loop that its code comes from
	known  bool      // home is set, if only to nil
	stated *Meta     // by SetLoopID
	byHand bool      // the pass has set the attachment itself
}

// LoopID returns the !llvm.loop of the loop whose header is b, or the zero Meta.
func (b *Block) LoopID() Meta {
	if b.loop.stated != nil {
		return *b.loop.stated
	}
	b.fn.noteLoops()
	if home, _ := b.home(); home != nil {
		return home.id
	}
	return Meta{}
}

// SetLoopID gives the loop whose header is b an ID from [Func.NewLoopID], or none. The
// back edges get it when the pass ends. Only a pass that changes a loop's properties, or
// what its iterations are, has to call it: otherwise a loop and its copies keep theirs.
func (b *Block) SetLoopID(id Meta) {
	b.fn.noteLoops()
	b.save()
	b.fn.changed()
	b.loop.stated = &id
	b.fn.statedLoops = true
}

// noteLoops must be called before an edge or a loop ID changes.
func (f *Func) noteLoops() {
	if f.oldLoops != nil {
		return
	}
	f.oldLoops = &noOldLoops
	var ids map[Meta]bool
	for b := f.first; b != nil; b = b.next {
		if id := b.borneLoopID(); !id.IsNil() {
			if ids == nil {
				ids = map[Meta]bool{}
			}
			ids[id] = true
		}
	}
	if ids == nil {
		return
	}
	old := &oldLoops{loopNest: findLoopNest(f), blocks: f.settledBlocks, ids: ids, opens: map[*Block]*nestLoop{}}
	for _, l := range old.loops {
		old.opens[l.header] = l
	}
	f.oldLoops = old
}

// home returns the old loop that b's code was directly in. It reports false if b holds no old code.
func (b *Block) home() (*nestLoop, bool) {
	if old := b.fn.oldLoops; old != nil && b.id < old.blocks {
		return old.innermost[b.id], true
	}
	return b.loop.home, b.loop.known
}

// descendFrom notes that b gets code of the block from.
func (b *Block) descendFrom(from *Block) {
	if _, known := b.home(); known || from == nil || from.fn != b.fn {
		return
	}
	if home, known := from.home(); known {
		b.save()
		b.loop.home, b.loop.known = home, true
	}
}

// noteSkip is told that e is about to lead to another block. If it thereby skips the start
// of an outer loop's iteration, an inner loop may come to run that iteration as its own.
func (old *oldLoops) noteSkip(e Edge, to *Block) {
	outer := old.opens[e.To()]
	if outer == nil || to.id >= old.blocks {
		return
	}
	for _, end := range [...]*Block{e.From, to} {
		home, _ := end.home()
		if commonLoop(home, outer) != outer {
			continue
		}
		for inner := home; inner != outer; inner = inner.parent {
			inner.melted = true
		}
	}
	if old.innermost[to.id] == outer {
		old.opens[to] = outer
	}
}

// recordHomes lets the old blocks keep their homes when they are renumbered.
// It reports whether loop IDs have to be settled afterwards.
func (f *Func) recordHomes() bool {
	if !f.statedLoops && (f.cfgVersion == f.settledCFG || f.oldLoops == nil || f.oldLoops.ids == nil) {
		return false
	}
	for b := f.first; b != nil; b = b.next {
		b.loop.home, b.loop.known = b.home()
	}
	return true
}

// A descent says where the code of a loop comes from.
type descent struct {
	within *nestLoop // the innermost old loop that held all of it
	known  bool      // there is old code

	// Of its blocks that are in no inner loop: some were directly in within, some
	// in a loop inside that, and some have had their ID set by the pass.
	hasOwn, hasInner, byHand bool
}

func (d *descent) include(home *nestLoop) {
	if d.known {
		home = commonLoop(d.within, home)
	}
	d.within, d.known = home, true
}

// settleLoopIDs puts the ID of each loop on its back edges, and on nothing else.
func (f *Func) settleLoopIDs() {
	nest := findLoopNest(f)
	traceDescents(f, nest)
	wanted := make(map[*Block]Meta, len(nest.loops))
	taken := map[Meta]bool{}
	for _, l := range slices.Backward(nest.loops) {
		id := f.oldLoops.idFor(l)
		if !id.IsNil() && (taken[id] || isBesideOriginal(l, id, nest)) {
			id = f.NewLoopID(id.resolve().elems[min(id.Len(), 1):]...)
		}
		taken[id] = true
		for _, latch := range l.latches {
			if other, shared := wanted[latch]; shared && other != id {
				wanted[latch] = Meta{} // it closes two loops, and would speak for both
			} else {
				wanted[latch] = id
			}
		}
	}
	for b := f.first; b != nil; b = b.next {
		var id Meta
		if nest.innermost[b.id] != nil {
			id = wanted[b]
		}
		if b.Terminator() != nil && b.borneLoopID() != id {
			b.last.attach(loopKind, id)
		}
	}
}

func traceDescents(f *Func, nest loopNest) {
	for b := f.first; b != nil; b = b.next {
		if l := nest.innermost[b.id]; l != nil && b.loop.known {
			l.descent.include(b.loop.home)
		}
	}
	for _, l := range nest.loops {
		if l.descent.known && l.parent != nil {
			l.parent.descent.include(l.descent.within)
		}
	}
	for b := f.first; b != nil; b = b.next {
		if l := nest.innermost[b.id]; l != nil {
			d := &l.descent
			d.hasOwn = d.hasOwn || b.loop.home == d.within
			d.hasInner = d.hasInner || b.loop.known && b.loop.home != d.within
			d.byHand = d.byHand || b.loop.byHand
		}
	}
}

// isBesideOriginal reports whether l is a copy of the old loop with the given ID, which is still there.
func isBesideOriginal(l *nestLoop, id Meta, nest loopNest) bool {
	was := l.descent.within
	if was == nil || was.id != id || was.header == l.header || !was.header.placed {
		return false
	}
	original := nest.innermost[was.header.id]
	return original != nil && original.header == was.header
}

// idFor returns the ID that l, a loop of the function as it is now, is to have.
func (old *oldLoops) idFor(l *nestLoop) Meta {
	switch {
	case l.header.loop.stated != nil:
		return *l.header.loop.stated
	case !l.id.IsNil() && !old.ids[l.id]:
		return l.id // the pass has put it there
	}
	d := l.descent
	was := d.within
	if was == nil || was.melted || was.tangled && !l.tangled {
		return Meta{}
	}
	switch {
	case l.header.loop.known && l.header.loop.home != was, !d.hasOwn:
		return Meta{}
	case d.hasInner && isParallel(was.id):
		return Meta{} // an inner loop is gone, whose iterations may depend on each other
	}

	around := l.parent
	for around != nil && around.descent.within == was {
		around = around.parent
	}
	if was.parent != nil && !l.tangled && (around == nil || around.descent.within != was.parent) {
		return Meta{} // the loop around is gone, perhaps into this one
	}

	// A part of the old loop, and a loop that the pass looks after, keep no more than they bear.
	isByHand := func(b *Block) bool { return b.loop.byHand }
	isPart := l.parent != around && l.parent.descent.hasOwn
	if l.id != was.id && (isPart || d.byHand || slices.ContainsFunc(l.latches, isByHand)) {
		return Meta{}
	}
	return was.id
}

func isParallel(id Meta) bool {
	return slices.ContainsFunc(id.resolve().elems, func(property Meta) bool {
		return property.At(0).Text() == "llvm.loop.parallel_accesses"
	})
}
