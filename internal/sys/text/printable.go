package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes whatever in s could break a line or steer a terminal, as Go would: \x1b.
func Printable(s string) string { return escape(s, "") }

// PrintableLines is [Printable] for text that may have line breaks and tabs.
func PrintableLines(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

func escape(s, allowed string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || !unicode.IsGraphic(r) && !strings.ContainsRune(allowed, r) {
			out.WriteString(s[done:i])
			out.WriteString(strings.Trim(strconv.Quote(s[i:i+size]), `"`))
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}
