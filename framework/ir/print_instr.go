package ir

import "cmp"

func (p *printer) instruction(v *Value) {
	if v.typ != Void {
		p.value(v)
		p.put(" = ")
	}
	const leading = Tail | MustTail | NoTail
	if v.flags&leading != 0 {
		p.out = (v.flags & leading).appendTo(p.out)
	}
	if p.put(opInfo[v.op].name); v.op != Unreachable {
		p.put(" ")
	}
	if v.ordering != NotAtomic && (v.op == Load || v.op == Store) {
		p.put("atomic ")
	}
	if flags := v.flags &^ (leading | Cleanup); flags != 0 {
		p.out = flags.appendTo(p.out)
	}
	switch op := v.op; {
	case op.IsCall():
		p.call(v)
	case op.IsTerminator():
		p.terminator(v)
	case op >= Alloca && op <= AtomicRMW:
		p.memoryInstr(v)
	case op >= LandingPad:
		p.pad(v)
	default:
		p.computation(v)
	}
	if v.dbg.node != nil {
		p.put(", !dbg ")
		p.meta(v.dbg)
	}
	for _, a := range v.meta {
		p.attachment(a.kind, v.current(a))
	}
}

func (p *printer) attachment(kind string, m Meta) {
	p.put(", !")
	p.put(kind)
	p.put(" ")
	p.meta(m)
}

func (p *printer) computation(v *Value) {
	switch op := v.op; {
	case op == Phi:
		p.phi(v)
	case op.IsBinary() || op == ICmp || op == FCmp:
		if !op.IsBinary() {
			p.put(v.pred.String())
			p.put(" ")
		}
		p.operand(v.Arg(0))
		p.put(", ")
		p.value(v.Arg(1))
	case op.IsCast() || op == VAArg:
		if p.operand(v.Arg(0)); op == VAArg {
			p.put(", ")
		} else {
			p.put(" to ")
		}
		p.typ(v.typ)
	default:
		p.operands(v.args)
		p.indices(v)
	}
}

func (p *printer) phi(v *Value) {
	if p.typ(v.typ); v.block == nil {
		return
	}
	order := v.extra().phiOrder
	for i := range v.args {
		if i > 0 {
			p.put(",")
		}
		if order != nil {
			i = int(order[i])
		}
		p.put(" [ ")
		p.value(v.Arg(i))
		p.put(", ")
		p.blockRef(v.block.preds[i].From)
		p.put(" ]")
	}
}

func (p *printer) memoryInstr(v *Value) {
	switch v.op {
	case Load, GEP, Alloca:
		if v.op == Load {
			p.typ(v.typ)
		} else {
			p.typ(v.elem)
		}
		if len(v.args) > 0 {
			p.put(", ")
		}
	case AtomicRMW:
		p.text(v.rare.rmw, " ")
	}
	p.operands(v.args)
	if v.ordering != NotAtomic {
		if v.op != Fence {
			p.put(" ")
		}
		if p.text(v.rare.scope, v.ordering.String()); v.op == CmpXchg {
			p.text(" ", v.rare.failure.String())
		}
	}
	if v.align != 0 {
		p.put(", align ")
		p.number(1 << (v.align - 1))
	}
	if v.op == Alloca && v.typ.count != 0 {
		p.text(",", addrSpaceText(v.typ.AddrSpace()))
	}
}

// target prints successor i of v.
func (p *printer) target(v *Value, i int) {
	if p.put("label "); v.block == nil {
		p.put("%<removed>")
	} else {
		p.blockRef(v.block.succs[i].to)
	}
}

// targets prints the successors of v in brackets, but for some at either end.
func (p *printer) targets(v *Value, skipFirst, skipLast int) {
	p.put("[")
	for i := skipFirst; v.block != nil && i < len(v.block.succs)-skipLast; i++ {
		if i > skipFirst {
			p.put(", ")
		}
		p.target(v, i)
	}
	p.put("]")
}

func (p *printer) unwind(v *Value) {
	if v.block == nil || v.UnwindDest() == nil {
		p.put(" unwind to caller")
		return
	}
	p.put(" unwind ")
	p.target(v, len(v.block.succs)-1)
}

func (p *printer) terminator(v *Value) {
	switch v.op {
	case Br:
		p.target(v, 0)
	case CondBr:
		p.operand(v.Arg(0))
		p.put(", ")
		p.target(v, 0)
		p.put(", ")
		p.target(v, 1)
	case Ret, Resume:
		if p.operands(v.args); len(v.args) == 0 {
			p.put("void")
		}
	case Switch:
		for i := range v.args {
			p.operand(v.Arg(i))
			p.put(", ")
			if p.target(v, i); i == 0 {
				p.put(" [")
			}
			if p.put("\n  "); i+1 < len(v.args) {
				p.put("  ")
			}
		}
		p.put("]")
	case IndirectBr:
		p.operand(v.Arg(0))
		p.put(", ")
		p.targets(v, 0, 0)
	case CatchSwitch:
		p.put("within ")
		p.value(v.Arg(0))
		if p.put(" "); v.extra().unwinds {
			p.targets(v, 0, 1)
		} else {
			p.targets(v, 0, 0)
		}
		p.unwind(v)
	case CatchRet, CleanupRet:
		p.put("from ")
		if p.value(v.Arg(0)); v.op == CleanupRet {
			p.unwind(v)
		} else {
			p.put(" to ")
			p.target(v, 0)
		}
	}
}

