package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/omega"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// A Direction is a set of orders between the source's iteration and the destination's.
type Direction uint8

// The directions. Before means that the source's iteration is the earlier.
const (
	Before Direction = 1 << iota
	Same
	After
	Any = Before | Same | After
)

// The names of the tests.
const (
	ZIV             = "ziv"
	StrongSIV       = "strong-siv"
	WeakCrossingSIV = "weak-crossing-siv"
	WeakZeroSIV     = "weak-zero-siv"
	ExactSIV        = "exact-siv"
	ExactRDIV       = "exact-rdiv"
	SymbolicRDIV    = "symbolic-rdiv"
	GCD             = "gcd-miv"
	Banerjee        = "banerjee-miv"
	Omega           = "omega"
)

// Tests lists the tests that may be run alone.
func Tests() []string {
	return []string{StrongSIV, WeakCrossingSIV, WeakZeroSIV, ExactSIV, ExactRDIV, SymbolicRDIV, GCD, Banerjee, Omega}
}

// Options choose the tests.
type Options struct {
	Only        string // run just this test, and ZIV; "" for all
	Delinearize bool
	Exact       bool         // refine the classic answer with the exact test
	Budget      omega.Budget // for each pair, and for preparing each access
}

// A Level describes a dependence in one loop.
type Level struct {
	Direction Direction
	// Distance is the destination's iteration less the source's, or invalid.
	Distance poly.Poly
	// Carried says that the iterations may differ here and agree in all outer loops.
	Carried             bool
	Scalar              bool // neither address depends on the loop
	PeelFirst, PeelLast bool
}

// A Result describes the overlaps of two accesses.
type Result struct {
	Independent   bool
	Levels        []Level // one for each common loop, outermost first
	SameIteration bool    // they may overlap with every counter equal
	Consistent    bool    // the addresses move in step, a fixed distance apart
	Test          string  // the last test that told something; "" for none
}

// IsCarried reports whether the accesses may overlap in different iterations.
func (r Result) IsCarried() bool {
	return slices.ContainsFunc(r.Levels, func(l Level) bool { return l.Carried })
}

// A pair is one query.
type pair struct {
	Options
	Result
	space    *Space
	src, dst *Access
	a, b     *shape
	srcLoops []*Loop
	dstLoops []*Loop
	common   int // how many loops are around both
}

func (s *Space) newPair(src, dst *Access, options Options) *pair {
	p := &pair{Options: options, space: s, src: src, dst: dst, srcLoops: src.Loop.nest(), dstLoops: dst.Loop.nest()}
	for p.common < min(len(p.srcLoops), len(p.dstLoops)) && p.srcLoops[p.common] == p.dstLoops[p.common] {
		p.common++
	}
	p.a, p.b = s.plainShape(src), s.plainShape(dst)
	return p
}

// Query finds the overlaps of two accesses. An access overlaps itself in the same
// iteration, which is reported only along with some other overlap.
func (s *Space) Query(src, dst *Access, options Options) Result {
	p := s.newPair(src, dst, options)
	p.addLevels(p.common)
	fixedBase := p.isShared(src.Base, 0)
	if fixedBase {
		p.classic(p.equation(0, nil), nil)
	}
	if !p.Independent && (!fixedBase || !p.settled()) {
		p.refine()
		if fixedBase {
			known := p.solverFor(0)
			p.classic(p.equation(0, known), known)
		}
	} else {
		p.Exact = false
	}
	p.assumeCarried()
	if !p.Independent && p.Exact && p.runs(Omega) {
		p.exact()
	}
	p.finish()
	return p.Result
}

// An Order says that Src, as the source's iteration has it, is at least Dst, as the destination's has it.
type Order struct{ Src, Dst poly.Poly }

// Meets reports whether two accesses may overlap in iterations that agree in the
// outermost agreed loops and keep to the orders.
func (s *Space) Meets(src, dst *Access, agreed int, orders []Order, options Options) bool {
	p := s.newPair(src, dst, options)
	if !p.isShared(src.Base, agreed) {
		return true
	}
	p.refine()
	known := p.solverFor(agreed)
	eq := p.equation(agreed, known)
	facts := []Fact{eq.also, p.vanishes(eq.zero, agreed, 0)}
	for _, order := range orders {
		facts = append(facts, AtLeast(order.Src, p.inDst(order.Dst, agreed)))
	}
	return known.allows(And(facts...))
}

