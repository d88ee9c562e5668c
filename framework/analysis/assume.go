package analysis

import (
	"maps"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// Assumptions answer questions about one loop nest with the help of conditions that
// can be tested in front of it: that arrays are apart, that an index does not wrap,
// that a bound fits its row. Each question adds the conditions that it needs.
//
// The answers hold for a run of the nest before which all of [Assumptions.Conditions] held.
type Assumptions struct {
	d        *Dependences
	ev       *Evolution
	nest     *Loop
	aliasing Aliasing

	assumed []poly.Poly // none is negative, and none changes in the nest
	known   *Facts      // on entry, with all that is assumed; nil until it is needed
	limits  map[*Loop]poly.Poly
	reaches map[*touch]*reach
	apart   [][2]*reach
}

// Conditions are what [Assumptions] rest on. Nothing in them changes while the nest runs.
type Conditions struct {
	// NonNegative lists expressions of which none may be negative.
	NonNegative []Expr

	// Apart lists pairs of extents that must share no byte. An extent is shorter than
	// half the address space, given NonNegative.
	Apart [][2]Extent
}

// An Extent is the bytes from Base+Start up to, but without, Base+End.
type Extent struct {
	Base       *ir.Value
	Start, End Expr
}

// Assume returns a new, empty set of assumptions about a loop and those inside it.
// Its expressions are those of [EvolutionOf].
func (d *Dependences) Assume(nest *Loop) *Assumptions {
	return &Assumptions{
		d: d, ev: d.model.ev, nest: nest, aliasing: d.model.aliasing.InLoop(nest.Header()),
		limits: map[*Loop]poly.Poly{}, reaches: map[*touch]*reach{},
	}
}

// Conditions returns what has been assumed so far, without what is known anyway.
func (a *Assumptions) Conditions() Conditions {
	c := Conditions{Apart: a.apartExtents()}
	entry := a.ev.OnEntry(a.nest)
	for _, p := range a.assumed {
		implies := func(other poly.Poly) bool {
			slack, constant := p.Sub(other).Constant()
			return constant && slack.Sign() > 0
		}
		if e := (Expr{a.ev, p}); !slices.ContainsFunc(a.assumed, implies) && !entry.NonNegative(e) {
			c.NonNegative = append(c.NonNegative, e)
		}
	}
	return c
}

// Require assumes that e is not negative on any iteration. It reports false if no
// test in front of the nest can tell, or if that test would be sure to fail.
func (a *Assumptions) Require(e Expr) bool { return e.IsValid() && a.require(e.p) }

func (a *Assumptions) require(p poly.Poly) bool {
	p = a.lowest(p, a.nest)
	if c, constant := p.Constant(); constant {
		return c.Sign() >= 0
	}
	if slices.ContainsFunc(a.assumed, p.Equal) {
		return true
	}
	if !p.Valid() || a.facts().context.NonNegative(p.Neg().Plus(-1)) {
		return false
	}
	a.assumed = append(a.assumed, p)
	a.known = a.known.With(Expr{a.ev, p})
	return true
}

// requireAll is require for each of ps that the facts at one place do not prove.
func (a *Assumptions) requireAll(ps []poly.Poly, here *Facts) bool {
	return !slices.ContainsFunc(ps, func(p poly.Poly) bool { return !here.context.NonNegative(p) && !a.require(p) })
}

func (a *Assumptions) facts() *Facts {
	if a.known == nil {
		a.known = a.at(a.nest.Header())
	}
	return a.known
}

// at returns what is known at the start of b, with all that is assumed.
func (a *Assumptions) at(b *ir.Block) *Facts {
	return &Facts{a.ev, a.ev.At(b).context.With(a.assumed...)}
}

// try takes back what attempt assumed, unless it succeeds. The attempt must make and measure no reach.
func (a *Assumptions) try(attempt func() bool) bool {
	assumed, limits := slices.Clip(a.assumed), maps.Clone(a.limits)
	if attempt() {
		return true
	}
	a.assumed, a.limits = assumed, limits
	a.known = nil
	return false
}

// Last returns the counter of a loop of the nest on its last iteration, as it is
// when nothing wraps. The result is not valid unless the loop has one exit.
func (a *Assumptions) Last(l *Loop) Expr {
	if len(l.Exits()) != 1 || !a.nest.Encloses(l) {
		return Expr{}
	}
	return Expr{a.ev, a.limit(l)}
}

// limit returns the count of one of the exits of l, or an invalid polynomial.
func (a *Assumptions) limit(l *Loop) poly.Poly {
	if limit, ok := a.limits[l]; ok {
		return limit
	}
	if l != a.nest {
		a.limit(l.Parent()) // what that assumes may show that this one does not wrap
	}
	limit, here := poly.Invalid(), a.at(l.Header())
	for _, c := range slices.Backward(a.ev.exitCounts(l)) {
		if !limit.Valid() && !a.d.model.isErratic(l.Header()) && a.requireAll(c.needs, here) {
			limit = a.unwrap(c.last, l.Header(), here)
		}
	}
	a.limits[l] = limit
	return limit
}

// unwrap returns p for a use in block b, and assumes that the arithmetic in it does not wrap.
func (a *Assumptions) unwrap(p poly.Poly, b *ir.Block, here *Facts) poly.Poly {
	t := &a.ev.table
	return t.Rewrite(here.context.Simplify(a.ev.settle(p, b)), func(w symbolic.Atom) (poly.Poly, bool) {
		if w.Kind != symbolic.Wrap || !w.Arg.Valid() || a.readsData(w.Arg) || a.isFixedDistance(w.Arg) {
			return nil, false
		}
		plain := w.Arg
		if w.Window.Bits < 32 {
			// Narrow numbers often have their top bit set, and a mask is meant to wrap.
			start := plain
			for _, l := range a.loopsIn(plain, a.nest) {
				start = t.Replace(start, a.ev.counter(l), nil)
			}
			if w.Window.Bits%8 != 0 || start.Equal(plain) {
				return nil, false
			}
			plain = plain.Sub(start).Add(t.Wrap(start, w.Window))
		}
		return plain, a.requireAll(w.Window.Holds(plain), here)
	})
}

// readsData reports whether p has an opaque value that the nest changes.
func (a *Assumptions) readsData(p poly.Poly) bool {
	return a.ev.table.Any(p, func(x *symbolic.Atom) bool { return x.Kind == symbolic.Leaf && changesIn(x, a.nest) })
}

// isFixedDistance reports whether p is made from addresses, and the nest does not change it.
// Wrapped, it fits a word, and can be divided by the size of an element.
func (a *Assumptions) isFixedDistance(p poly.Poly) bool {
	return !a.ev.varies(p, a.nest) && p.Any(func(x poly.Var) bool {
		v, _ := a.ev.table.Atom(x).Owner.(*ir.Value)
		return v != nil && v.Type().IsPointer()
	})
}

// loopsIn returns the loops whose counters p has, of within and those inside it.
func (a *Assumptions) loopsIn(p poly.Poly, within *Loop) []*Loop {
	return slices.DeleteFunc(Expr{a.ev, p}.Loops(), func(l *Loop) bool { return !within.Encloses(l) })
}

// Highest returns a number that does not change in the nest, and that e never exceeds. It may not be valid.
func (a *Assumptions) Highest(e Expr) Expr {
	if !e.IsValid() {
		return e
	}
	return Expr{a.ev, a.highest(e.p, a.nest)}
}

func (a *Assumptions) highest(p poly.Poly, within *Loop) poly.Poly {
	return a.lowest(p.Neg(), within).Neg()
}

// lowest returns a bound from below on p that does not change while within runs.
func (a *Assumptions) lowest(p poly.Poly, within *Loop) poly.Poly {
	for p.Valid() && a.ev.varies(p, within) {
		innermost := within
		for _, l := range a.loopsIn(p, within) {
			if l.Depth() > innermost.Depth() {
				innermost = l
			}
		}
		p = a.lowestIn(p, innermost)
	}
	return p
}

// lowestIn puts, for each atom that l changes, the end of its range that makes p least.
func (a *Assumptions) lowestIn(p poly.Poly, l *Loop) poly.Poly {
	var bound poly.Poly
	for {
		var x poly.Var
		for v := range p.Vars {
			if a.ev.varies(poly.Of(v), l) {
				x = v
			}
		}
		if x == 0 {
			return bound.Add(p)
		}
		step, rest := p.Divide(poly.Of(x))
		if !step.Valid() || a.ev.varies(step, l) {
			return poly.Invalid()
		}
		rises, known := a.rises(step)
		if !known {
			return poly.Invalid()
		}
		bound = bound.Add(step.Mul(a.end(x, l, !rises)))
		p = rest
	}
}

// rises reports whether a step is never negative, or else never positive. If neither
// can be proved it assumes the one that holds when all the values in it are large.
func (a *Assumptions) rises(step poly.Poly) (rises, known bool) {
	rises = step[len(step)-1].Coef.Sign() > 0
	if !rises {
		step = step.Neg()
	}
	if a.try(func() bool { return a.require(step) }) {
		return rises, true
	}
	return !rises, a.require(step.Neg())
}

// end returns the upper or the lower end of what an atom may be while l runs.
func (a *Assumptions) end(x poly.Var, l *Loop, upper bool) poly.Poly {
	t := &a.ev.table
	atom := t.Atom(x)
	extreme := a.lowest
	if upper {
		extreme = a.highest
	}
	switch {
	case atom.Owner == any(l) && upper:
		return a.limit(l)
	case atom.Owner == any(l):
		return nil
	case atom.Kind == symbolic.Positive:
		return t.Positive(extreme(atom.Arg, l))
	case atom.Kind == symbolic.Floor && !a.ev.varies(atom.Divisor, l):
		return t.Floor(extreme(atom.Arg, l), atom.Divisor)
	}
	const maxTable = 16 // bits of an index that is read from data
	in := t.Interval(poly.Of(x))
	switch {
	case !in.Size().AtMost(poly.Pow2(maxTable)):
		return poly.Invalid()
	case upper:
		return poly.Const(in.Hi)
	}
	return poly.Const(in.Lo)
}
