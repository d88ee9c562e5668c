package interp

import (
	"math/big"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/ir"
)

// compute compiles an instruction that is not a terminator, or a constant expression.
func (c *compiler) compute(v *ir.Value, dst int32) {
	switch op := v.ExprOp(); op {
	case ir.Phi, ir.Fence, ir.CatchPad, ir.CleanupPad:
	case ir.Alloca:
		c.alloca(v, dst)
	case ir.Load, ir.Store, ir.CmpXchg, ir.AtomicRMW:
		c.memoryAccess(v, dst)
	case ir.GEP:
		c.gep(v, dst)
	case ir.Call:
		c.call(v, dst)
	case ir.VAArg:
		c.vaArg(v, dst)
	case ir.LandingPad:
		m := c.m
		c.do(func(r []cell) { copy(r[dst:dst+m.cells(v.Type())], m.flight.landing[:]) })
	case ir.BitCast, ir.ByteCast:
		c.bitCast(v.Arg(0), c.spanAt(dst, v.Type()), v.Type())
	case ir.Freeze:
		c.freeze(v, dst)
	case ir.ExtractValue:
		t, first := c.m.locate(v.Arg(0).Type(), v.Indices()...)
		c.move(dst, c.reg(v.Arg(0))+first, c.m.cells(t))
	case ir.InsertValue:
		t, first := c.m.locate(v.Type(), v.Indices()...)
		c.move(dst, c.reg(v.Arg(0)), c.m.cells(v.Type()))
		c.move(dst+first, c.reg(v.Arg(1)), c.m.cells(t))
	case ir.ExtractElement, ir.InsertElement:
		c.element(v, dst)
	case ir.ShuffleVector:
		c.shuffle(v, dst)
	default:
		for i := range lanes(v.Type()) {
			c.computeLane(v, c.laneAt(dst, v.Type(), i), i)
		}
	}
}

func lanes(t *ir.Type) int {
	if t.IsVector() {
		return t.Len()
	}
	return 1
}

// laneAt returns the first register of lane i of a vector. A scalar stands for every lane.
func (c *compiler) laneAt(first int32, t *ir.Type, i int) int32 {
	if !t.IsVector() {
		return first
	}
	return first + int32(i)*c.m.cells(t.Elem())
}

func (c *compiler) lane(v *ir.Value, i int) int32 { return c.laneAt(c.reg(v), v.Type(), i) }

func (c *compiler) computeLane(v *ir.Value, dst int32, i int) {
	x, t := c.lane(v.Arg(0), i), v.Arg(0).Type().Scalar()
	switch op := v.ExprOp(); {
	case op.IsBinary():
		c.binary(op, v.Flags(), t, dst, x, c.lane(v.Arg(1), i))
	case op == ir.ICmp || op == ir.FCmp:
		c.compare(v.Pred(), v.Flags(), t, dst, x, c.lane(v.Arg(1), i))
	case op == ir.Select:
		c.choose(v.Type().Scalar(), dst, x, c.lane(v.Arg(1), i), c.lane(v.Arg(2), i))
	case op == ir.FNeg:
		c.binary(ir.Xor, 0, t, dst, x, c.number(signBit(t.Bits()), t.Bits()))
	default:
		c.cast(op, v.Flags(), t, v.Type().Scalar(), dst, x)
	}
}

func signBit(width int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(width-1)) }

// number returns registers that hold an unsigned number.
func (c *compiler) number(x *big.Int, width int) int32 {
	cells := make([]cell, cellsFor(width))
	for i := range cells {
		cells[i].bits = word(x, i)
	}
	return c.literal(cells...)
}

// operate compiles an operation on the scalars that start at the given registers.
func (c *compiler) operate(o *operation, dst int32, operands ...int32) {
	if o.quick != nil {
		last := len(operands) - 1
		c.emit(instr{op: opQuick, dst: dst, a: operands[0], b: operands[min(1, last)], c: operands[last], imm: uint64(len(c.fn.operations))})
		c.fn.operations = append(c.fn.operations, o)
		return
	}
	c.do(func(r []cell) {
		var cells [3][]cell
		for i, first := range operands {
			cells[i] = r[first : first+cellsFor(o.widths[i])]
		}
		o.apply(r[dst:dst+cellsFor(o.result)], cells[:len(operands)]...)
	})
}

var integerOpcodes = [...]opcode{
	ir.Add: opAdd, ir.Sub: opSub, ir.Mul: opMul, ir.UDiv: opUDiv, ir.SDiv: opSDiv, ir.URem: opURem, ir.SRem: opSRem,
	ir.Shl: opShl, ir.LShr: opLShr, ir.AShr: opAShr, ir.And: opAnd, ir.Or: opOr, ir.Xor: opXor,
}

func (c *compiler) binary(op ir.Op, flags ir.Flags, t *ir.Type, dst, x, y int32) {
	width := c.m.width(t)
	in := instr{irOp: op, flags: flags, shift: uint8(64 - width), dst: dst, a: x, b: y}
	switch isInteger := op <= ir.Xor; {
	case isInteger && width <= 64:
		in.op = integerOpcodes[op]
	case isInteger:
		c.operate(integerOperation(op, flags, width), dst, x, y)
		return
	case t == ir.F32 && op != ir.FRem:
		in.op = opFloat32
	case t == ir.F64 && op != ir.FRem:
		in.op = opFloat64
	default:
		c.operate(floatOperation(op, formatOf(t)), dst, x, y)
		return
	}
	c.emit(in)
}

var compareOpcodes = [...]opcode{ir.EQ: opEQ, ir.NE: opNE, ir.ULT: opULT, ir.ULE: opULE, ir.SLT: opSLT, ir.SLE: opSLE}

