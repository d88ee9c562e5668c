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

	worklist
}

func run(c *pass.Context, f *ir.Func) error {
	s := &simplifier{c: c, f: f, fuel: fuelPerValue * (f.NumValues() + 8)}
	if f.Entry().Next() == nil && f.Entry().NumSuccs() == 0 {
		s.cutDeadEnd(f.Entry())
		s.trimBeforeUnreachable(f.Entry())
		return nil
	}
	s.target, s.keepBranches = analysis.TargetOf(f), f.Attrs().Has("optforfuzzing")
	for range maxRounds {
		before := f.Version()
		s.round()
		if f.Version() == before {
			return nil
		}
		if s.fuel <= 0 {
			break
		}
	}
	c.Count("gave-up", 1)
	s.removeUnreachable()
	return nil
}

// round runs the rewrites that look at the whole function once, and the local ones until they are done.
func (s *simplifier) round() {
	for b := range s.f.Blocks() {
		s.cutDeadEnd(b)
	}
	s.findLoopHeaders()
	s.foldDominatedBranches()
	s.removeUnreachable()
	s.mergeExits(ir.Ret, "common.ret")
	s.mergeExits(ir.Resume, "common.resume")
	s.visitAll()
	s.mergeIdenticalBlocks()
}

func (s *simplifier) removeUnreachable() {
	s.c.Count("unreachable-block", transform.RemoveUnreachable(s.f))
}

// simplifyBlock makes the first rewrite that applies to b.
func (s *simplifier) simplifyBlock(b *ir.Block) bool {
	if s.foldTerminator(b) {
		return true
	}
	if b.HasPhis() && (s.foldTrivialPhis(b) || s.mergeDuplicatePhis(b) || s.cutUndefinedEdges(b)) {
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
		return s.bypassEmptyBlock(b)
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
