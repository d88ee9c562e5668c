package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// A reach is where a touch goes, under the assumptions.
type reach struct {
	*touch
	offset     poly.Poly // from the base; it does not wrap where that can be assumed
	start, end poly.Poly // of all that it touches in the nest; nil until measured
	measured   bool
	bounded    bool // start and end are valid, and far from overflow
}

// reachOf returns the reach of a plain load or store, and otherwise nil.
func (a *Assumptions) reachOf(v *ir.Value) *reach {
	touches := a.d.touchesOf(v)
	if v.Op() == ir.Call || len(touches) != 1 || touches[0].access == nil || a.ev.width(touches[0].Pointer.Type()) == 0 {
		return nil
	}
	t := touches[0]
	if a.reaches[t] == nil {
		if l := a.d.model.forest.Of(v.Block()); a.nest.Encloses(l) {
			a.limit(l) // the tests need it, whether or not the offset has its counter
		}
		offset := a.ev.table.Residue(t.access.Offset, t.access.Bits)
		a.reaches[t] = &reach{touch: t, offset: a.unwrap(offset, v.Block(), a.at(v.Block()))}
	}
	return a.reaches[t]
}

// Address returns the address of a plain load or store as a base and a number of bytes,
// as that is when no index wraps. The offset is not valid for any other instruction.
func (a *Assumptions) Address(v *ir.Value) (base *ir.Value, offset Expr) {
	if r := a.reachOf(v); r != nil {
		return r.base, Expr{a.ev, r.offset}
	}
	return nil, Expr{}
}

// Extent returns all that a plain load or store touches in the nest, from a base that may change in it.
func (a *Assumptions) Extent(v *ir.Value) (Extent, bool) {
	r := a.reachOf(v)
	if r == nil || !a.measure(r) {
		return Extent{}, false
	}
	return Extent{r.base, Expr{a.ev, r.start}, Expr{a.ev, r.end}}, true
}

// maxFactorBits bounds the sizes that are multiplied in an address, so that a word holds their product.
const maxFactorBits = 28

// measure finds the extent of r, and reports whether it has one.
func (a *Assumptions) measure(r *reach) bool {
	if r.measured {
		return r.bounded
	}
	r.measured = true
	r.start = a.lowest(r.offset, a.nest)
	r.end = a.highest(r.offset, a.nest).Plus(r.Size)
	within := func(p poly.Poly, bits int) bool {
		limit := poly.Const(poly.Pow2(bits))
		return a.requireAll([]poly.Poly{limit.Add(p), limit.Sub(p)}, a.facts())
	}
	for _, term := range slices.Concat(r.start, r.end) {
		if factors := term.Vars(); len(factors) > 1 {
			for _, x := range factors {
				within(poly.Of(x), maxFactorBits) // only to make the tests below cheaper
			}
		}
	}
	r.bounded = within(r.start, r.access.Bits-3) && within(r.end, r.access.Bits-3)
	return r.bounded
}

// assumeApart assumes that two reaches from different bases share no byte.
func (a *Assumptions) assumeApart(x, y *reach) bool {
	if x.base.Type() != y.base.Type() || !a.nest.IsInvariant(x.base) || !a.nest.IsInvariant(y.base) || !a.measure(x) || !a.measure(y) {
		return false
	}
	if pair := [2]*reach{x, y}; !slices.Contains(a.apart, pair) {
		a.apart = append(a.apart, pair)
	}
	return true
}

// Avoids reports whether an instruction of the nest can be assumed never to write
// what a load in front of the nest reads.
func (a *Assumptions) Avoids(writer, load *ir.Value) bool {
	x, y := a.reachOf(writer), a.reachOf(load)
	switch {
	case x == nil || y == nil:
		return false
	case x.base != y.base:
		return a.assumeApart(x, y)
	}
	return a.measure(x) && a.measure(y) && (a.require(x.start.Sub(y.end)) || a.require(y.start.Sub(x.end)))
}

// apartExtents returns the pairs to test, with the reaches from each base joined where their order is known.
func (a *Assumptions) apartExtents() [][2]Extent {
	var joined []*Extent
	homes := map[*reach]*Extent{}
	home := func(r *reach) *Extent {
		if homes[r] == nil {
			i := slices.IndexFunc(joined, func(e *Extent) bool { return e.Base == r.base && a.widen(e, r) })
			if i < 0 {
				i = len(joined)
				joined = append(joined, &Extent{r.base, Expr{a.ev, r.start}, Expr{a.ev, r.end}})
			}
			homes[r] = joined[i]
		}
		return homes[r]
	}
	var pairs [][2]*Extent
	for _, pair := range a.apart {
		x, y := home(pair[0]), home(pair[1])
		if !slices.Contains(pairs, [2]*Extent{x, y}) && !slices.Contains(pairs, [2]*Extent{y, x}) {
			pairs = append(pairs, [2]*Extent{x, y})
		}
	}
	extents := make([][2]Extent, len(pairs))
	for i, pair := range pairs {
		extents[i] = [2]Extent{*pair[0], *pair[1]}
	}
	return extents
}

// widen makes e take in r as well, if it is known which of them starts first and which ends last.
func (a *Assumptions) widen(e *Extent, r *reach) bool {
	ordered := func(p, q poly.Poly) (low, high poly.Poly, known bool) {
		if a.facts().context.NonNegative(q.Sub(p)) {
			return p, q, true
		}
		return q, p, a.facts().context.NonNegative(p.Sub(q))
	}
	start, _, startsKnown := ordered(e.Start.p, r.start)
	_, end, endsKnown := ordered(e.End.p, r.end)
	if startsKnown && endsKnown {
		e.Start.p, e.End.p = start, end
	}
	return startsKnown && endsKnown
}
