// Package specialize copies the code after a join for an edge that knows how its tests come out.
//
//	if b < 0x80 { c = b }              if b < 0x80 { put(b) }
//	else { c = decode() }              else {
//	if c > 0x10FFFF { fail() }    =>       c = decode()
//	put(c)                                 if c > 0x10FFFF { fail() }
//	                                       put(c)
//	                                   }
//
// Jump threading does this for constants and one block. This pass follows the ranges,
// bits and comparisons of an [analysis.Path] through an acyclic stretch of blocks, and
// copies the part of it in which what folds is worth the code.
//
// That is correct because the copy is entered along that edge alone, does all that the
// original does, and loses only what the path has settled. No loop header is copied,
// so no cycle gains an entry.
//
// Loops that may be vectorised are left alone, and so are functions that are optimised
// for size.
package specialize

import (
	"cmp"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	copyThreshold = pass.Int("copy-threshold", 50, "instructions to copy for each one that is saved on every trip of a loop").Tunable()
	maxGrowth     = pass.Int("max-growth", 40, "the most that a function may grow, in percent of its instructions or of 200").Tunable()
	rounds        = pass.Int("rounds", 3, "how often to look again, as one copy may reveal another").Tunable()
)

// Pass is path specialisation.
var Pass = &pass.Pass{
	Name:      "path-specialize",
	Doc:       "copy the code after a join for an edge that knows how its tests come out",
	Options:   []pass.Option{copyThreshold, maxGrowth, rounds},
	Func:      run,
	LoopsOnly: true,
}

const (
	// smallFunction is the size that smaller functions get the budget of.
	smallFunction = 200

	// effortFactor times a function's size bounds the instructions that one round looks at.
	effortFactor = 8

	// largestOption keeps the arithmetic on options from overflowing.
	largestOption = 1 << 20
)

func run(c *pass.Context, f *ir.Func) error {
	if f.Attrs().Has("optsize") || f.Attrs().Has("minsize") || !analysis.MayHaveCycle(f) {
		return nil
	}
	option := func(s *pass.Setting[int]) int { return min(max(s.Get(c), 0), largestOption) }
	budget := max(f.NumValues(), smallFunction) * option(maxGrowth) / 100
	var revisit map[*ir.Block]bool // the headers of the loops that the last round had tails in
	for range option(rounds) {
		tails := findTails(f, float64(option(copyThreshold)), revisit)
		revisit = map[*ir.Block]bool{}
		for _, t := range tails {
			revisit[analysis.Loops(f).Of(t.steps[0].block).Header()] = true
		}
		tails = chooseTails(tails, &budget)
		if len(tails) == 0 {
			break
		}
		var cuts []cut // wait, as repairing SSA form needs every block to be reachable
		for _, t := range tails {
			c.Applied(t.edges[0].From.Terminator(), "specialised the code after this branch, in a copy of size %d", t.size)
			c.Count("paths specialised", 1)
			cuts = append(cuts, t.copy()...)
		}
		for _, cut := range cuts {
			cut.apply()
		}
		tidy(f)
	}
	return nil
}

// findTails returns the tails that are worth copying, in all loops or in those with the given headers.
func findTails(f *ir.Func, threshold float64, only map[*ir.Block]bool) []*tail {
	var tails []*tail
	var x *explorer
	forest := analysis.Loops(f)
	for _, l := range forest.All() {
		if only != nil && !only[l.Header()] {
			continue
		}
		joins := joinsOf(l)
		if len(joins) == 0 || transform.IsColdLoop(l) || l.MayVectorize() || analysis.ProfitOf(f).IsCold(l.Header()) {
			continue
		}
		if x == nil {
			x = newExplorer(f, threshold)
		}
		for _, join := range joins {
			tails = append(tails, x.tailsAt(join)...)
		}
	}
	return tails
}

// joinsOf returns the blocks of l itself in which several of its paths meet.
func joinsOf(l *analysis.Loop) []*ir.Block {
	var joins []*ir.Block
	for b := range l.OwnBlocks() {
		if b != l.Header() && b.NumPreds() > 1 && b.OnlyPred() == nil {
			joins = append(joins, b)
		}
	}
	return joins
}

// chooseTails returns the best tails that share no block and fit the budget, which it lowers.
func chooseTails(tails []*tail, budget *int) []*tail {
	slices.SortStableFunc(tails, func(a, b *tail) int { return cmp.Compare(b.profit, a.profit) })
	isTaken := map[*ir.Block]bool{}
	var chosen []*tail
	for _, t := range tails {
		overlaps := slices.ContainsFunc(t.steps, func(s *step) bool { return isTaken[s.block] })
		if overlaps || isTaken[t.edges[0].From] || t.size > *budget {
			continue
		}
		for _, s := range t.steps {
			isTaken[s.block] = true
		}
		*budget -= t.size
		chosen = append(chosen, t)
	}
	return chosen
}
