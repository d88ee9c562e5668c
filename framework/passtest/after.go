package passtest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/interp/refine"
)

// An after line says what a call does once the pass has run.
type after struct {
	line             int
	call, verb, rest string
}

const wholeProgram = "main"

func readAfter(line int, text string) (after, error) {
	a, first := after{line: line}, len(text)
	for _, verb := range [...]string{"==", "prints", "calls", "leaves"} {
		if i := strings.Index(text+" ", " "+verb+" "); i >= 0 && i < first {
			first = i
			a.call, a.verb, a.rest = strings.TrimSpace(text[:i]), verb, strings.TrimSpace(text[i+1+len(verb):])
		}
	}
	if a.verb == "" {
		return a, errors.New("an after line needs a call, and then ==, prints, calls or leaves")
	}
	return a, nil
}

func (d *directives) checkAfters(t *transformation) error {
	var problems []error
	for _, a := range d.afters {
		if err := a.check(t); err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: after the pass, %s: %w", d.file, a.line, a.call, err))
		}
	}
	return errors.Join(problems...)
}

func (a after) check(t *transformation) (err error) {
	var call refine.Call
	if a.call != wholeProgram {
		call, err = refine.ParseCall(a.call)
		if err != nil {
			return err
		}
	}
	m, want := t.after, a.rest
	if a.verb == "leaves" {
		variable, value, _ := strings.Cut(a.rest, "==")
		want = strings.TrimSpace(value)
		m, call.Func, err = withReader(t.output, call.Func, strings.Trim(variable, `@" `))
		if err != nil {
			return err
		}
	}
	result, printed, err := execute(m, call)
	if failure, ok := errors.AsType[*interp.Error](err); ok && failure.Kind == interp.Aborted && (a.verb == "prints" || a.verb == "calls" || want == "aborted") {
		err = nil
		if want == "aborted" {
			return nil
		}
	}
	switch {
	case err != nil:
		return err
	case a.verb == "prints":
		return expectStrings("prints", []string{printed}, want, func(parts []string) []string { return []string{strings.Join(parts, "")} })
	case a.verb == "calls":
		return expectStrings("calls", result.Effects(), want, slices.Clone)
	case call.Func == "" && strconv.Itoa(result.Exit) != want:
		return fmt.Errorf("it exits with %d, not %s", result.Exit, want)
	case call.Func == "":
		return nil
	}
	same, err := isSpelled(m, result.Value, want)
	if err == nil && !same {
		err = fmt.Errorf("it gives %s, not %s", result.Value, want)
	}
	return err
}

// execute makes a call, and returns what it wrote to both its streams.
func execute(m *ir.Module, call refine.Call) (result *interp.Result, printed string, err error) {
	var out bytes.Buffer
	options := interp.Options{Stdout: &out, Stderr: &out, MaxSteps: runLineSteps, MockExternals: true, MockSeed: call.Seed}
	if call.Func == "" {
		result, err = interp.Load(m).Main([]string{"program"}, options)
	} else {
		result, err = interp.Load(m).Call(call.Func, call.Args, options)
	}
	return result, out.String(), err
}

func expectStrings(verb string, got []string, spelled string, shape func([]string) []string) error {
	want, err := quotedStrings(verb, spelled)
	if err == nil && !slices.Equal(got, shape(want)) {
		err = fmt.Errorf("it %s %q, not %q", verb, got, shape(want))
	}
	return err
}

// withReader returns a module with one more function, which calls another and returns what a variable then holds.
func withReader(text []byte, function, variable string) (*ir.Module, string, error) {
	m, err := ir.Parse("result", text)
	if err != nil {
		return nil, "", err
	}
	f, g := m.Func(function), m.Global(variable)
	if f == nil || g == nil || !g.IsVariable() {
		return nil, "", errors.New("leaves needs a function and a variable that the result defines")
	}
	var params []*ir.Type
	for _, param := range f.Params() {
		params = append(params, param.Type())
	}
	held := g.Address().ElemType()
	reader := m.NewFunc("passtest.reader", ir.FuncType(held, params, false))
	b := ir.AtEnd(reader.Entry())
	b.Call(f.Global().Address(), reader.Params()...)
	b.Ret(b.Load(held, g.Address()).SetAlign(g.Address().Align()))
	reader.Normalize()
	return m, reader.Name(), nil
}
