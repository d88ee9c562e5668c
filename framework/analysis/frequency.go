package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// Frequencies estimate how often each block of a function runs. They follow the
// branch weights where there are any, and elsewhere guess from the code: see
// [Frequencies.Probability]. They say what is profitable, never what is legal.
type Frequencies struct {
	dom      *ir.Dominators
	nodes    []flowNode // by rank
	edges    []flowEdge
	calls    uint64
	profiled bool
}

// A flowNode is a reachable block. Each target of an edge that goes back in reverse
// postorder heads a cycle. A cycle with several entries is treated as if all led to
// its head, so that what flows into it also flows out.
type flowNode struct {
	block     *ir.Block
	in, back  []int32 // edges: from earlier blocks, and from its cycle
	member    int32   // the first of its cycle, in which an inner cycle counts as its head; 0 if none
	sibling   int32   // the next member of the cycle around it
	firstOut  int32
	head      int32   // of the innermost cycle around it; the entry, if there is none
	up        int32   // in a union-find forest of the cycles that are done
	perUp     float64 // its runs for each run of up
	perHead   float64 // its runs for each run of head
	trips     float64
	frequency float64
	warm      bool // a path that is not cold leads from it to a return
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

func (fr *Frequencies) node(b *ir.Block) *flowNode {
	if !fr.dom.IsReachable(b) {
		return nil
	}
	return &fr.nodes[fr.dom.Rank(b)]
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
		return fr.edges[int(n.firstOut)+e.Index].probability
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
	fr := &Frequencies{dom: f.Dominators()}
	fr.calls, fr.profiled = f.EntryCount()
	fr.connect()
	fr.findCycles()
	fr.findWarm()
	for i := range fr.nodes {
		fr.predict(&fr.nodes[i])
	}
	fr.propagate()
	return fr
}

func (fr *Frequencies) connect() {
	fr.nodes = make([]flowNode, len(fr.dom.Order()))
	edges := 0
	for _, b := range fr.dom.Order() {
		edges += b.NumPreds()
	}
	fr.edges = make([]flowEdge, 0, edges)
	room := make([]int32, edges)
	for rank, b := range fr.dom.Order() {
		fr.nodes[rank].in, room = room[:0:b.NumPreds()], room[b.NumPreds():]
	}
	for rank, b := range fr.dom.Order() {
		n := &fr.nodes[rank]
		n.block = b
		n.firstOut = int32(len(fr.edges))
		for succ := range b.Succs() {
			to, edge := fr.dom.Rank(succ), int32(len(fr.edges))
			if to > rank {
				fr.nodes[to].in = append(fr.nodes[to].in, edge)
			} else {
				fr.nodes[to].back = append(fr.nodes[to].back, edge)
			}
			fr.edges = append(fr.edges, flowEdge{from: int32(rank)})
		}
	}
}

// findCycles sets head, member, sibling and stays, going from the inside out.
func (fr *Frequencies) findCycles() {
	fr.unlink()
	var work []int32
	for head := int32(len(fr.nodes) - 1); head > 0; head-- {
		work = append(work, fr.nodes[head].back...)
		for len(work) > 0 {
			edge := work[len(work)-1]
			work = work[:len(work)-1]
			from := fr.edges[edge].from
			if from < head { // a side entry
				fr.nodes[head].in = append(fr.nodes[head].in, edge)
				continue
			}
			if root, _ := fr.root(from); root != head {
				fr.nodes[root].up = head
				fr.nodes[root].head = head
				work = append(work, fr.nodes[root].in...)
			}
			source := &fr.nodes[from]
			fr.edges[edge].stays = from == head || source.head == head && len(source.back) == 0
		}
	}
	for i := len(fr.nodes) - 1; i > 0; i-- {
		head := &fr.nodes[fr.nodes[i].head]
		fr.nodes[i].sibling, head.member = head.member, int32(i)
	}
}

func (fr *Frequencies) unlink() {
	for i := range fr.nodes {
		fr.nodes[i].up = int32(i)
		fr.nodes[i].perUp = 1
	}
}

// root returns the head of the outermost finished cycle around a node, and how
// often the node runs for each run of that head.
func (fr *Frequencies) root(i int32) (int32, float64) {
	runs := 1.0
	for fr.nodes[i].up != i {
		n := &fr.nodes[i]
		n.perUp = min(n.perUp*fr.nodes[n.up].perUp, maxFrequency)
		n.up = fr.nodes[n.up].up
		runs = min(runs*n.perUp, maxFrequency)
		i = n.up
	}
	return i, runs
}

// propagate sends one run of each head through its cycle, inner cycles first. What
// comes back to the head gives the number of trips.
func (fr *Frequencies) propagate() {
	fr.unlink()
	for i := range slices.Backward(fr.nodes) {
		head := int32(i)
		for member := fr.nodes[head].member; member != 0; member = fr.nodes[member].sibling {
			n := &fr.nodes[member]
			n.perHead = fr.flow(n.in, head) * n.trips
			n.perUp = n.perHead
			n.up = head
		}
		fr.nodes[head].trips = endlessTrips
		if leaving := 1 - fr.flow(fr.nodes[head].back, head); leaving > 1e-12 {
			fr.nodes[head].trips = 1 / leaving
		}
	}
	fr.nodes[0].frequency = 1
	for i := 1; i < len(fr.nodes); i++ {
		n := &fr.nodes[i]
		n.frequency = min(n.perHead*fr.nodes[n.head].frequency, maxFrequency)
	}
}

// flow returns how often those of the edges that start in head's cycle are taken for each run of head.
func (fr *Frequencies) flow(edges []int32, head int32) float64 {
	sum := 0.0
	for _, edge := range edges {
		if e := fr.edges[edge]; e.from >= head {
			_, runs := fr.root(e.from)
			sum += float64(runs * e.probability) // the conversion forbids fusing, which only some machines do
		}
	}
	return sum
}
