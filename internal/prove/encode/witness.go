package encode

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove/term"
)

// traces is what the runs took from their surroundings, which a replay must give them again.
type traces struct {
	inputs []input
	loads  []loadSeen
	calls  []callSeen

	blocks   []*term.Term // whose extent was asked for
	casts    []lane       // pointers that were made from integers
	oddities []*term.Term // what may hold, but never does in the interpreter
}

type input struct {
	value value
	undef *term.Term
}

type loadSeen struct {
	reach *term.Term
	request
	scalar *ir.Type
}

type callSeen struct {
	run             *run
	name            string
	reach           *term.Term
	typ             *ir.Type
	result          value
	returns, throws *term.Term
	memory          *term.Term // after it; nil for a call that changes nothing
}

// A Witness turns a solver's answer into a call for the interpreter.
type Witness struct {
	// Wanted are the terms whose values are needed.
	Wanted []*term.Term

	// Realistic holds in the surroundings that the interpreter can make.
	Realistic []*term.Term

	*pair
	cells   []cell
	values  map[*term.Term]*big.Int
	buffers map[int64]*ir.Value
}

// A cell is something that a run may have read from a state of memory that it did not make.
type cell struct {
	loadSeen
	lane lane
}

const maxCells = 400

// Witness prepares to read an answer.
func (problem *Problem) Witness() *Witness {
	p := problem.pair
	w := &Witness{pair: p}
	for _, in := range p.inputs {
		w.want(in.value, in.undef)
	}
	if !p.mode.Exact {
		return w
	}
	for _, call := range p.calls {
		w.want(call.result, call.reach, call.returns, call.throws)
	}
	for _, load := range p.loads {
		for _, memory := range p.origin(load.memory, map[*term.Term]bool{}) {
			if o := p.known[load.block]; len(w.cells) < maxCells && (o == nil || !o.isConstant()) {
				c := cell{load, p.fromBytes(p.read(load.in(memory)), load.scalar)}
				c.memory = memory
				w.cells = append(w.cells, c)
				w.want(value{c.lane}, load.reach)
				w.wantPointer(load.block, load.address)
			}
		}
	}
	w.findRealistic()
	return w
}

// origin returns the unknown states of memory that one was made from.
func (p *pair) origin(memory *term.Term, seen map[*term.Term]bool) []*term.Term {
	if memory == nil || seen[memory] || memory == p.poisoned || memory == p.uninitialized {
		return nil
	}
	seen[memory] = true
	if condition, ifTrue, ifFalse := memory.Branches(); condition != nil {
		return append(p.origin(ifTrue, seen), p.origin(ifFalse, seen)...)
	}
	if w := p.writes[memory]; w != nil {
		return append(p.origin(w.before, seen), p.origin(w.from, seen)...)
	}
	return []*term.Term{memory}
}

func (w *Witness) want(x value, others ...*term.Term) {
	w.Wanted = append(x.appendTerms(w.Wanted), others...)
	for _, l := range x {
		if l.block != nil {
			w.wantPointer(l.block, l.bits)
			near := w.Less(w.Add(w.offsetOf(l.block, l.bits), w.Int(w.pointerBits, interp.ExternalSize)), w.Int(w.pointerBits, 4*interp.ExternalSize), false)
			w.Realistic = append(w.Realistic, near, w.Implies(w.IsZero(l.block), w.IsZero(l.bits)))
		}
	}
}

func (w *Witness) wantPointer(block, address *term.Term) {
	w.Wanted = append(w.Wanted, block, w.offsetOf(block, address))
}

func (w *Witness) offsetOf(block, address *term.Term) *term.Term {
	base, _ := w.extent(block)
	return w.Sub(address, base)
}

// findRealistic lays the objects out much as the interpreter does: far apart, and aligned to anything.
func (w *Witness) findRealistic() {
	half := w.pointerBits / 2
	place := func(block *term.Term) *term.Term {
		return w.Concat(w.Resize(block, w.pointerBits-half, false), w.Power(half, half-1))
	}
	external := w.Int(w.pointerBits, interp.ExternalSize)
	for _, o := range w.inOrder {
		w.Realistic = append(w.Realistic, w.Eq(o.base, place(o.block)))
	}
	for _, block := range w.blocks {
		base, size := w.extent(block)
		isKnown := w.IsZero(block)
		for _, o := range w.inOrder {
			if o.size != nil || o.global != nil && w.source.f.Layout().SizeOf(o.global.Address().ElemType()) > interp.ExternalSize {
				isKnown = w.Or(isKnown, w.Eq(block, o.block))
			}
		}
		w.Realistic = append(w.Realistic, w.Or(w.IsZero(block), w.Eq(base, place(block))), w.Or(isKnown, w.Eq(size, external)))
	}
	for _, in := range w.inputs {
		for _, l := range in.value {
			for _, o := range w.inOrder { // the interpreter knows more of these than the encoding
				if l.block != nil && o.global != nil && (o.isConstant() || o.global.IsFunc()) {
					w.Realistic = append(w.Realistic, w.Ne(l.block, o.block))
				}
			}
		}
	}
	for _, cast := range w.casts {
		w.Realistic = append(w.Realistic, w.Eq(cast.block, w.Resize(w.Extract(cast.bits, half, w.pointerBits-half), blockBits, false)))
	}
	for _, oddity := range w.oddities {
		w.Realistic = append(w.Realistic, w.Not(oddity))
	}
}

