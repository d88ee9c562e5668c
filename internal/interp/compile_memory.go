package interp

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

func (c *compiler) alloca(v *ir.Value, dst int32) {
	c.pushSlot(v, dst)
	if m := c.m; startsDead(v) {
		c.do(func(r []cell) { m.markLifetime(r[dst], false) })
	}
}

func (c *compiler) pushSlot(v *ir.Value, dst int32) {
	m, size := c.m, uint64(c.m.layout.SizeOf(v.ElemType()))
	if v.ElemType().IsScalable() || m.width(v.Type()) != m.pointerBits {
		stop(Unsupported, "scalable vectors, or pointers of several sizes")
	}
	if v.NumArgs() == 0 {
		c.emit(instr{op: opAlloca, dst: dst, imm: size})
		return
	}
	count := c.reg(v.Arg(0))
	c.do(func(r []cell) {
		if r[count].undef != 0 {
			stop(Undefined, "the size of a stack slot is %s", r[count].flaw())
		}
		r[dst] = cell{bits: m.push(saturatingProduct(size, r[count].bits), v).base}
	})
}

func saturatingProduct(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return low | -min(high, 1)
}

func (c *compiler) memoryAccess(v *ir.Value, dst int32) {
	t, address, align := v.AccessType(), c.reg(v.Address()), uint64(v.Align())
	if v.Has(ir.Volatile) {
		c.recordVolatile(v)
	}
	switch v.Op() {
	case ir.Load:
		c.transfer(opLoad8, t, address, dst, align)
		c.constrain(dst, t, c.metaConstraint(v))
	case ir.Store:
		c.transfer(opStore8, t, address, c.reg(v.Arg(0)), align)
	case ir.CmpXchg:
		succeeded, stored := dst+c.m.cells(t), c.temp(c.m.cells(t))
		c.transfer(opLoad8, t, address, dst, align)
		c.compare(ir.EQ, 0, t, succeeded, dst, c.reg(v.Arg(1)))
		c.choose(t, stored, succeeded, c.reg(v.Arg(2)), dst)
		c.transfer(opStore8, t, address, stored, align)
	case ir.AtomicRMW:
		stored := c.temp(c.m.cells(t))
		c.transfer(opLoad8, t, address, dst, align)
		for i := range lanes(t) {
			c.combine(v.RMWOp(), t.Scalar(), c.laneAt(stored, t, i), c.laneAt(dst, t, i), c.lane(v.Arg(1), i))
		}
		c.transfer(opStore8, t, address, stored, align)
	}
}

// recordVolatile makes a volatile access part of the behaviour of a run with mocks.
func (c *compiler) recordVolatile(v *ir.Value) {
	m, name := c.m, "volatile "+v.Op().String()
	var operands []span
	for _, arg := range v.Args() {
		operands = append(operands, c.span(arg))
	}
	c.do(func(r []cell) {
		if !m.options.MockExternals {
			return
		}
		e := event{name: name, returns: true}
		for i, operand := range operands {
			e.args = append(e.args, Value{v.Arg(i).Type(), slices.Clone(operand.of(r)), m})
		}
		m.record(e)
	})
}

// transfer compiles a load or a store, as kind is opLoad8 or opStore8.
func (c *compiler) transfer(kind opcode, t *ir.Type, address, value int32, align uint64) {
	m, isStore := c.m, kind == opStore8
	if width := m.width(t); !c.fn.traced && !t.IsVector() && !t.IsAggregate() && t.Kind() != ir.ByteKind && width <= 64 && (width < 8 || width&(width-1) == 0) {
		op := kind + opcode(bits.Len(uint(width-1)/8))
		c.emit(instr{op: op, shift: uint8(64 - width), dst: value, a: address, b: value, imm: align - 1})
		return
	}
	s, cells := m.shapeOf(t), c.spanAt(value, t)
	if !t.IsSized() || t.Kind() == ir.TargetKind {
		stop(Unsupported, "%s in memory", t)
	}
	c.do(func(r []cell) {
		if place := m.access(r[address], s.size, align, isStore); isStore {
			s.encode(place, cells.of(r))
		} else {
			s.decode(cells.of(r), place)
		}
	})
}

