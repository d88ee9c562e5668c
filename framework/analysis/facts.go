package analysis

import (
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// Facts is what is known about expressions at one place: from the branches and
// assumptions that dominate it, and from the trip counts of the loops around it.
type Facts struct {
	ev      *Evolution
	context *symbolic.Context
}

// Only the nearest facts are gathered, so that a question costs the same in a function of any size.
const (
	maxFacts      = 40
	maxFactBlocks = 96
)

// At returns what is known at the start of b.
func (ev *Evolution) At(b *ir.Block) *Facts { return ev.gather(nil, b) }

// OnEdge returns what is known while e is taken.
func (ev *Evolution) OnEdge(e ir.Edge) *Facts {
	return ev.gather(ev.assumed(ev.edgeFacts(nil, e), e.From), e.From)
}

// OnEntry returns what is known whenever l is entered, and so all through it.
func (ev *Evolution) OnEntry(l *Loop) *Facts {
	if ev.entries[l] == nil {
		ev.entries[l] = ev.At(l.Header())
	}
	return ev.entries[l]
}

func (ev *Evolution) gather(facts []symbolic.Fact, b *ir.Block) *Facts {
	facts = ev.dominating(facts, b)
	slices.Reverse(facts)
	return &Facts{ev, ev.table.NewContext(facts, func(counter *symbolic.Atom) []poly.Poly {
		// A count takes for granted whatever guards its loop.
		if l, _ := counter.Owner.(*Loop); l.Contains(b) {
			return ev.counterLimits(l)
		}
		return nil
	})}
}

// dominating adds what the branches and assumptions before b say, the nearest first.
func (ev *Evolution) dominating(facts []symbolic.Fact, b *ir.Block) []symbolic.Fact {
	place := b
	for range maxFactBlocks {
		above := ev.dom.Idom(b)
		if above == nil || len(facts) >= maxFacts {
			break
		}
		if l := ev.loops.Of(above); l != nil && !l.Contains(place) {
			b = l.header // what held on the last iteration of an earlier loop seldom helps
			continue
		}
		if e, ok := ev.onlyWayIn(b, above); ok {
			facts = ev.edgeFacts(facts, e)
		}
		facts, b = ev.assumed(facts, above), above
	}
	return facts
}

// onlyWayIn returns the edge from b's immediate dominator that every path to b takes.
func (ev *Evolution) onlyWayIn(b, above *ir.Block) (ir.Edge, bool) {
	if b.NumPreds() <= maxPhiInputs {
		for i := range b.NumPreds() {
			if e := b.In(i); e.From == above {
				return e, ev.dom.EdgeDominates(e, b)
			}
		}
	}
	return ir.Edge{}, false
}

func (ev *Evolution) edgeFacts(facts []symbolic.Fact, e ir.Edge) []symbolic.Fact {
	own, ok := ev.edges[e]
	switch branch := e.From.Terminator(); {
	case ok:
	case branch.Op() == ir.CondBr:
		own = ev.conditionFacts(nil, branch.Arg(0), e.Index == 0)
		ev.edges[e] = own
	case branch.Op() == ir.Switch && e.Index > 0:
		own = ev.comparisonFacts(nil, ir.EQ, branch.Arg(0), branch.Arg(e.Index))
	}
	return append(facts, own...)
}

// assumed adds what b passes to llvm.assume.
func (ev *Evolution) assumed(facts []symbolic.Fact, b *ir.Block) []symbolic.Fact {
	if isShortWithoutCalls(b) {
		return facts
	}
	conditions, ok := ev.assumes[b]
	if !ok {
		conditions = assumptionsUpTo(b.Terminator())
		ev.assumes[b] = conditions
	}
	for _, cond := range conditions {
		if len(facts) < maxFacts {
			facts = ev.conditionFacts(facts, cond, true)
		}
	}
	return facts
}

// isShortWithoutCalls is true of most blocks, which are then quicker to read again than to remember.
func isShortWithoutCalls(b *ir.Block) bool {
	const short = 16
	v := b.Terminator()
	for n := 0; v != nil && v.Op() != ir.Call && n < short; n++ {
		v = v.Prev()
	}
	return v == nil
}

// assumptionsUpTo returns what the block of v has passed to llvm.assume up to v, which may be nil.
func assumptionsUpTo(v *ir.Value) []*ir.Value {
	const reach = 256 // instructions
	var conditions []*ir.Value
	for n := 0; v != nil && n < reach; v, n = v.Prev(), n+1 {
		if v.Op() == ir.Call && v.Intrinsic() == "llvm.assume" {
			conditions = append(conditions, v.Arg(0))
		}
	}
	return conditions
}

// conditionFacts adds what follows if cond, which is not poison, has the value holds.
func (ev *Evolution) conditionFacts(facts []symbolic.Fact, cond *ir.Value, holds bool) []symbolic.Fact {
	comparisons(cond, holds, 0, func(pred ir.Pred, x, y *ir.Value) { facts = ev.comparisonFacts(facts, pred, x, y) })
	return facts
}

// comparisons visits comparisons that are true if cond has the value holds, and
// reports whether together they say all that it does.
func comparisons(cond *ir.Value, holds bool, depth int, visit func(pred ir.Pred, x, y *ir.Value)) bool {
	const maxDepth = 4
	if cond.Op() == ir.ICmp {
		pred := cond.Pred()
		if !holds {
			pred = pred.Inverse()
		}
		visit(pred, cond.Arg(0), cond.Arg(1))
		return true
	}
	if depth == maxDepth {
		return false
	}
	if x := NotOperand(cond); x != nil {
		return comparisons(x, !holds, depth+1, visit)
	}
	if op, x, y, ok := SplitLogic(cond); ok && (op == ir.And) == holds {
		first := comparisons(x, holds, depth+1, visit)
		return comparisons(y, holds, depth+1, visit) && first
	}
	return false
}

func (ev *Evolution) comparisonFacts(facts []symbolic.Fact, pred ir.Pred, x, y *ir.Value) []symbolic.Fact {
	add := func(p poly.Poly, nonZero bool) {
		if p.Valid() {
			facts = append(facts, symbolic.Fact{P: p, NonZero: nonZero})
		}
	}
	if !pred.IsEquality() {
		add(ev.margin(pred, x, y), false)
		return facts
	}
	for _, r := range []reading{asUnsigned, asSigned} {
		if r == asSigned && x.Type().IsPointer() {
			break
		}
		d := ev.read(x, r).Sub(ev.read(y, r))
		if add(d, pred == ir.NE); pred == ir.EQ {
			add(d.Neg(), false)
		}
	}
	return facts
}

// margin returns a number that is not negative exactly when an ordering of x and y holds.
func (ev *Evolution) margin(pred ir.Pred, x, y *ir.Value) poly.Poly {
	r := readingFor(pred.IsSigned())
	d := ev.read(y, r).Sub(ev.read(x, r))
	if isGreater(pred) {
		d = d.Neg()
	}
	if pred == ir.SLT || pred == ir.SGT || pred == ir.ULT || pred == ir.UGT {
		d = d.Plus(-1)
	}
	return d
}

// With returns the facts of fa together with that none of the expressions is negative.
func (fa *Facts) With(nonNegative ...Expr) *Facts {
	var ps []poly.Poly
	for _, e := range nonNegative {
		if fa.owns(e) {
			ps = append(ps, e.p)
		}
	}
	return &Facts{fa.ev, fa.context.With(ps...)}
}

func (fa *Facts) owns(e Expr) bool {
	if e.ev != nil && e.ev != fa.ev {
		panic("analysis: facts and an expression from different versions of a function")
	}
	return e.IsValid()
}

// NonNegative reports whether e >= 0 can be proved.
func (fa *Facts) NonNegative(e Expr) bool { return fa.owns(e) && fa.context.NonNegative(e.p) }

// Proves reports whether an integer comparison of x and y is sure to be true, unless it is poison.
func (fa *Facts) Proves(pred ir.Pred, x, y *ir.Value) bool {
	switch pred {
	case ir.EQ:
		return fa.Proves(ir.ULE, x, y) && fa.Proves(ir.UGE, x, y) || fa.Proves(ir.SLE, x, y) && fa.Proves(ir.SGE, x, y)
	case ir.NE:
		return fa.Proves(ir.ULT, x, y) || fa.Proves(ir.UGT, x, y) || fa.Proves(ir.SLT, x, y) || fa.Proves(ir.SGT, x, y)
	}
	return fa.NonNegative(Expr{fa.ev, fa.ev.margin(pred, x, y)})
}

// Bounds returns numbers that e lies between, inclusive. Either is nil if none is known.
func (fa *Facts) Bounds(e Expr) (low, high *big.Int) {
	if !fa.owns(e) {
		return nil, nil
	}
	in := fa.context.Interval(e.p)
	return in.Lo.Big(), in.Hi.Big()
}

// Simplify returns e without the wraps that cannot happen and the maxima that are decided.
// So a recurrence does not wrap if its [Evolution.Signed] or [Evolution.Unsigned] is then [Expr.Affine].
func (fa *Facts) Simplify(e Expr) Expr {
	if !fa.owns(e) {
		return e
	}
	return Expr{fa.ev, fa.context.Simplify(e.p)}
}

// Unwrap returns e as it would be if nothing wrapped from one iteration of l to
// the next. The two are equal on each iteration on which none of needs is negative.
// If l is nil, it drops every wrap, and takes each [ExprPositive] to be its operand.
func (fa *Facts) Unwrap(e Expr, l *Loop) (plain Expr, needs []Expr) {
	if !fa.owns(e) {
		return e, nil
	}
	var counter poly.Var
	if l != nil {
		counter = fa.ev.counter(l)
	}
	p, conditions := fa.context.Unwrap(e.p, counter)
	for _, q := range conditions {
		if !fa.context.NonNegative(q) {
			needs = append(needs, Expr{fa.ev, q})
		}
	}
	return Expr{fa.ev, p}, needs
}
