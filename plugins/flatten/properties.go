package flatten

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// fallbackMark is the loop property of a copy that was kept to fall back on.
const fallbackMark = "llpass.loop.flatten.disable"

// restate gives the flat loop its ID. It is finite, so it may keep the inner loop's
// mustprogress, and parallel loops are not flattened.
func (r *rewrite) restate() {
	header := r.inner().Header()
	old := transform.LoopProperties(header)
	if len(r.hints) == 0 && !slices.ContainsFunc(old, isEstimate) {
		header.SetLoopID(header.LoopID())
		return
	}
	transform.SetLoopProperties(header, append(slices.DeleteFunc(old, isEstimate), r.hints...)...)
}

func numberProperty(name string, n int64) ir.Meta {
	return ir.MetaTuple(ir.MetaString(name), ir.MetaConst(ir.Int(ir.I32, n)))
}

// reweigh makes a profile tell of one long loop, or the vectoriser would still expect short rows.
func (r *rewrite) reweigh() {
	const mostTrips = 1 << 30
	inner := r.inner()
	trips := 1.0
	for _, l := range r.levels {
		weights, ok := l.exit.From.Terminator().Weights()
		if !ok || weights[l.exit.Index] == 0 {
			return
		}
		perEntry := float64(weights[1-l.exit.Index]) / float64(weights[l.exit.Index])
		if !l.atTop {
			perEntry++
		}
		trips *= perEntry
	}
	if !inner.atTop {
		trips = max(trips-1, 0)
	}
	weights := []uint64{1, 1}
	weights[1-inner.exit.Index] = uint64(min(trips, mostTrips))
	inner.exit.From.Terminator().SetWeights(weights...)
}

func isEstimate(property ir.Meta) bool {
	return property.At(0).Text() == "llvm.loop.estimated_trip_count"
}

// Sizes on the scale of [analysis.Target.Size].
const (
	smallBodySize   = 16 // up to which the loop's own instructions are worth saving
	vectorUnrolling = 4
)

// unrollHints returns loop properties that keep the unrolling which LLVM gives rows of
// a constant length and not the flat loop. Without them, such rows would get slower.
func (n *nest) unrollHints() []ir.Meta {
	inner, attrs := n.inner(), n.f.Attrs()
	length, isConst := inner.trips().Int64()
	if !isConst || length < 2 || len(inner.Children()) > 0 || attrs.Has("optsize") || attrs.Has("minsize") {
		return nil
	}
	for _, property := range transform.LoopProperties(inner.Header()) {
		if name := property.At(0).Text(); strings.HasPrefix(name, "llvm.loop.") && name != "llvm.loop.mustprogress" && !isEstimate(property) {
			return nil // the programmer, or -fno-unroll-loops, has spoken
		}
	}
	size, staysScalar, storesAtTimes := 0, len(inner.Exits()) > 1, false
	target := analysis.TargetOf(n.f)
	for v := range inner.Instrs() {
		if n.live[v] && n.fates[v].line == nil && !isHint(v) {
			size += target.Size(v)
			staysScalar = staysScalar || n.stopsVectoriser(v)
			storesAtTimes = storesAtTimes || v.Op() == ir.Store && !n.f.Dominators().Dominates(v.Block(), inner.latch)
		}
	}
	byRows, wasUnrolled := numberProperty("llvm.loop.unroll.count", length), n.profit().UnrollsFully(length, size)
	switch {
	case wasUnrolled && storesAtTimes: // as vectors, these would branch lane by lane
		return []ir.Meta{byRows, numberProperty("llvm.loop.vectorize.width", 1), numberProperty("llvm.loop.interleave.count", 1)}
	case wasUnrolled && staysScalar:
		return []ir.Meta{byRows}
	case !staysScalar && !storesAtTimes && size <= smallBodySize:
		return []ir.Meta{ir.MetaTuple(ir.MetaString("llvm.loop.vectorize.followup_vectorized"),
			numberProperty("llvm.loop.isvectorized", 1), numberProperty("llvm.loop.unroll.count", vectorUnrolling))}
	}
	return nil
}

// stopsVectoriser guesses whether v keeps LLVM from vectorising the flat loop.
func (n *nest) stopsVectoriser(v *ir.Value) bool {
	address := v.Address()
	if address == nil {
		return v.Op().IsCall() && v.Intrinsic() == ""
	}
	_, _, isAffine := n.ev.Of(address).Affine(n.inner().Loop)
	return !v.IsSimple() || !isAffine && !n.isIndex(address)
}
