package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// A modelLoop is what the address model knows about a loop.
type modelLoop struct {
	*depend.Loop
	bounded bool // its exits have been read

	scanned bool // the next two are known
	writers []*ir.Value
	mayHalt bool
}

// Limits on what is read of the control flow around one access.
const (
	maxGuardBlocks   = 64 // dominators
	maxGuardDepth    = 3  // of and and or
	maxGuardCases    = 16
	maxNoWrapValues  = 24
	maxSteadyBlocks  = 200 // in a loop
	maxWritersInLoop = 100
	maxRepeatDepth   = 4 // of the operands of a value that could be hoisted
)

// loop returns the counterpart of l, which may be nil.
func (m *addressModel) loop(l *Loop) *depend.Loop {
	if l == nil {
		return nil
	}
	if m.loops[l.ID()] == nil {
		m.loops[l.ID()] = &modelLoop{Loop: m.space.NewLoop(m.loop(l.Parent()))}
	}
	return m.loops[l.ID()].Loop
}

// boundedLoop is loop, with what the exits of l and of the loops around it say about their counters.
func (m *addressModel) boundedLoop(l *Loop) *depend.Loop {
	counted := m.loop(l)
	if l == nil || m.loops[l.ID()].bounded {
		return counted
	}
	m.loops[l.ID()].bounded = true
	m.boundedLoop(l.Parent())
	since, exits, latches := len(m.recent), l.Exits(), l.Latches()
	for _, exit := range exits[:min(len(exits), maxGuardCases)] {
		b := exit.From
		if b.Terminator().Op() != ir.CondBr || m.forest.Of(b) != l || m.isErratic(b) || !m.dominatesAll(b, latches) {
			continue
		}
		if last := m.repeatsWhile(counted, b.Terminator().Arg(0), exit.Index == 1, b, maxGuardDepth); len(exits) == 1 {
			counted.Last = last
		}
	}
	m.forget(since, func(formula) bool { return true }) // with a bound, less may wrap
	return counted
}

func (m *addressModel) dominatesAll(b *ir.Block, others []*ir.Block) bool {
	return !slices.ContainsFunc(others, func(other *ir.Block) bool { return !m.dom.Dominates(b, other) })
}

// repeatsWhile records that a loop repeats only if cond, tested in block b, has
// the given truth. It returns the first iteration on which it has not, if that is known.
func (m *addressModel) repeatsWhile(l *depend.Loop, cond *ir.Value, truth bool, b *ir.Block, depth int) poly.Poly {
	if op, x, y, ok := splitLogic(cond); ok && (op == ir.And) == truth && depth > 0 {
		m.repeatsWhile(l, x, truth, b, depth-1)
		m.repeatsWhile(l, y, truth, b, depth-1)
		return poly.Invalid()
	}
	if cond == ir.Bool(!truth) {
		m.space.Limit(l, nil)
		return nil
	}
	if cond.Op() != ir.ICmp {
		return poly.Invalid()
	}
	switch pred := predicateIf(cond, truth); pred {
	case ir.EQ:
	case ir.NE:
		x, y := m.formulaAt(cond.Arg(0), b), m.formulaAt(cond.Arg(1), b)
		if width := m.bitsOf(cond.Arg(0).Type()); x.base == y.base && 0 < width && width <= maxFormulaBits {
			return m.space.WhileNonZero(l, x.residue.Sub(y.residue), width)
		}
	default:
		return m.space.WhilePositive(l, m.margin(cond, pred, b))
	}
	return poly.Invalid()
}

func predicateIf(cmp *ir.Value, truth bool) ir.Pred {
	if truth {
		return cmp.Pred()
	}
	return cmp.Pred().Inverse()
}

// difference returns the first operand of a comparison less the second, or an invalid polynomial.
func (m *addressModel) difference(cmp *ir.Value, signed bool, b *ir.Block) poly.Poly {
	if !cmp.Arg(0).Type().IsPointer() {
		return m.numberAt(cmp.Arg(0), b, signed).Sub(m.numberAt(cmp.Arg(1), b, signed))
	}
	if x, y := m.formulaAt(cmp.Arg(0), b), m.formulaAt(cmp.Arg(1), b); x.base == y.base && !signed {
		return x.signed.Sub(y.signed)
	}
	return poly.Invalid()
}

// margin returns a number that is positive exactly if the operands of cmp are in the order pred.
func (m *addressModel) margin(cmp *ir.Value, pred ir.Pred, b *ir.Block) poly.Poly {
	// With samesign either reading will do, and the signed one is that of most counters.
	d := m.difference(cmp, pred.IsSigned() || cmp.Has(ir.SameSign) && cmp.Arg(0).Type().IsInt(), b)
	switch pred {
	case ir.SGT, ir.UGT:
		return d
	case ir.SGE, ir.UGE:
		return d.Plus(1)
	case ir.SLT, ir.ULT:
		return d.Neg()
	}
	return d.Neg().Plus(1)
}

