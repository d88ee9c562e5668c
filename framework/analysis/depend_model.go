package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// An addressModel hands the expressions of an [Evolution] to package depend, and
// says how often each of their leaves changes.
//
// An expression holds whenever its value is not poison. That is enough, because
// only addresses and branch conditions are asked about, and neither may be.
type addressModel struct {
	ev       *Evolution
	dom      *ir.Dominators
	forest   *LoopForest
	aliasing Aliasing
	space    *depend.Space

	loops   map[*Loop]*depend.Loop
	scans   map[*Loop]*loopScan
	limits  map[*Loop]poly.Poly // stand in for the counts of these loops
	erratic []bool              // by block ID: it may run again with no loop's counter changed
}

const (
	maxWritersInLoop = 100
	maxRepeatDepth   = 4 // of the operands of a value that could be hoisted
)

func newAddressModel(f *ir.Func) *addressModel {
	m := &addressModel{
		ev: EvolutionOf(f), dom: f.Dominators(), forest: Loops(f), aliasing: AliasingOf(f),
		loops: map[*Loop]*depend.Loop{}, scans: map[*Loop]*loopScan{},
	}
	m.space = depend.NewSpace(&m.ev.table, m)
	if m.forest.HasIrreducible() {
		m.findErraticBlocks()
	}
	return m
}

// withLimits returns a model in which the counters of some loops keep to the given limits.
func (m *addressModel) withLimits(limits map[*Loop]poly.Poly) *addressModel {
	limited := *m
	limited.limits = limits
	limited.loops = map[*Loop]*depend.Loop{}
	limited.space = depend.NewSpace(&m.ev.table, &limited)
	return &limited
}

// ScopeOf is part of [depend.Program].
func (m *addressModel) ScopeOf(leaf *symbolic.Atom) depend.Scope {
	v, _ := leaf.Owner.(*ir.Value)
	return m.scopeOf(v)
}

// LoopOf is part of [depend.Program].
func (m *addressModel) LoopOf(counter *symbolic.Atom) *depend.Loop {
	l, _ := counter.Owner.(*Loop)
	return m.loop(l)
}

// loop returns the counterpart of l, which may be nil.
func (m *addressModel) loop(l *Loop) *depend.Loop {
	if l == nil || m.loops[l] != nil {
		return m.loops[l]
	}
	counted := depend.NewLoop(m.loop(l.Parent()), m.ev.counter(l))
	m.loops[l] = counted
	counted.Erratic = m.isErratic(l.Header())
	if counted.Erratic {
		return counted
	}
	if limit, ok := m.limits[l]; ok {
		counted.Limits = []depend.Limit{{Last: limit}}
		return counted
	}
	counted.Last = m.ev.settle(m.ev.lastIteration(l), l.Header())
	for _, c := range m.ev.exitCounts(l) {
		counted.Limits = append(counted.Limits, depend.Limit{Last: m.ev.settle(c.last, l.Header()), Needs: c.needs})
	}
	return counted
}

// describe returns an access of size bytes to a location, and its base.
func (m *addressModel) describe(l Location, size poly.Poly) (*ir.Value, *depend.Access) {
	pointer, b := l.Pointer, l.Access.Block()
	loop := m.loop(m.forest.Of(b)) // first, as the solver decides the atoms in the order in which they were made
	a := m.ev.address(pointer)
	return a.base, &depend.Access{
		Loop: loop, Base: m.scopeOf(a.base),
		Offset: m.ev.settle(a.offset, b), Size: m.ev.settle(size, b),
		Exact: a.exact, Bits: m.ev.f.Layout().IndexType(pointer.Type()).Bits(),
		Context: func() depend.Context { return m.context(l) },
	}
}

// scopeOf says how often v may change, which is less often than it is computed if it could be hoisted.
func (m *addressModel) scopeOf(v *ir.Value) depend.Scope {
	if v.IsUndefined() || v.IsInstr() && m.isErratic(v.Block()) {
		return depend.Scope{Erratic: true}
	}
	l := m.forest.Of(v.Block())
	for l != nil && m.repeatsIn(v, l, maxRepeatDepth) {
		l = l.Parent()
	}
	return depend.Scope{Loop: m.loop(l)}
}

// repeatsIn reports whether v has the same value on every iteration of l that computes it.
func (m *addressModel) repeatsIn(v *ir.Value, l *Loop, depth int) bool {
	if l.IsInvariant(v) {
		return !v.IsUndefined()
	}
	op := v.Op()
	pure := op.IsBinary() && !v.Type().Scalar().IsFloat() || op.IsCast() || op == ir.GEP || op == ir.ICmp || op == ir.Select
	if depth == 0 || !pure && (op != ir.Load || !v.IsSimple()) {
		return false
	}
	for _, operand := range v.Args() {
		if !m.repeatsIn(operand, l, depth-1) {
			return false
		}
	}
	return pure || !m.mayWriteIn(l, v)
}

// mayWriteIn reports whether l may write what a load reads.
func (m *addressModel) mayWriteIn(l *Loop, load *ir.Value) bool {
	location, _ := LocationOf(load)
	writers, aliasing := m.scan(l).writers, m.aliasing.InLoop(l.Header())
	return len(writers) > maxWritersInLoop ||
		slices.ContainsFunc(writers, func(v *ir.Value) bool { return aliasing.MayWrite(v, location) })
}

// A loopScan is what one look at a loop's instructions finds.
type loopScan struct {
	writers []*ir.Value
	mayHalt bool
}

func (m *addressModel) scan(l *Loop) *loopScan {
	found := m.scans[l]
	if found != nil {
		return found
	}
	found = new(loopScan)
	for v := range l.Instrs() {
		if MayWrite(v) {
			found.writers = append(found.writers, v)
		}
		found.mayHalt = found.mayHalt || MayNotReturn(v)
	}
	m.scans[l] = found
	return found
}

func (m *addressModel) isErratic(b *ir.Block) bool {
	return !m.dom.IsReachable(b) || m.erratic != nil && m.erratic[b.ID()]
}

// findErraticBlocks marks what may lie on an irreducible cycle: the blocks that
// an edge which is no back edge jumps back over, and the loops of such blocks.
func (m *addressModel) findErraticBlocks() {
	m.erratic = make([]bool, m.ev.f.NumBlocks())
	earliest := len(m.dom.Order())
	for rank, b := range slices.Backward(m.dom.Order()) {
		for succ := range b.Succs() {
			if !m.dom.Dominates(succ, b) {
				earliest = min(earliest, m.dom.Rank(succ))
			}
		}
		m.erratic[b.ID()] = earliest <= rank
	}
	for _, l := range m.forest.All() {
		if m.erratic[l.Header().ID()] {
			for _, b := range l.Blocks() {
				m.erratic[b.ID()] = true
			}
		}
	}
}
