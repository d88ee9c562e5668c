// Package tune searches for the build that suits a set of programs best: the
// compiler's level and knobs, a profile, LTO, and the order and options of
// passes. docs/tuning.md describes it.
//
// A run measures the start, makes the choices of a [Space] (choose.go), edits the
// steps (climb.go), and confirms the winner (confirm.go).
package tune

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
)

// Options say what to search for, and for how long.
type Options struct {
	Programs []*suite.Program
	// HoldOut names the programs that only judge the winner. If it is nil, they
	// are every third, but for those that have an input for training.
	HoldOut []string
	// Measure's Counter is by default one of machine instructions, unless a program is a module.
	Measure measure.Options
	// Compiler is by default the newest clang.
	Compiler string

	// Start is the pipeline to improve on.
	Start pipeline.Pipeline
	// Space holds the choices of a real build, and may be nil.
	Space *Space
	// Try holds the passes that may be added or have their options changed, the
	// steps of LLVM that may be added, and by name the choices that may be made.
	// If it is nil, all passes and choices may.
	Try []pipeline.Step

	// Objective is the metric to minimise.
	Objective string
	// Limits holds how much worse than at the start other metrics may get, where 0.01 is 1%.
	Limits map[string]float64

	// Budget bounds the time, over all sittings, and Trials the candidates. Zero is no bound.
	Budget time.Duration
	Trials int
	Seed   uint64

	// State is the file that the run is saved in, and resumed from.
	State string

	// Progress and Log, if set, are told how far the run is, and of each gain and each faulty candidate.
	Progress func(stage string, done, total int)
	Log      func(line string)
}

type tuner struct {
	Options
	clock
	meter             *measure.Meter
	searched, heldOut []*subject
	tunesBuild        bool      // the programs are built by their compilers, and not as modules
	choices           []*choice // that may be made

	history      *History
	resumedAfter int             // trials
	visited      map[string]bool // the trials that this sitting has come to, by key
	best         *candidate
	stopped      bool // the budget or the trials have run out

	dir      string // for objects and their logs
	logs     atomic.Int64
	profiles profiles

	mu     sync.Mutex // for counts, and the clock's estimates
	counts map[countKey]*count
}

// Run searches, or goes on with the search that Options.State holds.
func Run(ctx context.Context, options Options) (*Result, error) {
	t := newTuner(options)
	if err := t.splitPrograms(); err != nil {
		return nil, err
	}
	dir, remove, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	t.dir = dir
	if err := t.openMeter(ctx); err != nil {
		return nil, err
	}
	defer t.meter.Close()
	start, err := t.startingPlan(ctx)
	if err != nil {
		return nil, err
	}
	editor, err := t.whatToTry(ctx)
	if err != nil {
		return nil, err
	}

	t.Progress("measuring the start", 0, 1)
	before, err := t.measureWhole(ctx, start, reuseObjects)
	if err != nil {
		return nil, fmt.Errorf("under the starting pipeline: %w", err)
	}
	t.noteDuration(t.spent())
	if !slices.ContainsFunc(before.runs, func(r *run) bool { return r.build.Compilers["clang"] != "" }) {
		t.choices = nil
	}
	if err := t.resume(ctx, start, before, editor); err != nil {
		return nil, err
	}
	if err := t.chooseAll(ctx); err != nil {
		return nil, err
	}
	chosen := t.best
	if err := t.climb(ctx, editor); err != nil {
		return nil, err
	}
	gains := t.gains(chosen)
	t.prune(ctx)
	return t.confirm(ctx, before, gains)
}

func newTuner(options Options) *tuner {
	t := &tuner{
		Options:  options,
		clock:    clock{budget: options.Budget, began: time.Now()},
		visited:  map[string]bool{},
		counts:   map[countKey]*count{},
		profiles: profiles{paths: map[string]string{}},
	}
	if t.Progress == nil {
		t.Progress = func(string, int, int) {}
	}
	if t.Log == nil {
		t.Log = func(string) {}
	}
	return t
}
