package source

import (
	"fmt"
	"strings"
)

// LabelComment opens a line of a unit that says what became of an address-taken block.
const LabelComment = ";label "

// Labels returns, by the label that it had in the input, what the comments at the
// end of a unit say of each block: "%" and its label now, or a constant if it is gone.
func (m *Module) Labels() map[string]string {
	var labels map[string]string
	for line := range strings.Lines(m.Text[m.Entities[len(m.Entities)-1].End:]) {
		rest, ok := strings.CutPrefix(line, LabelComment+"%")
		if end := SkipName(rest, 0); ok && end > 0 {
			if labels == nil {
				labels = map[string]string{}
			}
			labels[Canonical(rest[:end])] = strings.TrimSpace(rest[end:])
		}
	}
	return labels
}

// A settlement gives what one unit brings its names in the module.
type settlement struct {
	*commit
	unit      *Module
	renamed   map[string]string
	numbers   map[uint32]uint32
	begun     map[uint32]bool
	locations map[uint32]location
}

// survey indexes the units that bring anything, and settles which of them provides each name that they share.
// Those names come first, so that no private variable gets one of them.
func (c *commit) survey(units [][]byte) ([]*Module, error) {
	indexed := make([]*Module, len(units))
	for i, text := range units {
		if text == nil || IsBareFunc(text) {
			continue
		}
		unit, err := index("", text, false)
		if err == nil && len(unit.Entities) == 0 {
			err = unit.ErrorAt(0, "expected a function")
		}
		if err == nil {
			err = c.noteShared(unit)
		}
		if err != nil {
			return nil, fmt.Errorf("result %d: %w", i, err)
		}
		indexed[i] = unit
	}
	return indexed, nil
}

// A provision is a unit's variable or declaration that goes into the module.
type provision struct {
	unit *Module
	Entity
}

func (c *commit) noteShared(unit *Module) error {
	for _, e := range unit.Entities {
		if e.Kind != Declare && e.Kind != Variable {
			continue
		}
		c.collectNames()
		first, shared := c.shared[e.Name]
		switch {
		case isPrivate(unit.At(e.Span)):
		case shared && c.Dialect().TypedPointers && spelledType(first.unit.At(first.Span)) != spelledType(unit.At(e.Span)):
			return fmt.Errorf("@%s and @%s add @%s with different types", first.unit.Entities[0].Name, unit.Entities[0].Name, e.Name)
		case !c.names[e.Name], shared && first.unit.IsDeclaration(first.Entity) && !unit.IsDeclaration(e):
			c.names[e.Name], c.shared[e.Name] = true, provision{unit, e}
		}
	}
	return nil
}

// spelledType returns the type of a variable that has typed pointers, or all of a declaration.
func spelledType(global string) string {
	_, rest, ok := strings.Cut(strings.Replace(global, " constant ", " global ", 1), " global ")
	if !ok {
		return global
	}
	depth := 0
	for i, c := range rest {
		switch {
		case strings.ContainsRune("([{<", c):
			depth++
		case strings.ContainsRune(")]}>", c):
			depth--
		case depth == 0 && (c == ',' || c == ' ' && !strings.HasPrefix(rest[i:], " (")):
			return rest[:i]
		}
	}
	return rest
}

// settle adds what a unit brings to the module, and returns its definition under the final names.
func (c *commit) settle(unit *Module) ([]byte, error) {
	s := &settlement{
		commit: c, unit: unit, renamed: map[string]string{},
		numbers: map[uint32]uint32{}, begun: map[uint32]bool{}, locations: map[uint32]location{},
	}
	var definition []byte
	for _, e := range s.nameGlobals() {
		switch text := s.rewrite(unit.At(e.Span)); e.Kind {
		case Define:
			definition = text
			s.noteLabels(e.Name)
		case Declare:
			c.functions = append(append(c.functions, "\n\n"...), text...)
		case Variable:
			c.variables = append(append(c.variables, '\n'), text...)
		default:
			return nil, unit.ErrorAt(int(e.Start), "a function can bring only variables, declarations and numbered metadata")
		}
	}
	return definition, nil
}

