package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/source"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc/early"
	"github.com/llpass/llpass/internal/sys/self"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/inspect"
)

const optName = early.Host

var optCommand = &command{
	name:    optName,
	args:    "[FILE]",
	summary: "Optimise a module",
	help: `FILE is IR text or bitcode; without it, or with "-", standard input is read.
An option of a pass may also be a flag, as with opt: -dfa-cost-threshold=80.`,
	passFlags: true,
	setup:     setupOpt,
}

// optFlags holds the flags of llpass opt.
type optFlags struct {
	fs        *flag.FlagSet
	selection *selection
	host      *hostFlags
	debug     *inspect.Settings

	output, waitFor                        string
	text, noOutput, reprint, printPipeline bool
	stripComments                          bool
}

func setupOpt(fs *flag.FlagSet) action {
	f := &optFlags{fs: fs, selection: addSelection(fs), host: addHostFlags(fs), debug: addDebugFlags(fs)}
	fs.StringVar(&f.output, "o", "-", "write to this `file`, as bitcode if its name ends in .bc")
	fs.BoolVar(&f.text, "S", false, "write text, whatever the output's name")
	fs.BoolVar(&f.noOutput, "disable-output", false, "write no module")
	fs.BoolVar(&f.reprint, "reprint", false, "print every function from memory, changed or not")
	fs.BoolVar(&f.stripComments, "strip-comments", false, "write no comments, so that CHECK lines cannot match themselves")
	fs.BoolVar(&f.printPipeline, "print-pipeline-passes", false, "print the chosen steps as a -passes list, and run nothing")
	fs.BoolVar(&f.host.settings.VerifyEach, "verify-each", false, "parse and verify each function afresh after every step")
	fs.StringVar(&f.waitFor, "wait-for-debugger", "", "once the plugin of this `name` has started, print its process id and wait for Enter")
	return f.run
}

// hostHeadroom is large because nearly all that the host allocates stays live until it exits.
const hostHeadroom = 64 << 20

func (f *optFlags) run(ctx context.Context, in *invocation) error {
	self.GCHeadroom(hostHeadroom)
	path, err := f.input(in)
	if err != nil {
		return err
	}
	h, steps, err := f.prepare(ctx, in)
	if h != nil {
		defer h.Close()
	}
	if err != nil {
		return err
	}
	if f.printPipeline {
		if err := h.Check(ctx, steps); err != nil {
			return err
		}
		_, err := fmt.Fprintln(in.stdout, pipeline.Format(steps))
		return err
	}

	// Plugins start while the input is read. Run reports what Check finds.
	go func() { _ = h.Check(ctx, steps) }()
	request := host.Request{Name: llvmtool.InputName(path), Steps: steps, Reprint: f.reprint, Output: in.stderr}
	if request.Text, err = llvmtool.MapIR(ctx, path, in.stdin); err != nil {
		return err
	}
	if len(request.Text) == 0 {
		fmt.Fprintf(in.stderr, "llpass: warning: %s is empty\n", text.Printable(request.Name))
	}
	suspect := make(chan bool, 1) // found on another core, while the text is indexed
	go func() { suspect <- mayHaveChecks(request.Text) }()
	inspector, err := inspect.Attach(ctx, h, &request, f.debug, in.stderr)
	if err != nil {
		return err
	}
	result, err := h.Run(ctx, request)
	if _, ok := errors.AsType[*ir.Error](err); ok && llvmtool.SourceHint(path) != "" {
		return fmt.Errorf("%w; %s", err, llvmtool.SourceHint(path))
	} else if err != nil {
		return err
	}

	// Plugins die while the output is written.
	closed := make(chan struct{})
	go func() { h.Close(); close(closed) }()
	defer func() { <-closed }()
	if err := inspector.Report(result); err != nil {
		return err
	}
	switch {
	case f.noOutput || ctx.Err() != nil:
		return ctx.Err()
	case strings.HasSuffix(f.output, ".bc") && !f.text:
		return f.writeBitcode(ctx, result)
	case f.stripComments:
		return f.writeText(in.stdout, bytes.NewReader(source.StripComments(result.Bytes())))
	case <-suspect && hasChecks(result.Bytes()):
		fmt.Fprintf(in.stderr, "llpass: warning: the CHECK lines of %s are copied to the output, where they match themselves; -strip-comments drops them\n",
			text.Printable(request.Name))
	}
	return f.writeText(in.stdout, result)
}

func (f *optFlags) input(in *invocation) (string, error) {
	switch files := append(in.args, in.rest...); {
	case len(files) == 0:
		return "-", nil
	case len(files) == 1:
		return files[0], nil
	case len(in.passFlags) > 0 && !strings.Contains(in.passFlags[0], "="):
		return "", usagef("-%s is no flag of opt; if it is an option of a pass, join its value to it with =", in.passFlags[0])
	default:
		return "", usagef("opt takes one input file, not %d: %s", len(files), strings.Join(files, " "))
	}
}

// prepare returns a host, even with an error, and the expanded steps.
func (f *optFlags) prepare(ctx context.Context, in *invocation) (*host.Host, []pipeline.Step, error) {
	if f.output == "" {
		return nil, nil, usagef("-o needs a file name")
	}
	config, chosen, err := f.host.choose(f.selection)
	if err != nil {
		return nil, nil, err
	}
	steps, err := config.Expand(chosen.Steps)
	if err != nil {
		return nil, nil, err
	}
	options, err := f.host.options(config)
	if err != nil {
		return nil, nil, err
	}
	if f.waitFor != "" {
		options.Timeout = -1
		options.Started = func(plugin string, pid int) { f.waitForDebugger(in, plugin, pid) }
	}
	h := host.New(options)
	if err := applyPassFlags(ctx, h, steps, in.passFlags, flagNames(f.fs)); err != nil {
		return h, nil, err
	}
	if len(options.Plugins) > 0 {
		_, err = h.Loaded(ctx) // a wrong path is an error, even if no step needs that plugin
	}
	return h, steps, err
}

func (f *optFlags) waitForDebugger(in *invocation, plugin string, pid int) {
	if plugin != f.waitFor && plugin != "llpass-"+f.waitFor {
		return
	}
	fmt.Fprintf(in.stderr, "plugin %s is process %d. Attach a debugger (dlv attach %[2]d), then press Enter.\n", plugin, pid)
	keyboard := in.stdin
	if len(in.args) == 0 || in.args[0] == "-" { // the module is on standard input
		terminal, err := os.Open("/dev/tty")
		if err != nil {
			return
		}
		defer terminal.Close()
		keyboard = terminal
	}
	_, _ = bufio.NewReader(keyboard).ReadString('\n')
}

func (f *optFlags) writeBitcode(ctx context.Context, result *host.Result) error {
	bitcode, err := llvmtool.Assemble(ctx, result.Bytes())
	if err != nil {
		return fmt.Errorf("cannot write bitcode to %s: %w", f.output, err)
	}
	return files.WriteBytes(f.output, bitcode)
}

func (f *optFlags) writeText(stdout io.Writer, module io.WriterTo) error {
	write := func(w io.Writer) error {
		_, err := module.WriteTo(w)
		return err
	}
	if f.output != "-" {
		return files.Write(f.output, write)
	}
	if err := write(stdout); err != nil {
		return fmt.Errorf("cannot write the module: %w", err)
	}
	return nil
}
