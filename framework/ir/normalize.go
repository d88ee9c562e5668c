package ir

import (
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

// Normalize puts f in the state that a fresh parse of its text would give: IDs in
// layout order, uses and edges in a fixed order, names unique, records up to date
// and typed pointers cast. So a pass gets the same function whether or not it
// shares a process with the pass before. It also takes back the loop IDs and the
// claims about alias scopes that the pass has made false. Drivers call it between passes.
func (f *Func) Normalize() {
	f.normalize()
	f.declareRecordCallee()
}

// normalize changes nothing but f, so that many may run at once.
func (f *Func) normalize() {
	if !f.untidy {
		return
	}
	edited := f.version != f.settledVersion
	if len(f.scopeEdits) > 0 {
		f.settleScopes()
	}
	hasLoopIDs := f.recordHomes()
	if edited && f.module.dialect.TypedPointers {
		f.castPointers()
	}
	if f.renamed {
		f.makeNamesUnique()
	}
	f.renumber(edited)
	if f.cfgVersion != f.settledCFG {
		f.dominators = nil
	}
	if f.cfgVersion != f.settledCFG || f.lostPhi {
		f.orderEdges()
	}
	if hasLoopIDs {
		f.settleLoopIDs()
	}
	f.oldLoops, f.statedLoops, f.scopeEdits = nil, false, nil
	f.caches, f.numbers, f.described = nil, nil, nil
	if f.hasRecords && edited {
		f.settleRecords()
	}
	for b := f.first; b != nil; b = b.next {
		b.loop = loopNotes{}
		for v := b.first; v != nil; v = v.next {
			v.heir = nil
			for i := range v.args {
				v.args[i].link()
			}
		}
	}
	f.settledValues, f.settledBlocks = f.numValues, f.numBlocks
	f.settledVersion, f.settledCFG = f.version, f.cfgVersion
	f.untidy, f.renamed, f.lostPhi = false, false, false
}

// renumber also empties the lists of uses, and settles what each instruction can by itself.
func (f *Func) renumber(edited bool) {
	values, blocks := int32(len(f.params)), int32(0)
	for _, param := range f.params {
		param.uses, param.heir = nil, nil
	}
	for b := f.first; b != nil; b = b.next {
		b.id, b.numbered = blocks, true
		blocks++
		first := values
		for v := b.first; v != nil; v = v.next {
			v.id, v.uses = values, nil
			values++
			v.seq = (values - first) * seqStep // as by number, which would be another walk
			if v.op == Phi {
				v.rare = nil
			} else if edited && v.call != nil && v.dbg.node == nil && f.dbg.node != nil {
				// LLVM insists on a location for a call that it could inline.
				if g := v.CalledFunc(); g != nil && !g.address.dbg.IsNil() {
					v.dbg = MetaTuple(MetaString(source.MergedLocation), f.dbg)
				}
			}
		}
		if b.weighted {
			b.last.attach("prof", b.last.Meta("prof"))
		}
	}
	f.numValues, f.numBlocks = values, blocks
}

// orderEdges puts the edges into each block in layout order, unless phis have given them one.
func (f *Func) orderEdges() {
	var from []*Block
	for b := f.first; b != nil; b = b.next {
		if b.HasPhis() {
			for _, e := range b.preds {
				from = append(from, e.From)
			}
		}
	}
	f.listPreds()
	var edges edgeOrder
	for b := f.first; b != nil; b = b.next {
		if n := len(b.preds); b.HasPhis() {
			order, _ := edges.match(b, from[:n])
			edges.reorder(b, order)
			from = from[n:]
		}
	}
}

// listPreds fills in the edges into each block, in layout order.
func (f *Func) listPreds() {
	for b := f.first; b != nil; b = b.next {
		b.preds = b.preds[:0]
	}
	for b := f.first; b != nil; b = b.next {
		for i := range b.succs {
			s := &b.succs[i]
			s.back, s.to.preds = int32(len(s.to.preds)), append(grown(&f.arena.preds, s.to.preds), Edge{b, i})
		}
	}
}

// edgeOrder is scratch space for matching a list of blocks with the edges into a block.
type edgeOrder struct {
	unmatched []int32 // by block ID: one more than the index of its first edge not yet matched
	following []int32 // by edge: the same for the next edge from that block
	order     []int32
	edges     []Edge
}

// match returns the index of the edge into b that each block of from stands for.
// If one has no edge left, it returns its place in from, and otherwise -1.
func (o *edgeOrder) match(b *Block, from []*Block) (order []int32, stray int) {
	if n := int(b.fn.numBlocks); len(o.unmatched) < n {
		o.unmatched = make([]int32, 2*n)
	}
	o.following, o.order, stray = zeroed(o.following, len(b.preds)), o.order[:0], -1
	for i, e := range slices.Backward(b.preds) {
		o.following[i], o.unmatched[e.From.id] = o.unmatched[e.From.id], int32(i+1)
	}
	for i, pred := range from {
		edge := o.unmatched[pred.id] - 1
		if edge < 0 {
			stray = i
			break
		}
		o.order, o.unmatched[pred.id] = append(o.order, edge), o.following[edge]
	}
	for _, e := range b.preds {
		o.unmatched[e.From.id] = 0
	}
	return o.order, stray
}

// reorder makes edge order[i] into b its edge i, and leaves the phis alone.
func (o *edgeOrder) reorder(b *Block, order []int32) {
	o.edges = append(o.edges[:0], b.preds...)
	for i, old := range order {
		e := o.edges[old]
		b.preds[i], e.From.succs[e.Index].back = e, int32(i)
	}
}

// makeNamesUnique lets what is older than the pass keep its name.
func (f *Func) makeNamesUnique() {
	taken := &f.arena.names
	defer taken.empty()
	take := func(name string) bool {
		_, isNew := taken.add(name)
		return isNew
	}
	var later []*string
	claim := func(name *string, old bool) {
		if *name != "" && (!old || !take(*name)) {
			later = append(later, name)
		}
	}
	for _, param := range f.params {
		claim(&param.name, true)
	}
	for b := f.first; b != nil; b = b.next {
		claim(&b.name, b.id < f.settledBlocks)
		for v := b.first; v != nil; v = v.next {
			claim(&v.name, v.id < f.settledValues)
		}
	}
	for _, name := range later {
		base := *name
		for !take(*name) {
			suffix, _ := taken.add(base)
			*suffix++
			*name = source.Quote(source.Unquote(base) + strconv.Itoa(*suffix))
		}
	}
}

// settleRecords drops removed records, moves the rest past phis and pads, and
// makes each operand something that is available where the record stands.
func (f *Func) settleRecords() {
	dom := f.Dominators()
	for b := f.first; b != nil; b = b.next {
		var kept *Record
		for v := b.first; v != nil; v = v.next {
			for last, r := v.records, (*Record)(nil); last != nil && r != last; {
				r, last.next = last.next, last.next.next
				if !r.removed {
					r.next = r
					kept = f.joinRecords(kept, r)
				}
			}
			if v.records = nil; kept != nil && v.op != Phi && !v.op.IsPad() {
				v.records, kept = kept, nil
				for r := range v.Records() {
					r.settle(dom, v)
				}
			}
		}
	}
}

func (r *Record) settle(dom *Dominators, at *Value) {
	for i := range r.args {
		v := r.Arg(i)
		if v != nil && r.kind != DebugDeclare && !dom.IsAvailable(v, at) {
			if heir := v.heir; heir != nil && dom.IsAvailable(heir, at) {
				v = heir
			} else {
				v = Poison(v.typ)
			}
		}
		r.args[i] = v
	}
	if r.asCall != nil && r.kind == DebugValue {
		r.fn.callsDebugValue = true
	}
}

func (f *Func) declareRecordCallee() {
	if f.callsDebugValue {
		f.callsDebugValue = false
		f.Declare(recordCallees[DebugValue], valueSignature)
	}
}
