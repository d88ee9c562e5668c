package flatten

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A fate says how the flat loop gets a value of the innermost loop: from a line,
// or else by computing it as before.
type fate struct {
	line    *line
	culprit *ir.Value // if it cannot: the value that depends on where a row ends
	tested  bool      // it, or something that it is computed from, needs a run-time test
}

// checkBody sees that nothing the body does depends on where a row ends.
func (n *nest) checkBody() error {
	n.findCarried()
	n.fates, n.live = map[*ir.Value]fate{}, map[*ir.Value]bool{}
	inner := n.inner()
	for v := range inner.Instrs() {
		if v != inner.exit.From.Terminator() && isRoot(v) {
			if err := n.keep(v); err != nil {
				return err
			}
		}
	}
	return nil
}

// isRoot reports whether v stays even if nothing uses it.
func isRoot(v *ir.Value) bool {
	return v.Intrinsic() != "llvm.assume" && (v.Type() == ir.Void || v.Op().IsTerminator() || !analysis.IsRemovable(v))
}

// keep marks a value that the body needs, and all that it is computed from.
func (n *nest) keep(root *ir.Value) error {
	inner := n.inner()
	for work := []*ir.Value{root}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if n.live[v] || n.outer().IsInvariant(v) {
			continue
		}
		switch fate := n.fateOf(v); {
		case fate.culprit != nil:
			return n.blame(fate.culprit)
		case fate.line != nil:
			n.lines = append(n.lines, fate.line)
		case v.Op() == ir.Phi && v.Block() == inner.Header():
			work = append(work, v.Incoming(inner.latch))
		default:
			for _, arg := range v.Args() {
				work = append(work, arg)
			}
		}
		n.live[v] = true
	}
	return nil
}

func (n *nest) blame(v *ir.Value) error {
	l := n.levelOf(v.Block())
	switch {
	case l != n.inner() && v.Op() == ir.Load && n.isSteady(v.Arg(0)):
		return obstacle{v, "%s is read on each row, and the nest may overwrite it"}
	case l != n.inner():
		return obstacle{v, "the body uses %s, which changes from row to row, and not in step with the inner loop"}
	}
	return obstacle{v, "the body uses %s, which does not go on from where the last row ended"}
}

func (n *nest) fateOf(v *ir.Value) fate {
	switch {
	case n.isSteady(v):
		return fate{}
	case n.inner().IsInvariant(v):
		return fate{culprit: v}
	}
	known, ok := n.fates[v]
	if !ok {
		known = n.decide(v)
		n.fates[v] = known
	}
	return known
}

// decide prefers what needs no run-time test, and then the line nearest to the use.
func (n *nest) decide(v *ir.Value) fate {
	inHeader := v.Op() == ir.Phi && v.Block() == n.inner().Header()
	if n.carried[v] || !inHeader && !n.isIndex(v) {
		return fate{}
	}
	if n.indexesByCount(v) {
		return fate{}
	}
	if l := n.provedLine(v); l != nil {
		return fate{line: l}
	}
	asBefore := fate{culprit: v}
	if !inHeader {
		asBefore = n.fateOfOperands(v)
	}
	if asBefore.culprit != nil || asBefore.tested || n.extendsLine(v) {
		if l := n.testedLine(v); l != nil {
			return fate{line: l, tested: true}
		}
	}
	return asBefore
}

// extendsLine reports whether v widens an index that may wrap, but hardly will.
// Left in the loop, it would cost each iteration an instruction.
func (n *nest) extendsLine(v *ir.Value) bool {
	return (v.Op() == ir.ZExt || v.Op() == ir.SExt) && v.Arg(0).Type().Bits() >= 32 && n.fateOf(v.Arg(0)).line != nil
}

func (n *nest) fateOfOperands(v *ir.Value) fate {
	var all fate
	if v.Op() == ir.Phi { // it may lie on a cycle: keep checks its inputs
		return all
	}
	for _, arg := range v.Args() {
		one := n.fateOf(arg)
		if one.culprit != nil {
			return fate{culprit: one.culprit}
		}
		all.tested = all.tested || one.tested
	}
	return all
}

// isIndex reports whether v is a function of the levels' counters and of steady values.
func (n *nest) isIndex(v *ir.Value) bool {
	if t := v.Type(); !t.IsInt() && !t.IsPointer() || v.Op() == ir.Load {
		return false
	}
	e := n.ev.Of(v)
	return n.hasSteadyValues(e) && !slices.ContainsFunc(e.Loops(), func(l *analysis.Loop) bool {
		return l != n.inner().Loop && n.inner().Encloses(l)
	})
}

// indexesByCount reports whether v is a GEP that only the number of the iteration moves.
// Nothing is cheaper, and it keeps its flags.
func (n *nest) indexesByCount(v *ir.Value) bool {
	if v.Op() != ir.GEP {
		return false
	}
	for _, arg := range v.Args() {
		if l := n.fateOf(arg).line; !n.isSteady(arg) && (l == nil || !l.isCount(n.f.Layout().IndexType(ir.Ptr))) {
			return false
		}
	}
	return true
}

// checkCost compares an iteration of the flat loop with one of the inner loop.
func (n *nest) checkCost() error {
	n.counter = n.counterType()
	gained := 2 // to count and compare
	for i, l := range n.lines {
		if !l.isCount(n.counter) && (l.base != nil || !slices.ContainsFunc(n.lines[:i], l.equal)) {
			gained++
		}
	}
	for v := range n.inner().Instrs() {
		if v.Op() != ir.Phi && !v.Op().IsTerminator() && (!n.live[v] || n.fates[v].line != nil) {
			gained--
		}
	}
	if limit := costThreshold.Get(n.c); gained > limit {
		return fmt.Errorf("each iteration would gain %d instructions, and cost-threshold is %d", gained, limit)
	}
	return nil
}

func (n *nest) counterType() *ir.Type {
	if test := n.inner().exit.From.Terminator().Arg(0); !widen.Get(n.c) && test.Op() == ir.ICmp && test.Arg(0).Type().IsInt() {
		return test.Arg(0).Type()
	}
	return n.f.Layout().IndexType(ir.Ptr)
}
