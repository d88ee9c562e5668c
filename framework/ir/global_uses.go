package ir

import (
	"fmt"
	"iter"
	"slices"
	"sync"
)

// A GlobalUse is a place that holds the address of a global, by itself or inside a
// larger constant. At most one of Instr, Global and Record is set.
type GlobalUse struct {
	// Instr has the address in operand Index, or in an attachment if Index is -1.
	Instr *Value
	Index int

	// Global has it in its initialiser, target, personality or an attachment.
	Global *Global

	// Record has it in an operand.
	Record *Record

	// Meta is the node that has it, if the use is in metadata.
	Meta Meta

	of *Global
}

// IsCall reports whether the use is the callee of a direct call, with the function's own type.
func (u GlobalUse) IsCall() bool {
	return u.Instr != nil && u.Index == len(u.Instr.args)-1 && u.Instr.CalledFunc() == u.of
}

// InMetadata reports whether the use is in debug information or other metadata. Such a
// use does not keep a global alive: it is emptied when the global is removed.
func (u GlobalUse) InMetadata() bool {
	// Before LLVM 19 a record is a call, which needs its declaration.
	return u.Record != nil && u.of.intrinsic == "" || !u.Meta.IsNil()
}

// User returns the function or variable that the use is in, or nil for a numbered node.
func (u GlobalUse) User() *Global {
	if f := u.body(); f != nil {
		return f.global
	}
	return u.Global
}

func (u GlobalUse) body() *Func {
	switch {
	case u.Instr != nil:
		return u.Instr.fn
	case u.Record != nil:
		return u.Record.fn
	}
	return nil
}

// Set puts the constant pointer c in place of the global, at a use that is not in metadata.
func (u GlobalUse) Set(c *Value) {
	if u.InMetadata() || u.Record != nil || !c.IsConst() || !c.typ.fits(u.of.address.typ) {
		panic(fmt.Sprintf("ir: cannot replace this use of @%s with %q", u.of.address.name, c))
	}
	if u.Instr != nil {
		u.Instr.SetArg(u.Index, u.replaced(c))
		return
	}
	u.Global.edit()
	u.Global.replaceInInit(u.of, c)
}

func (u GlobalUse) replaced(c *Value) *Value {
	return substitute(u.Instr.Arg(u.Index), map[*Global]*Value{u.of: c})
}

// Uses visits the uses of g in the whole module. The loop may change anything; uses that
// it makes are not visited. The first call walks the module, and later ones cost only
// what has changed and what they find. It is for module passes, on one goroutine.
func (g *Global) Uses() iter.Seq[GlobalUse] {
	return func(yield func(GlobalUse) bool) {
		g.module.updateUses()
		list, read := &g.uses, 0
		list.readers++
		defer func() {
			list.readers--
			list.prune(read)
		}()
		for _, place := range list.places {
			read++
			if !place.visit(yield) {
				return
			}
		}
	}
}

// HasUses reports whether anything but metadata uses g.
func (g *Global) HasUses() bool {
	for use := range g.Uses() {
		if !use.InMetadata() {
			return true
		}
	}
	return false
}

// ReplaceUses makes all that uses g use the constant pointer c. If g is later removed,
// metadata that names it names c. It is for module passes.
func (g *Global) ReplaceUses(c *Value) {
	if !c.IsConst() || !c.typ.fits(g.address.typ) {
		panic(fmt.Sprintf("ir: cannot replace %q with %q", &g.address, c))
	}
	if c == &g.address {
		return
	}
	g.heir = c
	for use := range g.Uses() {
		if !use.InMetadata() {
			use.Set(c)
		}
	}
}

