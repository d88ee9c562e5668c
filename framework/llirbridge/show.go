package llirbridge

import (
	"strconv"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/llpass/llpass/framework/ir"
)

// A mirror is a function as llir's types, with what each of their parts stands for.
type mirror struct {
	f     *ir.Func
	shown *llir.Func

	types       map[*ir.Type]types.Type
	typeOrigins map[types.Type]*ir.Type
	globals     map[*ir.Global]global
	constants   map[constant.Constant]shownConstant
	locals      []value.Value             // by value ID
	origins     map[value.Value]*ir.Value // of parameters, results and metadata arguments
	blocks      map[*llir.Block]*ir.Block
	instrs      map[llir.LLStringer]*shownInstr
	replaced    map[value.Value]value.Value
}

// A shownInstr is what one of llir's instructions stood for, and how it was then.
type shownInstr struct {
	origin  *ir.Value
	block   *ir.Block
	index   int // in the block
	details string
}

// A callee gives a pointer the type of the function that it is called as, where llir looks for it.
type callee struct {
	value.Value
	pointer types.Type
}

func (c *callee) Type() types.Type { return c.pointer }

func newMirror(f *ir.Func) *mirror {
	return &mirror{
		f: f, locals: make([]value.Value, f.NumValues()),
		types: map[*ir.Type]types.Type{}, typeOrigins: map[types.Type]*ir.Type{},
		globals: map[*ir.Global]global{}, constants: map[constant.Constant]shownConstant{},
		origins: map[value.Value]*ir.Value{}, blocks: map[*llir.Block]*ir.Block{},
		instrs: map[llir.LLStringer]*shownInstr{}, replaced: map[value.Value]value.Value{},
	}
}

// Unnamed values get a name, because llir cannot print a function once one of its numbers is gone.
const generatedPrefix = "unnamed."

func generatedName(id int) string { return generatedPrefix + strconv.Itoa(id) }

func nameFrom(ident llir.LocalIdent) string {
	if strings.HasPrefix(ident.LocalName, generatedPrefix) {
		return ""
	}
	return ident.LocalName
}

func (m *mirror) showLocal(v *ir.Value, shown value.Named) {
	if shown.SetName(v.Name()); v.Name() == "" {
		shown.SetName(generatedName(v.ID()))
	}
	m.locals[v.ID()], m.origins[shown] = shown, v
}

// show makes m.shown: first every instruction, then their operands, which may come later in the function.
func (m *mirror) show() {
	m.shown = m.showGlobal(m.f.Global()).(*llir.Func)
	for i, param := range m.f.Params() {
		m.showLocal(param, m.shown.Params[i])
	}
	blocks := make([]*llir.Block, m.f.NumBlocks())
	for b := range m.f.Blocks() {
		if b.Address() != nil {
			lose("the bridge does not carry the address of a block")
		}
		name := b.Name()
		if name == "" {
			name = generatedName(m.f.NumValues() + b.ID())
		}
		shown := m.shown.NewBlock(name)
		blocks[b.ID()], m.blocks[shown] = shown, b
		for v := range b.Instrs() {
			inst := m.newInstr(v)
			m.instrs[inst] = &shownInstr{origin: v, block: b, index: len(shown.Insts)}
			if term, ok := inst.(llir.Terminator); ok {
				shown.Term = term
			} else {
				shown.Insts = append(shown.Insts, inst.(llir.Instruction))
			}
		}
	}
	for _, b := range m.shown.Blocks {
		for _, inst := range instructionsOf(b) {
			m.showOperands(inst, m.instrs[inst].origin, blocks)
			m.instrs[inst].details = detailsOf(inst)
		}
	}
}

// newInstr returns v without its operands, but with room for them.
func (m *mirror) newInstr(v *ir.Value) instruction {
	inst, t := newInstruction(v.Op()), m.showType(v.Type())
	if named, ok := inst.(value.Named); ok && v.Type() != ir.Void {
		m.showLocal(v, named)
	}
	for _, name := range [...]string{"Typ", "To", "ElemType", "ArgType", "ResultType"} {
		*field[types.Type](inst, name) = t
	}
	showFlags(inst, v.Flags())
	if v.Op() == ir.Alloca || v.Op() == ir.Load || v.Op() == ir.Store {
		*field[llir.Align](inst, "Align") = llir.Align(v.Align())
	}
	if v.Ordering() != ir.NotAtomic {
		showAtomic(inst, v)
	}
	switch inst := inst.(type) {
	case *llir.InstAlloca:
		inst.ElemType, inst.Typ = m.showType(v.ElemType()), t.(*types.PointerType)
		inst.AddrSpace = inst.Typ.AddrSpace
	case *llir.InstGetElementPtr:
		inst.ElemType, inst.Indices = m.showType(v.ElemType()), make([]value.Value, v.NumArgs()-1)
	case *llir.InstICmp:
		inst.Pred = keyword[enum.IPred](v.Pred().String(), 16)
	case *llir.InstFCmp:
		inst.Pred = keyword[enum.FPred](v.Pred().String(), 16)
	case *llir.InstCmpXchg:
		inst.Typ = t.(*types.StructType)
	case *llir.InstAtomicRMW:
		inst.Op = keyword[enum.AtomicOp](v.RMWOp(), 32)
	case *llir.InstInsertElement, *llir.InstShuffleVector:
		*field[*types.VectorType](inst, "Typ") = t.(*types.VectorType)
	case *llir.InstExtractValue, *llir.InstInsertValue:
		*field[[]uint64](inst, "Indices") = convertAll(v.Indices(), func(i int) uint64 { return uint64(i) })
	case *llir.InstLandingPad:
		for _, clause := range v.Args() {
			kind := enum.ClauseTypeCatch
			if clause.Type().Kind() == ir.ArrayKind {
				kind = enum.ClauseTypeFilter
			}
			inst.Clauses = append(inst.Clauses, &llir.Clause{Type: kind})
		}
	case *llir.InstCall, *llir.TermInvoke:
		m.showCall(inst, v)
	}
	return inst
}

