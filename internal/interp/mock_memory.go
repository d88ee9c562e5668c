package interp

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/llpass/llpass/framework/ir"
)

// mockState is what the mocks of one run remember.
type mockState struct {
	calls map[string]int // by callee, if there are facts
	kept  []pointerSeen  // the latest arguments that they may have kept
}

// A pointerSeen is a pointer that a mock was given.
type pointerSeen struct {
	name    string // says the same in twins
	address uint64
	right   Right
}

// Bounds on what mocks keep and copy, so that a call in a loop stays cheap.
const (
	maxKept        = 8
	maxViewedCalls = 64
	maxViewedSize  = 1 << 14
)

// pointersOf returns the pointers through which a mock may work: its arguments, and those that were kept.
func (m *machine) pointersOf(v *ir.Value, args []Value, reach Reach) (pointers []pointerSeen) {
	for i, arg := range args {
		if arg.typ.IsPointer() && allDefined(arg.cells) {
			pointers = append(pointers, pointerSeen{"argument " + strconv.Itoa(i+1), arg.Uint64(), reach.Args & ArgRight(v, i)})
		}
	}
	for _, kept := range m.mocks.kept {
		kept.right &= reach.Other
		pointers = append(pointers, kept)
	}
	return pointers
}

// keep remembers the arguments that a mock may have stored away.
func (m *machine) keep(v *ir.Value, args []Value, reach Reach) {
	if reach.Other&MayWrite == 0 || m.hasExclusivePointer() {
		return
	}
	for i, arg := range args {
		if arg.typ.IsPointer() && allDefined(arg.cells) && MayKeep(v, i) {
			name := fmt.Sprintf("argument %d of effect %d", i+1, len(m.events))
			m.mocks.kept = append(m.mocks.kept, pointerSeen{name, arg.Uint64(), ArgRight(v, i)})
		}
	}
	m.mocks.kept = m.mocks.kept[max(len(m.mocks.kept)-maxKept, 0):]
}

// hasExclusivePointer reports whether a running function has a parameter whose memory others must leave alone.
func (m *machine) hasExclusivePointer() bool {
	for fr := m.frame; fr != nil; fr = fr.caller {
		if slices.ContainsFunc(fr.fn.body.Params(), func(p *ir.Value) bool { return p.Attrs().Has("noalias") || p.Attrs().Has("byval") }) {
			return true
		}
	}
	return false
}

// view copies the memory that a mock may read, and that the run may have written.
func (m *machine) view(v *ir.Value, args []Value, reach Reach) (views []snapshot) {
	if len(m.events) >= maxViewedCalls {
		return nil
	}
	add := func(name string, o *object) {
		switch {
		case o == nil || o.state != live || o.size > maxViewedSize:
		case o.global == nil:
			views = append(views, snapshot{name: name, final: o.clone()})
		case o.writable != 0:
			views = append(views, snapshot{name: name, initial: o.global.initial, final: o.clone()})
		}
	}
	for _, p := range m.pointersOf(v, args, reach) {
		if p.right&MayRead != 0 && !passesByValue(v) {
			add("what "+p.name+" points into", m.owner(p.address))
		}
	}
	if reach.Other&MayRead != 0 {
		hidden := m.hasExclusivePointer()
		for _, o := range m.touched {
			switch source := o.global.source; {
			case source == nil || source.Linkage() != "external":
			case hidden: // the other run may see it, if the function with that pointer is inlined there
				views = append(views, snapshot{name: o.String()})
			default:
				add(o.String(), o)
			}
		}
	}
	return views
}

// passesByValue reports whether a callee gets a copy of part of an object, and so cannot read the rest.
func passesByValue(v *ir.Value) bool {
	for i := range v.NumCallArgs() {
		if v.ArgHasAttr(i, "byval") {
			return true
		}
	}
	return false
}

