package depend

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/algebra/poly"
)

var zero, one = poly.IntOf(0), poly.IntOf(1)

// A Range is the integers from Lo to Hi. An invalid end is unbounded.
type Range struct{ Lo, Hi poly.Int }

var unbounded = Range{poly.InvalidInt, poly.InvalidInt}

// Signed returns the values of a signed integer of the given width.
func Signed(bits int) Range { return Range{poly.Pow2(bits - 1).Neg(), poly.Pow2(bits - 1).Plus(-1)} }

// Unsigned returns the values of an unsigned integer of the given width.
func Unsigned(bits int) Range { return Range{zero, poly.Pow2(bits).Plus(-1)} }

func (r Range) size() poly.Int          { return r.Hi.Sub(r.Lo).Plus(1) }
func (r Range) add(s Range) Range       { return Range{r.Lo.Add(s.Lo), r.Hi.Add(s.Hi)} }
func (r Range) allows(x poly.Int) bool  { return !x.Less(r.Lo) && !r.Hi.Less(x) }
func (r Range) nonNegative() bool       { return zero.AtMost(r.Lo) }
func (r Range) isEmpty() bool           { return r.Hi.Less(r.Lo) }
func (r Range) intersect(s Range) Range { return Range{larger(r.Lo, s.Lo), smaller(r.Hi, s.Hi)} }

// Covers reports whether every number in s is in r.
func (r Range) Covers(s Range) bool {
	return (!r.Lo.Valid() || r.Lo.AtMost(s.Lo)) && (!r.Hi.Valid() || s.Hi.AtMost(r.Hi))
}

// larger and smaller ignore an invalid operand.
func larger(x, y poly.Int) poly.Int {
	if !x.Valid() || x.Less(y) {
		return y
	}
	return x
}

func smaller(x, y poly.Int) poly.Int { return larger(x.Neg(), y.Neg()).Neg() }

func (r Range) scale(c poly.Int) Range {
	switch {
	case c.IsZero():
		return Range{}
	case c.Sign() < 0:
		return Range{r.Hi.Mul(c), r.Lo.Mul(c)}
	}
	return Range{r.Lo.Mul(c), r.Hi.Mul(c)}
}

func (r Range) mul(s Range) Range {
	if r.nonNegative() && s.nonNegative() {
		return Range{r.Lo.Mul(s.Lo), r.Hi.Mul(s.Hi)}
	}
	a, b := r.scale(s.Lo), r.scale(s.Hi)
	if !a.size().Valid() || !b.size().Valid() {
		return unbounded
	}
	return Range{smaller(a.Lo, b.Lo), larger(a.Hi, b.Hi)}
}

// A Scope says how often a value changes.
type Scope struct {
	Loop    *Loop // it may change on each iteration of this loop; nil for never
	Erratic bool  // it may change at any time, as on an irreducible cycle
}

type atomKind uint8

const (
	leaf atomKind = iota
	floorOf
	wrapOf
	positiveOf
)

// An atom is what a variable stands for.
type atom struct {
	kind   atomKind
	depth  int // of nested functions
	bounds Range
	scopes []Scope
	facts  []Fact // true wherever the variable has a value
	name   func() string

	arg      poly.Poly // the function's argument
	param    Range     // for wrapOf the window; for floorOf 0 to the divisor less 1
	quotient poly.Var  // for wrapOf, how many windows were taken off
}

// A Space holds the variables of one function. They are even numbers; in a
// query, the next odd number is the destination's own copy.
type Space struct {
	atoms  []*atom
	byHash map[uint64][]poly.Var
	slacks map[Range]poly.Var
	seed   maphash.Seed
}

// NewSpace returns a space without variables.
func NewSpace() *Space {
	return &Space{atoms: []*atom{nil}, byHash: map[uint64][]poly.Var{}, slacks: map[Range]poly.Var{}, seed: maphash.MakeSeed()}
}

func (s *Space) atom(v poly.Var) *atom { return s.atoms[v/2] }

func (s *Space) add(a *atom) poly.Var {
	s.atoms = append(s.atoms, a)
	return poly.Var(2 * (len(s.atoms) - 1))
}

// Opaque returns a new variable, of which only its bounds and scope are known.
func (s *Space) Opaque(bounds Range, scope Scope, name func() string) poly.Poly {
	return poly.Of(s.add(&atom{bounds: bounds, scopes: []Scope{scope}, name: name}))
}

// Either returns a new variable that is p where one fact holds, and 0 where another
// does. One of them always holds, and which it is changes only as the scope says.
func (s *Space) Either(p poly.Poly, holds, otherwise Fact, scope Scope) poly.Poly {
	r := s.Range(p)
	a := &atom{bounds: unbounded, scopes: []Scope{scope}}
	if r.size().Valid() {
		a.bounds = Range{smaller(r.Lo, zero), larger(r.Hi, zero)}
	}
	s.inheritScopes(a, p)
	self := poly.Of(s.add(a))
	a.facts = []Fact{Or(And(holds, Equal(self, p)), And(otherwise, Equal(self, nil)))}
	return self
}

func (s *Space) inheritScopes(a *atom, from poly.Poly) {
	for v := range from.Vars {
		a.depth = max(a.depth, s.atom(v).depth+1)
		for _, scope := range s.atom(v).scopes {
			if !slices.Contains(a.scopes, scope) {
				a.scopes = append(a.scopes, scope)
			}
		}
	}
}

