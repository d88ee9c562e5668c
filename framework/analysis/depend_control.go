package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// Limits on what is read of the code around one access.
const (
	maxNoWrapValues = 24
	maxSteadyBlocks = 200 // in a loop
)

// context returns what is known whenever a location is accessed.
func (m *addressModel) context(at Location) depend.Context {
	b := at.Access.Block()
	c := depend.Context{Facts: slices.Concat(m.guards(at.Access), m.noWrapFacts(at.Pointer, b))}
	for l := m.forest.Of(b); l != nil; l = l.Parent() {
		steady, complete := m.runsEachIteration(b, l)
		if !steady {
			break
		}
		if len(c.Reach) == c.Steady && m.runsToEnd(l) {
			reach := m.loop(l).Last
			if !complete {
				reach = reach.Plus(-1) // the last iteration ends before b
			}
			c.Reach = append(c.Reach, reach)
		}
		c.Steady++
	}
	return c
}

// guards returns what the branches and assumptions before v say, the nearest first.
func (m *addressModel) guards(v *ir.Value) []depend.Fact {
	var assumed []symbolic.Fact
	for _, cond := range assumptionsUpTo(v.Prev()) {
		assumed = m.ev.conditionFacts(assumed, cond, true)
	}
	b := v.Block()
	var facts []depend.Fact
	for _, fact := range m.ev.dominating(assumed, b) {
		if p := m.ev.settle(fact.P, b); fact.NonZero {
			facts = append(facts, depend.Differ(p, nil))
		} else {
			facts = append(facts, depend.AtLeast(p, nil))
		}
	}
	return facts
}

// noWrapFacts says that the values behind an address which must not wrap fit their types.
func (m *addressModel) noWrapFacts(address *ir.Value, b *ir.Block) []depend.Fact {
	var facts []depend.Fact
	within := func(p poly.Poly, window symbolic.Interval) {
		p = m.ev.settle(p, b)
		if p.Degree() == 1 && !window.Includes(m.space.Range(p)) {
			facts = append(facts, depend.Within(p, window))
		}
	}
	behind := []*ir.Value{address}
	for next := 0; next < len(behind); next++ {
		v := behind[next]
		if !v.IsInstr() {
			continue
		}
		if bits := m.ev.width(v.Type()); bits > 0 && v.Type().IsInt() {
			window := symbolic.Window{Bits: bits, Signed: true}.Interval()
			if v.Has(ir.NNeg) {
				window.Lo = poly.IntOf(0)
			}
			within(m.ev.read(v, asSigned), window)
			if !v.Has(ir.NSW) {
				within(m.ev.read(v, asUnsigned), symbolic.Window{Bits: bits}.Interval())
			}
		}
		if op := v.Op(); op.IsBinary() || op.IsCast() || op == ir.GEP {
			for _, operand := range v.Args() {
				if len(behind) < maxNoWrapValues && operand.IsInstr() && !slices.Contains(behind, operand) {
					behind = append(behind, operand)
				}
			}
		}
	}
	return facts
}

// runsEachIteration reports whether, in a run of l that reaches b at all, b runs
// before each back edge around it is taken, and whether also before l is left.
func (m *addressModel) runsEachIteration(b *ir.Block, l *Loop) (steady, complete bool) {
	if len(l.Blocks()) > maxSteadyBlocks || l.HasIrreducible() {
		return false, false
	}
	complete = true
	reached := []*ir.Block{l.Header()}
	for next := 0; next < len(reached); next++ {
		from := reached[next]
		if from == b {
			continue
		}
		branch := from.Terminator()
		fixed := branch.Op() == ir.CondBr && m.startsAlike(branch.Arg(0), l, b)
		for i := range from.NumSuccs() {
			switch to := from.Succ(i); {
			case fixed && m.dom.EdgeDominates(from.Out(1-i), b): // it always goes the other way
			case !l.Contains(to):
				complete = false
			case m.forest.IsHeader(to) && m.forest.Of(to).Contains(from) && m.forest.Of(to).Contains(b):
				return false, false
			case !slices.Contains(reached, to):
				reached = append(reached, to)
			}
		}
	}
	return true, complete
}

// startsAlike reports whether cond is the same throughout l, on the first
// iteration of the loops between l and the block b inside it.
func (m *addressModel) startsAlike(cond *ir.Value, l *Loop, b *ir.Block) bool {
	if cond.Op() != ir.ICmp {
		return m.repeatsIn(cond, l, maxRepeatDepth)
	}
	for _, v := range cond.Args() {
		if inner := m.forest.Of(v.Block()); v.Op() == ir.Phi && inner != l && l.Encloses(inner) &&
			inner.Header() == v.Block() && inner.Contains(b) && inner.Entering() != nil {
			v = v.Incoming(inner.Entering())
		}
		if !m.repeatsIn(v, l, maxRepeatDepth) {
			return false
		}
	}
	return true
}

// runsToEnd reports whether l, once entered, is sure to reach its last iteration.
func (m *addressModel) runsToEnd(l *Loop) bool {
	return m.loop(l).Last.Valid() && !m.scan(l).mayHalt &&
		!slices.ContainsFunc(l.Children(), func(inner *Loop) bool { return !m.runsToEnd(inner) })
}
