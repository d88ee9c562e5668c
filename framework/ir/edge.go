package ir

import (
	"fmt"
	"iter"
)

// An Edge is successor Index of the block From. Two cases of a switch that go to
// one block are two edges. An Edge lasts until From's terminator is replaced or
// loses an edge.
type Edge struct {
	From  *Block
	Index int
}

// A succ is the far end of an edge, which is to.preds[back].
type succ struct {
	to     *Block
	back   int32
	weight uint32
}

// NumSuccs returns the number of edges out of b.
func (b *Block) NumSuccs() int { return len(b.succs) }

// Succ returns where edge i out of b leads.
func (b *Block) Succ(i int) *Block { return b.succs[i].to }

// Out returns edge i out of b.
func (b *Block) Out(i int) Edge { return Edge{b, i} }

// Succs visits where each edge out of b leads, so a block may come more than once.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i := 0; i < len(b.succs); i++ {
			if !yield(b.succs[i].to) {
				return
			}
		}
	}
}

// NumPreds returns the number of edges into b.
func (b *Block) NumPreds() int { return len(b.preds) }

// Pred returns where edge i into b comes from. Operand i of each phi comes along
// it. When an edge goes, the last takes its index: to remove several, count down.
func (b *Block) Pred(i int) *Block { return b.preds[i].From }

// In returns edge i into b.
func (b *Block) In(i int) Edge { return b.preds[i] }

// Preds visits where each edge into b comes from, so a block may come more than
// once. The loop must not add or remove edges into b.
func (b *Block) Preds() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i := 0; i < len(b.preds); i++ {
			if !yield(b.preds[i].From) {
				return
			}
		}
	}
}

// OnlyPred returns the block that all edges into b come from, or nil if there is not exactly one.
func (b *Block) OnlyPred() *Block {
	if len(b.preds) == 0 {
		return nil
	}
	for _, e := range b.preds[1:] {
		if e.From != b.preds[0].From {
			return nil
		}
	}
	return b.preds[0].From
}

// HasPred reports whether an edge leads from the block from to b.
func (b *Block) HasPred(from *Block) bool { return b.predIndex(from) >= 0 }

// predIndex returns the index of an edge from the block from into b, or -1.
func (b *Block) predIndex(from *Block) int {
	// Searching both lists at once finds a switch's first case and a block's newest edge soon.
	for i, j := 0, len(b.preds)-1; i < len(from.succs) && j >= 0; i, j = i+1, j-1 {
		if s := from.succs[i]; s.to == b {
			return int(s.back)
		}
		if b.preds[j].From == from {
			return j
		}
	}
	return -1
}

// To returns where e leads.
func (e Edge) To() *Block { return e.From.succs[e.Index].to }

// PredIndex returns the i for which e is e.To().In(i).
func (e Edge) PredIndex() int { return int(e.From.succs[e.Index].back) }

// Input returns the value that v has after crossing e: the input along e if v is
// a phi of e.To(), and otherwise v.
func (e Edge) Input(v *Value) *Value {
	if s := e.From.succs[e.Index]; v.op == Phi && v.block == s.to {
		return v.args[s.back].value
	}
	return v
}

// SetInput makes v the input along e of a phi of e.To(). All edges between the
// same two blocks must have the same input when the pass ends.
func (e Edge) SetInput(phi, v *Value) {
	if phi.op != Phi || phi.block != e.To() {
		panic(fmt.Sprintf("ir: %q is not a phi of %s", phi, e.To()))
	}
	phi.SetArg(e.PredIndex(), v)
}

// Redirect makes e lead to another block, and keeps its weight. The phis of the
// old target lose an input. Those of the new one take the input that they already
// have from e.From; if there is none, set it with [Edge.SetInput].
func (e Edge) Redirect(to *Block) {
	b := e.From
	if e.To() == to {
		return
	}
	b.fn.noteLoops()
	b.fn.oldLoops.noteSkip(e, to)
	b.save()
	twin := to.twinOf(b)
	old := b.succs[e.Index]
	old.to.dropPred(int(old.back))
	b.succs[e.Index].to, b.succs[e.Index].back = to, to.addPred(e, twin)
}

// Split puts a new block on e, placed after e.From, and returns it. The edge may
// not unwind, and may not leave an IndirectBr.
func (e Edge) Split(name string) *Block {
	from, to := e.From, e.To()
	if to.IsPad() || from.last.op == IndirectBr {
		panic(fmt.Sprintf("ir: cannot split the edge from %s to %s", from, to))
	}
	middle := from.fn.NewBlock(name, from)
	from.save()
	to.save()
	br := from.fn.newInstr(Br, Void)
	br.dbg = from.last.dbg
	middle.insert(br, nil)
	s := &from.succs[e.Index]
	middle.succs = append(from.fn.arena.succs.many(1)[:0], succ{to: to, back: s.back})
	to.preds[s.back] = Edge{middle, 0}
	s.to, s.back = middle, middle.addPred(e, -1)
	return middle
}

