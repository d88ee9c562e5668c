package check

import (
	"context"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/prove"
)

// Proving says how to prove the steps of a pipeline.
type Proving struct {
	prove.Options
	Jobs int

	// Progress, if set, is told how many of a step's changes are done, from many goroutines.
	Progress func(pass string, done, total int)
}

// A Proof is the verdict on what one step did to one function.
type Proof struct {
	Pass string
	prove.Change

	// Finding is set if the change is refuted.
	Finding *Finding
}

// Prove runs a pipeline step by step, and reports on each function that each step
// changes, until report returns an error. The proofs have a context of their own.
func Prove(ctx, proofs context.Context, h *host.Host, request Request, how Proving, report func(Proof) error) error {
	text := request.Text
	var before *ir.Module
	_, err := h.Run(ctx, host.Request{Name: request.Name, Text: text, Steps: request.Steps, AfterStep: func(s *host.StepResult) (err error) {
		names := changedBy(s)
		if len(names) == 0 {
			return nil
		}
		if before == nil {
			if before, err = ir.Parse(request.Name, text); err != nil {
				return err
			}
		}
		nextText, err := s.Module()
		if err != nil {
			return err
		}
		after, err := ir.Parse(request.Name+" (after "+s.Pass+")", nextText)
		if err != nil {
			return err
		}
		for _, change := range how.step(proofs, s.Pass, before, after, names) {
			if err := report(newProof(s, text, change)); err != nil {
				return err
			}
		}
		text, before = nextText, after
		return ctx.Err()
	}})
	return err
}

// changedBy returns the functions that a step changed, or "" for the whole module.
func changedBy(s *host.StepResult) (names []string) {
	for _, f := range s.Funcs {
		if f.Changed {
			names = append(names, f.Name)
		}
	}
	return names
}

func (how Proving) step(ctx context.Context, pass string, before, after *ir.Module, names []string) []prove.Change {
	how.KnowsCallers = names[0] == ""
	how.Alone = !how.KnowsCallers
	batch := prove.Batch{Before: before, After: after, Jobs: how.Jobs}
	if how.KnowsCallers {
		names = nil
		for _, f := range prove.Changed(before, after) {
			names = append(names, f.Name())
		}
	}
	for _, name := range names {
		if before.Func(name) != nil && after.Func(name) != nil {
			batch.Names = append(batch.Names, name)
		}
	}
	if how.Progress != nil {
		batch.Progress = func(done, total int) { how.Progress(pass, done, total) }
	}
	return prove.Changes(ctx, batch, how.Options)
}

func newProof(s *host.StepResult, input []byte, change prove.Change) Proof {
	proof := Proof{Pass: s.Pass, Change: change}
	if c := change.Counterexample; c != nil {
		f := newFinding(trial{c.Call, c.MaxSteps}, c.Outcome)
		f.Pass, f.Func, f.Input, f.Steps, f.isProved = s.Pass, change.Name, input, []pipeline.Step{s.Step}, true
		if s.Funcs[0].Name != "" && utf8.ValidString(f.Func) {
			f.Steps[0].Functions = "^" + regexp.QuoteMeta(f.Func) + "$"
		}
		proof.Finding = f
	}
	return proof
}

// A Tally counts verdicts.
type Tally struct {
	Changed, Proved int // functions, once for each step that changed them
	Worst           prove.Verdict

	needSolver, assumeNoUndef int
}

// Add counts a verdict.
func (t *Tally) Add(c prove.Change) {
	t.Worst = max(t.Worst, c.Verdict)
	if !c.IsVariable {
		t.Changed++
	}
	switch {
	case c.Verdict == prove.Proved && c.AssumesNoUndef:
		t.assumeNoUndef++
		fallthrough
	case c.Verdict == prove.Proved:
		t.Proved++
	case c.Verdict == prove.Unknown && c.NeedsSolver:
		t.needSolver++
	}
}

// Notes returns what a reader of the count should know, in lines.
func (t *Tally) Notes() (notes []string) {
	if t.assumeNoUndef > 0 {
		notes = append(notes, fmt.Sprintf("%d of the proofs take it that no argument is undef", t.assumeNoUndef))
	}
	if t.needSolver > 0 {
		notes = append(notes, fmt.Sprintf("no solver is on PATH: z3 or cvc5 would be tried on %d more (%s)", t.needSolver, InstallHint))
	}
	return notes
}

// InstallHint says how to get a solver.
const InstallHint = "apt install z3, or conda install -c conda-forge z3-solver"
