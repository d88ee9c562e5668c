package source

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a fault at a place in the text.
type Error struct {
	File              string
	Offset, Line, Col int
	Msg               string
	SourceLine        string
	Unsupported       bool // the text may be right for a newer LLVM
}

// ErrorAt returns an error at an offset in m.
func (m *Module) ErrorAt(offset int, msg string) *Error { return ErrorAt(m.File, m.Text, offset, msg) }

// ErrorAt returns an error at an offset in text.
func ErrorAt(file, text string, offset int, msg string) *Error {
	offset = max(0, min(offset, len(text)))
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	if start == 0 && offset >= len(byteOrderMark) && strings.HasPrefix(text, byteOrderMark) {
		start = len(byteOrderMark)
	}
	line, _, _ := strings.Cut(text[start:], "\n")
	return &Error{
		File: file, Offset: offset, Line: strings.Count(text[:start], "\n") + 1, Col: offset - start + 1,
		Msg: msg, SourceLine: strings.TrimSuffix(line, "\r"),
	}
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Col, e.Msg) }

// Caret returns the line, cut down to the part around the fault, and under it a caret.
func (e *Error) Caret() string {
	const reach = 100
	at := min(e.Col-1, len(e.SourceLine))
	before, after := e.SourceLine[:at], e.SourceLine[at:]
	if len(before) > reach {
		before = "..." + before[len(before)-reach:]
	}
	if len(after) > reach {
		after = after[:reach] + "..."
	}
	before = printable(before)
	pad := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return before + printable(after) + "\n" + pad + "^"
}

// printable keeps the input from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && !unicode.IsPrint(r) {
			return utf8.RuneError
		}
		return r
	}, text)
}
