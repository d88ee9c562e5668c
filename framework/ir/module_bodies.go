package ir

import (
	"iter"
	"slices"
)

// Normalize calls [Func.Normalize] for each function that a module pass has changed.
func (m *Module) Normalize() {
	untidy := m.bodiesThat(func(f *Func) bool { return f.untidy })
	eachInParallel(untidy, func(_ int, f *Func) { f.normalize() })
	for _, f := range untidy {
		f.declareRecordCallee()
	}
}

// bodiesThat picks among the bodies that have been read.
func (m *Module) bodiesThat(are func(*Func) bool) []*Func {
	var picked []*Func
	for g := range m.Globals() {
		if g.body != nil && are(g.body) {
			picked = append(picked, g.body)
		}
	}
	return picked
}

// A printedBody is the text of a body but for the numbers of new nodes, which depend on the bodies before it.
type printedBody struct {
	text     []byte
	gaps     []nodeGap
	optional []*Global // the optional globals that it uses
}

type nodeGap struct {
	at   int
	node *node
}

// printChangedBodies verifies and prints them on all cores. Of several faults, it reports the first in the module.
func (m *Module) printChangedBodies() (map[*Func]*printedBody, error) {
	changed := m.bodiesThat((*Func).Changed)
	bodies := make([]printedBody, len(changed))
	failure := inParallel(len(changed), 4, func(share iter.Seq[int]) *Error {
		p := m.newPrinter(nil)
		p.whole = m
		for i := range share {
			if err := changed[i].verifyInModule(); err != nil {
				err.Offset = i
				return err
			}
			p.printBody(changed[i], &bodies[i])
		}
		return nil
	})
	if failure != nil {
		failure.Offset = 0
		return nil, failure
	}
	byFunc := make(map[*Func]*printedBody, len(changed))
	for i, f := range changed {
		byFunc[f] = &bodies[i]
	}
	return byFunc, nil
}

func (f *Func) verifyInModule() *Error {
	if err := f.verify(); err != nil {
		return err
	}
	return f.verifyLocations()
}

func (p *printer) printBody(f *Func, into *printedBody) {
	const usualLine = 80
	p.reserve(usualLine * int(f.numValues+f.numBlocks))
	p.numbers, p.gaps = f.numbering(), &into.gaps
	p.body(f)
	into.text, into.optional = p.take(), p.globals
	p.globals, p.noted = nil, nil
}

// reserve makes room for a piece of a whole module's text, in a chunk that later pieces share.
func (p *printer) reserve(size int) {
	const chunk = 1 << 20
	if size > cap(p.out) {
		p.out = make([]byte, 0, max(size, min(chunk, len(p.whole.index.Text))))
	}
}

// take returns what has been printed since it was last called.
func (p *printer) take() []byte {
	text := slices.Clip(p.out)
	p.out = p.out[len(p.out):]
	return text
}
