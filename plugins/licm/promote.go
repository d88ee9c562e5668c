package licm

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A promotion keeps a location in a register while a loop runs.
//
// Its load and stores are made at once, so that the loop around can move them in
// turn. The accesses in the loop go only at the end, in one repair of the function.
type promotion struct {
	accesses []*ir.Value // in the loop
	load     *ir.Value   // in the preheader
	stores   []*ir.Value // in the exit blocks
}

// promote promotes each location that the loop stores to at an invariant address, if it can.
func (m *mover) promote(s *site) {
	if s.memory.writers.overflow || s.memory.readers.overflow {
		return
	}
	var seen []*ir.Value
	for _, store := range slices.Clone(s.memory.writers.list) {
		if store.Op() != ir.Store || !store.IsSimple() || !s.IsInvariant(store.Address()) || slices.Contains(seen, store) {
			continue
		}
		accesses, others := s.accessesLike(store)
		seen = append(seen, accesses...)
		if obstacle := m.promoteAccesses(s, store, accesses, others); obstacle != "" {
			m.c.Missed(store, "store not moved out of the loop: %s", obstacle)
		}
	}
}

// accessesLike returns the loop's plain accesses of the very location that store writes, and all its others.
func (s *site) accessesLike(store *ir.Value) (accesses, others []*ir.Value) {
	layout := store.Func().Layout()
	base, offset := analysis.StripOffsets(layout, store.Address())
	for _, v := range slices.Concat(s.memory.writers.list, s.memory.readers.list) {
		if v.IsSimple() && v.AccessType() == store.AccessType() {
			if b, o := analysis.StripOffsets(layout, v.Address()); b == base && o == offset {
				accesses = append(accesses, v)
				continue
			}
		}
		others = append(others, v)
	}
	return accesses, others
}

// mayMeet reports whether one of the others may touch what store writes.
func (s *site) mayMeet(store *ir.Value, others []*ir.Value, trustHints bool) bool {
	location, _ := analysis.LocationOf(store)
	if !trustHints {
		location.Access = nil
	}
	return slices.ContainsFunc(others, func(v *ir.Value) bool {
		return s.aliasing.MayWrite(v, location) || s.aliasing.MayRead(v, location)
	})
}

func shareAliasHints(accesses []*ir.Value) bool {
	for _, v := range accesses[1:] {
		for _, kind := range [...]string{"tbaa", "alias.scope", "noalias"} {
			if v.Meta(kind) != accesses[0].Meta(kind) {
				return false
			}
		}
	}
	return true
}

