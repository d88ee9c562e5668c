package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/suite"
)

const (
	// timeSamples are taken of each compile time, and the least is kept.
	timeSamples = 3

	// A program that takes runaway times the instructions that it did at the start, and some, is stopped.
	runaway, runawayExtra = 20, 1_000_000
)

// A subject is a program, and what it did under the starting pipeline.
type subject struct {
	*suite.Program
	base *measure.Outcome
}

// try fills in the trials of a batch, and saves those that are new.
func (t *tuner) try(ctx context.Context, batch []*candidate) error {
	var fresh []*candidate
	var pipelines []pipeline.Pipeline
	for _, c := range batch {
		if old := t.recorded[c.trial.Steps]; old != nil {
			c.trial = *old
		} else {
			fresh, pipelines = append(fresh, c), append(pipelines, t.pipelineOf(c.steps))
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	trials, err := t.measure(ctx, pipelines, t.searched)
	if err != nil {
		return err
	}
	for i, c := range fresh {
		c.trial.Results, c.trial.Rejected = trials[i].Results, trials[i].Rejected
		if c.trial.Rejected != "" {
			t.Log(fmt.Sprintf("rejected %s: %s", c.trial.Steps, c.trial.Rejected)) // it is a fault in a pass
		} else {
			c.trial.Score, c.trial.Rejected = t.judge(c.trial.Results)
		}
		t.history.Trials = append(t.history.Trials, c.trial)
		t.remember(c.trial)
	}
	t.history.Spent = t.spent()
	return t.history.save(t.State)
}

// judge returns the score of sound results, and the limit that they break, if any.
func (t *tuner) judge(got []Measurement) (score float64, rejected string) {
	base := t.history.Trials[0].Results
	for _, metric := range Metrics() {
		if limit, ok := t.Limits[metric]; ok && rejected == "" {
			if r := ratio(metric, got, base); r > 1+limit {
				rejected = fmt.Sprintf("%s is %s, over the limit of %s", metric, percent(r), percent(1+limit))
			}
		}
	}
	return ratio(t.Objective, got, base), rejected
}

func (t *tuner) remember(trial Trial) {
	t.recorded[trial.Steps] = &trial
	for _, m := range trial.Results {
		t.counted[m.Digest] = m
	}
}

// measure returns the results of each pipeline, and why it is rejected if a program
// does not build or misbehaves. Code that has been counted is not run again. A
// subject that has no base takes its outcome for that.
func (t *tuner) measure(ctx context.Context, pipelines []pipeline.Pipeline, subjects []*subject) ([]Trial, error) {
	n := len(subjects)
	builds, failures, err := t.build(ctx, pipelines, subjects)
	defer discard(builds)
	if err != nil {
		return nil, err
	}
	trials := make([]Trial, len(pipelines))
	var uncounted []measure.Run
	var owners []*subject
	for i, b := range builds {
		if failure := cmp.Or(failures[i/n*n:][:n]...); failure != nil {
			trials[i/n].Rejected = firstLine(failure)
			continue
		}
		if _, ok := t.counted[b.Digest]; !ok {
			run := measure.Run{Build: b}
			if base := subjects[i%n].base; base != nil {
				run.MaxSteps = runaway*base.Instructions + runawayExtra
			}
			uncounted, owners = append(uncounted, run), append(owners, subjects[i%n])
		}
	}
	if err := t.count(ctx, uncounted, owners); err != nil {
		return nil, err
	}

	for i := range trials {
		if trials[i].Rejected != "" {
			continue
		}
		for j, s := range subjects {
			m := t.counted[builds[i*n+j].Digest]
			if m.Time = 0; m.Fault != "" {
				trials[i].Rejected = cmp.Or(trials[i].Rejected, results.Printable(s.Name)+": "+m.Fault)
			} else if err := t.takeTime(ctx, &m, s, pipelines[i]); err != nil {
				return nil, err
			}
			trials[i].Results = append(trials[i].Results, m)
		}
	}
	return trials, nil
}

func (t *tuner) count(ctx context.Context, builds []measure.Run, owners []*subject) error {
	if len(builds) == 0 {
		return nil
	}
	outcomes, err := t.meter.Count(ctx, builds, nil)
	if err = cmp.Or(ctx.Err(), err); err != nil { // a run that was interrupted is no fault of its pipeline
		return err
	}
	for i, run := range builds {
		b := run.Build
		m := Measurement{Digest: b.Digest, Instructions: outcomes[i].Instructions, Size: b.Size}
		if err := measure.Check(run.Work(), outcomes[i], owners[i].base); err != nil {
			m.Fault = firstLine(err)
		}
		owners[i].base, t.counted[b.Digest] = cmp.Or(owners[i].base, outcomes[i]), m
	}
	return nil
}

// takeTime measures the compile time if anything depends on it. Nothing else runs meanwhile.
func (t *tuner) takeTime(ctx context.Context, m *Measurement, s *subject, through pipeline.Pipeline) error {
	for i := 0; i < timeSamples && t.usesTime(); i++ {
		took, err := t.meter.CompileTime(ctx, s.Program, measure.Variant{Pipeline: through})
		if err != nil {
			return err
		}
		m.Time = min(cmp.Or(m.Time, took), took)
	}
	return nil
}

func (t *tuner) usesTime() bool {
	_, limited := t.Limits[Time]
	return limited || t.Objective == Time
}

// build returns a build or a failure for each pipeline and subject, pipeline by pipeline.
func (t *tuner) build(ctx context.Context, pipelines []pipeline.Pipeline, subjects []*subject) ([]*measure.Build, []error, error) {
	n := len(subjects)
	builds, failures := make([]*measure.Build, len(pipelines)*n), make([]error, len(pipelines)*n)
	err := proc.Each(ctx, 0, len(builds), func(i int) (err error) {
		if builds[i], err = t.meter.Build(ctx, subjects[i%n].Program, measure.Variant{Pipeline: pipelines[i/n]}); err != nil {
			failures[i] = fmt.Errorf("%s: %w", results.Printable(subjects[i%n].Name), err)
		}
		return nil
	})
	return builds, failures, cmp.Or(ctx.Err(), err)
}

// digests identifies the code that steps give each program.
func (t *tuner) digests(ctx context.Context, steps []pipeline.Step) ([]string, error) {
	builds, failures, err := t.build(ctx, []pipeline.Pipeline{t.pipelineOf(steps)}, slices.Concat(t.searched, t.heldOut))
	defer discard(builds)
	if err = cmp.Or(err, cmp.Or(failures...)); err != nil {
		return nil, err
	}
	var digests []string
	for _, b := range builds {
		digests = append(digests, b.Digest)
	}
	return digests, nil
}

func discard(builds []*measure.Build) {
	for _, b := range builds {
		if b != nil {
			b.Discard()
		}
	}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimSuffix(line, ":")
}
