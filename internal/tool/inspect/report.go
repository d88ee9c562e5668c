package inspect

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
)

// maxWarnings keeps a module of a thousand unreadable functions from burying everything else.
const maxWarnings = 20

// Report prints what the passes said and whatever else the settings ask for,
// and saves the remarks.
func (in *Inspector) Report(result *host.Result) error {
	_, _ = in.w.Write(result.Printed) // Flush returns the error
	patterns := map[host.RemarkKind]*regexp.Regexp{host.Applied: in.Applied, host.Missed: in.Missed, host.Analysis: in.Analysis}
	for _, r := range result.Remarks {
		if pattern := patterns[r.Kind]; pattern != nil && pattern.MatchString(r.Pass) {
			remark := fmt.Sprintf("remark: %s:%d:%d: %s [%s in %s]", cmp.Or(r.File, "<unknown>"), r.Line, r.Col, r.Message, r.Pass, label(r.Func))
			fmt.Fprintln(in.w, text.Printable(remark))
		}
	}
	var warnings []string
	for _, failure := range result.Skipped {
		warnings = append(warnings, "skipped after a failure: "+failure.Error())
	}
	warnings = append(warnings, result.Warnings...)
	for i, warning := range warnings {
		if i == maxWarnings {
			fmt.Fprintf(in.w, "llpass: and %d more warnings\n", len(warnings)-i)
			break
		}
		fmt.Fprintf(in.w, "llpass: warning: %s\n", warning)
	}
	if in.Stats {
		fmt.Fprintln(in.w, "Statistics")
		for _, c := range result.Counters {
			fmt.Fprintf(in.w, "%10d %s - %s\n", c.N, c.Pass, text.Printable(c.Name))
		}
	}
	if in.Times {
		writeTimes(in.w, result.Times)
	}
	if err := in.w.Flush(); err != nil || in.RemarksFile == "" {
		return err
	}
	return files.Write(in.RemarksFile, func(w io.Writer) error {
		in.WriteRemarks(w, result.Remarks)
		return nil
	})
}

// WriteRemarks writes the remarks that the settings save, in LLVM's YAML.
func (s *Settings) WriteRemarks(w io.Writer, remarks []host.Remark) {
	for _, r := range remarks {
		if s.Saved == nil || s.Saved.MatchString(r.Pass) {
			writeYAML(w, r)
		}
	}
}

func writeTimes(w io.Writer, t host.Times) {
	row := func(name string, d time.Duration) { fmt.Fprintf(w, "%10.2f ms  %s\n", d.Seconds()*1e3, name) }
	fmt.Fprintln(w, "Time in passes, summed over threads")
	slowestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(t.Passes[b], t.Passes[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(t.Passes), slowestFirst) {
		row(name, t.Passes[name])
	}
	fmt.Fprintln(w, "Time around passes, summed over threads")
	row("parse", t.Parse)
	row("verify", t.Verify)
	row("print", t.Print)
	fmt.Fprintln(w, "Wall time")
	row("index", t.Index)
	row("start plugins", t.Start)
	row("transport", t.Transport)
	row("commit", t.Commit)
	row("total, without reading and writing files", t.Total)
}

// writeYAML writes a remark as LLVM does, for opt-viewer and llvm-remarkutil.
func writeYAML(w io.Writer, r host.Remark) {
	tag := r.Kind.String()
	fmt.Fprintf(w, "--- !%s\nPass:            %s\nName:            %s\n", tag, yamlString(r.Pass), yamlString(cmp.Or(r.Name, tag)))
	if r.File != "" {
		fmt.Fprintf(w, "DebugLoc:        { File: %s, Line: %d, Column: %d }\n", yamlString(r.File), r.Line, r.Col)
	}
	fmt.Fprintf(w, "Function:        %s\nArgs:\n  - String:          %s\n...\n", yamlString(label(r.Func)), yamlString(r.Message))
}

func yamlString(s string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	keyword := slices.Contains([]string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(s))
	switch {
	case !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strconv.Quote(s) // YAML has all of Go's escapes
	case s != "" && !keyword && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789-.") == "":
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}
