package ir

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Up to LLVM 22, a floating-point literal is a double that the type holds exactly,
// or hexadecimal digits after a letter for the type. LLVM 23 still reads those, but
// writes numbers that it rounds to the type, names such as +qnan, and f0x bit patterns.
const roundingRelease = 23

// A floatFormat is a binary format of IEEE 754, whose leading bit is not stored.
type floatFormat struct{ exponentBits, fractionBits int }

// formatOf returns the format of t. That of x86_fp80 lacks the stored leading
// bit, and that of ppc_fp128 is its first double's.
func formatOf(t *Type) floatFormat {
	switch t {
	case fp80Type:
		return floatFormat{15, 63}
	case fp128Type:
		return floatFormat{15, 112}
	case ppc128Type:
		return floatFormat{11, 52}
	}
	return floatFormat{t.bits - 1 - fractionBits(t), fractionBits(t)}
}

func (f floatFormat) topExponent() int { return 1<<f.exponentBits - 1 }

// leastExponent is the power of two of the least normal number.
func (f floatFormat) leastExponent() int { return 1 - f.topExponent()/2 }

// floatParts are the fields of a number in some floatFormat.
type floatParts struct {
	negative bool
	exponent int // biased
	fraction *big.Int
}

func lowBitsOf(x *big.Int, n int) *big.Int {
	high := new(big.Int).Rsh(x, uint(n))
	return new(big.Int).Sub(x, high.Lsh(high, uint(n)))
}

func splitFloat(t *Type, bits *big.Int) floatParts {
	f := formatOf(t)
	exponentAt := f.fractionBits
	if t == fp80Type {
		exponentAt++
	}
	return floatParts{
		negative: bits.Bit(exponentAt+f.exponentBits) == 1,
		exponent: int(lowBitsOf(new(big.Int).Rsh(bits, uint(exponentAt)), f.exponentBits).Int64()),
		fraction: lowBitsOf(bits, f.fractionBits),
	}
}

func (p floatParts) join(t *Type) *big.Int {
	f, high := formatOf(t), int64(p.exponent)
	if p.negative {
		high |= 1 << f.exponentBits
	}
	if t == fp80Type {
		high = high<<1 | int64(min(p.exponent, 1))
	}
	bits := new(big.Int).Lsh(big.NewInt(high), uint(f.fractionBits))
	return bits.Or(bits, p.fraction)
}

// roundedFloatBits reads a literal of LLVM 23. It reports false for a number
// that overflows the type, or that would become zero.
func roundedFloatBits(t *Type, text string) (*big.Int, bool) {
	if digits, ok := strings.CutPrefix(text, "f0x"); ok {
		bits, ok := hexNumber(digits)
		return bits, ok && 4*len(digits) == t.bits
	}
	unsigned := strings.TrimLeft(text, "+-")
	signs, negative := len(text)-len(unsigned), text[0] == '-'
	if signs > 1 || unsigned == "" {
		return nil, false
	}
	if !isDigit(unsigned[0]) {
		fraction, ok := namedFraction(formatOf(t), unsigned)
		if !ok || signs == 0 {
			return nil, false
		}
		return floatParts{negative, formatOf(t).topExponent(), fraction}.join(t), true
	}
	x, ok := exactNumber(unsigned)
	if !ok {
		return nil, false
	}
	if t == ppc128Type && x.Sign() != 0 {
		return doubleDoubleBits(x, negative)
	}
	parts, ok := formatOf(t).round(x)
	parts.negative = negative
	return parts.join(t), ok
}

func hexNumber(digits string) (*big.Int, bool) {
	if strings.ContainsAny(digits, "+-") {
		return nil, false
	}
	return new(big.Int).SetString(digits, 16)
}

// namedFraction returns the fraction of inf, qnan, nan(0x5) or snan(0x5).
func namedFraction(f floatFormat, text string) (*big.Int, bool) {
	quiet := f.fractionBits - 1
	switch text {
	case "inf":
		return new(big.Int), true
	case "qnan":
		return new(big.Int).Lsh(big.NewInt(1), uint(quiet)), true
	}
	name, digits, _ := strings.Cut(text, "(0x")
	digits, closed := strings.CutSuffix(digits, ")")
	payload, ok := hexNumber(digits)
	if !ok || !closed || name != "nan" && name != "snan" {
		return nil, false
	}
	payload = lowBitsOf(payload, quiet)
	if name == "nan" {
		payload.SetBit(payload, quiet, 1)
	} else if payload.Sign() == 0 { // it would be infinity
		payload.SetBit(payload, quiet-1, 1)
	}
	return payload, true
}

