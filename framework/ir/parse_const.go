package ir

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

func (p *parser) typedConstant() *Value { return p.constant(p.typ()) }

// constant reads a constant, which must be of type t.
func (p *parser) constant(t *Type) *Value {
	start := p.pos
	v := p.anyConstant(t)
	if !v.typ.fits(t) {
		p.failAt(start, "this is a %s, not a %s", v.typ, t)
	}
	return v
}

// anyConstant reads a constant. Its type is t unless the text says otherwise.
func (p *parser) anyConstant(t *Type) *Value {
	start := p.pos
	switch c := p.peek(); {
	case c == '@':
		return &p.global().address
	case isDigit(c) || c == '-' || c == '+':
		return p.numeric(t)
	case c == '{' || c == '[' || c == '<':
		return p.aggregate(t)
	case c == 'c' && p.at(start+1) == '"':
		p.pos++
		elem := I8
		if t.kind == ArrayKind && t.elem.kind == ByteKind && t.elem.bits == 8 {
			elem = t.elem
		}
		return bytesConst(&p.m.pool, elem, strings.Clone(source.Unquote(p.quoted())))
	case c == 'f' && p.at(start+1) == '0':
		return p.float(t)
	}
	word := p.word()
	switch word {
	case "true", "false":
		return Bool(word == "true")
	case "null", "none", "zeroinitializer", "undef", "poison":
		switch {
		case word == "null" && !t.IsPointer() || word == "none" && t != tokenType || !t.isValueType():
			p.failAt(start, "%s is not a %s", word, t)
		case word == "undef":
			return Undef(t)
		case word == "poison":
			return Poison(t)
		}
		return Zero(t)
	}
	p.enter()
	defer p.leave()
	return p.compoundConstant(word, t, start)
}

func (p *parser) global() *Global {
	start := p.pos
	if p.early {
		p.failAt(start, "the address of a global cannot stand here")
	}
	name := p.name()
	g := p.lookupGlobal(name)
	if g == nil {
		p.needRead(start, "@", name)
		p.failAt(start, "@%s is not defined", name)
	}
	return g
}

func (p *parser) lookupGlobal(name string) *Global {
	if p.f == nil || len(p.f.added) == 0 {
		return p.moduleGlobal(name)
	}
	return p.f.lookup(name)
}

func (p *parser) moduleGlobal(name string) *Global {
	if p.inputNames {
		return p.m.inputGlobal(name)
	}
	return p.m.byName[name]
}

func (p *parser) compoundConstant(word string, t *Type, start int) *Value {
	switch word {
	case "splat":
		if !t.IsVector() {
			p.failAt(start, "a splat is a vector, not a %s", t)
		}
		p.need('(')
		elem := p.typedConstant()
		p.need(')')
		return splat(t.WithScalar(p.checkedElement(elem, t.elem, start).typ), elem)
	case "blockaddress":
		p.need('(')
		if p.peek() != '@' {
			p.expected("a function")
		}
		g := p.global()
		if p.need(','); p.peek() != '%' || g.kind != function || !g.defined {
			p.expected("a block of a function that is defined")
		}
		label := p.name()
		p.need(')')
		return p.m.blockAddress(g, label)
	case "dso_local_equivalent", "no_cfi":
		if p.peek() != '@' {
			p.expected("a global")
		}
		target := &p.global().address
		return compound(Value{op: ConstOther, typ: target.typ, name: strings.Clone(word)}, rare{}, target)
	case "ptrauth":
		p.need('(')
		var args []*Value
		p.list(')', func() { args = append(args, p.typedConstant()) })
		if len(args) < 2 {
			p.failAt(start, "ptrauth takes a pointer and a key")
		}
		return compound(Value{op: ConstOther, typ: args[0].typ, name: "ptrauth"}, rare{}, args...)
	}
	if len(word) > 3 && (word[0] == 'u' || word[0] == 's') && word[1:3] == "0x" && (t.IsInt() || t.kind == ByteKind) {
		if n, ok := new(big.Int).SetString(word[3:], 16); ok {
			if word[0] == 's' && n.Sign() > 0 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
			}
			return BigInt(t, n)
		}
	}
	op := opcode(word)
	if !op.IsBinary() && !op.IsCast() && !slices.Contains(
		[]Op{GEP, ICmp, FCmp, Select, FNeg, ExtractElement, InsertElement, ShuffleVector, ExtractValue, InsertValue}, op) {
		p.pos = start
		p.expected("a value")
	}
	return p.expression(op, start)
}

func (p *parser) expression(op Op, start int) *Value {
	v, extra := Value{op: op, flags: p.flags(op)}, rare{}
	if op == ICmp || op == FCmp {
		v.pred = p.predicate(op)
	}
	if op == GEP && p.eatWord("inrange") {
		extra.inRange = "inrange(" + p.parenthesised() + ") "
	}
	p.need('(')
	if op == GEP {
		v.elem = p.typ()
		p.need(',')
	}
	var args []*Value
	for more := true; more; more = p.eat(',') {
		if isDigit(p.peek()) && (op == ExtractValue || op == InsertValue) {
			extra.indices = append(extra.indices, int(p.number(math.MaxInt32)))
			continue
		}
		if op == GEP && p.eatWord("inrange") {
			extra.inRangeAt = len(args)
		}
		args = append(args, p.typedConstant())
	}
	if op.IsCast() {
		p.needWord("to")
		v.typ = p.typ()
		op = spelledCast(op, args[0].typ, v.typ)
	}
	p.need(')')
	t, problem := resultType(op, v.typ, v.elem, extra.indices, args)
	if problem != "" {
		p.failAt(start, "%s", problem)
	}
	v.op, v.bits, v.typ = ConstExpr, uint64(op), t
	return compound(v, extra, args...)
}

