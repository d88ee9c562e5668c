package irgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Text is the body of a function that a test writes at random.
type Text struct {
	*rand.Rand
	strings.Builder
	names int
}

// NewText returns an empty body whose choices follow from the seed.
func NewText(seed uint64) *Text { return &Text{Rand: rand.New(rand.NewPCG(seed, 0))} }

// Emit adds a line.
func (t *Text) Emit(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// Label returns a new name, without a sigil.
func (t *Text) Label() string {
	t.names++
	return fmt.Sprintf("n%d", t.names)
}

// Value adds an instruction, and returns the name of its result.
func (t *Text) Value(format string, args ...any) string {
	name := "%" + t.Label()
	t.Emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// Pick returns one of the choices.
func (t *Text) Pick(choices ...string) string { return choices[t.IntN(len(choices))] }

// If adds a block that body fills, and that runs only if cond holds.
func (t *Text) If(cond string, body func()) {
	then, join := t.Label(), t.Label()
	t.Emit("br i1 %s, label %%%s, label %%%s\n%s:", cond, then, join, then)
	body()
	t.Emit("br label %%%s\n%[1]s:", join)
}

// LeaveIf jumps to a label if cond holds.
func (t *Text) LeaveIf(cond, label string) {
	t.Emit("br i1 %s, label %%%s, label %%%s\n%[3]s:", cond, label, t.Label())
}
