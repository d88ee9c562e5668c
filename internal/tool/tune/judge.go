package tune

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/internal/tool/results"
)

// judge returns the score of sound results, and the limit that they break, if any.
func (t *tuner) judge(got []Measurement) (score float64, rejected string) {
	base := t.history.Trials[0].Results
	for _, metric := range Metrics() {
		if limit, ok := t.Limits[metric]; ok && rejected == "" {
			if r := ratio(metric, got, base); r > 1+limit {
				rejected = fmt.Sprintf("%s is %s, over the limit of %s", metric, results.Percent(r), results.Percent(1+limit))
			}
		}
	}
	return ratio(t.Objective, got, base), rejected
}

// adopt makes the best of the candidates the best plan, if it beats that. It returns the others that do.
func (t *tuner) adopt(candidates []*candidate) (runnersUp []*candidate) {
	better := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !t.beats(c.trial, t.best.trial) })
	if len(better) == 0 {
		return nil
	}
	slices.SortStableFunc(better, func(a, b *candidate) int { return t.compare(a.trial, b.trial) })
	score := results.Percent(better[0].trial.Score)
	if score != results.Percent(t.best.trial.Score) && t.tried() > t.resumedAfter {
		t.Log(fmt.Sprintf("trial %d: %s %s", t.tried(), t.Objective, score))
	}
	t.best = better[0]
	t.showProgress()
	return better[1:]
}

// beats reports whether a is better than b: in the objective, or else in another exact metric.
func (t *tuner) beats(a, b Trial) bool {
	switch {
	case a.Rejected != "":
		return false
	case t.Objective == Time:
		return a.Score < b.Score*(1-timeMargin)
	case t.Objective == Cycles && !t.meter.Estimates():
		return a.Score < b.Score*(1-t.cycleNoise())
	case t.Objective == Instructions && ratio(Cycles, a.Results, b.Results) > 1+t.cycleNoise():
		return false
	}
	return t.compare(a, b) < 0
}

// cycleNoise is the change in cycles that means nothing. Estimates move with
// the addresses of code, and real counts with whatever else the machine does.
func (t *tuner) cycleNoise() float64 {
	if t.meter.Estimates() {
		return 0.001
	}
	return 0.02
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
