package ir

import (
	"fmt"
	"iter"
	"slices"

	"github.com/llpass/llpass/internal/source"
)

// A Comdat is a group of functions and variables that the linker keeps or drops together.
// One that a module pass leaves without members goes from the module.
type Comdat struct {
	module     *Module
	name, kind string // as spelled
	span       source.Span
	members    []*Global // some may have left
	edited     bool
	deserted   bool // a member has left
	removed    bool
}

// Comdat returns the comdat that g is in, or nil.
func (g *Global) Comdat() *Comdat { return g.comdat }

// SetComdat puts a function or variable in a comdat, or for nil in none.
func (g *Global) SetComdat(c *Comdat) {
	if c == g.comdat {
		return
	}
	g.require(g.kind <= function, "a comdat")
	g.edit()
	g.leaveComdat()
	g.comdat = c
	g.joinComdat()
}

func (g *Global) leaveComdat() {
	if g.comdat != nil && g.module.whole {
		g.comdat.deserted = true
	}
}

func (g *Global) joinComdat() {
	if g.comdat != nil && g.module.membersListed {
		g.comdat.members = append(g.comdat.members, g)
	}
}

// Comdat returns the comdat with the given name, without the "$", or nil.
func (m *Module) Comdat(name string) *Comdat { return m.comdats[source.Quote(name)] }

// NewComdat adds a comdat of a kind, which is usually "any". If the name is taken,
// it returns the comdat that has it. It is for module passes.
func (m *Module) NewComdat(name, kind string) *Comdat {
	m.mustBeWhole()
	if c := m.Comdat(name); c != nil {
		return c
	}
	c := m.addComdat(source.Quote(name), "any", source.Span{})
	c.SetKind(kind)
	return c
}

func (m *Module) addComdat(spelled, kind string, span source.Span) *Comdat {
	c := &Comdat{module: m, name: spelled, kind: kind, span: span}
	m.comdats[spelled] = c
	m.comdatOrder = append(m.comdatOrder, c)
	return c
}

// Name returns c's name, without the "$".
func (c *Comdat) Name() string { return source.Unquote(c.name) }

// Kind returns how the linker picks among the groups of one name, such as "any" or "nodeduplicate".
func (c *Comdat) Kind() string { return c.kind }

// SetKind changes what [Comdat.Kind] returns. It is for module passes.
func (c *Comdat) SetKind(kind string) {
	c.module.mustBeWhole()
	if !slices.Contains([]string{"any", "exactmatch", "largest", "nodeduplicate", "samesize"}, kind) {
		panic(fmt.Sprintf("ir: %q is not a kind of comdat", kind))
	}
	c.kind, c.edited = kind, true
}

// SetName renames c, to a name that no other comdat has. It is for module passes.
func (c *Comdat) SetName(name string) {
	m := c.module
	m.mustBeWhole()
	if other := m.Comdat(name); name == "" || other != nil && other != c {
		panic(fmt.Sprintf("ir: the comdat $%s cannot be named %q", c.name, name))
	}
	for g := range c.Members() {
		g.edit()
	}
	delete(m.comdats, c.name)
	c.name, c.edited = source.Quote(name), true
	m.comdats[c.name] = c
}

// Members visits the functions and variables in c. It is for module passes.
func (c *Comdat) Members() iter.Seq[*Global] {
	m := c.module
	m.mustHaveAllGlobals()
	if !m.membersListed {
		m.membersListed = true
		for _, g := range m.globals {
			g.joinComdat()
		}
	}
	return func(yield func(*Global) bool) {
		seen := map[*Global]bool{}
		for _, g := range c.members {
			if g.comdat != c || g.removed || seen[g] {
				continue
			}
			seen[g] = true
			if !yield(g) {
				return
			}
		}
	}
}

// Remove deletes c. Its members stay, outside any comdat. It is for module passes.
func (c *Comdat) Remove() {
	c.module.mustBeWhole()
	for g := range c.Members() {
		g.SetComdat(nil)
	}
	if !c.removed {
		delete(c.module.comdats, c.name)
		c.removed = true
	}
}

func (c *Comdat) hasMembers() bool {
	for range c.Members() {
		return true
	}
	return false
}
