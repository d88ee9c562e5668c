package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/self"
	"github.com/llpass/llpass/internal/tool/bundled"
	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/inspect"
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
		flags := addBuildFlags(fs)
		return func(ctx context.Context, in *invocation) error {
			if len(in.args) == 0 {
				return usagef("cc needs a compiler's command line, as in: llpass cc clang -O2 -c main.c")
			}
			launcher, err := flags.launcher(in.stderr)
			if err != nil {
				return err
			}
			return toolStatus(ctx, launcher.Compile(ctx, in.args))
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
		flags := addBuildFlags(fs)
		return func(ctx context.Context, in *invocation) error {
			if len(in.args) == 0 {
				return usagef("cargo needs a command, as in: llpass cargo build --release")
			}
			launcher, err := flags.launcher(in.stderr)
			if err != nil {
				return err
			}
			cargo, err := launcher.Cargo(ctx, in.args)
			if err != nil {
				return err
			}
			return cargo.Become(ctx)
		}
	},
}

// wrapperCommand runs when cargo starts llpass through a link, whose path is its first argument.
var wrapperCommand = &command{
	name:     "wrap-rustc",
	args:     "WRAPPER RUSTC ARGS...",
	summary:  "Run rustc with a pipeline, for llpass cargo",
	launcher: true,
	hidden:   true,
	setup: func(*flag.FlagSet) action {
		return func(ctx context.Context, in *invocation) error {
			if len(in.args) < 2 {
				return usagef("this command is for llpass cargo's own use")
			}
			rustc, err := cc.WrapRustc(ctx, in.args[0], in.args[1:], in.stdout, in.stderr)
			if err != nil {
				return err
			}
			return toolStatus(ctx, rustc.Become(ctx))
		}
	},
}

var stageCommand = &command{
	name:    cc.StageCommand,
	args:    "PLAN",
	summary: "Serve the stages of one compilation to the hook in the compiler",
	hidden:  true,
	setup: func(fs *flag.FlagSet) action {
		apart := fs.Bool("apart", false, "run the bundled passes in a process of their own")
		return func(ctx context.Context, in *invocation) error {
			if len(in.args) != 1 {
				return usagef("this command is for the hook's own use")
			}
			self.GCHeadroom(hostHeadroom)
			passes := bundled.Passes()
			if *apart {
				passes = nil
			}
			return toolStatus(context.WithoutCancel(ctx), cc.ServeStages(ctx, in.args[0], passes, in.stderr))
		}
	},
}

// buildFlags holds the flags of llpass cc and llpass cargo.
type buildFlags struct {
	selection     *selection
	host          *hostFlags
	debug         *inspect.Settings
	alwaysReplace bool
}

func addBuildFlags(fs *flag.FlagSet) *buildFlags {
	f := &buildFlags{selection: addSelection(fs), host: addHostFlags(fs), debug: addDebugFlags(fs)}
	f.host.inBuild = true
	fs.BoolVar(&f.host.settings.VerifyEach, "verify-each", false, "parse and verify each function afresh after every step")
	fs.BoolVar(&f.alwaysReplace, "always-replace", false, "hand the module back to the compiler after each stage, changed or not")
	return f
}

func (f *buildFlags) launcher(stderr io.Writer) (*cc.Launcher, error) {
	config, chosen, err := f.host.choose(f.selection)
	if err != nil {
		return nil, err
	}
	l := &cc.Launcher{Pipeline: chosen, ConfigFile: f.host.configPath(), Inspect: f.debug, AlwaysReplace: f.alwaysReplace, Stderr: stderr}
	if l.Host, err = f.host.options(config); err != nil {
		return nil, err
	}
	if l.Llpass, err = os.Executable(); err != nil {
		return nil, fmt.Errorf("cannot find the llpass binary, which the compiler must start: %w", err)
	}
	l.Named = f.selection.passes != nil || f.selection.name != ""
	l.Stock = !l.Named
	if l.Stock && l.ConfigFile != "" {
		stock := llpass.Stock()
		l.Stock = reflect.DeepEqual(chosen, stock.Pipelines[stock.Default])
	}
	if _, foreign := findForBuild(); foreign != "" && f.host.namedConfig() == "" {
		l.Caveats = append(l.Caveats, fmt.Sprintf("%s belongs to another user, so it is not read; -config or LLPASS_CONFIG can name it", foreign))
	}
	return l, nil
}

// stepsAt returns the steps that a build runs at a stage, or for "" those that run outside a build.
func stepsAt(p pipeline.Pipeline, stage string) ([]pipeline.Step, error) {
	before, middle, after := p.Stages()
	stages := map[string][]pipeline.Step{"": p.Steps, "before": before, "middle": middle, "after": after, "all": p.BuildSteps()}
	steps, ok := stages[stage]
	if !ok {
		return nil, usagef("bad value %q for -stage: want before, middle, after or all", stage)
	}
	return steps, nil
}

// toolStatus makes llpass exit as a compiler did.
func toolStatus(ctx context.Context, err error) error {
	if status, ok := errors.AsType[cc.ExitError](err); ok && ctx.Err() == nil {
		return exitStatus(status)
	}
	return err
}