func (p *parser) checkedElement(elem *Value, t *Type, at int) *Value {
	if !elem.typ.fits(t) {
		p.failAt(at, "this element is a %s, not a %s", elem.typ, t)
	}
	return elem
}

func (p *parser) aggregate(t *Type) *Value {
	start := p.pos
	kind, end, packed := VectorKind, byte('>'), p.eat('<')
	switch {
	case p.eat('{'):
		kind, end = StructKind, '}'
	case !packed:
		p.need('[')
		kind, end = ArrayKind, ']'
	}
	if t.kind != kind || kind == StructKind && t.packed != packed || t.scalable {
		p.failAt(start, "this constant is not a %s", t)
	}
	p.enter()
	base := len(p.values)
	p.list(end, func() {
		at, i := p.pos, len(p.values)-base
		if i == t.Len() {
			p.failAt(at, "a %s has only %d elements", t, i)
		}
		elem := p.checkedElement(p.typedConstant(), t.Field(i), at)
		p.values = append(p.values, elem)
	})
	p.leave()
	if kind == StructKind && packed {
		p.need('>')
	}
	if n := len(p.values) - base; n != t.Len() {
		p.failAt(start, "a %s has %d elements, not %d", t, t.Len(), n)
	}
	if kind == ArrayKind && t.count == 0 { // LLVM reads [] as undef or poison, by release, so it keeps its spelling
		return compound(Value{op: ConstAggregate, typ: t}, rare{})
	}
	v := Aggregate(t, p.values[base:]...)
	p.values = p.values[:base]
	return v
}

// maxDigits bounds the quadratic cost of reading a decimal number.
const maxDigits = 100_000

func (p *parser) numeric(t *Type) *Value {
	src, start := p.src, p.pos
	i, n := start, int64(0)
	if src[i] == '-' {
		i++
	}
	first := i
	for ; i < len(src) && isDigit(src[i]); i++ {
		n = n*10 + int64(src[i]-'0')
	}
	switch next := p.at(i); {
	case next == '.' || next == 'x' || src[start] == '+' || i == first && isLetter(next):
		return p.float(t)
	case i == first || next == ':':
		p.expected("a value")
	case t.kind != IntKind && t.kind != ByteKind:
		p.failAt(start, "an integer is not a %s", t)
	case i-first > maxDigits:
		p.failAt(start, "a number may have %d digits at most", maxDigits)
	}
	p.seek(i)
	if i-first > 18 {
		wide, _ := new(big.Int).SetString(src[start:i], 10)
		return BigInt(t, wide)
	}
	if first > start {
		n = -n
	}
	return Int(t, n)
}

func (p *parser) float(t *Type) *Value {
	start := p.pos
	text := p.src[start:p.floatEnd(start)]
	p.seek(start + len(text))
	if !t.IsFloat() {
		p.failAt(start, "%.60s is not a %s", text, t)
	}
	bits, ok := floatBits(t, text)
	// A module may not name its producer, so whatever LLVM 23 prints is read in any.
	isDecimal := strings.Trim(text, "0123456789+-.eE") == ""
	if !ok && (!isDecimal || isPrintedDecimal(text) || p.m.dialect.Release >= roundingRelease) {
		bits, ok = roundedFloatBits(t, text)
	}
	if !ok {
		p.failAt(start, "%.60s is not exactly a %s", text, t)
	}
	return FloatFromBits(t, bits)
}

// floatEnd returns the end of the floating-point literal at start.
func (p *parser) floatEnd(start int) int {
	for end := start + 1; ; end++ {
		c, before := p.at(end), p.src[end-1]|0x20
		switch {
		case isDigit(c) || isLetter(c) || c == '.':
		case (c == '+' || c == '-') && (before == 'e' || before == 'p'):
		case c == '(' && before == 'n': // the payload of a NaN
			return end + strings.IndexByte(p.src[end:], ')') + 1
		default:
			return end
		}
	}
}

// floatBits reads a literal as LLVM did up to release 22.
func floatBits(t *Type, text string) (*big.Int, bool) {
	digits, hex := strings.CutPrefix(text, "0x")
	if hex && digits != "" {
		if i := strings.IndexByte("HRKLM", digits[0]); i >= 0 {
			if digits = digits[1:]; t.bits == 128 && len(digits) >= 16 {
				digits = digits[16:] + digits[:16] // the low half comes first
			} else if t.bits == 128 {
				digits += "0000000000000000"
			} else if t == fp80Type && len(digits) < 20 {
				split := min(4, len(digits))
				digits = digits[:split] + strings.Repeat("0", 16-len(digits[split:])) + digits[split:]
			}
			bits, ok := new(big.Int).SetString(digits, 16)
			return bits, ok && bits.Sign() >= 0 && bits.BitLen() <= t.bits &&
				t == [...]*Type{halfType, bfloatType, fp80Type, fp128Type, ppc128Type}[i]
		}
	}
	wide, err := strconv.ParseUint(digits, 16, 64)
	if !hex {
		if !strings.Contains(text, ".") || strings.ContainsAny(text, "xX") {
			return nil, false
		}
		var x float64
		if x, err = strconv.ParseFloat(text, 64); math.IsInf(x, 0) {
			err = nil
		}
		wide = math.Float64bits(x)
	}
	if err != nil || t.bits > 64 {
		return nil, false
	}
	bits, exact := narrowFloat(t, wide)
	return new(big.Int).SetUint64(bits), exact
}
