package transform

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// RemoveIfDead removes v if it is an instruction that nothing uses and that has no
// effect, and then whatever only it needed. It returns how many instructions went.
// Any value may be given, one that is already removed too.
func RemoveIfDead(v *ir.Value) int {
	if !isTriviallyDead(v) {
		return 0
	}
	removed := 0
	for work := append(make([]*ir.Value, 0, 8), v); len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.Block() == nil {
			continue
		}
		v.Remove()
		removed++
		for _, arg := range v.Args() {
			if isTriviallyDead(arg) {
				work = append(work, arg)
			}
		}
	}
	return removed
}

func isTriviallyDead(v *ir.Value) bool {
	return v != nil && v.Block() != nil && !v.HasUses() && analysis.IsRemovable(v)
}

// RemoveDeadCode removes every instruction that no effect or terminator depends on,
// dead cycles of phis included, and stack slots that have only lifetime markers. It
// leaves blocks and edges alone, and returns how many instructions went.
func RemoveDeadCode(f *ir.Func) int {
	live := make([]bool, f.NumValues())
	work := make([]*ir.Value, 0, 32)
	unmarked := 0
	for root := range f.Instrs() {
		unmarked++
		if live[root.ID()] || markedSlot(root) != nil || analysis.IsRemovable(root) {
			continue
		}
		live[root.ID()] = true
		for work = append(work, root); len(work) > 0; {
			v := work[len(work)-1]
			work = work[:len(work)-1]
			unmarked--
			for _, arg := range v.Args() {
				if arg.IsInstr() && !live[arg.ID()] {
					live[arg.ID()] = true
					work = append(work, arg)
				}
			}
		}
	}
	if unmarked == 0 {
		return 0
	}
	for v := range f.Instrs() {
		if slot := markedSlot(v); !live[v.ID()] && (slot == nil || !live[slot.ID()]) {
			work = append(work, v)
		}
	}
	for i := len(work) - 1; i >= 0; i-- {
		if v := work[i]; v.HasUses() {
			v.ReplaceUses(ir.Poison(v.Type()))
		}
		work[i].Remove()
	}
	return len(work)
}

// markedSlot returns the Alloca that v is a lifetime marker of, or nil.
func markedSlot(v *ir.Value) *ir.Value {
	if analysis.IsLifetimeMarker(v) {
		if slot := v.Arg(v.NumCallArgs() - 1); slot.Op() == ir.Alloca {
			return slot
		}
	}
	return nil
}
