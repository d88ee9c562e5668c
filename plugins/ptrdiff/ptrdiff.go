// Package ptrdiff turns a loop's test of the room that is left into one comparison.
//
//	while end - p >= 4 { ... p += 2 }    =>    limit = end - 3
//	                                           while p - limit < 0 { ... p += 2 }
//
// The first form is a move, a subtraction and a comparison. The second needs only the
// sign of a difference, which a machine gets from one compare of p with limit.
//
// The two agree unless end - p is close to the least signed number, where negating it
// overflows. LLVM cannot rule that out, as end and p need not point into one object.
// But a test that was passed is a guard: the difference was not negative then, and p
// has since risen by a small step. An edge on which nothing guards p, such as the
// way into the loop, gets a copy of the old test.
//
// Whatever else uses the difference works it out for itself, so the pass declines
// if every trip would. It leaves alone loops that may be vectorised.
package ptrdiff

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass simplifies guarded tests of pointer differences.
var Pass = &pass.Pass{
	Name:      "guarded-compare",
	Doc:       "turn a loop's test of end - p into one comparison, where an earlier test makes that safe",
	Func:      run,
	LoopsOnly: true,
}

const (
	// maxCopy is the largest block that is copied for edges without a guard.
	maxCopy = 8

	// maxOtherUses is how often a difference may be needed otherwise, for each run of its test.
	maxOtherUses = 0.9
)

// A plan says how to simplify the test that ends a block.
type plan struct {
	test
	block     *ir.Block
	setUp     *ir.Value   // where the limit is worked out, in front of the loop
	unguarded []*ir.Block // predecessors that keep the old test
	uses      []use       // of the difference, elsewhere
}

func run(c *pass.Context, f *ir.Func) error {
	if !analysis.MayHaveCycle(f) {
		return nil
	}
	var plans []*plan
	for b := range f.Blocks() {
		t, ok := testOf(b)
		if !ok {
			continue
		}
		loop := analysis.Loops(f).Of(b)
		if loop == nil || !loop.IsInvariant(t.end) || loop.IsInvariant(t.cursor) || loop.MayVectorize() {
			continue
		}
		p := &plan{test: t, block: b, setUp: f.Dominators().Idom(loop.Header()).Terminator()}
		if why := p.complete(loop); why != "" {
			c.Missed(t.compare, "%s", why)
			continue
		}
		c.Applied(t.compare, "the test of a difference became one comparison")
		c.Count("tests simplified", 1)
		plans = append(plans, p)
	}
	if len(plans) == 0 {
		return nil
	}
	for _, p := range plans {
		p.recomputeUses()
	}
	// Each test is built before any block is copied, so that repairing SSA form covers it.
	simpler := make([]*ir.Value, len(plans))
	for i, p := range plans {
		simpler[i] = p.build()
	}
	for i, p := range plans {
		p.keepOldTest()
		p.block.Terminator().SetArg(0, simpler[i])
	}
	transform.RemoveDeadCode(f)
	return nil
}

// complete fills in the plan, or returns why the test must stay.
func (p *plan) complete(loop *analysis.Loop) string {
	f := p.block.Func()
	if !f.Dominators().IsAvailable(p.end, p.setUp) {
		return "the end is not known in front of the loop"
	}
	frequency := analysis.FrequenciesOf(f)
	runs := frequency.Of(p.block)
	if !newProver(f, p.end).holdsIn(p.cursor, p.block) {
		if !p.findUnguarded(loop) {
			return "no earlier test of this difference guards it, so it might overflow"
		}
		for i := range p.block.NumPreds() {
			if slices.Contains(p.unguarded, p.block.Pred(i)) {
				runs -= frequency.OfEdge(p.block.In(i))
			}
		}
	}
	uses, ok := p.otherUses()
	if !ok || recomputations(uses, frequency) > maxOtherUses*runs {
		return "the difference is needed anyway"
	}
	p.uses = uses
	return ""
}

