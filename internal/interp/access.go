package interp

import (
	"github.com/llpass/llpass/framework/ir"
)

// access checks a read or a write of size bytes, and returns them.
func (m *machine) access(p cell, size, align uint64, write bool) bytesAt {
	o := m.objectAt(p.bits)
	offset, limit := p.bits-o.base, o.readable
	if write {
		limit = o.writable
	}
	if m.options.Rigor != Strict {
		align = 1
	}
	if p.undef|p.bits&(align-1) != 0 || offset >= limit || size > limit-offset {
		if size == 0 {
			return bytesAt{}
		}
		if !write && m.options.Rigor != Strict && isLastWordOfString(o, p, size) {
			padded := makeBytes(size)
			padded.copyFrom(m.access(p, o.size-offset, 1, false))
			return padded
		}
		m.admit(p, size, align, write)
		if o.state == dormant {
			dead := makeBytes(size)
			dead.fill(poison)
			return dead
		}
	}
	if m.watching {
		m.checkPromises(o, Access{p.bits, size, write})
	}
	if t := m.options.Trace; t != nil && t.Access != nil && m.frame != nil {
		t.Access(m.frame.instr(), Access{p.bits, size, write})
	}
	return o.slice(offset, size)
}

// isLastWordOfString reports whether a read is of the aligned word in which a string literal ends.
func isLastWordOfString(o *object, p cell, size uint64) bool {
	offset := p.bits - o.base
	if p.undef != 0 || offset >= o.size || o.holds(offset, size) || size != 4 && size != 8 || offset%size != 0 {
		return false
	}
	if o.global == nil || !o.global.constant || o.global.isExternal() || !o.global.source.Has("unnamed_addr") {
		return false
	}
	text := o.global.source.Init()
	return text.Type().Elem() == ir.I8 && text.Elem(text.Type().Len()-1).IsZero()
}

// admit looks closely at an access, and stops the run or makes the object ready for it.
func (m *machine) admit(p cell, size, align uint64, write bool) {
	what := Access{Size: size, Write: write}
	o := m.owner(p.bits)
	switch {
	case p.undef != 0:
		stop(Undefined, "%s through a pointer that is %s", what, p.flaw())
	case m.objectAt(p.bits) == noObject:
		stop(Undefined, "%s at %s", what, m.describeAddress(p.bits))
	case o == nil:
		stop(Undefined, "%s through a dangling or wild pointer", what)
	case o.state == freed:
		stop(Undefined, "%s in %s, which no longer exists", what, o)
	case !o.holds(p.bits-o.base, size):
		stop(Undefined, "%s at offset %d of %s, which has %d", what, m.offset(p.bits), o, o.size)
	case p.bits&(align-1) != 0:
		stop(Undefined, "%s at %s, which is not aligned to %d", what, m.describeAddress(p.bits), align)
	case o.state == dormant && write:
		stop(Undefined, "%s in %s, outside its lifetime", what, o)
	case o.global != nil && write && o.global.constant:
		stop(Undefined, "%s in the constant %s", what, o)
	case o.global != nil:
		m.touch(o, write)
	}
}

func (m *machine) read(address, size uint64) bytesAt {
	m.spend(size)
	return m.access(cell{bits: address}, size, 1, false)
}

func (m *machine) write(address, size uint64) bytesAt {
	m.spend(size)
	return m.access(cell{bits: address}, size, 1, true)
}

func (m *machine) pointerSize() int { return m.pointerBits / 8 }

// loadInt reads a number that must be defined.
func (m *machine) loadInt(address uint64, size int) uint64 {
	c := m.read(address, uint64(size)).cell(0, size)
	if c.undef != 0 {
		stop(Undefined, "the %d bytes at %s are used, but hold %s", size, m.describeAddress(address), c.flaw())
	}
	return c.bits
}

func (m *machine) storeInt(address uint64, size int, x uint64) {
	m.write(address, uint64(size)).setCell(0, size, cell{bits: x})
}

func (m *machine) storeBytes(address uint64, data []byte) {
	to := m.write(address, uint64(len(data)))
	copy(to.data, data)
	clear(to.shadow)
}
