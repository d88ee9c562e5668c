package analysis

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// maxFormulaInputs is the most inputs of a phi that are compared.
const maxFormulaInputs = 16

// commonInput returns what a phi's inputs from the chosen blocks have in common.
func (m *addressModel) commonInput(phi *ir.Value, chosen func(from *ir.Block) bool) formula {
	if phi.NumArgs() > maxFormulaInputs {
		return noFormula()
	}
	common, found := noFormula(), false
	agreed := func(p, q poly.Poly) poly.Poly {
		if p.Equal(q) {
			return p
		}
		return poly.Invalid()
	}
	for i, input := range phi.Args() {
		if !chosen(phi.Block().Pred(i)) {
			continue
		}
		x := m.formulaAt(input, phi.Block())
		if found {
			if x.base != common.base {
				return noFormula()
			}
			x = formula{x.base, agreed(x.residue, common.residue), agreed(x.signed, common.signed), agreed(x.unsigned, common.unsigned)}
		}
		common, found = x, true
	}
	return common
}

// describeCounter handles a phi in a loop's header. It describes the next value
// in terms of the phi as an unknown, and sees whether the two are a fixed step apart.
func (m *addressModel) describeCounter(phi *ir.Value) formula {
	l, s, width := m.forest.Of(phi.Block()), m.space, m.bitsOf(phi.Type())
	self, since := m.unknown(phi), len(m.recent)
	m.remember(phi, self)
	next := m.commonInput(phi, l.Contains)
	if next.base != self.base || width > maxFormulaBits {
		return self
	}
	counted := m.loop(l)
	step := s.Residue(next.residue.Sub(self.residue), poly.Pow2(width))
	if s.Varies(step, counted) {
		return self
	}
	m.forget(since, func(x formula) bool {
		return x.base == phi || s.Mentions(x.residue, self.residue) || s.Mentions(x.signed, self.residue) || s.Mentions(x.unsigned, self.residue)
	})
	start := m.commonInput(phi, func(from *ir.Block) bool { return !l.Contains(from) })
	x := wrappingFormula(start.residue.Add(step.Mul(counted.Counter())))
	x.base = start.base
	exactly := func(signed bool) poly.Poly {
		first, now := start.as(signed), self.as(signed)
		if x.base == nil && next.as(signed).Valid() {
			window := integerWindow(width, signed)
			if now = s.Wrap(self.residue, window); !first.Valid() {
				first = s.Wrap(start.residue, window)
			}
		}
		if step := next.as(signed).Sub(now); !s.Varies(step, counted) {
			return first.Add(step.Mul(counted.Counter()))
		}
		return poly.Invalid()
	}
	x.signed, x.unsigned = exactly(true), exactly(false)
	return x
}

// describeMerge handles a phi outside a header. Its inputs must agree, or differ by a
// fixed amount under a fixed condition, as a pointer does that has passed a guarded inner loop.
func (m *addressModel) describeMerge(phi *ir.Value) formula {
	b, l := phi.Block(), m.forest.Of(phi.Block())
	common := m.commonInput(phi, func(*ir.Block) bool { return true })
	fork := m.dom.Idom(b)
	if common.residue.Valid() || l == nil || phi.NumArgs() != 2 || fork.Terminator().Op() != ir.CondBr {
		return common
	}
	cond := fork.Terminator().Arg(0)
	comesBy := func(way, input int) bool {
		return b.In(input) == fork.Out(way) || m.dom.EdgeDominates(fork.Out(way), b.Pred(input))
	}
	ifTrue := 0
	if !comesBy(0, ifTrue) {
		ifTrue = 1
	}
	if !comesBy(0, ifTrue) || !comesBy(1, 1-ifTrue) || !m.repeatsIn(cond, l, maxRepeatDepth) {
		return common
	}
	x, y := m.formulaAt(phi.Arg(ifTrue), b), m.formulaAt(phi.Arg(1-ifTrue), b)
	gap := x.residue.Sub(y.residue)
	if x.base != y.base || m.space.Varies(gap, m.loop(l)) {
		return common
	}
	unit := poly.Const(gap.Content()) // kept outside, where the tests for divisibility see it
	units, _ := gap.Divide(unit)
	holds, otherwise := m.condition(cond, true, fork, maxGuardDepth), m.condition(cond, false, fork, maxGuardDepth)
	added := m.space.Either(units, holds, otherwise, m.scopeOf(cond)).Mul(unit)
	merged := func(x, y poly.Poly) poly.Poly {
		if x.Sub(y).Equal(gap) {
			return y.Add(added)
		}
		return poly.Invalid()
	}
	return formula{x.base, y.residue.Add(added), merged(x.signed, y.signed), merged(x.unsigned, y.unsigned)}
}
