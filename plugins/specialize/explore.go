package specialize

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A tail is the code that would be copied for the edges from one block to a join.
type tail struct {
	edges  []ir.Edge
	steps  []*step // in reverse postorder, so the join is first
	size   int
	profit float64
}

// A step is a block of a tail, as the path from the tail's edges finds it.
type step struct {
	block *ir.Block
	path  analysis.Path
	runs  float64 // for each call of the function
	in    []arrival

	folds      []fold
	impossible []int // edges out of the block
	size       int
	saved      float64 // instructions, on each run
	profit     float64 // of copying it, and those after it that pay
	isCopied   bool
}

// An arrival is an edge into a step. That of the first step comes from no step.
type arrival struct {
	from *step
	edge ir.Edge
	runs float64
}

// A fold says that an instruction is a constant, or else one of its operands.
type fold struct {
	instr    *ir.Value
	constant *ir.Value
	operand  int
}

const (
	maxTailSize   = 150
	maxTailBlocks = 40

	// patience is how many blocks in a row may save nothing.
	patience = 6

	// rare is the share of a loop's trips, or of a tail's runs, below which a path is not followed.
	rare = 0.02

	// maxJoinEdges keeps the pass from the end of a large switch, where each arm is rare.
	maxJoinEdges = 24
)

// An explorer follows paths through one function, which must not change meanwhile.
type explorer struct {
	dom       *ir.Dominators
	forest    *analysis.LoopForest
	frequency *analysis.Frequencies
	target    analysis.Target
	threshold float64
	effort    int
	lastTest  []int32 // by value ID: one more than the rank of the last block that tests it

	epoch   int32   // counts the tails that were explored
	goneIn  []int32 // by value ID: the epoch in which it needs no code
	constIn []int32 // by value ID: the epoch in which it is a constant
}

func newExplorer(f *ir.Func, threshold float64) *explorer {
	return &explorer{
		dom:       f.Dominators(),
		forest:    analysis.Loops(f),
		frequency: analysis.FrequenciesOf(f),
		target:    analysis.TargetOf(f),
		threshold: threshold,
		lastTest:  findLastTests(f),
		effort:    effortFactor * max(f.NumValues(), smallFunction),
		goneIn:    make([]int32, f.NumValues()),
		constIn:   make([]int32, f.NumValues()),
	}
}

// tailsAt returns the tails that start with a join and are worth copying.
func (x *explorer) tailsAt(join *ir.Block) []*tail {
	if join.NumPreds() > maxJoinEdges || !x.canCopy(join) {
		return nil
	}
	var tails []*tail
	for i := range join.NumPreds() {
		if !x.dom.IsReachable(join.Pred(i)) || !x.mayKnowMore(join.In(i)) {
			continue
		}
		edges := edgesBetween(join.Pred(i), join)
		if len(edges) == 0 || edges[0] != join.In(i) {
			continue
		}
		if t := x.explore(edges); t != nil {
			tails = append(tails, t)
		}
	}
	return tails
}

// edgesBetween returns the edges from one block to another, if they can be redirected.
func edgesBetween(from, to *ir.Block) []ir.Edge {
	if op := from.Terminator().Op(); op != ir.Br && op != ir.CondBr && op != ir.Switch {
		return nil
	}
	var edges []ir.Edge
	for i := range to.NumPreds() {
		if to.Pred(i) == from {
			edges = append(edges, to.In(i))
		}
	}
	return edges
}

func (x *explorer) canCopy(b *ir.Block) bool {
	if op := b.Terminator().Op(); op != ir.Br && op != ir.CondBr && op != ir.Switch || b.IsPad() {
		return false
	}
	for from := range b.Preds() {
		if x.dom.IsReachable(from) && x.dom.Rank(from) >= x.dom.Rank(b) {
			return false // it heads a cycle
		}
	}
	for v := b.First(); v != nil; v = v.Next() {
		if !analysis.CanDuplicate(v) {
			return false
		}
	}
	return true
}

