package interp

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A compiler turns one function into code. Until link, a jump holds a label:
// the ID of a block, or a later number for the code of an edge.
type compiler struct {
	m         *machine
	fn        *function
	at        *ir.Value // the instruction in hand
	slots     []int32   // one more than the first register of each local value
	constants map[*ir.Value]int32
	labels    []int32
	promises  *promises       // nil if the function makes none
	mentioned func() []uint64 // the function's integer constants
}

func (m *machine) compile(fn *function) {
	f := fn.body
	c := &compiler{m: m, fn: &function{}, slots: make([]int32, f.NumValues()), labels: make([]int32, f.NumBlocks())}
	c.fn.traced = m.options.Trace != nil
	c.fn.code = make([]instr, 0, f.NumValues()+f.NumBlocks())
	c.fn.source = make([]*ir.Value, 0, cap(c.fn.code))
	c.fn.template = make([]cell, 0, f.NumValues()+f.NumBlocks())
	for _, param := range f.Params() {
		c.reg(param)
	}
	c.fn.paramCells = len(c.fn.template)
	c.temp(1) // so that register 0 exists, for operands that are not used
	c.prologue(f)
	c.watchPromises(f)
	for b := range f.Blocks() {
		c.place(int32(b.ID()))
		for v := range b.Instrs() {
			c.instruction(v)
		}
	}
	c.link()
	fn.compiled = c.fn.compiled
}

func (c *compiler) prologue(f *ir.Func) {
	c.traceBlock(nil, f.Entry())
	for _, param := range f.Params() {
		attrs := param.Attrs()
		c.constrain(c.reg(param), param.Type(), c.attrConstraint(attrs))
		if t := attrs.Type("byval"); t != nil {
			m, reg, size := c.m, c.reg(param), uint64(c.m.layout.SizeOf(t))
			c.do(func(r []cell) {
				from, to := m.access(r[reg], size, 1, false), m.push(size, param)
				to.copyFrom(from)
				r[reg] = cell{bits: to.base}
			})
		}
		c.traceValue(param)
	}
}

// instruction compiles v. If it cannot be, the run stops only on reaching it.
func (c *compiler) instruction(v *ir.Value) {
	c.at = v
	start := len(c.fn.code)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			c.fn.code, c.fn.source = c.fn.code[:start], c.fn.source[:start]
			c.do(func([]cell) { panic(cause) })
		default:
			panic(cause)
		}
	}()
	if v.Op().IsTerminator() {
		c.terminator(v)
		return
	}
	c.compute(v, c.reg(v))
	c.finish(v)
}

// finish applies what may make the result of v poison, and reports it.
func (c *compiler) finish(v *ir.Value) {
	if v.Flags()&(ir.NNaN|ir.NInf) != 0 {
		c.fastMath(v)
	}
	if v.Has(ir.NSZ) {
		c.looseZeros(v)
	}
	c.traceValue(v)
}

func (c *compiler) emit(in instr) {
	c.fn.code = append(c.fn.code, in)
	c.fn.source = append(c.fn.source, c.at)
}

func (c *compiler) do(a action) {
	c.emit(instr{op: opAction, imm: uint64(len(c.fn.actions))})
	c.fn.actions = append(c.fn.actions, a)
}

func (c *compiler) fail(kind ErrorKind, message string) {
	c.do(func([]cell) { stop(kind, "%s", message) })
}

func (c *compiler) move(dst, src, cells int32) {
	for i := range cells {
		c.emit(instr{op: opMove, dst: dst + i, a: src + i})
	}
}

// maxRegisters bounds the frame of one function.
const maxRegisters = 1 << 24

// temp returns the first of some new registers.
func (c *compiler) temp(cells int32) int32 {
	first := int32(len(c.fn.template))
	if first+cells > maxRegisters {
		stop(Unsupported, "a function with more than %d registers", maxRegisters)
	}
	c.fn.template = append(c.fn.template, make([]cell, cells)...)
	return first
}

// literal returns the first of some new registers that always hold the given cells.
func (c *compiler) literal(cells ...cell) int32 {
	first := c.temp(int32(len(cells)))
	copy(c.fn.template[first:], cells)
	return first
}

// reg returns the first register of a value.
func (c *compiler) reg(v *ir.Value) int32 {
	if id := v.ID(); id >= 0 {
		if c.slots[id] == 0 {
			c.slots[id] = 1 + c.temp(c.m.cells(v.Type()))
		}
		return c.slots[id] - 1
	}
	first, ok := c.constants[v]
	if !ok {
		if c.constants == nil {
			c.constants = map[*ir.Value]int32{}
		}
		first = int32(len(c.fn.template))
		c.fn.template = c.m.appendConstant(c.fn.template, v)
		c.constants[v] = first
	}
	return first
}

// A span is a value's registers.
type span struct{ first, end int32 }

func (s span) of(r []cell) []cell { return r[s.first:s.end] }

func (c *compiler) spanAt(first int32, t *ir.Type) span { return span{first, first + c.m.cells(t)} }

func (c *compiler) span(v *ir.Value) span { return c.spanAt(c.reg(v), v.Type()) }

func (c *compiler) traceValue(v *ir.Value) {
	if !c.fn.traced || v.Type() == ir.Void {
		return
	}
	m, value := c.m, c.span(v)
	c.do(func(r []cell) {
		if report := m.options.Trace.Value; report != nil {
			report(v, Value{v.Type(), slices.Clone(value.of(r)), m})
		}
	})
}

func (c *compiler) traceBlock(from, to *ir.Block) {
	if m := c.m; c.fn.traced {
		c.do(func([]cell) {
			if report := m.options.Trace.Block; report != nil {
				report(from, to)
			}
		})
	}
}

func (c *compiler) newLabel() int32 {
	c.labels = append(c.labels, 0)
	return int32(len(c.labels) - 1)
}

func (c *compiler) place(label int32) { c.labels[label] = int32(len(c.fn.code)) }

func (c *compiler) link() {
	for i := range c.fn.code {
		switch in := &c.fn.code[i]; in.op {
		case opGoto, opJump:
			in.b = c.labels[in.b]
		case opBranch:
			in.b, in.c = c.labels[in.b], c.labels[in.c]
		}
	}
	for _, table := range c.fn.switches {
		table.link(c.labels)
	}
	for _, site := range c.fn.sites {
		if site.unwind != unwound {
			site.unwind = c.labels[site.unwind]
		}
	}
}
