// Package tune searches for the order of passes and the values of their options
// that suit a set of programs best. docs/tuning.md describes it.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/self"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
)

// Options say what to search for, and for how long.
type Options struct {
	Programs []*suite.Program
	// HoldOut names the programs that only judge the winner. If it is nil, they are every third.
	HoldOut []string
	Measure measure.Options

	// Start is the pipeline to improve on.
	Start pipeline.Pipeline
	// Passes names the passes that may be added or have their options changed. If it is nil, all may.
	Passes []string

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
	meter             *measure.Meter
	searched, heldOut []*subject

	start      []pipeline.Step // the part of Start that is tuned
	tunesBuild bool            // that part is the middle of a real build

	history  *History
	began    time.Time              // as if there had been one sitting
	recorded map[string]*Trial      // by steps
	counted  map[string]Measurement // by digest
}

// Run searches, or goes on with the search that Options.State holds.
func Run(ctx context.Context, options Options) (*Result, error) {
	t := &tuner{Options: options, began: time.Now(), recorded: map[string]*Trial{}, counted: map[string]Measurement{}}
	if t.Progress == nil {
		t.Progress = func(string, int, int) {}
	}
	if t.Log == nil {
		t.Log = func(string) {}
	}
	if err := t.splitPrograms(); err != nil {
		return nil, err
	}
	var err error
	if t.meter, err = measure.New(ctx, t.Programs, t.Measure); err != nil {
		return nil, err
	}
	defer t.meter.Close()
	if err := t.chooseStart(ctx); err != nil {
		return nil, err
	}
	passes, err := t.choosePasses(ctx)
	if err != nil {
		return nil, err
	}

	t.Progress("measuring the start", 0, 1)
	before, err := t.measureAll(ctx, t.start)
	if err != nil {
		return nil, fmt.Errorf("under the starting pipeline: %w", err)
	}
	if err := t.resume(before, passes); err != nil {
		return nil, err
	}
	best, err := t.search(ctx, newEditor(t.Seed, passes))
	if err != nil {
		return nil, err
	}
	var after []Measurement
	if best, err = t.prune(ctx, best); err == nil {
		after, err = t.measureAll(ctx, best)
	}
	if err != nil {
		return nil, fmt.Errorf("under the best pipeline: %w", err)
	}
	return t.result(best, before, after), nil
}

func (t *tuner) spent() time.Duration { return time.Since(t.began) }

func (t *tuner) splitPrograms() error {
	var names []string
	for i, p := range t.Programs {
		names = append(names, p.Name)
		if slices.Contains(t.HoldOut, p.Name) || t.HoldOut == nil && i%3 == 2 {
			t.heldOut = append(t.heldOut, &subject{Program: p})
		} else {
			t.searched = append(t.searched, &subject{Program: p})
		}
	}
	for _, name := range t.HoldOut {
		if slices.Contains(names, name) {
			continue
		}
		if nearest := text.Nearest(name, names); nearest != "" {
			return fmt.Errorf("there is no program %q to hold out (did you mean %q?)", name, nearest)
		}
		return fmt.Errorf("there is no program %q to hold out", name)
	}
	if len(t.searched) == 0 {
		return errors.New("no program is left to search on")
	}
	return nil
}

// chooseStart writes out the pipelines that Start includes, and picks the steps to tune.
func (t *tuner) chooseStart(ctx context.Context) (err error) {
	for _, steps := range []*[]pipeline.Step{&t.Start.Steps, &t.Start.Before, &t.Start.Middle, &t.Start.After} {
		if err := t.meter.Host().Check(ctx, *steps); err != nil {
			return err
		}
		if len(*steps) > 0 {
			if *steps, err = t.Measure.Host.Config.Expand(*steps); err != nil {
				return err
			}
		}
	}
	t.start = t.Start.Steps
	if len(t.Start.Before)+len(t.Start.Middle)+len(t.Start.After) == 0 {
		return nil // builds run the steps too
	}
	b, err := t.meter.Build(ctx, t.searched[0].Program, measure.Variant{Pipeline: t.Start})
	if err != nil {
		return fmt.Errorf("under the starting pipeline: %w", err)
	}
	defer b.Discard()
	if b.Kind == measure.AsExecutable {
		t.start, t.tunesBuild = t.Start.Middle, true
	}
	return nil
}

// pipelineOf returns the starting pipeline with other steps in its tuned part.
func (t *tuner) pipelineOf(steps []pipeline.Step) pipeline.Pipeline {
	p := t.Start
	if t.tunesBuild {
		p.Middle = steps
	} else {
		p.Steps = steps
	}
	return p
}

func (t *tuner) choosePasses(ctx context.Context) ([]host.PassInfo, error) {
	var passes []host.PassInfo
	for _, name := range t.Passes {
		p, err := t.meter.Host().Lookup(ctx, name)
		if err != nil {
			return nil, err
		}
		passes = append(passes, p)
	}
	if t.Passes == nil {
		var err error
		if passes, err = t.meter.Host().Passes(ctx); err != nil {
			t.Log(fmt.Sprintf("leaving out a plugin: %s", firstLine(err)))
		}
		passes = slices.DeleteFunc(passes, func(p host.PassInfo) bool { return p.Name == "verify" || strings.HasPrefix(p.Name, "print<") })
	}
	if len(passes) == 0 {
		return nil, cmp.Or(ctx.Err(), errors.New("there is no pass to try"))
	}
	return passes, nil
}

// measureAll measures steps on the searched programs and then on the held-out ones, which must all behave.
func (t *tuner) measureAll(ctx context.Context, steps []pipeline.Step) ([]Measurement, error) {
	trials, err := t.measure(ctx, []pipeline.Pipeline{t.pipelineOf(steps)}, slices.Concat(t.searched, t.heldOut))
	if err != nil {
		return nil, err
	}
	if trials[0].Rejected != "" {
		return nil, fmt.Errorf("%s\nthe steps were %s", trials[0].Rejected, pipeline.Format(steps))
	}
	return trials[0].Results, nil
}

// resume takes up the state file, or starts one with the measurements of the starting pipeline.
func (t *tuner) resume(start []Measurement, passes []host.PassInfo) (err error) {
	start = start[:len(t.searched)]
	var programs, names []string
	for i, s := range t.searched {
		programs = append(programs, s.Name+"@"+start[i].Digest)
	}
	for _, p := range passes {
		names = append(names, p.Name)
	}
	steps := pipeline.Format(t.start)
	setup := map[string]string{
		"counter": t.meter.Counter(), "limits": fmt.Sprint(t.Limits), "llpass version": self.Version(),
		"passes": strings.Join(names, ","), "pipeline": steps, "programs": strings.Join(programs, " "), "seed": fmt.Sprint(t.Seed),
	}
	if t.history, err = openHistory(t.State, t.Objective, setup, len(start)); err != nil {
		return err
	}
	if len(t.history.Trials) == 0 {
		t.history.Trials = []Trial{{Steps: steps, Score: 1, Results: start}}
	} else {
		t.Log(fmt.Sprintf("resuming after %d trials", len(t.history.Trials)-1))
	}
	t.began = t.began.Add(-t.history.Spent)
	for _, trial := range t.history.Trials {
		t.remember(trial)
	}
	return t.history.save(t.State)
}
