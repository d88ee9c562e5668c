package encode

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// A lane is a scalar. The bits of a pointer are its address, and its block is the object that it may access.
type lane struct {
	bits, poison *term.Term
	block        *term.Term // nil unless it is a pointer
}

// A value is the scalars of a vector or an aggregate, in order, or just one.
type value []lane

const (
	maxLanes = 256
	maxBits  = 1024
)

// scalars returns the type of each lane of a t.
func scalars(t *ir.Type) []*ir.Type { return appendScalars(nil, t) }

func appendScalars(to []*ir.Type, t *ir.Type) []*ir.Type {
	switch {
	case t == ir.Void || t.Kind() == ir.MetadataKind:
		return to
	case t.IsInt() && t.Bits() <= maxBits, t.IsFloat(), t.IsPointer() && t.AddrSpace() == 0:
		return append(to, t)
	case !t.IsVector() && !t.IsAggregate() || t.IsScalable() || t.Len() > maxLanes:
		unsupported("the type %s", t)
	}
	for i := range t.Len() {
		to = appendScalars(to, t.Field(i))
		if len(to) > maxLanes {
			unsupported("the type %s", t)
		}
	}
	return to
}

// locate returns which lanes of a t are the element at a path of indices.
func locate(t *ir.Type, path []int) (first, end int) {
	for _, index := range path {
		for i := range index {
			first += len(scalars(t.Field(i)))
		}
		t = t.Field(index)
	}
	return first, first + len(scalars(t))
}

// at returns lane i of a vector. A scalar stands for every lane.
func (x value) at(i int) lane { return x[min(i, len(x)-1)] }

func (x lane) isLoose() bool {
	return x.bits.IsLoose() || x.poison.IsLoose() || x.block != nil && x.block.IsLoose()
}

func (x value) isLoose() bool { return slices.ContainsFunc(x, lane.isLoose) }

func (x lane) rewrite(f func(*term.Term) *term.Term) lane {
	x.bits, x.poison = f(x.bits), f(x.poison)
	if x.block != nil {
		x.block = f(x.block)
	}
	return x
}

func (x value) rewrite(f func(*term.Term) *term.Term) value {
	result := make(value, len(x))
	for i := range x {
		result[i] = x[i].rewrite(f)
	}
	return result
}

// appendTerms lists all that x is made of.
func (x value) appendTerms(to []*term.Term) []*term.Term {
	for _, l := range x {
		to = append(to, l.bits, l.poison)
		if l.block != nil {
			to = append(to, l.block)
		}
	}
	return to
}

func (p *pair) width(scalar *ir.Type) int {
	if scalar.IsPointer() {
		return p.pointerBits
	}
	return scalar.Bits()
}

// zero returns the value of type t whose bits are all 0.
func (p *pair) zero(t *ir.Type) (x value) {
	for _, scalar := range scalars(t) {
		l := lane{bits: p.Int(p.width(scalar), 0), poison: p.False}
		if scalar.IsPointer() {
			l.block = p.nullBlock()
		}
		x = append(x, l)
	}
	return x
}

// unknown returns a value, which may be poison, of which nothing is known but that it is a function of some terms.
func (p *pair) unknown(name string, t *ir.Type, of ...*term.Term) value {
	x := p.zero(t)
	for i := range x {
		name := fmt.Sprint(name, " lane ", i)
		x[i].bits, x[i].poison = p.Apply(name, x[i].bits.Width(), of...), p.Apply(name+" poison", term.Bool, of...)
		if x[i].block != nil {
			x[i].block = p.Apply(name+" block", blockBits, of...)
		}
	}
	return x
}

// A valueCase is a value, and when it is the one.
type valueCase struct {
	when  *term.Term
	value value
}

// chooseValue is Choose for values.
func (p *pair) chooseValue(care *term.Term, cases ...valueCase) value {
	terms := make([]term.Case, len(cases))
	choose := func(part func(value) *term.Term) *term.Term {
		for i, c := range cases {
			terms[i] = term.Case{When: c.when, Value: part(c.value)}
		}
		return p.Choose(care, terms...)
	}
	result := make(value, len(cases[0].value))
	for i := range result {
		result[i].bits = choose(func(x value) *term.Term { return x[i].bits })
		result[i].poison = choose(func(x value) *term.Term { return x[i].poison })
		if cases[0].value[i].block != nil {
			result[i].block = choose(func(x value) *term.Term { return x[i].block })
		}
	}
	return result
}

// either returns x if c holds, and else y.
func (p *pair) either(care, c *term.Term, x, y lane) lane {
	return p.chooseValue(care, valueCase{c, value{x}}, valueCase{p.Not(c), value{y}})[0]
}

// given simplifies x for the runs in which care holds.
func (p *pair) given(care *term.Term, x value) value {
	return x.rewrite(func(t *term.Term) *term.Term { return p.Given(care, t) })
}

// constant returns the value of a constant.
func (r *run) constant(c *ir.Value) value {
	x, known := r.constants[c]
	if !known {
		x = r.evaluate(c)
		r.constants[c] = x
	}
	return x
}

func (r *run) evaluate(c *ir.Value) value {
	x := r.zero(c.Type())
	switch c.Op() {
	case ir.ConstZero, ir.MetadataArg:
	case ir.ConstInt, ir.ConstFloat:
		x[0].bits = r.Big(c.Type().Bits(), c.BigInt())
	case ir.ConstPoison:
		for i := range x {
			x[i].poison = r.True
		}
	case ir.ConstUndef:
		return r.orUndef("undef", r.True, x)
	case ir.ConstAggregate:
		x = nil
		for i := range c.Type().Len() {
			elem := r.constant(c.Elem(i))
			if c.Elem(i).Op() == ir.ConstUndef { // each is another
				elem = r.orUndef(fmt.Sprint("undef ", len(r.constants), " at ", i), r.True, elem)
			}
			x = append(x, elem...)
		}
	case ir.GlobalAddress:
		x[0] = r.addressOf(c.Global())
	case ir.ConstExpr:
		// A constant is the same wherever it is used.
		here := r.reach
		r.reach = r.True
		x = r.compute(c)
		r.reach = here
	default:
		unsupported("the constant %s", c)
	}
	return x
}
