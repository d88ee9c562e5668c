package licm

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// maxAccesses bounds the readers, and the writers, that a load or a location is
// compared with. It keeps the cost of a huge loop in line with its size.
const maxAccesses = 200

// A memoryUse says what a loop, with those inside it, does to memory.
type memoryUse struct {
	writers, readers accessList // a reader does not write
	mayEscape        bool       // something may leave the function, and pass none of the loop's exits
}

// An accessList holds instructions, unless there are too many.
type accessList struct {
	list     []*ir.Value
	overflow bool
}

func (a *accessList) add(vs ...*ir.Value) {
	if a.overflow = a.overflow || len(a.list)+len(vs) > maxAccesses; !a.overflow {
		a.list = append(a.list, vs...)
	}
}

func (a *accessList) include(inner *accessList) {
	a.overflow = a.overflow || inner.overflow
	a.add(inner.list...)
}

func (u *memoryUse) scan(b *ir.Block) {
	for v := range b.Instrs() {
		if analysis.MayWrite(v) {
			u.writers.add(v)
		} else if analysis.MayRead(v) {
			u.readers.add(v)
		}
		u.mayEscape = u.mayEscape || leavesFunction(v)
	}
}

// leavesFunction reports whether v may trap, or unwind or longjmp straight to a caller.
func leavesFunction(v *ir.Value) bool {
	if v.Op() == ir.Invoke && v.HasAttr("willreturn") && stopsAll(v.UnwindDest().FirstNonPhi()) {
		return false
	}
	return analysis.MayNotReturn(v)
}

// stopsAll reports whether every exception runs the code of a pad. The unwinder
// passes over a landing pad that has no cleanup, unless one of its clauses matches.
func stopsAll(pad *ir.Value) bool {
	if pad.Op() != ir.LandingPad || pad.Has(ir.Cleanup) {
		return true
	}
	for _, clause := range pad.Args() {
		if t := clause.Type(); t.IsPointer() && clause.IsZero() || t.IsAggregate() && t.Len() == 0 {
			return true // it catches all, or lets nothing through
		}
	}
	return false
}

func (u *memoryUse) include(inner *memoryUse) {
	u.writers.include(&inner.writers)
	u.readers.include(&inner.readers)
	u.mayEscape = u.mayEscape || inner.mayEscape
}

// readsTheSame reports whether the loop leaves alone all that v reads.
func (s *site) readsTheSame(v *ir.Value) bool {
	if v.Op() == ir.Load {
		location, _ := analysis.LocationOf(v)
		return !s.mayWrite(location)
	}
	if v.Op() != ir.Call || !analysis.AccessesOnlyArgs(v) {
		return !s.memory.writers.overflow && len(s.memory.writers.list) == 0
	}
	for i := range v.NumCallArgs() {
		if arg := v.Arg(i); arg.Type().Scalar().IsPointer() &&
			(arg.Type().IsVector() || s.mayWrite(analysis.Location{Pointer: arg})) {
			return false
		}
	}
	return true
}

func (s *site) mayWrite(location analysis.Location) bool {
	return s.memory.writers.overflow || slices.ContainsFunc(s.memory.writers.list, func(w *ir.Value) bool {
		return s.aliasing.MayWrite(w, location)
	})
}
