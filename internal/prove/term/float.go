package term

import (
	"fmt"
	"math"
	"math/big"
)

// A FloatOp is an operation of IEEE 754 on the bits of numbers that are 16, 32, 64 or 128 wide.
// It rounds to the nearest, with ties to even. A NaN that it gives may have any payload.
type FloatOp uint8

// The operations.
const (
	FAdd FloatOp = iota
	FMul
	FDiv
	FMA
	Sqrt
	Floor
	Ceil
	Trunc
	Round // with ties away from zero
	RoundEven
	Convert // to another width
	FromSigned
	FromUnsigned
	ToSigned // toward zero; the result is arbitrary if it does not fit
	ToUnsigned
)

// ExponentBits returns the width of the exponent in the IEEE format of a width.
func ExponentBits(width int) int {
	return map[int]int{16: 5, 32: 8, 64: 11, 128: 15}[width]
}

// Float returns the result of an operation, which has the given width.
func (b *Builder) Float(o FloatOp, width int, args ...*Term) *Term {
	args = append([]*Term(nil), args...)
	if (o == FAdd || o == FMul || o == FMA) && args[0].id > args[1].id {
		args[0], args[1] = args[1], args[0]
	}
	if n := foldFloat(o, width, args); n != nil {
		return b.Big(width, n)
	}
	return b.intern(Term{op: opFloat, width: width, aux: int(o), args: args})
}

// foldFloat computes what a float64 gives exactly, or after a second rounding that does no harm. Else it returns nil.
func foldFloat(o FloatOp, width int, args []*Term) *big.Int {
	var x [3]float64
	for i, arg := range args {
		switch {
		case arg.value == nil:
			return nil
		case o == FromSigned || o == FromUnsigned:
			n := arg.value
			if o == FromSigned {
				n = signed(n, arg.width)
			}
			if n.BitLen() > 53 {
				return nil
			}
			x[i] = float64(n.Int64())
		case arg.width == 32:
			x[i] = float64(math.Float32frombits(uint32(arg.value.Uint64())))
		case arg.width == 64:
			x[i] = math.Float64frombits(arg.value.Uint64())
		default:
			return nil
		}
	}
	result := computeFloat(o, x[0], x[1])
	switch {
	case math.IsNaN(result):
	case o == ToSigned || o == ToUnsigned:
		n, _ := big.NewFloat(result).Int(nil)
		return n
	case width == 32:
		return new(big.Int).SetUint64(uint64(math.Float32bits(float32(result))))
	case width == 64:
		return new(big.Int).SetUint64(math.Float64bits(result))
	}
	return nil
}

func computeFloat(o FloatOp, x, y float64) float64 {
	switch o {
	case FAdd:
		return x + y
	case FMul:
		return x * y
	case FDiv:
		return x / y
	case FMA:
		return math.NaN() // left to the solver
	case Sqrt:
		return math.Sqrt(x)
	case Floor:
		return math.Floor(x)
	case Ceil:
		return math.Ceil(x)
	case Trunc:
		return math.Trunc(x)
	case Round:
		return math.Round(x)
	case RoundEven:
		return math.RoundToEven(x)
	}
	return x
}

var floatNames = [...]string{
	FAdd: "fp.add RNE", FMul: "fp.mul RNE", FDiv: "fp.div RNE", FMA: "fp.fma RNE", Sqrt: "fp.sqrt RNE",
	Floor: "fp.roundToIntegral RTN", Ceil: "fp.roundToIntegral RTP", Trunc: "fp.roundToIntegral RTZ",
	Round: "fp.roundToIntegral RNA", RoundEven: "fp.roundToIntegral RNE",
}

// floatDefinition spells what holds of the bits that result from t, given the bits of its operands.
func floatDefinition(t *Term, result string, args []string) string {
	format := func(function string, width int) string {
		return fmt.Sprintf("(_ %s %d %d)", function, ExponentBits(width), width-ExponentBits(width))
	}
	number := func(bits string, width int) string { return "(" + format("to_fp", width) + " " + bits + ")" }
	var call string
	switch o := FloatOp(t.aux); o {
	case ToSigned:
		return fmt.Sprintf("(= %s ((_ fp.to_sbv %d) RTZ %s))", result, t.width, number(args[0], t.args[0].width))
	case ToUnsigned:
		return fmt.Sprintf("(= %s ((_ fp.to_ubv %d) RTZ %s))", result, t.width, number(args[0], t.args[0].width))
	case FromSigned:
		call = format("to_fp", t.width) + " RNE " + args[0]
	case FromUnsigned:
		call = format("to_fp_unsigned", t.width) + " RNE " + args[0]
	case Convert:
		call = format("to_fp", t.width) + " RNE " + number(args[0], t.args[0].width)
	default:
		call = floatNames[o]
		for _, arg := range args {
			call += " " + number(arg, t.width)
		}
	}
	return fmt.Sprintf("(= %s (%s))", number(result, t.width), call)
}
