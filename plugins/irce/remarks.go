package irce

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// report says what the plans will do, and why each other check stays.
func (p *planner) report() {
	removed := map[leaf]bool{}
	for _, q := range p.plans {
		at, count := q.root.Header().Terminator(), q.countChecks()
		if len(q.tests) > 0 {
			at = q.tests[0].branch()
		}
		p.c.Applied(at, "removed %s %s", plural(count, "range check"), q.method())
		p.c.Count("checks-removed", count)
		p.c.Count("loop-copies", q.copies())
		for _, t := range q.tests {
			removed[t.leaf] = true
		}
	}
	if !p.c.WantsRemarks() {
		return
	}
	for _, l := range p.forest.All() {
		for b := range branchesOf(l) {
			if reason := p.whyItStays(l, b, removed); reason != "" {
				p.c.Missed(b.Terminator(), "range check not removed: %s", reason)
			}
		}
	}
}

// countChecks returns how many tests go, not counting the one that ends the loop.
func (p *plan) countChecks() int {
	s, count := p.members[0], 0
	for _, t := range p.tests {
		b := t.pass.From
		if t.role != exit || !slices.Contains(s.latches, b) && (s.counter == nil || s.counter.block != b) {
			count++
		}
	}
	return max(count, 1)
}

// whyItStays returns why a check that ends b is not removed, or "" if there is no such check.
func (p *planner) whyItStays(l *analysis.Loop, b *ir.Block, removed map[leaf]bool) string {
	var tests, bypassed []*test
	if s := p.surveys[l.ID()]; s != nil {
		tests, bypassed = s.tests, s.bypassed
	}
	isHere := func(t *test) bool { return t.pass.From == b && !removed[t.leaf] }
	switch {
	case slices.ContainsFunc(bypassed, isHere):
		return "it is made only outside the iterations that lose their checks"
	case slices.ContainsFunc(tests, isHere):
		return cmp.Or(p.reasons[l.ID()], "no run of iterations can be shown to pass it")
	case !p.candidate[l.ID()] || !leadsToFailure(l, b):
		return ""
	}
	pass := b.Out(0)
	if !l.Contains(pass.To()) {
		pass = b.Out(1)
	}
	for _, c := range leavesOf(pass) {
		if c.cond.Op() == ir.ICmp && !removed[c] && !p.endsLoop(l, b) {
			return p.whyUnsuited(l, c)
		}
	}
	return ""
}

// endsLoop reports whether the exit from b, although it looks like a failure, is how l normally ends.
func (p *planner) endsLoop(l *analysis.Loop, b *ir.Block) bool {
	s := p.surveys[l.ID()]
	return s != nil && s.counter != nil && s.counter.block == b
}

func (p *planner) whyUnsuited(l *analysis.Loop, c leaf) string {
	if len(l.Blocks()) >= loopSizeCutoff.Get(p.c) {
		return p.reasons[l.ID()]
	}
	varies := false
	for _, side := range c.cond.Args() {
		e := p.ev.Of(side)
		if !e.IsValid() {
			return "it compares something other than integers or addresses of up to 64 bits"
		}
		if slices.ContainsFunc(e.Values(), func(v *ir.Value) bool { return isFromMemory(l, v) }) {
			return "its index or bound is read from memory in each iteration"
		}
		varies = varies || e.Varies(l)
	}
	switch pred, _, _ := c.comparing(c.cond.Arg(0)); {
	case !varies:
		return "it is the same in every iteration"
	case pred == ir.EQ:
		return "it passes for one value only"
	case p.surveys[l.ID()] == nil && isSteady(p.ev, l, c.cond):
		return cmp.Or(p.reasons[l.ID()], noCount)
	}
	return "its index or bound does not step evenly"
}

const noCount = "the loop has no count, and a test that stops it would cost as much"

func (p *plan) method() string {
	switch levels := p.members[0].loop.Depth() - p.root.Depth(); {
	case p.copies() == 0:
		return "that cannot fail"
	case p.split != nil:
		return fmt.Sprintf("by splitting the loop in %d", p.copies()+1)
	case levels > 0:
		return fmt.Sprintf("with one test in front of %d nested loops", levels+1)
	}
	return "with one test in front of the loop"
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