// nameGlobals returns the entities of the unit that the module does not have yet.
func (s *settlement) nameGlobals() (kept []Entity) {
	for _, e := range s.unit.Entities {
		if e.Kind == Declare || e.Kind == Variable {
			if isPrivate(s.unit.At(e.Span)) {
				s.renamed[e.Name] = s.freshName(e.Name)
			} else if s.shared[e.Name] != (provision{s.unit, e}) {
				continue
			}
		}
		kept = append(kept, e)
	}
	return kept
}

func (c *commit) collectNames() {
	if c.names == nil {
		c.names, c.shared = make(map[string]bool, len(c.Entities)), map[string]provision{}
		for _, e := range c.Entities {
			if e.Kind == Define || e.Kind == Declare || e.Kind == Variable {
				c.names[e.Name] = true
			}
		}
	}
}

func isPrivate(global string) bool {
	linkage := linkageOf(global)
	return linkage == "private" || linkage == "internal"
}

func (s *settlement) noteLabels(function string) {
	for old, now := range s.unit.Labels() {
		if strings.HasPrefix(now, "%") {
			now = fmt.Sprintf("blockaddress(@%s, %s)", function, now)
		}
		s.labels[[2]string{function, old}] = now
	}
}

func (s *settlement) rewrite(text string) []byte {
	out, done := make([]byte, 0, len(text)), 0
	references(text, func(start, end int) bool {
		if text[start] == '@' {
			if name, ok := s.renamed[Canonical(text[start+1:end])]; ok {
				out, done = append(append(out, text[done:start+1]...), name...), end
			}
		} else if id, _ := nodeNumber(text, start+1); id >= s.unit.nodes.first && s.unit.nodes.get(id).End != 0 {
			out, done = append(append(out, text[done:start]...), nodeRef(s.number(id))...), end
		}
		return true
	})
	return append(out, text[done:]...)
}

// number adds a node of the unit to the module, unless its equal has been added, and returns its number there.
func (s *settlement) number(local uint32) uint32 {
	if id, ok := s.numbers[local]; ok {
		return id
	}
	if s.begun[local] { // it refers to itself
		s.numbers[local] = s.newNumber()
		return s.numbers[local]
	}
	s.begun[local] = true
	text := s.unit.nodeText(local)
	if isMerged(text) {
		text = spell(s.locate(nodeRef(local)))
	}
	text = string(s.rewrite(text))
	id, cyclic := s.numbers[local]
	if !cyclic {
		known, ok := s.nodeIDs[text]
		if ok && withoutDistinct(text) == text {
			s.numbers[local] = known
			return known
		}
		id = s.newNumber()
		s.numbers[local], s.nodeIDs[text] = id, id
	}
	s.metadata = fmt.Appendf(s.metadata, "!%d = %s\n", id, text)
	return id
}

func (c *commit) newNumber() uint32 {
	c.nextNode++
	return c.nextNode - 1
}

func isMerged(node string) bool { return strings.HasPrefix(node, `!{!"`+MergedLocation+`",`) }

// locate returns the location that ref stands for in the unit.
func (s *settlement) locate(ref string) location {
	id, _ := nodeNumber(ref, 1)
	node := s.unit.nodeText(id)
	switch known, ok := s.locations[id]; {
	case ref != nodeRef(id) || node == "":
		return s.location(ref)
	case !isMerged(node):
		return s.location(node)
	case ok:
		return known
	}
	s.locations[id] = location{} // ends a cycle
	var merged location
	for i, part := range elements(node) {
		if i == 1 {
			merged = s.locate(part)
		} else if i > 1 {
			merged = s.merge(merged, s.locate(part))
		}
	}
	s.locations[id] = merged
	return merged
}
