package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/check"
)

var reduceCommand = &command{
	name:    "reduce",
	args:    "FILE|REPRODUCER [-- ARGS]",
	summary: "Shrink a module on which a pass fails or changes behaviour",
	help: `REPRODUCER is a folder that llpass opt or llpass check has saved. The work is done by
llvm-reduce, which must be installed. For a pass that hangs, give a short -timeout.`,
	passFlags: true,
	setup: func(fs *flag.FlagSet) action {
		f := &reduceFlags{checkFlags: addCheckFlags(fs)}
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
	setup:   func(fs *flag.FlagSet) action { return addCheckFlags(fs).testCandidate },
}

// A reduceGoal is what a candidate must still do. It is passed in a file.
type reduceGoal struct {
	Key      string
	Call     string // to try first
	Args     []string
	MaxSteps int64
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
		f.host.configFile, path = cmp.Or(f.host.configFile, filepath.Join(path, check.ConfigFile)), filepath.Join(path, check.InputFile)
	}
	f.host.settings.ReproducerDir, f.host.settings.SkipFailures = "", false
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
	fmt.Fprintf(in.stderr, "reducing: %s\n", symptom.Description)
	lines := bytes.Count(f.request.Text, []byte("\n"))
	small, err := f.shrink(ctx, h, symptom, in.stderr)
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
			f.output, bytes.Count(small, []byte("\n")), lines, pipeline.Format(f.request.Steps))
	}
	return err
}

// shrink narrows the request to the guilty step if that is known, and returns the reduced module.
func (f *reduceFlags) shrink(ctx context.Context, h *host.Host, symptom *check.Symptom, stderr io.Writer) ([]byte, error) {
	goal := reduceGoal{Key: symptom.Key, Args: f.request.Args}
	if finding := symptom.Finding; finding != nil {
		f.request.Text, f.request.Steps, goal.Call = finding.Input, finding.Steps, finding.Call.String()
		// Many candidates loop for ever.
		goal.MaxSteps = 2*finding.Instructions + 10_000
	}
	dir, remove, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	test, err := f.testCommand(dir, goal)
	if err != nil {
		return nil, err
	}
	if !f.verbose {
		stderr = io.Discard
	}
	small, err := check.Shrink(ctx, dir, f.request.Text, test, stderr)
	if err != nil || symptom.Finding == nil {
		return small, err
	}
	// The call that shows the fault now goes into the file, which makes it a test for passtest.
	if symptom, err = f.diagnose(ctx, h, goal, small); symptom != nil && symptom.Finding != nil {
		small = check.WithRunLine(small, symptom.Finding.Call)
	}
	return small, err
}

// testCommand writes to dir what reduce-test needs, and returns its command line.
func (f *reduceFlags) testCommand(dir string, goal reduceGoal) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(goal)
	if err != nil {
		return nil, err
	}
	goalFile, configFile := filepath.Join(dir, "goal.json"), filepath.Join(dir, check.ConfigFile)
	test := append([]string{self, reduceTestCommand.name, "-reproducer-dir=", "-config=" + configFile}, f.pluginFlags()...)
	return append(test, goalFile), cmp.Or(
		os.WriteFile(goalFile, encoded, 0o666),
		os.WriteFile(configFile, check.Config(f.config, "", f.request.Steps).Encode(), 0o666),
	)
}

func (f *checkFlags) diagnose(ctx context.Context, h *host.Host, goal reduceGoal, text []byte) (*check.Symptom, error) {
	request := f.request
	request.Text, request.Args, request.MaxSteps = text, goal.Args, goal.MaxSteps
	if call, err := refine.ParseCall(goal.Call); err == nil {
		request.Text = check.WithRunLine(text, call)
	}
	return check.Diagnose(ctx, h, request, check.IsMiscompile(goal.Key))
}

func (f *checkFlags) testCandidate(ctx context.Context, in *invocation) error {
	if len(in.args) != 2 {
		return usagef("reduce-test is for llpass reduce to run")
	}
	var goal reduceGoal
	encoded, err := os.ReadFile(in.args[0])
	if err = cmp.Or(err, json.Unmarshal(encoded, &goal)); err != nil {
		return err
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
	symptom, err := f.diagnose(ctx, h, goal, text)
	if err == nil && (symptom == nil || symptom.Key != goal.Key) {
		return exitStatus(1)
	}
	return err
}
