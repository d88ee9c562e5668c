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
	text := r.summary()
	for i, doubt := range r.Doubts {
		if i == maxDoubts {
			return fmt.Sprintf("%s\nand %d more functions", text, len(r.Doubts)-i)
		}
		text += "\n" + doubt
	}
	return text
}

func (r *Report) summary() string {
	calls := fmt.Sprintf("%d calls behave as before", r.Calls)
	if r.Program {
		calls = "the program and " + calls
	}
	proved := fmt.Sprintf("proved %d of %d changed functions", r.Proved, r.Functions)
	switch {
	case r.Proved == 0:
		return fmt.Sprintf("%s; they run %d of %d changed functions", calls, r.Covered, r.Functions)
	case r.Proved < r.Functions:
		return fmt.Sprintf("%s; %s, and run %d of the other %d", proved, calls, r.Covered, r.Functions-r.Proved)
	case r.Program || r.Calls > 0:
		return proved + "; " + calls
	}
	return proved
}

func (f *Finding) describe(args []string) string {
	input := f.Call.String()
	if f.Call.Func == "" {
		input = strings.TrimSpace("main " + shellescape.QuoteCommand(args))
	}
	return fmt.Sprintf("%s\ninput: %s\n%s", f.Culprit(), input, f.Difference)
}
