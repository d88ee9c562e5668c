package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// An emitter writes the code of a plan. It keeps counters and variables in stack
// slots, called registers here, which are promoted once all edges are in place.
type emitter struct {
	*plan
	f     *ir.Func
	block *ir.Block // being filled
	tail  *ir.Block // the last that was made
	loc   ir.Meta

	counters map[*analysis.Loop]*ir.Value // that of the lanes' loop is the first lane's
	lanes    []int64                      // of a jam: those that run now
	lastLane *ir.Value                    // of an interchange: counted from the first

	registers []*ir.Value
	variables map[laneValue]*ir.Value // their registers
	rows      map[*ir.Value]*ir.Value // of the expanded ones
	promises  promises
}

type laneValue struct {
	lane int64
	v    *ir.Value
}

// emit puts new code in the place of p's loop, which it leaves unreachable.
func emit(p *plan) *emitter {
	preheader, exit := p.loop.Preheader(), p.loop.Exits()[0].To()
	e := &emitter{
		plan: p, f: preheader.Func(), tail: preheader, loc: placeOf(p.loop).DebugLoc(),
		counters: map[*analysis.Loop]*ir.Value{}, variables: map[laneValue]*ir.Value{}, rows: map[*ir.Value]*ir.Value{},
	}
	start := e.newBlock("nest")
	e.block = start
	e.promises = e.declareScopes()
	for _, m := range movesOn(preheader.Out(0)) {
		if p.shared[m.to] != nil {
			e.set(m.to, 0, m.from)
		}
	}
	if p.kind == jam {
		e.jam()
	} else {
		e.interchange()
	}
	e.at().Br(exit)
	for phi := range exit.Phis() {
		e.block.Out(0).SetInput(phi, e.get(phi, 0))
	}
	preheader.Out(0).Redirect(start)
	return e
}

func (e *emitter) at() *ir.Builder { return ir.AtEnd(e.block).WithLoc(e.loc) }

func (e *emitter) newBlock(name string) *ir.Block {
	e.tail = e.f.NewBlock(name, e.tail)
	return e.tail
}

func (e *emitter) newRegister(t *ir.Type) *ir.Value {
	slot := ir.AtStart(e.f.Entry()).WithLoc(ir.Meta{}).Alloca(t)
	e.registers = append(e.registers, slot)
	return slot
}

func (e *emitter) register(v *ir.Value, lane int64) *ir.Value {
	key := laneValue{lane, v}
	if owner := e.shared[v]; owner != nil {
		key = laneValue{0, owner}
	}
	if e.variables[key] == nil {
		e.variables[key] = e.newRegister(v.Type())
	}
	return e.variables[key]
}

func (e *emitter) get(v *ir.Value, lane int64) *ir.Value {
	return e.at().Load(v.Type(), e.register(v, lane))
}

func (e *emitter) set(v *ir.Value, lane int64, to *ir.Value) { e.at().Store(to, e.register(v, lane)) }

func (e *emitter) number(n int64) *ir.Value { return ir.Int(e.word, n) }

// plus adds to a counter or a count, which is far from overflow.
func (e *emitter) plus(x *ir.Value, n int64) *ir.Value {
	if c, constant := x.Int64(); constant {
		return e.number(c + n)
	}
	if n == 0 {
		return x
	}
	return e.at().Add(x, e.number(n)).SetFlags(ir.NSW)
}

func (e *emitter) smaller(x, y *ir.Value) *ir.Value {
	return e.at().Intrinsic("llvm.smin."+e.word.Mangled(), e.word, x, y)
}

func (e *emitter) newCounter(start *ir.Value) *ir.Value {
	slot := e.newRegister(e.word)
	e.at().Store(start, slot)
	return slot
}

// A course is the iterations of a new loop: it runs while the counter is at most last.
type course struct {
	name     string
	counter  *ir.Value // a register
	last     *ir.Value
	step     int64
	nonEmpty bool
}

// repeat writes a loop, and returns its header.
func (e *emitter) repeat(c course, body func(counter *ir.Value)) *ir.Block {
	before, header := e.block, e.newBlock(c.name)
	e.block = header
	body(e.at().Load(e.word, c.counter))
	next := e.at().Add(e.at().Load(e.word, c.counter), e.number(c.step)).SetFlags(ir.NSW | ir.NUW)
	e.at().Store(next, c.counter)
	done := e.newBlock(c.name + ".end")
	e.at().CondBr(e.at().Cmp(ir.SLE, next, c.last), header, done)
	e.block = before
	if c.nonEmpty {
		e.at().Br(header)
	} else {
		e.at().CondBr(e.at().Cmp(ir.SLE, e.at().Load(e.word, c.counter), c.last), header, done)
	}
	e.block = done
	markDone(header)
	return header
}

// choose writes a branch.
func (e *emitter) choose(cond *ir.Value, arm func(way int)) {
	fork := e.block
	var starts, ends [2]*ir.Block
	for way := range starts {
		starts[way] = e.newBlock("nest.arm")
		e.block = starts[way]
		arm(way)
		ends[way] = e.block
	}
	meet := e.newBlock("nest.join")
	for _, e.block = range ends {
		e.at().Br(meet)
	}
	e.block = fork
	e.at().CondBr(cond, starts[0], starts[1])
	e.block = meet
}

