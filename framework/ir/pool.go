package ir

import (
	"encoding/binary"
	"sync"
	"unsafe"
)

// A pool makes types, constants and metadata unique. What mentions a module's
// types, globals or nodes lives in that module's pool, and is freed with it. The
// nil pool holds the rest.
type pool struct {
	types  table[*Type]
	consts table[*Value]
	nodes  table[*node]
	module *Module
}

var universe pool

func (p *pool) orUniverse() *pool {
	if p == nil {
		return &universe
	}
	return p
}

type table[T any] struct {
	mu      sync.RWMutex
	entries map[string]T
}

// intern returns the entry under key, which create makes if there is none.
func (t *table[T]) intern(key []byte, create func() T) T {
	t.mu.RLock()
	entry, ok := t.entries[string(key)]
	t.mu.RUnlock()
	if ok {
		return entry
	}
	made := create() // outside the lock, as it may intern its parts
	t.mu.Lock()
	defer t.mu.Unlock()
	if entry, ok := t.entries[string(key)]; ok {
		return entry
	}
	if t.entries == nil {
		t.entries = map[string]T{}
	}
	t.entries[string(key)] = made
	return made
}

// appendIdentity adds an address to a key. The entry must keep p alive.
func appendIdentity[T any](key []byte, p *T) []byte {
	return binary.LittleEndian.AppendUint64(key, uint64(uintptr(unsafe.Pointer(p))))
}
