package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/check"
)

var reduceCommand = &command{
	name:    "reduce",
	args:    "FILE|REPRODUCER [-- ARGS]",
	summary: "Shrink a module on which a pass fails or changes behaviour",
	help: `REPRODUCER is a folder that llpass opt, check or prove has saved. The work is done by
llvm-reduce, which must be installed. For a pass that hangs, give a short -timeout.`,
	passFlags: true,
	setup: func(fs *flag.FlagSet) action {
		f := &reduceFlags{checkFlags: addCheckFlags(fs, addWorkFlags(fs))}
		fs.StringVar(&f.output, "o", "reduced.ll", "write the result to this `file`")
		fs.BoolVar(&f.verbose, "v", false, "show llvm-reduce's progress")
		return f.run
	},
}

// reduceTestCommand is what llvm-reduce runs on each candidate.
var reduceTestCommand = &command{
	name:    "reduce-test",
	args:    "GOAL FILE",
	summary: "Succeed if a module still goes wrong as a goal says",
	hidden:  true,
	setup:   func(fs *flag.FlagSet) action { return addCheckFlags(fs, addWorkFlags(fs)).testCandidate },
}

type reduceFlags struct {
	*checkFlags
	output  string
	verbose bool
}

func (f *reduceFlags) run(ctx context.Context, in *invocation) error {
	if len(in.args) != 1 {
		return usagef("reduce takes one file or folder")
	}
	path := in.args[0]
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		f.host.configFile, path = cmp.Or(f.host.configFile, filepath.Join(path, replay.ConfigFile)), filepath.Join(path, replay.InputFile)
	}
	h, err := f.prepare(ctx, in)
	if h != nil {
		defer h.Close()
	}
	if err != nil {
		return err
	}
	f.request.Name = llvmtool.InputName(path)
	if f.request.Text, err = llvmtool.ReadIR(ctx, path, in.stdin); err != nil {
		return err
	}
	symptom, err := check.Diagnose(ctx, h, f.request, true)
	if err != nil {
		return err
	}
	if symptom == nil {
		return fmt.Errorf("there is nothing to reduce: no pass fails on %s, and llpass check finds no difference", f.request.Name)
	}
	fmt.Fprintf(in.stderr, "reducing: %s\n", text.Printable(symptom.Description))
	lines := bytes.Count(f.request.Text, []byte("\n"))
	self, err := os.Executable()
	if err != nil {
		return err
	}
	reducer := check.Reducer{
		Host: h, Plugins: f.config.Plugins, Progress: io.Discard,
		Test: append([]string{self, reduceTestCommand.name}, f.pluginFlags()...),
	}
	if f.verbose {
		reducer.Progress = in.stderr
	}
	small, steps, err := reducer.Reduce(ctx, f.request, symptom)
	if err != nil {
		return err
	}
	if f.output == "-" {
		_, err = in.stdout.Write(small)
	} else {
		err = files.WriteBytes(f.output, small)
	}
	if err == nil {
		fmt.Fprintf(in.stderr, "%s: %d lines, from %d; it goes wrong with -passes=%s\n",
			f.output, bytes.Count(small, []byte("\n")), lines, pipeline.Format(steps))
	}
	return err
}

func (f *checkFlags) testCandidate(ctx context.Context, in *invocation) error {
	if len(in.args) != 2 {
		return usagef("reduce-test is for llpass reduce to run")
	}
	text, err := llvmtool.ReadIR(ctx, in.args[1], in.stdin)
	if err != nil {
		return err
	}
	h, err := f.prepare(ctx, in)
	if h != nil {
		defer h.Close()
	}
	if err != nil {
		return err
	}
	f.request.Text = text
	meets, err := check.MeetsGoal(ctx, h, f.request, in.args[0])
	if err == nil && !meets {
		return exitStatus(1)
	}
	return err
}
