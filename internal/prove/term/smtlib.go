package term

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// A Query asks for values of the variables under which some truth values hold.
type Query struct {
	All []*Term // each of these must hold

	// Some lists groups of truth values. Of each group, one must hold.
	Some [][]*Term

	// Whatever lists variables that the answer does not fix: all must hold for each of their values.
	Whatever []*Term

	// Wanted are the terms whose values are to be reported, as ValueName says.
	// Those that depend on a variable of Whatever get arbitrary ones.
	Wanted []*Term

	// Rough leaves products, quotients and floating point undefined but for
	// being functions. If the query then has no answer, it has none at all.
	Rough bool
}

// A Script is a query in SMT-LIB.
type Script struct {
	Text []byte

	// Plain says that it has nothing but bit vectors.
	Plain bool

	// Roughened says that Query.Rough made a difference.
	Roughened bool
}

// ValueName returns the name under which a script reports the value of Query.Wanted[i].
func ValueName(i int) string { return "w" + strconv.Itoa(i) }

// maxCongruences bounds the pairs of calls that are spelled out to be rid of undefined functions.
const maxCongruences = 2000

// Script spells a query.
func (b *Builder) Script(q Query) Script {
	p := &printer{b: b}
	script := p.print(q)
	pairs := 0
	for _, calls := range p.calls {
		pairs += len(calls) * (len(calls) - 1) / 2
	}
	// Solvers are far quicker at arithmetic when there are only bit vectors.
	if q.Rough || q.Whatever != nil || len(p.calls) == 0 || pairs > maxCongruences || len(p.places) >= 1<<tokenBits {
		return script
	}
	return (&printer{b: b, flat: true}).print(q)
}

// tokenBits is the width of a token in a script that has only bit vectors.
const tokenBits = 16

func (p *printer) print(q Query) Script {
	p.rough, p.places, p.functions = q.Rough, map[*Term]place{}, map[string]int{}
	var bound []string
	for _, variable := range q.Whatever {
		p.places[variable] = place{bound: true}
		bound = append(bound, fmt.Sprintf("(%s %s)", p.name(variable), p.sortOf(variable.width)))
	}
	for _, t := range q.All {
		p.require(t)
	}
	for _, group := range q.Some {
		names := []string{"false", "false"}
		for _, t := range group {
			p.visit(t)
			names = append(names, p.name(t))
		}
		p.claims = append(p.claims, "(or "+strings.Join(names, " ")+")")
	}
	var wanted []string
	for i, t := range q.Wanted {
		wanted = append(wanted, ValueName(i))
		fmt.Fprintf(&p.declarations, "(declare-fun %s () (_ BitVec %d))\n", wanted[i], t.width)
		if !p.visit(t).bound {
			p.claims = append(p.claims, fmt.Sprintf("(= %s %s)", wanted[i], p.bits(t)))
		}
	}
	for i := 0; i < len(p.facts); i++ { // facts bring more facts
		p.require(p.facts[i])
	}
	return Script{p.assemble(bound, wanted), p.logic(bound != nil) == "QF_BV", p.roughened}
}

// A printer names each term in a let. Those of one depth share a let, as solvers parse lets by recursion.
type printer struct {
	b     *Builder
	rough bool
	flat  bool // each call is a variable, which equals any other whose operands do

	places       map[*Term]place
	functions    map[string]int // by name and signature
	calls        [][]*Term      // by function
	declarations bytes.Buffer
	levels       [][]byte
	claims       []string
	facts        []*Term

	uninterpreted, tokens, floats, roughened bool
}

type place struct {
	depth int
	bound bool // it depends on a quantified variable
}

func (p *printer) require(t *Term) {
	p.visit(t)
	p.claims = append(p.claims, p.name(t))
}

func (p *printer) assemble(bound, wanted []string) []byte {
	var out bytes.Buffer
	if wanted != nil {
		out.WriteString("(set-option :produce-models true)\n")
	}
	fmt.Fprintf(&out, "(set-logic %s)\n", p.logic(bound != nil))
	if p.tokens {
		out.WriteString("(declare-sort Token 0)\n")
	}
	out.Write(p.declarations.Bytes())
	out.WriteString("(assert ")
	open := len(p.levels) + 1
	if bound != nil {
		fmt.Fprintf(&out, "(forall (%s)\n", strings.Join(bound, " "))
		open++
	}
	for _, level := range p.levels {
		fmt.Fprintf(&out, "(let (%s)\n", level)
	}
	fmt.Fprintf(&out, "(and true true %s)%s\n(check-sat)\n", strings.Join(p.claims, " "), strings.Repeat(")", open))
	if wanted != nil {
		fmt.Fprintf(&out, "(get-value (%s))\n", strings.Join(wanted, " "))
	}
	return out.Bytes()
}

// logic names the narrowest logic, for which solvers have their best tactics.
func (p *printer) logic(quantified bool) string {
	uninterpreted := p.uninterpreted || p.tokens
	switch {
	case p.floats && (quantified || uninterpreted):
		return "ALL"
	case p.floats:
		return "QF_BVFP"
	case quantified && uninterpreted:
		return "UFBV"
	case quantified:
		return "BV"
	case uninterpreted:
		return "QF_UFBV"
	}
	return "QF_BV"
}

func (p *printer) sortOf(width int) string {
	if width == Token && p.flat {
		width = tokenBits
	}
	switch width {
	case Token:
		return "Token"
	case Bool:
		return "Bool"
	}
	return fmt.Sprintf("(_ BitVec %d)", width)
}

