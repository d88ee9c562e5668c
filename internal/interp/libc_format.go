package interp

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
	"strings"
)

func printfBuiltin(name string) builtin {
	name, listed := strings.CutPrefix(name, "v")
	formatted := func(c *hostCall, format int) []byte {
		if listed {
			return c.printf(c.string(format), c.listed(format+1))
		}
		return c.printf(c.string(format), c.variadic(format+1))
	}
	switch name {
	case "printf":
		return func(c *hostCall) cell { return c.print(stdout, formatted(c, 0)) }
	case "fprintf":
		return func(c *hostCall) cell { return c.print(c.stream(0), formatted(c, 1)) }
	case "dprintf":
		return func(c *hostCall) cell { return c.print(c.int(0), formatted(c, 1)) }
	case "sprintf":
		return func(c *hostCall) cell {
			text := formatted(c, 1)
			c.storeString(c.arg(0), text)
			return integer(len(text))
		}
	case "snprintf":
		return func(c *hostCall) cell {
			text := formatted(c, 2)
			if size := c.arg(1); size > 0 {
				c.storeString(c.arg(0), text[:min(size-1, uint64(len(text)))])
			}
			return integer(len(text))
		}
	}
	return nil
}

// A conversion is what follows a % in the format of printf or scanf.
type conversion struct {
	flags            string
	width, precision int // the latter is -1 if it is not given
	length           string
	verb             byte
}

// maxFieldWidth bounds the widths and precisions of conversions.
const maxFieldWidth = 1 << 24

// parseConversion returns a conversion and the rest of the format. A "*" calls star, unless it is among the flags.
func parseConversion(format, flags string, star func() int) (conversion, string) {
	take := func(set string) string {
		rest := strings.TrimLeft(format, set)
		taken := format[:len(format)-len(rest)]
		format = rest
		return taken
	}
	number := func() int {
		n, _ := strconv.Atoi(take("0123456789"))
		if star != nil && take("*") != "" {
			n = star()
		}
		if max(n, -n) > maxFieldWidth {
			stop(Limit, "a field of %d characters", n)
		}
		return n
	}
	c := conversion{flags: take(flags), precision: -1}
	if c.width = number(); c.width < 0 {
		c.flags, c.width = c.flags+"-", -c.width
	}
	if take(".") != "" {
		c.precision = max(number(), -1)
	}
	if c.length = take("hlLqjzt"); format == "" {
		stop(Undefined, "a format ends within a conversion")
	}
	c.verb = format[0]
	return c, format[1:]
}

