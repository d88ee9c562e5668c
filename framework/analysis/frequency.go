package analysis

import (
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/ir"
)

// Frequencies estimate how often each block of a function runs. They follow the
// branch weights where there are any, and elsewhere guess from the code: see
// [Frequencies.Probability]. They say what is profitable, never what is legal.
type Frequencies struct {
	dom           *ir.Dominators
	blocks        []blockFlow // by rank
	probabilities []float64   // of the edges out of each block in turn
	calls         uint64
	profiled      bool
}

type blockFlow struct {
	frequency, trips float64
	firstOut         int32
}

// A flowSolver is the scratch space in which frequencies are worked out.
type flowSolver struct {
	dom   *ir.Dominators
	nodes []flowNode // by rank
	edges []flowEdge
	room  []int32 // for the nodes' lists of edges
	work  []int32
}

var flowSolvers = sync.Pool{New: func() any { return new(flowSolver) }}

// A flowNode is a reachable block. Each target of an edge that goes back in reverse
// postorder heads a cycle. A cycle with several entries is treated as if all led to
// its head, so that what flows into it also flows out.
type flowNode struct {
	block    *ir.Block
	in, back []int32 // edges: from earlier blocks, and from its cycle
	member   int32   // the first of its cycle, in which an inner cycle counts as its head; 0 if none
	sibling  int32   // the next member of the cycle around it
	firstOut int32
	head     int32   // of the innermost cycle around it; the entry, if there is none
	up       int32   // in a union-find forest of the cycles that are done
	perUp    float64 // its runs for each run of up
	perHead  float64 // its runs for each run of head
	trips    float64
	seen     bool // by findWarm
	warm     bool // a path that is not cold leads from it to a return
}

type flowEdge struct {
	from        int32
	stays       bool // in the innermost cycle of from
	probability float64
}

const (
	endlessTrips = 4096  // are assumed of a loop that has no way out
	maxFrequency = 1e100 // keeps the products of deep nests finite
)

var frequencies = &ir.Analysis[*Frequencies]{Compute: findFrequencies}

// FrequenciesOf returns the frequencies of f, which are cached until it changes.
// They take about linear time, however deep the loops.
func FrequenciesOf(f *ir.Func) *Frequencies { return frequencies.Of(f) }

func (fr *Frequencies) node(b *ir.Block) *blockFlow {
	if !fr.dom.IsReachable(b) {
		return nil
	}
	return &fr.blocks[fr.dom.Rank(b)]
}

// Of returns how often b runs in one call of its function: 1 for the entry, and 0
// for a block that is unreachable or was made later.
func (fr *Frequencies) Of(b *ir.Block) float64 {
	if n := fr.node(b); n != nil {
		return n.frequency
	}
	return 0
}

// OfEdge returns how often e is taken in one call of its function.
func (fr *Frequencies) OfEdge(e ir.Edge) float64 { return fr.Of(e.From) * fr.Probability(e) }

// Probability returns the chance that e.From leaves by e. Without branch weights or
// llvm.expect, an edge is next to never taken if it unwinds, or leads only to cold
// calls and to unreachable; an exit of a loop is taken once in 32 times; equality
// and negative numbers are the less likely outcome; and other edges are even.
func (fr *Frequencies) Probability(e ir.Edge) float64 {
	if n := fr.node(e.From); n != nil {
		return fr.probabilities[int(n.firstOut)+e.Index]
	}
	return 0
}

// Trips returns how often l's header runs each time that l is entered. It does not
// work out trip counts: where [Evolution] knows one, that is the better answer.
func (fr *Frequencies) Trips(l *Loop) float64 {
	if n := fr.node(l.Header()); n != nil {
		return n.trips
	}
	return 0
}

// Calls returns how often the function was called while a profile was taken, and
// whether there is a profile. If there is, the frequencies are measured, and their
// products with this number are counts.
func (fr *Frequencies) Calls() (uint64, bool) { return fr.calls, fr.profiled }

func findFrequencies(f *ir.Func) *Frequencies {
	s, _ := flowSolvers.Get().(*flowSolver)
	defer flowSolvers.Put(s)
	s.dom = f.Dominators()
	s.connect()
	s.findCycles()
	s.findWarm()
	for i := range s.nodes {
		s.predict(&s.nodes[i])
	}
	s.propagate()
	fr := s.result()
	fr.calls, fr.profiled = f.EntryCount()
	return fr
}

