package tune

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
)

// An attempt is one plan, built for some subjects.
type attempt struct {
	variant measure.Variant
	runs    []*run
	failure error
}

// A run is one subject's part of an attempt.
type run struct {
	*subject
	build  *measure.Build
	layout layout
	count  *count
}

// Whether a build takes the objects of earlier trials, or is what a user's will be.
const reuseObjects, fromScratch = true, false

// build returns an attempt for each plan. Subjects of one program share a build.
func (t *tuner) build(ctx context.Context, plans []plan, subjects []*subject, reuse bool) ([]*attempt, error) {
	attempts := make([]*attempt, len(plans))
	err := proc.Each(ctx, t.meter.Jobs(), len(plans), func(i int) error {
		a := &attempt{variant: measure.Variant{Compiler: t.Compiler}}
		attempts[i] = a
		if a.variant.Pipeline, a.failure = t.pipelineOf(ctx, plans[i]); a.failure == nil {
			a.failure = t.buildEach(ctx, a, subjects, reuse)
		}
		return nil
	})
	return attempts, err
}

func (t *tuner) buildEach(ctx context.Context, a *attempt, subjects []*subject, reuse bool) error {
	first := map[*suite.Program]*run{}
	var distinct []*run
	for _, s := range subjects {
		r := &run{subject: s}
		a.runs = append(a.runs, r)
		if first[s.Program] == nil {
			first[s.Program] = r
			distinct = append(distinct, r)
		}
	}
	err := proc.Each(ctx, t.meter.Jobs(), len(distinct), func(i int) error {
		if err := t.buildOne(ctx, distinct[i], a.variant, reuse); err != nil {
			return fmt.Errorf("%s: %w", text.Printable(distinct[i].Name), err)
		}
		return nil
	})
	for _, r := range a.runs {
		r.build, r.layout = first[r.Program].build, first[r.Program].layout
	}
	return err
}

func (t *tuner) buildOne(ctx context.Context, r *run, v measure.Variant, reuse bool) (err error) {
	if !reuse || !t.tunesBuild {
		r.build, err = t.meter.Build(ctx, r.Program, v)
		return err
	}
	log := t.newLog()
	defer os.Remove(log)
	if v.Env, err = t.objectStore(r.Program, log); err != nil {
		return err
	}
	if r.build, err = t.meter.Build(ctx, r.Program, v); err != nil {
		return err
	}
	compiled, err := cc.ReadCompiled(log)
	if v.Pipeline.Recipe.LTO == "" {
		r.layout = readLayout(compiled)
	}
	return err
}

func (t *tuner) newLog() string { return filepath.Join(t.dir, fmt.Sprint("log-", t.logs.Add(1))) }

// objectStore returns the environment of a program's store. Programs share none, as their headers may differ.
func (t *tuner) objectStore(p *suite.Program, log string) ([]string, error) {
	dir := filepath.Join(t.dir, fmt.Sprint("objects-", slices.Index(t.Programs, p)))
	return cc.ReuseObjects(dir, log), os.MkdirAll(dir, 0o700)
}

func discard(attempts ...*attempt) {
	for _, a := range attempts {
		for i := 0; a != nil && i < len(a.runs); i++ {
			if b := a.runs[i].build; b != nil {
				b.Discard()
			}
		}
	}
}

// pipelineOf returns what a plan runs, and nothing that is not measured.
func (t *tuner) pipelineOf(ctx context.Context, p plan) (pipeline.Pipeline, error) {
	if !t.tunesBuild {
		return pipeline.Pipeline{Steps: p.steps}, nil // builds run these in the middle
	}
	built := p.applyTo(t.Start)
	if !p.needsProfile() {
		return built, nil
	}
	var err error
	built.Recipe.Profile, err = t.profileFor(ctx, p)
	return built, err
}

// profiles holds the path of each profile that has been gathered, by the flags of its build.
type profiles struct {
	sync.Mutex
	paths map[string]string
}

// profileFor returns a profile of the searched programs. Only a plan's flags for
// the whole build can change the code that is instrumented; steps run after that.
func (t *tuner) profileFor(ctx context.Context, p plan) (string, error) {
	whole := plan{picks: slices.DeleteFunc(slices.Clone(p.picks), func(picked pick) bool { return picked.scope != wholeBuild })}
	recipe := whole.applyTo(t.Start).Recipe
	recipe.LTO, recipe.Profile = "", ""
	recipe.LinkFlags = t.Start.Recipe.LinkFlags
	key := strings.Join(recipe.Flags, "\x00")

	t.profiles.Lock()
	defer t.profiles.Unlock()
	if path, ok := t.profiles.paths[key]; ok {
		return path, nil
	}
	v := measure.Variant{Compiler: t.Compiler, Pipeline: pipeline.Pipeline{Recipe: recipe}}
	var programs []*suite.Program
	for _, s := range t.searched {
		programs = append(programs, s.Program)
	}
	var err error
	if len(programs) == 1 { // with a store, its sources are compiled on all cores
		v.Env, err = t.objectStore(programs[0], t.newLog())
	}
	path, failure := t.meter.Profile(ctx, programs, v)
	if err = cmp.Or(err, failure); err == nil {
		t.profiles.paths[key] = path
	}
	return path, err
}

// digests identifies the code that a plan gives each program.
func (t *tuner) digests(ctx context.Context, p plan) ([]string, error) {
	attempts, err := t.build(ctx, []plan{p}, t.everyone(), reuseObjects)
	defer discard(attempts...)
	if err != nil {
		return nil, err
	}
	if attempts[0].failure != nil {
		return nil, attempts[0].failure
	}
	var digests []string
	for _, r := range attempts[0].runs {
		digests = append(digests, r.build.Digest)
	}
	return digests, nil
}

// gist returns the first line of a build's failure, and the first error that a tool gave.
func gist(failure error) string {
	_, said, _ := strings.Cut(failure.Error(), "\n")
	for line := range strings.Lines(said) {
		if strings.Contains(line, "error") || strings.Contains(line, "llpass: ") || strings.Contains(line, "Unknown command line") {
			return firstLine(failure) + ": " + strings.TrimSpace(line)
		}
	}
	return firstLine(failure)
}
