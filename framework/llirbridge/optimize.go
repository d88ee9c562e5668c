package llirbridge

import (
	"fmt"
	"strings"

	"github.com/llir/llvm/asm"
	llir "github.com/llir/llvm/ir"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

// An Optimizer returns the optimised text of a module. [Passes] makes one that
// works in this process; one that runs a pipeline of plugins is a call of host.Host.Run.
type Optimizer func(text []byte) ([]byte, error)

// moduleName is what messages call the front end's module.
const moduleName = "llir module"

// Passes returns an Optimizer that runs passes in order, with their default options.
func Passes(passes ...*pass.Pass) Optimizer {
	return func(text []byte) ([]byte, error) {
		m, err := ir.Parse(moduleName, text)
		if err != nil {
			return nil, err
		}
		for _, p := range passes {
			step, err := p.Configure(nil)
			if err == nil {
				_, err = step.RunModule(m, pass.Request{})
			}
			if err != nil {
				return nil, fmt.Errorf("pass %s: %w", p.Name, err)
			}
		}
		return m.Text()
	}
}

// A Skipped is a function that [Optimize] left as it was.
type Skipped struct {
	Func   string
	Reason string
}

// Optimize returns an optimised copy of m, which must be valid IR. It checks that
// llir reads the result without loss, and lists the functions of which it did not.
func Optimize(m *llir.Module, optimize Optimizer) (*llir.Module, []Skipped, error) {
	text, err := optimize([]byte(m.String()))
	if err != nil {
		return nil, nil, err
	}
	result, err := parseWithLlir(string(text))
	if err != nil {
		return nil, nil, err
	}
	held := result.String()
	skipped, err := findLosses(text, []byte(held))
	if err != nil || len(skipped) == 0 {
		return result, nil, err
	}
	for _, s := range skipped {
		before, after := funcNamed(m, s.Func), funcNamed(result, s.Func)
		if before == nil || after == nil || !before.Sig.Equal(after.Sig) {
			return nil, nil, fmt.Errorf("@%s: %s", s.Func, s.Reason)
		}
		held = strings.Replace(held, after.LLString(), before.LLString(), 1)
	}
	if result, err = parseWithLlir(held); err != nil {
		return nil, nil, err
	}
	return result, skipped, nil
}

func parseWithLlir(text string) (m *llir.Module, err error) {
	defer func() {
		if reason := recover(); reason != nil { // llir panics on some syntax that it lacks
			m, err = nil, fmt.Errorf("llir cannot read the optimised module: %v", reason)
		}
	}()
	if m, err = asm.ParseString(moduleName, text); err != nil {
		return nil, fmt.Errorf("llir cannot read the optimised module: %w", err)
	}
	return m, nil
}

func funcNamed(m *llir.Module, name string) *llir.Func {
	for _, f := range m.Funcs {
		if f.GlobalName == name || f.Ident() == "@"+name {
			return f
		}
	}
	return nil
}

// findLosses compares a module with what llir made of it.
func findLosses(text, held []byte) ([]Skipped, error) {
	want, err := ir.Parse(moduleName, text)
	if err != nil {
		return nil, err
	}
	got, err := ir.Parse(moduleName, held)
	if err != nil {
		return nil, fmt.Errorf("llir cannot hold the optimised module: %w", err)
	}
	var skipped []Skipped
	for g := range want.Globals() {
		switch other := got.Global(g.Name()); {
		case other == nil, g.IsVariable() && g.Init().String() != other.Init().String():
			return nil, fmt.Errorf("llir cannot hold @%s", g.Name())
		case g.Func() != nil:
			if v := firstDifference(g.Func(), other.Func()); v != nil {
				skipped = append(skipped, Skipped{g.Name(), fmt.Sprintf("llir cannot hold %q", v)})
			}
		}
	}
	return skipped, nil
}

// firstDifference returns the first instruction of f that reads otherwise in its copy, or nil.
func firstDifference(f, held *ir.Func) *ir.Value {
	var texts []string
	for v := range held.Instrs() {
		texts = append(texts, v.String())
	}
	for v := range f.Instrs() {
		if len(texts) == 0 || texts[0] != v.String() {
			return v
		}
		texts = texts[1:]
	}
	return nil
}
