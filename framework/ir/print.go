package ir

import (
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

// A printer appends IR text to out.
type printer struct {
	out     []byte
	dialect source.Dialect
	numbers *numbering

	// What the text needs after it, if it is a unit.
	isUnit  bool
	globals []*Global // the optional ones that it uses
	noted   map[*Global]bool
	nodeIDs map[*node]uint32
	nodes   []byte

	whole *Module    // if the text is that of a whole module, which numbers new nodes itself
	gaps  *[]nodeGap // if it does so later
	open  []*node    // being printed inline
}

func (m *Module) newPrinter(out []byte) *printer { return &printer{out: out, dialect: m.dialect} }

// numbering has the numbers of the values and blocks that have no name, by ID.
type numbering struct {
	values, blocks []int32
	version        uint64
}

func (f *Func) numbering() *numbering {
	if f.numbers != nil && f.numbers.version == f.version {
		return f.numbers
	}
	n := &f.arena.numbering
	n.values, n.blocks, n.version = zeroed(n.values, int(f.numValues)), zeroed(n.blocks, int(f.numBlocks)), f.version
	for _, param := range f.params {
		n.values[param.id] = param.seq // the header is printed as it was
	}
	next := f.firstNumber
	for b := f.first; b != nil; b = b.next {
		if b.name == "" {
			n.blocks[b.id] = next
			next++
		}
		for v := b.first; v != nil; v = v.next {
			if v.name == "" && v.typ != Void {
				n.values[v.id] = next
				next++
			}
		}
	}
	f.numbers = n
	return n
}

func (f *Func) newPrinter(out []byte) *printer {
	p := f.module.newPrinter(out)
	p.numbers = f.numbering()
	return p
}

// AppendText normalises and verifies f, and appends its text, followed by the
// globals and metadata that it brings to the module. It is for drivers.
func (f *Func) AppendText(out []byte) ([]byte, error) {
	f.Normalize()
	if err := f.Verify(); err != nil {
		return out, err
	}
	p := f.newPrinter(out)
	p.isUnit = true
	p.function(f)
	if g := f.ownHeader; g != nil && g.edited {
		if err := g.verify(); err != nil {
			return out, err
		}
	}
	for i := 0; i < len(p.globals); i++ { // printing one may note more
		if err := p.globals[i].verify(); err != nil {
			return out, err
		}
		p.put("\n")
		p.global(p.globals[i])
	}
	p.out = append(p.out, p.nodes...)
	p.labels(f)
	return p.out, nil
}

// labels says what has become of the blocks whose addresses are taken.
func (p *printer) labels(f *Func) {
	for address, b := range f.takenBlocks {
		p.text("\n", source.LabelComment, "%", address.name, " ")
		if b != nil {
			p.blockRef(b)
		} else {
			p.value(addressOfNoBlock(address))
		}
	}
}

// String returns f's definition as it stands, with new metadata spelled inline.
func (f *Func) String() string {
	p := f.newPrinter(nil)
	p.function(f)
	return string(p.out)
}

// String returns an instruction as it is printed, without indentation, and any other value with its type.
func (v *Value) String() string {
	if v == nil {
		return "<nil>"
	}
	p := v.newPrinter()
	if v.IsInstr() {
		p.instruction(v)
	} else {
		p.operand(v)
	}
	return string(p.out)
}

// Ref returns v as an operand is spelled, without its type: "%x", "@g" or "7".
func (v *Value) Ref() string {
	p := v.newPrinter()
	p.value(v)
	return string(p.out)
}

// detachedDialect is for what belongs to no function. Every release reads its floating-point literals.
var detachedDialect = source.Dialect{Release: roundingRelease - 1}

func (v *Value) newPrinter() *printer {
	if v.fn == nil {
		return &printer{dialect: detachedDialect}
	}
	return v.fn.newPrinter(nil)
}

// String returns b's label as an operand spells it.
func (b *Block) String() string {
	if b == nil {
		return "<nil>"
	}
	p := b.fn.newPrinter(nil)
	p.blockRef(b)
	return string(p.out)
}

// String returns m as an operand spells it.
func (m Meta) String() string {
	p := &printer{dialect: detachedDialect}
	p.meta(m)
	return string(p.out)
}

func (p *printer) put(s string) { p.out = append(p.out, s...) }

func (p *printer) text(parts ...string) {
	for _, part := range parts {
		p.put(part)
	}
}

func (p *printer) number(n uint64) {
	switch {
	case n < 10:
		p.out = append(p.out, byte('0'+n))
	case n < 100:
		p.out = append(p.out, byte('0'+n/10), byte('0'+n%10))
	case n < 1000:
		p.out = append(p.out, byte('0'+n/100), byte('0'+n/10%10), byte('0'+n%10))
	default:
		p.out = strconv.AppendUint(p.out, n, 10)
	}
}

func (p *printer) function(f *Func) {
	switch {
	case f.ownHeader != nil && f.ownHeader.edited:
		p.global(f.ownHeader)
	case f.module.whole && (f.global.edited || f.module.byInputName != nil) && f.global.body == f:
		p.global(f.global)
	default:
		p.put(f.head)
	}
	p.put(" ")
	p.body(f)
}

func (p *printer) body(f *Func) {
	p.put("{\n")
	for b := f.first; b != nil; b = b.next {
		if b != f.first {
			p.put("\n")
		}
		if b != f.first || b.name != "" {
			p.blockHeader(b)
		}
		for v := b.first; v != nil; v = v.next {
			if v.records != nil {
				for r := range v.Records() {
					p.record(r)
				}
			}
			p.put("  ")
			p.instruction(v)
			p.put("\n")
		}
	}
	p.put("}")
}

func (p *printer) blockHeader(b *Block) {
	if cap(p.out)-len(p.out) < len(p.out)/64 {
		p.out = slices.Grow(p.out, len(p.out)) // append alone would copy a huge function five times over
	}
	const padding = "                                                  "
	start := len(p.out)
	if b.name != "" {
		p.put(b.name)
	} else {
		p.number(uint64(p.numbers.blocks[b.id]))
	}
	p.put(":")
	for i, e := range b.preds {
		if i == 0 {
			p.text(padding[min(len(p.out)-start, len(padding)-1):], "; preds = ")
		} else {
			p.put(", ")
		}
		p.blockRef(e.From)
	}
	p.put("\n")
}

func (p *printer) blockRef(b *Block) {
	switch p.put("%"); {
	case b.name != "":
		p.put(b.name)
	case b.placed:
		p.number(uint64(p.numbers.blocks[b.id]))
	default:
		p.put("<removed>")
	}
}

func (p *printer) typ(t *Type) {
	if t.hasPtr && p.dialect.TypedPointers {
		t = t.typed()
	}
	p.put(t.text)
}

// operand prints a value with its type.
func (p *printer) operand(v *Value) {
	if v != nil {
		p.typ(v.typ)
		p.put(" ")
	}
	p.value(v)
}

func (p *printer) value(v *Value) {
	switch {
	case v == nil:
		p.put("<unset>")
	case v.fn == nil:
		p.constant(v)
	case v.name != "":
		p.put("%")
		p.put(v.name)
	case v.block != nil || v.op == Param:
		p.put("%")
		p.number(uint64(p.numbers.values[v.id]))
	default:
		p.put("%<removed>")
	}
}

func (p *printer) operands(args []operand) {
	for i := range args {
		if i > 0 {
			p.put(", ")
		}
		p.operand(args[i].value)
	}
}

func (p *printer) noteGlobal(g *Global) {
	if !g.optional || p.noted[g] {
		return
	}
	if p.noted == nil {
		p.noted = map[*Global]bool{}
	}
	p.noted[g] = true
	p.globals = append(p.globals, g)
}

func (p *printer) indices(v *Value) {
	for _, index := range v.extra().indices {
		p.put(", ")
		p.number(uint64(index))
	}
}