// name spells a term that has been visited. One bit is a Bool.
func (p *printer) name(t *Term) string {
	switch {
	case t.value == nil:
		return "t" + strconv.Itoa(int(t.id))
	case t.width == Bool:
		return strconv.FormatBool(t == p.b.True)
	}
	return fmt.Sprintf("(_ bv%s %d)", t.value, t.width)
}

// bits is name, but one bit is a bit vector.
func (p *printer) bits(t *Term) string { return asBits(p.name(t), t.width) }

func asBits(name string, width int) string {
	if width == Bool {
		return "(ite " + name + " #b1 #b0)"
	}
	return name
}

func (p *printer) visit(t *Term) place {
	at, seen := p.places[t]
	if seen || t.value != nil {
		return at
	}
	for _, arg := range t.args {
		inner := p.visit(arg)
		at = place{max(at.depth, inner.depth), at.bound || inner.bound}
	}
	if fact := p.b.facts[t]; fact != nil {
		p.facts = append(p.facts, fact)
	}
	p.tokens = p.tokens || t.width == Token && !p.flat
	if text := p.expression(t, at.bound); text == "" {
		fmt.Fprintf(&p.declarations, "(declare-fun %s () %s)\n", p.name(t), p.sortOf(t.width))
	} else {
		if at.depth == len(p.levels) {
			p.levels = append(p.levels, nil)
		}
		p.levels[at.depth] = fmt.Appendf(p.levels[at.depth], "(%s %s)", p.name(t), text)
		at.depth++
	}
	p.places[t] = at
	return at
}

var opNames = [...]string{
	opUlt: "bvult", opSlt: "bvslt", opAdd: "bvadd", opSub: "bvsub", opMul: "bvmul",
	opUDiv: "bvudiv", opSDiv: "bvsdiv", opURem: "bvurem", opSRem: "bvsrem", opShl: "bvshl", opLShr: "bvlshr", opAShr: "bvashr",
	opAnd: "bvand", opOr: "bvor", opXor: "bvxor", opConcat: "concat",
}

// expression spells t by the names of its operands. It returns "" if t is to be a variable.
func (p *printer) expression(t *Term, bound bool) string {
	switch t.op {
	case opApply:
		return p.apply(t.name, t)
	case opFloat:
		return p.float(t, bound)
	case opIte:
		return p.ite(t.args[0], t.args[1], t.args[2])
	case opEq:
		return spell("=", t.args, p.name)
	case opSExt:
		return spell(fmt.Sprintf("(_ sign_extend %d)", t.width-t.args[0].width), t.args, p.bits)
	case opExtract:
		text := spell(fmt.Sprintf("(_ extract %d %d)", t.aux+t.width-1, t.aux), t.args, p.bits)
		if t.width == Bool {
			return "(= " + text + " #b1)"
		}
		return text
	case opMul, opUDiv, opSDiv, opURem, opSRem:
		if p.rough {
			p.roughened = true
			return p.apply(opNames[t.op], t)
		}
	}
	return spell(opNames[t.op], t.args, p.bits)
}

func spell(function string, args []*Term, name func(*Term) string) string {
	var text strings.Builder
	text.WriteString("(" + function)
	for _, arg := range args {
		text.WriteString(" " + name(arg))
	}
	return text.String() + ")"
}

func (p *printer) ite(c, x, y *Term) string {
	switch {
	case x == p.b.False && y == p.b.True:
		return spell("not", []*Term{c}, p.name)
	case y == p.b.False:
		return spell("and", []*Term{c, x}, p.name)
	case x == p.b.True:
		return spell("or", []*Term{c, y}, p.name)
	}
	return spell("ite", []*Term{c, x, y}, p.name)
}

// apply spells t as a call of an undefined function. No name from outside reaches the script.
func (p *printer) apply(name string, t *Term) string {
	if len(t.args) == 0 {
		return ""
	}
	sorts := make([]string, len(t.args))
	for i, arg := range t.args {
		sorts[i] = p.sortOf(arg.width)
	}
	signature := "(" + strings.Join(sorts, " ") + ") " + p.sortOf(t.width)
	number, known := p.functions[name+signature]
	if !known {
		number = len(p.calls)
		p.functions[name+signature], p.calls = number, append(p.calls, nil)
	}
	earlier := p.calls[number]
	p.calls[number] = append(earlier, t)
	if p.flat {
		for _, other := range earlier {
			p.claimCongruence(t, other)
		}
		return ""
	}
	if !known {
		p.uninterpreted = true
		fmt.Fprintf(&p.declarations, "(declare-fun f%d %s)\n", number, signature)
	}
	return spell("f"+strconv.Itoa(number), t.args, p.name)
}

// claimCongruence says that two calls of one function are equal if their operands are.
func (p *printer) claimCongruence(x, y *Term) {
	premises := "true true"
	for i, arg := range x.args {
		if distance, isPlain := p.b.Distance(arg, y.args[i]); isPlain && distance != 0 {
			return
		}
		if arg != y.args[i] {
			premises += " " + spell("=", []*Term{arg, y.args[i]}, p.name)
		}
	}
	p.claims = append(p.claims, fmt.Sprintf("(=> (and %s) %s)", premises, spell("=", []*Term{x, y}, p.name)))
}

// float leaves the bits of the result open, and claims that they spell the right number.
// SMT-LIB has no function from numbers to bits, as a NaN has many spellings.
func (p *printer) float(t *Term, bound bool) string {
	if p.rough {
		p.roughened = true
	} else {
		args := make([]string, len(t.args))
		for i, arg := range t.args {
			args[i] = p.bits(arg)
		}
		p.floats, p.claims = true, append(p.claims, floatDefinition(t, p.bits(t), args))
	}
	if p.rough || bound {
		return p.apply("float "+strconv.Itoa(t.aux), t)
	}
	return ""
}
