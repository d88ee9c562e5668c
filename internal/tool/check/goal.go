package check

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/sys/proc"
)

// A goal is what a candidate must still do. It is passed in a file.
type goal struct {
	Key      string
	Call     string // to try first
	Args     []string
	MaxSteps int64
	Prove    bool // made-up calls are unlikely to show it
}

// A Reducer shrinks modules with llvm-reduce.
type Reducer struct {
	Host    *host.Host
	Plugins map[string]pipeline.Plugin
	// Test is a command that takes -config, a goal's file and a candidate, and succeeds if [MeetsGoal].
	Test     []string
	Progress io.Writer
}

// Reduce returns a small module that still shows the symptom, and the steps
// that cause it: only the guilty one, if that is known.
func (r Reducer) Reduce(ctx context.Context, request Request, symptom *Symptom) ([]byte, []pipeline.Step, error) {
	g := goal{Key: symptom.Key, Args: request.Args}
	if finding := symptom.Finding; finding != nil {
		request.Text, request.Steps = finding.Input, finding.Steps
		g.Call, g.Prove = finding.Call.String(), finding.isProved
		g.MaxSteps = 2*finding.Instructions + 10_000 // many candidates loop for ever
	}
	dir, remove, err := proc.Scratch()
	if err != nil {
		return nil, nil, err
	}
	defer remove()
	test, err := r.testCommand(dir, g, request.Steps)
	if err != nil {
		return nil, nil, err
	}
	request.Text, err = shrink(ctx, dir, request.Text, test, r.Progress)
	if err != nil || symptom.Finding == nil {
		return request.Text, request.Steps, err
	}
	// The call that shows the fault now goes into the file, which makes it a test for passtest.
	symptom, err = g.diagnose(ctx, r.Host, request)
	if symptom != nil && symptom.Finding != nil {
		request.Text = WithRunLine(request.Text, symptom.Finding.Call)
	}
	return request.Text, request.Steps, err
}

// testCommand writes to dir what the test needs, and returns its command line.
func (r Reducer) testCommand(dir string, g goal, steps []pipeline.Step) ([]string, error) {
	encoded, err := json.Marshal(g)
	if err != nil {
		return nil, err
	}
	goalFile, configFile := filepath.Join(dir, "goal.json"), filepath.Join(dir, replay.ConfigFile)
	return append(slices.Clone(r.Test), "-config="+configFile, goalFile), cmp.Or(
		os.WriteFile(goalFile, encoded, 0o666),
		os.WriteFile(configFile, replay.Config(r.Plugins, "", steps).Encode(), 0o666),
	)
}

// MeetsGoal reports whether the request's module still goes wrong as the file that a Reducer wrote says.
func MeetsGoal(ctx context.Context, h *host.Host, request Request, goalFile string) (bool, error) {
	var g goal
	encoded, err := os.ReadFile(goalFile)
	if err = cmp.Or(err, json.Unmarshal(encoded, &g)); err != nil {
		return false, err
	}
	symptom, err := g.diagnose(ctx, h, request)
	return symptom != nil && symptom.Key == g.Key, err
}

func (g goal) diagnose(ctx context.Context, h *host.Host, request Request) (*Symptom, error) {
	request.Args, request.MaxSteps = g.Args, g.MaxSteps
	if !g.Prove {
		request.ProofTime = 0
	}
	if call, err := refine.ParseCall(g.Call); err == nil {
		request.Text = WithRunLine(request.Text, call)
	}
	return Diagnose(ctx, h, request, IsMiscompile(g.Key))
}
