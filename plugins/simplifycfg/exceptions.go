package simplifycfg

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// simplifyInvoke removes the edges that the callee's attributes rule out.
func (s *simplifier) simplifyInvoke(v *ir.Value) {
	b := v.Block()
	if s.isInvalidAddress(v.Callee()) {
		s.cutFrom(v, "undefined-instruction")
		return
	}
	if v.HasAttr("noreturn") && b.Succ(0).First().Op() != ir.Unreachable {
		b.Out(0).Redirect(s.unreachableBlock(b))
		s.did("noreturn-call")
	}
	if !analysis.MayThrow(v) && !s.catchesFaults() {
		s.dropIfDead(v.InvokeToCall())
		s.did("invoke-to-call")
	}
}

// personality returns the name of the routine that handles the function's exceptions.
func (s *simplifier) personality() string {
	routine := s.f.Global().Personality()
	for routine.Op() == ir.ConstExpr {
		routine = routine.Arg(0)
	}
	return routine.Name()
}

// catchesFaults reports whether the function's handlers also catch hardware faults, which nounwind does not rule out.
func (s *simplifier) catchesFaults() bool {
	if name := s.personality(); name == "__C_specific_handler" || strings.HasPrefix(name, "_except_handler") {
		return true
	}
	return slices.ContainsFunc(s.f.Module().NamedMeta("llvm.module.flags"), func(flag ir.Meta) bool {
		return flag.At(1).Text() == "eh-asynch"
	})
}

// dropRepeatedHandlers removes the handlers of b's CatchSwitch that catch what an earlier one does.
func (s *simplifier) dropRepeatedHandlers(b *ir.Block) {
	for i := b.NumSuccs() - 1; i > 0; i-- {
		pad := b.Succ(i).FirstNonPhi()
		for k := 0; k < i && pad.Op() == ir.CatchPad; k++ {
			if earlier := b.Succ(k).FirstNonPhi(); earlier.SameOperation(pad) && sameOperands(earlier, pad) {
				b.Out(i).Remove()
				s.did("repeated-handler")
				break
			}
		}
	}
}

// dropCatchEdge removes an edge of a CatchSwitch that no defined run takes.
func (s *simplifier) dropCatchEdge(e ir.Edge) bool {
	b := e.From
	unwind, handlers := b.Terminator().UnwindDest(), b.NumSuccs()
	if unwind != nil {
		handlers--
	}
	// Outside .NET a handler's pad may run a constructor or a filter, which need not return.
	if e.Index < handlers && s.personality() != "ProcessCLRException" {
		return false
	}
	if e.Index == handlers || handlers > 1 {
		e.Remove()
		return true
	}
	if !feedsOnlyPhis(b) {
		return false
	}
	s.touchSuccs(b)
	s.skipPad(b)
	return true
}

// skipPad makes whatever unwinds to b unwind to where b's terminator does.
func (s *simplifier) skipPad(b *ir.Block) {
	for _, e := range edgesInto(b) {
		s.touch(e.From)
		switch v := e.From.Terminator(); {
		case b.Terminator().UnwindDest() != nil:
			skipTo(e, b.Out(b.NumSuccs()-1))
		case v.Op() == ir.Invoke:
			v.InvokeToCall()
		default:
			e.Remove()
		}
	}
	s.touch(b)
}

// isIdle reports whether nothing but ends of lifetimes stands between a pad and its block's terminator.
func isIdle(pad *ir.Value) bool {
	v := pad.Next()
	for v.Intrinsic() == "llvm.lifetime.end" && v.Op() == ir.Call {
		v = v.Next()
	}
	return v.Op().IsTerminator()
}

// removeResumingPads makes calls of the invokes whose landing pad only throws on, by the Resume of b.
func (s *simplifier) removeResumingPads(b *ir.Block) bool {
	resume := b.Terminator()
	exception := resume.Arg(0)
	if exception.Block() != b {
		return false
	}
	var pads []*ir.Block
	if exception.Op() == ir.LandingPad && isIdle(exception) {
		pads = append(pads, b)
	}
	if exception.Op() == ir.Phi && isIdle(b.FirstNonPhi().Prev()) {
		for i, pad := range exception.Args() {
			if pred := b.Pred(i); pad.Op() == ir.LandingPad && pad.Block() == pred && endsIn(pred, ir.Br) && isIdle(pad) {
				pads = append(pads, pred)
			}
		}
	}
	for _, pad := range pads {
		s.skipPad(pad)
		s.did("resuming-pad")
	}
	return len(pads) > 0
}

