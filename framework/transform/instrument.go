package transform

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// ForgetEffects drops what the module's functions and calls promise not to do, such as to write
// memory or to synchronise. A module pass that adds effects to functions calls it: a promise that
// stays is undefined behaviour, and lets the optimiser remove calls with all that was added.
// LLVM infers again what still holds.
func ForgetEffects(m *ir.Module) {
	promises := []string{
		"memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly",
		"speculatable", "nosync", "nofree", "nocallback",
	}
	weakened := map[ir.Attrs]ir.Attrs{} // most share a few sets
	weaken := func(v *ir.Value) {
		attrs, ok := weakened[v.Attrs()]
		if !ok {
			attrs = v.Attrs().Without(promises...)
			weakened[v.Attrs()] = attrs
		}
		v.SetAttrs(attrs)
	}
	for g := range m.Globals() {
		if g.IsFunc() && !strings.HasPrefix(g.Name(), "llvm.") {
			weaken(g.Address())
		}
	}
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op().IsCall() && v.Intrinsic() == "" && v.Callee().Op() != ir.InlineAsm {
				weaken(v)
			}
		}
	}
}
