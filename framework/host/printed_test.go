package host

import (
	"strings"
	"testing"
)

func TestPrintedTextComesOnceAndInOrder(t *testing.T) {
	var out strings.Builder
	first, second := new(function), new(function)
	first.printed.open, second.printed.open = true, true
	q := &printQueue{printout: &printout{w: &out}, funcs: []*function{first, second}, isLast: true} // began long ago
	defer q.close()
	add := func(f *function, text string) { q.add(&f.printed, []byte(text), q.hasTurn(f)) }
	long := strings.Repeat("x", 2*mostHeld)

	add(second, long)
	add(first, "ab")
	if out.String() != "ab" || q.held != 0 {
		t.Fatalf("%.20q is shown and %d bytes are held, want ab and 0", out.String(), q.held)
	}
	first.printed.rewind() // a replay
	add(first, "a")
	add(first, "bc")
	first.printed.open = false
	add(second, "!")
	if out.String() != "abc"+long+"!" || q.err != nil {
		t.Errorf("%.20q is shown, %d bytes in all, with the error %v", out.String(), out.Len(), q.err)
	}
}
