package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/bench"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/suite"
	"github.com/llpass/llpass/internal/tool/tune"
)

var tuneCommand = &command{
	name:    "tune",
	args:    "[FILE...] [-- ARGS]",
	summary: "Search for the flags, profile and passes that suit some programs best",
	help: `FILE and ARGS are as for llpass bench. The search starts from the chosen pipeline.
Run the same command again to resume it, or with a larger budget to go further.

  llpass tune -budget=3m suite.toml && make CC="llpass cc -config=$PWD/tuned.toml clang"
  llpass tune -objective=size -limit=insts=2% -budget=10m -o small.toml src/`,
	setup: setupTune,
}

// defaultTuneBudget leaves a margin under two minutes.
const defaultTuneBudget = 100 * time.Second

// tuneFlags holds the flags of llpass tune.
type tuneFlags struct {
	selection *selection
	host      *hostFlags
	options   tune.Options

	output, name string
	spaces       []string
}

func setupTune(fs *flag.FlagSet) action {
	f := &tuneFlags{selection: addSelection(fs), host: addHostFlags(fs)}
	o, metrics := &f.options, strings.Join(tune.Metrics(), ", ")
	o.Limits = map[string]float64{}
	fs.StringVar(&o.Objective, "objective", tune.Instructions, "minimise this `metric`: "+metrics)
	fs.Func("limit", "let other metrics grow by at most this `list`, such as size=10%,time=50% (default: insts=0% if the objective is time)", f.addLimits)
	fs.DurationVar(&o.Budget, "budget", 0, "stop after about this `duration`, counting earlier sittings (default 100s, unless -trials is given)")
	fs.IntVar(&o.Trials, "trials", 0, "stop after this `number` of candidates")
	fs.Uint64Var(&o.Seed, "seed", 1, "make the random choices from this `number`")
	fs.Func("try", "try only the passes, llvm(...) steps and choices of a build in this `list` (default: all passes and choices)", func(list string) error {
		steps, err := pipeline.Parse(list)
		o.Try = append(o.Try, steps...)
		return err
	})
	fs.Func("space", "also try the choices of a build in this `file`; may be repeated", func(path string) error {
		f.spaces = append(f.spaces, path)
		return nil
	})
	fs.StringVar(&o.Compiler, "compiler", "", "build with this `clang` (default: the newest)")
	fs.Func("hold-out", "keep the programs in this `list`, which may be empty, out of the search (default: every third of those with no training input)", func(list string) error {
		o.HoldOut = append([]string{}, o.HoldOut...)
		return (*listFlag)(&o.HoldOut).Set(list)
	})
	fs.StringVar(&o.Measure.Counter, "counter", "", "count with this `tool`, as for llpass bench (default: machine, or interp for modules)")
	fs.StringVar(&o.Measure.Hosts, "hosts", "", "count on the ssh logins in this `file`, through GNU parallel")
	fs.DurationVar(&o.Measure.Timeout, "run-timeout", 0, "give up on a program that has run for this `duration` (default 10m)")
	fs.StringVar(&f.output, "o", "tuned.toml", "write the winner to this `file`")
	fs.StringVar(&f.name, "name", "tuned", "give the winning pipeline this `name`")
	fs.StringVar(&o.State, "state", "", "save the run in this `file`, and resume from it (default: the output's name, ending in .state)")
	return f.run
}

func (f *tuneFlags) addLimits(list string) error {
	for limit := range strings.SplitSeq(list, ",") {
		metric, text, _ := strings.Cut(limit, "=")
		if !slices.Contains(tune.Metrics(), metric) {
			return fmt.Errorf("want METRIC=N%%, where METRIC is one of %s", strings.Join(tune.Metrics(), ", "))
		}
		fraction, err := parsePercentage(text)
		if err != nil {
			return err
		}
		f.options.Limits[metric] = fraction
	}
	return nil
}

