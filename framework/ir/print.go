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

func (p *printer) constant(v *Value) {
	switch v.op {
	case GlobalAddress:
		p.put("@")
		p.put(v.name)
		p.noteGlobal(v.Global())
	case ConstAggregate:
		p.aggregate(v)
	case ConstExpr:
		p.expression(v)
	case MetadataArg:
		p.meta(v.rare.meta)
	case BlockAddress:
		p.text("blockaddress(@", v.Arg(0).name, ", %", v.name, ")")
	case ConstFloat:
		if p.dialect.Release >= roundingRelease {
			p.put(roundedFloatText(v))
		} else {
			p.put(v.name)
		}
	case ConstOther:
		if len(v.args) == 0 {
			p.put(v.name)
			return
		}
		if p.text(v.name, " "); len(v.args) == 1 {
			p.value(v.Arg(0))
		} else {
			p.put("(")
			p.operands(v.args)
			p.put(")")
		}
	default:
		p.put(v.name)
	}
}

// longestSpelledSplat keeps a few bytes of input from becoming gigabytes of output.
const longestSpelledSplat = 1 << 16

// shuffledSplat spells a splat as LLVM did before it had the word.
func (p *printer) shuffledSplat(v *Value) {
	p.put("shufflevector (")
	p.typ(v.typ)
	p.put(" insertelement (")
	p.operand(Poison(v.typ))
	p.put(", ")
	p.operand(v.Arg(0))
	p.put(", i32 0), ")
	p.operand(Poison(v.typ))
	p.put(", ")
	p.operand(Zero(v.typ.WithScalar(I32)))
	p.put(")")
}

func (p *printer) aggregate(v *Value) {
	t := v.typ
	switch {
	case v.rare.bytes != "":
		p.out = append(source.AppendEscaped(append(p.out, `c"`...), v.rare.bytes), '"')
		return
	case v.rare.splat && p.dialect.Release < 18 && (t.scalable || t.count > longestSpelledSplat):
		p.shuffledSplat(v)
		return
	case v.rare.splat && (t.scalable || p.dialect.Release >= 20 || t.count > longestSpelledSplat):
		p.put("splat (")
		p.operand(v.Arg(0))
		p.put(")")
		return
	}
	open, end := "{ ", " }"
	switch {
	case t.kind == ArrayKind:
		open, end = "[", "]"
	case t.kind == VectorKind:
		open, end = "<", ">"
	case t.packed:
		open, end = "<{ ", " }>"
	}
	p.put(open)
	for i := range t.Len() {
		if i > 0 {
			p.put(", ")
		}
		p.operand(p.as(v.Elem(i), t.Field(i)))
	}
	p.put(end)
}

func (p *printer) expression(v *Value) {
	op := v.ExprOp()
	p.text(op.String(), " ")
	p.out = v.flags.appendTo(p.out)
	if op == ICmp || op == FCmp {
		p.text(v.pred.String(), " ")
	}
	if p.text(v.rare.inRange, "("); op == GEP {
		p.typ(v.elem)
		p.put(", ")
	}
	for i := range v.args {
		if i > 0 {
			p.put(", ")
		}
		if i > 0 && i == v.rare.inRangeAt {
			p.put("inrange ")
		}
		arg := v.Arg(i)
		if op == GEP && i == 0 && p.dialect.TypedPointers {
			arg = p.as(arg, typedPointer(v.elem, arg.typ.AddrSpace()))
		}
		p.operand(arg)
	}
	if p.indices(v); op.IsCast() {
		p.put(" to ")
		p.typ(v.typ)
	}
	p.put(")")
}

func (p *printer) indices(v *Value) {
	for _, index := range v.extra().indices {
		p.put(", ")
		p.number(uint64(index))
	}
}

// Mangled returns t as the name of an overloaded intrinsic spells it: "i32", "p0" or "v4f32".
func (t *Type) Mangled() string {
	switch t.kind {
	case FloatKind:
		switch t {
		case bfloatType:
			return "bf16"
		case ppc128Type:
			return "ppcf128"
		}
		return "f" + strconv.Itoa(t.bits)
	case PointerKind, ArrayKind, VectorKind:
		text := string("pav"[t.kind-PointerKind]) + strconv.FormatUint(t.count, 10)
		if t.scalable {
			text = "nx" + text
		}
		if t.elem != nil {
			text += t.elem.Mangled()
		}
		return text
	case StructKind, FuncKind:
		if t.named {
			return "s_" + t.Name() + "s"
		}
		text, end := "sl_", "s"
		if t.kind == FuncKind {
			text, end = "f_"+t.elem.Mangled(), "f"
		}
		for _, field := range t.fields {
			text += field.Mangled()
		}
		if t.variadic {
			text += "vararg"
		}
		return text + end
	case VoidKind:
		return "isVoid"
	}
	return t.text
}
