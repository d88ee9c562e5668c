package irce

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// What the plans are weighed with. Costs are in machine instructions.
const (
	checkCost    = 2   // a compare and a branch
	setUpCost    = 10  // of a loop that is unrolled or vectorised because its checks have gone
	assumedTrips = 4   // of a loop that data may end at any time, and of an outer loop
	sizePerCheck = 60  // the most that is copied for the sake of one check
	freeGrowth   = 600 // that any function is allowed
	maxNestDepth = 5
)

// A plan says how one loop, with all inside it, loses some tests.
type plan struct {
	root    *analysis.Loop
	members []*survey // the loops that the tests are in, innermost ones first
	tests   []*test
	size    int

	ev       *analysis.Evolution
	facts    *analysis.Facts
	margins  []margin // that let the tests be dropped
	lengths  []length // of which one must be reached for that to pay
	stops    []exactStop
	split    *split // nil if the loop is versioned
	obstacle string // why the plan is good only as part of one for an outer loop

	guard guardValues
	cold  [][]*ir.Block // the latches of each copy that is seldom run
}

// A length asks that a loop take its back edge some number of times.
type length struct {
	counter *counter // nil for the main loop of a split that has none
	atLeast int64
}

func (p *plan) copies() int {
	switch {
	case p.split != nil && p.split.wait.IsValid():
		return 2
	case p.split != nil || len(p.margins) > 0:
		return 1
	}
	return 0
}

// A planner decides what becomes of the loops of a function. It changes nothing.
type planner struct {
	c         *pass.Context
	ev        *analysis.Evolution
	forest    *analysis.LoopForest
	candidate []bool    // by loop ID
	surveys   []*survey // by loop ID, made on demand
	reasons   []string  // by loop ID: why its tests stay, if they do
	plans     []*plan
	planned   []bool // by loop ID: it is the root of a plan, or inside one
}

// newPlanner plans the loops that have the headers of the candidates.
func newPlanner(c *pass.Context, f *ir.Func, candidates []*analysis.Loop) *planner {
	forest := analysis.Loops(f)
	n := len(forest.All())
	p := &planner{
		c: c, ev: analysis.EvolutionOf(f), forest: forest,
		candidate: make([]bool, n), surveys: make([]*survey, n), reasons: make([]string, n), planned: make([]bool, n),
	}
	for _, l := range candidates {
		p.candidate[forest.Of(l.Header()).ID()] = true
	}
	for _, l := range forest.Top() {
		p.plans = append(p.plans, p.visit(l)...)
	}
	p.choose(f)
	return p
}

func (p *planner) survey(l *analysis.Loop) *survey {
	if p.surveys[l.ID()] == nil {
		p.surveys[l.ID()] = newSurvey(p.ev, l)
	}
	return p.surveys[l.ID()]
}

func (p *planner) covers(header *ir.Block) bool { return p.planned[p.forest.Of(header).ID()] }

// visit returns the best plans for l and the loops inside it. Inner loops come first:
// their tests run most often, and only one loop of a nest is copied.
func (p *planner) visit(l *analysis.Loop) []*plan {
	var inner []*plan
	for _, child := range l.Children() {
		inner = append(inner, p.visit(child)...)
	}
	if len(inner) == 0 && (!p.candidate[l.ID()] || len(l.Blocks()) < loopSizeCutoff.Get(p.c) && !hasSeveralSteadyTests(p.ev, l)) {
		return nil
	}
	if obstacle := p.whyNotCopied(l); obstacle != "" {
		p.reasons[l.ID()] = obstacle
		return inner
	}
	if len(inner) > 0 {
		if hoisted := p.hoist(l, inner); hoisted != nil {
			p.reasons[l.ID()] = "it does not step evenly through the whole nest, or is not made in every iteration"
			return []*plan{hoisted}
		}
		if slices.ContainsFunc(inner, func(q *plan) bool { return q.obstacle == "" }) {
			p.reasons[l.ID()] = "a loop inside this one is transformed instead"
			return inner
		}
	}
	if own := p.planAlone(p.survey(l)); own != nil {
		p.giveUp(inner)
		return []*plan{own}
	}
	return inner
}

func (p *planner) whyNotCopied(l *analysis.Loop) string {
	attrs := l.Header().Func().Attrs()
	switch cutoff := loopSizeCutoff.Get(p.c); {
	case len(l.Blocks()) >= cutoff:
		return fmt.Sprintf("the loop has %d blocks, and loop-size-cutoff is %d", len(l.Blocks()), cutoff)
	case transform.IsColdLoop(l):
		return "the loop is itself a copy that keeps the checks"
	case l.HasIrreducible():
		return "the loop holds a cycle with several entries"
	case (attrs.Has("optsize") || attrs.Has("minsize") || attrs.Has("cold")) && !skipProfit.Get(p.c):
		return "the function is cold or optimised for size"
	}
	if err := transform.CheckCopyable(l); err != nil {
		return err.Error()
	}
	return ""
}

