package encode

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/internal/prove/term"
)

// Undef is a loose variable, which each use replaces with a new one. What a function
// picks, there or in a freeze, is a choice. The target may make any, so its choices are
// variables. It is enough that some choice of the source's matches, so any term will do for
// those, and the best guess is what the target picked in a similar place.
type choices struct {
	made    map[choiceKey][]*term.Term // by the target
	copied  map[choiceKey]int
	origins map[*term.Term]string // which undef a loose variable comes from
	count   int

	open          []*term.Term // the source's, in a quantified mode
	sourceChose   bool
	sourceFroze   bool
	targetIsLoose bool // in some event
	choosesByByte bool // what the source leaves in memory depends on an open choice
}

// A choiceKey says which choices may stand for each other.
type choiceKey struct {
	kind   choiceKind
	width  int
	loop   int // a choice that lasts for a loop cannot copy one that is made in each round
	origin string
	place  string // only a hint
}

type choiceKind uint8

const (
	stillUndef choiceKind = iota
	frozen
	compared // to see whether a value is undef
	rounding // what IEEE 754 or a flag leaves open
)

const maxChoices = 5000

func (c *choices) init() {
	c.made, c.copied, c.origins = map[choiceKey][]*term.Term{}, map[choiceKey]int{}, map[*term.Term]string{}
}

// choose returns bits that the function may pick. Natural is what the source picks if the target gives no hint.
func (r *run) choose(kind choiceKind, origin string, natural *term.Term) *term.Term {
	r.count++
	if r.count > maxChoices {
		unsupported("so much use of undef")
	}
	key := choiceKey{kind, natural.Width(), r.inductionLoop, origin, r.place()}
	anywhere := key
	anywhere.place = ""
	name := fmt.Sprint("choice ", r.count)
	choice := r.Apply(name, key.width)
	if kind == stillUndef {
		choice = r.undef(name, origin, key.width)
	}
	if r == r.target {
		r.made[key], r.made[anywhere] = append(r.made[key], choice), append(r.made[anywhere], choice)
		return choice
	}
	r.sourceChose = true
	r.sourceFroze = r.sourceFroze || kind == frozen || kind == rounding
	switch similar, others := r.made[key], r.made[anywhere]; {
	case r.mode.Quantified:
		r.open = append(r.open, choice)
	case len(similar) > 0:
		r.copied[key]++
		return similar[min(r.copied[key], len(similar))-1]
	case kind == stillUndef && len(others) > 0:
		return others[len(others)-1]
	case kind != stillUndef:
		return natural
	}
	return choice
}

// place describes the instruction in hand by what a pass seldom changes.
func (r *run) place() string {
	if r.instr == nil {
		return "entry"
	}
	if callee := r.instr.CalledFunc(); callee != nil {
		return callee.Name()
	}
	return r.instr.Op().String()
}

func (p *pair) undef(name, origin string, width int) *term.Term {
	variable := p.Loose(name, width)
	p.origins[variable] = origin
	return variable
}

// orUndef returns undef if a condition holds, and else x.
func (p *pair) orUndef(name string, when *term.Term, x value) value {
	if when == p.False {
		return x
	}
	undef := slices.Clone(x)
	for i := range undef {
		name := fmt.Sprint(name, " lane ", i)
		undef[i].bits, undef[i].poison = p.undef(name, name, x[i].bits.Width()), p.False
	}
	return p.chooseValue(p.True, valueCase{when, undef}, valueCase{p.Not(when), x})
}

// repick returns x with a new choice for each undef in it.
func (r *run) repick(kind choiceKind, x value) value {
	if !x.isLoose() {
		return x
	}
	return x.rewrite(r.Refresh(func(variable *term.Term) *term.Term {
		return r.choose(kind, r.origins[variable], r.Int(variable.Width(), 0))
	}))
}

// defined makes it undefined behaviour for x to be poison or undef, and returns what it then is.
func (r *run) defined(x value, why string) value {
	fixed := slices.Clone(r.repick(compared, x))
	if x.isLoose() {
		r.undefinedIfApart(fixed, r.repick(compared, x), why)
		if r == r.source { // it may also pick the extremes, which mostly differ
			all := func(n int64) value {
				return x.rewrite(r.Refresh(func(variable *term.Term) *term.Term { return r.Int(variable.Width(), n) }))
			}
			r.undefinedIfApart(all(0), all(-1), why)
		}
	}
	for i := range fixed {
		r.undefinedIf(fixed[i].poison, why)
		fixed[i].poison = r.False
	}
	return fixed
}

func (r *run) undefinedIfApart(x, y value, why string) {
	for i := range x {
		r.undefinedIf(r.Not(r.Same(x[i].bits, y[i].bits)), why)
	}
}

func (r *run) freeze(x value) value {
	x = slices.Clone(r.repick(frozen, x))
	for i, l := range x {
		if l.poison == r.False {
			continue
		}
		picked := lane{bits: r.choose(frozen, "poison", l.bits), poison: r.False}
		if l.block != nil {
			picked.block = r.nullBlock()
		}
		wasPoison := l.poison
		l.poison = r.False
		x[i] = r.either(r.reach, wasPoison, picked, l)
	}
	return x
}

// whollyUndef returns when some bits are plainly undef, all of them.
func (p *pair) whollyUndef(bits *term.Term) *term.Term {
	when := p.False
	if !bits.IsLoose() {
		return when
	}
	for _, c := range p.Cases(bits) {
		if c.When.IsLoose() {
			return p.False
		}
		if c.Value.IsLoose() && c.Value.IsVariable() {
			when = p.Or(when, c.When)
		}
	}
	return when
}
