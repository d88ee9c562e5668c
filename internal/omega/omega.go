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

import "slices"

// A Row is the linear form Row[0] + Row[1]*x1 + Row[2]*x2 + ...
// Missing coefficients are 0.
type Row []Int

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
func (p Problem) Solve(budget *Budget) Answer {
	if *budget <= 0 {
		return Unknown
	}
	return p.clone().solve(budget)
}

// clone returns a copy whose rows all have the same length.
func (p Problem) clone() *Problem {
	rows := slices.Concat(p.Zero, p.NonNeg)
	width := 1
	for _, r := range rows {
		width = max(width, len(r))
	}
	cells := make([]Int, width*len(rows))
	for i, r := range rows {
		rows[i] = cells[i*width : (i+1)*width]
		copy(rows[i], r)
	}
	n := len(p.Zero)
	return &Problem{Zero: rows[:n:n], NonNeg: rows[n:]}
}

// solve consumes p.
func (p *Problem) solve(budget *Budget) Answer {
	// Dropping a row that overflowed only adds solutions.
	relaxed := false
	for budget.spend(1 + len(p.Zero) + len(p.NonNeg)) {
		relaxed = p.dropInvalid() || relaxed
		if len(p.Zero) > 0 {
			if !p.reduceEquality() {
				return Infeasible
			}
			continue
		}
		if !p.tighten() {
			return Infeasible
		}
		if len(p.Zero) > 0 {
			continue
		}
		answer := Feasible
		if len(p.NonNeg) > 0 {
			x, pairs, exact := p.cheapestVariable()
			if !budget.spend(pairs) {
				break
			}
			if exact {
				p.NonNeg = p.shadow(x, false)
				continue
			}
			answer = p.solveInexact(x, budget)
		}
		if answer == Feasible && relaxed {
			break
		}
		return answer
	}
	return Unknown
}

func (p *Problem) dropInvalid() bool {
	invalid := func(r Row) bool { return slices.Contains(r, Invalid) }
	before := len(p.Zero) + len(p.NonNeg)
	p.Zero, p.NonNeg = slices.DeleteFunc(p.Zero, invalid), slices.DeleteFunc(p.NonNeg, invalid)
	return len(p.Zero)+len(p.NonNeg) < before
}

var one = N(1)

// content returns the greatest common divisor of r's coefficients.
func (r Row) content() Int {
	var g Int
	for _, c := range r[1:] {
		if !c.IsZero() {
			if g = GCD(c, g); g == one {
				break
			}
		}
	}
	return g
}

// divide divides r by g, rounding the constant down.
func (r Row) divide(g Int) {
	if g != one {
		for i, c := range r {
			r[i] = c.Floor(g)
		}
	}
}

// addMultiple adds k*s to r.
func (r Row) addMultiple(k Int, s Row) {
	for i, c := range s {
		if !c.IsZero() {
			r[i] = r[i].Add(k.Mul(c))
		}
	}
}

// reduceEquality removes the last equality if it has a unit coefficient, and
// otherwise shrinks its coefficients by one step of Euclid's algorithm.
// It returns false if the equality has no solution.
func (p *Problem) reduceEquality() bool {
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
				if gap := r[0].Add(s[0]); gap.Less(Int{}) {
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
		h = h*0x9e3779b97f4a7c15 + c.lo
	}
	return h
}

func opposite(r, s Row) bool {
	return slices.EqualFunc(r[1:], s[1:], func(a, b Int) bool { return a == b.Neg() })
}
