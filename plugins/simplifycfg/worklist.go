package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

type blockState uint8

const (
	queued     blockState = 1 << iota
	postponed             // it is in the heavy list for the sake of one rewrite
	edited                // its neighbours have yet to be queued
	loopHeader            // a cycle led back to it when the round began
	loopLatch             // from here
	reached               // by the search for loop headers
	onPath                // of that search
)

// manyEdges is where a visit gets dear. Such a block waits until the others are
// done, so that it is not visited again for each of its neighbours.
const manyEdges = 64

// A worklist holds the blocks that a rewrite may newly apply to.
type worklist struct {
	state        []blockState // by block ID
	light, heavy []*ir.Block
	batch        []*ir.Block // being visited
	inHeavyBatch bool
	touched      []*ir.Block // by the rewrite in hand
	path         []ir.Edge   // that the search for loop headers takes next from each block on its path
}

func (w *worklist) stateOf(b *ir.Block) *blockState {
	if b.ID() >= len(w.state) {
		w.state = append(w.state, make([]blockState, b.Func().NumBlocks()+8-len(w.state))...)
	}
	return &w.state[b.ID()]
}

func (w *worklist) isLoopHeader(b *ir.Block) bool { return *w.stateOf(b)&loopHeader != 0 }

// touch says that b is new, or has lost or gained instructions or edges.
func (w *worklist) touch(b *ir.Block) { w.touched = append(w.touched, b) }

// touchSuccs must be called before b loses edges, unless b is the block being visited.
func (w *worklist) touchSuccs(b *ir.Block) {
	w.touch(b)
	for i := range b.NumSuccs() {
		w.touch(b.Succ(i))
	}
}

// postpone puts off a rewrite whose cost is the size of b until nothing light is left, as b
// may yet grow. It reports false if that time has come.
func (w *worklist) postpone(b *ir.Block) bool {
	if state := w.stateOf(b); !w.inHeavyBatch && *state&postponed == 0 {
		*state |= postponed
		w.heavy = append(w.heavy, b)
	}
	return !w.inHeavyBatch
}

func (w *worklist) enqueue(b *ir.Block) {
	state := w.stateOf(b)
	switch {
	case *state&queued != 0:
	case b.NumPreds()+b.NumSuccs() >= manyEdges:
		w.heavy = append(w.heavy, b)
	default:
		w.light = append(w.light, b)
	}
	*state |= queued
}

// findLoopHeaders marks the blocks that a depth-first search comes back to, and returns how many it reached.
func (s *simplifier) findLoopHeaders() int {
	clear(s.state)
	s.path = slices.Grow(s.path[:0], s.f.NumBlocks()) // growing by steps would take five times the room
	*s.stateOf(s.f.Entry()) = reached | onPath
	count := 1
	for s.path = append(s.path[:0], s.f.Entry().Out(0)); len(s.path) > 0; {
		e := &s.path[len(s.path)-1]
		if e.Index == e.From.NumSuccs() {
			*s.stateOf(e.From) &^= onPath
			s.path = s.path[:len(s.path)-1]
			continue
		}
		to := e.To()
		e.Index++
		if state := s.stateOf(to); *state&onPath != 0 {
			*state |= loopHeader
			*s.stateOf(e.From) |= loopLatch
		} else if *state&reached == 0 {
			*state |= reached | onPath
			s.path = append(s.path, to.Out(0))
			count++
		}
	}
	return count
}

// visitAll visits each block in layout order, and then those that rewrites touch.
// Rewrites may meet cycles that have been cut off, which the next round removes.
func (s *simplifier) visitAll() {
	for b := range s.f.Blocks() {
		*s.stateOf(b) |= queued
	}
	for b := range s.f.Blocks() {
		s.visit(b)
	}
	for len(s.light)+len(s.heavy) > 0 {
		if s.inHeavyBatch = len(s.light) == 0; s.inHeavyBatch {
			s.batch, s.heavy = s.heavy, s.batch[:0]
			slices.Reverse(s.batch) // a chain of empty blocks is cheapest to bypass from its end
		} else {
			s.batch, s.light = s.light, s.batch[:0]
		}
		for _, b := range s.batch {
			state := s.stateOf(b)
			if s.inHeavyBatch && *state&postponed != 0 {
				*state = *state&^postponed | queued
			}
			if *state&queued != 0 {
				s.visit(b)
			}
		}
	}
	s.inHeavyBatch = false
}

func (s *simplifier) visit(b *ir.Block) {
	state := s.stateOf(b)
	if *state&edited != 0 {
		for pred := range b.Preds() {
			s.enqueue(pred)
		}
		for succ := range b.Succs() {
			s.enqueue(succ)
		}
	}
	*s.stateOf(b) &^= queued | edited
	for s.fuel > 0 && !b.IsRemoved() {
		s.touched = s.touched[:0]
		s.touchSuccs(b)
		if !s.simplifyBlock(b) {
			return
		}
		s.fuel--
		s.settle()
	}
}

// settle removes the touched blocks that nothing leads to, and queues the rest.
func (s *simplifier) settle() {
	for i := 0; i < len(s.touched); i++ {
		switch b := s.touched[i]; {
		case b.IsRemoved():
		case b != s.f.Entry() && (b.NumPreds() == 0 || b.NumPreds() <= b.NumSuccs() && b.OnlyPred() == b):
			s.touchSuccs(b)
			b.Remove()
			s.did("unreachable-block")
		default:
			*s.stateOf(b) |= edited
			s.enqueue(b)
		}
	}
}
