package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/bench"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
)

var benchCommand = &command{
	name:    "bench",
	args:    "[FILE...] [-- ARGS]",
	summary: "Compare pipelines and builds by instructions, cycles, size and time",
	help: `A FILE is a module, a C, C++ or Rust source, a folder of those, or a TOML suite.
"real" stands for published projects, whose sources are fetched. Without a FILE,
the embedded programs are used. ARGS go to the programs.

  llpass bench -pipelines=none,cleanup,speed
  llpass bench -samples=0 real
  llpass bench -build=-O2 -build='clang-19 -O3 -flto profile' -programs=zlib,lua real
  llpass bench -counter=machine -attribute=passes lexer.c
  llpass bench -compare -fail-above=1% old/ new/`,
	setup: setupBench,
}

var workerCommand = &command{
	name:     measure.WorkerCommand,
	summary:  "Take one measurement; llpass bench runs this",
	launcher: true,
	hidden:   true,
	setup: func(*flag.FlagSet) action {
		return func(ctx context.Context, in *invocation) error {
			return measure.Work(ctx, in.args, in.stdin, in.stdout, in.stderr)
		}
	},
}

// benchFlags holds the flags of llpass bench.
type benchFlags struct {
	host    *hostFlags
	options bench.Options

	pipelines, programs, attribute, failOn listFlag
	passes                                 []string
	inBuilds                               []string // the pipelines that -build names
	dir, history, commit, format           string
	compare                                bool
	limit                                  *float64
}

func setupBench(fs *flag.FlagSet) action {
	f := &benchFlags{host: addHostFlags(fs)}
	o := &f.options
	fs.Var(&f.pipelines, "pipelines", "compare the pipelines in this `list`, of which the first is the baseline (default: none, and the default one)")
	fs.Func("passes", "also compare this `list` of passes, spelled as for opt; may be repeated", func(list string) error {
		f.passes = append(f.passes, list)
		return nil
	})
	fs.Func("build", "compare this `build`: [COMPILER] [FLAG...] [profile[=FILE]] [pipeline=NAME] [name=LABEL]; may be repeated", func(text string) error {
		spec, err := measure.ParseSpec(text)
		o.Builds = append(o.Builds, text)
		if spec.Pipeline != "" {
			f.inBuilds = append(f.inBuilds, spec.Pipeline)
		}
		return err
	})
	fs.Var(&f.programs, "programs", "measure only the programs in this `list` of names or patterns")
	fs.StringVar(&o.Counter, "counter", "", "count with this `tool`: interp or native for IR instructions; machine, perf or valgrind for machine instructions (default interp; machine for build commands and -build)")
	fs.StringVar(&o.Hosts, "hosts", "", "count on the ssh logins in this `file`, through GNU parallel")
	fs.DurationVar(&o.RunTimeout, "run-timeout", 0, "give up on a program that has run for this `duration` (default 10m)")
	fs.IntVar(&o.Samples, "samples", 10, "take each time this `number` of times; 0 for counts and sizes only")
	fs.BoolVar(&o.RunTime, "run-time", false, "also time the programs, running natively")
	fs.BoolVar(&o.Memory, "memory", false, "also measure peak compile memory")
	fs.Var(&f.attribute, "attribute", "attribute the change in instructions to `passes`, functions, or passes,functions")
	fs.StringVar(&f.dir, "o", "", "save each build's results as NAME.txt in this `folder`")
	fs.StringVar(&f.history, "history", "", "add the results, with counts by function, to the history of commits in this `folder`")
	fs.StringVar(&f.commit, "commit", "", "file them under this git revision, or any other `name` (default: the commit that is checked out)")
	fs.StringVar(&f.format, "format", "text", "print in this `format`: "+strings.Join(results.Formats(), ", "))
	fs.BoolVar(&f.compare, "compare", false, "measure nothing, but compare the saved results in each FILE or folder")
	fs.Func("fail-above", "exit with 1 if a program is worse than the baseline by more than this `percentage`, such as 1%", func(text string) error {
		limit, err := parsePercentage(text)
		f.limit = &limit
		return err
	})
	fs.Var(&f.failOn, "fail-on", "apply -fail-above to the metrics in this `list`: "+strings.Join(results.MetricNames(), ", ")+" (default insts)")
	return f.run
}

// parsePercentage returns 0.01 for "1%".
func parsePercentage(text string) (float64, error) {
	number, hasUnit := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if err != nil || !hasUnit && percent != 0 || math.IsNaN(percent) || percent < 0 {
		return 0, errors.New("want a percentage, such as 1%")
	}
	return percent / 100, nil
}

func oneOf(flag string, values []string, allowed ...string) error {
	for _, value := range values {
		if !slices.Contains(allowed, value) {
			return usagef("bad value %q for -%s: want one of %s", value, flag, strings.Join(allowed, ", "))
		}
	}
	return nil
}

