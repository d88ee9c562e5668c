package ir

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Float returns x, rounded to fit, as a constant of type F32 or F64, or of a vector of them.
func Float(t *Type, x float64) *Value {
	switch t.Scalar() {
	case F32:
		return FloatFromBits(t, new(big.Int).SetUint64(uint64(math.Float32bits(float32(x)))))
	case F64:
		return FloatFromBits(t, new(big.Int).SetUint64(math.Float64bits(x)))
	}
	panic(fmt.Sprintf("ir: %s is neither float nor double", t))
}

// FloatFromBits returns the constant of any floating-point type, or vector of
// them, that has the given bits. [Value.BigInt] is its inverse.
func FloatFromBits(t *Type, bits *big.Int) *Value {
	if t.kind == VectorKind {
		return splat(t, FloatFromBits(t.elem, bits))
	}
	if t.kind != FloatKind || bits.Sign() < 0 || bits.BitLen() > t.bits {
		panic(fmt.Sprintf("ir: no floating-point %s has the bits %#x", t, bits))
	}
	return universe.consts.intern(append(constKey(nil, ConstFloat, t), bits.Bytes()...), func() *Value {
		v := &Value{op: ConstFloat, typ: t, name: floatText(t, bits)}
		if t.bits > 64 {
			v.rare = &rare{big: new(big.Int).Set(bits)}
		} else {
			v.bits = bits.Uint64()
		}
		return v
	})
}

// Float64 returns a floating-point constant of at most 64 bits. It reports false for any other value.
func (v *Value) Float64() (float64, bool) {
	if v.op != ConstFloat || v.rare != nil {
		return 0, false
	}
	return math.Float64frombits(widenFloat(v.typ, v.bits)), true
}

func floatText(t *Type, bits *big.Int) string {
	switch t {
	case halfType:
		return fmt.Sprintf("0xH%04X", bits)
	case bfloatType:
		return fmt.Sprintf("0xR%04X", bits)
	case fp80Type:
		return fmt.Sprintf("0xK%020X", bits)
	case fp128Type, ppc128Type:
		digits, letter := fmt.Sprintf("%032X", bits), "0xL"
		if t == ppc128Type {
			letter = "0xM"
		}
		return letter + digits[16:] + digits[:16] // the low half comes first
	}
	wide := widenFloat(t, bits.Uint64())
	if x := math.Float64frombits(wide); !math.IsNaN(x) && !math.IsInf(x, 0) {
		text := strconv.FormatFloat(x, 'e', 6, 64)
		if back, _ := strconv.ParseFloat(text, 64); back == x {
			return text
		}
	}
	return fmt.Sprintf("0x%016X", wide)
}

// fractionBits returns the width of the stored fraction of a type of at most 64 bits.
func fractionBits(t *Type) int {
	switch t {
	case halfType:
		return 10
	case bfloatType:
		return 7
	case F32:
		return 23
	}
	return 52
}

// widenFloat returns the double with the same value, or the same NaN payload.
func widenFloat(t *Type, bits uint64) uint64 {
	if t == F64 {
		return bits
	}
	width := fractionBits(t)
	top := uint64(1)<<(t.bits-1-width) - 1
	sign, exponent, fraction := bits>>(t.bits-1)<<63, bits>>width&top, bits&(1<<width-1)
	if exponent == top {
		return sign | 0x7FF<<52 | fraction<<(52-width)
	}
	if exponent != 0 {
		fraction |= 1 << width
	}
	return sign | math.Float64bits(math.Ldexp(float64(fraction), int(max(exponent, 1))-int(top/2)-width))
}

// narrowFloat undoes widenFloat, and reports whether nothing was lost.
func narrowFloat(t *Type, wide uint64) (uint64, bool) {
	if t == F64 {
		return wide, true
	}
	width := fractionBits(t)
	top := uint64(1)<<(t.bits-1-width) - 1
	bits, x := wide>>63<<(t.bits-1), math.Abs(math.Float64frombits(wide))
	switch exponent := int(wide>>52&0x7FF) - 1023 + int(top/2); {
	case wide>>52&0x7FF == 0x7FF:
		bits |= top<<width | wide&(1<<52-1)>>(52-width)
	case exponent >= int(top):
		return 0, false
	case exponent > 0:
		bits |= uint64(exponent)<<width | wide&(1<<52-1)>>(52-width)
	default:
		bits |= uint64(math.Ldexp(x, int(top/2)-1+width))
	}
	return bits, widenFloat(t, bits) == wide
}
