// Package bench compares pipelines and builds by executed instructions, cycles,
// code size and compile time. It is what "llpass bench" is made of; docs/benchmarking.md
// describes the programs that it takes and how it measures them.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/suite"
)

// Options say what to compare, and how.
type Options struct {
	// Pipelines names the pipelines, starting with the baseline. The default is
	// "none" and the configuration's default.
	Pipelines []string
	// Builds describes builds as the -build flag does, such as "clang-19 -O3 profile".
	// Each that names no pipeline is measured with each of Pipelines, which with
	// several builds is by default only "none".
	Builds []string
	// Files are modules, C, C++ and Rust sources, folders of those, TOML suites, and
	// "real" for the published projects. The default is [Programs].
	Files []string
	// Only, unless empty, holds names or patterns of the programs to measure.
	Only []string
	// Args are the arguments of the programs that no suite describes.
	Args []string

	// Host says where passes and pipelines come from. Without a Config, the stock
	// pipelines are used.
	Host host.Options
	// Llpass is the llpass binary, which real builds and other hosts run. The
	// default is the one on PATH.
	Llpass string

	// Counter is "interp" or "native" for IR instructions, and "machine", "perf" or
	// "valgrind" for machine instructions. The default is "interp", or "machine"
	// if a program has a build command, or a build a compiler, flags or a profile.
	Counter string
	// Hosts is a file of ssh logins, as GNU parallel reads it, that do the counting.
	Hosts string
	// RunTimeout limits each run of a program. The default is ten minutes.
	RunTimeout time.Duration

	// Samples is how often each time is taken: 10 if it is 0, and never if it is negative.
	Samples int
	// RunTime and Memory add tables of native run time and peak compile memory.
	RunTime, Memory bool
	// ByPass and ByFunction add tables that attribute the change in instructions.
	ByPass, ByFunction bool

	// Progress, if set, is told how much of each stage is done. Calls may overlap.
	Progress func(stage string, done, total int)
}

// A run is one comparison under way.
type run struct {
	Options
	programs []*suite.Program
	columns  []*column // the baseline first
	meter    *measure.Meter
}

// Run measures each program in each build. It fails if a program's output or
// exit status is not what is expected, or differs from the baseline's.
func Run(ctx context.Context, options Options) (*Results, error) {
	r := &run{Options: options.withDefaults()}
	if err := r.load(); err != nil {
		return nil, err
	}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	defer r.meter.Close()
	if err := r.build(ctx, r.columns); err != nil {
		return nil, err
	}
	if err := r.countUntilSure(ctx); err != nil {
		return nil, err
	}
	r.record()
	if err := r.sample(ctx); err != nil {
		return nil, err
	}
	return r.compare(ctx)
}

func (o Options) withDefaults() Options {
	if o.Host.Config == nil {
		o.Host.Config = llpass.Stock()
	}
	if o.Progress == nil {
		o.Progress = func(string, int, int) {}
	}
	o.Samples = cmp.Or(o.Samples, 10)
	return o
}

// load finds the programs, and the builds to compare.
func (r *run) load() (err error) {
	if r.columns, err = r.chooseColumns(); err != nil {
		return err
	}
	switch {
	case len(r.Files) > 0:
		r.programs, err = suite.Load(r.Files, r.Args)
	case len(r.Args) > 0:
		err = errors.New("the embedded programs take no arguments")
	default:
		r.programs, err = suite.LoadFS(Programs())
	}
	if err != nil {
		return err
	}
	r.programs, err = suite.Pick(r.programs, r.Only)
	return err
}

func (r *run) start(ctx context.Context) (err error) {
	if slices.ContainsFunc(r.columns, func(c *column) bool { return c.ChangesCompiler() }) {
		r.Counter = cmp.Or(r.Counter, measure.Machine)
	}
	if slices.ContainsFunc(r.programs, func(p *suite.Program) bool { return p.Archives != nil }) {
		r.Progress("fetching sources", 0, 1)
	}
	r.meter, err = measure.New(ctx, r.programs, measure.Options{
		Host: r.Host, Llpass: r.Llpass, Counter: r.Counter, Hosts: r.Hosts, Timeout: r.RunTimeout, ByFunction: r.ByFunction,
	})
	return err
}

// build builds every program for each of columns.
func (r *run) build(ctx context.Context, columns []*column) error {
	for _, c := range columns {
		p := c.Variant.Pipeline
		if err := r.meter.Host().Check(ctx, slices.Concat(p.Steps, p.BuildSteps())); err != nil {
			return err
		}
		c.cells = make([]cell, len(r.programs))
	}
	total := len(columns) * len(r.programs)
	var built atomic.Int64
	r.Progress("building", 0, total)
	return proc.Each(ctx, r.meter.Jobs(), total, func(i int) error {
		c, j := columns[i%len(columns)], i/len(columns)
		err := r.buildCell(ctx, c, j)
		r.Progress("building", int(built.Add(1)), total)
		return r.blame(c, j, err)
	})
}

func (r *run) buildCell(ctx context.Context, c *column, j int) (err error) {
	cell := &c.cells[j]
	cell.variant = c.Variant
	if c.Trains {
		if cell.variant, err = r.meter.Profiled(ctx, r.programs[j], c.Variant); err != nil {
			return err
		}
	}
	cell.build, err = r.meter.Build(ctx, r.programs[j], cell.variant)
	return err
}

// blame names the program and the build that an error, which may be nil, is about.
func (r *run) blame(c *column, j int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s under %s: %w", text.Printable(r.programs[j].Name), text.Printable(c.Label), err)
}

func (r *run) compare(ctx context.Context) (*Results, error) {
	var sets []*results.Set
	for _, c := range r.columns {
		sets = append(sets, c.set)
	}
	comparison, err := results.Compare(sets)
	if err != nil {
		return nil, err
	}
	comparison.Notes = append(comparison.Notes, r.notes()...)
	if r.ByPass {
		tables, err := r.byPass(ctx)
		if err != nil {
			return nil, err
		}
		at := len(comparison.Tables)
		if comparison.Tables[at-1].Metric == results.ByFunction {
			at--
		}
		comparison.Tables = slices.Insert(comparison.Tables, at, tables...)
	}
	return &Results{sets: sets, comparison: comparison}, nil
}

// notes returns what the builds and runs showed that the numbers do not.
func (r *run) notes() []string {
	notes := slices.Clone(r.meter.Notes())
	base := r.columns[0]
	for j, cell := range base.cells {
		if status := cell.outcomes[0].Status; status != 0 {
			notes = append(notes, fmt.Sprintf("%s exits with status %d", r.programs[j].Name, status))
		}
	}
	for _, c := range r.columns {
		var unchanged []string
		for j, cell := range c.cells {
			for _, warning := range cell.build.Warnings {
				notes = append(notes, fmt.Sprintf("building %s under %s: %s", r.programs[j].Name, c.Label, warning))
			}
			if cell.build.Kind == measure.AsExecutable && cell.build.Digest == base.cells[j].build.Digest {
				unchanged = append(unchanged, r.programs[j].Name)
			}
		}
		if c != base && unchanged != nil {
			notes = append(notes, fmt.Sprintf("%s makes the same code as %s for %s", c.Label, base.Label, results.List(unchanged)))
		}
	}
	return notes
}
