// Package bench compares pipelines by executed instructions, code size and
// compile time. It is what "llpass bench" is made of; docs/benchmarking.md
// describes the programs that it takes and how it measures them.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/self"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/suite"
)

// Options say what to compare, and how.
type Options struct {
	// Pipelines names the pipelines, starting with the baseline. The default is
	// "none" and the configuration's default.
	Pipelines []string
	// Files are modules, C, C++ and Rust sources, folders of those, and TOML
	// suites. The default is [Programs].
	Files []string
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
	// if a program has a build command.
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

// A run is one comparison under way. Its tables are indexed by pipeline, then program.
type run struct {
	Options
	meter     *measure.Meter
	pipelines []pipeline.Pipeline
	programs  []*suite.Program
	sets      []*results.Set
	builds    [][]*measure.Build
	outcomes  [][]*measure.Outcome
}

// Run measures each program under each pipeline. It fails if a program's output
// or exit status is not what is expected, or differs from the baseline's.
func Run(ctx context.Context, options Options) (*Results, error) {
	r := &run{Options: options}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	defer r.meter.Close()
	for _, p := range r.pipelines {
		if err := r.meter.Host().Check(ctx, slices.Concat(p.Steps, p.Before, p.Middle, p.After)); err != nil {
			return nil, err
		}
	}

	var err error
	if r.builds, r.outcomes, err = r.count(ctx, r.Pipelines, r.pipelines); err != nil {
		return nil, err
	}
	r.recordCounts()
	if err := r.sample(ctx); err != nil {
		return nil, err
	}
	for _, set := range r.sets {
		set.Config = r.meter.Settings()
		maps.Copy(set.Config, r.builds[0][0].Compilers)
		set.Config["llpass"] = self.Version()
	}
	comparison, err := results.Compare(r.sets)
	if err != nil {
		return nil, err
	}
	comparison.Notes = append(comparison.Notes, r.notes()...)
	if r.ByPass {
		tables, err := r.byPass(ctx)
		if err != nil {
			return nil, err
		}
		comparison.Tables = append(comparison.Tables, tables...)
	}
	if r.ByFunction {
		comparison.Tables = append(comparison.Tables, r.byFunction()...)
	}
	return &Results{sets: r.sets, comparison: comparison}, nil
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.Host.Config == nil {
		r.Host.Config = llpass.Stock()
	}
	if r.Progress == nil {
		r.Progress = func(string, int, int) {}
	}
	if len(r.Pipelines) == 0 {
		r.Pipelines = slices.Compact([]string{"none", r.Host.Config.Default})
	}
	r.Samples = cmp.Or(r.Samples, 10)
	for i, name := range r.Pipelines {
		if slices.Contains(r.Pipelines[:i], name) {
			return fmt.Errorf("pipeline %q is given twice", name)
		}
		p, err := r.Host.Config.Lookup(name)
		if err != nil {
			return err
		}
		r.pipelines, r.sets = append(r.pipelines, p), append(r.sets, &results.Set{Label: name})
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
	r.meter, err = measure.New(ctx, r.programs, measure.Options{
		Host: r.Host, Llpass: r.Llpass, Counter: r.Counter, Hosts: r.Hosts, Timeout: r.RunTimeout, ByFunction: r.ByFunction,
	})
	return err
}

// count builds and runs every program under each of pipelines, and checks what it does.
func (r *run) count(ctx context.Context, names []string, pipelines []pipeline.Pipeline) ([][]*measure.Build, [][]*measure.Outcome, error) {
	n := len(r.programs)
	blame := func(i int, err error) error {
		if err == nil {
			return nil
		}
		return fmt.Errorf("%s under %s: %w", results.Printable(r.programs[i%n].Name), results.Printable(names[i/n]), err)
	}
	builds := make([]*measure.Build, len(pipelines)*n)
	var built atomic.Int64
	r.Progress("building", 0, len(builds))
	err := proc.Each(ctx, 0, len(builds), func(i int) (err error) {
		builds[i], err = r.meter.Build(ctx, r.programs[i%n], measure.Variant{Pipeline: pipelines[i/n]})
		r.Progress("building", int(built.Add(1)), len(builds))
		return blame(i, err)
	})
	if err != nil {
		return nil, nil, err
	}

	r.Progress("counting instructions", 0, len(builds))
	var runs []measure.Run
	for _, b := range builds {
		runs = append(runs, measure.Run{Build: b})
	}
	outcomes, err := r.meter.Count(ctx, runs, func(done, total int) { r.Progress("counting instructions", done, total) })
	if err != nil {
		return nil, nil, err
	}
	baseline := outcomes[:n]
	if r.outcomes != nil {
		baseline = r.outcomes[0]
	}
	var faults []error
	faulty := make([]bool, n) // one message is enough for a program, and a faulty baseline is no guide
	for i, outcome := range outcomes {
		if err := measure.Check(runs[i].Work(), outcome, baseline[i%n]); err != nil && !faulty[i%n] {
			faults, faulty[i%n] = append(faults, blame(i, err)), true
		}
	}
	return slices.Collect(slices.Chunk(builds, n)), slices.Collect(slices.Chunk(outcomes, n)), errors.Join(faults...)
}

func (r *run) recordCounts() {
	for i, set := range r.sets {
		for j, b := range r.builds[i] {
			set.Add(b.Program.Name, results.Executed, float64(r.outcomes[i][j].Instructions))
			unit := results.SizeInsts
			if b.Kind == measure.AsExecutable {
				unit = results.SizeBytes
			}
			set.Add(b.Program.Name, unit, float64(b.Size))
		}
	}
}

// sample takes the measurements that vary, one at a time. Each round visits
// every pipeline, from a different start, so that a drift in the machine's speed
// favours none.
func (r *run) sample(ctx context.Context) error {
	done, total := 0, r.Samples*len(r.programs)*len(r.pipelines)
	for round := range r.Samples {
		for j, p := range r.programs {
			for turn := range r.pipelines {
				r.Progress("timing", done, total)
				i := (round + turn) % len(r.pipelines)
				if err := r.sampleOnce(ctx, r.sets[i], r.builds[i][j], r.pipelines[i]); err != nil {
					return fmt.Errorf("%s under %s: %w", results.Printable(p.Name), results.Printable(r.Pipelines[i]), err)
				}
				done++
			}
		}
	}
	return nil
}

func (r *run) sampleOnce(ctx context.Context, set *results.Set, b *measure.Build, through pipeline.Pipeline) error {
	p := b.Program
	took, err := r.meter.CompileTime(ctx, p, measure.Variant{Pipeline: through})
	if err != nil {
		return err
	}
	set.Add(p.Name, results.CompileTime, float64(took))
	if r.RunTime {
		if took, err = r.meter.RunTime(ctx, measure.Run{Build: b}); err != nil {
			return err
		}
		set.Add(p.Name, results.RunTime, float64(took))
	}
	if r.Memory {
		peak, err := r.meter.PeakMemory(ctx, p, measure.Variant{Pipeline: through})
		if err != nil {
			return err
		}
		set.Add(p.Name, results.PeakMemory, float64(peak))
	}
	return nil
}

func (r *run) notes() []string {
	var notes []string
	for j, outcome := range r.outcomes[0] {
		if outcome.Status != 0 {
			notes = append(notes, fmt.Sprintf("%s exits with status %d", r.programs[j].Name, outcome.Status))
		}
	}
	if 0 < r.Samples && r.Samples < 6 {
		notes = append(notes, "an interval needs at least 6 samples")
	}
	return notes
}