// promoteAccesses promotes the location of store, or says why not.
func (m *mover) promoteAccesses(s *site, store *ir.Value, accesses, others []*ir.Value) (obstacle string) {
	const overlap = "something else in it may access the same memory"
	if s.mayMeet(store, others, shareAliasHints(accesses)) {
		return overlap
	}
	exits := s.ExitBlocks()
	if len(exits) == 0 || !transform.IsSimplified(s.Loop) || slices.ContainsFunc(exits, isDispatch) {
		return "it has no exit to put the store in"
	}
	t, align := store.AccessType(), store.Align()
	for _, v := range accesses {
		align = min(align, v.Align())
	}
	// The address of an access that does not run may be poison, where another's is not.
	address := store.Address()
	certain := slices.IndexFunc(accesses, func(v *ir.Value) bool {
		return slices.Contains(s.certain, v) && s.IsInvariant(v.Address())
	})
	if certain >= 0 {
		address = accesses[certain].Address()
	} else if !analysis.IsDereferenceableAt(s.end, address, t, align) {
		return "it may not run, and its address may be invalid"
	}
	if s.memory.mayEscape && analysis.UnderlyingObject(address).Op() != ir.Alloca {
		return "a call in it may unwind or longjmp, and the caller would miss the store"
	}
	stored := m.isAlwaysStored(s, accesses)
	forbids := func(exit *ir.Block) bool { return !analysis.CanWriteBack(exit.FirstNonPhi(), address, t) }
	if !stored && slices.ContainsFunc(exits, forbids) {
		return "it may not run, and writing the old value back could be noticed"
	}
	// The hints of a store that never runs promise nothing, and the one after the loop always does.
	if !stored && s.mayMeet(store, others, false) {
		return overlap
	}

	p := &promotion{accesses: accesses, load: ir.Before(s.end).Load(t, address).SetAlign(align).SetName("promoted")}
	for _, exit := range exits {
		p.stores = append(p.stores, ir.AtStart(exit).WithLoc(store.DebugLoc()).Store(ir.Poison(t), address).SetAlign(align))
	}
	if stored && shareAliasHints(accesses) {
		for _, v := range append(slices.Clone(p.stores), p.load) {
			v.SetMeta("tbaa", store.Meta("tbaa"))
		}
	}
	gone := func(v *ir.Value) bool { return slices.Contains(accesses, v) }
	s.memory.writers.list = slices.DeleteFunc(s.memory.writers.list, gone)
	s.memory.readers.list = slices.DeleteFunc(s.memory.readers.list, gone)
	m.promotions, m.moved = append(m.promotions, p), true
	m.c.Applied(store, "memory kept in a register while the loop runs")
	m.c.Count("promoted", 1)
	return ""
}

func isDispatch(b *ir.Block) bool { return b.FirstNonPhi().Op() == ir.CatchSwitch }

// isAlwaysStored reports whether the loop cannot be left before one of the stores among accesses.
func (m *mover) isAlwaysStored(s *site, accesses []*ir.Value) bool {
	exits := s.Exits()
	above := exits[0].From
	for _, e := range exits[1:] {
		above = m.dom.Common(above, e.From)
	}
	return slices.ContainsFunc(accesses, func(v *ir.Value) bool {
		return v.Op() == ir.Store && (m.dom.Dominates(v.Block(), above) || slices.Contains(s.certain, v))
	})
}

// rewritePromotions turns the promoted accesses into SSA values. Each first becomes
// a stand-in, a freeze, that marks where the register is read or written.
func (m *mover) rewritePromotions() {
	var repair transform.SSARepair
	var standIns []*ir.Value
	standIn := func(at *ir.Builder, v *ir.Value) *ir.Value {
		standIns = append(standIns, at.Freeze(v))
		return standIns[len(standIns)-1]
	}
	for _, p := range m.promotions { // inner loops first, whose load and stores an outer one may take over
		register := standIn(ir.After(p.load), p.load).SetName(p.load.Name())
		for _, store := range p.stores {
			store.SetArg(0, standIn(ir.Before(store), register))
		}
		slices.SortFunc(p.accesses, m.compareAccesses)
		var current *ir.Value
		for i, v := range p.accesses {
			b := v.Block()
			if current == nil {
				current = register
			}
			if v.Op() == ir.Load {
				v.Replace(standIn(ir.Before(v), current))
			} else {
				current = standIn(ir.Before(v), v.Arg(0))
				v.Remove()
			}
			if i+1 == len(p.accesses) || p.accesses[i+1].Block() != b {
				if current != register {
					repair.Define(register, b, current)
				}
				current = nil
			}
		}
	}
	repair.Apply()
	for _, v := range standIns {
		v.ReplaceUses(v.Arg(0))
		v.Remove()
	}
	for _, p := range m.promotions {
		transform.RemoveIfDead(p.load)
	}
}

// compareAccesses orders instructions by block, and then by their place in it.
func (m *mover) compareAccesses(v, w *ir.Value) int {
	switch {
	case v.Block() != w.Block():
		return m.dom.Rank(v.Block()) - m.dom.Rank(w.Block())
	case v == w:
		return 0
	case v.Precedes(w):
		return -1
	}
	return 1
}
