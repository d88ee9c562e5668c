package omega

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/llpass/llpass/internal/algebra/poly"
)

var count = flag.Int("problems", 4000, "number of random problems")

func row(cs ...int64) Row {
	r := make(Row, len(cs))
	for i, c := range cs {
		r[i] = poly.IntOf(c)
	}
	return r
}

func TestSolve(t *testing.T) {
	wraps := Row{poly.IntOf(0), poly.IntOf(4), poly.Pow2(64).Neg()} // 4x is 0 modulo 2^64
	tests := []struct {
		name string
		p    Problem
		want Answer
	}{
		{"empty", Problem{}, Feasible},
		{"parity", Problem{Zero: []Row{row(1, 2, 4)}}, Infeasible},
		{"no unit coefficient", Problem{Zero: []Row{row(1, 6, 10, 15)}}, Feasible},
		{"real solutions only", Problem{NonNeg: []Row{row(-27, 11, 13), row(45, -11, -13), row(10, 7, -9), row(4, -7, 9)}}, Infeasible},
		{"too short to wrap", Problem{[]Row{wraps}, []Row{row(-1, 1), row(1<<62-1, -1)}}, Infeasible},
		{"long enough to wrap", Problem{[]Row{wraps}, []Row{row(-1, 1), row(1<<62, -1)}}, Feasible},
		{"overflow", Problem{NonNeg: []Row{{poly.InvalidInt, poly.IntOf(1)}}}, Unknown},
		{"overflow beside a contradiction", Problem{NonNeg: []Row{{poly.InvalidInt, poly.IntOf(1)}, row(-1)}}, Infeasible},
	}
	for _, test := range tests {
		budget := Budget(10000)
		if got, _ := test.p.Solve(&budget); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}

const box = 4

// enumerate reports whether p has a solution that extends point and lies within the box.
func enumerate(p Problem, point []int64, vars int) bool {
	if len(point) <= vars {
		for x := int64(-box); x <= box; x++ {
			if enumerate(p, append(point, x), vars) {
				return true
			}
		}
		return false
	}
	return satisfies(p, Point(row(point...)))
}

func satisfies(p Problem, point Point) bool {
	for _, r := range p.Zero {
		if !r.At(point).IsZero() {
			return false
		}
	}
	for _, r := range p.NonNeg {
		if r.At(point).Sign() < 0 {
			return false
		}
	}
	return true
}

func TestAgainstEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range *count {
		vars, huge := 1+rng.IntN(4), n%10 == 0
		var p Problem
		for i := 1; i <= vars; i++ {
			for _, sign := range []int64{1, -1} {
				r := make(Row, i+1)
				r[0], r[i] = poly.IntOf(box), poly.IntOf(sign)
				p.NonNeg = append(p.NonNeg, r)
			}
		}
		for range 1 + rng.IntN(5) {
			r := make(Row, vars+1)
			for i := range r {
				r[i] = poly.IntOf(rng.Int64N(19) - 9)
				if huge {
					r[i] = r[i].Mul(poly.Pow2(rng.IntN(100))).Plus(rng.Int64N(3))
				}
			}
			if rng.IntN(5) == 0 {
				p.Zero = append(p.Zero, r)
			} else {
				p.NonNeg = append(p.NonNeg, r)
			}
		}
		want := Infeasible
		if enumerate(p, []int64{1}, vars) {
			want = Feasible
		}
		ample, scant := Budget(1<<20), Budget(rng.IntN(100))
		got, point := p.Solve(&ample)
		if got == Feasible && !huge && !satisfies(p, point) {
			t.Fatalf("%v: %v is no solution", p, point)
		}
		if got != want && (got != Unknown || !huge) {
			t.Fatalf("%v: got %d, want %d", p, got, want)
		}
		if got, _ := p.Solve(&scant); got != want && got != Unknown {
			t.Fatalf("%v on a small budget: got %d, want %d", p, got, want)
		}
	}
}
