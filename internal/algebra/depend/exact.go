package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// A region is the overlaps whose iterations agree in the outermost loops, and
// then differ in one direction. Regions are solved apart because the more loops
// agree, the more values the two accesses share.
type region struct {
	solver  *solver // nil if the base differs, so that any iterations may overlap
	agreed  int
	way     Direction // in the first loop that does not agree
	overlap Fact
}

func (r region) allows(f Fact) bool { return r.solver == nil || r.solver.allows(And(r.overlap, f)) }

// exact keeps, of the directions left by the classic tests, those that the Omega
// test cannot rule out. Once the budget is spent it rules out nothing.
func (p *pair) exact() {
	regions := p.regions()
	found := make([]Direction, len(p.Levels))
	for i := range p.Levels {
		p.Levels[i].Carried = false
	}
	p.SameIteration = false
	for _, r := range regions {
		for i, l := range p.Levels {
			if i < r.agreed {
				found[i] |= Same
				continue
			}
			for _, d := range [...]Direction{Before, Same, After} {
				if l.Direction&^found[i]&d != 0 && (d == r.way && i == r.agreed || i > r.agreed && r.allows(p.runsIn(d, i, r.agreed))) {
					found[i] |= d
				}
			}
		}
		if r.agreed < len(p.Levels) {
			p.Levels[r.agreed].Carried = true
		} else {
			p.SameIteration = true
		}
	}
	before := p.Test
	p.refuteIf(len(regions) == 0, Omega)
	for i, d := range found {
		p.narrow(i, d, Omega)
		if l := &p.Levels[i]; (d == Before || d == After) && (!l.Distance.Valid() || l.Distance.Degree() > 0) {
			if distance, ok := p.fixedDistance(regions, i, d); ok {
				l.Distance = poly.N(distance)
			}
		}
	}
	if p.Test == before && before == "" && p.Budget > 0 && p.isShared(p.src.Base, 0) {
		p.Test = Omega
	}
}

// regions returns the regions that may not be empty.
func (p *pair) regions() []region {
	var regions []region
	var equal Fact
	for agreed := 0; agreed <= len(p.Levels); agreed++ {
		ways := Same
		if agreed < len(p.Levels) {
			ways = p.Levels[agreed].Direction &^ Same
		}
		var known *solver
		overlap := equal
		if ways != 0 && p.isShared(p.src.Base, agreed) {
			known = p.solverFor(agreed)
			eq := p.equation(agreed, known)
			overlap = And(equal, eq.also, p.vanishes(eq.zero, agreed, 0))
		}
		for _, way := range [...]Direction{Before, Same, After} {
			if ways&way == 0 {
				continue
			}
			r := region{known, agreed, way, overlap}
			if way != Same {
				r.overlap = And(overlap, p.runsIn(way, agreed, agreed))
			}
			if r.allows(Fact{}) {
				regions = append(regions, r)
			}
		}
		if agreed == len(p.Levels) || p.Levels[agreed].Direction&Same == 0 {
			break
		}
		equal = And(equal, p.runsIn(Same, agreed, agreed+1)) // says something only of fused loops
	}
	return regions
}

func (p *pair) distance(level, agreed int) poly.Poly {
	return p.inDst(p.dstLoops[level].Counter(), agreed).Sub(p.srcLoops[level].Counter())
}

func (p *pair) runsIn(d Direction, level, agreed int) Fact {
	switch distance := p.distance(level, agreed); d {
	case Before:
		return Less(nil, distance)
	case After:
		return Less(distance, nil)
	default:
		return Equal(distance, nil)
	}
}

// maxDistance is the largest distance that is searched for.
const maxDistance = 1 << 32

// fixedDistance returns the distance at a level that has only direction d, if it
// is always the same.
func (p *pair) fixedDistance(regions []region, level int, d Direction) (int64, bool) {
	sign := int64(1)
	if d == After {
		sign = -1
	}
	reaches := func(r symbolic.Interval) bool {
		return slices.ContainsFunc(regions, func(in region) bool {
			return in.allows(Within(p.distance(level, in.agreed).Scale(poly.IntOf(sign)), r))
		})
	}
	// The magnitude is above lo and at most hi; give up on seeing it on both sides of a cut.
	lo, hi := int64(0), int64(1)
	for !reaches(span(poly.InvalidInt, poly.IntOf(hi))) {
		if lo, hi = hi, 4*hi; hi > maxDistance {
			return 0, false
		}
	}
	if reaches(span(poly.IntOf(hi+1), poly.InvalidInt)) {
		return 0, false
	}
	for hi-lo > 1 {
		mid := (lo + hi) / 2
		switch {
		case !reaches(span(poly.InvalidInt, poly.IntOf(mid))):
			lo = mid
		case !reaches(span(poly.IntOf(mid+1), poly.InvalidInt)):
			hi = mid
		default:
			return 0, false
		}
	}
	return sign * hi, true
}
