package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file holds the small questions and edits that several rewrites share.

// dropIfDead removes v if nothing needs it, and then what only it needed.
func (s *simplifier) dropIfDead(v *ir.Value) { transform.RemoveIfDead(v) }

// unreachableBlock returns a new block that holds only unreachable.
func (s *simplifier) unreachableBlock(after *ir.Block) *ir.Block {
	b := s.f.NewBlock("unreachable", after)
	ir.AtEnd(b).Unreachable()
	s.touch(b)
	return b
}

// endlessLoop returns a new block that jumps to itself.
func (s *simplifier) endlessLoop(after *ir.Block) *ir.Block {
	b := s.f.NewBlock("infloop", after)
	ir.AtEnd(b).Br(b)
	*s.stateOf(b) |= loopHeader
	s.touch(b)
	return b
}

func endsIn(b *ir.Block, op ir.Op) bool { return b.Terminator().Op() == op }

// isBare reports whether b holds nothing but its terminator.
func isBare(b *ir.Block) bool { return b.First() == b.Terminator() }

// singlePred returns where the one edge into b comes from, unless that is b or there are more.
func singlePred(b *ir.Block) *ir.Block {
	if b.NumPreds() != 1 || b.Pred(0) == b {
		return nil
	}
	return b.Pred(0)
}

// jumpTarget returns where b's plain jump leads, or nil if b ends otherwise.
func jumpTarget(b *ir.Block) *ir.Block {
	if !endsIn(b, ir.Br) {
		return nil
	}
	return b.Succ(0)
}

// edgesInto returns a copy of the edges into b, which outlasts redirecting them.
func edgesInto(b *ir.Block) []ir.Edge {
	edges := make([]ir.Edge, b.NumPreds())
	for i := range edges {
		edges[i] = b.In(i)
	}
	return edges
}

// canRedirect reports whether the edges out of b may be given other targets.
func canRedirect(b *ir.Block) bool { return !endsIn(b, ir.IndirectBr) && !endsIn(b, ir.CallBr) }

// sameInputs reports whether two edges into one block give its phis the same values.
func sameInputs(x, y ir.Edge) bool {
	for phi := x.To().First(); phi.Op() == ir.Phi; phi = phi.Next() {
		if x.Input(phi) != y.Input(phi) {
			return false
		}
	}
	return true
}

// copyInputs gives the edge e the phi inputs of another edge into the same block.
func copyInputs(e, model ir.Edge) {
	for phi := range e.To().Phis() {
		e.SetInput(phi, model.Input(phi))
	}
}

// skipTo makes e, which leads to next.From, lead where next does, with the same phi inputs.
func skipTo(e, next ir.Edge) {
	inputs := make([]*ir.Value, 0, 8)
	for phi := range next.To().Phis() {
		inputs = append(inputs, e.Input(next.Input(phi)))
	}
	e.Redirect(next.To())
	for phi := range next.To().Phis() {
		e.SetInput(phi, inputs[0])
		inputs = inputs[1:]
	}
}

func countPhis(b *ir.Block, limit int) int {
	n := 0
	for phi := b.First(); phi.Op() == ir.Phi && n <= limit; phi = phi.Next() {
		n++
	}
	return n
}

// isUsedLocally reports whether v is needed only in its own block, and on the edges out of it.
func isUsedLocally(v *ir.Value) bool {
	for use := range v.Uses() {
		if use.Block() != v.Block() {
			return false
		}
	}
	return true
}

// erase removes v, and gives poison to any dead code that uses it.
func erase(v *ir.Value) {
	if v.HasUses() {
		v.ReplaceUses(ir.Poison(v.Type()))
	}
	v.Remove()
}

// selectByBranch builds, before the CondBr br, the value that is ifTrue when br takes its first edge.
func selectByBranch(br, ifTrue, ifFalse *ir.Value, name string) *ir.Value {
	switch {
	case ifTrue == ifFalse || ifFalse.Op() == ir.ConstPoison:
		return ifTrue
	case ifTrue.Op() == ir.ConstPoison:
		return ifFalse
	}
	v := ir.Before(br).Select(br.Arg(0), ifTrue, ifFalse).SetName(name)
	if weights, ok := br.Weights(); ok {
		v.SetWeights(weights...)
	}
	v.SetMeta("unpredictable", br.Meta("unpredictable"))
	return v
}

// selectForPhi is [selectByBranch] for two inputs of a phi.
func selectForPhi(br, phi, ifTrue, ifFalse *ir.Value, name string) *ir.Value {
	v := selectByBranch(br, ifTrue, ifFalse, name)
	if v != ifTrue && v != ifFalse {
		v.SetFlags(phi.Flags())
	}
	return v
}

// negated builds the opposite of cond. A compare that has no other use is left dead.
func negated(at *ir.Builder, cond *ir.Value) *ir.Value {
	if x := analysis.NotOperand(cond); x != nil {
		return x
	}
	if isCompare(cond) && (!cond.HasUses() || cond.OnlyUser() != nil) {
		// A copy, as debug records may describe the old value.
		opposite := ir.Before(cond).Copy(cond)
		opposite.SetPred(cond.Pred().Inverse())
		return opposite.SetName(cond.Name())
	}
	return at.Not(cond)
}

func isCompare(v *ir.Value) bool { return v.Op() == ir.ICmp || v.Op() == ir.FCmp }

// logical builds x || y or x && y, in which y may be poison when x decides.
func logical(at *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case analysis.PoisonImplies(y, x):
		return at.Binary(op, x, y)
	case op == ir.Or:
		return at.Select(x, ir.Bool(true), y)
	}
	return at.Select(x, y, ir.Bool(false))
}

// setCondition gives a CondBr another condition, and drops the old one if it is dead.
func setCondition(br, cond *ir.Value) {
	old := br.Arg(0)
	br.SetArg(0, cond)
	transform.RemoveIfDead(old)
}

// isLikely reports whether profile weights say that a CondBr nearly always takes the edge e.
func (s *simplifier) isLikely(e ir.Edge) bool {
	br := e.From.Terminator()
	weights, ok := br.Weights()
	if !ok || !br.Meta("unpredictable").IsNil() {
		return false
	}
	total := weights[0] + weights[1]
	return total > 0 && float64(weights[e.Index])*100 >= float64(total)*float64(predictableThreshold.Get(s.c))
}

// weightsOrEven returns the weights of a terminator, with a sum that fits 31 bits so
// that they can be multiplied. If it has none, each edge gets 1.
func weightsOrEven(v *ir.Value) ([]uint64, bool) {
	weights, ok := v.Weights()
	if !ok {
		return slices.Repeat([]uint64{1}, v.Block().NumSuccs()), false
	}
	if divisor := sum(weights)>>31 + 1; divisor > 1 {
		for i := range weights {
			weights[i] /= divisor
		}
	}
	return weights, true
}

func sum(weights []uint64) (total uint64) {
	for _, weight := range weights {
		total += weight
	}
	return total
}
