package encode

import (
	"fmt"
	"sort"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// maxTableEntries bounds the places of a constant among which a read chooses.
const maxTableEntries = 300

// readObject is read, but it knows what constants hold.
func (p *pair) readObject(q request) chunk {
	if cases := p.Cases(q.block); len(cases) > 1 && len(cases) <= 4 && q.exact {
		var c chunk
		for i, one := range cases {
			part := q
			part.pointer = pointer{one.Value, p.Given(one.When, q.address)}
			if i == 0 {
				c = p.readObject(part)
			} else {
				c = p.eitherChunk(one.When, p.readObject(part), c)
			}
		}
		return c
	}
	o := p.known[q.block]
	if o == nil || !o.isConstant() {
		return p.read(q)
	}
	if o.size != nil && !o.global.Has("externally_initialized") {
		if c, ok := p.readTable(o, q); ok {
			return c
		}
	}
	return p.read(q.in(p.initial))
}

func (o *object) isConstant() bool { return o.global != nil && o.global.IsConstant() }

func (p *pair) readTable(o *object, q request) (c chunk, ok bool) {
	size, _ := o.size.Int64()
	last, offset := size-int64(q.size), p.Sub(q.address, o.base)
	at := func(n int64) chunk { return p.source.constantBytes(o.global.Init(), n, q.size, q.address) }
	if n, isConstant := offset.Int64(); isConstant {
		if n < 0 || n > last {
			return c, false
		}
		return at(n), true
	}
	step := int64(1)
	for step < int64(q.size) && p.IsZero(p.Extract(offset, 0, p.Int(p.pointerBits, step).Value().BitLen())) == p.True {
		step *= 2
	}
	if last < 0 || last/step > maxTableEntries {
		return c, false
	}
	// Any other offset is out of bounds, which is undefined behaviour.
	c = at(0)
	for n := step; n <= last; n += step {
		c = p.eitherChunk(p.Eq(offset, p.Int(p.pointerBits, n)), at(n), c)
	}
	return c, true
}

// constantBytes returns some of the bytes that a constant is stored as. The address tells its undef from any other.
func (r *run) constantBytes(c *ir.Value, offset int64, size int, address *term.Term) chunk {
	t, layout := c.Type(), r.f.Layout()
	stored := layout.StoreSizeOf(t)
	split := func(first int64) chunk {
		next := r.Add(address, r.Int(r.pointerBits, first))
		return r.join(r.constantBytes(c, offset, int(first), address), r.constantBytes(c, offset+first, size-int(first), next))
	}
	switch {
	case offset >= stored || c.Op() == ir.ConstUndef:
		return r.undefBytes(address.ID(), size)
	case offset+int64(size) > stored:
		return split(stored - offset)
	case c.IsZero() || c.Op() == ir.ConstPoison:
		return r.uniform(r.Int(8*size, 0), r.Truth(!c.IsZero()), nil)
	case t.IsAggregate() && c.Op() == ir.ConstAggregate:
		i := sort.Search(t.Len(), func(i int) bool { return layout.OffsetOf(t, i) > offset }) - 1
		if i+1 < t.Len() && layout.OffsetOf(t, i+1) < offset+int64(size) {
			return split(layout.OffsetOf(t, i+1) - offset)
		}
		return r.constantBytes(c.Elem(i), offset-layout.OffsetOf(t, i), size, address)
	}
	var whole chunk
	x := r.constant(c)
	for i, field := range r.fields(t) {
		whole = r.join(whole, r.toBytes(x[i], field.size))
	}
	return r.slice(whole, int(offset), size)
}

// undefBytes returns bytes that are undef. Those with different numbers are unrelated.
func (p *pair) undefBytes(number, size int) chunk {
	return p.uniform(p.undef(fmt.Sprint("bytes ", number), "bytes", 8*size), p.False, nil)
}
