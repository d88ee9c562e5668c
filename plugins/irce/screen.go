package irce

import (
	"iter"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// Most loops have no check. Two quick looks spare them the work of finding counts
// and facts: one comparison ends a loop, and it takes another to make a check.

// branchesOf visits the blocks of l that end in a CondBr, but not those of its inner loops.
func branchesOf(l *analysis.Loop) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for b := range l.OwnBlocks() {
			if b.Terminator().Op() == ir.CondBr && !yield(b) {
				return
			}
		}
	}
}

// hasSeveralTests goes by the look of l's branches alone.
func hasSeveralTests(l *analysis.Loop) bool {
	count := 0
	for b := range branchesOf(l) {
		switch cond := b.Terminator().Arg(0); cond.Op() {
		case ir.ICmp:
			switch fails := leadsToFailure(l, b); {
			case fails && holdsData(l, cond):
				count += 2
			case fails, !isFromMemory(l, cond.Arg(0)) && !isFromMemory(l, cond.Arg(1)):
				count++
			}
		case ir.And, ir.Or, ir.Select, ir.Xor:
			count += 2
		}
		if count > 1 {
			return true
		}
	}
	return count == 1 && len(l.Children()) > 0 // the other may be in an inner loop
}

// hasSeveralSteadyTests reports whether two comparisons in l vary with its counter and nothing else.
// So does a check with bounded data, and one in a loop that a cursor ends.
func hasSeveralSteadyTests(ev *analysis.Evolution, profit func() analysis.Profit, l *analysis.Loop) bool {
	count := 0
	for _, b := range l.Blocks() {
		if b.Terminator().Op() != ir.CondBr || len(l.Children()) > 0 && !l.IsExiting(b) {
			continue
		}
		leaves := leavesOf(b.Out(0))
		if len(leaves) == 1 {
			leaves = leavesOf(b.Out(1))
		}
		for _, c := range leaves {
			if isSteady(ev, l, c.cond) {
				count++
			}
			if holdsData(l, c.cond) && leadsToFailure(l, b) {
				return true
			}
		}
		if count > 1 {
			return true
		}
	}
	if count == 0 || !hasFailure(l) {
		return false
	}
	start, _ := profit().Cursor(l)
	return start != nil
}

func hasFailure(l *analysis.Loop) bool {
	return slices.ContainsFunc(l.Blocks(), func(b *ir.Block) bool { return b.Terminator().Op() == ir.CondBr && leadsToFailure(l, b) })
}

func isSteady(ev *analysis.Evolution, l *analysis.Loop, cond *ir.Value) bool {
	if cond.Op() != ir.ICmp || isFromMemory(l, cond.Arg(0)) || isFromMemory(l, cond.Arg(1)) {
		return false
	}
	varies := false
	for _, side := range cond.Args() {
		if l.IsInvariant(side) {
			continue
		}
		e := ev.Of(side)
		if !isMadeOfInvariants(e, l) || slices.ContainsFunc(e.Loops(), func(inner *analysis.Loop) bool { return inner != l && l.Encloses(inner) }) {
			return false
		}
		varies = varies || e.Varies(l)
	}
	return varies
}

func isMadeOfInvariants(e expr, l *analysis.Loop) bool {
	return e.IsValid() && !slices.ContainsFunc(e.Values(), func(v *ir.Value) bool { return !l.IsInvariant(v) })
}

// leadsToFailure reports whether the CondBr that ends b may leave l because something has gone wrong.
func leadsToFailure(l *analysis.Loop, b *ir.Block) bool {
	return !l.Contains(b.Succ(0)) && isFailure(b.Succ(0)) || !l.Contains(b.Succ(1)) && isFailure(b.Succ(1))
}

// isFromMemory reports whether v is plainly something that each iteration loads.
func isFromMemory(l *analysis.Loop, v *ir.Value) bool {
	return (v.Op() == ir.Load || v.Op().IsCall() && v.Intrinsic() == "") && !l.IsInvariant(v)
}

// isFailure reports whether b starts what a program does when something has gone
// wrong: it aborts, throws or calls a cold function.
func isFailure(b *ir.Block) bool {
	const reach = 32 // instructions
	for v, n := b.FirstNonPhi(), 0; n < reach; n++ {
		switch op := v.Op(); {
		case op == ir.Unreachable, op == ir.Resume,
			op.IsCall() && (v.HasAttr("noreturn") || v.HasAttr("cold") || v.Intrinsic() == "llvm.experimental.deoptimize"):
			return true
		case op == ir.Br, op == ir.Invoke:
			v = v.Block().Succ(0).FirstNonPhi()
		case op.IsTerminator():
			return false
		default:
			v = v.Next()
		}
	}
	return false
}
