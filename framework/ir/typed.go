package ir

// Passes treat all pointers alike. For a module with typed pointers, this file
// works out the bitcasts that LLVM 14 needs before it will read the result.

// typed returns t with i8* for each ptr.
func (t *Type) typed() *Type {
	if t == nil || !t.hasPtr {
		return t
	}
	fields := make([]*Type, len(t.fields))
	for i, field := range t.fields {
		fields[i] = field.typed()
	}
	switch t.kind {
	case PointerKind:
		if t.elem == nil {
			return typedPointer(I8, int(t.count))
		}
		return typedPointer(t.elem.typed(), int(t.count))
	case ArrayKind:
		return arrayType(t.count, t.elem.typed())
	case VectorKind:
		return t.WithScalar(t.elem.typed())
	case StructKind:
		return structType(fields, t.packed)
	}
	return FuncType(t.elem.typed(), fields, t.variadic)
}

func (f *Func) castPointers() {
	for v := range f.Instrs() {
		v.typ, v.elem = v.typ.typed(), v.elem.typed()
		if v.op == GEP && v.Arg(0).typ.Scalar().elem == nil { // built on a plain ptr
			args := []*Value{Poison(v.Arg(0).typ.typed())}
			for i := 1; i < len(v.args); i++ {
				args = append(args, v.Arg(i))
			}
			v.typ, _ = gepType(v.elem, args)
		}
	}
	for v := range f.Instrs() {
		for i := range v.args {
			if arg := v.Arg(i); arg != nil && arg.op != InlineAsm && arg.typ.Scalar().IsPointer() {
				if want := v.operandType(i); want != arg.typ && want.fits(arg.typ) {
					v.castOperand(i, want)
				}
			}
		}
	}
}

// operandType returns the exact type that LLVM 14 wants of a pointer that is operand i of v.
func (v *Value) operandType(i int) *Type {
	have := v.Arg(i).typ.typed()
	to := func(t *Type) *Type { return have.WithScalar(typedPointer(t.typed(), have.AddrSpace())) }
	switch op := v.op; {
	case op == Load || op == AtomicRMW && i == 0:
		return to(v.typ)
	case op == Store && i == 1:
		return to(v.Arg(0).typ)
	case op == CmpXchg && i == 0:
		return to(v.typ.fields[0])
	case op == CmpXchg:
		return v.typ.fields[0]
	case op == GEP && i == 0 || op.IsCall() && i == len(v.args)-1:
		return to(v.elem)
	case op.IsCall() && i < len(v.elem.fields):
		return v.elem.fields[i]
	case op == Phi || op == Select || op == Freeze || op == AtomicRMW || op == InsertElement && i == 0:
		return v.typ
	case op == InsertElement || op == ShuffleVector || op == ExtractElement:
		return have.WithScalar(v.typ.Scalar())
	case op == InsertValue:
		return typeAt(v.typ, v.rare.indices)
	case op == ICmp:
		return v.Arg(0).typ.typed()
	case op == Ret:
		return v.fn.Type().elem
	}
	return have
}

func (v *Value) castOperand(i int, t *Type) {
	arg := v.Arg(i)
	var cast *Value
	switch {
	case arg.op == ConstZero || arg.IsUndefined():
		cast = simpleConst(arg.op, t, arg.name)
	case arg.IsConst():
		cast = ConstCast(BitCast, arg, t)
	case v.op != Phi:
		cast = Before(v).Cast(BitCast, arg, t)
	default:
		e := v.block.preds[i]
		if arg == e.From.last { // the result of an invoke
			e = e.Split("").Out(0)
		}
		v.SetIncoming(e.From, AtEnd(e.From).Cast(BitCast, arg, t))
		return
	}
	v.SetArg(i, cast)
}
