package loopnest

import (
	"errors"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

// A kind says how lanes run side by side.
type kind uint8

const (
	interchange kind = iota // each stretch of code gets a loop over the lanes
	jam                     // each stretch of code is repeated for a few lanes
)

func (k kind) String() string { return [...]string{"Interchanged", "Jammed"}[k] }

// A plan says how to run the iterations of one loop in lockstep.
type plan struct {
	c      *pass.Context
	kind   kind
	unroll int
	loop   *analysis.Loop
	ev     *analysis.Evolution
	word   *ir.Type
	assume *analysis.Assumptions
	gain   float64

	body       []*part
	forms      formTable
	lasts      map[*analysis.Loop]*form // the last iteration of each loop
	inductions map[*ir.Value]*form      // by phi
	addresses  map[*ir.Value]*form      // by load or store
	bases      map[*ir.Value]*ir.Value  // likewise, also where the address has no form
	needed     map[*ir.Value]bool
	accesses   []*ir.Value    // that are needed
	hottest    *analysis.Loop // the inner loop that gains most

	// The rest is set by complete.
	sizes    []analysis.Expr // none is negative if the nest is large enough
	classes  map[*ir.Value]class
	shared   map[*ir.Value]*ir.Value // variables that all lanes have in common, and whose register they use
	sums     map[*ir.Value]bool      // operations that now run in another order
	lockstep []*part                 // body, as it is when the guards hold
	rowTests []rowTest
	guards   []guard
	ragged   *part // a loop whose count differs between lanes
	cells    map[*part][]*cell
	serial   map[*part]bool     // its lanes may touch the same memory
	tangled  map[*ir.Value]bool // bases that may overlap another
	expanded []*ir.Value        // variables with an element for each lane
	strip    int64              // lanes at a time, or 0 for all
}

// A guard is the way that a branch goes in each lane that runs in lockstep.
type guard struct {
	cond  *ir.Value
	holds bool
}

// newPlan finds out as much about l as it takes to estimate the gain.
func newPlan(pl *planner, l *analysis.Loop, k kind) (*plan, error) {
	f := l.Header().Func()
	p := &plan{
		c: pl.c, kind: k, unroll: unroll.Get(pl.c), loop: l, ev: analysis.EvolutionOf(f), word: f.Layout().IndexType(ir.Ptr),
		assume: pl.dependences.Assume(pl.nest),
		forms:  formTable{nest: pl.nest, lanes: l, forest: analysis.Loops(f)},
		lasts:  map[*analysis.Loop]*form{}, inductions: map[*ir.Value]*form{}, addresses: map[*ir.Value]*form{}, bases: map[*ir.Value]*ir.Value{},
	}
	for _, inner := range loopsOf(l) {
		p.lasts[inner] = p.forms.of(nil, p.assume.Last(inner), p.word, inner.Parent())
		if p.lasts[inner] == nil {
			return nil, errors.New("the count of a loop is not linear in the counters round it")
		}
		p.findForms(inner)
	}
	var err error
	p.body, err = lift(l, func(phi *ir.Value) bool { return p.inductions[phi] != nil })
	if err != nil {
		return nil, err
	}
	p.findNeeded()
	return p, nil
}

// findForms finds those of the counters and the addresses that are directly in l.
func (p *plan) findForms(l *analysis.Loop) {
	for phi := range l.Header().Phis() {
		if phi.Type().IsInt() {
			p.inductions[phi] = p.forms.of(nil, p.ev.Of(phi), phi.Type(), l)
		}
	}
	for v := range l.Instrs() {
		if (v.Op() == ir.Load || v.Op() == ir.Store) && p.forms.forest.Of(v.Block()) == l {
			if base, offset := p.assume.Address(v); offset.IsValid() && (v.Op() == ir.Load || p.loop.IsInvariant(base)) {
				p.bases[v] = base
				p.addresses[v] = p.forms.of(base, offset, v.Func().Layout().IndexType(base.Type()), l)
			}
		}
	}
}

// complete checks that p is legal, and decides all that is needed to emit it.
func (p *plan) complete() error {
	if err := p.requireSizes(); err != nil {
		return err
	}
	p.findUniformLoads()
	p.deferStores()
	p.prune()
	for _, check := range []func() error{p.straighten, p.shareCarried, p.checkDependences} {
		if err := check(); err != nil {
			return err
		}
	}
	p.findCells()
	if p.kind == interchange {
		return p.expandScalars()
	}
	return nil
}

// requireSizes leaves short loops to the fallback, and those whose counters could overflow.
func (p *plan) requireSizes() error {
	const fewestSteps = 3
	least := int64(minTrips.Get(p.c))
	lanes, steps := least, min(least, fewestSteps)
	if p.kind == jam {
		lanes, steps = min(least, 2*int64(p.unroll)), least
	}
	p.sizes = []analysis.Expr{
		p.assume.Highest(p.lasts[p.loop].whole).Plus(1 - lanes),
		p.assume.Highest(p.lasts[p.hottest].whole).Plus(1 - steps),
	}
	for _, l := range loopsOf(p.loop) {
		if !p.assume.Require(p.ev.Pow2(p.word.Bits() - 3).Sub(p.lasts[l].whole)) {
			return errors.New("the count of a loop cannot be bounded in front of the nest")
		}
	}
	if !p.assume.Require(p.sizes[0]) || !p.assume.Require(p.sizes[1]) {
		return errSmall
	}
	return nil
}

// straighten finds the path that lanes take together. A jam can leave an iteration that takes
// another to run alone, and can let the lanes finish one loop and the rest of the body in turn.
func (p *plan) straighten() error {
	p.lockstep = p.body
	if p.kind == jam {
		p.lockstep = p.takeGuards(p.body)
	}
	for _, top := range p.lockstep {
		for inner := range allParts([]*part{top}) {
			switch {
			case inner.cond != nil && p.classOf(inner.cond) != uniform:
				return errors.New("whether an inner loop runs differs between iterations")
			case inner.loop == nil || p.lasts[inner.loop].stepIn(p.loop) == nil:
			case p.kind == jam && inner == top:
				p.ragged = top
			default:
				return errors.New("how long an inner loop runs differs between iterations")
			}
		}
		if p.ragged != nil {
			break
		}
	}
	return nil
}

// takeGuards returns body with each branch that the counters decide replaced by its arm with loops.
func (p *plan) takeGuards(body []*part) []*part {
	var taken []*part
	for _, pt := range body {
		hasLoops := [2]bool{len(pt.arms[0]) > 1, len(pt.arms[1]) > 1}
		if hasLoops[0] == hasLoops[1] || p.classOf(pt.cond) != derived {
			taken = join(taken, []*part{pt})
			continue
		}
		p.guards = append(p.guards, guard{pt.cond, hasLoops[0]})
		taken = join(taken, p.takeGuards(pt.arms[slices.Index(hasLoops[:], true)]))
	}
	return taken
}

// growth returns about how many instructions the new code has beyond the loop that it replaces.
func (p *plan) growth() int { return p.unroll * sizeOf(p.loop) }
