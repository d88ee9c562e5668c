package interp

import (
	"bytes"
	"strings"
)

const noLimit = ^uint64(0)

// scan returns the bytes from an address up to the first that is end, or limit of them.
// All that it looks at must be defined. The slice is the program's own memory.
func (m *machine) scan(address, limit uint64, end byte) []byte {
	if limit == 0 {
		return nil
	}
	o := m.objectAt(address)
	if address-o.base >= o.readable {
		m.loadInt(address, 1)
	}
	rest := o.data[address-o.base:]
	length := uint64(bytes.IndexByte(rest[:min(limit, uint64(len(rest)))], end))
	if length == noLimit {
		length = uint64(len(rest))
	}
	return m.definedBytes(address, min(length+1, limit))[:min(length, limit)]
}

func (m *machine) cString(address, limit uint64) []byte { return m.scan(address, limit, 0) }

func (m *machine) definedBytes(address, size uint64) []byte {
	place := m.read(address, size)
	for i, undef := range place.shadow {
		if undef != 0 {
			m.loadInt(address+uint64(i), 1)
		}
	}
	return place.data
}

func (m *machine) storeString(address uint64, text []byte) {
	m.storeBytes(address, append(text[:len(text):len(text)], 0))
}

func (m *machine) newString(text string) uint64 {
	o := m.allocate(uint64(len(text)) + 1)
	m.storeString(o.base, []byte(text))
	return o.base
}

// limit returns argument i if the function takes that many, as strncmp does and strcmp does not.
func (c *hostCall) limit(i int, takes bool) uint64 {
	if takes {
		return c.arg(i)
	}
	return noLimit
}

// found returns the address of an index in argument 0, or null if the index is negative.
func (c *hostCall) found(index int) cell {
	if index < 0 {
		return cell{}
	}
	return integer(c.arg(0) + uint64(index))
}

func stringBuiltin(name string) builtin {
	// The checked forms of _FORTIFY_SOURCE only add an argument.
	if plain, ok := strings.CutSuffix(name, "_chk"); ok {
		name = strings.TrimPrefix(plain, "__")
	}
	if b := copyingBuiltin(name); b != nil {
		return b
	}
	switch name {
	case "strlen", "strnlen":
		return func(c *hostCall) cell { return integer(len(c.cString(c.arg(0), c.limit(1, name == "strnlen")))) }
	case "memcmp", "bcmp":
		return memcmp
	case "strcmp", "strcoll", "strncmp", "strcasecmp", "strncasecmp":
		return func(c *hostCall) cell { return c.strcmp(c.limit(2, name[3] == 'n'), strings.Contains(name, "case")) }
	case "memchr":
		return func(c *hostCall) cell {
			if n := len(c.scan(c.arg(0), c.arg(2), byte(c.arg(1)))); uint64(n) < c.arg(2) {
				return c.found(n)
			}
			return cell{}
		}
	case "memrchr":
		return func(c *hostCall) cell {
			return c.found(bytes.LastIndexByte(c.definedBytes(c.arg(0), c.arg(2)), byte(c.arg(1))))
		}
	case "strchr", "strrchr":
		return func(c *hostCall) cell {
			text := c.cString(c.arg(0), noLimit)
			if text = text[:len(text)+1]; name == "strchr" {
				return c.found(bytes.IndexByte(text, byte(c.arg(1))))
			}
			return c.found(bytes.LastIndexByte(text, byte(c.arg(1))))
		}
	case "strstr":
		return func(c *hostCall) cell { return c.found(strings.Index(c.string(0), c.string(1))) }
	case "strspn", "strcspn":
		return func(c *hostCall) cell { return integer(c.prefixLength(c.arg(0), name == "strspn")) }
	case "strpbrk":
		return func(c *hostCall) cell {
			if n := c.prefixLength(c.arg(0), false); c.loadInt(c.arg(0)+uint64(n), 1) != 0 {
				return c.found(n)
			}
			return cell{}
		}
	case "strtok":
		return func(c *hostCall) cell { return c.strtok(&c.libc.token) }
	case "strtok_r":
		return func(c *hostCall) cell {
			next := c.read(c.arg(2), uint64(c.pointerSize())).cell(0, c.pointerSize()).bits
			token := c.strtok(&next)
			c.storeInt(c.arg(2), c.pointerSize(), next)
			return token
		}
	}
	return nil
}

func copyingBuiltin(name string) builtin {
	switch name {
	case "memcpy", "memmove":
		return func(c *hostCall) cell {
			c.copyMemory(c.cell(0), c.cell(1), c.arg(2), name == "memmove")
			return c.cell(0)
		}
	case "memset":
		return func(c *hostCall) cell {
			c.setMemory(c.cell(0), c.cell(1), c.arg(2))
			return c.cell(0)
		}
	case "bzero":
		return func(c *hostCall) cell {
			c.setMemory(c.cell(0), cell{}, c.arg(1))
			return cell{}
		}
	case "strcpy", "stpcpy":
		return func(c *hostCall) cell {
			text := c.cString(c.arg(1), noLimit)
			if c.storeString(c.arg(0), text); name == "stpcpy" {
				return c.found(len(text))
			}
			return c.cell(0)
		}
	case "strncpy":
		return func(c *hostCall) cell {
			text := bytes.Clone(c.cString(c.arg(1), c.arg(2)))
			c.setMemory(c.cell(0), cell{}, c.arg(2))
			c.storeBytes(c.arg(0), text)
			return c.cell(0)
		}
	case "strcat", "strncat":
		return func(c *hostCall) cell {
			c.storeString(c.arg(0)+uint64(len(c.cString(c.arg(0), noLimit))), c.cString(c.arg(1), c.limit(2, name == "strncat")))
			return c.cell(0)
		}
	case "strdup", "strndup":
		return func(c *hostCall) cell {
			return integer(c.newString(string(c.cString(c.arg(0), c.limit(1, name == "strndup")))))
		}
	}
	return nil
}

