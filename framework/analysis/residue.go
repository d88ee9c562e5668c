package analysis

import (
	"iter"

	"github.com/llpass/llpass/framework/ir"
)

// A Residue is what is left of a function once some of its arguments are known: the blocks
// that can still run, and the instructions that do not fold to constants. It is what inlining
// or specialising would copy. It lasts until the function changes.
type Residue struct {
	dom    *ir.Dominators
	known  []*ir.Value    // by value ID, up to the last that is a constant; nil if no argument is one
	blocks []residueBlock // by block ID
	done   int            // blocks of the order that have been evaluated
	prunes bool
	args   []*ir.Value
}

type residueBlock struct {
	live  bool
	taken int32 // one more than the only edge that it can leave by, or 0
}

// ResidueOf returns what is left of f if its first parameters are args. An argument
// that is nil or no constant says nothing. The work is done as far as it is asked for.
func ResidueOf(f *ir.Func, args []*ir.Value) *Residue {
	r := &Residue{dom: f.Dominators(), blocks: make([]residueBlock, f.NumBlocks())}
	r.prunes = !Loops(f).HasIrreducible() // or a block may come before all that lead to it
	r.blocks[f.Entry().ID()].live = true
	for i, param := range f.Params()[:min(len(args), len(f.Params()))] {
		if arg := args[i]; arg != nil && arg.IsConst() && param.HasUses() && !param.Attrs().Has("byval") {
			r.learn(param, arg)
		}
	}
	return r
}

// learn grows the table only as needed, as pricing a call mostly stops near the entry of a large callee.
func (r *Residue) learn(v, c *ir.Value) {
	if missing := v.ID() + 1 - len(r.known); missing > 0 {
		r.known = append(r.known, make([]*ir.Value, missing)...)
	}
	r.known[v.ID()] = c
}

// Blocks visits the blocks that can run, in reverse postorder. The other methods
// answer for a block and its values once it has been visited.
func (r *Residue) Blocks() iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for rank, b := range r.dom.Order() {
			if rank == r.done {
				r.evaluate(b)
				r.done++
			}
			if r.blocks[b.ID()].live && !yield(b) {
				return
			}
		}
	}
}

// Const returns the constant that v is or folds to, or nil.
func (r *Residue) Const(v *ir.Value) *ir.Value {
	switch {
	case v.IsConst():
		return v
	case v.ID() < 0 || v.ID() >= len(r.known):
		return nil
	}
	return r.known[v.ID()]
}

// Jump returns the one block that b leads to if its terminator is or folds to a jump, and otherwise nil.
func (r *Residue) Jump(b *ir.Block) *ir.Block {
	if taken := r.blocks[b.ID()].taken; taken != 0 {
		return b.Succ(int(taken) - 1)
	}
	return nil
}

// IsLive reports whether e can be taken.
func (r *Residue) IsLive(e ir.Edge) bool {
	from := r.blocks[e.From.ID()]
	return from.live && (from.taken == 0 || int(from.taken)-1 == e.Index)
}

func (r *Residue) evaluate(b *ir.Block) {
	state := &r.blocks[b.ID()]
	state.live = state.live || !r.prunes
	if !state.live {
		return
	}
	for v := b.First(); r.known != nil && v != nil; v = v.Next() {
		if c := r.fold(v); c != nil {
			r.learn(v, c)
		}
	}
	state.taken = r.takenEdge(b.Terminator()) + 1
	for i := range b.NumSuccs() {
		if r.IsLive(b.Out(i)) {
			r.blocks[b.Succ(i).ID()].live = true
		}
	}
}

func (r *Residue) fold(v *ir.Value) *ir.Value {
	switch op := v.Op(); {
	case op == ir.Phi:
		return r.foldPhi(v)
	case op == ir.Select && r.Const(v.Arg(0)) == ir.Bool(true):
		return r.Const(v.Arg(1))
	case op == ir.Select && r.Const(v.Arg(0)) == ir.Bool(false):
		return r.Const(v.Arg(2))
	case v.Type() == ir.Void || op.IsTerminator() || op.IsPad():
		return nil
	}
	r.args = r.args[:0]
	isNews := false
	for i := range v.NumArgs() {
		c := r.Const(v.Arg(i))
		if c == nil {
			return nil
		}
		isNews = isNews || c != v.Arg(i)
		r.args = append(r.args, c)
	}
	if !isNews || !IsRemovable(v) {
		return nil
	}
	return Fold(v, r.args)
}

func (r *Residue) foldPhi(phi *ir.Value) *ir.Value {
	b := phi.Block()
	var only *ir.Value
	for i := range b.NumPreds() {
		if r.dom.Rank(b.Pred(i)) >= r.done {
			return nil // it comes round a loop
		}
		if !r.IsLive(b.In(i)) {
			continue
		}
		c := r.Const(phi.Arg(i))
		if c == nil || only != nil && c != only {
			return nil
		}
		only = c
	}
	return only
}

// takenEdge returns the only edge that a terminator can leave by, or -1.
func (r *Residue) takenEdge(v *ir.Value) int32 {
	if v.Op() == ir.Br {
		return 0
	}
	if v.Op() != ir.CondBr && v.Op() != ir.Switch || !r.prunes {
		return -1
	}
	c := r.Const(v.Arg(0))
	switch {
	case c == nil || c.Op() != ir.ConstInt:
		return -1
	case v.Op() == ir.CondBr && c.IsZero():
		return 1
	}
	for i := 1; i < v.NumArgs(); i++ {
		if v.Arg(i) == c {
			return int32(i)
		}
	}
	return 0
}
