package check

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// maxDoubts is how many functions that could not be checked are listed.
const maxDoubts = 10

// Describe words the report, on one or more lines. Args are those of the program.
func (r *Report) Describe(args []string) string {
	switch r.Status {
	case Unchanged:
		return "the pipeline leaves it as it is"
	case Failed:
		return r.Finding.describe(args)
	}
	text := fmt.Sprintf("%d calls behave as before; they run %d of %d changed functions", r.Calls, r.Covered, r.Functions)
	if r.Program {
		text = "the program and " + text
	}
	for i, doubt := range r.Doubts {
		if i == maxDoubts {
			return fmt.Sprintf("%s\nand %d more functions", text, len(r.Doubts)-i)
		}
		text += "\n" + doubt
	}
	return text
}

func (f *Finding) describe(args []string) string {
	input := f.Call.String()
	if f.Call.Func == "" {
		input = strings.TrimSpace("main " + shellescape.QuoteCommand(args))
	}
	return fmt.Sprintf("%s\ninput: %s\n%s", f.Culprit(), input, f.Difference)
}
