package source

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// A nodeTable holds what is known of each metadata number. Numbers are dense in
// practice; those out of proportion to the text go in a map.
type nodeTable struct {
	spans  []Span
	uses   []uint64 // a nodeUse for each of spans, packed so that they fit the processor's cache
	sparse map[uint32]nodeEntry
	limit  uint32 // of the dense numbers
	first  uint32 // the lowest that is defined
	next   uint32 // above all that are defined
}

type nodeEntry struct {
	Span // empty unless it is defined
	use  nodeUse
}

type nodeUse uint8

const (
	usedByNode nodeUse = 1 << iota
	usedAsRoot         // by something other than metadata

	useBits     = 2
	usesPerWord = 64 / useBits
)

func newNodeTable(textSize int) nodeTable {
	return nodeTable{limit: uint32(textSize/4 + 1024), first: math.MaxUint32}
}

// resize makes room for the numbers below size.
func (t *nodeTable) resize(size int) {
	words := size/usesPerWord + 1
	t.spans = append(make([]Span, 0, size), t.spans...)[:size]
	t.uses = append(make([]uint64, 0, words), t.uses...)[:words]
}

// isDense makes room for id, unless that belongs in the map.
func (t *nodeTable) isDense(id uint32) bool {
	if int64(id) < int64(len(t.spans)) {
		return true
	}
	if id < t.limit {
		t.resize(min(max(2*len(t.spans), int(id)+64), int(t.limit)))
		return true
	}
	if t.sparse == nil {
		t.sparse = map[uint32]nodeEntry{}
	}
	return false
}

func (t *nodeTable) define(id uint32, span Span) {
	t.first, t.next = min(t.first, id), max(t.next, id+1)
	if t.isDense(id) {
		t.spans[id] = span
	} else {
		t.sparse[id] = nodeEntry{span, t.sparse[id].use}
	}
}

func (t *nodeTable) noteUse(id uint32, use nodeUse) {
	if t.isDense(id) {
		t.uses[id/usesPerWord] |= uint64(use) << (id % usesPerWord * useBits)
	} else {
		t.sparse[id] = nodeEntry{t.sparse[id].Span, t.sparse[id].use | use}
	}
}

func (t *nodeTable) get(id uint32) nodeEntry {
	if int64(id) >= int64(len(t.spans)) {
		return t.sparse[id]
	}
	use := nodeUse(t.uses[id/usesPerWord] >> (id % usesPerWord * useBits))
	return nodeEntry{t.spans[id], use & (usedByNode | usedAsRoot)}
}

// all visits the numbers that are defined or used, in order.
func (t *nodeTable) all() iter.Seq2[uint32, nodeEntry] {
	return func(yield func(uint32, nodeEntry) bool) {
		for id := range uint32(len(t.spans)) {
			if entry := t.get(id); entry != (nodeEntry{}) && !yield(id, entry) {
				return
			}
		}
		for _, id := range slices.Sorted(maps.Keys(t.sparse)) {
			if !yield(id, t.sparse[id]) {
				return
			}
		}
	}
}
