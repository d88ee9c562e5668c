package report

import (
	"context"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/text"
)

// A Trace follows one function through a pipeline.
type Trace struct {
	Module, Function string
	// Steps starts with the input.
	Steps []Step
}

// A Step is the function after one run of a pass.
type Step struct {
	Name                 string
	Instructions, Blocks int
	// Lines is empty if the step changed nothing.
	Lines          []Line
	Added, Removed int
	Remarks        []host.Remark
	// Graph is an image of the control-flow graph, or else NoGraph says why there is none.
	Graph   template.URL
	NoGraph string
}

// A Line is a line of IR. Its Class is "same", "added", "removed", or "gap" for lines left out.
type Line struct{ Class, Text string }

// Follow runs steps on a module, and records what each does to a function.
func Follow(ctx context.Context, h *host.Host, name string, text []byte, steps []pipeline.Step, function string) (*Trace, error) {
	t := &tracer{Trace: Trace{Module: name, Function: strings.TrimPrefix(function, "@")}}
	text, err := t.nameValues(text)
	if err != nil {
		return nil, err
	}
	if err := t.record(ctx, Step{Name: "input"}, text); err != nil {
		return nil, err
	}
	_, err = h.Run(ctx, host.Request{Name: name, Text: text, Steps: steps, Remarks: true, AfterStep: func(result *host.StepResult) (err error) {
		i := slices.IndexFunc(result.Funcs, func(f host.FuncResult) bool { return f.Name == t.Function || f.Name == "" })
		if i < 0 {
			return nil
		}
		step := Step{Name: result.Step.String()}
		for _, remark := range result.Funcs[i].Remarks {
			if remark.Func == t.Function {
				step.Remarks = append(step.Remarks, remark)
			}
		}
		var after []byte
		if result.Funcs[i].Changed {
			if after, err = result.Module(); err != nil {
				return err
			}
		}
		return t.record(ctx, step, after)
	}})
	return &t.Trace, err
}

type tracer struct {
	Trace
	text   string          // of the function, after the last step
	blocks map[string]bool // its labels
}

// nameValues gives names to the function's numbered values and blocks. Otherwise
// removing one would renumber the rest, and every line would differ.
func (t *tracer) nameValues(source []byte) ([]byte, error) {
	module, err := ir.Parse(t.Module, source)
	if err != nil {
		return nil, err
	}
	f := module.Func(t.Function)
	if f == nil {
		var names []string
		for f := range module.Funcs() {
			names = append(names, f.Name())
		}
		hint := text.Hint(t.Function, names)
		if i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, t.Function) }); hint == "" && i >= 0 {
			hint = fmt.Sprintf(" (did you mean %q?)", names[i]) // it may be mangled
		}
		return nil, fmt.Errorf("%s defines no function %q%s", t.Module, t.Function, hint)
	}
	for b := range f.Blocks() {
		if b.Name() == "" {
			b.SetName(fmt.Sprint("b", b.ID()))
		}
		for v := range b.Instrs() {
			if v.Name() == "" && v.Type() != ir.Void {
				v.SetName(fmt.Sprint("v", v.ID()))
			}
		}
	}
	return module.Text()
}

// record adds a step, given the module after it, or nil if that is unchanged.
func (t *tracer) record(ctx context.Context, step Step, text []byte) error {
	defer func() { t.Steps = append(t.Steps, step) }()
	if text == nil {
		return nil
	}
	module, err := ir.Parse(t.Module, text)
	if err != nil {
		return err
	}
	f, now := module.Func(t.Function), ""
	if f != nil { // a step on the whole module may have deleted it
		// The graph shows the predecessors, and their comments would crowd the differences.
		now = regexp.MustCompile(`(?m): +; preds = .*`).ReplaceAllLiteralString(f.String(), ":")
	}
	if now == t.text {
		return nil
	}
	if len(t.Steps) == 0 {
		for line := range strings.Lines(now) {
			step.Lines = append(step.Lines, Line{"same", strings.TrimSuffix(line, "\n")})
		}
	} else {
		step.diff(t.text, now)
	}
	if t.text = now; f == nil {
		return nil
	}
	step.Graph, step.NoGraph = draw(ctx, f, t.blocks)
	t.blocks = map[string]bool{}
	for b := range f.Blocks() {
		t.blocks[b.String()] = true
		step.Blocks++
	}
	for range f.Instrs() {
		step.Instructions++
	}
	return nil
}

// diff keeps the lines that changed, and a few around them.
func (s *Step) diff(before, after string) {
	const around = 3
	lines := text.Diff([]byte(before), []byte(after))
	for i, line := range lines {
		near := lines[max(0, i-around):min(len(lines), i+around+1)]
		switch {
		case line.Op == '+':
			s.Lines, s.Added = append(s.Lines, Line{"added", line.Text}), s.Added+1
		case line.Op == '-':
			s.Lines, s.Removed = append(s.Lines, Line{"removed", line.Text}), s.Removed+1
		case slices.ContainsFunc(near, func(l text.DiffLine) bool { return l.Op != ' ' }):
			s.Lines = append(s.Lines, Line{"same", line.Text})
		case len(s.Lines) == 0 || s.Lines[len(s.Lines)-1].Class != "gap":
			s.Lines = append(s.Lines, Line{"gap", "⋯"})
		}
	}
}

// Largest returns the index of the step that changed the most lines, or 0.
func (t *Trace) Largest() int {
	largest := 0
	for i, step := range t.Steps {
		if most := t.Steps[largest]; step.Added+step.Removed > most.Added+most.Removed {
			largest = i
		}
	}
	return largest
}
