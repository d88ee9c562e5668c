package tune

import (
	"cmp"
	"context"

	"github.com/llpass/llpass/internal/tool/measure"
)

// A count is the measurement of some code on a subject. Trials that make the same code share one.
type count struct {
	Measurement
	done chan struct{}
	err  error
}

type countKey struct {
	*subject
	digest string
}

// count gives each run its count, and runs only code that no other trial has.
func (t *tuner) count(ctx context.Context, runs []*run) error {
	own := t.claim(runs)
	var requests []measure.Run
	for _, r := range own {
		request := measure.Run{Build: r.build, Workload: r.work, Cycles: t.meter.CountsMachine()}
		if r.base != nil {
			request.MaxSteps = runaway*r.base.Instructions + runawayExtra
		}
		requests = append(requests, request)
	}
	var outcomes []*measure.Outcome
	var err error
	if len(requests) > 0 {
		outcomes, err = t.meter.Count(ctx, requests, nil)
	}
	err = cmp.Or(ctx.Err(), err) // a run that was interrupted is no fault of its pipeline
	for i, r := range own {
		r.count.err = err
		if err == nil {
			r.count.Measurement = t.interpret(r, outcomes[i])
		}
		if err != nil || outcomes[i].Failure != "" { // it may have been killed from outside
			t.forget(r)
		}
		close(r.count.done)
	}
	for _, r := range runs {
		<-r.count.done
		err = cmp.Or(err, r.count.err)
	}
	return err
}

// claim finds or starts the count of each run, and returns the runs that the caller must do.
func (t *tuner) claim(runs []*run) (own []*run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range runs {
		key := countKey{r.subject, r.build.Digest}
		if t.counts[key] == nil {
			t.counts[key] = &count{done: make(chan struct{})}
			own = append(own, r)
		}
		r.count = t.counts[key]
	}
	return own
}

func (t *tuner) forget(r *run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.counts, countKey{r.subject, r.build.Digest})
}

// remember takes over the sound counts of an earlier sitting.
func (t *tuner) remember(trial Trial) {
	for i, m := range trial.Results {
		if m.Fault == "" {
			known := &count{Measurement: m, done: make(chan struct{})}
			close(known.done)
			t.counts[countKey{t.searched[i], m.Digest}] = known
		}
	}
}

// interpret turns an outcome into a measurement. A subject's first outcome becomes its base.
func (t *tuner) interpret(r *run, outcome *measure.Outcome) Measurement {
	m := Measurement{
		Digest:  r.build.Digest,
		Cost:    Cost{Instructions: outcome.Instructions, Size: r.build.Size, Cycles: outcome.Cycles},
		Files:   r.layout.credit(outcome.Functions),
		Hottest: busiest(outcome.Functions, keptFunctions, func(c measure.Cost) float64 { return float64(c.Instructions) }),
	}
	if err := measure.Check(r.work, outcome, r.base); err != nil {
		m.Fault = firstLine(err)
	}
	if r.base == nil {
		r.base = outcome
		r.subject.layout = r.layout
	}
	return m
}
