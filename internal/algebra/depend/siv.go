package depend

import (
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// directions returns the directions of the distances in r.
func directions(r symbolic.Interval) Direction {
	var d Direction
	if !r.Hi.AtMost(zero) {
		d |= Before
	}
	if r.Allows(zero) {
		d |= Same
	}
	if !r.IsNonNegative() {
		d |= After
	}
	return d
}

// testSIV tests a*i - b*j + fixed = 0 for a single common loop.
func (p *pair) testSIV(x index, fixed poly.Poly) {
	c, constant := fixed.Constant()
	switch {
	case x.a == x.b && p.runs(StrongSIV):
		p.strongSIV(x, fixed)
	case !constant:
	case x.a == x.b.Neg() && p.runs(WeakCrossingSIV):
		p.weakCrossingSIV(x, c)
	case (x.a.IsZero() || x.b.IsZero()) && p.runs(WeakZeroSIV):
		p.weakZeroSIV(x, c)
	case p.runs(ExactSIV):
		p.exactSIV(x, c)
	}
}

// strongSIV: j - i = fixed/a.
func (p *pair) strongSIV(x index, fixed poly.Poly) {
	distance, rest := fixed.Divide(poly.Const(x.a))
	if len(rest) > 0 {
		_, constant := rest.Constant()
		p.refuteIf(constant, StrongSIV)
		return
	}
	l := &p.Levels[x.level]
	r := p.space.Range(distance).Intersect(span(x.last.Neg(), x.last))
	disagreement, constant := distance.Sub(l.Distance).Constant()
	p.refuteIf(r.IsEmpty() || constant && !disagreement.IsZero(), StrongSIV)
	p.narrow(x.level, directions(r), StrongSIV)
	if !l.Distance.Valid() || distance.Degree() == 0 {
		l.Distance = distance
	}
}

// weakCrossingSIV: i + j = -c/a.
func (p *pair) weakCrossingSIV(x index, c poly.Int) {
	sum, most := c.Neg().Floor(x.a), x.last.Add(x.last)
	switch {
	case !x.a.Divides(c) || !span(zero, most).Allows(sum):
		p.refuteIf(true, WeakCrossingSIV)
	case sum.IsZero() || sum == most:
		p.narrow(x.level, Same, WeakCrossingSIV)
	case !poly.IntOf(2).Divides(sum):
		p.narrow(x.level, Before|After, WeakCrossingSIV)
	}
}

// weakZeroSIV: one access stays put, and the other meets it in one iteration.
func (p *pair) weakZeroSIV(x index, c poly.Int) {
	coef, ifFirst, ifLast := x.a, Before|Same, Same|After
	if coef.IsZero() {
		coef, ifFirst, ifLast = x.b.Neg(), ifLast, ifFirst
	}
	l, meeting := &p.Levels[x.level], c.Neg().Floor(coef)
	p.refuteIf(!coef.Divides(c) || !span(zero, x.last).Allows(meeting), WeakZeroSIV)
	if meeting.IsZero() {
		l.PeelFirst = true
		p.narrow(x.level, ifFirst, WeakZeroSIV)
	}
	if meeting == x.last {
		l.PeelLast = true
		p.narrow(x.level, ifLast, WeakZeroSIV)
	}
}

// A line is the points (x + t*dx, y + t*dy) for t in a range.
type line struct {
	x, dx, y, dy poly.Int
	t            symbolic.Interval
}

// solveTwo solves a*x + b*y + c = 0 for x in 0..lastX and y in 0..lastY, where a
// and b are not both 0. It returns false if it proves that there is no solution.
func solveTwo(a, b, c, lastX, lastY poly.Int) (line, bool) {
	// The extended Euclidean algorithm keeps g = a*x + b*y.
	g, x, y := a, one, zero
	for h, u, v := b, zero, one; !h.IsZero(); {
		q, r := g.DivMod(h)
		g, x, y, h, u, v = h, u, v, r, x.Sub(q.Mul(u)), y.Sub(q.Mul(v))
	}
	times := c.Neg().Floor(g)
	l := line{x.Mul(times), b.Floor(g), y.Mul(times), a.Floor(g).Neg(), unbounded}
	l.t = l.t.Intersect(solveWithin(l.x, l.dx, span(zero, lastX))).Intersect(solveWithin(l.y, l.dy, span(zero, lastY)))
	return l, g.Divides(c) && !l.t.IsEmpty()
}

// solveWithin returns a range that has every t for which start + t*step is in r.
func solveWithin(start, step poly.Int, r symbolic.Interval) symbolic.Interval {
	lo, hi := r.Lo.Sub(start), r.Hi.Sub(start)
	switch {
	case step.IsZero() && !r.Allows(start):
		return span(one, zero)
	case step.Sign() < 0:
		lo, hi = hi, lo
	}
	return span(lo.Ceil(step), hi.Floor(step))
}

// exactSIV finds every solution, and reads off the signs of j - i.
func (p *pair) exactSIV(x index, c poly.Int) {
	l, solvable := solveTwo(x.a, x.b.Neg(), c, x.last, x.last)
	p.refuteIf(!solvable, ExactSIV)
	var possible Direction
	for _, distances := range [...]symbolic.Interval{span(one, poly.InvalidInt), span(zero, zero), span(poly.InvalidInt, one.Neg())} {
		if !solveWithin(l.y.Sub(l.x), l.dy.Sub(l.dx), distances).Intersect(l.t).IsEmpty() {
			possible |= directions(distances)
		}
	}
	p.narrow(x.level, possible, ExactSIV)
}

// exactRDIV solves a subscript with at most two counters, of different loops.
func (p *pair) exactRDIV(indices []index, c poly.Int) {
	var coefs, lasts [2]poly.Int
	if len(indices) > len(coefs) {
		return
	}
	for i, x := range indices {
		if !x.a.IsZero() && !x.b.IsZero() {
			return
		}
		coefs[i], lasts[i] = x.a.Sub(x.b), x.last
	}
	_, solvable := solveTwo(coefs[0], coefs[1], c, lasts[0], lasts[1])
	p.refuteIf(!solvable, ExactRDIV)
}
