package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

type expr = analysis.Expr

// A nest is a loop and those around it, up to the one in front of which tests are made.
type nest struct {
	ev    *analysis.Evolution
	loops []*analysis.Loop // innermost first
	facts *analysis.Facts  // on entry to the outermost
}

func newNest(ev *analysis.Evolution, inner, root *analysis.Loop) *nest {
	n := &nest{ev: ev, facts: ev.OnEntry(root)}
	for l := inner; l != root.Parent(); l = l.Parent() {
		n.loops = append(n.loops, l)
	}
	return n
}

func (n *nest) root() *analysis.Loop { return n.loops[len(n.loops)-1] }

// A line is start + steps[0]*k0 + steps[1]*k1 ..., where the k count the iterations of a nest's loops.
type line struct {
	start expr
	steps []expr
}

func (n *nest) level(e expr) line {
	return line{e, slices.Repeat([]expr{n.ev.Const(0)}, len(n.loops))}
}

func (x line) sameSteps(y line) bool { return slices.EqualFunc(x.steps, y.steps, expr.Equal) }

func (x line) isLevel() bool {
	return !slices.ContainsFunc(x.steps, func(step expr) bool { return !step.IsZero() })
}

// after returns x as it is once the innermost loop has run for some iterations.
func (x line) after(iterations expr) line {
	return line{x.start.Add(x.steps[0].Mul(iterations)), x.steps}
}

// line writes e as a line. Where e extends something narrower, that is right only
// while nothing wraps: it adds lines to needs that must then not be negative.
func (n *nest) line(e expr, needs *[]line) (line, bool) {
	const maxNeeds = 16
	if len(*needs) > maxNeeds || !isMadeOfInvariants(e, n.root()) {
		return line{}, false
	}
	x := line{steps: make([]expr, len(n.loops))}
	for i, l := range n.loops {
		start, step, ok := e.Affine(l)
		if !ok {
			plain, more := n.facts.Unwrap(e, l)
			if start, step, ok = plain.Affine(l); !ok {
				return line{}, false
			}
			for _, need := range more {
				y, ok := n.line(need, needs)
				if !ok {
					return line{}, false
				}
				*needs = append(*needs, y)
			}
		}
		if step.Varies(n.root()) {
			return line{}, false
		}
		e, x.steps[i] = start, step
	}
	x.start = e
	return x, true
}

// A relation is one or more comparisons of machine integers: small+d <= big, for
// each d from 0 to spread. Its lines are right only modulo 2^bits.
type relation struct {
	small, big     line
	spread         int64
	bits           int
	signed, strict bool
	nonZero        bool   // instead, small+d is not 0
	bounded        bool   // d is data, which may never reach spread
	needs          []line // see nest.line
	trips          []expr // the last iteration of each loop that it must hold in, if known
}

// relation reads a leaf as a relation of lines.
func (n *nest) relation(c leaf) (r relation, ok bool) {
	if c.cond.Op() != ir.ICmp {
		return r, false
	}
	x, y, pred := c.cond.Arg(0), c.cond.Arg(1), c.cond.Pred()
	if !c.holds {
		pred = pred.Inverse()
	}
	if r.bits = x.Type().Bits(); x.Type().IsPointer() {
		r.bits = c.cond.Func().Layout().IndexType(x.Type()).Bits()
	}
	switch pred {
	case ir.EQ:
		return r, false
	case ir.NE:
		// Of the two differences, one that falls is the cheaper to test.
		gap := n.ev.Of(y).Sub(n.ev.Of(x))
		if r.small, ok = n.line(gap.Residue(r.bits), &r.needs); ok && !n.looksNegative(r.small.steps[0]) {
			r.small.start = r.small.start.Neg()
			for i, step := range r.small.steps {
				r.small.steps[i] = step.Neg()
			}
		}
		r.nonZero, r.big = true, n.level(n.ev.Const(-1))
		return r, ok
	case ir.UGT, ir.UGE, ir.SGT, ir.SGE:
		x, y, pred = y, x, pred.Swapped()
	}
	r.signed, r.strict = pred.IsSigned(), pred == ir.ULT || pred == ir.SLT
	if r.small, ok = n.line(n.ev.Of(x), &r.needs); ok {
		r.big, ok = n.line(n.ev.Of(y), &r.needs)
	}
	return r, ok
}

// isLevel reports whether r needs no count: it is the same in every iteration, but for bounded data.
func (r *relation) isLevel() bool {
	return r.small.isLevel() && r.big.isLevel() && !slices.ContainsFunc(r.needs, func(need line) bool { return !need.isLevel() })
}

func (r *relation) isInvariant() bool { return r.isLevel() && !r.bounded }

// absorb widens r to cover other, if the two differ by a small constant as a[i-1] and a[i+1] do.
func (r *relation) absorb(other *relation) bool {
	if r.bits != other.bits || r.signed != other.signed || r.strict != other.strict || r.nonZero != other.nonZero ||
		!r.big.start.Equal(other.big.start) || !r.big.sameSteps(other.big) || !r.small.sameSteps(other.small) ||
		!slices.EqualFunc(r.trips, other.trips, expr.Equal) {
		return false
	}
	offset, ok := other.small.start.Sub(r.small.start).Wrap(r.bits, true).Int64()
	limit := int64(1) << min(max(r.bits-3, 0), 20)
	if !ok || offset > limit || offset < -limit || r.spread > limit {
		return false
	}
	if offset < 0 {
		r.small, r.spread = other.small, max(r.spread-offset, other.spread)
	} else {
		r.spread = max(r.spread, offset+other.spread)
	}
	r.needs = append(r.needs, other.needs...)
	return true
}

