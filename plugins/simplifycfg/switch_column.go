package simplifycfg

import (
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// This file chooses how a table holds the results for one phi.

type columnKind uint8

const (
	uniformColumn columnKind = iota // one value
	linearColumn                    // base + step*index
	bitmapColumn                    // fields of one integer
	arrayColumn                     // a constant array
)

type tableColumn struct {
	kind       columnKind
	typ        *ir.Type
	entries    []*ir.Value // by row, and nil where any will do
	value      *ir.Value   // of a uniformColumn
	base, step uint64      // of a linearColumn
}

// cost counts the machine instructions that reading the column takes.
func (column tableColumn) cost() int {
	switch column.kind {
	case uniformColumn:
		return 0
	case linearColumn:
		return 1
	case bitmapColumn:
		return 3
	}
	return 4 // and the load
}

// isTableConstant reports whether v may stand in the initialiser of a constant array.
func isTableConstant(v *ir.Value) bool {
	switch v.ExprOp() {
	case ir.ConstInt, ir.ConstFloat, ir.ConstZero, ir.ConstUndef, ir.ConstPoison:
		return true
	case ir.GlobalAddress:
		return !v.Global().Has("thread_local") && !v.Global().Has("dllimport")
	case ir.BitCast, ir.GEP:
		for i := 1; i < v.NumArgs(); i++ {
			if v.Arg(i).Op() != ir.ConstInt {
				return false
			}
		}
		return v.IsConst() && isTableConstant(v.Arg(0))
	}
	return false
}

func (s *simplifier) planColumn(v *valueSwitch, plan *tablePlan, i int) (tableColumn, bool) {
	t := v.phis[i].Type()
	column := tableColumn{typ: t, value: plan.uniformResult(i)}
	if column.value != nil {
		return column, true
	}
	column.entries = make([]*ir.Value, len(plan.rows))
	column.value = ir.Undef(t) // unless a row says otherwise; not every type has a zero
	distinct := 0
	for k, row := range plan.rows {
		if row != nil && isTableConstant(row.results[i]) && !row.results[i].IsUndefined() {
			if distinct == 0 || row.results[i] != column.value {
				distinct++
			}
			column.entries[k], column.value = row.results[i], row.results[i]
		}
	}
	numeric := t.IsInt() && t.Bits() <= 64 &&
		!slices.ContainsFunc(column.entries, func(entry *ir.Value) bool { return entry != nil && entry.Op() != ir.ConstInt })
	switch {
	case distinct <= 1:
	case numeric && column.fitLine():
		column.kind = linearColumn
	case !switchToLookup.Get(s.c):
		return column, false
	case numeric && len(plan.rows)*t.Bits() <= s.widestInt():
		column.kind = bitmapColumn
	case s.target.HasLookupTables() && (numeric && t.Bits() <= s.widestInt() || t.IsPointer() || t == ir.F32 || t == ir.F64):
		column.kind = arrayColumn
	default:
		return column, false
	}
	return column, true
}

// fitLine tries the line through the first two entries, and reports whether all lie on it.
func (column *tableColumn) fitLine() bool {
	isSet := func(entry *ir.Value) bool { return entry != nil }
	first := slices.IndexFunc(column.entries, isSet)
	second := first + 1 + slices.IndexFunc(column.entries[first+1:], isSet)
	low, _ := column.entries[first].Int64()
	high, _ := column.entries[second].Int64()
	column.step = wrap(column.typ, uint64((high-low)/int64(second-first)))
	column.base = wrap(column.typ, uint64(low)-column.step*uint64(first))
	for i, entry := range column.entries {
		if entry != nil && entry != intOf(column.typ, column.base+column.step*uint64(i)) {
			return false
		}
	}
	return true
}

// scale returns what the index is multiplied by to look the column up.
func (column tableColumn) scale() uint64 {
	switch column.kind {
	case linearColumn:
		return column.step
	case bitmapColumn:
		return uint64(column.typ.Bits())
	}
	return 1
}

// canScale reports whether the target multiplies by a factor without its run-time library.
func (s *simplifier) canScale(t *ir.Type, factor uint64) bool {
	return factor&(factor-1) == 0 || s.target.HasMultiply(t)
}

// buildColumn builds the entry at index, which was made from the value x of the switch.
func (s *simplifier) buildColumn(at *ir.Builder, plan *tablePlan, column tableColumn, x, index *ir.Value) *ir.Value {
	t := column.typ
	switch column.kind {
	case uniformColumn:
		return column.value
	case linearColumn:
		s.did("table-linear")
		base := column.base
		if plan.stride == 1 && t.Bits() <= x.Type().Bits() {
			index, base = x, base-column.step*plan.first // no need to wait for the subtraction
		}
		result := at.Resize(index, t, false)
		if column.step != 1 {
			result = at.Mul(result, intOf(t, column.step)).SetName("switch.scaled")
		}
		return subtract(at, result, -base, "switch.value")
	case bitmapColumn:
		s.did("table-bitmap")
		var bitmap uint64
		for i, entry := range column.entries {
			if entry != nil {
				field, _ := entry.Uint64()
				bitmap |= field << (i * t.Bits())
			}
		}
		return readBitmap(at, bitmap, len(column.entries), t, index)
	}
	s.did("table-array")
	if plan.arrayIndex == nil {
		plan.arrayIndex = at.Resize(index, s.f.Layout().IndexType(ir.Ptr), false)
	}
	return s.readArray(at, column, plan.arrayIndex)
}

// wholeInt returns the smallest of i8, i16, i32 and i64 that has at least the given bits.
func wholeInt(width int) *ir.Type { return ir.IntType(max(8, 1<<bits.Len(uint(width-1)))) }

// readBitmap builds field index of a bitmap that has n fields of type t.
func readBitmap(at *ir.Builder, bitmap uint64, n int, t *ir.Type, index *ir.Value) *ir.Value {
	whole := wholeInt(n * t.Bits())
	if width := index.Type().Bits(); width > whole.Bits() && width <= 32 {
		whole = index.Type() // spares a cast
	}
	shift := at.Resize(index, whole, false)
	if t.Bits() > 1 {
		shift = at.Mul(shift, ir.Int(whole, int64(t.Bits()))).SetFlags(ir.NUW | ir.NSW).SetName("switch.shift")
	}
	return at.Resize(at.LShr(intOf(whole, bitmap), shift).SetName("switch.shifted"), t, false)
}

func (s *simplifier) readArray(at *ir.Builder, column tableColumn, index *ir.Value) *ir.Value {
	t, elem := column.typ, column.typ
	if t.IsInt() {
		elem = wholeInt(t.Bits())
	}
	elems := make([]*ir.Value, len(column.entries))
	for i, entry := range column.entries {
		switch {
		case entry == nil:
			elems[i] = ir.Zero(elem)
		case t.IsInt():
			n, _ := entry.Uint64()
			elems[i] = intOf(elem, n)
		case entry.Type() != t:
			elems[i] = ir.ConstCast(ir.BitCast, entry, t) // typed pointers
		default:
			elems[i] = entry
		}
	}
	array := ir.ArrayType(len(elems), elem)
	table := s.f.AddConstant("switch.table."+s.f.Name(), ir.Aggregate(array, elems...))
	address := at.GEP(array, table, ir.Zero(index.Type()), index).SetFlags(ir.InBounds).SetName("switch.entry")
	return at.Cast(ir.Trunc, at.Load(elem, address).SetName("switch.load"), t)
}
