package symbolic

import (
	"github.com/llpass/llpass/internal/algebra/poly"
)

// An Interval is the integers from Lo to Hi. An invalid end is unbounded.
type Interval struct{ Lo, Hi poly.Int }

var zero, one = poly.IntOf(0), poly.IntOf(1)

// Everything returns the interval with no bounds.
func Everything() Interval { return Interval{poly.InvalidInt, poly.InvalidInt} }

// Size returns how many numbers in holds, which is invalid if it is unbounded.
func (in Interval) Size() poly.Int { return in.Hi.Sub(in.Lo).Plus(1) }

// IsEmpty reports whether in holds no number.
func (in Interval) IsEmpty() bool { return in.Hi.Less(in.Lo) }

// IsNonNegative reports whether in holds no negative number.
func (in Interval) IsNonNegative() bool { return zero.AtMost(in.Lo) }

// Allows reports whether x may lie within in, as an invalid x always may.
func (in Interval) Allows(x poly.Int) bool { return !x.Less(in.Lo) && !in.Hi.Less(x) }

// Add returns the sums of a number of in and one of other.
func (in Interval) Add(other Interval) Interval {
	return Interval{in.Lo.Add(other.Lo), in.Hi.Add(other.Hi)}
}

// Scale returns the multiples by c.
func (in Interval) Scale(c poly.Int) Interval { return in.times(Interval{c, c}) }

// Includes reports whether other lies within in, which must be bounded.
func (in Interval) Includes(other Interval) bool {
	return in.Lo.AtMost(other.Lo) && other.Hi.AtMost(in.Hi)
}

// Intersect returns the numbers that lie within both.
func (in Interval) Intersect(other Interval) Interval {
	if !in.Lo.Valid() || in.Lo.Less(other.Lo) {
		in.Lo = other.Lo
	}
	if !in.Hi.Valid() || other.Hi.Less(in.Hi) {
		in.Hi = other.Hi
	}
	return in
}

func (in Interval) negate() Interval { return Interval{in.Hi.Neg(), in.Lo.Neg()} }

func (in Interval) times(other Interval) Interval {
	switch {
	case in == Interval{} || other == Interval{}:
		return Interval{}
	case zero.AtMost(in.Lo) && zero.AtMost(other.Lo):
		return Interval{in.Lo.Mul(other.Lo), in.Hi.Mul(other.Hi)}.Intersect(Interval{Hi: poly.InvalidInt})
	case in.Hi.AtMost(zero) && !zero.AtMost(in.Lo):
		return in.negate().times(other).negate()
	case other.Hi.AtMost(zero) && !zero.AtMost(other.Lo):
		return in.times(other.negate()).negate()
	case zero.AtMost(in.Lo): // and other spans 0
		return Interval{other.Lo.Mul(in.Hi), other.Hi.Mul(in.Hi)}
	case zero.AtMost(other.Lo):
		return other.times(in)
	}
	return Interval{least(in.Lo.Mul(other.Hi), in.Hi.Mul(other.Lo)), least(in.Lo.Mul(other.Lo).Neg(), in.Hi.Mul(other.Hi).Neg()).Neg()}
}

// least returns the smaller of two lower bounds.
func least(x, y poly.Int) poly.Int {
	if !x.Valid() || x.Less(y) {
		return x
	}
	return y
}

// Evaluate bounds p, given bounds on its variables.
func Evaluate(p poly.Poly, of func(poly.Var) Interval) Interval {
	if !p.Valid() {
		return Everything()
	}
	var sum Interval
	for i := range p {
		product := Interval{p[i].Coef, p[i].Coef}
		for _, x := range p[i].Vars() {
			product = product.times(of(x))
		}
		sum = sum.Add(product)
	}
	return sum
}

// Bounds returns the interval of an atom, given a way to bound its arguments.
func (a *Atom) Bounds(of func(poly.Poly) Interval) Interval {
	if a.Kind == Leaf || a.Kind == Counter {
		return a.bounds
	}
	arg := of(a.Arg)
	switch a.Kind {
	case Wrap:
		lo := a.Window.reduce(arg.Lo)
		if moved := (Interval{lo, lo.Add(arg.Hi.Sub(arg.Lo))}); a.Window.Interval().Includes(moved) {
			return moved
		}
		return a.Window.Interval()
	case Floor:
		if n, ok := a.Divisor.Constant(); ok {
			return Interval{arg.Lo.Floor(n), arg.Hi.Floor(n)}
		}
		return Interval{least(arg.Lo, zero), least(arg.Hi.Neg(), zero).Neg()}
	}
	if arg.Hi.Less(zero) {
		return Interval{}
	}
	return arg.Intersect(Interval{Hi: poly.InvalidInt})
}
