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
	erratic  bool     // one that depends on data, and has no profile
	leaving  float64  // the chance that an iteration is the last, as far as a profile tells
	size     int

	dom      *ir.Dominators
	latches  []*ir.Block
	bypassed []*test // checks in arms that the settled forks never take
}

func newSurvey(ev *analysis.Evolution, l *analysis.Loop) *survey {
	f := l.Header().Func()
	s := &survey{nest: newNest(ev, l, l), loop: l, dom: f.Dominators(), latches: l.Latches()}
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
				s.restless, s.erratic = true, true
			}
		case l.IsExiting(b):
			s.addExit(b)
		case len(l.Children()) == 0 && b.Succ(0) != b.Succ(1):
			forks = append(forks, b)
		}
	}
	s.addForks(forks)
	if !slices.ContainsFunc(s.tests, func(t *test) bool { return !t.relation.isLevel() }) {
		s.tests = nil // moving invariant tests alone is another pass's job
	}
	return s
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
	if always {
		s.leaving += chance
	}
	if s.counter != nil && b == s.counter.block {
		return
	}
	if profiled && chance < rarely || isFailure(leave.To()) {
		kind = failure
	}
	for _, c := range leavesOf(pass) {
		r, ok := s.relation(c)
		if invariant := s.loop.IsInvariant(c.cond) || ok && r.isLevel(); kind == exit && !invariant {
			s.restless, s.erratic = true, s.erratic || !ok && !profiled
		}
		if ok && (!r.isLevel() || kind == failure && always) {
			s.tests = append(s.tests, &test{c, pass, kind, always, r})
		}
	}
}

// addForks adds the forks that are worth settling. Each narrows the run of iterations
// that lose their checks, so beside real checks only those count that guard some.
func (s *survey) addForks(forks []*ir.Block) {
	exits := slices.Clone(s.tests)
	var dead []*ir.Block // the tops of the arms that the settled forks never take
	isDead := func(b *ir.Block) bool {
		return slices.ContainsFunc(dead, func(top *ir.Block) bool { return s.dom.Dominates(top, b) })
	}
	for _, b := range forks {
		if isDead(b) {
			continue
		}
		guarded := [2]int{s.testsBehind(b.Out(0), exits), s.testsBehind(b.Out(1), exits)}
		if len(exits) > 0 && guarded == [2]int{} {
			continue
		}
		pass, tests, whole := s.chooseSide(b, guarded)
		s.tests = append(s.tests, tests...)
		if other := b.Succ(1 - pass.Index); whole && other.NumPreds() == 1 {
			dead = append(dead, other)
		}
	}
	s.tests = slices.DeleteFunc(s.tests, func(t *test) bool {
		if isDead(t.pass.From) {
			s.bypassed = append(s.bypassed, t)
		}
		return isDead(t.pass.From)
	})
}

func (s *survey) testsBehind(e ir.Edge, tests []*test) (n int) {
	for _, t := range tests {
		if e.To().NumPreds() == 1 && s.dom.Dominates(e.To(), t.pass.From) {
			n++
		}
	}
	return n
}

// chooseSide picks the way that a fork is to go in the main loop, and returns the
// tests that send it there and whether they are all of its condition.
func (s *survey) chooseSide(b *ir.Block, guarded [2]int) (pass ir.Edge, tests []*test, whole bool) {
	const (
		mostly    = 0.8
		fewRounds = 8
	)
	best := 0
	for i := range 2 {
		e := b.Out(i)
		leaves := leavesOf(e)
		var found []*test
		score := 2 // for a side that is taken from the start
		for _, c := range leaves {
			r, ok := s.relation(c)
			if !ok || r.isLevel() {
				continue
			}
			found = append(found, &test{c, e, fork, s.isAlways(b), r})
			if wait := s.wait(found[len(found)-1]); wait.IsValid() {
				if n, ok := wait.Int64(); ok && n <= fewRounds && !s.endsWithin(2*n) {
					score = 3
				} else {
					score = 1
				}
			}
		}
		if len(found) == 0 || len(found) < len(leaves) && guarded[i] == 0 {
			continue
		}
		if chance, ok := chanceOf(e); ok && chance >= mostly {
			score += 8
		} else if ok && chance <= 1-mostly {
			continue
		}
		if guarded[i] > guarded[1-i] {
			score += 4
		}
		if score > best {
			best, pass, tests, whole = score, e, found, len(found) == len(leaves)
		}
	}
	return pass, tests, whole
}

// endsWithin reports whether the loop is known to run at most n times.
func (s *survey) endsWithin(n int64) bool {
	return s.counter != nil && isNegativeConst(s.counter.BackEdges.Plus(-n))
}

// wait returns after how many iterations a test that does not hold at first comes
// to hold, or an expression that is not valid. Only speed depends on the answer.
func (s *survey) wait(t *test) expr {
	r := &t.relation
	if t.always && t.role != fork {
		return expr{} // if it fails at first, there are no later iterations
	}
	if r.nonZero {
		if r.small.start.IsZero() {
			return s.ev.Const(1)
		}
		return expr{}
	}
	small, big := s.exact(r.small, r.bits, r.signed), s.exact(r.big, r.bits, r.signed)
	lack := small.start.Sub(big.start)
	if r.strict {
		lack = lack.Plus(1)
	}
	gain, ok := big.steps[0].Sub(small.steps[0]).Int64()
	if ok && gain < 0 && !r.signed && t.role != fork { // an index that starts below zero, as i-1 does
		if lack = r.small.start.Wrap(r.bits, true).Neg(); lack.BigInt() == nil {
			return expr{}
		}
		gain = -gain
	}
	if !ok || gain <= 0 || s.facts.NonNegative(lack.Neg()) {
		return expr{}
	}
	return s.facts.Simplify(lack.Plus(gain - 1).Div(s.ev.Const(gain)).Max(s.ev.Const(0)))
}

// isPlain reports whether one test in front can decide the loop: it has a count, and
// its tests are checks that every iteration makes and that nothing expects to fail.
func (s *survey) isPlain() bool {
	return s.counter != nil && !slices.ContainsFunc(s.tests, func(t *test) bool { return t.role != failure || !t.always })
}

// lastIteration returns the last iteration of the loop in which b may run.
func (s *survey) lastIteration(b *ir.Block) expr {
	if b != s.counter.block && s.dom.Dominates(s.counter.block, b) {
		return s.counter.BackEdges.Plus(-1)
	}
	return s.counter.BackEdges
}
