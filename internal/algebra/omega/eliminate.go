package omega

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// cheapestVariable picks the variable to eliminate: one whose elimination is
// exact if possible, and with the fewest pairs of a lower and an upper bound.
func (p *Problem) cheapestVariable() (x, pairs int, exact bool) {
	for i := 1; i < len(p.NonNeg[0]); i++ {
		lower, upper, unitLower, unitUpper := 0, 0, true, true
		for _, r := range p.NonNeg {
			switch r[i].Sign() {
			case 1:
				lower++
				unitLower = unitLower && r[i] == one
			case -1:
				upper++
				unitUpper = unitUpper && r[i].Neg() == one
			}
		}
		if lower+upper > 0 && lower*upper == 0 {
			return i, 0, true
		}
		unit := unitLower || unitUpper
		if lower+upper > 0 && (x == 0 || unit && !exact || unit == exact && lower*upper < pairs) {
			x, pairs, exact = i, lower*upper, unit
		}
	}
	return x, pairs, exact
}

// shadow returns the inequalities without x, sharing those that never had it.
// Over each point of the dark shadow there is room for an integer x.
func (p *Problem) shadow(x int, dark bool) []Row {
	rows := make([]Row, 0, len(p.NonNeg))
	for _, lower := range p.NonNeg {
		a := lower[x]
		if a.IsZero() {
			rows = append(rows, lower)
		}
		if a.Sign() <= 0 {
			continue
		}
		for _, upper := range p.NonNeg {
			if upper[x].Sign() >= 0 {
				continue
			}
			b := upper[x].Neg()
			g := poly.GCD(a, b) // scaling by less keeps large moduli from overflowing
			r := make(Row, len(lower))
			r.addMultiple(b.Floor(g), lower)
			r.addMultiple(a.Floor(g), upper)
			if dark {
				r[0] = r[0].Sub(a.Plus(-1).Mul(b.Plus(-1)).Ceil(g))
			}
			rows = append(rows, r)
		}
	}
	return rows
}

// A slab is the planes row = 0, row = 1, ... row = last.
type slab struct {
	row  Row
	last poly.Int
}

// solveInexact decides inequalities from which no variable can be eliminated exactly.
func (p *elimination) solveInexact(x int, budget *Budget) (Answer, Point) {
	thinnest := p.thinnestSlab()
	if thinnest.last.Less(poly.IntOf(4)) {
		return p.search([]slab{thinnest}, budget)
	}
	dark, point := Problem{NonNeg: p.shadow(x, true)}.Solve(budget)
	if dark == Feasible {
		point = p.widen(point)
		point[x] = smallestValue(p.NonNeg, x, point)
		return Feasible, point
	}
	if light, _ := (Problem{NonNeg: p.shadow(x, false)}).Solve(budget); light == Infeasible {
		return Infeasible, nil
	}
	splinters, planes := p.splinters(x, 1)
	if other, n := p.splinters(x, -1); n.Less(planes) {
		splinters, planes = other, n
	}
	if thinnest.last.Valid() && !planes.Less(thinnest.last) {
		return p.search([]slab{thinnest}, budget)
	}
	answer, point := p.search(splinters, budget)
	if answer == Infeasible {
		return dark, nil
	}
	return answer, point
}

// thinnestSlab returns the closest pair of opposite inequalities, between which
// every solution lies. Its last is invalid if there is no such pair.
func (p *Problem) thinnestSlab() slab {
	best := slab{last: poly.InvalidInt}
	for i, r := range p.NonNeg {
		for _, s := range p.NonNeg[:i] {
			if gap := r[0].Add(s[0]); !best.last.AtMost(gap) && gap.Valid() && opposite(r, s) {
				best = slab{r, gap}
			}
		}
	}
	return best
}

// splinters returns slabs, and their number of planes, that hold every solution
// outside the dark shadow. They hug x's lower bounds (side 1) or upper bounds (side -1).
func (p *Problem) splinters(x, side int) (slabs []slab, planes poly.Int) {
	var most poly.Int
	for _, r := range p.NonNeg {
		if r[x].Sign() == -side && most.Less(r[x].Abs()) {
			most = r[x].Abs()
		}
	}
	for _, r := range p.NonNeg {
		if r[x].Sign() == side {
			a := r[x].Abs()
			last := a.Sub(a.Ceil(most)).Plus(-1)
			slabs, planes = append(slabs, slab{r, last}), planes.Add(last).Plus(1)
		}
	}
	return slabs, planes
}

// maxPlanes is the thickest slab worth searching; a thicker one would only drain the budget.
const maxPlanes = 1024

// search looks for a solution on each plane of the slabs.
func (p *Problem) search(slabs []slab, budget *Budget) (Answer, Point) {
	answer := Infeasible
	for _, s := range slabs {
		if !s.last.Less(poly.IntOf(maxPlanes)) {
			return Unknown, nil
		}
		plane := slices.Clone(s.row)
		for i := int64(0); poly.IntOf(i).AtMost(s.last); i++ {
			plane[0] = s.row[0].Plus(-i)
			switch found, point := (Problem{Zero: []Row{plane}, NonNeg: p.NonNeg}).Solve(budget); found {
			case Feasible:
				return Feasible, point
			case Unknown:
				answer = Unknown
			case Infeasible:
			}
		}
	}
	return answer, nil
}
