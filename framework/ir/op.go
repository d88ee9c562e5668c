package ir

// An Op says what a [Value] is. Later releases may add more.
type Op uint8

// The instructions. The comments give the operands, and the successors after "->".
const (
	opInvalid Op = iota

	Ret         // the result, if any
	Br          // -> target
	CondBr      // condition -> if true, if false
	Switch      // condition, constants -> default, cases. Operand i selects successor i.
	IndirectBr  // address -> targets
	Invoke      // as Call -> normal, unwind
	CallBr      // as Call -> normal, others
	Resume      // exception
	CatchSwitch // parent pad -> handlers, then the unwind block if it has one
	CatchRet    // pad -> target
	CleanupRet  // pad -> the unwind block, if any
	Unreachable

	Add // x, y: so have all up to FRem
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	FAdd
	FSub
	FMul
	FDiv
	FRem

	Trunc // x: so have all up to Freeze
	ZExt
	SExt
	FPTrunc
	FPExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast
	ByteCast // a bitcast to or from a byte type, which may make a pointer or poison, so that the rules of BitCast fail
	FNeg
	Freeze

	ICmp           // x, y
	FCmp           // x, y
	Select         // condition, if true, if false
	Phi            // operand i comes along edge i into the block
	Call           // arguments, operands of bundles, callee
	Alloca         // the count, if it is given
	Load           // address
	Store          // value, address
	GEP            // base, indices
	Fence          //
	CmpXchg        // address, expected, new
	AtomicRMW      // address, value
	ExtractElement // vector, index
	InsertElement  // vector, element, index
	ShuffleVector  // x, y, mask
	ExtractValue   // aggregate
	InsertValue    // aggregate, element
	VAArg          // list
	LandingPad     // clauses: an array is a filter, anything else a catch
	CatchPad       // catchswitch, arguments
	CleanupPad     // parent pad, arguments
)

// The values that are not instructions.
const (
	Param       Op = iota + 128
	InlineAsm      // the callee of a call
	MetadataArg    // an argument of an intrinsic

	ConstInt // this and all that follow are constants
	ConstFloat
	ConstZero // null, none or zeroinitializer: never an integer or a floating-point number
	ConstUndef
	ConstPoison
	ConstAggregate // a struct, array, string or vector: see [Value.Elem]
	ConstExpr      // operands as for [Value.ExprOp]
	ConstOther     // dso_local_equivalent, no_cfi, ptrauth, or a number of a byte type: see [Value.BigInt]
	BlockAddress   // function
	GlobalAddress  // see [Value.Global]

	opForward Op = 127 // a name that the parser has not yet seen defined
)

var opInfo = [256]struct {
	name  string
	flags Flags
}{
	Ret: {name: "ret"}, Br: {name: "br"}, CondBr: {name: "br"}, Switch: {name: "switch"},
	IndirectBr: {name: "indirectbr"}, Invoke: {name: "invoke"}, CallBr: {name: "callbr"}, Resume: {name: "resume"},
	CatchSwitch: {name: "catchswitch"}, CatchRet: {name: "catchret"}, CleanupRet: {name: "cleanupret"},
	Unreachable: {name: "unreachable"},

	Add: {"add", NUW | NSW}, Sub: {"sub", NUW | NSW}, Mul: {"mul", NUW | NSW},
	UDiv: {"udiv", Exact}, SDiv: {"sdiv", Exact}, URem: {name: "urem"}, SRem: {name: "srem"},
	Shl: {"shl", NUW | NSW}, LShr: {"lshr", Exact}, AShr: {"ashr", Exact},
	And: {name: "and"}, Or: {"or", Disjoint}, Xor: {name: "xor"},
	FAdd: {"fadd", FastMath}, FSub: {"fsub", FastMath}, FMul: {"fmul", FastMath},
	FDiv: {"fdiv", FastMath}, FRem: {"frem", FastMath},

	Trunc: {"trunc", NUW | NSW}, ZExt: {"zext", NNeg}, SExt: {name: "sext"},
	FPTrunc: {"fptrunc", FastMath}, FPExt: {"fpext", FastMath}, FPToUI: {name: "fptoui"}, FPToSI: {name: "fptosi"},
	UIToFP: {"uitofp", NNeg | FastMath}, SIToFP: {"sitofp", FastMath},
	PtrToInt: {name: "ptrtoint"}, PtrToAddr: {name: "ptrtoaddr"}, IntToPtr: {name: "inttoptr"},
	BitCast: {name: "bitcast"}, AddrSpaceCast: {name: "addrspacecast"}, ByteCast: {name: "bitcast"},
	FNeg: {"fneg", FastMath}, Freeze: {name: "freeze"},

	ICmp: {"icmp", SameSign}, FCmp: {"fcmp", FastMath}, Select: {"select", FastMath}, Phi: {"phi", FastMath},
	Call:   {"call", FastMath | Tail | MustTail | NoTail},
	Alloca: {"alloca", InAlloca | SwiftError}, Load: {"load", Volatile}, Store: {"store", Volatile},
	GEP:   {"getelementptr", InBounds | NUSW | NUW},
	Fence: {name: "fence"}, CmpXchg: {"cmpxchg", Weak | Volatile}, AtomicRMW: {"atomicrmw", Volatile | Elementwise},
	ExtractElement: {name: "extractelement"}, InsertElement: {name: "insertelement"}, ShuffleVector: {name: "shufflevector"},
	ExtractValue: {name: "extractvalue"}, InsertValue: {name: "insertvalue"}, VAArg: {name: "va_arg"},
	LandingPad: {"landingpad", Cleanup}, CatchPad: {name: "catchpad"}, CleanupPad: {name: "cleanuppad"},

	Param: {name: "parameter"}, InlineAsm: {name: "asm"}, MetadataArg: {name: "metadata"},
	ConstInt: {name: "integer"}, ConstFloat: {name: "floating-point number"}, ConstZero: {name: "zero"},
	ConstUndef: {name: "undef"}, ConstPoison: {name: "poison"}, ConstAggregate: {name: "aggregate"},
	ConstExpr: {name: "constant expression"}, ConstOther: {name: "constant"},
	BlockAddress: {name: "blockaddress"}, GlobalAddress: {name: "global"},
}

// String returns an instruction's keyword, or a word for any other value.
func (op Op) String() string { return opInfo[op].name }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= Ret && op <= Unreachable }

// IsBinary reports whether op is arithmetic, a shift or logic on two operands.
func (op Op) IsBinary() bool { return op >= Add && op <= FRem }

// IsCast reports whether op converts its operand to another type.
func (op Op) IsCast() bool { return op >= Trunc && op <= ByteCast }

// IsCall reports whether op is Call, Invoke or CallBr.
func (op Op) IsCall() bool { return op == Call || op == Invoke || op == CallBr }

// IsPad reports whether op starts a block that an exception unwinds to.
func (op Op) IsPad() bool {
	return op == LandingPad || op == CatchPad || op == CleanupPad || op == CatchSwitch
}

// IsCommutative reports whether op is a binary operation whose operands may swap.
func (op Op) IsCommutative() bool {
	switch op {
	case Add, Mul, And, Or, Xor, FAdd, FMul:
		return true
	}
	return false
}
