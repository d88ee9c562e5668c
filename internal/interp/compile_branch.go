package interp

import (
	"cmp"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

func (c *compiler) terminator(v *ir.Value) {
	b := v.Block()
	cost := uint64(countUpTo(v))
	switch v.Op() {
	case ir.Ret:
		c.ret(v, cost)
	case ir.Br:
		c.cross(b.Out(0), instr{op: opJump, imm: cost})
	case ir.CondBr:
		labels := c.edgeLabels(b)
		c.emit(instr{op: opBranch, a: c.reg(v.Arg(0)), b: labels[0], c: labels[1], imm: cost})
		c.edges(b, labels)
	case ir.Switch:
		c.switchOn(v, cost)
	case ir.IndirectBr:
		c.indirectBranch(v, cost)
	case ir.Invoke:
		sites := len(c.fn.sites)
		c.call(v, c.reg(v))
		c.finish(v)
		c.cross(b.Out(0), instr{op: opJump, imm: cost})
		if len(c.fn.sites) > sites {
			c.fn.sites[sites].unwind = c.newLabel()
			c.place(c.fn.sites[sites].unwind)
			c.cross(b.Out(1), instr{op: opGoto})
		}
	case ir.Resume:
		c.resume(v, c.reg(v.Arg(0)))
	case ir.CatchRet:
		c.cross(b.Out(0), instr{op: opJump, imm: cost})
	case ir.CatchSwitch, ir.CleanupRet:
		c.passOn(v, cost)
	case ir.Unreachable:
		c.fail(Undefined, "unreachable is reached")
	default:
		c.fail(Unsupported, "the instruction "+v.Op().String())
	}
}

func (c *compiler) ret(v *ir.Value, cost uint64) {
	self, result := v.Func().Global().Address(), int32(0)
	if self.Attrs().Has("noreturn") {
		c.fail(Undefined, "a noreturn function returns")
	}
	if v.NumArgs() > 0 {
		result = c.constrained(v.Arg(0), c.attrConstraint(self.ResultAttrs()))
	}
	c.emit(instr{op: opReturn, a: result, imm: cost})
}

// edgeLabels returns where to jump for each edge out of b. Edges to one block share their code.
func (c *compiler) edgeLabels(b *ir.Block) []int32 {
	labels := make([]int32, b.NumSuccs())
	shared := map[*ir.Block]int32{}
	for i := range labels {
		to := b.Succ(i)
		if !to.HasPhis() && !c.fn.traced && !c.watchesEdge(b.Out(i)) {
			labels[i] = int32(to.ID())
		} else if labels[i] = shared[to]; labels[i] == 0 {
			labels[i] = c.newLabel()
			shared[to] = labels[i]
		}
	}
	return labels
}

// edges compiles the edges that edgeLabels gave labels of their own.
func (c *compiler) edges(b *ir.Block, labels []int32) {
	for i, label := range labels {
		if int(label) >= b.Func().NumBlocks() && c.labels[label] == 0 {
			c.place(label)
			c.cross(b.Out(i), instr{op: opGoto})
		}
	}
}

// cross sets the phis along an edge, and ends with a jump, which does the last move.
func (c *compiler) cross(e ir.Edge, jump instr) {
	to, start := e.To(), len(c.fn.code)
	c.traceBlock(e.From, to)
	c.watchEdge(e)
	var moves []instr
	for phi := range to.Phis() {
		input := e.Input(phi)
		if input == phi {
			continue
		}
		dst, src, cells := c.reg(phi), c.reg(input), c.m.cells(phi.Type())
		if input.Op() == ir.Phi && input.Block() == to { // it may be set before it is read
			saved := c.temp(cells)
			c.move(saved, src, cells)
			src = saved
		}
		for i := range cells {
			moves = append(moves, instr{op: opMove, dst: dst + i, a: src + i})
		}
	}
	for _, move := range moves {
		c.emit(move)
	}
	if last := len(c.fn.code) - 1; last >= start && c.fn.code[last].op == opMove {
		jump.dst, jump.a = c.fn.code[last].dst, c.fn.code[last].a
		c.fn.code, c.fn.source = c.fn.code[:last], c.fn.source[:last]
	}
	jump.b = int32(to.ID())
	c.emit(jump)
}

func (c *compiler) switchOn(v *ir.Value, cost uint64) {
	labels, subject := c.edgeLabels(v.Block()), c.span(v.Arg(0))
	table := &switchTable{otherwise: labels[0]}
	wide := subject.end-subject.first > 1
	var wideCases [][]cell
	for i := 1; i < len(labels); i++ {
		key, _ := v.Arg(i).Uint64()
		if wide {
			key, wideCases = uint64(i-1), append(wideCases, c.m.constant(v.Arg(i)))
		}
		table.cases = append(table.cases, switchCase{key, labels[i]})
	}
	key := subject.first
	if wide { // switch on the position of the case
		key = c.temp(1)
		c.do(func(r []cell) {
			x := subject.of(r)
			r[key] = cell{bits: uint64(slices.IndexFunc(wideCases, func(y []cell) bool { return slices.Equal(x, y) }))}
			if !allDefined(x) {
				r[key] = poison
			}
		})
	}
	c.dispatch(key, table, cost)
	c.edges(v.Block(), labels)
}

func (c *compiler) indirectBranch(v *ir.Value, cost uint64) {
	labels := c.edgeLabels(v.Block())
	table := &switchTable{otherwise: c.newLabel()}
	for i, label := range labels {
		table.cases = append(table.cases, switchCase{c.m.blockAddress(v.Block().Succ(i)), label})
	}
	c.dispatch(c.reg(v.Arg(0)), table, cost)
	c.place(table.otherwise)
	c.fail(Undefined, "the address is not that of a listed block")
	c.edges(v.Block(), labels)
}

func (c *compiler) dispatch(key int32, table *switchTable, cost uint64) {
	c.emit(instr{op: opSwitch, a: key, b: int32(len(c.fn.switches)), imm: cost})
	c.fn.switches = append(c.fn.switches, table)
}

// A switchTable finds a target by indexing if the cases are close together, and otherwise by searching.
type switchTable struct {
	cases     []switchCase
	otherwise int32
	lowest    uint64
	dense     []int32
}

type switchCase struct {
	key    uint64
	target int32
}

func (t *switchTable) link(labels []int32) {
	t.otherwise = labels[t.otherwise]
	for i := range t.cases {
		t.cases[i].target = labels[t.cases[i].target]
	}
	if len(t.cases) == 0 {
		return
	}
	slices.SortFunc(t.cases, func(a, b switchCase) int { return cmp.Compare(a.key, b.key) })
	t.lowest = t.cases[0].key
	if extent := t.cases[len(t.cases)-1].key - t.lowest; extent < uint64(32*len(t.cases)) {
		t.dense = slices.Repeat([]int32{t.otherwise}, int(extent)+1)
		for _, c := range t.cases {
			t.dense[c.key-t.lowest] = c.target
		}
		t.cases = nil
	}
}

func (t *switchTable) target(key uint64) int32 {
	if i := key - t.lowest; i < uint64(len(t.dense)) {
		return t.dense[i]
	}
	if i, ok := slices.BinarySearchFunc(t.cases, key, func(c switchCase, key uint64) int { return cmp.Compare(c.key, key) }); ok {
		return t.cases[i].target
	}
	return t.otherwise
}
