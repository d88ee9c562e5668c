package ir

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// edit prepares g for a change, after which it is printed from its fields.
func (g *Global) edit() {
	f := g.owner
	if f == nil && !g.module.whole {
		panic(fmt.Sprintf("ir: a function pass cannot change @%s: it may change what it has added, and its own function through Func.Header", g.address.name))
	}
	g.module.needBodies()
	if f != nil {
		f.changed()
	} else if f = g.body; f != nil {
		f.caches = nil
	}
	if f != nil && f.attempt != 0 {
		old := *g
		f.undo = append(f.undo, func() {
			// What others know of g is not undone.
			old.uses, old.address.name, old.removed = g.uses, g.address.name, g.removed
			old.heir, old.successor = g.heir, g.successor
			*g = old
			g.updateBody()
		})
	}
	g.edited = true
	g.module.touchGlobal(g)
}

// updateBody hands g's body what it keeps of the header.
func (g *Global) updateBody() {
	if f := g.body; f != nil {
		if f.dbg != g.address.dbg || f.personality != g.personality {
			f.changed()
		}
		f.relocated = f.relocated || f.dbg != g.address.dbg
		f.header, f.dbg, f.personality = g.address.call, g.address.dbg, g.personality
	}
}

func (g *Global) require(holds bool, what string) {
	if !holds {
		panic(fmt.Sprintf("ir: @%s cannot have %s", g.address.name, what))
	}
}

// SetLinkage gives g a linkage, such as "internal" or "weak_odr". A private or
// internal global loses its visibility and its DLL storage class.
func (g *Global) SetLinkage(linkage string) {
	g.require(isLinkage(linkage), "the linkage "+linkage)
	if linkage == g.linkage {
		return
	}
	g.edit()
	g.linkage = linkage
	g.hideIfLocal()
}

func (g *Global) hideIfLocal() {
	if g.IsLocal() {
		g.keywords = without(g.keywords, "dso_local", "dso_preemptable", "hidden", "protected", "dllimport", "dllexport")
	}
}

// keywordGroups are in the order of printing. A global has at most one of each.
var keywordGroups = [...][]string{
	{"dso_local", "dso_preemptable"}, {"default", "hidden", "protected"}, {"dllimport", "dllexport"}, {"thread_local"},
	{"unnamed_addr", "local_unnamed_addr"}, {"externally_initialized"},
}

// Mark adds or removes a keyword that [Global.Has] knows. One that is added displaces
// its rivals, as "hidden" does "protected". A model may follow "thread_local" in parentheses.
func (g *Global) Mark(keyword string, on bool) {
	word, model, _ := strings.Cut(keyword, "(")
	if isSanitizerKeyword(word) {
		g.require(g.kind == variable, "the keyword "+keyword)
		g.setProperty(property{word: word}, on)
		return
	}
	group := slices.IndexFunc(keywordGroups[:], func(group []string) bool { return slices.Contains(group, word) })
	knownModel := word == "thread_local" && slices.Contains([]string{"localdynamic)", "initialexec)", "localexec)"}, model)
	g.require(group >= 0 && (word == keyword || knownModel), "the keyword "+keyword)
	if !on && !g.Has(word) {
		return
	}
	g.edit()
	g.keywords = without(g.keywords, keywordGroups[group]...)
	if on {
		g.keywords = append(g.keywords, word)
	}
	if word == "thread_local" {
		g.tlsModel = keyword[len(word):]
	}
}

func isSanitizerKeyword(word string) bool {
	return strings.HasPrefix(word, "sanitize_") || strings.HasPrefix(word, "no_sanitize_")
}

func without(words []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(unwanted, word) })
}

func (g *Global) setProperty(p property, present bool) {
	if old, ok := g.property(p.word); ok == present && (old == p || !ok) {
		return
	}
	g.edit()
	g.properties = slices.DeleteFunc(slices.Clone(g.properties), func(old property) bool { return old.word == p.word })
	if present {
		g.properties = append(g.properties, p)
	}
}

// SetSection puts a function or variable in a section, or for "" in the usual one.
func (g *Global) SetSection(name string) {
	g.require(g.kind <= function, "a section")
	g.setProperty(property{word: "section", text: `"` + source.Escape(name) + `"`}, name != "")
}

