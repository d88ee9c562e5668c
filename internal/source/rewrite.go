package source

import (
	"bytes"
	"slices"
	"strings"
)

// Verbatim returns a module that has no index, and serves only to be committed as it is.
func Verbatim(text []byte) *Module { return &Module{Text: asString(text), data: text} }

// An Edit puts Text in place of a span.
type Edit struct {
	Span
	Text []byte
}

// A Rewrite is what a module pass has done to a module.
type Rewrite struct {
	Edits   []Edit
	Removed []Span // entities

	// These are added among their kind. Each entity has its line break before it, but a node after it.
	Preamble, Variables, Functions, Metadata []byte

	// Renamed has the new names of globals, for the text that is copied.
	Renamed map[string]string
	// Labels says what stands for each blockaddress, by the new name of its function and its old label.
	Labels map[[2]string]string
}

// Rewrite returns the module's text with the changes made.
func (m *Module) Rewrite(r Rewrite) ([]byte, error) {
	c := &commit{Module: m, variables: r.Variables, functions: r.Functions, metadata: r.Metadata}
	c.insertPreamble(r.Preamble)
	for _, e := range r.Edits {
		c.edits = append(c.edits, edit{e.Span, e.Text})
	}
	for _, span := range r.Removed {
		c.edits = append(c.edits, edit{Span: m.withLeadingSpace(span)})
	}
	c.insertAdditions()
	if len(c.edits) == 0 {
		return m.data, nil
	}
	c.dropUseListOrders()
	for _, e := range m.Entities {
		if e.Kind == Summary { // it describes the module as it was
			c.edits = append(c.edits, edit{Span: m.withLeadingSpace(e.Span)})
		}
	}
	if len(r.Renamed) > 0 {
		references(m.Text, func(start, end int) bool {
			if name, ok := r.Renamed[Canonical(m.Text[start+1:end])]; ok && m.Text[start] == '@' {
				c.edits = append(c.edits, edit{Span{int32(start + 1), int32(end)}, []byte(name)})
			}
			return true
		})
	}
	text := c.splice().Bytes()
	if len(r.Labels) == 0 {
		return text, nil
	}
	spliced, err := index("", text, false)
	if err != nil {
		return nil, err
	}
	c = &commit{Module: spliced, labels: r.Labels}
	c.relabel()
	return c.splice().Bytes(), nil
}

// insertPreamble puts types and comdats where they come before their uses.
func (c *commit) insertPreamble(text []byte) {
	if len(text) == 0 {
		return
	}
	for _, e := range slices.Backward(c.Entities) {
		if e.Kind == TypeDef || e.Kind == Setting {
			c.edits = append(c.edits, edit{Span{e.End, e.End}, text})
			return
		}
	}
	start := int32(len(c.Text) - len(strings.TrimPrefix(c.Text, byteOrderMark)))
	c.edits = append(c.edits, edit{Span{start, start}, slices.Concat(text[1:], []byte("\n"))})
}

// withLeadingSpace widens the span of an entity that ends its line, so that removing it leaves no
// empty lines, nor the comment that LLVM prints above a function.
func (m *Module) withLeadingSpace(span Span) Span {
	if rest := m.Text[span.End:]; rest != "" && rest[0] != '\n' && rest[0] != '\r' {
		return span
	}
	cutBreak := func(text string) string {
		if cut, ok := strings.CutSuffix(text, "\n"); ok {
			return strings.TrimSuffix(cut, "\r")
		}
		return text
	}
	before := cutBreak(m.Text[:span.Start])
	if first := m.Text[span.Start]; first == 'd' || first == '$' { // a function or comdat has an empty line above it
		tail := before[max(len(before)-1024, 0):]
		if line := tail[strings.LastIndexByte(tail, '\n')+1:]; strings.HasPrefix(line, "; Function Attrs:") {
			before = cutBreak(before[:len(before)-len(line)])
		}
		before = cutBreak(before)
	}
	return Span{int32(len(before)), span.End}
}

// NextNode returns a number above those of all the module's nodes.
func (m *Module) NextNode() uint32 { return m.nodes.next }

// NodesNamingGlobals returns the numbers of the nodes that hold the address of a global.
func (m *Module) NodesNamingGlobals() []uint32 {
	var ids []uint32
	for id, entry := range m.nodes.all() {
		if bytes.IndexByte(m.data[entry.Start:entry.End], '@') < 0 {
			continue
		}
		references(m.At(entry.Span), func(start, _ int) bool {
			found := m.Text[int(entry.Start)+start] == '@'
			if found {
				ids = append(ids, id)
			}
			return !found
		})
	}
	return ids
}

// IsDeclaration reports whether an entity declares a function or a variable without defining it.
func (m *Module) IsDeclaration(e Entity) bool {
	if e.Kind != Variable {
		return e.Kind == Declare
	}
	linkage := linkageOf(m.At(e.Span))
	return linkage == "external" || linkage == "extern_weak"
}

// linkageOf returns the first word after the "=" of a variable, and "" for a function.
func linkageOf(global string) string {
	if global[0] != '@' {
		return ""
	}
	start := SkipSpace(global, SkipSpace(global, SkipName(global, 1))+1)
	return global[start:skipWord(global, start)]
}
