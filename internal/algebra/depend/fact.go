package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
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
func Within(p poly.Poly, r symbolic.Interval) Fact {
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
