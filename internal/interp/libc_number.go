package interp

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

const rangeErrno = 34

// A cursor reads a text byte by byte, so that parsing a number does not cost the length of all that follows it.
type cursor struct {
	peek func(i int) int // the byte at an index, or 0 at the end
	at   int
}

func (m *machine) cursorAt(address uint64) *cursor {
	return &cursor{peek: func(i int) int { return int(m.loadInt(address+uint64(i), 1)) }}
}

func (c *cursor) skipWhile(holds func(int) bool) (n int) {
	for ; c.peek(c.at) != 0 && holds(c.peek(c.at)); c.at++ {
		n++
	}
	return n
}

// accept skips a lower-case word, in either case, if it comes next.
func (c *cursor) accept(word string) bool {
	for i := range len(word) {
		if toLower(c.peek(c.at+i)) != int(word[i]) {
			return false
		}
	}
	c.at += len(word)
	return true
}

func (c *cursor) acceptSign() (negative bool) { return !c.accept("+") && c.accept("-") }

// acceptHex skips "0x" if a digit follows.
func (c *cursor) acceptHex() bool {
	start := c.at
	if !c.accept("0x") || digitValue(c.peek(c.at)) >= 16 {
		c.at = start
	}
	return c.at != start
}

func (c *cursor) since(start int) string {
	text := make([]byte, c.at-start)
	for i := range text {
		text[i] = byte(c.peek(start + i))
	}
	return string(text)
}

func digitValue(x int) uint64 {
	if isDigit(x) {
		return uint64(x - '0')
	}
	if x = toLower(x); 'a' <= x && x <= 'z' {
		return uint64(x - 'a' + 10)
	}
	return noLimit
}

// integer reads a number as strtol does. If there is none, it does not move.
func (c *cursor) integer(base uint64, isSigned bool, width int) (x uint64, inRange bool) {
	start := c.at
	c.skipWhile(isSpace)
	negative := c.acceptSign()
	switch {
	case (base == 0 || base == 16) && c.acceptHex():
		base = 16
	case base == 0 && c.peek(c.at) == '0':
		base = 8
	case base == 0:
		base = 10
	}
	highest := lowBits(width)
	if isSigned {
		highest = highest>>1 + boolCell(negative).bits
	}
	inRange = true
	if c.skipWhile(func(b int) bool {
		digit := digitValue(b)
		if digit < base {
			high, low := bits.Mul64(x, base)
			x = low + digit
			inRange = inRange && high == 0 && x >= low && x <= highest
		}
		return digit < base
	}) == 0 {
		c.at = start
	}
	if !inRange {
		x, negative = highest, negative && isSigned
	}
	if negative {
		x = -x
	}
	return x, inRange
}

// float reads a number as strtod does. If there is none, it does not move.
func (c *cursor) float(width int) (x float64, inRange bool) {
	start := c.at
	c.skipWhile(isSpace)
	sign := 1.0
	if c.acceptSign() {
		sign = -1
	}
	if c.accept("infinity") || c.accept("inf") {
		return math.Inf(int(sign)), true
	}
	if c.accept("nan") {
		return math.Copysign(math.NaN(), sign), true
	}
	first, base, marker := c.at, uint64(10), "e"
	if c.acceptHex() {
		base, marker = 16, "p"
	}
	inBase := func(b int) bool { return digitValue(b) < base }
	digits := c.skipWhile(inBase)
	if c.accept(".") {
		digits += c.skipWhile(inBase)
	}
	if digits == 0 {
		c.at = start
		return 0, true
	}
	mantissa, exponent := c.since(first), marker+"0"
	if end := c.at; c.accept(marker) {
		if c.acceptSign(); c.skipWhile(isDigit) == 0 {
			c.at = end
		} else {
			exponent = c.since(end)
		}
	}
	x, err := strconv.ParseFloat(mantissa+exponent, width)
	return sign * x, err == nil && (x != 0 || strings.Trim(mantissa, "0.xX") == "")
}

func numberBuiltin(name string) builtin {
	switch name {
	case "atoi", "atol", "atoll":
		return func(c *hostCall) cell {
			x, _ := c.cursorAt(c.arg(0)).integer(10, true, 64)
			return integer(x)
		}
	case "strtol", "strtoul", "strtoll", "strtoull", "strtoimax", "strtoumax":
		return func(c *hostCall) cell {
			text, width := c.cursorAt(c.arg(0)), 64
			if name == "strtol" || name == "strtoul" {
				width = c.pointerBits
			}
			x, inRange := text.integer(uint64(c.int(2)), name[len("strto")] != 'u', width)
			c.endNumber(text, inRange)
			return integer(x)
		}
	case "atof", "strtod", "strtof":
		return func(c *hostCall) cell {
			text, f := c.cursorAt(c.arg(0)), doubleFormat
			if name == "strtof" {
				f = singleFormat
			}
			x, inRange := text.float(f.width)
			if name != "atof" {
				c.endNumber(text, inRange)
			}
			return f.nativeCell(x)
		}
	}
	return nil
}

func (c *hostCall) endNumber(text *cursor, inRange bool) {
	if c.arg(1) != 0 {
		c.storeInt(c.arg(1), c.pointerSize(), c.arg(0)+uint64(text.at))
	}
	if !inRange {
		c.setErrno(rangeErrno)
	}
}
