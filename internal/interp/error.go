package interp

import (
	"fmt"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// An ErrorKind says why a run stopped.
type ErrorKind uint8

// The kinds of error.
const (
	Undefined   ErrorKind = iota + 1 // the program has undefined behaviour
	Unsupported                      // it needs something that the interpreter lacks
	Limit                            // it ran out of steps, memory or time
	Aborted                          // it ended itself: abort, a trap or an uncaught exception
)

func (k ErrorKind) String() string {
	return [...]string{Undefined: "undefined behaviour", Unsupported: "cannot interpret", Limit: "limit reached", Aborted: "aborted"}[k]
}

// An Error is the reason that a run stopped early.
type Error struct {
	Kind  ErrorKind
	Msg   string
	Instr *ir.Value // nil if no instruction is to blame
	Stack []string  // the innermost few functions, from the inside out
}

const maxStackShown = 8

func (e *Error) Error() string {
	text := e.Kind.String() + ": " + e.Msg
	if e.Instr != nil {
		text += "\n  " + strings.ReplaceAll(e.Instr.String(), "\n", "\n  ")
	}
	if len(e.Stack) > 0 {
		text += "\n  in @" + strings.Join(e.Stack, ", called from @")
	}
	return text
}

// stop ends the run. The session recovers the error, and adds the place.
func stop(kind ErrorKind, format string, args ...any) {
	panic(&Error{Kind: kind, Msg: fmt.Sprintf(format, args...)})
}
