package source

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A scanner splits a module into entities. It needs no line breaks: an entity
// starts at a keyword, or at a name that "=" follows, outside any braces.
type scanner struct {
	*Module
	part    part
	open    Entity // the one being scanned, whose End is that of its last token
	openID  uint32 // if it is numbered metadata
	failure *Error

	noteUses bool
	// byLine is for a newer LLVM, which may have new kinds of entity. It starts
	// each in the first column, and indents any further lines.
	byLine bool
}

var (
	bracedStops = byteSet("\";/{}!(*#")
	nodeStops   = byteSet("\";/()!*\n")
)

func (m *Module) scan(noteUses, byLine bool) *Error {
	m.nodes = newNodeTable(len(m.Text))
	s := &scanner{Module: m, part: part{end: len(m.Text), endNode: math.MaxUint32}, noteUses: noteUses, byLine: byLine}
	s.run()
	m.listFuncs()
	return s.failure
}

// run returns where it has stopped, which is past the end of its part if a token crosses that.
func (s *scanner) run() int {
	text, i := s.Text, s.part.start
	if i == 0 && strings.HasPrefix(text, byteOrderMark) {
		i = len(byteOrderMark)
	}
	i = SkipSpace(text, i)
	s.open.Span = Span{int32(i), int32(i)}
	for ; i < s.part.end && s.failure == nil; i = SkipSpace(text, i) {
		i = s.token(i)
		s.open.End = int32(i)
	}
	s.finish()
	return i
}

// fail records an error and returns the end of the text, which stops every loop.
func (s *scanner) fail(offset int, format string, args ...any) int {
	if s.failure != nil {
		return len(s.Text)
	}
	// Text that does not even start as IR is better told so.
	if first := append(s.Entities, s.open)[0]; first.Kind == Unknown && int(first.Start) < offset {
		s.failure = s.ErrorAt(int(first.Start), "expected a definition or a declaration")
	} else {
		s.failure = s.ErrorAt(offset, fmt.Sprintf(format, args...))
	}
	return len(s.Text)
}

func (s *scanner) start(kind Kind, at int, name string) {
	if s.byLine && s.open.Kind == Unknown && s.open.Start < s.open.End && !s.startsLine(at) {
		return
	}
	s.finish()
	s.open = Entity{Span: Span{int32(at), int32(at)}, Kind: kind, Name: name}
}

func (s *scanner) startsLine(i int) bool { return i > 0 && s.Text[i-1] == '\n' }

func (s *scanner) finish() {
	switch e := s.open; {
	case e.Start == e.End:
	case e.Kind == numberedMeta && (s.openID < s.part.firstNode || s.openID >= s.part.endNode):
		s.fail(int(e.Start), "the number of this metadata is too large")
	case e.Kind == numberedMeta:
		if s.nodes.get(s.openID).End != 0 {
			s.fail(int(e.Start), "metadata !%d is defined twice", s.openID)
		}
		s.nodes.define(s.openID, e.Span)
	case e.Kind == Define && e.Body == 0:
		s.fail(int(e.End), "expected '{' and the body of the function")
	default:
		if e.Kind == Define && !s.sawUseListOrder {
			_, s.sawUseListOrder = s.lastUseListOrder(e.Body, e.End-1)
		}
		if len(s.Entities) == cap(s.Entities) {
			s.Entities = slices.Grow(s.Entities, len(s.Entities)) // append alone grows long lists by a quarter
		}
		s.Entities = append(s.Entities, e)
	}
}

func (m *Module) listFuncs() {
	n := 0
	for _, e := range m.Entities {
		if e.Kind == Define {
			n++
		}
	}
	m.Funcs = make([]Func, 0, n)
	for _, e := range m.Entities {
		if e.Kind == Define {
			m.Funcs = append(m.Funcs, Func{Unquote(e.Name), m.data[e.Start:e.End:e.End], int(e.Start)})
		}
	}
}

// token scans what starts at i, outside any braces, and returns its end.
func (s *scanner) token(i int) int {
	text := s.Text
	if s.byLine && s.startsLine(i) && strings.IndexByte(`{}])>,"`, text[i]) < 0 && (s.open.Kind != Define || s.open.Body != 0) {
		s.start(Unknown, i, "") // unless the token turns out to start something known
	}
	switch c := text[i]; {
	case c == '"':
		return s.stringAt(i)
	case c == '{':
		if s.open.Kind == Define {
			s.open.Body = int32(i) // the last braces are the body
		}
		return s.braced(i)
	case c == '(' && s.open.Kind == numberedMeta:
		return s.debugFields(i)
	case c == '(':
		s.noteBlockAddress(i)
	case c == '*':
		s.sawStar = true
	case c == '@' || c == '%' || c == '!' || c == '$' || c == '^':
		return s.name(i)
	case NameChars[c]:
		end := skipWord(text, i)
		if kind := keywordKind(text[i:end], text, end); kind != Unknown {
			s.start(kind, i, "")
		}
		return end
	}
	return i + 1
}

func keywordKind(word, text string, end int) Kind {
	var kind Kind
	switch word {
	case "define":
		kind = Define
	case "declare":
		kind = Declare
	case "attributes":
		kind = AttrGroup
	case "target", "source_filename", "module", "deplibs":
		kind = Setting
	case "uselistorder", "uselistorder_bb":
		kind = UseListOrder
	default:
		return Unknown
	}
	if next := SkipSpace(text, end); next < len(text) && (text[next] == ':' || text[next] == '(') {
		return Unknown // a field of a summary, or a target type
	}
	return kind
}

