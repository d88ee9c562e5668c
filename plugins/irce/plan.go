package irce

import (
	"fmt"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

const (
	freeGrowth   = 600 // instructions that any function is allowed
	maxNestDepth = 5
)

// A plan says how one loop, with all inside it, loses some tests.
type plan struct {
	root    *analysis.Loop
	members []*survey // the loops that the tests are in, innermost ones first
	tests   []*test
	size    int

	ev          *analysis.Evolution
	facts       *analysis.Facts
	margins     []margin         // that let the tests be dropped
	lengths     []length         // of which one must be reached for that to pay
	counted     map[*survey]bool // the members whose counts the margins make sure of
	stops       []exactStop
	split       *split // nil if the loop is versioned
	staysScalar bool   // the loop is not to be unrolled or vectorised for having lost its checks
	obstacle    string // why the plan is good only as part of one for an outer loop

	guard guardValues
	cold  [][]*ir.Block // the latches of each copy that is seldom run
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
	profit    func() analysis.Profit // worked out only for a loop that has checks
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
		c: c, ev: analysis.EvolutionOf(f), forest: forest, profit: sync.OnceValue(func() analysis.Profit { return analysis.ProfitOf(f) }),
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
		p.surveys[l.ID()] = newSurvey(p.ev, p.profit(), l)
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
	if len(inner) == 0 && (!p.candidate[l.ID()] || len(l.Blocks()) < loopSizeCutoff.Get(p.c) && !hasSeveralSteadyTests(p.ev, p.profit, l)) {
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
	switch cutoff := loopSizeCutoff.Get(p.c); {
	case len(l.Blocks()) >= cutoff:
		return fmt.Sprintf("the loop has %d blocks, and loop-size-cutoff is %d", len(l.Blocks()), cutoff)
	case transform.IsColdLoop(l):
		return "the loop is itself a copy that keeps the checks"
	case l.HasIrreducible():
		return "the loop holds a cycle with several entries"
	case !skipProfit.Get(p.c) && p.profit().IsCold(l.Header()):
		return "the code is cold or optimised for size"
	}
	if err := transform.CheckCopyable(l); err != nil {
		return err.Error()
	}
	return ""
}

// planAlone plans a loop without regard to those around it.
func (p *planner) planAlone(s *survey) *plan {
	q := p.planTests(s)
	needsMore := func(t *test) bool { return t.role != failure || !t.relation.isLevel() }
	isBounded := func(t *test) bool { return t.relation.bounded && !needsMore(t) }
	if q != nil && q.obstacle == "" || !slices.ContainsFunc(s.tests, isBounded) || !slices.ContainsFunc(s.tests, needsMore) {
		return q
	}
	// The checks on bounded data have a cheap guard, which may pay where that of all does not.
	all := s.tests
	s.tests = slices.DeleteFunc(slices.Clone(all), needsMore)
	if fewer := p.planTests(s); fewer != nil && fewer.obstacle == "" {
		return fewer
	}
	s.tests = all
	return q
}

func (p *planner) planTests(s *survey) *plan {
	var q *plan
	if s.isPlain() && len(s.tests) > 0 {
		q = p.planVersions(s.loop, []*survey{s}, nil)
	}
	// Data may end the loop long before its count, whose end then says little.
	if q == nil || s.erratic && q.copies() > 0 && q.counted[s] && s.loop.Parent() == nil {
		q = p.planSplit(s)
	}
	if q == nil || skipProfit.Get(p.c) {
		return q
	}
	if reason := p.whyNoGain(q, s); reason != "" {
		p.reasons[s.loop.ID()] = reason
		return nil
	}
	switch isShort := s.fillsSmallBuffer(q.tests); {
	case q.copies() == 0:
		_, vectorises := s.profit.Vectorises(s.loop)
		q.staysScalar = isShort && !vectorises && !hasPragma(s.loop)
	case isShort && !s.profit.Repays(s.loop, checkCost*q.gain(s), q.guardCost()+setUpCost):
		q.obstacle = "the loop runs over a small buffer of fixed size, and may be short"
	default:
		q.obstacle = q.demandLength()
	}
	return q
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
