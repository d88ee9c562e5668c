package interp

import (
	"math"
	"math/big"

	"github.com/llpass/llpass/framework/ir"
)

// A floatFormat is a binary floating-point format. Float and double are computed by
// the hardware, and the others with big numbers, where a nil *big.Float is NaN.
type floatFormat struct {
	width, exponentBits int
	explicitOne         bool // x86_fp80 stores the leading bit of its significand
}

var (
	singleFormat   = floatFormat{width: 32, exponentBits: 8}
	doubleFormat   = floatFormat{width: 64, exponentBits: 11}
	extendedFormat = floatFormat{width: 80, exponentBits: 15, explicitOne: true}
)

func formatOf(t *ir.Type) floatFormat {
	switch t.String() {
	case "half":
		return floatFormat{width: 16, exponentBits: 5}
	case "bfloat", "float":
		return floatFormat{width: t.Bits(), exponentBits: 8}
	case "double":
		return doubleFormat
	case "x86_fp80":
		return extendedFormat
	case "fp128":
		return floatFormat{width: 128, exponentBits: 15}
	}
	stop(Unsupported, "arithmetic on %s", t)
	return floatFormat{}
}

func (f floatFormat) isNative() bool { return f.width == 32 || f.width == 64 }

func (f floatFormat) significandBits() int { return f.width - 1 - f.exponentBits }

// fractionBits returns the number of bits after the binary point.
func (f floatFormat) fractionBits() int {
	if f.explicitOne {
		return f.significandBits() - 1
	}
	return f.significandBits()
}

func (f floatFormat) bias() int { return 1<<(f.exponentBits-1) - 1 }

func (f floatFormat) maxExponent() int { return 1<<f.exponentBits - 1 }

func (f floatFormat) exponent(bits *big.Int) int {
	return int(new(big.Int).Rsh(bits, uint(f.significandBits())).Int64()) & f.maxExponent()
}

func (f floatFormat) decode(bits *big.Int) *big.Float {
	negative, exponent := bits.Bit(f.width-1) == 1, f.exponent(bits)
	significand := new(big.Int).Set(wrap(bits, f.fractionBits()))
	switch {
	case exponent == f.maxExponent() && significand.Sign() != 0:
		return nil
	case exponent == f.maxExponent():
		return new(big.Float).SetInf(negative)
	case exponent != 0:
		significand.SetBit(significand, f.fractionBits(), 1)
	}
	x := new(big.Float).SetInt(significand)
	x.SetMantExp(x, max(exponent, 1)-f.bias()-f.fractionBits())
	if negative {
		x.Neg(x)
	}
	return x
}

// encode rounds x to the nearest number of the format, with ties to even.
func (f floatFormat) encode(x *big.Float) *big.Int {
	fraction := f.fractionBits()
	significand, exponent := new(big.Int), f.maxExponent()
	switch {
	case x == nil:
		significand.SetBit(significand, fraction-1, 1)
	case x.Sign() == 0:
		exponent = 0
	case !x.IsInf():
		exponent = max(x.MantExp(nil)-1+f.bias(), 1)
		significand = roundToEven(new(big.Float).SetMantExp(new(big.Float).Abs(x), f.bias()+fraction-exponent))
		exponent += int(new(big.Int).Rsh(significand, uint(fraction)).Int64()) - 1
		if significand = wrap(significand, fraction); exponent >= f.maxExponent() {
			significand, exponent = new(big.Int), f.maxExponent()
		}
	}
	if f.explicitOne && exponent != 0 {
		significand.SetBit(significand, fraction, 1)
	}
	bits := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(f.significandBits()))
	if x != nil && x.Signbit() {
		bits.SetBit(bits, f.width-1, 1)
	}
	return bits.Or(bits, significand)
}

func roundToEven(x *big.Float) *big.Int {
	whole, _ := x.Int(nil)
	rest := new(big.Float).Sub(x, new(big.Float).SetInt(whole))
	if order := rest.Cmp(big.NewFloat(0.5)); order > 0 || order == 0 && whole.Bit(0) == 1 {
		whole.Add(whole, big.NewInt(1))
	}
	return whole
}

func (f floatFormat) toFloat64(bits *big.Int) float64 {
	return math.Float64frombits(doubleFormat.encode(f.decode(bits)).Uint64())
}

