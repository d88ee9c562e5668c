package analysis

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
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
		p := agree(phi, func(*ir.Block) bool { return true }, func(input *ir.Value) poly.Poly { return ev.read(input, r) })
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
	return start.Add(step.Mul(poly.Of(ev.counter(l))))
}

func (ev *Evolution) readStep(phi *ir.Value, l *Loop, r reading) poly.Poly {
	search := stepSearch{ev: ev, phi: phi, loop: l, reading: r, budget: 32}
	return agree(phi, l.Contains, search.distance)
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

// A stepSearch follows additions back to a phi in a loop's header.
type stepSearch struct {
	ev      *Evolution
	phi     *ir.Value
	loop    *Loop
	reading reading
	budget  int
}

// distance returns v less the phi.
func (s *stepSearch) distance(v *ir.Value) poly.Poly {
	if v == s.phi {
		return nil
	}
	if s.budget--; s.budget < 0 || s.loop.IsInvariant(v) || s.ev.width(v.Type()) < s.ev.width(s.phi.Type()) {
		return poly.Invalid()
	}
	r := s.reading
	switch op := v.Op(); {
	case op == ir.Phi && !s.ev.loops.IsHeader(v.Block()):
		return agree(v, func(*ir.Block) bool { return true }, s.distance)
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
