package passtest_test

import (
	"fmt"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
)

// In a real test, these are the test's parameter and the pass under test.
var (
	t    *testing.T
	Pass *pass.Pass
)

func ExampleRun() {
	passtest.Run(t, Pass, "testdata")
}

func ExampleCheck() {
	changed := 0
	for divisor := 1; divisor < 128; divisor++ {
		outcome := passtest.Check(t, passtest.Case{
			IR:    fmt.Sprintf("define i8 @f(i8 %%x) {\n  %%q = udiv i8 %%x, %d\n  ret i8 %%q\n}", divisor),
			Calls: []string{"@f(i8 0)", "@f(i8 127)", "@f(i8 -1)", "@f(i8 poison)"},
		}, Pass)
		if outcome.Changed {
			changed++
		}
	}
	if changed != 7 {
		t.Errorf("%d divisions changed, want the 7 by a power of two", changed)
	}
}
