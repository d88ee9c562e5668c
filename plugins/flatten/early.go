package flatten

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// LLVM unrolls a short inner loop away as soon as it knows the count, and then no
// nest is left to flatten. To come first, the pass can work on a front end's output.
var early = pass.Bool("early", false, "for the before stage of a build: promote variables, and take only nests that will vectorise")

// runEarly leaves a function without such a nest as it was, as even promoting
// its variables would change what LLVM makes of it.
func runEarly(c *pass.Context, f *ir.Func) {
	f.Try(func() bool {
		transform.Promote(slices.DeleteFunc(slices.Collect(f.Entry().Instrs()), func(v *ir.Value) bool { return !transform.IsPromotable(v) })...)
		return flattenAll(c, f, analysis.Loops(f))
	})
}

// checkVectorises declines, in an early run, a nest that would do better unrolled,
// or whose run-time test inlining may yet settle.
func (n *nest) checkVectorises() error {
	if !early.Get(n.c) {
		return nil
	}
	if len(n.needs) > 0 || n.mayOverflow {
		return obstacle{n.inner().Header().Terminator(), "the loop of %s would need a run-time test, and this is an early run"}
	}
	inner := n.inner()
	for v := range inner.Instrs() {
		switch op := v.Op(); {
		case op.IsCall() && v.Intrinsic() == "",
			op == ir.Store && !n.f.Dominators().Dominates(v.Block(), inner.latch),
			op.IsTerminator() && v.Block() != inner.exit.From && (op != ir.Br && op != ir.CondBr || len(inner.Exits()) > 1),
			v.Block() == inner.Header() && n.carried[v] && !analysis.IsReduction(inner.Loop, v):
			return obstacle{v, "%s would keep the flat loop from being vectorised, and this is an early run"}
		}
	}
	return nil
}
