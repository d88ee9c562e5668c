package depend

import (
	"slices"

	"github.com/llpass/llpass/internal/algebra/omega"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// An Access touches Size bytes at Offset from a base. Only accesses with the
// same base are compared.
type Access struct {
	Loop         *Loop // the innermost loop around it, or nil
	Base         Scope
	Offset, Size poly.Poly
	// Exact says that the address is base plus Offset as true integers.
	// Otherwise it is only so modulo 2^Bits.
	Exact bool
	Bits  int
	// Context is called at most once, when a query needs more than the above.
	Context func() Context

	plain, refined *shape
}

// A Context is what control flow says about an access.
type Context struct {
	// Facts hold whenever the access runs. The most useful come first.
	Facts []Fact
	// Steady counts loops, from the innermost outward. In each, if the access runs
	// on one iteration, it ran on every earlier one (and on the first iteration of
	// the loops inside).
	Steady int
	// Reach has, for the first few of the steady loops, the last iteration up to
	// which it then also runs on every later one.
	Reach []poly.Poly
}

// A shape is an access as the tests see it.
type shape struct {
	offset, size poly.Poly
	residue      poly.Poly // congruent to offset
	domain       Fact
}

// plainShape uses no context. It is cheap and settles most pairs.
func (s *Space) plainShape(a *Access) *shape {
	if a.plain == nil {
		a.plain = &shape{offset: a.Offset, size: a.Size, residue: s.table.Residue(a.Offset, a.Bits)}
	}
	return a.plain
}

// refinedShape has a domain, and is rid of the functions that the domain decides.
func (s *Space) refinedShape(a *Access, budget omega.Budget) *shape {
	if a.refined != nil {
		return a.refined
	}
	context, sh := a.Context(), *s.plainShape(a)
	if a.Exact {
		sh.offset = s.straighten(a, context)
	}
	d := domainBuilder{space: s}
	for _, l := range a.Loop.nest() {
		d.need(l.counter)
	}
	for _, p := range []poly.Poly{sh.offset, sh.size, sh.residue} {
		for v := range p.Vars {
			d.need(v)
		}
	}
	d.addRelevant(slices.Concat(s.spans(a, context), s.symbolicSpans(a, sh.offset, context), context.Facts))
	sh.domain = And(d.facts...)
	s.simplify(&sh, d.vars, &budget)
	a.refined = &sh
	return a.refined
}

// steadyLoops returns the steady loops in which the base is fixed, innermost first.
func steadyLoops(a *Access, context Context) []*Loop {
	var loops []*Loop
	for l := a.Loop; len(loops) < context.Steady && !a.Base.variesIn(l); l = l.parent {
		loops = append(loops, l)
	}
	return loops
}

// straighten takes the counters of steady loops out of an index that may wrap.
// Consecutive accesses are in one object, which is smaller than half the address
// space, so the index moves by its signed step and never by a wrap.
func (s *Space) straighten(a *Access, context Context) poly.Poly {
	first := a.Offset // the offset on the first iteration of the loops done so far
	var moved poly.Poly
	word := symbolic.Window{Bits: a.Bits, Signed: true}
	for _, l := range steadyLoops(a, context) {
		start, step, ok := s.linear(first, l)
		for i := 0; !ok && i < len(first); i++ {
			v, linear := first[i].Linear()
			if !linear || s.variable(v).Kind != symbolic.Wrap || s.variable(v).Window != word {
				continue
			}
			rest := first.Sub(first[i : i+1])
			if start, step, ok = s.linear(s.variable(v).Arg, l); ok {
				start = s.table.Wrap(start, word).Scale(first[i].Coef).Add(rest)
				step = s.table.Wrap(step, word).Scale(first[i].Coef)
				ok = step.Valid() && !s.varies(start, l)
			}
		}
		if !ok {
			break
		}
		first, moved = start, moved.Add(step.Mul(l.Counter()))
	}
	return first.Add(moved)
}

// spans bounds the counters of steady loops by the size of the largest object.
// An offset that is not exact may leave its object, so there the argument is only
// that no program takes small steps through half of a 64-bit address space.
func (s *Space) spans(a *Access, context Context) []Fact {
	var facts []Fact
	first, half := s.plainShape(a).residue, poly.Const(poly.Pow2(a.Bits-1))
	for i, l := range steadyLoops(a, context) {
		start, step, ok := s.linear(first, l)
		if !ok {
			break
		}
		first = start
		stride, constant := step.Constant()
		if stride = stride.Abs(); !constant || !a.Exact && (a.Bits < 64 || poly.Pow2(24).Less(stride)) {
			continue
		}
		facts = append(facts, Less(l.Counter().Scale(stride), half))
		if i < len(context.Reach) {
			facts = append(facts, Less(context.Reach[i].Scale(stride), half))
		}
	}
	return facts
}

// symbolicSpans does the same for steps that are not constant, given the exact
// offset. That shows that the product of an array's inner extents does not wrap.
func (s *Space) symbolicSpans(a *Access, offset poly.Poly, context Context) []Fact {
	var facts []Fact
	for i, l := range steadyLoops(a, context) {
		start, step, ok := s.linear(offset, l)
		if !ok || !a.Exact || i >= len(context.Reach) {
			break
		}
		if offset = start; step.Degree() > 0 && offset.Degree() > 1 {
			reach, window := context.Reach[i], symbolic.Window{Bits: a.Bits, Signed: true}.Interval()
			facts = append(facts, Within(step.Mul(reach), window), Or(Equal(step, nil), Within(reach.Scale(step.Content()), window)))
		}
	}
	return facts
}

// Conditions stop being added to a domain at these sizes.
const (
	maxDomainVars    = 24
	maxDomainChoices = 6
	maxDomainTies    = 4 // facts that bring in further values
)

// A domainBuilder gathers the facts that bear on some variables.
type domainBuilder struct {
	space   *Space
	vars    []poly.Var
	facts   []Fact
	choices int
}

// need adds v with its definition.
func (d *domainBuilder) need(v poly.Var) {
	if !slices.Contains(d.vars, v) && len(d.vars) < 3*maxDomainVars {
		d.vars = append(d.vars, v)
		for _, f := range d.space.variable(v).facts {
			d.add(f)
		}
	}
}

func (d *domainBuilder) add(f Fact) {
	if f.op == anyOf {
		d.choices++
	}
	d.facts = append(d.facts, f)
	f.eachVar(d.need)
}

// addRelevant adds the facts that speak only of known variables, then those that
// tie a known variable to others.
func (d *domainBuilder) addRelevant(facts []Fact) {
	pending, ties := And(facts...).conjuncts(), 0
	for round := range 3 {
		pending = slices.DeleteFunc(pending, func(f Fact) bool {
			known, unknown := 0, 0
			var count func(poly.Var)
			count = func(v poly.Var) {
				switch a := d.space.variable(v); {
				case slices.Contains(d.vars, v):
					known++
				case !a.isFunction():
					unknown++
				default:
					for w := range a.Arg.Vars {
						count(w)
					}
				}
			}
			f.eachVar(count)
			full := len(d.vars) >= maxDomainVars || f.op == anyOf && d.choices >= maxDomainChoices
			if full || unknown > 0 && (round == 0 || known == 0 || ties == maxDomainTies) {
				return false
			}
			if !slices.ContainsFunc(d.facts, f.equal) {
				d.add(f)
			}
			ties += min(unknown, 1)
			return true
		})
	}
}

// simplify replaces each Wrap and Positive that the domain decides by what it
// comes to, and drops the alternatives that the domain rules out.
func (s *Space) simplify(sh *shape, vars []poly.Var, budget *omega.Budget) {
	values := map[poly.Var]poly.Poly{}
	substitute := func(p poly.Poly) poly.Poly {
		return p.Substitute(func(v poly.Var) (poly.Poly, bool) { q, ok := values[v]; return q, ok })
	}
	known := newSolver(s, sh.domain, budget)
	slices.Sort(vars) // arguments before the functions of them
	for _, v := range vars {
		a := s.variable(v)
		arg := substitute(a.Arg)
		switch {
		case a.Kind == symbolic.Wrap:
			laps, ok := known.fixedLaps(arg, a.Window.Interval())
			if !ok {
				continue
			}
			values[v] = arg.Sub(poly.Const(laps.Mul(a.Window.Interval().Size())))
			values[a.quotient] = poly.Const(laps)
		case a.Kind == symbolic.Positive && known.provesAtLeast(arg, nil):
			values[v] = arg
		case a.Kind == symbolic.Positive && known.provesAtLeast(nil, arg):
			values[v] = nil
		default:
			continue
		}
		sh.domain = And(sh.domain, Within(poly.Of(v), a.bounds)).rewrite(substitute)
		known = newSolver(s, sh.domain, budget)
	}
	sh.offset, sh.size, sh.residue = substitute(sh.offset), substitute(sh.size), substitute(sh.residue)
	var facts []Fact
	for _, f := range sh.domain.conjuncts() {
		if f.op == anyOf {
			f = Or(slices.DeleteFunc(slices.Clone(f.parts), func(way Fact) bool { return !known.allows(way) })...)
		}
		if !slices.ContainsFunc(facts, f.equal) {
			facts = append(facts, f)
		}
	}
	sh.domain = And(facts...)
}

// fixedLaps returns how many windows p lies above the given one, if that is
// always the same small number.
func (s *solver) fixedLaps(p poly.Poly, window symbolic.Interval) (poly.Int, bool) {
	lo, hi := poly.Const(window.Lo), poly.Const(window.Hi)
	size := poly.Const(window.Size())
	switch below, above := s.allows(Less(p, lo)), s.allows(Less(hi, p)); {
	case !below && !above:
		return zero, true
	case below && above || s.allows(Within(p, window)):
		return zero, false
	case below:
		return one.Neg(), s.provesAtLeast(p.Add(size), lo)
	}
	return one, s.provesAtLeast(hi, p.Sub(size))
}
