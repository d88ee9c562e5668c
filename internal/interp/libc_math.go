package interp

import (
	"math"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

type mathFunc func(x, y, z float64) float64

// findMath returns a function of libm, or the like-named intrinsic, and its number of operands.
// Those that IEEE 754 does not define exactly may differ from a native library in the last digit.
func findMath(name string) (mathFunc, int) {
	if f := unaryMath(name); f != nil {
		return func(x, _, _ float64) float64 { return f(x) }, 1
	}
	if f := binaryMath(name); f != nil {
		return func(x, y, _ float64) float64 { return f(x, y) }, 2
	}
	if name == "fma" {
		return math.FMA, 3
	}
	return nil, 0
}

var unaryMathTable = [...]struct {
	name string
	f    func(float64) float64
}{
	{"sqrt", math.Sqrt}, {"cbrt", math.Cbrt}, {"fabs", math.Abs},
	{"floor", math.Floor}, {"ceil", math.Ceil}, {"trunc", math.Trunc}, {"round", math.Round},
	{"rint", math.RoundToEven}, {"nearbyint", math.RoundToEven}, {"roundeven", math.RoundToEven},
	{"sin", math.Sin}, {"cos", math.Cos}, {"tan", math.Tan}, {"asin", math.Asin}, {"acos", math.Acos}, {"atan", math.Atan},
	{"sinh", math.Sinh}, {"cosh", math.Cosh}, {"tanh", math.Tanh}, {"asinh", math.Asinh}, {"acosh", math.Acosh}, {"atanh", math.Atanh},
	{"exp", math.Exp}, {"exp2", math.Exp2}, {"exp10", exp10}, {"expm1", math.Expm1},
	{"log", math.Log}, {"log2", math.Log2}, {"log10", log10}, {"log1p", math.Log1p}, {"logb", math.Logb},
	{"erf", math.Erf}, {"erfc", math.Erfc}, {"tgamma", math.Gamma}, {"lgamma", lgamma},
}

func unaryMath(name string) func(float64) float64 {
	for _, entry := range unaryMathTable {
		if entry.name == name {
			return entry.f
		}
	}
	return nil
}

func exp10(x float64) float64 { return math.Pow(10, x) }

// log10 is exact for powers of ten, by which programs count digits.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func binaryMath(name string) func(x, y float64) float64 {
	switch name {
	case "pow":
		return math.Pow
	case "atan2":
		return math.Atan2
	case "hypot":
		return math.Hypot
	case "fmod":
		return math.Mod
	case "remainder":
		return math.Remainder
	case "copysign":
		return math.Copysign
	case "fdim":
		return math.Dim
	case "fmax", "maxnum", "maximumnum", "fmaximumnum":
		return ignoringNaN(math.Max)
	case "fmin", "minnum", "minimumnum", "fminimumnum":
		return ignoringNaN(math.Min)
	case "maximum", "fmaximum":
		return func(x, y float64) float64 { return max(x, y) }
	case "minimum", "fminimum":
		return func(x, y float64) float64 { return min(x, y) }
	}
	return nil
}

func ignoringNaN(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return f(x, y)
	}
}

// mixedMath returns a function that takes a floating-point number and an int, or gives an integer.
func mixedMath(name string, f floatFormat) (compute func(x, n, _ uint64) cell, operands int) {
	rounding := math.Round
	switch name {
	case "powi":
		return func(x, n, _ uint64) cell { return f.nativeCell(math.Pow(f.native(x), float64(int32(n)))) }, 2
	case "ldexp", "scalbn":
		return func(x, n, _ uint64) cell { return f.nativeCell(math.Ldexp(f.native(x), int(int32(n)))) }, 2
	case "lrint", "llrint":
		rounding = math.RoundToEven
	case "lround", "llround":
	default:
		return nil, 0
	}
	return func(x, _, _ uint64) cell {
		if y := rounding(f.native(x)); math.Abs(y) < 1<<63 {
			return integer(int64(y))
		}
		return cell{bits: 1 << 63}
	}, 1
}

func (c intrinsicCall) mixedMath(name string, f floatFormat) {
	compute, operands := mixedMath(name, f)
	width := c.v.Type().Scalar().Bits()
	if !f.isNative() || width > 64 {
		stop(Unsupported, "llvm.%s on this type", name)
	}
	c.each(&operation{widths: []int{f.width, 32}[:operands], result: width, quick: func(x, n, _ uint64) cell {
		return cell{bits: compute(x, n, 0).bits & lowBits(width)}
	}})
}

// pairMath returns a function with two results. That of frexp is an exponent.
func pairMath(name string, f floatFormat) func(bits uint64) (first, second cell) {
	return func(bits uint64) (first, second cell) {
		x := f.native(bits)
		switch name {
		case "frexp":
			fraction, exponent := math.Frexp(x)
			return f.nativeCell(fraction), cell{bits: uint64(uint32(exponent))}
		case "sincos":
			return f.nativeCell(math.Sin(x)), f.nativeCell(math.Cos(x))
		}
		whole, fraction := math.Modf(x)
		if math.IsInf(x, 0) {
			fraction = math.Copysign(0, x)
		}
		return f.nativeCell(fraction), f.nativeCell(whole)
	}
}

func (c intrinsicCall) pairMath(name string, f floatFormat) {
	t := c.v.Type()
	if !f.isNative() || t.Kind() != ir.StructKind || t.Len() != 2 || t.Field(1).Bits() != f.width && t.Field(1) != ir.I32 {
		stop(Unsupported, "llvm.%s on this type", name)
	}
	compute, dst, x := pairMath(name, f), c.dst, c.arg(0)
	c.do(func(r []cell) {
		if r[dst], r[dst+1] = compute(r[x].bits); r[x].undef != 0 {
			r[dst], r[dst+1] = poison, poison
		}
	})
}

func mathBuiltin(name string) builtin {
	if b := mathBuiltinIn(name, doubleFormat); b != nil {
		return b
	}
	if base, ok := strings.CutSuffix(name, "f"); ok {
		return mathBuiltinIn(base, singleFormat)
	}
	return nil
}

func mathBuiltinIn(name string, f floatFormat) builtin {
	switch name {
	case "frexp", "modf":
		size := f.width / 8
		if name == "frexp" {
			size = 4
		}
		return func(c *hostCall) cell {
			fraction, rest := pairMath(name, f)(c.arg(0))
			c.storeInt(c.arg(1), size, rest.bits)
			return fraction
		}
	case "maxnum", "minnum", "maximum", "minimum", "maximumnum", "minimumnum", "powi":
		return nil // only intrinsics have these names
	}
	compute, operands := mixedMath(name, f)
	if plain, n := findMath(name); plain != nil {
		compute, operands = mathOperation(f, n, plain).quick, n
	}
	if compute == nil {
		return nil
	}
	return func(c *hostCall) cell {
		var x [3]uint64
		for i := range operands {
			if c.cell(i).undef != 0 {
				return poison
			}
			x[i] = c.arg(i)
		}
		return compute(x[0], x[1], x[2])
	}
}
