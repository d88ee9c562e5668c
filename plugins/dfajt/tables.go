package dfajt

import (
	"slices"
	"sync"
)

// tables is the storage that one plan after another, and one function after another, reuses.
type tables struct {
	spots stock[spot]
	nodes stock[node]
	facts stock[facts]
	plan  plan
	flow  flow

	glance machine // for quick looks
}

var spareTables = sync.Pool{New: func() any { return new(tables) }}

// A stock hands out objects that it has handed out before. They come as they
// were left, so that the taker can keep the room of their slices.
type stock[T any] struct {
	chunks []*[chunkSize]T
	used   int
}

const chunkSize = 32

func (s *stock[T]) take() *T {
	if s.used == len(s.chunks)*chunkSize {
		s.chunks = append(s.chunks, new([chunkSize]T))
	}
	item := &s.chunks[s.used/chunkSize][s.used%chunkSize]
	s.used++
	return item
}

// newPlan returns an empty plan for a machine in a function of so many blocks. It ends the life of the last plan.
func (t *tables) newPlan(m *machine, blocks int) *plan {
	t.spots.used, t.nodes.used, t.facts.used = 0, 0, 0
	p := &t.plan
	*p = plan{
		machine: m, places: slices.Grow(p.places[:0], blocks)[:blocks],
		region: p.region[:0], nodes: p.nodes[:0], entries: p.entries[:0], reached: p.reached[:0],
	}
	return p
}

// zeroed returns s with length n and every element zero, reusing its storage.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }

// emptied returns an empty map, which is m if that exists.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil {
		return map[K]V{}
	}
	clear(m)
	return m
}
