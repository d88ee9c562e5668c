package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/text"
)

var runCommand = &command{
	name:    "run",
	args:    "FILE [-- ARGS]",
	summary: "Interpret a program, and count its instructions",
	help: `The program gets ARGS and the standard streams, and no files, network or environment.
The exit status is the program's; it is 134 if the program aborts, and 1 if it has
undefined behaviour, reaches a limit or needs a function that the interpreter lacks.`,
	setup: setupRun,
}

// statusAborted is what a shell reports for a process that called abort.
const statusAborted = 134

func setupRun(fs *flag.FlagSet) action {
	count := fs.Bool("count", false, "print the number of executed instructions on standard error")
	profile := fs.Bool("profile", false, "print the executed instructions of each function on standard error")
	maxSteps := fs.Int64("max-steps", interp.DefaultMaxSteps, "stop after about this `number` of instructions")
	maxMemory := fs.Int64("max-memory", interp.DefaultMaxMemory>>20, "stop when the program has allocated more than this number of `megabytes`")
	rigor := interp.Strict
	fs.Func("rigor", "`strict`, normal (overlook misaligned accesses, and broken promises such as noalias) or lenient (and inbounds pointers that leave their object) (default strict)", func(name string) error {
		i := slices.Index([]string{"strict", "normal", "lenient"}, name)
		if rigor = interp.Strict + interp.Rigor(i); i < 0 {
			return errors.New("want strict, normal or lenient")
		}
		return nil
	})
	return func(ctx context.Context, in *invocation) error {
		if len(in.args) != 1 {
			return usagef("run takes one file; the program's own arguments go after --")
		}
		if *maxSteps <= 0 || *maxMemory <= 0 || *maxMemory >= 1<<40 {
			return usagef("-max-steps and -max-memory must be positive, and not absurdly large")
		}
		m, _, err := readModule(ctx, in.args[0], in.stdin)
		if err != nil {
			return err
		}
		name := llvmtool.InputName(in.args[0])
		result, err := interp.Load(m).Main(append([]string{name}, in.rest...), interp.Options{
			Stdin: in.stdin, Stdout: in.stdout, Stderr: in.stderr,
			MaxSteps: *maxSteps, MaxMemory: *maxMemory << 20, Rigor: rigor, Context: ctx,
		})
		if *profile {
			for _, f := range result.Functions() {
				share := 100 * float64(f.Instructions) / float64(max(result.Instructions, 1))
				fmt.Fprintf(in.stderr, "%14d %5.1f%%  @%s\n", f.Instructions, share, text.Printable(f.Name))
			}
		}
		if *count {
			fmt.Fprintf(in.stderr, "instructions: %d\n", result.Instructions)
		}
		if stopped, ok := errors.AsType[*interp.Error](err); ok {
			return explainStop(in.stderr, name, stopped)
		}
		return exitStatus(result.Exit)
	}
}

// readModule parses a whole module in this process.
func readModule(ctx context.Context, path string, stdin io.Reader) (*ir.Module, []byte, error) {
	text, err := llvmtool.ReadIR(ctx, path, stdin)
	if err != nil {
		return nil, nil, err
	}
	m, err := ir.Parse(llvmtool.InputName(path), text)
	if hint := llvmtool.SourceHint(path); err != nil && hint != "" {
		err = fmt.Errorf("%w; %s", err, hint)
	}
	return m, text, err
}

func explainStop(stderr io.Writer, place string, stopped *interp.Error) error {
	if stopped.Instr != nil {
		place = fmt.Sprintf("%s:%d", place, stopped.Instr.Line())
	}
	switch stopped.Kind {
	case interp.Aborted:
		fmt.Fprintln(stderr, text.PrintableLines(fmt.Sprintf("llpass: %s: %v", place, stopped)))
		return exitStatus(statusAborted)
	case interp.Limit:
		return fmt.Errorf("%s: %w\n-max-steps and -max-memory set the limits", place, stopped)
	}
	return fmt.Errorf("%s: %w", place, stopped)
}
