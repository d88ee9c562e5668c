package ir

import (
	"fmt"
	"iter"
	"math/big"

	"github.com/llpass/llpass/internal/source"
)

// A Value is an instruction, a parameter, a constant or the address of a global.
// Instructions and parameters are local: they belong to one function, have an ID
// and know their uses. The rest are shared and never change.
type Value struct {
	// What a walk over a function reads comes first, to be in one line of the processor's cache.
	next     *Value
	op       Op
	pred     Pred
	align    uint8 // the logarithm plus one, or 0 if the text gives none
	ordering Ordering
	flags    Flags
	block    *Block
	id       int32
	seq      int32  // the place in its block, if that is numbered
	name     string // as spelled; for a simple constant, its text
	typ      *Type
	uses     *operand
	args     []operand

	elem  *Type  // see ElemType
	pos   int32  // the offset in the text that it was parsed from
	saved uint32 // the attempt in which it was last saved for undoing
	bits  uint64 // of a number; a parameter's index; a ConstExpr's operation
	fn    *Func
	prev  *Value

	// These are replaced and never edited, so that copies may share them.
	call *call
	rare *rare
	meta []attachment
	dbg  Meta

	records *Record // the last of a ring
	heir    *Value  // what replaced it, for records to follow
}

// rare holds what few values have.
type rare struct {
	pool      *pool
	big       *big.Int
	bytes     string // of a string constant
	splat     bool   // the one operand fills the vector
	meta      Meta   // of a MetadataArg
	indices   []int  // of ExtractValue and InsertValue
	scope     string // syncscope(...), as spelled
	failure   Ordering
	rmw       string
	inRange   string  // of a constant GEP, as spelled
	inRangeAt int     // the operand that it stands before in older IR
	unwinds   bool    // a CatchSwitch has an unwind block
	phiOrder  []int32 // the order of inputs in the text, if not that of the edges
}

var nothingRare rare

func (v *Value) extra() *rare {
	if v.rare == nil {
		return &nothingRare
	}
	return v.rare
}

// An operand is a link in its value's list of uses.
type operand struct {
	value *Value
	user  *Value
	next  *operand
	prev  **operand // nil when it is in no list
}

func (o *operand) link() {
	v := o.value
	if v == nil || v.fn == nil {
		return
	}
	o.next, o.prev = v.uses, &v.uses
	if o.next != nil {
		o.next.prev = &o.next
	}
	v.uses = o
}

func (o *operand) unlink() {
	if o.prev == nil {
		return
	}
	*o.prev = o.next
	if o.next != nil {
		o.next.prev = o.prev
	}
	o.next, o.prev = nil, nil
}

func (o *operand) set(v *Value) {
	o.unlink()
	o.value = v
	o.link()
}

// Op says what v is.
func (v *Value) Op() Op { return v.op }

// Type returns v's type, which is Void for an instruction without a result.
func (v *Value) Type() *Type { return v.typ }

// ID returns a number below [Func.NumValues] that no other value of v's function
// has, for indexing slices. It is -1 unless v is local, and lasts for one pass.
func (v *Value) ID() int {
	if v.fn == nil {
		return -1
	}
	return int(v.id)
}

// IsInstr reports whether v is an instruction, removed or not.
func (v *Value) IsInstr() bool { return v.op < opForward }

// IsConst reports whether v is a constant. The address of a global is one.
func (v *Value) IsConst() bool { return v.op >= ConstInt }

// Block returns the block that v is in: nil unless v is an instruction that has not been removed.
func (v *Value) Block() *Block { return v.block }

// Func returns the function of a local value, and otherwise nil.
func (v *Value) Func() *Func { return v.fn }

// Name returns the name of a local value or a global without its sigil. A local
// value that is printed as a number has none.
func (v *Value) Name() string {
	if v.fn == nil && v.op != GlobalAddress {
		return ""
	}
	return source.Unquote(v.name)
}

