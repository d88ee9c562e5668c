package ir

import (
	"cmp"
	"fmt"
	"strconv"
)

// maxScopes bounds walks along debug nodes, which bad input can make a cycle.
const maxScopes = 10000

// A Position is a place in the source program.
type Position struct {
	File      string // as the compiler was given it
	Dir       string // what a relative File is relative to
	Line, Col int    // from 1; 0 if not known
	Func      string // the source's name of the function that the place is in
}

// String returns "file:line:col", or "file:line" if the column is not known.
func (p Position) String() string {
	if p.Col == 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// Position returns where an instruction, a function or a variable of the module stands in
// the source, and false without debug information. For inlined code that is the innermost
// place. A function pass must set NeedsDebugInfo.
func (v *Value) Position() (Position, bool) { return v.dbg.Position() }

// Position returns where f is defined in the source, as [Value.Position] does.
func (f *Func) Position() (Position, bool) { return f.dbg.Position() }

// Position returns the place of a location, or of any debug node that has one.
func (m Meta) Position() (Position, bool) {
	n := m.fields()
	if n.is("DIGlobalVariableExpression") {
		n = n.ref("var").fields()
	}
	p := Position{Line: n.count("line"), Col: n.count("column")}
	var file *node
	for steps := 0; n != nil && steps < maxScopes; steps++ {
		if file == nil {
			file = n.ref("file").fields()
		}
		if n.is("DISubprogram") {
			p.Func = cmp.Or(n.word("name"), n.word("linkageName"))
			break
		}
		n = n.ref("scope").fields()
	}
	if file == nil {
		return Position{}, false
	}
	p.File, p.Dir = file.word("filename"), file.word("directory")
	return p, true
}

// InlineChain returns the position of the instruction v, and then those of the calls
// that it was inlined through, from the inside out.
func (v *Value) InlineChain() []Position {
	var chain []Position
	for loc := v.dbg; len(chain) < maxScopes; loc = loc.fields().ref("inlinedAt") {
		p, ok := loc.Position()
		if !ok {
			break
		}
		chain = append(chain, p)
	}
	return chain
}

// A Variable is a variable of the source program.
type Variable struct {
	Name     string
	Type     Meta // see [Meta.TypeName]
	Position Position
	Node     Meta // the DILocalVariable or DIGlobalVariable
}

// Variable returns the source variable that v is the address or the value of: v may be a
// global, an alloca, a parameter or any value that a [Record] describes. Of several, it
// returns the one that is declared first. A function pass must set NeedsDebugInfo.
func (v *Value) Variable() (Variable, bool) {
	first, found := Variable{}, false
	if v.op == GlobalAddress {
		return v.dbg.Variable()
	}
	for r := range v.DescribedBy() {
		variable, ok := r.variable.Variable()
		if ok && (!found || cmp.Or(variable.Position.Line-first.Position.Line, cmp.Compare(variable.Name, first.Name)) < 0) {
			first, found = variable, true
		}
	}
	return first, found
}

// Variable reads a DILocalVariable, such as [Record.Variable] returns, or the node of a global variable.
func (m Meta) Variable() (Variable, bool) {
	if n := m.fields(); n.is("DIGlobalVariableExpression") {
		m = n.ref("var")
	}
	n := m.fields()
	if !n.is("DILocalVariable") && !n.is("DIGlobalVariable") {
		return Variable{}, false
	}
	position, _ := m.Position()
	return Variable{Name: n.word("name"), Type: n.ref("type"), Position: position, Node: m}, true
}

// TypeName spells the node of a type for people, much as C does: "const char *", "int[4]".
// The zero Meta is "void".
func (m Meta) TypeName() string { return typeName(m, 0) }

func typeName(m Meta, depth int) string {
	const deepest = 32
	n := m.fields()
	switch {
	case m.IsNil():
		return "void"
	case n.word("name") != "":
		return n.word("name")
	case n.is("DISubroutineType"):
		return "function"
	case n == nil || depth > deepest:
		return "?"
	}
	base := n.ref("baseType")
	switch tag := n.word("tag"); tag {
	case "DW_TAG_pointer_type", "DW_TAG_ptr_to_member_type":
		return declarator(typeName(base, depth+1), "*")
	case "DW_TAG_reference_type":
		return declarator(typeName(base, depth+1), "&")
	case "DW_TAG_rvalue_reference_type":
		return declarator(typeName(base, depth+1), "&&")
	case "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type", "DW_TAG_atomic_type":
		qualifier, name := tag[len("DW_TAG_"):len(tag)-len("_type")], typeName(base, depth+1)
		if name[len(name)-1] == '*' {
			return name + qualifier
		}
		return qualifier + " " + name
	case "DW_TAG_array_type":
		name, ranges := typeName(base, depth+1), n.ref("elements")
		for i := range ranges.Len() {
			length := ""
			if count := ranges.At(i).fields().count("count"); count > 0 {
				length = strconv.Itoa(count)
			}
			name += "[" + length + "]"
		}
		return name
	}
	return "(unnamed)"
}

func declarator(name, mark string) string {
	if name[len(name)-1] == '*' {
		return name + mark
	}
	return name + " " + mark
}
