package main

import (
	"errors"
	"flag"
	"regexp"

	"github.com/llpass/llpass/internal/tool/inspect"
)

// addDebugFlags declares opt's flags for looking into a run.
func addDebugFlags(fs *flag.FlagSet) *inspect.Settings {
	s := &inspect.Settings{}
	fs.Var((*listFlag)(&s.PrintBefore), "print-before", "print each function before these `passes`")
	fs.Var((*listFlag)(&s.PrintAfter), "print-after", "print each function after these `passes`")
	fs.BoolVar(&s.PrintBeforeAll, "print-before-all", false, "print each function before every pass")
	fs.BoolVar(&s.PrintAfterAll, "print-after-all", false, "print each function after every pass")
	fs.BoolFunc("print-changed", "print each function after a pass has changed it; =diff shows the difference, and =quiet or =diff-quiet leaves out the rest", func(style string) error {
		switch style {
		case "true", "quiet", "diff", "diff-quiet":
			s.PrintChanged, s.Diff, s.Quiet = true, style == "diff" || style == "diff-quiet", style == "quiet" || style == "diff-quiet"
			return nil
		}
		return errors.New("want quiet, diff or diff-quiet")
	})
	fs.Var((*listFlag)(&s.Functions), "filter-print-funcs", "print only the functions with these `names`")
	fs.IntVar(&s.BisectLimit, "opt-bisect-limit", inspect.NoBisect, "number the runs of a pass on a function, and skip those after this `number`; -1 skips none")
	fs.Lookup("opt-bisect-limit").DefValue = "0" // keeps NoBisect out of the help text
	fs.BoolVar(&s.Times, "time-passes", false, "print the time in each pass, and in reading, transport and writing")
	fs.BoolVar(&s.Stats, "stats", false, "print the passes' counters")
	pattern := func(into **regexp.Regexp, name, usage string) {
		fs.Func(name, usage, func(text string) (err error) {
			*into, err = regexp.Compile(text)
			return err
		})
	}
	pattern(&s.Applied, "pass-remarks", "print what the passes whose names match this `regexp` did")
	pattern(&s.Missed, "pass-remarks-missed", "print what the passes whose names match this `regexp` declined, and why")
	pattern(&s.Analysis, "pass-remarks-analysis", "print what the passes whose names match this `regexp` found out")
	pattern(&s.Saved, "pass-remarks-filter", "save the remarks only of the passes whose names match this `regexp`")
	fs.StringVar(&s.RemarksFile, "pass-remarks-output", "", "save remarks to this `file`, in LLVM's YAML")
	return s
}
