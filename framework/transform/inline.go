package transform

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// InlineCall replaces a Call or Invoke with the body of the function that it calls, less what its
// constant arguments fold away. It returns the calls in the inlined code, or else the reason of
// [CanInline]. It is for module passes. For many calls in one function, use an [Inliner].
//
// The callee's stack slots move to the caller's entry, and live only while its code runs. A byval
// argument is copied. What noalias parameters promise becomes alias scopes. Under an Invoke, what
// may throw unwinds to its pad. Locations say where the code was inlined, and a profile's counts
// move to the caller. Blocks that nothing leads to any more are removed.
func InlineCall(call *ir.Value) ([]*ir.Value, error) { return NewInliner(call.Func()).Inline(call) }

// An Inliner inlines calls in one function, and keeps track of how often each runs.
// Going through a block from its end to its start, it takes linear time.
type Inliner struct {
	caller  *ir.Func
	runs    map[*ir.Value]float64 // for each run of the caller
	markers []markerFunc
}

// NewInliner prepares to inline into caller.
func NewInliner(caller *ir.Func) *Inliner {
	in := &Inliner{caller: caller, runs: map[*ir.Value]float64{}}
	for b := caller.Entry(); b != nil; b = b.Next() {
		for v := b.First(); v != nil; v = v.Next() {
			if g := v.CalledFunc(); g != nil && g.Func() != nil {
				in.runs[v] = frequencyOf(b)
			}
		}
	}
	return in
}

func frequencyOf(b *ir.Block) float64 {
	if b == b.Func().Entry() {
		return 1
	}
	return analysis.FrequenciesOf(b.Func()).Of(b)
}

// Frequency returns how often a call of a function with a body runs for each run of the caller. It knows
// the calls that were there when the inliner was made, and those that it has brought in.
func (in *Inliner) Frequency(call *ir.Value) float64 { return in.runs[call] }

// Inline is [InlineCall].
func (in *Inliner) Inline(call *ir.Value) ([]*ir.Value, error) {
	if err := CanInline(call); err != nil {
		return nil, fmt.Errorf("cannot inline %s: %w", call.Callee().Ref(), err)
	}
	s := &inlineSite{Inliner: in, call: call, callee: call.CalledFunc().Func()}
	s.callee.Normalize() // it takes back the promises that edits have made false
	s.body = inlinedBodies.Of(s.callee)
	s.inline()
	return s.calls, nil
}

// An inlineSite is one call while it is being inlined.
type inlineSite struct {
	*Inliner
	call   *ir.Value
	callee *ir.Func
	body   *inlinedBody
	copy   *bodyCopy

	keepsTail bool
	slots     []*ir.Value // that need lifetime markers
	stack     *ir.Value   // the stack pointer to restore, or nil
	scopes    inlinedScopes
	unwinding *unwinding // if the call was an Invoke
	share     float64    // of the callee's runs in a profile, or -1
	calls     []*ir.Value
}

func (s *inlineSite) inline() {
	call := s.call
	s.shareProfile()
	s.mergeHeaders()
	s.keepsTail = call.Has(ir.Tail)
	if call.Op() == ir.Invoke {
		s.unwinding = detachUnwinding(call)
	}
	args := make([]*ir.Value, len(s.callee.Params()))
	for i := range args {
		args[i] = call.Arg(i)
	}
	s.copy = newBodyCopy(s.callee, args, ".i")
	s.copy.inlining, s.copy.copied = ir.InlinedAt(call, s.callee), s.adapt

	s.prepare(ir.Before(call))
	if s.copy.isStraight() {
		s.copy.run(ir.Before(call))
		s.replaceCall(s.leave(s.copy.returns[0]))
	} else {
		s.inlineBlocks()
	}
	if s.unwinding != nil {
		s.unwinding.attach(s.calls)
	}
	s.calls = slices.DeleteFunc(s.calls, func(v *ir.Value) bool { return v.Block() == nil })
	s.leaveProfile()
}

