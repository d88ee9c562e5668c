package ir

import (
	"slices"
	"sync"
)

// A slab hands out zeroed elements from chunks that outlive a function, so that
// a run over a module allocates little more than its largest functions need.
type slab[T any] struct {
	chunks [][]T
	filled int // chunks handed out, the one that free is in included
	free   []T
}

const (
	firstChunk   = 32
	largestChunk = 1024
)

func (s *slab[T]) one() *T {
	if len(s.free) == 0 {
		s.refill(1)
	}
	p := &s.free[0]
	s.free = s.free[1:]
	return p
}

func (s *slab[T]) many(n int) []T {
	if n > len(s.free) {
		if n > largestChunk/4 {
			return make([]T, n)
		}
		s.refill(n)
	}
	run := s.free[:n:n]
	s.free = s.free[n:]
	return run
}

func (s *slab[T]) refill(n int) {
	for s.free = nil; len(s.free) < n; s.filled++ {
		if s.filled == len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, min(firstChunk<<min(s.filled, 8), largestChunk)))
		}
		s.free = s.chunks[s.filled]
	}
}

func (s *slab[T]) reset() {
	for i, chunk := range s.chunks[:s.filled] {
		if i == s.filled-1 {
			chunk = chunk[:len(chunk)-len(s.free)]
		}
		clear(chunk)
	}
	s.filled, s.free = 0, nil
}

// An arena is the storage of one function.
type arena struct {
	fn Func
	storage
	numbering numbering
	names     nameTable[int] // for makeNamesUnique: the last number tried after each

	trees      int // how many dominator trees are in these
	treeNodes  slab[domNode]
	treeBlocks slab[*Block]
}

// storage holds a function's code.
type storage struct {
	values      slab[Value]
	operands    slab[operand]
	blocks      slab[Block]
	succs       slab[succ]
	preds       slab[Edge]
	calls       slab[call]
	attrs       slab[Attrs]
	attachments slab[attachment]
	records     slab[Record]
	recordCalls slab[recordCall]
	described   slab[*Value]
}

// A freeList keeps objects for reuse. Unlike a sync.Pool it survives garbage
// collection and is not split by processor, so a big arena is not built twice.
type freeList[T any] struct {
	mu    sync.Mutex
	items []*T
}

func (l *freeList[T]) get() *T {
	l.mu.Lock()
	defer l.mu.Unlock()
	if n := len(l.items); n > 0 {
		item := l.items[n-1]
		l.items = l.items[:n-1]
		return item
	}
	return new(T)
}

func (l *freeList[T]) put(item *T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

func (a *arena) reset() {
	a.values.reset()
	a.operands.reset()
	a.blocks.reset()
	a.succs.reset()
	a.preds.reset()
	a.calls.reset()
	a.attrs.reset()
	a.attachments.reset()
	a.records.reset()
	a.recordCalls.reset()
	a.described.reset()
	a.treeNodes.reset()
	a.treeBlocks.reset()
	a.trees = 0
}

// zeroed returns s with length n and every element zero, reusing its storage.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	s = s[:n]
	clear(s)
	return s
}

// appendDoubling leaves less garbage than append, which grows long lists by a quarter.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}
