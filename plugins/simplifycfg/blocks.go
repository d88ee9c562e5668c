package simplifycfg

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// foldTerminator removes the choice from a terminator that has none to make.
func (s *simplifier) foldTerminator(b *ir.Block) bool {
	v := b.Terminator()
	if v.Op() != ir.CondBr && v.Op() != ir.Switch && v.Op() != ir.IndirectBr {
		return false
	}
	if v.Op() == ir.Switch && v.Arg(0).IsUndefined() {
		transform.JumpTo(b, b.Succ(0))
		return s.did("folded-terminator")
	}
	if cond := v.Arg(0); cond.IsInstr() {
		if known := constantOf(cond, noKnowledge, foldDepth); known != nil && known.Op() == ir.ConstInt {
			setCondition(v, known)
		}
	}
	return transform.FoldTerminator(b) && s.did("folded-terminator")
}

// mergeIntoPred appends b to its predecessor, if each has only the other.
func (s *simplifier) mergeIntoPred(b *ir.Block) bool {
	if !s.isReadyToMerge(b) {
		return false
	}
	// Starting from the head of a chain moves each instruction once.
	head := b.Pred(0)
	for head != b && s.isReadyToMerge(head) {
		head = head.Pred(0)
	}
	for next := jumpTarget(head); next != nil && s.isReadyToMerge(next); next = jumpTarget(head) {
		head.MergeSucc()
		s.did("merged-block")
	}
	s.touch(head)
	return true
}

func (s *simplifier) isReadyToMerge(b *ir.Block) bool {
	const long = 256
	if !s.followsAlone(b) {
		return false
	}
	v := b.First()
	for n := 0; v != nil && n < long; n++ {
		v = v.Next()
	}
	return v == nil || !s.postpone(b)
}

func (s *simplifier) followsAlone(b *ir.Block) bool {
	pred := singlePred(b)
	return pred != nil && endsIn(pred, ir.Br) && !s.isPinned(b)
}

// mergeExits makes all the blocks that end in op, which is Ret or Resume, jump to one that does.
func (s *simplifier) mergeExits(op ir.Op, name string) {
	exits := make([]*ir.Value, 0, 8)
	for b := range s.f.Blocks() {
		if v := b.Terminator(); v.Op() == op && !mustStayWithCall(v) {
			exits = append(exits, v)
		}
	}
	if len(exits) < 2 {
		return
	}
	common := s.f.NewBlock(name, exits[0].Block().Prev())
	if exits[0].Block() == s.f.Entry() {
		common.MoveAfter(s.f.Entry())
	}
	exit := ir.AtEnd(common).Copy(exits[0])
	for _, v := range exits {
		transform.MergeInstrs(exit, v)
		ir.Before(v).Br(common)
	}
	if exit.NumArgs() > 0 {
		phi := ir.AtEnd(common).Phi(exit.Arg(0).Type()).SetName(name + ".op")
		for i, v := range exits {
			phi.SetArg(i, v.Arg(0))
		}
		exit.SetArg(0, phi)
	}
	s.c.Count("merged-exit", len(exits))
}

// mustStayWithCall reports whether an exit may not be parted from the call before it.
func mustStayWithCall(exit *ir.Value) bool {
	if exit.NumArgs() > 0 && exit.Arg(0).Type().Kind() == ir.TokenKind {
		return true
	}
	call := exit.Prev()
	if call != nil && call.Op() == ir.BitCast {
		call = call.Prev()
	}
	return call != nil && isTiedToReturn(call)
}

func isTiedToReturn(v *ir.Value) bool {
	return v.Op() == ir.Call && (v.Has(ir.MustTail) || isDeoptimize(v))
}

func isDeoptimize(v *ir.Value) bool {
	return v != nil && v.Intrinsic() == "llvm.experimental.deoptimize"
}

// bypassEmptyBlock sends the predecessors of a block that only jumps straight to its target.
func (s *simplifier) bypassEmptyBlock(b *ir.Block) bool {
	succ := b.Succ(0)
	if b.FirstNonPhi() != b.Terminator() || b == s.f.Entry() || b == succ || s.isPinned(b) {
		return false
	}
	if b.NumPreds() > 1 && (s.isLoopHeader(b) || s.isLoopHeader(succ)) && keepLoops.Get(s.c) {
		return false
	}
	// Otherwise succ keeps its place in the layout, which is that of the source.
	if s.followsAlone(succ) && (b.HasPhis() || isBare(succ) && endsIn(succ, ir.Br)) {
		b.MergeSucc()
		return s.did("merged-block")
	}
	if b.NumPreds() >= manyEdges && s.postpone(b) || !feedsOnlyPhis(b) || s.addsTooManyInputs(b) {
		return false
	}
	var stays *ir.Block // the predecessor that gives succ other values directly
	for i := range b.NumPreds() {
		switch e := b.In(i); {
		case !s.canBypassFrom(e.From) || s.wouldCloseTwoLoops(e.From, b):
			return false
		case e.From == stays || inputsAgree(e):
		case stays != nil:
			return false
		default:
			stays = e.From
		}
	}
	if stays != nil && (!b.HasPhis() || b.OnlyPred() != nil) {
		return false
	}

	passRecords(b, succ)
	for _, e := range edgesInto(b) {
		if e.From != stays {
			bypass(e)
			*s.stateOf(e.From) |= *s.stateOf(b) & loopLatch
			s.touch(e.From)
		}
	}
	if stays == nil {
		*s.stateOf(succ) |= *s.stateOf(b) & loopHeader
	}
	return s.did("bypassed-block")
}

