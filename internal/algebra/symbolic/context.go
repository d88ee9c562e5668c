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

// NewContext returns a context with the given facts, the earliest first. The
// function limits returns values that a counter never exceeds.
func (t *Table) NewContext(facts []Fact, limits func(*Atom) []poly.Poly) *Context {
	return &Context{table: t, limits: limits, waiting: facts, learned: map[poly.Var]Interval{}, bounds: map[poly.Var]Interval{}, simple: map[poly.Var]poly.Poly{}}
}

// With returns a context that also knows that none of ps is negative.
func (c *Context) With(ps ...poly.Poly) *Context {
	d := c.table.NewContext(slices.Clone(c.waiting), c.limits)
	d.active, d.limited, d.learned = slices.Clip(c.active), slices.Clip(c.limited), maps.Clone(c.learned)
	given := make([]Fact, len(ps))
	for i, p := range ps {
		given[i] = Fact{P: p}
	}
	// That something is not 0 helps only once its sign is known, so these go first.
	d.waiting = slices.Insert(d.waiting, 0, given...)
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
	var woken, limits []Fact
	var roots uint64
	for work := []poly.Poly{p}; len(work) > 0; work = work[1:] {
		roots |= c.table.roots(work[0])
		for _, limit := range c.newLimits(work[0]) {
			limits, work = append(limits, Fact{P: limit}), append(work, limit)
		}
		for _, fact := range c.waiting {
			if r := c.table.roots(fact.P); r&roots != 0 && r&^roots != 0 {
				roots, work = roots|r, append(work, fact.P)
			}
		}
	}
	var rest []Fact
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
	var counted []Fact
	for _, fact := range woken {
		if c.table.Any(fact.P, isCounter) {
			counted = append(counted, fact)
		} else {
			c.activate(fact)
		}
	}
	for _, fact := range slices.Concat(limits, counted) {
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
				facts = append(facts, limit.Sub(poly.Of(x)))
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
	case c.proves(p.Neg()):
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
			own := poly.Poly{term}
			c.bound(x, term.Coef, c.interval(p.Sub(own)).Hi)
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
	c.learned[x] = in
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
	in, ok := c.bounds[x]
	if !ok {
		in = c.table.Atom(x).Bounds(c.interval)
		if learned, ok := c.learned[x]; ok {
			in = in.Intersect(learned)
		}
		c.bounds[x] = in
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
	return direct.Intersect(Interval{c.lower(p, poly.InvalidInt), c.lower(p.Neg(), poly.InvalidInt).Neg()})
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
			c.simple[x] = q
		}
		return q
	})
}

func (c *Context) simplifyAtom(x poly.Var) poly.Poly {
	a := c.table.Atom(x)
	if a.size == 1 {
		return poly.Of(x)
	}
	arg := c.simplify(a.Arg)
	switch {
	case a.Kind == Wrap:
		return c.simplifyWrap(arg, a.Window)
	case a.Kind == Floor:
		return c.table.Floor(arg, c.simplify(a.Divisor))
	case c.proves(arg):
		return arg
	case c.proves(arg.Neg()):
		return nil
	}
	return c.table.Positive(arg)
}

// simplifyWrap looks for a polynomial that is congruent to p and lies in w.
func (c *Context) simplifyWrap(p poly.Poly, w Window) poly.Poly {
	tried := make([]poly.Poly, 0, 4)
	for _, reading := range []poly.Poly{p, c.reread(p, Window{w.Bits, false})} {
		constant, rest := reading.Split()
		for _, q := range []poly.Poly{reading, rest.Add(poly.Const(w.reduce(constant)))} {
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
	ends := w.Holds(p)
	return c.proves(ends[0]) && c.proves(ends[1])
}

// reread returns p with each leaf of w's width read as a number in w, unless that changes nothing.
func (c *Context) reread(p poly.Poly, w Window) poly.Poly {
	if _, ok := Single(p); ok {
		return p
	}
	return rewrite(p, func(x poly.Var) poly.Poly {
		a, q := c.table.Atom(x), poly.Of(x)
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
			if a.size == 1 || counter != 0 && !c.table.Mentions(poly.Of(x), counter) {
				return poly.Of(x)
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
