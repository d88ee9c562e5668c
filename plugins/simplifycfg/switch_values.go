package simplifycfg

import (
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// This file finds the switches that only choose values, and turns the smallest into selects.

// An outcome is what becomes of one edge of a switch that does nothing on the way to a join.
type outcome struct {
	switchCase
	join    *ir.Block   // nil if the edge does real work
	arm     *ir.Block   // between the switch and the join, or nil
	results []*ir.Value // for the join's phis; all are available at the switch
}

// outcomeOf follows an edge of a switch through at most one block, whose instructions must fold.
func outcomeOf(sw *ir.Value, c switchCase) outcome {
	const mostFolded = 8
	o, e := outcome{switchCase: c}, c.edge
	known, constants := make([]*ir.Value, 0, mostFolded+1), make([]*ir.Value, 0, mostFolded+1)
	if e.Index > 0 {
		known, constants = append(known, sw.Arg(0)), append(constants, sw.Arg(e.Index))
	}
	resolve := func(v *ir.Value) *ir.Value {
		if i := slices.Index(known, v); i >= 0 {
			return constants[i]
		}
		return v
	}
	if arm := e.To(); !arm.HasPhis() {
		if join := jumpTarget(arm); join == nil || !join.HasPhis() {
			return o
		}
		args := make([]*ir.Value, 0, 4)
		for v := arm.First(); v != arm.Terminator(); v = v.Next() {
			args = args[:0]
			for i := range v.NumArgs() {
				args = append(args, resolve(v.Arg(i)))
			}
			folded := analysis.SimplifyWith(v, args)
			if folded == nil || !folded.IsConst() || len(known) > mostFolded || !isUsedLocally(v) {
				return o
			}
			known, constants = append(known, v), append(constants, folded)
		}
		o.arm, e = arm, arm.Out(0)
	}
	o.join = e.To()
	for phi := o.join.First(); phi.Op() == ir.Phi; phi = phi.Next() {
		o.results = append(o.results, resolve(e.Input(phi)))
	}
	return o
}

// A valueSwitch is a switch whose cases, but for a few, only choose values for the phis of one block.
type valueSwitch struct {
	sw        *ir.Value
	join      *ir.Block
	phis      []*ir.Value
	cases     []outcome // all of them, in the order of sortedCases
	otherwise outcome   // has no join unless it is the same one
}

// maxOutliers is how many cases may be left out of a table, to be tested when its range test fails.
const maxOutliers = 2

// replaceByValues computes the values that a switch chooses, in place of jumping to them.
func (s *simplifier) replaceByValues(sw *ir.Value, cases []switchCase) bool {
	tables := switchToLookup.Get(s.c) || switchToArithmetic.Get(s.c)
	if !tables && len(cases) > 2*maxSwitchCasesPerResult.Get(s.c) {
		return false
	}
	// Outliers lie at the ends, so the middle case is not one.
	v := valueSwitch{sw: sw, join: outcomeOf(sw, cases[len(cases)/2]).join}
	if v.join == nil {
		return false
	}
	s.outcomes = slices.Grow(s.outcomes[:0], len(cases))
	v.cases = s.outcomes
	strays := 0
	for _, c := range cases {
		o := outcomeOf(sw, c)
		if o.join != v.join {
			if strays++; strays > maxOutliers {
				return false
			}
			o.join = nil
		}
		v.cases = append(v.cases, o)
	}
	if o := outcomeOf(sw, switchCase{edge: sw.Block().Out(0)}); o.join == v.join {
		v.otherwise = o
	}
	v.phis = slices.Collect(v.join.Phis())
	return strays == 0 && s.replaceBySelects(&v) || tables && s.replaceByTable(&v)
}

// A caseGroup is the cases that have one result.
type caseGroup struct {
	result *ir.Value
	values []uint64
	edges  []ir.Edge
}

// replaceBySelects handles a switch that chooses among two or three constants for one phi.
//
//	switch x { 1: r = 10; 5: r = 20; default: r = 30 }    =>    r = x == 1 ? 10 : x == 5 ? 20 : 30
func (s *simplifier) replaceBySelects(v *valueSwitch) bool {
	sw, outcomes := v.sw, v.cases
	if hasDefault(sw) {
		if v.otherwise.join == nil {
			return false
		}
		outcomes = append(slices.Clip(outcomes), v.otherwise)
	}
	column, ok := onlyVaryingColumn(outcomes)
	if !ok {
		return false
	}
	groups, fallback := s.groupCases(v, column)
	if fallback == nil {
		return false
	}
	at, result := ir.Before(sw), fallback
	for i, group := range slices.Backward(groups) {
		test := group.membership(sw)(at)
		if result = selectConstant(at, test, group.result, result); result.Op() == ir.Select && i == 0 {
			setOdds(result, splitWeights(sw, func(e ir.Edge) bool { return slices.Contains(group.edges, e) }))
		}
	}
	results := slices.Clone(outcomes[0].results)
	results[column] = result
	b := sw.Block()
	at.Br(v.join)
	s.arrive(v, b.Out(0), outcomes, results)
	s.dropIfDead(sw.Arg(0))
	return s.did("switch-to-select")
}

func selectConstant(at *ir.Builder, cond, x, y *ir.Value) *ir.Value {
	if x == ir.Bool(true) && y == ir.Bool(false) {
		return cond
	}
	return at.Select(cond, x, y).SetName("switch.select")
}

// onlyVaryingColumn returns which phi gets different constants, if the others always get the same value.
func onlyVaryingColumn(outcomes []outcome) (column int, ok bool) {
	varying := 0
	for i, first := range outcomes[0].results {
		if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.results[i] != first }) {
			column, varying = i, varying+1
		}
	}
	variable := slices.ContainsFunc(outcomes, func(o outcome) bool { return !o.results[column].IsConst() })
	return column, varying == 0 || varying == 1 && !variable
}

