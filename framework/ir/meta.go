package ir

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/llpass/llpass/internal/source"
)

// A Meta refers to metadata: a tuple, a string, a constant or a debug node. The
// zero Meta is null, or no metadata. Two that are == are the same metadata.
//
// A module pass can follow debug nodes, and so can a function pass that sets
// NeedsDebugInfo: see [Meta.Field] and [Value.Position].
type Meta struct {
	node *node
	id   uint32 // the number of a node of the module
}

type nodeKind uint8

const (
	numberedNode nodeKind = iota // stands for all the numbered nodes of module
	tupleNode
	stringNode
	valueNode
	debugNode
)

type node struct {
	kind     nodeKind
	distinct bool
	number   uint32 // of a new debug node: its place among the module's new nodes, from 1
	shape    *shape // of a debug node whose fields have been read
	text     string // a string's contents, or a debug node as spelled
	elems    []Meta
	value    *Value
	module   *Module
	pool     *pool
}

var unknownNode = node{kind: debugNode}

func (m Meta) resolve() *node {
	switch {
	case m.node == nil:
		return &unknownNode
	case m.node.kind == numberedNode:
		return m.node.module.numberedNode(m.id)
	}
	return m.node
}

func (m Meta) appendKey(key []byte) []byte {
	return binary.LittleEndian.AppendUint32(appendIdentity(key, m.node), m.id)
}

// MetaString returns the metadata string s.
func MetaString(s string) Meta { return textNode(nil, stringNode, s) }

func textNode(home *pool, kind nodeKind, text string) Meta {
	key := append([]byte{byte(kind)}, text...)
	return Meta{node: home.orUniverse().nodes.intern(key, func() *node {
		return &node{kind: kind, text: string(key[1:]), pool: home}
	})}
}

// MetaConst returns the constant c as metadata.
func MetaConst(c *Value) Meta {
	if !c.IsConst() {
		panic("ir: metadata cannot hold " + c.String())
	}
	return Meta{node: c.home().orUniverse().nodes.intern(appendIdentity([]byte{byte(valueNode)}, c), func() *node {
		return &node{kind: valueNode, value: c, pool: c.home()}
	})}
}

// MetaTuple returns !{elems...}.
func MetaTuple(elems ...Meta) Meta {
	key, home := []byte{byte(tupleNode)}, (*pool)(nil)
	for _, elem := range elems {
		if key = elem.appendKey(key); elem.node != nil {
			home = cmp.Or(home, elem.node.pool)
		}
	}
	return Meta{node: home.orUniverse().nodes.intern(key, func() *node {
		return &node{kind: tupleNode, elems: slices.Clone(elems), pool: home}
	})}
}

// NewLoopID returns a new distinct tuple of itself and the properties, as !llvm.loop takes.
func (f *Func) NewLoopID(properties ...Meta) Meta {
	n := &node{kind: tupleNode, distinct: true, pool: &f.module.pool}
	n.elems = append([]Meta{{node: n}}, properties...)
	return Meta{node: n}
}

// NewAccessGroup returns a new distinct empty tuple, as !llvm.access.group takes.
func (f *Func) NewAccessGroup() Meta {
	return Meta{node: &node{kind: tupleNode, distinct: true, pool: &f.module.pool}}
}

// IsNil reports whether m is the zero Meta.
func (m Meta) IsNil() bool { return m.node == nil }

// Number returns the N of a node that the module spells !N.
func (m Meta) Number() (uint32, bool) { return m.id, m.node != nil && m.node.kind == numberedNode }

// Len returns the length of a tuple, and otherwise 0.
func (m Meta) Len() int { return len(m.tuple()) }

func (m Meta) tuple() []Meta {
	switch n := m.node; {
	case n == nil || n.shape != nil:
		return nil
	case n.kind != numberedNode:
		return n.elems
	}
	if n := m.node.module.tuples[m.id]; n != nil {
		return n.elems
	}
	return nil
}

// asNode returns m, or a tuple of it if it is a string or a constant, which cannot be attached by itself.
func (m Meta) asNode() Meta {
	if m.node != nil && (m.node.kind == stringNode || m.node.kind == valueNode) {
		return MetaTuple(m)
	}
	return m
}