// slack returns a variable that may take any value in r. One equation may use it once.
func (s *Space) slack(r Range) poly.Poly {
	v, ok := s.slacks[r]
	if !ok {
		v = s.add(&atom{bounds: r, scopes: []Scope{{Erratic: true}}})
		s.slacks[r] = v
	}
	return poly.Of(v)
}

// Mentions reports whether p, or a function in it, has a variable of q.
func (s *Space) Mentions(p, q poly.Poly) bool {
	return p.Any(func(v poly.Var) bool {
		return q.Any(func(w poly.Var) bool { return w == v }) || s.Mentions(s.atom(v).arg, q)
	})
}

// Range returns bounds on p from those of its variables.
func (s *Space) Range(p poly.Poly) Range {
	var sum Range
	for i := range p {
		product := Range{one, one}
		for j, v := range p[i].Vars() {
			if j == 0 {
				product = s.atom(v).bounds
			} else {
				product = product.mul(s.atom(v).bounds)
			}
		}
		sum = sum.add(product.scale(p[i].Coef))
	}
	return sum
}

// maxDepth limits the nesting of functions, and with it the size of a query.
const maxDepth = 6

// apply returns the variable for a function of a polynomial. Only on its first
// use is define called, to fill in the atom.
func (s *Space) apply(kind atomKind, arg poly.Poly, param Range, define func(a *atom, self poly.Poly)) poly.Poly {
	if !arg.Valid() {
		return arg
	}
	var hash uint64
	for _, t := range arg {
		hash = hash*31 + maphash.Comparable(s.seed, t)
	}
	for _, v := range s.byHash[hash] {
		if a := s.atom(v); a.kind == kind && a.param == param && a.arg.Equal(arg) {
			return poly.Of(v)
		}
	}
	a := &atom{kind: kind, arg: arg, param: param, bounds: unbounded}
	s.inheritScopes(a, arg)
	if a.depth > maxDepth {
		return poly.Invalid()
	}
	v := s.add(a)
	s.byHash[hash] = append(s.byHash[hash], v)
	define(a, poly.Of(v))
	return poly.Of(v)
}

// Floor returns p / divisor rounded down. The divisor is positive.
func (s *Space) Floor(p poly.Poly, divisor poly.Int) poly.Poly {
	c, terms := p.Split()
	if whole, rest := terms.Divide(poly.Const(divisor)); len(rest) == 0 {
		return whole.Add(poly.Const(c.Floor(divisor)))
	}
	r := s.Range(p)
	r = Range{r.Lo.Floor(divisor), r.Hi.Floor(divisor)}
	if r.size() == one {
		return poly.Const(r.Lo)
	}
	remainder := Range{zero, divisor.Plus(-1)}
	return s.apply(floorOf, p, remainder, func(a *atom, self poly.Poly) {
		a.bounds, a.facts = r, []Fact{Within(p.Sub(self.Scale(divisor)), remainder)}
	})
}

// Positive returns the larger of p and 0.
func (s *Space) Positive(p poly.Poly) poly.Poly {
	r := s.Range(p)
	switch {
	case r.nonNegative():
		return p
	case r.Hi.AtMost(zero):
		return nil
	}
	return s.apply(positiveOf, p, Range{}, func(a *atom, self poly.Poly) {
		a.bounds = Range{zero, r.Hi}
		a.facts = []Fact{AtLeast(self, p), Or(Equal(self, p), Equal(self, nil))}
	})
}

// Wrap returns the number in the window that is congruent to p modulo the window's size.
func (s *Space) Wrap(p poly.Poly, window Range) poly.Poly {
	if window.Covers(s.Range(p)) {
		return p
	}
	modulus := window.size()
	p = s.Residue(p, modulus)
	quotient := s.Floor(p.Sub(poly.Const(window.Lo)), modulus)
	wrapped := p.Sub(quotient.Scale(modulus))
	if quotient.Degree() == 0 {
		return wrapped
	}
	return s.apply(wrapOf, p, window, func(a *atom, self poly.Poly) {
		a.bounds, a.quotient, a.facts = window, quotient[0].Monomial[0], []Fact{Equal(self, wrapped)}
	})
}

// Residue returns the simplest polynomial it can that is congruent to p.
func (s *Space) Residue(p poly.Poly, modulus poly.Int) poly.Poly {
	p = p.Substitute(func(v poly.Var) (poly.Poly, bool) {
		a := s.atom(v)
		return a.arg, a.kind == wrapOf && modulus.Divides(a.param.size())
	})
	terms := slices.Clone(p)
	for i, t := range terms {
		terms[i].Coef = t.Coef.Sub(t.Coef.Round(modulus).Mul(modulus))
	}
	return poly.Sum(terms)
}

// Format writes p in the notation of LLVM's scalar evolution. It returns "" if
// a variable has no name.
func (s *Space) Format(p poly.Poly) string {
	if p.Any(func(v poly.Var) bool { return s.atom(v).name == nil }) {
		return ""
	}
	join := func(parts []string, op string) string {
		if len(parts) == 1 {
			return parts[0]
		}
		return "(" + strings.Join(parts, op) + ")"
	}
	if len(p) == 0 {
		return "0"
	}
	var terms []string
	for _, t := range p {
		var factors []string
		if t.Coef != one || len(t.Vars()) == 0 {
			factors = append(factors, t.Coef.String())
		}
		for _, v := range slices.Backward(t.Vars()) {
			factors = append(factors, s.atom(v).name())
		}
		terms = append(terms, join(factors, " * "))
	}
	return join(terms, " + ")
}
