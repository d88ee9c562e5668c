package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

var (
	zero, one = poly.IntOf(0), poly.IntOf(1)
	unbounded = symbolic.Everything()
)

// span returns the integers from lo to hi. An invalid end is unbounded.
func span(lo, hi poly.Int) symbolic.Interval { return symbolic.Interval{Lo: lo, Hi: hi} }

// A Scope says how often a value changes.
type Scope struct {
	Loop    *Loop // it may change on each iteration of this loop; nil for never
	Erratic bool  // it may change at any time, as on an irreducible cycle
}

// A Program says what the leaves and counters of a table stand for.
type Program interface {
	ScopeOf(leaf *symbolic.Atom) Scope
	LoopOf(counter *symbolic.Atom) *Loop
}

// A variable is an atom with what the tests need to know of it.
type variable struct {
	*symbolic.Atom
	bounds   symbolic.Interval // unlike the table's, these take the limits of loops into account
	scopes   []Scope
	facts    []Fact   // true wherever the variable has a value
	quotient poly.Var // of a Wrap: how many windows were taken off
}

func (a *variable) isFunction() bool { return a.Kind != symbolic.Leaf && a.Kind != symbolic.Counter }

// copied marks, in a query, the destination's own copy of a variable.
const copied poly.Var = 1 << 30

// A Space answers queries about polynomials in the atoms of one table.
type Space struct {
	table     *symbolic.Table
	program   Program
	variables map[poly.Var]*variable
	slacks    map[symbolic.Interval]poly.Var
}

// NewSpace returns a space that asks the program about each atom on its first use.
func NewSpace(table *symbolic.Table, program Program) *Space {
	return &Space{table: table, program: program, variables: map[poly.Var]*variable{}, slacks: map[symbolic.Interval]poly.Var{}}
}

func (s *Space) variable(v poly.Var) *variable {
	v &^= copied
	a := s.variables[v]
	if a == nil {
		a = s.define(v)
		s.variables[v] = a
	}
	return a
}

// define states what an atom is as linear facts.
func (s *Space) define(v poly.Var) *variable {
	a := &variable{Atom: s.table.Atom(v)}
	a.bounds = a.Bounds(s.Range)
	for _, operand := range []poly.Poly{a.Arg, a.Divisor} {
		for w := range operand.Vars {
			a.inherit(s.variable(w).scopes)
		}
	}
	self := poly.Of(v)
	switch a.Kind {
	case symbolic.Leaf:
		a.scopes = []Scope{s.program.ScopeOf(a.Atom)}
	case symbolic.Counter:
		s.defineCounter(a, s.program.LoopOf(a.Atom))
	case symbolic.Positive:
		a.facts = []Fact{AtLeast(self, a.Arg), Or(Equal(self, a.Arg), Equal(self, nil))}
	case symbolic.Floor:
		if divisor, constant := a.Divisor.Constant(); constant {
			a.facts = []Fact{Within(a.Arg.Sub(self.Scale(divisor)), span(zero, divisor.Plus(-1)))}
		}
	case symbolic.Wrap:
		window := a.Window.Interval()
		size, arg := window.Size(), s.Range(a.Arg)
		laps := span(arg.Lo.Sub(window.Lo).Floor(size), arg.Hi.Sub(window.Lo).Floor(size))
		a.quotient = s.fresh(laps, a.scopes)
		a.facts = []Fact{Equal(self, a.Arg.Sub(poly.Of(a.quotient).Scale(size)))}
	}
	return a
}

func (a *variable) inherit(scopes []Scope) {
	for _, scope := range scopes {
		if !slices.Contains(a.scopes, scope) {
			a.scopes = append(a.scopes, scope)
		}
	}
}

// fresh returns a variable that stands for nothing in the program.
func (s *Space) fresh(bounds symbolic.Interval, scopes []Scope) poly.Var {
	v, _ := symbolic.Single(s.table.NewLeaf(nil, symbolic.Window{}, bounds))
	s.variables[v] = &variable{Atom: s.table.Atom(v), bounds: bounds, scopes: scopes}
	return v
}

// slack returns a variable that may take any value in r. One equation may use it once.
func (s *Space) slack(r symbolic.Interval) poly.Poly {
	v, ok := s.slacks[r]
	if !ok {
		v = s.fresh(r, []Scope{{Erratic: true}})
		s.slacks[r] = v
	}
	return poly.Of(v)
}

// Range returns bounds on p from those of its variables.
func (s *Space) Range(p poly.Poly) symbolic.Interval {
	return symbolic.Evaluate(p, func(v poly.Var) symbolic.Interval { return s.variable(v).bounds })
}
