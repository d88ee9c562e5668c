package llirbridge

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/llpass/llpass/framework/ir"
)

// A shownConstant is what one of llir's constants stood for, and how it read then.
type shownConstant struct {
	origin *ir.Value
	text   string
}

// showConstant returns a copy of c for one use, as a pass may change it in place.
// The original comes back unless the copy's text changes, so a NaN keeps its bits.
func (m *mirror) showConstant(c *ir.Value) constant.Constant {
	if g := c.Global(); g != nil {
		return m.showGlobal(g)
	}
	shown := m.newConstant(c)
	m.constants[shown] = shownConstant{c, shown.String()}
	return shown
}

func (m *mirror) newConstant(c *ir.Value) constant.Constant {
	t := m.showType(c.Type())
	switch c.Op() {
	case ir.ConstInt:
		n := new(big.Int).Set(c.BigInt())
		if c.Type() == ir.I1 {
			n.Abs(n)
		}
		return &constant.Int{Typ: t.(*types.IntType), X: n}
	case ir.ConstFloat:
		if x, ok := c.Float64(); ok {
			return constant.NewFloat(t.(*types.FloatType), x)
		}
		if x, err := constant.NewFloatFromString(t.(*types.FloatType), c.Ref()); err == nil {
			return x
		}
	case ir.ConstZero:
		if pointer, ok := t.(*types.PointerType); ok {
			return constant.NewNull(pointer)
		}
		return constant.NewZeroInitializer(t)
	case ir.ConstUndef:
		return constant.NewUndef(t)
	case ir.ConstPoison:
		return constant.NewPoison(t)
	case ir.ConstAggregate:
		if !c.Type().IsScalable() {
			return m.newAggregate(c, t)
		}
	case ir.ConstExpr:
		return m.newExpression(c, t)
	}
	lose("llir cannot hold the constant %s", c)
	return nil
}

func (m *mirror) newAggregate(c *ir.Value, t types.Type) constant.Constant {
	elems := make([]constant.Constant, c.Type().Len())
	for i := range elems {
		elems[i] = m.showConstant(c.Elem(i))
	}
	switch t := t.(type) {
	case *types.StructType:
		return &constant.Struct{Typ: t, Fields: elems}
	case *types.VectorType:
		return &constant.Vector{Typ: t, Elems: elems}
	}
	return &constant.Array{Typ: t.(*types.ArrayType), Elems: elems}
}

func (m *mirror) newExpression(c *ir.Value, t types.Type) constant.Constant {
	var args []constant.Constant
	for _, arg := range c.Args() {
		args = append(args, m.showConstant(arg))
	}
	switch c.ExprOp() {
	case ir.GEP:
		return &constant.ExprGetElementPtr{ElemType: m.showType(c.ElemType()), Src: args[0], Indices: args[1:], Typ: t, InBounds: c.Has(ir.InBounds)}
	case ir.BitCast:
		return &constant.ExprBitCast{From: args[0], To: t}
	case ir.PtrToInt:
		return &constant.ExprPtrToInt{From: args[0], To: t}
	case ir.IntToPtr:
		return &constant.ExprIntToPtr{From: args[0], To: t}
	case ir.AddrSpaceCast:
		return &constant.ExprAddrSpaceCast{From: args[0], To: t}
	case ir.Trunc:
		return &constant.ExprTrunc{From: args[0], To: t}
	case ir.Add:
		return &constant.ExprAdd{X: args[0], Y: args[1], Typ: t}
	case ir.Sub:
		return &constant.ExprSub{X: args[0], Y: args[1], Typ: t}
	}
	lose("the bridge does not carry the constant %s", c)
	return nil
}

// A global is one of llir's functions or variables.
type global interface {
	constant.Constant
	llir.LLStringer
}

// showGlobal returns a declaration of g.
func (m *mirror) showGlobal(g *ir.Global) global {
	if shown := m.globals[g]; shown != nil {
		return shown
	}
	var shown global
	if address := g.Address(); g.IsFunc() {
		shown = m.newHeader(g)
	} else {
		variable := llir.NewGlobal(g.Name(), m.showType(address.ElemType()))
		variable.Typ = m.showType(address.Type()).(*types.PointerType)
		variable.Immutable, variable.AddrSpace, variable.Linkage = g.IsConstant(), variable.Typ.AddrSpace, enum.LinkageExternal
		if g.Linkage() == "extern_weak" {
			variable.Linkage = enum.LinkageExternWeak
		}
		if g.Has("thread_local") {
			variable.TLSModel = enum.TLSModelGeneric
		}
		shown = variable
	}
	m.globals[g], m.constants[shown] = shown, shownConstant{g.Address(), headerOf(shown)}
	return shown
}

func (m *mirror) newHeader(g *ir.Global) *llir.Func {
	address := g.Address()
	signature := m.showType(address.ElemType()).(*types.FuncType)
	f := &llir.Func{
		Sig: signature, CallingConv: showConvention(address), AddrSpace: types.AddrSpace(address.Type().AddrSpace()),
		ReturnAttrs: showAttrs[llir.ReturnAttribute](address.ResultAttrs()), FuncAttrs: showAttrs[llir.FuncAttribute](address.Attrs()),
	}
	f.SetName(g.Name())
	if g.Linkage() != "external" {
		f.Linkage = keyword[enum.Linkage](g.Linkage(), 16)
	}
	for i, t := range signature.Params {
		param := llir.NewParam(generatedName(i), t)
		param.Attrs = showAttrs[llir.ParamAttribute](address.ArgAttrs(i))
		f.Params = append(f.Params, param)
	}
	return f
}

