package dfajt

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A plan is the graph of the pairs of block and known state that can be reached. It
// covers the region: the blocks from which the state can still reach a dispatch.
type plan struct {
	*machine
	places  []int32 // by block ID: its index in region, or anything if it has none
	region  []*spot
	nodes   []*node // each after one that leads to it
	reached []*node // those that the entries lead to, nearest first
	entries []entry
	states  []*state

	unfolded      int  // instructions that turning forks into branches has added
	growth        int  // instructions that the reached nodes add
	keepsDispatch bool // some dispatch is reached with an unknown state
}

// spotAt returns the spot of b, or nil if b is outside the region.
func (p *plan) spotAt(b *ir.Block) *spot {
	if i := int(p.places[b.ID()]); i < len(p.region) && p.region[i].block == b {
		return p.region[i]
	}
	return nil
}

// A spot is a block of the region.
type spot struct {
	block      *ir.Block
	live       []*ir.Value // the phis of the state that matter here
	nodes      []*node     // the first knows nothing
	reached    int         // how many of them are
	shares     []float64   // the probability of each edge out
	takers     []int32     // of a dispatch: how many reached nodes take each of them
	isDispatch bool
	obstacle   *ir.Value // an instruction that may not be copied

	size   int // in machine instructions, without the terminator
	instrs int
	test   int // 1 if it holds a compare that only its branch uses
}

// A node is a block together with what is known on entering it.
type node struct {
	spot  *spot
	known *facts
	state *state  // nil if nothing is known
	taken int     // the one edge that the facts leave open, or undecided
	next  []*node // where each open edge leads; nil if out of the region

	helpers []*node // those whose facts make an edge lead here

	isDropped, isUseful, isReached bool
	runs, pending                  float64

	block *ir.Block // where it ends up
}

const undecided = -1

// An entry is an edge into the region.
type entry struct {
	edge ir.Edge
	to   *node
	runs float64
}

// A state gathers the nodes that exist because of one constant.
type state struct {
	value *ir.Value
	nodes []*node

	explored   int // the size of its nodes in blocks that many states pass through
	isThreaded bool
	cost       float64 // the code that is copied for it
	runs       float64 // of the dispatches that it decides
}

// edge returns the edge of the original block that n.next[i] stands for.
func (n *node) edge(i int) ir.Edge {
	if n.taken != undecided {
		i = n.taken
	}
	return n.spot.block.Out(i)
}

// orGeneric returns where an edge to n leads in the end.
func (n *node) orGeneric() *node {
	if n != nil && n.isDropped {
		return n.spot.nodes[0]
	}
	return n
}

// An explorer fills in a plan.
type explorer struct {
	*plan
	t        *threader
	limit    int
	lists    map[facts]*facts
	pairs    map[pair]*node // but for the first nodes of each spot
	byValue  map[*ir.Value]*state
	cases    map[*ir.Value]map[*ir.Value]int // for each switch, the edge of each constant
	computed map[facts]bool                  // values of phis that came from arithmetic
	counts   map[*ir.Value]int               // how many of those each phi has

	mostComputed int
	isUnbounded  bool               // a phi has had more than that
	tested       map[*ir.Value]bool // if not nil, the only computed values to follow
}

type pair struct {
	spot  *spot
	known *facts
}

// explore returns the plan for a machine, or nil if its state is just a counter.
// The limit is the most code that may be copied for one state.
func (t *threader) explore(m *machine, limit int) *plan {
	tested := m.testedConstants()
	x := t.newExplorer(m, limit, len(tested))
	if x.run(); !x.isUnbounded {
		return x.plan
	}
	if len(m.constants) < 2 {
		return nil
	}
	// Some arithmetic never settles. Follow it only as far as the dispatch tells values apart.
	x = t.newExplorer(m, limit, len(tested))
	x.tested = tested
	x.run()
	return x.plan
}

// testedConstants returns the constants that the dispatches compare with.
func (m *machine) testedConstants() map[*ir.Value]bool {
	tested := map[*ir.Value]bool{}
	for _, v := range m.dispatches {
		for i := range v.Block().NumSuccs() {
			if _, value := taughtBy(v.Block().Out(i)); value != nil {
				tested[value] = true
			}
		}
	}
	return tested
}

