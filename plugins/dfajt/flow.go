package dfajt

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A flow says where each block lies among the function's cycles, and guesses how
// often it runs. Threading makes cycles that are no loops, so it speaks of strongly
// connected components. It is worked out once: a new block inherits from its origin.
type flow struct {
	sites []site // by block ID
}

type site struct {
	cycle    int32 // the component, or noCycle
	depth    int32 // of the loops around the block
	isHeader bool  // an edge comes back to it
	runs     float64
}

const noCycle = 0

const (
	tripCount = 8     // how often a loop is taken to go round
	leastRuns = 1e-20 // keeps the end of a long run of branches comparable
	mostRuns  = 1e20
)

func newFlow(f *ir.Func) *flow {
	fl := &flow{sites: make([]site, f.NumBlocks())}
	dom, loops := f.Dominators(), analysis.Loops(f)
	fl.findCycles(dom)
	for _, b := range dom.Order() {
		fl.at(b).depth = int32(loops.Of(b).Depth())
	}
	var shares []float64
	for _, b := range dom.Order() {
		here := fl.at(b)
		if loops.IsHeader(b) {
			here.runs *= tripCount
		}
		here.runs = min(max(here.runs, leastRuns), mostRuns)
		shares = fl.shares(b, shares)
		for i, share := range shares {
			switch next := fl.at(b.Succ(i)); {
			case dom.Rank(b.Succ(i)) <= dom.Rank(b):
				next.isHeader = true
			case next.cycle != here.cycle:
				next.runs++
			default:
				next.runs += float64(here.runs * share) // the conversion keeps processors from fusing, and so differing
			}
		}
	}
	return fl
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

// shares returns, in the space of out, the probability of each edge out of b.
func (fl *flow) shares(b *ir.Block, out []float64) []float64 {
	weights, profiled := b.Terminator().Weights()
	out, total, here := out[:0], 0.0, fl.at(b)
	for i := range b.NumSuccs() {
		weight := float64(tripCount - 1)
		switch succ := b.Succ(i); {
		case profiled:
			weight = float64(weights[i] + 1)
		case succ.Terminator().Op() == ir.Unreachable || succ.IsPad():
			weight = 1.0 / 1024
		case fl.at(succ).cycle != here.cycle || fl.at(succ).depth < here.depth:
			weight = 1
		}
		out, total = append(out, weight), total+weight
	}
	for i := range out {
		out[i] /= total
	}
	return out
}

// entersLoop reports whether e comes into a loop from outside.
func (fl *flow) entersLoop(e ir.Edge) bool {
	from, to := fl.at(e.From), fl.at(e.To())
	return from.cycle != to.cycle || from.depth < to.depth
}
