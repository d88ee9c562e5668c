package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/check"
)

var checkCommand = &command{
	name:    "check",
	args:    "FILE... [-- ARGS]",
	summary: "Find out whether a pipeline changes behaviour, and which pass does",
	help: `It interprets main with ARGS before and after the pipeline. Each function that changed is
proved as by llpass prove, or else called with boundary and random arguments. The exit
status is 1 if a file failed, or else 3 if one was inconclusive.`,
	passFlags: true,
	setup: func(fs *flag.FlagSet) action {
		return addCheckFlags(fs, addHostFlags(fs)).run
	},
}

const statusInconclusive = 3

// checkFlags holds the flags that check, prove and reduce share.
type checkFlags struct {
	fs        *flag.FlagSet
	selection *selection
	host      *hostFlags
	stage     string
	request   check.Request
	config    *pipeline.Config
	options   host.Options
}

// addStepFlags declares the flags that say what to run, and how.
func addStepFlags(fs *flag.FlagSet, host *hostFlags) *checkFlags {
	f := &checkFlags{fs: fs, selection: addSelection(fs), host: host}
	f.request = check.Request{Inputs: check.DefaultInputs, MaxSteps: check.DefaultProgramSteps}
	fs.BoolVar(&f.host.settings.VerifyEach, "verify-each", false, "parse and verify each function afresh after every step")
	fs.StringVar(&f.stage, "stage", "", "take the steps that a build runs at this `stage`: before, middle, after, or all in turn")
	return f
}

func addCheckFlags(fs *flag.FlagSet, host *hostFlags) *checkFlags {
	f := addStepFlags(fs, host)
	fs.DurationVar(&f.request.ProofTime, "proof-time", check.DefaultProofTime, "spend at most this `duration` on the proofs for a file; 0 for none")
	fs.IntVar(&f.request.Inputs, "inputs", check.DefaultInputs, "call each function this `number` of times")
	fs.Uint64Var(&f.request.Seed, "seed", 0, "pick the arguments by this `number`")
	fs.Int64Var(&f.request.MaxSteps, "max-steps", check.DefaultProgramSteps, "give up on main after this `number` of instructions")
	return f
}

// prepare fills in the request but for its module. It returns a host, even with an error.
func (f *checkFlags) prepare(ctx context.Context, in *invocation) (h *host.Host, err error) {
	if f.request.Inputs <= 0 || f.request.MaxSteps <= 0 {
		return nil, usagef("-inputs and -max-steps must be positive")
	}
	config, chosen, err := f.host.choose(f.selection)
	if err != nil {
		return nil, err
	}
	f.config = config
	steps, err := stepsAt(chosen, f.stage)
	if err != nil {
		return nil, err
	}
	if f.request.Steps, err = f.config.Expand(steps); err != nil {
		return nil, err
	}
	if f.options, err = f.host.options(f.config); err != nil {
		return nil, err
	}
	h = host.New(f.options)
	if err := applyPassFlags(ctx, h, f.request.Steps, in.passFlags, flagNames(f.fs)); err != nil {
		return h, err
	}
	f.request.Args = in.rest
	return h, h.Check(ctx, f.request.Steps)
}

// pluginFlags returns the flags with which another llpass would run the same plugins in the same way.
func (f *checkFlags) pluginFlags() []string {
	flags := f.options.Flags()
	f.fs.Visit(func(given *flag.Flag) {
		switch given.Name {
		case "inputs", "seed", "max-steps", "proof-time":
			flags = append(flags, "-"+given.Name+"="+given.Value.String())
		}
	})
	return flags
}

func (f *checkFlags) run(ctx context.Context, in *invocation) error {
	if len(in.args) == 0 {
		return usagef("check needs a file")
	}
	h, err := f.prepare(ctx, in)
	if h != nil {
		defer h.Close()
	}
	if err != nil {
		return err
	}
	worst := check.Unchanged
	for _, path := range in.args {
		report, err := f.checkFile(ctx, h, path, in.stdin)
		switch {
		case err != nil && (len(in.args) == 1 || ctx.Err() != nil):
			return err
		case err != nil:
			fmt.Fprintf(in.stderr, "llpass: %s\n", text.PrintableLines(fmt.Sprintf("checking %s: %v", llvmtool.InputName(path), err)))
			worst = check.Failed
		default:
			printVerdict(in, path, report.Status, report.Describe(f.request.Args)+f.saveReproducer(report.Finding))
			worst = max(worst, report.Status)
		}
	}
	return map[check.Status]exitStatus{check.Inconclusive: statusInconclusive, check.Failed: 1}[worst]
}

func (f *checkFlags) checkFile(ctx context.Context, h *host.Host, path string, stdin io.Reader) (_ *check.Report, err error) {
	request := f.request
	request.Name = llvmtool.InputName(path)
	if request.Text, err = llvmtool.ReadIR(ctx, path, stdin); err != nil {
		return nil, err
	}
	return check.Run(ctx, h, request)
}

func printVerdict(in *invocation, path string, verdict fmt.Stringer, grounds string) {
	grounds = strings.ReplaceAll(text.PrintableLines(grounds), "\n", "\n  ")
	fmt.Fprintf(in.stdout, "%s: %s: %s\n", text.Printable(llvmtool.InputName(path)), verdict, grounds)
}

// saveReproducer saves a finding, which may be nil, and returns lines with the commands that use it.
func (f *checkFlags) saveReproducer(finding *check.Finding) string {
	if finding == nil || f.host.settings.ReproducerDir == "" {
		return ""
	}
	dir, err := finding.Save(f.host.settings.ReproducerDir, f.config)
	if err != nil {
		return "\nNo reproducer was saved: " + err.Error()
	}
	return "\nTo replay it: " + f.commandLine("check", "-config", filepath.Join(dir, replay.ConfigFile), filepath.Join(dir, replay.InputFile)) +
		"\nTo shrink it: " + f.commandLine("reduce", dir)
}

// commandLine spells a command that has the same plugins and program arguments.
func (f *checkFlags) commandLine(command string, args ...string) string {
	flags := slices.DeleteFunc(f.pluginFlags(), func(flag string) bool { return command == "reduce" && flag == "-on-failure=skip" })
	words := slices.Concat([]string{"llpass", command}, flags, args)
	if len(f.request.Args) > 0 {
		words = append(append(words, "--"), f.request.Args...)
	}
	return shellescape.QuoteCommand(words)
}
