package encode

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// problem compares the two runs, and keeps what cannot be settled by shared terms alone.
func (p *pair) problem() *Problem {
	problem := &Problem{Terms: p.Builder, pair: p, Given: p.facts}
	excuses := newExcuses(p)
	for _, h := range p.target.undefined {
		if when := excuses.forHazard(h); when != p.False {
			problem.Faults = append(problem.Faults, Doubt{when, h.describe()})
		}
	}
	candidates := map[string][]*event{}
	for _, e := range p.source.events {
		candidates[e.signature] = append(candidates[e.signature], e)
	}
	for _, e := range p.target.events {
		if doubt := p.unmatched(e, candidates[e.signature]); !excuses.cover(doubt.When) {
			if p.rearranges {
				doubt.Why += ", and reassoc, contract, arcp and afn are not modelled"
			}
			problem.Faults = append(problem.Faults, doubt)
		}
	}
	for _, limit := range slices.Concat(p.source.limits, p.target.limits) {
		if !excuses.cover(limit.When) {
			problem.Limits = append(problem.Limits, limit)
		}
	}
	problem.Given = append(problem.Given, p.start)
	problem.NeverDefined = excuses.cover(p.start)
	for _, h := range p.source.undefined {
		problem.Given = append(problem.Given, p.NotBoth(h.reach, h.when))
	}
	problem.Choices, problem.Chose, problem.Rough = p.open, p.sourceChose, p.rough
	problem.Foresees = p.sourceFroze && p.targetIsLoose || p.choosesByByte
	return problem
}

func (h hazard) describe() string {
	if strings.HasPrefix(h.why, "the target ") {
		return h.why
	}
	return "the target may have " + h.why
}

// excuses are the ways in which the source is undefined, and so allows anything.
type excuses struct {
	*pair
	byCondition map[*term.Term]*term.Term // to where the source is undefined under it
	byAtom      map[*term.Term][]*term.Term
}

func newExcuses(p *pair) *excuses {
	e := &excuses{p, map[*term.Term]*term.Term{p.True: p.False}, map[*term.Term][]*term.Term{}}
	for _, h := range p.source.undefined {
		if where := e.byCondition[h.when]; where != nil {
			e.byCondition[h.when] = p.Or(where, h.reach)
			continue
		}
		e.byCondition[h.when] = h.reach
		for _, atom := range p.Atoms(h.when) {
			e.byAtom[atom] = append(e.byAtom[atom], h.when)
		}
	}
	return e
}

// forHazard returns when undefined behaviour of the target is not plainly excused.
func (e *excuses) forHazard(h hazard) *term.Term {
	reach := h.reach
	if where := e.byCondition[h.when]; where != nil {
		reach = e.Unless(reach, where)
	}
	when := e.And(reach, h.when)
	if e.coverBy(when, h.when) || e.cover(when) {
		return e.False
	}
	return when
}

// cover reports whether the source is plainly undefined whenever a condition holds.
func (e *excuses) cover(when *term.Term) bool { return e.coverBy(when, when) }

// coverBy is cover, but tries only the excuses that have an atom in common with some term.
func (e *excuses) coverBy(when, related *term.Term) bool {
	const most = 40
	when = e.Unless(when, e.byCondition[e.True])
	if when == e.False {
		return true
	}
	tried := map[*term.Term]bool{}
	for _, atom := range slices.Backward(e.Atoms(related)) {
		for _, condition := range e.byAtom[atom] {
			if !tried[condition] && len(tried) < most && when != e.False {
				tried[condition] = true
				when = e.Unless(when, e.And(e.byCondition[condition], condition))
			}
		}
	}
	return when == e.False
}

// unmatched returns when an event of the target happens, but none of the source's that allows it.
func (p *pair) unmatched(e *event, candidates []*event) Doubt {
	doubt := Doubt{e.reach, e.what + " may differ"}
	p.targetIsLoose = p.targetIsLoose || e.isLoose()
	for _, isLikely := range []bool{true, false} {
		for _, candidate := range candidates {
			if doubt.When == p.False || isLikely != (candidate.world == e.world) {
				continue
			}
			both := p.sameWorld(candidate.world, e.world)
			if both != p.False {
				both = p.All(doubt.When, candidate.reach, both)
			}
			if both == p.False {
				continue
			}
			if promise := firstNew(candidate.promises, e.promises); promise != "" {
				doubt.Why = "the target adds " + promise + " to " + e.what + ", which is not modelled"
				continue
			}
			doubt.When = p.Unless(doubt.When, p.And(both, p.allows(p.And(candidate.reach, e.reach), candidate, e)))
		}
	}
	return doubt
}

func (e *event) isLoose() bool {
	return e.seesShared && e.shared.IsLoose() || len(e.regions) > 0 || // which may be uninitialized
		slices.ContainsFunc(e.args, func(arg argument) bool { return arg.value.isLoose() })
}

