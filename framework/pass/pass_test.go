package pass_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

var (
	limit = pass.Int("limit", 2, "the most instructions that a small function has")
	unit  = pass.String("unit", "lines", "what to call them", "lines", "instructions")
	quiet = pass.Bool("quiet", false, "print nothing")
)

var small = &pass.Pass{
	Name:    "small",
	Doc:     "say which functions are small",
	Options: []pass.Option{limit, unit, quiet},
	Func: func(c *pass.Context, f *ir.Func) error {
		n := 0
		for range f.Instrs() {
			n++
		}
		if c.Count("instructions", n); n > limit.Get(c) {
			c.Missed(f.Entry().First(), "%d %s are too many", n, unit.Get(c))
		} else if !quiet.Get(c) {
			c.Printf("%s is small\n", f.Name())
		}
		return nil
	},
}

func module() *ir.Module {
	m, err := ir.Parse("m.ll", []byte(`define void @one() { ret void }
define void @two() {
  fence acquire
  ret void
}
define void @spared() noinline optnone { ret void }`))
	if err != nil {
		panic(err)
	}
	return m
}

func Example() {
	step, err := small.Configure(map[string]string{"limit": "1", "unit": "instructions"})
	if err != nil {
		panic(err)
	}
	result, _ := step.RunModule(module(), pass.Request{Remarks: true})
	fmt.Print(string(result.Output))
	for _, r := range result.Remarks {
		fmt.Printf("%s, line %d: %s\n", r.Func, r.Line, r.Message)
	}
	fmt.Println(result.Counters)
	// Output:
	// one is small
	// two, line 3: 2 instructions are too many
	// [{small instructions 3}]
}

func TestBadOptionsAreNamed(t *testing.T) {
	for option, message := range map[string]string{
		"limit=x":    `option limit of pass small: "x" is not a whole number`,
		"quiet=yes":  "neither true nor false",
		"unit=words": `"words" is not one of`,
		"size=1":     `pass small has no option "size"`,
	} {
		name, value, _ := strings.Cut(option, "=")
		if _, err := small.Configure(map[string]string{name: value}); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s gives %v, want %q", option, err, message)
		}
	}
}

func TestAnErrorNamesItsFunction(t *testing.T) {
	broken := errors.New("broken")
	step, err := (&pass.Pass{Name: "p", Func: func(*pass.Context, *ir.Func) error { return broken }}).Configure(nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := step.RunModule(module(), pass.Request{}); !errors.Is(err, broken) || !strings.Contains(err.Error(), "@one") {
		t.Errorf("got %v", err)
	}
}
