package tune

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/results"
)

const (
	// batchSize candidates are measured at once. It does not depend on the machine, so neither does the search.
	batchSize = 8

	// timeMargin is the least gain in compile time that is taken for more than noise.
	timeMargin = 0.03
)

// A candidate is a plan and its trial.
type candidate struct {
	plan
	trial Trial

	added int  // how many of its last picks the best plan lacks
	edit  edit // that made its steps from the best plan's
}

func newCandidate(p plan) *candidate { return &candidate{plan: p, trial: p.trial()} }

// try fills in the trials of a batch, and saves those that are new. It sets
// t.stopped if the deadline or the number of trials leaves one out.
func (t *tuner) try(ctx context.Context, until deadline, batch []*candidate) error {
	fresh := t.unmeasured(batch)
	limited, cancel := t.within(ctx, until)
	defer cancel()
	measured, err := t.measureFresh(limited, fresh)
	for i, trial := range measured {
		if trial != nil {
			t.record(fresh[i], *trial)
		}
	}
	for _, c := range batch {
		if trial := t.history.find(c.trial); trial != nil && t.visited[c.trial.key()] {
			c.trial = *trial
		} else {
			c.trial.Rejected = "not tried"
			t.stopped = true
		}
	}
	t.showProgress()
	if limited.Err() != nil {
		err = ctx.Err()
	}
	return cmp.Or(err, t.save())
}

// unmeasured counts the batch's trials, and returns the candidates that must be measured.
// No failure of an earlier sitting is trusted, as its cause may have been a kill from outside.
func (t *tuner) unmeasured(batch []*candidate) []*candidate {
	var fresh []*candidate
	for _, c := range batch {
		if t.visited[c.trial.key()] || t.Trials > 0 && t.tried() >= t.Trials {
			continue
		}
		t.visited[c.trial.key()] = true
		if old := t.history.find(c.trial); old == nil || old.Score == 0 {
			fresh = append(fresh, c)
		}
	}
	return fresh
}

// tried counts the candidates so far, those of earlier sittings too. The start is none.
func (t *tuner) tried() int { return len(t.visited) - 1 }

// measureFresh returns a trial for each candidate, or nil for one that ctx cut short.
func (t *tuner) measureFresh(ctx context.Context, fresh []*candidate) ([]*Trial, error) {
	// Alone, a candidate waits for no other. But hosts want many jobs at once, and a compile time wants quiet.
	size := 1
	if t.Measure.Hosts != "" || t.usesTime() {
		size = max(len(fresh), 1)
	}
	groups := slices.Collect(slices.Chunk(fresh, size))
	measured := make([]*Trial, len(fresh))
	err := proc.Each(ctx, t.meter.Jobs(), len(groups), func(g int) error {
		var plans []plan
		for _, c := range groups[g] {
			plans = append(plans, c.plan)
		}
		began := time.Now()
		trials, err := t.measureOrRetry(ctx, plans)
		if err != nil {
			return err
		}
		turns := (len(plans)-1)/cmp.Or(t.meter.Jobs(), runtime.GOMAXPROCS(0)) + 1
		t.noteDuration(time.Since(began) / time.Duration(turns))
		for i := range trials {
			measured[g*size+i] = &trials[i]
		}
		return nil
	})
	return measured, err
}

// measureOrRetry gives a plan that fails a second chance, in case it was killed from outside.
func (t *tuner) measureOrRetry(ctx context.Context, plans []plan) ([]Trial, error) {
	trials, err := t.measurePlans(ctx, plans)
	for i := 0; err == nil && i < len(trials); i++ {
		if trials[i].Rejected == "" {
			continue
		}
		var again []Trial
		if again, err = t.measurePlans(ctx, plans[i:i+1]); err == nil {
			trials[i] = again[0]
		}
	}
	return trials, err
}

func (t *tuner) noteDuration(took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.confirming = max(t.confirming, took)
	t.typical = (t.typical + took) / 2
}

func (t *tuner) record(c *candidate, measured Trial) {
	trial := c.trial
	trial.Results, trial.Rejected = measured.Results, measured.Rejected
	if trial.Rejected != "" {
		t.Log(fmt.Sprintf("rejected %s: %s", trial.Label(), trial.Rejected)) // it is a fault in a pass or a compiler
	} else {
		trial.Score, trial.Rejected = t.judge(trial.Results)
	}
	t.history.put(trial)
}

func (t *tuner) save() error {
	t.history.Spent = t.spent()
	return t.history.save(t.State)
}

func (t *tuner) showProgress() {
	const whole = 1000
	done := 0.0
	if t.Budget > 0 {
		done = float64(t.spent()) / float64(t.Budget)
	}
	if t.Trials > 0 {
		done = max(done, float64(t.tried())/float64(t.Trials))
	}
	t.Progress(fmt.Sprintf("%d trials, best %s", t.tried(), results.Percent(t.best.trial.Score)), int(whole*min(done, 1)), whole)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimSuffix(line, ":")
}