func (c *compiler) compare(pred ir.Pred, flags ir.Flags, t *ir.Type, dst, x, y int32) {
	width := c.m.width(t)
	switch {
	case pred <= ir.FTrue:
		c.operate(floatComparison(pred, formatOf(t)), dst, x, y)
	case width > 64:
		c.operate(comparison(pred, flags, width), dst, x, y)
	case compareOpcodes[pred] == 0:
		c.compare(pred.Swapped(), flags, t, dst, y, x)
	default:
		in := instr{op: compareOpcodes[pred], pred: pred, flags: flags, shift: uint8(64 - width), dst: dst, a: x, b: y}
		if flags&ir.SameSign != 0 {
			in.imm = 1 << (width - 1)
		}
		c.emit(in)
	}
}

func (c *compiler) choose(t *ir.Type, dst, condition, x, y int32) {
	for i := range c.m.cells(t) {
		c.emit(instr{op: opSelect, dst: dst + i, a: x + i, b: y + i, c: condition})
	}
}

func (c *compiler) cast(op ir.Op, flags ir.Flags, from, to *ir.Type, dst, x int32) {
	fromWidth, toWidth := c.m.width(from), c.m.width(to)
	switch op {
	case ir.FPTrunc, ir.FPExt:
		c.operate(floatResizing(formatOf(from), formatOf(to)), dst, x)
	case ir.SIToFP, ir.UIToFP:
		c.operate(intToFloat(op == ir.SIToFP, flags, fromWidth, formatOf(to)), dst, x)
	case ir.FPToSI, ir.FPToUI:
		c.operate(floatToInt(op == ir.FPToSI, false, formatOf(from), toWidth), dst, x)
	default:
		in := instr{op: opSExt, irOp: op, flags: flags, shift: uint8(64 - toWidth), dst: dst, a: x, c: int32(fromWidth)}
		switch {
		case max(fromWidth, toWidth) > 64:
			c.operate(resizing(op, flags, fromWidth, toWidth), dst, x)
			return
		case toWidth < fromWidth:
			in.op = opTrunc
		case op != ir.SExt && flags == 0:
			in.op = opMove
		}
		c.emit(in)
	}
}

func (c *compiler) bitCast(x *ir.Value, dst span, to *ir.Type) {
	src := c.span(x)
	if c.m.layout.BitsOf(x.Type()) != c.m.layout.BitsOf(to) {
		stop(Unsupported, "a bitcast of %s to %s, which differ in size", x.Type(), to)
	}
	if lanes(x.Type()) == lanes(to) && x.Type().Scalar().Kind() != ir.ByteKind {
		c.move(dst.first, src.first, src.end-src.first)
		return
	}
	from, into := c.m.shapeOf(x.Type()), c.m.shapeOf(to)
	buffer := makeBytes(from.size)
	c.do(func(r []cell) {
		from.encode(buffer, src.of(r))
		into.decode(dst.of(r), buffer)
	})
}

func (c *compiler) freeze(v *ir.Value, dst int32) {
	m, src, pieces := c.m, c.span(v.Arg(0)), c.m.shapeOf(v.Type()).pieces
	if c.mentioned == nil {
		c.mentioned = sync.OnceValue(func() []uint64 { return mentionedNumbers(v.Func()) })
	}
	mentioned := c.mentioned
	c.do(func(r []cell) {
		for i, x := range src.of(r) {
			if x.undef != 0 {
				x = cell{bits: x.bits&^x.undef | m.choose(mentioned)&x.undef&lowBits(pieces[i].width)}
			}
			r[int(dst)+i] = x
		}
	})
}

// choose returns arbitrary bits, where the program leaves them open. They are often
// a number that the function mentions, since its behaviour may turn on just that one.
func (m *machine) choose(mentioned func() []uint64) uint64 {
	m.choices++
	seed := m.options.ChoiceSeed
	if seed <= 1 {
		return -seed
	}
	x := mix(seed, m.choices)
	if numbers := mentioned(); seed%4 != 2 && len(numbers) > 0 {
		return numbers[x%uint64(len(numbers))]
	}
	return x
}

func mentionedNumbers(f *ir.Func) (numbers []uint64) {
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			if n, ok := arg.Int64(); ok {
				numbers = append(numbers, uint64(n))
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// element compiles extractelement and insertelement.
func (c *compiler) element(v *ir.Value, dst int32) {
	vector, index := c.span(v.Arg(0)), c.span(v.Arg(v.NumArgs()-1))
	count, size := uint64(v.Arg(0).Type().Len()), c.m.cells(v.Arg(0).Type().Elem())
	result, inserts, inserted := c.spanAt(dst, v.Type()), v.ExprOp() == ir.InsertElement, c.span(v.Arg(1))
	c.do(func(r []cell) {
		i := r[index.first].bits
		for _, high := range index.of(r)[1:] {
			i |= -min(high.bits, 1)
		}
		switch first := int32(i) * size; {
		case !allDefined(index.of(r)) || i >= count:
			fill(result.of(r), poison)
		case inserts:
			copy(result.of(r), vector.of(r))
			copy(result.of(r)[first:], inserted.of(r))
		default:
			copy(result.of(r), vector.of(r)[first:])
		}
	})
}

func (c *compiler) shuffle(v *ir.Value, dst int32) {
	t, count := v.Type(), v.Arg(0).Type().Len()
	for i := range t.Len() {
		src := c.reg(ir.Poison(t.Elem()))
		if c.m.module.Release() < 17 {
			src = c.reg(ir.Undef(t.Elem()))
		}
		if n, ok := v.Arg(2).Elem(i).Uint64(); ok {
			src = c.lane(v.Arg(int(n)/count), int(n)%count)
		}
		c.move(c.laneAt(dst, t, i), src, c.m.cells(t.Elem()))
	}
}
