package interp

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// An event is something that the outside could see: a call of a mock, or a volatile access.
type event struct {
	name    string
	args    []Value
	returns bool // the program is sure to go on after it
}

func (e event) String() string {
	args := make([]string, len(e.args))
	for i, arg := range e.args {
		args[i] = arg.String()
	}
	return e.name + "(" + strings.Join(args, ", ") + ")"
}

func (m *machine) record(e event) {
	m.reserve(uint64(objectOverhead * len(e.args)))
	m.events = append(m.events, e)
}

// mix is a hash of two numbers.
func mix(x, y uint64) uint64 {
	x = (x ^ x>>31 + y + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}

func (m *machine) mockHash(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return mix(m.options.MockSeed, h.Sum64())
}

// mockCall stands in for a function that is only declared. One that may be deleted or
// repeated gives a hash of its arguments. Any other is an event, and gives a hash of
// how many came before it.
func (m *machine) mockCall(fr *frame, site *callSite, callee *function) bool {
	v, result := site.instr, site.result.of(fr.regs)
	e, regs := event{name: "@" + callee.name, returns: v.HasAttr("willreturn")}, site.args
	for i := range v.NumCallArgs() {
		arg := Value{v.Arg(i).Type(), make([]cell, m.cells(v.Arg(i).Type())), m}
		for j := range arg.cells {
			arg.cells[j] = fr.regs[regs[j]]
		}
		e.args, regs = append(e.args, arg), regs[len(arg.cells):]
	}
	hash := m.mockHash(callee.name)
	if !mayWrite(v) && !v.HasAttr("noreturn") {
		for _, arg := range e.args {
			if !allDefined(arg.cells) {
				fill(result, poison)
				return true
			}
			for _, x := range arg.cells {
				hash = mix(hash, m.steady(x.bits))
			}
		}
		m.makeUp(result, v.Type(), hash)
		return true
	}
	m.record(e)
	hash = mix(hash, uint64(len(m.events)))
	if m.options.MockEffects {
		m.disturb(v, e.args, hash)
		// What a call site promises does not bind the callee: a pass may drop the promise.
		if (callee.global == nil || !callee.global.Address().Attrs().Has("nounwind")) && mix(hash, 0)%4 == 0 {
			m.flight.thrown = m.external("mock.exception").base
			return false
		}
	}
	if v.HasAttr("noreturn") {
		stop(Aborted, "@%s does not return", callee.name)
	}
	m.makeUp(result, v.Type(), hash)
	for i, arg := range e.args {
		if v.ArgHasAttr(i, "returned") {
			copy(result, arg.cells)
		}
	}
	return true
}

// callAttrs returns the function attributes of a call and of its callee.
func callAttrs(v *ir.Value) []ir.Attrs {
	if g := v.CalledFunc(); g != nil {
		return []ir.Attrs{v.Attrs(), g.Address().Attrs()}
	}
	return []ir.Attrs{v.Attrs()}
}

func mayWrite(v *ir.Value) bool {
	return !slices.ContainsFunc(callAttrs(v), func(attrs ir.Attrs) bool {
		effects, limited := attrs.Get("memory")
		return limited && !strings.Contains(effects, "write") || attrs.Has("readnone") || attrs.Has("readonly") || attrs.Has("speculatable")
	})
}

// disturb changes memory that a callee without restrictions could: what its arguments point
// to, and the first few visible variables. The new value depends on the old, so that
// neither loads nor stores can cross the call unnoticed.
func (m *machine) disturb(v *ir.Value, args []Value, hash uint64) {
	if slices.ContainsFunc(callAttrs(v), func(attrs ir.Attrs) bool {
		return attrs.Has("memory") || attrs.Has("argmemonly") || attrs.Has("inaccessiblememonly") ||
			attrs.Has("inaccessiblemem_or_argmemonly") || attrs.Has("writeonly")
	}) {
		return
	}
	var targets []uint64
	for i, arg := range args {
		restricted := v.ArgHasAttr(i, "readonly") || v.ArgHasAttr(i, "readnone") || v.ArgHasAttr(i, "byval") || v.ArgHasAttr(i, "writeonly")
		if !arg.typ.IsPointer() || restricted {
			continue
		}
		if !allDefined(arg.cells) {
			stop(Undefined, "the callee may write through argument %d, which is %s", i+1, arg)
		}
		targets = append(targets, arg.Uint64())
	}
	for _, address := range append(targets, m.visibleIntegers()...) {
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

// steady returns what of an address does not depend on the stack slots before it.
func (s *addressSpace) steady(x uint64) uint64 {
	const nearby = 1 << 16
	if offset := s.offset(x); s.index(x)%uint64(regions) == uint64(stackRegion) && s.index(x) > uint64(regions) && max(offset, -offset) < nearby {
		return uint64(regions+stackRegion)<<s.offsetBits + s.maxSize() + uint64(offset)
	}
	return x
}

// mockPointer points into one of many variables: pointers that alias would break the promises of !tbaa.
func (m *machine) mockPointer(hash uint64) uint64 {
	const count = 127
	for i := len(m.buffers); i < count; i++ {
		m.buffers = append(m.buffers, m.external("mock."+strconv.Itoa(i)).base+ExternalSize/4)
	}
	return m.buffers[hash%count]
}

// makeUp fills cells with a value of type t: mostly small, so that loops end and cases match.
func (m *machine) makeUp(cells []cell, t *ir.Type, hash uint64) {
	switch {
	case len(cells) == 0:
	case t.IsVector() || t.IsAggregate():
		for i := range t.Len() {
			elem := Value{t, cells, m}.Elem(i)
			m.makeUp(elem.cells, elem.typ, mix(hash, uint64(i)))
		}
	case t.IsPointer():
		if cells[0] = (cell{}); hash>>8%8 != 0 {
			cells[0].bits = m.mockPointer(hash) & lowBits(m.width(t))
		}
	case t.IsFloat():
		bits := formatOf(t).fromFloat64(float64(int(hash%16)-4) / 2)
		for i := range cells {
			cells[i] = cell{bits: word(bits, i)}
		}
	default:
		width := min(m.width(t), 64)
		values := [...]uint64{0, 0, 1, 1, 2, 3, 4, 5, hash >> 8 % 16, hash >> 8 % 128, ^uint64(0), 1 << (width - 1), 1<<(width-1) - 1, hash >> 4}
		clear(cells)
		cells[0].bits = values[hash%uint64(len(values))] & lowBits(width)
	}
}

// fillExternal gives a variable that is only declared its contents. With mocks, the seed
// picks one of a few patterns, since the bytes may be read as anything.
func (m *machine) fillExternal(name string, to bytesAt) {
	if m.fillLibraryVariable(name, to) {
		return
	}
	if !m.options.MockExternals {
		stop(Unsupported, "the variable @%s is not defined, and is not one that the interpreter has", name)
	}
	const patterns = 6
	hash, pattern := m.mockHash(name), m.options.MockSeed%patterns
	size := [patterns]int{4, 8, 1, m.pointerSize(), 8, 8}[pattern]
	for offset := uint64(0); offset+uint64(size) <= uint64(len(to.data)); offset += uint64(size) {
		x := mix(hash, offset)
		switch pattern {
		case 3:
			x = m.mockPointer(x)
		case 4:
			return
		case 5:
		default:
			x %= 12
		}
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], x)
		copy(to.data[offset:], word[:size])
	}
}
