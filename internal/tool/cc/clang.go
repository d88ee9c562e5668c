package cc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
)

// Clang does what a command line of clang would do, with the plan's steps in
// each compilation. Any other command runs unchanged.
func (l *Launcher) Clang(ctx context.Context, command []string) error {
	if _, err := exec.LookPath(command[0]); err != nil || slices.Contains(command, "-###") {
		return run(l.command(ctx, command...))
	}
	tmp, remove, err := proc.Scratch()
	if err != nil {
		return err
	}
	defer remove()

	driver := list(ctx, command, tmp)
	var first *compilation
	for _, job := range driver.jobs {
		if first = parseCompilation(job); first != nil {
			break
		}
	}
	bypass := ""
	switch {
	case driver.major == 0 && len(command) > 2:
		bypass = command[0] + " is not clang"
	case first != nil && first.has("-flto"):
		bypass = "-flto leaves optimisation to the linker"
	}
	if bypass != "" && len(l.steps()) > 0 {
		l.warn("%s, so the pipeline does not run", bypass)
	}
	if bypass != "" || driver.failed || first == nil {
		return run(l.command(ctx, command...))
	}

	if slices.ContainsFunc(command, func(arg string) bool { return strings.HasPrefix(arg, "-MJ") }) {
		// The driver itself writes this entry of a compilation database, but not under -###.
		if err := run(l.command(ctx, withFlag(command, "-fdriver-only")...)); err != nil {
			return err
		}
	}
	verbose := slices.Contains(command, "-v")
	if verbose {
		fmt.Fprint(l.Stderr, driver.banner)
	}
	fmt.Fprint(l.Stderr, driver.warnings)
	findOpt := sync.OnceValues(func() (string, error) { return first.findTool("opt", driver.major) })
	options := l.Host
	options.Opt, _ = findOpt() // a step that needs it reports its absence
	h := host.New(options)
	defer h.Close()
	inputs, err := l.inputs(ctx, h)
	if err != nil {
		return err
	}

	var failure error
	for _, job := range driver.jobs {
		c := parseCompilation(job)
		if c == nil && failure != nil {
			break // like clang, report on every source but link nothing
		}
		if verbose {
			fmt.Fprintf(l.Stderr, " %s\n", shellescape.QuoteCommand(job))
		}
		if c == nil {
			err = l.runJob(ctx, job)
		} else {
			err = c.run(ctx, &optimiser{Launcher: l, host: h, name: c.file, findOpt: findOpt, optFlags: c.optFlags()}, inputs)
		}
		if _, reported := errors.AsType[ExitError](err); reported {
			failure = err
		} else if err != nil {
			return err
		}
	}
	return failure
}

func (l *Launcher) runJob(ctx context.Context, job []string) error {
	err := run(l.command(ctx, job...))
	if status, ok := errors.AsType[ExitError](err); ok {
		fmt.Fprintf(l.Stderr, "llpass: %s failed with status %d\n", filepath.Base(job[0]), int(status))
	}
	return err
}

// run compiles the source. Its dependency file, if any, also lists inputs.
func (c *compilation) run(ctx context.Context, o *optimiser, inputs []string) error {
	var front []string
	if c.has("-dependency-file") {
		for _, file := range inputs {
			front = append(front, "-fdepfile-entry="+file)
		}
	}
	if len(o.steps()) == 0 {
		return run(o.command(ctx, c.fromSource(append(front, c.action, "-o", c.output)...)...))
	}
	module, optimised, err := c.optimise(ctx, o, front)
	if err != nil {
		// As with clang, a failure leaves no stale output for a later link.
		if isFile(c.output) && c.output != "-" {
			_ = os.Remove(c.output)
		}
		return err
	}
	back := []string{c.action, "-o", c.output}
	if optimised {
		back = append(back, "-disable-llvm-passes")
	}
	cmd := o.command(ctx, c.fromIR(back...)...)
	cmd.Stdin = bytes.NewReader(module)
	return run(cmd)
}

// optimise returns the module after all the plan's steps, and whether it has
// been through the whole of clang's optimiser.
func (c *compilation) optimise(ctx context.Context, o *optimiser, front []string) (module []byte, optimised bool, err error) {
	if len(o.Before)+len(o.Middle) == 0 {
		if module, err = o.emit(ctx, nil, c.fromSource(emitFlags(o.After, front...)...)); err == nil {
			module, err = o.run(ctx, module, o.After)
		}
		return module, true, err
	}

	halves := make(chan *split, 1)
	if len(o.Middle) == 0 {
		halves <- nil
	} else {
		go func() { halves <- c.split(ctx) }()
	}
	module, err = o.emit(ctx, nil, c.fromSource(emitFlags(o.Before, append(front, "-disable-llvm-passes")...)...))
	s := <-halves
	if err != nil {
		return nil, false, err
	}
	if s != nil {
		module, err = o.run(ctx, module, slices.Concat(o.Before, llvmStep(s.head), o.Middle, llvmStep(s.tail), o.After))
		return module, true, err
	}

	// Without a split, opt simplifies the module, and later clang's whole optimiser runs.
	var head []pipeline.Step
	if len(o.Middle) > 0 && c.level() != "0" {
		head = llvmStep("thinlto-pre-link<O" + c.level() + ">")
	}
	if module, err = o.run(ctx, module, slices.Concat(o.Before, head, o.Middle)); err != nil || len(o.After) == 0 {
		return module, false, err
	}
	if module, err = o.emit(ctx, module, c.fromIR(emitFlags(o.After)...)); err == nil {
		module, err = o.run(ctx, module, o.After)
	}
	return module, true, err
}

// emitFlags makes clang print the module in the form that the next steps read.
func emitFlags(next []pipeline.Step, more ...string) []string {
	action := "-emit-llvm-bc"
	if needsText(next) {
		action = "-emit-llvm"
	}
	return append([]string{action, "-emit-llvm-uselists", "-o", "-"}, more...)
}

// emit runs clang, on input unless that is nil, and returns what it prints.
func (o *optimiser) emit(ctx context.Context, input []byte, args []string) ([]byte, error) {
	var out bytes.Buffer
	cmd := o.command(ctx, args...)
	if cmd.Stdout = &out; input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	err := run(cmd)
	return out.Bytes(), err
}
