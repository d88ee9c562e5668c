package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// An index may hold data, if that is bounded: by a mask, by being a byte, or by coming
// from a constant table. The check then passes if it does for the least and the
// largest that the data can be.
//
//	for k := range keys {                if skip+4095 < len { the loop without the check }
//		check(k&4095 + skip < len)  =>   else { the loop as it was }
//
// The data may never be that large, so the copy is not taken to be seldom run.

const (
	maxDataSpan  = 1<<16 - 2 // a whole 16-bit number is seldom meant to fit its array
	maxSpread    = 1 << 20
	maxTableSize = 1 << 12 // bytes
	maxDataDepth = 4
)

// A datum is a bounded part of an index.
type datum struct {
	value     *ir.Value
	factor    int64
	low, high int64
}

// dataIn adds to data the bounded values that change in l and that v is a sum of, times factor.
func dataIn(data []datum, l *analysis.Loop, v *ir.Value, factor int64, depth int) []datum {
	if l.IsInvariant(v) || !v.Type().IsInt() {
		return data
	}
	if low, high, ok := dataBounds(v); ok {
		return append(data, datum{v, factor, low, high})
	}
	if depth == 0 {
		return data
	}
	switch v.Op() {
	case ir.ZExt, ir.SExt:
		return dataIn(data, l, v.Arg(0), factor, depth-1)
	case ir.Add, ir.Or:
		return dataIn(dataIn(data, l, v.Arg(0), factor, depth-1), l, v.Arg(1), factor, depth-1)
	case ir.Sub:
		return dataIn(dataIn(data, l, v.Arg(0), factor, depth-1), l, v.Arg(1), -factor, depth-1)
	case ir.Mul, ir.Shl:
		n, ok := v.Arg(1).Uint64()
		if v.Op() == ir.Shl {
			n = 1 << min(n, 32)
		}
		if ok && n <= 1<<10 {
			return dataIn(data, l, v.Arg(0), factor*int64(n), depth-1)
		}
	}
	return data
}

// dataBounds returns the signed bounds of v, if it is a masked or loaded value and they are close.
func dataBounds(v *ir.Value) (low, high int64, ok bool) {
	core := v
	if v.Op() == ir.ZExt || v.Op() == ir.SExt {
		core = v.Arg(0)
	}
	if op := core.Op(); op != ir.And && op != ir.URem && op != ir.LShr && op != ir.Load && op != ir.Call {
		return 0, 0, false
	}
	r, ok := analysis.RangeOf(v)
	if entries, isTable := tableRange(core); isTable {
		r = entries
		if v != core {
			r = entries.Cast(v.Op(), v.Type().Bits())
		}
	}
	if !ok || r.IsEmpty() || r.SMin() < -maxSpread || r.SMax() > maxSpread {
		return 0, 0, false
	}
	return r.SMin(), r.SMax(), r.SMax()-r.SMin() <= maxDataSpan
}

// tableRange returns the values that an aligned load from a small constant can have.
func tableRange(load *ir.Value) (analysis.Range, bool) {
	if load.Op() != ir.Load || !load.IsSimple() || !slices.Contains([]int{8, 16, 32, 64}, load.Type().Bits()) {
		return analysis.Range{}, false
	}
	table, layout := analysis.UnderlyingObject(load.Address()).Global(), load.Func().Layout()
	size := load.Type().Bits() / 8
	if table == nil || !table.IsConstant() || table.Init() == nil || table.IsReplaceable() ||
		min(load.Align(), table.Address().Align()) < size || layout.SizeOf(table.Init().Type()) > maxTableSize {
		return analysis.Range{}, false
	}
	bytes, ok := appendBytes(nil, layout, table.Init())
	all := analysis.EmptyRange(8 * size)
	for ; ok && len(bytes) >= size; bytes = bytes[size:] {
		var entry uint64
		for i, b := range bytes[:size] {
			entry |= uint64(b) << byteShift(layout, i, size)
		}
		all = all.Union(analysis.NewRange(8*size, entry, entry))
	}
	return all, ok
}

// appendBytes appends a constant that is made of integers and has no padding, as it lies in memory.
func appendBytes(bytes []byte, layout *ir.DataLayout, c *ir.Value) ([]byte, bool) {
	t, start := c.Type(), len(bytes)
	switch n, isInt := c.Uint64(); {
	case isInt && t.Bits() <= 64 && t.Bits()%8 == 0:
		for i := range t.Bits() / 8 {
			bytes = append(bytes, byte(n>>byteShift(layout, i, t.Bits()/8)))
		}
	case t.IsAggregate():
		for i, ok := 0, true; i < t.Len() && ok && c.Elem(i) != nil; i++ {
			bytes, ok = appendBytes(bytes, layout, c.Elem(i))
			if !ok {
				return nil, false
			}
		}
	}
	return bytes, int64(len(bytes)-start) == layout.SizeOf(t) && len(bytes) > start
}

func byteShift(layout *ir.DataLayout, i, size int) int {
	if layout.IsBigEndian() {
		return 8 * (size - 1 - i)
	}
	return 8 * i
}

// holdsData reports whether a comparison has bounded data on one side, by its look alone.
func holdsData(l *analysis.Loop, cond *ir.Value) bool {
	if cond.Op() != ir.ICmp {
		return false
	}
	return len(dataIn(nil, l, cond.Arg(0), 1, maxDataDepth))+len(dataIn(nil, l, cond.Arg(1), 1, maxDataDepth)) > 0
}

// leastOf returns v with its data at their least, and by how much more they can make it.
// Whatever dataIn finds, the result is right: data that it misses stay in the expression.
func (n *nest) leastOf(v *ir.Value) (least expr, spread int64) {
	least = n.ev.Of(v)
	for _, d := range dataIn(nil, n.root(), v, 1, maxDataDepth) {
		number := n.ev.Signed(d.value)
		if d.value.Type() == v.Type() {
			number = n.ev.Of(d.value)
		}
		least = least.Sub(number.Mul(n.ev.Const(d.factor))).Plus(min(d.factor*d.low, d.factor*d.high))
		spread += max(d.factor, -d.factor) * (d.high - d.low)
		if spread > maxSpread {
			return expr{}, 0
		}
	}
	return least.Residue(v.Type().Bits()), spread
}

// boundedRelation is [nest.relation] for a check whose index holds bounded data.
func (n *nest) boundedRelation(c leaf) (r relation, ok bool) {
	if !holdsData(n.root(), c.cond) || !c.cond.Arg(0).Type().IsInt() {
		return r, false
	}
	x, y, pred := c.cond.Arg(0), c.cond.Arg(1), c.cond.Pred()
	if !c.holds {
		pred = pred.Inverse()
	}
	if pred == ir.UGT || pred == ir.UGE || pred == ir.SGT || pred == ir.SGE || pred == ir.NE && n.root().IsInvariant(x) {
		x, y, pred = y, x, pred.Swapped()
	}
	least, spread := n.leastOf(x)
	if pred == ir.EQ || pred == ir.NE && y.IsZero() || spread == 0 {
		return r, false
	}
	// LLVM writes x < y as x != y where it knows x <= y. Here too, x < y is enough.
	r = relation{bits: x.Type().Bits(), signed: pred.IsSigned(), strict: pred != ir.ULE && pred != ir.SLE, spread: spread, bounded: true}
	if r.small, ok = n.line(least, &r.needs); ok {
		r.big, ok = n.line(n.ev.Of(y), &r.needs)
	}
	return r, ok
}
