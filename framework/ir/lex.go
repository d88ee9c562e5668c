package ir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/source"
)

// A parser reads text without a token stream: pos is always at the next token,
// and each method that consumes one skips the space after it. Errors unwind to
// [parser.try] as panics.
type parser struct {
	m     *Module
	index *source.Module // whose entities it reads
	file  string
	src   string
	pos   int
	depth int
	early bool // it is reading the types of globals, so that others may have none yet

	inNamedMeta bool // a node that was left out spoils none of the others in the list

	// For text that a pass adds.
	lowering  bool
	ownGroups bool // it has attribute groups, whose numbers mean nothing to the module
	end       int  // of the global being read, if the text goes on

	inputNames bool // the text is the input's, and globals may have been renamed since

	values []*Value // a stack, for lists whose length is not yet known
	types  []*Type
	attrs  []Attrs

	// These spare a lock, and last from one function to the next.
	attrCache  [attrPlaces]map[string]Attrs
	arrays     map[arrayKey]*Type
	nodes      map[string]Meta
	emptyExpr  Meta
	composites map[string]*Type // signatures and structs, by their parts

	storage storage // for the bodies of a whole module

	scope // of the function being read, if any
}

type syntaxError struct {
	pos int
	msg string
}

func (p *parser) failAt(pos int, format string, args ...any) {
	panic(syntaxError{pos, fmt.Sprintf(format, args...)})
}

// expected fails with what should stand at pos, and what does.
func (p *parser) expected(what string) {
	found := "the end"
	if p.pos < len(p.src) {
		end := max(source.SkipName(p.src, p.pos), p.pos+1)
		if strings.IndexByte("%@!#", p.src[p.pos]) >= 0 {
			end = max(source.SkipName(p.src, p.pos+1), end)
		}
		found = strconv.Quote(p.src[p.pos:min(end, p.pos+40)])
	}
	p.failAt(p.pos, "expected %s, found %s", what, found)
}

// try runs parse on text from start, and returns the error that it fails with.
func (p *parser) try(file, text string, start int, parse func()) (err *Error) {
	p.file, p.src, p.depth, p.early = file, text, 0, false
	p.inNamedMeta = false
	p.values, p.types, p.attrs = p.values[:0], p.types[:0], p.attrs[:0]
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case syntaxError:
			err = errorAt(file, text, failure.pos, failure.msg)
		default:
			panic(failure)
		}
	}()
	p.seek(start)
	parse()
	return nil
}

// seek moves to the first token at or after i.
func (p *parser) seek(i int) {
	const indented = "\n  "
	if src := p.src; i+len(indented) < len(src) {
		if src[i] == ' ' {
			i++
		} else if src[i:i+len(indented)] == indented {
			i += len(indented)
		}
		if startsToken[src[i]] {
			p.pos = i
			return
		}
	}
	p.pos = source.SkipSpace(p.src, i)
}

// startsToken says which bytes are neither space nor the start of a comment.
var startsToken = func() (starts [256]bool) {
	for c := '!'; c <= '~'; c++ {
		starts[c] = c != ';' && c != '/'
	}
	return starts
}()

func (p *parser) peek() byte { return p.at(p.pos) }

func (p *parser) at(i int) byte {
	if uint(i) < uint(len(p.src)) {
		return p.src[i]
	}
	return 0
}

func (p *parser) eat(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.seek(p.pos + 1)
	return true
}

func (p *parser) need(c byte) {
	if p.peek() != c {
		p.expected("'" + string(c) + "'")
	}
	p.seek(p.pos + 1)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isNumber(word string) bool {
	for i := range len(word) {
		if !isDigit(word[i]) {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// peekWord returns the keyword or number at pos. A label is none.
func (p *parser) peekWord() string {
	src, end := p.src, p.pos
	for end < len(src) && source.NameChars[src[end]] {
		end++
	}
	if end < len(src) && src[end] == ':' {
		return ""
	}
	return src[p.pos:end]
}

func (p *parser) skip(word string) { p.seek(p.pos + len(word)) }

func (p *parser) word() string {
	word := p.peekWord()
	p.skip(word)
	return word
}

func (p *parser) atWord(word string) bool {
	end := p.pos + len(word)
	return p.peek() == word[0] && end <= len(p.src) && p.src[p.pos:end] == word && !source.NameChars[p.at(end)] && p.at(end) != ':'
}

func (p *parser) eatWord(word string) bool {
	if !p.atWord(word) {
		return false
	}
	p.skip(word)
	return true
}

func (p *parser) needWord(word string) {
	if !p.eatWord(word) {
		p.expected("'" + word + "'")
	}
}

// more consumes a comma, unless the list's closing bracket or an attachment follows it.
func (p *parser) more() bool {
	start := p.pos
	if p.eat(',') && p.peek() != '!' {
		return true
	}
	p.pos = start
	return false
}

// list calls element for each item up to the closing bracket, which it consumes.
func (p *parser) list(end byte, element func()) {
	if p.eat(end) {
		return
	}
	for element(); p.eat(','); {
		element()
	}
	if !p.eat(end) {
		p.expected("',' or '" + string(end) + "'")
	}
}

// digits reads an unsigned number at i.
func (p *parser) digits(i int, limit uint64) uint64 {
	src, start, n := p.src, i, uint64(0)
	for ; i < len(src) && isDigit(src[i]); i++ {
		digit := uint64(src[i] - '0')
		if n > limit/10 || n*10 > limit-digit {
			p.failAt(start, "this number may be %d at most", limit)
		}
		n = n*10 + digit
	}
	if i == start {
		p.expected("a number")
	}
	p.seek(i)
	return n
}

func (p *parser) number(limit uint64) uint64 { return p.digits(p.pos, limit) }

// quoted reads a string and returns it with its quotes.
func (p *parser) quoted() string {
	if p.peek() != '"' {
		p.expected("a string")
	}
	return p.spelledAt(p.pos)
}

func (p *parser) spelledAt(start int) string {
	end := source.SkipName(p.src, start)
	if end < 0 {
		p.failAt(start, "this string is never closed")
	}
	if end == start {
		p.expected("a name")
	}
	p.seek(end)
	return p.src[start:end]
}

// name reads the name after the sigil at pos.
func (p *parser) name() string { return source.Canonical(p.spelledAt(p.pos + 1)) }

// parenthesised reads "(...)" and returns what is inside.
func (p *parser) parenthesised() string {
	if p.peek() != '(' {
		p.expected("'('")
	}
	start, depth := p.pos, 0
	for i := start; i >= 0 && i < len(p.src); i++ {
		switch p.src[i] {
		case '"':
			i = source.SkipName(p.src, i) - 1
			if i < 0 {
				i = len(p.src)
			}
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				p.seek(i + 1)
				return p.src[start+1 : i]
			}
		}
	}
	p.failAt(start, "this '(' is never closed")
	return ""
}

// since returns the text from start to the last token that was read.
func (p *parser) since(start int) string {
	text := p.src[start:p.pos]
	if strings.IndexByte(text, ';') >= 0 || strings.IndexByte(text, '/') >= 0 {
		end := 0
		for i := 0; i < len(text); i = source.SkipSpace(text, end) {
			end = max(source.SkipName(text, i), i+1)
		}
		return text[:end]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func (p *parser) enter() {
	if p.depth++; p.depth > source.MaxDepth {
		p.failAt(p.pos, "types, constants and metadata may nest %d deep at most", source.MaxDepth)
	}
}

func (p *parser) leave() { p.depth-- }
