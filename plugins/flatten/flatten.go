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

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	costThreshold = pass.Int("cost-threshold", 2, "the most instructions that an iteration of the flat loop may gain")
	widen         = pass.Bool("widen-iv", true, "count in an integer as wide as a pointer, not in the inner loop's own type")
	version       = pass.Bool("version-loops", true, "test at run time what cannot be proved, and keep a copy of the nest")
	guessStrides  = pass.Bool("guess-strides", true, "test at run time whether rows that are a variable distance apart have no gaps")
	noOverflow    = pass.Bool("assume-no-overflow", false, "take the product of the trip counts to fit (unsafe)")
)

// Pass is loop-flatten.
var Pass = &pass.Pass{
	Name:    "loop-flatten",
	Aliases: []string{"flatten"},
	Doc:     "merge nested counted loops into one",
	Options: []pass.Option{costThreshold, widen, version, guessStrides, noOverflow},
	Func:    run,
}

// maxLevels is the most loops that become one.
const maxLevels = 6

// A flattener works on one function. It changes no edge until every nest has been
// planned, so that loops and dominators are found at most twice.
type flattener struct {
	c       *pass.Context
	f       *ir.Func
	aliases analysis.Aliasing
}

// A choice names a nest that can be flattened, in a way that outlasts its loops.
type choice struct {
	innermost *ir.Block
	levels    int
}

func run(c *pass.Context, f *ir.Func) error {
	forest := analysis.Loops(f)
	if len(forest.All()) == len(forest.Top()) {
		return nil
	}
	fl := &flattener{c, f, analysis.AliasingOf(f)}
	if choices := fl.choose(forest); len(choices) > 0 {
		// A nest that fails now, for a use that a later one has added, gives back its preheaders if it is alone.
		f.Try(func() bool { return fl.flatten(forest, choices) })
	}
	return nil
}

// choose finds the deepest nests that can be flattened, later ones first, and changes nothing.
func (fl *flattener) choose(forest *analysis.LoopForest) []choice {
	var choices []choice
	var obstacles []func()
	busy := make([]bool, len(forest.All())) // it is part of a chosen nest, or lies around one
	for _, inner := range slices.Backward(forest.All()) {
		if inner.Parent() == nil || busy[inner.ID()] {
			continue
		}
		levels, err := fl.deepest(inner)
		if err != nil {
			at := ancestor(inner, levels-1).Header().Terminator()
			obstacles = append(obstacles, func() { fl.decline(at, err) })
		}
		if levels > 1 {
			choices = append(choices, choice{inner.Header(), levels})
			for l := inner; l != nil && !busy[l.ID()]; l = l.Parent() {
				busy[l.ID()] = true
			}
		}
	}
	for _, report := range slices.Backward(obstacles) {
		report()
	}
	return choices
}

// deepest returns how many loops, from inner outward, can become one, and why no more can.
func (fl *flattener) deepest(inner *analysis.Loop) (levels int, err error) {
	most := 1
	for ; most < min(inner.Depth(), maxLevels); most++ {
		if err = checkBetween(ancestor(inner, most), ancestor(inner, most-1)); err != nil {
			break
		}
	}
	for levels = most; levels > 1; levels-- {
		var failure error
		fl.f.Try(func() bool {
			_, failure = fl.plan(inner, levels)
			return false
		})
		if failure == nil {
			break
		}
		err = failure
	}
	return levels, err
}

func ancestor(l *analysis.Loop, steps int) *analysis.Loop {
	for range steps {
		l = l.Parent()
	}
	return l
}

// flatten carries the choices out, and reports whether any was.
func (fl *flattener) flatten(forest *analysis.LoopForest, choices []choice) bool {
	for _, ch := range choices {
		for i := range ch.levels {
			transform.EnsurePreheader(ancestor(forest.Of(ch.innermost), i))
		}
	}
	forest = analysis.Loops(fl.f)
	var rewrites []*rewrite
	var open []*analysis.Loop
	// Later nests go first, so that an earlier one sees all the uses of its values.
	for _, ch := range choices {
		fl.f.Try(func() bool {
			n, err := fl.plan(forest.Of(ch.innermost), ch.levels)
			if err != nil {
				fl.decline(ch.innermost.Terminator(), err)
				return false
			}
			r := n.prepare()
			rewrites, open = append(rewrites, r), append(open, r.loopsToClose()...)
			return true
		})
	}
	transform.CloseLoops(open...)
	for _, r := range slices.Backward(rewrites) {
		fl.announce(r)
		r.apply()
	}
	return len(rewrites) > 0
}

// plan decides how to flatten a nest. It may move instructions, even if it fails.
func (fl *flattener) plan(inner *analysis.Loop, levels int) (*nest, error) {
	n, err := newNest(fl, inner, levels)
	if err != nil {
		return nil, err
	}
	n.settle()
	n.ev = analysis.Evolve(fl.f)
	for _, step := range []func() error{n.findTests, n.checkBranches, n.checkStores, n.checkBody, n.checkResults, n.checkCost, n.checkNeeds} {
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
