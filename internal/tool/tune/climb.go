package tune

import (
	"context"
	"maps"
	"slices"

	"github.com/llpass/llpass/framework/pipeline"
)

// patience is how many edits in a row may give nothing new before the search ends.
const patience = 1000

// climb edits the steps: each batch tries edits of the best so far.
func (t *tuner) climb(ctx context.Context, editor *editor) error {
	longest := 2*len(places(&t.best.steps)) + 32
	until := t.climbUntil()
	var promising []edit // they helped, but another helped more
	for !t.stopped && len(editor.pool) > 0 {
		var batch []*candidate
		inBatch := map[string]bool{}
		for misses := 0; len(batch) < batchSize && misses < patience; misses++ {
			var e edit
			if len(promising) > 0 {
				e, promising = promising[0], promising[1:]
			} else {
				e = editor.invent(t.best.steps)
			}
			c := newCandidate(plan{e.apply(t.best.steps), t.best.picks})
			c.edit = e
			if key := c.trial.key(); !t.visited[key] && !inBatch[key] && len(places(&c.steps)) <= longest {
				inBatch[key] = true
				batch = append(batch, c)
			}
		}
		if len(batch) == 0 {
			return nil
		}
		if err := t.try(ctx, until, batch); err != nil {
			return err
		}
		for _, c := range t.adopt(batch) {
			promising = append(promising, c.edit)
		}
	}
	return nil
}

// prune drops each step and option without which every program, held out or not,
// gets the same code, for as long as the budget lasts.
func (t *tuner) prune(ctx context.Context) {
	key := t.best.trial.key()
	if known, ok := t.history.Pruned[key]; ok {
		if steps, err := pipeline.Parse(known); err == nil {
			t.best.steps = steps
		}
	}
	defer func() { t.history.Pruned = map[string]string{key: pipeline.Format(t.best.steps)} }()

	ctx, cancel := t.within(ctx, t.settleUntil())
	defer cancel()
	want, err := t.digests(ctx, t.best.plan)
	if err != nil {
		return
	}
	steps := &t.best.steps
	simplify := func(e edit) bool {
		simpler := e.apply(*steps)
		got, err := t.digests(ctx, plan{simpler, t.best.picks})
		if err != nil || !slices.Equal(got, want) {
			return false
		}
		*steps = simpler
		return true
	}
	total := len(places(steps))
	for i := 0; i < len(places(steps)) && ctx.Err() == nil; {
		t.Progress("dropping idle steps", total-len(places(steps))+i, total)
		if simplify(func(s *[]pipeline.Step) { places(s)[i].remove() }) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(places(steps)[i].step().Options)) {
			simplify(func(s *[]pipeline.Step) { delete(places(s)[i].step().Options, name) })
		}
		i++
	}
}
