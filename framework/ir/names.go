package ir

import "hash/maphash"

// A nameTable is a map from the local names of one function. With a Go map, each name of a
// huge function is a miss in the processor's cache. Here only small slots are scattered, and
// the entries lie in the order of the text, which mostly mentions what it has just defined.
type nameTable[T any] struct {
	slots   []nameSlot // a power of two, at most half of them taken
	entries []nameEntry[T]
}

type nameSlot struct {
	hash  uint32
	entry uint32 // one more than its index, or 0 if the slot is free
}

type nameEntry[T any] struct {
	name  string
	value T
}

var nameSeed = maphash.MakeSeed()

// slotFor returns the slot that has name, or else the free one where it belongs.
func (t *nameTable[T]) slotFor(name string) (slot *nameSlot, hash uint32) {
	if t.slots == nil {
		t.slots = make([]nameSlot, 64)
	}
	hash = uint32(maphash.String(nameSeed, name))
	for i := hash; ; i++ {
		slot = &t.slots[int(i)&(len(t.slots)-1)]
		if slot.entry == 0 || slot.hash == hash && t.entries[slot.entry-1].name == name {
			return slot, hash
		}
	}
}

// get returns the zero T for a name that is absent.
func (t *nameTable[T]) get(name string) (value T) {
	if slot, _ := t.slotFor(name); slot.entry != 0 {
		return t.entries[slot.entry-1].value
	}
	return value
}

// add returns the place of a name's value, until the next add, and whether the name is new.
func (t *nameTable[T]) add(name string) (value *T, isNew bool) {
	slot, hash := t.slotFor(name)
	if slot.entry != 0 {
		return &t.entries[slot.entry-1].value, false
	}
	n := len(t.entries)
	t.entries = appendDoubling(t.entries, nameEntry[T]{name: name})
	*slot = nameSlot{hash, uint32(n + 1)}
	if 2*len(t.entries) > len(t.slots) {
		t.doubleSlots()
	}
	return &t.entries[n].value, true
}

func (t *nameTable[T]) set(name string, value T) {
	place, _ := t.add(name)
	*place = value
}

func (t *nameTable[T]) doubleSlots() {
	old := t.slots
	t.slots = make([]nameSlot, 2*len(old))
	for _, slot := range old {
		if slot.entry == 0 {
			continue
		}
		i := int(slot.hash) & (len(t.slots) - 1)
		for t.slots[i].entry != 0 {
			i = (i + 1) & (len(t.slots) - 1)
		}
		t.slots[i] = slot
	}
}

// empty keeps the room for the next function, unless clearing that would be most of its cost.
func (t *nameTable[T]) empty() {
	const slotsAlwaysKept, slotsPerName = 1024, 64
	switch {
	case len(t.entries) == 0:
	case len(t.slots) > slotsAlwaysKept+slotsPerName*len(t.entries):
		*t = nameTable[T]{}
	default:
		clear(t.slots)
		clear(t.entries)
		t.entries = t.entries[:0]
	}
}
