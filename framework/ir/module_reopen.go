package ir

import (
	"slices"
	"sync"

	"github.com/llpass/llpass/internal/source"
)

// Between two module passes the module is printed and read again, so that the second gets the
// same whether or not it shares a process with the first. The bodies need no verifying then,
// and are read only once the pass asks for one. Listing and removing globals does not.

// An unreadBody has the names of the globals that a body names.
type unreadBody struct {
	needs     []string
	describes []string // in metadata
}

// reopen is driver.Reopen.
func (m *Module) reopen(text []byte) (*Module, error) {
	if m.lostAddress || len(m.nameless) > 0 { // names in the text do not follow those in memory
		return Parse(m.index.File, text)
	}
	bodies := make(map[string]*unreadBody, len(m.index.Funcs))
	var summarising sync.WaitGroup
	summarising.Go(func() {
		for g := range m.Globals() {
			if g.kind == function && g.defined {
				bodies[g.address.name] = g.summary()
			}
		}
	})
	next, err := readAllButBodies(m.index.File, text)
	summarising.Wait()
	if err != nil {
		return nil, err
	}
	for _, g := range next.globals {
		g.unread = bodies[g.address.name]
	}
	next.readRest = sync.OnceFunc(func() { next.readPrinted(next.globals[:next.indexed]) })
	return next, nil
}

func readAllButBodies(name string, text []byte) (*Module, error) {
	index, err := source.Index(name, text)
	if err != nil {
		return nil, fromSource(err)
	}
	m, failure := readModule(index, index.Dialect(), index.BlockAddresses, nil)
	if failure != nil {
		return nil, failure
	}
	m.whole = true
	return m, nil
}

// summary describes g's body as it has just been printed.
func (g *Global) summary() *unreadBody {
	var needs, describes globalSet
	describe := func(named *Global) {
		if c := survivor(&named.address); c != nil {
			eachGlobal(c, describes.add)
		}
	}
	g.namedByBody(needs.add, describe)
	return &unreadBody{needs.names(), describes.names()}
}

func (s *globalSet) names() []string {
	names := make([]string, len(s.list))
	for i, g := range s.list {
		names[i] = g.address.name
	}
	return names
}

// needBodies must be called before a body is handed out, and before any change but the removal of a global.
func (m *Module) needBodies() {
	if m.readRest != nil {
		m.readRest()
	}
}

func (m *Module) readPrinted(globals []*Global) {
	if err := m.readBodies(globals, (*parser).readBody); err != nil {
		panic("ir: the text that the last pass left cannot be read: " + err.Error())
	}
}

// readUsersOfRemoved reads the bodies that a removal has made wrong or stale.
func (m *Module) readUsersOfRemoved() {
	isRemoved := func(name string) bool { return m.vacant[name] != nil }
	var users []*Global
	for g := range m.Globals() {
		if g.body != nil || g.unread == nil {
			continue
		}
		found := slices.ContainsFunc(g.unread.needs, isRemoved) || slices.ContainsFunc(g.unread.describes, isRemoved)
		for _, a := range g.address.meta {
			a.meta.node.findUses(GlobalUse{}, nil, func(use GlobalUse) { found = found || use.of.removed })
		}
		if found {
			users = append(users, g)
		}
	}
	m.readPrinted(users)
}
