package passtest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/pass"
)

// directives are what the comments of a file expect.
type directives struct {
	file    string
	options string
	wants   []want
	runs    []run
	afters  []after
	proving proving
}

type want struct {
	line     int
	function string
	text     string
}

type run struct {
	line         int
	call, result string
}

func readDirectives(file, text string) (*directives, error) {
	d := &directives{file: file}
	number, function := 0, ""
	for line := range strings.Lines(text) {
		number++
		code, comment := cutComment(line)
		if strings.HasPrefix(strings.TrimSpace(code), "define ") {
			function = definedName(code)
		}
		if err := d.read(comment, number, function); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, number, err)
		}
	}
	return d, nil
}

func (d *directives) read(comment string, line int, function string) error {
	if options, ok := strings.CutPrefix(comment, "options:"); ok {
		d.options += " " + options
	} else if rest, ok := strings.CutPrefix(comment, "run:"); ok {
		call, result, _ := strings.Cut(rest, "==")
		d.runs = append(d.runs, run{line, strings.TrimSpace(call), strings.TrimSpace(result)})
	} else if rest, ok := strings.CutPrefix(comment, "after:"); ok {
		a, err := readAfter(line, rest)
		d.afters = append(d.afters, a)
		return err
	} else if rest, ok := strings.CutPrefix(comment, "prove:"); ok {
		how, err := readProving(strings.TrimSpace(rest))
		d.proving = how
		return err
	} else if rest, ok := strings.CutPrefix(comment, "want "); ok {
		messages, err := quotedStrings("want", rest)
		for _, message := range messages {
			d.wants = append(d.wants, want{line, function, message})
		}
		return err
	}
	return nil
}

// quotedStrings reads the Go strings that follow a word.
func quotedStrings(word, text string) (strs []string, err error) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return nil, fmt.Errorf("%s takes quoted strings, not %s", word, text)
		}
		unquoted, _ := strconv.Unquote(quoted)
		strs = append(strs, unquoted)
		text = text[len(quoted):]
	}
	return strs, nil
}

func cutComment(line string) (code, comment string) {
	quoted := false
	for i := range len(line) {
		if line[i] == '"' {
			quoted = !quoted
		} else if line[i] == ';' && !quoted {
			return line[:i], strings.TrimSpace(line[i+1:])
		}
	}
	return line, ""
}

func definedName(header string) string {
	_, rest, _ := strings.Cut(header, "@")
	end := "("
	if strings.HasPrefix(rest, `"`) {
		rest, end = rest[1:], `"`
	}
	name, _, _ := strings.Cut(rest, end)
	return strings.TrimSpace(name)
}

// matchRemarks pairs the remarks with the wants, and reports what is left of either.
func (d *directives) matchRemarks(remarks []pass.Remark) error {
	if len(d.wants) == 0 {
		return nil
	}
	// Remarks that have a line choose first, as they have less choice.
	remarks = slices.Clone(remarks)
	slices.SortStableFunc(remarks, func(a, b pass.Remark) int { return min(b.Line, 1) - min(a.Line, 1) })
	wants := slices.Clone(d.wants)
	var problems []error
	for _, r := range remarks {
		i := slices.IndexFunc(wants, func(w want) bool {
			return (w.line == r.Line || r.Line == 0 && w.function == r.Func) && strings.Contains(r.Message, w.text)
		})
		switch {
		case i >= 0:
			wants = slices.Delete(wants, i, i+1)
		case r.Line == 0:
			problems = append(problems, fmt.Errorf("%s: unexpected remark in @%s: %q", d.file, r.Func, r.Message))
		default:
			problems = append(problems, fmt.Errorf("%s:%d: unexpected remark: %q", d.file, r.Line, r.Message))
		}
	}
	for _, w := range wants {
		problems = append(problems, fmt.Errorf("%s:%d: no remark says %q", d.file, w.line, w.text))
	}
	return errors.Join(problems...)
}
