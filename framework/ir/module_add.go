package ir

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// Add parses text and adds it to the module: variables, functions, aliases, comdats,
// types, metadata and module asm. It is for module passes: a function pass has
// [Func.AddGlobal]. After an error the module is as it was.
//
// The text may use what the module has. It may be spelled for any release, and comes
// out in the module's dialect. Attribute groups and numbered nodes that it defines are
// its own, and named metadata and appending variables, such as llvm.used, are appended to.
// A declaration of a name that the module has is ignored, and a definition takes the place
// of a declaration.
func (m *Module) Add(text string) error {
	m.mustBeWhole()
	index, err := source.Index("", []byte(text))
	if err != nil {
		return fromSource(err)
	}
	if err := m.index.CheckUnit([]byte(text)); err != nil {
		return fromSource(err)
	}
	a := &addition{parser: m.loweringParser(), named: map[string][]Meta{}, lists: map[*Global]*Global{}}
	a.index, a.unit, a.unitNodes = index, index, map[uint32]Meta{}
	m.keepInputNames()
	groups, comdats := m.attrGroups, len(m.comdatOrder)
	failure := a.read()
	m.attrGroups = groups
	for _, undo := range slices.Backward(a.names) {
		undo()
	}
	if failure != nil {
		for _, undo := range slices.Backward(a.undo) {
			undo()
		}
		for _, c := range m.comdatOrder[comdats:] {
			delete(m.comdats, c.name)
		}
		m.comdatOrder = m.comdatOrder[:comdats]
		return failure
	}
	for _, c := range m.comdatOrder[comdats:] {
		c.span = source.Span{}
	}
	a.commit()
	return nil
}

// An addition is text on its way into a module.
type addition struct {
	*parser
	globals  []*Global
	types    []*Type
	assembly []string
	named    map[string][]Meta
	lists    map[*Global]*Global // the appending variables that some of globals continue
	names    []func()            // take the new names out of the module again
	undo     []func()
}

func (a *addition) read() *Error {
	text := a.index.Text
	if err := a.try("", text, 0, func() {
		a.readSettings()
		a.readTypes()
		a.readAttrGroups()
		a.entities(source.Comdat, func(e source.Entity) {
			if a.m.comdats[e.Name] == nil {
				a.comdat(e)
			}
			a.pos = int(e.End)
		})
		a.enterNames()
	}); err != nil {
		return err
	}
	rests := make([]int, len(a.globals))
	for i, g := range a.globals {
		if err := a.try("", text[:g.span.End], int(g.span.Start), func() { a.globalHead(g) }); err != nil {
			return err
		}
		rests[i] = a.pos
		g.typeSpecialArray()
	}
	for i, g := range a.globals {
		if err := a.try("", text, rests[i], func() { a.readRest(g) }); err != nil {
			return err
		}
	}
	if err := a.try("", text, 0, func() {
		a.readBlockAddresses()
		a.entities(source.NamedMeta, func(e source.Entity) { a.named[e.Name] = append(a.named[e.Name], a.namedMeta(e)...) })
	}); err != nil {
		return err
	}
	from := &origin{text: text}
	for _, g := range a.globals {
		if g.kind == function && g.defined {
			g.body = a.m.newFunc(from)
			if err := a.readVerifiedBody(g.body, g.span); err != nil {
				return err
			}
		}
	}
	return nil
}

// readRest reads what follows the type of a global. The text stays whole, as its nodes may stand anywhere.
func (a *addition) readRest(g *Global) {
	a.end = int(g.span.End)
	a.globalRest(g)
	a.needEnd(g.span)
	a.end = 0
	if list := a.lists[g]; list != nil {
		have, more := list.address.elem, g.address.elem
		if g.linkage != "appending" || have.kind != ArrayKind || more.kind != ArrayKind || !more.elem.fits(have.elem) {
			a.failAt(int(g.span.Start), "@%s is defined already, as an appending %s", g.address.name, have)
		}
	}
}

func (a *addition) readSettings() {
	for _, e := range a.index.Entities {
		switch text := a.index.At(e.Span); e.Kind {
		case source.Unknown, source.Summary, source.UseListOrder:
			a.pos = int(e.Start)
			a.expected("a definition or a declaration")
		case source.Setting: // the module keeps its own name and target
			if strings.HasPrefix(text, "module") {
				a.assembly = append(a.assembly, text)
			}
		}
	}
}

func (a *addition) readTypes() {
	m := a.m
	for _, e := range a.index.Entities {
		if e.Kind != source.TypeDef || m.types[e.Name] != nil {
			continue
		}
		if isNumbered(e.Name) {
			a.failAt(int(e.Start), "an added type needs a name")
		}
		a.undo = append(a.undo, func() { delete(m.types, e.Name) })
	}
	a.typeDefinitions()
	for _, e := range a.index.Entities {
		if t := m.types[e.Name]; e.Kind == source.TypeDef && t.text == "%"+e.Name {
			a.types = append(a.types, t)
		}
	}
}

