package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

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

// LandingPad builds the start of a block that an Invoke unwinds to. Its type is usually { ptr, i32 }.
// A clause that is an array is a filter, and any other a catch.
func (b *Builder) LandingPad(t *Type, cleanup bool, clauses ...*Value) *Value {
	v := b.build(LandingPad, t, clauses...)
	if cleanup {
		v.flags = Cleanup
	}
	return v
}

// within returns the operand of a pad that lies in parent, which is nil at the top.
func within(parent *Value) *Value {
	if parent == nil {
		return Zero(tokenType)
	}
	return parent
}

// CatchSwitch ends the block by trying the handlers, and then unwinding to a block, or for nil to
// the caller. The parent is the pad that it lies within, or nil.
func (b *Builder) CatchSwitch(parent *Value, unwind *Block, handlers ...*Block) *Value {
	if unwind != nil {
		handlers = append(slices.Clip(handlers), unwind)
	}
	v := b.terminate(CatchSwitch, tokenType, []*Value{within(parent)}, handlers...)
	v.rare = &rare{unwinds: unwind != nil}
	return v
}

// CatchPad builds the start of a handler of a CatchSwitch.
func (b *Builder) CatchPad(catchSwitch *Value, args ...*Value) *Value {
	return b.build(CatchPad, tokenType, append([]*Value{catchSwitch}, args...)...)
}

// CleanupPad builds the start of a cleanup, within the pad parent or nil.
func (b *Builder) CleanupPad(parent *Value, args ...*Value) *Value {
	return b.build(CleanupPad, tokenType, append([]*Value{within(parent)}, args...)...)
}

// CatchRet ends the block by leaving a CatchPad.
func (b *Builder) CatchRet(pad *Value, to *Block) *Value {
	return b.terminate(CatchRet, Void, []*Value{pad}, to)
}

// CleanupRet ends the block by leaving a CleanupPad for the next pad, or for nil the caller.
func (b *Builder) CleanupRet(pad *Value, unwind *Block) *Value {
	if unwind == nil {
		return b.terminate(CleanupRet, Void, []*Value{pad})
	}
	return b.terminate(CleanupRet, Void, []*Value{pad}, unwind)
}

// IndirectBr ends the block with a jump to address, which is that of one of the targets: see [Block.TakeAddress].
func (b *Builder) IndirectBr(address *Value, targets ...*Block) *Value {
	return b.terminate(IndirectBr, Void, []*Value{address}, targets...)
}

// TakeAddress returns the blockaddress of b, which must not be the entry.
func (b *Block) TakeAddress() *Value {
	f := b.fn
	if b == f.first {
		panic("ir: the entry block has no address")
	}
	if b.address == nil {
		b.save()
		f.changed()
		// The label only tells addresses apart: the block's own is put in its place at the end.
		b.address = f.module.blockAddress(f.global, newAddressLabel+strconv.Itoa(len(f.taken)))
		f.taken = append(slices.Clip(f.taken), b.address)
	}
	return b.address
}

const newAddressLabel = "llpass.taken."

// VAArg builds the next variable argument, of type t, of the va_list at list.
func (b *Builder) VAArg(list *Value, t *Type) *Value { return b.build(VAArg, t, list) }

// AllocaN builds a stack slot for count values of type t.
func (b *Builder) AllocaN(t *Type, count *Value) *Value {
	v := b.Alloca(t)
	v.fn.mustOwn(count)
	v.appendArg(count)
	return v
}