// memcmp gives undef if it meets an undefined byte, such as padding, before a difference.
func memcmp(c *hostCall) cell {
	x, y := c.read(c.arg(0), c.arg(2)), c.read(c.arg(1), c.arg(2))
	for i := range x.data {
		if x.shadow[i]|y.shadow[i] != 0 {
			return cell{undef: noLimit}
		}
		if x.data[i] != y.data[i] {
			return integer(int(x.data[i]) - int(y.data[i]))
		}
	}
	return cell{}
}

func (c *hostCall) strcmp(limit uint64, ignoreCase bool) cell {
	for i, p, q := uint64(0), c.arg(0), c.arg(1); i < limit; i++ {
		x, y := int(c.loadInt(p+i, 1)), int(c.loadInt(q+i, 1))
		if ignoreCase {
			x, y = toLower(x), toLower(y)
		}
		if x != y || x == 0 {
			return integer(x - y)
		}
	}
	return cell{}
}

// prefixLength counts the bytes that a string starts with which are, or are not, in argument 1.
func (c *hostCall) prefixLength(address uint64, inSet bool) (n int) {
	for set := c.string(1); ; n++ {
		if b := byte(c.loadInt(address+uint64(n), 1)); b == 0 || strings.IndexByte(set, b) >= 0 != inSet {
			return n
		}
	}
}

func (c *hostCall) strtok(next *uint64) cell {
	if c.arg(0) != 0 {
		*next = c.arg(0)
	}
	start := *next + uint64(c.prefixLength(*next, true))
	if *next = start + uint64(c.prefixLength(start, false)); *next == start {
		return cell{}
	}
	if c.loadInt(*next, 1) != 0 {
		c.storeInt(*next, 1, 0)
		*next++
	}
	return integer(start)
}

func toLower(x int) int {
	if 'A' <= x && x <= 'Z' {
		return x + 'a' - 'A'
	}
	return x
}

func toUpper(x int) int {
	if 'a' <= x && x <= 'z' {
		return x + 'A' - 'a'
	}
	return x
}

func isSpace(x int) bool { return x == ' ' || '\t' <= x && x <= '\r' }

func isDigit(x int) bool { return '0' <= x && x <= '9' }

// classNames are in the order of their bits in glibc's table, whose two bytes are swapped.
var classNames = [...]string{
	"isupper", "islower", "isalpha", "isdigit", "isxdigit", "isspace", "isprint", "isgraph", "isblank", "iscntrl", "ispunct", "isalnum",
}

func classBit(i int) uint64 { return 1 << ((i + 8) % 16) }

func characterClasses(x int) (classes uint64) {
	upper, lower, graph := toLower(x) != x, toUpper(x) != x, ' ' < x && x < 0x7f
	alphanumeric := upper || lower || isDigit(x)
	for i, holds := range [len(classNames)]bool{
		upper, lower, upper || lower, isDigit(x), isDigit(x) || 'a' <= toLower(x) && toLower(x) <= 'f', isSpace(x),
		graph || x == ' ', graph, x == ' ' || x == '\t', 0 <= x && x < ' ' || x == 0x7f, graph && !alphanumeric, alphanumeric,
	} {
		if holds {
			classes |= classBit(i)
		}
	}
	return classes
}

func characterBuiltin(name string) builtin {
	switch name {
	case "tolower":
		return func(c *hostCall) cell { return integer(toLower(c.int(0))) }
	case "toupper":
		return func(c *hostCall) cell { return integer(toUpper(c.int(0))) }
	case "__ctype_b_loc", "__ctype_tolower_loc", "__ctype_toupper_loc":
		return func(c *hostCall) cell { return integer(c.external("libc." + name).base) }
	}
	for i, class := range classNames {
		if name == class {
			return func(c *hostCall) cell { return integer(characterClasses(c.int(0)) & classBit(i)) }
		}
	}
	return nil
}

// A table of ctype.h starts with a pointer to its entry for 0. The entries go from -128 to 255.
const characterTableZero = 8 + 128*4

func (m *machine) fillCharacterTable(name string, to bytesAt) bool {
	size, entry := 4, func(x int) cell { return integer(toLower(x)) }
	switch name {
	case "libc.__ctype_tolower_loc":
	case "libc.__ctype_toupper_loc":
		entry = func(x int) cell { return integer(toUpper(x)) }
	case "libc.__ctype_b_loc":
		size, entry = 2, func(x int) cell { return integer(characterClasses(x)) }
	default:
		return false
	}
	to.setCell(0, m.pointerSize(), integer(m.external(name).base+characterTableZero))
	for x := -128; x < 256; x++ {
		to.setCell(uint64(characterTableZero+x*size), size, entry(x))
	}
	return true
}