func (a *addition) readAttrGroups() {
	own := map[uint32][]attr{}
	shared := a.m.attrGroups
	a.m.attrGroups = own
	a.entities(source.AttrGroup, a.attrGroup)
	if len(own) == 0 {
		a.m.attrGroups = shared
		return
	}
	a.m.attrGroups = maps.Clone(shared)
	maps.Copy(a.m.attrGroups, own)
	a.ownGroups = true
}

// enterNames lets the text find its globals, until it has been read.
func (a *addition) enterNames() {
	m, own := a.m, map[string]bool{}
	for _, e := range a.index.Entities {
		if e.Kind != source.Define && e.Kind != source.Declare && e.Kind != source.Variable {
			continue
		}
		old := m.byName[e.Name]
		switch {
		case e.Name == "":
			a.failAt(int(e.Start), "an added global needs a name")
		case old != nil && !own[e.Name] && a.index.IsDeclaration(e):
			continue
		case old != nil && (old.defined && old.linkage != "appending" || own[e.Name]):
			a.failAt(int(e.Start), "@%s is defined twice", e.Name)
		}
		g := m.newGlobal(e.Name)
		g.span = e.Span
		own[e.Name], m.byName[e.Name] = true, g
		if old != nil && old.defined {
			a.lists[g] = old
		}
		a.globals = append(a.globals, g)
		a.names = append(a.names, func() {
			delete(m.byName, e.Name)
			if old != nil {
				m.byName[e.Name] = old
			}
		})
	}
}

func (a *addition) readBlockAddresses() {
	var own []source.BlockAddress
	for _, address := range a.index.BlockAddresses {
		g := a.m.byName[address.Func]
		if g == nil || g.body == nil {
			own = append(own, address)
		} else if !slices.Contains(g.body.taken, a.m.blockAddress(g, address.Label)) {
			a.failAt(int(address.Start), "added text cannot take the address of a block of another function: use Block.TakeAddress")
		}
	}
	a.blockAddresses(own)

	// A function that takes the place of a removed one takes that of its blocks too.
	for _, g := range a.globals {
		old := a.m.vacant[g.address.name]
		if old == nil || old.body == nil || g.kind != function || !g.defined {
			continue
		}
		for _, was := range old.body.taken {
			address := a.m.blockAddress(g, was.name)
			if hasLabel(a.index.At(g.span), was.name) && !slices.Contains(a.m.taken[g], address) {
				a.m.taken[g] = append(a.m.taken[g], address)
			}
		}
	}
}

func hasLabel(function, label string) bool { return strings.Contains(function, "\n"+label+":") }

func (a *addition) commit() {
	m := a.m
	for _, t := range a.types {
		m.preamble = append(m.preamble, t.text+" = type "+t.definition())
	}
	m.preamble = append(m.preamble, a.assembly...)
	for _, name := range slices.Sorted(maps.Keys(a.named)) {
		m.AddNamedMeta(name, a.named[name]...)
	}
	for _, g := range a.globals {
		if list := a.lists[g]; list != nil {
			for i := range g.init.typ.Len() {
				list.appendToInit(cmp.Or(g.init.Elem(i), Poison(g.init.typ.elem)))
			}
			continue
		}
		if old := m.byName[g.address.name]; old != nil {
			m.Remove(old)
		}
		g.span = source.Span{}
		g.joinComdat()
		if f := g.body; f != nil {
			f.numberParams()
			f.changed()
			f.relocated = true
		}
		m.insert(g)
	}
	for _, g := range a.globals {
		if f := g.body; f != nil {
			f.lowerCalls()
			f.claimSubprogram()
		}
	}
}

// definition returns what follows "type" in the definition of a named struct.
func (t *Type) definition() string {
	if t.bodiless && len(t.fields) == 0 {
		return "opaque"
	}
	return structType(t.fields, t.packed).text
}

// claimSubprogram gives f a subprogram of its own if it is a copy of a function that has one.
func (f *Func) claimSubprogram() {
	m := f.module
	if f.dbg.IsNil() {
		return
	}
	if m.subprograms == nil {
		m.subprograms = map[Meta]*Global{}
		for _, g := range slices.Backward(m.globals) {
			if g.body != nil && !g.removed {
				m.subprograms[g.address.dbg] = g
			}
		}
	}
	if owner := m.subprograms[f.dbg]; owner != nil && owner != f.global && !owner.removed && owner.address.dbg == f.dbg {
		f.CopySubprogram(owner.body)
	}
	m.subprograms[f.dbg] = f.global
}
