package analysis

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// maxPhiInputs is the most inputs of a phi that are compared with each other.
const maxPhiInputs = 8

// derivePhi reads a phi that is a recurrence, or whose inputs all agree.
func (ev *Evolution) derivePhi(phi *ir.Value, r reading) poly.Poly {
	b := phi.Block()
	if phi.NumArgs() > maxPhiInputs {
		return poly.Invalid()
	}
	if !ev.loops.IsHeader(b) {
		p := ev.merge(phi, func(input *ir.Value) poly.Poly { return ev.read(input, r) })
		if self := ev.values[phi].leaf; self != nil && ev.table.Mentions(p, self[0].Monomial[0]) {
			return poly.Invalid() // on an irreducible cycle
		}
		return p
	}
	// If the phi is not poison, no step before it was, so each kept to its flags.
	l := ev.loops.Of(b)
	step := ev.readStep(phi, l, r)
	if !step.Valid() && (r == modular || !ev.readStep(phi, l, modular).Valid()) {
		return ev.deriveEcho(phi, l, r)
	}
	start := ev.readStart(phi, l, r)
	if ev.varies(step, l) || ev.varies(start, l) {
		return poly.Invalid()
	}
	return start.Add(step.Mul(ev.table.Of(ev.counter(l))))
}

func (ev *Evolution) readStep(phi *ir.Value, l *Loop, r reading) poly.Poly {
	budget := 32
	search := stepSearch{ev: ev, phi: phi, loop: l, reading: r, budget: &budget}
	return search.step()
}

func (ev *Evolution) readStart(phi *ir.Value, l *Loop, r reading) poly.Poly {
	return agree(phi, func(from *ir.Block) bool { return !l.Contains(from) }, func(input *ir.Value) poly.Poly { return ev.read(input, r) })
}

// deriveEcho reads a phi that repeats, one iteration late, a cast of another
// recurrence. LLVM's instcombine makes such wide copies of narrow counters.
func (ev *Evolution) deriveEcho(phi *ir.Value, l *Loop, r reading) poly.Poly {
	next := agree(phi, l.Contains, func(input *ir.Value) poly.Poly {
		if !input.Op().IsCast() {
			return poly.Invalid()
		}
		return ev.read(input, r)
	})
	k := ev.counter(l)
	first := ev.table.Replace(next, k, poly.N(-1))
	if !next.Valid() || ev.hasOpaqueFrom(next, l) || !first.Equal(ev.readStart(phi, l, r)) {
		return poly.Invalid()
	}
	return ev.table.Replace(next, k, poly.Of(k).Plus(-1))
}

// agree returns what read says of the inputs of a phi from the chosen blocks, if it says the same of all.
func agree(phi *ir.Value, chosen func(*ir.Block) bool, read func(*ir.Value) poly.Poly) poly.Poly {
	p, first := poly.Invalid(), true
	for i, input := range phi.Args() {
		if !chosen(phi.Block().Pred(i)) {
			continue
		}
		q := read(input)
		if !q.Valid() || !first && !p.Equal(q) {
			return poly.Invalid()
		}
		p, first = q, false
	}
	return p
}

// merge reads a phi outside a header. Its inputs must agree where they are taken, or differ
// by what a guarded loop adds, where the guard fails just when that would be nothing.
func (ev *Evolution) merge(phi *ir.Value, read func(*ir.Value) poly.Poly) poly.Poly {
	b := phi.Block()
	if phi.NumArgs() != 2 {
		return agree(phi, func(*ir.Block) bool { return true }, read)
	}
	first := read(phi.Arg(0))
	if !first.Valid() {
		return first
	}
	inputs := [2]poly.Poly{first, read(phi.Arg(1))}
	if inputs[0].Equal(inputs[1]) {
		return first
	}
	fork := ev.dom.Idom(b)
	if ev.loops.Of(b) == nil || fork.Terminator().Op() != ir.CondBr {
		return poly.Invalid()
	}
	comesBy := func(input, way int) bool {
		return b.In(input) == fork.Out(way) || ev.dom.EdgeDominates(fork.Out(way), b.Pred(input))
	}
	for _, ways := range [][2]int{{0, 1}, {1, 0}} {
		if comesBy(0, ways[0]) && comesBy(1, ways[1]) {
			return ev.mergeWays([2]poly.Poly{inputs[ways[0]], inputs[ways[1]]}, fork, b)
		}
	}
	return poly.Invalid()
}

// mergeWays returns one polynomial for block b that is byWay[i] if the branch of fork went way i.
func (ev *Evolution) mergeWays(byWay [2]poly.Poly, fork, b *ir.Block) poly.Poly {
	for way := range 2 {
		other := byWay[1-way]
		gap := byWay[way].Sub(other)
		switch {
		case !gap.Valid() || !ev.isKnownAt(other, fork):
		case ev.isKnownAt(gap, fork):
			if ev.vanishesOn(gap, fork.Out(way)) {
				return other
			}
		case len(Expr{ev, gap}.Loops()) > 0:
			return other.Add(ev.ifTaken(ev.settle(gap, b), fork, way))
		}
	}
	return poly.Invalid()
}

// vanishesOn reports whether e is taken only if two numbers are equal whose difference divides p.
// LLVM makes such phis when it finds that i*n is 0 on the path where i is.
func (ev *Evolution) vanishesOn(p poly.Poly, e ir.Edge) bool {
	test := e.From.Terminator().Arg(0)
	if p.Degree() == 0 || test.Op() != ir.ICmp || test.Pred() != [2]ir.Pred{ir.EQ, ir.NE}[e.Index] {
		return false
	}
	_, rest := p.Divide(ev.read(test.Arg(0), asSigned).Sub(ev.read(test.Arg(1), asSigned)))
	return len(rest) == 0
}