// condition returns what follows from cond having the given truth in block b.
func (m *addressModel) condition(cond *ir.Value, truth bool, b *ir.Block, depth int) depend.Fact {
	if op, x, y, ok := splitLogic(cond); ok && depth > 0 {
		if (op == ir.And) == truth {
			return depend.And(m.condition(x, truth, b, depth-1), m.condition(y, truth, b, depth-1))
		}
		return depend.Or(m.condition(x, truth, b, depth-1), m.condition(y, truth, b, depth-1))
	}
	if x := notOperand(cond); x != nil && depth > 0 {
		return m.condition(x, !truth, b, depth-1)
	}
	if cond.Op() != ir.ICmp {
		return depend.Fact{}
	}
	switch pred := predicateIf(cond, truth); pred {
	case ir.EQ:
		return depend.Equal(m.difference(cond, m.readsBestSigned(cond), b), nil)
	case ir.NE:
		return depend.Differ(m.difference(cond, m.readsBestSigned(cond), b), nil)
	default:
		return depend.Less(nil, m.margin(cond, pred, b))
	}
}

// readsBestSigned picks the reading of an equality's operands that needs less wrapping.
func (m *addressModel) readsBestSigned(cmp *ir.Value) bool {
	x := m.formulaOf(cmp.Arg(0))
	return x.base == nil && (x.signed.Valid() || !x.unsigned.Valid())
}

// guard returns the condition on the one edge by which b is entered from its dominator, if there is one.
func (m *addressModel) guard(b *ir.Block) depend.Fact {
	fact, known := m.guards[b]
	if known {
		return fact
	}
	from := m.dom.Idom(b)
	if branch := from.Terminator(); from.NumSuccs() <= maxGuardCases {
		for i := range from.NumSuccs() {
			switch {
			case from.Succ(i) != b || !m.dom.EdgeDominates(from.Out(i), b):
			case branch.Op() == ir.CondBr:
				fact = m.condition(branch.Arg(0), i == 0, b, maxGuardDepth)
			case branch.Op() == ir.Switch && i > 0:
				fact = depend.Equal(m.operand(branch, 0, true), m.operand(branch, i, true))
			}
		}
	}
	m.guards[b] = fact
	return fact
}

// context returns what is known whenever block b accesses an address.
func (m *addressModel) context(address *ir.Value, b *ir.Block) depend.Context {
	var c depend.Context
	for d, n := b, 0; m.dom.Idom(d) != nil && n < maxGuardBlocks; d, n = m.dom.Idom(d), n+1 {
		m.boundedLoop(m.forest.Of(m.dom.Idom(d)))
		c.Facts = append(c.Facts, m.guard(d))
	}
	c.Facts = append(c.Facts, m.noWrapFacts(address)...)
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

// noWrapFacts says that the values behind an address which must not wrap fit their types.
func (m *addressModel) noWrapFacts(address *ir.Value) []depend.Fact {
	var facts []depend.Fact
	within := func(p poly.Poly, window depend.Range) {
		if p.Degree() == 1 && !window.Covers(m.space.Range(p)) {
			facts = append(facts, depend.Within(p, window))
		}
	}
	behind := []*ir.Value{address}
	for next := 0; next < len(behind); next++ {
		v := behind[next]
		if !v.IsInstr() {
			continue
		}
		if isModelledInt(v.Type()) {
			x, width := m.formulaOf(v), v.Type().Bits()
			within(x.signed, depend.Signed(width))
			if !x.signed.Valid() || x.unsigned.Equal(x.signed) {
				within(x.unsigned, depend.Unsigned(width))
			}
			if v.Has(ir.NNeg) {
				within(x.signed, depend.Range{Hi: poly.InvalidInt})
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
	return m.boundedLoop(l).Last.Valid() && !m.scan(l).mayHalt &&
		!slices.ContainsFunc(l.Children(), func(inner *Loop) bool { return !m.runsToEnd(inner) })
}

// mayWriteIn reports whether l may write what a load reads.
func (m *addressModel) mayWriteIn(l *Loop, load *ir.Value) bool {
	location, _ := LocationOf(load)
	writers, aliasing := m.scan(l).writers, m.aliasing.InLoop(l.Header())
	return len(writers) > maxWritersInLoop ||
		slices.ContainsFunc(writers, func(v *ir.Value) bool { return aliasing.MayWrite(v, location) })
}

func (m *addressModel) scan(l *Loop) *modelLoop {
	m.loop(l)
	known := m.loops[l.ID()]
	if !known.scanned {
		known.scanned = true
		for v := range l.Instrs() {
			if MayWrite(v) {
				known.writers = append(known.writers, v)
			}
			known.mayHalt = known.mayHalt || MayNotReturn(v)
		}
	}
	return known
}
