package fields

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A place is a constant offset from a pointer.
type place struct {
	base   *ir.Value
	offset int64
}

func placeOf(access *ir.Value) place {
	base, offset := analysis.StripOffsets(access.Func().Layout(), access.Address())
	return place{base, offset}
}

func sizeOf(access *ir.Value) int64 { return access.Func().Layout().StoreSizeOf(access.AccessType()) }

// A field is a scalar that a loop loads from a place that does not change.
type field struct {
	place
	typ           *ir.Type
	size          int64
	loads, stores []*ir.Value
	writers       []*ir.Value // other stores that may alias it
	readers       []*ir.Value // other loads that may, if its stores could leave the loop but for them
	canSink       bool
}

// A plan holds the fields of a loop that could stay in registers.
type plan struct {
	loop      *analysis.Loop
	fields    []*field
	allowance float64 // instructions that the test may take

	reads, writes []*ir.Value
	mayLeave      bool // other than by an exit edge
}

const maxFields = 12

// survey returns the plan for l, or nil if it has no such field.
func survey(l *analysis.Loop, maxSize int) *plan {
	p := &plan{loop: l}
	size := 0
	for v := range l.Instrs() {
		size++
		if size > maxSize || v.Op() == ir.Call && v.Intrinsic() == "" && !analysis.AccessesOnlyArgs(v) && analysis.MayWrite(v) {
			return nil
		}
		p.note(v)
	}
	if len(p.fields) == 0 {
		return nil
	}
	aliasing := analysis.AliasingOf(l.Header().Func()).InLoop(l.Header())
	p.fields = slices.DeleteFunc(p.fields, func(fd *field) bool { return !p.findWriters(fd, aliasing) || !p.canLoadEarly(fd) })
	if len(p.fields) == 0 {
		return nil
	}
	for _, fd := range p.fields {
		fd.canSink = p.isStoredBeforeExits(fd) && p.findReaders(fd, aliasing)
	}
	return p
}

func (p *plan) note(v *ir.Value) {
	if analysis.MayRead(v) {
		p.reads = append(p.reads, v)
	}
	if analysis.MayWrite(v) {
		p.writes = append(p.writes, v)
	}
	p.mayLeave = p.mayLeave || analysis.MayNotReturn(v)
	if v.Op() != ir.Load || !v.IsSimple() || v.Address().Type() != ir.Ptr {
		return
	}
	at, t := placeOf(v), v.Type()
	isScalar := t.IsPointer() || t.IsFloat() || t.IsInt() && t.Bits()%8 == 0 && t.Bits() <= 64
	if !isScalar || !p.loop.IsInvariant(at.base) {
		return
	}
	i := slices.IndexFunc(p.fields, func(fd *field) bool { return fd.place == at && fd.typ == t })
	switch {
	case i >= 0:
		p.fields[i].loads = append(p.fields[i].loads, v)
	case len(p.fields) < maxFields:
		p.fields = append(p.fields, &field{place: at, typ: t, size: sizeOf(v), loads: []*ir.Value{v}})
	}
}

// findWriters sorts out what may write a field, and reports whether a test could rule all of it out.
func (p *plan) findWriters(fd *field, aliasing analysis.Aliasing) bool {
	for _, v := range p.writes {
		mayWrite := func(load *ir.Value) bool {
			location, _ := analysis.LocationOf(load)
			return aliasing.MayWrite(v, location)
		}
		switch {
		case v.Op() == ir.Store && v.IsSimple() && placeOf(v) == fd.place && v.AccessType() == fd.typ:
			fd.stores = append(fd.stores, v)
		case !slices.ContainsFunc(fd.loads, mayWrite) || fd.isMissedBy(v):
		case v.Op() != ir.Store || !fd.canTest(v):
			return false
		default:
			fd.writers = append(fd.writers, v)
		}
	}
	return true
}

// findReaders is findWriters for what may see a field's stores. It also minds the order of those and other stores.
func (p *plan) findReaders(fd *field, aliasing analysis.Aliasing) bool {
	for _, v := range slices.Concat(p.reads, p.writes) {
		mayMeet := func(store *ir.Value) bool {
			location, _ := analysis.LocationOf(store)
			return aliasing.MayRead(v, location) || aliasing.MayWrite(v, location)
		}
		switch {
		case slices.Contains(fd.loads, v) || slices.Contains(fd.stores, v) || slices.Contains(fd.writers, v):
		case !slices.ContainsFunc(fd.stores, mayMeet) || fd.isMissedBy(v):
		case !fd.canTest(v):
			return false
		default:
			fd.readers = append(fd.readers, v)
		}
	}
	return true
}

// canTest reports whether v is a plain access that is not sure to overlap the field.
func (fd *field) canTest(v *ir.Value) bool {
	return v.IsSimple() && v.Address().Type() == ir.Ptr && !v.AccessType().IsScalable() && sizeOf(v) <= maxStep && placeOf(v).base != fd.base
}

// isMissedBy reports whether v indexes an array beside the field, within bounds that keep it off.
func (fd *field) isMissedBy(v *ir.Value) bool {
	if !v.IsSimple() || v.AccessType().IsScalable() {
		return false
	}
	a, ok := splitAddress(v.Address())
	if !ok || a.root != fd.base || a.index == nil {
		return false
	}
	r, ok := analysis.RangeOf(a.index)
	if !ok || r.SMin() < -maxStep || r.SMax() > maxStep {
		return false
	}
	return fd.offset+fd.size <= a.offset+a.scale*r.SMin() || a.offset+a.scale*r.SMax()+sizeOf(v) <= fd.offset
}

// isStoredBeforeExits reports whether the field is stored on every way out of the loop, so
// that storing it there adds no store that another thread could notice.
func (p *plan) isStoredBeforeExits(fd *field) bool {
	dom := p.loop.Header().Func().Dominators()
	for _, e := range p.loop.Exits() {
		op := e.From.Terminator().Op()
		isStored := slices.ContainsFunc(fd.stores, func(store *ir.Value) bool { return dom.Dominates(store.Block(), e.From) })
		if !isStored || op != ir.CondBr && op != ir.Switch {
			return false
		}
	}
	return len(fd.stores) > 0 && len(p.loop.Exits()) > 0 && !p.mayLeave
}

func (p *plan) needsTest() bool {
	return slices.ContainsFunc(p.fields, func(fd *field) bool { return len(fd.writers) > 0 })
}
