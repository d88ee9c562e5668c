package transform

import (
	"math"

	"github.com/llpass/llpass/framework/ir"
)

// Branch weights are ratios, and stay right when they are copied. The counts of a
// function's entry and of its calls are absolute, so a copy and its original share them.

// shareProfile works out which part of the callee's runs were from this call.
func (s *inlineSite) shareProfile() {
	s.share = -1
	total, ok := s.callee.EntryCount()
	if !ok || total == 0 {
		return
	}
	runs, ok := s.caller.EntryCount()
	if !ok {
		return
	}
	s.share = min(float64(runs)*s.runs[s.call]/float64(total), 1)
}

// leaveProfile takes the inlined share from the callee's counts.
func (s *inlineSite) leaveProfile() {
	if s.share <= 0 {
		return
	}
	g := s.callee.Global()
	g.SetMeta("prof", scaleCounts(g.Meta("prof"), 1-s.share, func(i int) bool { return i == 1 }))
	for v := range s.callee.Instrs() {
		if v.Op().IsCall() {
			scaleCallCount(v, 1-s.share)
		}
	}
}

func scaleCallCount(call *ir.Value, factor float64) {
	switch prof := call.Meta("prof"); {
	case prof.At(0).Text() == "branch_weights" && prof.Len() == 2:
		call.SetMeta("prof", scaleCounts(prof, factor, func(i int) bool { return i == 1 }))
	case prof.At(0).Text() == "VP": // a kind and the total, then values and their counts
		call.SetMeta("prof", scaleCounts(prof, factor, func(i int) bool { return i >= 2 && i%2 == 0 }))
	}
}

func scaleCounts(prof ir.Meta, factor float64, isCount func(i int) bool) ir.Meta {
	elems := make([]ir.Meta, prof.Len())
	for i := range elems {
		elems[i] = prof.At(i)
		if c := elems[i].Const(); c != nil && isCount(i) {
			if count, ok := c.Uint64(); ok && count < math.MaxInt64/2 { // all ones is a mark
				elems[i] = ir.MetaConst(ir.Int(c.Type(), int64(math.Round(float64(count)*factor))))
			}
		}
	}
	return ir.MetaTuple(elems...)
}
