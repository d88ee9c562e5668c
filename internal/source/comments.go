package source

import (
	"bytes"
	"iter"
)

var commentStops = byteSet("\";/")

// Comments visits the span of each comment in text.
func Comments(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		s := asString(text)
		for i := skipTo(&commentStops, s, 0); i < len(s); i = skipTo(&commentStops, s, i) {
			start := i
			switch end := commentEnd(s, i); {
			case s[i] == '"':
				if i = skipString(s, i); i < 0 {
					return
				}
			case end == start:
				i++
			default:
				i = end
				if !yield(start, end) {
					return
				}
			}
		}
	}
}

// StripComments returns text without its comments, and without the lines that held nothing else.
func StripComments(text []byte) []byte {
	out, done := make([]byte, 0, len(text)), 0
	for start, end := range Comments(text) {
		out = append(out, text[done:start]...)
		out, done = bytes.TrimRight(out, " \t"), end
		rest := text[end:]
		switch lineBreak := len(rest) - len(bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n"))); {
		case len(out) == 0 || out[len(out)-1] == '\n':
			done += lineBreak
		case lineBreak == 0 && len(rest) > 0: // a block comment parts two tokens
			out = append(out, ' ')
		}
	}
	return append(out, text[done:]...)
}
