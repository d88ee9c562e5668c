package symbolic

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// A search raises a lower bound on a polynomial by cancelling its terms against
// facts: if f >= 0 and g >= 0, then p >= p - g*f.
type search struct {
	*Context
	budget int // polynomials that may still be tried
}

const (
	searchDepth  = 4
	searchBudget = 160
)

func (c *Context) proves(p poly.Poly) bool {
	in := c.interval(p)
	if !p.Valid() || in.Hi.Less(zero) {
		return false
	}
	return zero.AtMost(in.Lo) || zero.AtMost(c.lower(p, zero))
}

func (c *Context) provesAtMost(p poly.Poly, most poly.Int) bool {
	return c.proves(c.shifted(one.Neg(), p, most))
}

// shifted returns sign*p + n as the goal of one search.
func (c *Context) shifted(sign poly.Int, p poly.Poly, n poly.Int) poly.Poly {
	return c.table.scratch[0].Combine(sign, p, poly.Term{Coef: n}, poly.Poly{{Coef: one}})
}

// lower returns a lower bound on p. It stops once it reaches the goal, which may be invalid.
func (c *Context) lower(p poly.Poly, goal poly.Int) poly.Int {
	s := search{c, searchBudget}
	best := c.interval(p).Lo
	for depth := 1; depth <= searchDepth && !goal.AtMost(best); depth++ {
		before := s.budget
		best = greatest(best, s.lower(p, goal, depth))
		if s.budget == before {
			break
		}
	}
	return best
}

// greatest returns the larger of two lower bounds.
func greatest(x, y poly.Int) poly.Int {
	if !x.Valid() || x.Less(y) {
		return y
	}
	return x
}

func (s *search) lower(p poly.Poly, goal poly.Int, depth int) poly.Int {
	best := s.interval(p).Lo
	if depth == 0 || !p.Valid() {
		return best
	}
	for _, term := range slices.Backward(p) {
		for i, x := range term.Vars() {
			if goal.AtMost(best) || s.budget <= 0 {
				return best
			}
			best = greatest(best, s.cancel(p, x, cofactor(term, i), goal, depth))
		}
	}
	return best
}

// cancel bounds p, of which factor*x is a term, with each fact that removes that term.
func (s *search) cancel(p poly.Poly, x poly.Var, factor poly.Term, goal poly.Int, depth int) poly.Int {
	best, sign := poly.InvalidInt, 1
	cancelling := factor // the multiple of a fact to add, which is not positive
	switch in := s.interval(poly.Poly{factor}); {
	case in.Hi.AtMost(zero):
		sign = -1
	case zero.AtMost(in.Lo):
		cancelling.Coef = factor.Coef.Neg()
	default:
		sign = 0
	}
	for _, facts := range [][]poly.Poly{s.definition(x), s.active, s.floorOf(x, factor)} {
		for _, fact := range facts {
			coef := coefficient(fact, x)
			if sign == 0 || coef.Sign() != sign || goal.AtMost(best) || s.budget <= 0 {
				continue
			}
			s.budget--
			scale := coef.Abs()
			rest := s.table.scratch[depth].Combine(scale, p, cancelling, fact)
			// As p is whole, scale*p > scale*(goal-1) is enough.
			best = greatest(best, s.lower(rest, goal.Plus(-1).Mul(scale).Plus(1), depth-1).Ceil(scale))
		}
	}
	if a := s.table.Atom(x); a.Kind == Positive && sign <= 0 && !goal.AtMost(best) {
		s.budget-- // it is one or the other
		if atFloor := s.lower(p.Replace(x, nil), goal, depth-1); !atFloor.Less(goal) && atFloor.Valid() {
			best = greatest(best, least(atFloor, s.lower(p.Replace(x, a.Arg), goal, depth-1)))
		}
	}
	return best
}

// floorOf returns the lower bound of x as a fact, if x is in a product. Then it says
// more than intervals do: n*m - m is not negative where n >= 1 and m >= 0.
func (c *Context) floorOf(x poly.Var, factor poly.Term) []poly.Poly {
	if len(factor.Vars()) == 0 {
		return nil
	}
	in := c.varInterval(x)
	if !in.Lo.Valid() || in.Lo == zero {
		return nil
	}
	return []poly.Poly{c.table.Of(x).PlusInt(in.Lo.Neg())}
}

// coefficient returns that of the term of p that is x alone.
func coefficient(p poly.Poly, x poly.Var) poly.Int {
	for i := range p {
		if p[i].Monomial == (poly.Monomial{x}) {
			return p[i].Coef
		}
	}
	return zero
}

// definition returns the facts that follow from what x is.
func (c *Context) definition(x poly.Var) []poly.Poly {
	a := c.table.Atom(x)
	if a.size == 1 {
		return nil
	}
	facts, arg := a.possibleFacts(), c.interval(a.Arg)
	switch {
	case a.Kind == Positive:
		return facts[1:]
	case a.Kind == Floor && a.Divisor.Degree() == 0:
		return facts
	case a.Kind == Floor && zero.AtMost(arg.Lo), a.Kind == Wrap && a.Window.Interval().Lo.AtMost(arg.Lo):
		return facts[:1]
	case a.Kind == Wrap && arg.Hi.AtMost(a.Window.Interval().Hi):
		return facts[1:]
	}
	return nil
}

// possibleFacts returns that a is at most its argument, and that it is at least that.
// Of a quotient by a constant, it returns the two bounds on the remainder.
func (a *Atom) possibleFacts() []poly.Poly {
	switch self := poly.Poly(a.self[:]); {
	case a.facts != nil:
	case a.Kind == Floor && a.Divisor.Degree() == 0:
		remainder := a.Arg.Sub(self.Mul(a.Divisor))
		a.facts = &[2]poly.Poly{remainder, a.Divisor.Sub(remainder).Plus(-1)}
	default:
		a.facts = &[2]poly.Poly{a.Arg.Sub(self), self.Sub(a.Arg)}
	}
	return a.facts[:]
}
