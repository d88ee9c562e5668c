package ir

import (
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/llpass/llpass/internal/source"
)

// A Module is a translation unit. It keeps the text that it was parsed from,
// which must not change, and prints whatever no pass has changed from there.
type Module struct {
	index      *source.Module
	origin     *origin
	dialect    source.Dialect
	layout     *DataLayout
	triple     string
	whole      bool // it has the bodies
	types      map[string]*Type
	comdats    map[string]bool
	attrGroups map[uint32][]attr
	globals    []*Global
	byName     map[string]*Global
	nameless   []*Global // the functions that are defined as @""
	indexed    int       // how many of globals the text has
	taken      map[*Global][]*Value
	numbered   node
	tuples     map[uint32]*node
	namedMeta  map[string][]Meta
	leftOut    *leftOut // nil unless a context has syntax of a newer LLVM

	pool    pool
	arenas  freeList[arena]
	parsers freeList[parser]
}

func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Layout returns the module's data layout.
func (m *Module) Layout() *DataLayout { return m.layout }

// Triple returns the target triple, or "".
func (m *Module) Triple() string { return m.triple }

// Release returns the oldest LLVM, from 14 up, that may have written the module,
// going by its producer and its syntax. Add no intrinsic or attribute that is newer.
func (m *Module) Release() int { return m.dialect.Release }

// HasTypedPointers reports whether the module spells pointers as i8*, and not as ptr.
func (m *Module) HasTypedPointers() bool { return m.dialect.TypedPointers }

func (m *Module) pointerTo(t *Type, addrSpace int) *Type {
	switch {
	case m.dialect.TypedPointers:
		return typedPointer(t, addrSpace)
	case addrSpace == 0:
		return Ptr
	}
	return PointerType(addrSpace)
}

// Globals visits the functions, variables, aliases and ifuncs in the order of the text.
func (m *Module) Globals() iter.Seq[*Global] {
	return func(yield func(*Global) bool) {
		for _, g := range m.globals {
			if !g.removed && !yield(g) {
				return
			}
		}
	}
}

// Global returns the global with the given name, without the "@", or nil.
func (m *Module) Global(name string) *Global {
	if g := m.byName[source.Quote(name)]; g != nil {
		return g
	}
	return m.byName[name] // a number
}

// Funcs visits the functions that have a body. In a function pass there are none.
func (m *Module) Funcs() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		for g := range m.Globals() {
			if g.body != nil && !yield(g.body) {
				return
			}
		}
	}
}

// Func returns the body of the function with the given name, or nil.
func (m *Module) Func(name string) *Func {
	if g := m.Global(name); g != nil {
		return g.body
	}
	return nil
}

// NamedMeta returns the operands of named metadata, such as "llvm.module.flags".
func (m *Module) NamedMeta(name string) []Meta { return slices.Clone(m.namedMeta[name]) }

func (m *Module) numberedNode(id uint32) *node {
	if n := m.tuples[id]; n != nil {
		return n
	}
	if span, ok := m.index.Node(id); ok {
		return &node{kind: debugNode, text: m.index.At(span)}
	}
	return &unknownNode
}

// Add parses variables, declarations and definitions, and adds them to the module.
// The text may use the module's types and globals. It is for module passes: a
// function pass has [Func.AddGlobal]. After an error the module is as it was.
func (m *Module) Add(text string) error {
	m.mustBeWhole()
	index, err := source.Index("", []byte(text))
	if err != nil {
		return fromSource(err)
	}
	if index.HasNodes() {
		return &Error{Msg: "added text cannot define numbered metadata: spell it inline"}
	}
	first := len(m.globals)
	failure := m.readGlobals(index, func(e source.Entity) *Error {
		return errorAt("", text, int(e.Start), "only variables, declarations and definitions can be added")
	})
	if failure == nil {
		failure = m.readBodies(&origin{text: index.Text}, m.globals[first:])
	}
	for _, g := range m.globals[first:] {
		if failure != nil {
			delete(m.byName, g.address.name)
		} else {
			g.addedText = strings.Clone(index.At(g.span))
		}
	}
	if failure != nil {
		m.globals = m.globals[:first]
		return failure
	}
	return nil
}

// Remove deletes a global, which nothing may refer to any more. It is for module passes.
func (m *Module) Remove(g *Global) {
	m.mustBeWhole()
	g.removed = true
	delete(m.byName, g.address.name)
}

func (m *Module) mustBeWhole() {
	if !m.whole {
		panic("ir: a function pass cannot change or print the whole module")
	}
}

// Text verifies the functions that have changed, and returns the module's text.
func (m *Module) Text() ([]byte, error) {
	m.mustBeWhole()
	var units [][]byte
	var removed []source.Span
	for i, g := range m.globals {
		var unit []byte
		if f := g.body; f != nil && f.Changed() && !g.removed {
			var err error
			if unit, err = f.AppendText(nil); err != nil {
				return nil, err
			}
		} else if i >= m.indexed && !g.removed {
			unit = []byte(g.addedText)
		}
		if g.removed && i < m.indexed {
			removed = append(removed, g.span)
		}
		if i >= m.indexed || g.kind == function && g.defined {
			units = append(units, unit)
		}
	}
	out, err := m.index.Commit(units, removed...)
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
