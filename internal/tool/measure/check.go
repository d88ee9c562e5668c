package measure

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/tool/suite"
)

// Check returns an error if a run of p failed, or did not do what is expected of
// p, or else differs from base, unless that is nil.
func Check(p *suite.Program, got, base *Outcome) error {
	if got.Failure != "" {
		return fmt.Errorf("%s", got.Failure)
	}
	var output *Output
	if p.Output != nil {
		output = outputOf(p.Output)
	}
	status := p.Status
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
	return "\n  " + strings.ReplaceAll(string(said), "\n", "\n  ")
}
