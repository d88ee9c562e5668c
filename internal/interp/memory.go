package interp

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// bytesAt is a stretch of memory. Each byte of shadow holds the undef bits of a byte of data.
type bytesAt struct{ data, shadow []byte }

var undefByte = cell{undef: 0xff}

func makeBytes(size uint64) bytesAt {
	both := make([]byte, 2*size)
	return bytesAt{both[:size:size], both[size:]}
}

func (b bytesAt) slice(offset, size uint64) bytesAt {
	return bytesAt{b.data[offset : offset+size], b.shadow[offset : offset+size]}
}

func (b bytesAt) clone() bytesAt { return bytesAt{slices.Clone(b.data), slices.Clone(b.shadow)} }

func (b bytesAt) copyFrom(from bytesAt) {
	copy(b.data, from.data)
	copy(b.shadow, from.shadow)
}

func (b bytesAt) fill(c cell) {
	fill(b.data, byte(c.bits))
	fill(b.shadow, byte(c.undef))
}

func (b bytesAt) cell(offset uint64, size int) cell {
	if size == 8 {
		return cell{binary.LittleEndian.Uint64(b.data[offset:]), binary.LittleEndian.Uint64(b.shadow[offset:])}
	}
	return cell{getBits(b.data, 8*offset, 8*size), getBits(b.shadow, 8*offset, 8*size)}
}

func (b bytesAt) setCell(offset uint64, size int, c cell) {
	putBits(b.data, 8*offset, 8*size, c.bits)
	putBits(b.shadow, 8*offset, 8*size, c.undef)
}

// A region is a kind of object. Each numbers its own, so that a pass which removes
// a stack slot moves no global and nothing on the heap.
type region uint8

const (
	globalRegion region = iota
	heapRegion
	stackRegion
	regions
)

// An addressSpace says how addresses are made. From the top, an address holds a
// generation, the index of its object and an offset. An object starts in the middle
// of its offsets, so that a pointer may stray to either side and come back. The
// generation changes when an index is used again, which catches stale pointers.
type addressSpace struct {
	pointerBits int
	offsetBits  uint8
	indexMask   uint64
	generations uint64 // a mask
}

const generationUnit = 1 << 56

func newAddressSpace(pointerBits int) addressSpace {
	if pointerBits == 64 {
		return addressSpace{64, 32, 1<<24 - 1, 127 * generationUnit}
	}
	return addressSpace{pointerBits, 20, 1<<12 - 1, 0}
}

func (s *addressSpace) index(address uint64) uint64 {
	return address >> (s.offsetBits & 63) & s.indexMask
}

func (s *addressSpace) maxSize() uint64 { return 1 << (s.offsetBits - 1) }

// offset returns how far an address is from the start of its object.
func (s *addressSpace) offset(address uint64) int64 {
	return int64(address&(2*s.maxSize()-1) - s.maxSize())
}

// An object is a global, a block of the heap or a stack slot.
type object struct {
	base uint64
	size uint64

	// Accesses within these sizes need no further thought. They are 0 while the
	// object is dead or has yet to be filled, and until a global is first written.
	readable, writable uint64
	bytesAt

	region region
	state  objectState
	birth  uint64    // when its present life began, or 0 for a global
	site   *ir.Value // the alloca
	global *global
}

type objectState uint8

const (
	live    objectState = iota
	dormant             // a stack slot outside its lifetime
	freed
)

func (o *object) holds(offset, size uint64) bool { return offset <= o.size && size <= o.size-offset }

func (o *object) setState(state objectState) {
	o.state, o.readable, o.writable = state, 0, 0
	if state == live {
		o.readable, o.writable = o.size, o.size
	}
}

func (o *object) String() string {
	switch {
	case o.global != nil:
		return "@" + o.global.name
	case o.region == heapRegion:
		return "a heap block"
	case o.site != nil:
		return "the stack slot " + o.site.Ref()
	}
	return "a stack slot"
}

// noObject fills the gaps of the table. Null is in its range.
var noObject = &object{state: freed}

type memory struct {
	addressSpace
	objects   []*object
	stack     []*object // those from stackTop up are spare
	stackTop  int
	stackSkip int // numbers left unused, to move the stack
	heapCount int
	spareHeap []*object
	used      int64
	maxUsed   int64
	births    uint64
	watching  bool // every access must be shown to the watches
}

// objectOverhead is what an object counts for beyond its bytes.
const objectOverhead = 64

