package ir

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/llpass/llpass/internal/source"
)

// A debug node is text until somebody asks for its fields. It then has a shape, which
// its copies share, and in elems the metadata that it refers to.
type shape struct {
	kind   string
	fields []field
}

type field struct {
	label string
	text  string // as spelled, or "" if the field is an element of the node
	elem  int
}

// debugNodes are the numbered debug nodes that have been read.
type debugNodes struct {
	mu     sync.RWMutex
	byID   map[uint32]*node
	merged map[*node]*node
}

// Kind returns the name of a debug node, such as "DILocation", and otherwise "".
// Like all that reads debug nodes, it needs a module pass or NeedsDebugInfo.
func (m Meta) Kind() string {
	if n := m.fields(); n != nil {
		return n.shape.kind
	}
	if name, _, ok := strings.Cut(m.Text(), "("); ok && m.resolve().kind == debugNode {
		return name[1:]
	}
	return ""
}

// Field returns a field of a debug node, such as "scope" or "name", or the zero Meta
// if there is none. A number comes as a constant, and a string or a word such as
// DW_TAG_member as a string.
func (m Meta) Field(label string) Meta {
	n := m.fields()
	f := n.find(label)
	switch {
	case f == nil:
		return Meta{}
	case f.text == "":
		return n.elems[f.elem]
	}
	if number, err := strconv.ParseInt(f.text, 10, 64); err == nil {
		return MetaConst(Int(I64, number))
	}
	return textNode(n.pool, stringNode, source.Unquote(f.text))
}

// fields returns m as a node with a shape, or nil if it is not a debug node with fields.
func (m Meta) fields() *node {
	switch n := m.node; {
	case n == nil:
		return nil
	case n.shape != nil:
		return n
	case n.kind == numberedNode:
		return n.module.debugFields(m.id)
	case m.isMerged():
		return n.pool.module.merged(n)
	}
	return nil
}

func (n *node) find(label string) *field {
	if n != nil {
		for i := range n.shape.fields {
			if n.shape.fields[i].label == label {
				return &n.shape.fields[i]
			}
		}
	}
	return nil
}

func (n *node) is(kind string) bool { return n != nil && n.shape.kind == kind }

func (n *node) ref(label string) Meta {
	if f := n.find(label); f != nil && f.text == "" {
		return n.elems[f.elem]
	}
	return Meta{}
}

func (n *node) word(label string) string {
	if f := n.find(label); f != nil {
		return source.Unquote(f.text)
	}
	return ""
}

func (n *node) count(label string) int {
	number, _ := strconv.Atoi(n.word(label))
	return number
}

// copied returns a node like n, whose references may be set.
func (n *node) copied() *node {
	if len(n.elems) == 2 { // a location, of which inlining makes very many
		both := &struct {
			node
			storage [2]Meta
		}{node{kind: debugNode, distinct: n.distinct, shape: n.shape, pool: n.pool}, [2]Meta(n.elems)}
		both.elems = both.storage[:]
		return &both.node
	}
	return &node{kind: debugNode, distinct: n.distinct, shape: n.shape, pool: n.pool, elems: slices.Clone(n.elems)}
}

// setRef changes a reference that the new node n has.
func (n *node) setRef(label string, m Meta) {
	if f := n.find(label); f != nil && f.text == "" {
		n.elems[f.elem] = m
	}
}

// setString changes a string that the new node n has.
func (n *node) setString(label, text string) {
	n.shape = &shape{n.shape.kind, slices.Clone(n.shape.fields)}
	if f := n.find(label); f != nil {
		f.text = `"` + source.Escape(text) + `"`
	}
}

// debugFields reads a numbered node, once. It returns nil for a tuple, and for a node that LLVM would refuse.
func (m *Module) debugFields(id uint32) *node {
	cache := &m.debug
	cache.mu.RLock()
	n, ok := cache.byID[id]
	cache.mu.RUnlock()
	if ok || m.tuples[id] != nil {
		return n
	}
	span, ok := m.index.Node(id)
	if !ok && !m.whole {
		panic("ir: a function pass that reads debug information must set NeedsDebugInfo")
	}
	p := m.parser()
	p.inputNames = true
	_ = p.try("", m.index.Text[:span.End], int(span.Start), func() {
		distinct := p.eatWord("distinct")
		if read := p.debugFields(); read != nil {
			read.distinct = distinct
			n = read
		}
	})
	p.inputNames = false
	m.done(p)

	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.byID == nil {
		cache.byID = map[uint32]*node{}
	}
	cache.byID[id] = n
	return n
}

