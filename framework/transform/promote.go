package transform

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// IsPromotable reports whether v is a stack slot that [Promote] takes: an Alloca of
// one element in the entry block, which is only loaded and stored, always as one type.
func IsPromotable(v *ir.Value) bool { return promotedType(v) != nil }

// promotedType returns the type of the values in a promotable slot, and otherwise nil.
func promotedType(slot *ir.Value) *ir.Type {
	if slot.Op() != ir.Alloca || slot.Block() != slot.Func().Entry() || slot.Flags() != 0 {
		return nil
	}
	if slot.NumArgs() > 0 && slot.Arg(0) != ir.Int(slot.Arg(0).Type(), 1) {
		return nil
	}
	var held *ir.Type
	for use := range slot.Uses() {
		switch v := use.User; {
		case v.Op() == ir.Load || v.Op() == ir.Store && use.Index == 1:
			if v.Has(ir.Volatile) || held != nil && held != v.AccessType() {
				return nil
			}
			held = v.AccessType()
		case !onlyMarksLifetime(v):
			return nil
		}
	}
	if held == nil {
		return slot.ElemType()
	}
	layout := slot.Func().Layout()
	if held != slot.ElemType() && (held.IsScalable() || layout.StoreSizeOf(held) > layout.SizeOf(slot.ElemType())) {
		return nil
	}
	return held
}

// onlyMarksLifetime reports whether v is a lifetime marker, or an address that only they use.
func onlyMarksLifetime(v *ir.Value) bool {
	if v.Op() != ir.BitCast && v.Op() != ir.GEP && v.Op() != ir.AddrSpaceCast {
		return analysis.IsLifetimeMarker(v)
	}
	for use := range v.Uses() {
		if !analysis.IsLifetimeMarker(use.User) {
			return false
		}
	}
	return true
}

// Promote turns stack slots of one function into SSA values, and returns how many
// phis that took. Each slot must be [IsPromotable]. A variable that was declared to
// live in one gets a debug record for each value that it takes. Edges do not change.
//
// One call walks the function once, however many slots it is given.
func Promote(slots ...*ir.Value) int {
	if len(slots) == 0 {
		return 0
	}
	f := slots[0].Func()
	last := 0
	for _, slot := range slots {
		last = max(last, slot.ID())
	}
	p, _ := promotions.Get().(*promotion)
	defer promotions.Put(p)
	*p = promotion{
		dom: f.Dominators(), vars: zeroed(p.vars, len(slots)), byID: zeroed(p.byID, last+1), blocks: zeroed(p.blocks, f.NumBlocks()),
		defs: zeroed(p.defs, 1), saved: p.saved[:0], phis: p.phis[:0], work: p.work[:0],
	}
	for i, slot := range slots {
		x := &p.vars[i]
		if x.slot, x.typ = slot, promotedType(slot); x.typ == nil {
			panic("transform: cannot promote " + slot.String())
		}
		p.byID[slot.ID()] = x
		p.placeJoins(x)
	}
	if f.HasRecords() {
		p.collectDeclarations(f)
	}
	p.rename(f.Entry())
	p.fillPhis()
	for i := range p.vars {
		p.removeSlot(&p.vars[i])
	}
	return p.prunePhis()
}

// A promotion places a join wherever two stores to a slot may meet, and then walks
// the dominator tree to find the store or join that each load reads. Only a join
// that is read becomes a phi, so no liveness has to be worked out.
type promotion struct {
	dom    *ir.Dominators
	vars   []slotVar
	byID   []*slotVar
	blocks []promotedBlock // by ID

	defs  []slotDef // index 0 stands for no store yet
	clock int32     // counts the blocks that the walk has finished
	saved []slotUndo
	phis  []int32 // the defs that have become phis

	hasFrontiers bool
	tangled      bool // the frontiers were too large to list
	work         []*ir.Block
}

// promotions keeps their tables from one function to the next.
var promotions = sync.Pool{New: func() any { return new(promotion) }}

// zeroed returns s with length n and every element zero, reusing its storage.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

type slotVar struct {
	slot     *ir.Value
	typ      *ir.Type
	current  int32        // the def that the walk has reached
	joins    bool         // it has some
	history  []slotChange // of current, if it has joins
	declared []*ir.Record
}

// A slotDef is a store, or a join with its phi once there is one.
type slotDef struct {
	value *ir.Value
	join  *ir.Block
	of    *slotVar
	next  int32 // the next join of the block
}

type slotChange struct{ time, def int32 }

type slotUndo struct {
	of  *slotVar
	def int32
}

