// Package flatten merges a nest of counted loops into one loop.
//
//	for i := range n {
//		for j := range m {    =>    for k := range n * m {
//			use(i*m + j)                use(k)
//
// It reasons on recurrences, not on spellings. Number the runs of the body k = 0,
// 1, 2, ... across the whole nest. Whatever the body uses must be one of:
//
//   - steady: the same on every run;
//   - linear: start + step*k, so that each row begins where the last one ended;
//   - carried: handed from the end of one row to the start of the next, untouched;
//   - computed from those.
//
// Then the body cannot tell where a row ends. The innermost loop is made to run
// for all the rows, and the loops around it lose their back edges. The code
// between the loops runs once, so it may have no effects, and its branches, such
// as a guard round the inner loop, must be steady. Nothing is speculated or repeated.
//
// What cannot be proved, such as that n*m fits its type, is tested in front of the
// nest, which keeps a copy to fall back on.
//
// A body that uses i or j alone is left as it is: recovering them would cost
// more than the branch saved, and would stop the vectoriser.
package flatten

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	costThreshold = pass.Int("cost-threshold", 2, "the most instructions that an iteration of the flat loop may gain").Tunable()
	widen         = pass.Bool("widen-iv", true, "count in an integer as wide as a pointer, not in the inner loop's own type").Tunable()
	version       = pass.Bool("version-loops", true, "test at run time what cannot be proved, and keep a copy of the nest").Tunable()
	guessStrides  = pass.Bool("guess-strides", true, "test at run time whether rows that are a variable distance apart have no gaps").Tunable()
	noOverflow    = pass.Bool("assume-no-overflow", false, "take the product of the trip counts to fit (unsafe)")
)

// Pass is loop-flatten.
var Pass = &pass.Pass{
	Name:      "loop-flatten",
	Aliases:   []string{"flatten"},
	Doc:       "merge nested counted loops into one",
	Options:   []pass.Option{costThreshold, widen, version, guessStrides, noOverflow, early},
	Func:      run,
	LoopsOnly: true,
}

// maxLevels is the most loops that become one.
const maxLevels = 6

// A flattener works on one function. It changes no edge between planning one nest
// and the next, so that loops and dominators need not be found again for each.
type flattener struct {
	c       *pass.Context
	f       *ir.Func
	aliases analysis.Aliasing
	profit  func() analysis.Profit // of the loops as they are being planned
}

// A candidate names a chain of loops in a way that outlasts them.
type candidate struct {
	innermost *ir.Block
	levels    int
	obstacle  error // to taking in the next loop too, if there is one
}

func run(c *pass.Context, f *ir.Func) error {
	forest := analysis.Loops(f)
	if len(forest.All()) == len(forest.Top()) {
		return nil
	}
	if early.Get(c) {
		runEarly(c, f)
	} else {
		flattenAll(c, f, forest)
	}
	return nil
}

// flattenAll reports whether it flattened any nest.
func flattenAll(c *pass.Context, f *ir.Func, forest *analysis.LoopForest) bool {
	fl := &flattener{c: c, f: f, aliases: analysis.AliasingOf(f)}
	candidates := findCandidates(forest)
	// Only a nest that is flattened may keep new blocks, so the others' are undone.
	var rewrites []*rewrite
	for done := false; !done; {
		f.Try(func() bool {
			var wasted bool
			rewrites, wasted = fl.prepareAll(candidates)
			done = !wasted || len(rewrites) == 0
			return !wasted
		})
	}
	for _, ca := range slices.Backward(candidates) {
		if ca.obstacle != nil {
			fl.decline(ancestor(forest.Of(ca.innermost), ca.levels-1).Header().Terminator(), ca.obstacle)
		}
	}
	var open []*analysis.Loop
	for _, r := range rewrites {
		open = append(open, r.loopsToClose()...)
	}
	transform.CloseLoops(open...)
	for _, r := range slices.Backward(rewrites) {
		fl.announce(r)
		r.apply()
	}
	return len(rewrites) > 0
}

// findCandidates returns, for each loop that has a parent, the longest chain around
// it that passes the quick checks. Later loops come first, and inner before outer.
func findCandidates(forest *analysis.LoopForest) []candidate {
	var candidates []candidate
	longest := make([]candidate, len(forest.All()))
	for _, l := range forest.All() {
		ca := candidate{innermost: l.Header(), levels: 1}
		if parent := l.Parent(); parent != nil {
			if ca.obstacle = checkBetween(parent); ca.obstacle == nil {
				above := longest[parent.ID()]
				if ca.levels, ca.obstacle = above.levels+1, above.obstacle; ca.levels > maxLevels {
					ca.levels, ca.obstacle = maxLevels, nil
				}
			}
			candidates = append(candidates, ca)
		}
		longest[l.ID()] = ca
	}
	slices.Reverse(candidates)
	return candidates
}