func (f *benchFlags) check(in *invocation) error {
	switch o := &f.options; {
	case o.Samples < 0 || o.RunTimeout < 0:
		return usagef("-samples and -run-timeout must not be negative")
	case o.Samples == 0 && (o.RunTime || o.Memory):
		return usagef("-run-time and -memory need samples")
	case f.failOn != nil && f.limit == nil:
		return usagef("-fail-on needs -fail-above")
	case f.compare && len(in.args) == 0:
		return usagef("-compare needs the files or folders that -o wrote")
	case f.compare && (f.pipelines != nil || f.passes != nil || o.Builds != nil || f.programs != nil || f.attribute != nil || f.dir+f.history != ""):
		return usagef("-compare measures nothing, so it takes no -pipelines, -passes, -build, -programs, -attribute, -o or -history")
	case f.commit != "" && f.history == "":
		return usagef("-commit needs -history")
	case f.dir != "" && filepath.Clean(f.dir) == filepath.Clean(f.history):
		return usagef("-o and -history need different folders")
	}
	return cmp.Or(
		oneOf("format", []string{f.format}, results.Formats()...),
		oneOf("attribute", f.attribute, "passes", "functions"),
		oneOf("fail-on", f.failOn, results.MetricNames()...))
}

func (f *benchFlags) run(ctx context.Context, in *invocation) error {
	if err := f.check(in); err != nil {
		return err
	}
	var measured *bench.Results
	var err error
	if f.compare {
		measured, err = bench.Load(in.args...)
	} else {
		measured, err = f.measure(ctx, in)
	}
	if err != nil {
		return err
	}
	rendered, err := measured.Render(f.format)
	if err != nil {
		return err
	}
	if f.format == "text" && text.IsTerminal(in.stdout) && os.Getenv("NO_COLOR") == "" {
		rendered = results.Colour(rendered)
	}
	if f.dir != "" {
		err = measured.Save(f.dir)
	}
	if f.history != "" {
		err = errors.Join(err, measured.Record(ctx, f.history, f.commit))
	}
	_, unprinted := in.stdout.Write(rendered)
	if err = errors.Join(err, unprinted); err != nil || f.limit == nil {
		return err
	}
	return measured.Check(*f.limit, f.failOn...)
}

func (f *benchFlags) measure(ctx context.Context, in *invocation) (*bench.Results, error) {
	asked, err := askedToCompare(slices.Concat(f.pipelines, f.inBuilds), f.passes)
	if err != nil {
		return nil, err
	}
	config, err := f.host.config(asked...)
	if err != nil {
		return nil, err
	}
	o := f.options
	o.Files, o.Args = in.args, in.rest
	o.Pipelines, o.Only = f.pipelines, f.programs
	if len(o.Pipelines) == 0 && len(f.passes) > 0 {
		o.Pipelines = []string{"none"}
	}
	for _, list := range f.passes {
		name, err := f.define(ctx, config, list)
		if err != nil {
			return nil, err
		}
		o.Pipelines = append(o.Pipelines, name)
	}
	if o.Host, err = f.host.options(config); err != nil {
		return nil, err
	}
	if o.Llpass, err = os.Executable(); err != nil {
		return nil, err
	}
	if o.Samples == 0 {
		o.Samples = -1
	}
	o.ByPass = slices.Contains(f.attribute, "passes")
	o.ByFunction = slices.Contains(f.attribute, "functions") || f.history != "" && o.Counter != measure.Perf
	if err := f.checkOutputs(ctx); err != nil {
		return nil, err
	}
	bar := text.NewBar(in.stderr)
	defer bar.Clear()
	o.Progress = bar.Set
	return bench.Run(ctx, o)
}

// checkOutputs fails before the measurements if they could not be saved afterwards.
func (f *benchFlags) checkOutputs(ctx context.Context) error {
	if f.history != "" {
		if _, err := results.FindCommit(ctx, f.commit); err != nil {
			return err
		}
	}
	for _, dir := range []string{f.dir, f.history} {
		if err := os.MkdirAll(cmp.Or(dir, "."), 0o777); err != nil {
			return err
		}
	}
	return nil
}

// define adds a -passes list to config as a pipeline, and returns its name.
func (f *benchFlags) define(ctx context.Context, config *pipeline.Config, list string) (string, error) {
	steps, err := pipeline.Parse(list)
	if err != nil {
		return "", err
	}
	// Checked later, a misspelt pass would be taken for this very pipeline.
	h, err := f.host.newHost(config)
	if err != nil {
		return "", err
	}
	defer h.Close()
	if err := h.Check(ctx, steps); err != nil {
		return "", err
	}
	name := list
	if _, taken := config.Pipelines[name]; taken || name == "" {
		name = "-passes=" + list
	}
	config.Pipelines[name] = pipeline.Pipeline{Steps: steps}
	return name, nil
}
