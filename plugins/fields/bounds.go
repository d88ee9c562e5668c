package fields

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// maxStep bounds each constant of an address, so that products of a few do not overflow.
const maxStep = 1 << 20

// An address is root + offset + scale*index, where the index may be nil.
type address struct {
	root, index   *ir.Value
	offset, scale int64
	indexing      *ir.Value // the GEP that adds the index
}

func splitAddress(pointer *ir.Value) (address, bool) {
	f := pointer.Func()
	if f == nil {
		return address{root: pointer}, true
	}
	layout := f.Layout()
	var a address
	a.root, a.offset = analysis.StripOffsets(layout, pointer)
	gep := a.root
	if gep.Op() != ir.GEP {
		return a, a.offset <= maxStep
	}
	t := gep.ElemType()
	last := gep.NumArgs() - 1
	if last == 2 && gep.Arg(1).IsZero() && t.Kind() == ir.ArrayKind {
		t = t.Elem()
	} else if last != 1 {
		return a, false
	}
	a.index, a.scale, a.indexing = gep.Arg(last), layout.SizeOf(t), gep
	root, offset := analysis.StripOffsets(layout, gep.Arg(0))
	a.root = root
	a.offset += offset
	return a, a.offset <= maxStep && a.scale <= maxStep && !t.IsScalable() && a.index.Type() == layout.IndexType(ir.Ptr)
}

// A drift says that a value is from least to most above what a phi of the loop's header is
// on the same trip, modulo its width.
type drift struct {
	phi         *ir.Value
	least, most int64
	flags       ir.Flags // that every step has
}

// A bounder bounds the addresses of a loop.
type bounder struct {
	loop      *analysis.Loop
	evolution *analysis.Evolution
	count     analysis.Count // of one exit; not valid if none has one
	drifts    map[*ir.Value]*drift
}

func newBounder(l *analysis.Loop) *bounder {
	b := &bounder{loop: l, evolution: analysis.EvolutionOf(l.Header().Func()), drifts: map[*ir.Value]*drift{}}
	for _, e := range l.Exits() {
		count, ok := b.evolution.ExitCount(l, e.From)
		if ok && (!b.count.BackEdges.IsValid() || len(count.Needs) < len(b.count.Needs)) {
			b.count = count
		}
	}
	return b
}

// driftOf returns the drift of v, or nil.
func (b *bounder) driftOf(v *ir.Value) *drift {
	if d, ok := b.drifts[v]; ok || b.loop.IsInvariant(v) {
		return d
	}
	b.drifts[v] = nil // the phi of an inner loop meets itself
	d := b.findDrift(v)
	b.drifts[v] = d
	return d
}

func (b *bounder) findDrift(v *ir.Value) *drift {
	switch {
	case v.Op() == ir.Phi && v.Block() == b.loop.Header():
		return &drift{phi: v, flags: ir.NSW | ir.NUW | ir.InBounds}
	case v.Op() == ir.Phi:
		all := b.driftOf(v.Arg(0))
		for _, input := range v.Args() {
			all = all.or(b.driftOf(input))
		}
		return all
	case v.Op() == ir.Select:
		return b.driftOf(v.Arg(1)).or(b.driftOf(v.Arg(2)))
	case v.Op() == ir.Add:
		return b.driftOf(v.Arg(0)).plus(v.Arg(1), 1, v.Flags())
	case v.Op() == ir.GEP && v.NumArgs() == 2 && !v.ElemType().IsScalable():
		return b.driftOf(v.Arg(0)).plus(v.Arg(1), v.Func().Layout().SizeOf(v.ElemType()), v.Flags())
	}
	return nil
}

func (d *drift) or(other *drift) *drift {
	if d == nil || other == nil || d.phi != other.phi {
		return nil
	}
	return &drift{d.phi, min(d.least, other.least), max(d.most, other.most), d.flags & other.flags}
}

func (d *drift) plus(amount *ir.Value, scale int64, flags ir.Flags) *drift {
	if d == nil {
		return nil
	}
	r, ok := analysis.RangeOf(amount)
	if !ok || r.SMin() < 0 || r.SMax() > maxStep || scale > maxStep || d.most+scale*r.SMax() > maxStep {
		return nil
	}
	return &drift{d.phi, d.least + scale*r.SMin(), d.most + scale*r.SMax(), d.flags & flags}
}

// A cursor is a value that starts where the loop is entered, and only rises.
type cursor struct {
	start *ir.Value
	least int64
	most  analysis.Expr // above the start; not valid if the loop has no count
	flags ir.Flags
}

