package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// A Loop has a counter, which is 0 on its first iteration. After the loop, the
// counter keeps the value that it had on the last.
type Loop struct {
	// Last is the counter's final value, or invalid if that is not known.
	Last poly.Poly

	parent  *Loop
	depth   int // 1 for an outermost loop
	counter poly.Var
}

// NewLoop returns a loop within parent, which may be nil, that may run for ever.
func (s *Space) NewLoop(parent *Loop) *Loop {
	l := &Loop{Last: poly.Invalid(), parent: parent, depth: 1}
	if parent != nil {
		l.depth += parent.depth
	}
	l.counter = s.add(&atom{bounds: Range{zero, poly.InvalidInt}, scopes: []Scope{{Loop: l}}})
	return l
}

// Counter returns the number of the current iteration.
func (l *Loop) Counter() poly.Poly { return poly.Of(l.counter) }

func (l *Loop) contains(inner *Loop) bool {
	for inner != nil && inner.depth > l.depth {
		inner = inner.parent
	}
	return inner == l
}

// nest returns l and the loops around it, outermost first.
func (l *Loop) nest() []*Loop {
	if l == nil {
		return nil
	}
	loops := make([]*Loop, l.depth)
	for ; l != nil; l = l.parent {
		loops[l.depth-1] = l
	}
	return loops
}

func (c Scope) variesIn(l *Loop) bool { return c.Erratic || l.contains(c.Loop) }

// Varies reports whether p is invalid or may change while l runs.
func (s *Space) Varies(p poly.Poly, l *Loop) bool {
	return !p.Valid() || p.Any(func(v poly.Var) bool {
		return slices.ContainsFunc(s.atom(v).scopes, func(c Scope) bool { return c.variesIn(l) })
	})
}

// Linear writes p as start + step*counter, where neither part changes while l runs.
func (s *Space) Linear(p poly.Poly, l *Loop) (start, step poly.Poly, ok bool) {
	step, start = p.Divide(l.Counter())
	return start, step, !s.Varies(start, l) && !s.Varies(step, l)
}

// AtExit returns p with l.Last for l's counter, if that is known.
func (l *Loop) AtExit(p poly.Poly) poly.Poly {
	if !l.Last.Valid() {
		return p
	}
	return p.Replace(l.counter, l.Last)
}

// Limit records that l's counter never exceeds last.
func (s *Space) Limit(l *Loop, last poly.Poly) {
	a := s.atom(l.counter)
	a.bounds.Hi = smaller(a.bounds.Hi, s.Range(last).Hi)
	a.facts = append(a.facts, AtLeast(last, l.Counter()))
}

// WhileNonZero records that l repeats only if p is not 0 modulo 2^bits. It
// returns the first iteration on which p is, or an invalid polynomial.
func (s *Space) WhileNonZero(l *Loop, p poly.Poly, bits int) poly.Poly {
	modulus := poly.Pow2(bits)
	start, step, linear := s.Linear(s.Residue(p, modulus), l)
	stride, constant := step.Constant()
	if !linear || !constant || stride.IsZero() {
		return poly.Invalid()
	}
	steps, rest := start.Neg().Divide(step)
	if len(rest) > 0 {
		return poly.Invalid()
	}
	period := modulus.Floor(poly.GCD(stride, modulus))
	last := s.Wrap(steps, Range{zero, period.Plus(-1)})
	s.Limit(l, last)
	return last
}

// WhilePositive records that l repeats only if p > 0. It returns the first
// iteration on which p is not, or an invalid polynomial.
func (s *Space) WhilePositive(l *Loop, p poly.Poly) poly.Poly {
	p, wraps := s.unwrapExit(l, p)
	start, step, linear := s.Linear(p, l)
	if !linear {
		return poly.Invalid()
	}
	a := s.atom(l.counter)
	stride, constant := step.Constant()
	if !constant || stride.Sign() >= 0 {
		heldBefore := And(Less(nil, start), Less(nil, p.Sub(step)))
		a.facts = append(a.facts, Or(Equal(l.Counter(), nil), heldBefore, wraps))
		return poly.Invalid()
	}
	stride = stride.Neg()
	last := s.Floor(s.Positive(start).Add(poly.Const(stride.Plus(-1))), stride)
	if !wraps.isFalse() {
		a.facts = append(a.facts, Or(AtLeast(last, l.Counter()), wraps))
		return poly.Invalid()
	}
	s.Limit(l, last)
	return last
}

// unwrapExit handles a test p > 0 in which a wrapping counter moves toward a
// fixed bound. The test stops the counter before it wraps, unless the bound is
// within one step of the window's end. The results are p without the Wrap, and
// that exception.
func (s *Space) unwrapExit(l *Loop, p poly.Poly) (poly.Poly, Fact) {
	for i, t := range p {
		v, linear := t.Linear()
		if !linear || s.atom(v).kind != wrapOf || t.Coef.Abs() != one {
			continue
		}
		a, bound := s.atom(v), p.Sub(p[i:i+1])
		start, step, linear := s.Linear(a.arg, l)
		stride, constant := step.Constant()
		if !linear || !constant || stride.Sign() != -t.Coef.Sign() || s.Varies(bound, l) {
			continue
		}
		// The counter's furthest value is one step past the last that passes the test.
		overshoot := bound.Plus(-1).Add(step).Sub(poly.Const(a.param.Hi))
		if stride.Sign() < 0 {
			overshoot = poly.Const(a.param.Lo).Sub(bound.Neg().Plus(1).Add(step))
		}
		wraps := Less(nil, overshoot)
		if s.Range(overshoot).Hi.AtMost(zero) {
			wraps = False()
		}
		return p.Replace(v, s.Wrap(start, a.param).Add(step.Mul(l.Counter()))), wraps
	}
	return p, False()
}
