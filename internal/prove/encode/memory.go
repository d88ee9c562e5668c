package encode

import (
	"slices"

	"github.com/llpass/llpass/internal/prove/term"
)

// A state of memory is a token: an unknown one, a write to another, or a choice among
// others. Reads are resolved here, since solvers are slow with arrays of bytes.
type memory struct {
	initial, uninitialized, poisoned *term.Term

	writes map[*term.Term]*write
	reads  map[request]chunk
	shown  map[filtered]*term.Term
}

// A write changes some bytes of one block. Exactly one of bytes, fill and from is set.
type write struct {
	before *term.Term
	to     pointer
	length *term.Term // nil for the whole block

	bytes   chunk
	aligned bool // to its length

	fill chunk // one byte

	from   *term.Term // a state of memory
	source pointer
}

type pointer struct{ block, address *term.Term }

// A request is a read.
type request struct {
	memory *term.Term
	pointer
	size    int
	aligned bool // to its size
	exact   bool
}

// A chunk is some bytes, the lowest first. The tag of each has a bit that says
// whether it is part of a pointer, and below that the pointer's block.
type chunk struct {
	data         *term.Term
	poison, tags []*term.Term
}

func (m *memory) init(b *term.Builder) {
	m.initial, m.uninitialized, m.poisoned = b.Apply("initial", term.Token), b.Apply("uninitialized", term.Token), b.Apply("poisoned", term.Token)
	m.writes, m.reads, m.shown = map[*term.Term]*write{}, map[request]chunk{}, map[filtered]*term.Term{}
}

// uniform returns a chunk whose bytes are all poison or none, and all of one pointer if block is not nil.
func (p *pair) uniform(data, poison, block *term.Term) chunk {
	tag := p.Int(blockBits+1, 0)
	if block != nil {
		tag = p.Concat(p.True, block)
	}
	size := data.Width() / 8
	return chunk{data, slices.Repeat([]*term.Term{poison}, size), slices.Repeat([]*term.Term{tag}, size)}
}

func (p *pair) slice(c chunk, first, size int) chunk {
	return chunk{p.Extract(c.data, 8*first, 8*size), c.poison[first : first+size], c.tags[first : first+size]}
}

// join returns the bytes of low, which may be none, and then those of high.
func (p *pair) join(low, high chunk) chunk {
	if low.data == nil {
		return high
	}
	return chunk{p.Concat(high.data, low.data), slices.Concat(low.poison, high.poison), slices.Concat(low.tags, high.tags)}
}

// mix combines each part of two chunks.
func mix(x, y chunk, f func(x, y *term.Term) *term.Term) chunk {
	result := chunk{f(x.data, y.data), make([]*term.Term, len(x.tags)), make([]*term.Term, len(x.tags))}
	for i := range x.tags {
		if i > 0 && x.poison[i] == x.poison[i-1] && y.poison[i] == y.poison[i-1] && x.tags[i] == x.tags[i-1] && y.tags[i] == y.tags[i-1] {
			result.poison[i], result.tags[i] = result.poison[i-1], result.tags[i-1]
		} else {
			result.poison[i], result.tags[i] = f(x.poison[i], y.poison[i]), f(x.tags[i], y.tags[i])
		}
	}
	return result
}

func (p *pair) eitherChunk(c *term.Term, x, y chunk) chunk {
	return mix(x, y, func(x, y *term.Term) *term.Term { return p.Ite(c, x, y) })
}

// apply returns the state of memory after a write.
func (p *pair) apply(w *write) *term.Term {
	name, parts := "write", []*term.Term{w.before, w.to.block}
	switch {
	case w.length == nil:
		name, parts = "overlay", append(parts, w.from)
	case w.from != nil:
		name, parts = "copy", append(parts, w.to.address, w.length, w.from, w.source.block, w.source.address)
	case w.fill.data != nil:
		name, parts = "fill", append(parts, w.to.address, w.length, w.fill.data, w.fill.poison[0])
	default: // the bytes of one store are uniform
		parts = append(parts, w.to.address, w.bytes.data, w.bytes.poison[0], w.bytes.tags[0])
	}
	w.aligned = w.aligned && p.mode.Exact
	if w.aligned {
		name = "aligned write"
	}
	after := p.Apply(name, term.Token, parts...)
	p.writes[after] = w
	return after
}

// overlay returns a state of memory in which one block is as in another.
func (p *pair) overlay(before, block, from *term.Term) *term.Term {
	return p.apply(&write{before: before, to: pointer{block: block}, from: from})
}

func (p *pair) advanceBy(at pointer, bytes int) pointer {
	return pointer{at.block, p.Add(at.address, p.Int(p.pointerBits, int64(bytes)))}
}

func (p *pair) read(q request) chunk {
	c, known := p.reads[q]
	if !known {
		c = p.resolve(q)
		p.reads[q] = c
	}
	return c
}

func (q request) in(memory *term.Term) request {
	q.memory = memory
	return q
}

