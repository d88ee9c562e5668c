package interp

import "github.com/llpass/llpass/framework/ir"

// A Deed is something that the surroundings of a function do.
type Deed uint8

// The deeds.
const (
	Stores Deed = iota + 1
	Returns
	Throws
	Exits // and so never returns
)

// AnyPointer stands for the callee of every call through a pointer.
const AnyPointer = "*"

// A Fact fixes something that the seed would pick. A mock heeds it as far as its attributes allow.
type Fact struct {
	// Callee is the mock that does the deed. If it is "", the deed is a store before the run.
	Callee string

	// Nth says in which of its calls, from 1. Zero means in all.
	Nth int

	Deed           Deed
	Value, Address *ir.Value // constants, as for [Program.Call]
}

// nextFacts counts a call of a mock, and returns what is given of it.
func (m *machine) nextFacts(site *callSite, callee *function) (facts []Fact) {
	if len(m.options.Facts) == 0 {
		return nil
	}
	name := callee.name
	if site.instr.Callee().Global() == nil {
		name = AnyPointer
	}
	if m.mocks.calls == nil {
		m.mocks.calls = map[string]int{}
	}
	m.mocks.calls[name]++
	for _, fact := range m.options.Facts {
		if fact.Callee == name && (fact.Nth == 0 || fact.Nth == m.mocks.calls[name]) {
			facts = append(facts, fact)
		}
	}
	return facts
}

func findDeed(facts []Fact, deed Deed) *Fact {
	for i := range facts {
		if facts[i].Deed == deed {
			return &facts[i]
		}
	}
	return nil
}

// storeFacts makes the stores among the facts, either those of callees or those before the run.
func (m *machine) storeFacts(facts []Fact, byCallee bool) {
	for _, fact := range facts {
		if fact.Deed == Stores && (fact.Callee != "") == byCallee {
			s := m.shapeOf(fact.Value.Type())
			s.encode(m.write(m.constant(fact.Address)[0].bits, s.size), m.constant(fact.Value))
		}
	}
}

// giveResult replaces the result of a mock if the facts have one.
func (m *machine) giveResult(facts []Fact, result []cell) {
	fact := findDeed(facts, Returns)
	if fact == nil {
		return
	}
	cells := m.constant(fact.Value)
	if len(cells) != len(result) {
		stop(Unsupported, "@%s cannot return %s", fact.Callee, fact.Value)
	}
	copy(result, cells)
}
