package ir

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

type globalKind uint8

const (
	variable globalKind = iota
	function
	alias
	ifunc
)

// A Global is a function, a variable, an alias or an ifunc of a module.
type Global struct {
	address     Value
	extra       rare
	module      *Module
	kind        globalKind
	linkage     string
	keywords    []string // the others that stand before its type
	constant    bool
	defined     bool
	init        *Value // also what an alias or ifunc refers to
	personality *Value
	intrinsic   string
	body        *Func
	text        string    // of a global that a function brings
	needs       []*Global // the others of those that text refers to
	span        source.Span
	addedText   string // of a global that a module pass added
	removed     bool
}

func (m *Module) newGlobal(name string) *Global {
	g := &Global{module: m}
	g.extra.global, g.extra.pool = g, &m.pool
	g.address = Value{op: GlobalAddress, name: name, rare: &g.extra}
	return g
}

// Global returns the global that v is the address of, or nil.
func (v *Value) Global() *Global { return v.extra().global }

// Address returns g as a constant pointer. Its ElemType, Align, Attrs, ResultAttrs,
// ArgAttrs, Convention and Meta are those of g.
func (g *Global) Address() *Value { return &g.address }

// Name returns g's name, without the "@".
func (g *Global) Name() string { return g.address.Name() }

// IsFunc reports whether g is a function, defined or not.
func (g *Global) IsFunc() bool { return g.kind == function }

// IsVariable reports whether g is a variable, constant or not.
func (g *Global) IsVariable() bool { return g.kind == variable }

// IsDefined reports whether the module has a body or an initialiser for g.
func (g *Global) IsDefined() bool { return g.defined }

// IsConstant reports whether g is a variable that is never written.
func (g *Global) IsConstant() bool { return g.constant }

// Linkage returns g's linkage, such as "internal"; it is "external" where the text gives none.
func (g *Global) Linkage() string { return g.linkage }

// Has reports whether g is marked with a keyword, such as "thread_local",
// "dllimport", "dso_local", "hidden", "unnamed_addr" or "externally_initialized".
func (g *Global) Has(keyword string) bool { return slices.Contains(g.keywords, keyword) }

// IsReplaceable reports whether the linker or loader may put something that
// behaves otherwise in g's place, so that its definition proves nothing.
func (g *Global) IsReplaceable() bool {
	switch g.linkage {
	case "weak", "linkonce", "common", "extern_weak", "appending":
		return true
	}
	if g.Has("externally_initialized") {
		return true
	}
	exported := g.linkage != "private" && g.linkage != "internal" && !g.Has("dso_local") && !g.Has("hidden") && !g.Has("protected")
	return exported && g.module.allowsInterposition()
}

// allowsInterposition reports whether the module was built with -fsemantic-interposition.
func (m *Module) allowsInterposition() bool {
	return slices.ContainsFunc(m.NamedMeta("llvm.module.flags"), func(flag Meta) bool {
		value := flag.At(2).Const()
		return flag.At(1).Text() == "SemanticInterposition" && value != nil && !value.IsZero()
	})
}

// Init returns a variable's initialiser, an alias's target or an ifunc's resolver, or nil.
func (g *Global) Init() *Value { return g.init }

// Aliasee returns an alias's target, and otherwise nil.
func (g *Global) Aliasee() *Value {
	if g.kind != alias {
		return nil
	}
	return g.init
}

// Personality returns the personality routine of a function, or nil.
func (g *Global) Personality() *Value { return g.personality }

// Func returns the body of a defined function. It is nil in a function pass.
func (g *Global) Func() *Func { return g.body }

// lookup returns the global that f knows by a name as spelled, or nil.
func (f *Func) lookup(name string) *Global {
	for _, g := range f.added {
		if g.address.name == name {
			return g
		}
	}
	return f.module.byName[name]
}

// Declare returns the address of the function with the given name, and declares
// it with the given type if the module lacks it.
func (f *Func) Declare(name string, signature *Type) *Value {
	if g := f.lookup(source.Quote(name)); g != nil {
		return &g.address
	}
	p := f.module.newPrinter(nil)
	p.declaration(source.Quote(name), signature)
	return f.mustAdd(string(p.out))
}

// AddConstant adds a private constant that holds init, and returns its address.
// A name that is taken gets a number.
func (f *Func) AddConstant(name string, init *Value) *Value {
	spelled := source.Quote(name)
	for n := 1; f.lookup(spelled) != nil; n++ {
		spelled = source.Quote(name + "." + strconv.Itoa(n))
	}
	p := f.module.newPrinter(nil)
	p.text("@", spelled, " = private unnamed_addr constant ")
	p.operand(init)
	p.text(", align ", strconv.Itoa(f.Layout().AlignOf(init.typ)))
	return f.mustAdd(string(p.out))
}

func (f *Func) mustAdd(text string) *Value {
	address, err := f.AddGlobal(text)
	if err != nil {
		panic(fmt.Sprintf("ir: cannot add %q: %v", text, err))
	}
	return address
}

// AddGlobal adds the variable or the declaration that text spells out, and returns
// its address; if the name is taken, it returns that of the global which has it.
// The global reaches the module only if f uses it. When several functions add one
// name, each gets its own if it is private or internal, and otherwise they share the first.
//
//	calls, err := f.AddGlobal("@calls = weak global i64 0")
func (f *Func) AddGlobal(text string) (*Value, error) {
	g, err := f.parseAdded(text)
	if err != nil {
		return nil, err
	}
	return &g.address, nil
}