func showConvention(v *ir.Value) enum.CallingConv {
	if v.Convention() == "" {
		return enum.CallingConvNone
	}
	return keyword[enum.CallingConv](v.Convention(), 128)
}

// headerOf spells out a global without its body or the names of its parameters.
func headerOf(g global) string {
	f, ok := g.(*llir.Func)
	if !ok {
		return g.LLString()
	}
	header := &llir.Func{
		GlobalIdent: f.GlobalIdent, Sig: f.Sig, Linkage: f.Linkage, Preemption: f.Preemption, Visibility: f.Visibility,
		DLLStorageClass: f.DLLStorageClass, CallingConv: f.CallingConv, ReturnAttrs: f.ReturnAttrs, UnnamedAddr: f.UnnamedAddr,
		AddrSpace: f.AddrSpace, FuncAttrs: f.FuncAttrs, Section: f.Section, Partition: f.Partition, Comdat: f.Comdat, Align: f.Align,
		GC: f.GC, Prefix: f.Prefix, Prologue: f.Prologue, Personality: f.Personality, Metadata: f.Metadata,
	}
	for _, param := range f.Params {
		header.Params = append(header.Params, &llir.Param{Typ: param.Typ, Attrs: param.Attrs})
	}
	return header.LLString()
}

func (m *mirror) constantFrom(c constant.Constant) *ir.Value {
	known, isKnown := m.constants[c]
	if g, ok := c.(global); ok {
		if !isKnown {
			known = shownConstant{m.addGlobal(g), headerOf(g)}
			m.constants[c] = known
		}
		return known.origin
	}
	if isKnown && known.text == c.String() {
		return known.origin
	}
	t := m.typeFrom(c.Type())
	switch c := c.(type) {
	case *constant.Int:
		return ir.BigInt(t, c.X)
	case *constant.Float:
		if t == ir.F32 || t == ir.F64 {
			return ir.Float(t, floatValue(c))
		}
	case *constant.Null, *constant.ZeroInitializer:
		return ir.Zero(t)
	case *constant.Undef:
		return ir.Undef(t)
	case *constant.Poison:
		return ir.Poison(t)
	case *constant.CharArray:
		return ir.Bytes(string(c.X))
	case *constant.Array:
		return ir.Aggregate(t, convertAll(c.Elems, m.constantFrom)...)
	case *constant.Vector:
		return ir.Aggregate(t, convertAll(c.Elems, m.constantFrom)...)
	case *constant.Struct:
		return ir.Aggregate(t, convertAll(c.Fields, m.constantFrom)...)
	case *constant.Index:
		return m.constantFrom(c.Constant)
	case *constant.ExprGetElementPtr:
		var flags ir.Flags
		if c.InBounds {
			flags = ir.InBounds
		}
		return ir.ConstGEP(flags, m.typeFrom(c.ElemType), m.constantFrom(c.Src), convertAll(c.Indices, m.constantFrom)...)
	case *constant.ExprBitCast:
		if from := m.constantFrom(c.From); from.Type() == t {
			return from
		}
		return ir.ConstCast(ir.BitCast, m.constantFrom(c.From), t)
	case *constant.ExprPtrToInt:
		return ir.ConstCast(ir.PtrToInt, m.constantFrom(c.From), t)
	case *constant.ExprIntToPtr:
		return ir.ConstCast(ir.IntToPtr, m.constantFrom(c.From), t)
	}
	lose("the bridge cannot make the constant %s", c)
	return nil
}

func floatValue(c *constant.Float) float64 {
	if !c.NaN {
		x, _ := c.X.Float64()
		return x
	}
	quiet := uint64(0x7ff8) << 48
	if c.X != nil && c.X.Signbit() {
		quiet |= 1 << 63
	}
	return math.Float64frombits(quiet)
}

// addGlobal adds a declaration or a variable that the pass has made.
func (m *mirror) addGlobal(g global) *ir.Value {
	text := g.LLString()
	respell := func(old, spelling string) {
		if !m.f.Module().HasTypedPointers() {
			text = strings.Replace(text, old, spelling, 1)
		}
	}
	switch g := g.(type) {
	case *llir.Func:
		if len(g.Blocks) > 0 {
			lose("the bridge cannot define the function %s", g.Ident())
		}
		respell(g.Sig.RetType.String()+" "+g.Ident(), m.typeFrom(g.Sig.RetType).String()+" "+g.Ident())
		for _, param := range g.Params {
			respell(param.LLString(), strings.TrimSpace(m.typeFrom(param.Typ).String()+" "+attrsFrom(param.Attrs).String()))
		}
	case *llir.Global:
		if g.Init != nil {
			respell(g.Init.String(), m.constantFrom(g.Init).String())
			break
		}
		declared := *g
		declared.Linkage = cmp.Or(g.Linkage, enum.LinkageExternal)
		text = declared.LLString()
		respell(g.ContentType.String(), m.typeFrom(g.ContentType).String())
	}
	address, err := m.f.AddGlobal(text)
	if err != nil {
		lose("the bridge cannot add %s: %v", g.Ident(), err)
	}
	return address
}
