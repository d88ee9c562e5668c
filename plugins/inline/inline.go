// Package inline replaces calls with the bodies of the functions that they call.
//
//	int sq(int x) { return x * x; }
//	int f(int y) { return sq(y) + sq(3); }    =>    int f(int y) { return y * y + 9; }
//
// It goes up the call graph, so that a callee has its final size when it is priced. The price
// is that of the code which is left once the call's constant arguments are folded in. A function
// whose last call has gone is removed, if no other module can rely on it.
//
// Whether a call may be inlined, and what that takes, is package transform's to say. A function that
// calls itself is left alone, and a cycle of functions is gone round once at most.
package inline

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var threshold = pass.Int("threshold", 225, "the highest cost to inline, at about 5 for an instruction").Tunable()

// Pass is the inline pass.
var Pass = &pass.Pass{
	Name: "inline", Doc: "replace calls with the bodies of cheap functions, from the bottom up",
	Options: []pass.Option{threshold}, Module: run,
}

func run(c *pass.Context, m *ir.Module) error {
	graph := analysis.CallGraphOf(m)
	for _, group := range graph.BottomUp() {
		for _, f := range group {
			if len(graph.Callees(f)) == 0 || f.Global().IsRemoved() {
				continue
			}
			w := &worker{c: c, caller: f, inliner: transform.NewInliner(f), recursive: graph.IsRecursive(f), room: maxGrowth}
			if err := w.inlineAll(); err != nil {
				return err
			}
		}
	}
	return nil
}

// maxGrowth bounds the cost that one function takes in, so that a deep tree of cheap calls cannot explode.
const maxGrowth = 50_000 * instrCost

// A worker inlines into one function.
type worker struct {
	c         *pass.Context
	caller    *ir.Func
	inliner   *transform.Inliner
	recursive bool
	room      int
}

// A site is a call, and the inlined calls through which it came into the caller.
type site struct {
	call    *ir.Value
	through *trail
}

type trail struct {
	callee *ir.Func
	outer  *trail
}

func (t *trail) has(f *ir.Func) bool {
	for ; t != nil; t = t.outer {
		if t.callee == f {
			return true
		}
	}
	return false
}

func (w *worker) inlineAll() error {
	var sites []site
	for v := range w.caller.Instrs() {
		if calledBody(v) != nil {
			sites = append(sites, site{call: v})
		}
	}
	// Small helpers go first and in order, as their results may be constants that later calls can use.
	// The rest split their blocks, which is cheap only from the end.
	for len(sites) > 0 {
		var branching, brought []site
		for _, s := range sites {
			if callee := calledBody(s.call); callee != nil && callee.Entry() != callee.Last() {
				branching = append(branching, s)
			} else if err := w.consider(s, &brought); err != nil {
				return err
			}
		}
		for _, s := range slices.Backward(branching) {
			if err := w.consider(s, &brought); err != nil {
				return err
			}
		}
		sites = brought
	}
	return nil
}

func calledBody(v *ir.Value) *ir.Func {
	if g := v.CalledFunc(); g != nil && v.Block() != nil {
		return g.Func()
	}
	return nil
}

// consider inlines a call if that pays, and adds the calls that come with it to brought.
func (w *worker) consider(s site, brought *[]site) error {
	callee := calledBody(s.call)
	if callee == nil || !w.decide(s, callee) {
		return nil
	}
	calls, err := w.inliner.Inline(s.call)
	if err != nil {
		return err
	}
	w.c.Count("inlined", 1)
	through := &trail{callee, s.through}
	for _, call := range calls {
		if calledBody(call) != nil {
			*brought = append(*brought, site{call, through})
		}
	}
	if g := callee.Global(); isRemovable(g) && !g.HasUses() {
		callee.Module().Remove(g)
		w.c.Count("removed", 1)
	}
	return nil
}

// isRemovable reports whether g may go by itself once nothing uses it.
func isRemovable(g *ir.Global) bool {
	if comdat := g.Comdat(); comdat != nil {
		for member := range comdat.Members() {
			if member != g {
				return false
			}
		}
	}
	return g.IsDiscardable()
}

// decide reports whether to inline a call, and remarks on why.
func (w *worker) decide(s site, callee *ir.Func) bool {
	call := s.call
	decline := func(name, format string, args ...any) bool {
		if w.c.WantsRemarks() && s.through == nil { // one that was brought in has had its remark in the callee
			w.c.Named(name).Missed(call, "@%s was not inlined: "+format, append([]any{callee.Name()}, args...)...)
		}
		return false
	}
	forced := call.Attrs().Has("alwaysinline") || callee.Attrs().Has("alwaysinline") && !call.Attrs().Has("noinline")
	switch {
	case !forced && (call.HasAttr("noinline") || call.HasAttr("noipa")):
		return decline("NeverInline", "it is noinline")
	case !forced && w.caller.Attrs().Has("optnone"):
		return decline("NeverInline", "the caller is optnone")
	case s.through.has(callee) || outlines.Of(callee).callsItself:
		return decline("Recursive", "it is recursive")
	}
	if err := transform.CanInline(call); err != nil {
		return decline("NotInlinable", "%v", err)
	}
	if forced {
		w.c.Named("AlwaysInline").Applied(call, "inlined @%s, which is alwaysinline", callee.Name())
		return true
	}
	if reason := w.stackRisk(callee); reason != "" {
		return decline("StackGrowth", "%s", reason)
	}
	limit := w.limitFor(call, callee)
	cost, size := costOf(call, callee, limit)
	switch {
	case cost > limit:
		return decline("TooCostly", "it costs more than the limit of %d", limit)
	case size > w.room:
		return decline("TooCostly", "the caller has grown too much")
	}
	w.room -= size
	if w.c.WantsRemarks() {
		w.c.Named("Inlined").Applied(call, "inlined @%s at a cost of %d, under the limit of %d", callee.Name(), cost, limit)
	}
	return true
}
