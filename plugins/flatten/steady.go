package flatten

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// Limits that keep the cost of a nest in line with its size.
const (
	maxWriters = 64 // that a load is checked against
	maxTwins   = 64 // earlier steady values that one is compared with
)

// isSteady reports whether v is the same each time it is computed in one run of the nest.
func (n *nest) isSteady(v *ir.Value) bool { return n.outer().IsInvariant(v) || n.steady[v] }

func (n *nest) isSteadyExpr(exprs ...analysis.Expr) bool {
	for _, e := range exprs {
		if slices.ContainsFunc(e.Loops(), n.outer().Encloses) || !n.hasSteadyValues(e) {
			return false
		}
	}
	return true
}

func (n *nest) hasSteadyValues(e analysis.Expr) bool {
	return e.IsValid() && !slices.ContainsFunc(e.Values(), func(v *ir.Value) bool { return !n.isSteady(v) })
}

// settle finds the steady values, merges those that are alike and moves them outward. So
// a bound that is loaded in the test and again in the body is known to be one number.
func (n *nest) settle() {
	var writers, settled []*ir.Value
	for v := range n.outer().Instrs() {
		if analysis.MayWrite(v) {
			writers = append(writers, v)
		}
	}
	n.steady = map[*ir.Value]bool{}
	dom := n.f.Dominators()
	for v := range n.outer().Instrs() {
		if !n.staysSame(v, writers) {
			continue
		}
		i := slices.IndexFunc(settled, func(old *ir.Value) bool { return isTwin(old, v) && dom.IsAvailable(old, v) })
		if i >= 0 {
			if v.Op() == ir.Load {
				transform.DropPoisonHints(settled[i])
			}
			v.Replace(settled[i])
			continue
		}
		n.steady[v] = true
		if v.Op() == ir.Phi {
			continue
		}
		n.hoist(v)
		if len(settled) < maxTwins && !v.Op().IsCall() {
			settled = append(settled, v)
		}
	}
}

func (n *nest) staysSame(v *ir.Value, writers []*ir.Value) bool {
	for _, arg := range v.Args() {
		if !n.isSteady(arg) {
			return false
		}
	}
	switch op := v.Op(); {
	case op == ir.Phi: // between the loops, every row takes the same way
		l := n.levelOf(v.Block())
		return v.NumArgs() == 1 || l != n.inner() && v.Block() != l.Header()
	case op == ir.Load:
		place, _ := analysis.LocationOf(v)
		aliases := n.aliases.InLoop(n.outer().Header())
		return v.IsSimple() && len(writers) <= maxWriters &&
			!slices.ContainsFunc(writers, func(w *ir.Value) bool { return aliases.MayWrite(w, place) })
	case op == ir.Call && analysis.MaySuspend(n.f):
		return analysis.IsSpeculatable(v) && !analysis.MayRead(v)
	case op == ir.Alloca, op.IsTerminator(), op.IsPad(), v.Type() == ir.Void, v.Type().Kind() == ir.TokenKind:
		return false
	}
	return analysis.IsRemovable(v) && !analysis.MayRead(v) && !analysis.MayWrite(v) && !v.IsOpaqueCall()
}

func isTwin(v, w *ir.Value) bool {
	if !v.SameOperation(w) || v.Flags() != w.Flags() {
		return false
	}
	for i, arg := range v.Args() {
		if w.Arg(i) != arg {
			return false
		}
	}
	return true
}

// hoist moves a steady instruction out of as many levels as it may leave.
func (n *nest) hoist(v *ir.Value) {
	for n.outer().Contains(v.Block()) {
		l := n.levelOf(v.Block())
		for _, arg := range v.Args() {
			if !l.IsInvariant(arg) {
				return
			}
		}
		end, sure := l.Preheader().Terminator(), runsOnEntry(v, l)
		if !sure && !analysis.IsSpeculatableAt(v, end) {
			return
		}
		transform.Hoist(v, end, sure)
	}
}

// runsOnEntry reports whether v is sure to run once l is entered.
func runsOnEntry(v *ir.Value, l *level) bool {
	const reach = 32
	if v.Block() != l.Header() {
		return false
	}
	for range reach {
		if v = v.Prev(); v == nil {
			return true
		}
		if analysis.MayNotReturn(v) {
			return false
		}
	}
	return false
}
