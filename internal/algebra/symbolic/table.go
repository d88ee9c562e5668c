// Package symbolic describes machine arithmetic with polynomials over the true
// integers, and proves inequalities between them. It knows no IR.
//
// A polynomial's variables are atoms: opaque leaves, loop counters, and three
// functions of other polynomials. Wrap is the only place where overflow shows,
// so everything else obeys school algebra, and two spellings of one index come
// out as the same polynomial.
package symbolic

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// A Kind says what an atom is.
type Kind uint8

// The kinds of atom.
const (
	Leaf     Kind = iota // a number in its Window
	Counter              // 0, 1, 2, ...
	Wrap                 // the number in the Window that is congruent to Arg
	Floor                // Arg / max(Divisor, 1), rounded down
	Positive             // max(Arg, 0)
)

// A Window is the values of a machine integer.
type Window struct {
	Bits   int
	Signed bool
}

// Interval returns the least and the greatest value.
func (w Window) Interval() Interval {
	if w.Signed {
		return Interval{poly.Pow2(w.Bits - 1).Neg(), poly.Pow2(w.Bits - 1).Plus(-1)}
	}
	return Interval{Hi: poly.Pow2(w.Bits).Plus(-1)}
}

// reduce returns the number in w that is congruent to n.
func (w Window) reduce(n poly.Int) poly.Int {
	in := w.Interval()
	if in.Includes(Interval{n, n}) {
		return n
	}
	_, rest := n.Sub(in.Lo).DivMod(poly.Pow2(w.Bits))
	return rest.Add(in.Lo)
}

// Holds returns the two polynomials that are not negative when p is in w.
func (w Window) Holds(p poly.Poly) []poly.Poly {
	in := w.Interval()
	return []poly.Poly{p.PlusInt(in.Lo.Neg()), poly.Const(in.Hi).Sub(p)}
}

// An Atom is a variable of the polynomials.
type Atom struct {
	Kind         Kind
	Window       Window
	Arg, Divisor poly.Poly
	Owner        any // what a Leaf or a Counter stands for

	bounds Interval
	roots  uint64 // a bit for each leaf and counter inside, by its number modulo 64
	size   int    // the atoms inside, counted as a tree

	self  [1]poly.Term  // as a polynomial
	facts *[2]poly.Poly // see possibleFacts
}

// maxAtomSize bounds every walk over an atom's insides.
const maxAtomSize = 40

// A Table holds the atoms of one function. Equal atoms are one variable, and
// each has a higher number than those inside it.
type Table struct {
	atoms []*Atom
	known map[uint64][]poly.Var // by hash

	// A search keeps its goal at index 0, and what it tries at each depth after that. Only one runs at a time.
	scratch [searchDepth + 1]poly.Scratch
}

// Atom returns the atom that x stands for.
func (t *Table) Atom(x poly.Var) *Atom { return t.atoms[x-1] }

func (t *Table) add(a *Atom) poly.Var {
	t.atoms = append(t.atoms, a)
	x := poly.Var(len(t.atoms))
	a.self[0] = poly.Term{Monomial: poly.Monomial{x}, Coef: one}
	return x
}

// Of is [poly.Of] without allocating.
func (t *Table) Of(x poly.Var) poly.Poly { return t.Atom(x).self[:] }

// NewLeaf returns a new opaque number, which lies within the bounds and the window.
func (t *Table) NewLeaf(owner any, w Window, bounds Interval) poly.Poly {
	return t.Of(t.add(&Atom{Kind: Leaf, Owner: owner, Window: w, bounds: bounds, roots: 1 << (len(t.atoms) % 64), size: 1}))
}

// NewCounter returns a new counter.
func (t *Table) NewCounter(owner any) poly.Var {
	return t.add(&Atom{Kind: Counter, Owner: owner, bounds: Interval{Hi: poly.InvalidInt}, roots: 1 << (len(t.atoms) % 64), size: 1})
}

