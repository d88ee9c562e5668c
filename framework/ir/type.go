package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/llpass/llpass/internal/source"
)

// A Kind is a family of types.
type Kind uint8

// The kinds of type.
const (
	VoidKind Kind = iota
	IntKind
	FloatKind
	PointerKind
	ArrayKind
	VectorKind
	StructKind
	FuncKind
	LabelKind
	MetadataKind
	TokenKind
	TargetKind // target("..."), x86_amx and x86_mmx
	ByteKind   // b8 and the like, from LLVM 23: a copy of memory, in which each bit may be poison or part of a pointer
)

// A Type is an LLVM type. Types are unique, so == compares them.
type Type struct {
	kind     Kind
	packed   bool
	variadic bool
	scalable bool
	named    bool
	bodiless bool // an opaque struct
	hasPtr   bool // spelled with "ptr", which LLVM 14 does not read
	bits     int
	count    uint64  // of elements, or a pointer's address space
	elem     *Type   // also a function's result and a typed pointer's pointee
	fields   []*Type // also a function's parameters
	text     string
	pool     *pool
	pointer  atomic.Pointer[Type] // the typed pointer to this type
	small    *[smallInts]atomic.Pointer[Value]
}

// Common types. In a module with typed pointers, Ptr is printed as i8*.
var (
	Void = &Type{kind: VoidKind, text: "void"}
	I1   = IntType(1)
	I8   = IntType(8)
	I16  = IntType(16)
	I32  = IntType(32)
	I64  = IntType(64)
	F32  = &Type{kind: FloatKind, bits: 32, text: "float"}
	F64  = &Type{kind: FloatKind, bits: 64, text: "double"}
	Ptr  = PointerType(0)
)

var (
	halfType     = &Type{kind: FloatKind, bits: 16, text: "half"}
	bfloatType   = &Type{kind: FloatKind, bits: 16, text: "bfloat"}
	fp80Type     = &Type{kind: FloatKind, bits: 80, text: "x86_fp80"}
	fp128Type    = &Type{kind: FloatKind, bits: 128, text: "fp128"}
	ppc128Type   = &Type{kind: FloatKind, bits: 128, text: "ppc_fp128"}
	labelType    = &Type{kind: LabelKind, text: "label"}
	metadataType = &Type{kind: MetadataKind, text: "metadata"}
	tokenType    = &Type{kind: TokenKind, text: "token"}
	amxType      = &Type{kind: TargetKind, bits: 8192, text: "x86_amx"}
	mmxType      = &Type{kind: TargetKind, bits: 64, text: "x86_mmx"}
)

const maxIntBits = 1 << 23

// IntType returns the integer type of the given width.
func IntType(bits int) *Type {
	if bits < 1 || bits > maxIntBits {
		panic(fmt.Sprintf("ir: no integer type has %d bits", bits))
	}
	var key [12]byte
	text := strconv.AppendInt(append(key[:0], 'i'), int64(bits), 10)
	return universe.types.intern(text, func() *Type {
		return &Type{kind: IntKind, bits: bits, text: string(text), small: new([smallInts]atomic.Pointer[Value])}
	})
}

func byteType(bits int) *Type {
	return internType(&Type{kind: ByteKind, bits: bits}, "b"+strconv.Itoa(bits))
}

// PointerType returns the pointer type of an address space.
func PointerType(addrSpace int) *Type {
	return internType(&Type{kind: PointerKind, count: uint64(addrSpace), hasPtr: true}, "ptr"+addrSpaceText(addrSpace))
}

func addrSpaceText(addrSpace int) string {
	if addrSpace == 0 {
		return ""
	}
	return " addrspace(" + strconv.Itoa(addrSpace) + ")"
}

func typedPointer(elem *Type, addrSpace int) *Type {
	if known := elem.pointer.Load(); known != nil && addrSpace == 0 {
		return known
	}
	t := internType(&Type{kind: PointerKind, count: uint64(addrSpace), elem: elem}, elem.text+addrSpaceText(addrSpace)+"*")
	if addrSpace == 0 {
		elem.pointer.Store(t)
	}
	return t
}

// ArrayType returns [n x elem].
func ArrayType(n int, elem *Type) *Type { return arrayType(uint64(n), elem) }

func arrayType(n uint64, elem *Type) *Type {
	return internType(&Type{kind: ArrayKind, count: n, elem: elem}, "["+strconv.FormatUint(n, 10)+" x "+elem.text+"]")
}

// VectorType returns <n x elem>.
func VectorType(n int, elem *Type) *Type { return vectorType(uint64(n), elem, false) }

func vectorType(n uint64, elem *Type, scalable bool) *Type {
	open := "<"
	if scalable {
		open = "<vscale x "
	}
	return internType(&Type{kind: VectorKind, count: n, elem: elem, scalable: scalable},
		open+strconv.FormatUint(n, 10)+" x "+elem.text+">")
}

// StructType returns the unnamed, unpacked struct of the given fields.
func StructType(fields ...*Type) *Type { return structType(fields, false) }

func structType(fields []*Type, packed bool) *Type {
	text := "{}"
	if len(fields) > 0 {
		text = "{ " + joinTypes(fields) + " }"
	}
	if packed {
		text = "<" + text + ">"
	}
	return internType(&Type{kind: StructKind, fields: slices.Clone(fields), packed: packed}, text)
}

