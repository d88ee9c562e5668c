package main

import (
	"cmp"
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
	summary: "Show a comparison, a history, a tuning run or a function's steps as one HTML page",
	help: `RESULTS are the files or folders that llpass bench -o wrote, starting with the baseline,
or the folder of llpass bench -history.

  llpass report -o report.html results/
  llpass report -format=markdown history/
  llpass report -module=lexer.c -function=scan -pipeline=speed`,
	setup: setupReport,
}

// reportFlags holds the flags of llpass report.
type reportFlags struct {
	selection *selection
	host      *hostFlags

	output, format, title, tuning, module, function string
}

func setupReport(fs *flag.FlagSet) action {
	f := &reportFlags{selection: addSelection(fs), host: addHostFlags(fs)}
	fs.StringVar(&f.output, "o", "", "write to this `file`; - is standard output (default report.html, or - for markdown)")
	fs.StringVar(&f.format, "format", "html", "write in this `format`: html, or markdown for a comment on a pull request")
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
	case f.format == "markdown" && (f.tuning != "" || f.module != ""):
		return usagef("-format=markdown shows only results, so it takes no -tuning or -module")
	}
	if err := oneOf("format", []string{f.format}, "html", "markdown"); err != nil {
		return err
	}
	if f.format == "markdown" {
		return f.comment(saved, in)
	}
	page := &report.Page{Title: f.title}
	err := addResults(page, saved)
	if err != nil {
		return err
	}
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
	return files.Write(cmp.Or(f.output, "report.html"), page.Write)
}

func addResults(page *report.Page, saved []string) (err error) {
	if len(saved) == 1 {
		page.History, err = results.LoadHistory(saved[0])
	}
	if len(saved) == 0 || page.History != nil || err != nil {
		return err
	}
	sets, err := results.Load(saved)
	if err != nil {
		return err
	}
	page.Comparison, err = results.Compare(sets)
	return err
}

func (f *reportFlags) comment(saved []string, in *invocation) error {
	compared, err := bench.Load(saved...)
	if err != nil {
		return err
	}
	comment, err := compared.Render("markdown")
	if err != nil {
		return err
	}
	if f.output != "" && f.output != "-" {
		return files.WriteBytes(f.output, comment)
	}
	_, err = in.stdout.Write(comment)
	return err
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
