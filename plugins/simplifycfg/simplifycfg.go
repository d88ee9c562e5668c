// Package simplifycfg removes blocks and branches, turns small branches into
// selects, and gives switches cheaper forms.
//
//	if a {
//		if b {              =>    r = a && b ? x + 1 : x
//			r = x + 1
//
// It is a collection of local rewrites, with a file for each family. Each keeps
// the behaviour of every run that was defined: code is moved to where it runs more
// often only if it is cheap, has no side effect and cannot fail, and then loses the
// hints that held only behind its branch. Conditions are joined by selects, so that
// poison in the second does no harm when the first decides. An instruction that
// stands for two keeps only what holds for both.
//
// Debug information decides nothing. A variable that was assigned in a block that
// is gone is marked as optimised out, and never left with a stale value.
//
// Loop headers keep their shape unless keep-loops is off, and a branch on undef is left alone.
package simplifycfg

import (
	"sync"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass simplifies the control flow of each function.
var Pass = &pass.Pass{
	Name:    "simplifycfg",
	Doc:     "remove blocks and branches, and give switches cheaper forms",
	Options: options,
	Func:    run,
}

const (
	// maxRounds bounds the walks over the whole function. The worklist does nearly
	// everything in the first, and the last finds that nothing is left.
	maxRounds = 12

	// fuelPerValue bounds the rewrites, so that two which undo each other must stop.
	fuelPerValue = 8
)

// A simplifier holds the state for one function. Its rewrites report whether they changed anything.
type simplifier struct {
	c      *pass.Context
	f      *ir.Func
	target analysis.Target
	fuel   int

	// keepBranches spares conditional branches for a fuzzer, whose coverage counts them.
	keepBranches bool

	// Addresses that were taken for an IndirectBr mean nothing once the last is gone, unless the code still names them.
	hadIndirectBr, addressesAreSpent bool
	namedAddresses                   map[*ir.Value]bool

	worklist
	tests priorTests

	// Room that the rewrite in hand may fill.
	cases    []switchCase
	outcomes []outcome
	terms    []term
}

// simplifiers keeps their tables from one function to the next.
var simplifiers = sync.Pool{New: func() any { return new(simplifier) }}

func run(c *pass.Context, f *ir.Func) error {
	s, _ := simplifiers.Get().(*simplifier)
	s.c, s.f = c, f
	if b := f.Entry(); b.Next() == nil {
		s.cutDeadEnd(b)
		s.trimBeforeUnreachable(b)
	} else if !hasTrappingConstant(f) {
		s.simplifyFunc()
	}
	s.c, s.f, s.namedAddresses = nil, nil, nil
	simplifiers.Put(s)
	return nil
}

// hasTrappingConstant reports whether f uses a constant that may divide by zero, as
// only LLVM 14 can spell. The rewrites take it that an operand is safe anywhere.
func hasTrappingConstant(f *ir.Func) bool {
	if f.Module().Release() > 14 {
		return false
	}
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			if arg.IsConst() && !analysis.IsSpeculatable(arg) {
				return true
			}
		}
	}
	return false
}

func (s *simplifier) simplifyFunc() {
	s.target, s.keepBranches = analysis.TargetOf(s.f), s.f.Attrs().Has("optforfuzzing")
	s.hadIndirectBr, s.addressesAreSpent = false, false
	s.fuel = fuelPerValue * (s.f.NumValues() + 8)
	for round := 0; round < maxRounds && s.fuel > 0; round++ {
		before := s.f.Version()
		s.tidyFunc()
		s.visitAll()
		if round > 0 || s.f.Version() == before {
			// These cost more and find less, so they wait until the function has shrunk.
			s.foldDominatedBranches()
			s.mergeIdenticalBlocks()
		}
		if s.f.Version() == before {
			return
		}
	}
	s.did("gave-up")
	s.removeUnreachable()
}

// tidyFunc removes the code that cannot run, and leaves one exit of each kind.
func (s *simplifier) tidyFunc() {
	blocks := 0
	for b := range s.f.Blocks() {
		s.cutDeadEnd(b)
		s.hadIndirectBr = s.hadIndirectBr || endsIn(b, ir.IndirectBr)
		blocks++
	}
	if s.findLoopHeaders() < blocks {
		s.removeUnreachable()
	}
	s.addressesAreSpent = s.hadIndirectBr && s.findNamedAddresses()
	s.mergeExits(ir.Ret, "common.ret")
	if s.f.Global().Personality() != nil {
		s.mergeExits(ir.Resume, "common.resume")
	}
}

func (s *simplifier) removeUnreachable() {
	s.c.Count("unreachable-block", transform.RemoveUnreachable(s.f))
}

// simplifyBlock makes the first rewrite that applies to b.
func (s *simplifier) simplifyBlock(b *ir.Block) bool {
	if s.foldTerminator(b) {
		return true
	}
	if b.HasPhis() && (s.foldTrivialPhis(b) || s.mergeDuplicatePhis(b) || s.cutUndefinedEdges(b) || s.foldPartlyUndefinedPhis(b)) {
		return true
	}
	if s.mergeIntoPred(b) {
		return true
	}
	if b.NumPreds() > 1 && (s.sinkCommonCode(b) || s.mergeInvokes(b) || s.flattenDiamond(b)) {
		return true
	}
	switch v := b.Terminator(); v.Op() {
	case ir.Br:
		return s.bypassEmptyBlock(b) || s.fillTakenBlock(b) || s.sweepArm(b)
	case ir.CondBr:
		return s.simplifyBranch(b)
	case ir.Switch:
		return s.foldRepeatedTest(b) || s.mergeTestIntoPreds(b) || s.threadKnownOutcomes(b) ||
			s.simplifySwitch(v) || s.hoistCommonCode(b)
	case ir.IndirectBr:
		return s.simplifyIndirectBr(b)
	case ir.Resume:
		return s.removeResumingPads(b)
	case ir.CleanupRet:
		return s.mergeCleanups(b) || s.removeEmptyCleanup(b)
	case ir.Unreachable:
		return s.trimBeforeUnreachable(b) || s.cutEdgesToUnreachable(b)
	}
	return false
}

func (s *simplifier) simplifyBranch(b *ir.Block) bool {
	if s.keepBranches || !simplifyCondBranch.Get(s.c) {
		return false
	}
	return s.foldRepeatedTest(b) || s.mergeTestIntoPreds(b) || s.switchOnCompareChain(b) ||
		s.foldImpliedBranch(b) || s.foldIntoCommonDest(b) || s.hoistCommonCode(b) || s.speculateTriangle(b) ||
		s.threadKnownOutcomes(b) || s.widenDeoptExit(b) || s.mergeBareBranch(b) || s.mergeConditionalStores(b) ||
		s.mergeMirroredBranches(b)
}

// did counts a rewrite, and returns true.
func (s *simplifier) did(counter string) bool {
	s.c.Count(counter, 1)
	return true
}
