package source

import (
	"strconv"
	"strings"
)

const byteOrderMark = "\xEF\xBB\xBF"

// NameChars says which bytes may be in a keyword or an unquoted name.
var NameChars = byteSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._")

func byteSet(members string) (set [256]bool) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// SkipSpace returns the offset of the first token at or after i. An unclosed
// block comment is a token, so that it gets reported.
func SkipSpace(text string, i int) int {
	for i < len(text) {
		switch c := text[i]; {
		case c > ';':
			return i
		case c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == 0:
			i++
		case c == ';' || c == '/':
			end := commentEnd(text, i)
			if end == i {
				return i
			}
			i = end
		default:
			return i
		}
	}
	return i
}

// commentEnd returns the end of the comment at i, or i if there is none.
func commentEnd(text string, i int) int {
	if text[i] == ';' {
		end := strings.IndexByte(text[i:], '\n')
		if end < 0 {
			end = len(text) - i
		}
		if cr := strings.IndexByte(text[i:i+end], '\r'); cr >= 0 {
			end = cr
		}
		return i + end
	}
	if strings.HasPrefix(text[i:], "/*") {
		if end := strings.Index(text[i+2:], "*/"); end >= 0 {
			return i + end + len("/**/")
		}
	}
	return i
}

// skipWord returns the end of the run of name characters at i.
func skipWord(text string, i int) int {
	for i < len(text) && NameChars[text[i]] {
		i++
	}
	return i
}

// skipString returns the end of the string that opens at i, or -1.
func skipString(text string, i int) int {
	end := strings.IndexByte(text[i+1:], '"')
	if end < 0 {
		return -1
	}
	return i + end + 2
}

// SkipName returns the end of the name at i, quoted or not, or -1 if a quote is not closed.
func SkipName(text string, i int) int {
	if i < len(text) && text[i] == '"' {
		return skipString(text, i)
	}
	return skipWord(text, i)
}

// Canonical returns the one spelling that all spellings of a name share.
func Canonical(name string) string {
	if name == "" || name[0] != '"' {
		return name
	}
	needsQuotes := isDigit(name[1])
	for i := 1; i < len(name)-1; i++ {
		c := name[i]
		if c == '\\' || c < ' ' || c > '~' {
			return Quote(Unquote(name))
		}
		needsQuotes = needsQuotes || !NameChars[c]
	}
	if needsQuotes {
		return name
	}
	return name[1 : len(name)-1]
}

// Quote spells a name, in quotes if it needs them.
func Quote(name string) string {
	if name == "" || !isDigit(name[0]) && skipWord(name, 0) == len(name) {
		return name
	}
	return `"` + Escape(name) + `"`
}

// Unquote returns the name that is spelled so.
func Unquote(spelled string) string {
	if spelled == "" || spelled[0] != '"' {
		return spelled
	}
	return Unescape(spelled[1 : len(spelled)-1])
}

// Escape spells the contents of a string.
func Escape(text string) string { return string(AppendEscaped(nil, text)) }

// AppendEscaped appends [Escape](text).
func AppendEscaped(out []byte, text string) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\\':
			out = append(out, c, c)
		case c < ' ' || c > '~' || c == '"':
			out = append(out, '\\', digits[c>>4], digits[c&15])
		default:
			out = append(out, c)
		}
	}
	return out
}

// Unescape undoes [Escape]. A backslash that starts no escape stands for itself.
func Unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) && hexValue(text[i+1])|hexValue(text[i+2]) < 16 {
			c, i = hexValue(text[i+1])<<4|hexValue(text[i+2]), i+2
		}
		out = append(out, c)
	}
	return asString(out)
}

func hexValue(c byte) byte {
	switch {
	case isDigit(c):
		return c - '0'
	case c|0x20-'a' < 6:
		return c | 0x20 - 'a' + 10
	}
	return 255
}

// nodeNumber reads the digits at i. A number that is too large comes out as the largest.
func nodeNumber(text string, i int) (n uint32, end int) {
	wide := uint64(0)
	for ; i < len(text) && isDigit(text[i]); i++ {
		wide = min(wide*10+uint64(text[i]-'0'), 1<<32-1)
	}
	return uint32(wide), i
}

func nodeRef(id uint32) string { return "!" + strconv.FormatUint(uint64(id), 10) }

var referenceStops = byteSet("\";/@!")

// references calls visit with the span of each @name and !N in text, until it returns false.
func references(text string, visit func(start, end int) bool) {
	for i := 0; i >= 0; {
		if i = skipTo(&referenceStops, text, i); i >= len(text) {
			return
		}
		start := i
		switch c := text[i]; {
		case c == '"':
			i = skipString(text, i)
		case c == ';' || c == '/':
			i = max(SkipSpace(text, i), i+1)
		case c == '@' || c == '!' && i+1 < len(text) && isDigit(text[i+1]):
			if i = SkipName(text, i+1); i < 0 || !visit(start, i) {
				return
			}
		default:
			i++
		}
	}
}
