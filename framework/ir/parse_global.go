package ir

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// A global is read in two steps, since initialisers may refer to any other global
// and need its type: first up to its type, then the rest.

func isLinkage(word string) bool {
	switch word {
	case "private", "internal", "available_externally", "linkonce", "weak", "common", "appending", "extern_weak",
		"linkonce_odr", "weak_odr", "external":
		return true
	}
	return false
}

// keywords reads the linkage and its like, and reports whether a linkage was given.
func (p *parser) keywords(g *Global) bool {
	g.linkage = "external"
	explicit := isLinkage(p.peekWord())
	if explicit {
		g.linkage = p.word()
	}
	for {
		switch word := p.peekWord(); word {
		case "dso_local", "dso_preemptable", "default", "hidden", "protected", "dllimport", "dllexport", "thread_local",
			"unnamed_addr", "local_unnamed_addr":
			g.keywords = append(g.keywords, word)
			if p.skip(word); word == "thread_local" && p.peek() == '(' {
				g.tlsModel = "(" + p.parenthesised() + ")"
			}
		default:
			return explicit
		}
	}
}

func (p *parser) globalHead(g *Global) {
	if p.early = true; p.peek() == '@' {
		p.variableHead(g)
	} else {
		p.functionHead(g, nil)
	}
	p.early = false
}

func (p *parser) globalRest(g *Global) {
	if g.kind != function {
		p.variableRest(g)
		return
	}
	if p.functionRest(g); g.defined {
		if p.peek() != '{' {
			p.expected("'{'")
		}
		p.pos = cmp.Or(p.end, len(p.src))
	}
}

func (p *parser) variableHead(g *Global) {
	p.name()
	p.need('=')
	explicit := p.keywords(g)
	g.defined = !explicit || g.linkage != "external" && g.linkage != "extern_weak"
	space := p.addrSpace(0)
	if p.eatWord("externally_initialized") {
		g.keywords = append(g.keywords, "externally_initialized")
	}
	start := p.pos
	switch p.word() {
	case "constant":
		g.constant = true
	case "global":
	case "alias":
		g.kind = alias
	case "ifunc":
		g.kind = ifunc
	default:
		p.pos = start
		p.expected("'global' or 'constant'")
	}
	start = p.pos
	t := p.typ()
	if g.kind != variable {
		p.need(',')
		g.defined, space = true, p.aliasSpace()
	} else if !t.isValueType() || t == tokenType {
		p.failAt(start, "a variable cannot hold a %s", t)
	}
	g.address.elem, g.address.typ = t, p.m.pointerTo(t, space)
}

// aliasSpace looks ahead for the address space of an alias's target.
func (p *parser) aliasSpace() int {
	defer func(start int) { p.pos = start }(p.pos)
	op := opcode(p.peekWord())
	if op == opInvalid {
		return p.typ().AddrSpace()
	}
	p.word()
	p.flags(op)
	if op == GEP {
		p.need('(')
		p.typ()
		p.need(',')
		return p.typ().AddrSpace()
	}
	inside := p.pos + 1
	if to := strings.LastIndex(p.parenthesised(), " to "); to >= 0 {
		p.seek(inside + to + len(" to "))
		return p.typ().AddrSpace()
	}
	return 0
}

func (p *parser) variableRest(g *Global) {
	switch {
	case g.kind == variable && g.defined:
		g.init = p.constant(g.address.elem)
	case g.kind != variable && opcode(p.peekWord()) != opInvalid:
		g.init = p.anyConstant(Ptr)
	case g.kind != variable:
		g.init = p.typedConstant()
	}
	for p.eat(',') {
		if p.peek() == '!' {
			g.attach(p.attachment())
		} else if !p.property(g) {
			p.expected("a property of a global")
		}
	}
	// Here an alignment is one more attribute, and does not align the variable.
	attrs := p.attributes(onFunc)
	for p.eatWord("align") {
		p.alignment()
		attrs = newAttrs(slices.Concat(attrs.items(), p.attributes(onFunc).items()), "")
	}
	if !attrs.IsEmpty() {
		g.address.call = &call{fn: attrs}
	}
}

func (g *Global) attach(a attachment) {
	if a.kind == "dbg" && g.address.dbg.IsNil() { // a variable may have several
		g.address.dbg = a.meta
	} else {
		g.address.meta = append(g.address.meta, a)
	}
}

