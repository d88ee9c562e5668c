package encode

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// A run is the symbolic execution of one function. All paths run at once, and merge where blocks do.
type run struct {
	*pair
	f *ir.Func
	state

	graph     *graph
	regions   map[*ir.Value]*region // by alloca or parameter
	constants map[*ir.Value]value
	spellings map[ir.Meta]string
	waiting   [][]arrival // by block

	instr         *ir.Value // in hand
	steps         int
	exits         int // counts the edges that could leave a loop
	inductionLoop int // the innermost, from 1

	undefined []hazard
	events    []*event
	limits    []Doubt
}

// A state is what is known at a place in a run.
type state struct {
	reach  *term.Term // when the run gets here
	world  *term.Term
	shared *term.Term // the memory that others may see
	epoch  *term.Term // changes when objects may be made or freed
	scopes *term.Term // changes when an alias scope is declared

	slots     []slot  // by region; copied before a change
	values    []value // by ID; copied for each round of a loop
	exception value   // on the way to a landingpad
}

// An arrival is a state that has crossed an edge.
type arrival struct {
	state
	inputs []value // of the phis
}

// A hazard is undefined behaviour. Why completes "the target may have", or is a sentence about the target.
type hazard struct {
	reach, when *term.Term
	why         string
}

func newRun(p *pair, f *ir.Func) *run {
	return &run{
		pair: p, f: f, regions: map[*ir.Value]*region{}, constants: map[*ir.Value]value{},
		spellings: map[ir.Meta]string{}, waiting: make([][]arrival, f.NumBlocks()),
	}
}

func (r *run) undefinedIf(when *term.Term, why string) {
	if when != r.False && r.reach != r.False {
		r.undefined = append(r.undefined, hazard{r.reach, when, why})
	}
}

// limitIf marks runs of which the encoding says nothing.
func (r *run) limitIf(when *term.Term, why string) {
	when = r.And(r.reach, when)
	if when != r.False {
		r.limits = append(r.limits, Doubt{when, why})
	}
}

func (r *run) run() {
	begin := r.Apply("start", term.Token)
	r.state = state{
		reach: r.start, world: begin, shared: r.initial, epoch: begin, scopes: begin,
		slots: r.initialSlots(), values: make([]value, r.f.NumValues()),
	}
	for i, param := range r.f.Params() {
		r.values[param.ID()] = r.constrain(r.args[i], param.Type(), attrConstraint(param.Attrs()))
	}
	r.waiting[r.f.Entry().ID()] = []arrival{{state: r.state}}
	r.runBlocks(r.graph.top)
}

// runBlocks goes once through the blocks of a loop, or of the function, but for a header.
func (r *run) runBlocks(l *loop) {
	for _, block := range l.blocks {
		inner := r.graph.headed[block.ID()]
		switch {
		case inner == nil:
			if r.enter(block) {
				r.runBlock(block)
			}
		case r.mode.Rounds == 0:
			r.induct(inner)
		default:
			r.unroll(inner)
		}
	}
}

// enter merges the states that wait at a block, and reports whether there are any.
func (r *run) enter(block *ir.Block) bool {
	arrivals := r.waiting[block.ID()]
	r.waiting[block.ID()] = nil
	if len(arrivals) == 0 {
		return false
	}
	r.merge(arrivals)
	if r.graph.headed[block.ID()] != nil && r.mode.Rounds > 0 {
		r.values = slices.Clone(r.values)
	}
	for i, phi := range slices.Collect(block.Phis()) {
		r.instr = phi
		x := r.mergeValues(arrivals, func(a *arrival) value { return a.inputs[i] })
		r.values[phi.ID()] = r.applyFastMath(phi, x, nil)
	}
	return true
}

func (r *run) merge(arrivals []arrival) {
	r.state = arrivals[0].state
	for _, a := range arrivals[1:] {
		r.reach = r.Or(r.reach, a.reach)
	}
	cases := make([]term.Case, len(arrivals))
	choose := func(part func(*arrival) *term.Term) *term.Term {
		for i := range arrivals {
			cases[i] = term.Case{When: arrivals[i].reach, Value: part(&arrivals[i])}
		}
		return r.Given(r.reach, r.Choose(r.reach, cases...))
	}
	r.world = choose(func(a *arrival) *term.Term { return a.world })
	r.shared = choose(func(a *arrival) *term.Term { return a.shared })
	r.epoch = choose(func(a *arrival) *term.Term { return a.epoch })
	r.scopes = choose(func(a *arrival) *term.Term { return a.scopes })
	if len(arrivals) == 1 {
		return
	}
	r.exception = r.mergeValues(arrivals, func(a *arrival) value { return a.exception })
	r.slots = slices.Clone(r.slots)
	for i := range r.slots {
		if slices.ContainsFunc(arrivals, func(a arrival) bool { return a.slots[i] != r.slots[i] }) {
			r.slots[i].live = choose(func(a *arrival) *term.Term { return a.slots[i].live })
			r.slots[i].contents = choose(func(a *arrival) *term.Term { return a.slots[i].contents })
		}
	}
	if slices.ContainsFunc(arrivals, func(a arrival) bool { return !sameSlice(a.values, r.values) }) {
		r.mergeRounds(arrivals)
	}
}

