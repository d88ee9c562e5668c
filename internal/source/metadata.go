package source

import (
	"fmt"
	"iter"
	"strings"

	"github.com/llpass/llpass/internal/sys/mapped"
)

// Node returns what stands after the "=" of a numbered metadata node.
func (m *Module) Node(id uint32) (Span, bool) {
	span := m.nodes.get(id).Span
	if span.End == 0 {
		return Span{}, false
	}
	_, end := nodeNumber(m.Text, int(span.Start)+1)
	span.Start = min(int32(SkipSpace(m.Text, SkipSpace(m.Text, end)+1)), span.End)
	return span, true
}

// HasNodes reports whether the module defines any numbered metadata.
func (m *Module) HasNodes() bool { return m.nodes.next > 0 }

// Tuples visits the numbers of the nodes that are not debug nodes.
func (m *Module) Tuples() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for id, entry := range m.nodes.all() {
			if entry.End != 0 && !isDebugNode(m.nodeText(id)) && !yield(id) {
				return
			}
		}
	}
}

func (m *Module) nodeText(id uint32) string {
	span, _ := m.Node(id)
	return m.At(span)
}

func withoutDistinct(node string) string {
	if rest, ok := strings.CutPrefix(node, "distinct"); ok {
		return rest[SkipSpace(rest, 0):]
	}
	return node
}

func isDebugNode(node string) bool {
	node = withoutDistinct(node)
	return len(node) > 1 && NameChars[node[1]]
}

// CheckMetadata checks the syntax of every numbered node, and that every number
// in use is defined. Of several errors it returns the first in the text.
func (m *Module) CheckMetadata() error {
	first := m.danglingReference(func(uint32) bool { return false })
	checker := nodeChecker{future: m.Dialect().IsFuture()}
	for id, entry := range m.nodes.all() {
		if entry.End == 0 || first != nil && first.Offset < int(entry.Start) {
			continue
		}
		const shedEvery = 1 << 14
		if id%shedEvery == shedEvery-1 {
			mapped.Shed(m.data)
		}
		span, _ := m.Node(id)
		checker.text, checker.i = m.Text[:span.End], int(span.Start)
		problem := ""
		if !checker.future { // a newer LLVM may have any syntax
			problem = checker.definition()
		}
		if id >= FirstLocalNode {
			checker.i, problem = int(entry.Start), fmt.Sprintf("metadata numbers must be below %d", uint32(FirstLocalNode))
		}
		if problem != "" && (first == nil || checker.i < first.Offset) {
			first = m.ErrorAt(checker.i, problem)
		}
	}
	if first == nil {
		return nil
	}
	return first
}

// CheckUnit checks that a unit refers only to metadata that it or m defines.
func (m *Module) CheckUnit(unit []byte) error {
	u, err := Index("", unit)
	if err != nil {
		return err
	}
	if err := u.danglingReference(func(id uint32) bool { return m.nodes.get(id).End != 0 }); err != nil {
		return err
	}
	return nil
}

func (m *Module) danglingReference(definedElsewhere func(uint32) bool) *Error {
	dangles := func(id uint32) bool { return m.nodes.get(id).End == 0 && !definedElsewhere(id) }
	var found *Error
	for id := range m.nodes.all() {
		if !dangles(id) {
			continue
		}
		references(m.Text, func(start, end int) bool {
			if id, _ := nodeNumber(m.Text, start+1); m.Text[start] == '!' && dangles(id) {
				found = m.ErrorAt(start, "metadata "+m.Text[start:end]+" is not defined")
			}
			return found == nil
		})
		break
	}
	return found
}

// A nodeChecker checks the shape of a node: brackets, commas and field labels.
// Its methods return a problem at i, or "".
type nodeChecker struct {
	text     string
	i, depth int
	future   bool
}

// SkipDebugNode checks the debug node, such as !DIExpression(), that starts at i.
// It returns its end, or else a problem and where that is.
func SkipDebugNode(text string, i int, dialect Dialect) (end int, problem string) {
	c := nodeChecker{text: text, i: i, future: dialect.IsFuture()}
	problem = c.node()
	return c.i, problem
}

func (c *nodeChecker) peek() byte {
	if c.i < len(c.text) && c.text[c.i] == ' ' {
		c.i++
	}
	if c.i < len(c.text) && c.text[c.i] > ';' {
		return c.text[c.i]
	}
	if c.i = SkipSpace(c.text, c.i); c.i < len(c.text) {
		return c.text[c.i]
	}
	return 0
}

