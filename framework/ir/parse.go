package ir

import (
	"iter"
	"sync"

	"github.com/llpass/llpass/internal/source"
)

// Parse reads and verifies a whole module. The name is for messages, and the text
// must not change afterwards. The error is an *[Error]: the first in the text.
func Parse(name string, text []byte) (*Module, error) {
	index, err := source.Index(name, text)
	if err != nil {
		return nil, fromSource(err)
	}
	checkMetadata := sync.OnceValue(index.CheckMetadata)
	const worthAGoroutine = 1 << 18
	if len(text) > worthAGoroutine {
		go func() { _ = checkMetadata() }()
	}
	m, failure := readModule(index, index.Dialect(), index.BlockAddresses, nil)
	if failure == nil {
		m.whole = true
		failure = m.readBodies(m.globals, (*parser).readVerifiedBody)
	}
	if failure != nil {
		failure.Unsupported = index.Dialect().IsFuture()
	}
	if err := checkMetadata(); err != nil {
		failure = earlier(failure, fromSource(err))
	}
	if failure != nil {
		return nil, failure
	}
	return m, nil
}

// parseContext is driver.ParseContext.
func parseContext(text []byte) (*Module, error) {
	index, err := source.Index("", text)
	if err != nil {
		return nil, fromSource(err)
	}
	dialect, addresses := index.StatedDialect(), index.StatedBlockAddresses()
	m, failure := readModule(index, dialect, addresses, nil)
	if failure != nil && dialect.IsFuture() {
		m, failure = readAroundUnknown(index, dialect, addresses)
	}
	if failure != nil {
		failure.Unsupported = dialect.IsFuture()
		return nil, failure
	}
	return m, nil
}

func (m *Module) newFunc(from *origin) *Func {
	a := m.arenas.get()
	a.fn = Func{module: m, origin: from, arena: a}
	return &a.fn
}

func (m *Module) parser() *parser {
	p := m.parsers.get()
	if p.m == nil {
		p.start(m)
	}
	return p
}

func (p *parser) start(m *Module) {
	p.m, p.index = m, m.index
	p.arrays, p.nodes, p.composites = map[arrayKey]*Type{}, map[string]Meta{}, map[string]*Type{}
	for place := range p.attrCache {
		p.attrCache[place] = map[string]Attrs{}
	}
}

func (m *Module) done(p *parser) {
	p.f, p.unit, p.unitNodes = nil, nil, nil
	m.parsers.put(p)
}

func (p *parser) readBody(f *Func, span source.Span) *Error {
	err := p.try(f.origin.file, f.origin.text, int(span.Start), func() { p.function(f, int(span.End)) })
	p.f = nil
	return err
}

func (p *parser) readVerifiedBody(f *Func, span source.Span) *Error {
	if err := p.readBody(f, span); err != nil {
		return err
	}
	return f.verify()
}

// each is inParallel with a parser for each goroutine.
func (m *Module) each(n, grain int, read func(p *parser, i int) *Error) *Error {
	return inParallel(n, grain, func(share iter.Seq[int]) *Error {
		p := m.parser()
		defer m.done(p)
		for i := range share {
			if failure := read(p, i); failure != nil {
				return failure
			}
		}
		return nil
	})
}

// readBodies calls read for each body that globals have in the module's text, unless it has been read.
func (m *Module) readBodies(globals []*Global, read func(*parser, *Func, source.Span) *Error) *Error {
	return m.each(len(globals), 4, func(p *parser, i int) *Error {
		g := globals[i]
		if g.kind != function || !g.defined || g.body != nil {
			return nil
		}
		g.body = m.newFunc(m.origin)
		// These functions last as long as the module, so each goes on in the chunks of the one before.
		a := g.body.arena
		a.storage = p.storage
		p.inputNames = true
		err := read(p, g.body, g.span)
		p.inputNames = false
		p.storage, a.storage = a.storage, storage{}
		return err
	})
}