// viewsDiffer says how the memory that a mock could read is not what it was, or returns nil.
func (c comparer) viewsDiffer(before, after []snapshot) *Difference {
	for _, s := range slices.Concat(before, after) {
		was, now := viewNamed(before, s), viewNamed(after, s)
		if len(was.data) != len(now.data) {
			continue // not the same object
		}
		for offset := 0; offset < len(was.data); offset += c.pointerBits / 8 {
			size := min(c.pointerBits/8, len(was.data)-offset)
			x, y := was.cell(uint64(offset), size), now.cell(uint64(offset), size)
			if !c.allowsWord(x, y) {
				return differs(y.undef&^x.undef != 0, "the bytes at offset %d of %s were %s, and are now %s",
					offset, s.name, showBytes(x, size), showBytes(y, size))
			}
		}
	}
	return nil
}

// viewNamed returns one run's view of what s shows. A global that has none was not written.
func viewNamed(views []snapshot, s snapshot) bytesAt {
	if i := slices.IndexFunc(views, func(other snapshot) bool { return other.name == s.name }); i >= 0 {
		return views[i].final
	}
	return s.initial
}

// digest adds to the hash of a mock that only reads the first bytes behind its pointers, and the
// first few visible variables. It reports false if any of them is not defined.
func (m *machine) digest(v *ir.Value, args []Value, reach Reach, hash uint64) (uint64, bool) {
	window := [...]uint64{1, 4, 16}[m.options.MockSeed%3]
	for _, address := range m.targets(m.pointersOf(v, args, reach), reach, MayRead) {
		o := m.owner(address)
		if o == nil || o.state != live || !o.holds(address-o.base, 1) {
			continue
		}
		place := m.read(address, min(window, o.size-(address-o.base)))
		for offset := 0; offset < len(place.data); offset += 8 {
			x := place.cell(uint64(offset), min(8, len(place.data)-offset))
			if x.undef != 0 {
				return 0, false
			}
			hash = mix(hash, m.steady(x.bits))
		}
	}
	return hash, true
}

// targets returns some addresses at which a mock has all of some rights.
func (m *machine) targets(pointers []pointerSeen, reach Reach, right Right) (addresses []uint64) {
	for _, p := range pointers {
		if p.right&right == right {
			addresses = append(addresses, p.address)
		}
	}
	if reach.Other&right == right {
		addresses = append(addresses, m.visibleIntegers()...)
	}
	return addresses
}

// disturb changes memory that a mock may write: the first byte behind its pointers, and the
// first few visible variables. The new value depends on the old, so that neither loads nor
// stores can cross the call unnoticed.
func (m *machine) disturb(v *ir.Value, args []Value, reach Reach, hash uint64) {
	for i, arg := range args {
		if arg.typ.IsPointer() && !allDefined(arg.cells) && reach.Args&ArgRight(v, i)&MayWrite != 0 {
			stop(Undefined, "the callee may write through argument %d, which is %s", i+1, arg)
		}
	}
	m.scramble(m.targets(m.pointersOf(v, args, reach), reach, allRights), hash)
	if reach.Args == allRights && reach.Other != allRights && m.mayMeetThread(v) {
		watching := m.watching
		m.watching = false // no promise of this thread binds the other
		m.scramble(m.visibleIntegers(), hash)
		m.watching = watching
	}
}

// mayMeetThread reports whether another thread may write memory while a mock waits for it.
func (m *machine) mayMeetThread(call *ir.Value) bool {
	return !call.HasAttr("nosync") && !call.Func().Attrs().Has("nosync") && !m.hasExclusivePointer()
}

func (m *machine) scramble(addresses []uint64, hash uint64) {
	for _, address := range addresses {
		o := m.owner(address)
		if o == nil || o.state != live || !o.holds(address-o.base, 1) || o.global != nil && o.global.constant {
			continue
		}
		if place := m.write(address, 1); place.shadow[0] == 0 {
			place.data[0] = (3*place.data[0] + byte(hash)) % 8
		}
	}
}

// visibleIntegers returns the addresses of the first few integers that other modules could name.
func (m *machine) visibleIntegers() []uint64 {
	const most = 16
	if m.visible == nil {
		m.visible = []uint64{}
		for g := range m.original.Globals() {
			if len(m.visible) < most && g.IsVariable() && g.Linkage() == "external" && g.Address().ElemType().IsInt() && m.width(g.Address().Type()) == m.pointerBits {
				m.visible = append(m.visible, m.addressOf(g).bits)
			}
		}
	}
	return m.visible
}