// explore returns the tail for edges that share both ends, or nil if no part of it pays.
func (x *explorer) explore(edges []ir.Edge) *tail {
	from, join := edges[0].From, edges[0].To()
	loop := x.forest.Of(join)
	trips := x.frequency.Of(loop.Header())
	if float64(len(edges))*x.frequency.OfEdge(edges[0]) < rare*trips {
		return nil
	}
	first := &step{block: join}
	for _, e := range edges {
		if path, possible := analysis.PathTo(from).Cross(e); possible {
			first.arrive(path, arrival{edge: e, runs: x.frequency.OfEdge(e)})
		}
	}
	if len(first.in) == 0 {
		return nil
	}
	price := trips / x.threshold // of copying one instruction, in instructions saved on each call

	x.epoch++
	var steps []*step
	waiting := []*step{first}
	size, idle := 0, 0
	for len(waiting) > 0 && size < maxTailSize && len(steps) < maxTailBlocks && idle < patience && x.effort > 0 {
		s := waiting[0]
		waiting = waiting[1:]
		if s.runs < rare*first.runs || x.forest.Of(s.block) != loop || !x.canCopy(s.block) {
			continue
		}
		x.foldBlock(s)
		waiting = x.leave(s, waiting)
		steps = append(steps, s)
		size += s.size
		idle++
		if s.saved > 0 {
			idle = 0
		}
	}
	if len(steps) > 0 && makesInnerLoop(first, loop) {
		return nil
	}
	return trim(edges, steps, price)
}

// makesInnerLoop reports whether a tail's first step is l's latch, goes straight back to the header
// and brings a variable back unchanged. LLVM makes an inner loop of such a back edge, however
// rare it is, and the other paths pay for entering that.
func makesInnerLoop(first *step, l *analysis.Loop) bool {
	latch := first.block
	if latch != l.Latch() {
		return false
	}
	for i := range latch.NumSuccs() {
		if goesBack := latch.Succ(i) == l.Header(); goesBack == slices.Contains(first.impossible, i) {
			return false
		}
	}
	for phi := range l.Header().Phis() {
		next := phi.Incoming(latch)
		if next.Op() == ir.Phi && next.Block() == latch && first.in[0].edge.Input(next) == phi {
			return true
		}
	}
	return false
}

func (s *step) arrive(path analysis.Path, a arrival) {
	if len(s.in) > 0 {
		path = path.Join(s.path)
	}
	s.path = path
	s.runs += a.runs
	s.in = append(s.in, a)
}

// leave follows the edges out of s that are possible, and returns the steps that then
// wait, in reverse postorder.
func (x *explorer) leave(s *step, waiting []*step) []*step {
	b := s.block
	paths := make([]analysis.Path, b.NumSuccs())
	total := 0.0
	for i := range paths {
		path, possible := s.path.Cross(b.Out(i))
		if possible {
			paths[i] = path
			total += x.frequency.Probability(b.Out(i))
		} else {
			s.impossible = append(s.impossible, i)
		}
	}
	x.effort -= len(paths)
	if len(s.impossible) == len(paths) {
		s.impossible = nil // the path is dead, or branches on poison
		return waiting
	}
	x.priceBranch(s)
	for i, path := range paths {
		e := b.Out(i)
		rank := x.dom.Rank(e.To())
		if rank <= x.dom.Rank(b) || slices.Contains(s.impossible, i) {
			continue
		}
		at, found := slices.BinarySearchFunc(waiting, rank, func(w *step, rank int) int { return x.dom.Rank(w.block) - rank })
		if !found {
			waiting = slices.Insert(waiting, at, &step{block: e.To()})
		}
		share := x.frequency.Probability(e) / max(total, 1e-30)
		waiting[at].arrive(path, arrival{from: s, edge: e, runs: s.runs * share})
	}
	return waiting
}

// trim returns the tail of those steps that pay, or lead to some that do. What was
// found for them still holds, as they can only lose ways in.
func trim(edges []ir.Edge, steps []*step, price float64) *tail {
	for _, s := range slices.Backward(steps) {
		s.profit += float64(s.saved*s.runs) - float64(price*float64(s.size))
		for _, a := range s.in {
			if a.from != nil && s.profit > 0 {
				a.from.profit += s.profit * a.runs / s.runs
			}
		}
	}
	// The copy ends in a jump back, which the original may not need.
	const rejoining = 1
	if len(steps) == 0 || steps[0].profit <= rejoining*steps[0].runs {
		return nil
	}
	t := &tail{edges: edges, profit: steps[0].profit}
	for _, s := range steps {
		isReached := slices.ContainsFunc(s.in, func(a arrival) bool { return a.from == nil || a.from.isCopied })
		if isReached && s.profit > 0 {
			s.isCopied = true
			t.steps = append(t.steps, s)
			t.size += s.size
		}
	}
	return t
}
