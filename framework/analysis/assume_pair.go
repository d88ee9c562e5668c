package analysis

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// An Order picks out pairs of iterations: those in which Src, in the source's
// iteration, is at least Dst, in the destination's.
type Order struct{ Src, Dst Expr }

// MayMeet reports whether two instructions in l, a loop of the nest, may touch the same
// memory during one run of l, in iterations that keep to all the orders. Without
// orders that includes the same iteration.
func (a *Assumptions) MayMeet(src, dst *ir.Value, l *Loop, orders ...Order) bool {
	x, y, settled := a.pair(src, dst)
	if x == nil {
		return settled.Kind != Independent
	}
	var plain []depend.Order
	for _, order := range orders {
		if order.Src.IsValid() && order.Dst.IsValid() {
			plain = append(plain, depend.Order{Src: order.Src.p, Dst: order.Dst.p})
		}
	}
	separate := func() bool {
		space, from, to := a.describe(x, y)
		return !space.Meets(from, to, l.Depth()-1, plain, a.d.options)
	}
	return !separate() && !a.fitRows(x.offset, y.offset, max(x.Size, y.Size), l, separate)
}

// Between is [Dependences.Between] for two instructions of the nest, during one run of it.
// The levels of the loops around the nest say nothing.
func (a *Assumptions) Between(src, dst *ir.Value) Dependence {
	x, y, found := a.pair(src, dst)
	if x != nil {
		ask := func() Dependence {
			space, from, to := a.describe(x, y)
			return a.d.answer(x.touch, y.touch, space.Query(from, to, a.d.options))
		}
		found = ask()
		a.fitRows(x.offset, y.offset, max(x.Size, y.Size), a.nest, func() bool {
			fitted := ask()
			sharper := fitted.directions() < found.directions()
			if sharper {
				found = fitted
			}
			return sharper
		})
	}
	found.Src, found.Dst = src, dst
	return found
}

// directions counts what d allows, as a measure of how vague it is.
func (d Dependence) directions() int {
	n := 0
	for _, l := range d.Levels {
		n += bits.OnesCount8(uint8(l.Direction))
	}
	return n
}

// pair returns the reaches of two instructions whose subscripts must be compared, or else the answer.
func (a *Assumptions) pair(src, dst *ir.Value) (x, y *reach, settled Dependence) {
	x, y = a.reachOf(src), a.reachOf(dst)
	switch {
	case x == nil || y == nil || !a.aliasing.MayAlias(x.Location, y.Location):
	case x.base != y.base && a.assumeApart(x, y):
		return nil, nil, Dependence{Kind: Independent, Test: "apart"}
	case x.base == y.base && a.measure(x) && a.measure(y):
		return x, y, Dependence{}
	}
	return nil, nil, a.d.between(src, dst, a.aliasing)
}

// describe hands two reaches to the tests, along with all that has been assumed.
func (a *Assumptions) describe(x, y *reach) (space *depend.Space, from, to *depend.Access) {
	limits := maps.Clone(a.limits)
	maps.DeleteFunc(limits, func(_ *Loop, limit poly.Poly) bool { return !limit.Valid() })
	m := a.d.model.withLimits(limits)
	var assumed []depend.Fact
	for _, p := range slices.Backward(a.assumed) {
		// Bounds against overflow have done their work by now.
		if constant, _ := p.Split(); constant.Less(poly.Pow2(maxFactorBits)) {
			assumed = append(assumed, depend.AtLeast(p, nil))
		}
	}
	access := func(r *reach) *depend.Access {
		return &depend.Access{
			Loop: m.loop(m.forest.Of(r.Access.Block())), Base: m.scopeOf(r.base),
			Offset: r.offset, Size: poly.N(r.Size), Bits: r.access.Bits,
			Exact:   true, // the offsets are too small to be a whole address space apart
			Context: func() depend.Context { return depend.Context{Facts: slices.Concat(assumed, m.guards(r.Access))} },
		}
	}
	from = access(x)
	if x == y {
		return m.space, from, from
	}
	return m.space, from, access(y)
}

// fitRows guesses that two offsets are rows and columns of one array, and assumes that
// while l runs the columns stay within a row of each other. It keeps the guess if that is enough.
func (a *Assumptions) fitRows(x, y poly.Poly, size int64, l *Loop, enough func() bool) bool {
	const maxGuesses = 3
	strides := a.strides(l, size, x, y)
	for _, stride := range strides[:min(len(strides), maxGuesses)] {
		rowsX, columnsX := splitRows(x, stride)
		rowsY, columnsY := splitRows(y, stride)
		fits := func(from, to poly.Poly) bool {
			return a.require(stride.Sub(a.highest(to, l).Plus(size).Sub(a.lowest(from, l))))
		}
		if a.try(func() bool {
			return fits(columnsX, columnsY) && fits(columnsY, columnsX) && (enough() || a.fitRows(rowsX, rowsY, 1, l, enough))
		}) {
			return true
		}
	}
	return false
}

// strides returns the steps above size by which the counters of l and its inner loops move the offsets, the simplest first.
func (a *Assumptions) strides(l *Loop, size int64, offsets ...poly.Poly) []poly.Poly {
	var strides []poly.Poly
	for _, offset := range offsets {
		for _, inner := range a.loopsIn(offset, l) {
			step, _ := offset.Divide(poly.Of(a.ev.counter(inner)))
			if len(step) == 0 || !step.Valid() || a.ev.varies(step, a.nest) {
				continue
			}
			if step[len(step)-1].Coef.Sign() < 0 {
				step = step.Neg()
			}
			c, constant := step.Constant()
			if (!constant || poly.IntOf(size).Less(c)) && !slices.ContainsFunc(strides, step.Equal) {
				strides = append(strides, step)
			}
		}
	}
	slices.SortStableFunc(strides, func(p, q poly.Poly) int {
		return cmp.Or(p.Degree()-q.Degree(), len(p)-len(q), p[0].Coef.Compare(q[0].Coef))
	})
	return strides
}

// splitRows writes p as stride*rows + columns, with columns as small as it can.
func splitRows(p, stride poly.Poly) (rows, columns poly.Poly) {
	c, constant := stride.Constant()
	if !constant {
		return p.Divide(stride)
	}
	terms := slices.Clone(p)
	for i := range terms {
		terms[i].Coef = terms[i].Coef.Round(c)
	}
	rows = poly.Sum(terms)
	return rows, p.Sub(rows.Scale(c))
}
