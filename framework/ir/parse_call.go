package ir

import (
	"slices"
	"strings"
)

// pushArgument reads an argument of type t. A local value that is passed as metadata stands for itself.
func (p *parser) pushArgument(t *Type) {
	var arg *Value
	switch {
	case t != metadataType:
		arg = p.value(t)
	case p.peek() == '!':
		arg = p.meta().AsArg()
	default:
		if arg = p.typedValue(); arg.IsConst() {
			arg = MetaConst(arg).AsArg()
		}
	}
	p.values = append(p.values, arg)
}

// call reads a call, invoke or callbr. It reports false if it was a record.
func (p *parser) call(v *Value) bool {
	site := call{convention: p.convention(), result: p.attributes(onResult)}
	pointer := Ptr
	space := p.m.layout.programSpace
	if v.op != CallBr {
		space = p.addrSpace(space)
	}
	if space != 0 {
		pointer = PointerType(space)
	}
	t := p.anyType()
	callee, undeclared := p.callee(pointer)
	if kind, ok := calledRecord(callee, undeclared); ok && v.op == Call {
		r := p.recordOperands(kind, true)
		p.need(')')
		r.asCall = p.f.arena.recordCalls.one()
		r.asCall.flags, r.asCall.attrs = v.flags, p.attributes(onFunc)
		r.dbg, r.asCall.meta = p.attachments()
		return false
	}
	p.arguments(v, &site)
	if v.elem = t; t.kind != FuncKind {
		if callee != nil && callee.op == GlobalAddress && callee.elem.isSignature(t, p.types) {
			v.elem = callee.elem
		} else {
			v.elem = p.signature(t, p.types, false)
		}
	} else if n := len(t.fields); len(p.types) < n || len(p.types) > n && !t.variadic || !slices.EqualFunc(t.fields, p.types[:n], (*Type).fits) {
		p.failAt(int(v.pos), "these arguments do not fit the type %s", t)
	}
	if callee == nil {
		callee = p.f.undeclaredIntrinsic(undeclared, v.elem)
	}
	if site.fn = p.attributes(onFunc); p.eat('[') {
		p.list(']', func() { site.bundles = append(site.bundles, p.bundle()) })
	}
	p.values, p.types = append(p.values, callee), p.types[:0]
	v.typ, v.call = v.elem.elem, p.f.arena.calls.one()
	if *v.call = site; v.op != Call {
		p.needWord("to")
		if p.target(); v.op == CallBr {
			p.targets()
		} else {
			p.needWord("unwind")
			p.target()
		}
	}
	return true
}

func calledRecord(callee *Value, undeclared string) (RecordKind, bool) {
	if callee == nil {
		name, ok := strings.CutPrefix(undeclared, "llvm.dbg.")
		kind, known := recordKind(name)
		return kind, ok && known
	}
	if callee.op != GlobalAddress {
		return 0, false
	}
	return recordKindOf(callee.Global())
}

func (t *Type) isSignature(result *Type, params []*Type) bool {
	return t.kind == FuncKind && t.elem == result && !t.variadic && slices.Equal(t.fields, params)
}

// callee reads what a call calls, or else the name of an intrinsic that has no declaration.
func (p *parser) callee(pointer *Type) (callee *Value, undeclared string) {
	start := p.pos
	if p.peek() == '@' {
		name := p.name()
		g := p.lookupGlobal(name)
		if g == nil && strings.HasPrefix(name, "llvm.") {
			p.needRead(start, "@", name)
			return nil, name
		}
		if g != nil && g.address.typ.count == pointer.count {
			return &g.address, ""
		}
		p.pos = start
	}
	if !p.eatWord("asm") {
		return p.value(pointer), ""
	}
	for p.eatWord("sideeffect") || p.eatWord("alignstack") || p.eatWord("inteldialect") || p.eatWord("unwind") {
	}
	p.quoted()
	p.need(',')
	p.quoted()
	return compound(Value{op: InlineAsm, typ: pointer, name: strings.Clone(p.since(start))}, rare{pool: &p.m.pool}), ""
}

// arguments pushes the arguments of a call, and their types.
func (p *parser) arguments(v *Value, site *call) {
	p.need('(')
	p.types, p.attrs = p.types[:0], p.attrs[:0]
	attributed := 0
	for more := p.peek() != ')'; more; more = p.eat(',') {
		if v.flags&MustTail != 0 && p.eatWord("...") {
			break
		}
		t := p.typ()
		attrs := p.attributes(onParam)
		t = p.paramType(t, attrs)
		p.pushArgument(t)
		if p.types, p.attrs = append(p.types, t), append(p.attrs, attrs); attrs.set != nil {
			attributed = len(p.attrs)
		}
	}
	if !p.eat(')') {
		p.expected("',' or ')'")
	}
	site.args = p.f.arena.attrs.many(attributed)
	copy(site.args, p.attrs)
}

func (p *parser) bundle() bundle {
	tag, first := p.quoted(), len(p.values)
	p.need('(')
	p.list(')', func() { p.pushArgument(p.typ()) })
	return bundle{tag, len(p.values) - first}
}

// undeclaredIntrinsic returns the address of an intrinsic that is called without a declaration, as newer LLVMs allow.
func (f *Func) undeclaredIntrinsic(name string, signature *Type) *Value {
	key := appendIdentity(append([]byte{byte(GlobalAddress)}, name...), signature)
	return f.module.pool.consts.intern(key, func() *Value {
		g := f.module.newGlobal(strings.Clone(name))
		g.kind, g.linkage = function, "external"
		g.noteIntrinsic()
		g.address.typ, g.address.elem, g.address.call = f.module.pointerTo(signature, f.Layout().programSpace), signature, &plainCall
		return &g.address
	})
}
