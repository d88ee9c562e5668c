package ir

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// readModule reads everything but bodies and debug nodes, each kind of entity
// before those that may use it. Unless left is nil, entities that fail go there.
func readModule(index *source.Module, dialect source.Dialect, addresses []source.BlockAddress, left *leftOut) (*Module, *Error) {
	m := &Module{
		index: index, origin: &origin{file: index.File, text: index.Text}, dialect: dialect, leftOut: left,
		types: map[string]*Type{}, comdats: map[string]*Comdat{}, attrGroups: map[uint32][]attr{},
		byName: make(map[string]*Global, len(index.Entities)), taken: map[*Global][]*Value{},
		tuples: map[uint32]*node{}, namedMeta: map[string][]Meta{},
	}
	m.edits = edits{vacant: map[string]*Global{}, editedMeta: map[string]bool{}, nodeNumbers: map[*node]uint32{}}
	m.pool.module, m.ofGlobals.pool = m, &m.pool
	m.numbered = node{kind: numberedNode, module: m, pool: &m.pool}
	p := m.parser()
	defer m.done(p)
	if err := p.try(index.File, index.Text, 0, func() {
		p.settings()
		p.typeDefinitions()
		p.entities(source.AttrGroup, p.attrGroup)
		p.entities(source.Comdat, p.comdat)
	}); err != nil {
		return nil, err
	}
	if err := m.readGlobals(index); err != nil {
		return nil, err
	}
	m.indexed = len(m.globals)
	return m, p.try(index.File, index.Text, 0, func() {
		p.metadata()
		p.blockAddresses(addresses)
	})
}

func (m *Module) readGlobals(index *source.Module) *Error {
	nextNumber := 0
	for _, e := range index.Entities {
		if e.Kind != source.Define && e.Kind != source.Declare && e.Kind != source.Variable {
			continue
		}
		name := e.Name
		if name == "" { // @"" takes the next number
			name = strconv.Itoa(nextNumber)
		}
		if isDigit(name[0]) {
			nextNumber, _ = strconv.Atoi(name)
			nextNumber++
		}
		if m.leftOut.has(e.Span) {
			continue
		}
		if m.byName[name] != nil {
			return errorAt(index.File, index.Text, int(e.Start), "@"+name+" is defined twice")
		}
		g := m.newGlobal(name)
		g.span, g.bodyAt, g.inputName = e.Span, e.Body, name
		m.globals, m.byName[name] = append(m.globals, g), g
		if e.Name == "" && e.Kind == source.Define {
			m.nameless = append(m.nameless, g)
		}
	}
	globals := m.globals
	rests := make([]int, len(globals))
	if err := m.eachGlobal(globals, func(p *parser, i int) *Error {
		return p.try(index.File, index.Text[:globals[i].span.End], int(globals[i].span.Start), func() {
			p.globalHead(globals[i])
			rests[i] = p.pos
		})
	}); err != nil {
		return err
	}
	return m.eachGlobal(globals, func(p *parser, i int) *Error {
		return p.try(index.File, index.Text[:globals[i].span.End], rests[i], func() {
			p.globalRest(globals[i])
			p.needEnd(globals[i].span)
		})
	})
}

// eachGlobal is each, but where entities may be left out it goes on to find all that fail.
func (m *Module) eachGlobal(globals []*Global, read func(p *parser, i int) *Error) *Error {
	if m.leftOut == nil {
		return m.each(len(globals), 64, read)
	}
	p := m.parser()
	defer m.done(p)
	var first *Error
	for i, g := range globals {
		if failure := read(p, i); failure != nil {
			m.leftOut.add(g.span.Start, "@"+g.address.name, failure)
			first = earlier(first, failure)
		}
	}
	return first
}

// entities calls read, with pos at the start, for each entity of a kind.
func (p *parser) entities(kind source.Kind, read func(source.Entity)) {
	for _, e := range p.index.Entities {
		if e.Kind == kind {
			p.readOrLeaveOut(e.Span, func() string { return p.entityName(e) }, func() {
				p.pos = int(e.Start)
				read(e)
				p.needEnd(e.Span)
			})
		}
	}
}

func (p *parser) settings() {
	p.entities(source.Unknown, func(source.Entity) {})
	m, layout, at := p.m, "", 0
	p.entities(source.Setting, func(e source.Entity) {
		switch p.word() {
		case "module":
			p.moduleAsm()
		case "deplibs":
			p.pos = int(e.End)
		case "source_filename":
			p.need('=')
			m.sourceFile = source.Unquote(p.quoted())
		default:
			isTriple := p.eatWord("triple")
			if !isTriple {
				p.needWord("datalayout")
			}
			if p.need('='); isTriple {
				m.triple = source.Unquote(p.quoted())
			} else {
				at = p.pos
				layout = source.Unquote(p.quoted())
			}
		}
	})
	for _, e := range m.index.Entities {
		if e.Kind == source.Setting && m.leftOut.has(e.Span) && strings.HasPrefix(m.index.At(e.Span), "target datalayout") {
			p.failAt(int(e.Start), "the data layout cannot be read") // and everything depends on it
		}
	}
	if layout == "" {
		layout = impliedLayout(m.triple)
	}
	var err error
	if m.layout, err = parseLayout(layout); err != nil {
		p.failAt(at, "%v", err)
	}
}

