package ir

import (
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// parseUnit is driver.ParseFunc.
func (m *Module) parseUnit(unit []byte) (*Func, error) {
	p := m.parser()
	defer m.done(p)
	f := m.newFunc(&origin{text: asString(unit)})
	span := source.Span{End: int32(len(unit))}
	var failure *Error
	if !source.IsBareFunc(unit) {
		span, failure = p.readUnit(f, unit)
	}
	if failure == nil {
		failure = p.readVerifiedBody(f, span)
	}
	if failure != nil {
		failure.Unsupported = m.dialect.IsFuture()
		return nil, failure
	}
	return f, nil
}

// readUnit reads what comes with a function, and returns where the function is.
func (p *parser) readUnit(f *Func, text []byte) (source.Span, *Error) {
	unit, err := source.Index("", text)
	if err != nil {
		return source.Span{}, fromSource(err)
	}
	p.f, p.unit, p.unitNodes = f, unit, map[uint32]Meta{}
	var body source.Span
	failure := p.try("", unit.Text, 0, func() {
		var brought []*Global
		var rests []int
		for _, e := range unit.Entities {
			switch {
			case e.Kind == source.Define && body.End == 0:
				body = e.Span
			case e.Kind == source.Declare || e.Kind == source.Variable:
				p.pos = int(e.Start)
				g := f.module.newGlobal(strings.Clone(e.Name))
				f.bring(g)
				p.globalHead(g)
				brought, rests = append(brought, g), append(rests, p.pos)
			default:
				p.failAt(int(e.Start), "expected one function, and the variables, declarations and metadata that it brings")
			}
		}
		if body.End == 0 {
			p.failAt(0, "expected a function")
		}
		for i, g := range brought {
			p.pos = rests[i]
			p.globalRest(g)
		}
		for id := range unit.Tuples() { // in order, so that a long chain does not nest
			p.unitNode(id)
		}
	})
	return body, failure
}