func ancestor(l *analysis.Loop, steps int) *analysis.Loop {
	for range steps {
		l = l.Parent()
	}
	return l
}

// prepareAll cuts each candidate down to what can be flattened, and prepares that.
// It also reports whether it gave new blocks to any other loop.
func (fl *flattener) prepareAll(candidates []candidate) (rewrites []*rewrite, wasted bool) {
	forest := analysis.Loops(fl.f)
	seen := make([]bool, len(forest.All()))
	reshaped := map[*ir.Block]bool{} // by header
	for _, ca := range candidates {
		for i := 0; i < ca.levels && ca.levels > 1; i++ {
			if l := ancestor(forest.Of(ca.innermost), i); !seen[l.ID()] {
				if seen[l.ID()] = true; reshape(forest, l) {
					reshaped[l.Header()] = true
				}
			}
		}
	}
	forest = analysis.Loops(fl.f)
	fl.profit = sync.OnceValue(func() analysis.Profit { return analysis.ProfitOf(fl.f) })
	busy := make([]bool, len(forest.All())) // it is part of a flattened nest, or lies around one
	// Later nests go first, so that an earlier one sees all the uses of its values.
	for i := range candidates {
		ca := &candidates[i]
		inner := forest.Of(ca.innermost)
		if busy[inner.ID()] {
			ca.levels, ca.obstacle = 1, nil
		} else if r := fl.prepareLongest(inner, ca); r != nil {
			rewrites = append(rewrites, r)
			for _, l := range r.levels {
				delete(reshaped, l.Header())
			}
			for l := inner; l != nil && !busy[l.ID()]; l = l.Parent() {
				busy[l.ID()] = true
			}
		}
	}
	return rewrites, len(reshaped) > 0
}

// prepareLongest shortens a candidate until it can be flattened. It returns nil if it never can.
func (fl *flattener) prepareLongest(inner *analysis.Loop, ca *candidate) (r *rewrite) {
	for ca.levels > 1 && r == nil {
		fl.f.Try(func() bool {
			n, err := fl.plan(inner, ca.levels)
			if err == nil {
				r, err = n.prepare()
			}
			if err != nil {
				ca.levels, ca.obstacle = ca.levels-1, err
			}
			return err == nil
		})
	}
	return r
}

// plan decides how to flatten a nest. It may move instructions, even if it fails.
func (fl *flattener) plan(inner *analysis.Loop, levels int) (*nest, error) {
	n, err := newNest(fl, inner, levels)
	if err != nil {
		return nil, err
	}
	n.settle()
	n.ev = analysis.EvolutionOf(fl.f)
	for _, step := range []func() error{n.findTests, n.checkBranches, n.checkStores, n.checkBody, n.checkResults, n.checkCost, n.checkNeeds, n.checkVectorises} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (fl *flattener) announce(r *rewrite) {
	message := fmt.Sprintf("flattened %d loops into one", len(r.levels))
	if r.test != nil {
		message += ", behind a run-time test"
		fl.c.Count("versioned", 1)
	}
	fl.c.Named("Flattened").Applied(r.inner().Header().Terminator(), "%s", message)
	fl.c.Count("flattened", 1)
}

// An obstacle is a reason to decline that lies in one instruction.
type obstacle struct {
	culprit *ir.Value
	text    string // with %s for the culprit
}

func (o obstacle) Error() string { return fmt.Sprintf(o.text, describe(o.culprit)) }

func describe(v *ir.Value) string {
	if v.Name() != "" {
		return v.Ref()
	}
	return "the " + v.Op().String()
}

func (fl *flattener) decline(at *ir.Value, err error) {
	if !fl.c.WantsRemarks() {
		return
	}
	reason := err.Error()
	if o, ok := errors.AsType[obstacle](err); ok {
		if where, ok := fl.c.Where(o.culprit); ok {
			reason = fmt.Sprintf(o.text, describe(o.culprit)+" at "+where)
		}
	}
	fl.c.Named("NotFlattened").Missed(at, "not flattened into the loop around it: %s", reason)
}
