package flatten

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A lastValue is a formula for what a use sees after a level has ended.
type lastValue struct {
	use   ir.Use
	value analysis.Expr
	level *level // it is computed in front of this one
}

// checkResults sees that the code after the nest gets the same values from the flat loop.
func (n *nest) checkResults() error {
	n.final = map[*ir.Value]bool{}
	var uses []ir.Use
	for v := range n.outer().Instrs() {
		first := len(uses)
		for use := range v.Uses() {
			if !n.outer().Contains(use.User.Block()) {
				uses = append(uses, use)
			}
		}
		slices.SortFunc(uses[first:], func(a, b ir.Use) int {
			if a.User != b.User {
				return a.User.ID() - b.User.ID()
			}
			return a.Index - b.Index
		})
	}
	for _, store := range n.stores {
		uses = append(uses, ir.Use{User: store, Index: 0})
	}
	for ; len(uses) > 0; uses = uses[1:] {
		more, err := n.checkResult(uses[0])
		if err != nil {
			return err
		}
		uses = append(uses, more...)
	}
	return nil
}

// checkResult sees that a use which matters only after the last row, or on leaving the
// nest early, gets the right value. It returns the uses that this depends on.
func (n *nest) checkResult(use ir.Use) ([]ir.Use, error) {
	v := use.Value()
	if n.isSteady(v) || n.staysPut(use) {
		return nil, nil
	}
	l := n.levelOf(v.Block())
	inHeader := v.Op() == ir.Phi && v.Block() == l.Header()
	switch {
	case l == n.inner() && n.fateOf(v).culprit == nil && (n.carried[v] || !n.maySeeLastTest(use)):
		return nil, n.keep(v)
	case n.findLastValue(use):
		return nil, nil
	case l == n.inner(), inHeader && (!l.atTop || !l.isPastExit(use)), analysis.MayRead(v) && !n.followsBody(v.Block()):
		return nil, obstacle{v, "%s is used after the loop, and the flat loop would not compute it"}
	case n.final[v]:
		return nil, nil
	}
	n.final[v] = true
	var operands []ir.Use
	for i := range v.NumArgs() {
		operands = append(operands, ir.Use{User: v, Index: i})
	}
	return operands, nil
}

// staysPut reports whether a use takes a carried phi along an edge that only a
// nest whose body never runs can take. The phi has then never changed.
func (n *nest) staysPut(use ir.Use) bool {
	v, user := use.Value(), use.User
	if !n.carried[v] || user.Op() != ir.Phi || !n.outer().Contains(user.Block()) {
		return false
	}
	l, from := n.levelOf(v.Block()), use.Block()
	if l == n.inner() || n.levelOf(from) != l {
		return false
	}
	// The first input of a header that is tested at the top is seen only if its loop does not run.
	if target := n.levelOf(user.Block()); user.Block() == target.Header() && target != l {
		return target.atTop
	}
	return !l.after[from] && from != l.exit.From
}

// maySeeLastTest reports whether a use may see the header of the innermost loop
// run after the last iteration, of which the facts about the body say nothing.
func (n *nest) maySeeLastTest(use ir.Use) bool {
	inner := n.inner()
	return inner.atTop && !n.f.Dominators().EdgeDominates(inner.Header().Out(1-inner.exit.Index), use.Block())
}

// findLastValue plans to give a use a formula, if it sees counters only after their loops have ended.
func (n *nest) findLastValue(use ir.Use) bool {
	if !use.Value().Type().IsInt() {
		return false
	}
	last := lastValue{use: use, value: n.ev.Of(use.Value())}
	for _, l := range slices.Backward(n.levels) {
		if slices.Contains(last.value.Loops(), l.Loop) {
			if !l.isPastExit(use) || len(l.count.Needs) > 0 {
				return false
			}
			last.value, last.level = last.value.At(l.Loop, l.count.BackEdges), l
		}
	}
	if last.level == nil || !n.isSteadyExpr(last.value) || !n.canExpand(last.level, last.value) {
		return false
	}
	n.finals = append(n.finals, last)
	return true
}
