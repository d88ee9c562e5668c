package tune

import (
	"cmp"
	"context"
	"slices"
)

const (
	// leastGain is the share of the objective that a choice must save, to be worth its line in the result.
	leastGain = 0.001

	// functionRanks is how many of the hottest functions of a unit get choices of their own.
	functionRanks = 4
)

// A unit is a part of the build whose cost can be told from the rest, so that
// one trial tries a choice on every unit at once.
type unit struct {
	files []string // that get the unit's picks; "" stands for all
	whole bool     // its cost is the program's, and not its one file's
}

// A move is a choice to try. It gives the picks that it makes in a unit.
type move func(u unit) []pick

// chooseAll makes the choices for the whole build, then for each hot file, then for functions.
func (t *tuner) chooseAll(ctx context.Context) error {
	if err := t.chooseForBuild(ctx); err != nil {
		return err
	}
	units := t.units()
	for batch := range slices.Chunk(t.choicesFor(eachFile), batchSize) {
		var moves []move
		for _, c := range t.supported(ctx, batch) {
			moves = append(moves, func(u unit) (picks []pick) {
				for _, file := range u.files {
					picks = append(picks, pick{choice: c, file: file})
				}
				return picks
			})
		}
		if err := t.round(ctx, units, moves); err != nil || t.stopped {
			return err
		}
	}
	for batch := range slices.Chunk(t.functionMoves(ctx), batchSize) {
		if err := t.round(ctx, units, batch); err != nil || t.stopped {
			return err
		}
	}
	return nil
}

func (t *tuner) choicesFor(scope string) []*choice {
	return slices.DeleteFunc(slices.Clone(t.choices), func(c *choice) bool { return c.scope != scope })
}

// chooseForBuild tries each choice with those that it names, and then the rest on top of the best.
func (t *tuner) chooseForBuild(ctx context.Context) error {
	choices := t.supported(ctx, t.choicesFor(wholeBuild))
	start := t.best
	var batch []*candidate
	for _, c := range choices {
		p := start.plan
		for _, other := range choices {
			if slices.Contains(c.with, other.name) {
				p = p.with(pick{choice: other})
			}
		}
		batch = append(batch, newCandidate(p.with(pick{choice: c})))
	}
	if err := t.try(ctx, t.exploreUntil(), batch); err != nil {
		return err
	}
	t.adopt(batch)
	t.creditInOrder(start)

	whole := []unit{{files: []string{""}, whole: true}}
	var moves []move
	for i, c := range choices {
		isMade := slices.ContainsFunc(t.best.picks, pick{choice: c}.excludes)
		if !isMade && c.with == nil && t.beats(batch[i].trial, start.trial) {
			moves = append(moves, func(unit) []pick { return []pick{{choice: c}} })
		}
	}
	return t.round(ctx, whole, moves)
}

// creditInOrder gives each of the best plan's picks what it added to those before it.
func (t *tuner) creditInOrder(start *candidate) {
	before := start.trial.Score
	for i := range t.best.picks {
		prefix := plan{t.best.steps, t.best.picks[:i+1]}
		if trial := t.history.find(prefix.trial()); trial != nil && trial.Score > 0 {
			t.best.picks[i].change = trial.Score/before - 1
			before = trial.Score
		}
	}
}

// functionMoves returns a move for each choice and rank, which is about the function of that rank in each unit.
func (t *tuner) functionMoves(ctx context.Context) []move {
	hottest := t.hottestFunctions()
	var moves []move
	for _, c := range t.supported(ctx, t.choicesFor(eachFunction)) {
		for rank := range functionRanks {
			moves = append(moves, func(u unit) []pick {
				own := slices.DeleteFunc(slices.Clone(hottest), func(p pick) bool { return !slices.Contains(u.files, p.file) })
				if rank >= len(own) {
					return nil
				}
				return []pick{{choice: c, file: own[rank].file, function: own[rank].function}}
			})
		}
	}
	return moves
}

// An option is some picks for one unit, and the trial that measured them.
type option struct {
	picks []pick
	trial Trial
}

