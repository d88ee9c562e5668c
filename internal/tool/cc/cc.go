// Package cc runs a pipeline inside a build by clang or by cargo.
//
// Both compilers are made to stop at LLVM IR. The module then goes through the
// pipeline's steps and the parts of LLVM's optimiser in turn, and from there to
// the code generator.
package cc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/inspect"
)

// A Plan says what a build runs.
type Plan struct {
	// Before, Middle and After are expanded steps, placed around LLVM's optimiser.
	Before, Middle, After []pipeline.Step
	Host                  host.Options
	// ConfigFile is the file that the steps came from, if any.
	ConfigFile string
}

// NewPlan places the steps of p. The options' Config holds the pipelines that they name.
func NewPlan(p pipeline.Pipeline, options host.Options) (*Plan, error) {
	plan := &Plan{Host: options}
	plan.Before, plan.Middle, plan.After = p.Stages()
	for _, stage := range []*[]pipeline.Step{&plan.Before, &plan.Middle, &plan.After} {
		var err error
		if *stage, err = options.Config.Expand(*stage); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

func (p *Plan) steps() []pipeline.Step { return slices.Concat(p.Before, p.Middle, p.After) }

// inputs checks the steps, and returns the files whose change calls for a rebuild.
func (p *Plan) inputs(ctx context.Context, h *host.Host) ([]string, error) {
	if err := h.Check(ctx, p.steps()); err != nil {
		return nil, err
	}
	files, err := h.Programs(ctx, p.steps())
	if err != nil {
		return nil, err
	}
	if p.ConfigFile != "" {
		files = append(files, p.ConfigFile)
	}
	if len(p.Host.Bundled) > 0 {
		files = append(files, p.Host.Bundled[0]) // it holds the stock pipelines too
	}
	for i, file := range files {
		if abs, err := filepath.Abs(file); err == nil {
			files[i] = abs
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// A Launcher runs compilers with a plan.
type Launcher struct {
	*Plan
	// Inspect, if set, says what to show of the passes' work.
	Inspect *inspect.Settings

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// An ExitError is the status of a tool that failed and has said why.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func (l *Launcher) warn(format string, args ...any) {
	fmt.Fprintf(l.Stderr, "llpass: warning: "+format+"\n", args...)
}

func (l *Launcher) command(ctx context.Context, args ...string) *proc.Cmd {
	cmd := proc.Foreground(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = l.Stdin, l.Stdout, l.Stderr
	return cmd
}

// run runs a tool whose own messages reach the user.
func run(cmd *proc.Cmd) error {
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if exit.ExitCode() > 0 {
			return ExitError(exit.ExitCode())
		}
		return fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("cannot run %s: it is not on PATH", cmd.Args[0])
	}
	return err
}
