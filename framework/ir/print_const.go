package ir

import "github.com/llpass/llpass/internal/source"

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