// round tries each move on top of the best plan, then the moves that helped a
// unit together, and last gives each unit the best of what it has had.
func (t *tuner) round(ctx context.Context, units []unit, moves []move) error {
	singles := make([][]option, len(units))
	for i, u := range units {
		for _, m := range moves {
			singles[i] = append(singles[i], option{picks: m(u)})
		}
	}
	tried, err := t.tryOptions(ctx, t.exploreUntil(), singles)
	if err != nil {
		return err
	}

	combined := make([][]option, len(units))
	for i, u := range units {
		singles[i] = t.helpful(u, singles[i])
		for _, single := range singles[i] {
			for j := range single.picks {
				single.picks[j].change = t.changeIn(u, t.Objective, single.trial) / float64(len(single.picks))
			}
		}
		combined[i] = []option{combine(singles[i]), combine(singles[i][:min(2, len(singles[i]))])}
	}
	more, err := t.tryOptions(ctx, t.settleUntil(), combined)
	if err != nil {
		return err
	}

	final := make([][]option, len(units))
	room := t.roomForCode()
	for i, u := range units {
		for _, o := range t.helpful(u, slices.Concat(singles[i], combined[i])) {
			if growth := t.changeIn(u, Size, o.trial); growth <= room {
				room -= growth
				final[i] = []option{o}
				break
			}
		}
	}
	last, err := t.tryOptions(ctx, t.settleUntil(), final)
	// The others win only if time ran out, or the units were not independent after all.
	if t.adopt(last); len(last) == 0 || t.best != last[0] {
		t.adopt(t.credited(slices.Concat(tried, more)))
	}
	return err
}

// credited returns the candidates that gain enough, with the gain shared among their new picks.
func (t *tuner) credited(candidates []*candidate) []*candidate {
	var gaining []*candidate
	for _, c := range candidates {
		change := c.trial.Score/t.best.trial.Score - 1
		if c.trial.Rejected != "" || change > -leastGain {
			continue
		}
		for i := len(c.picks) - c.added; i < len(c.picks); i++ {
			c.picks[i].change = change / float64(c.added)
		}
		gaining = append(gaining, c)
	}
	return gaining
}

// tryOptions measures the nth option of every unit in one trial, for each n.
func (t *tuner) tryOptions(ctx context.Context, until deadline, options [][]option) ([]*candidate, error) {
	var columns [][]pick
	for _, ofUnit := range options {
		for n, o := range ofUnit {
			if n == len(columns) {
				columns = append(columns, nil)
			}
			columns[n] = append(columns[n], o.picks...)
		}
	}
	var batch []*candidate
	for _, picks := range columns {
		c := newCandidate(t.best.with(picks...))
		c.added = len(picks)
		batch = append(batch, c)
	}
	err := t.try(ctx, until, batch)
	for _, ofUnit := range options {
		for n := range ofUnit {
			ofUnit[n].trial = batch[n].trial
		}
	}
	return batch, err
}

// helpful returns the options that save enough in a unit and cost no cycles there, the best first.
func (t *tuner) helpful(u unit, options []option) []option {
	options = slices.DeleteFunc(options, func(o option) bool {
		return len(o.picks) == 0 || o.trial.Score == 0 ||
			t.changeIn(u, t.Objective, o.trial) > -leastGain ||
			t.Objective == Instructions && t.changeIn(u, Cycles, o.trial) > t.cycleNoise()
	})
	slices.SortStableFunc(options, func(a, b option) int {
		return cmp.Compare(t.changeIn(u, t.Objective, a.trial), t.changeIn(u, t.Objective, b.trial))
	})
	return options
}

// combine returns the picks of all options, less those that an earlier one excludes.
func combine(options []option) option {
	var all option
	for _, o := range options {
		for _, p := range o.picks {
			if !slices.ContainsFunc(all.picks, p.excludes) {
				all.picks = append(all.picks, p)
			}
		}
	}
	return all
}

// changeIn returns how much a unit's metric differs from the best plan's, as a share of the whole.
func (t *tuner) changeIn(u unit, metric string, trial Trial) float64 {
	base := t.best.trial.Results
	if u.whole {
		return ratio(metric, trial.Results, base) - 1
	}
	sum := 0.0
	for i, m := range trial.Results {
		difference := m.Files[u.files[0]].of(metric) - base[i].Files[u.files[0]].of(metric)
		sum += difference / max(base[i].of(metric), 1)
	}
	return sum / float64(len(base))
}

// roomForCode returns by what share the best plan's code may still grow.
func (t *tuner) roomForCode() float64 {
	limit, ok := t.Limits[Size]
	if !ok {
		return unlimited
	}
	return (1+limit)/ratio(Size, t.best.trial.Results, t.history.Trials[0].Results) - 1
}
