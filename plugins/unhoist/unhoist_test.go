package unhoist_test

import (
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/unhoist"
)

var seeds = flag.Int("seeds", 200, "how many loops to generate")

func TestFiles(t *testing.T) { passtest.Run(t, unhoist.Pass, "testdata") }

func TestGeneratedLoops(t *testing.T) {
	calls := []string{"@f(i8 0)", "@f(i8 1)", "@f(i8 127)", "@f(i8 -128)"}
	changed := 0
	for seed := range *seeds {
		outcome := passtest.Check(t, passtest.Case{IR: generate(uint64(seed)), Calls: calls}, mem2reg.Pass, unhoist.Pass)
		if outcome.Changed && outcome.Compared == len(calls) {
			changed++
		}
	}
	if changed < *seeds/2 {
		t.Errorf("only %d of %d loops changed", changed, *seeds)
	}
}

// generate returns a nest whose inner loop uses many values of the outer one, some seldom and through phis.
func generate(seed uint64) string {
	g := irgen.NewText(seed)
	g.Emit(`target triple = "x86_64-unknown-linux-gnu"
@cell = global i8 3
declare void @see(i8)
define i8 @f(i8 %%a) {
entry:
  %%last = alloca i8
  %%trips = alloca i8
  store i8 0, ptr %%last
  br label %%outer
outer:
  %%row = phi i8 [0, %%entry], [%%row.next, %%after]
  store i8 0, ptr %%trips`)
	values := []string{"%a", "%row"}
	for range 30 {
		v := g.Value("load i8, ptr @cell")
		if g.IntN(4) > 0 {
			v = g.Value("%s i8 %s, %s", g.Pick("add", "xor", "mul", "sub"), g.Pick(values...), g.Pick(values...))
		}
		values = append(values, v)
	}
	g.Emit("br label %%loop\nloop:\n%%i = load i8, ptr %%trips")
	for range 24 {
		g.If(g.Value("icmp eq i8 %%i, %d", g.IntN(4)), func() {
			g.Emit(g.Pick("call void @see(i8 %s)", "call void @see(i8 %s)", "store i8 %s, ptr @cell", "store i8 %s, ptr %%last"), g.Pick(values...))
		})
	}
	g.LeaveIf(g.Value("icmp eq i8 %s, 3", g.Value("xor i8 %%i, %%a")), "after")
	g.Emit(`%%j = add i8 %%i, 1
  store i8 %%j, ptr %%trips
  %%more = icmp ult i8 %%j, 4
  br i1 %%more, label %%loop, label %%after
after:
  %%row.next = add i8 %%row, 1
  %%again = icmp ult i8 %%row, 2
  br i1 %%again, label %%outer, label %%done
done:
  %%result = load i8, ptr %%last
  ret i8 %%result
}`)
	return g.String()
}
