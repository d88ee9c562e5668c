package interp

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// Front ends expand va_arg for their target themselves. So every variable argument is put
// in memory, as if the registers were used up, and va_start says that they are.

// spillArguments copies the arguments of a call from the given one on to the stack.
func (m *machine) spillArguments(fr *frame, site *callSite, first int) uint64 {
	v, regs := site.instr, site.args
	var area bytesAt
	for i := range v.NumCallArgs() {
		t := v.Arg(i).Type()
		cells := make([]cell, m.cells(t))
		for j := range cells {
			cells[j] = fr.regs[regs[j]]
		}
		if regs = regs[len(cells):]; i < first {
			continue
		}
		pointee := v.ArgAttrs(i).Type("byval")
		if pointee != nil {
			t = pointee
		}
		size := uint64(m.layout.StoreSizeOf(t))
		start, end := m.argumentSlot(uint64(len(area.data)), size, m.layout.AlignOf(t))
		growth := make([]byte, end-uint64(len(area.data)))
		area = bytesAt{append(area.data, growth...), append(area.shadow, growth...)}
		if pointee != nil {
			area.slice(start, size).copyFrom(m.access(cells[0], size, 1, false))
		} else {
			m.shapeOf(t).encode(area.slice(start, size), cells)
		}
	}
	o := m.push(uint64(len(area.data)), nil)
	o.copyFrom(area)
	return o.base
}

// argumentSlot returns where an argument starts and ends if the one before it ends at after.
func (m *machine) argumentSlot(after, size uint64, align int) (start, end uint64) {
	unit := uint64(m.pointerSize())
	start = alignUp(after, max(unit, uint64(align)))
	return start, start + alignUp(size, unit)
}

func alignUp(x, align uint64) uint64 { return (x + align - 1) &^ (align - 1) }

// vaList returns the size of the target's va_list, and the offset of its pointer to the next argument.
func (m *machine) vaList() (size, cursor uint64) {
	triple := m.module.Triple()
	switch {
	case strings.Contains(triple, "windows"):
	case m.isArch("x86_64"):
		return 24, 8
	case m.isArch("aarch64") && !strings.Contains(triple, "apple"):
		return 32, 0
	}
	return uint64(m.pointerSize()), 0
}

func (m *machine) vaStart(p cell) {
	size, cursor := m.vaList()
	list := m.access(p, size, 1, true)
	list.fill(cell{})
	if cursor != 0 {
		const generalUsedUp, floatUsedUp = 48, 176
		list.setCell(0, 4, cell{bits: generalUsedUp})
		list.setCell(4, 4, cell{bits: floatUsedUp})
	}
	list.setCell(cursor, m.pointerSize(), cell{bits: m.frame.varargs})
}

func (c *compiler) vaArg(v *ir.Value, dst int32) {
	m, list, result := c.m, c.reg(v.Arg(0)), c.spanAt(dst, v.Type())
	s, align := m.shapeOf(v.Type()), m.layout.AlignOf(v.Type())
	_, cursor := m.vaList()
	c.do(func(r []cell) {
		m.access(r[list], cursor+1, 1, false)
		args := arguments{m, m.loadInt(r[list].bits+cursor, m.pointerSize())}
		s.decode(result.of(r), m.read(args.next(s.size, align), s.size))
		m.storeInt(r[list].bits+cursor, m.pointerSize(), args.at)
	})
}

// arguments reads variable arguments from memory.
type arguments struct {
	m  *machine
	at uint64
}

// next returns the address of the next argument.
func (a *arguments) next(size uint64, align int) (address uint64) {
	address, a.at = a.m.argumentSlot(a.at, size, align)
	if o := a.m.objectAt(address); !o.holds(address-o.base, size) {
		stop(Undefined, "there are too few variable arguments")
	}
	return address
}

func (a *arguments) integer(size int) uint64 {
	return a.m.loadInt(a.next(uint64(size), a.m.layout.AlignOf(ir.IntType(8*size))), size)
}

// variadic returns the arguments of a builtin from the given one on.
func (c *hostCall) variadic(first int) *arguments {
	if c.site == nil {
		return &arguments{m: c.machine}
	}
	return &arguments{c.machine, c.spillArguments(c.frame, c.site, first)}
}

// listed returns the arguments in the va_list that is argument i.
func (c *hostCall) listed(i int) *arguments {
	if size, cursor := c.vaList(); size > uint64(c.pointerSize()) {
		return &arguments{c.machine, c.loadInt(c.arg(i)+cursor, c.pointerSize())}
	}
	return &arguments{c.machine, c.arg(i)}
}
