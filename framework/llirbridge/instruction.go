package llirbridge

import (
	"fmt"
	"reflect"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"github.com/llpass/llpass/framework/ir"
)

// An instruction is one of llir's instructions or terminators. Each is a struct
// of its own, but they agree on the names of their fields, so these are reached by name.
type instruction interface {
	llir.LLStringer
	value.User
}

// prototypes has a nil pointer of llir's type for each operation that llir has and the bridge carries.
var prototypes = [...]instruction{
	ir.Ret: (*llir.TermRet)(nil), ir.Br: (*llir.TermBr)(nil), ir.CondBr: (*llir.TermCondBr)(nil),
	ir.Switch: (*llir.TermSwitch)(nil), ir.Invoke: (*llir.TermInvoke)(nil),
	ir.Resume: (*llir.TermResume)(nil), ir.Unreachable: (*llir.TermUnreachable)(nil),

	ir.Add: (*llir.InstAdd)(nil), ir.Sub: (*llir.InstSub)(nil), ir.Mul: (*llir.InstMul)(nil),
	ir.UDiv: (*llir.InstUDiv)(nil), ir.SDiv: (*llir.InstSDiv)(nil), ir.URem: (*llir.InstURem)(nil), ir.SRem: (*llir.InstSRem)(nil),
	ir.Shl: (*llir.InstShl)(nil), ir.LShr: (*llir.InstLShr)(nil), ir.AShr: (*llir.InstAShr)(nil),
	ir.And: (*llir.InstAnd)(nil), ir.Or: (*llir.InstOr)(nil), ir.Xor: (*llir.InstXor)(nil),
	ir.FAdd: (*llir.InstFAdd)(nil), ir.FSub: (*llir.InstFSub)(nil), ir.FMul: (*llir.InstFMul)(nil),
	ir.FDiv: (*llir.InstFDiv)(nil), ir.FRem: (*llir.InstFRem)(nil), ir.FNeg: (*llir.InstFNeg)(nil),

	ir.Trunc: (*llir.InstTrunc)(nil), ir.ZExt: (*llir.InstZExt)(nil), ir.SExt: (*llir.InstSExt)(nil),
	ir.FPTrunc: (*llir.InstFPTrunc)(nil), ir.FPExt: (*llir.InstFPExt)(nil),
	ir.FPToUI: (*llir.InstFPToUI)(nil), ir.FPToSI: (*llir.InstFPToSI)(nil),
	ir.UIToFP: (*llir.InstUIToFP)(nil), ir.SIToFP: (*llir.InstSIToFP)(nil),
	ir.PtrToInt: (*llir.InstPtrToInt)(nil), ir.IntToPtr: (*llir.InstIntToPtr)(nil),
	ir.BitCast: (*llir.InstBitCast)(nil), ir.AddrSpaceCast: (*llir.InstAddrSpaceCast)(nil),

	ir.Freeze: (*llir.InstFreeze)(nil), ir.ICmp: (*llir.InstICmp)(nil), ir.FCmp: (*llir.InstFCmp)(nil),
	ir.Select: (*llir.InstSelect)(nil), ir.Phi: (*llir.InstPhi)(nil), ir.Call: (*llir.InstCall)(nil),
	ir.Alloca: (*llir.InstAlloca)(nil), ir.Load: (*llir.InstLoad)(nil), ir.Store: (*llir.InstStore)(nil),
	ir.GEP: (*llir.InstGetElementPtr)(nil), ir.Fence: (*llir.InstFence)(nil),
	ir.CmpXchg: (*llir.InstCmpXchg)(nil), ir.AtomicRMW: (*llir.InstAtomicRMW)(nil),
	ir.ExtractElement: (*llir.InstExtractElement)(nil), ir.InsertElement: (*llir.InstInsertElement)(nil),
	ir.ShuffleVector: (*llir.InstShuffleVector)(nil),
	ir.ExtractValue:  (*llir.InstExtractValue)(nil), ir.InsertValue: (*llir.InstInsertValue)(nil),
	ir.VAArg: (*llir.InstVAArg)(nil), ir.LandingPad: (*llir.InstLandingPad)(nil),
}

func newInstruction(op ir.Op) instruction {
	if int(op) >= len(prototypes) || prototypes[op] == nil {
		lose("the bridge does not carry %s", op)
	}
	return reflect.New(reflect.TypeOf(prototypes[op]).Elem()).Interface().(instruction)
}

func opOf(inst instruction) ir.Op {
	for op, prototype := range prototypes {
		if reflect.TypeOf(prototype) == reflect.TypeOf(inst) {
			return ir.Op(op)
		}
	}
	lose("the bridge does not carry %T", inst)
	return 0
}

// field returns a pointer to a field of inst. If there is none of that name and
// type, it points to a zero value that belongs to nothing.
func field[T any](inst instruction, name string) *T {
	if f := reflect.ValueOf(inst).Elem().FieldByName(name); f.IsValid() {
		if p, ok := f.Addr().Interface().(*T); ok {
			return p
		}
	}
	return new(T)
}

func instructionsOf(b *llir.Block) []instruction {
	insts := make([]instruction, 0, len(b.Insts)+1)
	for _, inst := range b.Insts {
		insts = append(insts, inst)
	}
	if b.Term != nil {
		insts = append(insts, b.Term)
	}
	return insts
}

