package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A bodyCopy copies what is left of a function, given its arguments, into another function.
// A block that only one jump leads to continues the copy of the block before.
type bodyCopy struct {
	from    *ir.Func
	residue *analysis.Residue
	values  []*ir.Value   // by ID
	blocks  []*ir.Builder // by ID: where the block's code goes
	suffix  string

	// inlining is set if the copy stands in place of a call. Its returns are then left to the caller.
	inlining *ir.Inlining
	// copied, if set, is told of each instruction and its copy.
	copied func(old, now *ir.Value)

	returns []copiedReturn
	records []*ir.Record
	phis    []*ir.Value
}

type copiedReturn struct {
	at  *ir.Builder
	ret *ir.Value // of the original
}

// newBodyCopy prepares a copy of f in which args stand for the parameters.
func newBodyCopy(f *ir.Func, args []*ir.Value, suffix string) *bodyCopy {
	c := &bodyCopy{from: f, residue: analysis.ResidueOf(f, args), suffix: suffix}
	c.values, c.blocks = make([]*ir.Value, f.NumValues()), make([]*ir.Builder, f.NumBlocks())
	for i, param := range f.Params() {
		c.values[param.ID()] = args[i]
	}
	for range c.residue.Blocks() { // which edges are live must be known from the start
	}
	return c
}

// onlyEdgeInto returns the index of the only live edge into b, or -1.
func (c *bodyCopy) onlyEdgeInto(b *ir.Block) int {
	only := -1
	for i := range b.NumPreds() {
		if !c.residue.IsLive(b.In(i)) {
			continue
		}
		if only >= 0 {
			return -1
		}
		only = i
	}
	return only
}

// continued returns the block whose copy that of b continues, or nil.
func (c *bodyCopy) continued(b *ir.Block) *ir.Block {
	if i := c.onlyEdgeInto(b); i >= 0 && c.residue.Jump(b.Pred(i)) == b {
		return b.Pred(i)
	}
	return nil
}

// isStraight reports whether the copy is one run of instructions that ends in a return.
func (c *bodyCopy) isStraight() bool {
	b := c.from.Entry()
	for c.residue.Jump(b) != nil && c.continued(c.residue.Jump(b)) == b {
		b = c.residue.Jump(b)
	}
	return b.Terminator().Op() == ir.Ret
}

// run copies the entry's code to at, and puts the other blocks after at's.
func (c *bodyCopy) run(at *ir.Builder) {
	c.place(at)
	for b := range c.residue.Blocks() {
		for phi := b.FirstNonPhi().Prev(); phi != nil; phi = phi.Prev() { // each goes ahead of the last
			c.copyInstr(c.blocks[b.ID()], phi)
		}
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			c.copyRecords(c.blocks[b.ID()], v)
			c.copyInstr(c.blocks[b.ID()], v)
		}
	}
	for _, phi := range c.phis {
		c.setInputs(phi)
	}
	for _, r := range c.records {
		for i := range r.NumArgs() {
			if arg := r.Arg(i); arg != nil {
				r.SetArg(i, c.value(arg))
			}
		}
	}
}

func (c *bodyCopy) place(at *ir.Builder) {
	starts := make([]bool, len(c.blocks))
	for b := range c.residue.Blocks() {
		starts[b.ID()] = c.continued(b) == nil
	}
	c.blocks[c.from.Entry().ID()] = at
	last := at.Block()
	for b := c.from.Entry().Next(); b != nil; b = b.Next() {
		if starts[b.ID()] {
			last = last.Func().NewBlock(derivedName(b.Name(), c.suffix), last)
			c.blocks[b.ID()] = ir.AtEnd(last)
		}
	}
	for b := range c.residue.Blocks() {
		if !starts[b.ID()] {
			c.blocks[b.ID()] = c.blocks[c.continued(b).ID()]
		}
	}
}

// value returns what stands for v in the copy. Only a record may ask for one that has no copy.
func (c *bodyCopy) value(v *ir.Value) *ir.Value {
	if v.Func() != c.from {
		return v
	}
	if w := c.values[v.ID()]; w != nil {
		return w
	}
	return ir.Poison(v.Type())
}

func (c *bodyCopy) block(b *ir.Block) *ir.Block { return c.blocks[b.ID()].Block() }

func (c *bodyCopy) copyRecords(at *ir.Builder, v *ir.Value) {
	for r := range v.Records() {
		if c.inlining != nil {
			r = c.inlining.CopyRecord(at, r)
		} else {
			r = at.CopyRecord(r)
		}
		if r != nil {
			c.records = append(c.records, r)
		}
	}
}

func (c *bodyCopy) copyInstr(at *ir.Builder, v *ir.Value) {
	b, op := v.Block(), v.Op()
	switch {
	case c.values[v.ID()] != nil: // the caller has seen to it
	case c.residue.Const(v) != nil:
		c.values[v.ID()] = c.residue.Const(v)
	case op == ir.Phi && c.onlyEdgeInto(b) >= 0:
		c.values[v.ID()] = c.value(v.Arg(c.onlyEdgeInto(b)))
	case op == ir.Phi:
		c.phis = append(c.phis, v)
		c.finish(v, at.Copy(v))
	case op == ir.Ret && c.inlining != nil:
		c.returns = append(c.returns, copiedReturn{at, v})
	case op.IsTerminator() && c.residue.Jump(b) != nil && c.continued(c.residue.Jump(b)) == b:
	case op != ir.Br && op.IsTerminator() && c.residue.Jump(b) != nil:
		c.finish(v, at.WithLoc(v.DebugLoc()).Br(c.block(c.residue.Jump(b))))
	default:
		c.finish(v, at.CopyFrom(v, c.value, c.block))
	}
}

func (c *bodyCopy) finish(old, now *ir.Value) {
	c.values[old.ID()] = now.SetName(derivedName(old.Name(), c.suffix))
	if c.inlining != nil {
		c.inlining.Relocate(now)
	}
	if c.copied != nil {
		c.copied(old, now)
	}
}

func (c *bodyCopy) setInputs(phi *ir.Value) {
	b := phi.Block()
	for i, input := range phi.Args() {
		e := b.In(i)
		if !c.residue.IsLive(e) {
			continue
		}
		if c.residue.Jump(e.From) != nil {
			e.Index = 0
		}
		c.block(e.From).Out(e.Index).SetInput(c.values[phi.ID()], c.value(input))
	}
}

// takesAddresses reports whether the module takes the address of one of f's blocks, which a copy could not stand for.
func takesAddresses(f *ir.Func) bool {
	return slices.ContainsFunc(f.Dominators().Order(), func(b *ir.Block) bool { return b.Address() != nil })
}
