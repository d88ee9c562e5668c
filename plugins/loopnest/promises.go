package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// Promises tell LLVM which arrays are apart, so that it vectorises without tests of its own.
// They give each access its !alias.scope and its !noalias.
type promises map[*ir.Value][2]ir.Meta

// declareScopes makes a scope for each base that is written, and that no access through another meets.
func (e *emitter) declareScopes() promises {
	var written []*ir.Value
	var scopes []ir.Meta
	domain := e.f.NewLoopID(ir.MetaString("loop-nest")) // these too start with themselves
	for _, v := range e.accesses {
		if base := e.bases[v]; analysis.MayWrite(v) && base != nil && !e.tangled[base] && !slices.Contains(written, base) {
			scope := e.f.NewLoopID(domain)
			written, scopes = append(written, base), append(scopes, scope)
			e.at().Intrinsic("llvm.experimental.noalias.scope.decl", ir.Void, ir.MetaTuple(scope).AsArg())
		}
	}
	made := promises{}
	for _, v := range e.accesses {
		if e.bases[v] == nil || e.tangled[e.bases[v]] {
			continue
		}
		var own, excluded ir.Meta
		others := slices.Clone(scopes)
		if i := slices.Index(written, e.bases[v]); i >= 0 {
			own = ir.MetaTuple(scopes[i])
			others = slices.Delete(others, i, i+1)
		}
		if len(others) > 0 {
			excluded = ir.MetaTuple(others...)
		}
		made[v] = [2]ir.Meta{own, excluded}
	}
	return made
}

// attach gives the copy of an access its promises, in place of those that held for the old order.
func (p promises) attach(twin, original *ir.Value, group ir.Meta) {
	twin.SetMeta("alias.scope", p[original][0])
	twin.SetMeta("noalias", p[original][1])
	twin.SetMeta("llvm.access.group", group)
	twin.SetMeta("llvm.mem.parallel_loop_access", ir.Meta{})
	twin.SetMeta("DIAssignID", ir.Meta{})
}
