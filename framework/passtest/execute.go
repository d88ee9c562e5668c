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

func (t *transformation) newTrial(maxSteps int64) *trial {
	pair := refine.NewPair(t.before, t.after)
	pair.MaxSteps = maxSteps
	return &trial{t.before, pair}
}

// call fails if the behaviour differs, or if the interpreter lacks something.
func (t *trial) call(text string, mockSeed uint64) (refine.Outcome, error) {
	call, err := refine.ParseCall(text)
	if err != nil {
		return refine.Outcome{}, err
	}
	for _, arg := range call.Args {
		if g := arg.Global(); g != nil && t.before.Global(g.Name()) == nil && !isBuffer(g.Name()) {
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
	trial := t.newTrial(cmp.Or(c.MaxSteps, defaultCaseSteps))
	for i, call := range c.Calls {
		if names, ok := cutAuto(call); ok {
			if err := t.sample(names, total); err != nil {
				return err
			}
			continue
		}
		outcome, err := trial.call(call, uint64(i))
		if err != nil {
			return err
		}
		if outcome.Verdict == refine.Same {
			total.count(outcome)
		}
	}
	return nil
}

// checkBehaviour tries the run lines first, as a failure of the author's own call is the easiest to read.
func (d *directives) checkBehaviour(t *transformation) error {
	if err := d.checkRuns(t); err != nil || len(d.afters) > 0 && d.proving == proveSome {
		return err
	}
	_, err := t.prove(d.proving)
	return err
}

func (d *directives) checkRuns(t *transformation) error {
	if len(d.runs) == 0 {
		return nil
	}
	trial := t.newTrial(runLineSteps)
	var problems []error
	for _, r := range d.runs {
		if err := trial.checkRun(t, r); err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", d.file, r.line, err))
		}
	}
	return errors.Join(problems...)
}

func (t *trial) checkRun(done *transformation, r run) error {
	if names, ok := cutAuto(r.call); ok {
		return done.sample(names, &Outcome{})
	}
	outcome, err := t.call(r.call, 0)
	if err != nil {
		return err
	}
	return t.expect(r, outcome)
}

// expect checks the result before the pass against the one that a run line gives.
func (t *trial) expect(r run, outcome refine.Outcome) error {
	before := outcome.Before
	switch {
	case r.result == "undefined" && outcome.Verdict == refine.Undefined, r.result == "aborted" && before.Failed(interp.Aborted):
		return nil
	case before.Err != nil && (r.result != "" || before.Err.Kind != interp.Aborted):
		return fmt.Errorf("%s before the pass: %w", r.call, before.Err)
	case r.result == "":
		return nil
	}
	same, err := isSpelled(t.before, before.Value, r.result)
	switch {
	case err != nil:
		return fmt.Errorf("the result of %s: %w", r.call, err)
	case !same:
		return fmt.Errorf("%s gives %s before the pass, not %s", r.call, before.Value, r.result)
	}
	return nil
}

// isSpelled reports whether a value of a run of m is the constant that is spelled so, without its type.
func isSpelled(m *ir.Module, got interp.Value, spelled string) (bool, error) {
	if spelled == got.String() || got.Type() == nil || spelled == "undefined" || spelled == "aborted" {
		return spelled == got.String(), nil
	}
	constants, err := refine.ParseConstants(got.Type().String() + " " + spelled)
	if err != nil {
		return false, err
	}
	want, err := interp.Load(m).Constant(constants[0])
	return err == nil && want.String() == got.String(), err
}