type promotedBlock struct {
	frontier       []*ir.Block // where its dominance ends
	joins          int32
	finished       int32    // the clock at its end
	queued, joined *slotVar // the last variable for which it was
}

func (p *promotion) varAt(address *ir.Value) *slotVar {
	if address != nil && address.Op() == ir.Alloca && address.ID() < len(p.byID) {
		return p.byID[address.ID()]
	}
	return nil
}

func (p *promotion) addDef(def slotDef) int32 {
	p.defs = append(p.defs, def)
	return int32(len(p.defs) - 1)
}

// findFrontiers gives up on a graph, such as thousands of nested loops, whose frontiers take quadratic room.
func (p *promotion) findFrontiers() {
	p.hasFrontiers = true
	room := 1<<20 + 64*len(p.blocks)
	for _, b := range p.dom.Order() {
		if p.tangled = room < 0; p.tangled {
			return
		}
		for pred := range b.Preds() {
			for up := pred; p.dom.IsReachable(pred) && up != p.dom.Idom(b); up = p.dom.Idom(up) {
				frontier := &p.blocks[up.ID()].frontier
				if n := len(*frontier); n > 0 && (*frontier)[n-1] == b {
					break
				}
				*frontier = append(*frontier, b)
				room--
			}
		}
	}
}

// placeJoins gives x a join in the iterated dominance frontier of its stores.
func (p *promotion) placeJoins(x *slotVar) {
	p.work = p.work[:0]
	enqueue := func(b *ir.Block) {
		if state := &p.blocks[b.ID()]; state.queued != x {
			state.queued, p.work = x, append(p.work, b)
		}
	}
	var first *ir.Value // the store that dominates the others, if one does
	for use := range x.slot.Uses() {
		if store := use.User; store.Op() == ir.Store && p.dom.IsReachable(store.Block()) {
			enqueue(store.Block())
			if first == nil || p.dom.IsAvailable(store, first) {
				first = store
			}
		}
	}
	if first == nil {
		return
	}
	// If one store comes before every load, no join outside what it dominates can be read.
	var top *ir.Block
	if p.reachesAllLoads(first) {
		if top = first.Block(); len(p.work) == 1 {
			return
		}
	}
	if !p.hasFrontiers {
		p.findFrontiers()
	}
	if p.tangled {
		p.joinEverywhere(x, cmp.Or(top, x.slot.Block()))
		return
	}
	for i := 0; i < len(p.work); i++ {
		for _, b := range p.blocks[p.work[i].ID()].frontier {
			if state := &p.blocks[b.ID()]; state.joined != x && b != top && (top == nil || p.dom.Dominates(top, b)) {
				p.addJoin(x, b)
				enqueue(b)
			}
		}
	}
}

// joinEverywhere gives x a join wherever paths meet below top. The phis that merge nothing are pruned later.
func (p *promotion) joinEverywhere(x *slotVar, top *ir.Block) {
	p.work = append(p.work[:0], p.dom.Children(top)...)
	for i := 0; i < len(p.work); i++ {
		b := p.work[i]
		if b.NumPreds() > 1 {
			p.addJoin(x, b)
		}
		p.work = append(p.work, p.dom.Children(b)...)
	}
}

func (p *promotion) addJoin(x *slotVar, b *ir.Block) {
	state := &p.blocks[b.ID()]
	state.joined, x.joins = x, true
	state.joins = p.addDef(slotDef{join: b, of: x, next: state.joins})
}

func (p *promotion) reachesAllLoads(store *ir.Value) bool {
	for use := range store.Address().Uses() {
		if use.User.Op() == ir.Load && !p.dom.IsAvailable(store, use.User) {
			return false
		}
	}
	return true
}

func (p *promotion) collectDeclarations(f *ir.Func) {
	for v := range f.Instrs() {
		for r := range v.Records() {
			if r.Kind() != ir.DebugDeclare && r.Kind() != ir.DebugAddr || r.NumArgs() != 1 {
				continue
			}
			if x := p.varAt(r.Arg(0)); x != nil {
				x.declared = append(x.declared, r)
			}
		}
	}
}

// rename walks the dominator tree, and replaces each load by the value that it reads.
func (p *promotion) rename(entry *ir.Block) {
	type visit struct {
		block *ir.Block // nil to leave a block
		saved int
	}
	for stack := append(make([]visit, 0, 32), visit{block: entry}); len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.block == nil {
			for _, undo := range slices.Backward(p.saved[top.saved:]) {
				p.setCurrent(undo.of, undo.def)
			}
			p.saved = p.saved[:top.saved]
			continue
		}
		stack = append(stack, visit{saved: len(p.saved)})
		p.renameBlock(top.block)
		for _, child := range slices.Backward(p.dom.Children(top.block)) {
			stack = append(stack, visit{block: child})
		}
	}
}

