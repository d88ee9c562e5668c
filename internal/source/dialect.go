package source

import (
	"fmt"
	"strings"
)

// The LLVM releases whose syntax this build knows.
const (
	OldestRelease = 14
	NewestRelease = 23
)

// A Dialect says which syntax the tool that wrote a module is known to read.
type Dialect struct {
	Release       int // a lower bound, from the producer's name and the syntax in use
	TypedPointers bool
}

// IsFuture reports whether words that this build does not know may be right.
func (d Dialect) IsFuture() bool { return d.Release > NewestRelease }

const dialectComment = "; dialect: llvm=%d typed-pointers=%t\n"

// Dialect returns m's dialect.
func (m *Module) Dialect() Dialect { return m.dialect() }

// StatedDialect returns the dialect that the first line of a context gives.
func (m *Module) StatedDialect() Dialect {
	var d Dialect
	if _, err := fmt.Sscanf(m.Text[:min(len(m.Text), 80)], dialectComment, &d.Release, &d.TypedPointers); err != nil {
		return m.Dialect()
	}
	return d
}

func (m *Module) findDialect() Dialect {
	named := m.producerRelease()
	if (m.sawStar || named != 0 && named <= OldestRelease) && !usesKeyword(m.Text, "ptr") {
		return Dialect{Release: OldestRelease, TypedPointers: true}
	}
	release := max(named, OldestRelease+1)
	if m.sawDbg {
		release = max(release, 19)
	}
	for _, e := range m.Entities {
		switch {
		case release < 16 && e.Kind == AttrGroup && strings.Contains(m.At(e.Span), " memory("):
			release = 16
		case release < 21 && e.Kind == Declare && strings.Contains(m.At(e.Span), " captures("):
			release = 21
		}
	}
	return Dialect{Release: release}
}

// rustReleases has the first minor version of Rust on each LLVM from OldestRelease.
var rustReleases = [...]int{60, 65, 70, 73, 78, 82, 87, 91, 95, 99, 103}

// producerRelease returns the newest LLVM that !llvm.ident names, or 0.
func (m *Module) producerRelease() int {
	release := 0
	for _, e := range m.Entities {
		if e.Kind != NamedMeta || e.Name != "llvm.ident" {
			continue
		}
		for _, id := range nodesIn(m.At(e.Span)) {
			ident := m.nodeText(id)
			if _, rest, ok := strings.Cut(ident, "clang version "); ok {
				major, _ := nodeNumber(rest, 0)
				release = max(release, int(min(major, 1000)))
			} else if _, rest, ok := strings.Cut(ident, "rustc version 1."); ok {
				minor, _ := nodeNumber(rest, 0)
				for i, first := range rustReleases {
					if int64(minor) >= int64(first) {
						release = max(release, OldestRelease+i)
					}
				}
			}
		}
	}
	return release
}

func nodesIn(text string) (ids []uint32) {
	references(text, func(start, _ int) bool {
		if text[start] == '!' {
			id, _ := nodeNumber(text, start+1)
			ids = append(ids, id)
		}
		return true
	})
	return ids
}

// usesKeyword reports whether word stands in text outside names, labels, strings and comments.
func usesKeyword(text, word string) bool {
	code := 0 // is known to be outside any string or comment
	for from := 0; ; {
		found := strings.Index(text[from:], word)
		if found < 0 {
			return false
		}
		at := from + found
		from = at + len(word)
		if at > 0 && strings.IndexByte(" \t\r\n([<{,", text[at-1]) < 0 || from < len(text) && (NameChars[text[from]] || text[from] == ':') {
			continue
		}
		for code < at {
			next := strings.IndexAny(text[code:at], `";/`)
			switch code += next; {
			case next < 0:
				code = at
			case text[code] == '"':
				if code = skipString(text, code); code < 0 {
					return false
				}
			default:
				code = max(SkipSpace(text, code), code+1)
			}
		}
		if code == at {
			return true
		}
	}
}
