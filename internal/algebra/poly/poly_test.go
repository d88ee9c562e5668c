package poly

import (
	"math/rand/v2"
	"testing"
)

func randomPoly(random *rand.Rand) Poly {
	var p Poly
	for range random.IntN(4) {
		term := N(random.Int64N(9) - 4)
		for range random.IntN(3) {
			term = term.Mul(Of(Var(1 + random.IntN(3))))
		}
		p = p.Add(term)
	}
	return p
}

func TestArithmeticAgreesWithValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var scratch Scratch
	for range 2000 {
		values := [...]int64{0, random.Int64N(11) - 5, random.Int64N(11) - 5, random.Int64N(11) - 5}
		at := func(p Poly) int64 {
			c, _ := p.Substitute(func(v Var) (Poly, bool) { return N(values[v]), true }).Constant()
			n, ok := c.Int64()
			if !ok {
				t.Fatalf("%v has no value", p)
			}
			return n
		}
		p, q := randomPoly(random), randomPoly(random)
		if at(p.Add(q)) != at(p)+at(q) || at(p.Sub(q)) != at(p)-at(q) || at(p.Mul(q)) != at(p)*at(q) {
			t.Fatalf("%v and %v at %v", p, q, values)
		}
		if len(q) == 0 {
			continue
		}
		c, term := IntOf(values[1]), q[len(q)-1]
		if got, want := scratch.Combine(c, p, term, q), p.Scale(c).Add(q.Mul(Poly{term})); got.Valid() != want.Valid() || got.Valid() && !got.Equal(want) {
			t.Fatalf("%v times %v plus %v times %v is %v, want %v", c, p, term, q, got, want)
		}
		if quotient, rest := p.Divide(q); !quotient.Mul(q).Add(rest).Equal(p) {
			t.Fatalf("%v over %v is %v, leaving %v", p, q, quotient, rest)
		}
	}
}

func TestWhatOutgrowsTheLimitsIsInvalid(t *testing.T) {
	x := Of(1)
	square, huge := x.Mul(x), x.Scale(Pow2(100))
	byZero, _ := x.Divide(nil)
	for name, p := range map[string]Poly{"degree": square.Mul(square).Mul(x), "coefficient": huge.Mul(huge), "division": byZero} {
		if p.Valid() || p.Add(x).Valid() || p.Mul(nil).Valid() || p.Sub(p).Valid() || p.Equal(p) {
			t.Errorf("%s: %v passes for valid", name, p)
		}
	}
}