func (c conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

// integerSize returns the bytes of the integer that the conversion is about.
func (c conversion) integerSize(m *machine) int {
	switch c.length {
	case "":
		return 4
	case "hh":
		return 1
	case "h":
		return 2
	case "l", "z", "t":
		return m.pointerSize()
	}
	return 8
}

func (m *machine) printf(format string, args *arguments) (out []byte) {
	for {
		literal, rest, more := strings.Cut(format, "%")
		if out = append(out, literal...); !more {
			return out
		}
		var c conversion
		c, format = parseConversion(rest, "-+ #0'", func() int { return int(int32(args.integer(4))) })
		switch c.verb {
		case '%':
			out = append(out, '%')
		case 'c':
			out = c.pad(out, "", string([]byte{byte(args.integer(4))}), false)
		case 's':
			text := "(null)"
			if address := args.integer(m.pointerSize()); address != 0 {
				text = string(m.cString(address, uint64(c.precision)))
			}
			out = c.pad(out, "", text, false)
		case 'p':
			if address := args.integer(m.pointerSize()); address != 0 {
				out = c.pad(out, "0x", strconv.FormatUint(address, 16), false)
			} else {
				out = c.pad(out, "", "(nil)", false)
			}
		case 'n':
			m.storeInt(args.integer(m.pointerSize()), c.integerSize(m), uint64(len(out)))
		case 'd', 'i', 'u', 'x', 'X', 'o', 'b':
			size := c.integerSize(m)
			out = c.appendInteger(out, args.integer(max(size, 4))&lowBits(8*size), 8*size)
		case 'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A':
			out = c.appendFloat(out, args)
		default:
			stop(Unsupported, "the conversion %%%c", c.verb)
		}
	}
}

func (c conversion) pad(out []byte, prefix, digits string, mayZero bool) []byte {
	if 'A' <= c.verb && c.verb <= 'Z' {
		prefix, digits = strings.ToUpper(prefix), strings.ToUpper(digits)
	}
	missing := max(c.width-len(prefix)-len(digits), 0)
	switch {
	case c.has('-'):
		digits += strings.Repeat(" ", missing)
	case c.has('0') && mayZero:
		prefix += strings.Repeat("0", missing)
	default:
		out = append(out, bytes.Repeat([]byte{' '}, missing)...)
	}
	return append(append(out, prefix...), digits...)
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

func (c conversion) base() int {
	switch c.verb {
	case 'x', 'X', 'p':
		return 16
	case 'o':
		return 8
	case 'b':
		return 2
	}
	return 10
}

func (c conversion) appendInteger(out []byte, x uint64, width int) []byte {
	prefix := ""
	if n := signExtend(x, width); c.verb == 'd' || c.verb == 'i' {
		prefix, x = c.sign(n < 0), uint64(max(n, -n))
	}
	digits := strconv.FormatUint(x, c.base())
	if x == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(c.precision-len(digits), 0)) + digits
	switch {
	case !c.has('#') || c.base() == 10:
	case c.verb == 'o' && !strings.HasPrefix(digits, "0"):
		digits = "0" + digits
	case c.verb != 'o' && x != 0:
		prefix = "0" + string(rune(c.verb))
	}
	return c.pad(out, prefix, digits, c.precision < 0)
}

// nextFloat returns the next argument, which is nil for NaN, and its sign.
func (c conversion) nextFloat(args *arguments) (x *big.Float, negative bool) {
	m := args.m
	if c.length != "L" {
		y := math.Float64frombits(args.integer(8))
		if math.IsNaN(y) {
			return nil, math.Signbit(y)
		}
		return big.NewFloat(y), math.Signbit(y)
	}
	if !m.isArch("x86_64") {
		stop(Unsupported, "printing a long double on this target")
	}
	address := args.next(16, 16)
	bits, _ := joinCells([]cell{integer(m.loadInt(address, 8)), integer(m.loadInt(address+8, 2))})
	return extendedFormat.decode(bits), bits.Bit(extendedFormat.width-1) == 1
}

func (c conversion) appendFloat(out []byte, args *arguments) []byte {
	x, negative := c.nextFloat(args)
	prefix := c.sign(negative)
	switch {
	case x == nil:
		return c.pad(out, prefix, "nan", false)
	case x.IsInf():
		return c.pad(out, prefix, "inf", false)
	}
	x.Abs(x)
	text := func(verb byte, precision int) string {
		if y, accuracy := x.Float64(); accuracy == big.Exact {
			return strconv.FormatFloat(y, verb, precision, 64)
		}
		return x.Text(verb, precision)
	}
	verb, precision := byte(toLower(int(c.verb))), c.precision
	if verb == 'a' {
		mantissa, exponent, _ := strings.Cut(text('x', precision)[len("0x"):], "p")
		n, _ := strconv.Atoi(exponent[1:])
		return c.pad(out, prefix+"0x", mantissa+"p"+exponent[:1]+strconv.Itoa(n), true)
	}
	if precision < 0 {
		precision = 6
	}
	trim := verb == 'g' && !c.has('#')
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		_, exponent, _ := strings.Cut(text(verb, precision), "e")
		if n, _ := strconv.Atoi(exponent); n >= -4 && n <= precision {
			verb, precision = 'f', precision-n
		}
	}
	digits, exponent, hasExponent := strings.Cut(text(verb, precision), "e")
	if trim && precision > 0 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	} else if c.has('#') && precision == 0 {
		digits += "."
	}
	if hasExponent {
		digits += "e" + exponent
	}
	return c.pad(out, prefix, digits, true)
}
