package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/prove"
	"github.com/llpass/llpass/internal/prove/solver"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/check"
)

var proveCommand = &command{
	name:    "prove",
	args:    "FILE...",
	summary: "Prove that a rewrite, or each change that passes make, is right for every input",
	help: `With -passes or -pipeline it proves each function that each step changes. Without them it
decides whether @tgt refines @src in each file. Most proofs need no solver; the rest use
z3, and cvc5 as a second try, if they are on PATH. The exit status is 1 if something
is refuted, or else 3 if something is unknown.`,
	passFlags: true,
	setup: func(fs *flag.FlagSet) action {
		f := &proveFlags{checkFlags: addStepFlags(fs, addHostFlags(fs))}
		fs.DurationVar(&f.limit, "limit", 0, fmt.Sprintf("give up on a function after this `duration` (default %v, or %v for @src and @tgt)", stepLimit, claimLimit))
		fs.BoolVar(&f.verbose, "v", false, "also list the functions that are proved")
		return f.run
	},
}

// The time for a function that a step changed, and for a claim that someone wrote.
const stepLimit, claimLimit = 4 * time.Second, 25 * time.Second

// stepSamples is how many made-up calls a change gets that is neither proved nor refuted.
const stepSamples = 40

type proveFlags struct {
	*checkFlags
	limit   time.Duration
	verbose bool
	tally   check.Tally
}

func (f *proveFlags) run(ctx context.Context, in *invocation) (err error) {
	switch {
	case len(in.args) == 0:
		return usagef("prove needs a file")
	case f.limit < 0:
		return usagef("-limit must be positive")
	case len(in.rest) > 0:
		return usagef("prove runs no program, and takes no arguments for one")
	case f.selection.passes != nil || f.selection.name != "" || f.stage != "":
		err = f.proveSteps(ctx, in)
	case len(in.passFlags) > 0:
		return usagef("unknown flag -%s; those of passes need -passes or -pipeline", in.passFlags[0])
	default:
		err = f.proveClaims(ctx, in)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return map[prove.Verdict]exitStatus{prove.Unknown: statusInconclusive, prove.Refuted: 1}[f.tally.Worst]
}

func (f *proveFlags) proveClaims(ctx context.Context, in *invocation) error {
	options := prove.Options{Solvers: solver.Find(), Limit: cmp.Or(f.limit, claimLimit), Samples: check.DefaultInputs, Thorough: true}
	for _, path := range in.args {
		module, err := llvmtool.ReadIR(ctx, path, in.stdin)
		if err != nil {
			return err
		}
		source, target, err := prove.ReadClaim(llvmtool.InputName(path), module)
		if err != nil {
			return err
		}
		result := prove.Refinement(ctx, source, target, options)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		f.tally.Add(prove.Change{Result: result})
		printVerdict(in, path, result.Verdict, describeClaim(result))
	}
	return nil
}

func describeClaim(r prove.Result) string {
	switch {
	case r.Verdict == prove.Refuted:
		return fmt.Sprintf("@tgt does not refine @src\n%s\n; run: %s", r.Reason, r.Counterexample.Call)
	case r.Verdict == prove.Proved && r.AssumesNoUndef:
		return "@tgt refines @src, if no argument is undef"
	case r.Verdict == prove.Proved:
		return "@tgt refines @src"
	case r.NeedsSolver:
		return r.Reason + ", and neither z3 nor cvc5 is on PATH (" + check.InstallHint + ")"
	}
	return r.Reason
}

func (f *proveFlags) proveSteps(ctx context.Context, in *invocation) error {
	h, err := f.prepare(ctx, in)
	if h != nil {
		defer h.Close()
	}
	if err != nil {
		return err
	}
	for _, path := range in.args {
		if err := f.proveFile(ctx, h, path, in); err != nil {
			return err
		}
	}
	for _, note := range f.tally.Notes() {
		fmt.Fprintln(in.stdout, note)
	}
	fmt.Fprintf(in.stdout, "proved %d of %d changed functions\n", f.tally.Proved, f.tally.Changed)
	return nil
}

func (f *proveFlags) proveFile(ctx context.Context, h *host.Host, path string, in *invocation) (err error) {
	request := f.request
	request.Name = llvmtool.InputName(path)
	if request.Text, err = llvmtool.ReadIR(ctx, path, in.stdin); err != nil {
		return err
	}
	bar := text.NewBar(in.stderr)
	defer bar.Clear()
	how := check.Proving{
		Options: prove.Options{Solvers: solver.Find(), Limit: cmp.Or(f.limit, stepLimit), Samples: stepSamples},
		Jobs:    f.options.Jobs, Progress: bar.Set,
	}
	return check.Prove(ctx, ctx, h, request, how, func(proof check.Proof) error {
		f.tally.Add(proof.Change)
		if ctx.Err() == nil && (f.verbose || proof.Verdict != prove.Proved) {
			bar.Clear()
			printVerdict(in, path, proof.Verdict, f.describeProof(proof))
		}
		return ctx.Err()
	})
}

func (f *proveFlags) describeProof(proof check.Proof) string {
	what := fmt.Sprintf("%s on @%s", proof.Pass, text.Printable(proof.Name))
	switch {
	case proof.Verdict == prove.Proved && proof.AssumesNoUndef:
		return what + ", if no argument is undef"
	case proof.Verdict == prove.Proved:
		return what
	case proof.Finding == nil:
		return what + ": " + proof.Reason
	}
	return fmt.Sprintf("%s\n%s\n; run: %s%s", what, proof.Reason, proof.Finding.Call, f.saveReproducer(proof.Finding))
}
