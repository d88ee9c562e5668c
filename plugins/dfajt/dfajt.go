// Package dfajt makes a state machine jump straight from one state to the next.
//
//	for {
//		switch s {                  zero: a(); tail(); goto one
//		case 0: a(); s = 1    =>    one:  b(); tail(); goto zero
//		case 1: b(); s = 0
//		}
//		tail()
//	}
//
// The pass explores, once, the pairs of a block and the constants that the state
// holds on entering it. Each pair becomes a copy of its block, in which a branch on
// the state is a jump. That is correct because a copy is entered only along edges
// that give the state those constants, and does all that its block does.
//
// Every block also has a pair in which nothing is known, and any edge may lead there
// instead. So a transition that is unknown, or that would cost too many copies,
// simply keeps going through the switch.
//
// A state in memory is followed from its stores to its loads, as far as nothing else
// may write it. A mere loop counter is left alone.
package dfajt

import (
	"fmt"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	costThreshold = pass.Int("cost-threshold", 50, "the most code to copy for one state, in machine instructions").Tunable()
	maxGrowth     = pass.Int("max-growth", 300, "the most that a function may grow, in percent of its instructions or of 200").Tunable()
)

// Pass is DFA jump threading.
var Pass = &pass.Pass{
	Name:      "dfa-jump-threading",
	Aliases:   []string{"dfajt"},
	Doc:       "make state machines jump straight from one state to the next",
	Options:   []pass.Option{costThreshold, maxGrowth},
	Func:      run,
	LoopsOnly: true,
}

const (
	// smallFunction is the size that smaller functions get the budget of.
	smallFunction = 200

	// effortFactor times a function's size and budget bounds the blocks and edges that are
	// looked at, however many machines overlap in it.
	effortFactor = 10

	// largestOption keeps the arithmetic on options from overflowing.
	largestOption = 1 << 20
)

// A threader holds what the machines of one function share.
type threader struct {
	c      *pass.Context
	f      *ir.Func
	target analysis.Target
	tables *tables

	// The rest is set up when the first likely machine is met.
	flow     *flow
	isCold   map[*ir.Value]bool  // the branches that are not worth more code; see weigh
	repair   transform.SSARepair // shared, as it has a table of all blocks
	budget   int                 // instructions that may still be added
	effort   int                 // work that may still be done
	queue    []*ir.Value         // branches that may be on a state
	settled  map[*ir.Value]bool  // branches that have been dealt with, and phis that are no state
	threaded []*ir.Block         // blocks in which a state is now constant

	aliasing *analysis.Aliasing // kept from one machine to the next, as what it has worked out stays true
}

func run(c *pass.Context, f *ir.Func) error {
	if !analysis.MayHaveCycle(f) {
		return nil
	}
	t := threader{c: c, f: f, target: analysis.TargetOf(f)}
	for b := range f.Blocks() {
		if v := b.Terminator(); isBranch(v) && (v.Op() == ir.Switch || firstPhi(v.Arg(0), maxDepth) != nil) {
			t.queue = append(t.queue, v)
		}
	}
	if len(t.queue) == 0 {
		return nil
	}
	t.tables, _ = spareTables.Get().(*tables)
	defer spareTables.Put(t.tables)
	t.settled = map[*ir.Value]bool{}
	originals := len(t.queue)
	// Switches go first: they gain most, and take along the tests of their state.
	for _, switches := range [...]bool{true, false} {
		for i := 0; i < len(t.queue); i++ { // copying a branch adds to the queue
			if v := t.queue[i]; v.Block() != nil && !t.settled[v] && (v.Op() != ir.CondBr || !switches) {
				t.settled[v] = true
				// Most two-way branches were never meant as machines: speak only of near misses.
				if why := t.consider(v); why != nil && i < originals && (v.Op() == ir.Switch || why.name != nameNotPredictable) {
					c.Named(why.name).Missed(v, "%s", why.message)
				}
			}
		}
	}
	if len(t.threaded) > 0 {
		tidy(f, t.threaded)
	}
	return nil
}

// consider threads the machine that a branch in a cycle belongs to, or says why not.
func (t *threader) consider(branch *ir.Value) *refusal {
	likely := t.mayBeMachine(branch)
	if !likely && (branch.Op() != ir.Switch || !t.c.WantsRemarks()) {
		return nil
	}
	if t.flow == nil {
		t.setUp()
	}
	switch {
	case t.flow.at(branch.Block()).cycle == noCycle:
		return nil
	case !likely:
		return notPredictable(branch)
	}
	return t.thread(branch)
}

func (t *threader) setUp() {
	size := 0
	for b := range t.f.Blocks() {
		size += countInstrs(b)
	}
	t.flow = &t.tables.flow
	t.flow.locate(t.f)
	t.budget = max(size, smallFunction) * t.option(maxGrowth) / 100
	t.effort = effortFactor * (t.f.NumValues() + t.budget + smallFunction)
}

