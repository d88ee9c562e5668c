package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// Delinearization works on the difference of two addresses, not on each. If
// stride*rows + columns = 0 and columns is smaller in magnitude than the stride,
// then rows = 0 and columns = 0. No array shape is assumed, so none can be wrong.

// subscripts splits e = 0 into equations that all hold. The solver may be nil.
func (p *pair) subscripts(e poly.Poly, known *solver) []poly.Poly {
	if !p.Delinearize {
		return []poly.Poly{e}
	}
	rows, columns, ok := p.splitFixed(e)
	if !ok && known != nil {
		var stride poly.Poly
		stride, rows, columns = p.factor(e, 0)
		ok = stride != nil && known.provesAtLeast(stride.Plus(-1), columns) && known.provesAtLeast(stride.Plus(-1), columns.Neg())
	}
	if !ok {
		return []poly.Poly{e}
	}
	return append(p.subscripts(rows, known), p.subscripts(columns, known)...)
}

// splitFixed looks for a constant stride that divides the larger coefficients
// and of which the other terms can reach only one multiple.
func (p *pair) splitFixed(e poly.Poly) (rows, columns poly.Poly, ok bool) {
	c, terms := e.Split()
	terms = slices.Clone(terms)
	slices.SortStableFunc(terms, func(a, b poly.Term) int { return b.Coef.Abs().Sub(a.Coef.Abs()).Sign() })
	for cut := 1; cut < len(terms); cut++ {
		stride := terms[:cut].Content()
		if stride == one {
			break
		}
		r := p.space.Range(terms[cut:]).Add(span(c, c))
		if row := r.Lo.Ceil(stride); r.Hi.Floor(stride).AtMost(row) {
			rows, _ = poly.Sum(slices.Clone(terms[:cut])).Divide(poly.Const(stride))
			rows = rows.Add(poly.Const(row))
			return rows, e.Sub(rows.Scale(stride)), rows.Valid()
		}
	}
	return nil, nil, false
}

// factor writes e as stride*rows + columns, for the simplest symbolic stride by
// which some variable is multiplied: a changing one, if e has any. The stride is nil if there is none.
func (p *pair) factor(e poly.Poly, agreed int) (stride, rows, columns poly.Poly) {
	if e.Degree() < 2 {
		return nil, nil, nil
	}
	changes := e.Any(func(v poly.Var) bool { return !p.isSharedVar(v, agreed) })
	for v := range e.Vars {
		if changes && p.isSharedVar(v, agreed) {
			continue
		}
		candidate, _ := e.Divide(poly.Of(v))
		if candidate.Any(func(w poly.Var) bool { return w == v }) {
			candidate = poly.Of(v &^ copied).Sub(poly.Of(v | copied)) // i*i - j*j is a multiple of i - j
		}
		if candidate.Degree() > 0 && (stride == nil || candidate.Degree() < stride.Degree()) {
			stride = candidate
		}
	}
	if stride == nil {
		return nil, nil, nil
	}
	unit := stride.Content().Mul(poly.IntOf(int64(stride[len(stride)-1].Coef.Sign())))
	stride, _ = stride.Divide(poly.Const(unit))
	rows, columns = e.Divide(stride)
	if len(rows) == 0 || !rows.Valid() || !columns.Valid() {
		return nil, nil, nil
	}
	g := rows.Content()
	rows, _ = rows.Divide(poly.Const(g))
	return stride.Scale(g), rows, columns
}

// vanishes returns e = 0, with what linear reasoning can use of its products: a
// product is 0 only if a factor is, and is otherwise at least as large as each.
func (p *pair) vanishes(e poly.Poly, agreed, depth int) Fact {
	if !p.Delinearize || depth > 3 {
		return Equal(e, nil)
	}
	if rows, columns, ok := p.splitFixed(e); ok {
		return And(p.vanishes(rows, agreed, depth), p.vanishes(columns, agreed, depth))
	}
	stride, rows, columns := p.factor(e, agreed)
	if stride == nil {
		return Equal(e, nil)
	}
	bothPositive := func(x, y, product poly.Poly) Fact {
		return And(Less(nil, x), Less(nil, y), AtLeast(product, x.Add(y).Plus(-1)))
	}
	return And(Equal(e, nil), Or(
		And(p.vanishes(columns, agreed, depth+1), Or(p.vanishes(rows, agreed, depth+1), Equal(stride, nil))),
		bothPositive(stride, rows, columns.Neg()),
		bothPositive(stride, rows.Neg(), columns),
		bothPositive(stride.Neg(), rows, columns),
		bothPositive(stride.Neg(), rows.Neg(), columns.Neg()),
	))
}
