package da

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

// remarkOn says that l is parallel, or names a pair of accesses that keeps it from being so.
func remarkOn(c *pass.Context, dependences *analysis.Dependences, l *analysis.Loop) {
	at := l.Header().Terminator()
	d, carried := dependences.CarriedBy(l)
	if running := runningValues(l); !carried && len(running) > 0 {
		c.Named("CarriedValue").Analysis(at, "loop %s is parallel only in memory: it carries a sum or another running value in %s", l, strings.Join(running, ", "))
		return
	}
	if !carried {
		c.Named("Parallel").Analysis(at, "loop %s is parallel: no iteration touches memory that another writes", l)
		return
	}
	c = c.Named("CarriedDependence")
	if leadsBack(d) {
		d = reversed(d)
	}
	src, dst := describe(c, d.Src), "itself"
	if d.Dst != d.Src {
		dst = describe(c, d.Dst)
	}
	if d.Kind == analysis.Confused {
		c.Analysis(at, "loop %s is not parallel: %s may overlap with %s, and no test applies: %s", l, src, dst, whyConfused(d))
		return
	}
	verdict := "no test rules it out"
	if d.Test != "" {
		verdict = "decided by " + d.Test
	}
	c.Analysis(at, "loop %s is not parallel: %s dependence%s from %s to %s, %s", l, d.Kind, appendVector(nil, d.Levels, false), src, dst, verdict)
}

// runningValues names the phis of l that an iteration cannot work out from its own number.
func runningValues(l *analysis.Loop) []string {
	var names []string
	ev := analysis.EvolutionOf(l.Header().Func())
	for phi := range l.Header().Phis() {
		e := ev.Of(phi)
		if phi.HasUses() && (!e.IsValid() || slices.Contains(e.Values(), phi)) {
			names = append(names, phi.Ref())
		}
	}
	return names
}

func whyConfused(d analysis.Dependence) string {
	switch {
	case d.Src.Op().IsCall() || d.Dst.Op().IsCall():
		return "what the call accesses is not known well enough"
	case !d.Src.IsSimple() || !d.Dst.IsSimple():
		return "an access is volatile or atomic"
	case analysis.UnderlyingObject(d.Src.Address()) == analysis.UnderlyingObject(d.Dst.Address()):
		return "their addresses are no function of the loops' counters"
	}
	return "they go through different pointers, which restrict would tell apart"
}

// describe names an access by its place in the source, or failing that by its operand.
func describe(c *pass.Context, v *ir.Value) string {
	text := "the " + v.Op().String()
	if g := v.CalledFunc(); g != nil {
		text += " of " + g.Name()
	}
	if where, ok := c.Where(v); ok {
		return text + " at " + where
	}
	if address := v.Address(); address != nil {
		return text + " at " + address.Ref()
	}
	return text
}
