package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/sys/self"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
)

// openMeter picks the counter that tells most: valgrind, which counts by
// function, then perf, and only then the interpreter, which builds nothing for real.
func (t *tuner) openMeter(ctx context.Context) (err error) {
	o := t.Measure
	canBuild := !slices.ContainsFunc(t.Programs, func(p *suite.Program) bool { return suite.LanguageOf(p.File) == suite.IR })
	counters := []string{o.Counter}
	switch {
	case canBuild && o.Counter == "":
		counters = []string{measure.Valgrind, measure.Perf, ""}
	case canBuild && o.Counter == measure.Machine:
		counters = []string{measure.Valgrind, measure.Machine}
	}
	for _, o.Counter = range counters {
		o.ByFunction = canBuild && o.Counter == measure.Valgrind
		o.Mangled = o.ByFunction
		if t.meter, err = measure.New(ctx, t.Programs, o); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	t.tunesBuild = canBuild && t.meter.CountsMachine()
	if canBuild && !t.tunesBuild && t.Measure.Counter == "" {
		t.Log("with neither valgrind nor perf, only steps are tuned, on the programs' IR")
	}
	if _, limited := t.Limits[Cycles]; (limited || t.Objective == Cycles) && !t.meter.CountsMachine() {
		t.meter.Close()
		return errors.New("cycles need a counter of machine instructions: use -counter=machine")
	}
	return nil
}

// startingPlan writes out the pipelines that Start includes, and returns the steps to tune.
func (t *tuner) startingPlan(ctx context.Context) (_ plan, err error) {
	lists := []*[]pipeline.Step{&t.Start.Steps}
	tuned := &t.Start.Steps
	if t.tunesBuild {
		t.Start.Before, t.Start.Middle, t.Start.After = t.Start.Stages()
		lists, tuned = []*[]pipeline.Step{&t.Start.Before, &t.Start.Middle, &t.Start.After}, &t.Start.Middle
		t.Start.Recipe.Files = slices.Clone(t.Start.Recipe.Files)
		for i := range t.Start.Recipe.Files {
			lists = append(lists, &t.Start.Recipe.Files[i].Middle, &t.Start.Recipe.Files[i].After)
		}
	}
	for _, steps := range lists {
		if *steps, err = t.Measure.Host.Config.Expand(*steps); err != nil {
			return plan{}, err
		}
		if err := t.meter.Host().Check(ctx, *steps); err != nil {
			return plan{}, err
		}
	}
	return plan{steps: *tuned}, nil
}

// whatToTry sorts Try into the choices that may be made, and an editor of steps.
func (t *tuner) whatToTry(ctx context.Context) (*editor, error) {
	var known []*choice
	if t.Space != nil {
		known = t.Space.choices
	}
	isNamed := func(c *choice) bool {
		return slices.ContainsFunc(t.Try, func(s pipeline.Step) bool { return s.Pass == c.name })
	}
	for _, c := range known {
		if t.tunesBuild && (isNamed(c) || t.Try == nil && slices.Contains(c.objectives, t.Objective)) {
			t.choices = append(t.choices, c)
		}
	}

	steps := slices.DeleteFunc(slices.Clone(t.Try), func(s pipeline.Step) bool {
		return slices.ContainsFunc(t.choices, func(c *choice) bool { return c.name == s.Pass })
	})
	if t.Try == nil {
		steps = t.allPasses(ctx)
	}
	for _, step := range steps {
		if slices.ContainsFunc(known, func(c *choice) bool { return c.name == step.Pass }) {
			return nil, fmt.Errorf("%s is a choice of a real build, which needs sources or a build command, and a counter of machine instructions", step.Pass)
		}
	}
	steps, err := t.Measure.Host.Config.Expand(steps)
	if err = cmp.Or(err, t.meter.Host().Check(ctx, steps)); err != nil {
		return nil, err
	}
	if len(steps)+len(t.choices) == 0 {
		return nil, errors.New("there is no pass to try")
	}
	var passes []host.PassInfo
	for _, step := range steps {
		if info, err := t.meter.Host().Lookup(ctx, step.Pass); step.Pass != "" && err == nil {
			passes = append(passes, info)
		}
	}
	return newEditor(t.Seed, steps, passes), nil
}

func (t *tuner) allPasses(ctx context.Context) []pipeline.Step {
	passes, err := t.meter.Host().Passes(ctx)
	if err != nil {
		t.Log(fmt.Sprintf("leaving out a plugin: %s", firstLine(err)))
	}
	var steps []pipeline.Step
	for _, p := range passes {
		if p.Name != "verify" && !strings.HasPrefix(p.Name, "print<") {
			steps = append(steps, pipeline.Step{Pass: p.Name})
		}
	}
	return steps
}

// resume takes up the state file, or starts one with the measurements of the starting pipeline.
func (t *tuner) resume(ctx context.Context, start plan, before *whole, editor *editor) error {
	t.best = newCandidate(start)
	t.best.trial.Score, t.best.trial.Results = 1, before.results[:len(t.searched)]
	setup, err := t.describeSetup(ctx, before, editor)
	if err != nil {
		return err
	}
	if t.history, err = openHistory(t.State, t.Objective, setup, len(t.searched)); err != nil {
		return err
	}
	if len(t.history.Trials) == 0 {
		t.history.put(t.best.trial)
	} else {
		t.resumedAfter = len(t.history.Trials) - 1
		t.Log(fmt.Sprintf("resuming after %d trials", t.resumedAfter))
	}
	t.best.trial = t.history.Trials[0]
	t.visited[t.best.trial.key()] = true
	t.began = t.began.Add(-t.history.Spent)
	for _, trial := range t.history.Trials {
		t.remember(trial)
	}
	return t.save()
}

// describeSetup returns all that the trials depend on, and nothing that depends on where they are built.
func (t *tuner) describeSetup(ctx context.Context, before *whole, editor *editor) (map[string]string, error) {
	var programs, compilers []string
	for _, r := range before.runs[:len(t.searched)] {
		trained := suite.Program{Workload: *r.work}
		programs = append(programs, r.Name+"@"+r.build.Digest+"/"+trained.Fingerprint())
		compilers = append(compilers, fmt.Sprint(r.build.Compilers))
	}
	steps := slices.Concat(before.variant.Pipeline.Steps, before.variant.Pipeline.BuildSteps(), editor.pool)
	paths, err := t.meter.Host().Programs(ctx, steps)
	if err != nil {
		return nil, err
	}
	plugins, err := replay.Digest("", paths)
	if err != nil {
		return nil, err
	}
	space, _ := replay.Digest(describe(t.choices), nil)
	return map[string]string{
		"choices":  space,
		"compiler": strings.Join(slices.Compact(compilers), " "),
		"counter":  t.meter.Counter(),
		"limits":   fmt.Sprint(t.Limits),
		versionKey: self.Version(),
		"passes":   pipeline.Format(editor.pool),
		"pipeline": t.best.trial.Steps,
		"plugins":  plugins,
		"programs": strings.Join(programs, " "),
		"seed":     fmt.Sprint(t.Seed),
	}, nil
}
