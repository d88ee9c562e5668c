package encode

import (
	"math/big"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// A constraint is what attributes or metadata promise of a value.
type constraint struct {
	// Breaking these makes poison.
	nonNull    bool
	align      uint64
	ranges     [][]*big.Int // the value is within some pair of each list
	notClasses int64

	// Breaking these is undefined behaviour.
	defined         bool
	dereferenceable uint64
	orNull          uint64
}

// valueAttrs are the attributes, and the kinds of metadata, that a constraint holds.
var valueAttrs = []string{"noundef", "nonnull", "align", "range", "nofpclass", "dereferenceable", "dereferenceable_or_null"}

// isDefined reports whether attributes rule out poison and undef.
func isDefined(attrs ir.Attrs) bool {
	return attrs.Has("noundef") || attrs.Has("dereferenceable") || attrs.Has("dereferenceable_or_null")
}

func attrConstraint(sets ...ir.Attrs) (k constraint) {
	for _, attrs := range sets {
		k.defined = k.defined || isDefined(attrs)
		k.nonNull = k.nonNull || attrs.Has("nonnull")
		k.dereferenceable = max(k.dereferenceable, attrs.Uint64("dereferenceable"))
		k.orNull = max(k.orNull, attrs.Uint64("dereferenceable_or_null"))
		if !attrs.Has("byval") { // there it is the alignment of the copy
			k.align = max(k.align, attrs.Uint64("align"))
		}
		if text, ok := attrs.Get("range"); ok {
			k.ranges = append(k.ranges, parseRange(text))
		}
		classes, _ := attrs.Get("nofpclass")
		for word := range strings.FieldsSeq(classes) {
			k.notClasses |= parseClass(word)
		}
	}
	return k
}

// parseRange reads the like of "i8 0, 10".
func parseRange(text string) (bounds []*big.Int) {
	_, numbers, _ := strings.Cut(strings.TrimSpace(text), " ")
	for digits := range strings.SplitSeq(numbers, ",") {
		n, ok := new(big.Int).SetString(strings.TrimSpace(digits), 10)
		if !ok {
			unsupported("range(%s)", text)
		}
		bounds = append(bounds, n)
	}
	return bounds
}

func parseClass(word string) (classes int64) {
	for i, name := range classNames {
		if word == name || word == name[1:] || word == "all" {
			classes |= 1 << i
		}
	}
	if classes == 0 {
		unsupported("nofpclass(%s)", word)
	}
	return classes
}

func metaConstraint(v *ir.Value) (k constraint) {
	for kind, m := range v.Metas() {
		if !slices.Contains(valueAttrs, kind) {
			continue
		}
		var numbers []*big.Int
		for i := range m.Len() {
			if c := m.At(i).Const(); c == nil || c.Op() != ir.ConstInt {
				unsupported("this !%s", kind)
			}
			numbers = append(numbers, m.At(i).Const().BigInt())
		}
		var first uint64
		if len(numbers) > 0 {
			first = numbers[0].Uint64()
		}
		switch kind {
		case "noundef":
			k.defined = true
		case "nonnull":
			k.nonNull = true
		case "align":
			k.align = first
		case "range":
			k.ranges = append(k.ranges, numbers)
		case "nofpclass":
			k.notClasses = int64(first)
		case "dereferenceable":
			k.dereferenceable, k.defined = first, true
		case "dereferenceable_or_null":
			k.orNull, k.defined = first, true
		}
	}
	return k
}

// constrain returns x, of type t, as a constraint leaves it.
func (r *run) constrain(x value, t *ir.Type, k constraint) value {
	if k.nonNull || k.align > 1 || k.ranges != nil || k.notClasses != 0 {
		x = slices.Clone(x)
		for i, scalar := range scalars(t) {
			x[i].poison = r.Or(x[i].poison, r.breaks(x[i].bits, scalar, k))
		}
	}
	if k.defined {
		x = r.defined(x, "poison or undef where there must be none")
	}
	if t.IsPointer() {
		const why = "a pointer that is not dereferenceable as promised"
		at := pointer{x[0].block, x[0].bits}
		lacks := func(size uint64) *term.Term { return r.Not(r.dereferenceable(at, r.Int(r.pointerBits, int64(size)))) }
		if k.dereferenceable > 0 {
			r.undefinedIf(r.Or(r.IsZero(at.address), lacks(k.dereferenceable)), why)
		}
		if k.orNull > 0 {
			r.undefinedIf(r.Unless(lacks(k.orNull), r.IsZero(at.address)), why)
		}
	}
	return x
}

// breaks returns whether a constraint makes a scalar poison.
func (p *pair) breaks(x *term.Term, t *ir.Type, k constraint) *term.Term {
	switch {
	case t.IsPointer() && k.nonNull:
		return p.Or(p.IsZero(x), p.misaligned(x, k.align))
	case t.IsPointer():
		return p.misaligned(x, k.align)
	case t.IsFloat():
		return p.isIn(t, x, k.notClasses)
	}
	wrong := p.False
	for _, bounds := range k.ranges {
		inside := p.False
		for i := 0; i+1 < len(bounds); i += 2 {
			low, high := p.Big(x.Width(), bounds[i]), p.Big(x.Width(), bounds[i+1])
			inside = p.Or(inside, p.Less(p.Sub(x, low), p.Sub(high, low), false))
		}
		wrong = p.Or(wrong, p.Not(inside))
	}
	return wrong
}
