package ir

import (
	"math"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// meta reads a metadata operand other than a local value.
func (p *parser) meta() Meta {
	start := p.pos
	if p.peek() != '!' {
		if p.eatWord("null") {
			return Meta{}
		}
		return MetaConst(p.typedConstant())
	}
	switch next := p.at(start + 1); {
	case isDigit(next):
		id := uint32(p.digits(start+1, math.MaxUint32))
		if !p.inNamedMeta {
			p.needReadNumber(start, "!", id)
		}
		if p.unit != nil {
			return p.unitNode(id)
		}
		return Meta{&p.m.numbered, id}
	case isLetter(next):
		return p.debugNode()
	}
	if p.need('!'); p.peek() == '"' {
		return textNode(&p.m.pool, stringNode, source.Unquote(p.quoted()))
	}
	return MetaTuple(p.tupleElems()...)
}

// node reads metadata that is a tuple or a debug node.
func (p *parser) node() Meta {
	if p.peek() != '!' || p.at(p.pos+1) == '"' {
		p.expected("a metadata node")
	}
	return p.meta()
}

func (p *parser) tupleElems() (elems []Meta) {
	p.need('{')
	p.enter()
	p.list('}', func() { elems = append(elems, p.meta()) })
	p.leave()
	return elems
}

func (p *parser) debugNode() Meta {
	start := p.pos
	const empty = "!DIExpression()"
	if !p.emptyExpr.IsNil() && strings.HasPrefix(p.src[start:], empty) {
		p.skip(empty)
		return p.emptyExpr
	}
	// Most others are one of a few expressions, which end at the first ')'.
	if end := strings.IndexByte(p.src[start:], ')'); end >= 0 {
		if known, ok := p.nodes[p.src[start:start+end+1]]; ok {
			p.seek(start + end + 1)
			return known
		}
	}
	end, problem := source.SkipDebugNode(p.src, start, p.m.dialect)
	if problem != "" {
		p.failAt(end, "%s", problem)
	}
	text, n := p.src[start:end], p.debugFields()
	p.seek(end)
	if n == nil {
		m := textNode(&p.m.pool, debugNode, text)
		p.nodes[m.node.text] = m
		if text == empty {
			p.emptyExpr = m
		}
		return m
	}
	n.text = p.keep(text)
	if p.unit != nil || strings.Contains(text, "@") { // its text may mean something else elsewhere
		return Meta{node: n}
	}
	return Meta{node: p.m.pool.nodes.intern(append([]byte{byte(debugNode)}, text...), func() *node { return n })}
}

// nodeDefinition reads what follows "!N =" into n.
func (p *parser) nodeDefinition(n *node) {
	n.pool, n.distinct = &p.m.pool, p.eatWord("distinct")
	if p.peek() == '!' && isLetter(p.at(p.pos+1)) {
		read := p.debugNode().node
		n.kind, n.shape, n.elems = debugNode, read.shape, read.elems
		if read.shape == nil {
			n.text = read.text
		}
		return
	}
	p.need('!')
	n.kind, n.elems = tupleNode, p.tupleElems()
}

// unitNode returns the node that a number stands for in a unit, which may define it.
func (p *parser) unitNode(id uint32) Meta {
	span, local := p.unit.Node(id)
	if !local {
		return Meta{&p.m.numbered, id}
	}
	if known, ok := p.unitNodes[id]; ok {
		return known
	}
	resume, n := p.pos, new(node)
	p.unitNodes[id], p.pos = Meta{node: n}, int(span.Start)
	p.nodeDefinition(n)
	p.pos = resume
	switch {
	case n.distinct || n.shape != nil:
	case n.kind == tupleNode:
		p.unitNodes[id] = MetaTuple(n.elems...)
	default:
		p.unitNodes[id] = textNode(&p.m.pool, debugNode, n.text)
	}
	return p.unitNodes[id]
}

// attachment reads "!kind !node".
func (p *parser) attachment() attachment {
	start, end := p.pos+1, p.pos+1
	for source.NameChars[p.at(end)] || p.at(end) == '\\' {
		end++
	}
	if p.peek() != '!' || end == start || isDigit(p.src[start]) {
		p.expected("a metadata attachment")
	}
	p.seek(end)
	return attachment{p.src[start:end], p.node()}
}

// attachments reads those of an instruction, each after a comma.
func (p *parser) attachments() (dbg Meta, meta []attachment) {
	var buffer [4]attachment
	list := buffer[:0]
	for p.eat(',') {
		if a := p.attachment(); a.kind == "dbg" {
			dbg = a.meta
		} else {
			list = append(list, a)
		}
	}
	if len(list) > 0 {
		meta = p.f.arena.attachments.many(len(list))
		copy(meta, list)
	}
	return dbg, meta
}

// record reads "#dbg_kind(...)".
func (p *parser) record() {
	start := p.pos
	p.pos++
	name, _ := strings.CutPrefix(p.word(), "dbg_")
	kind, ok := recordKind(name)
	if !ok || p.src[start+1] != 'd' {
		p.failAt(start, "unknown kind of debug record")
	}
	r := p.recordOperands(kind, false)
	p.need(',')
	r.dbg = p.node()
	p.need(')')
}

func recordKind(name string) (RecordKind, bool) {
	for kind, known := range recordNames {
		if name == known {
			return RecordKind(kind), true
		}
	}
	return 0, false
}

// recordKindOf reports whether calls of g are records, and of which kind.
func recordKindOf(g *Global) (RecordKind, bool) {
	name, ok := strings.CutPrefix(g.intrinsic, "llvm.dbg.")
	if !ok {
		return 0, false
	}
	kind, ok := recordKind(name)
	return kind, ok && g.address.elem == recordSignature(kind)
}

func recordSignature(kind RecordKind) *Type {
	switch kind {
	case DebugLabel:
		return labelSignature
	case DebugAssign:
		return assignSignature
	}
	return valueSignature
}

var labelSignature, valueSignature, assignSignature = metadataSignature(1), metadataSignature(3), metadataSignature(6)

func metadataSignature(n int) *Type {
	params := make([]*Type, n)
	for i := range params {
		params[i] = metadataType
	}
	return FuncType(Void, params, false)
}

// recordOperands reads from the '(' up to the location, and queues the record for the next instruction.
func (p *parser) recordOperands(kind RecordKind, asCall bool) *Record {
	f := p.f
	r := f.arena.records.one()
	r.fn, r.next, r.kind, f.hasRecords = f, r, kind, true
	p.block.trailing = f.joinRecords(p.block.trailing, r)
	before := func(c byte) {
		if p.need(c); asCall {
			p.needWord("metadata")
		}
	}
	before('(')
	if kind == DebugLabel {
		r.variable = p.node()
		return r
	}
	base := len(p.values)
	r.list = p.describedValues()
	before(',')
	r.variable = p.node()
	before(',')
	r.expr = p.node()
	if kind == DebugAssign {
		before(',')
		r.assignID = p.node()
		if before(','); p.describedValues() {
			p.failAt(p.pos, "an address cannot be a list")
		}
		before(',')
		r.storeExpr = p.node()
	}
	r.args = f.arena.described.many(len(p.values) - base)
	copy(r.args, p.values[base:])
	p.values = p.values[:base]
	return r
}

// describedValues pushes the operands of a record, and reports whether they are a list.
func (p *parser) describedValues() bool {
	const list = "!DIArgList"
	switch {
	case p.peek() != '!':
		p.pushTypedValue()
	case strings.HasPrefix(p.src[p.pos:], list):
		p.skip(list)
		p.need('(')
		p.list(')', p.pushTypedValue)
		return true
	default:
		p.node()
		p.values = append(p.values, nil)
	}
	return false
}
