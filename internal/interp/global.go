package interp

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// An addressBook numbers globals by name, in the order of their first use.
type addressBook map[string]int

// A global is what an object knows of the variable or function that it is.
type global struct {
	name     string
	source   *ir.Global // nil if the interpreter made it up
	function *function
	constant bool
	touched  bool    // in this run
	initial  bytesAt // what it held before the first write of this run
}

// ExternalSize is the least size of a variable that is only declared, whose type may say too little.
const ExternalSize = 1 << 12

func (m *machine) newGlobal(name string, size uint64) *object {
	number, ok := m.book[name]
	if !ok {
		number = len(m.book)
		m.book[name] = number
	}
	o := m.newObject(globalRegion, number)
	o.size, o.global = size, &global{name: name}
	m.globals[name] = o
	return o
}

// external returns a variable that belongs to the surroundings.
func (m *machine) external(name string) *object {
	if o := m.globals[name]; o != nil {
		return o
	}
	return m.newGlobal(name, ExternalSize)
}

func (m *machine) addressOf(g *ir.Global) cell {
	name := g.Name()
	if o := m.globals[name]; o != nil {
		return cell{bits: o.base}
	}
	if own := m.module.Global(name); own != nil {
		g = own
	}
	var o *object
	switch {
	case g.Aliasee() != nil:
		return m.constant(g.Aliasee())[0]
	case g.Linkage() == "extern_weak" && (!g.IsFunc() || findBuiltin(name) == nil):
		return cell{}
	case g.IsFunc():
		o = m.newGlobal(name, 0)
		o.global.function = m.newFunction(g)
	case !g.IsVariable():
		stop(Unsupported, "the ifunc @%s", name)
	case g.IsDefined():
		o = m.newGlobal(name, uint64(m.layout.SizeOf(g.Address().ElemType())))
	default:
		o = m.newGlobal(name, max(uint64(m.layout.SizeOf(g.Address().ElemType())), ExternalSize))
	}
	o.global.source, o.global.constant = g, g.IsConstant()
	return cell{bits: o.base}
}

func (g *global) isExternal() bool { return g.source == nil || !g.source.IsDefined() }

// touch fills a global when it is first read, and remembers its contents when it is first written.
func (m *machine) touch(o *object, write bool) {
	g := o.global
	if !g.touched {
		m.reserve(o.size)
		if o.data == nil {
			contents := makeBytes(o.size)
			if g.isExternal() {
				m.fillExternal(g.name, contents)
			} else {
				m.initialize(contents, g.source.Init())
			}
			o.bytesAt = contents
		}
		g.touched, o.readable = true, o.size
		m.touched = append(m.touched, o)
	}
	if write && o.writable == 0 {
		g.initial, o.writable = o.clone(), o.size
	}
}

// restoreGlobals undoes the last run. It leaves the written bytes to that run's snapshots.
func (m *machine) restoreGlobals() {
	for _, o := range m.touched {
		if o.global.isExternal() {
			o.bytesAt = bytesAt{}
		} else if o.writable != 0 {
			o.bytesAt = o.global.initial.clone()
		}
		o.global.touched, o.global.initial, o.readable, o.writable = false, bytesAt{}, 0, 0
	}
	m.touched = m.touched[:0]
}

// initialize writes a constant to memory that holds zeros, which padding keeps.
func (m *machine) initialize(to bytesAt, c *ir.Value) {
	t := c.Type()
	size := uint64(m.layout.StoreSizeOf(t))
	switch {
	case c.IsZero():
	case c.IsUndefined():
		// Front ends spell padding and the rest of a union as undef, and programs count on zeros.
		if c.Op() == ir.ConstPoison {
			to.slice(0, size).fill(poison)
		}
	case t.IsAggregate() && c.Op() == ir.ConstAggregate:
		for i := range t.Len() {
			offset := uint64(m.layout.OffsetOf(t, i))
			m.initialize(to.slice(offset, size-offset), c.Elem(i))
		}
	default:
		if n, ok := c.Uint64(); ok && size <= 8 {
			to.setCell(0, int(size), cell{bits: n})
		} else {
			m.shapeOf(t).encode(to.slice(0, size), m.constant(c))
		}
	}
}

func (m *machine) constant(c *ir.Value) []cell { return m.appendConstant(nil, c) }

func (m *machine) appendConstant(cells []cell, c *ir.Value) []cell {
	if n, ok := c.Uint64(); ok && c.Type().Bits() <= 64 {
		return append(cells, cell{bits: n})
	}
	t := c.Type()
	count := int(m.cells(t))
	if number := c.BigInt(); number != nil {
		bits := wrap(number, t.Bits())
		for i := range count {
			cells = append(cells, cell{bits: word(bits, i)})
		}
		return cells
	}
	switch c.Op() {
	case ir.ConstZero, ir.MetadataArg:
		return append(cells, make([]cell, count)...)
	case ir.ConstUndef:
		return append(cells, m.undefOf(t)...)
	case ir.ConstPoison:
		return append(cells, slices.Repeat([]cell{poison}, count)...)
	case ir.ConstAggregate:
		for i := range t.Len() {
			cells = m.appendConstant(cells, c.Elem(i))
		}
		return cells
	case ir.GlobalAddress:
		if m.width(t) != m.pointerBits {
			stop(Unsupported, "pointers of several sizes")
		}
		return append(cells, m.addressOf(c.Global()))
	case ir.BlockAddress:
		f := c.Arg(0).Global()
		return append(cells, cell{bits: m.blockAddress(f.Func().BlockAt(c))})
	case ir.ConstOther:
		return m.appendConstant(cells, c.Arg(0))
	case ir.ConstExpr:
		return append(cells, m.evaluate(c)...)
	}
	stop(Unsupported, "inline assembly")
	return nil
}

// blockAddress returns an address just after that of b's function.
func (m *machine) blockAddress(b *ir.Block) uint64 {
	return m.addressOf(b.Func().Global()).bits + 1 + uint64(b.ID())
}

// evaluate runs a constant expression as a function of one instruction.
func (m *machine) evaluate(expr *ir.Value) []cell {
	if m.nesting++; m.nesting > maxDepth {
		stop(Unsupported, "a constant that is defined by itself")
	}
	defer func() { m.nesting-- }()
	c := &compiler{m: m, fn: &function{}}
	result := c.temp(m.cells(expr.Type()))
	c.compute(expr, result)
	c.emit(instr{op: opReturn, a: result})
	m.run(&frame{fn: c.fn, regs: c.fn.template})
	return c.fn.template[result : result+m.cells(expr.Type())]
}
