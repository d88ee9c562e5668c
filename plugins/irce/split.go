package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A split shares the iterations of a loop among a pre-loop, a main loop and a post-loop.
//
// The main loop stops when the first of the plan's margins runs out, and the post-loop
// is the original, entered with whatever state it finds. So no count has to be exact:
// stopping early is always right.
type split struct {
	wait expr // the iterations of the pre-loop; not valid if there is none

	// If the latch has a count, the test that stops the first two loops takes the place of its own.
	latch      *counter
	latchTests int
	ticker     ticker

	leftOver bool // the post-loop may have real work to do
}

func (p *planner) planSplit(s *survey) *plan {
	sp := &split{}
	q := &plan{root: s.loop, members: []*survey{s}, size: s.size, ev: p.ev, facts: s.facts, split: sp}
	sp.takeLatch(s)
	for _, t := range s.tests {
		if sp.latch != nil && t.pass.From == sp.latch.block {
			continue
		}
		if _, ok := s.splitMargins([]*test{t}, s.wait(t)); !ok {
			continue
		}
		q.tests = append(q.tests, t)
		if wait := s.wait(t); wait.IsValid() && sp.wait.IsValid() {
			sp.wait = s.facts.Simplify(sp.wait.Max(wait))
		} else if wait.IsValid() {
			sp.wait = wait
		}
		sp.leftOver = sp.leftOver || t.role == fork || !t.always
	}
	checks := len(q.tests)
	// The exit that counts the loop is one more test to the main loop.
	if c := s.counter; c != nil && !c.isBound && (sp.latch == nil || c.block != sp.latch.block) {
		pass, _ := s.staying(c.block)
		for _, leaf := range leavesOf(pass) {
			if r, ok := s.relation(leaf); ok {
				s.tests = append(s.tests, &test{leaf, pass, exit, true, r})
				q.tests = append(q.tests, s.tests[len(s.tests)-1])
			}
		}
	}
	if sp.latch != nil && sp.wait.IsValid() {
		// The pre-loop leaves at least one iteration, so its latch never leaves the loop.
		sp.wait = s.facts.Simplify(sp.wait.Min(sp.latch.BackEdges))
	}
	if low, high := s.facts.Bounds(sp.wait); low == nil || high == nil || high.BitLen() > maxWordBits+1 || sp.wait.IsZero() {
		sp.wait = expr{}
	} else {
		sp.wait = s.facts.Simplify(sp.wait.Wrap(wordFor(s.loop, q.tests).Bits(), false))
	}

	var ok bool
	if q.margins, ok = s.splitMargins(q.tests, sp.wait); !ok || q.gain(s) < leastGain {
		if ok && checks > 0 {
			p.reasons[s.loop.ID()] = noCount
		}
		s.tests = slices.DeleteFunc(s.tests, func(t *test) bool { return s.counter != nil && t.pass.From == s.counter.block && t.role == exit })
		return nil
	}
	if sp.latch != nil && !sp.wait.IsValid() && len(sp.latch.Needs) == 0 && len(q.tests) > 0 {
		q.margins = slices.DeleteFunc(q.margins, func(m margin) bool {
			end := m.atStart()
			for _, f := range m.falls {
				end = end.Sub(f.rate.Mul(sp.latch.BackEdges))
			}
			return s.facts.NonNegative(end)
		})
		if len(q.margins) == 0 {
			q.split = nil // nothing can fail
		}
	}
	return q
}

// takeLatch sees whether the loop's latch has a count, and a value to tell the iterations by.
func (sp *split) takeLatch(s *survey) {
	if len(s.latches) != 1 {
		return
	}
	if sp.latch = s.counterAt(s.latches[0]); sp.latch != nil {
		sp.latchTests, sp.ticker = len(leavesOf(backEdge(s.loop))), s.tickerOf(sp.latch)
	}
}