// At returns element i of a tuple, or the zero Meta if there is none.
func (m Meta) At(i int) Meta {
	if elems := m.tuple(); i < len(elems) {
		return elems[i]
	}
	return Meta{}
}

// Text returns the contents of a string. For a debug node it returns its text,
// such as "!DILocation(line: 3, scope: !7)", which is known for a numbered node
// only in a pass that asks for debug information. Otherwise it is "".
func (m Meta) Text() string {
	n := m.resolve()
	if n.shape == nil || n.text != "" {
		return n.text
	}
	p := &printer{dialect: detachedDialect, open: []*node{n}}
	p.nodeDefinition(n)
	return string(p.out)
}

// Const returns the constant that m holds, or nil.
func (m Meta) Const() *Value { return m.resolve().value }

// Metadata returns what a MetadataArg holds.
func (v *Value) Metadata() Meta { return v.extra().meta }

// AsArg returns m as the argument of an intrinsic: the inverse of [Value.Metadata].
func (m Meta) AsArg() *Value {
	var home *pool
	if m.node != nil {
		home = m.node.pool
	}
	return compound(Value{op: MetadataArg, typ: metadataType}, rare{meta: m, pool: home})
}

type attachment struct {
	kind string
	meta Meta
}

// Meta returns v's attachment of a kind, such as "tbaa", or the zero Meta.
func (v *Value) Meta(kind string) Meta {
	if kind == "dbg" {
		return v.dbg
	}
	for _, a := range v.meta {
		if a.kind == kind {
			return v.current(a)
		}
	}
	return Meta{}
}

// Metas visits the kinds and contents of v's attachments but for its debug
// location. The loop may change them.
func (v *Value) Metas() iter.Seq2[string, Meta] {
	return func(yield func(string, Meta) bool) {
		for _, a := range v.meta {
			if !yield(a.kind, v.current(a)) {
				return
			}
		}
	}
}

// SetMeta attaches m to an instruction or a global under a kind. The zero Meta removes the
// attachment. A string or a constant is put in a tuple.
func (v *Value) SetMeta(kind string, m Meta) {
	if v.op == GlobalAddress {
		v.Global().SetMeta(kind, m)
		return
	}
	m = m.asNode()
	if kind == "dbg" {
		v.SetDebugLoc(m)
		return
	}
	if v.Meta(kind) == m {
		return
	}
	v.edit()
	if kind == loopKind {
		v.fn.noteLoops()
		v.block.save()
		v.block.loop.byHand = true
	}
	v.attach(kind, m)
	if kind == "prof" && v.op.IsTerminator() {
		v.block.setWeights(decodeWeights(m))
	}
}

func (v *Value) attach(kind string, m Meta) {
	meta := v.fn.arena.attachments.many(len(v.meta) + 1)[:0]
	for _, a := range v.meta {
		if a.kind == kind {
			a.meta, m = m, Meta{}
		}
		if !a.meta.IsNil() {
			meta = append(meta, a)
		}
	}
	if !m.IsNil() {
		meta = append(meta, attachment{kind, m})
	}
	v.meta = meta
}

// DebugLoc returns v's !dbg attachment.
func (v *Value) DebugLoc() Meta { return v.dbg }

// SetDebugLoc sets the location of the instruction v. The zero Meta says that it
// has none, as speculated code should; a call that must have one gets line 0.
func (v *Value) SetDebugLoc(loc Meta) {
	if v.op == GlobalAddress {
		v.Global().SetMeta("dbg", loc)
	} else if loc != v.dbg {
		v.edit()
		v.dbg = loc
		v.fn.relocated = true
	}
}

// MergeLocs returns the location for an instruction that stands for two: their
// nearest common scope, with the line and column if they share them.
func MergeLocs(a, b Meta) Meta {
	switch {
	case a == b:
		return a
	case a.IsNil() || b.IsNil():
		return Meta{}
	}
	// A function pass need not have the debug nodes, so the answer is worked out later.
	return MetaTuple(MetaString(source.MergedLocation), a, b)
}
