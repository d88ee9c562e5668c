package ir

import (
	"fmt"
	"iter"
	"unsafe"
)

// A Use is operand Index of the instruction User.
type Use struct {
	User  *Value
	Index int
}

// Value returns the value that is used.
func (u Use) Value() *Value { return u.User.Arg(u.Index) }

// Set makes v the value that is used.
func (u Use) Set(v *Value) { u.User.SetArg(u.Index, v) }

// Block returns where the value is needed: for a phi, the block that the input
// comes from, and otherwise the user's own.
func (u Use) Block() *Block {
	if u.User.op == Phi {
		return u.User.block.preds[u.Index].From
	}
	return u.User.block
}

func (o *operand) asUse() Use {
	offset := uintptr(unsafe.Pointer(o)) - uintptr(unsafe.Pointer(&o.user.args[0]))
	return Use{o.user, int(offset / unsafe.Sizeof(*o))}
}

// Uses visits the uses of a local value, in no useful order. The loop may set the
// use in hand; to make other edits to the users, collect them first. Constants
// and globals are shared between functions, and list no uses here: see [Global.Uses].
func (v *Value) Uses() iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for o := v.uses; o != nil; {
			next := o.next
			if !yield(o.asUse()) {
				return
			}
			if next != nil && (next.prev == nil || next.value != v) {
				next = v.uses // the loop took it out of the list
			}
			o = next
		}
	}
}

// HasUses reports whether any instruction uses the local value v.
func (v *Value) HasUses() bool { return v.uses != nil }

// OnlyUser returns the user of v if v has exactly one use, and otherwise nil.
func (v *Value) OnlyUser() *Value {
	if v.uses == nil || v.uses.next != nil {
		return nil
	}
	return v.uses.user
}

// ReplaceUses makes every use of the local value v use w. If v is later removed,
// debug records that describe it describe w. For a global it is [Global.ReplaceUses].
func (v *Value) ReplaceUses(w *Value) {
	if v.op == GlobalAddress {
		v.Global().ReplaceUses(w)
		return
	}
	if v.fn == nil || !v.typ.fits(w.typ) {
		panic(fmt.Sprintf("ir: cannot replace %q with %q", v, w))
	}
	if v == w {
		return
	}
	v.fn.mustOwn(w)
	v.save()
	v.heir = w
	for v.uses != nil {
		use := v.uses
		use.user.edit()
		use.set(w)
	}
}
