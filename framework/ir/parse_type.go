package ir

import (
	"math"
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

type arrayKey struct {
	n    uint64
	elem *Type
}

func keywordType(word string) *Type {
	switch word {
	case "i32":
		return I32
	case "i64":
		return I64
	case "i8":
		return I8
	case "i1":
		return I1
	case "i16":
		return I16
	case "ptr":
		return Ptr
	case "void":
		return Void
	case "double":
		return F64
	case "float":
		return F32
	case "label":
		return labelType
	case "metadata":
		return metadataType
	case "token":
		return tokenType
	case "half":
		return halfType
	case "bfloat":
		return bfloatType
	case "x86_fp80":
		return fp80Type
	case "fp128":
		return fp128Type
	case "ppc_fp128":
		return ppc128Type
	case "x86_amx":
		return amxType
	case "x86_mmx":
		return mmxType
	}
	if len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && isDigit(word[1]) {
		if bits, err := strconv.Atoi(word[1:]); err == nil && bits >= 1 && bits <= maxIntBits {
			if word[0] == 'b' {
				return byteType(bits)
			}
			return IntType(bits)
		}
	}
	return nil
}

// typ reads the type of a value.
func (p *parser) typ() *Type {
	start := p.pos
	t := p.anyType()
	if t == Void {
		p.failAt(start, "only the result of a function can be void")
	}
	return t
}

// commonType reads one of the types that most operands have, if nothing follows that could be part of it.
func (p *parser) commonType() *Type {
	if p.pos+5 > len(p.src) || p.lowering {
		return nil
	}
	var t *Type
	text := p.src[p.pos : p.pos+5]
	switch text[:3] {
	case "ptr":
		t = Ptr
	case "i32":
		t = I32
	case "i64":
		t = I64
	default:
		return nil
	}
	switch next := text[4]; {
	case text[3] == ',':
		p.pos += 3
	case text[3] == ' ' && (next == '%' || next == '@' || next == 'n' || isDigit(next)):
		p.pos += 4
	default:
		return nil
	}
	return t
}

func (p *parser) anyType() *Type {
	t := p.commonType()
	if t != nil {
		return t
	}
	if isLetter(p.peek()) {
		word := p.peekWord()
		if t = keywordType(word); t != nil {
			p.skip(word)
			if t == Ptr && p.atWord("addrspace") {
				t = PointerType(p.addrSpace(0))
			}
			if p.lowering {
				t = p.m.inDialect(t)
			}
		}
	}
	if t == nil {
		t = p.compositeType()
	}
	if c := p.peek(); c == '*' || c == '(' || c == 'a' {
		return p.typeSuffixes(t)
	}
	return t
}

func (p *parser) typeSuffixes(t *Type) *Type {
	defer func(depth int) { p.depth = depth }(p.depth)
	for ; ; p.enter() {
		start := p.pos
		switch {
		case p.peek() == '(':
			t = p.funcType(t)
		case p.peek() == '*' || p.atWord("addrspace"):
			space := p.addrSpace(0)
			if !p.eat('*') { // it is the address space of what follows
				p.pos = start
				return t
			}
			if t == Void || t == labelType || t == metadataType || t == tokenType {
				p.failAt(start, "there are no pointers to %s", t)
			}
			t = p.m.pointerTo(t, space)
		default:
			return t
		}
	}
}

func (p *parser) addrSpace(otherwise int) int {
	if !p.eatWord("addrspace") {
		return otherwise
	}
	p.need('(')
	var space int
	if start := p.pos; p.peek() == '"' {
		switch l, name := p.m.layout, p.quoted(); name {
		case `"A"`:
			space = l.allocaSpace
		case `"G"`:
			space = l.globalSpace
		case `"P"`:
			space = l.programSpace
		default:
			named, ok := l.spaceNames[source.Unquote(name)]
			if !ok {
				p.failAt(start, "unknown address space")
			}
			space = named
		}
	} else {
		space = int(p.number(1<<24 - 1))
	}
	p.need(')')
	return space
}

func (p *parser) compositeType() *Type {
	start := p.pos
	if p.peek() == '%' {
		name := p.name()
		t := p.m.types[name]
		if t == nil {
			p.needRead(start, "%", name)
			p.failAt(start, "the type %%%s is not defined", name)
		}
		return t
	}
	p.enter()
	defer p.leave()
	if fields, packed, ok := p.structBody(); ok {
		return p.composite(nil, fields, packed, func() *Type { return structType(fields, packed) })
	}
	switch {
	case p.eat('['):
		n := p.number(math.MaxUint64)
		p.needWord("x")
		key := arrayKey{n, p.elementType()}
		p.need(']')
		if p.arrays[key] == nil {
			p.arrays[key] = arrayType(n, key.elem)
		}
		return p.arrays[key]
	case p.eat('<'):
		scalable := p.eatWord("vscale")
		if scalable {
			p.needWord("x")
		}
		n := p.number(math.MaxUint32)
		p.needWord("x")
		elem := p.typ()
		p.need('>')
		if n == 0 || !elem.IsInt() && !elem.IsFloat() && !elem.IsPointer() && elem.kind != TargetKind && elem.kind != ByteKind {
			p.failAt(start, "there is no vector of %d %s", n, elem)
		}
		return vectorType(n, elem, scalable)
	case p.eatWord("target"):
		return p.targetType()
	}
	p.expected("a type")
	return nil
}

func (p *parser) elementType() *Type {
	start := p.pos
	t := p.typ()
	if !t.isValueType() || t == tokenType {
		p.failAt(start, "%s cannot be an element or a field", t)
	}
	return t
}

// structBody reads "{...}" or "<{...}>", if that is what follows. The fields last until the next type is read.
func (p *parser) structBody() (fields []*Type, packed, ok bool) {
	start := p.pos
	if packed = p.eat('<'); !p.eat('{') {
		p.pos = start
		return nil, false, false
	}
	base := len(p.types)
	p.list('}', func() {
		t := p.elementType()
		p.types = append(p.types, t)
	})
	if packed {
		p.need('>')
	}
	fields, p.types = p.types[base:], p.types[:base]
	return fields, packed, true
}

func (p *parser) funcType(result *Type) *Type {
	if result.kind == FuncKind || result == labelType {
		p.failAt(p.pos, "a function cannot return %s", result)
	}
	p.need('(')
	p.enter()
	base, variadic := len(p.types), false
	p.list(')', func() {
		if variadic {
			p.expected("')'")
		}
		if variadic = p.eatWord("..."); !variadic {
			t := p.typ()
			p.types = append(p.types, t)
		}
	})
	p.leave()
	t := p.signature(result, p.types[base:], variadic)
	p.types = p.types[:base]
	return t
}

func (p *parser) targetType() *Type {
	p.need('(')
	t, text := &Type{kind: TargetKind}, "target("+p.quoted()
	for p.eat(',') {
		if isDigit(p.peek()) {
			text += ", " + strconv.FormatUint(p.number(math.MaxUint32), 10)
		} else {
			text += ", " + p.anyType().text
		}
	}
	p.need(')')
	t.pool, t.text = &p.m.pool, text+")"
	return p.m.pool.types.intern([]byte(t.text), func() *Type { return t })
}

// signature is FuncType, without building the type's text if the parser has seen it.
func (p *parser) signature(result *Type, params []*Type, variadic bool) *Type {
	return p.composite(result, params, variadic, func() *Type { return FuncType(result, params, variadic) })
}

// composite returns the type that is made of these parts. A struct has no result.
func (p *parser) composite(result *Type, fields []*Type, variant bool, build func() *Type) *Type {
	var buffer [128]byte
	key := appendIdentity(buffer[:0], result)
	for _, t := range fields {
		key = appendIdentity(key, t)
	}
	if variant {
		key = append(key, 0)
	}
	t := p.composites[string(key)]
	if t == nil {
		t = build()
		p.composites[string(key)] = t
	}
	return t
}
