package ptrdiff

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

const (
	// maxStep bounds a step of the cursor, and the constant of a test. The few that one
	// proof adds up stay far below 2^31.
	maxStep = 1 << 20

	maxSteps  = 3   // that make up one move of the cursor
	maxEffort = 100 // questions in one proof
	maxBlocks = 16  // between a guard and what it guards
)

// A prover shows that end - p, as a signed number, is far above the least one.
type prover struct {
	dom    *ir.Dominators
	end    *ir.Value
	effort int
}

func newProver(f *ir.Func, end *ir.Value) *prover {
	return &prover{dom: f.Dominators(), end: end, effort: maxEffort}
}

// holdsIn reports whether that is so at the end of b.
func (pr *prover) holdsIn(p *ir.Value, b *ir.Block) bool {
	pr.effort--
	if pr.effort < 0 || !pr.dom.IsReachable(b) {
		return false
	}
	for at, n := b, 0; at != nil && at != p.Block() && n < maxBlocks; at, n = pr.dom.Idom(at), n+1 {
		if at.NumPreds() == 1 && pr.guards(at.In(0), p) {
			return true
		}
	}
	if before := stepFrom(p); before != nil {
		return pr.holdsIn(before, b)
	}
	switch p.Op() {
	case ir.Select:
		return pr.holdsIn(p.Arg(1), b) && pr.holdsIn(p.Arg(2), b)
	case ir.Phi:
		if !isDefinedAbove(pr.end, p.Block()) {
			return false
		}
		for i, input := range p.Args() {
			if !pr.holdsOn(input, p.Block().In(i)) {
				return false
			}
		}
		return true
	}
	return false
}

// holdsOn reports whether that is so while e is taken.
func (pr *prover) holdsOn(p *ir.Value, e ir.Edge) bool {
	for q, n := p, 0; q != nil && n <= maxSteps; q, n = stepFrom(q), n+1 {
		if pr.guards(e, q) {
			return true
		}
	}
	return pr.holdsIn(p, e.From)
}

// guards reports whether e is taken only if end - p is not negative.
func (pr *prover) guards(e ir.Edge, p *ir.Value) bool {
	t, ok := testOf(e.From)
	return ok && t.difference == difference{pr.end, p} && e.Index == t.hasRoom
}

// stepFrom returns the pointer that p lies a small step above, or nil.
func stepFrom(p *ir.Value) *ir.Value {
	if p.Op() != ir.GEP || p.NumArgs() != 2 || p.Type() != ir.Ptr || p.ElemType().IsScalable() {
		return nil
	}
	index, ok := analysis.RangeOf(p.Arg(1))
	size := p.Func().Layout().SizeOf(p.ElemType())
	if !ok || index.SMin() < 0 || index.SMax() > maxStep || size > maxStep || index.SMax()*size > maxStep {
		return nil
	}
	return p.Arg(0)
}

// baseOf returns the pointer that p lies a few small steps above, which may be p.
func baseOf(p *ir.Value) *ir.Value {
	for range maxSteps {
		if before := stepFrom(p); before != nil {
			p = before
		}
	}
	return p
}
