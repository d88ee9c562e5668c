package simplifycfg

import (
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// This file turns a switch that only chooses values into a table.
//
//	switch x {                 i = x - 3
//	case 3: r = 7              if i < 3 {
//	case 4: r = 2       =>         r = table[i]
//	case 5: r = 9              } else {
//	case 1000: ...                 switch x { case 1000: ...
//
// What is left of the switch runs when the table has no entry, so the default and any
// outliers may do what they like.

const (
	leastTableCases = 3

	// leastCasesForExtras is the least that is worth a mask, a stride, an outlier or a variable entry.
	leastCasesForExtras = 4
)

// A tablePlan lays out the values first, first+stride, and so on.
type tablePlan struct {
	first, stride uint64
	cases         []outcome
	rows          []*outcome // nil where any result will do
	holeMask      uint64     // if not 0, has a bit for each row that may be used
	tested        bool       // the value may be beyond the rows
	variable      *outcome   // the one case with results that are not constant
	columns       []tableColumn
	reusers       []defaultTest // of the range test
	cost          int

	arrayIndex *ir.Value // once it is built: the index, as wide as an address
}

func (s *simplifier) replaceByTable(v *valueSwitch) bool {
	n := len(v.cases)
	for outliers := 0; outliers <= maxOutliers && n-outliers >= leastTableCases; outliers++ {
		if outliers > 0 && (n-outliers < leastCasesForExtras || !tableExtras.Get(s.c)) {
			break
		}
		for below := range outliers + 1 {
			if plan := s.bestTable(v, v.cases[below:n-outliers+below]); plan != nil {
				s.buildTable(v, plan)
				return true
			}
		}
	}
	return false
}

// bestTable returns the cheapest table for a run of cases, or nil if none is worth having.
func (s *simplifier) bestTable(v *valueSwitch, cases []outcome) *tablePlan {
	if slices.ContainsFunc(cases, func(o outcome) bool { return o.join == nil }) {
		return nil
	}
	sw, first, last := v.sw, cases[0].value, cases[len(cases)-1].value
	possible, _ := analysis.RangeAt(sw.Arg(0), sw, nil)
	var best *tablePlan
	try := func(window analysis.Range, stride uint64) {
		if plan := s.planTable(v, cases, window, stride, possible); plan != nil && (best == nil || plan.cost < best.cost) {
			best = plan
		}
	}
	window := analysis.NewRange(possible.Bits(), first, last)
	try(window, 1)
	// A few more rows may save the subtraction, or the range test.
	for _, wider := range [...]analysis.Range{analysis.NewRange(possible.Bits(), 0, last), possible} {
		if wider != window && wider.Includes(window) && len(cases) == len(v.cases) {
			try(wider, 1)
		}
	}
	if best == nil && len(cases) >= leastCasesForExtras {
		values := make([]switchCase, len(cases))
		for i, o := range cases {
			values[i] = o.switchCase
		}
		if stride := commonStride(sw, values); stride > 1 && (stride&(stride-1) == 0 || tableExtras.Get(s.c)) {
			try(window, stride)
		}
	}
	return best
}

// planTable lays the cases out over a window that holds no other case.
func (s *simplifier) planTable(v *valueSwitch, cases []outcome, window analysis.Range, stride uint64, possible analysis.Range) *tablePlan {
	const mostSparseRows = 64
	first, last := window.Bounds()
	lastRow := distance(v.sw, first, last) / stride
	dense := isDense(len(cases), lastRow)
	if !dense && lastRow >= mostSparseRows || !s.canScale(v.sw.Arg(0).Type(), stride) {
		return nil
	}
	plan := &tablePlan{first: first, stride: stride, cases: cases, rows: make([]*outcome, lastRow+1)}
	for i := range cases {
		plan.rows[distance(v.sw, first, cases[i].value)/stride] = &cases[i]
	}
	plan.tested = len(cases) < len(v.cases) || hasDefault(v.sw) && (stride > 1 || !window.Includes(possible))
	if !s.fillHoles(v, plan) || !s.findVariableEntry(v, plan) {
		return nil
	}
	for i := range v.phis {
		column, ok := s.planColumn(v, plan, i)
		if !ok || column.kind == arrayColumn && !dense || !s.canScale(column.typ, column.scale()) {
			return nil
		}
		plan.columns, plan.cost = append(plan.columns, column), plan.cost+column.cost()
	}
	// With nothing to look up, what is left is a chain of compares, which would become this switch again.
	if plan.cost == 0 && len(cases) < len(v.cases) {
		return nil
	}
	if plan.tested {
		plan.reusers = s.comparesOfDefault(v, plan)
	}
	plan.cost += plan.indexCost() - 2*len(plan.reusers)
	return plan
}

// indexCost counts the instructions that come before the lookup.
func (plan *tablePlan) indexCost() (cost int) {
	if plan.first != 0 {
		cost++
	}
	if plan.tested {
		cost += 2
	}
	if plan.holeMask != 0 {
		cost += 3
	}
	return cost
}

// fillHoles provides for the rows that have no case, and reports whether it could.
func (s *simplifier) fillHoles(v *valueSwitch, plan *tablePlan) bool {
	if len(plan.rows) == len(plan.cases) || !hasDefault(v.sw) {
		return true
	}
	fits := v.otherwise.join != nil
	for i, result := range v.otherwise.results {
		same := !slices.ContainsFunc(plan.cases, func(o outcome) bool { return o.results[i] != result })
		fits = fits && (same || isTableConstant(result))
	}
	for i, row := range plan.rows {
		if row == nil && fits {
			plan.rows[i] = &v.otherwise
		} else if row != nil && !fits {
			plan.holeMask |= 1 << i
		}
	}
	return fits || switchToLookup.Get(s.c) && len(plan.cases) >= leastCasesForExtras && len(plan.rows) <= s.widestInt()
}

// widestInt returns the width of the widest integer that a mask or a bitmap may be.
func (s *simplifier) widestInt() int { return min(s.f.Layout().WidestLegalInt(), 64) }

// findVariableEntry reports whether at most one case has a result of its own that no table can hold.
func (s *simplifier) findVariableEntry(v *valueSwitch, plan *tablePlan) bool {
	for column := range v.phis {
		if plan.uniformResult(column) != nil {
			continue
		}
		for i := range plan.cases {
			if o := &plan.cases[i]; !isTableConstant(o.results[column]) && o != plan.variable {
				if plan.variable != nil || len(plan.cases) <= leastCasesForExtras || !tableExtras.Get(s.c) {
					return false
				}
				plan.variable = o
			}
		}
	}
	return true
}

// uniformResult returns the value that every row gives a phi, or nil if they differ.
func (plan *tablePlan) uniformResult(column int) *ir.Value {
	result := plan.cases[0].results[column]
	if slices.ContainsFunc(plan.rows, func(row *outcome) bool { return row != nil && row.results[column] != result }) {
		return nil
	}
	return result
}

func (s *simplifier) buildTable(v *valueSwitch, plan *tablePlan) {
	sw, head, x := v.sw, v.sw.Block(), v.sw.Arg(0)
	inTable := make([]bool, sw.NumArgs())
	for _, o := range plan.cases {
		inTable[o.edge.Index] = true
	}
	weights := splitWeights(sw, func(e ir.Edge) bool { return inTable[e.Index] })

	rest := isolateSwitch(sw, "switch.rest")
	for i := len(inTable) - 1; i > 0; i-- {
		if inTable[i] {
			rest.Out(i).Remove()
		}
	}
	lookup := s.f.NewBlock("switch.lookup", head)
	at := ir.AtEnd(head)
	index, next := plan.buildIndex(at, x), lookup
	if plan.holeMask != 0 {
		next = s.f.NewBlock("switch.holes", head)
		check := ir.AtEnd(next).WithLoc(sw.DebugLoc())
		setOdds(check.CondBr(readBitmap(check, plan.holeMask, len(plan.rows), ir.I1, index), lookup, rest), weights)
	}
	if plan.tested {
		inRange := at.Cmp(ir.ULT, index, ir.Int(x.Type(), int64(len(plan.rows)))).SetName("switch.inrange")
		setOdds(at.CondBr(inRange, next, rest), weights)
		s.reuseRangeTest(inRange, plan.reusers)
	} else {
		at.Br(next)
	}

	at = ir.AtEnd(lookup).WithLoc(sw.DebugLoc())
	results := make([]*ir.Value, len(v.phis))
	var isVariable *ir.Value
	for i, column := range plan.columns {
		results[i] = s.buildColumn(at, plan, column, x, index)
		if o := plan.variable; o != nil && o.results[i] != results[i] && !isTableConstant(o.results[i]) {
			if isVariable == nil {
				isVariable = at.Cmp(ir.EQ, x, intOf(x.Type(), o.value))
			}
			results[i] = at.Select(isVariable, o.results[i], results[i]).SetName("switch.select")
		}
	}
	at.Br(v.join)
	s.arrive(v, lookup.Out(0), append(slices.Clip(plan.cases), v.otherwise), results)
	s.dropIfDead(index)
	s.touch(rest)
	s.touch(next)
	s.touch(lookup)
	s.countTable(v, plan)
}

func (s *simplifier) countTable(v *valueSwitch, plan *tablePlan) {
	s.did("switch-to-table")
	if plan.holeMask != 0 {
		s.did("table-with-hole-mask")
	}
	if plan.stride > 1 {
		s.did("table-with-stride")
	}
	if plan.variable != nil {
		s.did("table-with-variable-entry")
	}
	if len(plan.cases) < len(v.cases) {
		s.did("table-with-outlier")
	}
}

// buildIndex builds (x - first) / stride. Multiplying by the inverse of the stride's
// odd part and rotating out the rest is exact for a multiple. It is also one to one,
// so no other value gives the index of a row.
func (plan *tablePlan) buildIndex(at *ir.Builder, x *ir.Value) *ir.Value {
	index, shift := subtract(at, x, plan.first, "switch.index"), bits.TrailingZeros64(plan.stride)
	if odd := plan.stride >> shift; odd > 1 {
		index = at.Mul(index, intOf(x.Type(), modularInverse(odd)))
	}
	return rotateRight(at, index, shift)
}

// modularInverse returns the n for which odd*n wraps round to 1. Each of Newton's steps doubles the correct bits.
func modularInverse(odd uint64) uint64 {
	n := odd
	for odd*n != 1 {
		n *= 2 - odd*n
	}
	return n
}

// A defaultTest compares a phi with a constant, and has one outcome for every row and the other for the default.
type defaultTest struct {
	compare *ir.Value
	inTable bool
}

// comparesOfDefault finds the comparisons that only ask whether the switch took its default.
func (s *simplifier) comparesOfDefault(v *valueSwitch, plan *tablePlan) []defaultTest {
	b := v.sw.Block()
	if v.otherwise.join == nil || v.join == b || len(plan.cases) < len(v.cases) || len(plan.cases) < len(plan.rows) {
		return nil
	}
	for pred := range v.join.Preds() {
		if pred != b && pred.OnlyPred() != b {
			return nil
		}
	}
	var tests []defaultTest
	for compare := v.join.FirstNonPhi(); compare != nil; compare = compare.Next() {
		if compare.Op() != ir.ICmp || compare.Type() != ir.I1 || !compare.Arg(1).IsConst() {
			continue
		}
		column := slices.Index(v.phis, compare.Arg(0))
		if column < 0 {
			continue
		}
		gives := func(o outcome, holds bool) bool {
			return analysis.Fold(compare, []*ir.Value{o.results[column], compare.Arg(1)}) == ir.Bool(holds)
		}
		for _, holds := range [...]bool{false, true} {
			if gives(v.otherwise, !holds) && !slices.ContainsFunc(plan.cases, func(o outcome) bool { return !gives(o, holds) }) {
				tests = append(tests, defaultTest{compare, holds})
			}
		}
	}
	return tests
}

func (s *simplifier) reuseRangeTest(inRange *ir.Value, tests []defaultTest) {
	for _, test := range tests {
		if test.inTable {
			test.compare.Replace(inRange)
		} else {
			test.compare.Replace(ir.Before(test.compare).Not(inRange))
		}
		s.did("table-range-test-reused")
	}
}
