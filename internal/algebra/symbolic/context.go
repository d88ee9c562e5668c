package symbolic

import (
	"maps"
	"slices"

	"github.com/llpass/llpass/internal/algebra/poly"
)

// A Fact says that P is not negative or, if NonZero is set, that it is not 0.
type Fact struct {
	P       poly.Poly
	NonZero bool
}

// A Context holds what is known at one place. Its facts wait until a question
// shares a leaf or a counter with them, since most never matter.
type Context struct {
	table   *Table
	limits  func(*Atom) []poly.Poly
	waiting []Fact
	active  []poly.Poly // none is negative
	limited []poly.Var  // the counters whose limits have been asked for
	learned map[poly.Var]Interval
	bounds  map[poly.Var]Interval  // a cache
	simple  map[poly.Var]poly.Poly // likewise
	waking  bool
}

// NewContext returns a context with the given facts, the earliest first, whose storage it
// takes over. The function limits returns values that a counter never exceeds.
func (t *Table) NewContext(facts []Fact, limits func(*Atom) []poly.Poly) *Context {
	return &Context{table: t, limits: limits, waiting: facts}
}

// put makes a map when it is first written, as most contexts are asked little.
func put[T any](m *map[poly.Var]T, x poly.Var, value T) {
	if *m == nil {
		*m = map[poly.Var]T{}
	}
	(*m)[x] = value
}

// With returns a context that also knows that none of ps is negative.
func (c *Context) With(ps ...poly.Poly) *Context {
	// That something is not 0 helps only once its sign is known, so these go first.
	given := make([]Fact, len(ps), len(ps)+len(c.waiting))
	for i, p := range ps {
		given[i] = Fact{P: p}
	}
	d := c.table.NewContext(append(given, c.waiting...), c.limits)
	d.active, d.limited, d.learned = slices.Clip(c.active), slices.Clip(c.limited), maps.Clone(c.learned)
	return d
}

// maxLimited bounds how many counters a context looks into.
const maxLimited = 16

// wake activates the facts that bear on p.
func (c *Context) wake(p poly.Poly) {
	if c.waking || p.Degree() == 0 {
		return
	}
	c.waking = true
	const usual = 16 // so many fit on the stack
	woken, limits := make([]Fact, 0, usual), make([]Fact, 0, usual)
	var roots uint64
	work := append(make([]poly.Poly, 0, usual), p)
	for i := 0; i < len(work); i++ { // the list grows
		roots |= c.table.roots(work[i])
		for _, limit := range c.newLimits(work[i]) {
			limits, work = append(limits, Fact{P: limit}), append(work, limit)
		}
		for _, fact := range c.waiting {
			if r := c.table.roots(fact.P); r&roots != 0 && r&^roots != 0 {
				roots, work = roots|r, append(work, fact.P)
			}
		}
	}
	rest := c.waiting[:0]
	for _, fact := range c.waiting {
		if c.table.roots(fact.P)&roots != 0 {
			woken = append(woken, fact)
			c.learn(fact)
		} else {
			rest = append(rest, fact)
		}
	}
	c.waiting = rest
	// Guards make limits simpler, and limits tell that counters do not wrap.
	slices.Reverse(limits)
	isCounter := func(a *Atom) bool { return a.Kind == Counter }
	counted := woken[:0]
	for _, fact := range woken {
		if c.table.Any(fact.P, isCounter) {
			counted = append(counted, fact)
		} else {
			c.activate(fact)
		}
	}
	for _, fact := range append(limits, counted...) {
		c.activate(fact)
	}
	c.waking = false
}

// newLimits returns the facts that bound those counters of p that are met for the first time.
func (c *Context) newLimits(p poly.Poly) []poly.Poly {
	var facts []poly.Poly
	for x := range p.Vars {
		a := c.table.Atom(x)
		if a.Kind != Counter {
			facts = slices.Concat(facts, c.newLimits(a.Arg), c.newLimits(a.Divisor))
		} else if len(c.limited) < maxLimited && !slices.Contains(c.limited, x) {
			c.limited = append(c.limited, x)
			for _, limit := range c.limits(a) {
				facts = append(facts, limit.Sub(c.table.Of(x)))
			}
		}
	}
	return facts
}

