package ptrdiff_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/ptrdiff"
)

var seeds = flag.Int("seeds", 400, "how many scanners to generate")

func TestFiles(t *testing.T) { passtest.Run(t, ptrdiff.Pass, "testdata") }

func TestGeneratedScanners(t *testing.T) {
	var calls []string
	for _, n := range []int64{-1, 0, 1, 2, 5, 30, math.MaxInt64, math.MaxInt64 - 1, math.MinInt64, math.MinInt64 + 1, math.MinInt64 + 3, math.MinInt64 + 6} {
		calls = append(calls, fmt.Sprintf("@f(i64 %d)", n))
	}
	changed := 0
	for seed := range *seeds {
		outcome := passtest.Check(t, passtest.Case{IR: generate(uint64(seed)), Calls: calls}, mem2reg.Pass, ptrdiff.Pass)
		if outcome.Changed && outcome.Compared == len(calls) {
			changed++
		}
	}
	if changed < *seeds/4 {
		t.Errorf("only %d of %d scanners changed", changed, *seeds)
	}
}

// A generator writes a loop that moves a cursor and tests the room that is left. The
// variable %room holds the last difference, so that phis carry it.
type generator struct{ *irgen.Text }

func generate(seed uint64) string {
	g := generator{irgen.NewText(seed)}
	g.Emit(`@text = global i8 0
declare void @see(i64)
define i32 @f(i64 %%n) {
entry:
  %%cursor = alloca ptr
  %%room = alloca i64
  %%trips = alloca i32
  store i32 0, ptr %%trips
  %%end = getelementptr i8, ptr @text, i64 %%n
  %%e = ptrtoint ptr %%end to i64
  store ptr @text, ptr %%cursor
  store i64 0, ptr %%room`)
	if g.IntN(3) > 0 {
		g.test("never")
	}
	g.Emit("br label %%loop\nloop:\n%%i = load i32, ptr %%trips")
	for range 1 + g.IntN(3) {
		if g.IntN(2) == 0 {
			g.test("done")
		}
		g.If(g.Value("icmp eq i32 %s, 1", g.Value("and i32 %%i, 3")), func() {
			if g.IntN(2) == 0 {
				g.Emit("call void @see(i64 %s)", g.Value("load i64, ptr %%room"))
			}
			g.step()
		})
		g.step()
	}
	g.LeaveIf(g.Value("icmp eq i32 %%i, 9"), "done")
	g.Emit("store i32 %s, ptr %%trips", g.Value("add i32 %%i, 1"))
	if g.IntN(3) == 0 {
		g.Emit("br label %%loop")
	} else {
		g.branch("loop", "done")
	}
	g.Emit("done:\nret i32 %%i\nnever:\nret i32 -1\n}")
	return g.String()
}

func (g generator) step() {
	amount := g.Pick("0", "1", "1", "1", "1", "2", "2", "3", "-1", "%n", g.Value("and i64 %%n, 3"))
	g.Emit("store ptr %s, ptr %%cursor", g.Value("getelementptr i8, ptr %s, i64 %s", g.Value("load ptr, ptr %%cursor"), amount))
}

func (g generator) test(exit string) {
	next := g.Label()
	g.branch(next, exit)
	g.Emit("%s:", next)
}

func (g generator) branch(room, full string) {
	d := g.Value("sub i64 %%e, %s", g.Value("ptrtoint ptr %s to i64", g.Value("load ptr, ptr %%cursor")))
	g.Emit("store i64 %s, ptr %%room", d)
	pred := g.Pick("sgt", "sgt", "sge", "slt", "sle", "ugt")
	if (pred[1] == 'l') != (g.IntN(10) == 0) {
		room, full = full, room
	}
	g.Emit("br i1 %s, label %%%s, label %%%s", g.Value("icmp %s i64 %s, %d", pred, d, g.IntN(6)-2), room, full)
}
