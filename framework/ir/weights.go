package ir

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// A terminator's weights live on its edges, so that they follow every edit. Its
// !prof attachment is brought up to date when it is read.

// Weights returns the profile weights of a terminator, one for each successor,
// or the two of a Select. It reports false if v has none.
func (v *Value) Weights() ([]uint64, bool) {
	if v.op == Select {
		weights := decodeWeights(v.Meta("prof"))
		return weights, len(weights) == 2
	}
	if !v.op.IsTerminator() || v.block == nil || !v.block.weighted {
		return nil, false
	}
	weights := make([]uint64, len(v.block.succs))
	for i, s := range v.block.succs {
		weights[i] = uint64(s.weight)
	}
	return weights, true
}

// SetWeights gives a terminator one profile weight for each successor, or a Select
// two, scaled down to fit 32 bits. Without weights, it removes them.
func (v *Value) SetWeights(weights ...uint64) {
	if len(weights) == 0 {
		v.SetMeta("prof", Meta{})
		return
	}
	if v.op == Select && len(weights) != 2 || v.op != Select && (!v.op.IsTerminator() || len(weights) != len(v.block.succs)) {
		panic(fmt.Sprintf("ir: %q cannot take %d weights", v, len(weights)))
	}
	if v.op == Br {
		return
	}
	shift := max(bits.Len64(slices.Max(weights))-32, 0)
	scaled := make([]uint64, len(weights))
	for i, weight := range weights {
		scaled[i] = weight >> shift
	}
	v.SetMeta("prof", encodeWeights(scaled, v.Meta("prof")))
}

func (b *Block) setWeights(weights []uint64) {
	b.save()
	b.weighted = len(weights) > 0 && len(weights) == len(b.succs)
	for i := range b.succs {
		if b.succs[i].weight = 0; b.weighted {
			b.succs[i].weight = uint32(weights[i])
		}
	}
}

// current returns what the attachment a of v says now.
func (v *Value) current(a attachment) Meta {
	if a.kind == "prof" && v.op.IsTerminator() {
		if weights, ok := v.Weights(); ok {
			return encodeWeights(weights, a.meta)
		}
	}
	return a.meta
}

func decodeWeights(m Meta) []uint64 {
	elems := m.resolve().elems
	if len(elems) < 2 || elems[0].Text() != "branch_weights" {
		return nil
	}
	weights := make([]uint64, 0, len(elems)-1)
	for _, elem := range elems[1:] {
		if c := elem.Const(); c != nil {
			weights = append(weights, min(c.bits, math.MaxUint32))
		}
	}
	return weights
}

// encodeWeights returns old if that holds the weights already.
func encodeWeights(weights []uint64, old Meta) Meta {
	if slices.Equal(weights, decodeWeights(old)) {
		return old
	}
	elems := []Meta{MetaString("branch_weights")}
	if origin := old.At(1); origin.Text() == "expected" {
		elems = append(elems, origin)
	}
	for _, weight := range weights {
		elems = append(elems, MetaConst(Int(I32, int64(weight))))
	}
	return MetaTuple(elems...)
}
