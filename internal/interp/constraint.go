package interp

import (
	"math/big"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// A constraint is what attributes or metadata promise of a value.
type constraint struct {
	// Breaking these makes poison.
	nonNull  bool
	align    uint64
	ranges   [][]valueRange // the value is in some range of each list
	notClass uint64

	// Breaking these is undefined behaviour.
	noUndef         bool
	dereferenceable uint64
	orNull          uint64
}

// A valueRange is the numbers from low up to but not including high. It may wrap.
type valueRange struct{ low, high *big.Int }

func (k *constraint) makesPoison() bool {
	return k.nonNull || k.align > 1 || len(k.ranges) > 0 || k.notClass != 0
}

func (c *compiler) attrConstraint(sets ...ir.Attrs) (k constraint) {
	for _, attrs := range sets {
		for name, value := range attrs.All() {
			switch name {
			case "noundef":
				k.noUndef = true
			case "nonnull":
				k.nonNull = true
			case "align":
				if !attrs.Has("byval") {
					k.align = max(k.align, attrs.Uint64(name))
				}
			case "dereferenceable":
				k.dereferenceable = max(k.dereferenceable, attrs.Uint64(name))
			case "dereferenceable_or_null":
				k.orNull = max(k.orNull, attrs.Uint64(name))
			case "range":
				if words := strings.Fields(strings.ReplaceAll(value, ",", " ")); len(words) == 3 {
					low, lowOK := new(big.Int).SetString(words[1], 10)
					if high, ok := new(big.Int).SetString(words[2], 10); ok && lowOK {
						k.ranges = append(k.ranges, []valueRange{{low, high}})
					}
				}
			case "nofpclass":
				k.notClass |= parseClasses(value)
			}
		}
	}
	return k
}

func parseClasses(text string) (classes uint64) {
	names := [...]string{"snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"}
	for word := range strings.FieldsSeq(text) {
		for i, name := range names {
			if word == name || word == name[1:] || word == "all" {
				classes |= 1 << i
			}
		}
	}
	return classes
}

func (c *compiler) metaConstraint(v *ir.Value) (k constraint) {
	number := func(m ir.Meta) uint64 {
		if m.At(0).Const() == nil {
			return 0
		}
		n, _ := m.At(0).Const().Uint64()
		return n
	}
	for kind, m := range v.Metas() {
		switch kind {
		case "noundef":
			k.noUndef = true
		case "nonnull":
			k.nonNull = true
		case "align":
			k.align = number(m)
		case "dereferenceable":
			k.dereferenceable = number(m)
		case "dereferenceable_or_null":
			k.orNull = number(m)
		case "range":
			var ranges []valueRange
			for i := 0; i+1 < m.Len(); i += 2 {
				if low, high := m.At(i).Const(), m.At(i+1).Const(); low != nil && high != nil && low.Op() == ir.ConstInt && high.Op() == ir.ConstInt {
					ranges = append(ranges, valueRange{low.BigInt(), high.BigInt()})
				}
			}
			k.ranges = append(k.ranges, ranges)
		}
	}
	return k
}

// constrained returns registers that hold v as a constraint leaves it. It does not change v.
func (c *compiler) constrained(v *ir.Value, k constraint) int32 {
	first := c.reg(v)
	if k.makesPoison() {
		cells := c.m.cells(v.Type())
		first = c.temp(cells)
		c.move(first, c.reg(v), cells)
	}
	c.constrain(first, v.Type(), k)
	return first
}

// constrain applies a constraint to the value in some registers.
func (c *compiler) constrain(first int32, t *ir.Type, k constraint) {
	if scalar := t.Scalar(); k.makesPoison() && !t.IsAggregate() {
		for i := range lanes(t) {
			c.constrainLane(c.spanAt(c.laneAt(first, t, i), scalar), scalar, k)
		}
	}
	if k.noUndef || k.dereferenceable|k.orNull != 0 {
		for i := range c.m.cells(t) {
			c.emit(instr{op: opDefined, a: first + i})
		}
	}
	if m, nullable, size := c.m, k.dereferenceable == 0, max(k.dereferenceable, k.orNull); size != 0 && t.IsPointer() {
		c.do(func(r []cell) {
			p := r[first]
			if nullable && p.bits == 0 {
				return
			}
			if o := m.objectAt(p.bits); o.state == freed || !o.holds(p.bits-o.base, size) {
				stop(Undefined, "%s is not dereferenceable for %d bytes", m.describeAddress(p.bits), size)
			}
		})
	}
}

func (c *compiler) constrainLane(lane span, t *ir.Type, k constraint) {
	switch {
	case t.IsPointer():
		nonNull, misaligned := k.nonNull, max(k.align, 1)-1
		c.do(func(r []cell) {
			if p := r[lane.first]; nonNull && p.bits == 0 || (p.bits|p.undef)&misaligned != 0 {
				r[lane.first] = poison
			}
		})
	case t.IsFloat():
		c.poisonIfIn(lane, lane, formatOf(t), k.notClass)
	case t.IsInt():
		for _, ranges := range k.ranges {
			c.operate(rangeCheck(ranges, t.Bits()), lane.first, lane.first)
		}
	}
}

// rangeCheck passes a number on if it is in any of the ranges.
func rangeCheck(ranges []valueRange, width int) *operation {
	type interval struct{ low, size *big.Int }
	var intervals []interval
	for _, r := range ranges {
		intervals = append(intervals, interval{wrap(r.low, width), wrap(arithmetic(ir.Sub, r.high, r.low), width)})
	}
	o := &operation{widths: []int{width}, result: width, blur: blurNothing}
	o.exact = func(x []*big.Int) *big.Int {
		for _, i := range intervals {
			if wrap(arithmetic(ir.Sub, x[0], i.low), width).Cmp(i.size) < 0 {
				return x[0]
			}
		}
		return nil
	}
	if width <= 64 {
		o.quick = func(x, _, _ uint64) cell {
			for _, i := range intervals {
				if (x-i.low.Uint64())&lowBits(width) < i.size.Uint64() {
					return cell{bits: x}
				}
			}
			return poison
		}
	}
	return o
}

func (c *compiler) poisonIfIn(result, tested span, f floatFormat, classes uint64) {
	c.do(func(r []cell) {
		if f.isIn(tested.of(r), classes) {
			fill(result.of(r), poison)
		}
	})
}

// fastMath makes the result of v poison where nnan or ninf does not hold.
func (c *compiler) fastMath(v *ir.Value) {
	var classes uint64
	if v.Has(ir.NNaN) {
		classes |= anyNaN
	}
	if v.Has(ir.NInf) {
		classes |= anyInfinity
	}
	tested := []*ir.Value{v}
	if v.Op() != ir.Select && v.Op() != ir.Phi {
		for _, arg := range v.Args() {
			tested = append(tested, arg)
		}
	}
	for _, x := range tested {
		t := x.Type().Scalar()
		if !t.IsFloat() || lanes(x.Type()) != lanes(v.Type()) {
			continue
		}
		for i := range lanes(v.Type()) {
			c.poisonIfIn(c.spanAt(c.lane(v, i), v.Type().Scalar()), c.spanAt(c.lane(x, i), t), formatOf(t), classes)
		}
	}
}
