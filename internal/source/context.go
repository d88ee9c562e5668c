package source

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

type context struct {
	text   []byte
	pieces []piece
}

// A piece says that the context has the module's text at from, starting at offset.
type piece struct{ offset, from int32 }

// Context returns what a function pass may know of the module. Do not modify it.
func (m *Module) Context(debugNodes bool) []byte { return m.context(debugNodes).text }

// ContextOffset turns an offset in a context into one in the module.
func (m *Module) ContextOffset(debugNodes bool, offset int) int {
	pieces := m.context(debugNodes).pieces
	i := sort.Search(len(pieces), func(i int) bool { return int(pieces[i].offset) > offset }) - 1
	if i < 0 {
		return 0
	}
	return int(pieces[i].from) + offset - int(pieces[i].offset)
}

func (m *Module) context(debugNodes bool) *context {
	if debugNodes {
		return m.contexts[1]()
	}
	return m.contexts[0]()
}

func (m *Module) buildContext(debugNodes bool) *context {
	nodes, size := m.nodesForContext(debugNodes), 100
	for _, e := range m.Entities {
		size += int(cmp.Or(e.Body, e.End)-e.Start) + len("{}\n")
	}
	for _, span := range nodes {
		size += int(span.End-span.Start) + 1
	}
	dialect := m.Dialect()
	c := &context{pieces: make([]piece, 0, len(m.Entities)+len(nodes))}
	c.text = fmt.Appendf(make([]byte, 0, size), dialectComment, dialect.Release, dialect.TypedPointers)
	add := func(span Span, after string) {
		c.pieces = append(c.pieces, piece{int32(len(c.text)), span.Start})
		c.text = append(append(c.text, m.At(span)...), after...)
	}
	listed := map[[2]string]bool{}
	for _, address := range m.BlockAddresses {
		if key := [2]string{address.Func, address.Label}; !listed[key] {
			listed[key] = true
			c.text = append(c.text, "; "...)
			c.pieces = append(c.pieces, piece{int32(len(c.text)), address.Start})
			c.text = fmt.Appendf(c.text, "blockaddress(@%s, %%%s)\n", address.Func, address.Label)
		}
	}
	for _, e := range m.Entities {
		switch e.Kind {
		case Define:
			add(Span{e.Start, e.Body}, "{}\n")
		case Summary, UseListOrder:
		case Unknown:
			if !dialect.IsFuture() { // for the reader to report
				add(e.Span, "\n")
			}
		default:
			add(e.Span, "\n")
		}
	}
	for _, span := range nodes {
		add(span, "\n")
	}
	return c
}

// nodesForContext returns the tuples that code can reach without passing a debug node, or else all nodes.
func (m *Module) nodesForContext(debugNodes bool) []Span {
	var spans []Span
	var work []uint32
	seen := map[uint32]bool{}
	reach := func(id uint32) {
		if entry := m.nodes.get(id); entry.End != 0 && !isDebugNode(m.nodeText(id)) && !seen[id] {
			seen[id] = true
			spans, work = append(spans, entry.Span), append(work, id)
		}
	}
	for id, entry := range m.nodes.all() {
		if debugNodes && entry.End != 0 {
			spans = append(spans, entry.Span)
		} else if entry.use&usedAsRoot != 0 {
			reach(id)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, id := range nodesIn(m.nodeText(work[i])) {
			reach(id)
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return int(a.Start - b.Start) })
	return spans
}

// StatedBlockAddresses returns the blockaddress constants that the opening comments of a context list.
func (m *Module) StatedBlockAddresses() []BlockAddress {
	const opening = "; blockaddress"
	var addresses []BlockAddress
	offset := 0
	for line := range strings.Lines(m.Text) {
		if line[0] != ';' {
			break
		}
		if strings.HasPrefix(line, opening) {
			if address, ok := blockAddressAt(m.Text, offset+len("; "), offset+len(opening)); ok {
				addresses = append(addresses, address)
			}
		}
		offset += len(line)
	}
	return addresses
}
