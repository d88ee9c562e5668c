package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file makes one branch of two that follow each other.
//
//	if a { if b { t } }    =>    if a && b { t }

// A shortcut is a branch that goes either to a second branch, or straight to one of its targets.
type shortcut struct {
	first, second ir.Edge // the edges of the two branches to that common target
}

// shortcutBy returns the shortcut, if there is one, whose first branch leads to the second along e.
func shortcutBy(e ir.Edge) (shortcut, bool) {
	pred, b := e.From, e.To()
	if pred == b || !endsIn(pred, ir.CondBr) {
		return shortcut{}, false
	}
	first := pred.Out(1 - e.Index)
	for i := range 2 {
		if b.Succ(i) == first.To() && first.To() != b {
			return shortcut{first, b.Out(i)}, true
		}
	}
	return shortcut{}, false
}

// join makes the first branch decide for both. The second's condition cond must be available there.
// It returns the edge that leads to the second branch, which the caller must redirect.
func (sc shortcut) join(cond *ir.Value, name string) ir.Edge {
	pred, b := sc.first.From, sc.second.From
	br := pred.Terminator()
	at, lead := ir.Before(br), br.Arg(0)
	if sc.first.Index != sc.second.Index {
		lead = negated(at, lead)
		br.SwapSuccs()
	}
	common, other := sc.second.Index, 1-sc.second.Index
	op := ir.Or
	if common == 1 {
		op = ir.And
	}
	joined := logical(at, op, lead, cond).SetName(name)

	outer, weighted := weightsOrEven(br)
	if inner, innerWeighted := weightsOrEven(b.Terminator()); weighted || innerWeighted {
		if weighted && joined.Op() == ir.Select {
			joined.SetWeights(outer...)
		}
		outer[common] = outer[common]*sum(inner) + outer[other]*inner[common]
		outer[other] *= inner[other]
		br.SetWeights(outer...)
	}
	setCondition(br, joined)
	return pred.Out(other)
}

// foldIntoCommonDest copies a cheap block into the predecessors that share a target with its branch.
func (s *simplifier) foldIntoCommonDest(b *ir.Block) bool {
	br := b.Terminator()
	cond := br.Arg(0)
	if cond.Block() != b || b.HasPhis() || cond.OnlyUser() == nil || b.Succ(0) == b || b.Succ(1) == b {
		return false
	}
	if op := cond.Op(); !isCompare(cond) && !op.IsBinary() && op != ir.Select && op != ir.Trunc {
		return false
	}
	shortcuts := make([]shortcut, 0, 4)
	for i := range b.NumPreds() {
		sc, ok := shortcutBy(b.In(i))
		if ok && sameInputs(sc.first, sc.second) && !s.isLikely(sc.first) && s.isCheapToJoin(sc) {
			shortcuts = append(shortcuts, sc)
		}
	}
	if len(shortcuts) == 0 || !speculateBlocks.Get(s.c) || !s.isCheapToCopyUp(b, len(shortcuts)) {
		return false
	}
	for _, sc := range shortcuts {
		s.copyUp(sc)
		s.touch(sc.first.From)
		s.did("common-dest")
	}
	return true
}

func (s *simplifier) isCheapToJoin(sc shortcut) bool {
	cost := analysis.CostBasic
	if lead := sc.first.From.Terminator().Arg(0); sc.first.Index != sc.second.Index && (!isCompare(lead) || lead.OnlyUser() == nil) {
		cost += analysis.CostBasic
	}
	return cost <= branchFoldThreshold.Get(s.c)
}

// isCheapToCopyUp reports whether the code of b may run in some predecessors, whether or not they lead to b.
func (s *simplifier) isCheapToCopyUp(b *ir.Block, copies int) bool {
	const longest = 32 // even free instructions take time to copy
	br, limit := b.Terminator(), bonusInstThreshold.Get(s.c)
	vectorLimit := limit * branchFoldVectorMultiplier.Get(s.c)
	bonus, length, vector := 0, 0, false
	for v := b.First(); v != br; v = v.Next() {
		if length++; length > longest+limit || !analysis.IsSpeculatable(v) || !isUsedLocally(v) {
			return false
		}
		vector = vector || v.Type().IsVector() || v.NumArgs() > 0 && v.Arg(0).Type().IsVector()
		if v != br.Arg(0) && s.target.Cost(v) != analysis.CostFree {
			if bonus += copies; bonus > max(limit, vectorLimit) {
				return false
			}
		}
	}
	return bonus <= limit || vector
}

