package ir

import (
	"fmt"
	"strings"
)

// AddCtor makes a function without parameters run before main, after the constructors
// that the module has of the same priority. A lower priority runs sooner; the usual
// one is 65535. It is for module passes.
func (m *Module) AddCtor(f *Global, priority int) { m.addStructor("llvm.global_ctors", f, priority) }

// AddDtor makes a function without parameters run at exit. A lower priority runs
// later; the usual one is 65535. It is for module passes.
func (m *Module) AddDtor(f *Global, priority int) { m.addStructor("llvm.global_dtors", f, priority) }

func (m *Module) addStructor(list string, f *Global, priority int) {
	if t := f.address.elem; t.kind != FuncKind || len(t.fields) > 0 {
		panic(fmt.Sprintf("ir: @%s cannot be in @%s: it is not a function without parameters", f.address.name, list))
	}
	g := m.specialArray(list, m.structorType())
	entry := g.address.elem.elem
	g.appendToInit(Aggregate(entry, Int(I32, int64(priority)), &f.address, Zero(entry.fields[2])))
}

func (m *Module) structorType() *Type {
	return m.inDialect(StructType(I32, m.pointerTo(FuncType(Void, nil, false), m.layout.programSpace), Ptr))
}

// KeepAlive lists g in llvm.used, so that neither an optimiser nor the linker drops it. It is for module passes.
func (m *Module) KeepAlive(g *Global) {
	used := m.specialArray("llvm.used", Ptr)
	if used.names(g) {
		return
	}
	address := &g.address
	if t := used.address.elem.elem; t.AddrSpace() != address.typ.AddrSpace() {
		address = ConstCast(AddrSpaceCast, address, t)
	}
	used.SetSection("llvm.metadata")
	used.appendToInit(address)
}

// specialArray returns one of the lists that LLVM knows by name, and makes it if need be.
func (m *Module) specialArray(name string, elem *Type) *Global {
	m.mustBeWhole()
	g := m.byName[name]
	if g == nil {
		g = m.insert(m.newVariable(name, Zero(ArrayType(0, elem))))
		g.address.align = 0
	}
	if g.init == nil {
		g.SetInit(Zero(ArrayType(0, elem)))
	}
	have := g.address.elem
	g.require(have.kind == ArrayKind && have.elem.kind == elem.kind && len(have.elem.fields) == len(elem.fields), "the type "+have.text)
	g.SetLinkage("appending")
	g.optional = false
	return g
}

// typeSpecialArray gives a list of constructors that a pass has spelled with ptr the type that LLVM 14 insists on.
func (g *Global) typeSpecialArray() {
	m, t := g.module, g.address.elem
	if strings.HasPrefix(g.address.name, "llvm.global_") && t.kind == ArrayKind && t.elem.fits(m.structorType()) {
		g.setType(arrayType(t.count, m.structorType()))
	}
}
