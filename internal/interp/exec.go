package interp

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/llpass/llpass/framework/ir"
)

// unwound is what run returns when an exception or a longjmp leaves the function.
const unwound = -1

// run executes a frame, and returns the first register of its result.
//
// Each case does its common form and continues. If it falls out of the switch
// instead, slowStep does the instruction again with every check.
func (m *machine) run(fr *frame) int32 {
	fn, r := fr.fn, fr.regs
	code := fn.code
	for pc := 0; ; {
		in := &code[pc]
		pc++
		switch in.op {
		case opAction:
			fr.pc = pc - 1
			fn.actions[in.imm](r)
			continue
		case opQuick:
			if x, y, z := r[in.a], r[in.b], r[in.c]; x.undef|y.undef|z.undef == 0 {
				r[in.dst] = fn.operations[in.imm].quick(x.bits, y.bits, z.bits)
				continue
			}
		case opMove:
			r[in.dst] = r[in.a]
			continue
		case opDefined:
			if r[in.a].undef == 0 {
				continue
			}

		// Operands are shifted to the top of the word, where overflow shows.
		case opAdd:
			x, y, s := r[in.a], r[in.b], in.shift&63
			a, b := x.bits<<s, y.bits<<s
			sum := a + b
			if x.undef|y.undef == 0 && in.allows(int64((a^sum)&(b^sum)) < 0, sum < a) {
				r[in.dst] = cell{bits: sum >> s}
				continue
			}
		case opSub:
			x, y, s := r[in.a], r[in.b], in.shift&63
			a, b := x.bits<<s, y.bits<<s
			difference := a - b
			if x.undef|y.undef == 0 && in.allows(int64((a^b)&(a^difference)) < 0, a < b) {
				r[in.dst] = cell{bits: difference >> s}
				continue
			}
		case opMul:
			x, y, s := r[in.a], r[in.b], in.shift&63
			high, low := bits.Mul64(x.bits<<s, y.bits)
			if x.undef|y.undef == 0 && (in.flags == 0 || in.allows(mulOverflows(int64(x.bits<<s), in.signed(y)), high != 0)) {
				r[in.dst] = cell{bits: low >> s}
				continue
			}
		case opUDiv:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 && y.bits != 0 && (in.flags == 0 || x.bits%y.bits == 0) {
				r[in.dst] = cell{bits: x.bits / y.bits}
				continue
			}
		case opURem:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 && y.bits != 0 {
				r[in.dst] = cell{bits: x.bits % y.bits}
				continue
			}
		case opSDiv:
			x, y := r[in.a], r[in.b]
			if a, b := in.signed(x), in.signed(y); x.undef|y.undef == 0 && b != 0 && b != -1 && (in.flags == 0 || a%b == 0) {
				r[in.dst] = in.wrapped(uint64(a / b))
				continue
			}
		case opSRem:
			x, y := r[in.a], r[in.b]
			if a, b := in.signed(x), in.signed(y); x.undef|y.undef == 0 && b != 0 && b != -1 {
				r[in.dst] = in.wrapped(uint64(a % b))
				continue
			}
		case opShl:
			x, y, s := r[in.a], r[in.b], in.shift&63
			a, n := x.bits<<s, y.bits&63
			if x.undef|y.undef == 0 && y.bits < uint64(64-s) && in.allows(int64(a<<n)>>n != int64(a), a<<n>>n != a) {
				r[in.dst] = cell{bits: a << n >> s}
				continue
			}
		case opLShr:
			x, y := r[in.a], r[in.b]
			if n := y.bits & 63; x.undef|y.undef == 0 && y.bits < uint64(in.width()) && (in.flags == 0 || x.bits>>n<<n == x.bits) {
				r[in.dst] = cell{bits: x.bits >> n}
				continue
			}
		case opAShr:
			x, y := r[in.a], r[in.b]
			if n := y.bits & 63; x.undef|y.undef == 0 && y.bits < uint64(in.width()) && (in.flags == 0 || x.bits>>n<<n == x.bits) {
				r[in.dst] = in.wrapped(uint64(in.signed(x) >> n))
				continue
			}
		case opAnd:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 {
				r[in.dst] = cell{bits: x.bits & y.bits}
				continue
			}
		case opOr:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 && (in.flags == 0 || x.bits&y.bits == 0) {
				r[in.dst] = cell{bits: x.bits | y.bits}
				continue
			}
		case opXor:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 {
				r[in.dst] = cell{bits: x.bits ^ y.bits}
				continue
			}

		case opEQ:
			if x, y := r[in.a], r[in.b]; in.comparable(x, y) {
				r[in.dst] = boolCell(x.bits == y.bits)
				continue
			}
		case opNE:
			if x, y := r[in.a], r[in.b]; in.comparable(x, y) {
				r[in.dst] = boolCell(x.bits != y.bits)
				continue
			}
		case opULT:
			if x, y := r[in.a], r[in.b]; in.comparable(x, y) {
				r[in.dst] = boolCell(x.bits < y.bits)
				continue
			}
		case opULE:
			if x, y := r[in.a], r[in.b]; in.comparable(x, y) {
				r[in.dst] = boolCell(x.bits <= y.bits)
				continue
			}
		case opSLT:
			if x, y := r[in.a], r[in.b]; in.comparable(x, y) {
				r[in.dst] = boolCell(in.signed(x) < in.signed(y))
				continue
			}
		case opSLE:
			if x, y := r[in.a], r[in.b]; in.comparable(x, y) {
				r[in.dst] = boolCell(in.signed(x) <= in.signed(y))
				continue
			}
		case opSelect:
			if condition := r[in.c]; condition.undef == 0 {
				chosen := in.b
				if condition.bits != 0 {
					chosen = in.a
				}
				r[in.dst] = r[chosen]
				continue
			}
		case opTrunc:
			x := r[in.a]
			if result := in.wrapped(x.bits); x.undef == 0 && (in.flags == 0 || in.allows(in.signed(result) != signExtend(x.bits, int(in.c)), result != x)) {
				r[in.dst] = result
				continue
			}
		case opSExt:
			x, s := r[in.a], (64-in.c)&63
			if extended := int64(x.bits) << s >> s; x.undef == 0 && (in.flags == 0 || extended >= 0) {
				r[in.dst] = in.wrapped(uint64(extended))
				continue
			}

		case opFloat32:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 {
				result := floatArithmetic(in.irOp, math.Float32frombits(uint32(x.bits)), math.Float32frombits(uint32(y.bits)))
				r[in.dst] = cell{bits: uint64(math.Float32bits(result))}
				continue
			}
		case opFloat64:
			if x, y := r[in.a], r[in.b]; x.undef|y.undef == 0 {
				result := floatArithmetic(in.irOp, math.Float64frombits(x.bits), math.Float64frombits(y.bits))
				r[in.dst] = cell{bits: math.Float64bits(result)}
				continue
			}

		case opOffset:
			p, index := r[in.a], r[in.b]
			n := in.signed(index)
			offset := uint64(n) * in.imm
			if p.undef|index.undef == 0 && (in.flags == 0 || n == int64(int32(n)) && m.staysInside(in, p.bits, offset)) {
				r[in.dst] = cell{bits: p.bits + offset}
				continue
			}
		case opAdvance:
			if p := r[in.a]; p.undef == 0 && (in.flags == 0 || m.staysInside(in, p.bits, in.imm)) {
				r[in.dst] = cell{bits: p.bits + in.imm}
				continue
			}
		case opLoad8:
			if o, at := m.reach(in, r[in.a]); at < o.readable {
				mask := lowBits(in.width())
				r[in.dst] = cell{uint64(o.data[at]) & mask, uint64(o.shadow[at]) & mask}.orPoison()
				continue
			}
		case opLoad16:
			if o, at := m.reach(in, r[in.a]); at < o.readable && at+2 <= o.readable {
				r[in.dst] = cell{uint64(binary.LittleEndian.Uint16(o.data[at:])), uint64(binary.LittleEndian.Uint16(o.shadow[at:]))}.orPoison()
				continue
			}
		case opLoad32:
			if o, at := m.reach(in, r[in.a]); at < o.readable && at+4 <= o.readable {
				r[in.dst] = cell{uint64(binary.LittleEndian.Uint32(o.data[at:])), uint64(binary.LittleEndian.Uint32(o.shadow[at:]))}.orPoison()
				continue
			}
		case opLoad64:
			if o, at := m.reach(in, r[in.a]); at < o.readable && at+8 <= o.readable {
				r[in.dst] = cell{binary.LittleEndian.Uint64(o.data[at:]), binary.LittleEndian.Uint64(o.shadow[at:])}.orPoison()
				continue
			}
		case opStore8:
			if o, at := m.reach(in, r[in.a]); at < o.writable {
				x := r[in.b]
				o.data[at], o.shadow[at] = byte(x.bits), byte(x.undef)
				continue
			}
		case opStore16:
			if o, at := m.reach(in, r[in.a]); at < o.writable && at+2 <= o.writable {
				x := r[in.b]
				binary.LittleEndian.PutUint16(o.data[at:], uint16(x.bits))
				binary.LittleEndian.PutUint16(o.shadow[at:], uint16(x.undef))
				continue
			}
		case opStore32:
			if o, at := m.reach(in, r[in.a]); at < o.writable && at+4 <= o.writable {
				x := r[in.b]
				binary.LittleEndian.PutUint32(o.data[at:], uint32(x.bits))
				binary.LittleEndian.PutUint32(o.shadow[at:], uint32(x.undef))
				continue
			}
		case opStore64:
			if o, at := m.reach(in, r[in.a]); at < o.writable && at+8 <= o.writable {
				x := r[in.b]
				binary.LittleEndian.PutUint64(o.data[at:], x.bits)
				binary.LittleEndian.PutUint64(o.shadow[at:], x.undef)
				continue
			}
		case opAlloca:
			fr.pc = pc - 1
			r[in.dst] = cell{bits: m.push(in.imm, fr.instr()).base}
			continue

		case opCall:
			fr.pc = pc - 1
			if site := fn.sites[in.imm]; !m.call(fr, site) {
				if pc = m.intercept(fr, site); pc == unwound {
					return unwound
				}
			}
			continue
		case opGoto:
			r[in.dst] = r[in.a]
			pc = int(in.b)
			continue
		case opJump:
			if m.steps <= m.checkpoint {
				m.charge(fn, int64(in.imm))
				r[in.dst] = r[in.a]
				pc = int(in.b)
				continue
			}
			pc = m.pollAndRetry(fr, pc)
			continue
		case opBranch:
			if x := r[in.a]; x.undef == 0 && m.steps <= m.checkpoint {
				m.charge(fn, int64(in.imm))
				if pc = int(in.c); x.bits != 0 {
					pc = int(in.b)
				}
				continue
			}
			pc = m.pollAndRetry(fr, pc)
			continue
		case opSwitch:
			if x := r[in.a]; x.undef == 0 && m.steps <= m.checkpoint {
				m.charge(fn, int64(in.imm))
				pc = int(fn.switches[in.b].target(x.bits))
				continue
			}
			pc = m.pollAndRetry(fr, pc)
			continue
		case opReturn:
			m.charge(fn, int64(in.imm))
			return in.a
		}
		fr.pc = pc - 1
		m.slowStep(fr, in)
	}
}

