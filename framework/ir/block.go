package ir

import (
	"fmt"
	"iter"
	"math"

	"github.com/llpass/llpass/internal/source"
)

// A Block is a basic block: phis, other instructions, and a terminator.
type Block struct {
	fn          *Func
	prev, next  *Block
	first, last *Value
	succs       []succ
	preds       []Edge
	name        string  // as spelled
	address     *Value  // its blockaddress, if the module takes it
	trailing    *Record // records that wait for an instruction to stand before
	loop        loopNotes
	id          int32
	pos         int32
	saved       uint32
	numbered    bool
	weighted    bool // succs hold the terminator's branch weights
	placed      bool // it is in its function's list
}

// ID returns a number below [Func.NumBlocks] that no other block of the function
// has, for indexing slices. It lasts for one pass, at whose start it follows the layout.
func (b *Block) ID() int { return int(b.id) }

// Func returns the function that b is or was in.
func (b *Block) Func() *Func { return b.fn }

// IsRemoved reports whether b has been removed from its function.
func (b *Block) IsRemoved() bool { return !b.placed }

// Name returns b's label, or "" if it is printed as a number.
func (b *Block) Name() string { return source.Unquote(b.name) }

// SetName changes b's label. A name that is taken gets a number when the pass ends.
func (b *Block) SetName(name string) {
	if name != b.Name() {
		b.save()
		b.fn.changed()
		b.name, b.fn.renamed = source.Quote(name), true
	}
}

// Next returns the block after b in the layout, or nil.
func (b *Block) Next() *Block { return b.next }

// Prev returns the block before b in the layout, or nil.
func (b *Block) Prev() *Block { return b.prev }

// First returns b's first instruction, or nil.
func (b *Block) First() *Value { return b.first }

// FirstNonPhi returns the first instruction after b's phis, or nil.
func (b *Block) FirstNonPhi() *Value {
	v := b.first
	for v != nil && v.op == Phi {
		v = v.next
	}
	return v
}

// HasPhis reports whether b starts with a phi.
func (b *Block) HasPhis() bool { return b.first != nil && b.first.op == Phi }

// IsPad reports whether b is entered by unwinding. No other edge may lead to it.
func (b *Block) IsPad() bool {
	v := b.FirstNonPhi()
	return v != nil && v.op.IsPad()
}

// Terminator returns b's last instruction, or nil while b has no terminator.
func (b *Block) Terminator() *Value {
	if b.last == nil || !b.last.op.IsTerminator() {
		return nil
	}
	return b.last
}

// Instrs visits b's instructions, phis and terminator included. The loop may
// remove any of them. What it inserts just after the one in hand is not visited.
func (b *Block) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !yield(v) {
				return
			}
			if next != nil && next.block != b {
				next = b.resume(v, next)
			}
			v = next
		}
	}
}

// resume finds where to go on after v, when next has left b.
func (b *Block) resume(v, next *Value) *Value {
	if v.block == b {
		return v.next
	}
	for next != nil && next.block == nil {
		next = next.next // a removed instruction remembers what followed it
	}
	if next != nil && next.block != b {
		return nil
	}
	return next
}

// Phis visits b's phis. The loop may remove any of them.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := range b.Instrs() {
			if v.op != Phi || !yield(v) {
				return
			}
		}
	}
}

// seqStep leaves room between sequence numbers for a few insertions.
const seqStep = 64

func (b *Block) number() {
	seq := int32(0)
	for v := b.first; v != nil; v = v.next {
		seq += seqStep
		v.seq = seq
	}
	b.numbered = true
}

// insert links v in before at, or at the end if at is nil.
func (b *Block) insert(v, at *Value) {
	b.save()
	v.save()
	v.block, v.next, v.prev = b, at, b.last
	low, high := int32(0), int32(math.MaxInt32)
	if at != nil {
		at.save()
		v.prev, at.prev, high = at.prev, v, at.seq
	} else {
		b.last = v
	}
	if v.prev != nil {
		v.prev.save()
		v.prev.next, low = v, v.prev.seq
	} else {
		b.first = v
	}
	v.seq = low + min((high-low)/2, seqStep)
	b.numbered = b.numbered && v.seq > low
}

