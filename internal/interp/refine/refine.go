// Package refine decides, by running both, whether one version of a module does only
// what another allows.
package refine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

// A Verdict is what one call shows.
type Verdict uint8

// The verdicts.
const (
	Same         Verdict = iota + 1
	Differs              // the later version does what the earlier does not allow
	Undefined            // the earlier version has undefined behaviour, and allows anything
	Inconclusive         // a version could not be run to its end, or may do several things
)

// A Run is what one version did.
type Run struct {
	*interp.Result
	Err            *interp.Error
	Stdout, Stderr []byte
}

// Failed reports whether the run stopped for the given reason.
func (r *Run) Failed(kind interp.ErrorKind) bool { return r.Err != nil && r.Err.Kind == kind }

func (r *Run) ended() bool { return r.Err == nil || r.Err.Kind == interp.Aborted }

// An Outcome is a verdict and its grounds.
type Outcome struct {
	Verdict       Verdict
	Reason        string // unless the verdict is Same
	Before, After *Run
}

// A Pair is two versions of a module. It serves one goroutine.
type Pair struct {
	// MaxSteps bounds each run of the earlier version. Zero means the interpreter's default.
	MaxSteps int64

	// Context, if set, ends runs early.
	Context context.Context

	modules [2]*ir.Module
	twins   map[bool]twins // by Call.Alone
}

type twins struct{ before, after *interp.Program }

// NewPair prepares two versions of a module.
func NewPair(before, after *ir.Module) *Pair {
	return &Pair{modules: [2]*ir.Module{before, after}, twins: map[bool]twins{}}
}

func (p *Pair) programs(call Call) twins {
	t, ok := p.twins[call.Alone]
	if !ok {
		load := interp.Load
		if call.Alone {
			load = interp.LoadAlone
		}
		t.before = load(p.modules[0])
		t.after = t.before.Twin(p.modules[1])
		p.twins[call.Alone] = t
	}
	return t
}

const (
	// A call that takes this many times the steps, and this many more, is taken to hang.
	slowdown, slack = 20, 1_000_000

	// How many ways each version gets to make the choices that it leaves open.
	ownChoices, otherChoices = 3, 1000
)

// Check makes a call in both versions.
func (p *Pair) Check(call Call) Outcome {
	before := p.run(p.programs(call).before, call, p.MaxSteps, 0)
	maxSteps := slowdown*before.Instructions + slack
	if !before.ended() {
		// Only the calls of mocks can be compared, of which a whole program makes none.
		if maxSteps = 2*before.Instructions + 100; call.Func == "" {
			maxSteps = 1
		}
	}
	var outcome Outcome
	for seed := range uint64(ownChoices) {
		if outcome = p.explain(call, before, p.run(p.programs(call).after, call, maxSteps, seed)); outcome.Verdict != Same || !outcome.After.Chose {
			break
		}
	}
	return outcome
}

// explain judges two runs. Frozen values and addresses are the implementation's to choose,
// so another value counts only if the earlier version does the same whatever is chosen.
func (p *Pair) explain(call Call, before, after *Run) Outcome {
	outcome := judge(before, after)
	if outcome.Verdict != Differs {
		return outcome
	}
	d := difference(before, after)
	if freedom := p.freedom(before); d != nil && !d.LessDefined && freedom != "" {
		outcome.Verdict, outcome.Reason = Inconclusive, freedom+", and "+d.Text
		return outcome
	}
	for seed := uint64(1); seed <= otherChoices; seed++ {
		other := p.run(p.programs(call).before, call, p.MaxSteps, seed)
		if again := judge(other, after); again.Verdict != Differs {
			return again
		}
		if (d == nil || !d.LessDefined) && difference(before, other) != nil {
			outcome.Verdict, outcome.Reason = Inconclusive, "it depends on frozen values or on addresses"
		}
		if seed > 1 && (!before.Chose || int64(seed)*before.Instructions > slack) {
			break
		}
	}
	return outcome
}

// freedom says why a run could have given values that no choice of the interpreter's gives, or returns "".
func (p *Pair) freedom(run *Run) string {
	for _, count := range run.Functions() {
		for v := range p.modules[0].Func(count.Name).Instrs() {
			switch {
			case v.Flags()&Rearranging != 0:
				return "fast-math flags allow other results"
			case v.Op() == ir.Store && v.Arg(0).Op() == ir.BlockAddress:
				return "the address of a block in memory may change"
			}
		}
	}
	return ""
}

// Rearranging are the flags that allow floating-point results other than IEEE's.
const Rearranging = ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn

func (p *Pair) run(program *interp.Program, call Call, maxSteps int64, choiceSeed uint64) *Run {
	var stdout, stderr capture
	options := interp.Options{Stdout: &stdout, Stderr: &stderr, MaxSteps: maxSteps, Context: p.Context, ChoiceSeed: choiceSeed}
	options.Rigor = interp.Strict + call.Overlook
	var run Run
	var err error
	if call.Func == "" {
		run.Result, err = program.Main(call.Argv, options)
	} else {
		options.MockExternals, options.MockSeed, options.MockEffects = true, call.Seed, call.Seed >= FirstSeedWithEffects
		options.Facts = call.Facts
		run.Result, err = program.Call(call.Func, call.Args, options)
	}
	run.Err, _ = errors.AsType[*interp.Error](err)
	run.Stdout, run.Stderr = stdout.bytes(), stderr.bytes()
	return &run
}

// A capture keeps the start of what is written to it, and a checksum of the rest.
type capture struct {
	kept []byte
	rest uint32
}

const maxCaptured = 1 << 24

func (c *capture) Write(text []byte) (int, error) {
	n := min(len(text), maxCaptured-len(c.kept))
	if c.kept = append(c.kept, text[:n]...); n < len(text) {
		c.rest = crc32.Update(c.rest, crc32.IEEETable, text[n:])
	}
	return len(text), nil
}

func (c *capture) bytes() []byte {
	if c.rest == 0 {
		return c.kept
	}
	return fmt.Appendf(c.kept, "\n(and more, with the checksum %08x)", c.rest)
}

func judge(before, after *Run) Outcome {
	verdict, reason := Same, ""
	switch d := difference(before, after); {
	case d != nil:
		verdict, reason = Differs, d.Text
	case before.Failed(interp.Undefined):
		verdict, reason = Undefined, before.Err.Error()
	case !before.ended():
		verdict, reason = Inconclusive, before.Err.Error()
	case after.Failed(interp.Limit) && after.Instructions > slowdown*before.Instructions+slack:
		verdict = Differs
		reason = fmt.Sprintf("it ended after %d instructions, and now still runs after %d", before.Instructions, after.Instructions)
	case !after.ended():
		verdict, reason = Inconclusive, after.Err.Error()
	}
	return Outcome{verdict, reason, before, after}
}

func difference(before, after *Run) *interp.Difference {
	if d := interp.Compare(before.Result, after.Result); d != nil || !before.ended() || !after.ended() {
		return d
	}
	return cmp.Or(outputDifference("output", before.Stdout, after.Stdout), outputDifference("standard error", before.Stderr, after.Stderr))
}

func outputDifference(stream string, before, after []byte) *interp.Difference {
	if bytes.Equal(before, after) {
		return nil
	}
	was, now := strings.SplitAfter(string(before), "\n"), strings.SplitAfter(string(after), "\n")
	line := 0
	for was[line] == now[line] { // only the last of each lacks a line ending
		line++
	}
	return &interp.Difference{Text: fmt.Sprintf("line %d of the %s was %.200q, and is now %.200q", line+1, stream, was[line], now[line])}
}
