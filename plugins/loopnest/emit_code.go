package loopnest

import (
	"maps"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A frame is one copy of a stretch of code.
type frame struct {
	*emitter
	lane  int64     // whose registers it uses
	index *ir.Value // of its lane, counted from the first
	once  *prelude
	own   map[*ir.Value]*ir.Value // derived values
	cells map[*ir.Value]*ir.Value // the register for each access of a cell
	group ir.Meta                 // of a loop over the lanes that is parallel
}

// A prelude holds what is computed once for all lanes, in a block in front of them.
type prelude struct {
	head     *ir.Block
	steps    map[*analysis.Loop]*ir.Value // the counters
	uniforms map[*ir.Value]*ir.Value
	firsts   map[*form]*ir.Value // as the first lane has them
}

func (e *emitter) newPrelude() *prelude {
	return &prelude{head: e.block, steps: maps.Clone(e.counters), uniforms: map[*ir.Value]*ir.Value{}, firsts: map[*form]*ir.Value{}}
}

func (e *emitter) newFrame(once *prelude, lane int64, index *ir.Value) *frame {
	return &frame{emitter: e, lane: lane, index: index, once: once, own: map[*ir.Value]*ir.Value{}}
}

// frameOf returns a frame for values that are needed between stretches of code.
func (e *emitter) frameOf(lane int64) *frame { return e.newFrame(e.newPrelude(), lane, e.number(lane)) }

// code writes a stretch of code for the lanes that run now. In an interchange it
// does so for several iterations of the loop unrolled, if that is not nil.
func (e *emitter) code(pt *part, unrolled *analysis.Loop, copies int64) {
	if len(pt.code) == 0 {
		return
	}
	if e.kind == interchange {
		e.loopOverLanes(pt, unrolled, copies)
		return
	}
	once := e.newPrelude()
	next := e.newBlock("nest.lanes")
	e.at().Br(next)
	e.block = next
	var frames []*frame
	for _, lane := range e.lanes {
		frames = append(frames, e.newFrame(once, lane, e.number(lane)))
	}
	e.runFrames(pt, frames)
}

func (e *emitter) loopOverLanes(pt *part, unrolled *analysis.Loop, copies int64) {
	preludes := []*prelude{e.newPrelude()}
	for n := int64(1); n < copies; n++ {
		once := e.newPrelude()
		once.steps[unrolled] = e.plus(e.counters[unrolled], n)
		preludes = append(preludes, once)
	}
	var group ir.Meta
	if !e.serial[pt] {
		group = e.f.NewAccessGroup()
	}
	reads, writes := e.traffic(pt)
	header := e.repeat(course{"nest.lanes", e.newCounter(e.number(0)), e.lastLane, 1, true}, func(index *ir.Value) {
		element := func(v *ir.Value) *ir.Value {
			return e.at().GEP(v.Type(), e.rows[v], index).SetFlags(ir.InBounds | ir.NUSW)
		}
		for _, v := range reads {
			if e.rows[v] != nil {
				load := e.at().Load(v.Type(), element(v))
				load.SetMeta("llvm.access.group", group)
				e.set(v, 0, load)
			}
		}
		var frames []*frame
		for _, once := range preludes {
			fr := e.newFrame(once, 0, index)
			fr.group = group
			frames = append(frames, fr)
		}
		e.runFrames(pt, frames)
		for _, v := range writes {
			if e.rows[v] != nil {
				e.at().Store(e.get(v, 0), element(v)).SetMeta("llvm.access.group", group)
			}
		}
	})
	if !group.IsNil() {
		properties := append(transform.LoopProperties(header), ir.MetaTuple(ir.MetaString("llvm.loop.parallel_accesses"), group))
		transform.SetLoopProperties(header, properties...)
	}
}

// runFrames writes the copies one after another, with the cells in registers meanwhile.
func (e *emitter) runFrames(pt *part, frames []*frame) {
	first, registers := frames[0], map[*ir.Value]*ir.Value{}
	for _, c := range e.cells[pt] {
		register := e.newRegister(c.store.AccessType())
		for _, access := range c.accesses {
			registers[access] = register
		}
		if load := c.accesses[0]; load.Op() == ir.Load {
			e.at().Store(first.copyOf(load, nil, e.at), register)
		}
	}
	for _, fr := range frames {
		fr.cells = registers
		fr.run(pt.code)
	}
	for _, c := range e.cells[pt] {
		value := e.at().Load(c.store.AccessType(), registers[c.store])
		first.copyOf(c.store, []*ir.Value{value}, e.at)
	}
}

func (fr *frame) run(code []*statement) {
	for _, s := range code {
		switch {
		case s.instr != nil:
			fr.instruction(s)
		case s.cond != nil:
			known := fr.own
			fr.choose(fr.value(s.cond), func(way int) {
				fr.own = maps.Clone(known)
				fr.run(s.arms[way])
			})
			fr.own = known
		default:
			values := make([]*ir.Value, len(s.moves))
			for i, m := range s.moves {
				values[i] = fr.value(m.from)
			}
			for i, m := range s.moves {
				fr.set(m.to, fr.lane, values[i])
			}
		}
	}
}

func (fr *frame) instruction(s *statement) {
	v, operands := s.instr, fr.values(fr.operandsOf(s))
	var result *ir.Value
	switch cell := fr.cells[v]; {
	case cell == nil:
		result = fr.copyOf(v, operands, fr.at)
	case v.Op() == ir.Store:
		fr.at().Store(operands[0], cell)
	default:
		result = fr.at().Load(v.Type(), cell)
	}
	if v.Type() != ir.Void {
		fr.set(v, fr.lane, result)
	}
}

func (fr *frame) values(originals []*ir.Value) []*ir.Value {
	values := make([]*ir.Value, len(originals))
	for i, v := range originals {
		values[i] = fr.value(v)
	}
	return values
}

// value returns what v is in this copy.
func (fr *frame) value(v *ir.Value) *ir.Value {
	if fr.loop.IsInvariant(v) {
		return v
	}
	cache, place := fr.own, fr.at
	switch fr.classOf(v) {
	case variable:
		return fr.get(v, fr.lane)
	case uniform:
		cache, place = fr.once.uniforms, fr.inPrelude
	}
	if cache[v] != nil {
		return cache[v]
	}
	if x := fr.inductions[v]; x != nil {
		cache[v] = fr.evaluate(x)
		return cache[v]
	}
	var operands []*ir.Value
	if fr.addresses[v] == nil {
		for _, operand := range v.Args() {
			operands = append(operands, fr.value(operand))
		}
	}
	cache[v] = fr.copyOf(v, operands, place)
	return cache[v]
}

func (fr *frame) inPrelude() *ir.Builder { return ir.AtEnd(fr.once.head).WithLoc(fr.loc) }

// copyOf copies an instruction with new operands, and with its address from its form if it has one.
func (fr *frame) copyOf(v *ir.Value, operands []*ir.Value, place func() *ir.Builder) *ir.Value {
	if x := fr.addresses[v]; x != nil {
		operands = append(slices.Clip(operands), fr.evaluate(x))
	}
	w := place().Copy(v)
	for i, operand := range operands {
		w.SetArg(i, operand)
	}
	if fr.sums[v] {
		transform.DropPoisonHints(w) // a total on the way may now overflow
	}
	if slices.Contains(fr.accesses, v) {
		fr.promises.attach(w, v, fr.group)
	}
	return w
}

// evaluate computes a form: all but the lane's own share in the prelude.
func (fr *frame) evaluate(x *form) *ir.Value {
	first := fr.once.firsts[x]
	ownBase := x.base != nil && fr.classOf(x.base) != uniform
	if first == nil {
		first = x.start.value
		for _, s := range x.steps {
			first = advance(fr.inPrelude(), first, s.value, fr.once.steps[s.loop])
		}
		if x.base != nil && !ownBase {
			first = advance(fr.inPrelude(), fr.value(x.base), first, ir.Int(x.typ, 1))
		}
		fr.once.firsts[x] = first
	}
	if ownBase {
		first = advance(fr.at(), fr.value(x.base), first, ir.Int(x.typ, 1))
	}
	if s := x.stepIn(fr.loop); s != nil {
		return advance(fr.at(), first, s.value, fr.index)
	}
	return first
}

// advance returns a number or an address after so many steps.
func advance(b *ir.Builder, from, step, count *ir.Value) *ir.Value {
	if count.IsZero() || step.IsZero() {
		return from
	}
	one := ir.Int(step.Type(), 1)
	distance := b.Resize(count, step.Type(), false)
	if bytes, constant := step.Int64(); constant && from.Type().IsPointer() && 1 < bytes && bytes <= farBytes {
		return b.GEP(ir.ArrayType(int(bytes), ir.I8), from, distance)
	}
	if distance == one {
		distance = step
	} else if step != one {
		distance = b.Mul(distance, step)
	}
	switch {
	case from.Type().IsPointer():
		return b.GEP(ir.I8, from, distance)
	case from.IsZero():
		return distance
	}
	return b.Add(from, distance)
}
