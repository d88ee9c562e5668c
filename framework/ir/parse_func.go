package ir

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// scope is what the parser knows of the function that it is reading.
type scope struct {
	f      *Func
	block  *Block
	header Global // as its own text gives it

	numbered   []local
	named      nameTable[local]
	denseLimit int // higher numbers are kept with the names
	next       int // the number of the next value or block without a name
	forwards   []*Value
	blocks     []*Block
	incoming   []*Block // the blocks that the phis name, in order
	edgeOrder

	unit      *source.Module // what came with the function, if anything did
	unitNodes map[uint32]Meta
}

// A local is what a name stands for: values and blocks share their names.
type local struct {
	value *Value
	block *Block
}

// A localName is a number, or if that is negative a name.
type localName struct {
	number int
	name   string
}

func (n localName) String() string {
	if n.number < 0 {
		return "%" + n.name
	}
	return "%" + strconv.Itoa(n.number)
}

func (p *parser) beginFunction(f *Func, size int) {
	clear(p.numbered)
	p.named.empty()
	p.f, p.block, p.next, p.denseLimit = f, nil, 0, size+1024
	p.numbered, p.forwards, p.blocks, p.incoming = p.numbered[:0], p.forwards[:0], p.blocks[:0], p.incoming[:0]
}

func (p *parser) localName(at int) localName {
	if isDigit(p.at(at)) {
		return localName{number: int(p.digits(at, math.MaxInt32))}
	}
	return localName{-1, source.Canonical(p.spelledAt(at))}
}

func (p *parser) find(n localName) local {
	switch {
	case uint(n.number) < uint(len(p.numbered)):
		return p.numbered[n.number]
	case n.number < 0:
		return p.named.get(n.name)
	case n.number >= p.denseLimit:
		return p.named.get(strconv.Itoa(n.number))
	}
	return local{}
}

func (p *parser) bind(n localName, l local) {
	switch {
	case n.number < 0:
		p.named.set(n.name, l)
	case n.number >= p.denseLimit:
		p.named.set(strconv.Itoa(n.number), l)
	default:
		if n.number >= len(p.numbered) {
			p.numbered = slices.Grow(p.numbered, n.number+1-len(p.numbered))[:n.number+1]
		}
		p.numbered[n.number] = l
	}
}

var unnamed = localName{number: -1}

// claim gives a definition its number, if it has no name, and checks the order of numbers.
func (p *parser) claim(n localName, at int) localName {
	switch {
	case n == unnamed:
		n.number = p.next
	case n.number < 0:
		return n
	case n.number < p.next:
		p.failAt(at, "%s is out of order: the next number is %d or more", n, p.next)
	}
	p.next = n.number + 1
	return n
}

func (p *parser) define(n localName, v *Value) {
	n = p.claim(n, int(v.pos))
	switch old := p.find(n); {
	case old == local{}:
	case old.block != nil && !old.block.placed:
		p.failAt(int(old.block.pos), "%s is not a block", n)
	case old.block != nil || old.value.op != opForward:
		p.failAt(int(v.pos), "%s is defined twice", n)
	case !old.value.typ.fits(v.typ):
		p.failAt(int(old.value.pos), "%s is a %s, not a %s", n, v.typ, old.value.typ)
	default:
		old.value.heir = v
	}
	v.name, v.seq = n.name, int32(n.number)
	p.bind(n, local{value: v})
}

// value reads an operand of type t.
func (p *parser) value(t *Type) *Value {
	if p.peek() != '%' {
		return p.constant(t)
	}
	start := p.pos
	n := p.localName(start + 1)
	l := p.find(n)
	switch {
	case l.value != nil:
		if l.value.typ != t && !l.value.typ.fits(t) {
			p.failAt(start, "%s is a %s, not a %s", n, l.value.typ, t)
		}
		return l.value
	case l.block != nil || !t.isValueType():
		p.failAt(start, "%s cannot be used as a %s", n, t)
	}
	v := p.f.arena.values.one()
	v.op, v.typ, v.pos, v.name, v.seq = opForward, t, int32(start), n.name, int32(n.number)
	p.forwards = append(p.forwards, v)
	p.bind(n, local{value: v})
	return v
}

func (p *parser) typedValue() *Value { return p.value(p.typ()) }

func (p *parser) pushTypedValue() {
	v := p.typedValue()
	p.values = append(p.values, v)
}

