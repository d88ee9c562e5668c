package simplifycfg

import (
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// This file removes, adds and renumbers the cases of a switch that stays one.

// A valueSet holds every value that an integer may have.
type valueSet struct {
	bounds analysis.Range
	known  analysis.KnownBits
	listed []uint64 // if not nil, it is one of these too
}

func (set valueSet) contains(n uint64) bool {
	return set.bounds.Contains(n) && set.known.Allows(n) && (set.listed == nil || slices.Contains(set.listed, n))
}

// members lists the set, if that means trying no more than limit values of type t.
func (set valueSet) members(t *ir.Type, limit int) ([]uint64, bool) {
	var tried []uint64
	free := wrap(t, ^(set.known.Zero | set.known.One))
	first, last := set.bounds.Bounds()
	switch span := wrap(t, last-first); {
	case set.listed != nil:
		tried = slices.Clone(set.listed)
	case span < uint64(limit):
		for i := range span + 1 {
			tried = append(tried, wrap(t, first+i))
		}
	case bits.OnesCount64(free) < bits.Len(uint(limit)):
		tried = append(tried, set.known.One)
		for subset := free; subset != 0; subset = (subset - 1) & free {
			tried = append(tried, set.known.One|subset)
		}
	default:
		return nil, false
	}
	return slices.DeleteFunc(tried, func(n uint64) bool { return !set.contains(n) }), true
}

// constantChoices returns the constants that v chooses from through phis and selects, or nil if there may be others.
func constantChoices(v *ir.Value) []uint64 {
	const mostSeen = 32
	if v.Op() != ir.Phi && v.Op() != ir.Select {
		return nil
	}
	var choices []uint64
	seen := append(make([]*ir.Value, 0, mostSeen), v)
	for i := 0; i < len(seen); i++ {
		v = seen[i]
		if n, ok := v.Uint64(); ok {
			choices = append(choices, n)
			continue
		}
		if v.Op() != ir.Phi && v.Op() != ir.Select || v.NumArgs() > 8*mostSeen {
			return nil
		}
		for k, arg := range v.Args() {
			if k == 0 && v.Op() == ir.Select || slices.Contains(seen, arg) {
				continue
			}
			if len(seen) == mostSeen {
				return nil
			}
			seen = append(seen, arg)
		}
	}
	return choices
}

// pruneCases removes the cases that the value of a switch cannot have, or its default
// if the cases cover them all.
func (s *simplifier) pruneCases(sw *ir.Value) bool {
	x, b := sw.Arg(0), sw.Block()
	set := valueSet{known: analysis.KnownBitsAt(x, sw, nil), listed: constantChoices(x)}
	set.bounds, _ = analysis.RangeAt(x, sw, nil)
	cases := sw.NumArgs() - 1
	for i := cases; i > 0; i-- {
		if n, _ := sw.Arg(i).Uint64(); !set.contains(n) {
			b.Out(i).Remove()
		}
	}
	if sw.NumArgs()-1 < cases {
		return s.did("switch-dead-cases")
	}
	if !hasDefault(sw) {
		return false
	}
	members, ok := set.members(x.Type(), 4*(cases+1))
	switch {
	case !ok || len(members) > cases+1:
		return false
	case len(members) == cases+1:
		// Naming the last value saves the range test of a jump table, which two cases do not get, nor an integer that no register holds.
		if cases < 3 || x.Type().Bits() > s.f.Layout().WidestLegalInt() {
			return false
		}
		var missing uint64 // every case is a member, and cancels out
		for _, n := range members {
			missing ^= n
		}
		for i := 1; i <= cases; i++ {
			n, _ := sw.Arg(i).Uint64()
			missing ^= n
		}
		moveWeight(sw, b.Out(0), sw.AddCase(intOf(x.Type(), missing), b.Succ(0)))
	default:
		moveWeight(sw, b.Out(0), b.Out(0))
	}
	b.Out(0).Redirect(s.unreachableBlock(b))
	return s.did("switch-dead-default")
}

// leastCasesToRenumber is the least that code generators make a jump table for.
const leastCasesToRenumber = 4

// mayRenumber reports whether a switch is too sparse for a jump table, and could be given other values.
func (s *simplifier) mayRenumber(sw *ir.Value, cases []switchCase) bool {
	x := sw.Arg(0)
	if len(cases) < leastCasesToRenumber || x.Type().Bits() > s.f.Layout().WidestLegalInt() ||
		isDense(len(cases), distance(sw, cases[0].value, cases[len(cases)-1].value)) {
		return false
	}
	// Threading a state machine saves the whole jump, and needs the switch to be on the state.
	for i := 0; x.Op() == ir.Phi && i < x.NumArgs(); i++ {
		if x.Arg(i).IsConst() && s.isLoopHeader(x.Block()) {
			return false
		}
	}
	return true
}

func renumberCases(sw, x *ir.Value, cases []switchCase, renumber func(uint64) uint64) {
	sw.SetArg(0, x)
	for _, c := range cases {
		sw.SetArg(c.edge.Index, intOf(x.Type(), renumber(c.value)))
	}
}

// switchOnExponent makes a switch on powers of two dense.
//
//	switch x { 1: A; 8: B; ... }    =>    if ctpop(x) == 1 { switch cttz(x) { 0: A; 3: B; ... } }
func (s *simplifier) switchOnExponent(sw *ir.Value, cases []switchCase) bool {
	x, t := sw.Arg(0), sw.Arg(0).Type()
	var all uint64
	for _, c := range cases {
		if bits.OnesCount64(c.value) != 1 {
			return false
		}
		all |= c.value
	}
	if !s.mayRenumber(sw, cases) || !s.target.HasCheapCttz(t) || !isDense(len(cases), uint64(bits.Len64(all)-1-bits.TrailingZeros64(all))) {
		return false
	}
	if hasDefault(sw) {
		head, otherwise := sw.Block(), sw.Block().Succ(0)
		weights := splitWeights(sw, func(e ir.Edge) bool { return e.Index > 0 })
		tail := isolateSwitch(sw, "switch.exponent")
		at := ir.AtEnd(head)
		isPower := at.Cmp(ir.EQ, at.Intrinsic("llvm.ctpop."+t.Mangled(), t, x), ir.Int(t, 1))
		setOdds(at.CondBr(isPower, tail, otherwise), weights)
		copyInputs(head.Out(1), tail.Out(0))
		s.touch(tail)
	}
	exponent := ir.Before(sw).Intrinsic("llvm.cttz."+t.Mangled(), t, x, ir.Bool(true))
	renumberCases(sw, exponent, cases, func(n uint64) uint64 { return uint64(bits.TrailingZeros64(n)) })
	return s.did("switch-on-exponent")
}

// rescaleCases makes a switch dense by dividing out a power of two. A value that
// is no multiple has its low bits rotated to the top, and so takes the default.
//
//	switch x { 4: A; 20: B; 36: C; ... }    =>    switch rotr(x - 4, 4) { 0: A; 1: B; 2: C; ... }
func (s *simplifier) rescaleCases(sw *ir.Value, cases []switchCase) bool {
	if !s.mayRenumber(sw, cases) {
		return false
	}
	first, shift := cases[0].value, bits.TrailingZeros64(commonStride(sw, cases))
	renumber := func(n uint64) uint64 { return distance(sw, first, n) >> shift }
	if !isDense(len(cases), renumber(cases[len(cases)-1].value)) {
		return false
	}
	at := ir.Before(sw)
	renumberCases(sw, rotateRight(at, subtract(at, sw.Arg(0), first, "switch.offset"), shift), cases, renumber)
	return s.did("switch-rescaled")
}

// commonStride returns the greatest number that divides the distances between two or more cases.
func commonStride(sw *ir.Value, cases []switchCase) uint64 {
	var stride uint64
	for _, c := range cases[1:] {
		for n := distance(sw, cases[0].value, c.value); n != 0; {
			stride, n = n, stride%n
		}
	}
	return stride
}

func rotateRight(at *ir.Builder, x *ir.Value, n int) *ir.Value {
	if n == 0 {
		return x
	}
	t := x.Type()
	return at.Intrinsic("llvm.fshl."+t.Mangled(), t, x, x, ir.Int(t, int64(t.Bits()-n)))
}
