package interp

import (
	"strings"
)

// scanf returns the number of values that it stored, or endOfFile.
func (m *machine) scanf(text *cursor, format string, args *arguments) (stored int) {
	for matched := true; format != ""; {
		first := format[0]
		format = format[1:]
		switch {
		case isSpace(int(first)):
			text.skipWhile(isSpace)
		case first != '%':
			if matched = text.peek(text.at) == int(first); matched {
				text.at++
			}
		default:
			var c conversion
			c, format = parseConversion(format, "*", nil)
			var value []byte
			if value, format, matched = m.scanField(text, c, format); matched && !c.has('*') && c.verb != '%' {
				if m.storeBytes(args.integer(m.pointerSize()), value); c.verb != 'n' {
					stored++
				}
			}
		}
		if !matched && stored == 0 && text.peek(text.at) == 0 {
			return endOfFile
		} else if !matched {
			break
		}
	}
	return stored
}

// scanField reads one field, and returns the bytes to store for it and the rest of the format.
func (m *machine) scanField(text *cursor, c conversion, format string) (value []byte, rest string, matched bool) {
	littleEndian := func(x uint64, size int) []byte {
		value := make([]byte, size)
		putBits(value, 0, 8*size, x)
		return value
	}
	switch c.verb {
	case 'n':
		return littleEndian(uint64(text.at), c.integerSize(m)), format, true
	case 'c':
		c.width = max(c.width, 1)
	case '[':
	default:
		text.skipWhile(isSpace)
	}
	field := &cursor{peek: func(i int) int {
		if c.width > 0 && i >= c.width {
			return 0
		}
		return text.peek(text.at + i)
	}}
	switch c.verb {
	case '%':
		field.accept("%")
	case 'c':
		field.skipWhile(func(int) bool { return true })
		value = []byte(field.since(0))
	case 's', '[':
		inSet := func(b int) bool { return !isSpace(b) }
		if c.verb == '[' {
			inSet, format = parseScanSet(format)
		}
		field.skipWhile(inSet)
		value = append([]byte(field.since(0)), 0)
	case 'd', 'u', 'x', 'X', 'o', 'i':
		base := uint64(c.base())
		if c.verb == 'i' {
			base = 0
		}
		x, _ := field.integer(base, c.verb == 'd' || c.verb == 'i', 64)
		value = littleEndian(x, c.integerSize(m))
	case 'f', 'e', 'g', 'a', 'E', 'G':
		f := singleFormat
		if c.length == "l" {
			f = doubleFormat
		} else if c.length != "" {
			stop(Unsupported, "reading a long double")
		}
		x, _ := field.float(f.width)
		value = littleEndian(f.nativeCell(x).bits, f.width/8)
	default:
		stop(Unsupported, "the conversion %%%c", c.verb)
	}
	text.at += field.at
	return value, format, field.at > 0
}

// parseScanSet reads what follows "%[".
func parseScanSet(format string) (inSet func(int) bool, rest string) {
	format, negated := strings.CutPrefix(format, "^")
	end := 1 + strings.IndexByte(format[min(1, len(format)):], ']')
	if end == 0 {
		stop(Undefined, "a format ends within a conversion")
	}
	set := format[:end]
	return func(b int) bool {
		for i := range len(set) {
			isRange := set[i] == '-' && i > 0 && i+1 < len(set)
			if isRange && int(set[i-1]) <= b && b <= int(set[i+1]) || !isRange && int(set[i]) == b {
				return !negated
			}
		}
		return negated
	}, format[end+1:]
}
