package ir

import (
	"cmp"
	"fmt"
	"slices"
)

// A Builder inserts instructions, one after another, at a place in a block. They
// take the debug location of the instruction there. It folds nothing.
//
// Building a terminator replaces the one that the block has, wherever the builder
// stands. Edges to blocks that were successors before keep their phi inputs; other
// inputs are left for [Edge.SetInput] or [Value.SetIncoming]. The new terminator
// has no weights. A loop keeps its ID by itself: see [Block.SetLoopID].
type Builder struct {
	block *Block
	at    *Value // nil for the end: before the terminator, if there is one
	dbg   Meta
	lead  bool // insert ahead of at's records, not behind them
}

// Before returns a builder that inserts just before the instruction v.
func Before(v *Value) *Builder {
	if v.op.IsTerminator() {
		return &Builder{block: v.block, dbg: v.dbg}
	}
	return &Builder{block: v.block, at: v, dbg: v.dbg}
}

// After returns a builder that inserts at the first place after the definition
// of v: for a phi after all phis, for a parameter at the start of the function.
// The value must not be a terminator.
func After(v *Value) *Builder {
	switch {
	case v.op == Param:
		return AtStart(v.fn.first)
	case v.op == Phi:
		return AtStart(v.block)
	case v.block == nil || v.op.IsTerminator():
		panic(fmt.Sprintf("ir: there is no place after %q", v))
	}
	return ahead(v.block, v.next).WithLoc(v.dbg)
}

// AtStart returns a builder that inserts after b's phis and its pad.
func AtStart(b *Block) *Builder {
	v := b.FirstNonPhi()
	if v != nil && v.op.IsPad() && v.op != CatchSwitch {
		v = v.next
	}
	return ahead(b, v)
}

func ahead(b *Block, v *Value) *Builder {
	builder := &Builder{block: b, lead: true}
	if v != nil {
		builder.dbg = v.dbg
		if !v.op.IsTerminator() {
			builder.at = v
		}
	}
	return builder
}

// AtEnd returns a builder that inserts before b's terminator, or last if b has none.
func AtEnd(b *Block) *Builder {
	builder := &Builder{block: b}
	if b.last != nil {
		builder.dbg = b.last.dbg
	}
	return builder
}

// WithLoc makes loc the debug location of what b builds from now on, and returns b.
func (b *Builder) WithLoc(loc Meta) *Builder {
	b.dbg = loc
	return b
}

// Block returns the block that b inserts into.
func (b *Builder) Block() *Block {
	if b.at != nil && b.at.block != nil {
		return b.at.block
	}
	return b.block
}

// place returns the instruction to insert before, or nil for the very end.
func (b *Builder) place() *Value {
	for b.at != nil && b.at.block == nil {
		b.at = b.at.next
	}
	b.block = b.Block()
	return cmp.Or(b.at, b.block.Terminator())
}

func (b *Builder) build(op Op, t *Type, args ...*Value) *Value {
	if slices.Contains(args, nil) {
		panic(fmt.Sprintf("ir: an operand of the new %s is nil", op))
	}
	at := b.place()
	v := b.block.fn.newInstr(op, t, args...)
	v.dbg = b.dbg
	b.block.insert(v, at)
	if !b.lead || at == nil {
		v.adoptRecords()
	}
	return v
}

// Int returns the constant [Int](t, n).
func (b *Builder) Int(t *Type, n int64) *Value { return Int(t, n) }

// Binary builds any operation for which [Op.IsBinary] holds.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	if !op.IsBinary() || x.typ != y.typ {
		panic(fmt.Sprintf("ir: cannot build %s of %s and %s", op, x.typ, y.typ))
	}
	return b.build(op, x.typ, x, y)
}

// Add builds x + y.
func (b *Builder) Add(x, y *Value) *Value { return b.Binary(Add, x, y) }

// Sub builds x - y.
func (b *Builder) Sub(x, y *Value) *Value { return b.Binary(Sub, x, y) }

// Mul builds x * y.
func (b *Builder) Mul(x, y *Value) *Value { return b.Binary(Mul, x, y) }

// And builds x & y.
func (b *Builder) And(x, y *Value) *Value { return b.Binary(And, x, y) }

// Or builds x | y.
func (b *Builder) Or(x, y *Value) *Value { return b.Binary(Or, x, y) }

// Xor builds x ^ y.
func (b *Builder) Xor(x, y *Value) *Value { return b.Binary(Xor, x, y) }

// Shl builds x << y.
func (b *Builder) Shl(x, y *Value) *Value { return b.Binary(Shl, x, y) }

// LShr builds x >> y, filling with zeros.
func (b *Builder) LShr(x, y *Value) *Value { return b.Binary(LShr, x, y) }

// AShr builds x >> y, filling with the sign.
func (b *Builder) AShr(x, y *Value) *Value { return b.Binary(AShr, x, y) }

// Not builds ^x.
func (b *Builder) Not(x *Value) *Value { return b.Xor(x, Int(x.typ, -1)) }