// merged returns as few relations as say what the given ones do.
func merged(relations []relation) []relation {
	var fewer []relation
next:
	for _, r := range relations {
		for i := range fewer {
			if fewer[i].absorb(&r) {
				continue next
			}
		}
		r.needs = slices.Clone(r.needs)
		fewer = append(fewer, r)
	}
	return fewer
}

// looksNegative guesses the direction of a step. A wrong guess only leads to the checked loop.
func (n *nest) looksNegative(step expr) bool {
	switch kind, parts := step.Parts(); kind {
	case analysis.ExprConst:
		return step.BigInt().Sign() < 0
	case analysis.ExprSum:
		return n.looksNegative(parts[len(parts)-1])
	case analysis.ExprProduct:
		factor := parts[0].BigInt()
		return factor != nil && factor.Sign() < 0
	}
	return n.facts.NonNegative(step.Neg())
}

// exact returns a line of true integers that is congruent to x, and starts within the range of its type.
func (n *nest) exact(x line, bits int, signed bool) line {
	y := line{start: n.facts.Simplify(x.start.Wrap(bits, signed))}
	for _, step := range x.steps {
		if step = step.Residue(bits); n.looksNegative(step) {
			y.steps = append(y.steps, n.facts.Simplify(step.Neg().Wrap(bits, false)).Neg())
		} else {
			y.steps = append(y.steps, n.facts.Simplify(step.Wrap(bits, false)))
		}
	}
	return y
}

// A margin is a condition on true integers: high - low - slack, less what it falls
// by as the loops go round, is not negative.
type margin struct {
	high, low expr
	slack     int64
	falls     []fall
}

// A fall takes rate, which is not negative, from a margin in each iteration of a loop.
type fall struct {
	rate  expr
	trips expr // not valid in a split loop, which runs for as long as its margins last
}

func (m *margin) atStart() expr { return m.high.Sub(m.low).Plus(-m.slack) }

func (m *margin) atEnd() expr {
	e := m.atStart()
	for _, f := range m.falls {
		e = e.Sub(f.rate.Mul(f.trips))
	}
	return e
}

// margins returns conditions under which r holds in every iteration. If the exact
// lines keep to small <= big and to the range of their type, they are the machine's values.
func (n *nest) margins(r *relation) []margin {
	least, most := n.ev.Const(0), n.ev.Pow2(r.bits).Plus(-1)
	if r.signed {
		least, most = n.ev.Pow2(r.bits-1).Neg(), n.ev.Pow2(r.bits-1).Plus(-1)
	}
	slack, floor := r.spread, int64(0)
	if r.strict {
		slack++
	}
	if r.nonZero {
		floor = 1
	}
	small, big := n.exact(r.small, r.bits, r.signed), n.exact(r.big, r.bits, r.signed)
	ms := n.above(nil, big, small, slack, r.trips)
	ms = n.above(ms, small, n.level(least), floor, r.trips)
	ms = n.above(ms, n.level(most), big, 0, r.trips)
	for _, need := range r.needs {
		ms = n.above(ms, need, n.level(n.ev.Const(0)), 0, r.trips)
	}
	return ms
}

// above adds to ms what makes high >= low + slack in every iteration.
func (n *nest) above(ms []margin, high, low line, slack int64, trips []expr) []margin {
	m := margin{high: high.start, low: low.start, slack: slack}
	for i := range n.loops {
		rate := high.steps[i].Sub(low.steps[i])
		if rate.IsZero() {
			continue
		}
		if n.looksNegative(rate) {
			rate = rate.Neg()
			f := fall{rate: rate}
			if trips != nil {
				f.trips = trips[i]
			}
			m.falls = append(m.falls, f)
		}
		if !n.facts.NonNegative(rate) {
			ms = append(ms, margin{high: rate, low: n.ev.Const(0)})
		}
	}
	if len(m.falls) == 0 && n.facts.NonNegative(m.atStart()) {
		return ms
	}
	return append(ms, m)
}

// isSound reports whether all that m is made of could be worked out.
func (m *margin) isSound() bool {
	return m.atStart().IsValid() && !slices.ContainsFunc(m.falls, func(f fall) bool { return !f.rate.IsValid() })
}

// addMargin adds m to ms, unless one there differs only in its slack and can stand for both.
func addMargin(ms []margin, m margin) []margin {
	for i := range ms {
		if old := &ms[i]; old.high.Equal(m.high) && old.low.Equal(m.low) && slices.EqualFunc(old.falls, m.falls, sameFall) {
			old.slack = max(old.slack, m.slack)
			return ms
		}
	}
	return append(ms, m)
}

func sameFall(a, b fall) bool {
	return a.rate.Equal(b.rate) && (a.trips.Equal(b.trips) || !a.trips.IsValid() && !b.trips.IsValid())
}

func isNegativeConst(e expr) bool {
	n := e.BigInt()
	return n != nil && n.Sign() < 0
}
