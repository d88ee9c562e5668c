package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A Clone is one copy of some code, and knows what stands for what in it.
//
// Whether the code may be copied at all is for the caller to decide.
type Clone struct {
	suffix    string
	values    map[*ir.Value]*ir.Value
	blocks    map[*ir.Block]*ir.Block
	originals []*ir.Block
	renewed   map[ir.Meta]ir.Meta // alias scopes
}

// NewClone returns an empty clone, to be filled by [Clone.CopyInstr]. A copy of
// something that has a name gets that name with the suffix.
func NewClone(suffix string) *Clone {
	return &Clone{suffix: suffix, values: map[*ir.Value]*ir.Value{}}
}

// CloneBlocks copies blocks, and places the copies in that order just after the
// block after, or last if that is nil.
//
// Edges among the blocks are copied to edges among the copies. Edges that leave
// them lead to the same blocks as before, whose phis get inputs to match. Nothing
// leads into the copies until [Clone.Redirect] is called. A loop that is copied
// gets its own ID, and so does an alias scope that the blocks declare.
//
// If other blocks use the copied values except through those phis, finish with
// [Clone.RepairSSA].
func CloneBlocks(blocks []*ir.Block, after *ir.Block, suffix string) *Clone {
	c := NewClone(suffix)
	c.originals, c.blocks = slices.Clone(blocks), make(map[*ir.Block]*ir.Block, len(blocks))
	c.RenewScopes(blocks...)
	for _, b := range blocks {
		after = b.Func().NewBlock(derivedName(b.Name(), c.suffix), after)
		c.blocks[b] = after
		c.CopyPhis(after, b)
		at := ir.AtEnd(after)
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			c.copyUnmapped(at, v)
		}
	}
	// Only now has every operand its copy: the blocks may come in any order.
	for _, b := range blocks {
		for v := c.blocks[b].FirstNonPhi(); v != nil; v = v.Next() {
			c.mapOperands(v)
			for r := range v.Records() {
				c.mapRecord(r)
			}
		}
		c.copyEdges(b)
	}
	return c
}

// Value returns what stands for v in the clone, which is v itself if nothing else does.
func (c *Clone) Value(v *ir.Value) *ir.Value {
	if w, ok := c.values[v]; ok {
		return w
	}
	return v
}

// Block returns the copy of b that [CloneBlocks] made, or b itself if it made none.
func (c *Clone) Block(b *ir.Block) *ir.Block {
	if twin, ok := c.blocks[b]; ok {
		return twin
	}
	return b
}

// Set makes w stand for v in what is copied from now on: an input for a phi, say,
// or the constant that a copy folds to.
func (c *Clone) Set(v, w *ir.Value) { c.values[v] = w }

// CopyPhis gives the block to a copy of each phi of the block from, in the same order.
// Their inputs are left to be set.
func (c *Clone) CopyPhis(to, from *ir.Block) {
	at := ir.AtEnd(to)
	for phi := from.FirstNonPhi().Prev(); phi != nil; phi = phi.Prev() { // each goes ahead of the last
		c.values[phi] = at.Copy(phi).SetName(derivedName(phi.Name(), c.suffix))
	}
}

// CopyInstr copies the instruction v, which is not a phi, with the records that stand
// before it. Operands become what stands for them, and the copy stands for v from
// now on. A terminator keeps its successors, whose phi inputs are left to be set.
// A declaration of an alias scope declares a new one, which later copies name.
// The copy may go to another function, if something stands for each local operand.
func (c *Clone) CopyInstr(at *ir.Builder, v *ir.Value) *ir.Value {
	c.renewScopes(at.Block().Func(), v)
	c.CopyRecords(at, v)
	w := c.copyBare(at, v)
	c.mapOperands(w)
	c.values[v] = w
	return w
}

// CopyRecords copies just the records that stand before v, for when v itself needs no copy.
func (c *Clone) CopyRecords(at *ir.Builder, v *ir.Value) {
	for r := range v.Records() {
		c.mapRecord(at.CopyRecord(r))
	}
}

