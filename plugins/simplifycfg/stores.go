package simplifycfg

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file takes stores out of the arms of branches.

// knownContents returns what the address of a store holds just before at, provided
// that writing it back there can neither fault nor race. Otherwise it returns nil.
func (s *simplifier) knownContents(store, at *ir.Value) *ir.Value {
	const reach = 9
	if !store.IsSimple() || !hoistCondStores.Get(s.c) {
		return nil
	}
	for v, n := at.Prev(), 0; v != nil && n < reach; v, n = v.Prev(), n+1 {
		if v.IsSimple() && v.Address() == store.Address() && v.AccessType() == store.AccessType() && v.Align() >= store.Align() {
			if v.Op() == ir.Store {
				return v.Arg(0)
			}
			if analysis.YieldsContents(v) && analysis.CanWriteBack(at, v.Address(), v.Type()) {
				return v
			}
		}
		if analysis.MayWrite(v) {
			break
		}
	}
	return nil
}

// speculateStore moves the store in one side of a triangle to its head, where it writes back old if that side is not taken.
func (s *simplifier) speculateStore(d diamond, store, old *ir.Value, side int) {
	br, value := d.head.Terminator(), store.Arg(0)
	var values [2]*ir.Value
	values[side], values[1-side] = value, old
	chosen := selectByBranch(br, values[0], values[1], "spec.store.select")
	loc, assignment := ir.MergeLocs(store.DebugLoc(), br.DebugLoc()), store.Meta("DIAssignID")
	transform.Hoist(store, br, false)
	store.SetArg(0, chosen)
	store.SetDebugLoc(loc)
	store.SetMeta("DIAssignID", assignment)
	for _, r := range recordsIn(d.arms[side]) {
		if r.Kind() == ir.DebugAssign && r.NumArgs() == 2 && r.Arg(0) == value && r.Arg(1) == store.Address() {
			ir.Before(br).CopyRecord(r).SetArg(0, chosen)
			r.Remove()
		}
	}
	s.did("speculated-store")
}

// mergeConditionalStores makes one of the stores to an address in the diamond that
// ends at b and in the one that starts there, so that both can be flattened.
//
//	if a { *p = x }; if b { *p = y }    =>    if a || b { *p = b ? y : x }
func (s *simplifier) mergeConditionalStores(b *ir.Block) bool {
	first, ok := diamondInto(b)
	if !ok {
		return false
	}
	second, ok := diamondFrom(b)
	if !ok || second.join == b || second.join == first.head || !mergeCondStores.Get(s.c) {
		return false
	}
	early, earlySide := s.onlyStore(first)
	if early == nil {
		return false
	}
	late, lateSide := s.onlyStore(second)
	if late == nil || late.Address() != early.Address() || late.AccessType() != early.AccessType() || !isTransparent(b) {
		return false
	}

	join := second.join
	if join.NumPreds() > 2 {
		s.touch(join)
		join = transform.SplitPreds(join, []*ir.Block{second.edge(0).From, second.edge(1).From}, "condstore.split")
	}
	value := valueAfter(b, first.edge(earlySide), early.Arg(0), nil)
	value = valueAfter(join, second.edge(lateSide), late.Arg(0), value)
	at := ir.AtStart(join)
	taken := func(d diamond, side int) *ir.Value {
		if side == 1 {
			return at.Not(d.head.Terminator().Arg(0))
		}
		return d.head.Terminator().Arg(0)
	}
	either := at.Or(taken(first, earlySide), taken(second, lateSide)) // both were branched on, so neither is poison

	rest := join.SplitBefore(either.Next(), "")
	writer := s.f.NewBlock("", join)
	ir.AtEnd(join).CondBr(either, writer, rest)
	store := ir.AtEnd(writer).Copy(late)
	ir.AtEnd(writer).Br(rest)
	store.SetArg(0, value)
	transform.MergeInstrs(store, early)
	early.Remove()
	late.Remove()
	s.touchSuccs(first.head)
	s.touchSuccs(join)
	return s.did("merged-stores")
}

// onlyStore returns the one access to memory in the arms of d, if that is a simple store and the rest is cheap.
func (s *simplifier) onlyStore(d diamond) (store *ir.Value, side int) {
	always := mergeCondStoresAlways.Get(s.c)
	for i, arm := range d.arms {
		if arm == nil {
			continue
		}
		cost := 0
		for v := arm.First(); v != arm.Terminator(); v = v.Next() {
			switch {
			case v.Op() == ir.Store && v.IsSimple() && store == nil:
				store, side = v, i
			case always && isInert(v):
			case v.Op().IsBinary() || v.Op() == ir.GEP:
				if cost += s.target.Cost(v); cost > phiFoldingThreshold.Get(s.c) {
					return nil, 0
				}
			default:
				return nil, 0
			}
		}
	}
	return store, side
}

func isInert(v *ir.Value) bool { return !analysis.MayRead(v) && !analysis.HasSideEffects(v) }

// isTransparent reports whether a store may be put off until after b.
func isTransparent(b *ir.Block) bool {
	const longest = 64
	n := 0
	for v := range b.Instrs() {
		if n++; n > longest || !isInert(v) {
			return false
		}
	}
	return true
}

// valueAfter returns a value in join, which has two edges, that is v after the edge e and
// otherwise other. If other is nil, anything will do.
func valueAfter(join *ir.Block, e ir.Edge, v, other *ir.Value) *ir.Value {
	for phi := range join.Phis() {
		if e.Input(phi) == v && phi.Flags() == 0 && (other == nil || phi.Arg(1-e.PredIndex()) == other) {
			return phi
		}
	}
	if other == nil {
		if v.Block() != e.From {
			return v
		}
		other = ir.Poison(v.Type())
	}
	phi := ir.AtStart(join).Phi(v.Type()).SetName("simplifycfg.merge")
	phi.SetArg(e.PredIndex(), v)
	phi.SetArg(1-e.PredIndex(), other)
	return phi
}
