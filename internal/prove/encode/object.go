package encode

import (
	"fmt"
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// Blocks number the objects. Null has 0, globals follow, and regions have the top bit,
// which nothing that exists before the call can have.
const (
	blockBits        = 16
	firstRegionBlock = 1 << (blockBits - 1)
	maxObjects       = 1 << (blockBits - 2)
)

// An object is a global or a region.
type object struct {
	block, base *term.Term
	size        *term.Term // nil if it is not known
	global      *ir.Global
	region      *region
}

type objects struct {
	known      map[*term.Term]*object // by block
	inOrder    []*object
	globals    map[string]*object
	allRegions []*region
	described  map[*term.Term]bool
}

func (o *objects) init() {
	o.known, o.globals, o.described = map[*term.Term]*object{}, map[string]*object{}, map[*term.Term]bool{}
}

func (p *pair) nullBlock() *term.Term { return p.Int(blockBits, 0) }

// outsideBlock turns any bits into a block that is no region.
func (p *pair) outsideBlock(block *term.Term) *term.Term {
	return p.Concat(p.False, p.Extract(block, 0, blockBits-1))
}

func (p *pair) regionAt(block *term.Term) *region {
	if o := p.known[block]; o != nil {
		return o.region
	}
	return nil
}

func (p *pair) newObject(number int, size *term.Term, align int) *object {
	if len(p.known) >= maxObjects {
		panic(stop{errTooLarge})
	}
	zeros := min(bits.TrailingZeros(uint(max(align, 1))), p.pointerBits/2)
	free := p.Apply(fmt.Sprint("address of ", number), p.pointerBits-zeros)
	o := &object{block: p.Int(blockBits, int64(number)), base: free, size: size}
	if zeros > 0 {
		o.base = p.Concat(free, p.Int(zeros, 0))
	}
	p.known[o.block], p.inOrder = o, append(p.inOrder, o)
	if size == nil {
		p.Know(free, p.Not(p.IsZero(o.base)))
	} else {
		p.Know(free, p.fits(o.base, size))
	}
	if p.mode.Exact { // an unknown block may turn out to be this one
		p.Know(free, p.Eq(p.Apply("base", p.pointerBits, o.block), o.base))
		if size != nil {
			p.Know(free, p.Eq(p.Apply("size", p.pointerBits, o.block), size))
		}
	}
	return o
}

// fits says what holds of any object: it is not at null, does not wrap, and takes less than half of all addresses.
func (p *pair) fits(base, size *term.Term) *term.Term {
	return p.All(p.Not(p.IsZero(base)), p.Not(p.Sign(size)), p.AtMost(base, p.Not(size), false))
}

// extent returns where the object of a block starts, and how large it is.
func (p *pair) extent(block *term.Term) (base, size *term.Term) {
	o := p.known[block]
	switch {
	case block == p.nullBlock():
		return p.Int(p.pointerBits, 0), p.Int(p.pointerBits, 0)
	case o != nil && o.size != nil:
		return o.base, o.size
	}
	base, size = p.Apply("base", p.pointerBits, block), p.Apply("size", p.pointerBits, block)
	if o != nil {
		base = o.base
	}
	if !p.described[block] {
		p.described[block], p.blocks = true, append(p.blocks, block)
		p.Know(size, p.Ite(p.IsZero(block), p.And(p.IsZero(base), p.IsZero(size)), p.fits(base, size)))
		if o != nil && o.global != nil && o.global.IsVariable() { // it has at least what is declared
			declared := p.source.f.Layout().SizeOf(o.global.Address().ElemType())
			p.Know(size, p.AtMost(p.Int(p.pointerBits, declared), size, false))
		}
	}
	return base, size
}

// holds returns whether the object of a block has some bytes from an address on.
func (p *pair) holds(block, address, length *term.Term) *term.Term {
	return p.Map(block, func(block *term.Term) *term.Term {
		if o := p.known[block]; !p.mode.Exact && block != p.nullBlock() && (o == nil || o.size == nil) {
			p.rough = true
			return p.Apply("holds", term.Bool, block, address, length)
		}
		base, size := p.extent(block)
		return p.And(p.AtMost(length, size, false), p.AtMost(p.Sub(address, base), p.Sub(size, length), false))
	})
}

// owner returns the block of a pointer that was made from an integer.
func (p *pair) owner(address *term.Term) *term.Term {
	if address == p.Int(p.pointerBits, 0) {
		return p.nullBlock()
	}
	block := p.Apply("owner", blockBits, address)
	p.casts = append(p.casts, lane{bits: address, block: block})
	return p.Ite(p.IsZero(address), p.nullBlock(), block)
}

func (r *run) addressOf(g *ir.Global) lane {
	if g.Aliasee() != nil && !g.IsReplaceable() {
		return r.constant(g.Aliasee())[0]
	}
	if g.Linkage() == "extern_weak" || !g.IsFunc() && !g.IsVariable() { // it may be anything, even null
		anywhere := r.unknown("global "+g.Name(), ir.Ptr)[0]
		return lane{anywhere.bits, r.False, r.outsideBlock(anywhere.block)}
	}
	o := r.globals[g.Name()]
	if o == nil {
		var size *term.Term
		align := 1
		if g.IsVariable() {
			align = g.Address().Align()
			if g.IsDefined() && !g.IsReplaceable() {
				size = r.Int(r.pointerBits, r.f.Layout().SizeOf(g.Address().ElemType()))
			}
		}
		r.checkSameGlobal(g.Name())
		o = r.newObject(1+len(r.globals), size, align)
		o.global, r.globals[g.Name()] = g, o
	}
	return lane{o.base, r.False, o.block}
}

// compareAddresses returns whether two pointers are equal, and notes that distinct objects do not overlap.
func (r *run) compareAddresses(x, y lane) *term.Term {
	equal, one := r.Eq(x.bits, y.bits), r.Int(r.pointerBits, 1)
	isInside := func(pointer lane) *term.Term {
		if o := r.known[pointer.block]; o != nil && o.global != nil && pointer.bits == o.base && (o.global.IsFunc() || o.size == nil) {
			return r.Truth(o.global.IsFunc() || r.f.Layout().SizeOf(o.global.Address().ElemType()) > 0)
		}
		return r.holds(pointer.block, pointer.bits, one)
	}
	for range 2 {
		x, y = y, x
		o, other := r.known[x.block], r.known[y.block]
		switch {
		case o == nil || o.region != nil && o.region.isParam:
		case y.bits == r.Int(r.pointerBits, 0) && isInside(x) == r.True:
			return r.False
		case other != nil && other != o && r.areApart(o, other):
			return r.Unless(equal, r.And(isInside(x), isInside(y)))
		case other == nil && o.region != nil && r.Sign(y.block) == r.False:
			// What was there before the call is not on the stack, unless it has been freed.
			wasLive := r.Apply("alive", term.Bool, r.Apply("start", term.Token), y.block)
			r.facts = append(r.facts, r.Not(r.All(equal, isInside(x), isInside(y), wasLive)))
		}
	}
	return equal
}

// areApart reports whether two objects never share an address.
func (r *run) areApart(x, y *object) bool {
	mayMerge := func(o *object) bool {
		return o.global != nil && (o.global.Has("unnamed_addr") || o.global.Has("local_unnamed_addr") && o.global.IsConstant() || o.global.IsReplaceable())
	}
	switch {
	case y.region != nil && y.region.isParam:
		return false
	case x.region != nil && y.region != nil: // slots take turns at an address only if their lifetimes do
		return r.slots[x.region.number].live == r.True && r.slots[y.region.number].live == r.True
	}
	return x.region != nil || y.region != nil || !mayMerge(x) && !mayMerge(y)
}
