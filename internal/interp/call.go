package interp

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// maxDepth bounds the calls in progress. Each takes some of Go's stack.
const maxDepth = 200_000

// A callSite is a call or an invoke of anything but an intrinsic.
type callSite struct {
	instr    *ir.Value
	callee   *function // nil if it is found through target
	target   int32
	args     []int32 // a register for each cell
	result   span
	unwind   int32     // where exceptions land, or unwound
	accepted *function // the last callee whose type was found to fit
}

func (c *compiler) call(v *ir.Value, dst int32) {
	if v.Callee().Op() == ir.InlineAsm {
		// Without instructions or a result, it is only a barrier to the optimiser.
		if v.Type() != ir.Void || !strings.Contains(v.Callee().Ref(), ` "", `) {
			stop(Unsupported, "inline assembly")
		}
		return
	}
	c.watchCall(v)
	// A function with a body applies its own attributes.
	g := v.CalledFunc()
	isDeclared := g != nil && (g.Func() == nil || c.m.alone)
	args := make([]int32, v.NumCallArgs())
	for i := range args {
		var declared ir.Attrs
		if isDeclared {
			declared = g.Address().ArgAttrs(i)
		}
		args[i] = c.constrained(v.Arg(i), c.attrConstraint(v.ArgAttrs(i), declared))
	}
	if name := v.Intrinsic(); name == "" || !c.intrinsic(strings.TrimPrefix(name, "llvm."), v, dst, args) {
		c.callSite(v, dst, args)
	}
	var declared ir.Attrs
	if isDeclared {
		declared = g.Address().ResultAttrs()
	}
	c.constrain(dst, v.Type(), c.attrConstraint(v.ResultAttrs(), declared))
	c.constrain(dst, v.Type(), c.metaConstraint(v))
}

func (c *compiler) callSite(v *ir.Value, dst int32, args []int32) {
	site := &callSite{instr: v, result: c.spanAt(dst, v.Type()), unwind: unwound}
	if g := v.Callee().Global(); g != nil && g.IsFunc() && g.Linkage() != "extern_weak" {
		site.callee = c.m.functionAt(c.m.addressOf(g))
	} else {
		site.target = c.reg(v.Callee())
	}
	for i, first := range args {
		for j := range c.m.cells(v.Arg(i).Type()) {
			site.args = append(site.args, first+j)
		}
	}
	c.emit(instr{op: opCall, imm: uint64(len(c.fn.sites))})
	c.fn.sites = append(c.fn.sites, site)
}

func (m *machine) functionAt(p cell) *function {
	if p.undef != 0 {
		stop(Undefined, "a call through a pointer that is %s", p.flaw())
	}
	o := m.objectAt(p.bits)
	if o.base != p.bits || o.global == nil || o.global.function == nil {
		if o.global != nil && o.global.isExternal() && m.options.MockExternals {
			return &function{name: m.describeAddress(p.bits)[1:]}
		}
		stop(Undefined, "a call of %s, which is not a function", m.describeAddress(p.bits))
	}
	return o.global.function
}

// call makes a call from a frame. It reports false if the callee did not return: see intercept.
func (m *machine) call(fr *frame, site *callSite) bool {
	callee := site.callee
	if callee == nil {
		callee = m.functionAt(fr.regs[site.target])
	}
	if callee.body == nil || m.alone {
		return m.callExternal(fr, site, callee)
	}
	if callee != site.accepted {
		m.checkSignature(site, callee)
	}
	stackTop := m.stackTop
	var varargs uint64
	if callee.body.Type().IsVariadic() {
		varargs = m.spillArguments(fr, site, callee.body.Type().Len())
	}
	next := m.enter(callee)
	next.varargs = varargs
	for i, reg := range site.args[:callee.paramCells] {
		next.regs[i] = fr.regs[reg]
	}
	result := m.run(next)
	if result != unwound {
		for i := range site.result.end - site.result.first {
			fr.regs[site.result.first+i] = next.regs[result+i]
		}
	}
	m.leave(next, stackTop)
	return result != unwound
}

// checkSignature allows a call whose type differs from the callee's only as C's may:
// by extra arguments, an ignored result, or other types of the same size.
func (m *machine) checkSignature(site *callSite, callee *function) {
	v, t := site.instr, callee.body.Type()
	same := func(a, b *ir.Type) bool {
		return a == b || m.layout.BitsOf(a) == m.layout.BitsOf(b) && m.cells(a) == m.cells(b) && lanes(a) == lanes(b)
	}
	fits := v.NumCallArgs() >= t.Len() && (v.Type() == ir.Void || same(v.Type(), t.Result()))
	for i := 0; fits && i < t.Len(); i++ {
		fits = same(v.Arg(i).Type(), t.Field(i))
	}
	if !fits {
		stop(Undefined, "@%s, of type %s, is called as %s", callee.name, t, v.ElemType())
	}
	site.accepted = callee
}

