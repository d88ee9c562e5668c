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
)

// A transformation is a module's way through some passes.
type transformation struct {
	name          string
	input, output []byte
	after         *ir.Module // a fresh parse of the output

	// What the last pass did.
	changed bool
	remarks []pass.Remark
	printed []byte
}

// transform runs the passes, with options for the last, and verifies each result.
func transform(name string, text []byte, passes []*pass.Pass, options string) (*transformation, error) {
	if len(passes) == 0 {
		return nil, errors.New("there is no pass to test")
	}
	m, err := ir.Parse(name, text)
	if err != nil {
		return nil, err
	}
	done := &transformation{name: name, input: text, output: text}
	for i, p := range passes {
		var settings map[string]string
		if i == len(passes)-1 {
			settings = parseOptions(p, options)
		}
		step, err := p.Configure(settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		result, err := runStep(step, m)
		if err != nil {
			return nil, fmt.Errorf("%s: pass %s: %w", name, p.Name, err)
		}
		output, err := m.Text()
		if err != nil {
			return nil, fmt.Errorf("%s: pass %s made invalid IR: %w%s", name, p.Name, err, invalidFunc(m))
		}
		done.changed = !bytes.Equal(output, done.output)
		done.output, done.remarks, done.printed = output, result.Remarks, result.Output
	}
	return done, done.reparse(m)
}

func runStep(step *pass.Step, m *ir.Module) (result pass.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return step.RunModule(m, pass.Request{Remarks: true})
}

func invalidFunc(m *ir.Module) string {
	for f := range m.Funcs() {
		if f.Verify() != nil {
			return "\n" + f.String()
		}
	}
	return ""
}

// reparse checks that what was printed from m reads back, and then prints the same.
func (t *transformation) reparse(m *ir.Module) (err error) {
	if t.after, err = ir.Parse(t.name+" (result)", t.output); err != nil {
		return fmt.Errorf("the result cannot be read back: %w\n%s", err, t.output)
	}
	for f := range t.after.Funcs() {
		if old := m.Func(f.Name()); old == nil || !old.Changed() {
			continue
		}
		if again := strings.TrimSpace(f.String()); !bytes.Contains(t.output, []byte(again)) {
			return fmt.Errorf("%s: @%s prints otherwise once it is read back:\n%s\nThe result was:\n%s", t.name, f.Name(), again, t.output)
		}
	}
	return nil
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