// objectAt returns the object whose range holds an address, whatever its generation.
func (m *memory) objectAt(address uint64) *object {
	if i := m.index(address); i < uint64(len(m.objects)) {
		return m.objects[i]
	}
	return noObject
}

// owner is objectAt, but returns nil if that is not the object that the address came from.
func (m *memory) owner(address uint64) *object {
	if o := m.objectAt(address); o != noObject && o.base>>m.offsetBits == address>>m.offsetBits {
		return o
	}
	return nil
}

func (m *memory) newObject(r region, number int) *object {
	index := (number+1)*int(regions) + int(r)
	if uint64(index) > m.indexMask {
		stop(Limit, "too many objects for %d-bit pointers", m.pointerBits)
	}
	for len(m.objects) <= index {
		m.objects = append(m.objects, noObject)
	}
	m.objects[index] = &object{base: uint64(index)<<m.offsetBits + m.maxSize(), region: r}
	return m.objects[index]
}

func (m *memory) reserve(size uint64) {
	if size >= m.maxSize() {
		stop(Limit, "an object of %d bytes is too large", size)
	}
	if m.used += int64(size) + objectOverhead; m.used > m.maxUsed {
		stop(Limit, "more than %d bytes of memory", m.maxUsed)
	}
}

// revive makes o a new object, which holds undef.
func (m *machine) revive(o *object, size uint64) {
	m.reserve(size)
	m.spend(size)
	if size > uint64(cap(o.data)) {
		o.bytesAt = makeBytes(size)
	}
	o.size, o.bytesAt = size, o.slice(0, size)
	o.base = o.base&^m.generations | (o.base+generationUnit)&m.generations
	m.bringToLife(o)
}

func (m *memory) bringToLife(o *object) {
	m.births++
	o.birth = m.births
	o.fill(undefByte)
	o.setState(live)
}

// maxSpareSize is the largest buffer that a dead object keeps for the next.
const maxSpareSize = 1 << 12

func (m *memory) release(o *object) {
	m.used -= int64(o.size) + objectOverhead
	o.setState(freed)
	if o.size > maxSpareSize {
		o.bytesAt = bytesAt{}
	}
}

func (m *machine) push(size uint64, site *ir.Value) *object {
	if m.stackTop == len(m.stack) {
		m.stack = append(m.stack, m.newObject(stackRegion, m.stackSkip+m.stackTop))
	}
	o := m.stack[m.stackTop]
	m.revive(o, size)
	o.site = site
	m.stackTop++
	return o
}

func (m *memory) popTo(top int) {
	for ; m.stackTop > top; m.stackTop-- {
		m.release(m.stack[m.stackTop-1])
	}
}

func (m *machine) allocate(size uint64) *object {
	var o *object
	if n := len(m.spareHeap); n > 0 {
		o, m.spareHeap = m.spareHeap[n-1], m.spareHeap[:n-1]
	} else {
		o = m.newObject(heapRegion, m.heapCount)
		m.heapCount++
	}
	m.revive(o, size)
	return o
}

// heapBlock returns the block that is to be freed or resized.
func (m *machine) heapBlock(address uint64) *object {
	o := m.owner(address)
	if m.objectAt(address).region == heapRegion && (o == nil || o.state == freed) {
		stop(Undefined, "a heap block is freed twice")
	}
	if o == nil || o.region != heapRegion || o.base != address {
		stop(Undefined, "freeing %s, which is not the start of a heap block", m.describeAddress(address))
	}
	return o
}

func (m *machine) free(address uint64) {
	if address != 0 {
		o := m.heapBlock(address)
		m.release(o)
		m.spareHeap = append(m.spareHeap, o)
	}
}

// forget drops the heap and the stack.
func (m *memory) forget() {
	if len(m.stack)+m.heapCount > 0 {
		for i, o := range m.objects {
			if o.region != globalRegion {
				m.objects[i] = noObject
			}
		}
	}
	m.stack, m.stackTop, m.spareHeap, m.heapCount, m.used = m.stack[:0], 0, nil, 0, 0
	m.watching = false
}

func (m *memory) describeAddress(address uint64) string {
	o := m.owner(address)
	switch {
	case address == 0:
		return "null"
	case o == nil:
		return fmt.Sprintf("%#x", address)
	case address == o.base:
		return o.String()
	}
	return fmt.Sprintf("%s%+d", o, m.offset(address))
}
