package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/measure"
)

const (
	maxTimingRounds = 25
	maxProfileBytes = 1 << 30
)

// A whole is one plan on the searched subjects and then the held-out ones. Its builds last as long as the meter.
type whole struct {
	*attempt
	results  []Measurement
	runTimes []time.Duration
}

// measureWhole measures a plan under which every subject must behave.
func (t *tuner) measureWhole(ctx context.Context, p plan, reuse bool) (*whole, error) {
	attempts, err := t.build(ctx, []plan{p}, t.everyone(), reuse)
	if err != nil {
		return nil, err
	}
	if err := attempts[0].failure; err != nil {
		return nil, fmt.Errorf("%w\nthe steps were %s", err, p.trial().Label())
	}
	trials, err := t.measure(ctx, attempts)
	if err != nil {
		return nil, err
	}
	if trials[0].Rejected != "" {
		return nil, fmt.Errorf("%s\nthe steps were %s", trials[0].Rejected, p.trial().Label())
	}
	return &whole{attempt: attempts[0], results: trials[0].Results, runTimes: make([]time.Duration, len(trials[0].Results))}, nil
}

// confirm builds the winner as a user's build will, and runs it on what the search did not use too.
func (t *tuner) confirm(ctx context.Context, before *whole, gains []Gain) (*Result, error) {
	t.Progress("confirming the winner", 0, 1)
	after, err := t.measureWhole(ctx, t.best.plan, fromScratch)
	if err != nil {
		return nil, fmt.Errorf("under the best pipeline: %w", err)
	}
	if t.tunesBuild {
		if err := t.timeRuns(ctx, before, after); err != nil {
			return nil, err
		}
	}
	r := t.result(before, after, gains)
	if t.best.needsProfile() {
		if r.Profile, err = files.Read(after.variant.Pipeline.Recipe.Profile, maxProfileBytes); err != nil {
			return nil, err
		}
	}
	t.history.Gains = gains
	return r, t.save()
}

// timeRuns keeps the shortest of some native runs of each subject, taking the two builds in turn.
func (t *tuner) timeRuns(ctx context.Context, before, after *whole) error {
	began := time.Now()
	for round := 0; round == 0 || round < maxTimingRounds && time.Since(began) < t.timing()/2; round++ {
		for i := range before.runs {
			for _, w := range []*whole{before, after} {
				took, err := t.meter.RunTime(ctx, measure.Run{Build: w.runs[i].build, Workload: w.runs[i].work})
				if err != nil {
					return fmt.Errorf("timing %q: %w", w.runs[i].Name, err)
				}
				w.runTimes[i] = min(cmp.Or(w.runTimes[i], took), took)
			}
		}
	}
	return nil
}

// gains lists what each choice gave when it was made, and then what editing the steps of chosen gave.
func (t *tuner) gains(chosen *candidate) []Gain {
	var gains []Gain
	for _, p := range t.best.picks {
		i := slices.IndexFunc(gains, func(g Gain) bool { return g.Choice == p.name })
		if i < 0 {
			i = len(gains)
			gains = append(gains, Gain{Choice: p.name, Ratio: 1})
		}
		gains[i].Ratio += p.change
		if place := cmp.Or(p.function, p.file); place != "" {
			gains[i].Where = strings.TrimPrefix(gains[i].Where+", "+place, ", ")
		}
	}
	if t.best != chosen {
		gains = append(gains, Gain{Choice: "steps", Ratio: t.best.trial.Score / chosen.trial.Score})
	}
	return gains
}
