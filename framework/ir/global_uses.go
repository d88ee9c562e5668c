package ir

import (
	"fmt"
	"iter"
	"slices"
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
	return u.Record != nil && !u.isRecordCall() || !u.Meta.IsNil()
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
		g.module.mustBeWhole()
		g.usesInWhatIsRead(yield)
	}
}

func (g *Global) usesInWhatIsRead(yield func(GlobalUse) bool) {
	g.module.updateUses()
	list, read := &g.uses, 0
	list.dropRepeats(g)
	list.readers++
	defer func() {
		list.readers--
		list.prune(g, read)
	}()
	for _, place := range list.places {
		read++
		if !place.use(g).visit(yield) {
			return
		}
	}
}

// Needs returns the globals that g's definition uses outside metadata, each once: it is
// [Global.Uses] the other way round. It is for module passes.
func (g *Global) Needs() []*Global {
	g.module.mustHaveAllGlobals()
	var needs globalSet
	g.constants(func(c **Value) { eachGlobal(*c, needs.add) })
	g.namedByBody(needs.add, func(*Global) {})
	return needs.list
}

// namedByBody reports the globals that g's body names outside metadata and inside it, whether or not it has been read.
func (g *Global) namedByBody(needed, described func(*Global)) {
	report := func(names []string, found func(*Global)) {
		for _, name := range names {
			if named := g.module.inputGlobal(name); named != nil {
				found(named)
			}
		}
	}
	if g.body != nil {
		g.body.findUses(func(use GlobalUse) {
			if use.InMetadata() {
				described(use.of)
			} else {
				needed(use.of)
			}
		})
	} else if g.unread != nil {
		report(g.unread.needs, needed)
		report(g.unread.describes, described)
	}
}

// A globalSet keeps the order in which its members were added.
type globalSet struct {
	list  []*Global
	index map[*Global]bool // once there are many
}

func (s *globalSet) add(g *Global) {
	const searched = 32
	if s.index[g] || s.index == nil && slices.Contains(s.list, g) {
		return
	}
	s.list = append(s.list, g)
	if len(s.list) < searched {
		return
	}
	if s.index == nil {
		s.index = map[*Global]bool{}
	}
	for _, member := range s.list[len(s.index):] {
		s.index[member] = true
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
