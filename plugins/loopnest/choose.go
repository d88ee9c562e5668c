package loopnest

import (
	"cmp"
	"errors"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/pass"
)

var (
	errNoGain = errors.New("no other order is expected to be enough faster")
	errSmall  = errors.New("its loops are too short to gain")
)

// isVerdictOnCost reports whether err would be the same with the test in front of an inner loop.
func isVerdictOnCost(err error) bool { return errors.Is(err, errNoGain) || errors.Is(err, errSmall) }

// A planner chooses which loops of a nest become lanes.
type planner struct {
	c           *pass.Context
	version     *version
	nest        *analysis.Loop
	dependences *analysis.Dependences

	obstacle error   // to the choice that would have gained most
	forgone  float64 // that gain
}

func newPlanner(c *pass.Context, v *version) *planner {
	return &planner{c: c, version: v, nest: v.loop(), dependences: analysis.DependencesOf(v.f, analysis.DependenceOptions{}), obstacle: errNoGain, forgone: -1}
}

// choose returns plans for loops of which none holds another, or why there are none.
func (pl *planner) choose() ([]*plan, error) {
	plans, _ := pl.bestIn(pl.nest)
	if len(plans) == 0 {
		return nil, pl.obstacle
	}
	for _, c := range pl.version.crossings {
		if c.writer.Block() != nil && c.load.Block() != nil && !plans[0].assume.Avoids(c.writer, c.load) {
			return nil, errors.New("it may overwrite a bound or a pointer that it reads from memory")
		}
	}
	return plans, nil
}

// bestIn returns the best plans for l or the loops inside it, and the cycles that they save in a run of l.
func (pl *planner) bestIn(l *analysis.Loop) (plans []*plan, gain float64) {
	if len(l.Children()) == 0 {
		return nil, 0
	}
	for _, child := range l.Children() {
		more, saved := pl.bestIn(child)
		plans = append(plans, more...)
		gain += saved
	}
	gain *= tripsOf(l)
	if checkShape(l) != nil {
		return plans, gain
	}
	const margin = 1.15 // by which an outer loop must win, as it takes more code
	for _, p := range pl.options(l) {
		if p.gain <= margin*gain {
			break
		}
		err := p.complete()
		if err == nil {
			return []*plan{p}, p.gain
		}
		pl.note(err, p.gain)
	}
	return plans, gain
}

// options returns the plans for l that would gain enough if they are legal, the best first.
func (pl *planner) options(l *analysis.Loop) []*plan {
	var options []*plan
	for _, k := range []kind{interchange, jam} {
		p, err := newPlan(pl, l, k)
		if err != nil {
			pl.note(err, 0)
			return nil
		}
		before, after := p.estimate()
		p.gain = before - after
		if before >= after*(1+float64(minGain.Get(pl.c))/100) {
			options = append(options, p)
		}
	}
	slices.SortStableFunc(options, func(a, b *plan) int { return cmp.Compare(b.gain, a.gain) })
	return options
}

func (pl *planner) note(err error, gain float64) {
	if gain > pl.forgone {
		pl.obstacle, pl.forgone = err, gain
	}
}
