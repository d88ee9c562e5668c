package flatten

import (
	"errors"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// maxNeeds is the most comparisons in the run-time test.
const maxNeeds = 8

// checkNeeds gathers what is left for a run-time test, and sees that one can be made.
func (n *nest) checkNeeds() error {
	for _, l := range n.levels {
		n.addNeeds(l.count.Needs...)
	}
	for _, l := range n.lines {
		n.addNeeds(l.needs...)
	}
	most := n.ev.Pow2(n.counter.Bits()).Plus(-1)
	room := most.Sub(n.total)
	switch {
	case noOverflow.Get(n.c), n.facts.With(n.needs...).NonNegative(room), n.overflowIsUndefined():
	case n.facts.NonNegative(room.Neg().Plus(-1)):
		return fmt.Errorf("the number of iterations does not fit in %s", n.counter)
	default:
		n.mayOverflow = true
		for _, trips := range n.factors() {
			if !n.facts.NonNegative(most.Sub(trips)) {
				n.addNeeds(most.Sub(trips))
			}
		}
	}
	if len(n.needs) == 0 && !n.mayOverflow {
		return nil
	}
	if err := n.checkVersioning(); err != nil {
		return fmt.Errorf("a count or an index may wrap, and no run-time test is made: %w", err)
	}
	return nil
}

// addNeeds adds conditions, and drops those that follow from the rest.
func (n *nest) addNeeds(needs ...analysis.Expr) {
	entry := n.ev.OnEntry(n.outer().Loop)
	for _, e := range needs {
		if len(n.needs) > maxNeeds || entry.With(n.needs...).NonNegative(e) {
			continue
		}
		n.needs = append(n.needs, e)
		for i := len(n.needs) - 2; i >= 0; i-- {
			if rest := slices.Delete(slices.Clone(n.needs), i, i+1); entry.With(rest...).NonNegative(n.needs[i]) {
				n.needs = rest
			}
		}
	}
}

func (n *nest) checkVersioning() error {
	isLate := func(e analysis.Expr) bool { return !n.canExpand(n.outer(), e) }
	switch attrs := n.f.Attrs(); {
	case !version.Get(n.c):
		return errors.New("version-loops is off")
	case attrs.Has("optsize") || attrs.Has("minsize"):
		return errors.New("the function is optimised for size")
	case len(n.needs) > maxNeeds:
		return errors.New("it would be too long")
	case slices.ContainsFunc(n.needs, isLate), n.mayOverflow && slices.ContainsFunc(n.factors(), isLate):
		return errors.New("a bound is not at hand in front of the nest")
	}
	for v := range n.outer().Instrs() {
		if v.Type().Kind() == ir.TokenKind {
			return errors.New("the nest makes a token")
		}
	}
	return transform.CanCopyLoop(n.outer().Loop)
}

// overflowIsUndefined reports whether a nest with more iterations than there are addresses
// would run off an object, because it must finish and each iteration accesses the next element.
func (n *nest) overflowIsUndefined() bool {
	const maxStride = 1 << 16
	inner, walks := n.inner(), false
	if len(inner.Children()) > 0 || len(inner.Exits()) > 1 {
		return false
	}
	for v := range inner.Instrs() {
		if !v.Op().IsTerminator() && analysis.MayNotReturn(v) {
			return false
		}
		if walks || !v.IsSimple() || !n.live[v] || !n.f.Dominators().Dominates(v.Block(), inner.latch) ||
			n.f.Layout().IndexType(v.Address().Type()) != n.counter || n.f.Layout().StoreSizeOf(v.AccessType()) == 0 {
			continue
		}
		l := n.fates[v.Address()].line
		if l == nil && n.isIndex(v.Address()) {
			l = n.provedLine(v.Address())
		}
		if l != nil {
			stride, ok := l.step.Int64()
			walks = ok && stride != 0 && -maxStride < stride && stride < maxStride
		}
	}
	return walks && !n.f.Attrs().Has("null_pointer_is_valid")
}
