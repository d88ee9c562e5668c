// Package check finds out whether a pipeline changes what a module does, and which
// pass does so in which function. It interprets the program before and after the
// pipeline, proves what it can of each function that changed, and calls the others.
package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove"
	"github.com/llpass/llpass/internal/prove/solver"
)

// The settings of a Request that gives none.
const (
	DefaultInputs       = 200
	DefaultProgramSteps = 2_000_000_000
)

// DefaultProofTime is a good Request.ProofTime.
const DefaultProofTime = 30 * time.Second

// proofLimit is the time for one function, after which calls are the better use of it.
const proofLimit = 3 * time.Second

// A Request is a module to check, and how hard to try.
type Request struct {
	Name  string
	Text  []byte
	Steps []pipeline.Step // expanded

	Args     []string // for main
	MaxSteps int64    // of main
	Inputs   int      // for each function
	Seed     uint64   // picks the inputs

	// ProofTime bounds the time for all proofs. With zero, there are none.
	ProofTime time.Duration
}

// A Status is the result of a check.
type Status uint8

// The statuses, from the best to the worst.
const (
	Unchanged    Status = iota // the pipeline left the text as it was
	Passed                     // all that was run behaved as before
	Inconclusive               // nothing differed, but something could not be run
	Failed
)

func (s Status) String() string {
	return [...]string{"unchanged", "passed", "inconclusive", "FAILED"}[s]
}

// A Report says what was compared, and what was found.
type Report struct {
	Status Status

	Program   bool // main was compared
	Functions int  // the functions that changed
	Proved    int  // those of them of which every change is proved right
	Covered   int  // those of the rest that ran in some comparison
	Calls     int  // the calls that were compared

	// Doubts say what could not be run, and why.
	Doubts []string

	// Finding is set if the status is Failed.
	Finding *Finding
}

// Run checks a module. An error means that it or the pipeline is faulty.
func Run(ctx context.Context, h *host.Host, request Request) (*Report, error) {
	result, err := h.Run(ctx, host.Request{Name: request.Name, Text: request.Text, Steps: request.Steps})
	if err != nil {
		return nil, err
	}
	output := result.Bytes()
	if bytes.Equal(output, request.Text) {
		return &Report{Status: Unchanged}, nil
	}
	c := &checker{ctx: ctx, host: h, request: request, ran: map[string]bool{}, proved: map[string]bool{}, untried: map[string]bool{}, doubts: map[string]string{}}
	if c.before, err = ir.Parse(request.Name, request.Text); err != nil {
		return nil, err
	}
	if c.after, err = ir.Parse(request.Name+" (result)", output); err != nil {
		return nil, err
	}
	given, err := RunLines(request.Text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", request.Name, err)
	}
	c.pair = c.newPair(c.before, c.after)
	finding, err := c.search(given)
	switch {
	case ctx.Err() != nil || err != nil:
		return nil, cmp.Or(ctx.Err(), err)
	case finding != nil && finding.isProved:
		return &Report{Status: Failed, Finding: finding}, nil
	case finding != nil:
		return &Report{Status: Failed, Finding: finding}, c.blame(finding)
	}
	return c.conclude(), nil
}

type checker struct {
	ctx           context.Context
	host          *host.Host
	request       Request
	before, after *ir.Module
	pair          *refine.Pair

	report  Report
	changed []*ir.Func
	ran     map[string]bool // the functions that ran in a comparison
	proved  map[string]bool
	untried map[string]bool   // the proof leaves out undef arguments
	doubts  map[string]string // by function, and under "" for the program
}

func (c *checker) newPair(before, after *ir.Module) *refine.Pair {
	pair := refine.NewPair(before, after)
	pair.Context = c.ctx
	return pair
}

// A trial is a call and its bound on steps.
type trial struct {
	call     refine.Call
	maxSteps int64
}

func (t trial) on(pair *refine.Pair) refine.Outcome {
	pair.MaxSteps = t.maxSteps
	return pair.Check(t.call)
}

// try makes a call, and keeps the books.
func (c *checker) try(t trial) (refine.Outcome, *Finding) {
	outcome := t.on(c.pair)
	switch outcome.Verdict {
	case refine.Differs:
		return outcome, newFinding(t, outcome)
	case refine.Same:
		c.cover(outcome)
		if t.call.Func != "" {
			c.report.Calls++
		}
	}
	return outcome, nil
}

func (c *checker) cover(outcome refine.Outcome) {
	for _, f := range outcome.Before.Functions() {
		c.ran[f.Name] = true
	}
}

func newFinding(t trial, outcome refine.Outcome) *Finding {
	return &Finding{Call: t.call, Difference: outcome.Reason, Instructions: outcome.Before.Instructions, trial: t}
}