func (e *emitter) interchange() {
	last := e.lasts[e.loop].start.value
	e.lanes = []int64{0}
	if e.strip == 0 {
		e.counters[e.loop], e.lastLane = e.number(0), last
		e.parts(e.body)
		return
	}
	stack := e.makeRows()
	e.repeat(course{"nest.strip", e.newCounter(e.number(0)), last, e.strip, true}, func(first *ir.Value) {
		e.counters[e.loop] = first
		e.lastLane = e.smaller(e.at().Sub(last, first).SetFlags(ir.NSW), e.number(e.strip-1))
		e.parts(e.body)
	})
	if stack != nil {
		transform.RestoreStack(e.at(), stack)
	}
}

func (e *emitter) jam() {
	width := int64(e.unroll)
	last, counter := e.lasts[e.loop].start.value, e.newCounter(e.number(0))
	lastFirst := e.plus(last, 1-width)
	run := func(first *ir.Value, lanes int64, body []*part) {
		e.counters[e.loop] = first
		e.lanes = nil
		for lane := range lanes {
			e.lanes = append(e.lanes, lane)
		}
		e.parts(body)
	}
	if len(e.guards) == 0 {
		e.repeat(course{"nest.jam", counter, lastFirst, width, false}, func(first *ir.Value) { run(first, width, e.lockstep) })
		e.repeat(course{"nest.rest", counter, last, 1, false}, func(first *ir.Value) { run(first, 1, e.body) })
		return
	}
	e.repeat(course{"nest.jam", counter, last, 1, true}, func(first *ir.Value) {
		e.counters[e.loop] = first
		together := e.at().Cmp(ir.SLE, first, lastFirst)
		for _, g := range e.guards {
			together = e.alsoInEachLane(together, g)
		}
		e.choose(together, func(way int) {
			if way == 1 {
				run(first, 1, e.body)
				return
			}
			run(first, width, e.lockstep)
			e.at().Store(e.plus(first, width-1), counter)
		})
	})
}

// alsoInEachLane returns whether a guard holds in all lanes. It looks only if so far is true.
func (e *emitter) alsoInEachLane(soFar *ir.Value, g guard) *ir.Value {
	result := e.newRegister(ir.I1)
	e.choose(soFar, func(way int) {
		all := ir.Bool(way == 0)
		for lane := int64(0); way == 0 && lane < int64(e.unroll); lane++ {
			holds := e.frameOf(lane).value(g.cond)
			all = e.at().And(all, e.at().Cmp(ir.EQ, holds, ir.Bool(g.holds)))
		}
		e.at().Store(all, result)
	})
	return e.at().Load(ir.I1, result)
}

func (e *emitter) parts(body []*part) {
	for i, pt := range body {
		switch {
		case pt == e.ragged && len(e.lanes) > 1:
			e.raggedLoop(pt, body[i+1:])
			return
		case pt.loop != nil:
			e.innerLoop(pt)
		case pt.cond != nil:
			e.choose(e.frameOf(e.lanes[0]).value(pt.cond), func(way int) { e.parts(pt.arms[way]) })
		default:
			e.code(pt, nil, 1)
		}
	}
}

func (e *emitter) lastOf(pt *part, lane int64) *ir.Value {
	return e.frameOf(lane).evaluate(e.lasts[pt.loop])
}

// iterate runs the body of an inner loop from where the counter stands.
func (e *emitter) iterate(pt *part, counter, last *ir.Value, nonEmpty bool) {
	e.repeat(course{"nest.loop", counter, last, 1, nonEmpty}, func(k *ir.Value) {
		e.counters[pt.loop] = k
		e.parts(pt.body)
	})
}

func (e *emitter) innerLoop(pt *part) {
	last, counter := e.lastOf(pt, e.lanes[0]), e.newCounter(e.number(0))
	unrolled := e.isUnrolled(pt)
	if copies := int64(e.unroll); unrolled {
		e.repeat(course{"nest.unrolled", counter, e.plus(last, 1-copies), copies, false}, func(k *ir.Value) {
			e.counters[pt.loop] = k
			e.code(pt.body[0], pt.loop, copies)
		})
	}
	e.iterate(pt, counter, last, !unrolled)
}

// raggedLoop runs the lanes together as far as the shortest goes. Then each in turn finishes the loop and what follows.
func (e *emitter) raggedLoop(pt *part, rest []*part) {
	lanes := e.lanes
	shortest := e.smaller(e.lastOf(pt, 0), e.lastOf(pt, slices.Max(lanes))) // the count is linear
	e.iterate(pt, e.newCounter(e.number(0)), shortest, true)
	for _, lane := range lanes {
		e.lanes = []int64{lane}
		e.iterate(pt, e.newCounter(e.plus(shortest, 1)), e.lastOf(pt, lane), false)
		e.parts(rest)
	}
	e.lanes = lanes
}