// splitMargins returns the margins of the tests as they are after wait iterations, if that is valid.
func (s *survey) splitMargins(tests []*test, wait expr) (margins []margin, ok bool) {
	var relations []relation
	for _, t := range tests {
		r := t.relation
		if wait.IsValid() {
			r.small, r.big, r.needs = r.small.after(wait), r.big.after(wait), slices.Clone(r.needs)
			for i, need := range r.needs {
				r.needs[i] = need.after(wait)
			}
		}
		relations = append(relations, r)
	}
	bits := wordFor(s.loop, tests).Bits()
	for _, r := range merged(relations) {
		for _, m := range s.margins(&r) {
			if !m.isSound() || isNegativeConst(m.atStart()) {
				return nil, false
			}
			for _, f := range m.falls {
				if _, high := s.facts.Bounds(f.rate); high == nil || high.BitLen() > bits {
					return nil, false
				}
			}
			margins = addMargin(margins, m)
		}
	}
	return margins, true
}

// buildSplitGuard works out in front of the loop where its parts are to stop.
func (p *plan) buildSplitGuard(g *guard) {
	sp := p.split
	skipped, passes := p.ev.Const(0), ir.Bool(true)
	if sp.wait.IsValid() {
		skipped = sp.wait
	}
	var lasts []*ir.Value // of the main loop, counting from its own first iteration
	if sp.latch != nil {
		passes = g.NonNegative(sp.latch.Needs...)
		lasts = append(lasts, g.Int(sp.latch.BackEdges.Sub(skipped), g.word))
	}
	for _, m := range p.margins {
		passes = g.and(passes, g.holds(margin{high: m.high, low: m.low, slack: m.slack}))
		for _, f := range m.falls {
			lasts = append(lasts, g.quotient(m.atStart(), f.rate))
		}
	}
	last := g.least(lasts)
	p.guard.passes, p.guard.stop = g.hold(passes), g.hold(sp.stopAt(g, skipped, last))
	if sp.wait.IsValid() {
		wait := g.Int(sp.wait, g.word)
		p.guard.waits = g.hold(g.compare(ir.NE, wait, ir.Zero(g.word)))
		p.guard.preStop = g.hold(sp.stopAt(g, p.ev.Const(0), g.Int(sp.wait.Plus(-1), g.word)))
	}
}

// stopAt returns what a loop's count, or else the ticker, is in its last iteration.
func (sp *split) stopAt(g *guard, skipped expr, last *ir.Value) *ir.Value {
	if sp.ticker.value == nil {
		return last
	}
	t, op := sp.ticker.value.Type(), ir.Add
	if isNegativeConst(sp.ticker.steps[0]) {
		op = ir.Sub
	}
	if last.Type() != t {
		last = g.fold(g.b.Resize(last, t, false))
	}
	return g.binary(op, g.Int(sp.ticker.after(skipped).start, t), last)
}

// splitLoop makes the three loops. The original becomes the main one.
//
//	guard -> [pre-loop] -> main loop -> selector -> the latch's exit
//	  |                                    |
//	  +-- the main loop would not pay -----+-> post-loop
func (p *plan) splitLoop() {
	l, sp := p.root, p.split
	header, first, back := l.Header(), l.Preheader(), backEdge(l)
	phis := slices.Collect(header.Phis())
	state := inputsOf(first.Out(0), phis)

	postLoop := transform.CopyLoop(l, ".postloop")
	post := newEntrance(postLoop.Block(header), "postloop", mapped(postLoop, phis))
	p.retire(postLoop.Block(back.From))

	from := first
	if long := p.guard.long.Arg(0); long != ir.Bool(true) {
		from = first.SplitBefore(p.guard.long, "irce.guard")
		branchOnLength(first, long, from, post.block)
		post.take(first.Out(1), state)
	}
	if passes := p.guard.passes.Arg(0); passes != ir.Bool(true) {
		ir.AtEnd(from).CondBr(passes, from.Out(0).Split("irce.enter"), post.block)
		post.take(from.Out(1), state)
		from = from.Succ(0)
	}
	if sp.wait.IsValid() {
		p.addPreLoop(from, back, phis, state)
	}

	next := inputsOf(back, phis)
	if sp.latch == nil {
		post.take(addStop(header, back, post.block, p.guard.stop.Arg(0)), next)
	} else {
		// Whether the main loop stopped at the real end is for the old test to say.
		old, leave := back.From.Terminator(), back.From.Out(1-back.Index)
		cond, targets := old.Arg(0), [2]*ir.Block{}
		targets[back.Index], targets[leave.Index] = post.block, leave.To()
		selector := leave.Split("main.exit.selector")
		branch := ir.AtEnd(selector).CondBr(cond, targets[0], targets[1])
		post.take(selector.Out(back.Index), next)
		replaceStop(header, back, sp.ticker.value, p.guard.stop.Arg(0))
		if cond.Op() == ir.ICmp && cond.OnlyUser() == branch && l.Contains(cond.Block()) {
			cond.MoveBefore(branch)
		}
	}
	p.guard.release()
}

