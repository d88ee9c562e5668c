package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// This file simplifies the blocks that a switch leads to.

// absorbCompares settles a comparison of a switch's value that one of its targets starts with.
func (s *simplifier) absorbCompares(sw *ir.Value) bool {
	x, b := sw.Arg(0), sw.Block()
	if x.IsConst() || x.OnlyUser() != nil {
		return false
	}
	changed := false
	for i := b.NumSuccs() - 1; i >= 0; i-- {
		arm := b.Succ(i)
		test := arm.First()
		if singlePred(arm) != b || test.Op() != ir.ICmp || test.Arg(0) != x || test.Arg(1).Op() != ir.ConstInt {
			continue
		}
		switch {
		case i > 0:
			settleCompare(test, analysis.SimplifyCmp(test.Pred(), sw.Arg(i), test.Arg(1)))
		case !test.Pred().IsEquality():
			continue
		case edgeFor(b, test.Arg(1)).Index > 0:
			settleCompare(test, ir.Bool(test.Pred() == ir.NE))
		case !s.addCaseForCompare(sw, test):
			continue
		}
		s.touch(arm)
		changed = s.did("switch-absorbed-compare")
	}
	return changed
}

// settleCompare replaces a comparison by its outcome, and a select that comes next by the arm that it picks.
func settleCompare(test, outcome *ir.Value) {
	next := test.Next()
	test.Replace(outcome)
	if next.Op() == ir.Select && next.Arg(0) == outcome {
		if picked := analysis.SimplifySelect(outcome, next.Arg(1), next.Arg(2)); picked != next {
			next.Replace(picked)
		}
	}
}

// addCaseForCompare gives a switch a case for the constant that its default compares
// with, if all that the default does is to hand the outcome to phis.
//
//	default: r = x == 7    =>    7: r = true; default: r = false
func (s *simplifier) addCaseForCompare(sw, test *ir.Value) bool {
	b, arm, result := sw.Block(), test.Block(), test
	matches := test.Pred() == ir.EQ
	ifEqual := ir.Bool(matches)
	if next := test.Next(); next.Op() == ir.Select && test.OnlyUser() == next && next.Arg(0) == test {
		result, ifEqual = next, analysis.SimplifySelect(ifEqual, next.Arg(1), next.Arg(2))
	}
	join, phi := jumpTarget(arm), result.OnlyUser()
	if result.Next() != arm.Terminator() || join == nil || phi == nil || phi.Op() != ir.Phi || phi.Block() != join || arm.Out(0).Input(phi) != result {
		return false
	}
	equal := s.f.NewBlock("switch.edge", b)
	ir.AtEnd(equal).WithLoc(sw.DebugLoc()).Br(join)
	copyInputs(equal.Out(0), arm.Out(0))
	equal.Out(0).SetInput(phi, ifEqual)
	forgetVariables(recordsIn(arm), equal)
	added := sw.AddCase(test.Arg(1), equal)
	if weights, ok := sw.Weights(); ok {
		weights[added.Index] = weights[0] / 2
		weights[0] -= weights[added.Index]
		sw.SetWeights(weights...)
	}
	settleCompare(test, ir.Bool(!matches))
	s.touch(equal)
	return true
}

// mergeEmptyArms makes cases share one of the empty blocks that give a successor the same phi inputs.
func (s *simplifier) mergeEmptyArms(sw *ir.Value) bool {
	// Arms are told apart by their first inputs, and only a few that share those are compared.
	type armKey struct {
		join   *ir.Block
		inputs [3]*ir.Value
	}
	const mostCompared = 8
	var kept map[armKey][]*ir.Block
	b, changed := sw.Block(), false
	for i := range b.NumSuccs() {
		arm := b.Succ(i)
		if arm.NumPreds() == 0 || arm.In(0) != b.Out(i) || !isBare(arm) || jumpTarget(arm) == nil ||
			arm.OnlyPred() != b || arm.Address() != nil {
			continue
		}
		key := armKey{join: arm.Succ(0)}
		for n, phi := 0, key.join.First(); n < len(key.inputs) && phi.Op() == ir.Phi; n, phi = n+1, phi.Next() {
			key.inputs[n] = arm.Out(0).Input(phi)
		}
		if kept == nil {
			kept = map[armKey][]*ir.Block{}
		}
		twins := kept[key]
		if k := slices.IndexFunc(twins, func(twin *ir.Block) bool { return sameInputs(twin.Out(0), arm.Out(0)) }); k >= 0 {
			mergeRecords(twins[k].Terminator(), arm.Terminator())
			for _, e := range edgesInto(arm) {
				e.Redirect(twins[k])
			}
			changed = s.did("switch-merged-arm")
		} else if len(twins) < mostCompared {
			kept[key] = append(twins, arm)
		}
	}
	return changed
}

// forwardCondition gives a phi the value of a switch in place of equal case constants,
// where that makes inputs the same, so that their arms can merge.
//
//	switch x { 1: r = 1; 2: r = 2 }    =>    switch x { 1, 2: r = x }
func (s *simplifier) forwardCondition(sw *ir.Value) bool {
	x, b := sw.Arg(0), sw.Block()
	if !forwardSwitchCond.Get(s.c) || x.IsConst() {
		return false
	}
	// An edge that no other shares its phi inputs with is taken only for its own case.
	edgesTo := make(map[*ir.Block]int)
	for succ := range b.Succs() {
		edgesTo[succ]++
	}
	var found []ir.Use
	equalInputs := make(map[*ir.Value]int) // by phi
	for i := range b.NumSuccs() {
		e := b.Out(i)
		alone := i > 0 && edgesTo[e.To()] == 1
		if arm := e.To(); isBare(arm) && jumpTarget(arm) != nil {
			e, alone = arm.Out(0), alone && arm.NumPreds() == 1
		}
		for phi := e.To().First(); phi.Op() == ir.Phi; phi = phi.Next() {
			if input := e.Input(phi); input == x {
				equalInputs[phi]++
			} else if alone && input == sw.Arg(i) {
				equalInputs[phi]++
				found = append(found, ir.Use{User: phi, Index: e.PredIndex()})
			}
		}
	}
	changed := false
	for _, use := range found {
		if equalInputs[use.User] > 1 {
			use.Set(x)
			s.touch(use.User.Block())
			changed = true
		}
	}
	return changed && s.did("switch-forwarded-value")
}