func (p *parser) blockNamed(n localName, at int) *Block {
	l := p.find(n)
	if l.value != nil {
		if l.value.op == opForward && p.at(at) != '%' {
			at = int(l.value.pos)
		}
		p.failAt(at, "%s is used both as a block and as a value", n)
	}
	if l.block == nil {
		l.block = p.f.arena.blocks.one()
		l.block.fn, l.block.name, l.block.pos, l.block.id = p.f, n.name, int32(at), int32(n.number)
		p.blocks = append(p.blocks, l.block)
		p.bind(n, l)
	}
	return l.block
}

func (p *parser) blockRef() *Block {
	start := p.pos
	if p.peek() != '%' {
		p.expected("a block")
	}
	return p.blockNamed(p.localName(start+1), start)
}

// function reads the definition that starts at pos and ends at end.
func (p *parser) function(f *Func, end int) {
	p.beginFunction(f, end-p.pos)
	start, header := p.pos, &p.header
	*header = Global{module: p.m, keywords: header.keywords[:0]}
	p.functionHead(header, func(t *Type) {
		v, n := f.newValue(Param, t), unnamed
		v.bits, v.pos = uint64(len(f.params)), int32(p.pos)
		if p.peek() == '%' {
			n = p.localName(p.pos + 1)
		}
		f.params = append(f.params, v)
		p.define(n, v)
	})
	p.functionRest(header)
	f.global = p.moduleGlobal(header.address.name)
	for _, g := range p.m.nameless { // any of the right type will do
		if header.address.name == "" && g.address.elem == header.address.elem {
			f.global = g
		}
	}
	if !header.defined || f.global == nil || !f.global.defined || f.global.address.elem != header.address.elem {
		p.failAt(start, "the module defines no function @%s of type %s", header.address.name, header.address.elem)
	}
	f.header, f.dbg, f.personality = header.address.call, header.address.dbg, header.personality
	f.head, f.firstNumber = p.since(start), int32(p.next)
	if p.unit != nil && !p.m.whole && header.needsUnit() { // then its text cannot be copied
		p.pos = start
		p.ownHeader()
		f.ownHeader.edited = true
	}

	p.need('{')
	for p.basicBlock(); p.peek() != '}' && !p.atWord("uselistorder"); {
		p.basicBlock()
	}
	for p.eatWord("uselistorder") {
		p.useListOrder()
	}
	if p.need('}'); p.pos < end {
		p.expected("a definition or a declaration")
	}
	p.checkDefined()
	p.connect()
	p.takeAddresses(start)
}

func (p *parser) useListOrder() {
	if p.eatWord("label") {
		p.blockRef()
	} else {
		p.typedValue()
	}
	p.need(',')
	p.need('{')
	p.list('}', func() { p.number(math.MaxUint32) })
}

// label reads the label at pos, if there is one.
func (p *parser) label() localName {
	start := p.pos
	end := source.SkipName(p.src, start)
	if end <= start || p.at(end) != ':' {
		return unnamed
	}
	n := localName{-1, source.Canonical(p.src[start:end])}
	if isDigit(p.src[start]) {
		if isNumber(n.name) {
			n = p.localName(start)
		} else {
			n.name = source.Quote(n.name)
		}
	}
	p.seek(end + 1)
	return n
}

func (p *parser) basicBlock() {
	f, start := p.f, p.pos
	n := p.claim(p.label(), start)
	b := p.blockNamed(n, start)
	if b.placed {
		p.failAt(start, "%s is defined twice", n)
	}
	b.placed, b.pos, b.id, b.prev = true, int32(start), f.numBlocks, f.last
	f.numBlocks++
	if f.last == nil {
		f.first = b
	} else {
		f.last.next = b
	}
	f.last, p.block = b, b
	for b.last == nil || !b.last.op.IsTerminator() {
		p.statement()
	}
}

// statement reads an instruction or a record.
func (p *parser) statement() {
	start, n := p.pos, unnamed
	switch p.peek() {
	case '#':
		p.record()
		return
	case '%':
		n = p.localName(start + 1)
		p.need('=')
	}
	v := p.instruction(start)
	if v == nil || v.typ == Void {
		if n != unnamed {
			p.failAt(start, "%s names an instruction that has no result", n)
		}
		if v == nil {
			return
		}
	} else {
		p.define(n, v)
	}
	if p.peek() == ',' {
		v.dbg, v.meta = p.attachments()
	}
	b := p.block
	v.block, v.prev, v.records, b.trailing = b, b.last, b.trailing, nil
	if b.last == nil {
		b.first = v
	} else {
		b.last.next = v
	}
	b.last = v
}