func (s *inlineSite) mergeHeaders() {
	caller, callee := s.caller.Global(), s.callee.Global()
	attrs := absorbAttrs(caller.Attrs(), callee.Attrs())
	if attrs.Has("mustprogress") && !callee.Attrs().Has("mustprogress") && analysis.MayHaveCycle(s.callee) {
		attrs = attrs.Without("mustprogress") // the callee's loops are allowed never to end
	}
	caller.SetAttrs(attrs)
	if s.body.hasPads && caller.Personality() == nil {
		caller.SetPersonality(callee.Personality())
	}
}

// prepare builds what comes before the callee's code.
func (s *inlineSite) prepare(at *ir.Builder) {
	s.makeSlots(at)
	if s.body.growsStack {
		s.stack = SaveStack(at)
	}
	s.scopes.declare(at, s.callee)
}

func (s *inlineSite) inlineBlocks() {
	head := s.call.Block()
	rest := head.SplitBefore(s.call.Next(), derivedName(head.Name(), ".rest"))
	head.Terminator().Remove()
	s.copy.run(ir.AtEnd(head))
	results := make([]*ir.Value, len(s.copy.returns))
	for i, r := range s.copy.returns {
		results[i] = s.leave(r)
		s.copy.inlining.Relocate(r.at.WithLoc(r.ret.DebugLoc()).Br(rest))
	}
	switch {
	case len(results) == 0:
		s.replaceCall(nil)
		removeIfOrphaned(rest)
	case len(results) == 1:
		s.replaceCall(results[0])
		rest.Pred(0).MergeSucc()
	case s.call.HasUses():
		phi := ir.AtEnd(rest).Phi(s.call.Type())
		for i, r := range s.copy.returns {
			r.at.Block().Out(0).SetInput(phi, results[i])
		}
		s.replaceCall(phi)
	default:
		s.replaceCall(nil)
	}
}

// leave builds what comes at a return of the callee, and gives the result, if there is one.
func (s *inlineSite) leave(r copiedReturn) *ir.Value {
	at := r.at.WithLoc(s.call.DebugLoc())
	for _, slot := range s.slots {
		s.markLifetime(at, "end", slot)
	}
	if s.stack != nil {
		RestoreStack(at, s.stack)
	}
	if r.ret.NumArgs() == 0 {
		return nil
	}
	return s.copy.value(r.ret.Arg(0))
}

func (s *inlineSite) replaceCall(result *ir.Value) {
	switch {
	case s.call.Type() == ir.Void:
		s.call.Remove()
	case result == nil || result == s.call: // it can be its own argument only where it never runs
		s.call.Replace(ir.Poison(s.call.Type()))
	default:
		s.call.Replace(result)
	}
}

// adapt makes the copy of an instruction fit its new place.
func (s *inlineSite) adapt(old, now *ir.Value) {
	s.scopes.apply(old, now)
	switch op := now.Op(); {
	case op.IsCall():
		if now.Has(ir.Tail) && !s.keepsTail { // it may now reach the caller's stack
			now.SetFlags(now.Flags() &^ ir.Tail)
		}
		if s.share >= 0 {
			scaleCallCount(now, s.share)
		}
		if g := now.CalledFunc(); g != nil && g.Func() != nil {
			s.runs[now] = s.runs[s.call] * frequencyOf(old.Block())
		}
		s.calls = append(s.calls, now)
	case s.unwinding == nil:
	case op == ir.LandingPad:
		s.unwinding.pads = append(s.unwinding.pads, now)
	case op == ir.Resume:
		s.unwinding.resumes = append(s.unwinding.resumes, now)
	}
}

// removeIfOrphaned removes b if nothing leads to it, and then what only it led to.
func removeIfOrphaned(b *ir.Block) {
	for work := []*ir.Block{b}; len(work) > 0; {
		b, work = work[len(work)-1], work[:len(work)-1]
		if !b.IsRemoved() && b.NumPreds() == 0 {
			work = slices.AppendSeq(work, b.Succs())
			b.Remove()
		}
	}
}
