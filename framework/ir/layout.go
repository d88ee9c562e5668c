package ir

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A DataLayout gives the sizes and alignments of a module's target, in bytes
// unless a name says bits. For a scalable type they are those at vscale 1, and for
// a type that is not sized, 0.
type DataLayout struct {
	bigEndian                              bool
	ints, floats, vectors                  []widthAlign
	pointers                               []pointerLayout
	vectorsAsElements                      bool // a vector is aligned as its elements are
	spaceNames                             map[string]int
	aggregateAlign                         int
	legal, nonIntegral                     []int
	allocaSpace, programSpace, globalSpace int
	structs                                sync.Map // *Type to *structLayout
}

type widthAlign struct{ bits, align int }

type pointerLayout struct{ space, bits, align, indexBits int }

type structLayout struct {
	offsets []int64
	size    int64
	align   int
}

func parseLayout(text string) (*DataLayout, error) {
	l := &DataLayout{
		ints:           []widthAlign{{1, 1}, {8, 1}, {16, 2}, {32, 4}, {64, 4}},
		floats:         []widthAlign{{16, 2}, {32, 4}, {64, 8}, {128, 16}},
		pointers:       []pointerLayout{{0, 64, 8, 64}},
		aggregateAlign: 1,
		spaceNames:     map[string]int{},
	}
	if text == "" {
		return l, nil
	}
	for spec := range strings.SplitSeq(text, "-") {
		if !l.apply(spec) {
			return nil, fmt.Errorf("malformed part %q of the data layout", spec)
		}
	}
	return l, nil
}

func (l *DataLayout) apply(spec string) bool {
	if spec == "" {
		return false
	}
	letter, rest := spec[0], spec[1:]
	switch {
	case letter == 'm' || letter == 'F':
		return true
	case spec == "ve":
		l.vectorsAsElements = true
		return true
	case strings.HasPrefix(spec, "ni:"):
		letter, rest = 'N', spec[3:]
	case letter == 'p':
		rest = strings.TrimLeft(rest, "euzo")
		if before, after, named := strings.Cut(rest, "("); named {
			name, after, _ := strings.Cut(after, ")")
			l.spaceNames[name], _ = strconv.Atoi(before)
			rest = before + after
		}
	}
	var n [5]int
	var all []int
	for field := range strings.SplitSeq(rest, ":") {
		number, err := strconv.ParseUint(cmp.Or(field, "0"), 10, 24)
		if err != nil {
			return false
		}
		all = append(all, int(number))
	}
	copy(n[:], all)
	isAlign := func(n int) bool { return n >= 8 && n&(n-1) == 0 }
	switch letter {
	case 'e', 'E':
		l.bigEndian = letter == 'E'
	case 'i':
		l.ints = withAlign(l.ints, n[0], n[1]/8)
		return isAlign(n[1])
	case 'f':
		l.floats = withAlign(l.floats, n[0], n[1]/8)
		return isAlign(n[1])
	case 'v':
		l.vectors = withAlign(l.vectors, n[0], n[1]/8)
		return isAlign(n[1])
	case 'p':
		l.pointers = slices.DeleteFunc(l.pointers, func(p pointerLayout) bool { return p.space == n[0] })
		l.pointers = append(l.pointers, pointerLayout{n[0], n[1], n[2] / 8, cmp.Or(n[4], n[1])})
		return n[1] > 0 && n[1] <= maxIntBits && n[4] <= n[1] && isAlign(n[2])
	case 'a':
		l.aggregateAlign = max(n[1]/8, 1)
		return n[1] == 0 || isAlign(n[1])
	case 'n':
		l.legal = all
		return slices.Min(all) > 0 && slices.Max(all) <= maxIntBits
	case 'N':
		l.nonIntegral = all
	case 'A':
		l.allocaSpace = n[0]
	case 'P':
		l.programSpace = n[0]
	case 'G':
		l.globalSpace = n[0]
	case 'S', 's':
	default:
		return false
	}
	return true
}

func withAlign(list []widthAlign, width, align int) []widthAlign {
	list = slices.DeleteFunc(list, func(w widthAlign) bool { return w.bits == width })
	list = append(list, widthAlign{width, align})
	slices.SortFunc(list, func(a, b widthAlign) int { return a.bits - b.bits })
	return list
}

