package llirbridge

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/llpass/llpass/framework/ir"
)

// build makes an instruction like inst. Its operands, unless constant, are
// poison for now, as what they stand for may not have been built yet.
func (u *update) build(b *ir.Builder, inst instruction) *ir.Value {
	op := opOf(inst)
	if len(*field[llir.Metadata](inst, "Metadata")) > 0 || *field[bool](inst, "Atomic") ||
		len(*field[[]*llir.OperandBundle](inst, "OperandBundles")) > 0 || *field[types.AddrSpace](inst, "AddrSpace") != 0 {
		lose("the bridge cannot make a new %s that is atomic or has metadata, bundles or an address space", op)
	}
	if was := u.instrs[inst]; was != nil {
		b.WithLoc(was.origin.DebugLoc())
	}
	operands, targets := u.split(inst)
	args := convertAll(operands, func(operand value.Value) *ir.Value {
		if _, isConstant := operand.(constant.Constant); isConstant || operand == nil || types.IsMetadata(operand.Type()) {
			return u.valueFrom(operand)
		}
		return ir.Poison(u.typeFrom(operand.Type()))
	})
	var v *ir.Value
	if op.IsTerminator() {
		v = buildTerminator(b, op, args, targets)
	} else {
		v = u.buildOperation(b, op, inst, args)
	}
	if !v.IsInstr() {
		reject("%s casts to the type that it has", inst.LLString())
	}
	if align := *field[llir.Align](inst, "Align"); align != 0 {
		v.SetAlign(int(align))
	}
	return v.SetFlags(flagsOf(inst))
}

func buildTerminator(b *ir.Builder, op ir.Op, args []*ir.Value, targets []*ir.Block) *ir.Value {
	switch op {
	case ir.Ret:
		return b.Ret(append(args, nil)[0])
	case ir.Br:
		return b.Br(targets[0])
	case ir.CondBr:
		return b.CondBr(args[0], targets[0], targets[1])
	case ir.Switch:
		var cases []ir.Case
		for i := 1; i < len(args); i++ {
			cases = append(cases, ir.Case{Value: args[i], To: targets[i]})
		}
		return b.Switch(args[0], targets[0], cases...)
	case ir.Resume:
		return b.Resume(args[0])
	case ir.Unreachable:
		return b.Unreachable()
	}
	lose("the bridge cannot make a new %s", op)
	return nil
}

func (u *update) buildOperation(b *ir.Builder, op ir.Op, inst instruction, args []*ir.Value) *ir.Value {
	typeIn := func(name string) *ir.Type { return u.typeFrom(*field[types.Type](inst, name)) }
	indices := convertAll(*field[[]uint64](inst, "Indices"), func(i uint64) int { return int(i) })
	switch {
	case op.IsBinary():
		return b.Binary(op, args[0], args[1])
	case op.IsCast():
		return b.Cast(op, args[0], typeIn("To"))
	case op == ir.Alloca && len(args) == 0:
		return b.Alloca(typeIn("ElemType"))
	}
	switch inst := inst.(type) {
	case *llir.InstFNeg:
		return b.FNeg(args[0])
	case *llir.InstFreeze:
		return b.Freeze(args[0])
	case *llir.InstICmp:
		return b.Cmp(predicate(inst.Pred.String(), ir.EQ), args[0], args[1])
	case *llir.InstFCmp:
		return b.Cmp(predicate(inst.Pred.String(), ir.FFalse), args[0], args[1])
	case *llir.InstSelect:
		return b.Select(args[0], args[1], args[2])
	case *llir.InstPhi:
		return b.Phi(u.typeFrom(inst.Type()))
	case *llir.InstLoad:
		return b.Load(typeIn("ElemType"), args[0])
	case *llir.InstStore:
		return b.Store(args[0], args[1])
	case *llir.InstGetElementPtr:
		return b.GEP(typeIn("ElemType"), args[0], args[1:]...)
	case *llir.InstExtractElement:
		return b.ExtractElement(args[0], args[1])
	case *llir.InstInsertElement:
		return b.InsertElement(args[0], args[1], args[2])
	case *llir.InstShuffleVector:
		return b.ShuffleVector(args[0], args[1], args[2])
	case *llir.InstExtractValue:
		return b.ExtractValue(args[0], indices...)
	case *llir.InstInsertValue:
		return b.InsertValue(args[0], args[1], indices...)
	case *llir.InstCall:
		return u.buildCall(b, inst, args[len(args)-1], args[:len(args)-1])
	}
	lose("the bridge cannot make a new %s", op)
	return nil
}

// predicate returns the first predicate from the given one on that is spelled as word.
func predicate(word string, from ir.Pred) ir.Pred {
	for p := from; p <= ir.SLE; p++ {
		if p.String() == word {
			return p
		}
	}
	reject("%s is no predicate", word)
	return 0
}

func (u *update) buildCall(b *ir.Builder, call *llir.InstCall, target *ir.Value, args []*ir.Value) *ir.Value {
	var v *ir.Value
	if signature := u.typeFrom(call.Sig()); target.Global() != nil && target.ElemType() == signature {
		v = b.Call(target, args...)
	} else {
		v = b.CallIndirect(signature, target, args...)
	}
	if call.CallingConv != enum.CallingConvNone && call.CallingConv != enum.CallingConvC && call.CallingConv != showConvention(v) {
		lose("the bridge cannot make a new call whose convention is not its callee's")
	}
	v.SetAttrs(attrsFrom(call.FuncAttrs))
	v.SetResultAttrs(attrsFrom(call.ReturnAttrs))
	for i, arg := range call.Args {
		v.SetArgAttrs(i, attrsFrom(argumentAttrs(arg)))
	}
	return v
}
