// Package omega decides whether linear constraints have a solution in the
// integers, by William Pugh's Omega test (Communications of the ACM 35(8), 1992).
//
// Equalities are removed by changes of variable. Inequalities lose one variable
// at a time by Fourier-Motzkin elimination, which is exact in the integers when
// the variable's lower or upper bounds all have coefficient 1. Otherwise the
// answer lies between the real shadow (too many points) and the dark shadow (too
// few), and what is left between them is searched plane by plane.
//
// The problem is NP-complete, so each call draws on a Budget. Running out of
// it, like an overflow, gives Unknown and never a wrong answer.
package omega

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// A Row is the linear form Row[0] + Row[1]*x1 + Row[2]*x2 + ...
// Missing coefficients are 0.
type Row []poly.Int

// A Problem is a conjunction of constraints on integer variables.
type Problem struct {
	Zero   []Row // each is = 0
	NonNeg []Row // each is >= 0
}

// An Answer says whether a problem has a solution.
type Answer uint8

// The answers. Only Unknown is not a proof.
const (
	Unknown Answer = iota
	Infeasible
	Feasible
)

// A Budget is the work that may still be done, counted in rows visited.
type Budget int

func (b *Budget) spend(rows int) bool {
	*b -= Budget(rows)
	return *b >= 0
}

// Solve decides p, which it does not change, and takes the work from budget.
// With Feasible it returns a solution, which tends to lie near the origin.
func (p Problem) Solve(budget *Budget) (Answer, Point) {
	if *budget <= 0 {
		return Unknown, nil
	}
	return newElimination(p).solve(budget)
}

// An elimination is a problem that is being taken apart. Its rows all have one width.
type elimination struct {
	Problem
	width int
	steps []step
}

func newElimination(p Problem) *elimination {
	rows := slices.Concat(p.Zero, p.NonNeg)
	width := 1
	for _, r := range rows {
		width = max(width, len(r))
	}
	cells := make([]poly.Int, width*len(rows))
	for i, r := range rows {
		rows[i] = cells[i*width : (i+1)*width]
		copy(rows[i], r)
	}
	n := len(p.Zero)
	return &elimination{Problem{Zero: rows[:n:n], NonNeg: rows[n:]}, width, make([]step, 0, width)}
}

func (p *elimination) solve(budget *Budget) (Answer, Point) {
	relaxed := false // dropping a row that overflowed only adds solutions
	tidy := false    // no row has changed since the last tightening
	for budget.spend(1 + len(p.Zero) + len(p.NonNeg)) {
		if !tidy {
			relaxed = p.dropInvalid() || relaxed
			if len(p.Zero) > 0 {
				if !p.reduceEquality() {
					return Infeasible, nil
				}
				continue
			}
			if !p.tighten() {
				return Infeasible, nil
			}
			if len(p.Zero) > 0 {
				continue
			}
		}
		answer, point := Feasible, Point(nil)
		if len(p.NonNeg) > 0 {
			x, pairs, exact := p.cheapestVariable()
			if !budget.spend(pairs) {
				break
			}
			if exact {
				p.steps = append(p.steps, step{x: x, rows: p.NonNeg})
				p.NonNeg, tidy = p.shadow(x, false), pairs == 0
				continue
			}
			if answer, point = p.solveInexact(x, budget); answer != Feasible {
				return answer, nil
			}
		}
		if relaxed {
			break
		}
		point = p.widen(point)
		retrace(p.steps, point)
		return answer, point
	}
	return Unknown, nil
}

// widen gives the value 0 to the variables that a point lacks.
func (p *elimination) widen(point Point) Point {
	point = append(point, make(Point, p.width-len(point))...)
	point[0] = one
	return point
}

func (p *Problem) dropInvalid() bool {
	before := len(p.Zero) + len(p.NonNeg)
	p.Zero, p.NonNeg = slices.DeleteFunc(p.Zero, Row.overflowed), slices.DeleteFunc(p.NonNeg, Row.overflowed)
	return len(p.Zero)+len(p.NonNeg) < before
}

