package transform

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// LoopProperties returns what the ID of the loop with the given header lists. A property
// is a tuple that starts with its name; the ID may also list source locations.
func LoopProperties(header *ir.Block) []ir.Meta { return afterIdentity(header.LoopID()) }

// SetLoopProperties gives the loop with the given header a new ID that lists the properties.
func SetLoopProperties(header *ir.Block, properties ...ir.Meta) {
	var id ir.Meta
	if len(properties) > 0 {
		id = header.Func().NewLoopID(properties...)
	}
	header.SetLoopID(id)
}

// HasLoopProperty reports whether the loop with the given header has a property, such as "llvm.loop.mustprogress".
func HasLoopProperty(header *ir.Block, name string) bool {
	id := header.LoopID()
	for i := 1; i < id.Len(); i++ {
		if id.At(i).At(0).Text() == name {
			return true
		}
	}
	return false
}

// afterIdentity returns the elements of a loop ID or an alias scope but the first, which is the node itself.
func afterIdentity(node ir.Meta) []ir.Meta {
	var rest []ir.Meta
	for i := 1; i < node.Len(); i++ {
		rest = append(rest, node.At(i))
	}
	return rest
}

// disabling returns the property that turns off a transformation, such as "llvm.loop.vectorize",
// whose ".enable" took a truth value until LLVM 23.
func disabling(m *ir.Module, family string) ir.Meta {
	if m.Release() > 23 {
		return ir.MetaTuple(ir.MetaString(family + ".disable"))
	}
	return ir.MetaTuple(ir.MetaString(family+".enable"), ir.MetaConst(ir.Bool(false)))
}

// coldMark is the property by which [IsColdLoop] knows a loop.
const coldMark = "llpass.loop.cold"

// coldFamilies are the properties of a loop that [MarkCold] overrules.
var coldFamilies = [...]string{
	"llvm.loop.unroll", "llvm.loop.vectorize.", "llvm.loop.interleave.", "llvm.loop.distribute.",
	"llvm.loop.licm_versioning.", coldMark,
}

// MarkCold marks the loop that has the given latches as seldom run, so that neither
// llpass nor LLVM unrolls, vectorises, versions or splits it. Its other properties stay.
//
// It asks for the dominators, so mark many loops after all edges are in place.
func MarkCold(latches ...*ir.Block) {
	header := headerOf(latches[0])
	m := header.Func().Module()
	properties := slices.DeleteFunc(LoopProperties(header), func(property ir.Meta) bool {
		name := property.At(0).Text()
		return slices.ContainsFunc(coldFamilies[:], func(family string) bool { return strings.HasPrefix(name, family) })
	})
	SetLoopProperties(header, append(properties,
		ir.MetaTuple(ir.MetaString("llvm.loop.unroll.disable")),
		disabling(m, "llvm.loop.vectorize"),
		ir.MetaTuple(ir.MetaString("llvm.loop.licm_versioning.disable")),
		disabling(m, "llvm.loop.distribute"),
		ir.MetaTuple(ir.MetaString(coldMark)))...)
	for _, latch := range latches {
		// LLVM's IRCE knows its own copies by this.
		latch.Terminator().SetMeta("loop_constrainer.loop.clone", ir.MetaTuple())
	}
}

// headerOf returns the header of the innermost loop that latch closes.
func headerOf(latch *ir.Block) *ir.Block {
	dom := latch.Func().Dominators()
	nearness := func(b *ir.Block) int {
		switch {
		case !dom.IsReachable(latch) && !dom.IsReachable(b): // a copy that nothing leads into yet
			return latch.Func().NumBlocks() - b.ID()
		case dom.IsReachable(latch) && dom.Dominates(b, latch):
			return dom.Depth(b)
		}
		return -1
	}
	return slices.MaxFunc(slices.Collect(latch.Succs()), func(a, b *ir.Block) int { return nearness(a) - nearness(b) })
}

// IsColdLoop reports whether l was marked by [MarkCold], or is a copy that LLVM's IRCE made.
func IsColdLoop(l *analysis.Loop) bool {
	for from := range l.Header().Preds() {
		if l.Contains(from) && !from.Terminator().Meta("loop_constrainer.loop.clone").IsNil() {
			return true
		}
	}
	return HasLoopProperty(l.Header(), coldMark)
}
