package dfajt

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A flow says where each block lies among the function's cycles, and how often
// it runs. Threading makes cycles that are no loops, so it speaks of strongly
// connected components. It is worked out once: a new block inherits from its origin.
type flow struct {
	sites []site    // by block ID
	room  []float64 // for their shares
}

type site struct {
	cycle    int32 // the component, or noCycle
	depth    int32 // of the loops around the block
	isHeader bool  // an edge comes back to it
	runs     float64
	perTrip  float64   // its runs for each trip of the innermost loop around it
	shares   []float64 // of its edges
}

const noCycle = 0

const (
	leastRuns = 1e-20 // keeps the end of a long run of branches comparable
	mostRuns  = 1e20
)

// locate starts afresh, and finds where the blocks of f lie.
func (fl *flow) locate(f *ir.Func) {
	fl.sites = zeroed(fl.sites, f.NumBlocks())
	dom, loops := f.Dominators(), analysis.Loops(f)
	fl.findCycles(dom)
	for rank, b := range dom.Order() {
		fl.at(b).depth = int32(loops.Of(b).Depth())
		for succ := range b.Succs() {
			if dom.Rank(succ) <= rank {
				fl.at(succ).isHeader = true
			}
		}
	}
}

// weigh finds how often they run.
func (fl *flow) weigh(f *ir.Func) {
	loops, freq := analysis.Loops(f), analysis.FrequenciesOf(f)
	fl.room = fl.room[:0]
	for _, b := range f.Dominators().Order() {
		here := fl.at(b)
		here.runs = min(max(freq.Of(b), leastRuns), mostRuns)
		here.perTrip = 1
		if l := loops.Of(b); l != nil && freq.Of(l.Header()) > 0 {
			here.perTrip = freq.Of(b) / freq.Of(l.Header())
		}
		first := len(fl.room)
		for i := range b.NumSuccs() {
			fl.room = append(fl.room, freq.Probability(b.Out(i)))
		}
		here.shares = fl.room[first:]
	}
}

// findCycles floods backwards from each block in reverse postorder, which fills one component at a time.
func (fl *flow) findCycles(dom *ir.Dominators) {
	seen := make([]bool, len(fl.sites))
	var members []*ir.Block
	for rank, first := range dom.Order() {
		if seen[first.ID()] {
			continue
		}
		seen[first.ID()], members = true, append(members[:0], first)
		for i := 0; i < len(members); i++ {
			for pred := range members[i].Preds() {
				if !seen[pred.ID()] && dom.IsReachable(pred) {
					seen[pred.ID()], members = true, append(members, pred)
				}
			}
		}
		if len(members) > 1 || first.HasPred(first) {
			for _, b := range members {
				fl.at(b).cycle = int32(rank + 1)
			}
		}
	}
}

func (fl *flow) at(b *ir.Block) *site { return &fl.sites[b.ID()] }

// inherit places the new block b where origin is, and has it run for a share of origin's runs.
func (fl *flow) inherit(b, origin *ir.Block, share float64) {
	for len(fl.sites) <= b.ID() {
		fl.sites = append(fl.sites, site{})
	}
	*fl.at(b) = *fl.at(origin)
	fl.at(b).runs *= share
}

// shares returns the probability of each edge out of b.
func (fl *flow) shares(b *ir.Block) []float64 {
	if known := fl.at(b).shares; len(known) == b.NumSuccs() {
		return known
	}
	return slices.Repeat([]float64{1 / float64(b.NumSuccs())}, b.NumSuccs()) // threading has given it another terminator
}

// isOffPath reports whether most trips of their loop reach none of the dispatches. Those
// trips would be copied for each state, and save nothing.
func (fl *flow) isOffPath(dispatches []*ir.Value) bool {
	const leastPerTrip = 0.2
	perTrip := 0.0
	for _, v := range dispatches {
		perTrip += fl.at(v.Block()).perTrip
	}
	return perTrip < leastPerTrip
}

// entersLoop reports whether e comes into a loop from outside.
func (fl *flow) entersLoop(e ir.Edge) bool {
	from, to := fl.at(e.From), fl.at(e.To())
	return from.cycle != to.cycle || from.depth < to.depth
}