// Call returns the call of the source that an answer stands for. Values[i] is the value of Wanted[i].
// It reports false if the arguments cannot be spelled.
func (w *Witness) Call(values []*big.Int) (refine.Call, bool) {
	w.values, w.buffers = map[*term.Term]*big.Int{}, map[int64]*ir.Value{}
	for i, t := range w.Wanted {
		w.values[t] = values[i]
	}
	call := refine.Call{Func: w.source.f.Name()}
	for i, in := range w.inputs {
		t := w.source.f.Params()[i].Type()
		arg := w.constantOf(t, in.value)
		if w.isTrue(in.undef) {
			arg = ir.Undef(t)
		}
		if arg == nil {
			return call, false
		}
		call.Args = append(call.Args, arg)
	}
	if w.mode.Exact {
		call.Facts = w.surroundings()
	}
	return call, true
}

func (w *Witness) isTrue(t *term.Term) bool { return w.values[t].Sign() != 0 }

func (w *Witness) surroundings() (facts []interp.Fact) {
	add := func(fact interp.Fact) {
		// What the target saw comes first, and stands.
		if !slices.ContainsFunc(facts, func(old interp.Fact) bool {
			return old.Callee == fact.Callee && old.Nth == fact.Nth && old.Deed == fact.Deed &&
				(fact.Deed != interp.Stores || old.Address == fact.Address && old.Value.Type() == fact.Value.Type())
		}) {
			facts = append(facts, fact)
		}
	}
	type counted struct {
		run  *run
		name string
	}
	counts, writers := map[counted]int{}, map[*term.Term]interp.Fact{w.initial: {}}
	for _, call := range w.calls {
		if !w.isTrue(call.reach) {
			continue
		}
		fact := interp.Fact{Callee: call.name}
		if call.memory != nil {
			counts[counted{call.run, call.name}]++
			fact.Nth = counts[counted{call.run, call.name}]
			writers[call.memory] = fact
		}
		switch {
		case w.isTrue(call.throws):
			fact.Deed = interp.Throws
		case !w.isTrue(call.returns):
			fact.Deed = interp.Exits
		case call.typ != ir.Void:
			fact.Deed, fact.Value = interp.Returns, w.constantOf(call.typ, call.result)
		}
		if fact.Deed != 0 && (fact.Deed != interp.Returns || fact.Value != nil) {
			add(fact)
		}
	}
	for _, c := range w.cells {
		fact, known := writers[c.memory]
		fact.Deed, fact.Value, fact.Address = interp.Stores, w.constantOf(c.scalar, value{c.lane}), w.pointerAt(c.block, c.address)
		if known && w.isTrue(c.reach) && fact.Value != nil && w.canStore(c) {
			add(fact)
		}
	}
	return facts
}

// canStore reports whether the interpreter has the memory of a cell.
func (w *Witness) canStore(c cell) bool {
	size, offset := int64(interp.ExternalSize), w.values[w.offsetOf(c.block, c.address)]
	if o := w.known[w.Big(blockBits, w.values[c.block])]; o != nil && o.size != nil {
		size, _ = o.size.Int64()
		if o.global == nil || o.isConstant() {
			return false
		}
	}
	return w.isTrue(c.block) && offset.Cmp(big.NewInt(size-int64(c.size))) <= 0
}

// constantOf returns the value that the answer gives x, or nil if that points to a stack slot.
func (w *Witness) constantOf(t *ir.Type, x value) *ir.Value {
	if t.IsVector() || t.IsAggregate() {
		elems := make([]*ir.Value, t.Len())
		for i := range elems {
			first, end := locate(t, []int{i})
			elems[i] = w.constantOf(t.Field(i), x[first:end])
		}
		if slices.Contains(elems, nil) {
			return nil
		}
		return ir.Aggregate(t, elems...)
	}
	switch l := x[0]; {
	case w.isTrue(l.poison):
		return ir.Poison(t)
	case t.IsPointer():
		return w.pointerAt(l.block, l.bits)
	case t.IsFloat():
		return ir.FloatFromBits(t, w.values[l.bits])
	default:
		return ir.BigInt(t, w.values[l.bits])
	}
}

func (w *Witness) pointerAt(block, address *term.Term) *ir.Value {
	number := w.values[block].Int64()
	offset, _ := w.Big(w.pointerBits, w.values[w.offsetOf(block, address)]).Int64()
	var base *ir.Value
	switch o := w.known[w.Int(blockBits, number)]; {
	case number == 0:
		base = ir.Zero(ir.Ptr)
	case o != nil && o.global != nil:
		base = o.global.Address()
	case o != nil && !o.region.isParam:
		return nil
	default:
		if w.buffers[number] == nil {
			constants, _ := refine.ParseConstants(fmt.Sprint("ptr @buffer", len(w.buffers)))
			w.buffers[number] = constants[0]
		}
		base = w.buffers[number]
	}
	if offset == 0 {
		return base
	}
	return ir.ConstGEP(0, ir.I8, base, ir.Int(ir.I64, offset))
}
