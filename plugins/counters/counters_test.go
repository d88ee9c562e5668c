package counters_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/counters"
)

var seeds = flag.Int("seeds", 400, "how many loops to generate")

func TestFiles(t *testing.T) { passtest.Run(t, counters.Pass, "testdata") }

func TestGeneratedSearches(t *testing.T) {
	var calls []string
	for _, n := range []int{0, 1, 2, 5, 126, 127, -128, -127, -2, -1} {
		calls = append(calls, fmt.Sprintf("@f(i8 %d)", n))
	}
	moved := 0
	for seed := range *seeds {
		outcome := passtest.Check(t, passtest.Case{IR: generate(uint64(seed)), Calls: calls, MaxSteps: 5000}, counters.Pass)
		if outcome.Compared > 0 && strings.Contains(outcome.IR, "i8 %next, ") {
			moved++
		}
	}
	if moved < *seeds/20 {
		t.Errorf("only %d of %d loops came to test the new value", moved, *seeds)
	}
}

// generate returns a loop with a narrow counter and a cursor, whose old values are used after their steps.
func generate(seed uint64) string {
	g := irgen.NewText(seed)
	test := func(x string) string {
		pred := g.Pick("ne", "ult", "ugt", "uge", "slt", "sgt", "sle")
		return g.Value("icmp %s i8 %s, %s", pred, x, g.Pick("0", "1", "3", "126", "127", "-128", "-127", "-2", "-1"))
	}
	g.Emit("@text = global [1024 x i8] zeroinitializer\ndeclare void @see(i8)\ndefine i8 @f(i8 %%n) {\nentry:")
	g.Emit("br i1 %s, label %%loop, label %%never\nloop:", test("%n"))
	g.Emit("%%i = phi i8 [%%n, %%entry], [%%next, %%latch]\n%%p = phi ptr [@text, %%entry], [%%q, %%latch]")
	g.LeaveIf(g.Value("icmp eq i8 %s, 77", g.Value("xor i8 %%i, %%n")), "never")
	g.Emit("%%next = add %s i8 %%i, %s", g.Pick("", "nsw", "nuw"), g.Pick("1", "-1", "2", "-3"))
	g.Emit("%%q = getelementptr %s i8, ptr %%p, i64 %s", g.Pick("", "inbounds"), g.Pick("1", "2"))
	g.Emit("store i8 %s, ptr %%p", g.Pick("9", "9", "%i", g.Value("add i8 %%i, 5")))
	if g.IntN(3) == 0 {
		g.If(test("%i"), func() { g.Emit("call void @see(i8 1)") })
	}
	g.Emit("br label %%latch\nlatch:")
	g.Emit("br i1 %s, %s", test("%i"), g.Pick("label %loop, label %done", "label %done, label %loop"))
	g.Emit("done:\nstore i8 1, ptr %%p\nret i8 %%i\nnever:\nret i8 0\n}")
	return g.String()
}
