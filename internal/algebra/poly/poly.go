// Package poly is arithmetic on small polynomials over the integers.
//
// Nothing wraps: a result whose coefficients, degree or length outgrow the
// limits is invalid, and so is everything computed from it.
package poly

import (
	"slices"
)

// A Var is a variable. Variables are positive.
type Var int32

// A Monomial is a product of variables, in descending order and padded with 0.
// The zero Monomial is the number 1.
type Monomial [4]Var

// Vars returns the factors of m.
func (m *Monomial) Vars() []Var {
	n := len(m)
	for n > 0 && m[n-1] == 0 {
		n--
	}
	return m[:n]
}

// Linear returns m's variable, if it has just one factor.
func (m Monomial) Linear() (Var, bool) { return m[0], m[0] != 0 && m[1] == 0 }

func (m Monomial) compare(n Monomial) int {
	for i, v := range m {
		if v != n[i] {
			return int(v) - int(n[i])
		}
	}
	return 0
}

func (m Monomial) times(n Monomial) (Monomial, bool) {
	for _, v := range n.Vars() {
		if m[len(m)-1] != 0 {
			return m, false
		}
		for i := range m {
			if m[i] < v {
				m[i], v = v, m[i]
			}
		}
	}
	return m, true
}

func (m Monomial) over(n Monomial) (Monomial, bool) {
	for _, v := range n.Vars() {
		i := slices.Index(m[:], v)
		if i < 0 {
			return m, false
		}
		copy(m[i:], m[i+1:])
		m[len(m)-1] = 0
	}
	return m, true
}

// A Term is a multiple of a monomial.
type Term struct {
	Monomial
	Coef Int
}

// A Poly is a sum of non-zero terms in ascending order, so the constant is first
// and nil is 0. Polys share storage and are never changed in place.
type Poly []Term

const maxTerms = 64

var invalid = Poly{{Coef: InvalidInt}}

// Invalid returns a polynomial that is not valid.
func Invalid() Poly { return invalid }

// Const returns the constant c.
func Const(c Int) Poly {
	if c.IsZero() {
		return nil
	}
	return Poly{{Coef: c}}
}

// N returns the constant n.
func N(n int64) Poly { return Const(IntOf(n)) }

// Of returns the variable v.
func Of(v Var) Poly { return Poly{{Monomial{v}, IntOf(1)}} }

// Sum adds up terms in any order, reusing their storage.
func Sum(terms []Term) Poly {
	slices.SortFunc(terms, func(a, b Term) int { return a.compare(b.Monomial) })
	p := terms[:0]
	for _, t := range terms {
		if last := len(p) - 1; last >= 0 && p[last].Monomial == t.Monomial {
			t.Coef, p = t.Coef.Add(p[last].Coef), p[:last]
		}
		if !t.Coef.Valid() {
			return Invalid()
		}
		if !t.Coef.IsZero() {
			p = append(p, t)
		}
	}
	if len(p) > maxTerms {
		return Invalid()
	}
	return p
}

// Valid reports whether p stayed within the limits.
func (p Poly) Valid() bool { return len(p) == 0 || p[0].Coef.Valid() }

// Equal reports whether p and q are the same valid polynomial.
func (p Poly) Equal(q Poly) bool { return p.Valid() && slices.Equal(p, q) }

// Split returns p's constant and its other terms.
func (p Poly) Split() (Int, Poly) {
	if len(p) > 0 && p[0].Monomial[0] == 0 {
		return p[0].Coef, p[1:]
	}
	return Int{}, p
}

// Constant returns p's value, if it is valid and has no variable.
func (p Poly) Constant() (Int, bool) {
	c, rest := p.Split()
	return c, len(rest) == 0 && c.Valid()
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly {
	if len(p) == 0 {
		return q
	}
	return p.addMultiple(q, 1)
}

// addMultiple returns p + n*q.
func (p Poly) addMultiple(q Poly, n int64) Poly {
	if len(q) == 0 {
		return p
	}
	var room [8]Term // for most sums; only what is left after cancelling goes to the heap
	sum, ok := combine(room[:0], p, IntOf(1), q, Term{Coef: IntOf(n)})
	if !ok {
		return Invalid()
	}
	return append(make(Poly, 0, len(sum)), sum...)
}

// A Scratch holds one polynomial at a time, for a search that makes many and keeps none.
type Scratch struct{ room Poly }

// Combine returns c*p + t*q, which lasts until the next call. Neither p nor q may come from s.
func (s *Scratch) Combine(c Int, p Poly, t Term, q Poly) Poly {
	sum, ok := combine(s.room[:0], p, c, q, t)
	s.room = sum
	if !ok {
		return Invalid()
	}
	return sum
}

// combine appends the terms of c*p + t*q to sum, and reports whether they are valid.
// Multiplying by one monomial keeps the terms of q in order.
func combine(sum, p Poly, c Int, q Poly, t Term) (Poly, bool) {
	valid := true
	add := func(m Monomial, coef Int) {
		valid = valid && coef.Valid()
		if !coef.IsZero() {
			sum = append(sum, Term{m, coef})
		}
	}
	for i := range q {
		m, fits := q[i].times(t.Monomial)
		valid = valid && fits
		for len(p) > 0 && p[0].compare(m) < 0 {
			add(p[0].Monomial, p[0].Coef.Mul(c))
			p = p[1:]
		}
		coef := q[i].Coef.Mul(t.Coef)
		if len(p) > 0 && p[0].Monomial == m {
			coef = coef.Add(p[0].Coef.Mul(c))
			p = p[1:]
		}
		add(m, coef)
	}
	for i := range p {
		add(p[i].Monomial, p[i].Coef.Mul(c))
	}
	return sum, valid && len(sum) <= maxTerms
}

// Plus returns p + n.
func (p Poly) Plus(n int64) Poly { return p.PlusInt(IntOf(n)) }

// PlusInt returns p + c.
func (p Poly) PlusInt(c Int) Poly {
	if c.IsZero() {
		return p
	}
	return p.addMultiple(Poly{{Coef: c}}, 1)
}

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.addMultiple(q, -1) }