// ifTaken returns a polynomial that is gap if the branch of fork goes the given way, and otherwise 0.
func (ev *Evolution) ifTaken(gap poly.Poly, fork *ir.Block, way int) poly.Poly {
	if !gap.Valid() || len(gap) == 0 || !ev.isKnownAt(gap, fork) {
		return poly.Invalid()
	}
	taken, other := ev.OnEdge(fork.Out(way)).context, ev.OnEdge(fork.Out(1-way)).context
	for _, unit := range []poly.Int{gap.Content(), gap.Content().Neg()} {
		units, _ := gap.Divide(poly.Const(unit))
		if taken.NonNegative(units) && other.NonNegative(units.Neg()) {
			return ev.table.Positive(units).Scale(unit)
		}
	}
	return poly.Invalid()
}

// isKnownAt reports whether all that p is made of has a value at the end of b.
func (ev *Evolution) isKnownAt(p poly.Poly, b *ir.Block) bool {
	return !ev.table.Any(p, func(a *symbolic.Atom) bool {
		switch owner := a.Owner.(type) {
		case *Loop:
			return !ev.dom.Dominates(owner.header, b)
		case *ir.Value:
			return owner.IsInstr() && !ev.dom.Dominates(owner.Block(), b)
		}
		return false
	})
}

// A stepSearch follows additions back to a phi in a loop's header.
type stepSearch struct {
	ev      *Evolution
	phi     *ir.Value
	loop    *Loop
	reading reading
	budget  *int // shared with the searches in inner loops
}

func (s *stepSearch) step() poly.Poly {
	step := agree(s.phi, s.loop.Contains, s.distance)
	if !s.ev.table.Any(step, func(a *symbolic.Atom) bool { return a.Kind == symbolic.Counter && changesIn(a, s.loop) }) {
		return step
	}
	return s.ev.settle(step, s.loop.header)
}

// throughLoop returns the distance of a phi in the header of an inner loop.
func (s *stepSearch) throughLoop(phi *ir.Value) poly.Poly {
	l := s.ev.loops.Of(phi.Block())
	start := agree(phi, func(from *ir.Block) bool { return !l.Contains(from) }, s.distance)
	if !start.Valid() {
		return start
	}
	inner := stepSearch{ev: s.ev, phi: phi, loop: l, reading: s.reading, budget: s.budget}
	step := inner.step()
	if s.ev.varies(step, l) {
		return poly.Invalid()
	}
	return start.Add(step.Mul(poly.Of(s.ev.counter(l))))
}

// distance returns v less the phi.
func (s *stepSearch) distance(v *ir.Value) poly.Poly {
	if v == s.phi {
		return nil
	}
	*s.budget--
	if *s.budget < 0 || s.loop.IsInvariant(v) || s.ev.width(v.Type()) < s.ev.width(s.phi.Type()) {
		return poly.Invalid()
	}
	r := s.reading
	switch op := v.Op(); {
	case op == ir.Phi && !s.ev.loops.IsHeader(v.Block()):
		return s.ev.merge(v, s.distance)
	case op == ir.Phi && v.Block() != s.loop.header && v.Type() == s.phi.Type():
		return s.throughLoop(v)
	case op == ir.Select:
		if holds, known := s.onBackEdge(v.Arg(0)); known && holds {
			return s.distance(v.Arg(1))
		} else if known {
			return s.distance(v.Arg(2))
		}
	case op == ir.BitCast, r == modular && (op == ir.Trunc || op == ir.ZExt || op == ir.SExt):
		return s.distance(v.Arg(0))
	case op == ir.ExtractValue && r == modular && v.Indices()[0] == 0:
		if name := v.Arg(0).Intrinsic(); name == "llvm.sadd.with.overflow" || name == "llvm.uadd.with.overflow" {
			return s.sum(v.Arg(0))
		}
	case op != ir.Add && op != ir.Or && op != ir.Sub && op != ir.GEP, !isExact(v, r):
	case op == ir.Add || op == ir.Or:
		return s.sum(v)
	default:
		d := s.distance(v.Arg(0))
		if !d.Valid() {
			return d
		}
		if op == ir.GEP {
			return d.Add(s.ev.offset(v, r))
		}
		return d.Sub(s.ev.read(v.Arg(1), r))
	}
	return poly.Invalid()
}

func (s *stepSearch) sum(v *ir.Value) poly.Poly {
	for i := range 2 {
		if d := s.distance(v.Arg(i)); d.Valid() {
			return d.Add(s.addend(v.Arg(1 - i)))
		}
	}
	return poly.Invalid()
}

// addend reads what a step adds. Rust's inclusive ranges add the very condition on which they go on.
func (s *stepSearch) addend(v *ir.Value) poly.Poly {
	if v.Op() == ir.ZExt && v.Arg(0).Type() == ir.I1 {
		if holds, known := s.onBackEdge(v.Arg(0)); known && holds {
			return poly.N(1)
		}
	}
	return s.ev.read(v, s.reading)
}

// onBackEdge returns the value that cond has whenever the loop repeats.
func (s *stepSearch) onBackEdge(cond *ir.Value) (holds, known bool) {
	latch := s.loop.Latch()
	if latch == nil {
		return false, false
	}
	if branch := latch.Terminator(); branch.Op() == ir.CondBr && latch.Succ(0) != latch.Succ(1) {
		return Implies(branch.Arg(0), latch.Succ(0) == s.loop.header, cond)
	}
	return false, false
}