// unlink takes v out of b and leaves its records behind.
func (b *Block) unlink(v *Value) {
	b.save()
	v.save()
	if v.next != nil {
		v.next.save()
		v.next.prev = v.prev
		v.next.setRecords(b.fn.joinRecords(v.records, v.next.records))
	} else {
		b.last = v.prev
		b.trailing = b.fn.joinRecords(v.records, b.trailing)
	}
	if v.prev != nil {
		v.prev.save()
		v.prev.next = v.next
	} else {
		b.first = v.next
	}
	v.block, v.records = nil, nil
}

// Clear removes all of b's instructions, records and outgoing edges. What still
// uses one of its values gets poison.
func (b *Block) Clear() {
	b.dropSuccs(len(b.succs))
	for b.last != nil {
		v := b.last
		for v.uses != nil {
			use := v.uses
			use.user.save()
			use.set(Poison(v.typ))
		}
		v.discard()
	}
	b.trailing = nil
}

// Remove clears b and takes it out of its function. No other block may lead to
// it: to remove a dead cycle, clear all its blocks first. A blockaddress of b
// becomes a pointer that is not null.
func (b *Block) Remove() {
	b.Clear()
	if len(b.preds) > 0 {
		panic(fmt.Sprintf("ir: cannot remove %s, which %s leads to", b, b.preds[0].From))
	}
	b.fn.unlinkBlock(b)
}

// MoveAfter puts b just after other in the layout. The first block is the entry.
func (b *Block) MoveAfter(other *Block) {
	if b != other && b.prev != other {
		b.fn.unlinkBlock(b)
		b.fn.insertBlock(b, other)
	}
}

// SplitBefore moves v and all that follows it to a new block, which b then
// branches to. It returns the new block, which has b's outgoing edges.
func (b *Block) SplitBefore(v *Value, name string) *Block {
	if v.block != b || v.op == Phi || v.op.IsPad() {
		panic(fmt.Sprintf("ir: cannot split %s before %q", b, v))
	}
	tail := b.fn.NewBlock(name, b)
	tail.takeTail(b, v)
	AtEnd(b).WithLoc(v.dbg).Br(tail)
	return tail
}

// MergeSucc appends to b the block that its Br leads to, which nothing else may
// lead to, and removes that block. Its phis are replaced by their inputs. The
// cost is that of the appended block.
func (b *Block) MergeSucc() {
	if b.last.op != Br || b.succs[0].to == b || len(b.succs[0].to.preds) != 1 {
		panic(fmt.Sprintf("ir: %s cannot be merged with its successor", b))
	}
	next := b.succs[0].to
	for phi := range next.Phis() {
		input := phi.Arg(0)
		if input == phi { // only in unreachable code
			input = Poison(phi.typ)
		}
		phi.ReplaceUses(input)
		phi.Remove()
	}
	b.last.Remove()
	b.takeTail(next, next.first)
	b.fn.unlinkBlock(next)
}

// takeTail moves first and what follows it, edges too, from another block to the end of b.
func (b *Block) takeTail(from *Block, first *Value) {
	b.save()
	from.save()
	b.fn.changedCFG()
	b.descendFrom(from)
	b.loop.byHand = b.loop.byHand || from.loop.byHand
	for v := first; v != nil; v = v.next {
		v.save()
		v.block = b
	}
	last := from.last
	if from.last = first.prev; from.last != nil {
		from.last.save()
		from.last.next = nil
	} else {
		from.first = nil
	}
	if first.prev = b.last; b.last != nil {
		b.last.save()
		b.last.next = first
	} else {
		b.first = first
	}
	first.setRecords(b.fn.joinRecords(b.trailing, first.records))
	b.last, b.numbered, b.trailing = last, false, nil
	b.succs, b.weighted, from.succs, from.weighted = from.succs, from.weighted, nil, false
	for _, s := range b.succs {
		s.to.save()
		s.to.preds[s.back].From = b
	}
}