func (p *pair) resolve(q request) chunk {
	condition, ifTrue, ifFalse := q.memory.Branches()
	w := p.writes[q.memory]
	switch {
	case condition != nil && q.exact:
		return mix(p.read(q.in(ifTrue)), p.read(q.in(ifFalse)), func(x, y *term.Term) *term.Term {
			return p.Choose(p.True, term.Case{When: condition, Value: x}, term.Case{When: p.Not(condition), Value: y})
		})
	case w == nil:
		return p.readUnknown(q)
	}
	hit := p.Eq(w.to.block, q.block)
	if hit == p.False {
		return p.read(q.in(w.before))
	}
	offset, size, isPlain := p.placeIn(w, q)
	switch {
	case isPlain && (offset <= -int64(q.size) || offset >= size):
		return p.read(q.in(w.before))
	case !q.exact && (hit != p.True || !isPlain && w.length != nil):
		return p.readUnknown(q)
	case w.length == nil:
		return p.overWrite(hit, p.read(q.in(w.from)), w, q)
	case isPlain && offset < 0:
		return p.readInTwo(q, int(-offset))
	case isPlain && int64(q.size) > size-offset:
		return p.readInTwo(q, int(size-offset))
	case isPlain:
		return p.overWrite(hit, p.written(w, p.Int(p.pointerBits, offset), q), w, q)
	case q.aligned && w.aligned && len(w.bytes.tags) == q.size: // they overlap wholly or not at all
		return p.overWrite(p.And(hit, p.Eq(q.address, w.to.address)), w.bytes, w, q)
	case q.size > 1:
		return p.readInTwo(q, q.size/2)
	}
	distance := p.Sub(q.address, w.to.address)
	return p.overWrite(p.And(hit, p.Less(distance, w.length, false)), p.written(w, distance, q), w, q)
}

// placeIn returns how far into a write a read starts, and the write's size, if both are plain.
func (p *pair) placeIn(w *write, q request) (offset, size int64, isPlain bool) {
	if w.length == nil {
		return 0, 0, false
	}
	offset, isPlain = p.Distance(q.address, w.to.address)
	size, isSized := w.length.Int64()
	return offset, size, isPlain && isSized && size >= 0
}

// overWrite returns some written bytes if the read hits them, and else what was there before.
func (p *pair) overWrite(hit *term.Term, written chunk, w *write, q request) chunk {
	if hit == p.True {
		return written
	}
	return p.eitherChunk(hit, written, p.read(q.in(w.before)))
}

func (p *pair) readInTwo(q request, size int) chunk {
	low, high := q, q
	low.size, high.size, high.pointer = size, q.size-size, p.advanceBy(q.pointer, size)
	low.aligned = q.aligned && 2*size == q.size
	high.aligned = low.aligned
	return p.join(p.read(low), p.read(high))
}

// written returns the bytes of a write that a read within it gets. The offset is a constant, or the read is of one byte.
func (p *pair) written(w *write, offset *term.Term, q request) (c chunk) {
	switch n, isConstant := offset.Int64(); {
	case w.from != nil:
		q.pointer, q.aligned = pointer{w.source.block, p.Add(w.source.address, offset)}, false
		return p.readObject(q.in(w.from))
	case w.fill.data != nil:
		for range q.size {
			c = p.join(c, w.fill)
		}
		return c
	case isConstant && n >= 0 && n+int64(q.size) <= int64(len(w.bytes.tags)):
		return p.slice(w.bytes, int(n), q.size)
	}
	// The low bits are enough, as the offset is known to be within the write.
	width := max(p.Int(p.pointerBits, int64(len(w.bytes.tags)-1)).Value().BitLen(), 1)
	c = p.slice(w.bytes, 0, 1)
	for i := 1; i < len(w.bytes.tags); i++ {
		c = p.eitherChunk(p.Eq(p.Extract(offset, 0, width), p.Int(width, int64(i))), p.slice(w.bytes, i, 1), c)
	}
	return c
}

// readUnknown reads a state of memory that cannot be looked into.
func (p *pair) readUnknown(q request) chunk {
	switch {
	case q.memory == p.poisoned:
		return p.uniform(p.Int(8*q.size, 0), p.True, nil)
	case q.memory == p.uninitialized:
		return p.undefBytes(q.address.ID(), q.size)
	case q.exact && q.size > 1:
		q.aligned = false
		return p.readInTwo(q, q.size/2)
	}
	p.rough = p.rough || !q.exact
	// What is read at once is used as a whole, so one poison bit and one block will do.
	at := []*term.Term{q.memory, q.block, q.address, p.Int(p.pointerBits, int64(q.size))}
	if q.size == 1 {
		at = at[:3]
	}
	block := p.Apply("block in memory", blockBits, at...)
	if q.memory == p.initial {
		block = p.outsideBlock(block)
	}
	return p.uniform(p.Apply("data", 8*q.size, at...), p.Apply("poison in memory", term.Bool, at...), block)
}

// A filtered is a state of memory, and who looks at it.
type filtered struct {
	memory *term.Term
	atExit bool
}

// isHidden reports whether nobody can look at a region: it is gone, or only one function has it.
func (r *region) isHidden(atExit bool) bool { return r != nil && (atExit || !r.inBoth) }

// visible returns a state of memory without the writes to hidden regions.
func (p *pair) visible(memory *term.Term, atExit bool) *term.Term {
	result := p.shown[filtered{memory, atExit}]
	if result != nil {
		return result
	}
	condition, ifTrue, ifFalse := memory.Branches()
	switch w := p.writes[memory]; {
	case condition != nil:
		result = p.Choose(p.True,
			term.Case{When: condition, Value: p.visible(ifTrue, atExit)}, term.Case{When: p.Not(condition), Value: p.visible(ifFalse, atExit)})
	case w == nil:
		result = memory
	case p.regionAt(w.to.block).isHidden(atExit):
		result = p.visible(w.before, atExit)
	default:
		again := *w
		again.before = p.visible(w.before, atExit)
		result = p.apply(&again)
	}
	p.shown[filtered{memory, atExit}] = result
	return result
}