// allows reports whether the instruction's flags allow the given kinds of overflow.
func (in *instr) allows(signedOverflow, unsignedOverflow bool) bool {
	return (in.flags&ir.NSW == 0 || !signedOverflow) && (in.flags&ir.NUW == 0 || !unsignedOverflow)
}

func (in *instr) signed(x cell) int64 { return int64(x.bits) << (in.shift & 63) >> (in.shift & 63) }

func (in *instr) wrapped(x uint64) cell { return cell{bits: x << (in.shift & 63) >> (in.shift & 63)} }

func (in *instr) comparable(x, y cell) bool { return x.undef|y.undef|(x.bits^y.bits)&in.imm == 0 }

func mulOverflows(x, y int64) bool {
	high, low := bits.Mul64(uint64(x), uint64(y))
	return int64(high)-(x>>63&y)-(y>>63&x) != int64(low)>>63
}

func floatArithmetic[T float32 | float64](op ir.Op, x, y T) T {
	switch op {
	case ir.FAdd:
		return x + y
	case ir.FSub:
		return x - y
	case ir.FMul:
		return x * y
	}
	return x / y
}

// reach returns the object and offset of an access, or an offset that no
// object has if the pointer is not defined and aligned, or if promises are being checked.
func (m *memory) reach(in *instr, p cell) (*object, uint64) {
	if i := m.index(p.bits); i < uint64(len(m.objects)) && p.undef|p.bits&in.imm == 0 && !m.watching {
		o := m.objects[i]
		return o, p.bits - o.base
	}
	return noObject, 0
}

