// Package globaldce removes the functions, variables and aliases that nothing needs.
//
//	@table = internal global ptr @f
//	define internal void @f() { ... @table ... }    =>    define i32 @main() { ... }
//	define i32 @main() { ... }
//
// A definition that other modules may rely on is needed, and so is whatever a needed
// global uses. The linker takes a comdat whole, so its members need each other. Debug
// information needs nothing: where it names a removed global, it is emptied.
package globaldce

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

// Pass is the globaldce pass.
var Pass = &pass.Pass{Name: "globaldce", Doc: "remove functions, variables and aliases that nothing needs", Module: run}

func run(c *pass.Context, m *ir.Module) error {
	needed := findNeeded(m)
	for g := range m.Globals() {
		if needed[g] {
			continue
		}
		m.Remove(g)
		switch {
		case !g.IsDefined():
			c.Count("declarations", 1)
		case g.IsFunc():
			c.Count("functions", 1)
		case g.IsVariable():
			c.Count("variables", 1)
		default:
			c.Count("aliases", 1)
		}
	}
	return nil
}

func findNeeded(m *ir.Module) map[*ir.Global]bool {
	var work []*ir.Global
	for g := range m.Globals() {
		if g.IsDefined() && !g.IsDiscardable() {
			work = append(work, g)
		}
	}
	needed, kept := map[*ir.Global]bool{}, map[*ir.Comdat]bool{}
	for len(work) > 0 {
		g := work[len(work)-1]
		work = work[:len(work)-1]
		if g == nil || needed[g] {
			continue
		}
		needed[g] = true
		work = append(work, g.Needs()...)
		if comdat := g.Comdat(); comdat != nil && !kept[comdat] {
			kept[comdat] = true
			for member := range comdat.Members() {
				work = append(work, member)
			}
		}
		if partner := g.Meta("associated").At(0).Const(); partner != nil {
			work = append(work, analysis.UnderlyingObject(partner).Global())
		}
	}
	return needed
}
