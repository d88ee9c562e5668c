package ir

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strconv"
)

// Each integer type caches the constants from -smallInts/8 up, to be found without a lock.
const smallInts = 512

// Int returns n, wrapped to fit, as a constant of an integer or byte type or of a vector of them.
func Int(t *Type, n int64) *Value {
	switch {
	case t.kind == VectorKind:
		return splat(t, Int(t.elem, n))
	case t.kind == ByteKind:
		return BigInt(t, big.NewInt(n))
	case t.kind != IntKind:
		panic(fmt.Sprintf("ir: %s is not an integer type", t))
	case t.bits > 64:
		return BigInt(t, big.NewInt(n))
	}
	n = signExtend(uint64(n), t.bits)
	slot := uint64(n) + smallInts/8
	if slot >= smallInts {
		return internInt(t, n)
	}
	v := t.small[slot].Load()
	if v == nil {
		v = internInt(t, n)
		t.small[slot].Store(v)
	}
	return v
}

func signExtend(n uint64, bits int) int64 { return int64(n) << (64 - bits) >> (64 - bits) }

func internInt(t *Type, n int64) *Value {
	var buffer [constKeySize]byte
	key := binary.LittleEndian.AppendUint64(constKey(buffer[:0], ConstInt, t), uint64(n))
	return universe.consts.intern(key, func() *Value {
		text := strconv.FormatInt(n, 10)
		if t.bits == 1 {
			text = strconv.FormatBool(n != 0)
		}
		return &Value{op: ConstInt, typ: t, bits: uint64(n) << (64 - t.bits) >> (64 - t.bits), name: text}
	})
}

const constKeySize = 64

func constKey(key []byte, op Op, t *Type) []byte { return appendIdentity(append(key, byte(op)), t) }

// BigInt is [Int] for numbers of any size.
func BigInt(t *Type, n *big.Int) *Value {
	if t.kind == VectorKind {
		return splat(t, BigInt(t.elem, n))
	}
	if t.kind == ByteKind {
		return byteConst(t, BigInt(IntType(t.bits), n).BigInt())
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(t.bits))
	unsigned := new(big.Int).And(n, new(big.Int).Sub(modulus, big.NewInt(1)))
	if t.bits <= 64 || t.kind != IntKind {
		return Int(t, int64(unsigned.Uint64()))
	}
	if unsigned.Bit(t.bits-1) == 1 {
		unsigned.Sub(unsigned, modulus)
	}
	signed, text := unsigned, unsigned.String()
	return universe.consts.intern(append(constKey(nil, ConstInt, t), text...), func() *Value {
		return &Value{op: ConstInt, typ: t, name: text, rare: &rare{big: signed}}
	})
}

// byteConst is no ConstInt, as passes take that to have an integer type.
func byteConst(t *Type, signed *big.Int) *Value {
	if signed.Sign() == 0 {
		return Zero(t)
	}
	return compound(Value{op: ConstOther, typ: t, name: signed.String()}, rare{big: signed})
}

// Bool returns true or false as an i1.
func Bool(b bool) *Value {
	if b {
		return trueConst
	}
	return falseConst
}

var trueConst, falseConst *Value

// As initialisers of the variables, these would be part of a cycle.
func init() { trueConst, falseConst = Int(I1, 1), Int(I1, 0) }

// Zero returns the constant of type t whose bits are all zero.
func Zero(t *Type) *Value {
	switch t.kind {
	case IntKind:
		return Int(t, 0)
	case FloatKind:
		return FloatFromBits(t, new(big.Int))
	case PointerKind:
		return simpleConst(ConstZero, t, "null")
	case ByteKind:
		return simpleConst(ConstZero, t, "0")
	case TokenKind:
		return simpleConst(ConstZero, t, "none")
	}
	return simpleConst(ConstZero, t, "zeroinitializer")
}

// Undef returns undef of type t.
func Undef(t *Type) *Value { return simpleConst(ConstUndef, t, "undef") }

// Poison returns poison of type t.
func Poison(t *Type) *Value { return simpleConst(ConstPoison, t, "poison") }

