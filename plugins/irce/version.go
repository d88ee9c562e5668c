package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// planVersions plans one test in front of root for the checks of some loops in it.
// It returns nil unless the test covers every check of the required loops. Those of
// the optional ones come along if they can.
func (p *planner) planVersions(root *analysis.Loop, required, optional []*survey) *plan {
	q := &plan{root: root, size: p.survey(root).size, ev: p.ev, facts: p.ev.OnEntry(root), counted: map[*survey]bool{}}
	for i, s := range slices.Concat(required, optional) {
		n := newNest(p.ev, s.loop, root)
		var tests []*test
		var relations []relation
		for _, t := range s.tests {
			seen := slices.ContainsFunc(q.tests, func(old *test) bool { return old.pass == t.pass })
			if r, ok := p.relationIn(n, t); ok && !seen && t.isPlain() {
				tests, relations = append(tests, t), append(relations, r)
			} else if i < len(required) {
				return nil
			}
		}
		margins, ok := p.marginsIn(n, relations)
		if !ok && i < len(required) {
			return nil
		}
		if ok && len(tests) > 0 {
			q.members, q.tests = append(q.members, s), append(q.tests, tests...)
			q.counted[s] = needsCounts(relations)
			for _, m := range margins {
				q.margins = addMargin(q.margins, m)
			}
		}
	}
	for _, s := range required {
		q.planStop(s)
	}
	return q
}

// An exactStop turns a loop's "i < n" into "i != stop". Behind the guard the two
// agree, and the second gives an unroller the count that the guard has worked out.
type exactStop struct {
	stay    ir.Edge
	ticker  *ir.Value
	at      expr
	standIn *ir.Value
}

func (p *plan) planStop(s *survey) {
	if !p.counted[s] || s.counter.isBound {
		return // the guard has not made sure of the count
	}
	stay, _ := s.staying(s.counter.block)
	if len(p.margins) == 0 || stay.From.Terminator().Arg(0).Op() != ir.ICmp || stay.From.Terminator().Arg(0).Pred().IsEquality() {
		return
	}
	if t := s.tickerOf(s.counter); t.value != nil {
		if at := t.after(s.counter.BackEdges).start; !at.Varies(p.root) {
			p.stops = append(p.stops, exactStop{stay: stay, ticker: t.value, at: at})
		}
	}
}

// relationIn reads a test over a whole nest.
func (p *planner) relationIn(n *nest, t *test) (relation, bool) {
	r, ok := t.relation, true
	switch {
	case len(n.loops) == 1:
	case r.bounded:
		r, ok = n.boundedRelation(t.leaf)
	default:
		r, ok = n.relation(t.leaf)
	}
	if !ok || r.isLevel() {
		return r, ok
	}
	for _, l := range n.loops {
		last := p.survey(l).lastIteration(t.pass.From)
		r.trips, ok = append(r.trips, last), ok && !last.Varies(n.root())
	}
	return r, ok
}

// marginsIn returns what is left to test for the relations to hold all through a nest.
func (p *planner) marginsIn(n *nest, relations []relation) ([]margin, bool) {
	var all []margin
	for _, r := range merged(relations) {
		all = append(all, n.margins(&r)...)
	}
	// The counts rest on conditions too, which must hold whenever their loop is entered.
	for i, l := range n.loops {
		if !needsCounts(relations) {
			break
		}
		var trips []expr
		for _, outer := range n.loops {
			trips = append(trips, p.survey(outer).lastIteration(n.loops[i].Header()))
		}
		for _, need := range p.survey(l).counter.Needs {
			var lines []line
			x, ok := n.line(need, &lines)
			if !ok {
				return nil, false
			}
			for _, y := range append(lines, x) {
				all = n.above(all, y, n.level(p.ev.Const(0)), 0, trips)
			}
		}
	}
	var open []margin
	for _, m := range all {
		end := m.atEnd()
		if !m.isSound() || isNegativeConst(end) || slices.ContainsFunc(m.falls, func(f fall) bool { return f.trips.Varies(n.root()) }) {
			return nil, false
		}
		if !n.facts.NonNegative(end) {
			open = append(open, m)
		}
	}
	return open, true
}

func needsCounts(relations []relation) bool {
	return slices.ContainsFunc(relations, func(r relation) bool { return !r.isLevel() })
}

