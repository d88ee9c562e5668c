// Llpass runs LLVM IR through pipelines of passes that are served by plugin
// processes, and compares pipelines. Run "llpass help" for its subcommands.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/cc"
)

// A command is one subcommand.
type command struct {
	name    string
	args    string // what follows the flags in the usage line
	summary string // one line, without a full stop
	help    string // optional paragraphs for "llpass help NAME"

	// setup declares the command's flags and returns what to do once they are parsed.
	setup func(fs *flag.FlagSet) action

	launcher  bool // flags end at the first other argument, which starts another program's command line
	passFlags bool // unknown flags are kept in invocation.passFlags
	hidden    bool // left out of the help text
}

// An action does a command's work. Its context ends on an interrupt.
type action func(ctx context.Context, in *invocation) error

// An invocation is a command line, less its flags, and the standard streams.
type invocation struct {
	args      []string // the arguments that are not flags, up to "--"
	rest      []string // the arguments after "--"
	passFlags []string // unknown flags without their dashes, as name or name=value

	stdin          io.Reader
	stdout, stderr io.Writer
}

// A usageError is a mistake on the command line. It exits with status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An exitStatus ends llpass with that status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	args := os.Args[1:]
	if cc.IsRustcWrapper(os.Args[0]) {
		args = append([]string{wrapperCommand.name, "--"}, os.Args...)
	}
	in := &invocation{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	switch cmp.Or(args...) {
	case serveName, servePipeName: // it has nothing to clean up, and its start is most of a small run
		proc.Exit(dispatch(context.Background(), args, in))
	case optName:
		adoptEarlyPlugin()
	}
	proc.Exit(dispatch(proc.Interruptible(), args, in))
}

// dispatch runs a command line and returns the exit status.
func dispatch(ctx context.Context, args []string, in *invocation) int {
	if len(args) == 0 {
		printCommands(in.stderr)
		return 2
	}
	name, args := strings.TrimLeft(args[0], "-"), args[1:]
	if name == "help" || name == "h" {
		if len(args) == 0 {
			printCommands(in.stdout)
			return 0
		}
		name, args = args[0], []string{"-help"}
	}
	var names []string
	for _, c := range commands() {
		if c.name == name {
			return c.finish(ctx, in, c.run(ctx, args, in))
		}
		names = append(names, c.name)
	}
	fmt.Fprintf(in.stderr, "llpass: unknown command %q%s\nRun 'llpass help' for the commands.\n", name, text.Hint(name, names))
	return 2
}

func (c *command) run(ctx context.Context, args []string, in *invocation) error {
	fs := flag.NewFlagSet(c.name, flag.ContinueOnError)
	act := c.setup(fs)
	err := c.parseFlags(fs, args, in)
	if errors.Is(err, flag.ErrHelp) {
		c.printHelp(in.stdout, fs)
		return nil
	}
	if err != nil {
		return err
	}
	return act(ctx, in)
}

// finish prints the command's error and returns its exit status.
func (c *command) finish(ctx context.Context, in *invocation, err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, syscall.EPIPE) { // as after "| head"
		return proc.StatusBrokenPipe
	}
	if ctx.Err() != nil {
		fmt.Fprintln(in.stderr, "llpass: interrupted")
		return proc.StatusInterrupted
	}
	fmt.Fprintf(in.stderr, "llpass: %s\n", text.PrintableLines(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(in.stderr, "Run 'llpass help %s' for its usage.\n", c.name)
		return 2
	}
	var located interface{ Caret() string }
	if errors.As(err, &located) && located.Caret() != "" {
		fmt.Fprintln(in.stderr, strings.TrimRight(located.Caret(), "\n"))
	}
	return 1
}

func printCommands(w io.Writer) {
	fmt.Fprint(w, "llpass runs LLVM IR through pipelines of passes, and compares pipelines.\n\nUsage: llpass COMMAND [FLAGS] [ARGS]\n\n")
	for _, c := range commands() {
		if !c.hidden {
			fmt.Fprintf(w, "  %-12s%s\n", c.name, c.summary)
		}
	}
	fmt.Fprint(w, "\nRun 'llpass help COMMAND' for a command's flags.\n")
}

func (c *command) printHelp(w io.Writer, fs *flag.FlagSet) {
	fmt.Fprintf(w, "Usage: %s\n\n%s.\n", strings.TrimSpace("llpass "+c.name+" [FLAGS] "+c.args), c.summary)
	if c.help != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.help))
	}
	if len(flagNames(fs)) > 0 {
		fmt.Fprint(w, "\nFlags, with one dash or two:\n")
		fs.SetOutput(w)
		fs.PrintDefaults()
	}
}
