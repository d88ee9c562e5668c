package dfajt

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A shadow lets a state in memory be planned for as if it were in SSA form.
//
// Each load of the state is stood in for by the value that was last stored, through
// phis where paths meet, and by poison where anything else may have been written.
// Poison is never known, so such paths keep their dispatch. The loads are put back
// before any code is copied: the shadow is then dead, and no access has moved.
type shadow struct {
	*threader
	first    *ir.Value // the load that the switch reads
	base     *ir.Value
	offset   int64
	incoming *ir.Value // stands for the state at the start of a block
	defs     []stored
	standIns []standIn
	isStored bool
}

// A stored is the state at the end of a block.
type stored struct {
	block *ir.Block
	state *ir.Value
}

type standIn struct{ value, load *ir.Value }

// loadedState returns the load that a switch's condition is computed from, or nil.
func loadedState(branch *ir.Value) *ir.Value {
	v := branch.Arg(0)
	for depth := 0; depth < maxDepth-2 && (v.Op().IsCast() || v.Op().IsBinary() && v.Arg(1).IsConst()); depth++ {
		v = v.Arg(0)
	}
	if branch.Op() != ir.Switch || v.Op() != ir.Load || !v.IsSimple() || !v.Type().IsInt() || isComputation(v) {
		return nil
	}
	return v
}

// castShadow gives the state that a load reads for a branch a shadow. It returns nil,
// having left litter for Try to undo, if their cycle does not store the state.
func (t *threader) castShadow(load, branch *ir.Value) *shadow {
	if t.aliasing == nil {
		t.aliasing = new(analysis.AliasingOf(t.f))
	}
	s := &shadow{threader: t, first: load}
	s.base, s.offset = analysis.StripOffsets(t.f.Layout(), load.Address())
	unknown := ir.Poison(load.Type())
	s.incoming = identity(ir.AtStart(t.f.Entry()), unknown)
	s.defs = []stored{{t.f.Entry(), unknown}}

	cycle := t.flow.at(load.Block()).cycle
	if cycle != t.flow.at(branch.Block()).cycle {
		return nil
	}
	work, seen := []*ir.Block{load.Block()}, map[*ir.Block]bool{load.Block(): true}
	for i := 0; i < len(work); i++ {
		b := work[i]
		inCycle := t.flow.at(b).cycle == cycle
		last, looksBack := s.scan(b, inCycle)
		if !inCycle && last == s.incoming { // the first state counts only if it is stored just before the loop
			last, looksBack = unknown, false
		}
		if last != s.incoming {
			s.defs = append(s.defs, stored{b, last})
		}
		for k := 0; looksBack && k < b.NumPreds(); k++ {
			if pred := b.Pred(k); !seen[pred] {
				seen[pred], work = true, append(work, pred)
			}
		}
	}
	if !s.isStored {
		return nil
	}
	for _, def := range s.defs {
		s.repair.Define(s.incoming, def.block, def.state)
	}
	s.repair.Apply()
	s.incoming.Remove()
	return s
}

// identity builds an instruction that has the value v.
func identity(at *ir.Builder, v *ir.Value) *ir.Value { return at.Add(v, ir.Zero(v.Type())) }

// scan returns the state at the end of b, and whether the state at its start matters.
// In the cycle, it gives the loads their stand-ins.
func (s *shadow) scan(b *ir.Block, inCycle bool) (state *ir.Value, looksBack bool) {
	place, _ := analysis.LocationOf(s.first)
	state = s.incoming
	for v := range b.Instrs() {
		s.effort--
		switch isAccess := s.accesses(v); {
		case isAccess && v.Op() == ir.Store:
			s.isStored = s.isStored || inCycle
			if state = v.Arg(0); state.Block() == b { // it is the state only from here on
				state = identity(ir.Before(v), state)
			}
		case isAccess && inCycle && promisesSame(v, s.first):
			looksBack = looksBack || state == s.incoming
			value := identity(ir.Before(v), state)
			moveUses(v, value)
			s.standIns = append(s.standIns, standIn{value, v})
		case v == s.base || analysis.MayWrite(v) && s.aliasing.MayWrite(v, place):
			state = ir.Poison(s.first.Type())
		}
	}
	return state, looksBack || state == s.incoming
}

// accesses reports whether v loads or stores exactly the state.
func (s *shadow) accesses(v *ir.Value) bool {
	if !v.IsSimple() || v.AccessType() != s.first.Type() {
		return false
	}
	base, offset := analysis.StripOffsets(s.f.Layout(), v.Address())
	return base == s.base && offset == s.offset
}

// promisesSame reports whether what cannot overlap one load cannot overlap the other.
func promisesSame(x, y *ir.Value) bool {
	for _, kind := range [...]string{"tbaa", "alias.scope", "noalias", "invariant.load"} {
		if x.Meta(kind) != y.Meta(kind) {
			return false
		}
	}
	return true
}

// lift puts the loads back. A nil shadow has none.
func (s *shadow) lift() {
	if s == nil {
		return
	}
	for _, in := range s.standIns {
		moveUses(in.value, in.load)
		in.value.Remove()
	}
}

// moveUses is ReplaceUses, but leaves debug records out of it.
func moveUses(from, to *ir.Value) {
	for use := range from.Uses() {
		use.Set(to)
	}
}
