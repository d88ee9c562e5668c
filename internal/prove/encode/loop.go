package encode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/prove/term"
)

// maxUnrolledSteps bounds the instructions of a run in which loops are unrolled.
const maxUnrolledSteps = 6000

// unroll runs a loop round by round. Rounds that nothing can leave do not count toward the bound.
func (r *run) unroll(l *loop) {
	for rounds := 0; r.enter(l.header); {
		if rounds > r.mode.Rounds || r.steps > maxUnrolledSteps {
			r.limitIf(r.True, fmt.Sprintf("no difference within %d rounds of a loop, which may run longer", max(rounds-1, 0)))
			return
		}
		exits := r.exits
		r.runBlock(l.header)
		r.runBlocks(l)
		if r.exits > exits {
			rounds++
		}
	}
}

// A loopPair is a loop of the source and the one that it became.
//
// Induction shows that the two go round in step. Entering a loop and going round again
// are events, at which the phis and the memory of the target must refine those of the source. In
// between, the body runs once from a state of which nothing is known but that both have it.
type loopPair struct {
	writesShared bool
	writes       map[*region]bool
	frees        bool
	carried      []carried // by the target
}

// A carried is a phi that changes from round to round.
type carried struct {
	index    int // among the phis of the header
	phi      *ir.Value
	entry    value
	partner  int // which of the target's it is, or -1
	mayUndef bool
}

func (p *pair) pairLoops() {
	if p.mode.Rounds > 0 {
		return
	}
	for i := range p.source.graph.loops {
		both := &loopPair{writes: map[*region]bool{}}
		for _, r := range []*run{p.source, p.target} {
			for _, block := range r.graph.loops[i].all {
				for v := range block.Instrs() {
					r.noteEffects(v, both)
				}
			}
		}
		p.loops = append(p.loops, both)
	}
}

// noteEffects says what an instruction of a loop may change. A mistake loses a proof, as induct checks the rest.
func (r *run) noteEffects(v *ir.Value, l *loopPair) {
	note := func(pointer *ir.Value) {
		if region := r.regions[root(pointer)]; region != nil && region.private {
			l.writes[region] = true
		} else {
			l.writesShared = true
		}
	}
	switch op := v.Op(); {
	case op == ir.Load && v.Ordering() == ir.NotAtomic:
	case op == ir.Store && v.Ordering() == ir.NotAtomic:
		note(v.Address())
	case op == ir.Load, op == ir.Store, op == ir.Fence, op == ir.CmpXchg, op == ir.AtomicRMW, op == ir.VAArg:
		l.writesShared, l.frees = true, true
	case op.IsCall() && !isComputed(v):
		reach := callReach(v)
		for i := range v.NumCallArgs() {
			if v.Arg(i).Type().Scalar().IsPointer() && reach.Args&interp.ArgRight(v, i)&interp.MayWrite != 0 {
				note(v.Arg(i))
			}
		}
		if !isMemoryIntrinsic(v) {
			l.writesShared = l.writesShared || reach.Other&interp.MayWrite != 0
			l.frees = l.frees || mayFree(v)
		}
	}
}

func (r *run) induct(l *loop) {
	if !r.enter(l.header) {
		return
	}
	both, outer := r.loops[l.number], r.inductionLoop
	phis := r.carriedBy(l, both)
	r.loopEvent(fmt.Sprint("the start of loop ", l.number+1), both, phis)
	r.inductionLoop = l.number + 1
	r.forget(l, both, phis)
	head := r.state
	r.runBlock(l.header)
	r.runBlocks(l)
	r.values = head.values
	if arrivals := r.waiting[l.header.ID()]; len(arrivals) > 0 {
		r.waiting[l.header.ID()] = nil
		r.merge(arrivals)
		r.values = slices.Clone(r.values) // what follows the loop still sees the phis of the last round
		for _, c := range phis {
			r.instr = c.phi
			r.values[c.phi.ID()] = r.applyFastMath(c.phi, r.mergeValues(arrivals, func(a *arrival) value { return a.inputs[c.index] }), nil)
		}
		r.loopEvent(fmt.Sprint("the next round of loop ", l.number+1), both, phis)
		r.checkUnchanged(head, both)
	}
	r.inductionLoop = outer
}

