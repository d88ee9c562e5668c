// Package pass describes a transformation or an analysis of IR.
//
// A [Pass] is a plain value that knows no driver. The same one can be served as
// a plugin by package plugin, and tested by package passtest:
//
//	var limit = pass.Int("limit", 8, "the widest shift to make")
//
//	var Pass = &pass.Pass{Name: "udivshift", Doc: "turn udiv into lshr", Options: []pass.Option{limit}, Func: run}
//
//	func run(c *pass.Context, f *ir.Func) error { ... limit.Get(c) ... }
//
// A pass reports no "changed" flag and invalidates nothing. It runs on many
// functions at once, so it keeps no state outside the call.
package pass

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/llpass/llpass/framework/ir"
)

// A Pass has a name and exactly one of Func and Module.
type Pass struct {
	// Name is what pipelines call the pass, and what its remarks go under.
	Name string

	// Aliases are other names for pipelines to use.
	Aliases []string

	// Doc says what the pass does, in one line.
	Doc string

	// Options are the settings that a pipeline may give.
	Options []Option

	// Func is called for each function with a body. It sees the module's
	// globals and declarations, but no other body. An error fails the run.
	Func func(*Context, *ir.Func) error

	// Module is called once, with every body. Steps before it finish first,
	// and it uses one core, so prefer Func.
	Module func(*Context, *ir.Module) error

	// NeedsDebugInfo makes the text of debug nodes available to [ir.Meta.Text],
	// at the price of sending them to the plugin.
	NeedsDebugInfo bool

	// Required makes the pass run on optnone functions too.
	Required bool

	// LoopsOnly promises that Func does nothing to a function whose blocks form
	// no cycle, so that a build need not even parse such a function for it.
	LoopsOnly bool
}

// A Step is a pass with its options set. It may run on many functions at once.
// Drivers make steps; a pass has no need to.
type Step struct {
	pass   *Pass
	values map[string]any
}

// Configure checks the pass and the options, which are given as text by name.
func (p *Pass) Configure(options map[string]string) (*Step, error) {
	if p.Name == "" {
		return nil, errors.New("a pass has no name")
	}
	if (p.Func == nil) == (p.Module == nil) {
		return nil, fmt.Errorf("pass %s must have exactly one of Func and Module", p.Name)
	}
	s := &Step{pass: p, values: map[string]any{}}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		i := slices.IndexFunc(p.Options, func(o Option) bool { return o.Name() == name })
		if i < 0 {
			return nil, fmt.Errorf("pass %s has no option %q", p.Name, name)
		}
		value, err := p.Options[i].parse(options[name])
		if err != nil {
			return nil, fmt.Errorf("option %s of pass %s: %w", name, p.Name, err)
		}
		s.values[name] = value
	}
	return s, nil
}

// A Request says what a driver wants to hear from a run.
type Request struct {
	// Remarks asks for Result.Remarks.
	Remarks bool
	// Output, if set, takes what the pass prints, in place of Result.Output.
	Output io.Writer
}

// A Result is what a run reported.
type Result struct {
	Remarks  []Remark
	Counters []Counter // in the order of their first use
	Output   []byte    // from [Context.Printf]
}

// runs spares an allocation for each step on each function.
var runs = sync.Pool{New: func() any { return new(run) }}

func (r *run) recycle() {
	*r = run{}
	runs.Put(r)
}

// RunFunc runs a function pass on f, and leaves f normalised. It does not verify f.
func (s *Step) RunFunc(f *ir.Func, request Request) (Result, error) {
	if s.pass.Func == nil {
		return Result{}, fmt.Errorf("pass %s runs on whole modules", s.pass.Name)
	}
	r := runs.Get().(*run)
	defer r.recycle()
	r.step, r.request, r.fn, r.context.run = s, request, f, r
	err := s.pass.Func(&r.context, f)
	if err == nil {
		f.Normalize()
	}
	return r.result, err
}

// RunModule runs a module pass on m, or a function pass on each of m's functions.
func (s *Step) RunModule(m *ir.Module, request Request) (Result, error) {
	r := &run{step: s, request: request}
	c := &Context{run: r}
	if s.pass.Module != nil {
		if err := s.pass.Module(c, m); err != nil {
			return r.result, err
		}
		m.Normalize()
	}
	if s.pass.Func == nil {
		return r.result, nil
	}
	for f := range m.Funcs() {
		if s.pass.Required || !f.Attrs().Has("optnone") {
			r.fn = f
			if err := s.pass.Func(c, f); err != nil {
				return r.result, fmt.Errorf("function @%s: %w", f.Name(), err)
			}
		}
		f.Normalize()
	}
	return r.result, nil
}
