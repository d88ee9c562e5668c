// Package pipeline turns TOML files and -passes strings into plain data.
//
// It knows no pass: names and options are checked by the host that runs them.
package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/text"
)

// Limits, far above real use, past which input is refused.
const (
	maxText   = 1 << 20   // bytes of a TOML file or a -passes string
	maxDepth  = 32        // nesting of brackets, repeats and pipelines
	maxSteps  = 10_000    // steps of a pipeline, once those it includes are written out
	maxRepeat = 1000      // turns of one repeat
	maxRuns   = 1_000_000 // runs of passes on one function, if every repeat takes all its turns
)

// defaultRepeat is the number of turns of a repeat that gives no max.
const defaultRepeat = 8

// A Step is one of four things: a pass, another pipeline, a repeat, or a list
// of LLVM's own passes. Exactly one of Pass, Pipeline, Repeat and LLVM is set.
type Step struct {
	// Pass is the name or an alias of a pass.
	Pass string
	// Options are the options of Pass. "no-x": "true" turns the boolean option x off.
	Options map[string]string

	// Pipeline names a pipeline whose steps run here.
	Pipeline string

	// Repeat holds steps that run on each function until they change nothing.
	Repeat []Step
	// Max is the most turns that Repeat takes; 0 means 8.
	Max int

	// LLVM is a -passes string for LLVM's opt.
	LLVM string

	// Functions, unless empty, is a regular expression (package regexp) that
	// limits the step to the functions whose names, without the @, contain a match.
	Functions string
}

// A Pipeline is a list of steps with a description.
type Pipeline struct {
	Description string
	// Steps run on a module outside a build. A file that gives none gets
	// Before, Middle and After, in that order.
	Steps []Step
	// Before, Middle and After place steps around LLVM's optimiser in a build.
	// A nil Middle stands for Steps, and an empty one for none.
	Before, Middle, After []Step
	Recipe                Recipe
}

// Stages returns the steps that a build runs before, in the middle of and
// after LLVM's optimiser. Steps run in the middle unless Middle is given.
func (p Pipeline) Stages() (before, middle, after []Step) {
	if p.Middle == nil {
		return p.Before, p.Steps, p.After
	}
	return p.Before, p.Middle, p.After
}

// A Plugin says how to start a program that serves passes.
type Plugin struct {
	// Command is a path, or a name to look for on PATH.
	Command string
	Args    []string
	// Timeout is how long the plugin may work without answering; 0 leaves that to the host.
	Timeout time.Duration
	// SHA256, unless empty, is the checksum in hexadecimal that Command must have.
	SHA256 string
}

// A Config is the contents of a pipelines.toml file.
type Config struct {
	// Default names the pipeline to run when the user chooses none.
	Default   string
	Plugins   map[string]Plugin
	Pipelines map[string]Pipeline
}

// With returns c with everything in other added. Where both define a name,
// other wins.
func (c *Config) With(other *Config) *Config {
	merged := &Config{Plugins: map[string]Plugin{}, Pipelines: map[string]Pipeline{}}
	for _, from := range []*Config{c, other} {
		if from.Default != "" {
			merged.Default = from.Default
		}
		maps.Copy(merged.Plugins, from.Plugins)
		maps.Copy(merged.Pipelines, from.Pipelines)
	}
	return merged
}

// Lookup returns the pipeline with the given name. The error for an unknown
// one suggests the nearest.
func (c *Config) Lookup(name string) (Pipeline, error) {
	p, ok := c.Pipelines[name]
	if !ok {
		return p, fmt.Errorf("unknown pipeline %q%s", name, text.Hint(name, sortedKeys(c.Pipelines)))
	}
	return p, nil
}

// Expand returns steps with each included pipeline written out and each Max
// filled in. A pipeline included with a function filter becomes a repeat of one
// turn with that filter.
func (c *Config) Expand(steps []Step) ([]Step, error) {
	e := expander{config: c, filters: map[string]bool{}}
	return e.steps(steps, 0, 1)
}

type expander struct {
	config      *Config
	open        []string // the pipelines being expanded, outermost first
	count, runs int
	filters     map[string]bool // those that have been checked
}

// steps expands a list that is nested depth deep and may run turns times.
func (e *expander) steps(steps []Step, depth, turns int) ([]Step, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("steps nest deeper than the limit of %d", maxDepth)
	}
	var out []Step
	for _, s := range steps {
		if e.count++; e.count > maxSteps {
			return nil, fmt.Errorf("the pipeline has more steps than the limit of %d", maxSteps)
		}
		if e.runs += turns; e.runs > maxRuns {
			return nil, fmt.Errorf("nested repeats may run more steps than the limit of %d", maxRuns)
		}
		if err := e.check(s); err != nil {
			return nil, err
		}
		var err error
		switch {
		case s.Pipeline != "":
			var inner []Step
			if inner, err = e.include(s.Pipeline, depth, turns); s.Functions == "" || len(inner) == 0 {
				out = append(out, inner...)
			} else {
				out = append(out, Step{Repeat: inner, Max: 1, Functions: s.Functions})
			}
		case s.Repeat != nil:
			s.Max = s.turns()
			if s.Repeat, err = e.steps(s.Repeat, depth+1, turns*s.Max); len(s.Repeat) > 0 {
				out = append(out, s)
			}
		default:
			out = append(out, s)
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// check compiles each filter once, however often its pipeline is included.
func (e *expander) check(s Step) error {
	if e.filters[s.Functions] {
		s.Functions = ""
	}
	e.filters[s.Functions] = true
	return s.check()
}

func (e *expander) include(name string, depth, turns int) ([]Step, error) {
	if i := slices.Index(e.open, name); i >= 0 {
		return nil, fmt.Errorf("pipeline %q includes itself: %s -> %[1]s", name, strings.Join(e.open[i:], " -> "))
	}
	p, err := e.config.Lookup(name)
	if err != nil {
		return nil, err
	}
	e.open = append(e.open, name)
	defer func() { e.open = e.open[:len(e.open)-1] }()
	return e.steps(p.Steps, depth+1, turns)
}

func (s Step) turns() int {
	if s.Max == 0 {
		return defaultRepeat
	}
	return s.Max
}

// check reports a step that is malformed, whatever the steps inside it.
func (s Step) check() error {
	kinds := 0
	for _, set := range []bool{s.Pass != "", s.Pipeline != "", s.Repeat != nil, s.LLVM != ""} {
		if set {
			kinds++
		}
	}
	switch {
	case kinds != 1:
		return fmt.Errorf("a step needs exactly one of pass, pipeline, repeat and llvm, but has %d", kinds)
	case len(s.Options) > 0 && s.Pass == "":
		return fmt.Errorf("options go with pass only")
	case s.Max != 0 && s.Repeat == nil:
		return fmt.Errorf("max goes with repeat only")
	case s.Max < 0 || s.Max > maxRepeat:
		return errTurns
	}
	return checkFilter(s.Functions)
}

var errTurns = fmt.Errorf("a repeat takes from 1 to %d turns", maxRepeat)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
