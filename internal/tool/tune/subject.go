package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
)

const (
	// timeSamples are taken of each compile time, and the least is kept.
	timeSamples = 3

	// A program that takes runaway times the instructions that it did at the start, and some, is stopped.
	runaway, runawayExtra = 20, 1_000_000
)

// A subject is a program with one of its workloads.
type subject struct {
	*suite.Program
	work *suite.Workload

	// These are from the starting pipeline.
	base   *measure.Outcome
	layout layout
}

// splitPrograms holds out the programs that were named, and each input that is not for training.
func (t *tuner) splitPrograms() error {
	var names []string
	for i, p := range t.Programs {
		names = append(names, p.Name)
		isHeldOut := slices.Contains(t.HoldOut, p.Name) || t.HoldOut == nil && i%3 == 2 && p.Train == nil
		if !isHeldOut {
			t.searched = append(t.searched, &subject{Program: p, work: p.Training()})
		}
		if isHeldOut || p.Train != nil {
			t.heldOut = append(t.heldOut, &subject{Program: p, work: &p.Workload})
		}
	}
	for _, name := range t.HoldOut {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no program %q to hold out%s", name, text.Hint(name, names))
		}
	}
	if len(t.searched) == 0 {
		return errors.New("no program is left to search on")
	}
	return nil
}

func (t *tuner) everyone() []*subject { return slices.Concat(t.searched, t.heldOut) }

// measurePlans returns the results of each plan on the searched programs, or why it is rejected.
func (t *tuner) measurePlans(ctx context.Context, plans []plan) ([]Trial, error) {
	attempts, err := t.build(ctx, plans, t.searched, reuseObjects)
	defer discard(attempts...)
	if err != nil {
		return nil, err
	}
	return t.measure(ctx, attempts)
}

// measure returns a trial for each attempt, which is rejected if a program does not build or misbehaves.
func (t *tuner) measure(ctx context.Context, attempts []*attempt) ([]Trial, error) {
	var runs []*run
	for _, a := range attempts {
		if a.failure == nil {
			runs = append(runs, a.runs...)
		}
	}
	if err := t.count(ctx, runs); err != nil {
		return nil, err
	}
	trials := make([]Trial, len(attempts))
	for i, a := range attempts {
		if a.failure != nil {
			trials[i].Rejected = gist(a.failure)
			continue
		}
		for _, r := range a.runs {
			m := r.count.Measurement
			if m.Fault != "" {
				trials[i].Rejected = cmp.Or(trials[i].Rejected, text.Printable(r.Name)+": "+m.Fault)
			} else if err := t.takeTime(ctx, &m, r.subject, a.variant); err != nil {
				return nil, err
			}
			trials[i].Results = append(trials[i].Results, m)
		}
	}
	return trials, nil
}

// takeTime measures the compile time if anything depends on it. Nothing else runs meanwhile.
func (t *tuner) takeTime(ctx context.Context, m *Measurement, s *subject, v measure.Variant) error {
	m.Time = 0
	for i := 0; i < timeSamples && t.usesTime(); i++ {
		took, err := t.meter.CompileTime(ctx, s.Program, v)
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