func showAtomic(inst instruction, v *ir.Value) {
	text := v.String()
	if strings.Contains(text, " syncscope(") {
		lose("the bridge does not carry syncscope")
	}
	ordering := keyword[enum.AtomicOrdering](v.Ordering().String(), 8)
	*field[bool](inst, "Atomic"), *field[enum.AtomicOrdering](inst, "Ordering") = true, ordering
	if exchange, ok := inst.(*llir.InstCmpXchg); ok {
		// The ordering on failure is the last word before the alignment and the metadata.
		text, _, _ = strings.Cut(text[strings.LastIndex(text, " "+v.Ordering().String()+" ")+1:], ",")
		exchange.SuccessOrdering = ordering
		exchange.FailureOrdering = keyword[enum.AtomicOrdering](text[strings.LastIndex(text, " ")+1:], 8)
	}
}

func (m *mirror) showCall(inst instruction, v *ir.Value) {
	args := make([]value.Value, v.NumCallArgs())
	for i := range args {
		if attrs := v.ArgAttrs(i); !attrs.IsEmpty() {
			args[i] = &llir.Arg{Attrs: showAttrs[llir.ParamAttribute](attrs)}
		}
	}
	var bundles []*llir.OperandBundle
	for bundle := range v.Bundles() {
		bundles = append(bundles, &llir.OperandBundle{Tag: bundle.Tag, Inputs: make([]value.Value, bundle.End-bundle.First)})
	}
	*field[[]value.Value](inst, "Args"), *field[[]*llir.OperandBundle](inst, "OperandBundles") = args, bundles
	*field[enum.CallingConv](inst, "CallingConv") = showConvention(v)
	*field[[]llir.ReturnAttribute](inst, "ReturnAttrs") = showAttrs[llir.ReturnAttribute](v.ResultAttrs())
	*field[[]llir.FuncAttribute](inst, "FuncAttrs") = showAttrs[llir.FuncAttribute](v.Attrs())
	if g := v.CalledFunc(); g == nil {
		*inst.Operands()[0] = &callee{pointer: types.NewPointer(m.showType(v.ElemType()))}
	}
}

func (m *mirror) showOperands(inst instruction, v *ir.Value, blocks []*llir.Block) {
	b := v.Block()
	arg := func(i int) value.Value { return m.showValue(v.Arg(i)) }
	succ := func(i int) *llir.Block { return blocks[b.Succ(i).ID()] }
	switch inst := inst.(type) {
	case *llir.InstPhi:
		for i := range v.NumArgs() {
			inst.Incs = append(inst.Incs, llir.NewIncoming(arg(i), blocks[b.Pred(i).ID()]))
		}
	case *llir.TermBr:
		inst.Target = succ(0)
	case *llir.TermCondBr:
		inst.Cond, inst.TargetTrue, inst.TargetFalse = arg(0), succ(0), succ(1)
	case *llir.TermSwitch:
		inst.X, inst.TargetDefault = arg(0), succ(0)
		for i := 1; i < v.NumArgs(); i++ {
			inst.Cases = append(inst.Cases, &llir.Case{X: arg(i), Target: succ(i)})
		}
	case *llir.TermRet:
		if v.NumArgs() > 0 {
			inst.X = arg(0)
		}
	case *llir.InstAlloca:
		if v.NumArgs() > 0 {
			inst.NElems = arg(0)
		}
	default:
		if invoke, ok := inst.(*llir.TermInvoke); ok {
			invoke.NormalRetTarget, invoke.ExceptionRetTarget = succ(0), succ(1)
		}
		i := 0
		for _, operand := range operandsOf(inst) {
			if *operand == nil {
				*operand = arg(i)
				i++
			}
		}
	}
}

func (m *mirror) showValue(v *ir.Value) value.Value {
	switch {
	case v.IsConst():
		return m.showConstant(v)
	case v.Op() == ir.InlineAsm:
		lose("the bridge does not carry inline assembly")
	case v.Op() == ir.MetadataArg:
		shown := &metadata.Value{Value: &metadata.String{Value: v.Ref()}}
		m.origins[shown] = v
		return shown
	}
	return m.locals[v.ID()]
}
