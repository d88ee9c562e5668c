package ir

import (
	"fmt"
	"sort"
	"sync"

	"github.com/llpass/llpass/internal/source"
)

// An Error is a fault in IR text, or in a function that a pass has changed.
type Error struct {
	File      string
	Offset    int // in the text that was parsed
	Line, Col int // from 1; both 0 for a fault that a pass made
	Msg       string
	// SourceLine is the text of the line.
	SourceLine string

	// Unsupported says that the text comes from an LLVM newer than this package, and may be right.
	Unsupported bool
}

// Caret returns the line of the fault and under it a caret, or "" for a fault that a pass made.
func (e *Error) Caret() string {
	if e.Line == 0 {
		return ""
	}
	return (&source.Error{Col: e.Col, SourceLine: e.SourceLine}).Caret()
}

func (e *Error) Error() string {
	switch {
	case e.Line == 0:
		return e.Msg
	case e.File == "":
		return fmt.Sprintf("%d:%d: %s", e.Line, e.Col, e.Msg)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Col, e.Msg)
}

func errorAt(file, text string, offset int, msg string) *Error {
	return fromSource(source.ErrorAt(file, text, offset, msg))
}

func fromSource(err error) *Error {
	if e, ok := err.(*source.Error); ok { //nolint:errorlint // package source wraps none that has a place
		return &Error{File: e.File, Offset: e.Offset, Line: e.Line, Col: e.Col, Msg: e.Msg, SourceLine: e.SourceLine}
	}
	return &Error{Msg: err.Error()}
}

// earlier returns the error that stands first in the text. Either may be nil.
func earlier(a, b *Error) *Error {
	if a == nil || b != nil && b.Offset < a.Offset {
		return b
	}
	return a
}

// An origin is the text that functions were parsed from.
type origin struct {
	file, text string
	once       sync.Once
	breaks     []int32
}

// Line returns the line on which v stood in the text that its function was parsed from, or 0 if it did not.
func (v *Value) Line() int {
	if v.fn == nil || v.pos == 0 {
		return 0
	}
	o := v.fn.origin
	o.once.Do(func() {
		for i := range len(o.text) {
			if o.text[i] == '\n' {
				o.breaks = append(o.breaks, int32(i))
			}
		}
	})
	return 1 + sort.Search(len(o.breaks), func(i int) bool { return o.breaks[i] >= v.pos })
}