func simpleConst(op Op, t *Type, text string) *Value {
	var buffer [constKeySize]byte
	return t.pool.orUniverse().consts.intern(constKey(buffer[:0], op, t), func() *Value {
		return &Value{op: op, typ: t, name: text}
	})
}

// Aggregate returns the array, struct or vector constant of type t with the given elements.
func Aggregate(t *Type, elems ...*Value) *Value {
	if !t.IsAggregate() && !t.IsVector() || t.Len() != len(elems) {
		panic(fmt.Sprintf("ir: %d elements do not make a %s", len(elems), t))
	}
	for i, elem := range elems {
		if !elem.IsConst() || !elem.typ.fits(t.Field(i)) {
			panic(fmt.Sprintf("ir: %q cannot be element %d of a constant %s", elem, i, t))
		}
	}
	switch {
	case !slices.ContainsFunc(elems, func(elem *Value) bool { return !elem.IsZero() }):
		return Zero(t)
	case t.IsVector() && !slices.ContainsFunc(elems, func(elem *Value) bool { return elem != elems[0] }):
		return splat(t, elems[0])
	}
	return compound(Value{op: ConstAggregate, typ: t}, rare{}, elems...)
}

// Bytes returns an array of i8 that holds data. It adds no final zero.
func Bytes(data string) *Value { return bytesConst(nil, I8, data) }

func bytesConst(home *pool, elem *Type, data string) *Value {
	t := ArrayType(len(data), elem)
	if data == "" {
		return Zero(t)
	}
	return compound(Value{op: ConstAggregate, typ: t}, rare{bytes: data, pool: home})
}

func splat(t *Type, elem *Value) *Value {
	switch {
	case elem.IsZero():
		return Zero(t)
	case elem.op == ConstUndef:
		return Undef(t)
	case elem.op == ConstPoison:
		return Poison(t)
	}
	return compound(Value{op: ConstAggregate, typ: t}, rare{splat: true}, elem)
}

// compound returns the one constant that is like v and extra, with the given operands.
func compound(v Value, extra rare, args ...*Value) *Value {
	var buffer [2 * constKeySize]byte
	key := appendIdentity(constKey(buffer[:0], v.op, v.typ), v.elem)
	key = append(key, byte(v.bits), byte(v.pred), byte(extra.inRangeAt))
	key = binary.LittleEndian.AppendUint32(key, uint32(v.flags))
	key = binary.LittleEndian.AppendUint32(key, uint32(len(args)))
	extra.pool = cmp.Or(extra.pool, v.typ.pool)
	if v.elem != nil {
		extra.pool = cmp.Or(extra.pool, v.elem.pool)
	}
	for _, arg := range args {
		key = appendIdentity(key, arg)
		extra.pool = cmp.Or(extra.pool, arg.home())
	}
	for _, index := range extra.indices {
		key = binary.AppendUvarint(key, uint64(index))
	}
	key = extra.meta.appendKey(key)
	key = append(append(append(key, v.name...), extra.inRange...), extra.bytes...)
	return extra.pool.orUniverse().consts.intern(key, func() *Value {
		made := &struct {
			Value
			extra rare
		}{v, extra}
		made.rare, made.args = &made.extra, make([]operand, len(args))
		for i, arg := range args {
			made.args[i].value = arg
		}
		return &made.Value
	})
}

// home returns the pool that the constant v lives in.
func (v *Value) home() *pool { return cmp.Or(v.extra().pool, v.typ.pool) }

// Uint64 returns an integer constant as an unsigned number. It reports false for
// any other value, vectors included, and for a number that does not fit.
func (v *Value) Uint64() (uint64, bool) {
	switch {
	case v.op != ConstInt:
		return 0, false
	case v.rare != nil:
		return v.rare.big.Uint64(), v.rare.big.IsUint64()
	}
	return v.bits, true
}

// Int64 is like [Value.Uint64], but reads the constant as signed: true is -1.
func (v *Value) Int64() (int64, bool) {
	switch {
	case v.op != ConstInt:
		return 0, false
	case v.rare != nil:
		return v.rare.big.Int64(), v.rare.big.IsInt64()
	}
	return signExtend(v.bits, v.typ.bits), true
}

