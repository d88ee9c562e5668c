package simplifycfg

import (
	"cmp"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// This file holds the order of the rewrites of a switch, and what they share. A switch
// on undef or poison is undefined, so they may all use its value more than once.

// simplifySwitch makes one rewrite of the Switch sw.
func (s *simplifier) simplifySwitch(sw *ir.Value) bool {
	if s.branchOnSelect(sw) || s.absorbCompares(sw) || s.mergeEmptyArms(sw) {
		return true
	}
	if sw.Arg(0).Type().Bits() > 64 || sw.NumArgs() == 1 {
		return false
	}
	if s.dropClamp(sw) || s.pruneCases(sw) || s.branchOnThreeWay(sw) {
		return true
	}
	cases := s.sortedCases(sw)
	// With no default, a table of exponents needs no test, whereas one with outliers does.
	if switchToLookup.Get(s.c) && !hasDefault(sw) && s.switchOnExponent(sw, cases) {
		return true
	}
	return s.branchOnRange(sw, cases) || s.replaceByValues(sw, cases) || s.forwardCondition(sw) ||
		s.switchOnExponent(sw, cases) || s.rescaleCases(sw, cases)
}

// A switchCase is a case of a switch on at most 64 bits.
type switchCase struct {
	value uint64
	edge  ir.Edge
}

// sortedCases returns the cases in rising order, as integers wrap round: starting after
// the widest gap, so that they span as little as they can.
func (s *simplifier) sortedCases(sw *ir.Value) []switchCase {
	n := sw.NumArgs() - 1
	s.cases = slices.Grow(s.cases[:0], 2*n)
	cases := s.cases[:n]
	for i := range cases {
		value, _ := sw.Arg(i + 1).Uint64()
		cases[i] = switchCase{value, sw.Block().Out(i + 1)}
	}
	slices.SortFunc(cases, func(x, y switchCase) int { return cmp.Compare(x.value, y.value) })
	start, widest := 0, distance(sw, cases[len(cases)-1].value, cases[0].value)
	for i := 1; i < len(cases); i++ {
		if gap := cases[i].value - cases[i-1].value; gap > widest {
			start, widest = i, gap
		}
	}
	return append(cases, cases[:start]...)[start:]
}

// distance returns how far it is from one value of a switch up to another.
func distance(sw *ir.Value, from, to uint64) uint64 { return wrap(sw.Arg(0).Type(), to-from) }

// wrap cuts n to an integer type of at most 64 bits.
func wrap(t *ir.Type, n uint64) uint64 { return n << (64 - t.Bits()) >> (64 - t.Bits()) }

func intOf(t *ir.Type, n uint64) *ir.Value { return ir.Int(t, int64(n)) }

// isDense reports whether n cases fill enough of the values from 0 to last to be worth a table.
func isDense(n int, last uint64) bool {
	const leastPercent = 40
	return last < uint64(n)*100/leastPercent
}

// hasDefault reports whether a switch may take its default edge.
func hasDefault(sw *ir.Value) bool { return sw.Block().Succ(0).FirstNonPhi().Op() != ir.Unreachable }

// splitWeights returns the weight of the edges of a switch that are chosen, and that of the rest; or nil.
func splitWeights(sw *ir.Value, chosen func(ir.Edge) bool) []uint64 {
	weights, ok := sw.Weights()
	if !ok {
		return nil
	}
	sides := make([]uint64, 2)
	for i, weight := range weights {
		if chosen(sw.Block().Out(i)) {
			sides[0] += weight
		} else {
			sides[1] += weight
		}
	}
	return sides
}

// setOdds gives a new branch or select its weights, if they say anything.
func setOdds(v *ir.Value, weights []uint64) {
	if sum(weights) > 0 {
		v.SetWeights(weights...)
	}
}

// replaceByBranch puts a branch between two of its targets in place of a switch, and returns it.
func (s *simplifier) replaceByBranch(sw, cond *ir.Value, ifTrue, ifFalse *ir.Block) *ir.Value {
	weights := splitWeights(sw, func(e ir.Edge) bool { return e.To() == ifTrue })
	br := ir.Before(sw).CondBr(cond, ifTrue, ifFalse)
	setOdds(br, weights)
	br.SetMeta("unpredictable", sw.Meta("unpredictable"))
	s.dropIfDead(sw.Arg(0))
	return br
}

// isolateSwitch moves a switch to a new block of its own, and leaves the debug records before it where they were.
func isolateSwitch(sw *ir.Value, name string) *ir.Block {
	head := sw.Block()
	tail := head.SplitBefore(sw, name)
	for r := range sw.Records() {
		ir.AtEnd(head).CopyRecord(r)
		r.Remove()
	}
	return tail
}

// subtract builds x - n.
func subtract(at *ir.Builder, x *ir.Value, n uint64, name string) *ir.Value {
	if wrap(x.Type(), n) == 0 {
		return x
	}
	return at.Add(x, intOf(x.Type(), -n)).SetName(name)
}

// testRange builds the cheapest test of whether x is in r, which is neither empty nor full.
func testRange(at *ir.Builder, x *ir.Value, r analysis.Range) *ir.Value {
	t := x.Type()
	first, last := r.Bounds()
	signedMin := uint64(1) << (t.Bits() - 1)
	switch end := wrap(t, last+1); {
	case first == last:
		return at.Cmp(ir.EQ, x, intOf(t, first))
	case end == 0:
		return at.Cmp(ir.UGE, x, intOf(t, first))
	case end == signedMin && first != 0:
		return at.Cmp(ir.SGE, x, intOf(t, first))
	case first == signedMin:
		return at.Cmp(ir.SLT, x, intOf(t, end))
	default:
		return at.Cmp(ir.ULT, subtract(at, x, first, "switch.offset"), intOf(t, end-first))
	}
}
