package files

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
)

const (
	maxText  = 1 << 20
	maxDepth = 32
)

// DecodeTOML returns the top-level table of a file; name is for messages.
func DecodeTOML(name string, text []byte) (map[string]any, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("%s: larger than the limit of %d bytes", name, maxText)
	}
	text, err := UTF8(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if line := tooDeep(text); line > 0 {
		return nil, fmt.Errorf("%s:%d: brackets or dotted keys nest deeper than the limit of %d", name, line, maxDepth)
	}
	// Decoding into structs would ignore case and misplace its errors.
	var top map[string]any
	if err := toml.Unmarshal(text, &top); err != nil {
		return nil, syntaxError(name, err)
	}
	return top, nil
}

func syntaxError(name string, err error) error {
	e, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	hint := ""
	if strings.Contains(e.Message, "escape") || strings.Contains(e.Message, "hexadecimal digits after") {
		hint = " (put text with backslashes in single quotes)"
	}
	return fmt.Errorf("%s:%d:%d: %s%s", name, e.Position.Line, e.Position.Col, e.Message, hint)
}

// tooDeep returns the first line where brackets and the dots of keys together
// nest too deep, or 0. The TOML library's cost is quadratic in that depth.
func tooDeep(text []byte) int {
	var outer []int // the depth outside each open bracket
	base, depth := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '#':
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			i = stringEnd(text, i) - 1
		case '[', '{':
			outer = append(outer, base)
			depth++
			base = depth
		case ']', '}':
			if n := len(outer); n > 0 {
				base, outer = outer[n-1], outer[:n-1]
			}
			depth = base
		case '.':
			depth++
		case ',', '\n':
			depth = base
		}
		if depth > maxDepth {
			return 1 + bytes.Count(text[:i], []byte("\n"))
		}
	}
	return 0
}

// stringEnd returns the offset just past the TOML string that starts at start.
func stringEnd(text []byte, start int) int {
	q := text[start]
	quotes := []byte{q, q, q}
	if !bytes.HasPrefix(text[start:], quotes) {
		quotes = quotes[:1]
	}
	for i := start + len(quotes); i < len(text); i++ {
		switch {
		case text[i] == '\\' && q == '"':
			i++
		case bytes.HasPrefix(text[i:], quotes):
			i += len(quotes)
			for len(quotes) == 3 && i < len(text) && text[i] == q {
				i++ // a long string may end in quotes of its own
			}
			return i
		}
	}
	return len(text)
}
