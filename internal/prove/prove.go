// Package prove decides whether one function refines another: whether it does only
// what the other allows, for every input and whatever its callees do.
//
// It tries cheap encodings before exact ones, and induction before unrolling. A proof
// is an encoding whose formulas cannot be satisfied. A refutation is a call that the
// interpreter has seen to go wrong. All else is unknown.
package prove

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove/encode"
	"github.com/llpass/llpass/internal/prove/solver"
)

// A Verdict is what became of a claim.
type Verdict uint8

// The verdicts, from the best to the worst.
const (
	Proved Verdict = iota + 1
	Unknown
	Refuted
)

func (v Verdict) String() string { return [...]string{"", "proved", "unknown", "REFUTED"}[v] }

// A Result is a verdict and its grounds.
type Result struct {
	Verdict Verdict

	// Reason says why it is unknown, or what differs.
	Reason string

	// Counterexample is set if the claim is refuted.
	Counterexample *refine.Counterexample

	// AssumesNoUndef says that the proof takes the arguments to be poison or defined, though they may be undef.
	AssumesNoUndef bool

	// NeedsSolver says that a solver, of which there was none, would have been asked.
	NeedsSolver bool
}

// Options say how to look for a verdict.
type Options struct {
	Solvers solver.Solvers

	// Limit is the time for the proof.
	Limit time.Duration

	// Alone says that the change cannot rest on the bodies of callees, as with a function pass.
	Alone bool

	// KnowsCallers says that the change may rest on how the module uses its internal
	// functions and variables, so that made-up arguments and contents refute nothing.
	KnowsCallers bool

	// Samples is how many made-up calls to try if there is no verdict.
	Samples int

	// Thorough spends time on what seldom pays in real code: it unrolls loops further, and asks
	// a solver whether the source is ever defined even where the proof needed none.
	Thorough bool
}

// Refinement decides whether target refines source. They are functions of one name in two
// versions of a module. No other goroutine may use them meanwhile, but it may use their modules.
func Refinement(ctx context.Context, source, target *ir.Func, options Options) Result {
	limited, cancel := context.WithTimeout(ctx, options.Limit)
	defer cancel()
	p := &prover{Options: options, outer: ctx, ctx: limited, source: source, target: target}
	p.guard(p.search)
	if p.result.Verdict == Unknown && p.Samples > 0 {
		p.sample()
	}
	return p.result
}

type prover struct {
	Options
	outer, ctx     context.Context
	source, target *ir.Func
	pair           *refine.Pair

	result Result
	solved bool // a solver has been asked
}

// guard makes a fault of the prover's own cost one verdict, and not all the others.
func (p *prover) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			p.result = Result{Verdict: Unknown, Reason: fmt.Sprint("the prover failed: ", cause)}
		}
	}()
	work()
}

// unrollings are the bounds on rounds to try, in turn.
var unrollings = []int{2, 8, 33, 130}

// mayUnroll reports whether so many rounds are worth a try.
func (p *prover) mayUnroll(rounds int) bool {
	const affordable = 600 // instructions
	return p.Thorough || rounds*max(p.source.NumValues(), p.target.NumValues()) <= affordable
}

func (p *prover) search() {
	p.result.Verdict = Unknown
	mode, o := encode.Mode{}, outcome{}
	loops := encode.Loops(p.source) || encode.Loops(p.target)
	if loops && p.mayUnroll(unrollings[0]) {
		o = p.within(2, func() outcome { return p.decide(mode) })
	} else if loops {
		o = p.decide(mode)
	}
	induction := o
	for _, mode.Rounds = range unrollings {
		if o.isFinal() || loops && !p.mayUnroll(mode.Rounds) {
			break
		}
		last := o
		o = p.decide(mode)
		if last.status == unbounded && o.status == failed { // what was found is more telling than running out of time
			o = last
			break
		}
		if o.status != unbounded {
			break
		}
	}
	if o.status == unbounded && o.mode.Rounds > 0 && !errors.Is(induction.err, encode.ErrNoInduction) && induction.reason != "" {
		o.reason += "; induction fails: " + induction.reason
	}
	if o.status == holds {
		p.confirm(o)
	} else if o.status != refuted {
		p.result.Reason = o.reason
	}
}

// confirm looks at what a proof has left out: a source that allows anything, and arguments that are undef.
func (p *prover) confirm(o outcome) {
	if p.isNeverDefined(o) {
		p.result.Reason = "the source has undefined behaviour for every input, so anything refines it"
		return
	}
	p.result = Result{Verdict: Proved}
	if !encode.MayTakeUndef(p.target) || !encode.MayTakeUndef(p.source) {
		return
	}
	const largestForSolver, longest = 60, 3 * time.Second
	if p.target.NumValues() > largestForSolver {
		p.Solvers = solver.Solvers{}
	}
	var cancel context.CancelFunc
	p.ctx, cancel = context.WithTimeout(p.ctx, min(longest, p.Limit/4))
	defer cancel()
	o.mode.UndefArgs = true
	o = p.decide(o.mode)
	p.result.NeedsSolver = false
	p.result.AssumesNoUndef = !o.isFinal()
}

// within gives some work a part of the time that is left.
func (p *prover) within(parts time.Duration, work func() outcome) outcome {
	whole := p.ctx
	deadline, _ := whole.Deadline()
	var cancel context.CancelFunc
	p.ctx, cancel = context.WithTimeout(whole, time.Until(deadline)/parts)
	defer cancel()
	o := work()
	p.ctx = whole
	return o
}

func (p *prover) failure(err error) outcome {
	reason := err.Error()
	if errors.Is(err, context.DeadlineExceeded) {
		reason = fmt.Sprintf("no answer within %v", p.Limit)
	}
	return outcome{status: failed, reason: reason, err: err}
}
