package ir

import (
	"fmt"
	"iter"
	"slices"
	"sync"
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
	sourceFile string
	whole      bool   // it has the bodies
	readRest   func() // nil unless some are read only on demand
	types      map[string]*Type
	comdats    map[string]*Comdat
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

	debug debugNodes
	edits

	pool      pool
	ofGlobals rare // of the address of each global
	arenas    freeList[arena]
	parsers   freeList[parser]
}

// edits are what a whole module keeps for a module pass.
type edits struct {
	naming      sync.Mutex
	byInputName map[string]*Global // nil while it is the same as byName
	vacant      map[string]*Global // the removed globals whose names nothing has taken
	suffixes    nameSuffixes
	uses        useIndex
	subprograms map[Meta]*Global
	lostBlocks  []*Value // the addresses of the blocks of removed bodies
	lostAddress bool     // a blockaddress has been printed as a number, as its block is gone

	comdatOrder   []*Comdat
	membersListed bool

	preamble    []string // new types and module asm
	editedMeta  map[string]bool
	newNodes    []*node // in the order of their numbers
	nodeNumbers map[*node]uint32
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

// Globals visits the functions, variables, aliases and ifuncs in the order of the text, and then
// those that were added. The loop may remove any. What it adds is not visited.
func (m *Module) Globals() iter.Seq[*Global] {
	return func(yield func(*Global) bool) {
		for _, g := range m.globals {
			g.settleInit()
			if !g.removed && !yield(g) {
				return
			}
		}
	}
}

// Global returns the global with the given name, without the "@", or nil.
func (m *Module) Global(name string) *Global {
	g := m.byName[source.Quote(name)]
	if g == nil {
		g = m.byName[name] // a number
	}
	if g != nil {
		g.settleInit()
	}
	return g
}

// Funcs visits the functions that have a body, as [Module.Globals] does. In a function pass there are none.
func (m *Module) Funcs() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		m.needBodies()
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
		return g.Func()
	}
	return nil
}

// NamedMeta returns the operands of named metadata, such as "llvm.module.flags".
func (m *Module) NamedMeta(name string) []Meta { return slices.Clone(m.namedMeta[name]) }

// SetNamedMeta replaces the operands of named metadata. Without any, it is removed. It is for module passes.
func (m *Module) SetNamedMeta(name string, nodes ...Meta) {
	m.mustBeWhole()
	delete(m.namedMeta, name)
	m.AddNamedMeta(name, nodes...)
}

// AddNamedMeta appends to the operands of named metadata. It is for module passes.
func (m *Module) AddNamedMeta(name string, nodes ...Meta) {
	m.mustBeWhole()
	if name == "" || source.Quote(name) != name {
		panic(fmt.Sprintf("ir: %q cannot name metadata", name))
	}
	m.editedMeta[name] = true
	for _, n := range nodes {
		m.namedMeta[name] = append(m.namedMeta[name], n.asNode())
	}
}

// SourceFile returns the name of the file that the module was compiled from, or "".
func (m *Module) SourceFile() string { return m.sourceFile }

// Type returns the struct with the given name, without the "%", or nil.
func (m *Module) Type(name string) *Type { return m.types[source.Quote(name)] }

func (m *Module) numberedNode(id uint32) *node {
	if n := m.tuples[id]; n != nil {
		return n
	}
	if span, ok := m.index.Node(id); ok {
		return &node{kind: debugNode, text: m.index.At(span)}
	}
	return &unknownNode
}

// Remove deletes a global. When the pass ends, nothing but metadata may use it any more, unless
// another global has taken its name, and with that its uses. It is for module passes.
func (m *Module) Remove(g *Global) {
	m.mustHaveAllGlobals()
	if g.removed {
		return
	}
	if g.body != nil {
		m.lostBlocks = append(m.lostBlocks, g.body.taken...)
	} else if g.unread != nil {
		m.lostBlocks = append(m.lostBlocks, m.taken[g]...)
	}
	g.removed = true
	g.leaveComdat()
	m.releaseName(g)
	m.vacant[g.address.name] = g
}

// mustBeWhole opens whatever only a module pass may do.
func (m *Module) mustBeWhole() {
	m.mustHaveAllGlobals()
	m.needBodies()
}

// mustHaveAllGlobals is mustBeWhole for what does without bodies.
func (m *Module) mustHaveAllGlobals() {
	if !m.whole {
		panic("ir: a function pass cannot change, search or print the whole module: that takes a pass that sets Module")
	}
}
