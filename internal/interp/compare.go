package interp

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A snapshot is an object that a call wrote and that its caller could read.
type snapshot struct {
	name           string
	base           uint64
	initial, final bytesAt // a heap block has no initial bytes
}

func (m *machine) snapshots() (written []snapshot) {
	for _, o := range m.touched {
		if o.writable != 0 && !m.isNew(o.global) {
			written = append(written, snapshot{o.String(), o.base, o.global.initial, o.bytesAt})
		}
	}
	for number := range m.heapCount {
		if o := m.objects[(number+1)*int(regions)+int(heapRegion)]; o.state == live {
			written = append(written, snapshot{name: o.String(), base: o.base, final: o.bytesAt})
		}
	}
	return written
}

// isNew reports whether g is a variable that the earlier version of the module lacks, so that no caller of that reads it.
func (m *machine) isNew(g *global) bool {
	return g.source != nil && m.module.Global(g.source.Name()) != nil && m.original.Global(g.source.Name()) == nil
}

// A Difference is something that one run did and an earlier one did not allow.
type Difference struct {
	Text string

	// LessDefined says that it is undefined behaviour, poison or undef, and not just another value.
	LessDefined bool
}

func differs(lessDefined bool, format string, args ...any) *Difference {
	return &Difference{fmt.Sprintf(format, args...), lessDefined}
}

// Compare returns how the run after does something that the run before did not allow, or
// nil. The runs must be of twins, with the same mocks. Poison and undef may become anything.
// A run that stopped for any reason but [Aborted] is compared as far as it got.
// What the two wrote to their streams is for the caller to compare.
func Compare(before, after *Result) *Difference {
	c := comparer{before.addresses}
	events := before.events
	if before.failed(Undefined) {
		// Undefined behaviour reaches back to the last call that might not have returned.
		for len(events) > 0 && events[len(events)-1].returns {
			events = events[:len(events)-1]
		}
	}
	for i, e := range events[:min(len(events), len(after.events))] {
		if other := after.events[i]; e.name != other.name || !slices.EqualFunc(e.args, other.args, c.allows) {
			return differs(e.isDefined() && !other.isDefined(), "external effect %d was %s, and is now %s", i+1, e, other)
		}
		if d := c.viewsDiffer(e.views, after.events[i].views); d != nil {
			return differs(d.LessDefined, "at external effect %d, %s, %s", i+1, e, d.Text)
		}
	}
	switch {
	case after.failed(Limit) || after.failed(Unsupported):
		return nil
	case after.failed(Undefined) && (before.ended() || len(after.events) < len(events)):
		return differs(true, "there is new %v", after.err)
	case len(after.events) < len(events):
		return differs(false, "external effect %d, %s, no longer happens", len(after.events)+1, events[len(after.events)])
	case !before.ended():
		return nil
	case len(after.events) > len(events):
		return differs(false, "external effect %d, %s, is new", len(events)+1, after.events[len(events)])
	case before.ending() != after.ending():
		return differs(false, "it %s, and now it %s", before.ending(), after.ending())
	case before.err != nil || before.exited:
		return nil
	case !c.allows(before.Value, after.Value):
		lessDefined := allDefined(before.Value.cells) && !allDefined(after.Value.cells)
		return differs(lessDefined, "the result was %s, and is now %s", before.Value, after.Value)
	}
	return c.memory(before, after)
}

func (e event) isDefined() bool {
	return !slices.ContainsFunc(e.args, func(arg Value) bool { return !allDefined(arg.cells) })
}

func (r *Result) failed(kind ErrorKind) bool { return r.err != nil && r.err.Kind == kind }

// ended reports whether the whole of the run's behaviour is known and defined.
func (r *Result) ended() bool { return r.err == nil || r.err.Kind == Aborted }

func (r *Result) ending() string {
	switch {
	case r.err != nil:
		return "aborted"
	case r.exited:
		return fmt.Sprintf("exited with %d", r.Exit)
	}
	return "returned"
}

type comparer struct{ addressSpace }

