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
	// Limits must be complete before a query meets the counter.
	Limits []Limit
	// Erratic says that the loop may run again with no other counter changed.
	Erratic bool

	parent  *Loop
	depth   int // 1 for an outermost loop
	counter poly.Var
}

// A Limit is a value that a counter never exceeds, if none of Needs is negative.
type Limit struct {
	Last  poly.Poly
	Needs []poly.Poly
}

// NewLoop returns a loop within parent, which may be nil, that may run for ever.
func NewLoop(parent *Loop, counter poly.Var) *Loop {
	l := &Loop{Last: poly.Invalid(), parent: parent, depth: 1, counter: counter}
	if parent != nil {
		l.depth += parent.depth
	}
	return l
}

// Counter returns the number of the current iteration.
func (l *Loop) Counter() poly.Poly { return poly.Of(l.counter) }

func (s *Space) defineCounter(a *variable, l *Loop) {
	a.scopes = []Scope{{Loop: l, Erratic: l.Erratic}}
	for _, limit := range l.Limits {
		ways := []Fact{AtLeast(limit.Last, l.Counter())}
		for _, need := range limit.Needs {
			if !s.Range(need).IsNonNegative() {
				ways = append(ways, Less(need, nil))
			}
		}
		if len(ways) == 1 {
			a.bounds = a.bounds.Intersect(span(zero, s.Range(limit.Last).Hi))
		}
		a.facts = append(a.facts, Or(ways...))
	}
}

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

// varies reports whether p is invalid or may change while l runs.
func (s *Space) varies(p poly.Poly, l *Loop) bool {
	return !p.Valid() || p.Any(func(v poly.Var) bool {
		return slices.ContainsFunc(s.variable(v).scopes, func(c Scope) bool { return c.variesIn(l) })
	})
}

// linear writes p as start + step*counter, where neither part changes while l runs.
func (s *Space) linear(p poly.Poly, l *Loop) (start, step poly.Poly, ok bool) {
	step, start = p.Divide(l.Counter())
	return start, step, !s.varies(start, l) && !s.varies(step, l)
}
