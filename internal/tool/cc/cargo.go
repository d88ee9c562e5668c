package cc

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A shim is the state that scripts standing in for rustc and its linker share.
// Standing in for rustc, unlike setting RUSTFLAGS, keeps the flags and the
// linker that the project has configured.
type shim struct {
	Plan         *Plan
	Llpass       string
	Rustc        string
	Opt, Llc, Ar string
	// Stamp differs between plans, and between builds of their plugins.
	Stamp string

	dir string
}

const shimFile = "shim.gob"

// ShimCommand is the subcommand of llpass that calls [Launcher.RunShim].
const ShimCommand = "rustc-shim"

// Cargo runs cargo with the plan's steps in every optimised crate. Llpass is
// the path of the llpass binary.
func (l *Launcher) Cargo(ctx context.Context, llpass string, args []string) error {
	dir, remove, err := proc.Scratch()
	if err != nil {
		return err
	}
	defer remove()
	cmd := l.command(ctx, append([]string{"cargo"}, args...)...)
	// On a signal cargo ends its own children; killing it would leave them running.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	var toolchain []string
	if len(args) > 0 && len(args[0]) > 1 && args[0][0] == '+' {
		toolchain = args[:1]
	}
	rustc, err := l.WriteRustc(ctx, llpass, dir, toolchain...)
	if err != nil {
		return err
	}
	if len(l.steps()) > 0 {
		cmd.Env = append(os.Environ(), "RUSTC="+rustc)
	}
	return run(cmd)
}

// WriteRustc returns a program that does what rustc does, with the plan's steps.
// It keeps its files in dir. A toolchain is given as to rustup: +nightly.
func (p *Plan) WriteRustc(ctx context.Context, llpass, dir string, toolchain ...string) (string, error) {
	rustc, err := exec.LookPath(cmp.Or(os.Getenv("RUSTC"), "rustc"))
	if err != nil {
		return "", fmt.Errorf("rustc is missing: %w", err)
	}
	if len(p.steps()) == 0 {
		return rustc, nil
	}
	s := &shim{Plan: p.portable(), Llpass: llpass, Rustc: rustc, dir: dir}
	if err := s.findTools(ctx, toolchain); err != nil {
		return "", err
	}
	if s.Stamp, err = p.stamp(ctx); err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, shimFile))
	if err != nil {
		return "", err
	}
	defer file.Close()
	if err := gob.NewEncoder(file).Encode(s); err != nil {
		return "", err
	}
	script := filepath.Join(dir, "rustc")
	return script, s.writeScript(script, "rustc")
}

// portable returns a plan that another process can follow, in another folder.
func (p *Plan) portable() *Plan {
	plan := *p
	plan.Host.PluginOutput = nil
	plan.Host.Plugins = slices.Clone(p.Host.Plugins)
	for i, path := range plan.Host.Plugins {
		if abs, err := filepath.Abs(path); err == nil && isFile(path) {
			plan.Host.Plugins[i] = abs
		}
	}
	return &plan
}

func (s *shim) findTools(ctx context.Context, toolchain []string) error {
	said, err := proc.Command(ctx, s.Rustc, append(slices.Clone(toolchain), "-vV")...).Output()
	if err != nil {
		return fmt.Errorf("%s -vV: %w", s.Rustc, err)
	}
	major := RustcLLVM(string(said))
	if major == 0 {
		return fmt.Errorf("%s -vV names no LLVM version", s.Rustc)
	}
	for _, tool := range []struct {
		name string
		path *string
	}{{"opt", &s.Opt}, {"llc", &s.Llc}, {"llvm-ar", &s.Ar}} {
		if *tool.path, err = llvmtool.Find(tool.name, major); err != nil {
			*tool.path, err = llvmtool.FindAtLeast(tool.name, major)
		}
		if err != nil {
			return fmt.Errorf("rustc uses LLVM %d, and %w", major, err)
		}
	}
	return nil
}

// stamp returns a digest of the steps and of the programs that run them.
func (p *Plan) stamp(ctx context.Context) (string, error) {
	h := host.New(p.Host)
	defer h.Close()
	stepsOnly := *p
	stepsOnly.ConfigFile = "" // an edit to another pipeline changes nothing
	files, err := stepsOnly.inputs(ctx, h)
	if err != nil {
		return "", err
	}
	return replay.Digest(fmt.Sprintln(pipeline.Format(p.Before), pipeline.Format(p.Middle), pipeline.Format(p.After), p.Host.Config.Plugins), files)
}

// writeScript writes a program that calls RunShim with args before its own.
func (s *shim) writeScript(path string, args ...string) error {
	command := shellescape.QuoteCommand(append([]string{s.Llpass, ShimCommand, s.dir}, args...))
	return os.WriteFile(path, []byte("#!/bin/sh\nexec "+command+" \"$@\"\n"), 0o700)
}

// RunShim is the body of the scripts that stand in for rustc and its linker.
// It takes the launcher's plan from the folder that args start with.
func (l *Launcher) RunShim(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return fmt.Errorf("this command is for llpass cargo's own use")
	}
	s := &shim{dir: args[0]}
	file, err := os.Open(filepath.Join(s.dir, shimFile))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := gob.NewDecoder(file).Decode(s); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	l.Plan = s.Plan
	l.Host.Opt, l.Host.PluginOutput = s.Opt, l.Stderr
	h := host.New(l.Host)
	defer h.Close()
	r := &rustBuild{shim: s, optimiser: &optimiser{Launcher: l, host: h, findOpt: func() (string, error) { return s.Opt, nil }}}
	if args[1] == "link" && len(args) >= 6 {
		r.name, r.level, r.relocation = args[2], args[3], args[4]
		return r.link(ctx, args[5], args[6:])
	}
	return r.compile(ctx, args[2:])
}
