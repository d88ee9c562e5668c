package transform

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/llpass/llpass/framework/ir"
)

// CanMergeInstrs reports whether one instruction could stand for both v and w, if they
// had the same operands and successors. It is false for calls that are convergent
// or nomerge, or whose attributes differ in more than what they promise.
func CanMergeInstrs(v, w *ir.Value) bool {
	if !v.SameOperation(w) {
		return false
	}
	if !v.Op().IsCall() {
		return true
	}
	for _, call := range [...]*ir.Value{v, w} {
		if call.HasAttr("nomerge") || call.HasAttr("convergent") || call.IsOpaqueCall() {
			return false
		}
	}
	for i := range v.NumCallArgs() {
		if !canMergeAttrs(v.ArgAttrs(i), w.ArgAttrs(i)) {
			return false
		}
	}
	return canMergeAttrs(v.Attrs(), w.Attrs()) && canMergeAttrs(v.ResultAttrs(), w.ResultAttrs())
}

// MergeInstrs lets the instruction v stand for w too, given [CanMergeInstrs]. It keeps only the
// flags, alignment, attributes and metadata that hold for both, adds their profile
// weights and merges their locations. Replacing w is the caller's business.
func MergeInstrs(v, w *ir.Value) {
	v.SetFlags(v.Flags() & w.Flags())
	v.SetDebugLoc(ir.MergeLocs(v.DebugLoc(), w.DebugLoc()))
	switch {
	case v.Op() == ir.Alloca:
		v.SetAlign(max(v.Align(), w.Align()))
	case v.Address() != nil && w.Align() < v.Align():
		v.SetAlign(w.Align())
	case v.Op().IsCall():
		v.SetAttrs(mergeAttrs(v.Attrs(), w.Attrs()))
		v.SetResultAttrs(mergeAttrs(v.ResultAttrs(), w.ResultAttrs()))
		for i := range v.NumCallArgs() {
			v.SetArgAttrs(i, mergeAttrs(v.ArgAttrs(i), w.ArgAttrs(i)))
		}
	}
	for kind, mine := range v.Metas() {
		switch kind {
		case "prof":
			mergeWeights(v, w)
		case "llvm.loop": // it is the loop's, and not the branch's
		default:
			v.SetMeta(kind, mergeMeta(kind, mine, w.Meta(kind)))
		}
	}
}

// isPromise reports whether a call means the same without an attribute.
func isPromise(name string) bool {
	switch name {
	case "noundef", "nonnull", "noalias", "nocapture", "captures", "align", "dereferenceable", "dereferenceable_or_null",
		"range", "nofpclass", "returned", "writable", "initializes", "dead_on_unwind", "dead_on_return",
		"readnone", "readonly", "writeonly", "memory", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly",
		"nounwind", "noreturn", "willreturn", "mustprogress", "nofree", "nosync", "nocallback", "norecurse", "speculatable",
		"cold", "hot", "inlinehint", "allocsize":
		return true
	}
	return false
}

func canMergeAttrs(a, b ir.Attrs) bool {
	if a.Equal(b) {
		return true
	}
	for _, pair := range [...][2]ir.Attrs{{a, b}, {b, a}} {
		for name, value := range pair[0].All() {
			if other, ok := pair[1].Get(name); ok && other == value {
				continue
			}
			// The alignment of a copy that the call makes is part of the convention.
			if !isPromise(name) || name == "align" && a.Has("byval") {
				return false
			}
		}
	}
	return true
}

func mergeAttrs(a, b ir.Attrs) ir.Attrs {
	merged := a
	for name, value := range a.All() {
		switch other, ok := b.Get(name); {
		case ok && other == value:
		case ok && (name == "align" || name == "dereferenceable" || name == "dereferenceable_or_null"):
			merged = merged.With(name, strconv.FormatUint(min(a.Uint64(name), b.Uint64(name)), 10))
		default:
			merged = merged.Without(name)
		}
	}
	return merged
}

func mergeWeights(v, w *ir.Value) {
	mine, _ := v.Weights()
	theirs, _ := w.Weights()
	if len(mine) != len(theirs) {
		mine = nil
	}
	for i := range mine {
		mine[i] += theirs[i]
	}
	v.SetWeights(mine...)
}

func mergeMeta(kind string, a, b ir.Meta) ir.Meta {
	switch {
	case a == b || kind == "annotation" || kind == "srcloc" || kind == "DIAssignID":
		return a
	case b.IsNil():
		return b
	}
	switch kind {
	case "range":
		return uniteRanges(a, b)
	case "tbaa":
		return commonAccessTag(a, b)
	case "noalias":
		return sharedElems(a, b)
	case "align", "dereferenceable", "dereferenceable_or_null":
		if x, y := a.At(0).Const(), b.At(0).Const(); x != nil && y != nil && x.Op() == ir.ConstInt && y.Op() == ir.ConstInt {
			if x.BigInt().Cmp(y.BigInt()) < 0 {
				return a
			}
			return b
		}
	}
	return ir.Meta{}
}

// uniteRanges returns the one signed interval that holds all those of a and b.
func uniteRanges(a, b ir.Meta) ir.Meta {
	var low, high *big.Int
	for _, ranges := range [...]ir.Meta{a, b} {
		for i := 0; i < ranges.Len(); i += 2 {
			first, end := ranges.At(i).Const(), ranges.At(i+1).Const()
			if first == nil || end == nil || first.Op() != ir.ConstInt || end.Op() != ir.ConstInt ||
				first.BigInt().Cmp(end.BigInt()) >= 0 {
				return ir.Meta{}
			}
			if low == nil || first.BigInt().Cmp(low) < 0 {
				low = first.BigInt()
			}
			if high == nil || end.BigInt().Cmp(high) > 0 {
				high = end.BigInt()
			}
		}
	}
	t := a.At(0).Const().Type()
	return ir.MetaTuple(ir.MetaConst(ir.BigInt(t, low)), ir.MetaConst(ir.BigInt(t, high)))
}

// commonAccessTag returns the tag of the nearest scalar type above those that two
// tags access. A tag is {base, type, offset}, and a scalar type {name, parent, 0}.
func commonAccessTag(a, b ir.Meta) ir.Meta {
	ancestors := func(t ir.Meta) (chain []ir.Meta) {
		const deepest = 32
		for ; t.Len() >= 2 && t.At(0).Text() != "" && len(chain) < deepest; t = t.At(1) {
			chain = append(chain, t)
		}
		return chain
	}
	if a.At(0).Len() == 0 || b.At(0).Len() == 0 {
		return ir.Meta{}
	}
	others := ancestors(b.At(1))
	for _, t := range ancestors(a.At(1)) {
		if slices.Contains(others, t) {
			return ir.MetaTuple(t, t, ir.MetaConst(ir.Int(ir.I64, 0)))
		}
	}
	return ir.Meta{}
}

func sharedElems(a, b ir.Meta) ir.Meta {
	inB := make(map[ir.Meta]bool, b.Len())
	for i := range b.Len() {
		inB[b.At(i)] = true
	}
	var shared []ir.Meta
	for i := range a.Len() {
		if inB[a.At(i)] {
			shared = append(shared, a.At(i))
		}
	}
	if len(shared) == 0 {
		return ir.Meta{}
	}
	return ir.MetaTuple(shared...)
}
