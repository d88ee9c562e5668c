package ir

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/internal/source"
)

// AtomicRMW builds an atomic update of what address points to, and gives the old value.
// The operation is LLVM's keyword, such as "add", "xchg" or "umax".
func (b *Builder) AtomicRMW(op string, address, x *Value, order Ordering) *Value {
	if !slices.Contains(rmwOps, op) {
		panic(fmt.Sprintf("ir: %q is not an atomic operation", op))
	}
	return b.build(AtomicRMW, x.typ, address, x).makeAtomic(order, rare{rmw: op})
}

// CmpXchg builds an atomic store of next if address holds expected. It gives a struct
// of the old value and whether that was so. SetFlags makes it Weak.
func (b *Builder) CmpXchg(address, expected, next *Value, success, failure Ordering) *Value {
	if failure == NotAtomic {
		panic("ir: a cmpxchg needs an ordering on failure")
	}
	return b.build(CmpXchg, StructType(expected.typ, I1), address, expected, next).makeAtomic(success, rare{failure: failure})
}

// Fence builds a fence.
func (b *Builder) Fence(order Ordering) *Value { return b.build(Fence, Void).makeAtomic(order, rare{}) }

func (v *Value) makeAtomic(order Ordering, extra rare) *Value {
	v.rare = &extra
	return v.SetOrdering(order)
}

// SetOrdering changes the ordering of an atomic instruction, or makes a Load or Store atomic,
// and returns v. For CmpXchg the ordering is that on success.
func (v *Value) SetOrdering(order Ordering) *Value {
	plain := v.op == Load || v.op == Store
	if v.op != Fence && v.Address() == nil || order == NotAtomic && !plain || order > SeqCst {
		panic(fmt.Sprintf("ir: a %s cannot have the ordering %d", v.op, order))
	}
	v.edit()
	if v.rare == nil || order == NotAtomic {
		v.rare = new(rare)
	}
	v.ordering = order
	if v.op != Fence && v.align == 0 {
		v.align = alignmentCode(v.Align())
	}
	return v
}

// SetSyncScope limits an atomic instruction to a scope, such as "singlethread", or for "" to none. It returns v.
func (v *Value) SetSyncScope(scope string) *Value {
	if v.ordering == NotAtomic {
		panic(fmt.Sprintf("ir: %q is not atomic", v))
	}
	v.edit()
	extra := *v.rare
	extra.scope = ""
	if scope != "" {
		extra.scope = `syncscope("` + source.Escape(scope) + `") `
	}
	v.rare = &extra
	return v
}
