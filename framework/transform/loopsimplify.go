package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// IsSimplified reports whether l has a preheader, one back edge, and exit blocks
// that only l leads to.
func IsSimplified(l *analysis.Loop) bool {
	if l.Header().NumPreds() != 2 || l.Preheader() == nil {
		return false
	}
	for _, exit := range l.ExitBlocks() {
		for from := range exit.Preds() {
			if !l.Contains(from) {
				return false
			}
		}
	}
	return true
}

// SimplifyLoops gives each of the loops what it lacks to be [IsSimplified], and
// returns them as they are afterwards, in the same order. Edges that cannot be
// split, such as those of an IndirectBr, are left as they are.
//
// The loops must be those of the function as it is now. One call costs time in line
// with the function, however many they are.
func SimplifyLoops(loops ...*analysis.Loop) []*analysis.Loop {
	if len(loops) == 0 {
		return nil
	}
	for _, l := range loops {
		EnsurePreheader(l)
		EnsureLatch(l)
	}
	loops = findAgain(headersOf(loops))
	dedicateExits(loops)
	return findAgain(headersOf(loops))
}

// EnsurePreheader returns the preheader of l, which it makes if need be. It returns
// nil if the edges into l cannot be split.
//
// Only the edges into l's header change, so other loops may be treated next without
// being found again. Until they are, a new block counts as being in no loop.
func EnsurePreheader(l *analysis.Loop) *ir.Block {
	if b := l.Preheader(); b != nil {
		return b
	}
	header := l.Header()
	if header.IsPad() {
		return nil
	}
	outside := slices.DeleteFunc(slices.Collect(header.Preds()), l.Contains)
	return SplitPreds(header, outside, derivedName(header.Name(), ".preheader"))
}

// EnsureLatch returns the source of the only back edge of l, which it makes if there
// are several. It returns nil if they cannot be split. Call it after [EnsurePreheader]:
// a new latch counts as being outside l until the loops are found again.
func EnsureLatch(l *analysis.Loop) *ir.Block {
	header, backEdges := l.Header(), 0
	for from := range header.Preds() {
		if l.Contains(from) {
			backEdges++
		}
	}
	if backEdges == 1 {
		return l.Latch()
	}
	if header.IsPad() {
		return nil
	}
	latches := l.Latches()
	latch := SplitPreds(header, latches, derivedName(header.Name(), ".backedge"))
	if latch == nil {
		return nil
	}
	latch.MoveAfter(latches[len(latches)-1])
	return latch
}

// dedicateExits splits each exit block that one of the loops shares with other code.
func dedicateExits(loops []*analysis.Loop) {
	f := loops[0].Header().Func()
	forest := analysis.Loops(f)
	// By loop ID: the innermost of the given loops that is or holds it.
	chosen := make([]*analysis.Loop, len(forest.All()))
	for _, l := range loops {
		chosen[l.ID()] = l
	}
	for _, l := range forest.All() {
		if chosen[l.ID()] == nil && l.Parent() != nil {
			chosen[l.ID()] = chosen[l.Parent().ID()]
		}
	}
	leaving := make([][]*ir.Block, len(chosen)) // by loop ID: its blocks that lead to the exit in hand
	var sharers []*analysis.Loop
	for _, exit := range f.Dominators().Order() {
		sharers = sharers[:0]
		for from := range exit.Preds() {
			inner := forest.Of(from)
			if inner == nil {
				continue
			}
			if l := chosen[inner.ID()]; l != nil && !l.Contains(exit) {
				if len(leaving[l.ID()]) == 0 {
					sharers = append(sharers, l)
				}
				leaving[l.ID()] = append(leaving[l.ID()], from)
			}
		}
		groups := make([][]*ir.Block, len(sharers))
		for i, l := range sharers {
			groups[i], leaving[l.ID()] = leaving[l.ID()], nil
		}
		if len(groups) > 1 || len(groups) == 1 && len(groups[0]) < exit.NumPreds() {
			splitExit(exit, groups)
		}
	}
}

// splitExit gives each group of predecessors a block of its own in front of exit.
// [SplitPreds] for each would take quadratic time where thousands of loops share it.
func splitExit(exit *ir.Block, groups [][]*ir.Block) {
	pad := exit.FirstNonPhi()
	if exit.IsPad() && (pad.Op() != ir.LandingPad || pad.Type().Kind() == ir.TokenKind) {
		return
	}
	groupOf := map[*ir.Block]int{}
	for i, group := range groups {
		for _, from := range group {
			groupOf[from] = i + 1
		}
	}
	edges := make([][]ir.Edge, len(groups)+1) // the first are those of no group
	for i := range exit.NumPreds() {
		e := exit.In(i)
		edges[groupOf[e.From]] = append(edges[groupOf[e.From]], e)
	}
	name := derivedName(exit.Name(), ".loopexit")
	if !exit.IsPad() {
		for _, group := range edges[1:] {
			if !slices.ContainsFunc(group, isComputedJump) {
				gatherEdges(exit, group, name)
			}
		}
		return
	}
	// Only unwinding may lead to a pad, so every way in gets a pad of its own.
	caught := ir.AtEnd(exit).Phi(pad.Type())
	for _, group := range edges {
		if len(group) > 0 {
			for _, e := range group {
				e.SetInput(caught, ir.Poison(pad.Type()))
			}
			middle := gatherEdges(exit, group, name)
			middle.Out(0).SetInput(caught, ir.AtEnd(middle).Copy(pad))
		}
	}
	pad.Replace(caught)
}

func isComputedJump(e ir.Edge) bool {
	op := e.From.Terminator().Op()
	return op == ir.IndirectBr || op == ir.CallBr
}

func headersOf(loops []*analysis.Loop) []*ir.Block {
	headers := make([]*ir.Block, len(loops))
	for i, l := range loops {
		headers[i] = l.Header()
	}
	return headers
}

// findAgain returns the loops that now have the given headers.
func findAgain(headers []*ir.Block) []*analysis.Loop {
	forest := analysis.Loops(headers[0].Func())
	loops := make([]*analysis.Loop, len(headers))
	for i, header := range headers {
		loops[i] = forest.Of(header)
	}
	return loops
}