func sameSlice[T any](x, y []T) bool { return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) }

// mergeRounds merges the values of states that come from different rounds of a loop.
func (r *run) mergeRounds(arrivals []arrival) {
	r.values = slices.Clone(r.values)
	for id, first := range r.values {
		differs := slices.ContainsFunc(arrivals, func(a arrival) bool { return !sameSlice(a.values[id], first) })
		missing := slices.ContainsFunc(arrivals, func(a arrival) bool { return a.values[id] == nil })
		if differs && !missing && r.graph.outlives[id] {
			r.values[id] = r.mergeValues(arrivals, func(a *arrival) value { return a.values[id] })
		}
	}
}

func (r *run) mergeValues(arrivals []arrival, part func(*arrival) value) value {
	cases := make([]valueCase, len(arrivals))
	for i := range arrivals {
		cases[i] = valueCase{arrivals[i].reach, part(&arrivals[i])}
	}
	return r.chooseValue(r.reach, cases...)
}

func (r *run) runBlock(block *ir.Block) {
	for v := block.FirstNonPhi(); v != nil && r.reach != r.False; v = v.Next() {
		r.instr = v
		r.steps++
		r.promiseMetadata(v)
		if v.Op().IsTerminator() {
			r.terminate(v)
		} else {
			r.values[v.ID()] = r.execute(v)
		}
	}
}

func (r *run) execute(v *ir.Value) value {
	switch v.Op() {
	case ir.Alloca:
		return value{{r.regions[v].base, r.False, r.regions[v].block}}
	case ir.Load, ir.Store:
		return r.access(v)
	case ir.Fence, ir.CmpXchg, ir.AtomicRMW, ir.VAArg:
		return r.opaqueInstruction(v)
	case ir.Call:
		return r.call(v)
	case ir.LandingPad:
		x := r.exception
		r.exception = nil
		return x
	}
	return r.compute(v)
}

// peek returns the value of an operand that is only passed on, so that undef in it stays as it is.
func (r *run) peek(v *ir.Value) value {
	if v.ID() < 0 {
		return r.constant(v)
	}
	return r.given(r.reach, r.values[v.ID()])
}

// use returns the value of an operand.
func (r *run) use(v *ir.Value) value { return r.repick(stillUndef, r.peek(v)) }

func (r *run) terminate(v *ir.Value) {
	block := v.Block()
	switch v.Op() {
	case ir.Br:
		r.cross(block.Out(0), r.True)
	case ir.CondBr:
		condition := r.defined(r.peek(v.Arg(0)), "a branch on poison or undef")[0].bits
		r.cross(block.Out(0), condition)
		r.cross(block.Out(1), r.Not(condition))
	case ir.Switch:
		x, other := r.defined(r.peek(v.Arg(0)), "a switch on poison or undef")[0].bits, r.True
		for i := 1; i < v.NumArgs(); i++ {
			matches := r.Eq(x, r.constant(v.Arg(i))[0].bits)
			other = r.Unless(other, matches)
			r.cross(block.Out(i), matches)
		}
		r.cross(block.Out(0), other)
	case ir.Invoke:
		r.values[v.ID()] = r.call(v)
		r.cross(block.Out(0), r.True)
	case ir.Ret:
		r.ret(v)
	case ir.Resume:
		r.throw(r.use(v.Arg(0)))
	case ir.Unreachable:
		r.undefinedIf(r.True, "unreachable")
	default:
		unsupported("%s", v.Op())
	}
}

// cross sends the runs in which a condition holds along an edge.
func (r *run) cross(e ir.Edge, when *term.Term) {
	here, to := r.reach, e.To()
	r.reach = r.And(here, when)
	if r.reach != r.False {
		if r.graph.isBack(e) {
			r.promiseLoop(e.From.Terminator())
		} else if !r.graph.innermost[e.From.ID()].contains(r.graph, to) {
			r.exits++
		}
		a := arrival{state: r.state}
		for phi := range to.Phis() {
			a.inputs = append(a.inputs, r.peek(e.Input(phi)))
		}
		r.waiting[to.ID()] = append(r.waiting[to.ID()], a)
	}
	r.reach = here
}
