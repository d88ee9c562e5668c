package omega

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// A Point gives each variable a value. It is indexed like a Row, so Point[0] is 1.
// A value that was too large to work out is invalid.
type Point []poly.Int

// At returns the value of r at a point, which is invalid if the point is too short.
func (r Row) At(point Point) poly.Int {
	var sum poly.Int
	for i, c := range r {
		switch {
		case c.IsZero():
		case i >= len(point):
			return poly.InvalidInt
		case !point[i].IsZero():
			sum = sum.Add(c.Mul(point[i]))
		}
	}
	return sum
}

// A step records how the variable x left a problem, so that it can be given a value afterwards.
type step struct {
	x      int
	change Row   // x was replaced by x + change,
	rows   []Row // or these inequalities were eliminated
}

// retrace turns a solution of what the steps left into one of the problem that they started from.
func retrace(steps []step, point Point) {
	for _, s := range slices.Backward(steps) {
		if s.change != nil {
			point[s.x] = point[s.x].Add(s.change.At(point))
		} else {
			point[s.x] = smallestValue(s.rows, s.x, point)
		}
	}
}

// smallestValue returns the value of x nearest to 0 that satisfies the inequalities, given the other variables.
func smallestValue(rows []Row, x int, point Point) poly.Int {
	var value poly.Int
	point[x] = value
	for _, r := range rows {
		if r[x].IsZero() {
			continue
		}
		rest := r.At(point)
		if !rest.Valid() {
			return poly.InvalidInt
		}
		if rest.Add(r[x].Mul(value)).Less(poly.Int{}) {
			if value = rest.Neg().Ceil(r[x].Abs()); r[x].Sign() < 0 {
				value = value.Neg()
			}
		}
	}
	return value
}
