package pipeline

import (
	"fmt"
)

// Check reports an unknown default, and any pipeline that includes itself or
// an unknown one, or is too large. It takes time in line with the size of c.
func (c *Config) Check() error {
	if c.Default != "" {
		if _, err := c.Lookup(c.Default); err != nil {
			return fmt.Errorf("default: %w", err)
		}
	}
	m := measurer{config: c, known: map[string]extent{}}
	for _, name := range sortedKeys(c.Pipelines) {
		p := c.Pipelines[name]
		for _, steps := range [][]Step{{{Pipeline: name}}, p.BuildSteps()} {
			if m.steps(steps, 0).fits() {
				continue
			}
			if _, err := c.Expand(steps); err != nil { // which says what is wrong
				return fmt.Errorf("pipelines.%s: %w", name, err)
			}
		}
	}
	return nil
}

// An extent is what an expander would count for a list of steps.
type extent struct{ count, runs, depth int }

// unfit is the extent of steps that Expand refuses, whatever the reason.
var unfit = extent{count: maxSteps + 1}

func (e extent) fits() bool { return e.count <= maxSteps && e.runs <= maxRuns && e.depth <= maxDepth }

// A measurer finds extents, that of each pipeline only once.
type measurer struct {
	config *Config
	known  map[string]extent
}

func (m *measurer) steps(steps []Step, depth int) extent {
	if depth > maxDepth { // this also ends a cycle
		return unfit
	}
	var total extent
	for _, s := range steps {
		if s.check() != nil {
			return unfit
		}
		inner, turns := extent{depth: -1}, 1
		switch {
		case s.Pipeline != "":
			inner = m.pipeline(s.Pipeline, depth+1)
		case s.Repeat != nil:
			inner, turns = m.steps(s.Repeat, depth+1), s.turns()
		}
		total.count += 1 + inner.count
		total.runs += 1 + turns*inner.runs
		total.depth = max(total.depth, 1+inner.depth)
		if !total.fits() {
			return unfit
		}
	}
	return total
}

func (m *measurer) pipeline(name string, depth int) extent {
	p, exists := m.config.Pipelines[name]
	if !exists {
		return unfit
	}
	if _, measured := m.known[name]; !measured {
		m.known[name] = m.steps(p.Steps, depth)
	}
	return m.known[name]
}
