package ir

import "slices"

// global prints a variable, an alias, a declaration, or the header of a definition.
func (p *printer) global(g *Global) {
	if g.kind == function {
		p.functionHeader(g)
		return
	}
	v := &g.address
	p.text("@", v.name, " = ")
	if g.linkage != "external" || !g.defined {
		p.spaced(g.linkage)
	}
	p.keywords(g, keywordGroups[:5]...)
	if g.kind == variable && v.typ.AddrSpace() != 0 {
		p.spaced(addrSpaceText(v.typ.AddrSpace())[1:])
	}
	p.keywords(g, keywordGroups[5])
	switch {
	case g.kind == alias:
		p.put("alias ")
	case g.kind == ifunc:
		p.put("ifunc ")
	case g.constant:
		p.put("constant ")
	default:
		p.put("global ")
	}
	p.typ(v.elem)
	p.initialiser(g)
	for _, property := range g.properties {
		p.property(", ", property)
	}
	p.placement(", ", g)
	p.globalAttachments(", ", v)
	p.trailing(v.Attrs())
}

func (p *printer) initialiser(g *Global) {
	init := g.Init()
	switch {
	case init == nil:
	case g.kind == variable:
		p.put(" ")
		p.value(p.as(init, g.address.elem))
	default:
		if g.kind == alias {
			init = p.as(init, g.address.typ)
		}
		p.put(", ")
		if op := init.ExprOp(); op == BitCast || op == GEP || op == AddrSpaceCast || op == IntToPtr {
			p.value(init) // LLVM takes no type before these
		} else {
			p.operand(init)
		}
	}
}

// as returns the constant c as a value of type t, which matters only with typed pointers.
func (p *printer) as(c *Value, t *Type) *Value {
	if !p.dialect.TypedPointers {
		return c
	}
	return retype(c, t.typed())
}

func (p *printer) keywords(g *Global, groups ...[]string) {
	for _, group := range groups {
		for _, word := range group {
			if word == "thread_local" && g.Has(word) {
				p.spaced(word + g.tlsModel)
			} else if g.Has(word) {
				p.spaced(word)
			}
		}
	}
}

func (p *printer) property(before string, property property) {
	p.text(before, property.word)
	if property.text != "" {
		p.text(" ", property.text)
	}
	if property.value != nil {
		p.put(" ")
		p.operand(property.value)
	}
}

// placement prints the comdat and the alignment.
func (p *printer) placement(before string, g *Global) {
	if c := g.comdat; c != nil {
		p.text(before, "comdat")
		if c.name != g.address.name {
			p.text("($", c.name, ")")
		}
	}
	if g.address.align != 0 {
		p.text(before, "align ")
		p.number(1 << (g.address.align - 1))
	}
}

func (p *printer) globalAttachments(before string, v *Value) {
	if !v.dbg.IsNil() {
		p.text(before, "!dbg ")
		p.meta(v.dbg)
	}
	for _, a := range v.meta {
		p.text(before, "!", a.kind, " ")
		p.meta(a.meta)
	}
}

func (p *printer) functionHeader(g *Global) {
	v := &g.address
	if g.defined {
		p.put("define ")
	} else {
		p.put("declare")
		p.globalAttachments(" ", v)
		p.put(" ")
	}
	if g.linkage != "external" {
		p.spaced(g.linkage)
	}
	p.keywords(g, keywordGroups[:3]...)
	p.spaced(v.call.convention)
	p.spaced(v.call.result.String())
	p.typ(v.elem.elem)
	p.text(" @", v.name)
	p.params(g)
	for _, word := range keywordGroups[4] {
		if g.Has(word) {
			p.text(" ", word)
		}
	}
	if space := v.typ.AddrSpace(); space != 0 || g.module.layout.programSpace != 0 {
		p.put(" addrspace(")
		p.number(uint64(space))
		p.put(")")
	}
	p.trailing(v.call.fn)

	// LLVM reads these in one order only.
	early, late := []string{"section", "partition"}, []string{"gc", "prefix", "prologue"}
	p.properties(g, early)
	p.placement(" ", g)
	for _, property := range g.properties {
		if !slices.Contains(early, property.word) && !slices.Contains(late, property.word) {
			p.property(" ", property)
		}
	}
	p.properties(g, late)
	if g.personality != nil {
		p.property(" ", property{word: "personality", value: g.personality})
	}
	if g.defined {
		p.globalAttachments(" ", v)
	}
}

func (p *printer) properties(g *Global, words []string) {
	for _, word := range words {
		if property, ok := g.property(word); ok {
			p.property(" ", property)
		}
	}
}

func (p *printer) params(g *Global) {
	signature := g.address.elem
	p.put("(")
	for i, t := range signature.fields {
		if i > 0 {
			p.put(", ")
		}
		p.typ(t)
		p.trailing(g.address.call.arg(i))
		if g.body == nil {
			continue
		}
		param := g.body.params[i]
		p.text(" %", param.name)
		if param.name == "" {
			p.number(uint64(param.seq))
		}
	}
	if signature.variadic && len(signature.fields) > 0 {
		p.put(", ")
	}
	if signature.variadic {
		p.put("...")
	}
	p.put(")")
}
