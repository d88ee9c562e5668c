package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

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

// isKnownToLast reports whether there is reason to think that t holds for much of the
// loop. A check does; a fork may turn at any time, unless it has a profile or turns a
// fixed distance from either end.
func (s *survey) isKnownToLast(t *test) bool {
	if t.role != fork {
		return s.counter == nil || t.pass.From != s.counter.block
	}
	r := &t.relation
	gap := func(iterations expr) expr {
		return r.big.after(iterations).start.Sub(r.small.after(iterations).start).Residue(r.bits)
	}
	_, profiled := chanceOf(t.pass)
	return profiled || gap(s.ev.Const(0)).BigInt() != nil || s.counter != nil && gap(s.counter.BackEdges).BigInt() != nil
}
