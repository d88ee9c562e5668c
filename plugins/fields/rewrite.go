package fields

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// apply carries the plan out. After an error, the function must be restored.
func (p *plan) apply() error {
	needsTest := p.needsTest()
	if err := transform.CheckCopyable(p.loop); err != nil {
		return err
	}
	l := transform.SimplifyLoops(p.loop)[0]
	front, header := l.Preheader(), l.Header()
	if front == nil || needsTest && !transform.CloseLoop(l) {
		return errShape
	}
	f := header.Func()
	slots := p.makeSlots(front)
	var original *transform.Clone
	if needsTest {
		original = transform.VersionLoop(l, ir.Bool(true), ".aliased")
	}
	exits := l.Exits()
	for i, fd := range p.fields {
		fd.useSlot(slots[i])
	}
	transform.Promote(slots...)
	simplifyPhis(l)

	t := newTester(analysis.Loops(f).Of(header), front)
	for _, fd := range p.fields {
		if !t.separate(fd, fd.writers) {
			return errUnbounded
		}
	}
	var sunk []*field
	for _, fd := range p.fields {
		// The load of another field has gone, and that field has seen to this one's stores.
		fd.readers = slices.DeleteFunc(fd.readers, func(v *ir.Value) bool { return v.Block() == nil })
		if fd.canSink && (len(fd.readers) == 0 || needsTest && t.separateIfBounded(fd, fd.readers)) {
			sunk = append(sunk, fd)
		}
	}
	if needsTest {
		if err := t.build(p.allowance); err != nil {
			return err
		}
		// A test with an open end may well fail, and the original must then be as good as ever.
		if !t.hasOpenEnd {
			transform.MarkCold(original.Block(l.Latch()))
		}
	}
	sinkStores(sunk, exits)
	transform.RemoveDeadCode(f)
	return nil
}

// makeSlots returns a stack slot for each field, which holds it at the end of front.
func (p *plan) makeSlots(front *ir.Block) []*ir.Value {
	var values, slots []*ir.Value
	for _, fd := range p.fields {
		values = append(values, fd.valueAt(front))
	}
	for _, v := range values {
		slot := ir.Before(front.Func().Entry().First()).Alloca(v.Type())
		ir.AtEnd(front).Store(v, slot)
		slots = append(slots, slot)
	}
	return slots
}

// valueAt returns what the field holds at the end of b. A value that is at hand comes
// first, as the loop's own phis may start from it.
func (fd *field) valueAt(b *ir.Block) *ir.Value {
	at := ir.AtEnd(b).WithLoc(ir.Meta{})
	aliasing := analysis.AliasingOf(b.Func()).InSequence()
	location, _ := analysis.LocationOf(fd.loads[0])
	location.Access = nil // its type holds only if the loop gets to it
	for v := range leadingTo(b) {
		isSame := v.IsSimple() && v.AccessType() == fd.typ && placeOf(v) == fd.place
		if isSame && v.Op() == ir.Store {
			return v.Arg(0)
		}
		if isSame && analysis.YieldsContents(v) {
			return v
		}
		if v == fd.base || aliasing.MayWrite(v, location) {
			break
		}
	}
	return at.Load(fd.typ, fd.address(at)).SetAlign(1) // and so does its alignment
}

func (fd *field) address(at *ir.Builder) *ir.Value {
	if fd.offset == 0 {
		return fd.base
	}
	return at.GEP(ir.I8, fd.base, ir.Int(at.Block().Func().Layout().IndexType(ir.Ptr), fd.offset))
}

// useSlot makes the loop load the field from a stack slot, and store it there as well.
func (fd *field) useSlot(slot *ir.Value) {
	for _, store := range fd.stores {
		ir.Before(store).Store(store.Arg(0), slot)
	}
	for _, load := range fd.loads {
		load.Replace(ir.Before(load).Load(fd.typ, slot))
	}
}

// simplifyPhis removes the phis of a field that LLVM loaded again on each path, and that never changes.
func simplifyPhis(l *analysis.Loop) {
	for range 2 {
		for _, b := range l.Blocks() {
			for phi := range b.Phis() {
				if simpler := analysis.Simplify(phi); simpler != nil {
					phi.Replace(simpler)
				}
			}
		}
	}
}

// sinkStores stores the fields on the way out of the loop, and not in it.
func sinkStores(fields []*field, exits []ir.Edge) {
	if len(fields) == 0 {
		return
	}
	f := exits[0].From.Func()
	var outs []*ir.Block
	for _, e := range exits {
		outs = append(outs, e.Split(""))
	}
	var slots []*ir.Value
	for _, fd := range fields {
		slot := ir.Before(f.Entry().First()).Alloca(fd.typ)
		slots = append(slots, slot)
		align := slices.MinFunc(fd.stores, func(a, b *ir.Value) int { return a.Align() - b.Align() }).Align()
		for _, out := range outs {
			at := ir.AtEnd(out)
			at.Store(at.Load(fd.typ, slot), fd.address(at)).SetAlign(align)
		}
		for _, store := range fd.stores {
			ir.Before(store).Store(store.Arg(0), slot)
			store.Remove()
		}
	}
	transform.Promote(slots...)
}