// FNeg builds -x for a floating-point x.
func (b *Builder) FNeg(x *Value) *Value { return b.build(FNeg, x.typ, x) }

// Freeze builds a value that is x unless x is undef or poison, and is then fixed but arbitrary.
func (b *Builder) Freeze(x *Value) *Value { return b.build(Freeze, x.typ, x) }

// Cmp builds an ICmp or an FCmp, as the predicate says.
func (b *Builder) Cmp(p Pred, x, y *Value) *Value {
	if !x.typ.fits(y.typ) {
		panic(fmt.Sprintf("ir: cannot compare %s with %s", x.typ, y.typ))
	}
	v := b.build(compareOp(p), x.typ.WithScalar(I1), x, y)
	v.pred = p
	return v
}

// Select builds cond ? x : y.
func (b *Builder) Select(cond, x, y *Value) *Value { return b.build(Select, x.typ, cond, x, y) }

// Cast builds any operation for which [Op.IsCast] holds. It returns x if that has type t already.
func (b *Builder) Cast(op Op, x *Value, t *Type) *Value {
	if x.typ == t {
		return x
	}
	if !castIsValid(op, x.typ, t) {
		panic(fmt.Sprintf("ir: cannot %s %s to %s", op, x.typ, t))
	}
	return b.build(op, t, x)
}

// Resize converts the integer x to type t by truncating or extending it, as needed.
func (b *Builder) Resize(x *Value, t *Type, signed bool) *Value {
	switch {
	case x.typ.Scalar().bits > t.Scalar().bits:
		return b.Cast(Trunc, x, t)
	case signed:
		return b.Cast(SExt, x, t)
	}
	return b.Cast(ZExt, x, t)
}

// Phi adds a phi to the builder's block, ahead of the other phis and without a
// location. It has an input to be set for each edge into the block.
func (b *Builder) Phi(t *Type) *Value {
	block := b.Block()
	v := block.fn.newInstr(Phi, t)
	v.args = block.fn.arena.operands.many(len(block.preds))
	for i := range v.args {
		v.args[i].user = v
	}
	block.insert(v, block.first)
	return v
}

// Alloca builds a stack slot for one t.
func (b *Builder) Alloca(t *Type) *Value {
	m := b.block.fn.module
	v := b.build(Alloca, m.pointerTo(t, m.layout.allocaSpace))
	v.elem = t
	return v.SetAlign(v.Align())
}

// Load builds a load of a t, with the alignment of its type.
func (b *Builder) Load(t *Type, address *Value) *Value {
	v := b.build(Load, t, address)
	return v.SetAlign(v.Align())
}

// Store builds a store of x, with the alignment of its type.
func (b *Builder) Store(x, address *Value) *Value {
	v := b.build(Store, Void, x, address)
	return v.SetAlign(v.Align())
}

// GEP builds a getelementptr without flags.
func (b *Builder) GEP(elem *Type, base *Value, indices ...*Value) *Value {
	args := append([]*Value{base}, indices...)
	t, problem := gepType(elem, args)
	if problem != "" {
		panic("ir: " + problem)
	}
	v := b.build(GEP, t, args...)
	v.elem = elem
	return v
}

// ExtractValue builds the element of an aggregate at a path of indices.
func (b *Builder) ExtractValue(aggregate *Value, indices ...int) *Value {
	t := typeAt(aggregate.typ, indices)
	if t == nil {
		panic(fmt.Sprintf("ir: %s has no element %v", aggregate.typ, indices))
	}
	v := b.build(ExtractValue, t, aggregate)
	v.rare = &rare{indices: slices.Clone(indices)}
	return v
}

// InsertValue builds an aggregate with the element at a path of indices replaced by x.
func (b *Builder) InsertValue(aggregate, x *Value, indices ...int) *Value {
	v := b.build(InsertValue, aggregate.typ, aggregate, x)
	v.rare = &rare{indices: slices.Clone(indices)}
	return v
}

// ExtractElement builds one lane of a vector.
func (b *Builder) ExtractElement(vector, index *Value) *Value {
	return b.build(ExtractElement, vector.typ.Scalar(), vector, index)
}

// InsertElement builds a vector with one lane replaced by x.
func (b *Builder) InsertElement(vector, x, index *Value) *Value {
	return b.build(InsertElement, vector.typ, vector, x, index)
}

// ShuffleVector builds a vector of the lanes of x and y that the constant mask picks.
func (b *Builder) ShuffleVector(x, y, mask *Value) *Value {
	return b.build(ShuffleVector, mask.typ.WithScalar(x.typ.Scalar()), x, y, mask)
}

// IndirectBr ends the block with a jump to address, which is that of one of the targets: see [Block.TakeAddress].
func (b *Builder) IndirectBr(address *Value, targets ...*Block) *Value {
	return b.terminate(IndirectBr, Void, []*Value{address}, targets...)
}

// VAArg builds the next variable argument, of type t, of the va_list at list.
func (b *Builder) VAArg(list *Value, t *Type) *Value { return b.build(VAArg, t, list) }