// moduleAsm reads what follows "module". From LLVM 23 it may have properties, and several strings.
func (p *parser) moduleAsm() {
	p.needWord("asm")
	if p.eat('(') {
		for more := true; more; more = p.eat(',') {
			p.spelledAt(p.pos)
			p.need(':')
			p.quoted()
		}
		p.need(')')
	}
	p.quoted()
	for p.peek() == '"' {
		p.quoted()
	}
}

func (p *parser) typeDefinitions() {
	m, places := p.m, map[*Type]int{}
	var structs []*Type
	skipHead := func() {
		p.name()
		p.need('=')
		p.needWord("type")
	}
	p.entities(source.TypeDef, func(e source.Entity) {
		if skipHead(); m.types[e.Name] != nil {
			p.failAt(int(e.Start), "the type %%%s is defined twice", e.Name)
		}
		if p.eat('<'); p.peek() == '{' || p.atWord("opaque") {
			t := &Type{kind: StructKind, named: true, text: "%" + e.Name, pool: &m.pool}
			m.types[e.Name], places[t], structs = t, int(e.Start), append(structs, t)
		}
		p.pos = int(e.End)
	})
	p.entities(source.TypeDef, func(e source.Entity) {
		skipHead()
		if t := m.types[e.Name]; t == nil {
			m.types[e.Name] = p.typ() // another name for a type, as old IR has
		} else if t.bodiless = p.eatWord("opaque"); !t.bodiless {
			fields, packed, _ := p.structBody()
			t.fields, t.packed = slices.Clone(fields), packed
		}
	})
	heights := map[*Type]int{}
	for _, t := range structs {
		p.pos = places[t]
		p.settleSize(t, heights)
	}
}

// settleSize finds out which named structs have no size, and returns how deep t
// nests. Those being visited have height -1.
func (p *parser) settleSize(t *Type, heights map[*Type]int) int {
	if !t.IsAggregate() {
		return 0
	}
	height, seen := heights[t]
	if height < 0 {
		p.failAt(p.pos, "the type %s contains itself", t)
	}
	if seen {
		return height
	}
	p.enter()
	heights[t] = -1
	if t.kind == ArrayKind {
		height = p.settleSize(t.elem, heights)
	}
	for _, field := range t.fields {
		height = max(height, p.settleSize(field, heights))
		if t.named && !field.IsSized() {
			t.bodiless = true
		}
	}
	if p.leave(); height >= source.MaxDepth {
		p.failAt(p.pos, "types may nest %d deep at most", source.MaxDepth)
	}
	heights[t] = height + 1
	return height + 1
}

func (p *parser) attrGroup(source.Entity) {
	if p.word(); p.peek() != '#' {
		p.expected("the number of a group")
	}
	id := uint32(p.digits(p.pos+1, math.MaxUint32))
	p.need('=')
	for p.need('{'); !p.eat('}'); {
		p.m.attrGroups[id] = p.attribute(p.m.attrGroups[id], onFunc, true)
	}
}

func (p *parser) comdat(e source.Entity) {
	p.name()
	p.need('=')
	p.needWord("comdat")
	switch p.peekWord() {
	case "any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize":
		p.m.addComdat(e.Name, p.word(), e.Span)
	default:
		p.expected("a kind of comdat")
	}
}

// namedMeta reads the operands of named metadata.
func (p *parser) namedMeta(e source.Entity) []Meta {
	p.skip("!" + e.Name)
	p.need('=')
	p.need('!')
	p.inNamedMeta = true
	nodes := p.tupleElems()
	p.inNamedMeta = false
	return nodes
}

func (p *parser) metadata() {
	m := p.m
	p.entities(source.NamedMeta, func(e source.Entity) { m.namedMeta[e.Name] = append(m.namedMeta[e.Name], p.namedMeta(e)...) })
	for id := range m.index.Tuples() {
		span, _ := m.index.Node(id)
		p.readOrLeaveOut(span, func() string { return "!" + strconv.FormatUint(uint64(id), 10) }, func() {
			p.pos, m.tuples[id] = int(span.Start), new(node)
			p.nodeDefinition(m.tuples[id])
		})
	}
}

func (p *parser) blockAddresses(addresses []source.BlockAddress) {
	m, seen := p.m, map[*Value]bool{}
	for _, a := range addresses {
		g := m.byName[a.Func]
		if g == nil && m.leftOut != nil {
			continue
		}
		if g == nil || g.kind != function || !g.defined {
			p.failAt(int(a.Start), "blockaddress needs a function that is defined, and @%s is not one", a.Func)
		}
		if address := m.blockAddress(g, a.Label); !seen[address] {
			seen[address], m.taken[g] = true, append(m.taken[g], address)
		}
	}
}

func (p *parser) needEnd(span source.Span) {
	if p.pos < int(span.End) {
		p.expected("a definition or a declaration")
	}
}
