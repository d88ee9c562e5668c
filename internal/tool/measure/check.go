package measure

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/suite"
)

// Check returns an error if a run of a workload failed, or did not do what is
// expected, or else differs from base, unless that is nil.
func Check(w *suite.Workload, got, base *Outcome) error {
	if got.Failure != "" {
		return errors.New(got.Failure)
	}
	if base != nil && base.Overlooked == "" && got.Overlooked != "" {
		return errors.New(got.Overlooked)
	}
	var output *Output
	if w.Output != nil {
		expected := newCapture(outputLimit, w.Mask)
		_, _ = expected.Write(w.Output)
		output = new(expected.output())
	}
	status := w.Status
	outputFrom, statusFrom := "expected", "expected"
	if base != nil && output == nil {
		output, outputFrom = &base.Output, "baseline"
	}
	if base != nil && status == nil {
		status, statusFrom = &base.Status, "baseline"
	}
	if status != nil && got.Status != *status {
		return fmt.Errorf("exits with status %d, but the %s status is %d%s", got.Status, statusFrom, *status, indented(got.Stderr))
	}
	if output == nil || got.Output.Sum == output.Sum {
		return nil
	}
	want, have := slices.Collect(bytes.Lines(output.Head)), slices.Collect(bytes.Lines(got.Output.Head))
	for i := range max(len(want), len(have)) {
		if i >= len(want) || i >= len(have) || !bytes.Equal(want[i], have[i]) {
			return fmt.Errorf("prints something else on line %d:\n  %s: %s\n  got:      %s", i+1, outputFrom, quoteLine(want, i), quoteLine(have, i))
		}
	}
	return fmt.Errorf("prints something other than the %s output, after the first %d bytes", outputFrom, len(output.Head))
}

func quoteLine(lines [][]byte, i int) string {
	if i >= len(lines) {
		return "nothing more"
	}
	return fmt.Sprintf("%.200q", lines[i])
}

// indented returns the end of what a tool said, to follow a message.
func indented(said []byte) string {
	said = bytes.TrimSpace(said[max(0, len(said)-3000):])
	if len(said) == 0 {
		return ""
	}
	return "\n  " + strings.ReplaceAll(text.PrintableLines(string(said)), "\n", "\n  ")
}
