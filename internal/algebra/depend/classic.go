package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// An index is one loop's share a*i - b*j of a subscript, where i is the source's
// iteration and j the destination's, both from 0 to last.
type index struct {
	level int // -1 for a loop around only one access
	a, b  poly.Int
	last  poly.Int // invalid if unknown
}

// A subscript is the equation indices + fixed + other = 0.
type subscript struct {
	indices []index
	fixed   poly.Poly // the same in all iterations
	other   poly.Poly // not linear in the counters
}

func (p *pair) classify(e poly.Poly) subscript {
	var s subscript
	for i, t := range e {
		v, linear := t.Linear()
		loops := p.srcLoops
		if v&copied != 0 {
			loops = p.dstLoops
		}
		level := slices.IndexFunc(loops, func(l *Loop) bool { return l.counter == v&^copied })
		switch {
		case linear && level >= 0:
			s.addIndex(level, p.common, v, t.Coef, p.space.variable(v).bounds.Hi)
		case p.isInvariant(e[i : i+1]):
			s.fixed = append(s.fixed, t)
		default:
			s.other = append(s.other, t)
		}
	}
	return s
}

func (s *subscript) addIndex(level, common int, v poly.Var, coef, last poly.Int) {
	if level >= common {
		level = -1
	}
	i := slices.IndexFunc(s.indices, func(x index) bool { return x.level == level })
	if level < 0 || i < 0 {
		i = len(s.indices)
		s.indices = append(s.indices, index{level: level, last: last})
	}
	if x := &s.indices[i]; v&copied == 0 {
		x.a = coef
	} else {
		x.b = coef.Neg()
	}
}

// classic runs the classic tests on each subscript. The solver may be nil.
func (p *pair) classic(eq equation, known *solver) {
	for _, e := range p.subscripts(eq.zero, known) {
		if e.Valid() && !p.Independent {
			p.testSubscript(e, known)
		}
	}
}

func (p *pair) testSubscript(e poly.Poly, known *solver) {
	if c, constant := e.Constant(); constant {
		if p.Test == "" {
			p.Test = ZIV
		}
		p.refuteIf(!c.IsZero(), ZIV)
		return
	}
	s := p.classify(e)
	c, constant := s.fixed.Constant()
	single := len(s.indices) == 1 && s.indices[0].level >= 0
	switch {
	case len(s.other) > 0:
	case len(s.indices) == 0:
		p.refuteIf(!p.space.Range(e).Allows(zero), ZIV)
	case single:
		p.testSIV(s.indices[0], s.fixed)
	case constant && p.runs(ExactRDIV):
		p.exactRDIV(s.indices, c)
	}
	if p.runs(GCD) {
		p.gcd(s)
	}
	if p.runs(Banerjee) && !p.Independent && (!single || len(s.other) > 0 || p.Only != "") {
		p.banerjee(s)
	}
	// Symbolic RDIV: over the loops' bounds, one side stays above the other.
	if p.runs(SymbolicRDIV) && !p.Independent && known != nil && (!constant || p.Only != "") {
		p.refuteIf(known.provesAtLeast(e, poly.N(1)) || known.provesAtLeast(poly.N(-1), e), SymbolicRDIV)
	}
}

func (p *pair) refuteIf(proved bool, test string) {
	if proved && !p.Independent {
		p.Independent, p.Test = true, test
	}
}

// narrow keeps only the given directions at a level.
func (p *pair) narrow(level int, d Direction, test string) {
	if l := &p.Levels[level]; l.Direction&^d != 0 && !p.Independent {
		l.Direction &= d
		p.Independent, p.Test = l.Direction == 0, test
	}
}

// gcd checks that the coefficients' common divisor divides the constant, and
// again for each level with its two counters equal.
func (p *pair) gcd(s subscript) {
	c, symbols := s.fixed.Split()
	solvable := func(equal int) bool {
		g := poly.GCD(symbols.Content(), s.other.Content())
		for i, x := range s.indices {
			if i == equal {
				g = poly.GCD(g, x.a.Sub(x.b))
			} else {
				g = poly.GCD(g, poly.GCD(x.a, x.b))
			}
		}
		return !g.Valid() || c.IsZero() || g.Divides(c)
	}
	p.refuteIf(!solvable(-1), GCD)
	for i, x := range s.indices {
		if x.level >= 0 && !solvable(i) {
			p.narrow(x.level, Before|After, GCD)
		}
	}
}

// maxBanerjeeLevels bounds a search that grows as 3 to the number of levels.
const maxBanerjeeLevels = 7

// banerjee keeps the direction vectors under which the subscript's range includes 0.
func (p *pair) banerjee(s subscript) {
	// rest[i] is the range of everything from index i on, with no direction chosen.
	rest := make([]symbolic.Interval, len(s.indices)+1)
	rest[len(s.indices)] = p.space.Range(s.fixed).Add(p.space.Range(s.other))
	for i, x := range slices.Backward(s.indices) {
		rest[i] = rest[i+1].Add(x.bounds(Any))
	}
	if len(s.indices) > maxBanerjeeLevels {
		p.refuteIf(!rest[0].Allows(zero), Banerjee)
		return
	}
	found := make([]Direction, len(s.indices))
	var search func(i int, chosen symbolic.Interval) bool
	search = func(i int, chosen symbolic.Interval) bool {
		if ok := chosen.Add(rest[i]).Allows(zero); !ok || i == len(s.indices) {
			return ok
		}
		x := s.indices[i]
		if x.level < 0 {
			return search(i+1, chosen.Add(x.bounds(Any)))
		}
		var ways Direction
		for _, d := range [...]Direction{Before, Same, After} {
			if p.Levels[x.level].Direction&d != 0 && (d == Same || !x.last.IsZero()) && search(i+1, chosen.Add(x.bounds(d))) {
				ways |= d
			}
		}
		found[i] |= ways
		return ways != 0
	}
	p.refuteIf(!search(0, symbolic.Interval{}), Banerjee)
	for i, x := range s.indices {
		if x.level >= 0 {
			p.narrow(x.level, found[i], Banerjee)
		}
	}
}

// bounds returns the range of a*i - b*j under a direction, or under Any.
func (x index) bounds(d Direction) symbolic.Interval {
	// The extremes are at the corners of the region, which lie length*slope from the first.
	corners := func(first, length, slope1, slope2 poly.Int) symbolic.Interval {
		if !slope1.Valid() || !slope2.Valid() {
			return unbounded
		}
		steps := span(zero, length)
		slopes := []poly.Int{zero, slope1, slope2}
		lo, hi := slices.MinFunc(slopes, poly.Int.Compare), slices.MaxFunc(slopes, poly.Int.Compare)
		return span(steps.Scale(lo).Lo, steps.Scale(hi).Hi).Add(span(first, first))
	}
	switch both := x.a.Sub(x.b); d {
	case Same:
		return corners(zero, x.last, both, both)
	case Before:
		return corners(x.b.Neg(), x.last.Plus(-1), both, x.b.Neg())
	case After:
		return corners(x.a, x.last.Plus(-1), both, x.a)
	default:
		return span(zero, x.last).Scale(x.a).Add(span(zero, x.last).Scale(x.b.Neg()))
	}
}