func (p *promotion) renameBlock(b *ir.Block) {
	define := func(x *slotVar, def int32) {
		p.saved = append(p.saved, slotUndo{x, x.current})
		p.setCurrent(x, def)
	}
	for def := p.blocks[b.ID()].joins; def != 0; def = p.defs[def].next {
		define(p.defs[def].of, def)
	}
	for v := range b.Instrs() {
		switch x := p.varAt(v.Address()); {
		case x == nil:
		case v.Op() == ir.Store:
			define(x, p.addDef(slotDef{value: v.Arg(0), of: x}))
			if len(x.declared) > 0 {
				describeValue(x, ir.Before(v), v.Arg(0))
			}
			v.Remove()
		case v.HasUses():
			v.ReplaceUses(p.valueOf(x, x.current))
			v.Remove()
		default:
			v.Remove()
		}
	}
	p.blocks[b.ID()].finished = p.clock
	p.clock++
}

func (p *promotion) setCurrent(x *slotVar, def int32) {
	if x.current = def; !x.joins {
		return
	}
	if n := len(x.history); n > 0 && x.history[n-1].time == p.clock {
		x.history = x.history[:n-1]
	}
	x.history = append(x.history, slotChange{p.clock, def})
}

func (p *promotion) valueOf(x *slotVar, index int32) *ir.Value {
	if index == 0 {
		return ir.Undef(x.typ)
	}
	def := &p.defs[index]
	if def.value == nil {
		def.value = ir.AtEnd(def.join).Phi(x.typ).SetName(x.slot.Name())
		p.phis = append(p.phis, index)
	}
	return def.value
}

// fillPhis sets the inputs of the new phis, which may call for more.
func (p *promotion) fillPhis() {
	for i := 0; i < len(p.phis); i++ {
		def := p.defs[p.phis[i]]
		history := def.of.history
		for k := range def.join.NumPreds() {
			pred := def.join.Pred(k)
			if !p.dom.IsReachable(pred) {
				def.value.SetArg(k, ir.Poison(def.of.typ))
				continue
			}
			end, reaching := p.blocks[pred.ID()].finished, int32(0)
			if n := sort.Search(len(history), func(n int) bool { return history[n].time > end }); n > 0 {
				reaching = history[n-1].def
			}
			def.value.SetArg(k, p.valueOf(def.of, reaching))
		}
		if len(def.of.declared) > 0 && def.join.Terminator().Op() != ir.CatchSwitch {
			describeValue(def.of, ir.AtStart(def.join), def.value)
		}
	}
}

// describeValue tells the debugger that the variables in x have the value v from here on.
func describeValue(x *slotVar, at *ir.Builder, v *ir.Value) {
	for _, r := range x.declared {
		// Arithmetic on the slot's address would become arithmetic on the value.
		operations := strings.TrimPrefix(r.Expr().Text(), "!DIExpression(")
		if operations == ")" || operations == "DW_OP_deref)" || strings.HasPrefix(operations, "DW_OP_LLVM_fragment") {
			at.RecordValue(r, v)
		}
	}
}

// removeSlot deletes a slot and what still uses it: lifetime markers, and unreachable accesses.
func (p *promotion) removeSlot(x *slotVar) {
	for _, r := range x.declared {
		r.Remove()
	}
	removeWithUsers(x.slot)
}

func removeWithUsers(v *ir.Value) {
	if v.Op() == ir.Load {
		v.ReplaceUses(ir.Poison(v.Type()))
	}
	for use := range v.Uses() {
		removeWithUsers(use.User)
	}
	v.Remove()
}

// prunePhis removes the new phis that merge only one value, and counts the rest.
func (p *promotion) prunePhis() int {
	if len(p.phis) == 0 {
		return 0
	}
	work := make([]*ir.Value, len(p.phis))
	for i, def := range p.phis {
		work[i] = p.defs[def].value
	}
	oldest, count := work[0].ID(), len(work)
	for i := 0; i < len(work); i++ {
		phi := work[i]
		if phi.Block() == nil {
			continue
		}
		if only := analysis.Simplify(phi); only != nil {
			for use := range phi.Uses() {
				if use.User.Op() == ir.Phi && use.User.ID() >= oldest {
					work = append(work, use.User)
				}
			}
			phi.ReplaceUses(only)
			phi.Remove()
			count--
		}
	}
	return count
}
