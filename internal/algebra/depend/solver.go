package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/omega"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// A solver decides whether facts can hold together. Each monomial is a variable
// of the linear problem.
//
// Most questions have a solution, and a small one. So disjunctions and the far
// bounds of machine integers join a problem only once a solution breaks them, and
// the solutions found so far are tried before anything is solved.
type solver struct {
	space     *Space
	budget    *omega.Budget
	columns   []poly.Monomial
	bounds    []omega.Row // of the columns
	farBounds []omega.Row // those that no solution has broken yet
	problem   omega.Problem
	choices   []Fact        // the disjunctions among the given facts
	solutions []omega.Point // of the given facts
}

// farBound is the least magnitude of a bound that small solutions are expected to keep.
const farBound = 1<<15 - 1

func newSolver(space *Space, given Fact, budget *omega.Budget) *solver {
	s := &solver{space: space, budget: budget, columns: make([]poly.Monomial, 1, 16)}
	s.choices = s.assume(given, nil)
	return s
}

// allows reports whether f may hold along with the given facts. False is a proof.
func (s *solver) allows(f Fact) bool {
	return slices.ContainsFunc(s.solutions, func(at omega.Point) bool { return s.holds(f, at) }) || s.search(f, s.choices)
}

// provesAtLeast reports whether p >= q follows from the given facts.
func (s *solver) provesAtLeast(p, q poly.Poly) bool {
	return s.space.Range(p.Sub(q)).IsNonNegative() || !s.allows(Less(p, q))
}

// search tries f with each way of making the choices, the latest first.
func (s *solver) search(f Fact, choices []Fact) bool {
	if f.isFalse() {
		return false
	}
	if *s.budget <= 0 {
		return true
	}
	defer func(before omega.Problem) { s.problem = before }(s.problem)
	choices = s.assume(f, slices.Clip(choices))
	answer, point := s.solve()
	if answer == omega.Infeasible {
		return false
	}
	for i, choice := range slices.Backward(choices) {
		if answer != omega.Feasible || !s.holds(choice, point) {
			others := slices.Concat(choices[:i], choices[i+1:])
			return slices.ContainsFunc(choice.parts, func(way Fact) bool { return s.search(way, others) })
		}
	}
	if answer == omega.Feasible {
		s.solutions = append(s.solutions, point)
	}
	return true
}

// solve decides the problem within the bounds of its columns.
func (s *solver) solve() (omega.Answer, omega.Point) {
	for {
		answer, point := omega.Problem{Zero: s.problem.Zero, NonNeg: append(s.problem.NonNeg, s.bounds...)}.Solve(s.budget)
		if answer == omega.Infeasible {
			return answer, nil
		}
		if answer == omega.Feasible {
			point = append(point, make(omega.Point, len(s.columns)-len(point))...)
		}
		before := len(s.bounds)
		s.farBounds = slices.DeleteFunc(s.farBounds, func(bound omega.Row) bool {
			broken := !zero.AtMost(bound.At(point))
			if broken {
				s.bounds = append(s.bounds, bound)
			}
			return broken
		})
		if len(s.bounds) == before {
			return answer, point
		}
	}
}

// holds reports whether f is known to be true at a point.
func (s *solver) holds(f Fact, at omega.Point) bool {
	switch f.op {
	case allOf:
		return !slices.ContainsFunc(f.parts, func(part Fact) bool { return !s.holds(part, at) })
	case anyOf:
		return slices.ContainsFunc(f.parts, func(part Fact) bool { return s.holds(part, at) })
	}
	var value poly.Int
	for _, t := range f.p {
		i := slices.Index(s.columns, t.Monomial)
		if i < 0 || i >= len(at) {
			return false
		}
		value = value.Add(t.Coef.Mul(at[i]))
	}
	return value.IsZero() || f.op == nonNegative && zero.Less(value)
}

// assume adds f's constraints to the problem and its disjunctions to choices.
func (s *solver) assume(f Fact, choices []Fact) []Fact {
	switch f.op {
	case allOf:
		for _, part := range f.parts {
			choices = s.assume(part, choices)
		}
	case anyOf:
		choices = append(choices, f)
	case nonNegative:
		s.problem.NonNeg = append(s.problem.NonNeg, s.row(f.p))
	case isZero:
		s.problem.Zero = append(s.problem.Zero, s.row(f.p))
	}
	return choices
}

func (s *solver) row(p poly.Poly) omega.Row {
	row := make(omega.Row, len(s.columns)+len(p))
	for _, t := range p {
		row[s.column(t.Monomial)] = t.Coef
	}
	return row[:len(s.columns)]
}

func (s *solver) column(m poly.Monomial) int {
	if i := slices.Index(s.columns, m); i >= 0 {
		return i
	}
	i := len(s.columns)
	s.columns = append(s.columns, m)
	bound := func(constant, coef poly.Int) {
		if !constant.Valid() {
			return
		}
		row := make(omega.Row, i+1)
		row[0], row[i] = constant, coef
		if poly.IntOf(farBound).AtMost(constant) {
			s.farBounds = append(s.farBounds, row)
		} else {
			s.bounds = append(s.bounds, row)
		}
	}
	r := s.space.Range(poly.Poly{{Monomial: m, Coef: one}})
	bound(r.Lo.Neg(), one)
	bound(r.Hi, one.Neg())
	return i
}