// FuncType returns the type of a function.
func FuncType(result *Type, params []*Type, variadic bool) *Type {
	list := joinTypes(params)
	if variadic {
		list = strings.TrimPrefix(list+", ...", ", ")
	}
	return internType(&Type{kind: FuncKind, elem: result, fields: slices.Clone(params), variadic: variadic},
		result.text+" ("+list+")")
}

func joinTypes(types []*Type) string {
	var text strings.Builder
	for i, t := range types {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(t.text)
	}
	return text.String()
}

func internType(t *Type, text string) *Type {
	t.text = text
	if t.elem != nil {
		t.pool, t.hasPtr = t.elem.pool, t.elem.hasPtr
	}
	for _, field := range t.fields {
		t.pool, t.hasPtr = cmp.Or(t.pool, field.pool), t.hasPtr || field.hasPtr
	}
	return t.pool.orUniverse().types.intern([]byte(text), func() *Type { return t })
}

// Kind returns the family that t belongs to.
func (t *Type) Kind() Kind { return t.kind }

// String returns t as IR spells it.
func (t *Type) String() string { return t.text }

// IsInt reports whether t is an integer type. A vector of integers is not.
func (t *Type) IsInt() bool { return t.kind == IntKind }

// IsFloat reports whether t is a floating-point type. A vector of them is not.
func (t *Type) IsFloat() bool { return t.kind == FloatKind }

// IsPointer reports whether t is a pointer type. A vector of pointers is not.
func (t *Type) IsPointer() bool { return t.kind == PointerKind }

// IsVector reports whether t is a vector type.
func (t *Type) IsVector() bool { return t.kind == VectorKind }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.kind == ArrayKind || t.kind == StructKind }

// IsPacked reports whether t is a struct without padding.
func (t *Type) IsPacked() bool { return t.packed }

// IsVariadic reports whether t is a function type that ends in "...".
func (t *Type) IsVariadic() bool { return t.variadic }

// IsScalable reports whether t's size is a multiple of vscale.
func (t *Type) IsScalable() bool {
	switch t.kind {
	case ArrayKind:
		return t.elem.IsScalable()
	case StructKind: // such a struct holds nothing else
		return len(t.fields) > 0 && t.fields[0].IsScalable()
	}
	return t.scalable
}

// IsSized reports whether a value of type t can be kept in memory.
func (t *Type) IsSized() bool {
	switch t.kind {
	case IntKind, FloatKind, PointerKind, VectorKind, TargetKind, ByteKind:
		return true
	case ArrayKind:
		return t.elem.IsSized()
	case StructKind:
		if t.named { // settled when the module was read
			return !t.bodiless
		}
		return !slices.ContainsFunc(t.fields, func(field *Type) bool { return !field.IsSized() })
	}
	return false
}

// Bits returns the width of an integer, byte or floating-point type, and otherwise 0.
// The width of a pointer is in the [DataLayout].
func (t *Type) Bits() int {
	if t.kind == TargetKind {
		return 0
	}
	return t.bits
}

// Name returns the name of a named struct, and otherwise "".
func (t *Type) Name() string {
	if !t.named {
		return ""
	}
	return source.Unquote(t.text[1:])
}

// AddrSpace returns the address space of a pointer or a vector of pointers.
func (t *Type) AddrSpace() int {
	if t = t.Scalar(); t.kind != PointerKind {
		return 0
	}
	return int(t.count)
}

// Len returns the number of elements of an array or vector, of fields of a
// struct, or of parameters of a function type.
func (t *Type) Len() int {
	if t.kind == ArrayKind || t.kind == VectorKind {
		return int(t.count)
	}
	return len(t.fields)
}

// Elem returns the element type of an array or vector, and otherwise nil.
func (t *Type) Elem() *Type {
	if t.kind == ArrayKind || t.kind == VectorKind {
		return t.elem
	}
	return nil
}

// Field returns the type of field, element or parameter i.
func (t *Type) Field(i int) *Type {
	if elem := t.Elem(); elem != nil {
		return elem
	}
	return t.fields[i]
}

// Result returns what a function type returns, and otherwise nil.
func (t *Type) Result() *Type {
	if t.kind != FuncKind {
		return nil
	}
	return t.elem
}

// Scalar returns the element type of a vector, and otherwise t.
func (t *Type) Scalar() *Type {
	if t.kind == VectorKind {
		return t.elem
	}
	return t
}

// WithScalar returns scalar, or a vector of it as long as t if t is a vector.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.kind == VectorKind {
		return vectorType(t.count, scalar, t.scalable)
	}
	return scalar
}

// isValueType reports whether an instruction can take or give a t.
func (t *Type) isValueType() bool {
	return t.kind != VoidKind && t.kind != FuncKind && t.kind != LabelKind && t.kind != MetadataKind
}

// fits reports whether t and u are the same but for what typed pointers point to.
func (t *Type) fits(u *Type) bool { return t == u || t.differsOnlyInPointees(u) }

func (t *Type) differsOnlyInPointees(u *Type) bool {
	if t.kind != u.kind || t.count != u.count || t.named || u.named ||
		t.packed != u.packed || t.variadic != u.variadic || t.scalable != u.scalable {
		return false
	}
	switch t.kind {
	case PointerKind:
		return true
	case ArrayKind, VectorKind:
		return t.elem.fits(u.elem)
	case FuncKind:
		return t.elem.fits(u.elem) && slices.EqualFunc(t.fields, u.fields, (*Type).fits)
	case StructKind:
		return slices.EqualFunc(t.fields, u.fields, (*Type).fits)
	}
	return false
}
