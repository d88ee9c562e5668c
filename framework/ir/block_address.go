package ir

import (
	"slices"
	"strconv"
	"strings"
)

// Address returns the blockaddress of b if the module takes it anywhere, and otherwise nil.
func (b *Block) Address() *Value { return b.address }

// TakeAddress returns the blockaddress of b, which must not be the entry.
func (b *Block) TakeAddress() *Value {
	f := b.fn
	if b == f.first {
		panic("ir: the entry block has no address")
	}
	if b.address == nil {
		b.save()
		f.changed()
		// The label only tells addresses apart: the block's own is put in its place at the end.
		b.address = f.module.blockAddress(f.global, newAddressLabel+strconv.Itoa(len(f.taken)))
		f.taken = append(slices.Clip(f.taken), b.address)
	}
	return b.address
}

const newAddressLabel = "llpass.taken."

// BlockAt returns the block of f that the constant address is the blockaddress of, or nil.
func (f *Func) BlockAt(address *Value) *Block {
	if address.op == BlockAddress {
		for b := f.first; b != nil; b = b.next {
			if b.address == address {
				return b
			}
		}
	}
	return nil
}

func (m *Module) blockAddress(g *Global, label string) *Value {
	t := m.pointerTo(I8, g.address.typ.AddrSpace())
	return compound(Value{op: BlockAddress, typ: t, name: strings.Clone(label)}, rare{}, &g.address)
}

// takenBlocks visits the addresses that are taken in f, each with its block, or nil if that is gone.
func (f *Func) takenBlocks(yield func(*Value, *Block) bool) {
	if len(f.taken) == 0 {
		return
	}
	blocks := map[*Value]*Block{}
	for b := range f.Blocks() {
		blocks[b.address] = b
	}
	for _, address := range f.taken {
		if !yield(address, blocks[address]) {
			return
		}
	}
}

// addressOfNoBlock returns what LLVM puts in place of the address of a block that is gone.
func addressOfNoBlock(address *Value) *Value { return ConstCast(IntToPtr, Int(I32, 1), address.typ) }