func (t *Table) intern(a Atom) poly.Poly {
	if !a.Arg.Valid() || !a.Divisor.Valid() {
		return poly.Invalid()
	}
	hash := uint64(a.Kind)
	a.size = 1
	for _, p := range []poly.Poly{a.Arg, a.Divisor} {
		for _, term := range p {
			n, _ := term.Coef.Int64()
			hash = hash*1000003 + uint64(n)
		}
		for x := range p.Vars {
			hash = hash*1000003 + uint64(x)
			a.roots |= t.Atom(x).roots
			a.size += t.Atom(x).size
		}
	}
	if a.size > maxAtomSize {
		return poly.Invalid()
	}
	for _, x := range t.known[hash] {
		if b := t.Atom(x); b.Kind == a.Kind && b.Window == a.Window && b.Arg.Equal(a.Arg) && b.Divisor.Equal(a.Divisor) {
			return t.Of(x)
		}
	}
	if t.known == nil {
		t.known = map[uint64][]poly.Var{}
	}
	fresh := a
	fresh.bounds = fresh.Bounds(t.Interval)
	x := t.add(&fresh)
	t.known[hash] = append(t.known[hash], x)
	return t.Of(x)
}

// Interval returns bounds on p that hold everywhere.
func (t *Table) Interval(p poly.Poly) Interval {
	return Evaluate(p, func(x poly.Var) Interval { return t.Atom(x).bounds })
}

func (t *Table) roots(p poly.Poly) uint64 {
	var roots uint64
	for x := range p.Vars {
		roots |= t.Atom(x).roots
	}
	return roots
}

// Wrap returns the number in w that is congruent to p.
func (t *Table) Wrap(p poly.Poly, w Window) poly.Poly {
	if w.Interval().Includes(t.Interval(p)) {
		return p
	}
	p = t.Residue(p, w.Bits)
	in := t.Interval(p)
	if moved := p.PlusInt(w.reduce(in.Lo).Sub(in.Lo)); w.Interval().Includes(t.Interval(moved)) {
		return moved
	}
	return t.intern(Atom{Kind: Wrap, Window: w, Arg: p})
}

// Residue returns the simplest polynomial it can that is congruent to p modulo 2^bits.
func (t *Table) Residue(p poly.Poly, bits int) poly.Poly {
	if !p.Valid() {
		return p
	}
	w := Window{bits, bits > 1} // so that 1 stays 1
	if !slices.ContainsFunc(p, func(term poly.Term) bool { return w.reduce(term.Coef) != term.Coef || t.idleWrap(term, bits) >= 0 }) {
		return p
	}
	var terms []poly.Term
	for _, term := range p {
		term.Coef = w.reduce(term.Coef)
		if term.Coef.IsZero() {
			continue
		}
		if i := t.idleWrap(term, bits); i >= 0 {
			terms = append(terms, t.Atom(term.Monomial[i]).Arg.Mul(poly.Poly{cofactor(term, i)})...)
		} else {
			terms = append(terms, term)
		}
	}
	return t.Residue(poly.Sum(terms), bits)
}

// idleWrap returns the index of a Wrap in the term that changes it only by multiples of 2^bits, or -1.
func (t *Table) idleWrap(term poly.Term, bits int) int {
	return slices.IndexFunc(term.Vars(), func(x poly.Var) bool {
		a := t.Atom(x)
		return a.Kind == Wrap && (a.Window.Bits >= bits || poly.Pow2(bits-a.Window.Bits).Divides(term.Coef))
	})
}

// cofactor returns a term without its factor i.
func cofactor(term poly.Term, i int) poly.Term {
	copy(term.Monomial[i:], term.Monomial[i+1:])
	term.Monomial[len(term.Monomial)-1] = 0
	return term
}

// Floor returns p / max(d, 1), rounded down.
func (t *Table) Floor(p, d poly.Poly) poly.Poly {
	n, ok := d.Constant()
	switch {
	case !p.Valid() || len(p) == 0:
		return p
	case !ok:
		return t.intern(Atom{Kind: Floor, Arg: p, Divisor: d})
	case n.AtMost(poly.IntOf(1)):
		return p
	}
	if in := t.Interval(p); in.Lo.Valid() && in.Lo.Floor(n) == in.Hi.Floor(n) {
		return poly.Const(in.Lo.Floor(n))
	}
	constant, rest := p.Split()
	whole, remainder := constant.DivMod(n)
	quotient, rest := rest.Divide(d)
	if len(rest) > 0 {
		quotient = quotient.Add(t.intern(Atom{Kind: Floor, Arg: rest.PlusInt(remainder), Divisor: d}))
	}
	return quotient.PlusInt(whole)
}

// Positive returns max(p, 0).
func (t *Table) Positive(p poly.Poly) poly.Poly {
	switch in := t.Interval(p); {
	case zero.AtMost(in.Lo):
		return p
	case in.Hi.AtMost(zero):
		return nil
	}
	return t.intern(Atom{Kind: Positive, Arg: p})
}

