package ir

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// lookup returns the global that f knows by a name as spelled, or nil.
func (f *Func) lookup(name string) *Global {
	if g := f.added[name]; g != nil {
		return g
	}
	return f.module.byName[name]
}

// Declare returns the address of the function with the given name, and declares
// it with the given type if the module lacks it.
func (f *Func) Declare(name string, signature *Type) *Value {
	m := f.module
	defer m.lockNames()()
	g := f.lookup(source.Quote(name))
	if g == nil {
		g = m.newDeclaration(name, signature)
		f.bring(g)
	}
	return &g.address
}

// AddConstant adds a private constant that holds init, and returns its address.
// A name that is taken gets a number.
func (f *Func) AddConstant(name string, init *Value) *Value {
	m := f.module
	defer m.lockNames()()
	suffixes := &f.suffixes
	if m.whole {
		suffixes = &m.suffixes
	}
	g := m.newVariable(suffixes.fresh(name, func(name string) bool { return f.lookup(name) != nil || m.vacant[name] != nil }), init)
	g.linkage, g.keywords, g.constant = "private", []string{"unnamed_addr"}, true
	f.bring(g)
	return &g.address
}

// AddGlobal adds the variable or the declaration that text spells out, and returns
// its address; if the name is taken, it returns that of the global which has it.
// The global reaches the module only if something uses it.
//
//	calls, err := f.AddGlobal("@calls = weak global i64 0")
//
// A function pass sees one function at a time. When several add one name there, each
// gets its own if it is private or internal, and otherwise they share it.
func (f *Func) AddGlobal(text string) (*Value, error) {
	m := f.module
	defer m.lockNames()()
	index, err := source.Index("", []byte(text))
	if err != nil {
		return nil, fromSource(err)
	}
	if index.HasNodes() || len(index.Entities) != 1 || index.Entities[0].Kind != source.Declare && index.Entities[0].Kind != source.Variable {
		return nil, &Error{Msg: "expected one variable or declaration"}
	}
	e := index.Entities[0]
	name := e.Name
	if e.Kind == source.Variable && strings.HasPrefix(name, "llvm.") { // nothing would use it, so it would be lost
		return nil, &Error{Msg: fmt.Sprintf("a function cannot bring @%s: a module pass has Module.AddCtor, AddDtor, KeepAlive and Add", name)}
	}
	if g := f.lookup(name); g != nil {
		return &g.address, nil
	}
	g := m.newGlobal(cmp.Or(name, unnamedGlobal))
	p := m.loweringParser()
	p.f = f
	f.know(g)
	failure := p.try("", index.Text, int(e.Start), func() {
		p.globalHead(g)
		p.globalRest(g)
		p.needEnd(e.Span)
	})
	delete(f.added, g.address.name)
	if failure != nil {
		return nil, failure
	}
	if isNumbered(name) && !m.whole { // only the host could tell which number is next
		g.address.name = f.suffixes.fresh("", func(name string) bool { return f.lookup(name) != nil })
	}
	g.typeSpecialArray()
	f.bring(g)
	return &g.address, nil
}

// lockNames lets several functions of a whole module add globals at once. It returns the unlocking.
func (m *Module) lockNames() func() {
	if !m.whole {
		return func() {}
	}
	m.naming.Lock()
	return m.naming.Unlock
}

// bring adds a global that lasts only if it is used. In a function pass only f knows it.
func (f *Func) bring(g *Global) {
	g.optional = true
	if f.module.whole {
		f.module.insert(g)
		return
	}
	g.owner = f
	f.know(g)
}

func (f *Func) know(g *Global) {
	if f.added == nil {
		f.added = map[string]*Global{}
	}
	f.added[g.address.name] = g
}

// Declare returns the address of the function with the given name, and declares
// it with the given type if the module lacks it. It is for module passes.
func (m *Module) Declare(name string, signature *Type) *Value {
	m.mustBeWhole()
	g := m.byName[source.Quote(name)]
	if g == nil {
		g = m.insert(m.newDeclaration(name, signature))
	}
	g.optional = false
	return &g.address
}

// NewFunc adds an internal function whose body is one empty block. A name that is
// taken gets a number. It is for module passes.
func (m *Module) NewFunc(name string, signature *Type) *Func {
	m.mustBeWhole()
	g := m.newFunction(m.freshName(name), signature)
	g.linkage = "internal"
	return m.insert(g).Define()
}

// NewGlobal adds an internal variable that starts as init. A name that is taken gets
// a number. It is for module passes.
func (m *Module) NewGlobal(name string, init *Value) *Global {
	m.mustBeWhole()
	return m.insert(m.newVariable(m.freshName(name), init))
}

// NewAlias adds an internal alias of a function or variable. A name that is taken
// gets a number. It is for module passes.
func (m *Module) NewAlias(name string, target *Global) *Global {
	m.mustBeWhole()
	g := m.newGlobal(m.freshName(name))
	g.kind, g.linkage, g.defined = alias, "internal", true
	g.address.elem, g.address.typ = target.address.elem, target.address.typ
	g.init = &target.address
	if target.Has("thread_local") {
		g.keywords, g.tlsModel = []string{"thread_local"}, target.tlsModel
	}
	return m.insert(g)
}

func (m *Module) newDeclaration(name string, signature *Type) *Global {
	if name == "" {
		panic("ir: a declaration needs a name")
	}
	// Two functions that declare a hook for different pointers must agree on its type.
	if m.dialect.TypedPointers && !m.whole && intrinsicName(name) == "" && signature.kind == FuncKind {
		params := make([]*Type, len(signature.fields))
		for i, t := range signature.fields {
			params[i] = plainPointer(t)
		}
		signature = FuncType(plainPointer(signature.elem), params, signature.variadic)
	}
	return m.newFunction(source.Quote(name), signature)
}

func plainPointer(t *Type) *Type {
	if t.IsPointer() {
		return PointerType(t.AddrSpace())
	}
	return t
}

func (m *Module) newFunction(spelled string, signature *Type) *Global {
	g := m.newGlobal(spelled)
	g.require(signature.kind == FuncKind, "the type "+signature.text+", which is not that of a function")
	g.kind, g.linkage = function, "external"
	g.noteIntrinsic()
	g.address.elem, g.address.call = m.inDialect(signature), &plainCall
	g.address.typ = m.pointerTo(g.address.elem, m.layout.programSpace)
	return g
}

func (m *Module) newVariable(spelled string, init *Value) *Global {
	g := m.newGlobal(spelled)
	g.require(init != nil && init.IsConst() && init.typ.IsSized(), "the initialiser "+init.brief())
	g.kind, g.linkage, g.defined = variable, "internal", true
	g.init, g.address.elem = init, m.inDialect(init.typ)
	g.address.typ = m.pointerTo(g.address.elem, 0)
	g.address.align = alignmentCode(m.layout.AlignOf(init.typ))
	return g
}

// insert makes a new global part of the whole module.
func (m *Module) insert(g *Global) *Global {
	g.edited = true
	m.globals = append(m.globals, g)
	m.touchGlobal(g)
	m.claimName(g)
	return g
}