func (c *Context) activate(fact Fact) {
	p := c.simplify(fact.P)
	switch {
	case !p.Valid():
		return
	case !fact.NonZero:
	case c.proves(p):
		p = p.Plus(-1)
	case c.provesAtMost(p, zero):
		p = p.Neg().Plus(-1)
	default:
		return
	}
	if c.learn(Fact{P: p}) || slices.ContainsFunc(c.active, p.Equal) {
		return
	}
	c.active = append(c.active, p)
	clear(c.simple)
	for _, term := range p { // what it says of each variable, given the others' bounds
		if x, ok := term.Linear(); ok {
			others := c.table.scratch[0].Combine(one, p, poly.Term{Coef: term.Coef.Neg()}, c.table.Of(x))
			c.bound(x, term.Coef, c.interval(others).Hi)
		}
	}
}

// learn narrows the bounds of a variable, and reports whether that is all the fact says.
func (c *Context) learn(fact Fact) bool {
	constant, rest := fact.P.Split()
	if len(rest) != 1 {
		return len(rest) == 0
	}
	x, ok := rest[0].Linear()
	if !ok {
		return false
	}
	if !fact.NonZero {
		c.bound(x, rest[0].Coef, constant)
		return c.table.Atom(x).size == 1
	}
	if in := c.interval(fact.P); in.Lo == zero {
		c.bound(x, rest[0].Coef, constant.Plus(-1))
	} else if in.Hi == zero {
		c.bound(x, rest[0].Coef.Neg(), constant.Neg().Plus(-1))
	}
	return false
}

// bound records that coef*x + constant is not negative.
func (c *Context) bound(x poly.Var, coef, constant poly.Int) {
	if coef.Sign() > 0 {
		c.narrow(x, Interval{constant.Neg().Ceil(coef), poly.InvalidInt})
	} else {
		c.narrow(x, Interval{poly.InvalidInt, constant.Floor(coef.Neg())})
	}
}

func (c *Context) narrow(x poly.Var, in Interval) {
	old := c.varInterval(x)
	if in = in.Intersect(old); in == old {
		return
	}
	put(&c.learned, x, in)
	clear(c.bounds)
	clear(c.simple)
	a := c.table.Atom(x)
	if y, ok := Single(a.Arg); ok && a.Kind == Wrap {
		// Both readings of one machine integer agree where both are defined.
		if leaf := c.table.Atom(y); leaf.Kind == Leaf && leaf.Window.Bits == a.Window.Bits && leaf.Window.Interval().Includes(in) {
			c.narrow(y, in)
		}
	}
}

func (c *Context) interval(p poly.Poly) Interval { return Evaluate(p, c.varInterval) }

func (c *Context) varInterval(x poly.Var) Interval {
	a := c.table.Atom(x)
	if a.Kind == Leaf || a.Kind == Counter {
		return c.withLearned(x, a.bounds)
	}
	in, ok := c.bounds[x]
	if !ok {
		in = c.withLearned(x, a.Bounds(c.interval))
		put(&c.bounds, x, in)
	}
	return in
}

func (c *Context) withLearned(x poly.Var, in Interval) Interval {
	if learned, ok := c.learned[x]; ok {
		return in.Intersect(learned)
	}
	return in
}

// NonNegative reports whether p >= 0 can be proved.
func (c *Context) NonNegative(p poly.Poly) bool {
	return zero.AtMost(c.table.Interval(p).Lo) || c.proves(c.Simplify(p))
}

// Interval returns bounds on p.
func (c *Context) Interval(p poly.Poly) Interval {
	c.wake(p)
	direct := c.interval(p)
	p = c.simplify(p)
	return direct.Intersect(Interval{c.lower(p, poly.InvalidInt), c.lower(c.shifted(one.Neg(), p, zero), poly.InvalidInt).Neg()})
}