// smallOffset bounds the offsets and sizes whose sums and products cannot overflow.
const smallOffset = 1 << 31

// gep compiles a getelementptr as a step for each index, since its flags speak of each.
// Neighbouring constants that lead forward are added up.
func (c *compiler) gep(v *ir.Value, dst int32) {
	m, flags := c.m, v.Flags()&(ir.InBounds|ir.NUSW|ir.NUW)
	width := m.layout.IndexType(v.Type().Scalar()).Bits()
	if width != m.width(v.Type().Scalar()) || width > 64 || v.ElemType().IsScalable() {
		stop(Unsupported, "scalable vectors, or offsets that are not as wide as their pointers")
	}
	for lane := range lanes(v.Type()) {
		result, base := c.laneAt(dst, v.Type(), lane), c.lane(v.Arg(0), lane)
		step := func(index int32, indexWidth int, scale uint64) {
			c.offset(flags, width, result, base, index, indexWidth, scale)
			base = result
		}
		var pending uint64
		advance := func() {
			if pending != 0 && width == 64 {
				c.emit(instr{op: opAdvance, flags: flags, dst: result, a: base, imm: pending})
				base = result
			} else if pending != 0 {
				step(c.literal(cell{bits: pending}), 64, 1)
			}
			pending = 0
		}
		t := v.ElemType()
		for i := 1; i < v.NumArgs(); i++ {
			index := v.Arg(i)
			n, isConstant := index.Splat().Int64()
			if i > 1 && t.Kind() == ir.StructKind {
				pending += uint64(m.layout.OffsetOf(t, int(n)))
				t = t.Field(int(n))
				continue
			}
			if i > 1 {
				t = t.Elem()
			}
			scale := uint64(m.layout.SizeOf(t))
			if isConstant && n >= 0 && saturatingProduct(uint64(n), scale) < smallOffset {
				pending += uint64(n) * scale
				continue
			}
			advance()
			step(c.lane(index, lane), index.Type().Scalar().Bits(), scale)
		}
		if advance(); base != result {
			c.move(result, base, 1)
		}
	}
}

func (c *compiler) offset(flags ir.Flags, width int, dst, base, index int32, indexWidth int, scale uint64) {
	if width == 64 && indexWidth <= 64 && scale < smallOffset {
		c.emit(instr{op: opOffset, flags: flags, shift: uint8(64 - indexWidth), dst: dst, a: base, b: index, imm: scale})
		return
	}
	m := c.m
	c.do(func(r []cell) {
		r[dst] = m.offsetPointer(flags, width, r[base], r[index:index+cellsFor(indexWidth)], indexWidth, scale)
	})
}

// combine compiles an operation that atomicrmw, a reduction or an intrinsic names.
func (c *compiler) combine(name string, t *ir.Type, dst, x, y int32) {
	for _, op := range [...]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FSub, ir.FMul} {
		if name == op.String() {
			c.binary(op, 0, t, dst, x, y)
			return
		}
	}
	extreme := func(pred ir.Pred) {
		condition := c.temp(1)
		c.compare(pred, 0, t, condition, x, y)
		c.choose(t, dst, condition, x, y)
	}
	switch name {
	case "xchg":
		c.move(dst, y, c.m.cells(t))
	case "nand":
		c.binary(ir.And, 0, t, dst, x, y)
		c.binary(ir.Xor, 0, t, dst, dst, c.number(wrap(big.NewInt(-1), t.Bits()), t.Bits()))
	case "max", "smax":
		extreme(ir.SGT)
	case "min", "smin":
		extreme(ir.SLT)
	case "umax":
		extreme(ir.UGT)
	case "umin":
		extreme(ir.ULT)
	case "fmax", "fmin", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum":
		f, _ := findMath(name)
		c.operate(mathOperation(formatOf(t), 2, f), dst, x, y)
	default:
		stop(Unsupported, "the operation %s", name)
	}
}