func (f floatFormat) fromFloat64(x float64) *big.Int {
	if math.IsNaN(x) {
		return f.encode(nil)
	}
	return f.encode(big.NewFloat(x))
}

// native reads a float or a double.
func (f floatFormat) native(bits uint64) float64 {
	if f.width == 32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (f floatFormat) nativeCell(x float64) cell {
	if f.width == 32 {
		return cell{bits: uint64(math.Float32bits(float32(x)))}
	}
	return cell{bits: math.Float64bits(x)}
}

// The classes of llvm.is.fpclass and nofpclass. Each positive class mirrors a negative one.
const (
	signalingNaN = 1 << iota
	quietNaN
	negativeInfinity
	negativeNormal
	negativeSubnormal
	negativeZero
	positiveZero
	positiveSubnormal
	positiveNormal
	positiveInfinity

	anyNaN      = signalingNaN | quietNaN
	anyInfinity = negativeInfinity | positiveInfinity
)

func (f floatFormat) class(bits *big.Int) uint64 {
	exponent, noFraction := f.exponent(bits), wrap(bits, f.fractionBits()).Sign() == 0
	classes := [2]uint64{positiveNormal, negativeNormal}
	switch {
	case exponent == f.maxExponent() && !noFraction:
		return signalingNaN << bits.Bit(f.fractionBits()-1)
	case exponent == f.maxExponent():
		classes = [2]uint64{positiveInfinity, negativeInfinity}
	case exponent == 0 && noFraction:
		classes = [2]uint64{positiveZero, negativeZero}
	case exponent == 0:
		classes = [2]uint64{positiveSubnormal, negativeSubnormal}
	}
	return classes[bits.Bit(f.width-1)]
}

// isIn reports whether a defined number is in any of the classes.
func (f floatFormat) isIn(cells []cell, classes uint64) bool {
	if !allDefined(cells) {
		return false
	}
	if f.isNative() && classes&^(anyNaN|anyInfinity) == 0 && math.Abs(f.native(cells[0].bits)) <= math.MaxFloat64 {
		return false
	}
	bits, _ := joinCells(cells)
	return f.class(bits)&classes != 0
}

// floatOperation is the definition of the binary instructions on floating-point numbers.
func floatOperation(op ir.Op, f floatFormat) *operation {
	if op == ir.FRem && f.width <= 64 {
		return mathOperation(f, 2, func(x, y, _ float64) float64 { return math.Mod(x, y) })
	}
	return &operation{widths: []int{f.width, f.width}, result: f.width, exact: func(x []*big.Int) *big.Int {
		// With twice the digits and more, rounding twice gives what rounding once would.
		return f.encode(bigArithmetic(op, f.decode(x[0]), f.decode(x[1]), uint(2*f.width)))
	}}
}

func bigArithmetic(op ir.Op, x, y *big.Float, precision uint) *big.Float {
	if x == nil || y == nil {
		return nil
	}
	z := new(big.Float).SetPrec(precision)
	bothInfinite, zeroX, zeroY := x.IsInf() && y.IsInf(), x.Sign() == 0, y.Sign() == 0
	switch {
	case op == ir.FAdd && (!bothInfinite || x.Sign() == y.Sign()):
		return z.Add(x, y)
	case op == ir.FSub && (!bothInfinite || x.Sign() != y.Sign()):
		return z.Sub(x, y)
	case op == ir.FMul && (!zeroX || !y.IsInf()) && (!zeroY || !x.IsInf()):
		return z.Mul(x, y)
	case op == ir.FDiv && !bothInfinite && (!zeroX || !zeroY):
		return z.Quo(x, y)
	case op == ir.FRem:
		stop(Unsupported, "frem on more than 64 bits")
	}
	return nil
}

// mathOperation computes a function through doubles.
func mathOperation(f floatFormat, operands int, compute func(x, y, z float64) float64) *operation {
	o := &operation{widths: []int{f.width, f.width, f.width}[:operands], result: f.width}
	switch {
	case f.width > 64:
		stop(Unsupported, "mathematical functions on more than 64 bits")
	case f.isNative():
		o.quick = func(x, y, z uint64) cell { return f.nativeCell(compute(f.native(x), f.native(y), f.native(z))) }
	default:
		o.exact = func(bits []*big.Int) *big.Int {
			var x [3]float64
			for i := range bits {
				x[i] = f.toFloat64(bits[i])
			}
			return f.fromFloat64(compute(x[0], x[1], x[2]))
		}
	}
	return o
}

// The outcomes of comparing floating-point numbers. A predicate is a set of them.
const (
	outcomeEqual     = ir.FOEQ
	outcomeGreater   = ir.FOGT
	outcomeLess      = ir.FOLT
	outcomeUnordered = ir.FUNO
)

func floatComparison(pred ir.Pred, f floatFormat) *operation {
	o := &operation{widths: []int{f.width, f.width}, result: 1}
	o.exact = func(bits []*big.Int) *big.Int {
		outcome := outcomeUnordered
		if x, y := f.decode(bits[0]), f.decode(bits[1]); x != nil && y != nil {
			outcome = [...]ir.Pred{outcomeLess, outcomeEqual, outcomeGreater}[x.Cmp(y)+1]
		}
		return bigBool(pred&outcome != 0)
	}
	if pred == ir.FTrue || pred == ir.FFalse {
		o.blur = blurNothing
	}
	if f.isNative() {
		o.quick = func(a, b, _ uint64) cell {
			outcome := outcomeUnordered
			switch x, y := f.native(a), f.native(b); {
			case x == y:
				outcome = outcomeEqual
			case x < y:
				outcome = outcomeLess
			case x > y:
				outcome = outcomeGreater
			}
			return boolCell(pred&outcome != 0)
		}
	}
	return o
}

func floatResizing(from, to floatFormat) *operation {
	o := &operation{widths: []int{from.width}, result: to.width}
	o.exact = func(x []*big.Int) *big.Int { return to.encode(from.decode(x[0])) }
	if from.isNative() && to.isNative() {
		o.quick = func(x, _, _ uint64) cell { return to.nativeCell(from.native(x)) }
	}
	return o
}

func intToFloat(isSigned bool, flags ir.Flags, width int, to floatFormat) *operation {
	o := &operation{widths: []int{width}, result: to.width}
	o.exact = func(operands []*big.Int) *big.Int {
		x := operands[0]
		if flags&ir.NNeg != 0 && x.Bit(width-1) == 1 {
			return nil
		}
		if isSigned {
			x = signed(x, width)
		}
		return to.encode(new(big.Float).SetInt(x))
	}
	if to.isNative() && width <= 64 {
		o.quick = func(x, _, _ uint64) cell {
			// A double holds these exactly, so there is one rounding.
			if n := signExtend(x, width); (n >= 0 || isSigned) && max(n, ^n) < 1<<53 {
				return to.nativeCell(float64(n))
			}
			return o.exactCell(x)
		}
	}
	return o
}

// floatToInt is fptosi and fptoui, or with saturate their intrinsics.
func floatToInt(isSigned, saturate bool, from floatFormat, width int) *operation {
	o := &operation{widths: []int{from.width}, result: width}
	if !saturate {
		o.blur = blurNothing // undef may be NaN, which makes poison
	}
	lowest, highest := integerRange(isSigned, width)
	o.exact = func(bits []*big.Int) *big.Int {
		x := from.decode(bits[0])
		if x == nil && saturate {
			return new(big.Int)
		} else if x == nil {
			return nil
		}
		n, _ := x.Int(nil)
		switch {
		case n != nil && n.Cmp(lowest) >= 0 && n.Cmp(highest) <= 0:
			return n
		case !saturate:
			return nil
		case x.Signbit():
			return lowest
		}
		return highest
	}
	if from.isNative() && width <= 64 {
		low, high := float64(max(lowest.Int64(), -1<<53)), float64(min(highest.Uint64(), 1<<53))
		o.quick = func(bits, _, _ uint64) cell {
			if x := from.native(bits); x >= low && x <= high {
				return cell{bits: uint64(int64(x)) & lowBits(width)}
			}
			return o.exactCell(bits)
		}
	}
	return o
}

func integerRange(isSigned bool, width int) (lowest, highest *big.Int) {
	if isSigned {
		return new(big.Int).Not(ones(width - 1)), ones(width - 1)
	}
	return new(big.Int), ones(width)
}

// exactCell lets a quick function leave its rare cases to the exact one.
func (o *operation) exactCell(operands ...uint64) cell {
	numbers := make([]*big.Int, len(operands))
	for i, x := range operands {
		numbers[i] = new(big.Int).SetUint64(x)
	}
	if x := o.exact(numbers); x != nil {
		return cell{bits: wrap(x, o.result).Uint64()}
	}
	return poison
}
