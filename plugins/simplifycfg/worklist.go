package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

type blockState uint8

const (
	queued     blockState = 1 << iota
	edited                // its neighbours have yet to be queued
	loopHeader            // a cycle led back to it when the round began
)

// manyEdges is where a visit gets dear. Such a block waits until the others are
// done, so that it is not visited again for each of its neighbours.
const manyEdges = 64

// A worklist holds the blocks that a rewrite may newly apply to.
type worklist struct {
	state        []blockState // by block ID
	light, heavy []*ir.Block
	touched      []*ir.Block // by the rewrite in hand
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
	w.touched = slices.AppendSeq(append(w.touched, b), b.Succs())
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

func (s *simplifier) findLoopHeaders() {
	clear(s.state)
	dom := s.f.Dominators()
	for rank, b := range dom.Order() {
		for succ := range b.Succs() {
			if dom.Rank(succ) <= rank {
				*s.stateOf(succ) |= loopHeader
			}
		}
	}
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
	var batch []*ir.Block
	for len(s.light)+len(s.heavy) > 0 {
		if len(s.light) > 0 {
			batch, s.light = s.light, batch[:0]
		} else {
			batch, s.heavy = s.heavy, batch[:0]
		}
		for _, b := range batch {
			if *s.stateOf(b)&queued != 0 {
				s.visit(b)
			}
		}
	}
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