// search returns the first difference that it can find, or nil.
func (c *checker) search(given []refine.Call) (*Finding, error) {
	programSteps := cmp.Or(c.request.MaxSteps, DefaultProgramSteps)
	for _, call := range given {
		if _, finding := c.try(trial{call, programSteps}); finding != nil {
			return finding, nil
		}
	}
	if c.before.Func("main") != nil {
		if finding := c.tryProgram(programSteps); finding != nil {
			return finding, nil
		}
	}
	c.changed = prove.Changed(c.before, c.after)
	if finding, err := c.prove(); finding != nil || err != nil {
		return finding, err
	}
	return c.sample(), nil
}

// prove notes the functions of which every change is proved, or returns the first refutation.
func (c *checker) prove() (finding *Finding, err error) {
	if c.request.ProofTime <= 0 {
		return nil, nil
	}
	proofs, cancel := context.WithTimeout(c.ctx, c.request.ProofTime)
	defer cancel()
	proved, doubted := map[string]bool{}, map[string]bool{}
	how := Proving{Options: prove.Options{Solvers: solver.Find(), Limit: proofLimit}}
	err = Prove(c.ctx, proofs, c.host, c.request, how, func(proof Proof) error {
		finding = proof.Finding
		proved[proof.Name] = true
		doubted[proof.Name] = doubted[proof.Name] || proof.Verdict != prove.Proved
		c.untried[proof.Name] = c.untried[proof.Name] || proof.AssumesNoUndef
		if finding != nil || proof.IsVariable { // what is proved of functions then says too little
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return finding, nil
	}
	for name := range proved {
		c.proved[name] = !doubted[name]
	}
	return nil, err
}

// sample calls the functions that may have changed their behaviour.
func (c *checker) sample() *Finding {
	seesCallers := c.seesCallers(c.request.Steps)
	mayAlias := refine.MayAlias(c.request.Text)
	for f := range c.before.Funcs() {
		isLocal := f.Global().Linkage() == "internal" || f.Global().Linkage() == "private"
		switch {
		case f.Name() == "main" || c.after.Func(f.Name()) == nil:
		case seesCallers && isLocal: // a pass that sees all callers may rely on what they pass, so only they may call
		case !seesCallers && (!slices.Contains(c.changed, f) || c.proved[f.Name()] && !c.untried[f.Name()]):
		default:
			if finding := c.tryFunction(f, mayAlias); finding != nil || c.ctx.Err() != nil {
				return finding
			}
		}
	}
	return nil
}

// tryProgram runs main as strictly as the program itself allows.
func (c *checker) tryProgram(maxSteps int64) *Finding {
	call := refine.Call{Argv: append([]string{"program"}, c.request.Args...)}
	for {
		outcome, finding := c.try(trial{call, maxSteps})
		if outcome.Verdict == refine.Undefined && interp.Strict+call.Overlook < interp.Lenient {
			call.Overlook++
			continue
		}
		if c.report.Program = outcome.Verdict == refine.Same; !c.report.Program {
			c.doubts[""] = outcome.Reason
		}
		return finding
	}
}

func (c *checker) tryFunction(f *ir.Func, mayAlias bool) *Finding {
	found, doubt := c.pair.Sample(refine.Sampling{
		Inputs: refine.NewInputs(f, c.request.Seed, mayAlias), Count: cmp.Or(c.request.Inputs, DefaultInputs), Thorough: true,
		Seen: func(outcome refine.Outcome) {
			c.cover(outcome)
			c.report.Calls++
		},
	})
	if found != nil {
		return newFinding(trial{found.Call, found.MaxSteps}, found.Outcome)
	}
	if doubt != "" {
		c.doubts[f.Name()] = doubt
	}
	return nil
}

// conclude sums up a search that found nothing. A program is judged by its own run.
func (c *checker) conclude() *Report {
	r := &c.report
	r.Functions = len(c.changed)
	if doubt, ok := c.doubts[""]; ok {
		r.Doubts = append(r.Doubts, "the program: "+doubt)
	}
	for _, f := range c.changed {
		if c.proved[f.Name()] {
			r.Proved++
			continue
		}
		doubt := c.doubts[f.Name()]
		if c.ran[f.Name()] {
			r.Covered++
		} else {
			doubt = cmp.Or(doubt, "nothing that was run calls it")
		}
		if doubt != "" && !r.Program && f.Name() != "main" {
			r.Doubts = append(r.Doubts, "@"+f.Name()+": "+doubt)
		}
	}
	if len(r.Doubts) == 0 && !r.Program && r.Calls+r.Proved == 0 {
		r.Doubts = append(r.Doubts, "the module changed, but no function could be called")
	}
	if r.Status = Passed; len(r.Doubts) > 0 {
		r.Status = Inconclusive
	}
	return r
}

// seesCallers reports whether any step works on the whole module.
func (c *checker) seesCallers(steps []pipeline.Step) bool {
	return slices.ContainsFunc(steps, func(step pipeline.Step) bool {
		if step.Pass == "" {
			return step.LLVM != "" || c.seesCallers(step.Repeat)
		}
		info, err := c.host.Lookup(c.ctx, step.Pass)
		return err == nil && info.Module
	})
}
