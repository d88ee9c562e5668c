package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file skips a test along the edges that decide it, by copying its small block onto them.
//
//	if c { f(); s = 1 } else { g(); s = 2 }    =>    if c { f(); h() } else { g() }
//	if s == 1 { h() }

// A thread is a set of edges into a block that all go on to one of its successors.
type thread struct {
	onward ir.Edge
	edges  []ir.Edge
}

// threadKnownOutcomes sends the edges into b that decide its CondBr or Switch to where that would.
func (s *simplifier) threadKnownOutcomes(b *ir.Block) bool {
	test := b.Terminator()
	cond := test.Arg(0)
	if b.NumPreds() < 2 || cond.Block() == b && !b.HasPhis() || b.IsPad() {
		return false
	}
	// Beyond opt, the test may be a switch, or computed from phis.
	computed := test.Op() == ir.Switch || cond.Block() == b && cond.Op() != ir.Phi
	if computed && (s.keepBranches || !threadPhiConstants.Get(s.c) || !simplifyCondBranch.Get(s.c)) {
		return false
	}
	// Skipping a header would peel the loop, or give it a second entry.
	if s.isLoopHeader(b) && (computed || keepLoops.Get(s.c)) {
		return false
	}
	threads := s.findThreads(b)
	if len(threads) == 0 {
		return false
	}
	size, ok := s.sizeToCopy(b)
	if !ok {
		return false
	}
	// A copy is the last resort, as other rewrites may yet remove the test.
	if computed && size > 0 && s.postpone(b) {
		return false
	}
	live, ok := s.liveBlocks(b)
	if !ok {
		return false
	}
	changed, budget := false, maxSmallBlockSize.Get(s.c)
	for _, t := range threads {
		to := t.onward.To()
		if to == b || slices.Contains(live, to) || computed && !s.isWorthThreading(t, size, budget) {
			continue
		}
		budget -= size
		s.copyOntoEdges(b, t)
		changed = s.did("threaded-test")
	}
	return changed
}

// findThreads groups the edges into b that decide its test by where that sends them.
func (s *simplifier) findThreads(b *ir.Block) []thread {
	if b.NumSuccs() > maxSearchedCases {
		return nil
	}
	var threads []thread
	for i := range b.NumPreds() {
		e := b.In(i)
		outcome := outcomeAlong(e)
		if outcome == nil || e.From == b || !canRedirect(e.From) {
			continue
		}
		onward := edgeFor(b, outcome)
		k := slices.IndexFunc(threads, func(t thread) bool { return t.onward.To() == onward.To() })
		if k < 0 {
			k, threads = len(threads), append(threads, thread{onward: onward})
		}
		threads[k].edges = append(threads[k].edges, e)
	}
	return threads
}

// outcomeAlong returns the integer that the condition of e.To() is after e, or nil.
// The answer is the same for all the edges between two blocks.
func outcomeAlong(e ir.Edge) *ir.Value {
	b, before := e.To(), e.From.Terminator()
	outcome := constantOf(b.Terminator().Arg(0), func(v *ir.Value) *ir.Value {
		if v.Block() == b {
			if v.Op() != ir.Phi {
				return nil
			}
			if v = e.Input(v); v.IsConst() {
				return v
			}
		}
		if before.Op() == ir.CondBr && before.Arg(0) == v {
			return valueOnEdge(e)
		}
		return nil
	}, foldDepth)
	if outcome == nil || outcome.Op() != ir.ConstInt {
		return nil
	}
	return outcome
}

// sizeToCopy counts the instructions of b that serve more than its test, and reports whether b may be copied.
func (s *simplifier) sizeToCopy(b *ir.Block) (size int, ok bool) {
	test, length, limit := b.Terminator(), 0, maxSmallBlockSize.Get(s.c)
	for v := b.FirstNonPhi(); v != test; v = v.Next() {
		if length++; length > 4*limit || !analysis.CanDuplicate(v) {
			return 0, false
		}
		if !servesOnly(v, test) && !servesAssumption(v) {
			size++
		}
	}
	return size, size <= limit
}

// servesOnly reports whether v does nothing but compute the condition of test.
func servesOnly(v, test *ir.Value) bool {
	for range foldDepth {
		if analysis.HasSideEffects(v) {
			break
		}
		if v = v.OnlyUser(); v == nil || v == test {
			return v == test
		}
	}
	return false
}

// servesAssumption reports whether v is an assumption, or does nothing but compute one.
func servesAssumption(v *ir.Value) bool {
	for range foldDepth {
		if v.Intrinsic() == "llvm.assume" {
			return true
		}
		user := v.OnlyUser()
		if user == nil || user.Block() != v.Block() || user.Op() == ir.Phi || analysis.HasSideEffects(v) {
			break
		}
		v = user
	}
	return false
}

// liveBlocks returns the blocks at whose start a value of b is needed, and false if they are too many to search.
func (s *simplifier) liveBlocks(b *ir.Block) (live []*ir.Block, ok bool) {
	limit := maxThreadingLiveBlocks.Get(s.c)
	add := func(other *ir.Block) bool {
		if other != b && !slices.Contains(live, other) {
			live = append(live, other)
		}
		return len(live) <= limit
	}
	for v := range b.Instrs() {
		for use := range v.Uses() {
			if !add(use.Block()) {
				return nil, false
			}
		}
	}
	for i := 0; i < len(live); i++ {
		for pred := range live[i].Preds() {
			if !add(pred) {
				return nil, false
			}
		}
	}
	return live, true
}

// isWorthThreading reports whether skipping a computed test pays for the copy, and leaves loops in shape.
func (s *simplifier) isWorthThreading(t thread, size, budget int) bool {
	if s.isLoopHeader(t.onward.To()) && keepLoops.Get(s.c) {
		return false
	}
	return size == 0 || size <= budget && !s.f.Attrs().Has("optsize") && !s.f.Attrs().Has("minsize")
}

// copyOntoEdges gives the edges of t a copy of b that jumps on without the test.
func (s *simplifier) copyOntoEdges(b *ir.Block, t thread) {
	preds := make([]*ir.Block, len(t.edges))
	for i, e := range t.edges {
		preds[i] = e.From
	}
	to, name := t.onward.To(), ""
	if to.Name() != "" {
		name = to.Name() + ".critedge"
	}
	middle := transform.SplitPreds(b, preds, name)
	e, clone := middle.Out(0), transform.NewClone(".c")
	var copies []*ir.Value
	for v := range b.Instrs() {
		switch at := ir.AtEnd(middle); {
		case v.Op() == ir.Phi:
			clone.Set(v, e.Input(v))
		case v.Op().IsTerminator():
			clone.CopyRecords(at, v)
		default:
			twin := clone.CopyInstr(at, v)
			copies = append(copies, twin)
			if c := constantOf(twin, noKnowledge, 1); c != nil {
				clone.Set(v, c)
			}
		}
	}
	e.Redirect(to)
	for phi := range to.Phis() {
		e.SetInput(phi, clone.Value(t.onward.Input(phi)))
	}
	for _, v := range slices.Backward(copies) {
		s.dropIfDead(v)
	}
	for phi := range middle.Phis() {
		s.dropIfDead(phi)
	}
	middle.Terminator().SetDebugLoc(b.Terminator().DebugLoc())
	s.touch(middle)
}
