package ir

import (
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

func (p *printer) meta(m Meta) {
	switch n := m.node; {
	case n == nil:
		p.put("null")
	case n.kind == numberedNode:
		p.nodeNumber(m.id)
	case n.kind == stringNode:
		p.out = append(source.AppendEscaped(append(p.out, `!"`...), n.text), '"')
	case n.kind == valueNode:
		if c := survivor(n.value); c != nil {
			p.operand(c)
		} else {
			p.put("null")
		}
	case n.kind == debugNode && n.text != "" && !n.distinct: // the text had it inline
		p.node(n)
	case p.whole != nil:
		if m.isMerged() {
			n = p.whole.merged(n)
		}
		if p.gaps != nil {
			*p.gaps = append(*p.gaps, nodeGap{len(p.out), n})
		} else {
			p.nodeNumber(p.whole.numberNode(n))
		}
	case p.isUnit:
		p.nodeNumber(p.localNode(n))
	case n.distinct || slices.Contains(p.open, n):
		p.put("<distinct>")
	default:
		p.open = append(p.open, n)
		p.node(n)
		p.open = p.open[:len(p.open)-1]
	}
}

func (p *printer) nodeNumber(id uint32) {
	p.put("!")
	p.number(uint64(id))
}

func (p *printer) nodeDefinition(n *node) {
	if n.distinct {
		p.put("distinct ")
	}
	p.node(n)
}

func (p *printer) node(n *node) {
	switch {
	case n.shape != nil:
		p.fields(n)
	case n.kind == debugNode:
		p.put(n.text)
	default:
		p.put("!{")
		for i, elem := range n.elems {
			if i > 0 {
				p.put(", ")
			}
			p.meta(elem)
		}
		p.put("}")
	}
}

func (p *printer) fields(n *node) {
	p.text("!", n.shape.kind, "(")
	comma := ""
	for _, f := range n.shape.fields {
		if f.label == "inlinedAt" && f.text == "" && n.elems[f.elem].IsNil() {
			continue
		}
		p.text(comma, f.label, ": ", f.text)
		if f.text == "" {
			p.meta(n.elems[f.elem])
		}
		comma = ", "
	}
	p.put(")")
}

// localNode defines a new node in the unit, after those that it refers to, and returns its number.
func (p *printer) localNode(n *node) uint32 {
	if id, ok := p.nodeIDs[n]; ok {
		return id
	}
	if p.nodeIDs == nil {
		p.nodeIDs = map[*node]uint32{}
	}
	number := func() { p.nodeIDs[n] = source.FirstLocalNode + uint32(len(p.nodeIDs)) }
	mayCycle := n.distinct || n.shape != nil
	if mayCycle {
		number()
	}
	outer := p.out
	p.out = nil
	p.nodeDefinition(n)
	if !mayCycle {
		number()
	}
	p.nodes = strconv.AppendUint(append(p.nodes, "\n!"...), uint64(p.nodeIDs[n]), 10)
	p.nodes = append(append(p.nodes, " = "...), p.out...)
	p.out = outer
	return p.nodeIDs[n]
}
