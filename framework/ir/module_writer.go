package ir

import (
	"maps"
	"slices"

	"github.com/llpass/llpass/internal/source"
)

// A writer prints what has changed in a whole module.
type writer struct {
	*printer
	m       *Module
	bodies  map[*Func]*printedBody
	rewrite source.Rewrite
}

// write returns the edits that bring the module's text up to date.
func (m *Module) write(bodies map[*Func]*printedBody, staleNodes []uint32) source.Rewrite {
	w := &writer{printer: m.newPrinter(nil), m: m, bodies: bodies}
	w.whole = m
	for _, g := range m.globals[:m.indexed] {
		w.writeOld(g)
	}
	added := map[*Global][]byte{}
	for _, g := range m.globals[m.indexed:] {
		if !g.removed && !g.optional {
			added[g] = w.definition(g)
		}
	}
	w.writeComdats()
	w.writeMetadata(staleNodes)
	w.writeWhatIsUsed(added)
	w.placeAdded(added)
	w.noteNames()
	for _, line := range m.preamble {
		w.rewrite.Preamble = append(append(w.rewrite.Preamble, '\n'), line...)
	}
	return w.rewrite
}

func (w *writer) replace(span source.Span, text []byte) {
	w.rewrite.Edits = append(w.rewrite.Edits, source.Edit{Span: span, Text: text})
}

// writeWhatIsUsed prints the new nodes and the optional globals that the text names. Each may name more of both.
func (w *writer) writeWhatIsUsed(added map[*Global][]byte) {
	m := w.m
	for nodes, globals := 0, 0; nodes < len(m.newNodes) || globals < len(w.globals); {
		for ; globals < len(w.globals); globals++ {
			added[w.globals[globals]] = w.definition(w.globals[globals])
		}
		w.out = slices.Grow(w.rewrite.Metadata, 80*(len(m.newNodes)-nodes))
		for ; nodes < len(m.newNodes); nodes++ {
			w.nodeNumber(m.index.NextNode() + uint32(nodes))
			w.put(" = ")
			w.nodeDefinition(m.newNodes[nodes])
			w.put("\n")
		}
		w.rewrite.Metadata = w.take()
	}
}

func (w *writer) placeAdded(added map[*Global][]byte) {
	for _, g := range w.m.globals[w.m.indexed:] {
		if text := added[g]; text != nil && g.kind == function {
			w.rewrite.Functions = append(append(w.rewrite.Functions, "\n\n"...), text...)
		} else if text != nil {
			w.rewrite.Variables = append(append(w.rewrite.Variables, '\n'), text...)
		}
	}
}

func (w *writer) writeOld(g *Global) {
	f := g.body
	switch {
	case g.removed:
		w.rewrite.Removed = append(w.rewrite.Removed, g.span)
	case f != nil && f.origin == w.m.origin:
		if g.edited {
			w.global(g)
			w.put(" ")
			w.replace(source.Span{Start: g.span.Start, End: g.bodyAt}, w.take())
		}
		if f.Changed() {
			w.replace(source.Span{Start: g.bodyAt, End: g.span.End}, w.finishBody(f))
		}
	case g.edited:
		w.replace(g.span, w.definition(g))
	}
}

// definition returns all of g's text.
func (w *writer) definition(g *Global) []byte {
	w.global(g)
	head := w.take()
	if g.body == nil {
		return head
	}
	return slices.Concat(head, []byte(" "), w.finishBody(g.body))
}

// finishBody returns the text of f's body, and numbers the new nodes in it.
func (w *writer) finishBody(f *Func) []byte {
	body := w.bodies[f]
	w.noteLabels(f)
	for _, g := range body.optional {
		w.noteGlobal(g)
	}
	if len(body.gaps) == 0 {
		return body.text
	}
	w.reserve(len(body.text) + len(body.gaps)*len("!4294967295"))
	done := 0
	for _, gap := range body.gaps {
		w.out = append(w.out, body.text[done:gap.at]...)
		w.nodeNumber(w.m.numberNode(gap.node))
		done = gap.at
	}
	w.out = append(w.out, body.text[done:]...)
	return w.take()
}

// noteLabels says what has become of the blocks of f whose addresses are taken.
func (w *writer) noteLabels(f *Func) {
	for address, b := range f.takenBlocks {
		w.noteLabel(address, b)
	}
}

func (w *writer) noteLabel(address *Value, b *Block) {
	p := w.m.newPrinter(nil)
	function := address.Arg(0).name
	if b != nil {
		p.text("blockaddress(@", function, ", ", b.String(), ")")
	} else {
		w.m.lostAddress = true
		p.value(addressOfNoBlock(address))
	}
	if w.rewrite.Labels == nil {
		w.rewrite.Labels = map[[2]string]string{}
	}
	w.rewrite.Labels[[2]string{function, address.name}] = string(p.out)
}

func (w *writer) noteNames() {
	m := w.m
	for _, address := range m.lostBlocks {
		if _, reused := w.rewrite.Labels[[2]string{address.Arg(0).name, address.name}]; !reused {
			w.noteLabel(address, nil)
		}
	}
	w.rewrite.Renamed = map[string]string{}
	for _, g := range m.globals[:m.indexed] {
		now := g
		for now.successor != nil {
			now = now.successor
		}
		if !now.removed && now.address.name != g.inputName {
			w.rewrite.Renamed[g.inputName] = now.address.name
		}
	}
}

func (w *writer) writeComdats() {
	for _, c := range w.m.comdatOrder {
		gone, added := c.removed || c.deserted && !c.hasMembers(), c.span.End == 0
		switch {
		case gone && !added:
			w.rewrite.Removed = append(w.rewrite.Removed, c.span)
		case gone:
		case added:
			w.rewrite.Preamble = append(w.rewrite.Preamble, "\n$"+c.name+" = comdat "+c.kind...)
		case c.edited:
			w.text("$", c.name, " = comdat ", c.kind)
			w.replace(c.span, w.take())
		}
	}
}

func (w *writer) writeMetadata(stale []uint32) {
	m := w.m
	for _, id := range stale {
		n := m.tuples[id]
		if n == nil {
			n = m.debugFields(id)
		}
		span, _ := m.index.Node(id)
		w.nodeDefinition(n)
		w.replace(span, w.take())
	}
	for _, e := range m.index.Entities {
		if e.Kind == source.NamedMeta && m.editedMeta[e.Name] {
			w.rewrite.Removed = append(w.rewrite.Removed, e.Span)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.editedMeta)) {
		if nodes := m.namedMeta[name]; len(nodes) > 0 {
			w.text("!", name, " = ")
			w.node(&node{kind: tupleNode, elems: nodes})
			w.put("\n")
		}
	}
	w.rewrite.Metadata = w.take()
}

// numberNode returns the number that a node which a pass has made has in the module's text.
func (m *Module) numberNode(n *node) uint32 {
	number := n.number
	if n.shape == nil { // other modules may share a tuple
		number = m.nodeNumbers[n]
	}
	if number == 0 {
		m.newNodes = append(m.newNodes, n)
		number = uint32(len(m.newNodes))
		if n.shape != nil {
			n.number = number
		} else {
			m.nodeNumbers[n] = number
		}
	}
	return m.index.NextNode() + number - 1
}