// sameWorld returns when the same events have led to two worlds.
func (p *pair) sameWorld(x, y *term.Term) *term.Term {
	if x == y {
		return p.True
	}
	xIf, xThen, xElse := x.Branches()
	yIf, yThen, yElse := y.Branches()
	xStep, yStep := p.steps[x], p.steps[y]
	if xIf == nil && yIf == nil && (xStep.name != yStep.name || xStep.before == nil || yStep.before == nil) {
		return p.False
	}
	same := p.same[[2]*term.Term{x, y}]
	switch {
	case same != nil:
		return same
	case len(p.same) > maxTerms:
		panic(stop{errTooLarge})
	case xIf != nil:
		same = p.Ite(xIf, p.sameWorld(xThen, y), p.sameWorld(xElse, y))
	case yIf != nil:
		same = p.Ite(yIf, p.sameWorld(x, yThen), p.sameWorld(x, yElse))
	default:
		same = p.sameWorld(xStep.before, yStep.before)
	}
	p.same[[2]*term.Term{x, y}] = same
	return same
}

// allows returns whether what the source shows at an event may be replaced with what the target does.
func (p *pair) allows(care *term.Term, source, target *event) *term.Term {
	allowed := p.True
	for _, arg := range source.args {
		was, now := p.given(care, arg.value), p.given(care, target.args[arg.place].value)
		for i := range was {
			var t *ir.Type
			if arg.typ != nil {
				t = scalars(arg.typ)[i]
			}
			allowed = p.And(allowed, p.allowsLane(was[i], now[i], t))
		}
	}
	if target.seesShared {
		allowed = p.And(allowed, p.allowsShared(care, source, target))
	}
	for i, region := range p.allRegions {
		was, now := source.slots[i], target.slots[i]
		isLent := slices.Contains(target.regions, region)
		if was == now || !region.inBoth || !isLent && (region.private || !target.seesShared || target.isExit) {
			continue
		}
		same := now.live
		if isLent && was.contents != now.contents {
			at := pointer{region.block, p.anyPlace().address}
			same = p.And(same, p.allowsByteAt(at, p.Given(care, was.contents), p.Given(care, now.contents)))
		}
		allowed = p.And(allowed, p.Implies(was.live, same))
	}
	return allowed
}

// allowsLane returns whether one scalar may be replaced with another. The type may be nil.
func (p *pair) allowsLane(was, now lane, t *ir.Type) *term.Term {
	if was == now {
		return p.True
	}
	same := p.Same(was.bits, now.bits)
	if was.block != nil && was.block != now.block { // null is null, whatever it was made from
		same = p.And(same, p.Or(p.Same(was.block, now.block), p.IsZero(was.bits)))
	}
	if t != nil && t.IsFloat() && same != p.True {
		same = p.Or(same, p.And(p.isIn(t, was.bits, nans), p.isIn(t, now.bits, nans)))
	}
	anything := p.whollyUndef(was.bits)
	return p.Or(was.poison, p.Unless(p.Or(same, anything), now.poison))
}

// anyPlace returns a byte of memory that the solver picks, so that what holds of it holds of all.
func (p *pair) anyPlace() pointer {
	return pointer{p.Apply("any block", blockBits), p.Apply("any address", p.pointerBits)}
}

func (p *pair) allowsShared(care *term.Term, source, target *event) *term.Term {
	was, now := p.visible(p.Given(care, source.shared), target.isExit), p.visible(p.Given(care, target.shared), target.isExit)
	was, now = p.Given(care, was), p.Given(care, now)
	if was == now {
		return p.True
	}
	if !p.mode.Exact {
		p.rough = true
		return p.Same(was, now)
	}
	at := p.anyPlace()
	seen := p.Truth(target.onlyBlocks == nil)
	for _, block := range target.onlyBlocks {
		seen = p.Or(seen, p.Eq(block, at.block))
	}
	for i, region := range p.allRegions {
		if region.private {
			continue
		}
		gone := p.Or(p.Truth(region.isHidden(target.isExit)), p.Not(source.slots[i].live))
		seen = p.Unless(seen, p.And(gone, p.Eq(at.block, region.block)))
	}
	return p.Implies(seen, p.allowsByteAt(at, was, now))
}

func (p *pair) allowsByteAt(at pointer, before, after *term.Term) *term.Term {
	was, now := p.read(request{before, at, 1, true, true}), p.read(request{after, at, 1, true, true})
	// The solver picks the byte first, so the source could choose anew for each.
	if len(p.open) > 0 && slices.ContainsFunc(p.open, term.Mentioned(was.data, was.poison[0], was.tags[0])) {
		p.choosesByByte = true
	}
	// A byte of an integer may become that of a pointer, which can do no less.
	keepsBlock := p.Implies(p.Sign(was.tags[0]), p.Eq(was.tags[0], now.tags[0]))
	anything := p.whollyUndef(was.data)
	same := p.Or(anything, p.And(p.Eq(was.data, now.data), keepsBlock))
	return p.Or(was.poison[0], p.Unless(same, now.poison[0]))
}
