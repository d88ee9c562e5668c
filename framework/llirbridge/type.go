package llirbridge

import (
	"github.com/llir/llvm/ir/types"

	"github.com/llpass/llpass/framework/ir"
)

func (m *mirror) showType(t *ir.Type) types.Type {
	shown, ok := m.types[t]
	if !ok {
		shown = m.newType(t)
		m.types[t], m.typeOrigins[shown] = shown, t
	}
	return shown
}

func (m *mirror) showFields(t *ir.Type) []types.Type {
	fields := make([]types.Type, t.Len())
	for i := range fields {
		fields[i] = m.showType(t.Field(i))
	}
	return fields
}

func (m *mirror) newType(t *ir.Type) types.Type {
	switch t.Kind() {
	case ir.VoidKind:
		return types.Void
	case ir.IntKind:
		for _, common := range [...]*types.IntType{types.I1, types.I8, types.I16, types.I32, types.I64, types.I128} {
			if common.BitSize == uint64(t.Bits()) {
				return common // passes compare with these
			}
		}
		return types.NewInt(uint64(t.Bits()))
	case ir.FloatKind:
		for _, float := range [...]*types.FloatType{types.Half, types.Float, types.Double, types.X86_FP80, types.FP128, types.PPC_FP128} {
			if float.String() == t.String() {
				return float
			}
		}
	case ir.PointerKind:
		return &types.PointerType{ElemType: types.I8, AddrSpace: types.AddrSpace(t.AddrSpace())}
	case ir.ArrayKind:
		return types.NewArray(uint64(t.Len()), m.showType(t.Elem()))
	case ir.VectorKind:
		return &types.VectorType{Scalable: t.IsScalable(), Len: uint64(t.Len()), ElemType: m.showType(t.Elem())}
	case ir.StructKind:
		return &types.StructType{TypeName: t.Name(), Packed: t.IsPacked(), Fields: m.showFields(t), Opaque: !t.IsSized()}
	case ir.FuncKind:
		return &types.FuncType{RetType: m.showType(t.Result()), Params: m.showFields(t), Variadic: t.IsVariadic()}
	case ir.MetadataKind:
		return types.Metadata
	case ir.TokenKind:
		return types.Token
	}
	lose("llir has no type %s", t)
	return nil
}

func (m *mirror) typeFrom(shown types.Type) *ir.Type {
	if t := m.typeOrigins[shown]; t != nil {
		return t
	}
	switch t := shown.(type) {
	case *types.VoidType:
		return ir.Void
	case *types.IntType:
		return ir.IntType(int(t.BitSize))
	case *types.FloatType:
		switch t.Kind {
		case types.FloatKindFloat:
			return ir.F32
		case types.FloatKindDouble:
			return ir.F64
		}
	case *types.PointerType:
		return ir.PointerType(int(t.AddrSpace))
	case *types.ArrayType:
		return ir.ArrayType(int(t.Len), m.typeFrom(t.ElemType))
	case *types.VectorType:
		if !t.Scalable {
			return ir.VectorType(int(t.Len), m.typeFrom(t.ElemType))
		}
	case *types.StructType:
		if !t.Packed && !t.Opaque {
			return ir.StructType(convertAll(t.Fields, m.typeFrom)...)
		}
	case *types.FuncType:
		return ir.FuncType(m.typeFrom(t.RetType), convertAll(t.Params, m.typeFrom), t.Variadic)
	}
	lose("the bridge cannot make the type %v", shown)
	return nil
}

func convertAll[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, x := range list {
		converted[i] = convert(x)
	}
	return converted
}
