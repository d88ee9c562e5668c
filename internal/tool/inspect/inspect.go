// Package inspect implements opt's debugging flags: it shows the IR between
// steps, bisects, and reports remarks, counters and times.
package inspect

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/sys/text"
)

// NoBisect is the value of Settings.BisectLimit that turns bisection off.
const NoBisect = math.MaxInt32

// Settings say what to show.
type Settings struct {
	PrintBefore, PrintAfter       []string // names or aliases of passes
	PrintBeforeAll, PrintAfterAll bool
	PrintChanged, Diff, Quiet     bool
	Functions                     []string // the functions to print; empty for all

	BisectLimit  int
	Times, Stats bool

	// These choose passes by name: for the three kinds of remark, where nil is
	// none, and for RemarksFile, where nil is all.
	Applied, Missed, Analysis, Saved *regexp.Regexp
	RemarksFile                      string
}

// An Inspector watches one run.
type Inspector struct {
	Settings
	w     *bufio.Writer
	input []byte // the module at the start, until it has been shown
	runs  int
}

// Attach sets the hooks of request that the settings need. The Inspector writes to w.
func Attach(ctx context.Context, h *host.Host, request *host.Request, settings *Settings, w io.Writer) (*Inspector, error) {
	in := &Inspector{Settings: *settings, w: bufio.NewWriter(w), input: request.Text}
	for _, names := range [][]string{in.PrintBefore, in.PrintAfter} {
		for i, name := range names {
			p, err := h.Lookup(ctx, name)
			if err != nil {
				return nil, fmt.Errorf("-print-before or -print-after: %w", err)
			}
			names[i] = p.Name
		}
	}
	if len(in.PrintBefore)+len(in.PrintAfter) > 0 || in.PrintBeforeAll || in.PrintAfterAll || in.PrintChanged {
		request.AfterStep = in.afterStep
	}
	if in.BisectLimit != NoBisect {
		request.Allow = in.allow
	}
	request.Remarks = in.Applied != nil || in.Missed != nil || in.Analysis != nil || in.RemarksFile != ""
	return in, nil
}

func (in *Inspector) allow(pass, function string) bool {
	in.runs++
	allowed, not := in.BisectLimit < 0 || in.runs <= in.BisectLimit, ""
	if !allowed {
		not = "NOT "
	}
	fmt.Fprintf(in.w, "BISECT: %srunning pass (%d) %s on %s\n", not, in.runs, pass, text.Printable(label(function)))
	_ = in.w.Flush() // the pass may crash
	return allowed
}

func label(function string) string {
	if function == "" {
		return "[module]"
	}
	return function
}

func (in *Inspector) afterStep(s *host.StepResult) error {
	if in.PrintChanged && !in.Quiet && len(in.Functions) == 0 && in.input != nil {
		fmt.Fprintln(in.w, "*** IR Dump At Start ***")
		in.text(in.input)
		in.input = nil
	}
	for _, f := range s.Funcs {
		if len(in.Functions) > 0 && f.Name != "" && !slices.Contains(in.Functions, f.Name) {
			continue
		}
		where := s.Pass + " on " + text.Printable(label(f.Name))
		if in.PrintBeforeAll || slices.Contains(in.PrintBefore, s.Pass) {
			fmt.Fprintf(in.w, "; *** IR Dump Before %s ***\n", where)
			in.text(f.Before)
		}
		if in.PrintAfterAll || slices.Contains(in.PrintAfter, s.Pass) {
			fmt.Fprintf(in.w, "; *** IR Dump After %s ***\n", where)
			in.text(f.After)
		}
		switch {
		case in.PrintChanged && f.Changed && in.Diff:
			fmt.Fprintf(in.w, "*** IR Dump After %s ***\n", where)
			for _, line := range text.Diff(f.Before, f.After) {
				fmt.Fprintf(in.w, "%c%s\n", line.Op, text.PrintableLines(strings.TrimSuffix(line.Text, "\r")))
			}
		case in.PrintChanged && f.Changed:
			fmt.Fprintf(in.w, "*** IR Dump After %s ***\n", where)
			in.text(f.After)
		case in.PrintChanged && !in.Quiet:
			fmt.Fprintf(in.w, "*** IR Dump After %s omitted because no change ***\n", where)
		}
	}
	return in.w.Flush()
}

func (in *Inspector) text(ir []byte) {
	fmt.Fprintln(in.w, text.PrintableLines(strings.TrimRight(string(ir), "\r\n")))
}