// property reads one of the settings that follow a global, if there is one.
func (p *parser) property(g *Global) bool {
	start := p.pos
	switch word := p.word(); word {
	case "section", "partition", "gc", "code_model":
		g.properties = append(g.properties, property{word: word, text: p.quoted()})
	case "align":
		g.address.align = p.alignment()
	case "prefalign":
		if g.kind != function {
			p.failAt(start, "only a function has a preferred alignment")
		}
		p.need('(')
		p.alignment()
		p.need(')')
		g.properties = append(g.properties, property{word: p.since(start)})
	case "comdat":
		name := g.address.name
		if p.eat('(') {
			if p.peek() != '$' {
				p.expected("a comdat")
			}
			name = p.name()
			p.need(')')
		}
		g.comdat = p.m.comdats[name]
		if g.comdat == nil {
			p.needRead(start, "$", name)
			p.failAt(start, "the comdat $%s is not defined", name)
		}
	case "prefix", "prologue":
		g.properties = append(g.properties, property{word: word, value: p.typedConstant()})
	case "personality":
		g.personality = p.typedConstant()
	case "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit":
		g.properties = append(g.properties, property{word: word})
	default:
		p.pos = start
		return false
	}
	return true
}

// alignment reads the number after "align".
func (p *parser) alignment() uint8 {
	start := p.pos
	n := p.number(1 << 32)
	if bits.OnesCount64(n) != 1 {
		p.failAt(start, "an alignment must be a power of two")
	}
	return uint8(bits.Len64(n))
}

func alignmentCode(bytes int) uint8 { return uint8(bits.Len(uint(bytes))) }

// functionHead reads a header up to its attributes. It calls param, unless that
// is nil, with each parameter's type, and with pos at the parameter's name.
func (p *parser) functionHead(g *Global, param func(*Type)) {
	g.kind, g.defined = function, p.eatWord("define")
	if !g.defined {
		p.needWord("declare")
		for p.peek() == '!' {
			g.attach(p.attachment())
		}
	}
	start := p.pos
	p.keywords(g)
	if external := g.linkage == "external"; g.defined == (g.linkage == "extern_weak") && !external || g.linkage == "common" || g.linkage == "appending" {
		p.failAt(start, "this function cannot have %s linkage", g.linkage)
	}
	header := call{convention: p.convention(), result: p.attributes(onResult)}
	result := p.anyType()
	if p.peek() != '@' || result.kind == FuncKind || result == labelType {
		p.expected("the name of a function")
	}
	name := p.name()
	g.address.name = cmp.Or(g.address.name, name)
	p.need('(')
	types, attrs, variadic := len(p.types), len(p.attrs), false
	p.list(')', func() {
		if variadic {
			p.expected("')'")
		}
		if variadic = p.eatWord("..."); variadic {
			return
		}
		at := p.pos
		t := p.typ()
		a := p.attributes(onParam)
		t = p.paramType(t, a)
		if problem := a.misfit(t); t.kind == FuncKind || problem != "" {
			p.failAt(at, "%s", cmp.Or(problem, "a parameter cannot be a function"))
		}
		p.types, p.attrs = append(p.types, t), append(p.attrs, a)
		if param != nil {
			param(t)
		} else if p.peek() == '%' {
			p.name()
		}
	})
	if problem := header.result.misfit(result); problem != "" {
		p.failAt(start, "%s", problem)
	}
	kept := p.headerRoom(g, len(p.attrs)-attrs)
	header.args = kept.args
	copy(header.args, p.attrs[attrs:])
	g.address.elem = p.signature(result, p.types[types:], variadic)
	p.types, p.attrs = p.types[:types], p.attrs[:attrs]
	if word := p.peekWord(); word == "unnamed_addr" || word == "local_unnamed_addr" {
		g.keywords = append(g.keywords, p.word())
	}
	g.address.typ = p.m.pointerTo(g.address.elem, p.addrSpace(p.m.layout.programSpace))
	header.fn = p.attributes(onFunc)
	*kept, g.address.call = header, kept
	g.noteIntrinsic()
}

// headerRoom returns an empty header with room for the attributes of its parameters.
func (p *parser) headerRoom(g *Global, params int) *call {
	if g != &p.header {
		return &call{args: make([]Attrs, params)}
	}
	header := p.f.arena.calls.one() // it lasts as long as the body that it is read with
	header.args = p.f.arena.attrs.many(params)
	return header
}

func (p *parser) functionRest(g *Global) {
	for p.property(g) {
		// An alignment may stand among the attributes.
		if more := p.attributes(onFunc); !more.IsEmpty() {
			header := g.address.call
			header.fn = newAttrs(slices.Concat(header.fn.items(), more.items()), "")
		}
	}
	for g.defined && p.peek() == '!' {
		g.attach(p.attachment())
	}
}
