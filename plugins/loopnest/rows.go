package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A rowTest checks each row of an array of pointers, such as a vector of vectors, against an array that is written.
type rowTest struct {
	pointer *ir.Value // the load of a row's address
	table   *form     // where that loads from
	last    *form     // of the loop that walks the table
	row     analysis.Extent
	written analysis.Extent
}

// mayMeet is [analysis.Assumptions.MayMeet], with the help of tests of rows.
func (p *plan) mayMeet(src, dst *ir.Value, l *analysis.Loop, orders ...analysis.Order) bool {
	return p.assume.MayMeet(src, dst, l, orders...) && !p.testRows(src, dst) && !p.testRows(dst, src)
}

// testRows plans a test that no row which the load reads overlaps what the store writes, if that can be done.
func (p *plan) testRows(load, store *ir.Value) bool {
	const maxTests = 8
	x, to := p.addresses[load], p.addresses[store]
	if x == nil || !x.isRow || to == nil || store.Op() != ir.Store || to.base.Type() != x.base.Type() || !p.canWalk(x.base) {
		return false
	}
	row, rowKnown := p.assume.Extent(load)
	written, writtenKnown := p.assume.Extent(store)
	if !rowKnown || !writtenKnown {
		return false
	}
	same := func(a, b analysis.Extent) bool {
		return a.Base == b.Base && a.Start.Equal(b.Start) && a.End.Equal(b.End)
	}
	if !slices.ContainsFunc(p.rowTests, func(t rowTest) bool { return same(t.row, row) && same(t.written, written) }) {
		if len(p.rowTests) == maxTests {
			return false
		}
		table := p.addresses[x.base]
		p.rowTests = append(p.rowTests, rowTest{x.base, table, p.lasts[table.steps[0].loop], row, written})
	}
	return true
}

// canWalk reports whether a loop in front of the nest may load all the pointers that this load will, and gets the same.
func (p *plan) canWalk(pointer *ir.Value) bool {
	table := p.addresses[pointer]
	if p.loop != p.forms.nest || table == nil || table.isRow || len(table.steps) != 1 || len(p.lasts[table.steps[0].loop].steps) > 0 {
		return false
	}
	overwrites := func(v *ir.Value) bool { return analysis.MayWrite(v) && p.assume.MayMeet(v, pointer, p.loop) }
	return isReached(p.loop, pointer.Block()) && !slices.ContainsFunc(p.accesses, overwrites)
}

func (p *plan) rowExtents() analysis.Conditions {
	var c analysis.Conditions
	for _, test := range p.rowTests {
		c.Apart = append(c.Apart, [2]analysis.Extent{test.row, test.written})
	}
	return c
}

// prepareWalk expands what a test needs. The function that it returns builds the test's
// loop, before the instruction end and so behind the tests that make its loads safe.
func (v *version) prepareWalk(test rowTest, x *transform.Expander, end *ir.Value) func() {
	word, one := test.table.typ, ir.Int(test.table.typ, 1)
	last := x.Int(test.last.whole, word)
	rowStart, rowLength := x.Int(test.row.Start, word), x.Int(test.row.End.Sub(test.row.Start), word)
	start, length := x.Int(test.written.Start, word), x.Int(test.written.End.Sub(test.written.Start), word)
	return func() {
		before := end.Block()
		walk := before.SplitBefore(end, "nest.rows")
		next := walk.SplitBefore(end, "nest.rows.next")
		done := next.SplitBefore(end, "nest.test")
		b := ir.AtEnd(walk)
		index := b.Phi(word)
		address := advance(b, advance(b, test.table.base, test.table.start.value, one), test.table.steps[0].value, index)
		row := b.Freeze(b.Load(test.pointer.Type(), address).SetAlign(test.pointer.Align()))
		written := advance(b, b.Freeze(test.written.Base), start, one)
		b.CondBr(transform.Apart(b, advance(b, row, rowStart, one), rowLength, written, length), next, v.fallback)
		b = ir.AtEnd(next)
		following := b.Add(index, one)
		b.CondBr(b.Cmp(ir.EQ, index, last), done, walk)
		index.SetIncoming(before, ir.Zero(word))
		index.SetIncoming(next, following)
	}
}