// mergeCleanups makes one cleanup of that which b ends and another that only b unwinds to.
func (s *simplifier) mergeCleanups(b *ir.Block) bool {
	end := b.Terminator()
	next := end.UnwindDest()
	if next == nil || singlePred(next) != b || next.First().Op() != ir.CleanupPad || end.Arg(0).Op() != ir.CleanupPad {
		return false
	}
	// A pad with another parent ends more than this one.
	if next.First() == end.Arg(0) || next.First().Arg(0) != end.Arg(0).Arg(0) {
		return false
	}
	next.First().Replace(end.Arg(0))
	ir.Before(end).Br(next)
	return s.did("merged-cleanup")
}

// removeEmptyCleanup removes the cleanup b if it does nothing.
func (s *simplifier) removeEmptyCleanup(b *ir.Block) bool {
	end := b.Terminator()
	pad, next := end.Arg(0), end.UnwindDest()
	if pad.Block() != b || pad.OnlyUser() == nil || !isIdle(pad) || next == b || next == nil && !feedsOnlyPhis(b) {
		return false
	}
	// The phis that are needed further on move to the next pad, which b must dominate for that.
	for phi := range b.Phis() {
		if isUsedLocally(phi) {
			continue
		}
		moved := ir.AtStart(next).Phi(phi.Type()).SetName(phi.Name())
		for use := range phi.Uses() {
			if use.Block() != b {
				use.Set(moved)
			}
		}
		for i := range next.NumPreds() {
			moved.SetArg(i, moved)
		}
		b.Out(0).SetInput(moved, phi)
	}
	s.skipPad(b)
	return s.did("empty-cleanup")
}

// mergeInvokes leaves one of the invokes that unwind to b, call the same function and go on alike.
func (s *simplifier) mergeInvokes(b *ir.Block) bool {
	if b.FirstNonPhi().Op() != ir.LandingPad || !sinkCommonInsts.Get(s.c) || !sinkCommon.Get(s.c) || !mergeInvokes.Get(s.c) {
		return false
	}
	const maxGroups = 32
	var groups [][]*ir.Value
	for pred := range b.Preds() {
		v := pred.Terminator()
		if !neverReturns(v) && pred.Succ(0).NumPreds() == 1 || !isUsedLocally(v) || v.Callee().Op() == ir.InlineAsm {
			continue
		}
		if neverReturns(v) && !s.mergesFailures() {
			continue
		}
		if k := slices.IndexFunc(groups, func(group []*ir.Value) bool { return areCompatible(group[0], v) }); k >= 0 {
			groups[k] = append(groups[k], v)
		} else if len(groups) < maxGroups {
			groups = append(groups, []*ir.Value{v})
		}
	}
	changed := false
	for _, group := range groups {
		if len(group) > 1 {
			s.shareInvoke(group)
			changed = s.did("merged-invoke")
		}
	}
	return changed
}

func neverReturns(invoke *ir.Value) bool {
	return invoke.Block().Succ(0).First().Op() == ir.Unreachable
}

func areCompatible(v, w *ir.Value) bool {
	x, y := v.Block(), w.Block()
	if x.Succ(0) != y.Succ(0) && (!neverReturns(v) || !neverReturns(w)) {
		return false
	}
	if !canShareOperands([]*ir.Value{v, w}) || !sameInputs(x.Out(1), y.Out(1)) {
		return false
	}
	for phi := range x.Succ(0).Phis() {
		if !(pairing{v: w}).matches(x.Out(0).Input(phi), y.Out(0).Input(phi)) {
			return false
		}
	}
	return true
}

// shareInvoke makes the blocks of compatible invokes jump to a new one that stands for them all.
func (s *simplifier) shareInvoke(group []*ir.Value) {
	first := group[0]
	shared := s.f.NewBlock("invoke", group[len(group)-1].Block())
	merged := ir.AtEnd(shared).Copy(first).SetName(first.Name())
	for i := range 2 {
		copyInputs(shared.Out(i), first.Block().Out(i))
	}
	for _, v := range group {
		s.touchSuccs(v.Block())
		transform.MergeInstrs(merged, v)
		if v.HasUses() {
			v.ReplaceUses(merged)
		}
	}
	for _, v := range group {
		ir.Before(v).Br(shared)
	}
	for i, arg := range first.Args() {
		if differ(group, i) {
			phi := ir.AtStart(shared).Phi(arg.Type())
			for k, v := range group {
				phi.SetArg(k, v.Arg(i))
			}
			merged.SetArg(i, phi)
		}
	}
	s.touch(shared)
}