func (t *threader) newExplorer(m *machine, limit, tested int) *explorer {
	x := &explorer{
		plan: t.tables.newPlan(m, t.f.NumBlocks()), t: t, limit: limit,
		lists: map[facts]*facts{}, pairs: map[pair]*node{}, byValue: map[*ir.Value]*state{},
		cases: map[*ir.Value]map[*ir.Value]int{}, computed: map[facts]bool{}, counts: map[*ir.Value]int{},
	}
	// A machine may well pass through a few states that share its default.
	x.mostComputed = 2*max(tested, m.dispatches[0].Block().NumSuccs()) + len(m.constants)
	return x
}

func (x *explorer) run() {
	x.findRegion()
	for _, s := range x.region {
		for i := range s.block.NumPreds() {
			if e := s.block.In(i); x.spotAt(e.From) == nil {
				x.entries = append(x.entries, entry{edge: e, to: x.cross(e, nil)})
			}
		}
	}
	for i := 0; i < len(x.nodes) && (!x.isUnbounded || x.tested != nil); i++ { // the list grows
		n := x.nodes[i]
		edges := n.spot.block.NumSuccs()
		if n.taken != undecided {
			edges = 1
		}
		n.next = zeroed(n.next, edges)
		for k := range n.next {
			n.next[k] = x.cross(n.edge(k), n.known)
		}
		x.t.effort -= edges
	}
	x.weighEntries()
}

// findRegion walks back from where each phi is needed to where it is defined.
func (x *explorer) findRegion() {
	var work []*ir.Block
	for _, phi := range x.phis {
		for work = append(work, x.readers[phi]...); len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			x.t.effort--
			if x.flow.at(b).cycle != x.cycle {
				continue
			}
			s := x.spotOf(b)
			if len(s.live) > 0 && s.live[len(s.live)-1] == phi {
				continue
			}
			if s.live = append(s.live, phi); b != phi.Block() {
				for pred := range b.Preds() {
					work = append(work, pred)
				}
			}
		}
	}
}

func (x *explorer) spotOf(b *ir.Block) *spot {
	if s := x.spotAt(b); s != nil {
		return s
	}
	s := x.t.tables.spots.take()
	*s = spot{
		block: b, shares: x.flow.shares(b), isDispatch: x.isPart[b.Terminator()], instrs: countInstrs(b),
		live: s.live[:0], nodes: s.nodes[:0], takers: s.takers[:0],
	}
	phis := 0
	for v := range b.Instrs() {
		switch {
		case v.Op() == ir.Phi:
			phis++
		case !v.Op().IsTerminator():
			s.size += x.t.target.Size(v)
		}
		if s.obstacle == nil && !canCopy(v) {
			s.obstacle = v
		}
	}
	if v := b.Terminator(); v.Op() == ir.CondBr && v.Arg(0).Op() == ir.ICmp && v.Arg(0).Block() == b && v.Arg(0).OnlyUser() == v {
		s.test = 1
	}
	s.size += phis / 4 // most cost nothing, but some become moves
	x.t.effort -= s.instrs + phis
	x.places[b.ID()] = int32(len(x.region))
	x.region = append(x.region, s)
	x.add(s, nil, undecided)
	return s
}

func canCopy(v *ir.Value) bool {
	switch op := v.Op(); {
	case op == ir.IndirectBr:
		return true // a copy is made only where it becomes a jump
	case op == ir.Alloca:
		return false // a phi of stack slots hides them from later passes
	case op.IsPad() || op == ir.CatchRet || op == ir.CleanupRet:
		return false
	}
	return analysis.CanDuplicate(v)
}

// countInstrs leaves out phis.
func countInstrs(b *ir.Block) int {
	n := 0
	for v := b.FirstNonPhi(); v != nil; v = v.Next() {
		n++
	}
	return n
}

func (x *explorer) add(s *spot, known *facts, taken int) *node {
	n := x.t.tables.nodes.take()
	*n = node{spot: s, known: known, taken: taken, next: n.next[:0], helpers: n.helpers[:0]}
	if len(s.nodes) >= searchedNodes {
		x.pairs[pair{s, known}] = n
	}
	s.nodes, x.nodes = append(s.nodes, n), append(x.nodes, n)
	return n
}

// searchedNodes is how many nodes of a spot are quicker to go through than to look up.
const searchedNodes = 12

// existing returns the node for a pair, or nil if there is none yet.
func (x *explorer) existing(s *spot, known *facts) *node {
	for _, n := range s.nodes[:min(len(s.nodes), searchedNodes)] {
		if n.known == known {
			return n
		}
	}
	if len(s.nodes) <= searchedNodes {
		return nil
	}
	return x.pairs[pair{s, known}]
}