// operandsOf returns where inst keeps its operands and blocks, inside any wrappers.
// Leaving the blocks aside, the order is that of package ir: a callee comes last.
func operandsOf(inst instruction) []*value.Value {
	operands := inst.Operands()
	switch inst.(type) {
	case *llir.InstCall, *llir.TermInvoke:
		callee := operands[0]
		operands = operands[1:]
		for _, bundle := range *field[[]*llir.OperandBundle](inst, "OperandBundles") {
			for i := range bundle.Inputs {
				operands = append(operands, &bundle.Inputs[i])
			}
		}
		operands = append(operands, callee)
	}
	for i, operand := range operands {
		switch wrapper := (*operand).(type) {
		case *llir.Arg:
			operands[i] = &wrapper.Value
		case *callee:
			operands[i] = &wrapper.Value
		}
	}
	return operands
}

// detailsOf spells out all of inst but its name and operands, to tell whether a pass has changed it.
func detailsOf(inst instruction) string {
	var text strings.Builder
	for f, v := range reflect.ValueOf(inst).Elem().Fields() {
		switch x := v.Interface().(type) {
		case llir.LocalIdent, []*llir.Block, []*llir.Incoming, []*llir.Case:
		case []value.Value:
			for _, operand := range x {
				fmt.Fprint(&text, argumentAttrs(operand))
			}
		case []*llir.OperandBundle:
			for _, bundle := range x {
				fmt.Fprint(&text, bundle.Tag, len(bundle.Inputs))
			}
		default:
			if f.Name != "Typ" && f.Type != reflect.TypeFor[value.Value]() {
				fmt.Fprintln(&text, x)
			}
		}
	}
	return text.String()
}

func argumentAttrs(operand value.Value) []llir.ParamAttribute {
	if arg, ok := operand.(*llir.Arg); ok {
		return arg.Attrs
	}
	return nil
}

// Flags, by the way that llir keeps them.
var (
	switchFlags = [...]struct {
		flag  ir.Flags
		field string
	}{
		{ir.Exact, "Exact"}, {ir.InBounds, "InBounds"}, {ir.Volatile, "Volatile"}, {ir.Weak, "Weak"},
		{ir.InAlloca, "InAlloca"}, {ir.SwiftError, "SwiftError"}, {ir.Cleanup, "Cleanup"},
	}
	overflowFlags = [...]ir.Flags{enum.OverflowFlagNSW: ir.NSW, enum.OverflowFlagNUW: ir.NUW}
	tailFlags     = [...]ir.Flags{enum.TailMustTail: ir.MustTail, enum.TailNoTail: ir.NoTail, enum.TailTail: ir.Tail}
	fastMathFlags = [...]ir.Flags{
		enum.FastMathFlagAFn: ir.AFn, enum.FastMathFlagARcp: ir.ARcp, enum.FastMathFlagContract: ir.Contract,
		enum.FastMathFlagFast: ir.FastMath, enum.FastMathFlagNInf: ir.NInf, enum.FastMathFlagNNaN: ir.NNaN,
		enum.FastMathFlagNSZ: ir.NSZ, enum.FastMathFlagReassoc: ir.Reassoc,
	}
)

// showFlags gives inst those of the flags that it has a field for.
func showFlags(inst instruction, flags ir.Flags) {
	for _, s := range switchFlags {
		if flags&s.flag != 0 {
			*field[bool](inst, s.field) = true
		}
	}
	if flags&ir.FastMath == ir.FastMath {
		*field[[]enum.FastMathFlag](inst, "FastMathFlags") = []enum.FastMathFlag{enum.FastMathFlagFast}
	} else if list := listFlags[enum.FastMathFlag](fastMathFlags[:], flags); list != nil {
		*field[[]enum.FastMathFlag](inst, "FastMathFlags") = list
	}
	if list := listFlags[enum.OverflowFlag](overflowFlags[:], flags); list != nil {
		*field[[]enum.OverflowFlag](inst, "OverflowFlags") = list
	}
	for _, tail := range listFlags[enum.Tail](tailFlags[:], flags) {
		*field[enum.Tail](inst, "Tail") = tail
	}
}

func listFlags[E ~uint8](table []ir.Flags, flags ir.Flags) []E {
	var list []E
	for i, flag := range table {
		if flag != 0 && flags&flag == flag {
			list = append(list, E(i))
		}
	}
	return list
}

func flagsOf(inst instruction) ir.Flags {
	flags := tailFlags[*field[enum.Tail](inst, "Tail")]
	for _, s := range switchFlags {
		if *field[bool](inst, s.field) {
			flags |= s.flag
		}
	}
	for _, flag := range *field[[]enum.OverflowFlag](inst, "OverflowFlags") {
		flags |= overflowFlags[flag]
	}
	for _, flag := range *field[[]enum.FastMathFlag](inst, "FastMathFlags") {
		flags |= fastMathFlags[flag]
	}
	return flags
}

// keyword returns the one of llir's first n constants of type E that is spelled as word.
func keyword[E interface {
	~uint8 | ~uint16
	fmt.Stringer
}](word string, n int) E {
	for i := range n {
		if E(i).String() == word {
			return E(i)
		}
	}
	lose("llir has no word for %s", word)
	return 0
}
