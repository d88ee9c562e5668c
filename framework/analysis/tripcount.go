package analysis

import (
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// A Count says when a loop ends. Its expressions do not change while the loop
// runs, and mean nothing unless it is entered.
type Count struct {
	// BackEdges is the loop's counter when it leaves. It is never negative. A
	// loop that is tested at the top runs its body as many times, and one that is
	// tested at the bottom once more.
	BackEdges Expr

	// Needs could not be proved: the count is right if none of them is negative.
	Needs []Expr
}

type loopExit struct {
	loop    *Loop
	exiting *ir.Block
}

type exitCount struct {
	last  poly.Poly
	needs []poly.Poly
}

// ExitCount returns on which iteration l leaves from the block exiting, unless it
// has left in another way. That block must be passed on every iteration.
func (ev *Evolution) ExitCount(l *Loop, exiting *ir.Block) (Count, bool) {
	c := ev.exitCount(l, exiting)
	if c == nil {
		return Count{}, false
	}
	count := Count{BackEdges: Expr{ev, c.last}}
	for _, p := range c.needs {
		count.Needs = append(count.Needs, Expr{ev, p})
	}
	return count, true
}

// BackEdges returns on which iteration l takes one of its exit edges, if that is known of them all.
func (ev *Evolution) BackEdges(l *Loop) (Count, bool) {
	var all Count
	for i, e := range l.Exits() {
		c, ok := ev.ExitCount(l, e.From)
		if !ok {
			return Count{}, false
		}
		if i > 0 {
			c.BackEdges = ev.OnEntry(l).Simplify(c.BackEdges.Min(all.BackEdges))
		}
		all = Count{c.BackEdges, append(all.Needs, c.Needs...)}
	}
	return all, all.BackEdges.IsValid()
}

// lastIteration returns the counter of l when it leaves, or an invalid polynomial unless that is certain.
func (ev *Evolution) lastIteration(l *Loop) poly.Poly {
	if len(l.Exits()) <= maxCountedExits {
		if c, ok := ev.BackEdges(l); ok && len(c.Needs) == 0 {
			return c.BackEdges.p
		}
	}
	return poly.Invalid()
}

// settle returns p for a use in block b: loops that have ended by then give their
// last iteration for their counter, where it is known.
func (ev *Evolution) settle(p poly.Poly, b *ir.Block) poly.Poly {
	const maxEnded = 8
	var tried []*Loop
	for len(tried) < maxEnded {
		loops := Expr{ev, p}.Loops()
		i := slices.IndexFunc(loops, func(l *Loop) bool { return !l.Contains(b) && !slices.Contains(tried, l) })
		if i < 0 {
			break
		}
		if settled := ev.table.Replace(p, ev.counter(loops[i]), ev.lastIteration(loops[i])); settled.Valid() {
			p = settled // a count mentions only earlier loops, so this ends
		} else {
			tried = append(tried, loops[i])
		}
	}
	return p
}

const maxCountedExits = 6

// exitCounts returns the counts of those exits of l that have one.
func (ev *Evolution) exitCounts(l *Loop) []*exitCount {
	exits := l.Exits()
	if len(exits) > maxCountedExits { // the test at the top and those at the bottom matter most
		exits = append(exits[:1], exits[len(exits)-maxCountedExits+1:]...)
	}
	var counts []*exitCount
	for _, e := range exits {
		if c := ev.exitCount(l, e.From); c != nil {
			counts = append(counts, c)
		}
	}
	return counts
}

// counterLimits returns values that a loop's counter never exceeds.
func (ev *Evolution) counterLimits(l *Loop) []poly.Poly {
	if limits, ok := ev.limits[l]; ok {
		return limits
	}
	var limits []poly.Poly
	for _, c := range ev.exitCounts(l) {
		if len(c.needs) == 0 {
			limits = append(limits, c.last)
		}
	}
	if ev.counting == 0 { // otherwise a count may be missing only for now
		ev.limits[l] = limits
	}
	return limits
}

func (ev *Evolution) exitCount(l *Loop, exiting *ir.Block) *exitCount {
	const maxNesting = 6 // of counts that wait for those of other loops
	key := loopExit{l, exiting}
	if c, ok := ev.counts[key]; ok || ev.counting >= maxNesting {
		return c
	}
	ev.counts[key] = nil
	branch := exiting.Terminator()
	if branch.Op() != ir.CondBr || ev.loops.Of(exiting) != l || l.Contains(exiting.Succ(0)) == l.Contains(exiting.Succ(1)) {
		return nil
	}
	for _, latch := range l.Latches() {
		if !ev.dom.Dominates(exiting, latch) {
			return nil
		}
	}
	ev.counting++
	defer func() { ev.counting-- }()
	solver := countSolver{ev: ev, loop: l, counter: ev.counter(l)}
	c := solver.solveAll(branch.Arg(0), l.Contains(exiting.Succ(0)))
	ev.counts[key] = c
	return c
}

// A countSolver finds the first iteration on which a comparison fails. The
// comparison is branched on, so its operands are not poison and keep to their flags.
type countSolver struct {
	ev      *Evolution
	loop    *Loop
	counter poly.Var
	entry   *symbolic.Context
}

// solveAll counts a loop that goes on while cond has the value holds.
func (s *countSolver) solveAll(cond *ir.Value, holds bool) *exitCount {
	if cond == ir.Bool(!holds) {
		return &exitCount{}
	}
	var all *exitCount
	var solved, unsolved []poly.Poly // as margins
	complete := comparisons(cond, holds, 0, func(pred ir.Pred, x, y *ir.Value) {
		margin := poly.Invalid()
		if !pred.IsEquality() {
			margin = s.ev.margin(pred, x, y)
		}
		c := s.solve(pred, x, y)
		if c == nil {
			unsolved = append(unsolved, margin)
			return
		}
		if all != nil {
			c = &exitCount{s.ev.table.Min(all.last, c.last), append(all.needs, c.needs...)}
		}
		all, solved = c, append(solved, margin)
	})
	if !complete || all == nil || !all.last.Valid() {
		return nil
	}
	for _, margin := range unsolved { // it does no harm if it holds whenever the others do
		if !s.entry.With(solved...).NonNegative(margin) {
			return nil
		}
	}
	return all
}

func (s *countSolver) solve(pred ir.Pred, x, y *ir.Value) *exitCount {
	d := s.ev.read(y, modular).Sub(s.ev.read(x, modular))
	if !d.Valid() || s.ev.hasOpaqueFrom(d, s.loop) || pred == ir.EQ {
		return nil
	}
	// A context of its own, since it lacks the limits of counts that are under way.
	s.entry = s.ev.At(s.loop.Header()).context
	if pred != ir.NE {
		return s.whileNonNegative(s.ev.margin(pred, x, y))
	}
	for _, r := range []reading{asUnsigned, asSigned} {
		if c := s.untilZero(s.ev.read(y, r).Sub(s.ev.read(x, r))); c != nil {
			return c
		}
	}
	return s.untilMultiple(d, s.ev.width(x.Type()))
}

// whileNonNegative counts a loop that goes on while margin >= 0.
func (s *countSolver) whileNonNegative(margin poly.Poly) *exitCount {
	margin, unwrapped := s.entry.Unwrap(margin, s.counter)
	start, step, ok := s.ev.affine(margin, s.loop)
	fall := step.Neg()
	if !ok || s.entry.NonNegative(step) {
		return nil
	}
	last := s.ev.table.Positive(s.ev.table.Floor(start, fall).Plus(1))
	return s.finish(last, unwrapped, fall.Plus(-1))
}

// untilZero counts a loop that ends when an exact distance, which is sure to get there, is 0.
func (s *countSolver) untilZero(distance poly.Poly) *exitCount {
	start, step, ok := s.ev.affine(distance, s.loop)
	if !ok || len(step) == 0 || step.Degree() > 0 {
		return nil
	}
	last, rest := s.entry.Simplify(start).Divide(step.Neg())
	if len(rest) > 0 || !s.entry.NonNegative(last) {
		return nil
	}
	return s.finish(last, nil)
}

// untilMultiple counts a loop that ends when distance is a multiple of 2^width.
func (s *countSolver) untilMultiple(distance poly.Poly, width int) *exitCount {
	t := &s.ev.table
	distance, unwrapped := s.entry.Unwrap(t.Residue(distance, width), s.counter)
	start, step, ok := s.ev.affine(t.Residue(distance, width), s.loop)
	rise, isConst := step.Constant()
	size, fits := rise.Abs().Int64()
	if !ok || !isConst || !fits || size == 0 {
		return nil
	}
	if rise.Sign() > 0 {
		start = start.Neg()
	}
	if steps, rest := start.Divide(poly.N(size)); len(rest) == 0 {
		// The distance repeats after 2^width steps, or fewer if they are even.
		return s.finish(t.Wrap(steps, symbolic.Window{Bits: width - bits.TrailingZeros64(uint64(size))}), unwrapped)
	}
	gap := s.entry.Simplify(t.Wrap(start, symbolic.Window{Bits: width}))
	last := t.Floor(gap, poly.N(size))
	return s.finish(last, unwrapped, last.Scale(poly.IntOf(size)).Sub(gap))
}

// finish makes a count that rests on needs, and on conditions that must hold on every iteration.
func (s *countSolver) finish(last poly.Poly, throughout []poly.Poly, needs ...poly.Poly) *exitCount {
	last = s.entry.Simplify(last)
	for _, p := range throughout {
		start, step, ok := s.ev.affine(p, s.loop)
		if !ok {
			return nil
		}
		needs = append(needs, start, start.Add(step.Mul(last)))
	}
	c := &exitCount{last: last}
	for _, p := range needs {
		if s.entry.NonNegative(p) || slices.ContainsFunc(c.needs, p.Equal) {
			continue
		}
		if !p.Valid() || s.entry.NonNegative(p.Neg().Plus(-1)) {
			return nil
		}
		c.needs = append(c.needs, p)
	}
	return c
}
