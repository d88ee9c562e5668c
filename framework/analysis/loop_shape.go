package analysis

import "github.com/llpass/llpass/framework/ir"

// IsCounted reports whether l has one exit, and its number of trips is known on entry.
// Any other loop may be ended by data at any time, and often turns only a few times.
func (l *Loop) IsCounted() bool {
	if len(l.Exits()) != 1 {
		return false
	}
	_, isKnown := EvolutionOf(l.Header().Func()).BackEdges(l)
	return isKnown
}

// MayVectorize reports whether l has the shape that LLVM's vectoriser and unroller work
// on: it is innermost and counted, calls nothing and has no switch. A pass that adds
// branches to such a loop may cost more than it saves.
func (l *Loop) MayVectorize() bool {
	if len(l.Children()) > 0 {
		return false
	}
	for v := range l.Instrs() {
		if v.Op() == ir.Switch || v.Op().IsCall() && v.Intrinsic() == "" {
			return false
		}
	}
	return l.IsCounted()
}
