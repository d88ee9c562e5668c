package ir

import (
	"slices"
	"sync"
)

// A useIndex knows which places may have gained a use since the lists were last brought up to date.
type useIndex struct {
	built   bool
	mu      sync.Mutex
	funcs   []*Func
	globals []*Global
	spare   []touchedPlace // for the next function that is touched
}

// A useList holds the places that may use a global. What it says is checked when it is read.
type useList struct {
	places  []listedPlace
	unique  int                // how many of the first places are known to differ
	known   map[GlobalUse]bool // those places, once there are many
	readers int

	names   map[*Global]bool // the other way round: what its own definition names, or nil
	touched bool
}

// A listedPlace is a GlobalUse in little room, as most are operands of instructions.
type listedPlace struct {
	instr *Value
	other *GlobalUse
}

func (u GlobalUse) listed() listedPlace {
	if u.Instr != nil && u.Meta.IsNil() {
		return listedPlace{instr: u.Instr}
	}
	return listedPlace{other: new(u)}
}

func (p listedPlace) use(of *Global) GlobalUse {
	if p.other != nil {
		return *p.other
	}
	return GlobalUse{Instr: p.instr, of: of}
}

// touch notes that v may have gained a use of a global.
func (f *Func) touch(v *Value) {
	if f.watched {
		f.notePlace(GlobalUse{Instr: v})
	}
}

func (f *Func) touchRecord(r *Record) {
	if f.watched {
		f.notePlace(GlobalUse{Record: r})
	}
}

func (f *Func) notePlace(place GlobalUse) {
	n := len(f.touched)
	if n == 0 {
		index := &f.module.uses
		index.mu.Lock()
		index.funcs = append(index.funcs, f)
		f.touched, index.spare = index.spare, nil
		index.mu.Unlock()
	}
	if now := (touchedPlace{place.Instr, place.Record}); n == 0 || f.touched[n-1] != now {
		f.touched = append(f.touched, now)
	}
}

type touchedPlace struct {
	instr  *Value
	record *Record
}

func (m *Module) touchGlobal(g *Global) {
	if m.uses.built && !g.uses.touched {
		g.uses.touched = true
		m.uses.mu.Lock()
		m.uses.globals = append(m.uses.globals, g)
		m.uses.mu.Unlock()
	}
}

func (m *Module) updateUses() {
	index := &m.uses
	if !index.built {
		m.listAllUses()
		index.built = true
	}
	for _, g := range index.globals {
		g.uses.touched = false
		g.listUses()
		if f := g.body; f != nil && !f.watched {
			f.watched = true
			f.findUses(listUse)
		}
	}
	for _, f := range index.funcs {
		for _, place := range f.touched {
			if place.record != nil {
				place.record.findUses(listUse)
			} else if place.instr.block != nil {
				place.instr.findUses(listUse)
			}
		}
		index.spare, f.touched = f.touched[:0], nil
	}
	index.globals, index.funcs = index.globals[:0], index.funcs[:0]
}

func (m *Module) listAllUses() {
	inBodies := make([][]GlobalUse, len(m.globals))
	eachInParallel(m.globals, func(i int, g *Global) {
		if f := g.body; f != nil && !g.removed {
			f.watched = true
			f.findUses(func(use GlobalUse) { inBodies[i] = append(inBodies[i], use) })
		}
	})
	for i, g := range m.globals {
		g.uses.names = nil // so that they are listed
		if !g.removed {
			g.listUses()
		}
		for _, use := range inBodies[i] {
			listUse(use)
		}
	}
	for _, id := range m.index.NodesNamingGlobals() {
		node := Meta{&m.numbered, id}
		n := m.tuples[id]
		if n == nil {
			n = m.debugFields(id)
		}
		n.findUses(GlobalUse{Meta: node}, nil, listUse)
	}
}

// listUses lists those in g's definition, but for its body.
func (g *Global) listUses() {
	if g.uses.names == nil { // or else they have been
		g.constants(func(c **Value) { findInConst(*c, GlobalUse{Global: g}, listUse) })
	}
	for _, a := range g.address.meta {
		a.meta.node.findUses(GlobalUse{Global: g, Meta: a.meta}, nil, listUse)
	}
}

