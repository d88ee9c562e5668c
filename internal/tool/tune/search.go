package tune

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/llpass/llpass/framework/pipeline"
)

const (
	// batchSize candidates are measured at once. It does not depend on the machine, so neither does the search.
	batchSize = 8

	// searchShare of the budget goes to the search, and the rest to pruning and reporting.
	searchShare = 0.8

	// patience is how many edits in a row may give nothing new before the search ends.
	patience = 1000

	// timeMargin is the least gain in compile time that is taken for more than noise.
	timeMargin = 0.03
)

// A candidate is the best pipeline so far after one edit.
type candidate struct {
	edit  edit
	steps []pipeline.Step
	trial Trial
}

// search climbs from the starting steps: each batch tries edits of the best pipeline so far.
func (t *tuner) search(ctx context.Context, editor *editor) ([]pipeline.Step, error) {
	best := candidate{steps: t.start, trial: t.history.Trials[0]}
	seen := map[string]bool{best.trial.Steps: true}
	longest := 2*len(places(&t.start)) + 32
	var promising []edit // they helped, but another helped more
	var lastBatch time.Duration
	for tried := 0; t.Trials == 0 || tried < t.Trials; {
		size := batchSize
		if t.Trials > 0 {
			size = min(size, t.Trials-tried)
		}
		var batch []*candidate
		for misses := 0; len(batch) < size && misses < patience; misses++ {
			c := &candidate{}
			if len(promising) > 0 {
				c.edit, promising = promising[0], promising[1:]
			} else {
				c.edit = editor.invent(best.steps)
			}
			c.steps = c.edit.apply(best.steps)
			if c.trial.Steps = pipeline.Format(c.steps); !seen[c.trial.Steps] && len(places(&c.steps)) <= longest {
				seen[c.trial.Steps], batch = true, append(batch, c)
			}
		}
		isReplay := !slices.ContainsFunc(batch, func(c *candidate) bool { return t.recorded[c.trial.Steps] == nil })
		if len(batch) == 0 || !isReplay && t.Budget > 0 && float64(t.spent()+lastBatch) > searchShare*float64(t.Budget) {
			break
		}
		began := time.Now()
		if err := t.try(ctx, batch); err != nil {
			return nil, err
		}
		lastBatch, tried = time.Since(began), tried+len(batch)

		batch = slices.DeleteFunc(batch, func(c *candidate) bool { return !t.beats(c.trial, best.trial) })
		slices.SortStableFunc(batch, func(a, b *candidate) int { return t.compare(a.trial, b.trial) })
		if len(batch) > 0 {
			isNews := !isReplay && percent(batch[0].trial.Score) != percent(best.trial.Score)
			best = *batch[0]
			for _, c := range batch[1:] {
				promising = append(promising, c.edit)
			}
			if isNews {
				t.Log(fmt.Sprintf("trial %d: %s %s", tried, t.Objective, percent(best.trial.Score)))
			}
		}
		t.showProgress(tried, best.trial.Score)
	}
	return best.steps, nil
}

// beats reports whether a is better than b: in the objective, or else in the other exact metric.
func (t *tuner) beats(a, b Trial) bool {
	if a.Rejected != "" {
		return false
	}
	if t.Objective == Time {
		return a.Score < b.Score*(1-timeMargin)
	}
	return t.compare(a, b) < 0
}

func (t *tuner) compare(a, b Trial) int {
	for _, metric := range []string{t.Objective, Instructions, Size} {
		const rounding = 1e-9
		switch r := ratio(metric, a.Results, b.Results); {
		case r < 1-rounding:
			return -1
		case r > 1+rounding:
			return 1
		}
	}
	return 0
}

func (t *tuner) showProgress(tried int, score float64) {
	const whole = 1000
	done := 0.0
	if t.Budget > 0 {
		done = float64(t.spent()) / float64(t.Budget)
	}
	if t.Trials > 0 {
		done = max(done, float64(tried)/float64(t.Trials))
	}
	t.Progress(fmt.Sprintf("%d trials, best %s", tried, percent(score)), int(whole*min(done, 1)), whole)
}

// prune drops each step and option without which every program, held out or not, gets the same code.
func (t *tuner) prune(ctx context.Context, steps []pipeline.Step) ([]pipeline.Step, error) {
	want, err := t.digests(ctx, steps)
	if err != nil {
		return nil, err
	}
	simplify := func(e edit) bool {
		simpler := e.apply(steps)
		got, err := t.digests(ctx, simpler)
		if err != nil || !slices.Equal(got, want) {
			return false
		}
		steps = simpler
		return true
	}
	total := len(places(&steps))
	for i := 0; i < len(places(&steps)) && ctx.Err() == nil; {
		t.Progress("dropping idle steps", total-len(places(&steps))+i, total)
		if simplify(func(s *[]pipeline.Step) { places(s)[i].remove() }) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(places(&steps)[i].step().Options)) {
			simplify(func(s *[]pipeline.Step) { delete(places(s)[i].step().Options, name) })
		}
		i++
	}
	return steps, ctx.Err()
}
