package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// hoistInvariants takes out of the nest what its addresses and counts are made of. LLVM has left
// those that lie behind the guard of an inner loop, and loads that a store may overwrite. The
// version requires such a guard to hold, and notes such a store for the test in front.
func (v *version) hoistInvariants() {
	const maxRounds = 6
	for range maxRounds {
		h := newHoister(v)
		hoisted := h.hoistAll()
		if !v.requireGuards() && !hoisted {
			return
		}
	}
}

// requireGuards turns each invariant branch round an inner loop into a test in front of the nest.
func (v *version) requireGuards() bool {
	l, dom := v.loop(), v.f.Dominators()
	loops := loopsOf(l)
	leadsToLoop := func(e ir.Edge) bool {
		return slices.ContainsFunc(loops, func(inner *analysis.Loop) bool { return dom.EdgeDominates(e, inner.Header()) })
	}
	var taken []ir.Edge
	for _, b := range l.Blocks() {
		branch := b.Terminator()
		if branch.Op() != ir.CondBr || !l.IsInvariant(branch.Arg(0)) || analysis.Loops(v.f).Of(b).IsExiting(b) {
			continue
		}
		for way := range 2 {
			if leadsToLoop(b.Out(way)) && !leadsToLoop(b.Out(1-way)) && branch.Arg(0) != ir.Bool(way == 1) {
				taken = append(taken, b.Out(way))
			}
		}
	}
	end := l.Preheader().Terminator()
	for _, e := range taken {
		at, cond := ir.Before(end), e.From.Terminator().Arg(0)
		if analysis.MayBeUndefined(cond) {
			cond = at.Freeze(cond)
		}
		if e.Index == 1 {
			cond = at.Not(cond)
		}
		v.require(cond, end)
		transform.JumpTo(e.From, e.To())
	}
	if len(taken) > 0 {
		transform.RemoveUnreachable(v.f)
	}
	return len(taken) > 0
}

// A hoister makes one sweep over a nest.
type hoister struct {
	*version
	l        *analysis.Loop
	end      *ir.Value // of the preheader
	aliasing analysis.Aliasing
	writers  []*ir.Value
	written  bool // a writer may have run by the place that the sweep has reached
}

func newHoister(v *version) *hoister {
	l := v.loop()
	h := &hoister{version: v, l: l, end: l.Preheader().Terminator(), aliasing: analysis.AliasingOf(v.f).InLoop(l.Header())}
	for w := range l.Instrs() {
		if analysis.MayWrite(w) && !isHint(w) {
			h.writers = append(h.writers, w)
		}
	}
	return h
}

func (h *hoister) hoistAll() bool {
	steering, changed := h.steering(), false
	for v := range h.l.Instrs() {
		h.written = h.written || slices.Contains(h.writers, v)
		if steering[v] && h.hoist(v) {
			changed = true
		}
	}
	return changed
}

// steering returns the values that the addresses and the branches of the nest depend on.
func (h *hoister) steering() map[*ir.Value]bool {
	steering := map[*ir.Value]bool{}
	var mark func(v *ir.Value)
	mark = func(v *ir.Value) {
		if !h.l.IsInvariant(v) && !steering[v] && !v.Type().IsFloat() {
			steering[v] = true
			for _, operand := range v.Args() {
				mark(operand)
			}
		}
	}
	for v := range h.l.Instrs() {
		switch v.Op() {
		case ir.Load, ir.Store:
			mark(v.Address())
		case ir.CondBr:
			mark(v.Arg(0))
		}
	}
	return steering
}

func (h *hoister) hoist(v *ir.Value) bool {
	if v.Op() == ir.Phi {
		only := h.onlyValue(v)
		if only != nil {
			v.Replace(only)
		}
		return only != nil
	}
	for _, operand := range v.Args() {
		if !h.l.IsInvariant(operand) {
			return false
		}
	}
	if v.Op() == ir.Load {
		return v.IsSimple() && h.hoistLoad(v)
	}
	if analysis.MayRead(v) || !analysis.IsSpeculatable(v) {
		return false
	}
	transform.Hoist(v, h.end, false)
	return true
}

// onlyValue returns the one invariant value that a phi can have, by way of other phis, or nil.
func (h *hoister) onlyValue(phi *ir.Value) *ir.Value {
	var only *ir.Value
	web := []*ir.Value{phi}
	for next := 0; next < len(web); next++ {
		for _, input := range web[next].Args() {
			switch {
			case h.l.IsInvariant(input) && (only == nil || only == input):
				only = input
			case h.l.IsInvariant(input) || input.Op() != ir.Phi:
				return nil
			case !slices.Contains(web, input):
				web = append(web, input)
			}
		}
	}
	return only
}

func (h *hoister) hoistLoad(load *ir.Value) bool {
	location, _ := analysis.LocationOf(load)
	var writers []*ir.Value
	for _, w := range h.writers {
		if !h.aliasing.MayWrite(w, location) {
			continue
		}
		if w.Op() != ir.Store || h.isSameAddress(w.Address(), load.Address()) {
			return false
		}
		writers = append(writers, w)
	}
	twin := h.earlierLoad(load)
	// Once a store has run, the loads that it overwrote may have led elsewhere.
	sure := (len(h.crossings) == 0 || !h.written) && isReached(h.l, load.Block())
	if twin == nil && !sure && !analysis.IsSpeculatableAt(load, h.end) {
		return false
	}
	if twin == nil {
		transform.Hoist(load, h.end, false)
	} else {
		transform.DropPoisonHints(twin) // the load need not share them
		load.Replace(twin)
		load = twin
	}
	for _, w := range writers {
		h.crossings = append(h.crossings, crossing{load, w})
	}
	return true
}

func (h *hoister) isSameAddress(p, q *ir.Value) bool {
	baseP, offsetP := analysis.StripOffsets(h.f.Layout(), p)
	baseQ, offsetQ := analysis.StripOffsets(h.f.Layout(), q)
	return baseP == baseQ && offsetP == offsetQ
}

// earlierLoad returns a load in front of the nest that reads what the given one would read there, or nil.
func (h *hoister) earlierLoad(load *ir.Value) *ir.Value {
	const reach = 200
	v := h.end
	for range reach {
		if v.Prev() != nil {
			v = v.Prev()
		} else if from := v.Block().OnlyPred(); from != nil {
			v = from.Terminator()
		} else {
			return nil
		}
		if analysis.MayWrite(v) {
			return nil
		}
		if v.Op() == ir.Load && v.IsSimple() && v.Type() == load.Type() && h.isSameAddress(v.Address(), load.Address()) {
			return v
		}
	}
	return nil
}

// isReached reports whether every run of the nest comes to b, and does so on each iteration of the loops round b.
func isReached(nest *analysis.Loop, b *ir.Block) bool {
	dom, ev := b.Func().Dominators(), analysis.EvolutionOf(b.Func())
	for _, l := range loopsOf(nest) {
		if l.Contains(b) {
			avoids := func(e ir.Edge) bool { return !dom.Dominates(b, e.From) }
			if l.Latch() == nil || !dom.Dominates(b, l.Latch()) || slices.ContainsFunc(l.Exits(), avoids) {
				return false
			}
		} else if dom.Rank(l.Header()) < dom.Rank(b) {
			if count, ok := ev.BackEdges(l); !ok || len(count.Needs) > 0 {
				return false
			}
		}
	}
	return true
}