// copyUp runs the second block of a shortcut in the first, and joins their branches.
func (s *simplifier) copyUp(sc shortcut) {
	pred, b := sc.first.From, sc.second.From
	onward := b.Out(1 - sc.second.Index)
	pullRecords(b, pred)

	var originals, copies []*ir.Value
	copyOf := func(v *ir.Value) *ir.Value {
		if i := slices.Index(originals, v); i >= 0 {
			return copies[i]
		}
		return v
	}
	for v := range b.Instrs() {
		switch {
		case v.Op().IsTerminator():
		case b.NumPreds() == 1:
			transform.Hoist(v, pred.Terminator(), false)
		default:
			twin := ir.AtEnd(pred).Copy(v).SetName(v.Name())
			for i, arg := range twin.Args() {
				twin.SetArg(i, copyOf(arg))
			}
			transform.DropUBHints(twin)
			twin.SetDebugLoc(ir.Meta{})
			originals, copies = append(originals, v), append(copies, twin)
		}
	}
	e := sc.join(copyOf(b.Terminator().Arg(0)), "or.cond")
	e.Redirect(onward.To())
	for phi := range onward.To().Phis() {
		e.SetInput(phi, copyOf(onward.Input(phi)))
	}
}

// mergeBareBranch joins a block that holds only a branch with the predecessors that share a target with it.
func (s *simplifier) mergeBareBranch(b *ir.Block) bool {
	const maxSelects = 3
	if !isBare(b) || b.Succ(0) == b || b.Succ(1) == b {
		return false
	}
	changed := false
	for i := b.NumPreds() - 1; i >= 0; i-- {
		sc, ok := shortcutBy(b.In(i))
		if !ok || s.isLikely(sc.first) || countPhis(sc.first.To(), maxSelects) > maxSelects {
			continue
		}
		pred, common, onward := sc.first.From, sc.first.To(), b.Out(1-sc.second.Index)
		pullRecords(b, pred)
		for phi := range common.Phis() {
			var inputs [2]*ir.Value
			inputs[sc.first.Index], inputs[1-sc.first.Index] = sc.first.Input(phi), sc.second.Input(phi)
			sc.first.SetInput(phi, selectForPhi(pred.Terminator(), phi, inputs[0], inputs[1], suffixed(phi, ".mux")))
		}
		skipTo(sc.join(b.Terminator().Arg(0), "brmerge"), onward)
		s.touch(pred)
		changed = s.did("merged-branch")
	}
	return changed
}

// suffixed returns a name that derives from v's, if v has one.
func suffixed(v *ir.Value, suffix string) string {
	if v.Name() == "" {
		return ""
	}
	return v.Name() + suffix
}

// mergeMirroredBranches turns "a ? (b ? x : y) : (b ? y : x)" into "a != b ? y : x".
func (s *simplifier) mergeMirroredBranches(b *ir.Block) bool {
	left, right := b.Succ(0), b.Succ(1)
	for _, arm := range [...]*ir.Block{left, right} {
		if arm == b || !isBare(arm) || !endsIn(arm, ir.CondBr) {
			return false
		}
		for succ := range arm.Succs() {
			if succ == b || succ == left || succ == right || succ.HasPhis() {
				return false
			}
		}
	}
	cond, same, differ := left.Terminator().Arg(0), left.Succ(0), left.Succ(1)
	if right.Terminator().Arg(0) != cond || right.Succ(0) != differ || right.Succ(1) != same {
		return false
	}
	br := b.Terminator()
	outer, weighted := weightsOrEven(br)
	l, leftWeighted := weightsOrEven(left.Terminator())
	r, rightWeighted := weightsOrEven(right.Terminator())
	br.SetArg(0, ir.Before(br).Xor(br.Arg(0), cond))
	b.Out(0).Redirect(differ)
	b.Out(1).Redirect(same)
	if weighted || leftWeighted || rightWeighted {
		br.SetWeights(outer[0]*l[1]+outer[1]*r[0], outer[0]*l[0]+outer[1]*r[1])
	}
	for _, arm := range [...]*ir.Block{left, right} {
		pullRecords(arm, b)
	}
	return s.did("mirrored-branches")
}

// widenDeoptExit lets a branch after a widenable one fail to that one's exit, if nothing has happened since.
func (s *simplifier) widenDeoptExit(b *ir.Block) bool {
	pred := singlePred(b)
	if pred == nil || !endsIn(pred, ir.CondBr) || pred.Succ(0) != b {
		return false
	}
	exit := pred.Succ(1)
	if !isWidenable(pred.Terminator().Arg(0)) || exit.HasPhis() || exit.NumSuccs() > 0 {
		return false
	}
	for v := range b.Instrs() {
		if analysis.HasSideEffects(v) {
			return false
		}
	}
	for i := 1; i >= 0; i-- {
		if succ := b.Succ(i); succ != exit && endsIn(succ, ir.Ret) && isDeoptimize(succ.Terminator().Prev()) {
			b.Out(i).Redirect(exit)
			return s.did("widened-exit")
		}
	}
	return false
}

// isWidenable reports whether a branch on cond may take its second edge at any time.
func isWidenable(cond *ir.Value) bool {
	isFree := func(v *ir.Value) bool {
		return v.Intrinsic() == "llvm.experimental.widenable.condition" && v.OnlyUser() != nil
	}
	return isFree(cond) || cond.Op() == ir.And && cond.OnlyUser() != nil && (isFree(cond.Arg(0)) || isFree(cond.Arg(1)))
}
