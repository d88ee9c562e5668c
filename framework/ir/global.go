package ir

import (
	"slices"
	"unsafe"

	"github.com/llpass/llpass/internal/source"
)

type globalKind uint8

const (
	variable globalKind = iota
	function
	alias
	ifunc
)

// A Global is a function, a variable, an alias or an ifunc of a module. A module pass
// may change any. A function pass may change those that it has added, and [Func.Header].
type Global struct {
	address     Value // first, so that a pointer to it is one to the global
	module      *Module
	linkage     string
	keywords    []string // the others that stand before its type
	tlsModel    string   // as spelled after thread_local
	properties  []property
	comdat      *Comdat
	init        *Value // also what an alias or ifunc refers to
	deferred    *initEdits
	personality *Value
	intrinsic   string
	facts       *intrinsicFacts  // its row in the table of intrinsics, or nil
	fitsShape   func(*Type) bool // checks the signature of an intrinsic whose operands passes read, or is nil
	body        *Func
	unread      *unreadBody // what is known of a body that is read only on demand

	// Where the input has it, if it does.
	inputName string
	span      source.Span
	bodyAt    int32

	kind      globalKind
	constant  bool
	defined   bool
	optional  bool // it is printed only if it is used
	edited    bool
	retyped   bool // its address has a new type
	removed   bool
	owner     *Func   // in a function pass: the only function that knows it
	heir      *Value  // what replaced it, for metadata to follow
	successor *Global // what took its name when it was removed
	uses      useList
}

// A property is a setting that follows a global, such as its section.
type property struct {
	word, text string // as spelled
	value      *Value
}

func (g *Global) property(word string) (property, bool) {
	for _, p := range g.properties {
		if p.word == word {
			return p, true
		}
	}
	return property{}, false
}

func (m *Module) newGlobal(name string) *Global {
	g := &Global{module: m}
	g.address = Value{op: GlobalAddress, name: name, rare: &m.ofGlobals}
	return g
}

// Global returns the global that v is the address of, or nil.
func (v *Value) Global() *Global {
	if v.op != GlobalAddress {
		return nil
	}
	return (*Global)(unsafe.Pointer(v))
}

// Address returns g as a constant pointer. Its ElemType, Align, Attrs, ResultAttrs,
// ArgAttrs, Convention, Meta and Position are those of g, and its setters change g.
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
func (g *Global) Has(keyword string) bool {
	_, ok := g.property(keyword)
	return ok || slices.Contains(g.keywords, keyword)
}

// Section returns the section that g is put in, or "" for the usual one.
func (g *Global) Section() string {
	section, _ := g.property("section")
	return source.Unquote(section.text)
}

// IsLocal reports whether g is private or internal, so that no other module can name it.
func (g *Global) IsLocal() bool { return g.linkage == "private" || g.linkage == "internal" }

// IsDiscardable reports whether g may be removed if its module does not use it or the rest of its comdat.
func (g *Global) IsDiscardable() bool {
	return g.IsLocal() || g.linkage == "linkonce" || g.linkage == "linkonce_odr" || g.linkage == "available_externally"
}

// IsRemoved reports whether g has been removed from its module.
func (g *Global) IsRemoved() bool { return g.removed }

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
	exported := !g.IsLocal() && !g.Has("dso_local") && !g.Has("hidden") && !g.Has("protected")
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
func (g *Global) Init() *Value {
	g.settleInit()
	return g.init
}

// Aliasee returns an alias's target, and otherwise nil.
func (g *Global) Aliasee() *Value {
	if g.kind != alias {
		return nil
	}
	return g.Init()
}

// Personality returns the personality routine of a function, or nil.
func (g *Global) Personality() *Value { return g.personality }

// Func returns the body of a defined function. It is nil in a function pass.
func (g *Global) Func() *Func {
	g.module.needBodies()
	return g.body
}
