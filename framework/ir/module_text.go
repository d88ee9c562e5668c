package ir

import (
	"fmt"
	"slices"
	"strings"
)

// Text verifies what has changed, and returns the module's text.
func (m *Module) Text() ([]byte, error) {
	m.mustBeWhole()
	return m.text()
}

// text is driver.Print.
func (m *Module) text() ([]byte, error) {
	m.readUsersOfRemoved()
	stale, err := m.settleUses()
	if err != nil {
		return nil, err
	}
	m.renumber()
	m.Normalize()
	bodies, err := m.printChangedBodies()
	if err != nil {
		return nil, err
	}
	if err := m.verifyGlobals(); err != nil {
		return nil, err
	}
	return m.index.Rewrite(m.write(bodies, stale))
}

// settleUses sees that nothing needs a removed global, and that whatever spells one, or one whose
// type has changed, is printed again. It returns the numbered nodes that must be.
func (m *Module) settleUses() (stale []uint32, err error) {
	for _, g := range m.globals {
		g.settleInit()
		if !g.removed && (!g.retyped || strings.HasPrefix(g.address.name, "llvm.")) {
			continue
		}
		for use := range g.usesInWhatIsRead {
			switch user := use.User(); {
			case use.Record != nil && g.successor != nil:
			case g.removed && !use.InMetadata():
				return nil, &Error{Msg: fmt.Sprintf("@%s has been removed, and @%s still uses it", g.address.name, user.address.name)}
			case use.body() != nil:
				use.body().changed()
			case user != nil:
				user.edited = true
			default:
				stale = append(stale, use.Meta.id)
			}
		}
	}
	slices.Sort(stale)
	return slices.Compact(stale), nil
}
