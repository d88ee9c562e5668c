package interp

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A strict run checks what the IR promises about accesses: memory(...), noalias parameters,
// alias scopes and parallel loops. A call of a function that makes any such promise has a
// watch, and while there is one, every access takes the slow path and is shown to it.

const (
	// maxWatchWork bounds the checks of one run, after which it goes on at full speed.
	maxWatchWork = 1 << 23

	// nearWatches is how many of the calls in progress are shown an access.
	nearWatches = 8
)

type watchState struct {
	watches []*watch
	work    int
}

// A watch follows one call.
type watch struct {
	frame     *frame
	promises  *promises
	own, site limit
	exclusive []exclusive
	scopes    []scopeInstance
	loops     []loopRun
}

// A limit is a memory attribute in force.
type limit struct {
	call  *ir.Value // nil if it is the function's own
	reach Reach
	args  []*object
	since uint64 // an object that is born later belongs to the call
}

// An exclusive is a noalias parameter.
type exclusive struct {
	object *object
	ledger ledger
}

// A scopeInstance is an alias scope since it was last declared.
type scopeInstance struct {
	decl   *ir.Value
	ledger ledger
}

// A loopRun is a parallel loop since it was last entered.
type loopRun struct {
	iteration party
	ledger    ledger
}

// startWatch is called when the parameters of the frame in hand are in place.
func (m *machine) startWatch(p *promises, pointers []int32) {
	if m.options.Rigor != Strict || m.work > maxWatchWork {
		return
	}
	w := &watch{
		frame: m.frame, promises: p, own: m.newLimit(nil, p.reach, pointers),
		scopes: make([]scopeInstance, len(p.scopes)), loops: make([]loopRun, len(p.loops)),
	}
	for _, param := range p.exclusive {
		w.exclusive = append(w.exclusive, exclusive{object: m.objectAt(m.frame.regs[param.reg].bits)})
	}
	m.work++
	m.watches, m.watching = append(m.watches, w), true
}

func (m *machine) newLimit(call *ir.Value, reach Reach, pointers []int32) limit {
	l := limit{call: call, reach: reach, since: m.births}
	if reach.Args&^reach.Other != 0 {
		for _, reg := range pointers {
			l.args = append(l.args, m.objectAt(m.frame.regs[reg].bits))
		}
	}
	return l
}

// watchOf returns the watch of the innermost frame, or nil.
func (m *machine) watchOf(fr *frame) *watch {
	if n := len(m.watches); n > 0 && m.watches[n-1].frame == fr {
		return m.watches[n-1]
	}
	return nil
}

func (m *machine) endWatch(fr *frame) {
	if m.watchOf(fr) != nil {
		m.watches = m.watches[:len(m.watches)-1]
		m.watching = len(m.watches) > 0
	}
}

// checkPromises is shown a valid access of the object o.
func (m *machine) checkPromises(o *object, a Access) {
	if o.global != nil && o.global.constant {
		return
	}
	for _, w := range m.watches[max(len(m.watches)-nearWatches, 0):] {
		m.checkLimits(w, o, a)
		m.checkClaims(w, o, a)
		m.work++
	}
	if m.work > maxWatchWork {
		m.watches, m.watching = nil, false
	}
}

func (m *machine) checkLimits(w *watch, o *object, a Access) {
	if v := m.frame.instr(); v != nil && !a.Write && !v.Meta("invariant.load").IsNil() {
		return
	}
	if !w.own.allows(o, a) {
		stop(Undefined, "%s in %s, which the memory attribute of @%s rules out", a, o, w.frame.fn.name)
	}
	if call := w.site.call; call != nil && call == w.frame.instr() && !w.site.allows(o, a) {
		stop(Undefined, "%s in %s, which the memory attribute of a call in @%s rules out", a, o, w.frame.fn.name)
	}
}

// allows errs towards yes: it takes any pointer into an argument's object to be based on that argument.
func (l *limit) allows(o *object, a Access) bool {
	right := MayRead
	if a.Write {
		right = MayWrite
	}
	isVarargs := o.region == stackRegion && o.site == nil
	return l.reach.Other&right != 0 || o.birth > l.since || isVarargs || l.reach.Args&right != 0 && slices.Contains(l.args, o)
}

// checkClaims notes an access under the instruction that w's frame is at, which may be a call.
func (m *machine) checkClaims(w *watch, o *object, a Access) {
	v, name := w.frame.instr(), w.frame.fn.name
	if v == nil {
		return
	}
	conflicts := func(l *ledger, by party) bool {
		m.work += 1 + int(a.Size/pageSize)
		return m.work <= maxWatchWork && l.conflicts(o, a, by)
	}
	for i := range w.exclusive {
		param, e := w.promises.exclusive[i], &w.exclusive[i]
		if e.object != o {
			continue
		}
		if by := param.partyOf(v, a.Write); by != nobody && conflicts(&e.ledger, by) {
			stop(Undefined, "%s in %s, which @%s accesses both through the noalias parameter %s and otherwise", a, o, name, param.value.Ref())
		}
	}
	for _, claim := range w.promises.claims[v] {
		if conflicts(&w.scopes[claim.scope].ledger, claim.party) {
			stop(Undefined, "%s in %s, where accesses of @%s overlap that !alias.scope and !noalias keep apart", a, o, name)
		}
	}
	for _, i := range w.promises.parallel[v] {
		if run := &w.loops[i]; run.iteration != nobody && conflicts(&run.ledger, run.iteration) {
			stop(Undefined, "%s in %s, on which another iteration of the parallel loop %s depends", a, o, w.promises.loops[i].header)
		}
	}
}

// A party is one of those that must keep out of each other's way: a side of a promise, or an iteration.
type party uint32

const (
	nobody party = iota
	insider
	outsider
	several party = 1<<32 - 1
)

const pageSize = 16

// A ledger says who has read and written each byte.
type ledger map[page]*[pageSize]struct{ reader, writer party }

type page struct{ birth, number uint64 }

// conflicts notes an access, and reports whether another party has accessed one of its bytes, and either wrote.
func (l *ledger) conflicts(o *object, a Access, by party) bool {
	if *l == nil {
		*l = ledger{}
	}
	for at, end := a.Address, a.Address+a.Size; at < end; {
		key := page{o.birth, at / pageSize}
		marks := (*l)[key]
		if marks == nil {
			marks = new([pageSize]struct{ reader, writer party })
			(*l)[key] = marks
		}
		for ; at < end && at/pageSize == key.number; at++ {
			mark := &marks[at%pageSize]
			isForeignRead := mark.reader != nobody && mark.reader != by
			switch {
			case mark.writer != nobody && mark.writer != by, a.Write && isForeignRead:
				return true
			case a.Write:
				mark.writer = by
			case isForeignRead:
				mark.reader = several
			default:
				mark.reader = by
			}
		}
	}
	return false
}