func (b *bounder) cursorOf(v *ir.Value) (cursor, bool) {
	d := b.driftOf(v)
	if d == nil {
		return cursor{}, false
	}
	trip := b.driftOf(d.phi.Incoming(b.loop.Latch()))
	if trip == nil || trip.phi != d.phi {
		return cursor{}, false
	}
	c := cursor{start: d.phi.Incoming(b.loop.Preheader()), least: d.least, flags: d.flags & trip.flags}
	if b.count.BackEdges.IsValid() {
		c.most = b.count.BackEdges.Mul(b.evolution.Const(trip.most)).Plus(d.most)
	}
	return c, true
}

// A span holds all the bytes that an access touches while the loop runs, if none of needs is negative.
type span struct {
	analysis.Extent
	needs  []analysis.Expr
	isOpen bool // nothing but the size of an object, or of the index's type, ends it
}

// spanOf returns the span of a load or a store.
func (b *bounder) spanOf(access *ir.Value) (span, bool) {
	if c, ok := b.cursorOf(access.Address()); ok {
		s := span{Extent: analysis.Extent{Base: c.start, Start: b.evolution.Const(c.least)}}
		return b.end(s, c.most.Plus(sizeOf(access)), c.flags&ir.InBounds != 0)
	}
	a, ok := splitAddress(access.Address())
	if at := placeOf(access); b.loop.IsInvariant(at.base) {
		a, ok = address{root: at.base, offset: at.offset}, true
	}
	if !ok || !b.loop.IsInvariant(a.root) {
		return span{}, false
	}
	s := span{Extent: analysis.Extent{Base: a.root, Start: b.evolution.Const(a.offset)}}
	s.End = s.Start.Plus(sizeOf(access))
	if a.index == nil {
		return s, true
	}
	low, high := b.indexBounds(a, &s)
	scale := b.evolution.Const(a.scale)
	s.Start = s.Start.Add(low.Mul(scale))
	if high.IsValid() {
		s.End = s.End.Add(high.Mul(scale))
		s.needs = append(s.needs, b.evolution.Pow2(a.index.Type().Bits()-1).Sub(s.End.Sub(s.Start)))
		return s, s.Start.IsValid()
	}
	return b.end(s, analysis.Expr{}, s.Start.IsValid())
}

// end gives s an end that rests on the loop's count, or else an open one, if it may have that.
func (b *bounder) end(s span, end analysis.Expr, isInOneObject bool) (span, bool) {
	largest := b.evolution.Pow2(b.loop.Header().Func().Layout().IndexType(ir.Ptr).Bits() - 1)
	if end.IsValid() {
		s.End = end
		s.needs = append(s.needs, b.count.Needs...)
		s.needs = append(s.needs, largest.Sub(end))
		return s, true
	}
	s.End = s.Start.Add(largest).Add(b.evolution.Const(2 * maxStep))
	s.isOpen = true
	return s, isInOneObject
}

// indexBounds returns what an index lies between, and adds to s what that rests on. The
// higher bound, or both, may not be valid.
func (b *bounder) indexBounds(a address, s *span) (low, high analysis.Expr) {
	ev := b.evolution
	if b.loop.IsInvariant(a.index) {
		return ev.Signed(a.index), ev.Signed(a.index)
	}
	r, ok := analysis.RangeOf(a.index)
	if ok && r.SMin() >= -maxStep && r.SMax() <= maxStep {
		return ev.Const(r.SMin()), ev.Const(r.SMax())
	}
	narrow, read, noWrap := a.index, ev.Signed, ir.NSW
	switch a.index.Op() {
	case ir.SExt:
		narrow = a.index.Arg(0)
	case ir.ZExt:
		narrow, read, noWrap = a.index.Arg(0), ev.Unsigned, ir.NUW
	}
	c, isCursor := b.cursorOf(narrow)
	if isCursor && c.most.IsValid() {
		low, high = read(c.start).Plus(c.least), read(c.start).Add(c.most)
		s.needs = append(s.needs, b.count.Needs...)
		if narrow != a.index && c.flags&noWrap == 0 {
			s.needs = append(s.needs, ev.Const(typeMax(a.index)).Sub(high))
		}
		return low, high
	}
	s.isOpen = true
	if narrow != a.index && narrow.Type().Bits() <= 32 {
		low, high = ev.Const(r.SMin()), ev.Const(r.SMax())
		if isCursor && c.flags&noWrap != 0 {
			low = read(c.start)
		}
		return low, high
	}
	if a.indexing.Has(ir.InBounds | ir.NUW) {
		return ev.Const(0), high
	}
	return low, high
}

// typeMax returns the most that an extension can yield.
func typeMax(extension *ir.Value) int64 {
	bits := extension.Arg(0).Type().Bits()
	if extension.Op() == ir.SExt {
		bits--
	}
	return 1<<bits - 1
}