func (p *parser) checkDefined() {
	at, name := int32(math.MaxInt32), unnamed
	if i := slices.IndexFunc(p.forwards, func(v *Value) bool { return v.heir == nil }); i >= 0 {
		v := p.forwards[i]
		at, name = v.pos, localName{int(v.seq), v.name}
	}
	if i := slices.IndexFunc(p.blocks, (*Block).IsRemoved); i >= 0 && p.blocks[i].pos < at {
		b := p.blocks[i]
		at, name = b.pos, localName{int(b.id), b.name}
	}
	if name != unnamed {
		p.failAt(int(at), "%s is not defined", name)
	}
}

// connect fills in what needs the whole function: edges, phi inputs, forward references and uses.
func (p *parser) connect() {
	f, incoming := p.f, p.incoming
	f.listPreds()
	for b := f.first; b != nil; b = b.next {
		for v := b.first; v != nil; v = v.next {
			if v.op == Phi {
				p.matchInputs(v, incoming[:len(v.args)])
				incoming = incoming[len(v.args):]
			}
			for i := range v.args {
				o := &v.args[i]
				if o.value.op == opForward {
					o.value = o.value.heir
				}
				o.link()
			}
			if v.records != nil {
				resolveRecords(v)
			}
		}
		if last := b.last; last.meta != nil {
			b.setWeights(decodeWeights(last.Meta("prof")))
		}
	}
	f.settledValues, f.settledBlocks = f.numValues, f.numBlocks
}

func resolveRecords(v *Value) {
	for r := range v.Records() {
		for i, arg := range r.args {
			if arg != nil && arg.op == opForward {
				r.args[i] = arg.heir
			}
		}
	}
}

// matchInputs lines a phi's inputs up with the edges into its block. The first phi gives the edges their order.
func (p *parser) matchInputs(phi *Value, from []*Block) {
	b := phi.block
	if phi != b.first && slices.EqualFunc(from, b.preds, func(from *Block, e Edge) bool { return from == e.From }) {
		return
	}
	order, stray := p.match(b, from)
	switch {
	case stray >= 0 && b.HasPred(from[stray]):
		p.failAt(int(phi.pos), "this phi has more inputs from %s than there are edges", p.spelling(from[stray]))
	case stray >= 0:
		p.failAt(int(phi.pos), "this phi has an input from %s, which does not lead here", p.spelling(from[stray]))
	case len(from) < len(b.preds):
		p.failAt(int(phi.pos), "this phi has %d inputs, but %d edges lead here", len(from), len(b.preds))
	case phi == b.first:
		p.reorder(b, order)
		return
	}
	inputs := slices.Clone(phi.args)
	for i, edge := range order {
		phi.args[edge].value = inputs[i].value
	}
	phi.rare = &rare{phiOrder: slices.Clone(order)}
}

// spelling returns the label that the text gives b.
func (p *parser) spelling(b *Block) string {
	if i := slices.Index(p.numbered, local{block: b}); i >= 0 {
		return localName{number: i}.String()
	}
	return "%" + b.name
}

// takeAddresses marks the blocks that the module's blockaddress constants name.
func (p *parser) takeAddresses(at int) {
	f := p.f
	f.taken = p.m.taken[f.global]
	var labels map[string]string
	if p.unit != nil {
		labels = p.unit.Labels()
	}
	for range labels { // a pass may have taken more
		if label := newAddressLabel + strconv.Itoa(len(f.taken)); labels[label] != "" {
			f.taken = append(slices.Clip(f.taken), p.m.blockAddress(f.global, label))
		}
	}
	for _, address := range f.taken {
		label, exists := strings.CutPrefix(cmp.Or(labels[address.name], "%"+address.name), "%")
		if !exists {
			continue
		}
		n := localName{-1, source.Canonical(label)}
		if number, err := strconv.Atoi(label); err == nil && number >= 0 {
			n = localName{number: number}
		}
		b := p.find(n).block
		if b == nil || b == f.first {
			p.failAt(at, "a blockaddress names %s, which is not a block of this function other than its entry", n)
		}
		b.address = address
	}
}
