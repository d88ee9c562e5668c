package main

import (
	"context"
	"errors"
	"flag"
	"os"

	"github.com/llpass/llpass/internal/tool/cc"
)

var ccCommand = &command{
	name:    "cc",
	args:    "COMPILER ARGS...",
	summary: "Compile with clang, running a pipeline inside its optimiser",
	help: `Use it as ccache is used:
  make CC='llpass cc clang'
  cmake -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_LAUNCHER='llpass;cc' ...`,
	launcher: true,
	setup: func(fs *flag.FlagSet) action {
		selection, hostFlags, debug := addSelection(fs), addHostFlags(fs), addDebugFlags(fs)
		return func(ctx context.Context, in *invocation) error {
			if len(in.args) == 0 {
				return usagef("cc needs a compiler's command line, as in: llpass cc clang -O2 -c main.c")
			}
			if debug.RemarksFile != "" {
				return usagef("a build has many modules, so it cannot save remarks in one file; -pass-remarks prints them")
			}
			launcher, err := newLauncher(selection, hostFlags, in)
			if err != nil {
				return err
			}
			launcher.Inspect = debug
			return toolStatus(ctx, launcher.Clang(ctx, in.args))
		}
	},
}

var cargoCommand = &command{
	name:     "cargo",
	args:     "ARGS...",
	summary:  "Build with cargo, running a pipeline on every optimised crate",
	help:     "ARGS are cargo's own: llpass cargo build --release",
	launcher: true,
	setup: func(fs *flag.FlagSet) action {
		selection, hostFlags := addSelection(fs), addHostFlags(fs)
		return func(ctx context.Context, in *invocation) error {
			if len(in.args) == 0 {
				return usagef("cargo needs a command, as in: llpass cargo build --release")
			}
			launcher, err := newLauncher(selection, hostFlags, in)
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			return toolStatus(ctx, launcher.Cargo(ctx, self, in.args))
		}
	},
}

var shimCommand = &command{
	name:     cc.ShimCommand,
	summary:  "Stand in for rustc or its linker; llpass cargo runs this",
	launcher: true,
	hidden:   true,
	setup: func(*flag.FlagSet) action {
		return func(ctx context.Context, in *invocation) error {
			launcher := &cc.Launcher{Stdin: in.stdin, Stdout: in.stdout, Stderr: in.stderr}
			return toolStatus(ctx, launcher.RunShim(ctx, in.args))
		}
	},
}

func newLauncher(selection *selection, flags *hostFlags, in *invocation) (*cc.Launcher, error) {
	flags.inBuild = true
	config, chosen, err := flags.choose(selection)
	if err != nil {
		return nil, err
	}
	options, err := flags.options(config)
	if err != nil {
		return nil, err
	}
	plan, err := cc.NewPlan(chosen, options)
	if err != nil {
		return nil, err
	}
	plan.ConfigFile = flags.configPath()
	return &cc.Launcher{Plan: plan, Stdin: in.stdin, Stdout: in.stdout, Stderr: in.stderr}, nil
}

// toolStatus makes llpass exit as a compiler did.
func toolStatus(ctx context.Context, err error) error {
	if status, ok := errors.AsType[cc.ExitError](err); ok && ctx.Err() == nil {
		return exitStatus(status)
	}
	return err
}