// Fused returns the levels that the dependence would have if the sibling loops
// around the accesses, which run equally often, were one. It returns nil if
// there are no such loops.
func (s *Space) Fused(src, dst *Access, options Options) []Level {
	p := s.newPair(src, dst, options)
	n := p.common
	for n < min(len(p.srcLoops), len(p.dstLoops)) && p.srcLoops[n].Last.Equal(p.dstLoops[n].Last) {
		n++
	}
	if n == p.common || !p.Exact || !p.runs(Omega) {
		return nil
	}
	p.addLevels(n)
	p.refine()
	p.assumeCarried()
	p.exact()
	p.finish()
	return p.Levels
}

func (p *pair) addLevels(n int) {
	p.Levels = make([]Level, n)
	for i := range p.Levels {
		p.Levels[i] = Level{Direction: Any, Distance: poly.Invalid()}
	}
}

func (p *pair) refine() {
	p.a, p.b = p.space.refinedShape(p.src, p.Budget), p.space.refinedShape(p.dst, p.Budget)
}

func (p *pair) runs(test string) bool { return p.Only == "" || p.Only == test }

// settled reports whether context has nothing to add: no loop carries the
// dependence, and within one iteration the addresses are a constant apart.
func (p *pair) settled() bool {
	if slices.ContainsFunc(p.Levels, func(l Level) bool { return l.Direction != Same }) {
		return false
	}
	_, constant := p.a.offset.Sub(p.inDst(p.b.offset, p.common)).Constant()
	return constant && p.a.size.Degree()+p.b.size.Degree() == 0
}

// assumeCarried takes every combination of the levels' directions to be possible.
func (p *pair) assumeCarried() {
	p.SameIteration = true
	for i := range p.Levels {
		l := &p.Levels[i]
		l.Carried = p.SameIteration && l.Direction != Same
		p.SameIteration = p.SameIteration && l.Direction&Same != 0
	}
}

func (p *pair) finish() {
	if p.Independent || !p.IsCarried() && (p.src == p.dst || !p.SameIteration) {
		p.Result = Result{Independent: true, Test: p.Test}
		return
	}
	p.Consistent = true
	apart := p.a.offset.Sub(p.inDst(p.b.offset, p.common))
	for i := range p.Levels {
		l := &p.Levels[i]
		l.Scalar = p.isFixedIn(p.src, p.a, p.srcLoops[i]) && p.isFixedIn(p.dst, p.b, p.dstLoops[i])
		if l.Direction == Same {
			l.Distance = nil
		}
		p.Consistent = p.Consistent && (l.Scalar || l.Distance.Valid())
	}
	_, constant := apart.Constant()
	symbolic := slices.ContainsFunc(p.Levels, func(l Level) bool { return l.Distance.Degree() > 0 })
	p.Consistent = p.Consistent && (constant || p.common > 0 && p.isInvariant(apart) && (symbolic || !p.allScalar()))
}

func (p *pair) allScalar() bool {
	return !slices.ContainsFunc(p.Levels, func(l Level) bool { return !l.Scalar })
}

// isFixedIn reports whether an address depends on nothing of l's but the counters of inner loops.
func (p *pair) isFixedIn(a *Access, sh *shape, l *Loop) bool {
	return sh.offset.Valid() && !a.Base.variesIn(l) && !sh.offset.Any(func(v poly.Var) bool { return p.space.dependsOn(v, l) })
}

func (s *Space) dependsOn(v poly.Var, l *Loop) bool {
	a := s.variable(v)
	if a.isFunction() {
		depends := func(w poly.Var) bool { return s.dependsOn(w, l) }
		return a.Arg.Any(depends) || a.Divisor.Any(depends)
	}
	return slices.ContainsFunc(a.scopes, func(scope Scope) bool {
		return scope.variesIn(l) && (scope.Loop == nil || scope.Loop == l || scope.Loop.counter != v)
	})
}