// IsBigEndian reports whether the most significant byte comes first in memory.
func (l *DataLayout) IsBigEndian() bool { return l.bigEndian }

// IsLegalInt reports whether the target computes on integers of this width natively.
func (l *DataLayout) IsLegalInt(bits int) bool { return slices.Contains(l.legal, bits) }

// WidestLegalInt returns the width of the widest native integer, or 0 if the layout names none.
func (l *DataLayout) WidestLegalInt() int {
	if len(l.legal) == 0 {
		return 0
	}
	return slices.Max(l.legal)
}

// IsIntegral reports whether pointers of type t have a stable value as integers.
func (l *DataLayout) IsIntegral(t *Type) bool { return !slices.Contains(l.nonIntegral, t.AddrSpace()) }

func (l *DataLayout) pointer(space int) pointerLayout {
	for _, p := range l.pointers {
		if p.space == space {
			return p
		}
	}
	return l.pointer(0)
}

// IndexType returns the integer type in which offsets from a pointer of type t are computed.
func (l *DataLayout) IndexType(t *Type) *Type {
	if width := l.pointer(t.AddrSpace()).indexBits; width != 64 {
		return IntType(width)
	}
	return I64
}

// BitsOf returns the number of bits in a value of type t.
func (l *DataLayout) BitsOf(t *Type) int64 {
	switch t.kind {
	case PointerKind:
		return int64(l.pointer(int(t.count)).bits)
	case VectorKind:
		return int64(t.count) * l.BitsOf(t.elem)
	case ArrayKind, StructKind:
		return 8 * l.SizeOf(t)
	}
	return int64(t.bits)
}

// StoreSizeOf returns the number of bytes that a load or store of a t accesses.
func (l *DataLayout) StoreSizeOf(t *Type) int64 {
	if t.IsAggregate() {
		return l.SizeOf(t)
	}
	return (l.BitsOf(t) + 7) / 8
}

// SizeOf returns the distance between the elements of an array of t.
func (l *DataLayout) SizeOf(t *Type) int64 {
	switch t.kind {
	case ArrayKind:
		return int64(t.count) * l.SizeOf(t.elem)
	case StructKind:
		return alignUp(l.structLayout(t).size, l.AlignOf(t))
	}
	return alignUp(l.StoreSizeOf(t), l.AlignOf(t))
}

func alignUp(n int64, align int) int64 { return (n + int64(align) - 1) &^ (int64(align) - 1) }

// AlignOf returns the alignment that the target's ABI gives t.
func (l *DataLayout) AlignOf(t *Type) int {
	exact := l.floats
	switch t.kind {
	case IntKind, ByteKind:
		for _, w := range l.ints {
			if w.bits >= t.bits {
				return w.align
			}
		}
		return l.ints[len(l.ints)-1].align
	case PointerKind:
		return l.pointer(int(t.count)).align
	case ArrayKind:
		return l.AlignOf(t.elem)
	case StructKind:
		if t.packed {
			return 1
		}
		return max(l.structLayout(t).align, l.aggregateAlign)
	case VectorKind:
		if l.vectorsAsElements {
			return l.AlignOf(t.elem)
		}
		exact = l.vectors
	}
	for _, w := range exact {
		if int64(w.bits) == l.BitsOf(t) {
			return w.align
		}
	}
	return 1 << bits.Len64(uint64(max(l.StoreSizeOf(t), 1)-1))
}

// OffsetOf returns where field or element i of a struct or an array starts.
func (l *DataLayout) OffsetOf(t *Type, i int) int64 {
	if t.kind == StructKind {
		return l.structLayout(t).offsets[i]
	}
	return int64(i) * l.SizeOf(t.elem)
}

func (l *DataLayout) structLayout(t *Type) *structLayout {
	if known, ok := l.structs.Load(t); ok {
		return known.(*structLayout)
	}
	s := &structLayout{offsets: make([]int64, len(t.fields)), align: 1}
	for i, field := range t.fields {
		if !t.packed {
			align := l.AlignOf(field)
			s.size, s.align = alignUp(s.size, align), max(s.align, align)
		}
		s.offsets[i] = s.size
		s.size += l.SizeOf(field)
	}
	s.size = alignUp(s.size, s.align)
	l.structs.Store(t, s)
	return s
}
