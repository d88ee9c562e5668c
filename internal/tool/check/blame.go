package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/interp/refine"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/prove"
)

// A Finding is a change of behaviour, and its cause.
type Finding struct {
	Call         refine.Call
	Difference   string
	Instructions int64 // that the call took before

	// Pass is the first pass after which the call goes wrong, and Func the first function
	// whose change makes it so. Func is "" if a pass on the whole module changed several.
	Pass, Func string

	// Steps go wrong when they are run on Input.
	Input []byte
	Steps []pipeline.Step

	trial    trial
	isProved bool // the prover found it
}

var errFound = errors.New("found")

// blame runs the pipeline again step by step, and makes the finding's call after each.
func (c *checker) blame(f *Finding) error {
	f.Pass, f.Input, f.Steps = pipeline.Format(c.request.Steps), c.request.Text, c.request.Steps
	text, module := c.request.Text, c.before
	var guilty host.StepResult
	var changed []string
	_, err := c.host.Run(c.ctx, host.Request{Name: c.request.Name, Text: text, Steps: c.request.Steps, AfterStep: func(s *host.StepResult) error {
		if !slices.ContainsFunc(s.Funcs, func(r host.FuncResult) bool { return r.Changed }) {
			return nil
		}
		nextText, err := s.Module()
		if err != nil {
			return err
		}
		next, err := ir.Parse(c.request.Name+" (after "+s.Pass+")", nextText)
		if err != nil {
			return err
		}
		outcome := f.trial.on(c.newPair(module, next))
		if outcome.Verdict != refine.Differs && outcome.Verdict != refine.Same {
			outcome = f.trial.on(c.newPair(c.before, next))
		}
		if outcome.Verdict != refine.Differs {
			text, module = nextText, next
			return nil
		}
		guilty, f.Difference, changed = *s, outcome.Reason, suspects(module, next, outcome)
		return errFound
	}})
	if !errors.Is(err, errFound) {
		return err // if nil, the steps do not do the same every time, and all are to blame
	}
	f.Pass, f.Input, f.Steps = guilty.Pass, text, []pipeline.Step{guilty.Step}
	if guilty.Funcs[0].Name != "" {
		return c.blameFunction(f, module, changed)
	}
	if len(changed) == 1 {
		f.Func = changed[0]
	}
	return nil
}

// suspects returns the functions that changed and ran.
func suspects(before, after *ir.Module, outcome refine.Outcome) (names []string) {
	ran := map[string]bool{}
	for _, f := range outcome.After.Functions() {
		ran[f.Name] = true
	}
	for _, f := range prove.Changed(before, after) {
		if ran[f.Name()] {
			names = append(names, f.Name())
		}
	}
	return names
}

// blameFunction bisects for how many of the suspects the guilty step must change.
func (c *checker) blameFunction(f *Finding, before *ir.Module, suspects []string) (err error) {
	goesWrong := func(names []string) bool {
		result, runError := c.host.Run(c.ctx, host.Request{
			Name: c.request.Name, Text: f.Input, Steps: f.Steps,
			Allow: func(_, function string) bool { return slices.Contains(names, function) },
		})
		var after *ir.Module
		if runError == nil {
			after, runError = ir.Parse(c.request.Name, result.Bytes())
		}
		err = errors.Join(err, runError)
		return err != nil || f.trial.on(c.newPair(before, after)).Verdict == refine.Differs
	}
	if len(suspects) == 0 {
		return nil
	}
	last := sort.Search(len(suspects)-1, func(i int) bool { return goesWrong(suspects[:i+1]) })
	if f.Func = suspects[last]; utf8.ValidString(f.Func) && goesWrong(suspects[last:last+1]) {
		f.Steps[0].Functions = "^" + regexp.QuoteMeta(f.Func) + "$"
	}
	return err
}

// Save writes a reproducer to a folder within parent, and returns that.
// The configuration supplies the plugins.
func (f *Finding) Save(parent string, config *pipeline.Config) (string, error) {
	return replay.Save(parent, WithRunLine(f.Input, f.Call), replay.Config(config.Plugins, f.Culprit(), f.Steps))
}

// Culprit names the pass and the function.
func (f *Finding) Culprit() string {
	if f.Func == "" {
		return fmt.Sprintf("pass %s changes the behaviour of the module", f.Pass)
	}
	return fmt.Sprintf("pass %s changes the behaviour of @%s", f.Pass, f.Func)
}