// Max returns the larger of p and q.
func (t *Table) Max(p, q poly.Poly) poly.Poly {
	p, q = ordered(p, q)
	return p.Add(t.Positive(q.Sub(p)))
}

// Min returns the smaller of p and q.
func (t *Table) Min(p, q poly.Poly) poly.Poly {
	p, q = ordered(p, q)
	return q.Sub(t.Positive(q.Sub(p)))
}

// ordered puts two polynomials in an order that does not depend on the one given.
func ordered(p, q poly.Poly) (_, _ poly.Poly) {
	if d := q.Sub(p); d.Valid() && len(d) > 0 && d[len(d)-1].Coef.Sign() < 0 {
		return q, p
	}
	return p, q
}

// rebuild returns an atom like a over other arguments.
func (t *Table) rebuild(a *Atom, arg, divisor poly.Poly) poly.Poly {
	switch a.Kind {
	case Wrap:
		return t.Wrap(arg, a.Window)
	case Floor:
		return t.Floor(arg, divisor)
	}
	return t.Positive(arg)
}

// rewrite returns p with change(x) for each of its own variables x.
func rewrite(p poly.Poly, change func(poly.Var) poly.Poly) poly.Poly {
	from, to := make([]poly.Var, 0, 8), make([]poly.Poly, 0, 8)
	for x := range p.Vars {
		if !slices.Contains(from, x) {
			from, to = append(from, x), append(to, change(x))
		}
	}
	return p.Substitute(func(x poly.Var) (poly.Poly, bool) {
		q := to[slices.Index(from, x)]
		y, ok := Single(q)
		return q, !ok || y != x
	})
}

// Single returns the variable that p consists of.
func Single(p poly.Poly) (poly.Var, bool) {
	if len(p) != 1 || p[0].Coef != poly.IntOf(1) {
		return 0, false
	}
	return p[0].Linear()
}

// Replace returns p with q for the leaf or counter x, however deep that lies.
func (t *Table) Replace(p poly.Poly, x poly.Var, q poly.Poly) poly.Poly {
	if t.roots(p)&t.Atom(x).roots == 0 {
		return p
	}
	return rewrite(p, func(y poly.Var) poly.Poly {
		a := t.Atom(y)
		switch {
		case y == x:
			return q
		case a.size == 1 || a.roots&t.Atom(x).roots == 0:
			return t.Of(y)
		}
		return t.rebuild(a, t.Replace(a.Arg, x, q), t.Replace(a.Divisor, x, q))
	})
}

// Any reports whether an atom of p, however deep it lies, satisfies test.
func (t *Table) Any(p poly.Poly, test func(*Atom) bool) bool {
	return p.Any(func(x poly.Var) bool {
		a := t.Atom(x)
		return test(a) || t.Any(a.Arg, test) || t.Any(a.Divisor, test)
	})
}

// Mentions reports whether x lies anywhere in p.
func (t *Table) Mentions(p poly.Poly, x poly.Var) bool {
	want := t.Atom(x)
	return t.roots(p)&want.roots != 0 && t.Any(p, func(a *Atom) bool { return a == want })
}

// Linear writes p as start + step*x, where neither part mentions x.
func (t *Table) Linear(p poly.Poly, x poly.Var) (start, step poly.Poly, ok bool) {
	for _, term := range p {
		if i := slices.Index(term.Vars(), x); i >= 0 {
			step = step.Add(poly.Poly{cofactor(term, i)})
		} else {
			start = append(start, term)
		}
	}
	return start, step, p.Valid() && step.Valid() && !t.Mentions(start, x) && !t.Mentions(step, x)
}

// Rewrite returns p with change(a) for each function a inside it, from the inside out.
// The atom that change sees has the rewritten arguments, and a result of false keeps it.
func (t *Table) Rewrite(p poly.Poly, change func(a Atom) (poly.Poly, bool)) poly.Poly {
	return rewrite(p, func(x poly.Var) poly.Poly {
		a := *t.Atom(x)
		if a.size == 1 {
			return t.Of(x)
		}
		a.Arg, a.Divisor = t.Rewrite(a.Arg, change), t.Rewrite(a.Divisor, change)
		if q, changed := change(a); changed {
			return q
		}
		return t.rebuild(&a, a.Arg, a.Divisor)
	})
}
