package interp

import "github.com/llpass/llpass/framework/ir"

// maxCells bounds the registers of one value.
const maxCells = 1 << 16

// A shape says where the cells of a value lie in memory.
type shape struct {
	pieces []piece // one for each cell
	size   uint64  // the bytes that a store writes
}

type piece struct {
	bit   uint64 // where it starts
	width int    // its bits
	span  int    // the bits that a store writes: more than width where that is not whole bytes
	raw   bool   // of a byte type, in which poison does not spread
}

// width returns the bits of a scalar. Tokens and the like count as one word.
func (m *machine) width(t *ir.Type) int {
	switch t.Kind() {
	case ir.IntKind, ir.FloatKind, ir.ByteKind:
		return t.Bits()
	case ir.PointerKind:
		if t == ir.Ptr {
			return m.pointerBits
		}
		return int(m.layout.BitsOf(t))
	}
	return 64
}

// cells returns the number of registers that a value of type t takes.
func (m *machine) cells(t *ir.Type) int32 {
	switch t.Kind() {
	case ir.VoidKind:
		return 0
	case ir.ArrayKind, ir.VectorKind, ir.StructKind:
		return int32(len(m.shapeOf(t).pieces))
	}
	return cellsFor(m.width(t))
}

// locate returns the type and the first cell of the element of t at a path.
func (m *machine) locate(t *ir.Type, path ...int) (elem *ir.Type, first int32) {
	for _, index := range path {
		if t.Kind() != ir.StructKind {
			first += int32(index) * m.cells(t.Elem())
		} else {
			for i := range index {
				first += m.cells(t.Field(i))
			}
		}
		t = t.Field(index)
	}
	return t, first
}

func (m *machine) shapeOf(t *ir.Type) *shape {
	if s := m.shapes[t]; s != nil {
		return s
	}
	if t.IsScalable() {
		stop(Unsupported, "scalable vectors")
	}
	s := &shape{size: uint64(m.layout.StoreSizeOf(t))}
	m.addPieces(s, t, 0, false)
	m.shapes[t] = s
	return s
}

func (m *machine) addPieces(s *shape, t *ir.Type, bit uint64, packed bool) {
	if len(s.pieces) > maxCells || (t.IsVector() || t.IsAggregate()) && t.Len() > maxCells {
		stop(Unsupported, "a value with more than %d elements", maxCells)
	}
	switch {
	case t.IsVector():
		for i := range t.Len() {
			m.addPieces(s, t.Elem(), bit+uint64(i*m.width(t.Elem())), true)
		}
	case t.IsAggregate():
		for i := range t.Len() {
			m.addPieces(s, t.Field(i), bit+8*uint64(m.layout.OffsetOf(t, i)), false)
		}
	default:
		for rest := m.width(t); rest > 0; rest, bit = rest-64, bit+64 {
			p := piece{bit, min(rest, 64), min(rest, 64), t.Kind() == ir.ByteKind}
			if !packed {
				p.span = (p.width + 7) &^ 7
			}
			s.pieces = append(s.pieces, p)
		}
	}
}

// encode writes a value over the whole of to. Padding becomes undef.
func (s *shape) encode(to bytesAt, cells []cell) {
	to.fill(undefByte)
	for i, p := range s.pieces {
		putBits(to.data, p.bit, p.span, cells[i].bits)
		putBits(to.shadow, p.bit, p.span, cells[i].undef)
	}
}

func (s *shape) decode(cells []cell, from bytesAt) {
	for i, p := range s.pieces {
		cells[i] = cell{getBits(from.data, p.bit, p.width), getBits(from.shadow, p.bit, p.width)}
		if !p.raw {
			cells[i] = cells[i].orPoison()
		}
	}
}

func putBits(to []byte, bit uint64, width int, x uint64) {
	for width > 0 {
		shift := int(bit % 8)
		n := min(width, 8-shift)
		mask := byte(lowBits(n) << shift)
		to[bit/8] = to[bit/8]&^mask | byte(x<<shift)&mask
		x, bit, width = x>>n, bit+uint64(n), width-n
	}
}

func getBits(from []byte, bit uint64, width int) (x uint64) {
	for done := 0; done < width; {
		shift := int(bit % 8)
		x |= uint64(from[bit/8]>>shift) << done
		done, bit = done+8-shift, bit+uint64(8-shift)
	}
	return x & lowBits(width)
}

// undefOf returns undef of type t.
func (m *machine) undefOf(t *ir.Type) []cell {
	cells := make([]cell, m.cells(t))
	for i, p := range m.shapeOf(t).pieces[:len(cells)] {
		cells[i].undef = lowBits(p.width)
	}
	return cells
}
