package passtest

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
)

const (
	defaultCaseSteps = 100_000
	runLineSteps     = 100_000_000
)

// A trial makes calls before and after a transformation.
type trial struct {
	before *ir.Module
	pair   *refine.Pair
}

func (t *transformation) newTrial(maxSteps int64) (*trial, error) {
	before, err := ir.Parse(t.name, t.input)
	if err != nil {
		return nil, err
	}
	pair := refine.NewPair(before, t.after)
	pair.MaxSteps = maxSteps
	return &trial{before, pair}, nil
}

// call fails if the behaviour differs, or if the interpreter lacks something.
func (t *trial) call(text string, mockSeed uint64) (refine.Outcome, error) {
	call, err := refine.ParseCall(text)
	if err != nil {
		return refine.Outcome{}, err
	}
	for _, arg := range call.Args {
		if g := arg.Global(); g != nil && t.before.Global(g.Name()) == nil {
			return refine.Outcome{}, fmt.Errorf("%s: the module has no @%s", text, g.Name())
		}
	}
	call.Seed = cmp.Or(call.Seed, mockSeed%refine.FirstSeedWithEffects)
	outcome := t.pair.Check(call)
	lacking := outcome.Before.Failed(interp.Unsupported) || outcome.After.Failed(interp.Unsupported)
	if outcome.Verdict == refine.Differs || outcome.Verdict == refine.Inconclusive && lacking {
		return outcome, fmt.Errorf("%s: %s", text, outcome.Reason)
	}
	return outcome, nil
}

func (t *transformation) compareCalls(c Case, total *Outcome) error {
	if len(c.Calls) == 0 || string(t.output) == c.IR {
		return nil
	}
	trial, err := t.newTrial(cmp.Or(c.MaxSteps, defaultCaseSteps))
	if err != nil {
		return err
	}
	for i, call := range c.Calls {
		outcome, err := trial.call(call, uint64(i))
		if err != nil {
			return err
		}
		if outcome.Verdict == refine.Same {
			total.Compared++
			total.Before += outcome.Before.Instructions
			total.After += outcome.After.Instructions
		}
	}
	return nil
}

func (d *directives) checkRuns(t *transformation) error {
	if len(d.runs) == 0 {
		return nil
	}
	trial, err := t.newTrial(runLineSteps)
	if err != nil {
		return err
	}
	var problems []error
	for _, r := range d.runs {
		outcome, err := trial.call(r.call, 0)
		if err == nil {
			err = trial.expect(r, outcome)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", d.file, r.line, err))
		}
	}
	return errors.Join(problems...)
}

// expect checks the result before the pass against the one that a run line gives.
func (t *trial) expect(r run, outcome refine.Outcome) error {
	before := outcome.Before
	switch {
	case r.result == "undefined" && outcome.Verdict == refine.Undefined, r.result == "aborted" && before.Failed(interp.Aborted):
		return nil
	case before.Err != nil && (r.result != "" || before.Err.Kind != interp.Aborted):
		return fmt.Errorf("%s before the pass: %w", r.call, before.Err)
	case r.result == "" || r.result == before.Value.String():
		return nil
	}
	if typ := before.Value.Type(); typ != nil && r.result != "undefined" && r.result != "aborted" {
		constants, err := refine.ParseConstants(typ.String() + " " + r.result)
		if err != nil {
			return fmt.Errorf("the result of %s: %w", r.call, err)
		}
		if want, err := interp.Load(t.before).Constant(constants[0]); err != nil || want.String() == before.Value.String() {
			return err
		}
	}
	return fmt.Errorf("%s gives %s before the pass, not %s", r.call, before.Value, r.result)
}