// handOver gives the uses of the removed g to the global that has taken its name.
func (g *Global) handOver(to *Global) {
	if !to.address.typ.fits(g.address.typ) {
		return // any use is an error
	}
	g.successor, to.optional = to, false
	if to.address.typ != g.address.typ {
		g.ReplaceUses(&to.address)
		return
	}
	// Their text stays the same, so the users do not count as changed.
	g.heir = &to.address
	for use := range g.Uses() {
		switch v := use.Instr; {
		case use.InMetadata() || use.Record != nil:
		case v != nil:
			v.args[use.Index].set(use.replaced(&to.address))
			v.fn.touch(v)
		default:
			use.Global.replaceInInit(g, &to.address)
		}
	}
}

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

// initEdits are changes to an initialiser that wait until it is read, so that N of them
// to a table of N entries take linear time.
type initEdits struct {
	replaced map[*Global]*Value
	appended []*Value
	brought  map[*Global]bool // by the constants above
}

// deferEdit notes that the constant c is about to become part of g's initialiser.
func (g *Global) deferEdit(c *Value) *initEdits {
	g.names(nil)
	if g.deferred == nil {
		g.deferred = &initEdits{replaced: map[*Global]*Value{}, brought: map[*Global]bool{}}
	}
	eachGlobal(c, func(named *Global) {
		g.deferred.brought[named] = true
		g.uses.names[named] = true
	})
	if g.module.uses.built {
		listConst(c, GlobalUse{Global: g})
	}
	return g.deferred
}

func (g *Global) appendToInit(c *Value) {
	g.edit()
	edits := g.deferEdit(c)
	edits.appended = append(edits.appended, c)
}

func (g *Global) replaceInInit(old *Global, c *Value) {
	if g.kind == function {
		g.properties = slices.Clone(g.properties)
		g.constants(func(held **Value) { *held = substitute(*held, map[*Global]*Value{old: c}) })
		g.uses.names = nil
		g.module.touchGlobal(g)
		g.updateBody()
		return
	}
	if g.deferred != nil && g.deferred.brought[old] {
		g.settleInit()
	}
	g.names(nil)
	delete(g.uses.names, old)
	g.deferEdit(c).replaced[old] = c
}

func (g *Global) settleInit() {
	edits := g.deferred
	if edits == nil {
		return
	}
	g.deferred = nil
	g.init = substitute(g.init, edits.replaced)
	if len(edits.appended) > 0 {
		elems := make([]*Value, g.init.typ.Len())
		for i := range elems {
			elems[i] = g.init.Elem(i)
		}
		elems = append(elems, edits.appended...)
		g.setType(ArrayType(len(elems), g.address.elem.elem))
		g.init = Aggregate(g.address.elem, elems...)
	}
}

// substitute returns c with other constants in place of some globals. The address of a block stays in its function.
func substitute(c *Value, replaced map[*Global]*Value) *Value {
	if c.op == GlobalAddress && replaced[c.rare.global] != nil {
		return replaced[c.rare.global]
	}
	if len(c.args) == 0 || c.rare.pool == nil || c.op == BlockAddress {
		return c
	}
	args, changed := make([]*Value, len(c.args)), false
	for i := range args {
		old := c.args[i].value
		args[i] = substitute(old, replaced)
		if args[i] != old {
			changed = true
			if c.op == ConstExpr && old.typ.elem != nil {
				args[i] = retype(args[i], old.typ)
			}
		}
	}
	switch {
	case !changed:
		return c
	case c.op == ConstOther && len(args) == 1 && args[0].op != GlobalAddress:
		return args[0]
	}
	return compound(Value{op: c.op, typ: c.typ, elem: c.elem, bits: c.bits, pred: c.pred, flags: c.flags, name: c.name}, *c.rare, args...)
}

// survivor returns c with the heirs of removed globals in their place, or nil if one has none.
func survivor(c *Value) *Value {
	for range maxHeirs {
		var heirs map[*Global]*Value
		lost := false
		eachGlobal(c, func(g *Global) {
			if !g.removed {
				return
			}
			if heirs == nil {
				heirs = map[*Global]*Value{}
			}
			heirs[g] = g.heir
			lost = lost || g.heir == nil
		})
		if heirs == nil {
			return c
		}
		if lost {
			break
		}
		c = substitute(c, heirs)
	}
	return nil
}