// settle checks the flags, and fills in the defaults that depend on others.
func (f *tuneFlags) settle() error {
	o := &f.options
	o.State = cmp.Or(o.State, f.stem()+".state")
	switch {
	case o.Budget < 0 || o.Trials < 0 || o.Measure.Timeout < 0:
		return usagef("-budget, -trials and -run-timeout must not be negative")
	case f.output == "" || f.output == "-" || f.name == "":
		return usagef("-o needs a file name, and -name a name")
	case filepath.Clean(o.State) == filepath.Clean(f.output):
		return usagef("-state and -o must be different files")
	}
	if o.Budget == 0 && o.Trials == 0 {
		o.Budget = defaultTuneBudget
	}
	if _, limited := o.Limits[tune.Instructions]; o.Objective == tune.Time && !limited {
		o.Limits[tune.Instructions] = 0 // or the empty pipeline would win
	}
	return oneOf("objective", []string{o.Objective}, tune.Metrics()...)
}

// outputIsStream reports whether -o names a pipe or a device, which has nothing to lose and no neighbours.
func (f *tuneFlags) outputIsStream() bool {
	info, err := os.Stat(f.output)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || strings.HasPrefix(f.output, "/dev/std") || strings.HasPrefix(f.output, "/dev/fd/"))
}

// stem starts the paths of the files that go with the output.
func (f *tuneFlags) stem() string {
	if f.outputIsStream() {
		return "tuned"
	}
	return strings.TrimSuffix(f.output, ".toml")
}

// oldOutput returns what the output holds now, or an error if it cannot or must not be replaced.
func (f *tuneFlags) oldOutput() ([]byte, error) {
	if f.outputIsStream() {
		return nil, nil
	}
	const limit = 1 << 20
	old, err := files.Read(f.output, limit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, err = os.Stat(filepath.Dir(f.output))
	case err == nil && len(old) > 0 && !bytes.HasPrefix(old, []byte(tune.Header)):
		err = fmt.Errorf("%s was not written by llpass tune, and would be lost; choose another file with -o", f.output)
	}
	return old, err
}

// write saves the winner, and its profile beside it.
func (f *tuneFlags) write(result *tune.Result) error {
	old, err := f.oldOutput()
	if err != nil {
		return err
	}
	if result.Profile != nil {
		path := f.stem() + ".profdata"
		if exists(path) && !bytes.Contains(old, []byte(filepath.Base(path))) { // it is not known to be ours
			path = fmt.Sprintf("%s-%.4x.profdata", f.stem(), sha256.Sum256(result.Profile))
		}
		if err := files.WriteBytes(path, result.Profile); err != nil {
			return err
		}
		result.Pipeline.Recipe.Profile = filepath.Base(path)
	}
	return files.WriteBytes(f.output, result.TOML(f.name))
}

func (f *tuneFlags) run(ctx context.Context, in *invocation) error {
	_, unwritable := f.oldOutput() // found out now, and not after the search
	if err := cmp.Or(f.settle(), unwritable); err != nil {
		return err
	}
	o := f.options
	config, start, err := f.host.choose(f.selection)
	if err != nil {
		return err
	}
	o.Start = start
	if o.Measure.Host, err = f.host.options(config); err != nil {
		return err
	}
	if o.Measure.Llpass, err = os.Executable(); err != nil {
		return err
	}
	switch {
	case len(in.args) > 0:
		o.Programs, err = suite.Load(in.args, in.rest)
	case len(in.rest) > 0:
		err = usagef("the embedded programs take no arguments")
	default:
		o.Programs, err = suite.LoadFS(bench.Programs())
	}
	if err != nil {
		return err
	}
	if o.Space, err = tune.LoadSpace(f.spaces...); err != nil {
		return err
	}

	bar := text.NewBar(in.stderr)
	o.Progress = bar.Set
	o.Log = func(line string) {
		bar.Clear()
		_, _ = fmt.Fprintln(in.stderr, line)
	}
	result, err := tune.Run(ctx, o)
	bar.Clear()
	if err != nil {
		return err
	}
	if err := f.write(result); err != nil {
		return err
	}
	_, err = fmt.Fprintf(in.stdout, "%s\nWrote the pipeline %q to %s.\n", result.Report(), f.name, f.output)
	return err
}
