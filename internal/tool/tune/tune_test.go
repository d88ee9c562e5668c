package tune_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/bench"
	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
	"github.com/llpass/llpass/internal/tool/tune"
)

// program prints a letter after a loop that mem2reg, licm and loop-rotate each shorten.
const program = `declare i32 @putchar(i32)
define i32 @victim(i32 %%x) {
entry:
  %%i = alloca i32
  store i32 0, ptr %%i
  br label %%loop
loop:
  %%n = load i32, ptr %%i
  %%more = icmp ult i32 %%n, %d
  br i1 %%more, label %%body, label %%exit
body:
  %%step = xor i32 %%x, 65
  %%next = add i32 %%n, %%step
  store i32 %%next, ptr %%i
  br label %%loop
exit:
  %%letter = udiv i32 130, %d
  ret i32 %%letter
}
define i32 @main() {
  %%letter = call i32 @victim(i32 64)
  call i32 @putchar(i32 %%letter)
  ret i32 0
}
`

// options returns a search over the programs a and b, with c held out. The pass
// halve changes the output of those whose divisor is even.
func options(t *testing.T, start string, divisors ...int) tune.Options {
	t.Helper()
	files := fstest.MapFS{}
	for i, divisor := range append(divisors, 1, 1, 1)[:3] {
		name := string(rune('a' + i))
		files[name+".ll"] = &fstest.MapFile{Data: fmt.Appendf(nil, program, 20+i, divisor)}
		files[name+".out"] = &fstest.MapFile{Data: []byte{byte(130 / divisor)}}
	}
	programs, err := suite.LoadFS(files)
	if err != nil {
		t.Fatal(err)
	}
	steps, err := pipeline.Parse(start)
	if err != nil {
		t.Fatal(err)
	}
	return tune.Options{
		Programs: programs, Start: pipeline.Pipeline{Steps: steps}, Try: passes("mem2reg", "licm", "loop-rotate", "simplifycfg"),
		Objective: tune.Instructions, Trials: 32, Seed: 1, State: filepath.Join(t.TempDir(), "run.state"),
		Measure: measure.Options{Host: host.Options{Config: llpass.Stock(), Bundled: []string{testenv.Llpass(t), "serve"}}},
	}
}

func passes(names ...string) (steps []pipeline.Step) {
	for _, name := range names {
		steps = append(steps, pipeline.Step{Pass: name})
	}
	return steps
}

func run(t *testing.T, o tune.Options) (steps string, history *tune.History) {
	t.Helper()
	result, err := tune.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	config, err := pipeline.Decode("tuned.toml", result.TOML("tuned"))
	if err != nil {
		t.Fatal(err)
	}
	if history, err = tune.ReadHistory(o.State); err != nil {
		t.Fatal(err)
	}
	return pipeline.Format(config.Pipelines[config.Default].Steps), history
}

func wantError(t *testing.T, o tune.Options, part string) {
	t.Helper()
	if _, err := tune.Run(t.Context(), o); err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want %q", err, part)
	}
}

func TestFindsUsefulStepsAndDropsIdleOnes(t *testing.T) {
	steps, history := run(t, options(t, "dce,repeat<2>(dce)"))
	if !strings.Contains(steps, "licm") || !strings.Contains(steps, "loop-rotate") || strings.Contains(steps, "repeat") {
		t.Errorf("the winner is %s", steps)
	}
	if len(history.Trials) != 33 || !slices.ContainsFunc(history.Trials, func(trial tune.Trial) bool { return trial.Score < 0.6 }) {
		t.Errorf("the trials are %+v", history.Trials)
	}
}

func TestKeepsAStepThatOnlyAHeldOutProgramNeeds(t *testing.T) {
	o := options(t, "udiv-shift<limit=1>", 3, 3, 2)
	o.Measure.Host.Plugins = []string{testenv.Build(t, "./internal/testing/testplugin")}
	if steps, _ := run(t, o); !strings.Contains(steps, "udiv-shift") || strings.Contains(steps, "limit") {
		t.Errorf("the winner is %s", steps)
	}
}

