package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/match"
)

// This file turns switches that make only a two-way choice into branches.

// branchOnSelect handles a switch on one of two constants.
//
//	switch c ? 1 : 5    =>    br c, (target of 1), (target of 5)
func (s *simplifier) branchOnSelect(sw *ir.Value) bool {
	choice := sw.Arg(0)
	if choice.Op() != ir.Select || choice.Arg(1).Op() != ir.ConstInt || choice.Arg(2).Op() != ir.ConstInt {
		return false
	}
	taken := [...]ir.Edge{edgeFor(sw.Block(), choice.Arg(1)), edgeFor(sw.Block(), choice.Arg(2))}
	weights, ok := choice.Weights()
	if all, weighted := sw.Weights(); weighted {
		weights, ok = []uint64{all[taken[0].Index], all[taken[1].Index]}, true
	}
	sw.SetWeights()
	if br := s.replaceByBranch(sw, choice.Arg(0), taken[0].To(), taken[1].To()); ok {
		setOdds(br, weights)
	}
	return s.did("switch-on-select")
}

// branchOnThreeWay handles a three-way comparison of which two outcomes go to one place.
//
//	switch ucmp(x, y) { -1: A; default: B }    =>    br x < y, A, B
func (s *simplifier) branchOnThreeWay(sw *ir.Value) bool {
	order := sw.Arg(0)
	preds := [...]ir.Pred{ir.ULT, ir.EQ, ir.UGT}
	switch {
	case order.OnlyUser() == nil:
		return false
	case order.Intrinsic() == "llvm.scmp":
		preds = [...]ir.Pred{ir.SLT, ir.EQ, ir.SGT}
	case order.Intrinsic() != "llvm.ucmp":
		return false
	}
	var targets [3]*ir.Block
	for i := range targets {
		targets[i] = edgeFor(sw.Block(), ir.Int(order.Type(), int64(i-1))).To()
	}
	for i, pred := range preds {
		if others := targets[(i+1)%3]; others == targets[(i+2)%3] {
			s.replaceByBranch(sw, ir.Before(sw).Cmp(pred, order.Arg(0), order.Arg(1)), targets[i], others)
			return s.did("switch-on-three-way")
		}
	}
	return false
}

// branchOnRange handles a switch with two targets, one of which takes a run of cases.
//
//	switch x { 3, 4, 5: A; default: B }    =>    br x - 3 < 3, A, B
func (s *simplifier) branchOnRange(sw *ir.Value, cases []switchCase) bool {
	if !switchRangeToICmp.Get(s.c) {
		return false
	}
	// The run follows the cases of the first target, or is all the cases if there is a default.
	outside, run := sw.Block().Succ(0), cases
	if !hasDefault(sw) {
		outside = cases[0].edge.To()
		isOutside := func(c switchCase) bool { return c.edge.To() == outside }
		for len(run) > 0 && isOutside(run[0]) {
			run = run[1:]
		}
		for len(run) > 0 && isOutside(run[len(run)-1]) {
			run = run[:len(run)-1]
		}
	}
	if len(run) == 0 {
		return false
	}
	inside, first, last := run[0].edge.To(), run[0].value, run[len(run)-1].value
	if slices.ContainsFunc(run, func(c switchCase) bool { return c.edge.To() != inside }) ||
		hasDefault(sw) && distance(sw, first, last) != uint64(len(run)-1) {
		return false
	}
	values := analysis.NewRange(sw.Arg(0).Type().Bits(), first, last)
	if values.IsFull() {
		return false
	}
	s.replaceByBranch(sw, testRange(ir.Before(sw), sw.Arg(0), values).SetName("switch"), inside, outside)
	return s.did("switch-to-range-test")
}

// dropClamp lets the default do the work of a clamp.
//
//	switch umin(x, 2) { 0: A; 1: B; 2: C }    =>    switch x { 0: A; 1: B; default: C }
func (s *simplifier) dropClamp(sw *ir.Value) bool {
	clamp := sw.Arg(0)
	if clamp.Op() != ir.Call {
		return false
	}
	var x *ir.Value
	var limit uint64
	if !match.OneUse(match.Intrinsic("llvm.umin", match.Bind(&x), match.Uint(&limit)))(clamp) {
		return false
	}
	b := sw.Block()
	if atLimit := edgeFor(b, clamp.Arg(1)); atLimit.Index > 0 {
		if hasDefault(sw) {
			return false
		}
		b.Out(0).Redirect(atLimit.To())
		moveWeight(sw, atLimit, b.Out(0))
	}
	for i := sw.NumArgs() - 1; i > 0; i-- {
		if n, _ := sw.Arg(i).Uint64(); n >= limit {
			b.Out(i).Remove()
		}
	}
	if analysis.MayBeUndefined(x) {
		x = ir.Before(sw).Freeze(x) // the clamp hid the undef bits of a value that is sure to be large
	}
	sw.SetArg(0, x)
	s.dropIfDead(clamp)
	return s.did("switch-on-clamp")
}

// moveWeight gives one edge of a switch the weight of another, which is left with none.
func moveWeight(sw *ir.Value, from, to ir.Edge) {
	if weights, ok := sw.Weights(); ok {
		weights[to.Index], weights[from.Index] = weights[from.Index], 0
		sw.SetWeights(weights...)
	}
}