func (r Row) overflowed() bool {
	for i := range r {
		if !r[i].Valid() {
			return true
		}
	}
	return false
}

var one = poly.IntOf(1)

// content returns the greatest common divisor of r's coefficients.
func (r Row) content() poly.Int {
	var g poly.Int
	for _, c := range r[1:] {
		if c.IsZero() {
			continue
		}
		if c.Abs() == one {
			return one
		}
		g = poly.GCD(c, g)
	}
	return g
}

// divide divides r by g, rounding the constant down.
func (r Row) divide(g poly.Int) {
	if g != one {
		for i, c := range r {
			if !c.IsZero() {
				r[i] = c.Floor(g)
			}
		}
	}
}

// addMultiple adds k*s to r.
func (r Row) addMultiple(k poly.Int, s Row) {
	for i, c := range s {
		if !c.IsZero() {
			r[i] = r[i].Add(k.Mul(c))
		}
	}
}

// reduceEquality removes the last equality if it has a unit coefficient, and
// otherwise shrinks its coefficients by one step of Euclid's algorithm.
// It returns false if the equality has no solution.
func (p *elimination) reduceEquality() bool {
	last := len(p.Zero) - 1
	eq := p.Zero[last]
	g := eq.content()
	if g.IsZero() {
		p.Zero = p.Zero[:last]
		return eq[0].IsZero()
	}
	if !g.Divides(eq[0]) {
		return false
	}
	eq.divide(g)
	x := 0
	for i := 1; i < len(eq); i++ {
		if !eq[i].IsZero() && (x == 0 || eq[i].Abs().Less(eq[x].Abs())) {
			x = i
		}
	}
	// Replace x by x + change, which maps the integers onto themselves.
	change := make(Row, len(eq))
	for i, c := range eq {
		if i != x && !c.IsZero() {
			change[i] = c.Round(eq[x]).Neg()
		}
	}
	if eq[x].Abs() == one {
		change[x] = one.Neg() // the new x is 0
		p.Zero = p.Zero[:last]
	}
	p.steps = append(p.steps, step{x: x, change: change})
	for _, rows := range [][]Row{p.Zero, p.NonNeg} {
		for _, r := range rows {
			if k := r[x]; !k.IsZero() {
				r.addMultiple(k, change)
			}
		}
	}
	return true
}

// tighten normalises the inequalities, keeps the strongest of parallel ones and
// notes an equality where opposite ones meet. It returns false on a contradiction.
func (p *Problem) tighten() bool {
	kept := p.NonNeg[:0]
	hashes := make([]uint64, 0, 64)
rows:
	for _, r := range p.NonNeg {
		g := r.content()
		if g.IsZero() {
			if r[0].Sign() < 0 {
				return false
			}
			continue
		}
		r.divide(g)
		h := r.hash()
		for i, other := range hashes {
			s := kept[i]
			if other == -h && opposite(r, s) {
				if gap := r[0].Add(s[0]); gap.Less(poly.Int{}) {
					return false
				} else if gap.IsZero() {
					p.Zero = append(p.Zero, slices.Clone(r))
				}
			}
		}
		for i, other := range hashes {
			if s := kept[i]; other == h && slices.Equal(r[1:], s[1:]) {
				if r[0].Less(s[0]) {
					s[0] = r[0]
				}
				continue rows
			}
		}
		kept, hashes = append(kept, r), append(hashes, h)
	}
	p.NonNeg = kept
	return true
}

// hash is linear in the coefficients, so that opposite rows have opposite hashes.
func (r Row) hash() uint64 {
	var h uint64
	for _, c := range r[1:] {
		low, _ := c.Int64()
		h = h*0x9e3779b97f4a7c15 + uint64(low)
	}
	return h
}

func opposite(r, s Row) bool {
	return slices.EqualFunc(r[1:], s[1:], func(a, b poly.Int) bool { return a == b.Neg() })
}
