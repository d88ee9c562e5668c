package ir

import (
	"cmp"
	"maps"
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

// SetName renames g wherever it is used. If the name is taken, whichever of the two is
// private or internal gets a number; g does, if both are. It is for module passes.
func (g *Global) SetName(name string) {
	m := g.module
	m.mustBeWhole()
	spelled := source.Quote(name)
	if spelled == g.address.name {
		return
	}
	if other := m.byName[spelled]; name == "" || other != nil && g.IsLocal() {
		spelled = m.freshName(name)
	} else if other != nil {
		g.require(other.IsLocal(), "the name of @"+spelled+": remove or rename that first")
		other.rename(m.freshName(name))
	}
	g.rename(spelled)
}

func (g *Global) rename(spelled string) {
	g.edit()
	if g.removed {
		return
	}
	g.module.releaseName(g)
	g.address.name = spelled
	if g.kind == function {
		g.noteIntrinsic()
	}
	g.module.claimName(g)
}

// claimName enters g under its name. What still uses a removed global of that name now uses g.
func (m *Module) claimName(g *Global) {
	name := g.address.name
	m.keepInputNames()
	m.byName[name] = g
	if old := m.vacant[name]; old != nil {
		delete(m.vacant, name)
		old.handOver(g)
	}
}

func (m *Module) releaseName(g *Global) {
	m.keepInputNames()
	delete(m.byName, g.address.name)
}

// keepInputNames remembers what the names of the input meant, for the debug nodes that are read later.
func (m *Module) keepInputNames() {
	if m.byInputName == nil {
		m.byInputName = maps.Clone(m.byName)
	}
}

// inputGlobal returns what a name meant in the input, or nil.
func (m *Module) inputGlobal(name string) *Global {
	if m.byInputName != nil {
		return m.byInputName[name]
	}
	return m.byName[name]
}

const unnamedGlobal = "anon"

func isNumbered(spelled string) bool { return spelled == "" || isDigit(spelled[0]) }

func (m *Module) freshName(name string) string {
	return m.suffixes.fresh(name, func(name string) bool { return m.byName[name] != nil })
}

// nameSuffixes hold the last number that each name has been given.
type nameSuffixes map[string]int

// fresh spells name, with a number after it if that is needed.
func (s *nameSuffixes) fresh(name string, taken func(spelled string) bool) string {
	name = cmp.Or(name, unnamedGlobal)
	spelled := source.Quote(name)
	for taken(spelled) {
		if *s == nil {
			*s = nameSuffixes{}
		}
		(*s)[name]++
		spelled = source.Quote(name + "." + strconv.Itoa((*s)[name]))
	}
	return spelled
}

// renumber closes the gaps among the numbers of globals, which LLVM 14 to 17 refuse.
func (m *Module) renumber() {
	var numbered []*Global
	disturbed := false
	for i, g := range m.globals {
		switch now := !g.removed && isNumbered(g.address.name); {
		case now && i >= m.indexed:
			g.rename(m.freshName(""))
		case now:
			numbered = append(numbered, g)
		case i < m.indexed && isNumbered(g.inputName):
			disturbed = true
		}
	}
	if !disturbed {
		return
	}
	for _, g := range numbered {
		m.releaseName(g)
	}
	for i, g := range numbered {
		g.address.name = strconv.Itoa(i)
		m.byName[g.address.name] = g
	}
	clear(m.vacant)
}