// Remove deletes an edge that its terminator can do without: a case of a Switch,
// a target of an IndirectBr, a handler of a CatchSwitch, or the unwind edge of a
// CatchSwitch or CleanupRet. The last case or target takes its index; handlers
// keep their order.
func (e Edge) Remove() {
	b, v, last := e.From, e.From.last, len(e.From.succs)-1
	v.edit()
	b.save()
	switch {
	case v.op == Switch && e.Index > 0:
		v.dropArg(e.Index)
		b.swapSuccs(e.Index, last)
	case v.op == IndirectBr:
		b.swapSuccs(e.Index, last)
	case v.op == CatchSwitch:
		if e.Index == last {
			v.rare = nil
		}
		for i := e.Index; i < last; i++ {
			b.swapSuccs(i, i+1)
		}
	case v.op != CleanupRet:
		panic(fmt.Sprintf("ir: %q cannot lose successor %d", v, e.Index))
	}
	weighted := b.weighted
	b.dropSuccs(1)
	b.weighted = weighted
}

// AddCase gives the Switch v a case with weight 0, and returns its edge. Phi
// inputs are as after [Edge.Redirect].
func (v *Value) AddCase(c *Value, to *Block) Edge {
	if v.op != Switch || c.op != ConstInt || c.typ != v.Arg(0).typ {
		panic(fmt.Sprintf("ir: cannot add the case %q to %q", c, v))
	}
	v.edit()
	v.appendArg(c)
	return v.block.addSucc(to, to.twinOf(v.block))
}

// SwapSuccs swaps the two targets of a CondBr, with their weights, and leaves the condition alone.
func (v *Value) SwapSuccs() {
	if v.op != CondBr {
		panic(fmt.Sprintf("ir: %q is not a conditional branch", v))
	}
	v.block.swapSuccs(0, 1)
}

func (b *Block) swapSuccs(i, j int) {
	b.save()
	b.fn.changedCFG()
	b.succs[i], b.succs[j] = b.succs[j], b.succs[i]
	for _, k := range [...]int{i, j} {
		s := b.succs[k]
		s.to.save()
		s.to.preds[s.back].Index = k
	}
}

// twinOf returns the index of an edge from the block from whose inputs a new one should copy, or -1.
func (b *Block) twinOf(from *Block) int {
	if !b.HasPhis() {
		return -1
	}
	return b.predIndex(from)
}

func (b *Block) addSucc(to *Block, twin int) Edge {
	b.save()
	e := Edge{b, len(b.succs)}
	b.succs = append(grown(&b.fn.arena.succs, b.succs), succ{to: to, back: to.addPred(e, twin)})
	return e
}

// grown returns s with room for one more element.
func grown[T any](from *slab[T], s []T) []T {
	if len(s) < cap(s) {
		return s
	}
	return append(from.many(2*len(s) + 2)[:0], s...)
}

// dropSuccs removes the last n edges out of b.
func (b *Block) dropSuccs(n int) {
	b.save()
	b.fn.changedCFG()
	for range n {
		s := b.succs[len(b.succs)-1]
		s.to.dropPred(int(s.back))
		b.succs = b.succs[:len(b.succs)-1]
	}
	b.weighted = false
}

func (b *Block) addPred(e Edge, twin int) int32 {
	if b.fn != e.From.fn || !b.placed {
		panic(fmt.Sprintf("ir: %s cannot lead to %s, which is not in its function", e.From, b))
	}
	b.save()
	b.fn.changedCFG()
	b.preds = append(grown(&b.fn.arena.preds, b.preds), e)
	for phi := b.first; phi != nil && phi.op == Phi; phi = phi.next {
		phi.save()
		var input *Value
		if twin >= 0 {
			input = phi.args[twin].value
		}
		phi.appendArg(input)
		phi.rare = nil
	}
	return int32(len(b.preds) - 1)
}

func (b *Block) dropPred(i int) {
	b.save()
	b.fn.changedCFG()
	last := len(b.preds) - 1
	if moved := b.preds[last]; i != last {
		moved.From.save()
		moved.From.succs[moved.Index].back = int32(i)
		b.preds[i] = moved
	}
	b.preds = b.preds[:last]
	for phi := b.first; phi != nil && phi.op == Phi; phi = phi.next {
		phi.save()
		phi.dropArg(i)
		phi.rare = nil
	}
}

// setSuccs replaces the edges out of b. Those to a block that b led to before keep its phi inputs.
func (b *Block) setSuccs(targets []*Block) {
	old := len(b.succs)
	var twins map[*Block]int // spares a search for each edge of a big switch
	if old > 8 {
		twins = make(map[*Block]int, old)
		for _, s := range b.succs {
			twins[s.to] = int(s.back) + 1
		}
	}
	for _, to := range targets {
		if twins != nil {
			b.addSucc(to, twins[to]-1)
		} else if old > 0 {
			b.addSucc(to, to.twinOf(b))
		} else {
			b.addSucc(to, -1)
		}
	}
	for i := range targets { // moves the old edges to the end
		if old > 0 {
			b.swapSuccs(i, i+old)
		}
	}
	b.dropSuccs(old)
}
