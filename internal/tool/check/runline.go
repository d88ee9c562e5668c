package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/interp/refine"
)

const runPrefix = "; run: "

// RunLines returns the calls in a module's comments, which are spelled as for passtest.
func RunLines(text []byte) (calls []refine.Call, err error) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if rest, ok := bytes.CutPrefix(line, []byte(runPrefix+"@")); ok {
			spelled, _, _ := strings.Cut("@"+string(rest), "==")
			call, err := refine.ParseCall(spelled)
			if err != nil {
				return nil, fmt.Errorf("%d: %w", number, err)
			}
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// WithRunLine returns a module with a comment that makes Run try a call first.
func WithRunLine(text []byte, call refine.Call) []byte {
	if _, err := refine.ParseCall(call.String()); err != nil {
		return text // the whole program, or arguments of the module's own types
	}
	return fmt.Appendf(slices.Clip(text), "\n%s%s\n", runPrefix, call)
}
