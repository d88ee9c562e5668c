package flatten

import (
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// fallbackMark is the loop property of a copy that was kept to fall back on.
const fallbackMark = "llpass.loop.flatten.disable"

// properties returns what the !llvm.loop of a latch lists.
func properties(latch *ir.Block) []ir.Meta {
	var list []ir.Meta
	for id, i := latch.Terminator().Meta("llvm.loop"), 1; i < id.Len(); i++ {
		list = append(list, id.At(i))
	}
	return list
}

func addProperty(latch *ir.Block, property ir.Meta) {
	latch.Terminator().SetMeta("llvm.loop", latch.Func().NewLoopID(append(properties(latch), property)...))
}

func numberProperty(name string, n int64) ir.Meta {
	return ir.MetaTuple(ir.MetaString(name), ir.MetaConst(ir.Int(ir.I32, n)))
}

// Sizes on the scale of [analysis.Target.Size].
const (
	unrolledRowSize = 150 // LLVM's -O2 unrolls a row up to this size completely
	smallBodySize   = 16  // up to which the loop's own instructions are worth saving
	vectorUnrolling = 4
)

// unrollHint returns a loop property that keeps the unrolling which LLVM gives rows of
// a constant length and not the flat loop, or the zero Meta. Without it, they would get slower.
func (n *nest) unrollHint() ir.Meta {
	inner, attrs := n.inner(), n.f.Attrs()
	length, isConst := inner.trips().Int64()
	if !isConst || length < 2 || len(inner.Children()) > 0 || attrs.Has("optsize") || attrs.Has("minsize") {
		return ir.Meta{}
	}
	for _, property := range properties(inner.latch) {
		if name := property.At(0).Text(); strings.HasPrefix(name, "llvm.loop.") && name != "llvm.loop.mustprogress" {
			return ir.Meta{} // the programmer, or -fno-unroll-loops, has spoken
		}
	}
	size, staysScalar := int64(0), len(inner.Exits()) > 1
	target := analysis.TargetOf(n.f)
	for v := range inner.Instrs() {
		if n.live[v] && n.fates[v].line == nil && !isHint(v) {
			size += int64(target.Size(v))
			staysScalar = staysScalar || n.stopsVectoriser(v)
		}
	}
	switch {
	case staysScalar && length <= unrolledRowSize/max(size, 1):
		return numberProperty("llvm.loop.unroll.count", length)
	case !staysScalar && size <= smallBodySize:
		return ir.MetaTuple(ir.MetaString("llvm.loop.vectorize.followup_vectorized"),
			numberProperty("llvm.loop.isvectorized", 1), numberProperty("llvm.loop.unroll.count", vectorUnrolling))
	}
	return ir.Meta{}
}

// stopsVectoriser guesses whether v keeps LLVM from making good vector code of the flat loop.
func (n *nest) stopsVectoriser(v *ir.Value) bool {
	address := v.Address()
	if address == nil {
		return v.Op().IsCall() && v.Intrinsic() == ""
	}
	if _, _, isAffine := n.ev.Of(address).Affine(n.inner().Loop); !isAffine && !n.isIndex(address) || !v.IsSimple() {
		return true
	}
	return v.Op() == ir.Store && !n.f.Dominators().Dominates(v.Block(), n.inner().latch)
}