// carriedBy returns the phis of a loop that change. Those of the source get the likeliest partners.
func (r *run) carriedBy(l *loop, both *loopPair) (phis []carried) {
	for i, phi := range slices.Collect(l.header.Phis()) {
		if !r.graph.isSteady(l, phi) {
			entry := r.values[phi.ID()]
			phis = append(phis, carried{i, phi, entry, len(phis), r == r.target && (r.undefPhis[phi] || entry.isLoose())})
		}
	}
	if r == r.target {
		both.carried = phis
		return phis
	}
	type match struct{ source, target, score int }
	var matches []match
	for i, c := range phis {
		phis[i].partner = -1
		for j, d := range both.carried {
			if c.phi.Type().String() == d.phi.Type().String() {
				matches = append(matches, match{i, j, likeness(c, d)})
			}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return cmp.Compare(y.score, x.score) })
	taken := make([]bool, len(both.carried))
	for _, m := range matches {
		if phis[m.source].partner < 0 && !taken[m.target] {
			phis[m.source].partner, phis[m.source].mayUndef = m.target, both.carried[m.target].mayUndef
			taken[m.target] = true
		}
	}
	return phis
}

// likeness is greater the likelier it is that one phi became the other.
func likeness(x, y carried) (score int) {
	if slices.Equal(x.entry, y.entry) {
		score += 2
	}
	if x.phi.Name() != "" && x.phi.Name() == y.phi.Name() {
		score += 4
	}
	if usage(x.phi) == usage(y.phi) {
		score++
	}
	return score
}

// isSteady reports whether a phi of a header only ever gets its own value back.
func (g *graph) isSteady(l *loop, phi *ir.Value) bool {
	var entries, work []*ir.Value
	for i, input := range phi.Args() {
		if from := l.header.Pred(i); l.contains(g, from) {
			work = append(work, input)
		} else if g.innermost[from.ID()] != nil && !slices.Contains(entries, input) {
			entries = append(entries, input)
		}
	}
	seen := map[*ir.Value]bool{phi: true}
	if len(entries) == 1 {
		seen[entries[0]] = true
	}
	for i := 0; i < len(work); i++ {
		v := work[i]
		if seen[v] {
			continue
		}
		if v.Op() != ir.Phi || v.Block() == l.header || !l.contains(g, v.Block()) || v.Flags() != 0 {
			return false
		}
		seen[v] = true
		for _, input := range v.Args() {
			work = append(work, input)
		}
	}
	return phi.Flags() == 0
}

func (r *run) loopEvent(what string, both *loopPair, phis []carried) {
	e := r.newEvent(what, what)
	e.seesShared, e.isLoop = both.writesShared, true
	for _, c := range phis {
		if c.partner < 0 {
			continue
		}
		r.instr = c.phi
		x := r.peek(c.phi)
		if r == r.target && x.isLoose() && !c.mayUndef {
			r.undefPhis[c.phi] = true // and so the encoding starts again
		}
		e.args = append(e.args, argument{c.partner, r.repick(stillUndef, x), nil})
	}
	for _, region := range r.allRegions {
		if both.writes[region] {
			e.regions = append(e.regions, region)
		}
	}
}

// forget moves on to any round of a loop.
func (r *run) forget(l *loop, both *loopPair, phis []carried) {
	r.advance(fmt.Sprint("loop ", l.number))
	// Otherwise the source's undefined behaviour in a round that never comes would excuse the target's before the loop.
	r.reach = r.And(r.reach, r.Apply("returns", term.Bool, r.world))
	r.scopes = r.world
	if both.frees {
		r.epoch = r.world
	}
	if both.writesShared {
		r.shared = r.Apply("memory", term.Token, r.world)
	}
	r.slots = slices.Clone(r.slots)
	for region := range both.writes {
		r.slots[region.number].contents = r.Apply("memory", term.Token, r.world)
	}
	for _, c := range phis {
		name := fmt.Sprint("phi ", c.partner)
		if c.partner < 0 {
			name = fmt.Sprint("source's phi ", c.index)
		}
		of := []*term.Term{r.world}
		if c.mayUndef { // whatever values it may then take are those of some function of undef
			name := fmt.Sprint(name, " of loop ", l.number)
			of = r.orUndef(name, r.True, r.zero(c.phi.Type())).appendTerms(of)
		}
		r.values[c.phi.ID()] = r.unknown(name, c.phi.Type(), of...)
	}
}

// checkUnchanged makes sure that a round changed nothing that forget kept.
func (r *run) checkUnchanged(head state, both *loopPair) {
	same := r.True
	if !both.frees {
		same = r.And(same, r.Same(r.epoch, head.epoch))
	}
	if !both.writesShared {
		same = r.And(same, r.Same(r.shared, head.shared))
	}
	for i, region := range r.allRegions {
		same = r.And(same, r.Eq(r.slots[i].live, head.slots[i].live))
		if !both.writes[region] {
			same = r.And(same, r.Same(r.slots[i].contents, head.slots[i].contents))
		}
	}
	r.limitIf(r.Not(same), "the lifetime of a stack slot spans rounds of a loop")
}
