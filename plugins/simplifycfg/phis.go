package simplifycfg

import (
	"hash/maphash"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// foldTrivialPhis replaces the phis of b that have one value on all edges.
func (s *simplifier) foldTrivialPhis(b *ir.Block) bool {
	changed := false
	for phi := range b.Phis() {
		// Only in a cycle that has been cut off can that value be defined in b.
		if only := onlyInput(phi); only != nil && only.Block() != b {
			phi.Replace(only)
			changed = s.did("trivial-phi")
		}
	}
	return changed
}

func onlyInput(phi *ir.Value) *ir.Value {
	var only *ir.Value
	for _, input := range phi.Args() {
		if input != phi && input != only {
			if only != nil {
				return nil
			}
			only = input
		}
	}
	return only
}

// foldPartlyUndefinedPhis replaces the phis of b that are either undefined or one value that is available everywhere.
func (s *simplifier) foldPartlyUndefinedPhis(b *ir.Block) bool {
	changed := false
	for phi := range b.Phis() {
		only, hasUndef := onlyDefinedInput(phi)
		if only == nil || only.IsInstr() && (only.Block() != s.f.Entry() || isTerminator(only)) {
			continue
		}
		if !hasUndef || !analysis.MayBePoison(only) { // poison is worse than undef
			phi.Replace(only)
			changed = s.did("partly-undefined-phi")
		}
	}
	return changed
}

func onlyDefinedInput(phi *ir.Value) (only *ir.Value, hasUndef bool) {
	for _, input := range phi.Args() {
		switch {
		case input == phi || input == only:
		case input.IsUndefined():
			hasUndef = hasUndef || input.Op() == ir.ConstUndef
		case only != nil:
			return nil, false
		default:
			only = input
		}
	}
	return only, hasUndef
}

// mergeDuplicatePhis leaves one of each set of phis with the same inputs.
func (s *simplifier) mergeDuplicatePhis(b *ir.Block) bool {
	const few = 16 // are quicker to compare in pairs than to hash
	var byHash map[uint64]*ir.Value
	if countPhis(b, few) > few {
		byHash = map[uint64]*ir.Value{}
	}
	changed := false
	for phi := range b.Phis() {
		var twin *ir.Value
		if byHash == nil {
			twin = b.First()
			for !sameOperands(twin, phi) {
				twin = twin.Next()
			}
		} else {
			var h hash
			for _, input := range phi.Args() {
				h.addValue(input)
			}
			if twin = byHash[uint64(h)]; twin == nil {
				byHash[uint64(h)] = phi
			}
		}
		if twin != nil && twin != phi && twin.Type() == phi.Type() && sameOperands(twin, phi) {
			twin.SetFlags(twin.Flags() & phi.Flags())
			phi.Replace(twin)
			changed = s.did("duplicate-phi")
		}
	}
	return changed
}

// sameOperands compares two instructions with as many operands.
func sameOperands(v, w *ir.Value) bool {
	for i := range v.NumArgs() {
		if v.Arg(i) != w.Arg(i) {
			return false
		}
	}
	return true
}

// A hash finds candidates for equality. It varies between runs, so it must order nothing.
type hash uint64

var hashSeed = maphash.MakeSeed()

func (h *hash) add(n uint64) { *h = (*h<<23 | *h>>41 ^ hash(n)) * 0x9e3779b97f4a7c15 }

func (h *hash) addValue(v *ir.Value) { h.add(maphash.Comparable(hashSeed, v)) }
