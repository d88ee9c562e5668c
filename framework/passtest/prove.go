package passtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove"
	"github.com/llpass/llpass/internal/prove/solver"
)

// So that tests stay quick, a proof has little time, and a test binary soon stops asking solvers.
const (
	quickLimit  = 300 * time.Millisecond
	quickBudget = 3 * time.Second

	// patientLimit is for work that needs no solver or must succeed, where a busy machine must not change the result.
	patientLimit = 2 * time.Minute

	unprovedSamples = 30
)

// limitVariable gives each proof more time, and lifts the budget.
const limitVariable = "LLPASS_PROVE"

var (
	solvers     = sync.OnceValue(solver.Find)
	solvingTime atomic.Int64
)

// A proving says what a file asks of the prover.
type proving uint8

const (
	proveSome proving = iota
	proveAll
	proveNone
)

func readProving(word string) (proving, error) {
	switch word {
	case "all":
		return proveAll, nil
	case "off":
		return proveNone, nil
	}
	return 0, fmt.Errorf("prove takes all or off, not %q", word)
}

// prove fails if a change is refuted, or if all must be proved and one is not. It returns how many are.
func (t *transformation) prove(how proving) (proved int, err error) {
	var problems []error
	for _, f := range prove.Changed(t.before, t.after) {
		target := t.after.Func(f.Name())
		if how == proveNone || how == proveSome && t.instruments(target) {
			continue
		}
		result, err := t.proveFunc(f, target, how)
		switch {
		case err != nil:
			return 0, err
		case result.Verdict == prove.Proved:
			proved++
		case result.Verdict == prove.Refuted:
			problems = append(problems, fmt.Errorf("%s: @%s behaves otherwise: %s\n; run: %s\nIf it is meant to, add the line \"; prove: off\"",
				t.name, f.Name(), result.Reason, result.Counterexample.Call))
		case how == proveAll && !result.NeedsSolver:
			problems = append(problems, fmt.Errorf("%s: @%s is not proved: %s", t.name, f.Name(), result.Reason))
		}
	}
	return proved, errors.Join(problems...)
}

func (t *transformation) proveFunc(source, target *ir.Func, how proving) (prove.Result, error) {
	options := prove.Options{Limit: patientLimit, Alone: !t.sawModule, KnowsCallers: t.sawModule, Samples: unprovedSamples}
	if how == proveAll {
		options.Solvers, options.Thorough = solvers(), true
	}
	result := prove.Refinement(context.Background(), source, target, options)
	limit, err := solverLimit()
	if !result.NeedsSolver || !solvers().Any() || limit <= 0 {
		return result, err
	}
	start := time.Now()
	options.Solvers, options.Limit, options.Samples = solvers(), limit, 0
	result = prove.Refinement(context.Background(), source, target, options)
	solvingTime.Add(int64(time.Since(start)))
	return result, nil
}

// solverLimit returns the time that the solvers have for the next function.
func solverLimit() (time.Duration, error) {
	if text := os.Getenv(limitVariable); text != "" {
		limit, err := time.ParseDuration(text)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", limitVariable, err)
		}
		return limit, nil
	}
	return min(quickLimit, quickBudget-time.Duration(solvingTime.Load())), nil
}

// instruments reports whether a function uses a variable or calls a function that the input
// did not declare. A pass that adds those means to change behaviour.
func (t *transformation) instruments(f *ir.Func) bool {
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			g := arg.Global()
			if g == nil || t.before.Global(g.Name()) != nil || g.IsConstant() || g.Func() != nil {
				continue
			}
			if arg != v.Callee() || v.Intrinsic() == "" {
				return true
			}
		}
	}
	return false
}
