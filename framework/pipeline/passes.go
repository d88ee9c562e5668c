package pipeline

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Parse reads a list of steps in the spelling of opt's -passes flag:
//
//	mem2reg,simplifycfg<no-keep-loops;bonus-inst-threshold=2>,repeat<3>(irce,dce),print<da>
//
// The wrappers module(...), cgscc(...), function(...), loop(...) and
// loop-mssa(...) mean nothing more than their contents. Beyond opt's spelling
// there are pipeline<NAME>, llvm(PASSES) and functions<REGEXP>(...), and a
// parameter may be a quoted Go string.
func Parse(passes string) ([]Step, error) {
	if len(passes) > maxText {
		return nil, fmt.Errorf("the list of passes is longer than the limit of %d bytes", maxText)
	}
	if !utf8.ValidString(passes) {
		return nil, fmt.Errorf("the list of passes is not valid UTF-8")
	}
	p := parser{text: passes}
	steps := p.list(0)
	if p.peek(); p.at < len(p.text) {
		p.fail("want a comma or the end")
	}
	if p.err != nil {
		return nil, p.err
	}
	return steps, nil
}

// A parser jumps to the end of its text at the first error, so that its
// methods need not check for one.
type parser struct {
	text string
	at   int
	err  error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		place := "at the end"
		if rest := p.text[p.at:]; rest != "" {
			place = fmt.Sprintf("at column %d, before %.20q", p.at+1, rest)
		}
		p.err = fmt.Errorf("bad list of passes: %s %s", fmt.Sprintf(format, args...), place)
	}
	p.at = len(p.text)
}

const (
	spaces      = " \t\r\n"
	punctuation = `,()<>;="` + spaces
)

// peek skips spaces and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; strings.IndexByte(spaces, c) < 0 {
			return c
		}
	}
	return 0
}