// SetName names a parameter or an instruction that has a result, and returns v. A name that is
// taken gets a number when the pass ends. In a module pass it renames a global, as
// [Global.SetName] does. It leaves any other value alone, as that has no name.
func (v *Value) SetName(name string) *Value {
	switch {
	case v.op == GlobalAddress && v.module().whole && name != "":
		v.Global().SetName(name)
	case v.fn == nil || v.typ == Void || name == v.Name():
	case v.op == Param:
		v.fn.renameParam(v, name)
	default:
		v.edit()
		v.name, v.fn.renamed = source.Quote(name), true
	}
	return v
}

// NumArgs returns the number of operands. Blocks are not operands: see [Block.Succ].
func (v *Value) NumArgs() int { return len(v.args) }

// Arg returns operand i. It is nil for an input of a phi that has yet to be set.
func (v *Value) Arg(i int) *Value { return v.args[i].value }

// Args visits the operands with their indices.
func (v *Value) Args() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := 0; i < len(v.args); i++ {
			if !yield(i, v.args[i].value) {
				return
			}
		}
	}
}

// SetArg makes x operand i of the instruction v.
func (v *Value) SetArg(i int, x *Value) {
	if v.args[i].value == x {
		return
	}
	v.edit()
	v.fn.mustOwn(x)
	v.args[i].set(x)
}

// appendArg adds an operand to an instruction that the caller has saved.
func (v *Value) appendArg(x *Value) {
	n := len(v.args)
	if n == cap(v.args) {
		grown := v.fn.arena.operands.many(2*n + 2)[:n]
		for i := range v.args {
			v.args[i].unlink()
			grown[i] = operand{value: v.args[i].value, user: v}
			grown[i].link()
		}
		v.args = grown
	}
	v.args = append(v.args, operand{value: x, user: v})
	v.args[n].link()
}

// dropArg removes operand i and puts the last in its place.
func (v *Value) dropArg(i int) {
	last := len(v.args) - 1
	v.args[i].set(v.args[last].value)
	v.args[last].unlink()
	v.args = v.args[:last]
}

// edit prepares the instruction v for a change.
func (v *Value) edit() {
	if v.block == nil {
		panic(fmt.Sprintf("ir: cannot change this %s: it is not an instruction in a block", v.op))
	}
	v.save()
	v.fn.changed()
	v.fn.touch(v)
}

// Next returns the instruction after v in its block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the instruction before v in its block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// Precedes reports whether v comes before w, which is in the same block.
func (v *Value) Precedes(w *Value) bool {
	if !v.block.numbered {
		v.block.number()
	}
	return v.seq < w.seq
}

// Remove deletes the instruction v, whose result must be unused. Its operands
// can still be read. Removing a terminator removes the edges out of its block.
// For a global it is [Module.Remove].
func (v *Value) Remove() {
	if v.op == GlobalAddress {
		v.module().Remove(v.Global())
		return
	}
	for use := v.uses; use != nil; use = use.next {
		if use.user != v {
			panic(fmt.Sprintf("ir: cannot remove %q, which %q uses", v, use.user))
		}
	}
	v.edit()
	if v.op.IsTerminator() {
		v.block.dropSuccs(len(v.block.succs))
	}
	v.discard()
}

func (v *Value) discard() {
	v.fn.lostPhi = v.fn.lostPhi || v.op == Phi
	v.block.unlink(v)
	v.fn.described.bequeath(v)
	for i := range v.args {
		v.args[i].unlink()
	}
}

// Replace makes every use of the instruction v use w, and removes v. A new
// instruction without a name takes v's.
func (v *Value) Replace(w *Value) {
	if v == w {
		panic(fmt.Sprintf("ir: cannot replace %q with itself", v))
	}
	v.ReplaceUses(w)
	v.Remove()
	if v.name != "" && w.block != nil && w.name == "" && w.id >= v.fn.settledValues {
		w.save()
		w.name = v.name
	}
}

// MoveBefore moves the instruction v, which is neither a phi nor a terminator, to
// just before at. Its location goes with it, and the records around it stay.
func (v *Value) MoveBefore(at *Value) {
	if v.op == Phi || v.op.IsTerminator() {
		panic(fmt.Sprintf("ir: cannot move a %s", v.op))
	}
	if v == at {
		return
	}
	v.edit()
	v.fn.noteScopeEdit(v, nil)
	v.block.unlink(v)
	at.block.insert(v, at)
	v.adoptRecords()
}