// weigh finds how often the blocks run, which most functions never need. It must precede the first edit.
func (t *threader) weigh() {
	if t.isCold != nil {
		return
	}
	t.flow.weigh(t.f)
	t.isCold = map[*ir.Value]bool{}
	profit := analysis.ProfitOf(t.f)
	for _, branch := range t.queue {
		if profit.IsCold(branch.Block()) {
			t.isCold[branch] = true
		}
	}
}

func (t *threader) option(s *pass.Setting[int]) int { return min(max(s.Get(t.c), 0), largestOption) }

// thread returns nil if it has threaded the machine around a branch, and has otherwise changed nothing.
func (t *threader) thread(branch *ir.Value) *refusal {
	if t.effort <= 0 {
		return &refusal{nameNotProfitable, "too many state machines overlap in this function; split it"}
	}
	p, shadow, why := t.prepare(branch)
	if why != nil {
		return why
	}
	// The rewrite is never undone, so it stays out of Try, which would record all that it touches.
	t.report(branch, p)
	t.budget -= p.growth + p.unfolded
	shadow.lift()
	t.rewrite(p)
	return nil
}

// prepare returns the plan for the machine around a branch, with the shadow of its state if that is in memory.
func (t *threader) prepare(branch *ir.Value) (p *plan, s *shadow, why *refusal) {
	load := loadedState(branch)
	if load == nil {
		p, why = t.prepareValues(branch)
		return p, nil, why
	}
	t.weigh()
	why = notPredictable(branch)
	t.f.Try(func() bool {
		s = t.castShadow(load, branch)
		if s != nil {
			p, why = t.prepareValues(branch)
		}
		return why == nil
	})
	if why != nil && why.name == nameNotPredictable {
		why = notPredictable(branch) // now that it reads the load again
	}
	return p, s, why
}

// prepareValues is prepare for a state that is in SSA form, or has a shadow that is.
func (t *threader) prepareValues(branch *ir.Value) (p *plan, why *refusal) {
	m := t.findMachine(branch)
	for _, v := range m.dispatches {
		t.settled[v] = true
	}
	if len(m.phis) == 0 && len(m.forks) == 0 || m.isChain && !m.isCarried {
		return nil, notPredictable(branch)
	}
	t.weigh()
	switch {
	case t.f.Attrs().Has("optsize") || t.f.Attrs().Has("minsize"):
		return nil, &refusal{nameOptSize, "threading copies code, and the function is optimised for size; drop optsize and minsize to allow it"}
	case t.isCold[branch]:
		return nil, &refusal{nameNotProfitable, "threading copies code, and the dispatch is cold"}
	case m.isCarried && t.flow.isOffPath(m.dispatches):
		return nil, &refusal{nameNotProfitable, "threading copies the loop, and few of its trips reach the dispatch"}
	}

	// A select that leads to no threaded state is better left a select, so a second try leaves those out.
	for forks, again := m.forks, true; again; {
		again = false
		t.f.Try(func() bool {
			unfolded := t.unfold(forks)
			if p, why = t.plan(m, branch, unfolded.added); why != nil {
				return false
			}
			if needed := unfolded.neededBy(p); len(needed) < len(forks) && len(forks) == len(m.forks) {
				forks, again = needed, true
				return false
			}
			p.unfolded = unfolded.added
			return true
		})
	}
	return p, why
}

// plan decides what to copy, now that the forks of the machine m have become branches.
func (t *threader) plan(m *machine, branch *ir.Value, spent int) (*plan, *refusal) {
	limit := t.option(costThreshold)
	if m.isChain && len(m.dispatches) < 3 {
		limit /= 2 // a compare or two is less to save than a jump through a table
	}
	if spent > 0 {
		m = t.findMachine(branch)
	}
	p := t.explore(m, limit)
	if p == nil {
		return nil, &refusal{nameNotPredictable, "the condition counts up or down rather than moving among a few states"}
	}
	return p, p.choose(limit, t.budget-spent)
}

func (t *threader) report(branch *ir.Value, p *plan) {
	states, rest := 0, ""
	for _, s := range p.states {
		if s.isThreaded {
			states++
		}
	}
	if p.keepsDispatch {
		rest = "; other transitions still go through the dispatch"
	}
	t.c.Named("JumpThreaded").Applied(branch, "threaded %s, adding %s%s", plural(states, "state"), plural(max(p.growth, 0), "instruction"), rest)
	t.c.Count("state machines threaded", 1)
	t.c.Count("states threaded", states)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A refusal is why a machine is left alone.
type refusal struct{ name, message string }

// The names of remarks. Those that LLVM has are spelled as there.
const (
	nameNotPredictable = "SwitchNotPredictable"
	nameNotProfitable  = "NotProfitable"
	nameNonDuplicable  = "NonDuplicatableInst"
	nameConvergent     = "ConvergentInst"
	nameOptSize        = "OptSize"
)

func notPredictable(branch *ir.Value) *refusal {
	if loadedState(branch) != nil {
		return &refusal{nameNotPredictable, "the condition is loaded from memory that may hold anything by then; if it is a state, keep it in a local variable"}
	}
	return &refusal{nameNotPredictable, "no path round the loop gives the condition a known value; assign the next state as a constant"}
}