func TestResumesAsIfNeverStopped(t *testing.T) {
	want, whole := run(t, options(t, ""))

	o := options(t, "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o.Progress = func(stage string, _, _ int) {
		if strings.HasPrefix(stage, "16 trials") {
			stop()
		}
	}
	if _, err := tune.Run(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted run gave %v", err)
	}
	var log []string
	o.Progress, o.Log = nil, func(line string) { log = append(log, line) }
	got, resumed := run(t, o)
	if got != want || !reflect.DeepEqual(resumed.Trials, whole.Trials) || log[0] != "resuming after 16 trials" {
		t.Errorf("got %s, want %s; the log is %q", got, want, log)
	}

	// With no time left, all that was found is still there.
	o.Trials, o.Budget = 0, time.Nanosecond
	if got, again := run(t, o); got != want || len(again.Trials) != len(whole.Trials) {
		t.Errorf("got %s after %d trials, want %s", got, len(again.Trials), want)
	}
	o.Seed++
	wantError(t, o, "differs in its seed")
}

func TestRejectsWhatChangesOutput(t *testing.T) {
	o := options(t, "", 2, 2, 2)
	o.Measure.Host.Plugins = []string{testenv.Build(t, "./internal/testing/testplugin")}
	o.Try = passes("halve", "mem2reg")
	steps, history := run(t, o)
	rejected := 0
	for _, trial := range history.Trials {
		if strings.Contains(trial.Steps, "halve") != (trial.Rejected != "") {
			t.Errorf("%s: rejected is %q", trial.Steps, trial.Rejected)
		}
		rejected += min(len(trial.Rejected), 1)
	}
	if steps != "mem2reg" || rejected == 0 {
		t.Errorf("the winner is %s, after %d rejections", steps, rejected)
	}
}

func TestFailsIfTheWinnerBreaksAHeldOutProgram(t *testing.T) {
	o := options(t, "", 3, 3, 2)
	o.Measure.Host.Plugins = []string{testenv.Build(t, "./internal/testing/testplugin")}
	o.Try = passes("halve", "mem2reg")
	o.Trials = 8
	// Among the searched programs halve does nothing, so it rides along with mem2reg for some seed.
	for o.Seed = range uint64(40) {
		o.State = filepath.Join(t.TempDir(), "run.state")
		if _, err := tune.Run(t.Context(), o); err != nil {
			if !strings.Contains(err.Error(), "under the best pipeline: c: ") {
				t.Fatal(err)
			}
			return
		}
	}
	t.Error("no winner broke the held-out program")
}

func TestLimits(t *testing.T) {
	o := options(t, "mem2reg,pipeline<cleanup>")
	o.Try, o.Limits = passes("dfa-jump-threading"), map[string]float64{tune.Size: 0}
	programs, err := suite.LoadFS(bench.Programs())
	if err != nil {
		t.Fatal(err)
	}
	o.Programs = slices.DeleteFunc(programs, func(p *suite.Program) bool { return p.Name != "tokens" })
	steps, history := run(t, o)
	overLimit := func(trial tune.Trial) bool { return trial.Score < 1 && strings.HasPrefix(trial.Rejected, "size is +") }
	if strings.Contains(steps, "dfa") || !slices.ContainsFunc(history.Trials, overLimit) {
		t.Errorf("the winner is %s, of %+v", steps, history.Trials)
	}
}

func TestOtherObjectives(t *testing.T) {
	o := options(t, "")
	o.Objective, o.Try = tune.Size, passes("mem2reg")
	if steps, _ := run(t, o); steps != "mem2reg" {
		t.Errorf("the smallest is %s", steps)
	}

	o = options(t, "mem2reg")
	o.Objective, o.Limits, o.Trials = tune.Time, map[string]float64{tune.Instructions: 0}, 8
	if steps, history := run(t, o); !strings.Contains(steps, "mem2reg") || history.Trials[0].Results[0].Time == 0 {
		t.Errorf("the quickest is %s, of %+v", steps, history.Trials)
	}
}

func TestBadOptions(t *testing.T) {
	for part, spoil := range map[string]func(*tune.Options){
		`no program "d"`:     func(o *tune.Options) { o.HoldOut = []string{"d"} },
		"no program is left": func(o *tune.Options) { o.HoldOut = []string{"a", "b", "c"} },
		"nonesuch":           func(o *tune.Options) { o.Try = passes("nonesuch") },
		"missing":            func(o *tune.Options) { o.State = filepath.Join(t.TempDir(), "missing", "run.state") },
	} {
		o := options(t, "")
		spoil(&o)
		wantError(t, o, part)
	}
}