// addPreLoop puts the pre-loop between from and the main loop.
func (p *plan) addPreLoop(from *ir.Block, back ir.Edge, phis, state []*ir.Value) {
	header := p.root.Header()
	clone := transform.CloneBlocks(p.root.Blocks(), from, ".preloop")
	start, middle := newEntrance(clone.Block(header), "preloop", mapped(clone, phis)), newEntrance(header, "preloop.exit", phis)
	if waits := p.guard.waits.Arg(0); waits == ir.Bool(true) {
		ir.AtEnd(from).Br(start.block)
	} else {
		ir.AtEnd(from).CondBr(waits, start.block, middle.block)
		middle.take(from.Out(1), state)
	}
	start.take(from.Out(0), state)

	back.From = clone.Block(back.From)
	next, stop := inputsOf(back, mapped(clone, phis)), p.guard.preStop.Arg(0)
	var leave ir.Edge
	if p.split.latch == nil {
		leave = addStop(clone.Block(header), back, middle.block, stop)
	} else {
		leave = back.From.Out(1 - back.Index)
		leave.Redirect(middle.block)
		old := back.From.Terminator().Arg(0)
		replaceStop(clone.Block(header), back, clone.Value(p.split.ticker.value), stop)
		defer transform.RemoveIfDead(old)
	}
	middle.take(leave, next)
	markCopy(leave.From)
}

// markCopy keeps any IRCE from splitting a loop again, but leaves it to be unrolled and vectorised.
func markCopy(latch *ir.Block) {
	latch.Terminator().SetMeta("loop_constrainer.loop.clone", ir.MetaTuple())
}

// An entrance is a new preheader that gathers a loop's state from several edges.
type entrance struct {
	block *ir.Block
	phis  []*ir.Value
}

func newEntrance(header *ir.Block, name string, phis []*ir.Value) entrance {
	e := entrance{header.Func().NewBlock(name, header.Prev()), make([]*ir.Value, len(phis))}
	b := ir.AtEnd(e.block).WithLoc(header.FirstNonPhi().DebugLoc())
	b.Br(header)
	for i, phi := range slices.Backward(phis) {
		e.phis[i] = b.Phi(phi.Type()).SetName(phi.Name())
		e.block.Out(0).SetInput(phi, e.phis[i])
	}
	return e
}

// take sets the state that comes along an edge into the entrance.
func (e entrance) take(edge ir.Edge, state []*ir.Value) {
	for i, phi := range e.phis {
		edge.SetInput(phi, state[i])
	}
}

func inputsOf(e ir.Edge, phis []*ir.Value) []*ir.Value {
	inputs := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		inputs[i] = e.Input(phi)
	}
	return inputs
}

func mapped(clone *transform.Clone, values []*ir.Value) []*ir.Value {
	copies := make([]*ir.Value, len(values))
	for i, v := range values {
		copies[i] = clone.Value(v)
	}
	return copies
}

// wordFor returns the type that a guard counts in: the machine's, unless a test is wider.
func wordFor(l *analysis.Loop, tests []*test) *ir.Type {
	bits := min(l.Header().Func().Layout().IndexType(ir.Ptr).Bits(), maxWordBits)
	for _, t := range tests {
		bits = max(bits, t.relation.bits)
	}
	return ir.IntType(bits)
}

const maxWordBits = 64
