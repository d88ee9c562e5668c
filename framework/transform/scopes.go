package transform

import (
	"iter"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// ConfineScopes prepares loops of one function to be copied. Code outside a loop loses
// its claims about the alias scopes that the loop declares: they hold for the original's
// declaration, and the copy may run in its place.
//
// One call walks the function at most once, however many loops it is given.
func ConfineScopes(loops ...*analysis.Loop) {
	declaredIn := map[ir.Meta][]*analysis.Loop{}
	for _, l := range loops {
		for scope := range declaredScopes(l.Blocks()) {
			if !slices.Contains(declaredIn[scope], l) {
				declaredIn[scope] = append(declaredIn[scope], l)
			}
		}
	}
	if len(declaredIn) == 0 {
		return
	}
	for v := range loops[0].Header().Func().Instrs() {
		lacks := func(l *analysis.Loop) bool { return !l.Contains(v.Block()) }
		for _, kind := range [...]string{"alias.scope", "noalias"} {
			for list, i := v.Meta(kind), 0; i < list.Len(); i++ {
				if slices.ContainsFunc(declaredIn[list.At(i)], lacks) {
					v.SetMeta(kind, ir.Meta{}) // all of it, as a shorter !alias.scope would claim more
					break
				}
			}
		}
	}
}

// declaredScopes visits the alias scopes that the blocks declare.
func declaredScopes(blocks []*ir.Block) iter.Seq[ir.Meta] {
	return func(yield func(ir.Meta) bool) {
		for _, b := range blocks {
			for v := range b.Instrs() {
				if !declaresScopes(v) {
					continue
				}
				for list, i := v.Arg(0).Metadata(), 0; i < list.Len(); i++ {
					if !yield(list.At(i)) {
						return
					}
				}
			}
		}
	}
}

func declaresScopes(v *ir.Value) bool {
	return v.Op() == ir.Call && v.Intrinsic() == "llvm.experimental.noalias.scope.decl"
}