// BigInt returns an integer or byte constant as a signed number, the bits of a
// floating-point constant as an unsigned one, and otherwise nil.
func (v *Value) BigInt() *big.Int {
	switch {
	case v.op == ConstZero && v.typ.kind == ByteKind:
		return new(big.Int)
	case v.op != ConstInt && v.op != ConstFloat && (v.op != ConstOther || v.typ.kind != ByteKind):
		return nil
	case v.rare != nil:
		return new(big.Int).Set(v.rare.big)
	case v.op == ConstFloat:
		return new(big.Int).SetUint64(v.bits)
	}
	return big.NewInt(signExtend(v.bits, v.typ.bits))
}

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	if v.op == ConstInt || v.op == ConstFloat {
		return v.bits == 0 && (v.rare == nil || v.rare.big.Sign() == 0)
	}
	return v.op == ConstZero
}

// IsUndefined reports whether v is the constant undef or poison.
func (v *Value) IsUndefined() bool { return v.op == ConstUndef || v.op == ConstPoison }

// Elem returns element i of a constant array, struct or vector, however it is
// spelled. It is nil for any other value, constant expressions included.
func (v *Value) Elem(i int) *Value {
	if !v.IsConst() || !v.typ.IsAggregate() && !v.typ.IsVector() || i < 0 || i >= v.typ.Len() {
		return nil
	}
	switch v.op {
	case ConstZero:
		return Zero(v.typ.Field(i))
	case ConstUndef:
		return Undef(v.typ.Field(i))
	case ConstPoison:
		return Poison(v.typ.Field(i))
	case ConstAggregate:
		switch {
		case v.rare.splat:
			return v.Arg(0)
		case v.rare.bytes != "":
			return Int(v.typ.elem, int64(v.rare.bytes[i]))
		}
		return v.Arg(i)
	}
	return nil
}

// Splat returns the constant in every lane of the constant vector v. It returns
// v itself if there is none, so that scalars and vectors can share code.
func (v *Value) Splat() *Value {
	if v.typ.IsVector() && (v.op != ConstAggregate || v.rare.splat) {
		return cmp.Or(v.Elem(0), v)
	}
	return v
}

// ExprOp returns the operation of a constant expression, and [Value.Op] for any
// other value. An expression has the operands, flags and ElemType of its instruction.
func (v *Value) ExprOp() Op {
	if v.op == ConstExpr {
		return Op(v.bits)
	}
	return v.op
}

// ConstGEP returns the constant address that the instruction [Builder.GEP] would
// compute from constant operands. Of the flags, only InBounds is kept.
func ConstGEP(flags Flags, elem *Type, base *Value, indices ...*Value) *Value {
	args := append([]*Value{base}, indices...)
	t, problem := gepType(elem, args)
	if problem != "" || slices.ContainsFunc(args, func(arg *Value) bool { return !arg.IsConst() }) {
		panic("ir: bad constant getelementptr: " + cmp.Or(problem, "an operand is not constant"))
	}
	if base.typ.elem != nil && base.typ.IsPointer() {
		args[0] = ConstCast(BitCast, base, typedPointer(elem, base.typ.AddrSpace()))
	}
	if flags &= InBounds; flags != 0 {
		flags |= NUSW
	}
	return compound(Value{op: ConstExpr, bits: uint64(GEP), typ: t, elem: elem, flags: flags}, rare{}, args...)
}

// ConstCast returns a constant expression that casts c to t, without folding it.
// The operation is one that every release has: Trunc, PtrToInt, IntToPtr, BitCast or AddrSpaceCast.
func ConstCast(op Op, c *Value, t *Type) *Value {
	if !c.IsConst() || !slices.Contains([]Op{Trunc, PtrToInt, IntToPtr, BitCast, AddrSpaceCast}, op) || !castIsValid(op, c.typ, t) {
		panic(fmt.Sprintf("ir: no constant %s makes a %s of %q", op, t, c))
	}
	if c.typ == t {
		return c
	}
	return compound(Value{op: ConstExpr, bits: uint64(op), typ: t}, rare{}, c)
}