// debugFields reads "!Kind(label: value, ...)". For an expression, which has no labels, it returns nil.
func (p *parser) debugFields() *node {
	p.need('!')
	kind := p.keep(p.word())
	if kind == "DIExpression" || kind == "DIArgList" {
		return nil
	}
	var fieldSpace [16]field
	var elemSpace [8]Meta
	fields, elems := fieldSpace[:0], elemSpace[:0]
	p.need('(')
	for more := p.peek() != ')'; more; more = p.eat(',') {
		end := source.SkipName(p.src, p.pos)
		if end < 0 || p.at(end) != ':' {
			p.expected("the label of a field")
		}
		f := field{label: p.keep(p.src[p.pos:end]), elem: len(elems)}
		p.seek(end + 1)
		if p.atMetadata(f.label) {
			elems = append(elems, p.meta())
		} else {
			f.text = p.keep(p.fieldText())
		}
		fields = append(fields, f)
	}
	p.need(')')
	if kind == "DILocation" && !slices.ContainsFunc(fields, func(f field) bool { return f.label == "inlinedAt" }) {
		fields = append(fields, field{label: "inlinedAt", elem: len(elems)})
		elems = append(elems, Meta{})
	}
	return &node{kind: debugNode, shape: &shape{kind, slices.Clone(fields)}, elems: slices.Clone(elems), pool: &p.m.pool}
}

// keep returns a part of the text that outlives the function being read, whose text does not.
func (p *parser) keep(text string) string {
	if p.f == nil {
		return text
	}
	return strings.Clone(text)
}

// atMetadata reports whether the value of a field is a node, null or a constant with its type.
func (p *parser) atMetadata(label string) bool {
	switch c := p.peek(); {
	case c == '!' || p.atWord("null"):
		return true
	case isDigit(c) || c == '"' || label == "operands":
		return false
	default:
		return strings.IndexByte("%{[<", c) >= 0 || keywordType(p.peekWord()) != nil
	}
}

// fieldText reads up to the next field.
func (p *parser) fieldText() string {
	start, end := p.pos, p.pos
	for depth := 0; depth > 0 || p.peek() != ',' && p.peek() != ')'; p.seek(end) {
		switch p.peek() {
		case 0:
			p.expected("')'")
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		}
		end = max(source.SkipName(p.src, p.pos), p.pos+1)
	}
	if end == start {
		p.expected("the value of a field")
	}
	return p.src[start:end]
}

// isMerged reports whether m is what [MergeLocs] returns.
func (m Meta) isMerged() bool {
	n := m.node
	return n != nil && n.kind == tupleNode && n.pool != nil && len(n.elems) > 1 && n.elems[0].node != nil && n.elems[0].node.text == source.MergedLocation
}

// merged works out the location that a tuple from [MergeLocs] stands for.
func (m *Module) merged(tuple *node) *node {
	cache := &m.debug
	cache.mu.RLock()
	n := cache.merged[tuple]
	cache.mu.RUnlock()
	if n != nil {
		return n
	}
	at := locationOf(tuple.elems[1])
	for _, other := range tuple.elems[2:] {
		at = source.MergeLocations(at, locationOf(other), func(l source.Location[Meta]) (source.Location[Meta], bool) {
			if scope := l.Scope.fields(); scope != nil && !scope.is("DISubprogram") {
				l.Scope = scope.ref("scope")
				return l, true
			}
			return locationOf(l.InlinedAt), !l.InlinedAt.IsNil()
		})
	}
	fields := []field{{label: "line", text: strconv.Itoa(at.Line)}}
	if at.Col != 0 {
		fields = append(fields, field{label: "column", text: strconv.Itoa(at.Col)})
	}
	fields = append(fields, field{label: "scope"}, field{label: "inlinedAt", elem: 1})
	n = &node{kind: debugNode, shape: &shape{"DILocation", fields}, elems: []Meta{at.Scope, at.InlinedAt}, pool: &m.pool}

	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.merged == nil {
		cache.merged = map[*node]*node{}
	}
	if cache.merged[tuple] == nil {
		cache.merged[tuple] = n
	}
	return cache.merged[tuple]
}

// locationOf reads a location. A scope counts as its line 0.
func locationOf(m Meta) source.Location[Meta] {
	n := m.fields()
	if !n.is("DILocation") {
		return source.Location[Meta]{Scope: m}
	}
	return source.Location[Meta]{Line: n.count("line"), Col: n.count("column"), Scope: n.ref("scope"), InlinedAt: n.ref("inlinedAt")}
}
