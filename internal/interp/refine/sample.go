package refine

import (
	"cmp"

	"github.com/llpass/llpass/internal/interp"
)

// CallSteps bounds the instructions of most made-up calls.
const CallSteps = 20_000

const (
	maxEndless = 40 // calls that run out of steps before a function is taken never to end

	// A sweep ends after this many instructions, where a call counts for some more than it ran.
	sweepSteps, callOverhead = 1_500_000, 10
)

// A Sampling says how a function is to be tried on made-up inputs.
type Sampling struct {
	Inputs *Inputs
	Count  int // of random calls

	// Thorough adds undef arguments, and every value of narrow ones.
	Thorough bool

	// Alone is as for a [Call].
	Alone bool

	// Seen, if set, is told of each call that behaved as before.
	Seen func(Outcome)
}

// A Counterexample is a call that behaves otherwise.
type Counterexample struct {
	Call     Call
	MaxSteps int64
	Outcome
}

// Sample makes calls until one differs. If none does, it may return a doubt: why the calls show too little.
func (p *Pair) Sample(s Sampling) (found *Counterexample, doubt string) {
	t := sampler{pair: p, Sampling: s}
	for i := 0; i < s.Count && !t.isOver(); i++ {
		call, ok := s.Inputs.Call(i)
		if !ok {
			return nil, "it has a parameter for which no value can be made up"
		}
		// Some calls get far more steps, or loops with large constant bounds would never end.
		maxSteps := int64(CallSteps)
		if !t.compared && i%50 == 10 {
			maxSteps *= 100
		}
		t.try(call, maxSteps)
	}
	if s.Thorough {
		t.spent = 0
		t.tryAll(s.Inputs.Undefs())
		t.tryAll(s.Inputs.Sweep())
	}
	if t.found != nil || t.compared && t.lacking == "" {
		return t.found, ""
	}
	return nil, cmp.Or(t.lacking, t.other)
}

type sampler struct {
	Sampling
	pair *Pair

	found          *Counterexample
	compared       bool
	endless        int
	spent          int64
	lacking, other string
}

func (t *sampler) isOver() bool {
	interrupted := t.pair.Context != nil && t.pair.Context.Err() != nil
	return t.found != nil || interrupted || !t.compared && t.endless >= maxEndless
}

func (t *sampler) tryAll(calls func(func(Call) bool)) {
	for call := range calls {
		if t.isOver() || t.spent > sweepSteps {
			return
		}
		t.try(call, CallSteps)
	}
}

func (t *sampler) try(call Call, maxSteps int64) {
	call.Alone, t.pair.MaxSteps = t.Alone, maxSteps
	outcome := t.pair.Check(call)
	t.spent += outcome.Before.Instructions + callOverhead
	switch {
	case outcome.Verdict == Differs:
		t.found = &Counterexample{call, maxSteps, outcome}
	case outcome.Verdict == Same:
		t.compared = true
		if t.Seen != nil {
			t.Seen(outcome)
		}
	case outcome.Before.Failed(interp.Unsupported) || outcome.Verdict == Inconclusive && outcome.After.Failed(interp.Unsupported):
		t.lacking = cmp.Or(t.lacking, outcome.Reason)
	default:
		t.other = cmp.Or(t.other, "no input gave a run to compare; the first: "+outcome.Reason)
	}
	if outcome.Before.Failed(interp.Limit) {
		t.endless++
	}
}
