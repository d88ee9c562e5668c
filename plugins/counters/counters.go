// Package counters keeps the code generator from multiplying the counters of a search loop.
//
//	for i := 0; a[i] == b[i]; i++ {}        for i := 0; a[i] == b[i]; i = freeze(i+1) {}
//	use(p+i, n-i, int32(i))           =>    use(p+i, n-i, int32(i))
//
// LLVM's strength reduction gives each expression in a counter a counter of its own
// if that looks cheaper, which it does for what follows the loop and for what the loop
// seldom runs. That suits a long counted loop. One that data may end at any time turns a
// few times, and pays for setting up, stepping and spilling them all. Behind a freeze,
// the counter is no recurrence to LLVM, and the freeze itself makes no code.
//
// The pass also lets what follows the step use the new value in place of the old, so
// that the two can share a register.
//
// Freezing a value only makes it more defined. The old value is the new one less the step,
// in wrapping arithmetic, and an ordering moves to it only where ranges show no wrap.
//
// It belongs in the after stage, as LLVM's optimiser needs the recurrences. It leaves alone
// counted loops, small ones whose counters die with them, those with just full-width indices
// and one pointer, and those that multiply a counter, where strength reduction earns its name.
package counters

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var smallLoop = pass.Int("small-loop", 16, "the largest loop whose counters are left alone if nothing after it needs them").Tunable()

// Pass pins the counters of search loops.
var Pass = &pass.Pass{
	Name:      "pin-counters",
	Doc:       "keep the code generator from multiplying the counters of a loop that data ends",
	Options:   []pass.Option{smallLoop},
	Func:      run,
	LoopsOnly: true,
}

// mostValues bounds the expressions in a loop's counters that are followed.
const mostValues = 64

// A counter is a phi of a loop's header that each trip moves by the same amount.
type counter struct {
	loop      *analysis.Loop
	phi, next *ir.Value
	stale     []ir.Use // of phi after next, if all of them can use next
}

func run(c *pass.Context, f *ir.Func) error {
	if !analysis.MayHaveCycle(f) {
		return nil
	}
	var all []*counter
	for _, l := range analysis.Loops(f).All() {
		counters := countersOf(l)
		if len(counters) > 0 && paysToPin(l, counters, smallLoop.Get(c)) {
			c.Applied(l.Header().Terminator(), "pinned the counters of a loop that data ends")
			all = append(all, counters...)
		}
	}
	for _, k := range all {
		k.stale = k.staleUses()
	}
	for _, k := range all {
		c.Count("counters pinned", 1)
		k.pin()
	}
	return nil
}

func countersOf(l *analysis.Loop) []*counter {
	latch := l.Latch()
	if latch == nil {
		return nil
	}
	var counters []*counter
	for phi := range l.Header().Phis() {
		if next := phi.Incoming(latch); isStepped(next, phi, l) {
			counters = append(counters, &counter{loop: l, phi: phi, next: next})
		}
	}
	return counters
}

// isStepped reports whether v is phi with some amounts added that l does not change.
func isStepped(v, phi *ir.Value, l *analysis.Loop) bool {
	const mostSteps = 8
	for range mostSteps {
		isStep := v.Op() == ir.Add || v.Op() == ir.Sub || v.Op() == ir.GEP && v.NumArgs() == 2
		if !isStep || v.Type().IsVector() || !l.IsInvariant(v.Arg(1)) {
			return false
		}
		v = v.Arg(0)
		if v == phi {
			return true
		}
	}
	return false
}

func paysToPin(l *analysis.Loop, counters []*counter, small int) bool {
	if l.IsCounted() || !invitesMoreCounters(counters) {
		return false
	}
	isNeededAfter, isMultiplied := survey(l, counters)
	return !isMultiplied && (isNeededAfter || isLarger(l, small))
}

// invitesMoreCounters reports whether strength reduction is apt to add to the counters: it steps one
// for each width that is needed, and an index for several pointers. It does well by the rest, where
// it folds offsets into addresses and merges an index with its pointer.
func invitesMoreCounters(counters []*counter) bool {
	pointers := 0
	for _, k := range counters {
		if k.phi.Type().IsPointer() {
			pointers++
		} else if k.isNeededNarrow() {
			return true
		}
	}
	return pointers > 1
}

// isNeededNarrow reports whether an integer counter is narrower than an address, or is truncated
// in or after its loop.
func (k *counter) isNeededNarrow() bool {
	layout := k.phi.Func().Layout()
	if k.phi.Type().Bits() < layout.IndexType(ir.Ptr).Bits() {
		return true
	}
	values := []*ir.Value{k.phi}
	for i := 0; i < len(values); i++ {
		for use := range values[i].Uses() {
			switch v := use.User; v.Op() {
			case ir.Trunc:
				return true
			case ir.Phi, ir.Add, ir.Sub:
				if len(values) < mostValues && !slices.Contains(values, v) {
					values = append(values, v)
				}
			}
		}
	}
	return false
}

// survey follows the counters through the expressions that strength reduction rewrites.
func survey(l *analysis.Loop, counters []*counter) (isNeededAfter, isMultiplied bool) {
	var values []*ir.Value
	for _, k := range counters {
		values = append(values, k.phi)
	}
	for i := 0; i < min(len(values), mostValues); i++ {
		for use := range values[i].Uses() {
			v := use.User
			switch {
			case !l.Contains(v.Block()):
				isNeededAfter = true
			case !isLinear(use, l):
			case multiplies(use) && runsOnMostTrips(v.Block(), l):
				return isNeededAfter, true
			case len(values) < mostValues && !slices.Contains(values, v):
				values = append(values, v)
			}
		}
	}
	return isNeededAfter, false
}

func runsOnMostTrips(b *ir.Block, l *analysis.Loop) bool {
	frequency := analysis.FrequenciesOf(b.Func())
	return frequency.Of(b) > frequency.Of(l.Header())/2
}

func isLinear(use ir.Use, l *analysis.Loop) bool {
	switch v := use.User; v.Op() {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		return l.IsInvariant(v.Arg(1 - use.Index))
	case ir.GEP:
		return use.Index == 0 || l.IsInvariant(v.Arg(0))
	case ir.Trunc, ir.ZExt, ir.SExt, ir.PtrToInt:
		return true
	}
	return false
}

// multiplies reports whether a use scales its operand by more than an address can.
func multiplies(use ir.Use) bool {
	v := use.User
	if v.Op() != ir.GEP || use.Index == 0 {
		return v.Op() == ir.Mul
	}
	t := v.ElemType()
	for i := 2; i <= use.Index; i++ {
		if t.Kind() == ir.StructKind {
			field, _ := v.Arg(i).Splat().Uint64()
			t = t.Field(int(field))
		} else {
			t = t.Elem()
		}
	}
	size := v.Func().Layout().SizeOf(t)
	return size > 8 || size&(size-1) != 0
}

func isLarger(l *analysis.Loop, limit int) bool {
	target, size := analysis.TargetOf(l.Header().Func()), 0
	for v := range l.Instrs() {
		size += target.Size(v)
		if size > limit {
			return true
		}
	}
	return false
}

func (k *counter) pin() {
	if len(k.stale) > 0 {
		transform.DropPoisonHints(k.next) // the old value was good even if the step wraps
	}
	pinned := ir.After(k.next).Freeze(k.next)
	k.phi.SetIncoming(k.loop.Latch(), pinned)
	for _, use := range k.stale {
		k.renew(use, pinned)
	}
}