func (c *nodeChecker) definition() string {
	c.i, c.depth = len(c.text)-len(withoutDistinct(c.text[c.i:])), 0
	if c.peek() != '!' {
		return "expected a metadata node"
	}
	if problem := c.node(); problem != "" || c.peek() == 0 {
		return problem
	}
	return "expected a definition or a declaration"
}

// node checks !{...} or !Name(...).
func (c *nodeChecker) node() string {
	start := c.i
	c.i = skipWord(c.text, start+1)
	name := c.text[start+1 : c.i]
	switch open := c.peek(); {
	case name == "" && open == '{':
		return c.list('}', false)
	case name == "" || open != '(':
		return "expected '{', or the fields of a debug node"
	case !isDebugNodeName(name) && !c.future:
		c.i = start
		return "unknown kind of metadata node !" + name
	}
	labelled := name != "DIExpression" && name != "DIArgList"
	if end, ok := skipPlainFields(c.text, c.i); ok && labelled {
		c.i = end
		return ""
	}
	return c.list(')', labelled)
}

// skipPlainFields is a short cut for list: it takes fields that are laid out as
// LLVM prints them, and whose values are single words, references or strings.
func skipPlainFields(text string, open int) (end int, ok bool) {
	for i := open + 1; ; i += len(", ") {
		colon := skipWord(text, i)
		if colon == i || colon+3 >= len(text) || text[colon] != ':' || text[colon+1] != ' ' {
			return 0, false
		}
		value := colon + len(": ")
		if text[value] == '!' && isDigit(text[value+1]) {
			value++
		}
		if i = SkipName(text, value); i <= value || i == len(text) {
			return 0, false
		}
		if text[i] == ')' {
			return i + 1, true
		}
		if text[i] != ',' || i+1 == len(text) || text[i+1] != ' ' {
			return 0, false
		}
	}
}

func (c *nodeChecker) list(end byte, labelled bool) string {
	if c.depth++; c.depth > MaxDepth {
		return fmt.Sprintf("metadata may nest %d deep at most", MaxDepth)
	}
	c.i++
	for more := c.peek() != end; more; {
		if labelled {
			c.peek()
			label := skipWord(c.text, c.i)
			if label == c.i || label == len(c.text) || c.text[label] != ':' {
				return "expected the label of a field"
			}
			c.i = label + 1
		}
		if problem := c.element(); problem != "" {
			return problem
		}
		if more = c.peek() == ','; more {
			c.i++
		} else if c.peek() != end {
			return "expected ',' or '" + string(end) + "'"
		}
	}
	c.i++
	c.depth--
	return ""
}

// element checks one or more tokens or bracketed lists.
func (c *nodeChecker) element() (problem string) {
	for n := 0; problem == ""; n++ {
		switch first := c.peek(); {
		case NameChars[first]:
			c.i = skipWord(c.text, c.i)
			if c.i < len(c.text) && c.text[c.i] == ':' {
				return "expected ',' before this field"
			}
		case first == '"':
			if c.i = skipString(c.text, c.i); c.i < 0 {
				c.i = len(c.text)
			}
		case first == '!' && c.i+1 < len(c.text) && (isDigit(c.text[c.i+1]) || c.text[c.i+1] == '"'):
			c.i++
		case first == '!':
			problem = c.node()
		case first != 0 && strings.IndexByte("({[<", first) >= 0:
			problem = c.list(")}]>"[strings.IndexByte("({[<", first)], false)
		case first != 0 && strings.IndexByte("|@%*+", first) >= 0:
			c.i++
		case n == 0:
			return "expected a metadata operand"
		default:
			return ""
		}
	}
	return problem
}

func isDebugNodeName(name string) bool {
	switch name {
	case "DILocation", "DILocalVariable", "DIDerivedType", "DILexicalBlock", "DISubprogram", "DIExpression", "DIAssignID",
		"DISubroutineType", "DICompositeType", "DITemplateTypeParameter", "DITemplateValueParameter", "DIArgList",
		"DIBasicType", "DICommonBlock", "DICompileUnit", "DIEnumerator", "DIFile", "DIFixedPointType", "DIGenericSubrange",
		"DIGlobalVariable", "DIGlobalVariableExpression", "DIImportedEntity", "DILabel", "DILexicalBlockFile", "DIMacro",
		"DIMacroFile", "DIModule", "DINamespace", "DIObjCProperty", "DIStringType", "DISubrange", "DISubrangeType",
		"GenericDINode":
		return true
	}
	return false
}