// allows reports whether the value x may be replaced with y.
func (c comparer) allows(x, y Value) bool {
	switch {
	case len(x.cells) != len(y.cells):
		return false
	case len(x.cells) == 0:
		return true
	case x.typ.IsVector() || x.typ.IsAggregate():
		for i := range x.typ.Len() {
			if x.typ.Kind() != y.typ.Kind() || !c.allows(x.Elem(i), y.Elem(i)) {
				return false
			}
		}
		return true
	case x.IsPoison():
		return true
	case x.typ.IsFloat() && x.typ == y.typ && x.typ.String() != "ppc_fp128" && isNaN(x) && isNaN(y):
		return true
	case x.typ.IsPointer() && x.m.isBlockAddress(x.cells[0]):
		return allDefined(y.cells)
	case x.typ.Kind() == ir.PointerKind || x.m.width(x.typ) == c.pointerBits:
		return c.allowsWord(x.cells[0], y.cells[0])
	}
	return slices.EqualFunc(x.cells, y.cells, allowsBits)
}

func isNaN(v Value) bool { return formatOf(v.typ).isIn(v.cells, anyNaN) }

func (m *machine) isBlockAddress(p cell) bool {
	o := m.owner(p.bits)
	return o != nil && o.global != nil && o.global.function != nil && p.bits != o.base
}

// allowsBits compares bit by bit, as memory may hold poison in only some.
func allowsBits(x, y cell) bool {
	poisoned := x.bits & x.undef
	return (y.bits&y.undef|(y.undef|(x.bits^y.bits))&^x.undef)&^poisoned == 0
}

// allowsWord lets a stack slot have moved.
func (c comparer) allowsWord(x, y cell) bool {
	return allowsBits(x, y) || x.undef|y.undef == 0 && c.steady(x.bits) == c.steady(y.bits)
}

// memory compares the globals that either run wrote, and the heap blocks that those
// and the result lead to.
func (c comparer) memory(before, after *Result) *Difference {
	type pair struct {
		name     string
		was, now bytesAt
		queued   bool
	}
	pairs := map[uint64]*pair{} // by the index of the object
	var queue []*pair
	reach := func(address uint64) {
		if p := pairs[c.index(address)]; p != nil && !p.queued {
			p.queued, queue = true, append(queue, p)
		}
	}
	for _, s := range before.written {
		pairs[c.index(s.base)] = &pair{name: s.name, was: s.final, now: s.initial}
	}
	for _, s := range after.written {
		if p := pairs[c.index(s.base)]; p != nil {
			p.now = s.final
		} else {
			pairs[c.index(s.base)] = &pair{name: s.name, was: s.initial, now: s.final}
		}
	}
	for _, s := range slices.Concat(before.written, after.written) {
		if s.initial.data != nil {
			reach(s.base)
		}
	}
	for _, x := range before.Value.cells {
		reach(x.bits)
	}
	for i := 0; i < len(queue); i++ {
		p := queue[i]
		if len(p.was.data) != len(p.now.data) {
			continue // not the same object
		}
		for offset := 0; offset < len(p.was.data); offset += c.pointerBits / 8 {
			size := min(c.pointerBits/8, len(p.was.data)-offset)
			x, y := p.was.cell(uint64(offset), size), p.now.cell(uint64(offset), size)
			if !c.allowsWord(x, y) {
				return differs(y.undef&^x.undef != 0, "the bytes at offset %d of %s were %s, and are now %s",
					offset, p.name, showBytes(x, size), showBytes(y, size))
			}
			if c.offset(x.bits) >= 0 {
				reach(x.bits)
			}
		}
	}
	return nil
}

func showBytes(x cell, size int) string {
	shown := make([]string, size)
	for i := range shown {
		b := cell{x.bits >> (8 * i) & 0xff, x.undef >> (8 * i) & 0xff}
		if shown[i] = fmt.Sprintf("%02x", b.bits); b.undef != 0 {
			shown[i] = b.flaw()
		}
	}
	return fmt.Sprint(shown)
}
