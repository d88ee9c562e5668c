package analysis

import (
	"cmp"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// An address is a pointer as a number of bytes from the one that it is derived from.
type address struct {
	base   *ir.Value
	offset poly.Poly
	exact  bool // the sum holds in the true integers, and not only modulo the size of the address space
}

func (ev *Evolution) address(pointer *ir.Value) address {
	base := ev.baseOf(pointer)
	if base == pointer {
		return address{base: base, exact: true}
	}
	start := ev.read(base, modular)
	if leaf, ok := symbolic.Single(start); ok {
		offset := ev.read(pointer, asUnsigned).Sub(start)
		if offset.Valid() && !ev.table.Mentions(offset, leaf) {
			return address{base, offset, true}
		}
	}
	return address{base, ev.read(pointer, modular).Sub(start), false}
}

// baseOf returns the one opaque pointer that a pointer is derived from, or else the pointer itself.
func (ev *Evolution) baseOf(pointer *ir.Value) *ir.Value {
	const maxSteps = 64
	var base *ir.Value
	work := []*ir.Value{pointer}
	for next := 0; next < len(work); next++ {
		sources := ev.sourcesOf(work[next])
		if len(work) > maxSteps || sources == nil && base != nil {
			return pointer
		}
		if sources == nil {
			base = work[next]
		}
		for _, source := range sources {
			if !slices.Contains(work, source) {
				work = append(work, source)
			}
		}
	}
	return cmp.Or(base, pointer)
}

// sourcesOf returns the pointers that the expression of v is made from, or nil if v is opaque.
func (ev *Evolution) sourcesOf(v *ir.Value) []*ir.Value {
	p := ev.read(v, modular)
	if known := ev.values[v]; known == nil || !p.Valid() || known.leaf != nil && p.Equal(known.leaf) {
		return nil
	}
	switch v.ExprOp() {
	case ir.Phi:
		inputs := make([]*ir.Value, v.NumArgs())
		for i, input := range v.Args() {
			inputs[i] = input
		}
		return inputs
	case ir.GEP, ir.BitCast, ir.Freeze:
		return []*ir.Value{v.Arg(0)}
	case ir.Call:
		return []*ir.Value{returnedArgument(v)}
	}
	return nil
}
