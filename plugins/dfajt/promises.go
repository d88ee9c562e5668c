package dfajt

import (
	"math"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// Threading changes which blocks form a loop. What metadata promises for one
// iteration or for one loop must not come to stand for more.

// loseScopes notes the alias scopes that b, which is about to be copied, declares. A copy
// cannot have scopes of its own, as the accesses may lie in blocks that all copies share.
func (t *threader) loseScopes(b *ir.Block) {
	for v := range b.Instrs() {
		if v.Intrinsic() != "llvm.experimental.noalias.scope.decl" {
			continue
		}
		for list, i := v.Arg(0).Metadata(), 0; i < list.Len(); i++ {
			t.lostScopes[list.At(i)] = true
		}
		t.aliasing = nil // it may have counted the declarations
	}
}

// dropLostScopes lets no access claim to stay clear of a lost scope.
func (t *threader) dropLostScopes() {
	if len(t.lostScopes) == 0 {
		return
	}
	for v := range t.f.Instrs() {
		var kept []ir.Meta
		list := v.Meta("noalias")
		for i := range list.Len() {
			if !t.lostScopes[list.At(i)] {
				kept = append(kept, list.At(i))
			}
		}
		switch len(kept) {
		case list.Len():
		case 0:
			v.SetMeta("noalias", ir.Meta{})
		default:
			v.SetMeta("noalias", ir.MetaTuple(kept...))
		}
	}
}

// dropLostLoopIDs takes the properties, such as mustprogress, off each loop that
// has melted into the one around it.
func (t *threader) dropLostLoopIDs() {
	forest := analysis.Loops(t.f)
	shallowest := make([]int32, len(forest.All())) // by loop ID: the least depth that one of its own blocks used to have
	for i := range shallowest {
		shallowest[i] = math.MaxInt32
	}
	for b := range t.f.Blocks() {
		if l := forest.Of(b); l != nil {
			shallowest[l.ID()] = min(shallowest[l.ID()], t.flow.at(b).depth)
		}
	}
	for b := range t.f.Blocks() {
		branch := b.Terminator()
		if l := forest.Of(b); l != nil && shallowest[l.ID()] < t.flow.at(b).depth && !branch.Meta("llvm.loop").IsNil() {
			branch.SetMeta("llvm.loop", ir.Meta{})
		}
	}
}
