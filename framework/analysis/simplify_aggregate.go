package analysis

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// This file simplifies the instructions that take aggregates and vectors apart, or put them together.

func simplifyExtractValue(aggregate *ir.Value, path []int) *ir.Value {
	const reach = 16
	for n := 0; n < reach && aggregate.Op() == ir.InsertValue; n++ {
		at := aggregate.Indices()
		if slices.Equal(at, path) {
			return aggregate.Arg(1)
		}
		if shared := min(len(at), len(path)); slices.Equal(at[:shared], path[:shared]) {
			return nil
		}
		aggregate = aggregate.Arg(0)
	}
	if name := aggregate.Intrinsic(); strings.HasSuffix(name, ".with.overflow") && isStrictIntrinsic(name) {
		return simplifyChecked(name[len("llvm."):], aggregate, path[0])
	}
	for _, i := range path {
		if aggregate = aggregate.Elem(i); aggregate == nil {
			return nil
		}
	}
	return aggregate
}

func simplifyInsertValue(aggregate, x *ir.Value, path []int) *ir.Value {
	switch {
	case isPoison(x):
		return aggregate
	case x.Op() == ir.ExtractValue && x.Arg(0) == aggregate && slices.Equal(x.Indices(), path):
		return aggregate
	case len(path) == 1 && x.IsConst():
		return replaceConstElem(aggregate, path[0], x)
	}
	// The last step of putting a pair together again, as after a landingpad.
	if aggregate.Op() != ir.InsertValue || aggregate.Type().Len() != 2 || len(path) != 1 || !slices.Equal(aggregate.Indices(), []int{1 - path[0]}) {
		return nil
	}
	other := aggregate.Arg(1)
	if x.Op() == ir.ExtractValue && other.Op() == ir.ExtractValue && x.Arg(0) == other.Arg(0) && x.Arg(0).Type() == aggregate.Type() &&
		slices.Equal(x.Indices(), path) && slices.Equal(other.Indices(), aggregate.Indices()) {
		return x.Arg(0)
	}
	return nil
}

// replaceConstElem returns the small constant c with element i replaced, or nil.
func replaceConstElem(c *ir.Value, i int, x *ir.Value) *ir.Value {
	const mostElems = 64
	t := c.Type()
	if c.Elem(i) == nil || t.Len() > mostElems || t.IsScalable() {
		return nil
	}
	elems := make([]*ir.Value, t.Len())
	for j := range elems {
		elems[j] = c.Elem(j)
	}
	elems[i] = x
	return ir.Aggregate(t, elems...)
}

func laneIndex(vector, index *ir.Value) (int, bool) {
	i, ok := index.Uint64()
	return int(i), ok && i < uint64(vector.Type().Len())
}

func simplifyExtractElement(vector, index *ir.Value) *ir.Value {
	const reach = 16
	i, ok := laneIndex(vector, index)
	if !ok {
		return nil
	}
	for n := 0; n < reach && vector.Op() == ir.InsertElement; n++ {
		at, ok := laneIndex(vector, vector.Arg(2))
		if !ok {
			return nil
		}
		if at == i {
			return vector.Arg(1)
		}
		vector = vector.Arg(0)
	}
	return vector.Elem(i)
}

func simplifyShuffle(t *ir.Type, x, y, mask *ir.Value) *ir.Value {
	if t.IsScalable() {
		return nil
	}
	lanes, identity := make([]*ir.Value, t.Len()), t == x.Type()
	for i := range lanes {
		pick := mask.Elem(i)
		if pick == nil || pick.Op() != ir.ConstInt {
			return nil
		}
		from, _ := pick.Uint64()
		identity = identity && int(from) == i
		if n := x.Type().Len(); int(from) < n {
			lanes[i] = x.Elem(int(from))
		} else {
			lanes[i] = y.Elem(int(from) - n)
		}
	}
	switch {
	case identity:
		return x
	case slices.Contains(lanes, nil):
		return nil
	}
	return ir.Aggregate(t, lanes...)
}
