package ir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// Call builds a call of a function's address, with its convention.
func (b *Builder) Call(callee *Value, args ...*Value) *Value {
	if callee.op != GlobalAddress || callee.elem.kind != FuncKind {
		panic(fmt.Sprintf("ir: %q is not a function: use CallIndirect", callee))
	}
	return b.CallIndirect(callee.elem, callee, args...).callAs(callee.elem)
}

// CallIndirect builds a call through any pointer, as a function of the given type.
func (b *Builder) CallIndirect(signature *Type, callee *Value, args ...*Value) *Value {
	v := b.build(Call, signature.Result(), append(slices.Clip(args), callee)...)
	v.elem, v.call = signature, &plainCall
	return v
}

// Intrinsic builds a call of the intrinsic with the given full name, such as
// "llvm.umin.i32", and declares it if need be. See [Type.Mangled].
func (b *Builder) Intrinsic(name string, result *Type, args ...*Value) *Value {
	params := make([]*Type, len(args))
	for i, arg := range args {
		params[i] = arg.typ
	}
	signature := FuncType(result, params, false)
	return b.CallIndirect(signature, b.block.fn.Declare(name, signature), args...)
}

// Asm returns inline assembly, to be called with [Builder.CallIndirect], [Builder.Invoke] or [Builder.CallBr].
// The keywords are any of "sideeffect", "alignstack", "inteldialect" and "unwind".
func Asm(assembly, constraints string, keywords ...string) *Value {
	known := []string{"sideeffect", "alignstack", "inteldialect", "unwind"}
	if unknown := without(keywords, known...); len(unknown) > 0 {
		panic(fmt.Sprintf("ir: inline assembly has no keyword %q", unknown[0]))
	}
	words := append([]string{"asm"}, without(known, without(known, keywords...)...)...)
	text := fmt.Sprintf(`%s "%s", "%s"`, strings.Join(words, " "), source.Escape(assembly), source.Escape(constraints))
	return compound(Value{op: InlineAsm, typ: Ptr, name: text}, rare{})
}

// AsmMayUnwind reports whether v is inline assembly that is marked as able to throw.
func (v *Value) AsmMayUnwind() bool {
	keywords, _, _ := strings.Cut(v.name, `"`)
	return v.op == InlineAsm && strings.Contains(keywords, "unwind")
}

// Invoke ends the block with a call that goes on at normal, or at the pad unwind if it throws.
// The function needs a personality: see [Global.SetPersonality].
func (b *Builder) Invoke(signature *Type, callee *Value, normal, unwind *Block, args ...*Value) *Value {
	return b.terminate(Invoke, signature.Result(), append(slices.Clip(args), callee), normal, unwind).callAs(signature)
}

// CallBr ends the block with a call of inline assembly, which goes on at normal or jumps to one of others.
func (b *Builder) CallBr(signature *Type, asm *Value, normal *Block, others []*Block, args ...*Value) *Value {
	return b.terminate(CallBr, signature.Result(), append(slices.Clip(args), asm), append([]*Block{normal}, others...)...).callAs(signature)
}

func (v *Value) callAs(signature *Type) *Value {
	v.elem, v.call = signature, &plainCall
	if callee := v.Callee(); callee.op == GlobalAddress {
		v.SetConvention(callee.Convention())
	}
	return v
}

// SetConvention changes the calling convention of a call or a function, such as "fastcc", or "" for
// the default. A call must have that of the function which it calls.
func (v *Value) SetConvention(convention string) {
	if convention == "ccc" {
		convention = ""
	}
	if convention != "" && !isConvention(convention) && !strings.HasPrefix(convention, "cc ") {
		panic(fmt.Sprintf("ir: %q is not a calling convention", convention))
	}
	if convention != v.Convention() {
		v.editCall().convention = convention
	}
}

// AddBundle gives the call v an operand bundle, such as "funclet".
func (v *Value) AddBundle(tag string, args ...*Value) {
	callee := v.Callee()
	c := v.editCall()
	c.bundles = append(slices.Clip(c.bundles), bundle{`"` + source.Escape(tag) + `"`, len(args)})
	v.dropArg(len(v.args) - 1)
	for _, arg := range append(slices.Clip(args), callee) {
		v.fn.mustOwn(arg)
		v.appendArg(arg)
	}
}

// CallToInvoke makes the Call v an Invoke that unwinds to a pad, whose phi inputs are left to be set.
// What followed v moves to a new block, which it returns.
func (v *Value) CallToInvoke(unwind *Block) *Block {
	if v.op != Call || v.flags&MustTail != 0 {
		panic(fmt.Sprintf("ir: %q cannot become an invoke", v))
	}
	block := v.block
	rest := block.fn.NewBlock("", block)
	rest.takeTail(block, v.next)
	v.edit()
	v.op, v.flags = Invoke, 0
	block.setSuccs([]*Block{rest, unwind})
	return rest
}
