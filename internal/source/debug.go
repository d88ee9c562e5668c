package source

import (
	"fmt"
	"strconv"
	"strings"
)

// MergedLocation heads a tuple that a unit has in place of a !DILocation.
// [Module.Commit] replaces it with what the locations or scopes after it have in common.
const MergedLocation = "llpass.merged"

// maxScopes bounds walks up a chain of scopes, which bad input can make a cycle.
const maxScopes = 10000

// A Position is a place in the source program.
type Position struct {
	File      string
	Line, Col int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Position returns the place of the location or subprogram whose number is debugLoc-1.
func (m *Module) Position(debugLoc uint32) (Position, bool) {
	if debugLoc == 0 {
		return Position{}, false
	}
	node := m.nodeText(debugLoc - 1)
	p := Position{Line: intField(node, "line"), Col: intField(node, "column")}
	for range maxScopes {
		if file := m.referenced(field(node, "file")); file != "" {
			p.File = Unquote(field(file, "filename"))
			return p, true
		}
		if node = m.referenced(field(node, "scope")); node == "" {
			break
		}
	}
	return Position{}, false
}

const markOpen, markClose = "\x02", "\x03"

// PositionMark returns text that [Module.ExpandPositions] turns into the position of a node.
func PositionMark(id uint32) string {
	return markOpen + strconv.FormatUint(uint64(id), 10) + markClose
}

// ExpandPositions replaces each [PositionMark] in a message by "file:line:col".
func (m *Module) ExpandPositions(message string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(message, markOpen)
		if out.WriteString(before); !found {
			return out.String()
		}
		id, _ := nodeNumber(rest, 0)
		_, message, _ = strings.Cut(rest, markClose)
		if p, ok := m.Position(id + 1); ok {
			out.WriteString(p.String())
		} else {
			out.WriteString("<unknown>")
		}
	}
}

// referenced returns the node that ref, which is "!N" or a node itself, stands for.
func (m *Module) referenced(ref string) string {
	if id, end := nodeNumber(ref, 1); end > 1 {
		return m.nodeText(id)
	}
	if strings.HasPrefix(ref, "!") {
		return ref
	}
	return ""
}

// elements splits what is in a node's outermost brackets at the commas.
func elements(node string) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(node); i++ {
		switch c := node[i]; c {
		case '"':
			if i = skipString(node, i) - 1; i < 0 {
				return parts
			}
		case '(', '{':
			if depth++; depth == 1 {
				start = i + 1
			}
		case ')', '}', ',':
			if depth == 1 {
				parts, start = append(parts, strings.TrimSpace(node[start:i])), i+1
			}
			if c != ',' {
				depth--
			}
		}
	}
	return parts
}

func field(node, label string) string {
	for _, part := range elements(node) {
		if name, value, _ := strings.Cut(part, ":"); name == label {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func intField(node, label string) int {
	n, _ := nodeNumber(field(node, label), 0)
	return int(n)
}

func isNode(node, name string) bool { return strings.HasPrefix(withoutDistinct(node), "!"+name+"(") }

// A Location is a !DILocation, whose references to nodes are of type R.
type Location[R comparable] struct {
	Line, Col        int
	Scope, InlinedAt R
}

// A location has its references as they are spelled.
type location = Location[string]

func spell(l location) string {
	text := fmt.Sprintf("!DILocation(line: %d", l.Line)
	if l.Col != 0 {
		text += fmt.Sprintf(", column: %d", l.Col)
	}
	if text += ", scope: " + l.Scope; l.InlinedAt != "" {
		text += ", inlinedAt: " + l.InlinedAt
	}
	return text + ")"
}

// location reads the location that ref stands for. A scope counts as its line 0.
func (m *Module) location(ref string) location {
	node := m.referenced(ref)
	if !isNode(node, "DILocation") {
		return location{Scope: ref}
	}
	return location{intField(node, "line"), intField(node, "column"), field(node, "scope"), field(node, "inlinedAt")}
}

// merge returns what two locations of the module have in common.
func (m *Module) merge(a, b location) location {
	return MergeLocations(a, b, func(l location) (location, bool) {
		if scope := m.referenced(l.Scope); scope != "" && !isNode(scope, "DISubprogram") {
			l.Scope = field(scope, "scope")
			return l, true
		}
		return m.location(l.InlinedAt), m.referenced(l.InlinedAt) != ""
	})
}

// MergeLocations returns the nearest scope that two locations share, with the line and column if they
// share those too. The function outward gives a location as seen from the next scope or inlined call around it, if any.
func MergeLocations[R comparable](a, b Location[R], outward func(Location[R]) (Location[R], bool)) Location[R] {
	enclosing := func(l Location[R]) (chain []Location[R]) {
		for more := true; more && len(chain) < maxScopes; l, more = outward(l) {
			chain = append(chain, l)
		}
		return chain
	}
	chainA, chainB := enclosing(a), enclosing(b)
	i, j := len(chainA)-1, len(chainB)-1
	for i > 0 && j > 0 && chainA[i-1].Scope == chainB[j-1].Scope && chainA[i-1].InlinedAt == chainB[j-1].InlinedAt {
		i, j = i-1, j-1
	}
	common, other := chainA[i], chainB[j]
	if common.Line != other.Line {
		common.Line = 0
	}
	if common.Line == 0 || common.Col != other.Col {
		common.Col = 0
	}
	return common
}