// groupCases returns the groups to test for, and the result if no test holds. That
// is nil if the tests would cost more than the switch.
func (s *simplifier) groupCases(v *valueSwitch, column int) (groups []caseGroup, fallback *ir.Value) {
	if hasDefault(v.sw) {
		fallback = v.otherwise.results[column]
	}
	for _, o := range v.cases {
		result := o.results[column]
		if result == fallback {
			continue
		}
		i := slices.IndexFunc(groups, func(group caseGroup) bool { return group.result == result })
		if i < 0 {
			i, groups = len(groups), append(groups, caseGroup{result: result})
		}
		if i == 2 || len(groups[i].values) >= maxSwitchCasesPerResult.Get(s.c) {
			return nil, nil
		}
		groups[i].values, groups[i].edges = append(groups[i].values, o.value), append(groups[i].edges, o.edge)
	}
	if fallback == nil {
		// With no default, one group needs no test: let it be the larger, or one that has none.
		last := len(groups) - 1
		if groups[0].membership(v.sw) == nil || len(groups[last].values) == 1 && len(groups[0].values) > 1 {
			slices.Reverse(groups)
		}
		groups, fallback = groups[:last], groups[last].result
	}
	for _, group := range groups {
		if group.membership(v.sw) == nil || len(groups) > 1 && len(group.values) > 1 {
			return nil, nil
		}
	}
	return groups, fallback
}

// membership returns what builds a test of whether the value of a switch is in
// the group, or nil if that would take more than three instructions.
func (group caseGroup) membership(sw *ir.Value) func(*ir.Builder) *ir.Value {
	x, t := sw.Arg(0), sw.Arg(0).Type()
	values, first := group.values, group.values[0]
	var differing, offsets uint64
	for _, n := range values {
		differing, offsets = differing|(n^first), offsets|distance(sw, first, n)
	}
	masked := func(at *ir.Builder, x *ir.Value, free, n uint64) *ir.Value {
		return at.Cmp(ir.EQ, at.And(x, intOf(t, ^free)).SetName("switch.masked"), intOf(t, n&^free))
	}
	run := analysis.NewRange(t.Bits(), first, values[len(values)-1])
	switch {
	case distance(sw, first, values[len(values)-1]) == uint64(len(values)-1) && !run.IsFull():
		return func(at *ir.Builder) *ir.Value { return testRange(at, x, run) }
	case len(values) == 1<<bits.OnesCount64(differing):
		return func(at *ir.Builder) *ir.Value { return masked(at, x, differing, first) }
	case len(values) == 2:
		return func(at *ir.Builder) *ir.Value {
			return at.Or(at.Cmp(ir.EQ, x, intOf(t, first)), at.Cmp(ir.EQ, x, intOf(t, values[1])))
		}
	case len(values) == 1<<bits.OnesCount64(offsets):
		return func(at *ir.Builder) *ir.Value { return masked(at, subtract(at, x, first, "switch.offset"), offsets, 0) }
	}
	return nil
}

// arrive gives the join its results along the new edge e, which stands for the outcomes.
func (s *simplifier) arrive(v *valueSwitch, e ir.Edge, outcomes []outcome, results []*ir.Value) {
	for i, phi := range v.phis {
		e.SetInput(phi, results[i])
	}
	passed := map[*ir.Block]bool{}
	for _, o := range outcomes {
		if o.arm != nil && !passed[o.arm] {
			passed[o.arm] = true
			forgetVariables(recordsIn(o.arm), v.join)
		}
	}
	s.touch(v.join)
}