// staysInside reports whether a step of a getelementptr is plainly within its flags.
func (m *memory) staysInside(in *instr, address, offset uint64) bool {
	o := m.objectAt(address)
	return max(address-o.base, address+offset-o.base) <= o.size && (int64(offset) >= 0 || in.flags&ir.NUW == 0)
}

// pollAndRetry handles a terminator that could not go ahead, and returns its place.
func (m *machine) pollAndRetry(fr *frame, next int) int {
	fr.pc = next - 1
	if in := &fr.fn.code[fr.pc]; in.op != opJump && fr.regs[in.a].undef != 0 {
		stop(Undefined, "a branch on %s", fr.regs[in.a].flaw())
	}
	m.poll()
	return fr.pc
}

// slowStep does an instruction that its fast path declined.
func (m *machine) slowStep(fr *frame, in *instr) {
	r, width := fr.regs, in.width()
	reg := func(i int32) []cell { return r[i : i+1] }
	switch op := in.op; {
	case op == opQuick:
		o := fr.fn.operations[in.imm]
		o.apply(reg(in.dst), [][]cell{reg(in.a), reg(in.b), reg(in.c)}[:len(o.widths)]...)
	case op == opDefined:
		stop(Undefined, "a noundef value is %s", r[in.a].flaw())
	case op <= opXor:
		integerOperation(in.irOp, in.flags, width).apply(reg(in.dst), reg(in.a), reg(in.b))
	case op <= opSLE:
		comparison(in.pred, in.flags, width).apply(reg(in.dst), reg(in.a), reg(in.b))
	case op == opSelect:
		r[in.dst] = selectEither(r[in.c], r[in.a], r[in.b])
	case op <= opSExt:
		resizing(in.irOp, in.flags, int(in.c), width).apply(reg(in.dst), reg(in.a))
	case op <= opFloat64:
		(&operation{result: width}).apply(reg(in.dst), reg(in.a), reg(in.b))
	case op == opOffset:
		r[in.dst] = m.offsetPointer(in.flags, 64, r[in.a], reg(in.b), width, in.imm)
	case op == opAdvance:
		r[in.dst] = m.offsetPointer(in.flags, 64, r[in.a], []cell{{bits: in.imm}}, 64, 1)
	case op <= opLoad64:
		size := 1 << (op - opLoad8)
		x := m.access(r[in.a], uint64(size), in.imm+1, false).cell(0, size)
		r[in.dst] = cell{x.bits & lowBits(width), x.undef & lowBits(width)}.orPoison()
	default:
		size := 1 << (op - opStore8)
		m.access(r[in.a], uint64(size), in.imm+1, true).setCell(0, size, r[in.b])
	}
}

// selectEither is a select whose condition is not defined.
func selectEither(condition, x, y cell) cell {
	if condition.isPoison() || x.isPoison() || y.isPoison() {
		return poison
	}
	undef := x.undef | y.undef | (x.bits ^ y.bits)
	return cell{x.bits &^ undef, undef}
}
