package irce

import (
	"cmp"
	"fmt"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// report says what the plans will do, and why each other check stays.
func (p *planner) report() {
	settled := map[*ir.Value]bool{} // branches that lose a test, or have had their remark
	for _, q := range p.plans {
		at, count := q.root.Header().Terminator(), max(len(q.tests), 1)
		if len(q.tests) > 0 {
			at = q.tests[0].branch()
		}
		p.c.Applied(at, "removed %s %s", plural(count, "range check"), q.method())
		p.c.Count("checks-removed", count)
		p.c.Count("loop-copies", q.copies())
		for _, t := range q.tests {
			settled[t.branch()] = true
		}
	}
	if !p.c.WantsRemarks() {
		return
	}
	// Inner loops first: theirs is the better reason for a branch that several share.
	for i := len(p.surveys) - 1; i >= 0; i-- {
		s, reason := p.surveys[i], p.reasons[i]
		if s == nil {
			if reason != "" {
				p.reportUnsurveyed(p.forest.All()[i], reason, settled)
			}
			continue
		}
		for _, stay := range s.stayed {
			if p.forest.Of(stay.branch.Block()) == s.loop {
				p.missed(stay.branch, stay.reason, settled)
			}
		}
		for _, t := range s.tests {
			if !settled[t.branch()] {
				p.missed(t.branch(), cmp.Or(reason, "it is sure to fail, or no run of iterations can be shown to pass it"), settled)
			}
		}
	}
}

// reportUnsurveyed remarks on what look like checks in a loop that was refused outright.
func (p *planner) reportUnsurveyed(l *analysis.Loop, reason string, settled map[*ir.Value]bool) {
	for _, b := range l.Blocks() {
		if branch := b.Terminator(); p.forest.Of(b) == l && branch.Op() == ir.CondBr && !settled[branch] &&
			l.IsExiting(b) && (isFailure(b.Succ(0)) || isFailure(b.Succ(1))) {
			p.missed(branch, reason, settled)
		}
	}
}

func (p *planner) missed(branch *ir.Value, reason string, settled map[*ir.Value]bool) {
	p.c.Missed(branch, "range check not removed: %s", reason)
	settled[branch] = true
}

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
