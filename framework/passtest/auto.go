package passtest

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp/refine"
)

// autoCalls is how many calls of a function are made up at random, besides those that try every value of a narrow parameter.
const autoCalls = 200

// cutAuto reads "auto" or "auto @f @g".
func cutAuto(call string) (names []string, ok bool) {
	words := strings.Fields(call)
	if len(words) == 0 || words[0] != "auto" {
		return nil, false
	}
	for _, word := range words[1:] {
		names = append(names, strings.Trim(word, `@",`))
	}
	return names, true
}

// isBuffer reports whether a name is that of the memory which made-up pointers point into.
func isBuffer(name string) bool {
	number, ok := strings.CutPrefix(name, "buffer")
	_, err := strconv.Atoi(number)
	return ok && err == nil
}

// sample compares made-up calls of the named functions, or else of all that may have changed.
func (t *transformation) sample(names []string, total *Outcome) error {
	funcs, err := t.funcsToSample(names)
	if err != nil {
		return err
	}
	pair, mayAlias := refine.NewPair(t.before, t.after), refine.MayAlias(t.input)
	var problems []error
	for _, f := range funcs {
		found, doubt := pair.Sample(refine.Sampling{Inputs: refine.NewInputs(f, 0, mayAlias), Count: autoCalls, Thorough: true, Seen: total.count})
		if found != nil {
			problems = append(problems, fmt.Errorf("%s: %s", found.Call, found.Reason))
		} else if doubt != "" {
			problems = append(problems, fmt.Errorf("@%s cannot be tried: %s", f.Name(), doubt))
		}
	}
	return errors.Join(problems...)
}

func (t *transformation) funcsToSample(names []string) (funcs []*ir.Func, err error) {
	for _, name := range names {
		if t.before.Func(name) == nil || t.after.Func(name) == nil {
			return nil, fmt.Errorf("@%s is not defined both before and after the pass", name)
		}
		funcs = append(funcs, t.before.Func(name))
	}
	if len(names) > 0 || bytes.Equal(t.input, t.output) {
		return funcs, nil
	}
	for f := range t.before.Funcs() {
		now := t.after.Func(f.Name())
		// A module pass may rely on what the callers of a local function pass, and change a function through its callees.
		if now != nil && (t.sawModule && !f.Global().IsLocal() || !t.sawModule && now.String() != f.String()) {
			funcs = append(funcs, f)
		}
	}
	if len(funcs) == 0 {
		return nil, errors.New("the module has changed, but there is no function to try: name one after auto")
	}
	return funcs, nil
}
