package flatten

import (
	"errors"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A level is one loop of a nest.
type level struct {
	*analysis.Loop
	latch *ir.Block

	exit  ir.Edge // taken when the count runs out
	atTop bool    // the exit is tested before the body, not after it
	count analysis.Count

	// Of the level's own blocks, those that can be reached after the next level has
	// run, and without running it. A block may be both.
	after, without map[*ir.Block]bool
}

// trips returns how often the level runs its body.
func (l *level) trips() analysis.Expr {
	if l.atTop {
		return l.count.BackEdges
	}
	return l.count.BackEdges.Plus(1)
}

// isPastExit reports whether a use is reached only through the level's counted exit.
func (l *level) isPastExit(use ir.Use) bool {
	if use.User.Op() == ir.Phi && use.User.Block().In(use.Index) == l.exit {
		return true
	}
	return l.Header().Func().Dominators().EdgeDominates(l.exit, use.Block())
}

// A nest is a chain of loops, each the only one in the last, and the plan for it.
type nest struct {
	*flattener
	levels []*level // outermost first
	ev     *analysis.Evolution
	facts  *analysis.Facts // whenever the body runs

	steady    map[*ir.Value]bool // of the values in the nest
	carried   map[*ir.Value]bool // phis in headers
	fates     map[*ir.Value]fate // of the values in the innermost loop
	live      map[*ir.Value]bool // the body needs them
	final     map[*ir.Value]bool // between the loops, and needed only after the last row
	stores    []*ir.Value        // between the loops; only the last row's matter
	restarted []*ir.Value        // steps of carried values that each row used to start afresh
	lines     []*line            // the live values that are replaced
	finals    []lastValue        // the uses after a loop that get a formula

	counter     *ir.Type
	total       analysis.Expr   // the trips of the flat loop
	needs       []analysis.Expr // what the run-time test must find not negative
	copyable    func() error    // remembers checkCopy
	mayOverflow bool            // the test must also multiply the trip counts
}

func (n *nest) outer() *level { return n.levels[0] }
func (n *nest) inner() *level { return n.levels[len(n.levels)-1] }

// levelOf returns the deepest level that holds b, which is in the nest.
func (n *nest) levelOf(b *ir.Block) *level {
	for _, l := range slices.Backward(n.levels[1:]) {
		if l.Contains(b) {
			return l
		}
	}
	return n.outer()
}

const effectOnEveryRow = "%s between the loops has an effect on every row"

// checkBetween makes the quick checks of the code that is in outer and not in the loop inside it.
func checkBetween(outer *analysis.Loop) error {
	switch {
	case len(outer.Children()) > 1:
		return errors.New("that loop holds other loops too")
	case outer.HasIrreducible():
		return errors.New("the nest holds a cycle with several entries")
	}
	for b := range outer.OwnBlocks() {
		for v := range b.Instrs() {
			switch op := v.Op(); {
			case op == ir.Br, op == ir.CondBr, op == ir.Switch, op == ir.Phi, op == ir.Store && v.IsSimple(), isHint(v):
			case op == ir.Alloca, op.IsTerminator(), op.IsPad(), !analysis.IsRemovable(v):
				return obstacle{v, effectOnEveryRow}
			}
		}
	}
	return nil
}

// isHint reports whether v only tells something to the optimiser, which need not hear it on every row.
func isHint(v *ir.Value) bool {
	return v.Op() == ir.Call && v.Intrinsic() == "llvm.assume" || analysis.IsLifetimeMarker(v)
}

// reshape gives l a preheader and one latch of its own, and reports whether that took new blocks.
func reshape(forest *analysis.LoopForest, l *analysis.Loop) bool {
	f := l.Header().Func()
	blocks := f.NumBlocks()
	if transform.EnsurePreheader(l) == nil {
		return false
	}
	latch := transform.EnsureLatch(l)
	if inner := forest.Of(latch); inner != nil && inner != l && latch.Terminator().Op() == ir.CondBr {
		back := latch.Out(0)
		if back.To() != l.Header() {
			back = latch.Out(1)
		}
		back.Split("")
	}
	return f.NumBlocks() > blocks
}

var errParallel = errors.New("a loop is marked parallel, which the flat loop need not be")

func newNest(fl *flattener, inner *analysis.Loop, levels int) (*nest, error) {
	n := &nest{flattener: fl, levels: make([]*level, levels)}
	n.copyable = sync.OnceValue(n.checkCopy)
	for i := range levels {
		l := &level{Loop: ancestor(inner, levels-1-i)}
		if err := l.checkForm(); err != nil {
			return nil, err
		}
		n.levels[i] = l
	}
	for v := range n.outer().Instrs() {
		if v.Op().IsCall() && v.HasAttr("convergent") {
			return nil, obstacle{v, "%s is convergent"}
		}
		if v.Address() != nil && !v.Meta("llvm.mem.parallel_loop_access").IsNil() {
			return nil, errParallel
		}
	}
	for i, l := range n.levels[:levels-1] {
		l.traceRow(n.levels[i+1])
	}
	return n, nil
}

func (l *level) checkForm() error {
	if l.Preheader() == nil {
		return errors.New("a loop is entered by unwinding or by a computed jump")
	}
	if l.latch = l.Latch(); l.latch == nil || l.Header().NumPreds() != 2 {
		return errors.New("a loop repeats by a computed jump")
	}
	if transform.IsColdLoop(l.Loop) {
		return errors.New("the nest is a copy that seldom runs")
	}
	for _, property := range transform.LoopProperties(l.Header()) {
		switch property.At(0).Text() {
		case fallbackMark:
			return errors.New("the nest is the fallback of one that was flattened")
		case "llvm.loop.parallel_accesses":
			return errParallel
		case "llvm.loop.disable_nonforced", "llvm.loop.unroll.full":
			return errors.New("a pragma asks for the loop as it is")
		}
	}
	return nil
}

// traceRow follows one iteration of l, in which next may run or be skipped.
func (l *level) traceRow(next *level) {
	l.after, l.without = map[*ir.Block]bool{}, map[*ir.Block]bool{l.Header(): true}
	for _, b := range l.Blocks()[1:] {
		if next.Contains(b) {
			l.after[b] = true
			continue
		}
		for from := range b.Preds() {
			l.after[b] = l.after[b] || l.after[from]
			l.without[b] = l.without[b] || l.without[from]
		}
	}
}

// findTests finds the exit that counts each level's iterations.
func (n *nest) findTests() error {
	for _, l := range n.levels {
		if !n.tryTest(l, l.latch) && !n.tryTest(l, l.Header()) {
			if l == n.inner() {
				return errors.New("its trip count is not known")
			}
			return errors.New("the trip count of an outer loop is not known")
		}
		if !n.isSteadyExpr(l.count.BackEdges) || !n.isSteadyExpr(l.count.Needs...) {
			return errors.New("the rows are not all of one length")
		}
	}
	inner := n.inner()
	n.facts, n.total = n.ev.OnEntry(inner.Loop), n.ev.Const(1)
	if inner.atTop {
		n.facts = n.ev.OnEdge(inner.Header().Out(1 - inner.exit.Index))
	}
	for _, trips := range n.factors() {
		if !n.canExpand(inner, trips) {
			return errors.New("the number of iterations cannot be computed in front of the loop")
		}
		n.total = n.total.Mul(trips)
	}
	return nil
}

// factors returns the trip counts of the levels, as they are when the innermost is entered.
func (n *nest) factors() []analysis.Expr {
	factors := make([]analysis.Expr, len(n.levels))
	for i, l := range n.levels {
		factors[i] = n.ev.OnEntry(n.inner().Loop).Simplify(l.trips())
	}
	return factors
}

func (n *nest) tryTest(l *level, b *ir.Block) bool {
	count, ok := n.ev.ExitCount(l.Loop, b)
	if !ok {
		return false
	}
	l.count, l.atTop, l.exit = count, b != l.latch, b.Out(0)
	if l.Contains(l.exit.To()) {
		l.exit = b.Out(1)
	}
	if l.atTop && l != n.inner() && l.latch.Terminator().Op() != ir.Br {
		return false
	}
	return l == n.outer() || l.Parent().Contains(l.exit.To())
}

// canExpand reports whether e can be computed in front of a level.
func (n *nest) canExpand(l *level, e analysis.Expr) bool { return n.expander(l).CanExpand(e) }

func (n *nest) expander(l *level) *transform.Expander {
	return transform.NewExpander(l.Preheader().Terminator(), n.ev.OnEntry(l.Loop))
}

// checkBranches sees that every row takes the same way through the code between the
// loops, and that whatever ends a row early ends the whole nest.
func (n *nest) checkBranches() error {
	for _, b := range n.outer().Blocks() {
		l, branch := n.levelOf(b), b.Terminator()
		if b == l.exit.From {
			continue
		}
		if l != n.inner() && branch.NumArgs() > 0 && !n.isSteady(branch.Arg(0)) {
			return obstacle{branch, "%s between the loops may go another way on each row"}
		}
		for to := range b.Succs() {
			if !l.Contains(to) && (n.outer().Contains(to) || n.followsBody(b)) {
				return obstacle{branch, "%s ends a row or the nest before the count does"}
			}
		}
	}
	if inner := n.inner(); inner.atTop { // its header runs once more than the body, on every row
		for v := range inner.Header().Instrs() {
			if v.Op() != ir.Phi && !v.Op().IsTerminator() && !n.isSteady(v) && !analysis.IsSpeculatable(v) {
				return obstacle{v, "%s comes before the loop's test; run loop-rotate first"}
			}
		}
	}
	return nil
}

// followsBody reports whether b lies between the loops and can be reached at the end of a row.
func (n *nest) followsBody(b *ir.Block) bool { return n.levelOf(b).after[b] }