// Simplify returns p without the wraps and maxima that the facts decide.
func (c *Context) Simplify(p poly.Poly) poly.Poly {
	c.wake(p)
	if q := c.simplify(p); q.Valid() {
		return q
	}
	return p
}

func (c *Context) simplify(p poly.Poly) poly.Poly {
	if !p.Any(func(x poly.Var) bool { return c.table.Atom(x).size > 1 }) {
		return p
	}
	return rewrite(p, func(x poly.Var) poly.Poly {
		q, ok := c.simple[x]
		if !ok {
			q = c.simplifyAtom(x)
			put(&c.simple, x, q)
		}
		return q
	})
}

func (c *Context) simplifyAtom(x poly.Var) poly.Poly {
	a := c.table.Atom(x)
	if a.size == 1 {
		return c.table.Of(x)
	}
	arg := c.simplify(a.Arg)
	switch {
	case a.Kind == Wrap:
		return c.simplifyWrap(arg, a.Window)
	case a.Kind == Floor:
		return c.table.Floor(arg, c.simplify(a.Divisor))
	case c.proves(arg):
		return arg
	case c.provesAtMost(arg, zero):
		return nil
	}
	return c.table.Positive(arg)
}

// simplifyWrap looks for a polynomial that is congruent to p and lies in w.
func (c *Context) simplifyWrap(p poly.Poly, w Window) poly.Poly {
	tried := make([]poly.Poly, 0, 4)
	for _, reading := range []poly.Poly{p, c.reread(p, Window{w.Bits, false})} {
		constant, rest := reading.Split()
		reduced := reading
		if n := w.reduce(constant); n != constant {
			reduced = rest.PlusInt(n)
		}
		for _, q := range []poly.Poly{reading, reduced} {
			if slices.ContainsFunc(tried, q.Equal) {
				continue
			}
			if c.fits(q, w) {
				return q
			}
			tried = append(tried, q)
		}
	}
	return c.table.Wrap(p, w)
}

func (c *Context) fits(p poly.Poly, w Window) bool {
	in := w.Interval()
	return c.proves(c.shifted(one, p, in.Lo.Neg())) && c.provesAtMost(p, in.Hi)
}

// reread returns p with each leaf of w's width read as a number in w, unless that changes nothing.
func (c *Context) reread(p poly.Poly, w Window) poly.Poly {
	if _, ok := Single(p); ok {
		return p
	}
	return rewrite(p, func(x poly.Var) poly.Poly {
		a, q := c.table.Atom(x), c.table.Of(x)
		if a.Kind == Leaf && a.Window.Bits == w.Bits && !c.fits(q, w) {
			return c.table.Wrap(q, w)
		}
		return q
	})
}

// Unwrap returns p as it would be if nothing wrapped while the counter advances,
// and polynomials such that the two are equal wherever none of those is negative.
// Without a counter, it drops every wrap and takes no maximum to be at its floor.
func (c *Context) Unwrap(p poly.Poly, counter poly.Var) (plain poly.Poly, needs []poly.Poly) {
	var unwrap func(poly.Poly) poly.Poly
	unwrap = func(p poly.Poly) poly.Poly {
		return rewrite(p, func(x poly.Var) poly.Poly {
			a := c.table.Atom(x)
			if a.size == 1 || counter != 0 && !c.table.Mentions(c.table.Of(x), counter) {
				return c.table.Of(x)
			}
			arg := unwrap(a.Arg)
			switch {
			case a.Kind == Positive && counter == 0:
				needs = append(needs, arg)
				return arg
			case a.Kind != Wrap:
				return c.table.rebuild(a, arg, unwrap(a.Divisor))
			case counter != 0:
				start := c.table.Replace(arg, counter, nil)
				arg = c.Simplify(c.table.Wrap(start, a.Window)).Add(arg.Sub(start))
			}
			needs = append(needs, a.Window.Holds(arg)...)
			return arg
		})
	}
	plain = unwrap(c.Simplify(p))
	return plain, needs
}