// Neg returns -p.
func (p Poly) Neg() Poly { return Poly(nil).Sub(p) }

// Scale returns c * p.
func (p Poly) Scale(c Int) Poly {
	switch {
	case !p.Valid() || !c.Valid():
		return Invalid()
	case c.IsZero():
		return nil
	case c == IntOf(1):
		return p
	}
	scaled := slices.Clone(p)
	for i := range scaled {
		if scaled[i].Coef = scaled[i].Coef.Mul(c); !scaled[i].Coef.Valid() {
			return Invalid()
		}
	}
	return scaled
}

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	if !p.Valid() || !q.Valid() {
		return Invalid()
	}
	if c, ok := q.Constant(); ok {
		return p.Scale(c)
	}
	if c, ok := p.Constant(); ok {
		return q.Scale(c)
	}
	terms := make([]Term, 0, len(p)*len(q))
	for _, s := range p {
		for _, t := range q {
			m, ok := s.times(t.Monomial)
			if !ok {
				return Invalid()
			}
			terms = append(terms, Term{m, s.Coef.Mul(t.Coef)})
		}
	}
	return Sum(terms)
}

// Content returns the greatest common divisor of p's coefficients.
func (p Poly) Content() Int {
	var g Int
	for _, t := range p {
		g = GCD(t.Coef, g)
	}
	return g
}

// Divide returns q and r with p = q*d + r, where no term of r is a multiple of
// the last term of d. Dividing by 0 gives an invalid result.
func (p Poly) Divide(d Poly) (q, r Poly) {
	if len(d) == 0 || !d.Valid() {
		return Invalid(), Invalid()
	}
	lead := d[len(d)-1]
	for r = p; r.Valid(); {
		var step []Term
		for _, t := range r {
			if m, ok := t.over(lead.Monomial); ok && lead.Coef.Divides(t.Coef) {
				step = append(step, Term{m, t.Coef.Floor(lead.Coef)})
			}
		}
		if step == nil {
			return q, r
		}
		part := Sum(step)
		q, r = q.Add(part), r.Sub(part.Mul(d))
	}
	return Invalid(), Invalid()
}

// Degree returns the largest number of factors in a term.
func (p Poly) Degree() int {
	degree := 0
	for i := range p {
		degree = max(degree, len(p[i].Vars()))
	}
	return degree
}

// Vars calls yield on each occurrence of a variable, until it returns false.
func (p Poly) Vars(yield func(Var) bool) {
	for i := range p {
		for _, v := range p[i].Vars() {
			if !yield(v) {
				return
			}
		}
	}
}

// Any reports whether one of p's variables satisfies test.
func (p Poly) Any(test func(Var) bool) bool {
	for v := range p.Vars {
		if test(v) {
			return true
		}
	}
	return false
}

// Substitute replaces each variable for which by returns true.
func (p Poly) Substitute(by func(Var) (Poly, bool)) Poly {
	isReplaced := func(v Var) bool {
		_, ok := by(v)
		return ok
	}
	if !p.Any(isReplaced) {
		return p
	}
	terms := make([]Term, 0, len(p))
	for i := range p {
		if !p[i : i+1].Any(isReplaced) {
			terms = append(terms, p[i])
			continue
		}
		product := Const(p[i].Coef)
		for _, v := range p[i].Vars() {
			factor, ok := by(v)
			if !ok {
				factor = Of(v)
			}
			product = product.Mul(factor)
		}
		terms = append(terms, product...)
	}
	return Sum(terms)
}

// Replace returns p with q for v.
func (p Poly) Replace(v Var, q Poly) Poly {
	return p.Substitute(func(w Var) (Poly, bool) { return q, w == v })
}

// Rename returns p with name(v) for each variable v.
func (p Poly) Rename(name func(Var) Var) Poly {
	terms := slices.Clone(p)
	for i := range terms {
		vars := terms[i].Vars()
		for j, v := range vars {
			vars[j] = name(v)
		}
		slices.Sort(vars)
		slices.Reverse(vars)
	}
	return Sum(terms)
}
