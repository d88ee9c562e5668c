package fields

import (
	"iter"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// canLoadEarly reports whether a field can be loaded on the way into the loop.
func (p *plan) canLoadEarly(fd *field) bool {
	if analysis.IsDereferenceable(p.loop.Header().Func(), fd.loads[0].Address(), fd.typ, 1) {
		return true
	}
	return p.isTouchedOnEntry(fd) || p.isTouchedBefore(fd)
}

// isCoveredBy reports whether the field can be loaded if v can run. It can if v touches it, or
// touches something beyond it by inbounds steps from its base, which keep to one object.
func (fd *field) isCoveredBy(v *ir.Value) bool {
	if !v.IsSimple() || v.AccessType().IsScalable() {
		return false
	}
	at := placeOf(v)
	if at.base != fd.base || at.offset+sizeOf(v) < fd.offset+fd.size {
		return false
	}
	return at.offset <= fd.offset || isInBounds(v.Address(), at.base)
}

func isInBounds(address, base *ir.Value) bool {
	for ; address != base; address = address.Arg(0) {
		if address.ExprOp() == ir.GEP && !address.Has(ir.InBounds) {
			return false
		}
	}
	return true
}

// mayChangeObjects reports whether v may allocate or free memory, or not come back.
func mayChangeObjects(v *ir.Value) bool {
	return !v.IsSimple() && analysis.HasSideEffects(v)
}

// isTouchedOnEntry reports whether every path from the header soon covers the field.
func (p *plan) isTouchedOnEntry(fd *field) bool {
	isSure := map[*ir.Block]bool{} // an exit or a back edge finds nothing here
	for _, b := range slices.Backward(p.loop.Blocks()) {
		sure := b.NumSuccs() > 0
		for succ := range b.Succs() {
			sure = sure && isSure[succ]
		}
		for v := b.Terminator(); v != nil; v = v.Prev() {
			sure = fd.isCoveredBy(v) || sure && !mayChangeObjects(v)
		}
		isSure[b] = sure
	}
	return isSure[p.loop.Header()]
}

// isTouchedBefore reports whether the code that leads to the loop has just covered the field.
func (p *plan) isTouchedBefore(fd *field) bool {
	for v := range leadingTo(p.loop.Entering()) {
		if fd.isCoveredBy(v) || mayChangeObjects(v) {
			return fd.isCoveredBy(v)
		}
	}
	return false
}

// leadingTo visits the last instructions that are sure to run up to the end of b, latest first.
func leadingTo(b *ir.Block) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		const reach = 100
		for n := 0; b != nil && n < reach; b = b.OnlyPred() {
			for v := b.Terminator(); v != nil && n < reach; v, n = v.Prev(), n+1 {
				if !yield(v) {
					return
				}
			}
		}
	}
}
