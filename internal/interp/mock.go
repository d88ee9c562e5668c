package interp

import (
	"encoding/binary"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// An event is something that the outside could see: a call of a mock, or a volatile access.
type event struct {
	name    string
	args    []Value
	views   []snapshot // of the memory that it could read
	returns bool       // the program is sure to go on after it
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
	for _, view := range e.views {
		m.reserve(uint64(len(view.final.data)))
	}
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
	hash, reach, facts := m.mockHash(callee.name), ReachOf(CallAttrs(v)...), m.nextFacts(site, callee)
	onlyReads := reach.Any()&MayWrite == 0 || v.HasAttr("speculatable")
	if onlyReads && !v.HasAttr("noreturn") {
		if m.mockQuery(v, e.args, reach, hash, result) {
			m.giveResult(facts, result)
		}
		return true
	}
	if m.options.MockEffects || m.options.Facts != nil {
		e.views = m.view(v, e.args, reach)
	}
	m.record(e)
	hash = mix(hash, uint64(len(m.events)))
	if m.options.MockEffects {
		m.disturb(v, e.args, reach, hash)
	}
	if (reach.Args|reach.Other)&MayWrite != 0 {
		m.storeFacts(facts, true)
	}
	m.keep(v, e.args, reach)
	throws := findDeed(facts, Throws) != nil || m.options.MockEffects && m.options.Facts == nil && mix(hash, 0)%4 == 0
	// What a call site promises does not bind the callee: a pass may drop the promise.
	if throws && (callee.global == nil || !callee.global.Address().Attrs().Has("nounwind")) {
		m.flight.thrown = m.external("mock.exception").base
		return false
	}
	if v.HasAttr("noreturn") || findDeed(facts, Exits) != nil && !e.returns {
		stop(Aborted, "@%s does not return", callee.name)
	}
	m.makeUp(result, v.Type(), hash)
	m.giveResult(facts, result)
	for i, arg := range e.args {
		if v.ArgHasAttr(i, "returned") {
			copy(result, arg.cells)
		}
	}
	return true
}

// mockQuery gives the result of a mock that changes nothing. That is poison, and
// it reports false, if something that the mock reads is not defined.
func (m *machine) mockQuery(v *ir.Value, args []Value, reach Reach, hash uint64, result []cell) bool {
	defined := true
	for _, arg := range args {
		defined = defined && allDefined(arg.cells)
		for _, x := range arg.cells {
			hash = mix(hash, m.steady(x.bits))
		}
	}
	if defined && m.options.MockEffects {
		hash, defined = m.digest(v, args, reach, hash)
	}
	if defined {
		m.makeUp(result, v.Type(), hash)
	} else {
		fill(result, poison)
	}
	return defined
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
