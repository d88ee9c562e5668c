package ir

import (
	"fmt"
	"iter"

	"github.com/llpass/llpass/internal/source"
)

// A Func is the body of a function.
type Func struct {
	module *Module
	global *Global
	header *call
	params []*Value
	origin *origin
	head   string // the text before the body
	dbg    Meta   // its DISubprogram
	arena  *arena

	personality *Value
	firstNumber int32 // the one after those of the parameters

	added     map[string]*Global // in a function pass: the globals that it brings to the module
	suffixes  nameSuffixes
	ownHeader *Global  // see Header
	taken     []*Value // the addresses of its blocks, removed or not

	funcState
	clock           uint64
	numValues       int32
	numBlocks       int32
	settledValues   int32 // values with a lower ID are older than the pass in hand
	settledBlocks   int32
	settledVersion  uint64 // the versions when f was last normalised
	settledCFG      uint64
	hasRecords      bool
	callsDebugValue bool // and may have yet to declare it
	relocated       bool // an old instruction may have a location of another function
	watched         bool // its uses of globals have been listed
	touched         []touchedPlace
	untidy          bool   // Normalize has work to do
	renamed         bool   // names may collide
	lostPhi         bool   // edges may have an order that only a phi could spell
	verified        uint64 // one more than the version that Verify last accepted
	dominators      *Dominators
	oldLoops        *oldLoops
	described       recordIndex
	caches          []cached
	journal
	numbers *numbering
}

// funcState is what undoing an attempt restores of the function itself.
type funcState struct {
	first, last *Block
	version     uint64
	cfgVersion  uint64
	statedLoops bool // a header has been given an ID
	scopeEdits  []scopeEdit
}

// Name returns the function's name, without the "@".
func (f *Func) Name() string { return f.global.Name() }

// Module returns the module that f is in. A function pass sees its globals and
// declarations, but no other function's body.
func (f *Func) Module() *Module { return f.module }

// Layout returns the module's data layout.
func (f *Func) Layout() *DataLayout { return f.module.layout }

// Global returns the global that f defines. Its Address has the function's
// type, convention and the attributes of its result.
func (f *Func) Global() *Global { return f.global }

// Type returns the function's type.
func (f *Func) Type() *Type { return f.global.address.elem }

// Attrs returns the function's attributes, such as optsize.
func (f *Func) Attrs() Attrs { return f.header.fn }

// Params returns the parameters. Do not modify the slice.
func (f *Func) Params() []*Value { return f.params }

// DebugLoc returns the function's DISubprogram, if it has one.
func (f *Func) DebugLoc() Meta { return f.dbg }

// EntryCount returns how often f was called while a profile was taken, and whether there is a profile.
func (f *Func) EntryCount() (uint64, bool) {
	prof := f.global.Meta("prof")
	count := prof.At(1).Const()
	if count == nil || prof.At(0).Text() != "function_entry_count" {
		return 0, false
	}
	n, ok := count.Int64()
	return uint64(max(n, 0)), ok && n >= 0 // -1 says that no sample fell in the function
}

// Entry returns the first block.
func (f *Func) Entry() *Block { return f.first }

// Last returns the last block of the layout.
func (f *Func) Last() *Block { return f.last }

// NumValues returns a bound on the IDs of f's values. It grows as values are made.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumBlocks returns a bound on the IDs of f's blocks. It grows as blocks are made.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// Version returns a number that every change to f replaces with a new one.
func (f *Func) Version() uint64 { return f.version }

// Changed reports whether f has been changed since it was parsed.
func (f *Func) Changed() bool { return f.version != 0 }

func (f *Func) changed() {
	f.clock++
	f.version, f.untidy = f.clock, true
}

func (f *Func) changedCFG() {
	f.noteLoops()
	f.changed()
	f.cfgVersion = f.clock
}

// Blocks visits the blocks in layout order. The loop may remove any of them, and
// visits those that it adds further on.
func (f *Func) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil; b = b.next {
			if b.placed && !yield(b) { // a removed block remembers what followed it
				return
			}
		}
	}
}

// Instrs visits the instructions of all blocks, as [Block.Instrs] does.
func (f *Func) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for b := range f.Blocks() {
			for v := range b.Instrs() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// NewBlock adds an empty block just after another, or last if that is nil. The name may be "".
func (f *Func) NewBlock(name string, after *Block) *Block {
	b := f.newBlock()
	b.name, f.renamed = source.Quote(name), f.renamed || name != ""
	if after == nil {
		after = f.last
	}
	f.insertBlock(b, after)
	return b
}

func (f *Func) newBlock() *Block {
	b := f.arena.blocks.one()
	b.fn, b.id = f, f.numBlocks
	f.numBlocks++
	return b
}

func (f *Func) insertBlock(b, after *Block) {
	if !after.placed {
		panic(fmt.Sprintf("ir: cannot put a block after %s, which has been removed", after))
	}
	f.changedCFG()
	b.save()
	after.save()
	b.prev, b.next, b.placed, after.next = after, after.next, true, b
	if b.next != nil {
		b.next.save()
		b.next.prev = b
	} else {
		f.last = b
	}
}

func (f *Func) unlinkBlock(b *Block) {
	if !b.placed {
		panic(fmt.Sprintf("ir: %s has already been removed", b))
	}
	f.changedCFG()
	b.save()
	if b.prev != nil {
		b.prev.save()
		b.prev.next = b.next
	} else {
		f.first = b.next
	}
	if b.next != nil {
		b.next.save()
		b.next.prev = b.prev
	} else {
		f.last = b.prev
	}
	b.placed = false
}

func (f *Func) newValue(op Op, t *Type) *Value {
	v := f.arena.values.one()
	v.op, v.typ, v.fn, v.id = op, t, f, f.numValues
	f.numValues++
	return v
}

// newInstr returns an instruction that is in no block yet.
func (f *Func) newInstr(op Op, t *Type, args ...*Value) *Value {
	f.changed()
	v := f.newValue(op, t)
	v.save()
	f.touch(v)
	v.args = f.arena.operands.many(len(args))
	for i, arg := range args {
		f.mustOwn(arg)
		v.args[i] = operand{value: arg, user: v}
		v.args[i].link()
	}
	return v
}

func (f *Func) mustOwn(v *Value) {
	if v != nil && v.fn != nil && v.fn != f {
		panic(fmt.Sprintf("ir: %q belongs to @%s, and cannot be used in @%s", v, v.fn.Name(), f.Name()))
	}
}

// release is driver.Release.
func (f *Func) release() {
	m, a := f.module, f.arena
	*f = Func{}
	a.reset()
	m.arenas.put(a)
}