// planAlone plans a loop without regard to those around it.
func (p *planner) planAlone(s *survey) *plan {
	var q *plan
	if s.isPlain() && len(s.tests) > 0 {
		q = p.planVersions(s.loop, []*survey{s}, nil)
	}
	// Data may end the loop long before its count, whose end then says little.
	if q == nil || s.erratic && q.copies() > 0 && s.loop.Parent() == nil {
		q = p.planSplit(s)
	}
	if q == nil || q.copies() == 0 || skipProfit.Get(p.c) {
		return q
	}
	gain, wanted := q.gain(s), minEliminated.Get(p.c)
	switch {
	case s.leaving > 0 && float64(gain) < s.leaving*float64(wanted):
		p.reasons[s.loop.ID()] = fmt.Sprintf("by the profile, the loop runs only %.1f times", 1/s.leaving)
		return nil
	case s.size > gain*sizePerCheck:
		p.reasons[s.loop.ID()] = "the loop is too large for what its checks cost"
		return nil
	case s.loop.Parent() != nil && len(q.tests) > 0 && !slices.ContainsFunc(q.tests, s.isKnownToLast):
		p.reasons[s.loop.ID()] = "nothing says how long the branch goes one way, and the loop is entered often"
		return nil
	case s.erratic && s.loop.Parent() != nil && gain*assumedTrips < wanted:
		q.obstacle = "data may end the loop after a few iterations, and the test cannot leave the loop around it"
	}
	if !q.demandLength() && q.obstacle == "" {
		q.obstacle = "the loop is too short to repay a test in front of it"
	}
	return q
}

// gain returns how many comparisons an iteration of a member is spared.
func (p *plan) gain(s *survey) (n int) {
	for _, t := range p.tests {
		if slices.Contains(s.tests, t) {
			n++
		}
	}
	if p.split != nil {
		n += p.split.latchTests - 1
	}
	return n
}

// demandLength makes the plan keep to the checked loop where that is too short to
// gain. It reports false if it always is.
func (p *plan) demandLength() bool {
	guardCost := 0
	for _, m := range p.margins {
		if guardCost += checkCost + 1; !m.low.IsZero() {
			guardCost += checkCost
		}
		for _, f := range m.falls {
			if rate, ok := f.rate.Int64(); !ok || rate != 1 {
				guardCost += 2 * checkCost
			}
		}
		if m.atStart().BigInt() != nil {
			guardCost -= checkCost + 1
		}
	}
	p.lengths = nil
	for _, s := range p.members {
		if !p.isInnermost(s) {
			continue
		}
		cost, backEdges := guardCost, expr{}
		for l := s.loop; l != p.root; l = l.Parent() {
			cost /= assumedTrips
		}
		if s.counter != nil {
			backEdges, cost = s.counter.BackEdges, cost+len(s.counter.Needs)*checkCost
		}
		if backEdges.BigInt() == nil {
			cost += setUpCost
		}
		atLeast := int64(cost / (checkCost * p.gain(s)))
		if s.counter != nil && !slices.Contains(s.latches, s.counter.block) {
			atLeast++ // the last iteration stops at the test
		}
		switch {
		case p.facts.NonNegative(backEdges.Plus(-atLeast)):
			p.lengths = nil
			return true
		case !p.facts.NonNegative(backEdges.Neg().Plus(atLeast - 1)):
			p.lengths = append(p.lengths, length{s.counter, atLeast})
		}
	}
	return len(p.lengths) > 0
}

// choose keeps the plans that stand by themselves and fit the function's budget.
func (p *planner) choose(f *ir.Func) {
	budget := freeGrowth + f.NumValues()*maxGrowth.Get(p.c)/100
	if maxGrowth.Get(p.c) <= 0 {
		budget = 0
	}
	// Deep loops are the likeliest to be hot.
	byDepth := slices.Clone(p.plans)
	slices.SortStableFunc(byDepth, func(a, b *plan) int { return b.members[0].loop.Depth() - a.members[0].loop.Depth() })
	for _, q := range byDepth {
		if q.obstacle == "" && q.needsLibrary() {
			q.obstacle = "the test in front of the loop would call the target's run-time library"
		}
		if growth := q.copies() * q.size; q.obstacle == "" && growth > budget {
			q.obstacle = "the function has grown by all that max-growth allows"
		} else if q.obstacle == "" {
			budget -= growth
			p.planned[q.root.ID()] = true
		}
	}
	p.giveUp(p.plans)
	p.plans = slices.DeleteFunc(p.plans, func(q *plan) bool { return q.obstacle != "" })
	for _, l := range p.forest.All() {
		p.planned[l.ID()] = p.planned[l.ID()] || l.Parent() != nil && p.planned[l.Parent().ID()]
	}
}

// giveUp notes the obstacles of the plans that have one.
func (p *planner) giveUp(plans []*plan) {
	for _, q := range plans {
		for _, s := range q.members {
			if q.obstacle != "" {
				p.reasons[s.loop.ID()] = q.obstacle
			}
		}
	}
}
