package flatten

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A line says that a value is base + start + step*k on run k of the body.
type line struct {
	value       *ir.Value
	base        *ir.Value // nil for an integer
	start, step analysis.Expr
	needs       []analysis.Expr // it holds if none of them is negative
}

// isCount reports whether l is k itself, of type t.
func (l *line) isCount(t *ir.Type) bool {
	return l.value.Type() == t && l.start.IsZero() && l.step.Plus(-1).IsZero()
}

func (l *line) equal(other *line) bool {
	return l.value.Type() == other.value.Type() && l.base == other.base && l.start.Equal(other.start) && l.step.Equal(other.step)
}

// provedLine returns the line that v is sure to follow, or nil.
func (n *nest) provedLine(v *ir.Value) *line {
	l, drift := n.fit(v, n.facts.Simplify)
	if !drift.IsZero() {
		return nil
	}
	return l
}

// testedLine returns the line that v follows if no arithmetic wraps, no row is
// empty and a row holds a whole number of steps, or nil. Programs mostly mean all that.
func (n *nest) testedLine(v *ir.Value) *line {
	if n.copyable() != nil {
		return nil
	}
	var needs []analysis.Expr
	l, drift := n.fit(v, func(e analysis.Expr) analysis.Expr {
		plain, more := n.facts.Unwrap(e, nil)
		needs = append(needs, more...)
		return plain
	})
	if l == nil || !drift.IsZero() && !isRemainder(drift) && !n.mayBeDense(l, drift) {
		return nil
	}
	for i, level := range n.levels[:len(n.levels)-1] {
		gap := drift
		for j, other := range n.levels {
			if j != i {
				gap = gap.At(other.Loop, n.ev.Const(0))
			}
		}
		gap = gap.At(level.Loop, n.ev.Const(1))
		needs, drift = append(needs, gap, gap.Neg()), drift.Sub(gap.Mul(n.ev.Counter(level.Loop)))
	}
	if !drift.IsZero() {
		return nil
	}
	for _, need := range needs {
		ends, ok := n.atEnds(need)
		if !ok {
			return nil
		}
		for _, e := range ends {
			if n.facts.NonNegative(e.Neg().Plus(-1)) || !n.canExpand(n.outer(), e) && !n.facts.NonNegative(e) {
				return nil
			}
			if !n.facts.NonNegative(e) {
				l.needs = append(l.needs, e)
			}
		}
	}
	return l
}

// mayBeDense reports whether all that keeps a pointer or an index from its line is that
// the distance between rows is one variable and their length another. They are often
// equal: two matrices of one shape, or an image whose rows have no padding.
func (n *nest) mayBeDense(l *line, drift analysis.Expr) bool {
	if step, ok := l.step.Int64(); !ok || step == 0 || !guessStrides.Get(n.c) {
		return false
	}
	// A nest whose start moves with a loop around it is a window on something larger, and its rows have gaps.
	if around := n.outer().Parent(); around != nil && (l.start.Varies(around) || l.base != nil && !around.IsInvariant(l.base)) {
		return false
	}
	kind, terms := drift.Parts()
	return kind == analysis.ExprSum && len(drift.Values()) > 1 &&
		!slices.ContainsFunc(terms, func(term analysis.Expr) bool { return len(term.Values()) == 0 })
}

// isRemainder reports whether e has the form c*(x - d*(x/d)), give or take a constant in the rounding.
func isRemainder(e analysis.Expr) bool {
	_, terms := e.Parts()
	for _, term := range terms {
		_, factors := term.Parts()
		for _, factor := range factors {
			kind, parts := factor.Parts()
			if kind != analysis.ExprDiv || len(factor.Values()) != len(e.Values()) {
				continue
			}
			isStranger := func(other analysis.Expr) bool {
				return !other.Equal(factor) && len(other.Values()) > 0 && !slices.Equal(other.Values(), parts[1].Values())
			}
			if !slices.ContainsFunc(factors, isStranger) {
				return true
			}
		}
	}
	return false
}

// fit returns the line through v's first two values, and how far v strays from it.
// The function view says what to make of the wraps in an expression.
func (n *nest) fit(v *ir.Value, view func(analysis.Expr) analysis.Expr) (l *line, drift analysis.Expr) {
	l = &line{value: v}
	e, bits := n.ev.Of(v), v.Type().Bits()
	if v.Type().IsPointer() {
		if l.base = n.baseOf(v); l.base == nil {
			return nil, analysis.Expr{}
		}
		e, bits = e.Sub(n.ev.Of(l.base)), n.f.Layout().IndexType(v.Type()).Bits()
	}
	e = view(e.Residue(bits))
	inner := n.inner()
	firstRow, run := e, n.ev.Counter(n.outer().Loop)
	for i, level := range n.levels[1:] {
		firstRow = firstRow.At(n.levels[i].Loop, n.ev.Const(0))
		run = run.Mul(view(level.trips().Residue(bits))).Add(n.ev.Counter(level.Loop))
	}
	l.start = firstRow.At(inner.Loop, n.ev.Const(0)).Residue(bits)
	l.step = firstRow.At(inner.Loop, n.ev.Const(1)).Sub(l.start).Residue(bits)
	if !n.isSteadyExpr(l.start, l.step) || !n.canExpand(inner, l.start) || !n.canExpand(inner, l.step) {
		return nil, analysis.Expr{}
	}
	return l, e.Sub(l.start).Sub(l.step.Mul(run)).Residue(bits)
}

// baseOf returns the steady pointer that v is derived from, if that is at hand in front of the inner loop.
func (n *nest) baseOf(v *ir.Value) *ir.Value {
	at := n.inner().Preheader().Terminator()
	for !n.isSteady(v) || !n.f.Dominators().IsAvailable(v, at) {
		switch l := n.levelOf(v.Block()); {
		case n.outer().IsInvariant(v):
			return nil
		case v.Op() == ir.GEP, v.Op() == ir.BitCast, v.Op() == ir.Phi && v.NumArgs() == 1:
			v = v.Arg(0)
		case v.Op() == ir.Phi && v.Block() == l.Header() && !slices.Contains(n.ev.Of(v).Values(), v):
			v = v.Incoming(l.Preheader())
		default:
			return nil
		}
	}
	return v
}

// atEnds returns e at each choice of the first and the last iteration of each level.
// If it is linear in each counter, it is least at one of them.
func (n *nest) atEnds(e analysis.Expr) ([]analysis.Expr, bool) {
	ends := []analysis.Expr{e}
	for _, l := range n.levels {
		var next []analysis.Expr
		for _, e := range ends {
			first := e.At(l.Loop, n.ev.Const(0))
			step := e.At(l.Loop, n.ev.Const(1)).Sub(first)
			if !first.Add(step.Mul(n.ev.Counter(l.Loop))).Equal(e) {
				return nil, false
			}
			if next = append(next, first); !step.IsZero() {
				next = append(next, n.facts.Simplify(e.At(l.Loop, l.trips().Plus(-1))))
			}
		}
		ends = next
	}
	return ends, n.isSteadyExpr(ends...)
}
