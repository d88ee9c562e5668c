package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/omega"
	"github.com/llpass/llpass/internal/poly"
)

type factOp uint8

const (
	allOf factOp = iota
	anyOf
	nonNegative
	isZero
)

// A Fact is a formula over polynomials. The zero Fact is true. Facts are never
// negated, so true can always stand in for one that cannot be expressed.
type Fact struct {
	op    factOp
	p     poly.Poly
	parts []Fact
}

// False returns the fact that never holds.
func False() Fact { return Fact{op: anyOf} }

func (f Fact) isTrue() bool  { return f.op == allOf && len(f.parts) == 0 }
func (f Fact) isFalse() bool { return f.op == anyOf && len(f.parts) == 0 }

func constraint(op factOp, p poly.Poly) Fact {
	c, rest := p.Split()
	switch {
	case len(rest) > 0:
		return Fact{op: op, p: p}
	case !c.Valid() || c.IsZero() || op == nonNegative && c.Sign() > 0:
		return Fact{}
	}
	return False()
}

// AtLeast is p >= q.
func AtLeast(p, q poly.Poly) Fact { return constraint(nonNegative, p.Sub(q)) }

// Less is p < q.
func Less(p, q poly.Poly) Fact { return AtLeast(q, p.Plus(1)) }

// Equal is p = q.
func Equal(p, q poly.Poly) Fact { return constraint(isZero, p.Sub(q)) }

// Differ is p != q.
func Differ(p, q poly.Poly) Fact { return Or(Less(q, p), Less(p, q)) }

// Within says that p is in r.
func Within(p poly.Poly, r Range) Fact {
	return And(AtLeast(p, poly.Const(r.Lo)), AtLeast(poly.Const(r.Hi), p))
}

// And says that all the facts hold.
func And(facts ...Fact) Fact { return combine(allOf, facts) }

// Or says that one of the facts holds.
func Or(facts ...Fact) Fact { return combine(anyOf, facts) }

func combine(op factOp, facts []Fact) Fact {
	var parts []Fact
	for _, f := range facts {
		switch {
		case f.op == op:
			parts = append(parts, f.parts...)
		case f.isTrue() || f.isFalse():
			return f
		default:
			parts = append(parts, f)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return Fact{op: op, parts: parts}
}

// conjuncts returns facts, none a conjunction, that together say what f does.
func (f Fact) conjuncts() []Fact {
	if f.op == allOf {
		return f.parts
	}
	return []Fact{f}
}

func (f Fact) equal(g Fact) bool {
	return f.op == g.op && f.p.Equal(g.p) && slices.EqualFunc(f.parts, g.parts, Fact.equal)
}

// rewrite applies change to each polynomial.
func (f Fact) rewrite(change func(poly.Poly) poly.Poly) Fact {
	if f.op == nonNegative || f.op == isZero {
		return constraint(f.op, change(f.p))
	}
	parts := make([]Fact, len(f.parts))
	for i, part := range f.parts {
		parts[i] = part.rewrite(change)
	}
	return combine(f.op, parts)
}

func (f Fact) eachVar(visit func(poly.Var)) {
	for v := range f.p.Vars {
		visit(v)
	}
	for _, part := range f.parts {
		part.eachVar(visit)
	}
}

// A solver decides whether facts can hold together. Each monomial is a variable
// of the linear problem.
type solver struct {
	space   *Space
	budget  *omega.Budget
	columns []poly.Monomial
	bounds  []omega.Row // of the columns
	problem omega.Problem
	choices []Fact // the disjunctions among the given facts
}

func newSolver(space *Space, given Fact, budget *omega.Budget) *solver {
	s := &solver{space: space, budget: budget, columns: make([]poly.Monomial, 1, 16)}
	s.choices = s.assume(given, nil)
	return s
}

// allows reports whether f may hold along with the given facts. False is a proof.
func (s *solver) allows(f Fact) bool { return s.search(f, s.choices) }

// provesAtLeast reports whether p >= q follows from the given facts.
func (s *solver) provesAtLeast(p, q poly.Poly) bool {
	return s.space.Range(p.Sub(q)).nonNegative() || !s.allows(Less(p, q))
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
	all := omega.Problem{Zero: s.problem.Zero, NonNeg: append(s.problem.NonNeg, s.bounds...)}
	if all.Solve(s.budget) == omega.Infeasible {
		return false
	}
	last := len(choices) - 1
	return last < 0 || slices.ContainsFunc(choices[last].parts, func(way Fact) bool { return s.search(way, choices[:last]) })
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
	bound := func(constant, coef omega.Int) {
		if constant.Valid() {
			row := make(omega.Row, i+1)
			row[0], row[i] = constant, coef
			s.bounds = append(s.bounds, row)
		}
	}
	r := s.space.Range(poly.Poly{{Monomial: m, Coef: one}})
	bound(r.Lo.Neg(), one)
	bound(r.Hi, one.Neg())
	return i
}