// recomputations returns how often the uses work out a difference. The code generator
// lets one serve those that it dominates.
func recomputations(uses []use, frequency *analysis.Frequencies) float64 {
	sum := 0.0
	for _, u := range uses {
		dom := u.User.Func().Dominators()
		isServed := slices.ContainsFunc(uses, func(other use) bool {
			return other.old == u.old && other.User != u.User && dom.IsAvailable(other.User, u.User)
		})
		if !isServed {
			sum += frequency.Of(u.Block())
		}
	}
	return sum
}

// findUnguarded notes the predecessors along which nothing guards the test, and
// reports whether they can have a copy of its block, and others remain.
func (p *plan) findUnguarded(loop *analysis.Loop) bool {
	b := p.block
	if b == loop.Header() && !loop.IsExiting(b) || !isSmall(b) {
		return false
	}
	base := baseOf(p.cursor)
	if base.Block() == b && base.Op() != ir.Phi {
		return false
	}
	isAnyGuarded := false
	for i := range b.NumPreds() {
		e := b.In(i)
		switch op := e.From.Terminator().Op(); {
		case newProver(b.Func(), p.end).holdsOn(e.Input(base), e):
			isAnyGuarded = true
		case op != ir.Br && op != ir.CondBr && op != ir.Switch:
			return false
		case b == loop.Header() && loop.Contains(e.From):
			return false
		case endsInTest(e.From):
			return false // it may be copied too, and the copy would then enter unguarded
		default:
			p.unguarded = append(p.unguarded, e.From)
		}
	}
	return isAnyGuarded
}

func isSmall(b *ir.Block) bool {
	target, size := analysis.TargetOf(b.Func()), 0
	for v := range b.Instrs() {
		size += target.Size(v)
		if size > maxCopy || v.Op().IsCall() || v.Op().IsPad() || !analysis.CanDuplicate(v) {
			return false
		}
	}
	return !b.Func().Attrs().Has("optsize")
}

// recomputeUses gives each other use a difference of its own.
func (p *plan) recomputeUses() {
	for _, u := range p.uses {
		if u.Value() != u.old {
			continue // another test shares the difference, and has seen to it
		}
		at := ir.Before(u.User)
		u.Set(at.Sub(at.Cast(ir.PtrToInt, u.end, u.old.Type()), at.Cast(ir.PtrToInt, u.cursor, u.old.Type())))
	}
}

// build returns the simpler condition.
func (p *plan) build() *ir.Value {
	t := p.compare.Arg(0).Type()
	at := ir.Before(p.setUp).WithLoc(ir.Meta{})
	limit := p.end
	if p.above != 0 {
		limit = at.GEP(ir.I8, limit, ir.Int(t, -p.above))
	}
	limit = at.Cast(ir.PtrToInt, limit, t).SetName("limit")

	at = ir.Before(p.block.Terminator()).WithLoc(p.compare.DebugLoc())
	excess := at.Sub(at.Cast(ir.PtrToInt, p.cursor, t), limit)
	if p.hasRoom == 0 {
		return at.Cmp(ir.SLT, excess, ir.Zero(t))
	}
	return at.Cmp(ir.SGT, excess, ir.Int(t, -1))
}

// keepOldTest sends the edges without a guard to a copy of the block.
func (p *plan) keepOldTest() {
	if len(p.unguarded) == 0 {
		return
	}
	clone := transform.CloneBlocks([]*ir.Block{p.block}, p.unguarded[0], ".guard")
	twin := clone.Block(p.block)
	for i := range twin.NumSuccs() {
		if twin.Succ(i) == twin { // a loop of one block goes on in the original
			twin.Out(i).Redirect(p.block)
			for phi := range p.block.Phis() {
				twin.Out(i).SetInput(phi, clone.Value(p.block.Out(i).Input(phi)))
			}
		}
	}
	for i := p.block.NumPreds() - 1; i >= 0; i-- {
		if e := p.block.In(i); slices.Contains(p.unguarded, e.From) {
			clone.Redirect(e)
		}
	}
	clone.RepairSSA()
}

func endsInTest(b *ir.Block) bool {
	_, ok := testOf(b)
	return ok
}
