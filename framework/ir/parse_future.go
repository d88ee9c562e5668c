package ir

import (
	"strconv"

	"github.com/llpass/llpass/internal/source"
)

// An LLVM newer than this package may write anything outside a body. A context
// from one is read without the entities that fail, and so in turn without those
// that refer to them. A body that refers to any of them is then unsupported, like
// one with an unknown instruction.

// leftOut holds why each entity that was left out could not be read.
type leftOut struct {
	byStart map[int32]bool
	byName  map[string]string // with its sigil: @f, %T, #0, $c or !7
	fresh   bool              // the last reading added to it
}

// readAroundUnknown is readModule for a context from a newer LLVM.
func readAroundUnknown(index *source.Module, dialect source.Dialect, addresses []source.BlockAddress) (*Module, *Error) {
	const mostReadings = 32 // each follows references one step further
	left := &leftOut{byStart: map[int32]bool{}, byName: map[string]string{}}
	for range mostReadings {
		left.fresh = false
		m, failure := readModule(index, dialect, addresses, left)
		if !left.fresh {
			return m, failure
		}
	}
	return nil, errorAt(index.File, index.Text, 0, "too much of the module depends on syntax that is unknown")
}

// add leaves an entity out of the next reading.
func (l *leftOut) add(start int32, name string, failure *Error) {
	l.byStart[start] = true
	l.byName[name] = failure.Msg
	l.fresh = true
}

func (l *leftOut) has(span source.Span) bool { return l != nil && l.byStart[span.Start] }

// readOrLeaveOut calls read, which reads one entity.
func (p *parser) readOrLeaveOut(span source.Span, name func() string, read func()) {
	left := p.m.leftOut
	if left == nil {
		read()
	} else if !left.has(span) {
		if failure := p.try(p.file, p.src, int(span.Start), read); failure != nil {
			left.add(span.Start, name(), failure)
		}
	}
}

// entityName returns the name by which others refer to e.
func (p *parser) entityName(e source.Entity) string {
	switch e.Kind {
	case source.TypeDef:
		return "%" + e.Name
	case source.Comdat:
		return "$" + e.Name
	case source.AttrGroup:
		start := source.SkipSpace(p.src, int(e.Start)+len("attributes"))
		return p.src[start:max(source.SkipName(p.src, min(start+1, len(p.src))), start)]
	}
	return ""
}

// needRead fails if the entity with this sigil and name was left out.
func (p *parser) needRead(at int, sigil, name string) {
	if p.m.leftOut == nil {
		return
	}
	if why, left := p.m.leftOut.byName[sigil+name]; left {
		p.failAt(at, "%s%s cannot be read: %s", sigil, name, why)
	}
}

func (p *parser) needReadNumber(at int, sigil string, number uint32) {
	if p.m.leftOut != nil {
		p.needRead(at, sigil, strconv.FormatUint(uint64(number), 10))
	}
}
