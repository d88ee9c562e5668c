package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// Apart builds an i1 that is true only if the n bytes at p and the m bytes at q have none in
// common. The lengths are unsigned integers as wide as an address. Each start is a pointer or
// such an integer, and none of the four may be poison.
//
// The test is right even if a range wraps round the end of the address space.
func Apart(b *ir.Builder, p, n, q, m *ir.Value) *ir.Value {
	address := func(v *ir.Value) *ir.Value {
		if v.Type().IsPointer() {
			return b.Cast(ir.PtrToInt, v, n.Type())
		}
		return v
	}
	p, q = address(p), address(q)
	return b.And(b.Cmp(ir.UGE, b.Sub(q, p), n), b.Cmp(ir.UGE, b.Sub(p, q), m))
}

// CanTest reports whether [Expander.Test] can build the test of c.
func (x *Expander) CanTest(c analysis.Conditions) bool {
	exprs := slices.Clone(c.NonNegative)
	for _, pair := range c.Apart {
		exprs = append(exprs, pair[0].Start, pair[0].End, pair[1].Start, pair[1].End)
	}
	return !slices.ContainsFunc(exprs, func(e analysis.Expr) bool { return !x.CanExpand(e) })
}

// Test builds an i1 that is true only if all the conditions hold. No overflow can fool it.
// From then on x takes them for granted, so what it builds next is right only if they do.
func (x *Expander) Test(c analysis.Conditions) *ir.Value {
	all := ir.Bool(true)
	also := func(holds *ir.Value) {
		if all == ir.Bool(true) {
			all = holds
		} else if holds != ir.Bool(true) {
			all = x.b.And(all, holds)
		}
	}
	// Bounds on single values come first: they let the rest be tested in narrower types, or not at all.
	exprs := slices.Clone(c.NonNegative)
	slices.SortStableFunc(exprs, func(a, b analysis.Expr) int { return len(a.Values()) - len(b.Values()) })
	for _, e := range exprs {
		also(x.NonNegative(e))
		x.facts = x.facts.With(e)
	}
	var tested [][4]*ir.Value
	for _, pair := range c.Apart {
		p, n := x.extent(pair[0])
		q, m := x.extent(pair[1])
		if !slices.Contains(tested, [4]*ir.Value{p, n, q, m}) {
			tested = append(tested, [4]*ir.Value{p, n, q, m})
			also(Apart(x.b, p, n, q, m))
		}
	}
	return all
}

func (x *Expander) extent(e analysis.Extent) (start, length *ir.Value) {
	word := x.at.Func().Layout().IndexType(e.Base.Type())
	start = x.value(e.Base, word)
	if !e.Start.IsZero() {
		start = x.b.Add(start, x.Int(e.Start, word))
	}
	return start, x.Int(e.End.Sub(e.Start), word)
}
