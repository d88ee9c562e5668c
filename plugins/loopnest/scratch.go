package loopnest

import (
	"errors"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// expandScalars gives a row of the scratch array to each variable that goes from one loop over the lanes to another.
func (p *plan) expandScalars() error {
	var bytes int64
	for pt := range allParts(p.body) {
		reads, _ := p.traffic(pt)
		for _, v := range reads {
			if p.shared[v] != nil || slices.Contains(p.expanded, v) {
				continue
			}
			if v.Type().IsScalable() {
				return errors.New("it carries a scalable vector")
			}
			p.expanded = append(p.expanded, v)
			bytes += v.Func().Layout().SizeOf(v.Type())
		}
	}
	if len(p.expanded) == 0 {
		return nil
	}
	const vectors, mostLanes = 16, 1024 // a strip is a whole number of vectors
	p.strip = min(p.scratchBudget()/max(bytes, 1), mostLanes)
	if p.strip >= vectors {
		p.strip -= p.strip % vectors
	}
	if p.strip < max(int64(minTrips.Get(p.c)), 1) {
		return errors.New("its scalars would not fit in scratch-bytes")
	}
	return nil
}

func (p *plan) scratchBudget() int64 {
	const kernelBytes = 512 // an operating system's own code has a few pages of stack in all
	budget := int64(scratchBytes.Get(p.c))
	if attrs := p.loop.Header().Func().Attrs(); attrs.Has("noredzone") || attrs.Has("noimplicitfloat") {
		return min(budget, kernelBytes)
	}
	return budget
}

// makeRows allocates the scratch array. A function that may recurse has it only while the
// loop runs, and not in each of its frames: then the result is the stack to restore.
func (e *emitter) makeRows() (stack *ir.Value) {
	at := ir.AtStart(e.f.Entry()).WithLoc(ir.Meta{})
	if mayRecurse(e.f) {
		at = e.at()
		stack = transform.SaveStack(at)
	}
	for _, v := range e.expanded {
		row := at.Alloca(ir.ArrayType(int(e.strip), v.Type()))
		e.rows[v] = row.SetAlign(max(row.Align(), vectorBytes)).SetName("nest.row")
	}
	return stack
}

func mayRecurse(f *ir.Func) bool {
	if f.Attrs().Has("norecurse") {
		return false
	}
	for v := range f.Instrs() {
		if v.Op().IsCall() && v.Intrinsic() == "" && !v.HasAttr("nocallback") {
			return true
		}
	}
	return false
}

// handOver passes the nest its inputs through a row of the scratch array, which is still free. If the
// nest shared them with the fallback, they would be live for so long that the register allocator
// spilled them in both, and a small run would pay for that in its inner loops.
func (v *version) handOver(row *ir.Value) {
	dom, layout, start := v.f.Dominators(), v.f.Layout(), v.lastTest.Succ(0)
	word := layout.IndexType(ir.Ptr)
	isInput := func(x *ir.Value) bool {
		fits := x.Type() == ir.Ptr || x.Type().IsInt() && 8 <= x.Type().Bits() && x.Type().Bits() <= word.Bits()
		return fits && (x.Op() == ir.Param || x.IsInstr() && x.Op() != ir.Alloca && dom.Dominates(x.Block(), v.fork))
	}
	var inputs []*ir.Value
	for _, b := range dom.Order() {
		if !dom.Dominates(start, b) {
			continue
		}
		for user := range b.Instrs() {
			for _, x := range user.Args() {
				if isInput(x) && !slices.Contains(inputs, x) {
					inputs = append(inputs, x)
				}
			}
		}
	}
	room := layout.SizeOf(row.ElemType()) / layout.SizeOf(word)
	for i, x := range inputs[:min(int64(len(inputs)), room)] {
		before := ir.AtEnd(v.lastTest)
		slot := before.GEP(word, row, ir.Int(word, int64(i)))
		before.Store(x, slot)
		copied := ir.AtStart(start).Load(x.Type(), slot)
		for _, use := range slices.Collect(x.Uses()) {
			if dom.Dominates(start, use.Block()) {
				use.Set(copied)
			}
		}
	}
}