func (s *scanner) stringAt(i int) int {
	end := skipString(s.Text, i)
	if end < 0 {
		return s.fail(i, "this string is never closed")
	}
	return end
}

func (s *scanner) name(i int) int {
	text, sigil := s.Text, s.Text[i]
	end := SkipName(text, i+1)
	if end < 0 {
		return s.stringAt(i + 1)
	}
	for sigil == '!' && end < len(text) && text[end] == '\\' {
		end = skipWord(text, end+1)
	}
	name := text[i+1 : end]
	numbered := sigil == '!' && name != "" && isDigit(name[0])
	if next := SkipSpace(text, end); next == len(text) || text[next] != '=' {
		if numbered {
			return s.nodeReference(i)
		}
		if sigil == '@' && s.open.Name == "" && (s.open.Kind == Define || s.open.Kind == Declare) {
			s.open.Name = Canonical(name)
		}
		return end
	}
	switch {
	case numbered:
		s.start(numberedMeta, i, "")
		s.openID, _ = nodeNumber(text, i+1)
	case sigil == '!':
		s.start(NamedMeta, i, name)
	default:
		s.start([...]Kind{Variable, TypeDef, Comdat, Summary}[strings.IndexByte("@%$^", sigil)], i, Canonical(name))
	}
	return end
}

// nodeReference notes the !N at i, if that is what stands there, and returns its end.
func (s *scanner) nodeReference(i int) int {
	if !s.noteUses {
		return i + 1
	}
	id, end := nodeNumber(s.Text, i+1)
	switch {
	case end == i+1:
	case s.open.Kind == numberedMeta:
		s.nodes.noteUse(id, usedByNode)
	default:
		s.nodes.noteUse(id, usedAsRoot)
	}
	return end
}

// braced returns the end of the braces that open at start.
func (s *scanner) braced(start int) int {
	text, depth := s.Text, 0
	for i := start; ; {
		if i = skipTo(&bracedStops, text, i); i == len(text) {
			return s.unclosed(start)
		}
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '(':
			s.noteBlockAddress(i)
		case '#':
			s.sawDbg = s.sawDbg || strings.HasPrefix(text[i:], "#dbg_")
		default:
			i = s.common(i)
			continue
		}
		i++
	}
}

func skipTo(stops *[256]bool, text string, i int) int {
	for ; i+4 <= len(text); i += 4 {
		if t := text[i : i+4]; stops[t[0]] || stops[t[1]] || stops[t[2]] || stops[t[3]] {
			break
		}
	}
	for i < len(text) && !stops[text[i]] {
		i++
	}
	return i
}

// common scans a string, a comment, a reference or a star, and returns its end.
func (s *scanner) common(i int) int {
	switch s.Text[i] {
	case '"':
		return s.stringAt(i)
	case '!':
		return s.nodeReference(i)
	case '*':
		s.sawStar = true
		return i + 1
	}
	return max(SkipSpace(s.Text, i), i+1)
}

func (s *scanner) unclosed(start int) int {
	if s.open.Kind != Define {
		return s.fail(start, "this '{' is never closed")
	}
	at := len(s.Text)
	if next := strings.Index(s.Text[start:], "\ndefine "); next >= 0 {
		at = start + next + 1
	}
	return s.fail(at, "expected '}' to end the function @%s, or a '{' in it", s.open.Name)
}

// debugFields skips the fields of a debug node, which are most of a debug build.
// It stops early at a line break, so that a missing ')' cannot hide later entities.
func (s *scanner) debugFields(i int) int {
	for text, depth := s.Text, 0; ; {
		if i = skipTo(&nodeStops, text, i); i == len(text) {
			return i
		}
		switch text[i] {
		case '(':
			depth++
			i++
		case ')':
			i++
			if depth--; depth == 0 {
				return i
			}
		case '\n', ';':
			return i
		default:
			i = s.common(i)
		}
	}
}

// noteBlockAddress records the blockaddress, if there is one, whose '(' is at open.
func (s *scanner) noteBlockAddress(open int) {
	const keyword = "blockaddress"
	if open == 0 || s.Text[open-1] != 's' && s.Text[open-1] > ' ' {
		return
	}
	before := strings.TrimRight(s.Text[:open], " \t\r\n")
	if !strings.HasSuffix(before, keyword) {
		return
	}
	if address, ok := blockAddressAt(s.Text, len(before)-len(keyword), open); ok {
		s.BlockAddresses = append(s.BlockAddresses, address)
	}
}

func blockAddressAt(text string, start, open int) (BlockAddress, bool) {
	var names [2]string
	i := open
	for k, marks := range [...]string{"(@", ",%"} {
		if i = SkipSpace(text, i); !strings.HasPrefix(text[i:], marks[:1]) {
			return BlockAddress{}, false
		}
		if i = SkipSpace(text, i+1); !strings.HasPrefix(text[i:], marks[1:]) {
			return BlockAddress{}, false
		}
		end := SkipName(text, i+1)
		if end < 0 {
			return BlockAddress{}, false
		}
		names[k], i = Canonical(text[i+1:end]), end
	}
	i = SkipSpace(text, i)
	return BlockAddress{Span{int32(start), int32(i + 1)}, names[0], names[1]}, strings.HasPrefix(text[i:], ")")
}
