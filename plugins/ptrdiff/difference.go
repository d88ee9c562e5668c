package ptrdiff

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A difference is the address of end less that of cursor.
type difference struct{ end, cursor *ir.Value }

// differenceOf reads a subtraction of two addresses, or a phi of those beside a phi of their cursors.
func differenceOf(v *ir.Value) (difference, bool) {
	if v.Op() != ir.Phi {
		return subtractionOf(v)
	}
	var end *ir.Value
	var cursors []*ir.Value
	for _, input := range v.Args() {
		d, ok := subtractionOf(input)
		if !ok || end != nil && d.end != end {
			return difference{}, false
		}
		end = d.end
		cursors = append(cursors, d.cursor)
	}
	if end == nil || !isDefinedAbove(end, v.Block()) {
		return difference{}, false
	}
	for phi := range v.Block().Phis() {
		if hasInputs(phi, cursors) {
			return difference{end, phi}, true
		}
	}
	return difference{}, false
}

func hasInputs(phi *ir.Value, inputs []*ir.Value) bool {
	for i, input := range inputs {
		if phi.Arg(i) != input {
			return false
		}
	}
	return true
}

// isDefinedAbove reports whether v is the same on the edges into b as in b.
func isDefinedAbove(v *ir.Value, b *ir.Block) bool {
	return v.Block() == nil || v.Block() != b && b.Func().Dominators().Dominates(v.Block(), b)
}

func subtractionOf(v *ir.Value) (difference, bool) {
	if v.Op() != ir.Sub {
		return difference{}, false
	}
	d := difference{pointerOf(v.Arg(0)), pointerOf(v.Arg(1))}
	if d.end == nil || d.cursor == nil || d.end.Type() != ir.Ptr || d.cursor.Type() != ir.Ptr {
		return difference{}, false
	}
	layout := v.Func().Layout()
	isWhole := v.Type() == layout.IndexType(ir.Ptr) && int64(v.Type().Bits()) == layout.BitsOf(ir.Ptr)
	return d, isWhole && v.Type().Bits() >= 32
}

// pointerOf returns the pointer that v is the address of, or nil. LLVM leaves phis of
// one pointer's address behind when it removes repeated casts.
func pointerOf(v *ir.Value) *ir.Value {
	if v.Op() == ir.PtrToInt {
		return v.Arg(0)
	}
	if v.Op() != ir.Phi {
		return nil
	}
	var pointer *ir.Value
	for _, input := range v.Args() {
		if input.Op() != ir.PtrToInt || pointer != nil && input.Arg(0) != pointer {
			return nil
		}
		pointer = input.Arg(0)
	}
	if pointer == nil || !isDefinedAbove(pointer, v.Block()) {
		return nil
	}
	return pointer
}

// A test is a branch on whether a difference, as a signed number, is above a small constant.
type test struct {
	difference
	compare *ir.Value
	above   int64
	hasRoom int // the edge that is taken if it is
}

// testOf returns the test that ends b.
func testOf(b *ir.Block) (test, bool) {
	branch := b.Terminator()
	if branch.Op() != ir.CondBr || branch.Arg(0).Op() != ir.ICmp {
		return test{}, false
	}
	t := test{compare: branch.Arg(0)}
	n, ok := t.compare.Arg(1).Int64()
	if !ok || n < -1 || n > maxStep {
		return test{}, false
	}
	switch t.compare.Pred() {
	case ir.SGT:
		t.above = n
	case ir.SGE:
		t.above = n - 1
	case ir.SLE:
		t.above, t.hasRoom = n, 1
	case ir.SLT:
		t.above, t.hasRoom = n-1, 1
	default:
		return test{}, false
	}
	t.difference, ok = differenceOf(t.compare.Arg(0))
	return t, ok && t.above >= -1
}

// A use is an operand that holds a difference.
type use struct {
	ir.Use
	difference
	old *ir.Value
}

// otherUses returns what would keep the tested difference alive, through phis too. It
// reports false if some of that cannot work the difference out for itself.
func (t test) otherUses() ([]use, bool) {
	const mostValues, mostUses = 8, 32
	if t.compare.OnlyUser() == nil {
		return nil, false
	}
	var uses []use
	values := []*ir.Value{t.compare.Arg(0)}
	for i := 0; i < len(values); i++ {
		v := values[i]
		d, ok := differenceOf(v)
		if !ok || i == mostValues {
			return nil, false
		}
		for u := range v.Uses() {
			switch {
			case u.User == t.compare || slices.Contains(values, u.User):
			case u.User.Op() == ir.Phi:
				values = append(values, u.User)
			case u.User.Op().IsPad() || len(uses) == mostUses:
				return nil, false
			default:
				uses = append(uses, use{u, d, v})
			}
		}
	}
	return uses, true
}