func TestReadsVersion1(t *testing.T) {
	history, err := tune.ReadHistory("testdata/v1.state")
	if err != nil {
		t.Fatal(err)
	}
	first, last := history.Trials[0], history.Trials[len(history.Trials)-1]
	if history.Objective != "insts" || history.Spent == 0 || history.Setup["seed"] != "1" || len(history.Trials) != 4 ||
		first.Steps != "mem2reg" || first.Score != 1 || first.Results[0].Instructions == 0 || last.Score == 0 {
		t.Errorf("got %+v", history)
	}
}

func TestSaysThatAnotherReleaseCannotResume(t *testing.T) {
	o := options(t, "")
	const text = `{"format": "llpass tune", "version": 1, "objective": "insts", "setup": {"llpass version": "v0.0.1"}}`
	if err := os.WriteFile(o.State, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	wantError(t, o, "differs in its llpass version")
}

func TestLeavesOtherFilesAlone(t *testing.T) {
	for text, part := range map[string]string{
		"notes":          "is not a state file",
		`{"version": 1}`: "is not a state file",
		`{"format": "llpass tune", "version": 2, "trials": 7}`: "has version 2",
		`{"format": "llpass tune", "version": 1, "trials": 7}`: "is damaged",
	} {
		o := options(t, "")
		if err := os.WriteFile(o.State, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		wantError(t, o, part)
		if kept, _ := os.ReadFile(o.State); string(kept) != text {
			t.Errorf("%q became %q", text, kept)
		}
	}
}

func TestOnlyTunableOptionsChange(t *testing.T) {
	o := options(t, "udiv-shift", 2, 4, 8)
	o.Measure.Host.Plugins = []string{testenv.Build(t, "./internal/testing/testplugin")}
	o.Try = passes("udiv-shift")
	_, history := run(t, o)
	sets := func(option string) bool {
		return slices.ContainsFunc(history.Trials, func(trial tune.Trial) bool { return strings.Contains(trial.Steps, option) })
	}
	if !sets("limit=") || sets("quiet") {
		t.Errorf("the trials are %+v", history.Trials)
	}
}

func TestStateIsTiedToThePluginsContents(t *testing.T) {
	plugin, err := os.ReadFile(testenv.Build(t, "./internal/testing/testplugin"))
	if err != nil {
		t.Fatal(err)
	}
	o := options(t, "udiv-shift")
	o.Trials = 1
	install := func(contents []byte) {
		o.Measure.Host.Plugins = []string{filepath.Join(t.TempDir(), "plugin")}
		if err := os.WriteFile(o.Measure.Host.Plugins[0], contents, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	install(plugin)
	run(t, o)
	install(plugin) // elsewhere
	run(t, o)
	install(append(plugin, 0))
	wantError(t, o, "differs in its plugins")
}

func TestAFailureOfAnEarlierSittingIsTriedAgain(t *testing.T) {
	o := options(t, "")
	o.Trials = 8
	want, whole := run(t, o)
	killed := *whole
	killed.Trials = slices.Clone(whole.Trials)
	for i := range killed.Trials[1:] {
		killed.Trials[i+1] = tune.Trial{Steps: whole.Trials[i+1].Steps, Rejected: "a: was killed"}
	}
	text, err := json.Marshal(killed)
	if err = cmp.Or(err, os.WriteFile(o.State, text, 0o666)); err != nil {
		t.Fatal(err)
	}
	if got, resumed := run(t, o); got != want || !reflect.DeepEqual(resumed.Trials, whole.Trials) {
		t.Errorf("got %s, want %s; the trials are %+v", got, want, resumed.Trials)
	}
}

func TestModulesGetNoStagesThatWereNotMeasured(t *testing.T) {
	o := options(t, "")
	o.Start, o.Trials = llpass.Stock().Pipelines["speed"], 1
	result, err := tune.Run(t.Context(), o)
	if err != nil || len(result.Pipeline.Steps) == 0 || len(result.Pipeline.Before)+len(result.Pipeline.Middle) > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}