func (p *parser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(c byte) {
	if !p.accept(c) {
		p.fail("want %q", c)
	}
}

// until returns the text up to one of the bytes in stop.
func (p *parser) until(stop string) string {
	p.peek()
	start := p.at
	for p.at < len(p.text) && strings.IndexByte(stop, p.text[p.at]) < 0 {
		p.at++
	}
	return strings.TrimRight(p.text[start:p.at], spaces)
}

func (p *parser) name(what string) string {
	name := p.until(punctuation)
	if name == "" {
		p.fail("want the name of %s", what)
	}
	return name
}

// value reads a quoted string, or bare text up to one of the bytes in stop.
func (p *parser) value(stop string) string {
	if p.peek() != '"' {
		return p.until(stop)
	}
	quoted, err := strconv.QuotedPrefix(p.text[p.at:])
	value, _ := strconv.Unquote(quoted)
	if err != nil || !utf8.ValidString(value) {
		p.fail("malformed quoted string")
		return ""
	}
	p.at += len(quoted)
	return value
}

// argument reads <value>.
func (p *parser) argument() string {
	p.expect('<')
	value := p.value(">")
	if value == "" {
		p.fail("want a parameter")
	}
	p.expect('>')
	return value
}

func (p *parser) list(depth int) []Step {
	if depth > maxDepth {
		p.fail("steps nest deeper than the limit of %d", maxDepth)
	}
	if c := p.peek(); c == 0 || c == ')' {
		return nil
	}
	steps := p.step(depth)
	for p.accept(',') {
		steps = append(steps, p.step(depth)...)
	}
	return steps
}

func (p *parser) group(depth int) []Step {
	p.expect('(')
	steps := p.list(depth + 1)
	p.expect(')')
	return steps
}

func (p *parser) step(depth int) []Step {
	switch name := p.name("a pass"); name {
	case "module", "cgscc", "function", "loop", "loop-mssa":
		p.options() // such as eager-inv, which steer only LLVM's caches
		return p.group(depth)
	case "repeat":
		turns, err := strconv.Atoi(p.argument())
		if err != nil || turns < 1 || turns > maxRepeat {
			p.fail("%v", errTurns)
		}
		if steps := p.group(depth); len(steps) > 0 {
			return []Step{{Repeat: steps, Max: turns}}
		}
		return nil
	case "functions":
		filter := p.argument()
		if err := checkFilter(filter); err != nil {
			p.fail("%v", err)
		}
		return filtered(p.group(depth), filter)
	case "pipeline":
		return []Step{{Pipeline: p.argument()}}
	case "llvm":
		return []Step{{LLVM: p.llvmPasses()}}
	default:
		if name == "print" && p.accept('<') {
			name = "print<" + p.name("an analysis") + ">"
			p.expect('>')
		}
		step := Step{Pass: name, Options: p.options()}
		if p.peek() == '(' {
			p.fail("%.40s takes no list of passes", name)
		}
		return []Step{step}
	}
}

// filtered limits steps to the functions that match filter.
func filtered(steps []Step, filter string) []Step {
	switch {
	case len(steps) == 0:
		return nil
	case len(steps) == 1 && steps[0].Functions == "":
		steps[0].Functions = filter
		return steps
	}
	return []Step{{Repeat: steps, Max: 1, Functions: filter}}
}

func checkFilter(filter string) error {
	if filter == "" {
		return nil
	}
	if _, err := regexp.Compile(filter); err != nil {
		return fmt.Errorf("functions: %w", err)
	}
	return nil
}

// llvmPasses reads a quoted string or balanced text in parentheses.
func (p *parser) llvmPasses() string {
	p.expect('(')
	var passes string
	if p.peek() == '"' {
		passes = p.value("")
	} else {
		start := p.at
		for open := 0; p.at < len(p.text) && (open > 0 || p.text[p.at] != ')'); p.at++ {
			switch p.text[p.at] {
			case '(':
				open++
			case ')':
				open--
			}
		}
		passes = strings.TrimRight(p.text[start:p.at], spaces)
	}
	if passes == "" {
		p.fail("want LLVM's passes")
	}
	p.expect(')')
	return passes
}

// options reads <a;no-b;c=1>, if it is there. The last mention of an option wins.
func (p *parser) options() map[string]string {
	if !p.accept('<') {
		return nil
	}
	var options map[string]string
	for p.err == nil && !p.accept('>') {
		name, value := p.name("an option, or '>'"), "true"
		if p.accept('=') {
			value = p.value(";>")
		}
		if options == nil {
			options = map[string]string{}
		}
		delete(options, "no-"+name)
		delete(options, strings.TrimPrefix(name, "no-"))
		options[name] = value
		if !p.accept(';') && p.peek() != '>' {
			p.fail("want ';' or '>'")
		}
	}
	return options
}

// Format writes steps in the spelling that Parse reads.
func Format(steps []Step) string {
	parts := make([]string, len(steps))
	for i, s := range steps {
		parts[i] = s.String()
	}
	return strings.Join(parts, ",")
}

// String writes the step in the spelling that Parse reads.
func (s Step) String() string {
	var text string
	switch {
	case s.Pipeline != "":
		text = "pipeline<" + quoteIfNeeded(s.Pipeline) + ">"
	case s.LLVM != "":
		text = "llvm(" + s.LLVM + ")"
		if p := (parser{text: text, at: len("llvm")}); p.llvmPasses() != s.LLVM || p.err != nil {
			text = "llvm(" + strconv.Quote(s.LLVM) + ")"
		}
	case s.Repeat != nil && s.Max == 1 && s.Functions != "" && len(s.Repeat) > 1:
		text = Format(s.Repeat)
	case s.Repeat != nil:
		text = fmt.Sprintf("repeat<%d>(%s)", s.turns(), Format(s.Repeat))
	default:
		text = s.Pass + formatOptions(s.Options)
	}
	if s.Functions != "" {
		text = "functions<" + quoteIfNeeded(s.Functions) + ">(" + text + ")"
	}
	return text
}

func formatOptions(options map[string]string) string {
	if len(options) == 0 {
		return ""
	}
	names := sortedKeys(options)
	for i, name := range names {
		if value := options[name]; value != "true" {
			names[i] += "=" + quoteIfNeeded(value)
		}
	}
	return "<" + strings.Join(names, ";") + ">"
}

func quoteIfNeeded(s string) string {
	if s == "" || strings.ContainsAny(s, punctuation) {
		return strconv.Quote(s)
	}
	return s
}