// Redirect makes e, which leads to a block that [CloneBlocks] copied, lead to the
// copy with the same phi inputs. Redirect all the edges between two blocks, or none.
func (c *Clone) Redirect(e ir.Edge) {
	to := e.To()
	var inputs []*ir.Value
	for phi := range to.Phis() {
		inputs = append(inputs, e.Input(phi))
	}
	e.Redirect(c.Block(to))
	phi := to.First()
	for _, input := range inputs {
		e.SetInput(c.values[phi], input)
		phi = phi.Next()
	}
}

// RepairSSA makes each use of a value that [CloneBlocks] copied use the original,
// the copy or a phi of them, whichever reaches it. Call it when all edges are in
// place. Those into the copies must all lead to the same one.
func (c *Clone) RepairSSA() {
	var repair SSARepair
	for _, b := range c.originals {
		for v := range b.Instrs() {
			if w, ok := c.values[v]; ok {
				repair.Define(v, c.blocks[b], w)
			}
		}
	}
	repair.Apply()
}

// RenewScopes gives the clone its own version of each alias scope that the blocks
// declare. [CloneBlocks] does so itself, and so does [Clone.CopyInstr] when it comes to a
// declaration: this is for copying accesses before their declaration.
func (c *Clone) RenewScopes(blocks ...*ir.Block) {
	for _, b := range blocks {
		for v := range b.Instrs() {
			c.renewScopes(b.Func(), v)
		}
	}
}

// renewScopes makes a new scope for each that v declares. A scope holds for one execution of
// its declaration, so sharing it would promise that the copy's accesses never overlap the original's.
func (c *Clone) renewScopes(f *ir.Func, v *ir.Value) {
	scopes := v.DeclaredScopes()
	for i := range scopes.Len() {
		scope := scopes.At(i)
		if _, ok := c.renewed[scope]; ok {
			continue
		}
		if c.renewed == nil {
			c.renewed = map[ir.Meta]ir.Meta{}
		}
		c.renewed[scope] = f.NewLoopID(afterIdentity(scope)...) // a scope too starts with itself
	}
}

// mapScopes returns a list of scopes with the renewed ones replaced.
func (c *Clone) mapScopes(list ir.Meta) ir.Meta {
	scopes, changed := make([]ir.Meta, list.Len()), false
	for i := range scopes {
		scopes[i] = list.At(i)
		if fresh, ok := c.renewed[scopes[i]]; ok {
			scopes[i], changed = fresh, true
		}
	}
	if !changed {
		return list
	}
	return ir.MetaTuple(scopes...)
}

// copyUnmapped copies v and its records, and maps no operand.
func (c *Clone) copyUnmapped(at *ir.Builder, v *ir.Value) {
	for r := range v.Records() {
		at.CopyRecord(r)
	}
	c.values[v] = c.copyBare(at, v)
}

func (c *Clone) copyBare(at *ir.Builder, v *ir.Value) *ir.Value {
	var w *ir.Value
	if at.Block().Func() == v.Func() {
		w = at.Copy(v)
	} else { // the original's operands cannot stand there even for a moment
		w = at.CopyFrom(v, c.Value, c.Block)
	}
	w.SetName(derivedName(v.Name(), c.suffix))
	if len(c.renewed) > 0 {
		w.SetMeta("alias.scope", c.mapScopes(v.Meta("alias.scope")))
		w.SetMeta("noalias", c.mapScopes(v.Meta("noalias")))
		if declared := v.DeclaredScopes(); !declared.IsNil() {
			w.SetArg(0, c.mapScopes(declared).AsArg())
		}
	}
	return w
}

func (c *Clone) mapOperands(v *ir.Value) {
	for i, arg := range v.Args() {
		if arg.ID() >= 0 {
			v.SetArg(i, c.Value(arg))
		}
	}
}

func (c *Clone) mapRecord(r *ir.Record) {
	for i := range r.NumArgs() {
		if w, ok := c.values[r.Arg(i)]; ok {
			r.SetArg(i, w)
		}
	}
}

// copyEdges points the edges out of b's copy at copies, and sets their phi inputs.
func (c *Clone) copyEdges(b *ir.Block) {
	twin := c.blocks[b]
	for i := range b.NumSuccs() {
		old, e := b.Out(i), twin.Out(i)
		if to, inside := c.blocks[old.To()]; inside {
			e.Redirect(to)
		}
		for phi := range old.To().Phis() {
			e.SetInput(c.Value(phi), c.Value(old.Input(phi)))
		}
	}
}
