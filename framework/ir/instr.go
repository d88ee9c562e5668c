package ir

import (
	"fmt"
	"math/bits"
	"slices"
)

// Flags returns the flags of an instruction or a constant expression.
func (v *Value) Flags() Flags { return v.flags }

// Has reports whether v has all the given flags.
func (v *Value) Has(flags Flags) bool { return v.flags&flags == flags }

// SetFlags replaces an instruction's flags and returns v. Flags that its
// operation does not take, or that the module's dialect lacks, are left out. Any
// other value is left alone.
func (v *Value) SetFlags(flags Flags) *Value {
	if !v.IsInstr() {
		return v
	}
	flags &= flagsOf(v.op, v.fn.module.dialect.Release) | v.flags&^v.impliedFlags()
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	if (v.op == Phi || v.op == Select || v.op == Call) && !takesFastMath(v.typ) {
		flags &^= FastMath
	}
	if flags != v.flags {
		v.edit()
		v.flags = flags
	}
	return v
}

// impliedFlags returns the flags that v has without their being spelled.
func (v *Value) impliedFlags() Flags {
	if v.flags&InBounds != 0 {
		return NUSW
	}
	return 0
}

func takesFastMath(t *Type) bool {
	if t.kind == StructKind && !t.named && len(t.fields) > 0 {
		if slices.ContainsFunc(t.fields, func(field *Type) bool { return field != t.fields[0] }) {
			return false
		}
		t = t.fields[0]
	}
	for t.kind == ArrayKind {
		t = t.elem
	}
	return t.Scalar().IsFloat()
}

// Pred returns the predicate of a comparison.
func (v *Value) Pred() Pred { return v.pred }

// SetPred changes the predicate of a comparison.
func (v *Value) SetPred(p Pred) {
	if v.op != compareOp(p) {
		panic(fmt.Sprintf("ir: %q cannot take the predicate %s", v, p))
	}
	if p != v.pred {
		v.edit()
		v.pred = p
	}
}

func compareOp(p Pred) Op {
	if p <= FTrue {
		return FCmp
	}
	return ICmp
}

// ElemType returns the type that an Alloca reserves, that a GEP's first index
// steps over, that a call calls its callee as, or that a global holds.
func (v *Value) ElemType() *Type { return v.elem }

// Address returns the pointer that a Load, Store, CmpXchg or AtomicRMW accesses, and otherwise nil.
func (v *Value) Address() *Value {
	switch v.op {
	case Load, CmpXchg, AtomicRMW:
		return v.Arg(0)
	case Store:
		return v.Arg(1)
	}
	return nil
}

// AccessType returns the type in memory at [Value.Address], or nil if there is no address.
func (v *Value) AccessType() *Type {
	switch v.op {
	case Load, AtomicRMW:
		return v.typ
	case Store:
		return v.Arg(0).typ
	case CmpXchg:
		return v.Arg(1).typ
	}
	return nil
}

// Align returns the alignment in bytes of a memory access, an Alloca or a global
// variable. Where the text gives none, it is the one that LLVM assumes.
func (v *Value) Align() int {
	if v.align != 0 {
		return 1 << (v.align - 1)
	}
	switch v.op {
	case Load, Store:
		return v.fn.Layout().AlignOf(v.AccessType())
	case CmpXchg, AtomicRMW:
		return int(v.fn.Layout().StoreSizeOf(v.AccessType()))
	case Alloca:
		return v.fn.Layout().AlignOf(v.elem)
	case GlobalAddress:
		if g := v.Global(); g.kind == variable && v.elem.IsSized() {
			return g.module.layout.AlignOf(v.elem)
		}
	}
	return 1
}

// SetAlign sets the alignment of a memory access, an Alloca or a global to a power of two, and returns v.
func (v *Value) SetAlign(bytes int) *Value {
	if v.op == GlobalAddress {
		v.Global().SetAlign(bytes)
		return v
	}
	if bits.OnesCount(uint(bytes)) != 1 || v.op != Alloca && v.Address() == nil {
		panic(fmt.Sprintf("ir: cannot align %q to %d bytes", v, bytes))
	}
	if align := alignmentCode(bytes); align != v.align {
		v.edit()
		v.align = align
	}
	return v
}

// Ordering returns the ordering of an atomic instruction: for CmpXchg, that on success.
func (v *Value) Ordering() Ordering { return v.ordering }

// IsSimple reports whether v is a Load or Store that is neither volatile nor atomic.
func (v *Value) IsSimple() bool {
	return (v.op == Load || v.op == Store) && v.flags&Volatile == 0 && v.ordering == NotAtomic
}

// RMWOp returns the keyword of an AtomicRMW's operation, such as "add".
func (v *Value) RMWOp() string { return v.extra().rmw }

// Indices returns the path of an ExtractValue or InsertValue. Do not modify it.
func (v *Value) Indices() []int { return v.extra().indices }

// Index returns which parameter v is.
func (v *Value) Index() int {
	if v.op != Param {
		panic(fmt.Sprintf("ir: %q is not a parameter", v))
	}
	return int(v.bits)
}

// UnwindDest returns where an Invoke, CatchSwitch or CleanupRet unwinds to, or
// nil if it unwinds to the caller.
func (v *Value) UnwindDest() *Block {
	if !v.op.IsTerminator() {
		return nil
	}
	if n := len(v.block.succs); n > 0 && (v.op == Invoke || v.op == CleanupRet || v.extra().unwinds) {
		return v.block.succs[n-1].to
	}
	return nil
}

// SameOperation reports whether the instructions v and w would do the same if they
// had the same operands and successors. It leaves out what may be weakened to let
// one stand for both: flags other than volatile, weak and musttail, alignment,
// metadata, and the attributes of calls.
func (v *Value) SameOperation(w *Value) bool {
	const fixed = Volatile | Weak | MustTail | NoTail | InAlloca | SwiftError | Cleanup
	if v.op != w.op || v.typ != w.typ || v.elem != w.elem || v.pred != w.pred || v.ordering != w.ordering ||
		v.flags&fixed != w.flags&fixed || len(v.args) != len(w.args) {
		return false
	}
	for i := range v.args {
		if x, y := v.args[i].value, w.args[i].value; x != nil && y != nil && x.typ != y.typ {
			return false
		}
	}
	if v.call != nil && (v.call.convention != w.call.convention || !slices.Equal(v.call.bundles, w.call.bundles)) {
		return false
	}
	x, y := v.extra(), w.extra()
	return x == y || x.scope == y.scope && x.failure == y.failure && x.rmw == y.rmw && x.unwinds == y.unwinds &&
		slices.Equal(x.indices, y.indices)
}

// Incoming returns the input of the phi v from the block from, or nil if there is none.
func (v *Value) Incoming(from *Block) *Value {
	if i := v.block.predIndex(from); i >= 0 {
		return v.args[i].value
	}
	return nil
}

// SetIncoming makes x the input of the phi v on every edge from the block from.
// [Edge.SetInput] does the same for one edge, without searching.
func (v *Value) SetIncoming(from *Block, x *Value) {
	b, found := v.block, false
	if len(from.succs) <= len(b.preds) {
		for _, s := range from.succs {
			if s.to == b {
				v.SetArg(int(s.back), x)
				found = true
			}
		}
	} else {
		for i, e := range b.preds {
			if e.From == from {
				v.SetArg(i, x)
				found = true
			}
		}
	}
	if !found {
		panic(fmt.Sprintf("ir: no edge leads from %s to %s", from, b))
	}
}