// wouldCloseTwoLoops reports whether pred, if it skipped the empty block b, would be the latch
// of two loops of which one has hints. A branch bears one ID, so they would be lost.
func (s *simplifier) wouldCloseTwoLoops(pred, b *ir.Block) bool {
	if *s.stateOf(pred)&*s.stateOf(b)&loopLatch == 0 {
		return false
	}
	outer := b.Succ(0)
	for inner := range pred.Succs() {
		if inner != outer && s.isLoopHeader(inner) && (hasLoopHints(inner) || hasLoopHints(outer)) {
			return true
		}
	}
	return false
}

// hasLoopHints reports whether more is said of a loop than where it is in the source, which only -g says.
func hasLoopHints(header *ir.Block) bool {
	return slices.ContainsFunc(transform.LoopProperties(header), func(property ir.Meta) bool { return property.Len() > 0 })
}

// canBypassFrom reports whether the edges out of b may skip an empty block. Those of a CallBr may,
// unless it names its targets by their addresses, or comes from an LLVM that wanted them to differ.
func (s *simplifier) canBypassFrom(b *ir.Block) bool {
	if m := s.f.Module(); endsIn(b, ir.CallBr) {
		isOld := m.Release() < 16 && len(m.NamedMeta("llvm.ident")) > 0
		return !isOld && strings.Contains(b.Terminator().Callee().Ref(), "!i")
	}
	return canRedirect(b)
}

// feedsOnlyPhis reports whether the phis of b are used only by those of its successor, on the way out of b.
func feedsOnlyPhis(b *ir.Block) bool {
	for phi := range b.Phis() {
		if !isUsedLocally(phi) {
			return false
		}
	}
	return true
}

func (s *simplifier) addsTooManyInputs(b *ir.Block) bool {
	added := 0
	for phi := range b.Succ(0).Phis() {
		if b.Out(0).Input(phi).Block() != b {
			added += b.NumPreds() - 1
		}
	}
	return added > 0 && added > maxPhiEntriesIncrease.Get(s.c)
}

// inputsAgree reports whether the edge e into an empty block gives the phis after
// that block what any direct edge from the same predecessor gives them.
func inputsAgree(e ir.Edge) bool {
	onward := e.To().Out(0)
	for phi := range onward.To().Phis() {
		direct := phi.Incoming(e.From)
		if direct == nil {
			return true
		}
		if through := e.Input(onward.Input(phi)); direct != through && !direct.IsUndefined() && !through.IsUndefined() {
			return false
		}
	}
	return true
}

// bypass makes e skip the empty block that it leads to, given [inputsAgree].
func bypass(e ir.Edge) {
	b, pred := e.To(), e.From
	onward := b.Out(0)
	inputs := make([]*ir.Value, 0, 8)
	for phi := range onward.To().Phis() {
		inputs = append(inputs, e.Input(onward.Input(phi)))
	}
	e.Redirect(onward.To())
	for phi := range onward.To().Phis() {
		if direct := e.Input(phi); direct == nil {
			e.SetInput(phi, inputs[0])
		} else if both := standIn(direct, inputs[0], pred); both != direct {
			phi.SetIncoming(pred, both)
		}
		inputs = inputs[1:]
	}
}

// standIn returns a value at the end of b that can replace both x and y, which are equal unless one is undefined.
// It prefers x, which may be what it gave for an earlier edge.
func standIn(x, y *ir.Value, b *ir.Block) *ir.Value {
	if x.Op() == ir.ConstPoison || x.Op() == ir.ConstUndef && !y.IsUndefined() {
		x, y = y, x
	}
	if y.Op() == ir.ConstUndef && x != y && x != b.Terminator() && analysis.MayBePoison(x) {
		return ir.AtEnd(b).Freeze(x) // poison is worse than undef
	}
	return x
}

// sweepArm removes the dead code of a short conditional block, which may be all that keeps the branch to it.
func (s *simplifier) sweepArm(b *ir.Block) bool {
	const longest = 8
	if pred := singlePred(b); pred == nil || !isTest(pred) {
		return false
	}
	var dead *ir.Value
	for v, n := lastOf(b), 0; v != nil; v, n = v.Prev(), n+1 {
		if n == longest || v.Op() == ir.Call && analysis.HasSideEffects(v) {
			return false
		}
		if dead == nil && !v.HasUses() && analysis.IsRemovable(v) {
			dead = v
		}
	}
	return dead != nil && transform.RemoveIfDead(dead) > 0 && s.did("swept-arm")
}