// cross returns the node that the edge e leads to when the facts hold before it.
func (x *explorer) cross(e ir.Edge, before *facts) *node {
	s := x.spotAt(e.To())
	if s == nil {
		return nil
	}
	if op := e.From.Terminator().Op(); op == ir.CallBr || op == ir.IndirectBr && before == nil {
		return s.nodes[0] // the address names the original
	}
	known := before
	if from := x.spotAt(e.From); from != nil && from.isDispatch {
		if phi, value := taughtBy(e); phi != nil && before.valueOf(phi) == nil {
			known = &facts{phi, value, before}
		}
	}
	var after *facts
	for _, phi := range s.live {
		input := e.Input(phi)
		value := known.evaluate(input, maxDepth)
		if value == nil || !isState(value) || !input.IsConst() && input.Op() != ir.Phi && !x.follows(phi, value) {
			continue
		}
		list := facts{phi, value, after}
		if after = x.lists[list]; after == nil {
			after = x.t.tables.facts.take()
			*after = list
			x.lists[list] = after
		}
	}
	if after == nil {
		return s.nodes[0]
	}
	return x.nodeOf(s, after)
}

// follows reports whether to go on with a value that a phi gets from a computation.
func (x *explorer) follows(phi, value *ir.Value) bool {
	if x.tested != nil {
		return x.tested[value]
	}
	if key := (facts{phi: phi, value: value}); !x.computed[key] {
		x.computed[key] = true
		x.counts[phi]++
		x.isUnbounded = x.isUnbounded || x.counts[phi] > x.mostComputed
	}
	return true
}

// nodeOf returns the node for a pair, or the generic one if the pair is not to be had.
func (x *explorer) nodeOf(s *spot, known *facts) *node {
	if n := x.existing(s, known); n != nil {
		return n
	}
	st := x.byValue[known.value]
	if st == nil {
		st = &state{value: known.value}
		x.byValue[known.value], x.states = st, append(x.states, st)
	}
	taken := x.decide(s.block, known)
	// Going on well past the limit lets a remark say what the limit would have to be.
	const fewStates, slack = 3, 4
	isShared := len(s.nodes) > fewStates
	if isShared && st.explored > slack*(x.limit+smallFunction/slack) || x.t.effort <= 0 ||
		taken == undecided && s.block.Terminator().Op() == ir.IndirectBr {
		return s.nodes[0]
	}
	n := x.add(s, known, taken)
	n.state, st.nodes = st, append(st.nodes, n)
	if isShared {
		st.explored += 1 + n.size()
	}
	return n
}

// size returns the machine instructions of a copy.
func (n *node) size() int {
	if n.taken != undecided {
		return n.spot.size - n.spot.test
	}
	if succs := n.spot.block.NumSuccs(); succs > 1 {
		return n.spot.size + 1 + succs/4
	}
	return n.spot.size
}

// instrs returns the instructions of a copy, but for its phis.
func (n *node) instrs() int {
	if n.taken != undecided {
		return n.spot.instrs - n.spot.test
	}
	return n.spot.instrs
}

// decide returns the edge out of b that is taken when the facts hold, or undecided.
func (x *explorer) decide(b *ir.Block, known *facts) int {
	branch := b.Terminator()
	if !isBranch(branch) {
		return undecided
	}
	value := known.evaluate(branch.Arg(0), maxDepth)
	switch {
	case value == nil || !isState(value):
		return undecided
	case branch.Op() == ir.CondBr && value.IsZero():
		return 1
	case branch.Op() == ir.CondBr:
		return 0
	}
	edges := x.cases[branch]
	if edges == nil {
		edges = make(map[*ir.Value]int, b.NumSuccs())
		for i := range b.NumSuccs() {
			if branch.Op() == ir.IndirectBr {
				edges[b.Succ(i).Address()] = i
			} else if i > 0 {
				edges[branch.Arg(i)] = i
			}
		}
		x.cases[branch] = edges
	}
	edge, listed := edges[value]
	if !listed && branch.Op() == ir.IndirectBr {
		return undecided
	}
	return edge // 0 is a switch's default
}

// weighEntries guesses how often each entry is taken. The way into a loop counts for
// nothing: knowing only the first state is no reason to thread.
func (x *explorer) weighEntries() {
	for i := range x.entries {
		if e := x.entries[i].edge; !x.flow.entersLoop(e) {
			x.entries[i].runs = x.flow.at(e.From).runs * x.flow.shares(e.From)[e.Index]
		}
	}
}
