package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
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
		if v&1 == 1 {
			loops = p.dstLoops
		}
		level := slices.IndexFunc(loops, func(l *Loop) bool { return l.counter == v&^1 })
		switch {
		case linear && level >= 0:
			s.addIndex(level, p.common, v, t.Coef, p.space.atom(v).bounds.Hi)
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
	// The two copies of a counter are neighbours in a polynomial.
	if n := len(s.indices); n == 0 || level < 0 || s.indices[n-1].level != level {
		s.indices = append(s.indices, index{level: level, last: last})
	}
	if x := &s.indices[len(s.indices)-1]; v&1 == 0 {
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
		p.refuteIf(!p.space.Range(e).allows(zero), ZIV)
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
	rest := make([]Range, len(s.indices)+1)
	rest[len(s.indices)] = p.space.Range(s.fixed).add(p.space.Range(s.other))
	for i, x := range slices.Backward(s.indices) {
		rest[i] = rest[i+1].add(x.bounds(Any))
	}
	if len(s.indices) > maxBanerjeeLevels {
		p.refuteIf(!rest[0].allows(zero), Banerjee)
		return
	}
	found := make([]Direction, len(s.indices))
	var search func(i int, chosen Range) bool
	search = func(i int, chosen Range) bool {
		if ok := chosen.add(rest[i]).allows(zero); !ok || i == len(s.indices) {
			return ok
		}
		x := s.indices[i]
		if x.level < 0 {
			return search(i+1, chosen.add(x.bounds(Any)))
		}
		var ways Direction
		for _, d := range [...]Direction{Before, Same, After} {
			if p.Levels[x.level].Direction&d != 0 && (d == Same || !x.last.IsZero()) && search(i+1, chosen.add(x.bounds(d))) {
				ways |= d
			}
		}
		found[i] |= ways
		return ways != 0
	}
	p.refuteIf(!search(0, Range{}), Banerjee)
	for i, x := range s.indices {
		if x.level >= 0 {
			p.narrow(x.level, found[i], Banerjee)
		}
	}
}

// bounds returns the range of a*i - b*j under a direction, or under Any.
func (x index) bounds(d Direction) Range {
	// The extremes are at the corners of the region, which lie span*slope from the first.
	corners := func(first, span, slope1, slope2 poly.Int) Range {
		if !slope1.Valid() || !slope2.Valid() {
			return unbounded
		}
		steps := Range{zero, span}
		lo, hi := smaller(zero, smaller(slope1, slope2)), larger(zero, larger(slope1, slope2))
		return Range{steps.scale(lo).Lo, steps.scale(hi).Hi}.add(Range{first, first})
	}
	switch both := x.a.Sub(x.b); d {
	case Same:
		return corners(zero, x.last, both, both)
	case Before:
		return corners(x.b.Neg(), x.last.Plus(-1), both, x.b.Neg())
	case After:
		return corners(x.a, x.last.Plus(-1), both, x.a)
	default:
		return Range{zero, x.last}.scale(x.a).add(Range{zero, x.last}.scale(x.b.Neg()))
	}
}