func listUse(place GlobalUse) {
	l := &place.of.uses
	n := len(l.places)
	if n > 0 && l.places[n-1].use(place.of).standsFor(place) {
		return
	}
	l.places = appendDoubling(l.places, place.listed())
	if !place.of.module.uses.built { // the first walk meets each place once
		l.unique++
	}
}

// standsFor reports whether listing u makes it needless to list other, a use of the same global.
func (u GlobalUse) standsFor(other GlobalUse) bool {
	// The first record of a function stands for all that call the same intrinsic.
	return u == other || other.isRecordCall() && u.body() == other.Record.fn
}

func (u GlobalUse) isRecordCall() bool { return u.Record != nil && u.of.intrinsic != "" }

// dropRepeats waits until a list is read, as the longest, those of intrinsics, seldom are.
func (l *useList) dropRepeats(of *Global) {
	const searched = 32
	if l.unique == len(l.places) {
		return
	}
	if l.known == nil && len(l.places) > searched {
		l.known = make(map[GlobalUse]bool, len(l.places))
		for _, place := range l.places[:l.unique] {
			l.known[place.use(of)] = true
		}
	}
	kept := l.places[:l.unique]
	for _, place := range l.places[l.unique:] {
		use := place.use(of)
		if l.known[use] || l.known == nil && slices.ContainsFunc(kept, func(old listedPlace) bool { return old.use(of) == use }) {
			continue
		}
		if l.known != nil {
			l.known[use] = true
		}
		kept = append(kept, place)
	}
	l.places, l.unique = kept, len(kept)
}

// prune drops those of the first n places that have no use any more.
func (l *useList) prune(of *Global, n int) {
	if l.readers > 0 {
		return
	}
	first := n
	for _, place := range slices.Backward(l.places[:n]) {
		if use := place.use(of); use.visit(func(GlobalUse) bool { return false }) {
			delete(l.known, use)
		} else {
			first--
			l.places[first] = place
		}
	}
	l.places, l.unique = l.places[first:], l.unique-first
}

// visit yields the uses that a place has now, and reports whether to go on.
func (u GlobalUse) visit(yield func(GlobalUse) bool) bool {
	if f := u.body(); f != nil && (f.global.removed || f.global.body != f) {
		return true
	}
	switch v := u.Instr; {
	case u.isRecordCall():
		return yield(u)
	case u.Record != nil:
		for i := range u.Record.args {
			if !u.Record.removed && namesGlobal(u.Record.Arg(i), u.of) {
				return yield(u)
			}
		}
	case u.Global != nil:
		if u.Meta.IsNil() && u.Global.names(u.of) || u.Global.address.hasAttached(u.Meta) {
			return u.Global.removed || yield(u)
		}
	case v == nil:
		return yield(u)
	case v.block != nil && v.hasAttached(u.Meta):
		u.Index = -1
		return yield(u)
	default:
		for u.Index = 0; u.Index < len(v.args) && v.block != nil; u.Index++ {
			arg := v.args[u.Index].value
			holds := u.Meta.IsNil() && namesGlobal(arg, u.of) || arg != nil && arg.op == MetadataArg && arg.rare.meta == u.Meta
			if holds && !yield(u) {
				return false
			}
		}
	}
	return true
}

func (v *Value) hasAttached(m Meta) bool {
	return slices.ContainsFunc(v.meta, func(a attachment) bool { return a.meta == m })
}

// names reports whether one of g's constants holds the address of other.
func (g *Global) names(other *Global) bool {
	if g.uses.names == nil {
		names := map[*Global]bool{}
		g.constants(func(c **Value) {
			eachGlobal(*c, func(named *Global) { names[named] = true })
			if g.module.uses.built {
				findInConst(*c, GlobalUse{Global: g}, listUse)
			}
		})
		g.uses.names = names
	}
	return g.uses.names[other]
}