// isShared reports whether a value is the same at both accesses when they are in
// the same iteration of the outermost agreed loops. A value from a loop that has
// ended changes only with the loops that are still running.
func (p *pair) isShared(scope Scope, agreed int) bool {
	l := scope.Loop
	for l != nil && !l.contains(p.src.Loop) && !l.contains(p.dst.Loop) {
		l = l.parent
	}
	return !scope.Erratic && (l == nil || l.depth <= min(agreed, p.common))
}

func (p *pair) isSharedVar(v poly.Var, agreed int) bool {
	return !slices.ContainsFunc(p.space.variable(v).scopes, func(c Scope) bool { return !p.isShared(c, agreed) })
}

func (p *pair) isInvariant(q poly.Poly) bool {
	return q.Valid() && !q.Any(func(v poly.Var) bool { return !p.isSharedVar(v, 0) })
}

// inDst returns q over the destination's copies of the variables that are not shared.
func (p *pair) inDst(q poly.Poly, agreed int) poly.Poly {
	return q.Rename(func(v poly.Var) poly.Var {
		if p.isSharedVar(v, agreed) {
			return v
		}
		return v | copied
	})
}

// domains returns what is known when both accesses run.
func (p *pair) domains(agreed int) Fact {
	facts := slices.Clone(p.a.domain.conjuncts())
	for _, f := range p.b.domain.conjuncts() {
		f = f.rewrite(func(q poly.Poly) poly.Poly { return p.inDst(q, agreed) })
		if !slices.ContainsFunc(facts, f.equal) {
			facts = append(facts, f)
		}
	}
	return And(facts...)
}

func (p *pair) solverFor(agreed int) *solver {
	return newSolver(p.space, p.domains(agreed), &p.Budget)
}

// An equation says that two accesses overlap.
type equation struct {
	zero poly.Poly // is 0, or invalid if nothing is known
	also Fact
}

// equation returns the condition for overlap. The solver may be nil.
func (p *pair) equation(agreed int, known *solver) equation {
	s := p.space
	apart := p.a.offset.Sub(p.inDst(p.b.offset, agreed))
	lo, hi := p.a.size.Neg().Plus(1), p.inDst(p.b.size, agreed).Plus(-1)
	if !p.src.Exact || !p.dst.Exact {
		// Addresses also meet a whole address space apart, unless the offsets stay closer than that.
		modulus := poly.Pow2(p.src.Bits)
		atLeast := func(x, y poly.Poly) bool {
			return s.Range(x.Sub(y)).IsNonNegative() || known != nil && known.provesAtLeast(x, y)
		}
		lap := poly.Const(modulus.Plus(-1))
		if !atLeast(lo.Add(lap), apart) || !atLeast(apart, hi.Sub(lap)) {
			apart = p.a.residue.Sub(p.inDst(p.b.residue, agreed))
			if !atLeast(lo.Add(lap), apart) || !atLeast(apart, hi.Sub(lap)) {
				apart = apart.Add(s.slack(unbounded).Scale(modulus))
			}
		}
	}
	window := span(s.Range(lo).Lo, s.Range(hi).Hi)
	if !apart.Valid() || !window.Size().Valid() {
		return equation{zero: poly.Invalid()}
	}
	var also Fact
	if lo.Degree()+hi.Degree() > 0 {
		also = And(AtLeast(apart, lo), AtLeast(hi, apart))
	}
	// With apart = g*steps + c, overlap leaves steps a range: for equal, aligned sizes one value.
	c, terms := apart.Split()
	if len(terms) == 0 {
		if window.Allows(c) {
			return equation{nil, also}
		}
		return equation{zero: poly.N(1)}
	}
	g := terms.Content()
	steps, _ := terms.Divide(poly.Const(g))
	switch r := (span(window.Lo.Sub(c).Ceil(g), window.Hi.Sub(c).Floor(g))); {
	case r.IsEmpty():
		return equation{zero: terms.Scale(poly.IntOf(2)).Plus(1)} // no solution, as any test for divisibility sees
	case r.Size() == one:
		return equation{steps.Sub(poly.Const(r.Lo)), also}
	case r.Size().Valid():
		return equation{steps.Sub(s.slack(r)), also}
	}
	return equation{zero: poly.Invalid()}
}
