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
}

// A useList holds the places that may use a global. What it says is checked when it is read.
type useList struct {
	places  []GlobalUse
	known   map[GlobalUse]bool // the same, once an edit has added one
	readers int

	names   map[*Global]bool // the other way round: what its own definition names, or nil
	touched bool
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
	m.mustBeWhole()
	index := &m.uses
	if !index.built {
		m.listAllUses()
		index.built = true
	}
	for _, g := range index.globals {
		g.uses.touched = false
		g.listUses()
	}
	for _, f := range index.funcs {
		for _, place := range f.touched {
			if place.record != nil {
				place.record.listUses()
			} else if place.instr.block != nil {
				place.instr.listUses()
			}
		}
		f.touched = f.touched[:0]
	}
	index.globals, index.funcs = index.globals[:0], index.funcs[:0]
}

func (m *Module) listAllUses() {
	for _, g := range m.globals {
		g.uses.names = nil // so that they are listed
		if !g.removed {
			g.listUses()
		}
	}
	for _, id := range m.index.NodesNamingGlobals() {
		node := Meta{&m.numbered, id}
		n := m.tuples[id]
		if n == nil {
			n = m.debugFields(id)
		}
		n.listUses(GlobalUse{Meta: node}, nil)
	}
}

func (g *Global) listUses() {
	if g.uses.names == nil { // or else they have been
		g.constants(func(c **Value) { listConst(*c, GlobalUse{Global: g}) })
	}
	for _, a := range g.address.meta {
		a.meta.node.listUses(GlobalUse{Global: g, Meta: a.meta}, nil)
	}
	if f := g.body; f != nil && !f.watched {
		f.watched = true
		for v := range f.Instrs() {
			v.listUses()
			for r := range v.Records() {
				r.listUses()
			}
		}
	}
}

func (v *Value) listUses() {
	for i := range v.args {
		switch arg := v.args[i].value; {
		case arg == nil || arg.fn != nil:
		case arg.op == MetadataArg:
			arg.rare.meta.node.listUses(GlobalUse{Instr: v, Meta: arg.rare.meta}, nil)
		default:
			listConst(arg, GlobalUse{Instr: v})
		}
	}
	for _, a := range v.meta {
		if a.meta.node.kind != numberedNode {
			a.meta.node.listUses(GlobalUse{Instr: v, Meta: a.meta}, nil)
		}
	}
}

func (r *Record) listUses() {
	if r.asCall != nil {
		// The first record of a function stands for all that call the same intrinsic.
		if g := r.fn.module.byName[recordCallees[r.kind]]; g != nil {
			if n := len(g.uses.places); n == 0 || g.uses.places[n-1].body() != r.fn {
				g.uses.add(GlobalUse{Record: r, of: g})
			}
		}
	}
	for i := range r.args {
		if arg := r.Arg(i); arg != nil && arg.IsConst() {
			listConst(arg, GlobalUse{Record: r})
		}
	}
}

// listUses lists place with the globals that n names, without passing a numbered node.
func (n *node) listUses(place GlobalUse, above []*node) {
	if n == nil || n.pool == nil || n.kind == numberedNode || slices.Contains(above, n) {
		return
	}
	if n.value != nil {
		listConst(n.value, place)
	}
	for _, elem := range n.elems {
		// The debug nodes that a pass makes are many, and lead to each other.
		if inner := elem.node; inner != nil && (inner.shape == nil || inner.text != "") {
			inner.listUses(place, append(above, n))
		}
	}
}

func listConst(c *Value, place GlobalUse) {
	eachGlobal(c, func(g *Global) {
		place.of = g
		g.uses.add(place)
	})
}

func eachGlobal(c *Value, visit func(*Global)) {
	if c.op == GlobalAddress {
		visit(c.rare.global)
	}
	if len(c.args) > 0 && c.rare.pool != nil {
		for i := range c.args {
			eachGlobal(c.args[i].value, visit)
		}
	}
}

func namesGlobal(c *Value, g *Global) bool {
	found := false
	if c != nil && c.IsConst() {
		eachGlobal(c, func(named *Global) { found = found || named == g })
	}
	return found
}

func (l *useList) add(place GlobalUse) {
	n := len(l.places)
	if n > 0 && l.places[n-1] == place {
		return
	}
	const searched = 16
	if place.of.module.uses.built {
		if l.known == nil && n > searched {
			l.known = make(map[GlobalUse]bool, n)
			for _, old := range l.places {
				l.known[old] = true
			}
		}
		if l.known[place] || l.known == nil && slices.Contains(l.places, place) {
			return
		}
	}
	if l.known != nil {
		l.known[place] = true
	}
	l.places = append(l.places, place)
}

// prune drops those of the first n places that have no use any more.
func (l *useList) prune(n int) {
	if l.readers > 0 {
		return
	}
	first := n
	for _, place := range slices.Backward(l.places[:n]) {
		if place.visit(func(GlobalUse) bool { return false }) {
			delete(l.known, place)
		} else {
			first--
			l.places[first] = place
		}
	}
	l.places = l.places[first:]
}

// visit yields the uses that a place has now, and reports whether to go on.
func (u GlobalUse) visit(yield func(GlobalUse) bool) bool {
	if f := u.body(); f != nil && (f.global.removed || f.global.body != f) {
		return true
	}
	switch v := u.Instr; {
	case u.Record != nil && u.of.intrinsic != "":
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

// constants visits the constants that g's definition holds, but for those in a body.
func (g *Global) constants(visit func(**Value)) {
	g.settleInit()
	if g.init != nil {
		visit(&g.init)
	}
	if g.personality != nil {
		visit(&g.personality)
	}
	for i := range g.properties {
		if g.properties[i].value != nil {
			visit(&g.properties[i].value)
		}
	}
}

// names reports whether one of g's constants holds the address of other.
func (g *Global) names(other *Global) bool {
	if g.uses.names == nil {
		names := map[*Global]bool{}
		g.constants(func(c **Value) {
			eachGlobal(*c, func(named *Global) { names[named] = true })
			if g.module.uses.built {
				listConst(*c, GlobalUse{Global: g})
			}
		})
		g.uses.names = names
	}
	return g.uses.names[other]
}
