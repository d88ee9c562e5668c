package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A role is what a branch is for.
type role uint8

const (
	failure role = iota // it leaves the loop when something has gone wrong
	exit                // it leaves the loop in the normal course of things
	fork                // both ways stay in the loop
)

// A test is a comparison that holds for a run of iterations, and could be dropped from those.
type test struct {
	leaf
	pass     ir.Edge // that its branch takes if all its leaves hold
	role     role
	always   bool     // it is made in every complete iteration
	relation relation // in the loop alone
}

func (t *test) branch() *ir.Value { return t.pass.From.Terminator() }

// A survey is what the branches of one loop are.
type survey struct {
	*nest
	loop  *analysis.Loop
	tests []*test

	counter  *counter // the exit that normally ends the loop, or nil
	restless bool     // it has another normal exit
	erratic  bool     // data may end it at once
	size     int

	profit   analysis.Profit
	dom      *ir.Dominators
	latches  []*ir.Block
	bypassed []*test // checks in arms that the settled forks never take
}

func newSurvey(ev *analysis.Evolution, profit analysis.Profit, l *analysis.Loop) *survey {
	f := l.Header().Func()
	s := &survey{nest: newNest(ev, l, l), loop: l, profit: profit, erratic: profit.MayEndAtOnce(l), dom: f.Dominators(), latches: l.Latches()}
	target := analysis.TargetOf(f)
	for v := range l.Instrs() {
		s.size += target.Size(v)
	}
	s.findCounter()
	var forks []*ir.Block
	for _, b := range l.Blocks() {
		switch {
		case b.Terminator().Op() != ir.CondBr:
			if b.Terminator().Op() == ir.Switch && l.IsExiting(b) {
				s.restless = true
			}
		case l.IsExiting(b):
			s.addExit(b)
		case len(l.Children()) == 0 && b.Succ(0) != b.Succ(1):
			forks = append(forks, b)
		}
	}
	s.joinArms()
	s.addForks(forks)
	if !slices.ContainsFunc(s.tests, func(t *test) bool { return !t.relation.isInvariant() }) {
		s.tests = nil // moving invariant tests alone is another pass's job
	}
	return s
}

// joinArms takes a check that each arm of a branch makes to be made in every iteration.
// Only the choice of a plan depends on that.
func (s *survey) joinArms() {
	const nearlyAll = 0.99
	shares := map[leaf]float64{}
	for _, t := range s.tests {
		if t.role == failure && !t.always {
			shares[t.leaf] += s.profit.Share(t.pass.From, s.loop)
		}
	}
	for _, t := range s.tests {
		t.always = t.always || t.role == failure && shares[t.leaf] >= nearlyAll
	}
}

// staying returns the edge of the CondBr that ends b and leaves the loop which stays in it.
func (s *survey) staying(b *ir.Block) (stay, leave ir.Edge) {
	if s.loop.Contains(b.Succ(0)) {
		return b.Out(0), b.Out(1)
	}
	return b.Out(1), b.Out(0)
}

// findCounter prefers the test at the bottom of the loop, and then the first.
// The only way out is no failure, even if a call of exit follows.
func (s *survey) findCounter() {
	onlyExit := len(s.loop.Exits()) == 1
	for _, b := range slices.Concat(s.latches, s.loop.Blocks()) {
		if b.Terminator().Op() != ir.CondBr || !s.loop.IsExiting(b) {
			continue
		}
		if _, leave := s.staying(b); onlyExit || !isFailure(leave.To()) {
			if s.counter = s.counterAt(b); s.counter != nil {
				return
			}
		}
	}
	s.counter = s.cursorBound()
}

func (s *survey) isAlways(b *ir.Block) bool {
	return !slices.ContainsFunc(s.latches, func(latch *ir.Block) bool { return !s.dom.Dominates(b, latch) })
}

// chanceOf returns how likely the profile makes e, and whether there is one.
func chanceOf(e ir.Edge) (float64, bool) {
	weights, ok := e.From.Terminator().Weights()
	if !ok || weights[0]+weights[1] == 0 {
		return 0, false
	}
	return float64(weights[e.Index]) / float64(weights[0]+weights[1]), true
}

func (s *survey) addExit(b *ir.Block) {
	const rarely = 0.001 // what __builtin_expect says is half of this
	pass, leave := s.staying(b)
	chance, profiled := chanceOf(leave)
	always, kind := s.isAlways(b), exit
	if s.counter != nil && b == s.counter.block && !s.counter.isBound {
		return
	}
	if profiled && chance < rarely || isFailure(leave.To()) {
		kind = failure
	}
	for _, c := range leavesOf(pass) {
		r, ok := s.relation(c)
		if invariant := s.loop.IsInvariant(c.cond) || ok && r.isLevel(); kind == exit && !invariant {
			s.restless = true
		}
		if kind == failure && (!ok || len(r.needs) > 0) {
			if bounded, is := s.boundedRelation(c); is {
				r, ok = bounded, true
			}
		}
		if ok && (!r.isInvariant() || kind == failure && always) {
			s.tests = append(s.tests, &test{c, pass, kind, always, r})
		}
	}
}

// isPlain reports whether one test in front can decide the loop: all its tests are plain,
// and it has a count or none of them needs one.
func (s *survey) isPlain() bool {
	return !slices.ContainsFunc(s.tests, func(t *test) bool { return !t.isPlain() || s.counter == nil && !t.relation.isLevel() })
}

// isPlain reports whether t is a check that nothing expects to fail in any iteration.
func (t *test) isPlain() bool { return t.role == failure && (t.always || t.relation.isLevel()) }

// lastIteration returns the last iteration of the loop in which b may run, if it has a count.
func (s *survey) lastIteration(b *ir.Block) expr {
	if s.counter == nil {
		return expr{}
	}
	if b != s.counter.block && s.dom.Dominates(s.counter.block, b) {
		return s.counter.BackEdges.Plus(-1)
	}
	return s.counter.BackEdges
}
