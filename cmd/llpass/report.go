package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"

	"github.com/llpass/llpass/bench"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/report"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/suite"
	"github.com/llpass/llpass/internal/tool/tune"
)

var reportCommand = &command{
	name:    "report",
	args:    "[RESULTS...]",
	summary: "Show a comparison, a tuning run and a function's history as one HTML page",
	help: `RESULTS are the files or folders that llpass bench -o wrote, starting with the baseline.

  llpass report -o report.html results/
  llpass report -module=lexer.c -function=scan -pipeline=speed`,
	setup: setupReport,
}

// reportFlags holds the flags of llpass report.
type reportFlags struct {
	selection *selection
	host      *hostFlags

	output, title, tuning, module, function string
}

func setupReport(fs *flag.FlagSet) action {
	f := &reportFlags{selection: addSelection(fs), host: addHostFlags(fs)}
	fs.StringVar(&f.output, "o", "report.html", "write to this `file`; - is standard output")
	fs.StringVar(&f.title, "title", "llpass report", "head the page with this `text`")
	fs.StringVar(&f.tuning, "tuning", "", "show the search whose state llpass tune keeps in this `file`")
	fs.StringVar(&f.function, "function", "", "show the function of this `name` after each step of the pipeline")
	fs.StringVar(&f.module, "module", "", "take that function from this `file` of IR, C, C++ or Rust, or from the embedded program of this name")
	return f.run
}

func (f *reportFlags) run(ctx context.Context, in *invocation) error {
	saved := append(in.args, in.rest...)
	switch {
	case (f.module == "") != (f.function == ""):
		return usagef("-module and -function go together")
	case len(saved) == 0 && f.tuning == "" && f.module == "":
		return usagef("there is nothing to show: give results, -tuning, or -module and -function")
	case f.output == "":
		return usagef("-o needs a file name")
	}
	page := &report.Page{Title: f.title}
	if len(saved) > 0 {
		sets, err := results.Load(saved)
		if err != nil {
			return err
		}
		if page.Comparison, err = results.Compare(sets); err != nil {
			return err
		}
	}
	var err error
	if f.tuning != "" {
		if page.Tuning, err = tune.ReadHistory(f.tuning); err != nil {
			return err
		}
	}
	if f.module != "" {
		if page.Trace, err = f.follow(ctx); err != nil {
			return err
		}
	}
	if f.output == "-" {
		return page.Write(in.stdout)
	}
	return files.Write(f.output, page.Write)
}

func (f *reportFlags) follow(ctx context.Context) (*report.Trace, error) {
	config, chosen, err := f.host.choose(f.selection)
	if err != nil {
		return nil, err
	}
	options, err := f.host.options(config)
	if err != nil {
		return nil, err
	}
	meter, err := measure.New(ctx, nil, measure.Options{Host: options})
	if err != nil {
		return nil, err
	}
	defer meter.Close()
	text, err := f.read(ctx, meter)
	if err != nil {
		return nil, err
	}
	return report.Follow(ctx, meter.Host(), f.module, text, chosen.Steps, f.function)
}

func (f *reportFlags) read(ctx context.Context, meter *measure.Meter) ([]byte, error) {
	if text, err := fs.ReadFile(bench.Programs(), f.module+".ll"); err == nil {
		return text, nil
	}
	programs, err := suite.Load([]string{f.module}, nil)
	if err != nil {
		return nil, err
	}
	if len(programs) != 1 {
		return nil, fmt.Errorf("%s holds %d programs, and -module takes one", f.module, len(programs))
	}
	return meter.Module(ctx, programs[0])
}
