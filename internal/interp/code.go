package interp

import "github.com/llpass/llpass/framework/ir"

type opcode uint8

// Unless a comment says otherwise, an opcode computes dst from the registers a and b.
const (
	opAction opcode = iota // call actions[imm]
	opQuick                // dst = operations[imm](a, b, c)
	opMove
	opDefined // a must be neither poison nor undef

	opAdd
	opSub
	opMul
	opUDiv
	opSDiv
	opURem
	opSRem
	opShl
	opLShr
	opAShr
	opAnd
	opOr
	opXor

	opEQ // imm is the sign bit if the signs must agree
	opNE
	opULT
	opULE
	opSLT
	opSLE
	opSelect // dst = c ? a : b
	opTrunc  // from the width c
	opSExt   // from the width c; also zext nneg

	opFloat32 // irOp says which operation
	opFloat64

	opOffset  // dst = a + b*imm, where b has the instruction's width
	opAdvance // dst = a + imm, where imm is small
	opLoad8   // from a, whose bits in imm must be clear
	opLoad16
	opLoad32
	opLoad64
	opStore8 // b to a, whose bits in imm must be clear
	opStore16
	opStore32
	opStore64
	opAlloca // imm bytes

	opCall // sites[imm]
	opGoto // dst = a, then to b, within an edge

	// These end a block of imm instructions.
	opJump   // dst = a, then to b
	opBranch // to b if a, else to c
	opSwitch // on a, by switches[b]
	opReturn // the registers from a up
)

// An instr is one step of the register machine.
type instr struct {
	op    opcode
	shift uint8 // 64 less the width of the operands, or of a cast's result
	irOp  ir.Op // these three are for the slow path
	pred  ir.Pred
	flags ir.Flags

	dst, a, b, c int32
	imm          uint64
}

func (in *instr) width() int { return 64 - int(in.shift) }

// An action does whatever has no opcode, on a frame's registers.
type action func(r []cell)

// A function is defined by the module, or is outside it and has no body.
type function struct {
	name    string
	global  *ir.Global
	body    *ir.Func
	builtin builtin

	compiled
	executed int64 // in this run
	called   bool  // in this run
}

// compiled is the code of a function. Its parameters are in the first registers.
type compiled struct {
	code       []instr
	source     []*ir.Value // of each instr
	template   []cell      // the registers, with the constants in place
	paramCells int
	traced     bool
	actions    []action
	operations []*operation
	sites      []*callSite
	switches   []*switchTable
	spare      *frame // frames keep their constants, so that a call copies none
}

// A frame is a call in progress.
type frame struct {
	fn       *function
	regs     []cell
	pc       int // up to date only on leaving the fast path
	caller   *frame
	serial   uint64
	stackTop int    // at entry
	varargs  uint64 // the address of the variable arguments
}

// instr returns the instruction that the frame is at, or nil if it has yet to start.
func (fr *frame) instr() *ir.Value { return fr.fn.source[fr.pc] }

func (m *machine) newFunction(g *ir.Global) *function {
	fn := &function{name: g.Name(), global: g, body: g.Func()}
	if fn.body == nil {
		fn.builtin = findBuiltin(fn.name)
	}
	return fn
}
