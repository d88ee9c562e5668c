package interp

import (
	"math/big"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// An intrinsicCall is a call of an intrinsic that is being compiled.
type intrinsicCall struct {
	*compiler
	v    *ir.Value
	dst  int32
	args []int32
}

// intrinsic compiles a call of llvm.NAME. It reports false if it does not know that one.
func (c *compiler) intrinsic(name string, v *ir.Value, dst int32, args []int32) bool {
	call := intrinsicCall{c, v, dst, args}
	return call.hint(name) || call.memory(name) || call.control(name) ||
		len(args) > 0 && (call.integer(name) || call.float(name) || call.vector(name))
}

// arg returns the first register of argument i.
func (c intrinsicCall) arg(i int) int32 {
	if i >= len(c.args) {
		stop(Unsupported, "an intrinsic with an unusual signature")
	}
	return c.args[i]
}

func (c intrinsicCall) argLane(i, lane int) int32 { return c.laneAt(c.arg(i), c.v.Arg(i).Type(), lane) }

// isSet reports whether a constant argument is there and is not zero.
func (c intrinsicCall) isSet(i int) bool { return i < len(c.args) && !c.v.Arg(i).IsZero() }

// each compiles an operation on every lane of the first arguments.
func (c intrinsicCall) each(o *operation) {
	if c.v.Type().IsAggregate() || c.v.Type() == ir.Void || c.m.width(c.v.Type().Scalar()) != o.result {
		stop(Unsupported, "an intrinsic with an unusual signature")
	}
	for lane := range lanes(c.v.Type()) {
		operands := make([]int32, len(o.widths))
		for i := range operands {
			operands[i] = c.argLane(i, lane)
		}
		c.operate(o, c.laneAt(c.dst, c.v.Type(), lane), operands...)
	}
}

// hint compiles the intrinsics that only tell the optimiser something.
func (c intrinsicCall) hint(name string) bool {
	cells := c.m.cells(c.v.Type())
	switch name {
	case "experimental.noalias.scope.decl", "prefetch", "donothing", "sideeffect", "pseudoprobe", "fake.use",
		"invariant.start", "invariant.end", "var.annotation", "va_end", "is.constant", "allow.runtime.check", "allow.ubsan.check":
		// The result, if any, stays 0.
	case "expect", "expect.with.probability", "threadlocal.address", "launder.invariant.group", "strip.invariant.group",
		"ssa.copy", "ptr.annotation", "annotation", "arithmetic.fence", "canonicalize":
		c.move(c.dst, c.arg(0), cells)
	case "experimental.widenable.condition":
		c.move(c.dst, c.literal(cell{bits: 1}), 1)
	case "objectsize":
		if !c.isSet(1) {
			c.move(c.dst, c.reg(ir.Int(c.v.Type(), -1)), cells)
		}
	case "assume":
		condition := c.arg(0)
		c.do(func(r []cell) {
			if r[condition] != boolCell(true) {
				stop(Undefined, "an assumption does not hold")
			}
		})
	default:
		return false
	}
	return true
}

func (c intrinsicCall) memory(name string) bool {
	m, dst := c.m, c.dst
	switch name = strings.TrimSuffix(name, ".inline"); name {
	case "memcpy", "memmove", "memset":
		to, from, length := c.arg(0), c.arg(1), c.arg(2)
		c.do(func(r []cell) {
			if r[length].undef != 0 {
				stop(Undefined, "the length is %s", r[length].flaw())
			}
			if name == "memset" {
				m.setMemory(r[to], r[from], r[length].bits)
			} else {
				m.copyMemory(r[to], r[from], r[length].bits, name == "memmove")
			}
		})
	case "lifetime.start", "lifetime.end":
		slot, starts := c.arg(max(len(c.args)-1, 0)), name == "lifetime.start"
		c.do(func(r []cell) { m.markLifetime(r[slot], starts) })
	case "stacksave":
		c.do(func(r []cell) { r[dst] = cell{bits: m.push(0, nil).base} })
	case "stackrestore":
		saved := c.arg(0)
		c.do(func(r []cell) { m.restoreStack(r[saved]) })
	case "va_start":
		list := c.arg(0)
		c.do(func(r []cell) { m.vaStart(r[list]) })
	case "va_copy":
		to, from := c.arg(0), c.arg(1)
		size, _ := m.vaList()
		c.do(func(r []cell) { m.copyMemory(r[to], r[from], size, true) })
	case "ptrmask":
		for lane := range lanes(c.v.Type()) {
			c.binary(ir.And, 0, c.v.Type().Scalar(), dst+int32(lane), c.argLane(0, lane), c.argLane(1, lane))
		}
	case "load.relative":
		table, offset := c.arg(0), c.arg(1)
		c.do(func(r []cell) { r[dst] = m.loadRelative(r[table], r[offset]) })
	default:
		return false
	}
	return true
}

// loadRelative looks up a table of 32-bit distances from itself. Globals are too far
// apart here for those, so it takes each from the initialiser, before its truncation.
func (m *machine) loadRelative(table, offset cell) cell {
	const entrySize = 4
	address := m.offsetPointer(0, m.pointerBits, table, []cell{offset}, 32, 1)
	distance := m.access(address, entrySize, entrySize, false).cell(0, entrySize).orPoison()
	if o := m.objectAt(address.bits); o.global != nil && o.global.constant && !o.global.isExternal() {
		entry := o.global.source.Init().Elem(int(address.bits-o.base) / entrySize)
		if entry != nil && entry.ExprOp() == ir.Trunc {
			return m.offsetPointer(0, m.pointerBits, table, m.constant(entry.Arg(0)), m.width(entry.Arg(0).Type()), 1)
		}
	}
	return m.offsetPointer(0, m.pointerBits, table, []cell{distance}, 32, 1)
}

func (m *machine) setMemory(to, x cell, size uint64) {
	m.spend(size)
	m.access(to, size, 1, true).fill(x)
}

func (m *machine) copyMemory(to, from cell, size uint64, mayOverlap bool) {
	m.spend(size)
	source, target := m.access(from, size, 1, false), m.access(to, size, 1, true)
	if distance := max(to.bits, from.bits) - min(to.bits, from.bits); !mayOverlap && distance != 0 && distance < size {
		stop(Undefined, "memcpy between overlapping ranges")
	}
	target.copyFrom(source)
}

func (m *machine) markLifetime(p cell, starts bool) {
	o := m.objectAt(p.bits)
	if p.undef != 0 || o.base != p.bits || o.region != stackRegion || o.state == freed {
		return
	}
	if o.setState(dormant); starts {
		m.spend(o.size)
		m.bringToLife(o)
	}
}

// restoreStack frees what was pushed after the empty object that llvm.stacksave pushed.
func (m *machine) restoreStack(saved cell) {
	for top := m.stackTop; top > m.frame.stackTop; top-- {
		if saved == (cell{bits: m.stack[top-1].base}) {
			m.popTo(top)
			return
		}
	}
	stop(Undefined, "the stack is restored to a place that was not saved")
}

func (c intrinsicCall) control(name string) bool {
	switch name {
	case "trap", "debugtrap", "ubsantrap":
		c.fail(Aborted, "a trap")
	case "eh.typeid.for":
		m, dst, info := c.m, c.dst, c.arg(0)
		c.do(func(r []cell) { r[dst] = m.typeID(r[info].bits) })
	case "experimental.guard":
		condition := c.arg(0)
		c.do(func(r []cell) {
			if r[condition] != boolCell(true) {
				stop(Unsupported, "a guard fails")
			}
		})
	case "experimental.deoptimize":
		c.fail(Unsupported, "deoptimisation")
	default:
		return false
	}
	return true
}

func (c intrinsicCall) float(name string) bool {
	t := c.v.Arg(0).Type().Scalar()
	if !t.IsFloat() {
		return false
	}
	f, width := formatOf(t), t.Bits()
	switch name {
	case "fabs", "copysign":
		magnitude, sign, signs := c.number(ones(width-1), width), c.temp(cellsFor(width)), c.number(signBit(width), width)
		for lane := range lanes(c.v.Type()) {
			dst := c.laneAt(c.dst, c.v.Type(), lane)
			if c.binary(ir.And, 0, t, dst, c.argLane(0, lane), magnitude); name == "copysign" {
				c.binary(ir.And, 0, t, sign, c.argLane(1, lane), signs)
				c.binary(ir.Or, 0, t, dst, dst, sign)
			}
		}
	case "fmuladd": // in two roundings, as on a target without fused multiplication
		for lane := range lanes(c.v.Type()) {
			dst := c.laneAt(c.dst, c.v.Type(), lane)
			c.binary(ir.FMul, 0, t, dst, c.argLane(0, lane), c.argLane(1, lane))
			c.binary(ir.FAdd, 0, t, dst, dst, c.argLane(2, lane))
		}
	case "fptosi.sat", "fptoui.sat":
		c.each(floatToInt(name == "fptosi.sat", true, f, c.v.Type().Scalar().Bits()))
	case "is.fpclass":
		c.each(&operation{widths: []int{width, 32}, result: 1, exact: func(x []*big.Int) *big.Int {
			return bigBool(f.class(x[0])&x[1].Uint64() != 0)
		}})
	case "powi", "ldexp", "lround", "llround", "lrint", "llrint":
		c.mixedMath(name, f)
	case "modf", "frexp", "sincos":
		c.pairMath(name, f)
	default:
		compute, operands := findMath(name)
		if compute == nil {
			return false
		}
		c.each(mathOperation(f, operands, compute))
	}
	return true
}

// vector compiles reductions and masked accesses.
func (c intrinsicCall) vector(name string) bool {
	if op, ok := strings.CutPrefix(name, "vector.reduce."); ok {
		last := len(c.args) - 1 // a start value may come first
		t, vector := c.v.Type(), c.v.Arg(last).Type()
		c.move(c.dst, c.arg(0), c.m.cells(t))
		for lane := 1 - last; lane < lanes(vector); lane++ {
			sum := c.temp(c.m.cells(t))
			c.combine(op, t, sum, c.dst, c.argLane(last, lane))
			c.move(c.dst, sum, c.m.cells(t))
		}
		return true
	}
	switch name {
	case "masked.load", "masked.gather":
		passed := len(c.args) - 1
		c.move(c.dst, c.arg(passed), c.m.cells(c.v.Type()))
		c.masked(c.v.Type(), c.dst, 0, passed-1, false)
	case "masked.store", "masked.scatter":
		c.masked(c.v.Arg(0).Type(), c.arg(0), 1, len(c.args)-1, true)
	default:
		return false
	}
	return true
}

func (c intrinsicCall) masked(t *ir.Type, value int32, addressArg, maskArg int, isStore bool) {
	m, s := c.m, c.m.shapeOf(t.Elem())
	if m.width(t.Elem())%8 != 0 {
		stop(Unsupported, "a masked access to parts of bytes")
	}
	for lane := range t.Len() {
		cells, address, mask := c.spanAt(c.laneAt(value, t, lane), t.Elem()), c.argLane(addressArg, lane), c.argLane(maskArg, lane)
		offset := uint64(lane) * s.size
		if c.v.Arg(addressArg).Type().IsVector() {
			offset = 0
		}
		c.do(func(r []cell) {
			if r[mask].undef != 0 {
				stop(Undefined, "a lane of the mask is %s", r[mask].flaw())
			}
			if r[mask].bits == 0 {
				return
			}
			p := m.offsetPointer(0, m.pointerBits, r[address], []cell{{bits: offset}}, 64, 1)
			if place := m.access(p, s.size, 1, isStore); isStore {
				s.encode(place, cells.of(r))
			} else {
				s.decode(cells.of(r), place)
			}
		})
	}
}

func (c intrinsicCall) integer(name string) bool {
	t := c.v.Arg(0).Type()
	if !t.Scalar().IsInt() {
		return false
	}
	width := t.Scalar().Bits()
	if slices.Contains([]string{"smax", "smin", "umax", "umin"}, name) {
		for lane := range lanes(t) {
			c.combine(name, t.Scalar(), c.laneAt(c.dst, t, lane), c.argLane(0, lane), c.argLane(1, lane))
		}
		return true
	}
	if base, ok := strings.CutSuffix(name, ".with.overflow"); ok {
		op, overflows := arithmeticNamed(base[1:]), c.dst+c.m.cells(t)
		for lane := range lanes(t) {
			x, y := c.argLane(0, lane), c.argLane(1, lane)
			c.binary(op, 0, t.Scalar(), c.laneAt(c.dst, t, lane), x, y)
			c.operate(overflowTest(op, base[0] == 's', width), overflows+int32(lane), x, y)
		}
		return true
	}
	o := integerIntrinsic(name, width, c.v.Type().Scalar().Bits(), c.isSet(1))
	if o != nil {
		c.each(o)
	}
	return o != nil
}
