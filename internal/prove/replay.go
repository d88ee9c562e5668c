package prove

import (
	"math/big"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove/encode"
)

const (
	replaySteps = 200_000

	// The facts leave some things open, such as what a callee does to a stack slot. So many seeds are tried for those.
	replaySeeds = 32
)

// interpreting lets one proof at a time run the interpreter, which looks into any function of a module.
var interpreting sync.Mutex

func (p *prover) interpreter() *refine.Pair {
	if p.pair == nil {
		p.pair = refine.NewPair(p.source.Module(), p.target.Module())
		p.pair.Context = p.outer
	}
	return p.pair
}

// refuteRealistically looks for a fault in surroundings that the interpreter can make, and replays it.
func (p *prover) refuteRealistically(problem *encode.Problem) bool {
	witness, q := problem.Witness(), faultQuery(problem)
	q.All, q.Wanted = append(q.All, witness.Realistic...), witness.Wanted
	values, _ := p.solve(problem, q)
	return values != nil && p.replay(witness, values)
}

// replay reports whether the call that an answer stands for goes wrong, and then sets the result.
func (p *prover) replay(witness *encode.Witness, values []*big.Int) bool {
	call, ok := witness.Call(values)
	if !ok || !p.mayCall() {
		return false
	}
	if p.KnowsCallers {
		call.Facts = slices.DeleteFunc(call.Facts, func(fact interp.Fact) bool { return fact.Address != nil && isInternal(fact.Address) })
	}
	call.Alone = p.Alone
	interpreting.Lock()
	defer interpreting.Unlock()
	for i := range uint64(replaySeeds) {
		call.Seed = i/2 + i%2*refine.FirstSeedWithEffects
		if i == replaySeeds/2 { // one result for all calls of a function would hide that they differ
			call.Facts = slices.DeleteFunc(call.Facts, func(fact interp.Fact) bool { return fact.Callee != "" && fact.Nth == 0 })
		}
		if p.refutes(call) {
			p.tidy(call)
			return true
		}
	}
	return false
}

// mayCall reports whether the function must be right for any arguments.
func (p *prover) mayCall() bool { return !p.KnowsCallers || !isInternal(p.source.Global().Address()) }

func isInternal(address *ir.Value) bool {
	for address.Op() == ir.ConstExpr {
		address = address.Arg(0)
	}
	g := address.Global()
	return g != nil && (g.Linkage() == "internal" || g.Linkage() == "private")
}

func (p *prover) refutes(call refine.Call) bool {
	pair := p.interpreter()
	pair.MaxSteps = replaySteps
	outcome := pair.Check(call)
	if outcome.Verdict == refine.Differs {
		p.refute(&refine.Counterexample{Call: call, MaxSteps: replaySteps, Outcome: outcome})
	}
	return outcome.Verdict == refine.Differs
}

func (p *prover) refute(c *refine.Counterexample) {
	p.result = Result{Verdict: Refuted, Reason: c.Reason, Counterexample: c}
}

// tidy drops from a call that goes wrong whatever it does not need.
func (p *prover) tidy(call refine.Call) {
	for i := len(call.Facts) - 1; i >= 0; i-- {
		shorter := call
		shorter.Facts = slices.Concat(call.Facts[:i], call.Facts[i+1:])
		if len(shorter.Facts) == 0 {
			shorter.Facts = nil
		}
		if p.refutes(shorter) {
			call = shorter
		}
	}
	if call.Alone {
		call.Alone = false
		p.refutes(call)
	}
}

func (p *prover) sample() {
	if !p.mayCall() {
		return
	}
	interpreting.Lock()
	defer interpreting.Unlock()
	// Pointers may share a buffer only if no promise that the interpreter overlooks can forbid it.
	inputs := refine.NewInputs(p.source, 0, !promisesAliasing(p.source) && p.Alone)
	found, _ := p.interpreter().Sample(refine.Sampling{Inputs: inputs, Count: p.Samples, Alone: p.Alone, Thorough: p.Thorough})
	if found != nil {
		p.refute(found)
		p.tidy(found.Call)
	}
}

func promisesAliasing(f *ir.Func) bool {
	for v := range f.Instrs() {
		if !v.Meta("tbaa").IsNil() || !v.Meta("alias.scope").IsNil() {
			return true
		}
	}
	return false
}