// AllocaN builds a stack slot for count values of type t.
func (b *Builder) AllocaN(t *Type, count *Value) *Value {
	v := b.Alloca(t)
	v.fn.mustOwn(count)
	v.appendArg(count)
	return v
}

// Copy builds an instruction like v, with its operands, flags, attributes,
// metadata and location, but without its name and records. A phi's inputs are left
// to be set. A terminator has the same successors and weights.
func (b *Builder) Copy(v *Value) *Value {
	return b.CopyFrom(v, func(arg *Value) *Value { return arg }, func(to *Block) *Block { return to })
}

// CopyFrom is [Builder.Copy] for an instruction of any function of the module. It asks value what stands
// for each local operand, and block for each successor. The location stays as it is: see [InlinedAt].
func (b *Builder) CopyFrom(v *Value, value func(*Value) *Value, block func(*Block) *Block) *Value {
	var buffer [8]*Value
	args := buffer[:0]
	for i := 0; i < len(v.args) && v.op != Phi; i++ {
		arg := v.args[i].value
		if arg.fn != nil {
			arg = value(arg)
		}
		args = append(args, arg)
	}
	var c *Value
	switch {
	case v.op == Phi:
		c = b.Phi(v.typ)
	case v.op.IsTerminator():
		targets := make([]*Block, len(v.block.succs))
		for i, s := range v.block.succs {
			targets[i] = block(s.to)
		}
		weights, _ := v.Weights()
		c = b.terminate(v.op, v.typ, args, targets...)
		c.block.setWeights(weights)
	default:
		c = b.build(v.op, v.typ, args...)
	}
	c.copyDetails(v)
	if c.fn == v.fn {
		c.block.descendFrom(v.block)
		c.fn.noteScopeEdit(v, c)
	}
	return c
}

func (v *Value) copyDetails(from *Value) {
	v.pred, v.align, v.ordering, v.flags = from.pred, from.align, from.ordering, from.flags
	v.elem, v.call, v.meta, v.dbg = from.elem, from.call, from.meta, from.dbg
	if v.op != Phi {
		v.rare = from.rare
	}
}

func (b *Builder) terminate(op Op, t *Type, args []*Value, targets ...*Block) *Value {
	block := b.Block()
	block.fn.noteLoops()
	v := block.fn.newInstr(op, t, args...)
	v.dbg = b.dbg
	old := block.Terminator()
	if old != nil {
		if old.HasUses() {
			panic(fmt.Sprintf("ir: cannot replace the terminator %q, whose result is in use", old))
		}
		if id := old.Meta(loopKind); !id.IsNil() && !block.losesSucc(targets) {
			v.attach(loopKind, id)
		}
		old.discard()
	}
	block.insert(v, nil)
	v.adoptRecords()
	block.setSuccs(targets)
	return v
}

func (b *Block) losesSucc(targets []*Block) bool {
	return slices.ContainsFunc(b.succs, func(s succ) bool { return !slices.Contains(targets, s.to) })
}

// Br ends the block with a jump.
func (b *Builder) Br(to *Block) *Value { return b.terminate(Br, Void, nil, to) }

// CondBr ends the block with a branch on cond.
func (b *Builder) CondBr(cond *Value, ifTrue, ifFalse *Block) *Value {
	return b.terminate(CondBr, Void, []*Value{cond}, ifTrue, ifFalse)
}

// A Case sends one constant of a Switch to a block.
type Case struct {
	Value *Value
	To    *Block
}

// Switch ends the block with a switch on x.
func (b *Builder) Switch(x *Value, otherwise *Block, cases ...Case) *Value {
	args, targets := append(make([]*Value, 0, len(cases)+1), x), append(make([]*Block, 0, len(cases)+1), otherwise)
	for _, c := range cases {
		args, targets = append(args, c.Value), append(targets, c.To)
	}
	return b.terminate(Switch, Void, args, targets...)
}

// Ret ends the block by returning x, which is nil in a function without a result.
func (b *Builder) Ret(x *Value) *Value {
	if x == nil {
		return b.terminate(Ret, Void, nil)
	}
	return b.terminate(Ret, Void, []*Value{x})
}

// Resume ends the block by throwing an exception on to the caller.
func (b *Builder) Resume(exception *Value) *Value {
	return b.terminate(Resume, Void, []*Value{exception})
}

// Unreachable ends the block with unreachable.
func (b *Builder) Unreachable() *Value { return b.terminate(Unreachable, Void, nil) }

// InvokeToCall replaces the Invoke v with a Call and a jump to its normal
// successor, and returns the call.
func (v *Value) InvokeToCall() *Value {
	if v.op != Invoke {
		panic(fmt.Sprintf("ir: %q is not an invoke", v))
	}
	block := v.block
	v.SetMeta("prof", Meta{})
	block.fn.noteLoops()
	loop := v.Meta(loopKind)
	v.edit()
	v.attach(loopKind, Meta{})
	v.op = Call
	block.dropSuccs(1)
	br := block.fn.newInstr(Br, Void)
	br.dbg = v.dbg
	block.insert(br, nil)
	br.attach(loopKind, loop)
	return v
}