// hoist tries to replace the plans inside l with one test in front of l.
func (p *planner) hoist(l *analysis.Loop, inner []*plan) *plan {
	if slices.ContainsFunc(inner, func(q *plan) bool { return q.split != nil || q.root.Parent() != l }) {
		return nil
	}
	s := p.survey(l)
	// A loop that may stop early need not be able to go all the way.
	if s.counter == nil || s.restless {
		return nil
	}
	var required, optional []*survey
	innerSize, copies := 0, 0
	for _, q := range inner {
		if q.members[0].loop.Depth()-l.Depth() >= maxNestDepth || !p.isEnteredEachTime(q.root) {
			return nil
		}
		for _, member := range q.members {
			if q.isInnermost(member) {
				required = append(required, member)
			} else {
				optional = append(optional, member)
			}
		}
		innerSize, copies = innerSize+q.size, copies+q.copies()
	}
	if s.size > 2*innerSize+sizePerCheck || copies == 0 && len(s.tests) == 0 {
		return nil
	}
	q := p.planVersions(l, required, append(optional, s))
	if q == nil || q.copies() > 0 && !skipProfit.Get(p.c) && q.demandLength() != "" {
		return nil
	}
	return q
}

func (p *plan) isInnermost(s *survey) bool {
	return !slices.ContainsFunc(p.members, func(other *survey) bool { return other != s && s.loop.Encloses(other.loop) })
}

// isEnteredEachTime reports whether l runs in all iterations of its parent or in none.
// Otherwise its checks may fail for just those in which it is skipped.
func (p *planner) isEnteredEachTime(l *analysis.Loop) bool {
	parent := p.survey(l.Parent())
	for b := l.Header(); !parent.isAlways(b); b = parent.dom.Idom(b) {
		above := parent.dom.Idom(b)
		if above == nil || !parent.loop.Contains(above) {
			return false
		}
		if above.NumSuccs() == 1 || p.forest.Of(above).IsExiting(above) {
			continue
		}
		if branch := above.Terminator(); branch.Op() != ir.Invoke && !p.isInvariant(parent.loop, branch.Arg(0)) {
			return false
		}
	}
	return true
}

func (p *planner) isInvariant(l *analysis.Loop, cond *ir.Value) bool {
	return l.IsInvariant(cond) || cond.Op() == ir.ICmp && !p.ev.Of(cond.Arg(0)).Varies(l) && !p.ev.Of(cond.Arg(1)).Varies(l)
}

// versionLoop makes the guard choose between the loop, which is to lose its tests, and a copy.
func (p *plan) versionLoop(forest *analysis.LoopForest) {
	first := p.root.Preheader()
	long, passes := p.guard.long.Arg(0), p.guard.passes.Arg(0)
	clone := transform.VersionLoop(p.root, passes, ".checked")
	first.Terminator().SetWeights(likely, 1)
	preheader := first.Succ(0)
	if checked := first.Succ(1); long != ir.Bool(true) {
		rest := first.SplitBefore(p.guard.long, "irce.guard")
		branchOnLength(first, long, rest, checked)
	}
	for _, stop := range p.stops {
		old := stop.stay.From.Terminator().Arg(0)
		replaceStop(nil, stop.stay, stop.ticker, stop.standIn.Arg(0))
		transform.RemoveIfDead(old)
		transform.RemoveIfDead(stop.standIn)
	}
	p.guard.release()
	if slices.ContainsFunc(p.tests, func(t *test) bool { return t.relation.bounded }) {
		rebase(p.root, preheader)
	}

	// The loops around a member are marked too, or the next run would take them up.
	marked := map[*analysis.Loop]bool{}
	for _, s := range p.members {
		for l := forest.Of(s.loop.Header()); p.root.Encloses(l) && !marked[l]; l = l.Parent() {
			marked[l] = true
			latches := l.Latches()
			for i, latch := range latches {
				latches[i] = clone.Block(latch)
			}
			p.retire(latches...)
		}
	}
}

// isGuess reports whether the guard may well fail although no check does.
func (p *plan) isGuess() bool {
	hasBound := func(s *survey) bool { return p.counted[s] && s.counter.isBound }
	return slices.ContainsFunc(p.members, hasBound) || slices.ContainsFunc(p.tests, func(t *test) bool { return t.relation.bounded })
}

// retire marks the copy that keeps the checks, by its latches.
func (p *plan) retire(latches ...*ir.Block) {
	if p.isGuess() || p.split != nil && p.split.leftOver {
		for _, latch := range latches {
			markCopy(latch)
		}
		return
	}
	p.cold = append(p.cold, latches)
}

// branchOnLength ends b with the one test that a short loop pays for. LLVM would merge it with
// the rest of the guard, unless something there may not be speculated.
func branchOnLength(b *ir.Block, long *ir.Value, guard, checked *ir.Block) {
	ir.AtEnd(b).CondBr(long, guard, checked)
	ir.AtStart(guard).Intrinsic("llvm.sideeffect", ir.Void)
}

// likely is the weight that __builtin_expect gives, against 1.
const likely = 2000
