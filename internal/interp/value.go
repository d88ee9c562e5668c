package interp

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// A cell is up to 64 bits of a value, extended with zeros. An undef bit is set in
// undef and clear in bits. A bit that is set in both is poison, and in a register
// all 64 then are. Memory uses the same code, so loads and stores only copy.
type cell struct{ bits, undef uint64 }

var poison = cell{^uint64(0), ^uint64(0)}

func (c cell) isPoison() bool { return c.bits&c.undef != 0 }

// orPoison spreads any poison over the whole cell.
func (c cell) orPoison() cell {
	if c.isPoison() {
		return poison
	}
	return c
}

// flaw names what is wrong with a cell that is not defined.
func (c cell) flaw() string {
	if c.isPoison() {
		return "poison"
	}
	return "undef"
}

func boolCell(b bool) cell {
	if b {
		return cell{bits: 1}
	}
	return cell{}
}

func lowBits(width int) uint64 { return ^uint64(0) >> (64 - min(width, 64)) }

func signExtend(x uint64, width int) int64 { return int64(x) << (64 - width) >> (64 - width) }

func cellsFor(width int) int32 { return int32(width+63) / 64 }

func anyPoison(cells []cell) bool { return slices.ContainsFunc(cells, cell.isPoison) }

func allDefined(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return c.undef != 0 })
}

func fill[T any](s []T, x T) {
	if len(s) == 0 {
		return
	}
	s[0] = x
	for n := 1; n < len(s); n *= 2 {
		copy(s[n:], s[:n])
	}
}

// joinCells returns the bits and the undef bits of a scalar as unsigned numbers.
func joinCells(cells []cell) (bits, undef *big.Int) {
	bits, undef = new(big.Int), new(big.Int)
	var word big.Int
	for _, c := range slices.Backward(cells) {
		bits.Lsh(bits, 64).Or(bits, word.SetUint64(c.bits))
		undef.Lsh(undef, 64).Or(undef, word.SetUint64(c.undef))
	}
	return bits, undef
}

// word returns 64 bits of an unsigned number, from bit 64*i up.
func word(x *big.Int, i int) uint64 {
	if i == 0 && x.IsUint64() {
		return x.Uint64()
	}
	return wrap(new(big.Int).Rsh(x, uint(64*i)), 64).Uint64()
}

// A Value is what an instruction or a function gave.
type Value struct {
	typ   *ir.Type
	cells []cell
	m     *machine
}

// Type returns the value's type.
func (v Value) Type() *ir.Type { return v.typ }

// IsPoison reports whether any part of v is poison.
func (v Value) IsPoison() bool { return anyPoison(v.cells) }

// IsUndef reports whether v has undef bits, which read as zeros, and no poison.
func (v Value) IsUndef() bool { return !allDefined(v.cells) && !v.IsPoison() }

// Uint64 returns the low 64 bits of a number, or an address.
func (v Value) Uint64() uint64 { return v.cells[0].bits }

// Int64 is like Uint64, but extends the sign.
func (v Value) Int64() int64 { return signExtend(v.Uint64(), min(v.m.width(v.typ), 64)) }

// BigInt returns an integer of any width as a signed number.
func (v Value) BigInt() *big.Int {
	bits, _ := joinCells(v.cells)
	return signed(bits, v.m.width(v.typ))
}

// Float64 returns a floating-point number, rounded if it is wider.
func (v Value) Float64() float64 {
	bits, _ := joinCells(v.cells)
	return formatOf(v.typ).toFloat64(bits)
}

// Elem returns element i of a vector, an array or a struct.
func (v Value) Elem(i int) Value {
	t, first := v.m.locate(v.typ, i)
	return Value{t, v.cells[first : first+v.m.cells(t)], v.m}
}

// String spells v much as IR does, without its type.
func (v Value) String() string {
	switch {
	case v.typ == nil:
		return "void"
	case v.typ.IsVector():
		return "<" + v.elems() + ">"
	case v.typ.IsAggregate():
		return "{" + v.elems() + "}"
	case v.IsPoison():
		return "poison"
	case v.IsUndef():
		bits, undef := joinCells(v.cells)
		if undef.Cmp(ones(v.m.width(v.typ))) == 0 {
			return "undef"
		}
		return fmt.Sprintf("%#x with the bits %#x undef", bits, undef)
	case v.typ == ir.I1:
		return strconv.FormatBool(v.Uint64() != 0)
	case v.typ.IsPointer():
		return v.m.describeAddress(v.Uint64())
	case v.typ.IsFloat():
		return strconv.FormatFloat(v.Float64(), 'g', -1, 64)
	}
	return v.BigInt().String()
}

func (v Value) elems() string {
	elems := make([]string, v.typ.Len())
	for i := range elems {
		elems[i] = v.Elem(i).String()
	}
	return strings.Join(elems, ", ")
}
