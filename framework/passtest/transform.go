package passtest

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/source"
)

// A transformation is a module's way through some passes.
type transformation struct {
	name          string
	input, output []byte
	before, after *ir.Module // fresh parses of the two
	sawModule     bool       // one of the passes is a module pass

	// What the last pass did.
	changed bool
	remarks []pass.Remark
	printed []byte
}

// A stage is a pass with its options.
type stage struct {
	*pass.Pass
	step *pass.Step
}

// transform runs the passes, with options for the last, and verifies each result.
func transform(name string, text []byte, passes []*pass.Pass, options string) (*transformation, error) {
	if len(passes) == 0 {
		return nil, errors.New("there is no pass to test")
	}
	stages, whole := make([]stage, len(passes)), 0
	for i, p := range passes {
		var settings map[string]string
		if i == len(passes)-1 {
			settings = parseOptions(p, options)
		}
		step, err := p.Configure(settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		stages[i] = stage{p, step}
		if p.Module != nil {
			whole = i + 1
		}
	}
	before, err := ir.Parse(name, text)
	if err != nil {
		return nil, err
	}
	t := &transformation{name: name, input: text, output: text, before: before, sawModule: whole > 0}
	if err := t.runOnModule(stages[:whole]); err != nil {
		return nil, err
	}
	if err := t.runOnFuncs(stages[whole:]); err != nil {
		return nil, err
	}
	t.after, err = ir.Parse(name+" (result)", t.output)
	if err != nil {
		return nil, fmt.Errorf("%s: pass %s made IR that cannot be read back: %w\n%s", name, passes[len(passes)-1].Name, err, t.output)
	}
	return t, nil
}

// runOnModule runs stages on one module in memory, in which instructions keep their lines.
func (t *transformation) runOnModule(stages []stage) error {
	if len(stages) == 0 {
		return nil
	}
	m, err := ir.Parse(t.name, t.output)
	if err != nil {
		return err
	}
	for _, s := range stages {
		result, err := guard(func() (pass.Result, error) { return s.step.RunModule(m, pass.Request{Remarks: true}) })
		if err != nil {
			return fmt.Errorf("%s: pass %s: %w", t.name, s.Name, err)
		}
		output, err := m.Text()
		if err != nil {
			return fmt.Errorf("%s: pass %s made invalid IR: %w%s", t.name, s.Name, err, invalidFunc(m))
		}
		t.changed = !bytes.Equal(output, t.output)
		t.output, t.remarks, t.printed = output, result.Remarks, result.Output
	}
	return nil
}

// runOnFuncs runs stages as a plugin does: on one function at a time, in a context without the other bodies.
func (t *transformation) runOnFuncs(stages []stage) error {
	if len(stages) == 0 {
		return nil
	}
	index, err := source.Index(t.name, t.output)
	if err != nil {
		return err
	}
	context, err := driver.ParseContext(index.Context(slices.ContainsFunc(stages, func(s stage) bool { return s.NeedsDebugInfo })))
	if err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	t.changed, t.remarks, t.printed = false, nil, nil
	units := make([][]byte, len(index.Funcs))
	lines, counted := 0, 0
	for i, f := range index.Funcs {
		lines += bytes.Count(t.output[counted:f.Offset], []byte("\n"))
		counted = f.Offset
		units[i], err = t.runOnFunc(stages, context, f.Text, lines)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	output, err := index.Commit(units)
	if err != nil {
		return fmt.Errorf("%s: pass %s made invalid IR: %w", t.name, stages[len(stages)-1].Name, err)
	}
	t.output = output.Bytes()
	return nil
}

// runOnFunc returns the new text of a function that follows so many lines, or nil if it has not changed.
func (t *transformation) runOnFunc(stages []stage, context *ir.Module, text []byte, lines int) (unit []byte, err error) {
	f, err := driver.ParseFunc(context, text)
	if err != nil {
		return nil, err
	}
	for i, s := range stages {
		if f.Attrs().Has("optnone") && !s.Required {
			continue
		}
		version := f.Version()
		result, err := guard(func() (pass.Result, error) { return s.step.RunFunc(f, pass.Request{Remarks: true}) })
		if err != nil {
			return nil, fmt.Errorf("pass %s: %w\nin function @%s", s.Name, err, f.Name())
		}
		last := i == len(stages)-1
		if last {
			t.note(result, lines)
		}
		if f.Version() == version {
			continue
		}
		unit, err = printUnit(f, context)
		if err != nil {
			return nil, fmt.Errorf("pass %s made invalid IR: %w\n%s", s.Name, err, f)
		}
		t.changed = t.changed || last && !bytes.Equal(unit, text)
		text = unit
	}
	return unit, nil
}

func (t *transformation) note(result pass.Result, lines int) {
	for _, r := range result.Remarks {
		if r.Line > 0 {
			r.Line += lines
		}
		t.remarks = append(t.remarks, r)
	}
	t.printed = append(t.printed, result.Output...)
}

// printUnit prints f, and checks that the text reads back and then prints the same.
func printUnit(f *ir.Func, context *ir.Module) ([]byte, error) {
	unit, err := f.AppendText(nil)
	if err != nil {
		return nil, err
	}
	read, err := driver.ParseFunc(context, unit)
	if err != nil {
		return nil, fmt.Errorf("it cannot be read back: %w", err)
	}
	defer driver.Release(read)
	again, err := read.AppendText(nil)
	if err == nil && !bytes.Equal(again, unit) {
		err = fmt.Errorf("@%s prints otherwise once it is read back:\n%s", f.Name(), difference(unit, again))
	}
	return unit, err
}

func guard(run func() (pass.Result, error)) (result pass.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

func invalidFunc(m *ir.Module) string {
	for f := range m.Funcs() {
		if f.Verify() != nil {
			return "\n" + f.String()
		}
	}
	return ""
}

// golden returns the output, and what the pass printed as comments after it.
func (t *transformation) golden() []byte {
	if len(t.printed) == 0 {
		return t.output
	}
	out := append(slices.Clone(t.output), "\n; The pass printed:\n"...)
	for line := range bytes.Lines(t.printed) {
		out = append(out, strings.TrimSpace("; "+string(line))...)
		out = append(out, '\n')
	}
	return out
}

// parseOptions reads "limit=4 no-exact", with spaces or semicolons between the options.
func parseOptions(p *pass.Pass, text string) map[string]string {
	options := map[string]string{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ";", " ")) {
		name, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			value = "true"
			declared := slices.ContainsFunc(p.Options, func(o pass.Option) bool { return o.Name() == name })
			if positive, ok := strings.CutPrefix(name, "no-"); ok && !declared {
				name, value = positive, "false"
			}
		}
		options[name] = value
	}
	return options
}