func (s *flowSolver) connect() {
	s.nodes = slices.Grow(s.nodes[:0], len(s.dom.Order()))
	edges := 0
	for _, b := range s.dom.Order() {
		edges += b.NumPreds()
	}
	s.edges = slices.Grow(s.edges[:0], edges)
	s.room = slices.Grow(s.room[:0], edges)
	room := s.room[:edges]
	for _, b := range s.dom.Order() {
		s.nodes = append(s.nodes, flowNode{block: b, in: room[:0:b.NumPreds()]})
		room = room[b.NumPreds():]
	}
	for rank, b := range s.dom.Order() {
		n := &s.nodes[rank]
		n.firstOut = int32(len(s.edges))
		for succ := range b.Succs() {
			to, edge := s.dom.Rank(succ), int32(len(s.edges))
			if to > rank {
				s.nodes[to].in = append(s.nodes[to].in, edge)
			} else {
				s.nodes[to].back = append(s.nodes[to].back, edge)
			}
			s.edges = append(s.edges, flowEdge{from: int32(rank)})
		}
	}
}

// findCycles sets head, member, sibling and stays, going from the inside out.
func (s *flowSolver) findCycles() {
	s.unlink()
	work := s.work[:0]
	for head := int32(len(s.nodes) - 1); head > 0; head-- {
		work = append(work, s.nodes[head].back...)
		for len(work) > 0 {
			edge := work[len(work)-1]
			work = work[:len(work)-1]
			from := s.edges[edge].from
			if from < head { // a side entry
				s.nodes[head].in = append(s.nodes[head].in, edge)
				continue
			}
			if root, _ := s.root(from); root != head {
				s.nodes[root].up = head
				s.nodes[root].head = head
				work = append(work, s.nodes[root].in...)
			}
			source := &s.nodes[from]
			s.edges[edge].stays = from == head || source.head == head && len(source.back) == 0
		}
	}
	s.work = work
	for i := len(s.nodes) - 1; i > 0; i-- {
		head := &s.nodes[s.nodes[i].head]
		s.nodes[i].sibling, head.member = head.member, int32(i)
	}
}

func (s *flowSolver) unlink() {
	for i := range s.nodes {
		s.nodes[i].up = int32(i)
		s.nodes[i].perUp = 1
	}
}

// root returns the head of the outermost finished cycle around a node, and how
// often the node runs for each run of that head.
func (s *flowSolver) root(i int32) (int32, float64) {
	runs := 1.0
	for s.nodes[i].up != i {
		n := &s.nodes[i]
		n.perUp = min(n.perUp*s.nodes[n.up].perUp, maxFrequency)
		n.up = s.nodes[n.up].up
		runs = min(runs*n.perUp, maxFrequency)
		i = n.up
	}
	return i, runs
}

// propagate sends one run of each head through its cycle, inner cycles first. What
// comes back to the head gives the number of trips.
func (s *flowSolver) propagate() {
	s.unlink()
	for i := range slices.Backward(s.nodes) {
		head := int32(i)
		for member := s.nodes[head].member; member != 0; member = s.nodes[member].sibling {
			n := &s.nodes[member]
			n.perHead = s.flow(n.in, head) * n.trips
			n.perUp = n.perHead
			n.up = head
		}
		s.nodes[head].trips = endlessTrips
		if leaving := 1 - s.flow(s.nodes[head].back, head); leaving > 1e-12 {
			s.nodes[head].trips = 1 / leaving
		}
	}
}

// result copies out what is asked for later.
func (s *flowSolver) result() *Frequencies {
	blocks := make([]blockFlow, len(s.nodes))
	for i := range blocks {
		n := &s.nodes[i]
		blocks[i] = blockFlow{frequency: 1, trips: n.trips, firstOut: n.firstOut}
		if i > 0 {
			blocks[i].frequency = min(n.perHead*blocks[n.head].frequency, maxFrequency)
		}
	}
	probabilities := make([]float64, len(s.edges))
	for i, e := range s.edges {
		probabilities[i] = e.probability
	}
	return &Frequencies{dom: s.dom, blocks: blocks, probabilities: probabilities}
}

// flow returns how often those of the edges that start in head's cycle are taken for each run of head.
func (s *flowSolver) flow(edges []int32, head int32) float64 {
	sum := 0.0
	for _, edge := range edges {
		if e := s.edges[edge]; e.from >= head {
			_, runs := s.root(e.from)
			sum += float64(runs * e.probability) // the conversion forbids fusing, which only some machines do
		}
	}
	return sum
}