// exactNumber reads 1.5e3 or 0x1.8p3.
func exactNumber(text string) (*big.Rat, bool) {
	const longestExponent = len("+16494") // a longer one would cost much, and fit no type
	isHex, marks := strings.HasPrefix(text, "0x"), "eE"
	if isHex {
		marks = "pP"
	}
	at := strings.IndexAny(text, marks)
	if at < 0 && isHex || at >= 0 && len(text)-at-1 > longestExponent || !strings.Contains(text, ".") || len(text) > maxDigits {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

// round returns the number nearest to x, which is not negative, with ties to even.
func (f floatFormat) round(x *big.Rat) (floatParts, bool) {
	if x.Sign() == 0 {
		return floatParts{fraction: new(big.Int)}, true
	}
	power := new(big.Float).SetMode(big.ToZero).SetRat(x).MantExp(nil) - 1
	power = max(power, f.leastExponent())
	numerator, denominator := new(big.Int).Set(x.Num()), new(big.Int).Set(x.Denom())
	if shift := f.fractionBits - power; shift >= 0 {
		numerator.Lsh(numerator, uint(shift))
	} else {
		denominator.Lsh(denominator, uint(-shift))
	}
	units, rest := numerator.QuoRem(numerator, denominator, new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(denominator); half > 0 || half == 0 && units.Bit(0) == 1 {
		units.Add(units, big.NewInt(1))
	}
	// The leading bit, and any carry from rounding, add to the exponent.
	exponent := power - f.leastExponent() + int(new(big.Int).Rsh(units, uint(f.fractionBits)).Int64())
	return floatParts{exponent: exponent, fraction: lowBitsOf(units, f.fractionBits)}, units.Sign() != 0 && exponent < f.topExponent()
}

// doubleDoubleBits rounds x to the 106 bits of a ppc_fp128, which is the sum of two doubles.
func doubleDoubleBits(x *big.Rat, negative bool) (*big.Int, bool) {
	sum := new(big.Float).SetPrec(106).SetRat(x)
	if negative {
		sum.Neg(sum)
	}
	first, _ := sum.Float64()
	if first == 0 || math.IsInf(first, 0) {
		return nil, false
	}
	second, _ := sum.Sub(sum, big.NewFloat(first)).Float64()
	bits := new(big.Int).SetUint64(math.Float64bits(second))
	bits.Lsh(bits, 64)
	return bits.Or(bits, new(big.Int).SetUint64(math.Float64bits(first))), true
}

// isPrintedDecimal reports whether text has the form in which LLVM prints a decimal: 1.000000e-01.
func isPrintedDecimal(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return len(text) >= len("1.000000e-01") && text[1] == '.' && text[8] == 'e'
}

// roundedFloatText spells a constant as LLVM 23 does: readably if that loses nothing, and else by its bits.
func roundedFloatText(v *Value) string {
	t, bits := v.typ, v.BigInt()
	if x, ok := v.Float64(); ok && (t == F32 || t == F64) && !math.IsNaN(x) && !math.IsInf(x, 0) { // nearly all are
		text := sixDigits(strconv.FormatFloat(x, 'e', 5, 64))
		if back, err := strconv.ParseFloat(text, t.bits); err == nil && back == x {
			return text
		}
	} else {
		text := splitFloat(t, bits).readable(formatOf(t))
		if back, ok := roundedFloatBits(t, text); ok && back.Cmp(bits) == 0 {
			return text
		}
	}
	return fmt.Sprintf("f0x%0*X", t.bits/4, bits)
}

// sixDigits pads six significant digits to six after the point.
func sixDigits(text string) string { return strings.Replace(text, "e", "0e", 1) }

func (p floatParts) readable(f floatFormat) string {
	if p.exponent < f.topExponent() {
		units := new(big.Int).SetBit(p.fraction, f.fractionBits, uint(min(p.exponent, 1)))
		x := new(big.Float).SetInt(units)
		x.SetMantExp(x, max(p.exponent, 1)-1+f.leastExponent()-f.fractionBits)
		if p.negative {
			x.Neg(x)
		}
		return sixDigits(x.Text('e', 5))
	}
	sign, quiet := "+", f.fractionBits-1
	if p.negative {
		sign = "-"
	}
	switch payload := lowBitsOf(p.fraction, quiet); {
	case p.fraction.Sign() == 0:
		return sign + "inf"
	case p.fraction.Bit(quiet) == 0:
		return fmt.Sprintf("%ssnan(0x%X)", sign, payload)
	case payload.Sign() != 0:
		return fmt.Sprintf("%snan(0x%X)", sign, payload)
	}
	return sign + "qnan"
}
