package prove

import (
	"errors"
	"math/big"
	"slices"

	"github.com/llpass/llpass/internal/prove/encode"
	"github.com/llpass/llpass/internal/prove/solver"
	"github.com/llpass/llpass/internal/prove/term"
)

// A status is what one encoding shows.
type status uint8

const (
	holds     status = iota + 1
	refuted          // and the result says how
	unbounded        // it holds as far as the encoding goes
	suspected        // the formulas have an answer, which did not replay
	failed           // there is no encoding, or no answer
)

type outcome struct {
	status  status
	reason  string
	err     error
	mode    encode.Mode
	problem *encode.Problem
}

func (o outcome) isFinal() bool { return o.status == holds || o.status == refuted }

var errNoSolver = errors.New("it needs a solver")

// decide tries ever closer encodings with one way of treating loops.
func (p *prover) decide(mode encode.Mode) outcome {
	mode.Exact, mode.Quantified = false, false
	o := p.attempt(mode)
	var lacking encode.Unsupported
	if o.isFinal() || o.status == unbounded && (!o.problem.Rough || !p.Thorough) || errors.As(o.err, &lacking) {
		return o
	}
	const largestWithoutSolver = 100 // the exact encoding seldom settles what the rough one did not
	if !p.Solvers.Any() && p.target.NumValues() > largestWithoutSolver {
		return o
	}
	mode.Exact = true
	exact := p.attempt(mode)
	if exact.status == failed && o.status == unbounded {
		return o
	}
	o = exact
	if o.status != suspected || mode.Rounds == 0 && (encode.Loops(p.source) || encode.Loops(p.target)) {
		return o
	}
	if o.problem.Chose {
		mode.Quantified = true
		quantified := p.attempt(mode)
		if quantified.status == holds && quantified.problem.Foresees {
			return o
		} else if quantified.status != suspected {
			return quantified
		}
		o = quantified
	}
	if p.refuteRealistically(o.problem) {
		o.status = refuted
	}
	return o
}

// attempt works on one encoding.
func (p *prover) attempt(mode encode.Mode) outcome {
	problem, err := encode.Refinement(p.ctx, p.source, p.target, mode)
	if err != nil {
		return p.failure(err)
	}
	if !mode.Exact { // leave time for the exact one
		return p.within(2, func() outcome { return p.settle(problem, mode) })
	}
	return p.settle(problem, mode)
}

// settle asks the solvers what shared terms have left open.
func (p *prover) settle(problem *encode.Problem, mode encode.Mode) outcome {
	o := outcome{status: holds, mode: mode, problem: problem}
	if len(problem.Faults) > 0 {
		witness := problem.Witness()
		q := faultQuery(problem)
		q.Rough = !mode.Exact
		if !mode.Exact { // only the kind of fault is wanted, since the rest of an answer is no guide
			witness.Wanted = nil
		}
		q.Wanted = slices.Concat(witness.Wanted, q.Wanted)
		if !mode.Exact && !problem.Rough && p.Solvers.Any() && !problem.Terms.Script(q).Roughened {
			return outcome{status: suspected} // the exact question is the same, and is given more time
		}
		values, err := p.solve(problem, q)
		switch {
		case err != nil:
			return p.failure(err)
		case values == nil:
		case mode.Exact && p.replay(witness, values):
			o.status = refuted
			return o
		default:
			o.status, o.reason = suspected, firstDoubt(problem.Faults, values[len(witness.Wanted):])
			return o
		}
	}
	if len(problem.Limits) > 0 {
		conditions := conditionsOf(problem.Limits)
		values, err := p.solve(problem, term.Query{All: problem.Given, Some: [][]*term.Term{conditions}, Wanted: conditions, Rough: !mode.Exact})
		if err != nil || values != nil {
			o.status, o.reason = unbounded, firstDoubt(problem.Limits, values)
		}
	}
	return o
}

// faultQuery asks for a run within the limits in which the target goes wrong, and wants to know how.
func faultQuery(problem *encode.Problem) term.Query {
	faults := conditionsOf(problem.Faults)
	q := term.Query{All: slices.Clone(problem.Given), Some: [][]*term.Term{faults}, Wanted: faults}
	for _, limit := range problem.Limits {
		q.All = append(q.All, problem.Terms.Not(limit.When))
	}
	isMentioned := term.Mentioned(slices.Concat(q.All, faults)...)
	for _, choice := range problem.Choices {
		if isMentioned(choice) {
			q.Whatever = append(q.Whatever, choice)
		}
	}
	return problem.Terms.Expand(q)
}

func conditionsOf(doubts []encode.Doubt) (conditions []*term.Term) {
	for _, doubt := range doubts {
		conditions = append(conditions, doubt.When)
	}
	return conditions
}

// firstDoubt returns the reason of the first doubt whose value is true.
func firstDoubt(doubts []encode.Doubt, values []*big.Int) string {
	return doubts[max(slices.IndexFunc(values, func(n *big.Int) bool { return n.Sign() != 0 }), 0)].Why
}

// solve returns the values that a query wants, or nil if it cannot be satisfied.
func (p *prover) solve(problem *encode.Problem, q term.Query) ([]*big.Int, error) {
	if !p.Solvers.Any() {
		p.result.NeedsSolver = true
		return nil, errNoSolver
	}
	p.solved = true
	script := problem.Terms.Script(q)
	problem.Rough = problem.Rough || script.Roughened
	answer, err := p.Solvers.Solve(p.ctx, script)
	if err != nil || !answer.Satisfiable {
		return nil, err
	}
	return valuesOf(answer, len(q.Wanted)), nil
}

func valuesOf(answer solver.Answer, count int) []*big.Int {
	values := make([]*big.Int, count)
	for i := range values {
		values[i] = answer.Values[term.ValueName(i)]
		if values[i] == nil {
			values[i] = new(big.Int)
		}
	}
	return values
}

// isNeverDefined reports whether the proof holds only because the source allows anything.
func (p *prover) isNeverDefined(o outcome) bool {
	if o.problem.NeverDefined || !p.Solvers.Any() || !p.solved && !p.Thorough {
		return o.problem.NeverDefined
	}
	problem := o.problem
	if p.Thorough && !o.mode.Exact {
		o.mode.Exact = true
		if exact, err := encode.Refinement(p.ctx, p.source, p.target, o.mode); err == nil {
			problem = exact
		}
	}
	verdict := p.within(4, func() outcome {
		values, err := p.solve(problem, term.Query{All: problem.Given, Rough: !o.mode.Exact})
		if err == nil && values == nil {
			return outcome{status: holds}
		}
		return outcome{}
	})
	return verdict.status == holds
}
