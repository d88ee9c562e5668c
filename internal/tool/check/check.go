// Package check finds out whether a pipeline changes what a module does, and which
// pass does so in which function. It interprets the program, and calls each function
// that changed, before and after the pipeline.
package check

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/prove"
)

// The settings of a Request that gives none.
const (
	DefaultInputs       = 200
	DefaultProgramSteps = 2_000_000_000
)

// A Request is a module to check, and how hard to try.
type Request struct {
	Name  string
	Text  []byte
	Steps []pipeline.Step // expanded

	Args     []string // for main
	MaxSteps int64    // of main
	Inputs   int      // for each function
	Seed     uint64   // picks the inputs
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
	Covered   int  // those of them that ran in some comparison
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
	c := &checker{ctx: ctx, host: h, request: request, ran: map[string]bool{}, doubts: map[string]string{}}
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
	finding := c.search(given)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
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
	ran     map[string]bool   // the functions that ran in a comparison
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
func (c *checker) search(given []refine.Call) *Finding {
	programSteps := cmp.Or(c.request.MaxSteps, DefaultProgramSteps)
	for _, call := range given {
		if _, finding := c.try(trial{call, programSteps}); finding != nil {
			return finding
		}
	}
	if c.before.Func("main") != nil {
		if finding := c.tryProgram(programSteps); finding != nil {
			return finding
		}
	}
	c.changed = prove.Changed(c.before, c.after)
	seesCallers := c.seesCallers(c.request.Steps)
	mayAlias := refine.MayAlias(c.request.Text)
	for f := range c.before.Funcs() {
		isLocal := f.Global().Linkage() == "internal" || f.Global().Linkage() == "private"
		// A pass that sees all callers may rely on what they pass, so then only they may call.
		if f.Name() == "main" || seesCallers && isLocal || !seesCallers && !slices.Contains(c.changed, f) || c.after.Func(f.Name()) == nil {
			continue
		}
		if finding := c.tryFunction(f, mayAlias); finding != nil || c.ctx.Err() != nil {
			return finding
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
	if len(r.Doubts) == 0 && !r.Program && r.Calls == 0 {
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

const runPrefix = "; run: "

// RunLines returns the calls in a module's comments, which are spelled as for passtest.
func RunLines(text []byte) (calls []refine.Call, err error) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if rest, ok := bytes.CutPrefix(line, []byte(runPrefix+"@")); ok {
			spelled, _, _ := strings.Cut("@"+string(rest), "==")
			call, err := refine.ParseCall(spelled)
			if err != nil {
				return nil, fmt.Errorf("%d: %w", number, err)
			}
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// WithRunLine returns a module with a comment that makes Run try a call first.
func WithRunLine(text []byte, call refine.Call) []byte {
	if _, err := refine.ParseCall(call.String()); err != nil {
		return text // the whole program, or arguments of the module's own types
	}
	return fmt.Appendf(slices.Clip(text), "\n%s%s\n", runPrefix, call)
}
