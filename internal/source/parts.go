package source

import (
	stdcontext "context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/proc"
)

const (
	minPart  = 256 << 10 // the least text that is worth another thread
	maxParts = 16        // as each has a table of the nodes that it uses
)

// partCount gives each core several parts, as some kinds of text take longer.
func partCount(textSize int) int { return min(textSize/minPart, 4*runtime.GOMAXPROCS(0), maxParts) }

// A part is a stretch of text that seems to hold whole entities.
type part struct {
	start, end int
	// It may define the metadata numbers from firstNode up to endNode, and no other part may.
	firstNode, endNode uint32
}

var errBadGuess = errors.New("the text is not laid out as LLVM prints it")

// scanInParts scans about count parts side by side. That takes guesses: that an entity starts
// at each cut, and that metadata is numbered in order. Unless all prove right and there is no
// error, it reports false and leaves m as it was.
func (m *Module) scanInParts(count int) bool {
	if count < 2 {
		return false
	}
	nodes := newNodeTable(len(m.Text))
	size := guessNodeCount(m.Text)
	if size > nodes.limit {
		return false
	}
	parts := cutParts(m.Text, count, size)
	if !slices.IsSortedFunc(parts, func(a, b part) int { return int(a.firstNode) - int(b.firstNode) }) {
		return false
	}
	nodes.resize(int(size))
	found := make([]*Module, len(parts))
	err := proc.Each(stdcontext.Background(), 0, len(parts), func(i int) error {
		found[i] = &Module{Text: m.Text}
		found[i].nodes = nodeTable{spans: nodes.spans, uses: make([]uint64, len(nodes.uses)), first: math.MaxUint32}
		return found[i].scanPart(parts[i])
	})
	if err != nil {
		return false
	}
	m.nodes = nodes
	m.join(found)
	return true
}

func (m *Module) scanPart(p part) error {
	s := &scanner{Module: m, part: p, noteUses: true}
	if s.run() != p.end || s.failure != nil || len(m.nodes.sparse) > 0 {
		return errBadGuess
	}
	// The part before has ended at a token outside any braces, but that might start no entity.
	if p.start > 0 && len(m.Entities) > 0 && m.Entities[0].Kind == Unknown {
		return errBadGuess
	}
	return nil
}

func (m *Module) join(parts []*Module) {
	entities := 0
	for _, p := range parts {
		entities += len(p.Entities)
	}
	m.Entities = make([]Entity, 0, entities)
	for _, p := range parts {
		m.Entities = append(m.Entities, p.Entities...)
		m.BlockAddresses = append(m.BlockAddresses, p.BlockAddresses...)
		m.sawStar = m.sawStar || p.sawStar
		m.sawDbg = m.sawDbg || p.sawDbg
		m.sawUseListOrder = m.sawUseListOrder || p.sawUseListOrder
		m.nodes.first = min(m.nodes.first, p.nodes.first)
		m.nodes.next = max(m.nodes.next, p.nodes.next)
		for i, word := range p.nodes.uses {
			m.nodes.uses[i] |= word
		}
	}
	m.listFuncs()
}

// guessNodeCount goes by the last definition of metadata.
func guessNodeCount(text string) uint32 {
	tail := text[max(0, len(text)-minPart):]
	line := strings.LastIndex(tail, "\n!")
	if line < 0 {
		return 0
	}
	id, _ := nodeNumber(tail, line+len("\n!"))
	return min(id, math.MaxUint32-1) + 1
}

// cutParts cuts text before lines that start a function or a numbered node.
func cutParts(text string, count int, nodeCount uint32) []part {
	parts := []part{{end: len(text), endNode: nodeCount}}
	size := len(text) / count
	for from := size; from+size <= len(text); from += size {
		cut := findCut(text[:from+size], from)
		if cut < 0 {
			continue
		}
		next := part{start: cut, end: len(text), endNode: nodeCount}
		if text[cut] == '!' {
			id, _ := nodeNumber(text, cut+1)
			next.firstNode = min(id, nodeCount)
		}
		last := &parts[len(parts)-1]
		last.end, last.endNode = cut, next.firstNode
		parts = append(parts, next)
	}
	return parts
}

func findCut(text string, from int) int {
	for {
		skipped := strings.IndexByte(text[from:], '\n')
		if skipped < 0 {
			return -1
		}
		from += skipped + 1
		line := text[from:]
		if strings.HasPrefix(line, "define ") || strings.HasPrefix(line, "declare ") || len(line) > 1 && line[0] == '!' && isDigit(line[1]) {
			return from
		}
	}
}
