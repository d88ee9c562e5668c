package ir

import (
	"slices"

	"github.com/llpass/llpass/internal/source"
)

// Header returns the global through which f's attributes, metadata, section and the
// like are changed. In a module pass that is [Func.Global]. In a function pass it is
// a copy for that purpose alone: other functions go on seeing f as it was.
func (f *Func) Header() *Global {
	if f.module.whole {
		return f.global
	}
	if f.ownHeader == nil {
		p := f.module.parser()
		defer f.module.done(p)
		p.f = f
		_ = p.try("", f.head, 0, p.ownHeader) // it has been read before
	}
	return f.ownHeader
}

// ownHeader reads the header at pos as that of the function alone.
func (p *parser) ownHeader() {
	g := p.m.newGlobal(p.f.global.address.name)
	p.functionHead(g, nil)
	p.functionRest(g)
	g.owner, g.body = p.f, p.f
	p.f.ownHeader = g
}

// needsUnit reports whether a header may name what only its function's unit defines.
func (g *Global) needsUnit() bool {
	isLocal := func(m Meta) bool { return m.node != nil && m.node.kind != numberedNode }
	found := isLocal(g.address.dbg) || slices.ContainsFunc(g.address.meta, func(a attachment) bool { return isLocal(a.meta) })
	g.constants(func(c **Value) {
		eachGlobal(*c, func(named *Global) { found = found || named.owner != nil })
	})
	return found
}

// SetAttrs replaces the function's attributes. A function pass may call it too.
func (f *Func) SetAttrs(attrs Attrs) { f.Header().SetAttrs(attrs) }

// Define gives a function a new body, of one empty block, in place of any that it has. It is for module passes.
func (g *Global) Define() *Func {
	g.module.mustBeWhole()
	g.require(g.kind == function, "a body")
	g.dropBody()
	g.define()
	g.address.dbg = Meta{}
	f := g.module.newFunc(&origin{})
	f.global, g.body = g, f
	f.watched = g.module.uses.built
	for i, t := range g.address.elem.fields {
		param := f.newValue(Param, t)
		param.bits = uint64(i)
		f.params = append(f.params, param)
	}
	f.numberParams()
	f.first = f.newBlock()
	f.last, f.first.placed = f.first, true
	f.changedCFG()
	g.updateBody()
	return f
}

// RemoveBody turns the definition of a function into an external declaration. It is for module passes.
func (g *Global) RemoveBody() {
	g.module.mustBeWhole()
	g.require(g.kind == function, "a body")
	if !g.defined {
		return
	}
	g.dropBody()
	g.undefine()
	g.personality, g.uses.names = nil, nil
	g.properties = slices.DeleteFunc(slices.Clone(g.properties), func(p property) bool { return p.value != nil })
	g.address.dbg, g.address.meta = Meta{}, nil
}

func (g *Global) dropBody() {
	g.edit()
	if g.body != nil {
		g.module.lostBlocks = append(g.module.lostBlocks, g.body.taken...)
		g.body = nil
	}
}

// numberParams numbers the parameters that have no name.
func (f *Func) numberParams() {
	f.firstNumber, f.numbers = 0, nil
	for _, param := range f.params {
		if param.name == "" {
			param.seq = f.firstNumber
			f.firstNumber++
		}
	}
}

func (f *Func) renameParam(param *Value, name string) {
	if f.attempt != 0 {
		first := f.firstNumber
		f.undo = append(f.undo, func() { f.firstNumber = first })
		for _, other := range f.params {
			other.save()
		}
	}
	f.Header().edit()
	f.changed()
	param.name, f.renamed = source.Quote(name), true
	f.numberParams()
}