// SetAlign aligns a function or variable to a power of two.
func (g *Global) SetAlign(bytes int) {
	g.require(g.kind <= function && bits.OnesCount(uint(bytes)) == 1 && bytes <= 1<<32, fmt.Sprint("the alignment ", bytes))
	g.edit()
	g.address.align = alignmentCode(bytes)
}

// SetConstant says whether a variable is never written.
func (g *Global) SetConstant(constant bool) {
	g.require(g.kind == variable, "the mark of a constant")
	g.edit()
	g.constant = constant
}

// SetInit replaces what [Global.Init] returns. A variable takes the type of its new
// initialiser, and with nil becomes an external declaration.
func (g *Global) SetInit(init *Value) {
	g.require(g.kind != function && (init != nil && init.IsConst() || init == nil && g.kind == variable), "the initialiser "+init.brief())
	g.edit()
	g.settleInit()
	g.init, g.uses.names = init, nil
	switch {
	case init == nil:
		g.undefine()
	case g.kind == variable:
		g.define()
		if !init.typ.fits(g.address.elem) {
			g.setType(init.typ)
		}
		g.typeSpecialArray()
	}
}

func (v *Value) brief() string {
	if v == nil || !v.IsConst() {
		return v.String()
	}
	return "of type " + v.typ.text
}

func (g *Global) define() {
	g.defined = true
	g.keywords = without(g.keywords, "dllimport")
	if g.linkage == "extern_weak" {
		g.linkage = "weak"
	}
}

// undefine drops what only a definition may have.
func (g *Global) undefine() {
	g.SetComdat(nil)
	g.defined, g.linkage = false, "external"
	g.keywords = without(g.keywords, "dllexport")
}

// setType changes what g holds. With typed pointers, that changes how its uses are spelled.
func (g *Global) setType(t *Type) {
	m, old := g.module, g.address.typ
	g.address.elem = m.inDialect(t)
	g.address.typ = m.pointerTo(g.address.elem, old.AddrSpace())
	if g.address.typ != old && m.whole {
		g.retyped = true
	}
}

// SetPersonality gives a function the personality routine that its invokes and pads need, or for nil none.
func (g *Global) SetPersonality(routine *Value) {
	g.require(g.kind == function && (routine == nil || routine.IsConst()), "the personality "+routine.brief())
	g.edit()
	g.personality, g.uses.names = routine, nil
	g.updateBody()
}

// Attrs returns the attributes of a function or variable. Those of parameters are at [Global.Address].
func (g *Global) Attrs() Attrs { return g.address.Attrs() }

// SetAttrs replaces the attributes of a function or variable.
func (g *Global) SetAttrs(attrs Attrs) { g.address.SetAttrs(attrs) }

// editHeader returns a copy of the attributes and convention of g, which takes their place.
func (g *Global) editHeader() *call {
	g.require(g.kind <= function, "attributes")
	g.edit()
	header := *g.address.site()
	g.address.call = &header
	g.updateBody()
	return &header
}

// Meta returns g's first attachment of a kind, or the zero Meta.
func (g *Global) Meta(kind string) Meta { return g.address.Meta(kind) }

// SetMeta replaces the attachments of a kind of a function or variable. The zero Meta removes them.
func (g *Global) SetMeta(kind string, m Meta) {
	g.require(g.kind <= function, "metadata")
	if m.IsNil() && g.Meta(kind).IsNil() {
		return
	}
	g.edit()
	v := &g.address
	v.meta = slices.DeleteFunc(slices.Clone(v.meta), func(a attachment) bool { return a.kind == kind })
	if kind == "dbg" {
		v.dbg = m
	} else if !m.IsNil() {
		v.meta = append(v.meta, attachment{kind, m.asNode()})
	}
	g.updateBody()
}

// CopyProperties gives g what another function or variable has besides its name, type,
// linkage, comdat, definition and debug information: keywords, section, alignment,
// attributes, convention, personality and metadata.
func (g *Global) CopyProperties(from *Global) {
	g.require(g.kind == from.kind, "the properties of @"+from.address.name)
	g.edit()
	g.keywords, g.tlsModel = from.keywords, from.tlsModel
	g.properties, g.personality = from.properties, from.personality
	g.uses.names = nil
	g.address.align, g.address.call = from.address.align, from.address.call
	g.address.meta = slices.DeleteFunc(slices.Clone(from.address.meta), func(a attachment) bool { return a.kind == "dbg" })
	g.hideIfLocal()
	g.updateBody()
}
