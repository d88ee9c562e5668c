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
	// A line need hold only if the body runs, but a count must be right whenever its loop does.
	for _, l := range n.lines {
		n.addNeeds(n.facts, l.needs...)
	}
	entry := n.ev.OnEntry(n.outer().Loop)
	for _, l := range n.levels {
		n.addNeeds(entry, l.count.Needs...)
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
				n.addNeeds(entry, most.Sub(trips))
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

// addNeeds adds conditions, and drops those that follow from the rest and the facts.
func (n *nest) addNeeds(facts *analysis.Facts, needs ...analysis.Expr) {
	for _, e := range needs {
		if len(n.needs) > maxNeeds || facts.With(n.needs...).NonNegative(e) {
			continue
		}
		n.needs = append(n.needs, e)
		for i := len(n.needs) - 2; i >= 0; i-- {
			if rest := slices.Delete(slices.Clone(n.needs), i, i+1); facts.With(rest...).NonNegative(n.needs[i]) {
				n.needs = rest
			}
		}
	}
}

func (n *nest) checkVersioning() error {
	isLate := func(e analysis.Expr) bool { return !n.canExpand(n.outer(), e) }
	switch {
	case len(n.needs) > maxNeeds:
		return errors.New("it would be too long")
	case slices.ContainsFunc(n.needs, isLate), n.mayOverflow && slices.ContainsFunc(n.factors(), isLate):
		return errors.New("a bound is not at hand in front of the nest")
	}
	if !n.repaysTest() {
		return errors.New("the nest has too few rows to repay it")
	}
	return n.copyable()
}

// Costs in machine instructions.
const (
	rowCost  = 4 // of ending one row and starting the next
	needCost = 3 // of one comparison of the test
)

// repaysTest reports whether the rows of one run of the nest are enough to pay for the run-time test.
func (n *nest) repaysTest() bool {
	rows := 1.0
	for _, l := range n.levels[:len(n.levels)-1] {
		trips, known := n.profit().Trips(l.Loop)
		if !known {
			return true
		}
		rows *= trips
	}
	return (rows-1)*rowCost >= float64(len(n.needs)+1)*needCost
}

// checkCopy returns why the nest may not have a fallback, or nil.
func (n *nest) checkCopy() error {
	switch {
	case !version.Get(n.c):
		return errors.New("version-loops is off")
	case n.profit().IsCold(n.outer().Header()):
		return errors.New("the nest is cold or optimised for size")
	}
	for v := range n.outer().Instrs() {
		if v.Type().Kind() == ir.TokenKind {
			return errors.New("the nest makes a token")
		}
	}
	return transform.CheckCopyable(n.outer().Loop)
}

// overflowIsUndefined reports whether a nest with more iterations than there are addresses
// would run off an object, because it must finish and each iteration accesses the next element.
func (n *nest) overflowIsUndefined() bool {
	if !n.runsToEnd() || n.f.Attrs().Has("null_pointer_is_valid") {
		return false
	}
	layout, dom := n.f.Layout(), n.f.Dominators()
	for v := range n.inner().Instrs() {
		if v.IsSimple() && n.live[v] && dom.Dominates(v.Block(), n.inner().latch) &&
			layout.IndexType(v.Address().Type()) == n.counter && layout.StoreSizeOf(v.AccessType()) > 0 && n.walks(v.Address()) {
			return true
		}
	}
	return false
}

// walks reports whether each run of the body moves a pointer by one small number of bytes.
func (n *nest) walks(address *ir.Value) bool {
	const maxStride = 1 << 16
	isSmall := func(step analysis.Expr) bool {
		stride, ok := step.Int64()
		return ok && stride != 0 && -maxStride < stride && stride < maxStride
	}
	if l := n.fates[address].line; l != nil {
		return isSmall(l.step)
	}
	if n.carried[address] && address.Block() == n.inner().Header() {
		_, step, ok := n.ev.Of(address).Affine(n.inner().Loop)
		return ok && isSmall(step)
	}
	if address.Op() == ir.GEP && address.NumArgs() == 2 && n.isSteady(address.Arg(0)) && address.Arg(1).Type() == n.counter {
		l, size := n.fates[address.Arg(1)].line, n.f.Layout().SizeOf(address.ElemType())
		return l != nil && isSmall(l.step.Mul(n.ev.Const(size)))
	}
	return false
}