// frameSize returns what a frame counts for against the limit on memory.
func frameSize(fr *frame) int64 { return 8 * int64(len(fr.regs)) }

func (m *machine) enter(fn *function) *frame {
	if !fn.called {
		if fn.code == nil || fn.traced != (m.options.Trace != nil) {
			m.compile(fn)
		}
		fn.called, m.called = true, append(m.called, fn)
	}
	if m.depth++; m.depth > maxDepth {
		stop(Limit, "more than %d calls are in progress", maxDepth)
	}
	if m.steps+int64(m.depth) > m.checkpoint { // each call in progress has yet to be charged
		m.poll()
	}
	fr := fn.spare
	if fr == nil {
		fr = &frame{fn: fn, regs: slices.Clone(fn.template)}
	}
	if m.used += frameSize(fr); m.used > m.maxUsed {
		stop(Limit, "more than %d bytes of memory", m.maxUsed)
	}
	fn.spare = fr.caller
	m.calls++
	fr.caller, fr.serial, fr.stackTop, fr.pc = m.frame, m.calls, m.stackTop, 0
	m.frame = fr
	return fr
}

func (m *machine) leave(fr *frame, stackTop int) {
	m.endWatch(fr)
	m.popTo(stackTop)
	m.used -= frameSize(fr)
	m.depth--
	m.frame = fr.caller
	fr.caller, fr.fn.spare = fr.fn.spare, fr
}

// callBack calls a function from outside the program. Spare arguments are dropped.
func (m *machine) callBack(fn *function, args ...cell) []cell {
	if fn.body == nil {
		if fn.builtin == nil {
			stop(Unsupported, "the function @%s is not defined", fn.name)
		}
		return []cell{fn.builtin(&hostCall{machine: m, name: fn.name, args: args})}
	}
	fr := m.enter(fn)
	if fr.varargs = 0; len(args) < fn.paramCells {
		stop(Undefined, "@%s is called with too few arguments", fn.name)
	}
	copy(fr.regs, args[:fn.paramCells])
	first := m.run(fr)
	m.leave(fr, fr.stackTop)
	switch {
	case first != unwound:
	case m.frame != nil:
		stop(Unsupported, "an exception or a longjmp through the C library")
	default:
		stop(Aborted, "an exception is not caught")
	}
	return slices.Clone(fr.regs[first : first+m.cells(fn.body.Type().Result())])
}

// A builtin is a function of the C or C++ library.
type builtin func(c *hostCall) cell

// A hostCall is a call of a builtin.
type hostCall struct {
	*machine
	name    string
	args    []cell
	site    *callSite // nil if the library calls itself
	unwinds bool
}

func (m *machine) callExternal(fr *frame, site *callSite, callee *function) bool {
	if callee.builtin == nil {
		if !m.options.MockExternals || strings.HasPrefix(callee.name, "llvm.") || site.instr.HasAttr("returns_twice") {
			stop(Unsupported, "the function @%s is not defined, and is not one that the interpreter has", callee.name)
		}
		return m.mockCall(fr, site, callee)
	}
	stackTop := m.stackTop
	c := &hostCall{machine: m, name: callee.name, args: make([]cell, len(site.args)), site: site}
	for i, reg := range site.args {
		c.args[i] = fr.regs[reg]
	}
	x := callee.builtin(c)
	m.popTo(stackTop)
	if result := site.result.of(fr.regs); len(result) == 1 && !site.instr.Type().IsAggregate() {
		mask := lowBits(m.width(site.instr.Type().Scalar()))
		result[0] = cell{x.bits & mask, x.undef & mask}.orPoison()
	} else if len(result) > 0 {
		stop(Unsupported, "@%s with a result of type %s", callee.name, site.instr.Type())
	}
	return !c.unwinds
}

// cell returns an argument that need not be defined.
func (c *hostCall) cell(i int) cell {
	if i >= len(c.args) {
		stop(Undefined, "@%s is called with too few arguments", c.name)
	}
	return c.args[i]
}

// arg returns an unsigned number or an address.
func (c *hostCall) arg(i int) uint64 {
	x := c.cell(i)
	if x.undef != 0 {
		stop(Undefined, "argument %d of @%s is %s", i+1, c.name, x.flaw())
	}
	return x.bits
}

func (c *hostCall) int(i int) int { return int(int32(c.arg(i))) }

func (c *hostCall) string(i int) string { return string(c.cString(c.arg(i), noLimit)) }

func integer[T int | int64 | uint64](x T) cell { return cell{bits: uint64(x)} }