const continuation = "\n          "

func (p *printer) pad(v *Value) {
	if v.op != LandingPad {
		p.put("within ")
		p.value(v.Arg(0))
		p.put(" [")
		p.operands(v.args[1:])
		p.put("]")
		return
	}
	if p.typ(v.typ); v.flags&Cleanup != 0 {
		p.text(continuation, "cleanup")
	}
	for _, clause := range v.Args() {
		if clause.typ.kind == ArrayKind {
			p.text(continuation, "filter ")
		} else {
			p.text(continuation, "catch ")
		}
		p.operand(clause)
	}
}

// spaced prints a word, if there is one, and a space.
func (p *printer) spaced(word string) {
	if word != "" {
		p.put(word)
		p.put(" ")
	}
}

func (p *printer) trailing(attrs Attrs) {
	if text := attrs.String(); text != "" {
		p.put(" ")
		p.put(text)
	}
}

func (p *printer) call(v *Value) {
	callee, site, n := v.Callee(), v.call, v.NumCallArgs()
	p.spaced(site.convention)
	p.spaced(site.result.String())
	if space := callee.typ.AddrSpace(); v.op != CallBr && (space != 0 || v.fn.module.layout.programSpace != 0) {
		p.put("addrspace(")
		p.number(uint64(space))
		p.put(") ")
	}
	if v.elem.variadic {
		p.typ(v.elem)
	} else {
		p.typ(v.typ)
	}
	p.put(" ")
	p.value(callee)
	p.put("(")
	for i := range n {
		if i > 0 {
			p.put(", ")
		}
		arg := v.Arg(i)
		if arg.fn != nil && i < len(v.elem.fields) && v.elem.fields[i] == metadataType {
			p.put("metadata ")
		}
		p.typ(arg.typ)
		p.put(" ")
		p.spaced(site.arg(i).String())
		p.value(arg)
	}
	if v.flags&MustTail != 0 && v.fn.Type().variadic {
		if n > 0 {
			p.put(", ")
		}
		p.put("...")
	}
	p.put(")")
	p.trailing(site.fn)
	p.bundles(v, n)
	if v.op == Call {
		return
	}
	p.text(continuation, "to ")
	if p.target(v, 0); v.op == Invoke {
		p.put(" unwind ")
		p.target(v, 1)
	} else {
		p.put(" ")
		p.targets(v, 1, 0)
	}
}

func (p *printer) bundles(v *Value, first int) {
	for i, b := range v.call.bundles {
		if i == 0 {
			p.put(" [ ")
		} else {
			p.put(", ")
		}
		p.text(b.tag, "(")
		p.operands(v.args[first : first+b.n])
		p.put(")")
		first += b.n
	}
	if len(v.call.bundles) > 0 {
		p.put(" ]")
	}
}

func (p *printer) record(r *Record) {
	comma := ", "
	if r.asCall == nil {
		p.text("    #dbg_", recordNames[r.kind], "(")
	} else {
		comma = ", metadata "
		p.out = r.asCall.flags.appendTo(append(p.out, "  "...))
		p.text("call void @llvm.dbg.", recordNames[r.kind], "(metadata ")
		if g := r.fn.lookup(recordCallees[r.kind]); g != nil {
			p.noteGlobal(g)
		}
	}
	if r.kind == DebugLabel {
		p.meta(r.variable)
	} else {
		p.recordOperands(r, comma)
	}
	if r.asCall == nil {
		p.put(comma)
		p.meta(r.dbg)
		p.put(")\n")
		return
	}
	p.put(")")
	if p.trailing(r.asCall.attrs); !r.dbg.IsNil() {
		p.attachment("dbg", r.dbg)
	}
	for _, a := range r.asCall.meta {
		p.attachment(a.kind, a.meta)
	}
	p.put("\n")
}

func (p *printer) recordOperands(r *Record, comma string) {
	values := len(r.args)
	if r.kind == DebugAssign {
		values--
	}
	if r.list {
		p.put("!DIArgList(")
	}
	for i := range values {
		if i > 0 {
			p.put(", ")
		}
		p.described(r.Arg(i))
	}
	if r.list {
		p.put(")")
	}
	p.put(comma)
	p.meta(r.variable)
	p.put(comma)
	if p.meta(r.expr); r.kind == DebugAssign {
		p.put(comma)
		p.meta(r.assignID)
		p.put(comma)
		p.described(r.Arg(values))
		p.put(comma)
		p.meta(r.storeExpr)
	}
}

func (p *printer) described(v *Value) {
	switch {
	case v == nil:
		p.put("!{}")
	case v.IsConst():
		p.operand(cmp.Or(survivor(v), Poison(v.typ)))
	default:
		p.operand(v)
	}
}
